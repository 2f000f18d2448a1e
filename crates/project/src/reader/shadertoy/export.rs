//! Shadertoy's JSON, in the site's form and the API's.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;
use shadewright_engines::{CHANNELS, Stages, Term};
use shadewright_frame::{Direction, Filter, Sampling, Wrap};
use shadewright_ir::Dimension;
use shadewright_source::{Code, Error, Files, SourceFile};

use super::{CUBE_MAIN, MOST_PASSES, media, tabs};
use crate::passes::{Channel, Feed, Media, Pass, Passes};
use crate::reader::{Host, Reader};
use crate::{Content, Contents, Material};

/// The site has fewer than the extension.
const SITE_CHANNELS: usize = 4;
const PASSES_KEY: &str = "\"renderpass\"";

pub(in crate::reader) const READER: Reader = Reader {
    engine: "shadertoy",
    code: Code::BadShadertoy,
    signs: &[PASSES_KEY],
    wanted: "shader in its list",
    read: |_, files, host| read(files, host),
};

#[derive(Deserialize)]
struct Tab {
    /// `image`, `buffer`, `cubemap`, `common` or `sound`.
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    name: String,
    code: String,
    #[serde(default)]
    inputs: Vec<Input>,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Input {
    channel: usize,
    #[serde(default)]
    id: Json,
    /// Such as `texture`, `buffer` or `keyboard`.
    #[serde(rename = "type", alias = "ctype")]
    kind: String,
    #[serde(default, alias = "src")]
    filepath: String,
    #[serde(default)]
    sampler: Json,
}

#[derive(Deserialize)]
struct Output {
    id: Json,
}

/// The path of a file beside the export, if it is there.
type Beside<'a> = &'a dyn Fn(&std::ffi::OsStr) -> Option<std::path::PathBuf>;

impl Input {
    /// `drawn` are the tabs that draw, in order.
    fn channel(&self, drawn: &[&Tab], beside: Beside<'_>) -> Channel {
        let (kind, sampler) = (self.kind.as_str(), &self.sampler);
        let feeds = |tab: &&Tab| tab.kind == kind && tab.outputs.iter().any(|it| it.id == self.id);
        let file = Path::new(&self.filepath)
            .file_name()
            .filter(|_| kind == "texture");
        let is_flipped = sampler["vflip"] == "true" || sampler["vflip"] == true;
        Channel {
            sampler: CHANNELS[self.channel],
            feed: match (kind, drawn.iter().position(feeds)) {
                ("buffer", pass) | (_, pass @ Some(_)) => Feed::Pass(pass),
                ("keyboard", _) => Feed::Keyboard,
                ("music" | "musicstream" | "mic", _) => Feed::Sound,
                _ => Feed::Media(Media {
                    name: self.id.to_string(),
                    files: file.and_then(beside).into_iter().collect(),
                    stand_in: media::stand_in(&self.filepath),
                }),
            },
            sampling: Sampling {
                filter: match sampler["filter"].as_str() {
                    Some("linear") | None => Filter::Linear,
                    Some("mipmap") => Filter::Mipmap,
                    Some(_) => Filter::Nearest,
                },
                wrap: if sampler["wrap"] == "clamp" {
                    Wrap::Clamp
                } else {
                    Wrap::Repeat
                },
                v: match (kind, is_flipped) {
                    ("buffer", _) | ("texture" | "video" | "webcam", true) => Direction::Up,
                    _ => Direction::Down,
                },
            },
            dimension: Some(match kind {
                "cubemap" => Dimension::Cube,
                "volume" => Dimension::D3,
                _ => Dimension::D2,
            }),
            is_guessed: false,
        }
    }
}

impl Tab {
    fn title(&self) -> String {
        if self.name.is_empty() {
            &self.kind
        } else {
            &self.name
        }
        .clone()
    }

