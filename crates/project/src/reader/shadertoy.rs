//! Shadertoy's JSON, in the site's form and the API's.

use serde::Deserialize;
use serde_json::Value as Json;
use shadewright_source::{Code, Error, Files};

use super::{Host, Reader};
use crate::{Content, Contents, Material};

/// The samplers that a pass's inputs are bound to.
pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];
const MOST_PASSES: usize = 16;
const PASSES_KEY: &str = "\"renderpass\"";

pub(super) const READER: Reader = Reader {
    engine: "shadertoy",
    code: Code::BadShadertoy,
    signs: &[PASSES_KEY],
    wanted: "shader in its list",
    read,
};

/// One of a shader's tabs.
#[derive(Clone, Debug, Deserialize)]
pub struct Pass {
    /// `image`, `buffer`, `cubemap`, `common` or `sound`.
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    name: String,
    /// Its text.
    pub code: String,
    /// What its channels read.
    #[serde(default)]
    pub inputs: Vec<Input>,
    #[serde(default)]
    outputs: Vec<Output>,
}

/// What one channel reads.
#[derive(Clone, Debug, Deserialize)]
pub struct Input {
    /// An index into [`CHANNELS`].
    pub channel: usize,
    /// The site's name for the picture or buffer.
    #[serde(default)]
    pub id: Json,
    /// Such as `texture`, `buffer` or `keyboard`.
    #[serde(rename = "type", alias = "ctype")]
    pub kind: String,
    /// Where the site keeps it.
    #[serde(default, alias = "src")]
    pub filepath: String,
    /// Its `filter`, `wrap` and `vflip`.
    #[serde(default)]
    pub sampler: Json,
}

#[derive(Clone, Debug, Deserialize)]
struct Output {
    id: Json,
}

impl Pass {
    /// What its tab is called.
    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.kind
        } else {
            &self.name
        }
    }

    /// Whether it draws what that input reads.
    pub fn feeds(&self, input: &Input) -> bool {
        self.kind == input.kind && self.outputs.iter().any(|output| output.id == input.id)
    }
}

fn read(_: &dyn Files, host: Host) -> Result<Contents, Error> {
    let (text, path) = (host.file.text(), host.path());
    let material = |shader: Result<&Json, String>, start| {
        let shader = shader.map(|shader| shader.get("Shader").unwrap_or(shader));
        let name = shader
            .as_ref()
            .ok()
            .and_then(|it| it["info"]["name"].as_str());
        let name = name.map(Into::into);
        let content = shader.and_then(passes).map_or_else(
            |cause| {
                let message = format!("cannot read {}: {cause}", path.display());
                Content::Unreadable(Error::new(Code::BadShadertoy, message))
            },
            Content::Shadertoy,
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

fn passes(shader: &Json) -> Result<Vec<Pass>, String> {
    let passes = shader.get("renderpass");
    let passes = passes.ok_or("it has no `renderpass`, so it is not a Shadertoy export")?;
    let passes =
        Vec::<Pass>::deserialize(passes).map_err(|cause| format!("in `renderpass`: {cause}"))?;
    let channels = passes
        .iter()
        .flat_map(|pass| &pass.inputs)
        .map(|input| input.channel);
    match (passes.len(), channels.max()) {
        (count, _) if count > MOST_PASSES => Err(format!(
            "it has {count} passes, and the limit is {MOST_PASSES}"
        )),
        (_, Some(channel)) if channel >= CHANNELS.len() => Err(format!(
            "an input is on channel {channel}, and the last is 3"
        )),
        _ if passes.iter().all(|pass| pass.kind != "image") => Err("it has no Image pass".into()),
        _ => Ok(passes),
    }
}

/// Names a material's Sound pass, which is never run.
fn sound(material: &Material) -> Option<Error> {
    let Content::Shadertoy(passes) = &material.content else {
        return None;
    };
    passes.iter().find(|pass| pass.kind == "sound")?;
    let (name, file) = (&material.name, &material.address);
    let message = format!("the Sound pass of `{name}` in {file} draws nothing");
    Some(Error::new(Code::Unsupported, message))
}
