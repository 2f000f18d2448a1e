//! Passes that are each in a file: a folder's tabs, and the files that directives name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadewright_engines::{CHANNELS, KEYBOARD_SAMPLER, Stages};
use shadewright_frame::{Direction, Filter, Sampling, Wrap};
use shadewright_glsl::identifiers;
use shadewright_glsl::syntax::{self, Kind as TokenKind};
use shadewright_ir::Dimension;
use shadewright_source::{Code, Error, Files, SourceFile, tidy};

use super::directives::{Directives, Input, locate};
use super::tabs::{Tab, squeezed};
use super::{CUBE_MAIN, MOST_PASSES, media, pass};
use crate::passes::{Channel, Feed, Media, Pass, Passes};
use crate::reader::shader_file;
use crate::{Place, Setting, Texture, Value};

/// What `{}` stands for in the names of a cube's faces.
const FACES: [&str; 4] = [
    "e w u d n s",
    "east west up down north south",
    "px nx py ny pz nz",
    "posx negx posy negy posz negz",
];
const SOUNDS: &str = "mp3 ogg wav flac m4a aac";
const PICTURES: &str = "png jpg jpeg gif bmp webp tga exr hdr dds svg mp4 webm";

/// Shows a pass that is read too, and so needs a surface of its own.
const COPY: &str = "void mainImage(out vec4 colour, in vec2 place) {
    colour = texelFetch(iChannel0, ivec2(place), 0);
}
";

struct Source {
    path: PathBuf,
    directives: Directives,
}

struct Graph<'a> {
    files: &'a dyn Files,
    tabs: &'a BTreeMap<Tab, PathBuf>,
    common: Option<SourceFile>,
    /// In the order that they run.
    sources: Vec<Source>,
    /// Those, and the ones that are being read.
    seen: Vec<PathBuf>,
    unhonoured: Vec<(Place, String)>,
}

/// `None` for a file that is a shader by itself.
pub(super) fn passes(
    files: &dyn Files,
    shown: &SourceFile,
    tabs: &BTreeMap<Tab, PathBuf>,
) -> Result<Option<Passes>, Error> {
    if tabs.is_empty() && !Directives::read(files, shown.clone()).is_found {
        return Ok(None);
    }
    let read = |tab| {
        tabs.get(&tab)
            .map(|it| shader_file::text(files, it))
            .filter(|it| !is_empty(it))
    };
    let drawn = tabs
        .iter()
        .filter(|it| matches!(it.0, Tab::Buffer(_) | Tab::Cube) && read(*it.0).is_some());
    let (drawn, shown) = (
        Vec::from_iter(drawn.map(|it| tidy(it.1))),
        tidy(shown.name().as_ref()),
    );
    let mut graph = Graph {
        files,
        tabs,
        common: read(Tab::Common).transpose()?,
        sources: Vec::new(),
        seen: [&drawn[..], std::slice::from_ref(&shown)].concat(),
        unhonoured: Vec::new(),
    };
    for path in drawn
        .iter()
        .chain((!drawn.contains(&shown)).then_some(&shown))
    {
        graph.visit(path)?;
    }
    let mut all = (0..graph.sources.len())
        .map(|at| graph.pass(at))
        .collect::<Result<Vec<_>, _>>()?;
    let at = graph.index(&shown).expect("it was visited");
    let mut feeds = all.iter().flat_map(|it| &it.channels);
    if drawn.contains(&shown) || feeds.any(|it| it.feed == Feed::Pass(Some(at))) {
        let copy = SourceFile::user(format!("{} (shown)", shown.display()), COPY);
        let channel = buffer(CHANNELS[0], at);
        all.push(pass(
            Tab::Image,
            "Image".into(),
            Stages::pair(None, Some(copy)),
            vec![channel],
        ));
    }
    let said = graph
        .sources
        .into_iter()
        .flat_map(|it| it.directives.unhonoured);
    Ok(Some(Passes {
        unhonoured: said.chain(graph.unhonoured).collect(),
        left_out: tabs.contains_key(&Tab::Sound).then_some("Sound"),
        ..super::passes(all)
    }))
}

/// Exporters save the tabs that a shader does not use too.
fn is_empty(text: &Result<SourceFile, Error>) -> bool {
    text.as_ref()
        .is_err_and(|it| it.diagnostics[0].code == Code::Empty)
}

fn has_extension(name: &str, all: &str) -> bool {
    let own = name.rsplit('.').next().unwrap_or_default();
    all.split(' ').any(|it| own.eq_ignore_ascii_case(it))
}

fn is_address(name: &str) -> bool {
    name.contains("://") && !name.starts_with("file://")
}

fn is_self(name: &str) -> bool {
    name.trim_start_matches("file://") == "self"
}

fn is_shader(name: &str) -> bool {
    !is_self(name)
        && !is_address(name)
        && !has_extension(name, SOUNDS)
        && !has_extension(name, PICTURES)
}