    fn pass(&self, common: Option<&Tab>, drawn: &[&Tab], beside: Beside<'_>) -> Pass {
        let inputs = [0, 1, 2, 3].map(|at| self.inputs.iter().find(|it| it.channel == at));
        let channel = |(input, sampler): (Option<&Input>, _)| {
            let empty = || Channel::of(sampler, Feed::Empty);
            input.map_or_else(empty, |it| it.channel(drawn, beside))
        };
        let times = inputs.map(|input| match input.map(|it| it.kind.as_str()) {
            Some("video" | "music" | "musicstream") => Term::Time,
            _ => Term::Number(0.0),
        });
        let (tab, main) = match self.kind.as_str() {
            "image" => (tabs::Tab::Image, ""),
            "cubemap" => (tabs::Tab::Cube, CUBE_MAIN),
            _ => (tabs::Tab::Buffer(0), ""),
        };
        let stages = Stages {
            common: common.map(|it| SourceFile::user(it.title(), it.code.as_str())),
            ..Stages::pair(
                None,
                Some(SourceFile::user(self.title(), self.code.clone() + main)),
            )
        };
        let channels = inputs.into_iter().zip(CHANNELS).map(channel).collect();
        let mut pass = super::pass(tab, self.title(), stages, channels);
        pass.uniforms.push(("iChannelTime", times.into()));
        pass
    }
}

fn read(files: &dyn Files, host: Host) -> Result<Contents, Error> {
    let (text, path) = (host.file.text(), host.path());
    let beside = |name: &std::ffi::OsStr| {
        Some(path.with_file_name(name)).filter(|it| files.open(it).is_ok())
    };
    let material = |shader: Result<&Json, String>, start| {
        let shader = shader.map(|shader| shader.get("Shader").unwrap_or(shader));
        let name = shader
            .as_ref()
            .ok()
            .and_then(|it| it["info"]["name"].as_str());
        let name = name.map(Into::into);
        let content = shader.and_then(|it| passes(it, &beside)).map_or_else(
            |cause| {
                let message = format!("cannot read {}: {cause}", path.display());
                Content::Unreadable(Error::new(Code::BadShadertoy, message))
            },
            Content::Passes,
        );
        Material::new(path, name, vec![host.lines(start..start)], content)
    };
    let json = serde_json::from_str::<Json>(text).map_err(|cause| match cause.is_eof() {
        true if text.trim().is_empty() => "the file is empty".to_owned(),
        true => "the file is cut short".to_owned(),
        false => format!("it is not JSON: {cause}"),
    });
    let shaders = match &json {
        Ok(json) => match json.get("shaders").unwrap_or(json).as_array() {
            Some(list) => list.iter().map(Ok).collect(),
            None => vec![Ok(json)],
        },
        Err(cause) => vec![Err(cause.clone())],
    };
    let starts = text.match_indices(PASSES_KEY).map(|(at, _)| at);
    let placed = shaders
        .into_iter()
        .zip(starts.chain(std::iter::repeat(text.len())));
    let materials = Vec::from_iter(placed.map(|(shader, start)| material(shader, start)));
    Ok(Contents {
        left_out: materials.iter().filter_map(sound).collect(),
        materials,
        ..Contents::default()
    })
}

fn passes(shader: &Json, beside: Beside<'_>) -> Result<Passes, String> {
    let tabs = shader.get("renderpass");
    let tabs = tabs.ok_or("it has no `renderpass`, so it is not a Shadertoy export")?;
    let tabs =
        Vec::<Tab>::deserialize(tabs).map_err(|cause| format!("in `renderpass`: {cause}"))?;
    if tabs.len() > MOST_PASSES {
        return Err(format!(
            "it has {} passes, and the limit is {MOST_PASSES}",
            tabs.len()
        ));
    }
    let mut channels = tabs.iter().flat_map(|it| &it.inputs).map(|it| it.channel);
    if let Some(channel) = channels.find(|&it| it >= SITE_CHANNELS) {
        return Err(format!(
            "an input is on channel {channel}, and the last is 3"
        ));
    }
    let of_kind = |kind: &'static str| tabs.iter().filter(move |it| it.kind == kind);
    let image = of_kind("image").next().ok_or("it has no Image pass")?;
    let drawn = Vec::from_iter(of_kind("buffer").chain(of_kind("cubemap")));
    let common = of_kind("common").next();
    let all = drawn.iter().chain([&image]);
    Ok(Passes {
        is_export: true,
        left_out: of_kind("sound").next().map(|_| "Sound"),
        ..super::passes(all.map(|it| it.pass(common, &drawn, beside)).collect())
    })
}

/// Names a material's Sound pass, which is never run.
fn sound(material: &Material) -> Option<Error> {
    let Content::Passes(passes) = &material.content else {
        return None;
    };
    let (title, name, file) = (passes.left_out?, &material.name, &material.address);
    let message = format!("the {title} pass of `{name}` in {file} draws nothing");
    Some(Error::new(Code::Unsupported, message))
}