/// As the site has a buffer read at first.
fn buffer(sampler: &'static str, pass: usize) -> Channel {
    Channel {
        sampling: Sampling {
            filter: Filter::Linear,
            wrap: Wrap::Clamp,
            v: Direction::Up,
        },
        ..Channel::of(sampler, Feed::Pass(Some(pass)))
    }
}

impl Graph<'_> {
    /// Adds a file, after those that it reads.
    fn visit(&mut self, path: &Path) -> Result<(), Error> {
        let directives = Directives::read(self.files, shader_file::text(self.files, path)?);
        let named = directives
            .inputs
            .values()
            .filter_map(|it| it.source.as_ref());
        for (name, place) in named.filter(|it| is_shader(&it.0)) {
            let other = locate(self.files, place, name);
            if self.seen.contains(&other) {
                continue;
            } else if self.seen.len() >= MOST_PASSES {
                return Err(place.error(
                    Code::Limit,
                    format!("this is one pass more than the limit of {MOST_PASSES}"),
                ));
            }
            self.seen.push(other.clone());
            self.visit(&other).map_err(|error| at(place, error))?;
        }
        let path = path.into();
        self.sources.push(Source { path, directives });
        Ok(())
    }

    fn index(&self, path: &Path) -> Option<usize> {
        self.sources.iter().position(|it| it.path == path)
    }

    fn tab(&self, at: usize) -> Option<Tab> {
        let own = self
            .tabs
            .iter()
            .find(|it| tidy(it.1) == self.sources[at].path);
        own.map(|it| *it.0)
    }

    fn pass(&mut self, at: usize) -> Result<Pass, Error> {
        let (Source { path, directives }, tab) = (&self.sources[at], self.tab(at));
        let mut own = directives.texts[0].clone();
        if tab == Some(Tab::Cube) {
            own = SourceFile::user(
                format!("{} (Cube A)", own.name()),
                [own.code(), CUBE_MAIN].concat(),
            );
        }
        let vertex = directives.vertex.as_ref().map(|(name, place)| {
            shader_file::text(self.files, &locate(self.files, place, name))
                .map_err(|it| self::at(place, it))
        });
        let is_included = |common: &SourceFile| {
            directives
                .texts
                .iter()
                .any(|it| tidy(it.name().as_ref()) == tidy(common.name().as_ref()))
        };
        let stages = Stages {
            common: self.common.clone().filter(|it| !is_included(it)),
            ..Stages::pair(vertex.transpose()?, Some(own))
        };
        let (mut settings, mut notes) = (directives.settings.clone(), Vec::new());
        let mut channels = Vec::new();
        for (number, sampler) in CHANNELS.into_iter().enumerate() {
            let input = directives.inputs.get(&number);
            let mut channel = match input.and_then(|it| Some((it, it.source.as_ref()?))) {
                Some((input, (name, place))) => {
                    settings.push(Setting::new(
                        sampler,
                        Value::Picture(Texture::file(name)),
                        place.clone(),
                    ));
                    self.named(at, sampler, input, &mut notes)
                }
                None if self.mentions(at, sampler) => self.guessed(at, number, &mut notes),
                None if number < 4 => Channel::of(sampler, Feed::Empty),
                None => continue,
            };
            if let Some(Input {
                filters: [small, large],
                wrap,
                ..
            }) = input
            {
                let has_mipmaps = small.is_some_and(Filter::has_mipmaps);
                channel.sampling.wrap = wrap.unwrap_or(channel.sampling.wrap);
                channel.sampling.filter =
                    match (large.or(*small).is_none_or(Filter::is_linear), has_mipmaps) {
                        (true, true) => Filter::Mipmap,
                        (true, false) => Filter::Linear,
                        (false, true) => Filter::NearestMipmap,
                        (false, false) => Filter::Nearest,
                    };
            }
            channels.push(channel);
        }
        channels.extend(
            directives
                .has_keyboard
                .then(|| Channel::of(KEYBOARD_SAMPLER, Feed::Keyboard)),
        );
        let stem = || {
            path.file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into()
        };
        let is_taken =
            |other: &Source| other.path != *path && other.path.file_stem() == path.file_stem();
        let title = match tab {
            Some(tab) => tab.title(),
            None if self.sources.iter().any(is_taken) => path.to_string_lossy().into(),
            None => stem(),
        };
        let pass = Pass {
            settings,
            sliders: directives.sliders.clone(),
            ..pass(tab.unwrap_or(Tab::Image), title, stages, channels)
        };
        self.unhonoured.extend(notes);
        Ok(pass)
    }

    fn mentions(&self, at: usize, name: &str) -> bool {
        let mut texts = self.sources[at].directives.texts.iter().chain(&self.common);
        texts.any(|it| identifiers(it.code()).any(|it| it.1 == name))
    }

    /// What a directive names.
    fn named(
        &self,
        at: usize,
        sampler: &'static str,
        input: &Input,
        notes: &mut Vec<(Place, String)>,
    ) -> Channel {
        let (name, place) = input.source.as_ref().expect("it names one");
        let path = locate(self.files, place, name);
        if let Some(pass) = if is_self(name) {
            Some(at)
        } else {
            self.index(&path)
        } {
            return self.reading(sampler, pass);
        }
        if has_extension(name, SOUNDS) {
            notes.push((
                place.clone(),
                format!("a steady chord stands in for {name}"),
            ));
            return Channel {
                sampling: Sampling {
                    v: Direction::Down,
                    ..buffer(sampler, at).sampling
                },
                ..Channel::of(sampler, Feed::Sound)
            };
        }
        let faces = |set: &str| {
            Vec::from_iter(
                set.split(' ')
                    .map(|it| locate(self.files, place, &name.replace("{}", it))),
            )
        };
        let mut sets = match input.is_cube {
            _ if is_address(name) || has_extension(name, "svg mp4 webm") => Vec::new(),
            true => FACES.map(faces).into(),
            false => vec![vec![path]],
        };
        sets.retain(|set| set.iter().all(|it| self.files.open(it).is_ok()));
        if sets.is_empty() {
            let cause = if is_address(name) {
                "is not downloaded"
            } else {
                "cannot be read"
            };
            notes.push((
                place.clone(),
                format!("{name} {cause}, so a built-in picture stands in"),
            ));
        }
        let media = Media {
            name: name.clone(),
            files: sets.into_iter().next().unwrap_or_default(),
            stand_in: media::stand_in(name),
        };
        let mut channel = Channel::of(sampler, Feed::Media(media));
        channel.dimension = Some(if input.is_cube {
            Dimension::Cube
        } else {
            Dimension::D2
        });
        // The extension turns any picture the right way up, but not a table of floats.
        if has_extension(name, "dds") {
            channel.sampling.v = Direction::Down;
        }
        channel
    }

    fn reading(&self, sampler: &'static str, pass: usize) -> Channel {
        let is_cube = self.tab(pass) == Some(Tab::Cube);
        let mut channel = buffer(sampler, pass);
        channel.dimension = Some(if is_cube {
            Dimension::Cube
        } else {
            Dimension::D2
        });
        if is_cube {
            channel.sampling.v = Direction::Down;
        }
        channel
    }

    /// A saved tab does not say what its channels read, unless a comment does.
    fn guessed(&self, at: usize, number: usize, notes: &mut Vec<(Place, String)>) -> Channel {
        let (sampler, file) = (CHANNELS[number], &self.sources[at].directives.texts[0]);
        let comments = syntax::tokens(file.code()).filter(|it| it.kind == TokenKind::Comment);
        let lines = comments
            .flat_map(|it| it.text.lines())
            .filter(|it| !it.contains(['(', ';']));
        let after = lines.filter_map(|it| it.split_once(sampler)?.1.split("iChannel").next());
        let said = Vec::from_iter(after.map(squeezed));
        if said.iter().any(|it| it.contains("keyboard")) {
            return Channel::of(sampler, Feed::Keyboard);
        }
        let drawn = Vec::from_iter(
            (0..self.sources.len()).filter(|&it| self.tab(it).is_some_and(|it| it != Tab::Image)),
        );
        let is_named = |&pass: &usize| {
            let title = self
                .tab(pass)
                .map(|it| squeezed(&it.title()))
                .unwrap_or_default();
            said.iter()
                .any(|it| it.contains(&title) || it.contains(&title.replace("buffer", "buf")))
        };
        if let Some(pass) = drawn.iter().copied().find(is_named) {
            return self.reading(sampler, pass);
        }
        // Where all read only their first channel, each must read the one before it.
        let is_chain = (0..self.sources.len())
            .all(|it| CHANNELS[1..].iter().all(|name| !self.mentions(it, name)));
        let pass = match is_chain {
            true => drawn.iter().rfind(|it| **it < at).or(drawn.first()),
            false => drawn.get(number),
        };
        let Some(&pass) = pass else {
            let name = sampler.into();
            return Channel::of(
                sampler,
                Feed::Media(Media {
                    name,
                    ..Media::default()
                }),
            );
        };
        let offset = file.text().find(sampler).unwrap_or_default();
        let name = self.sources[pass]
            .path
            .file_name()
            .unwrap_or_default()
            .display();
        let note = format!(
            "guessed `#{sampler} \"file://{name}\"`; a line like that says what a channel reads"
        );
        notes.push((
            Place {
                file: file.clone(),
                offset,
            },
            note,
        ));
        Channel {
            is_guessed: true,
            ..self.reading(sampler, pass)
        }
    }
}

/// A file that cannot be read, at the line that names it.
fn at(place: &Place, error: Error) -> Error {
    match &error.diagnostics[0] {
        first if first.span.is_none() => place.error(first.code, &first.message),
        _ => error,
    }
}
