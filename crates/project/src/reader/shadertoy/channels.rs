//! What the channels of a pass in a file read.

use shadewright_engines::CHANNELS;
use shadewright_frame::{Direction, Filter, Sampling, Wrap};
use shadewright_glsl::identifiers;
use shadewright_glsl::syntax::{self, Kind as TokenKind};
use shadewright_ir::Dimension;

use super::directives::{Input, locate};
use super::files::Graph;
use super::media;
use super::tabs::{Tab, squeezed};
use crate::Place;
use crate::passes::{Channel, Feed, Media};

/// What `{}` stands for in the names of a cube's faces.
const FACES: [&str; 4] = [
    "e w u d n s",
    "east west up down north south",
    "px nx py ny pz nz",
    "posx negx posy negy posz negz",
];
const SOUNDS: &str = "mp3 ogg wav flac m4a aac";
const PICTURES: &str = "png jpg jpeg gif bmp webp tga exr hdr dds svg mp4 webm";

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

pub(super) fn is_shader(name: &str) -> bool {
    !is_self(name)
        && !is_address(name)
        && !has_extension(name, SOUNDS)
        && !has_extension(name, PICTURES)
}

/// As the site has a buffer read at first.
pub(super) fn buffer(sampler: &'static str, pass: usize) -> Channel {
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
    pub(super) fn mentions(&self, at: usize, name: &str) -> bool {
        let mut texts = self.sources[at].directives.texts.iter().chain(&self.common);
        texts.any(|it| identifiers(it.code()).any(|it| it.1 == name))
    }

    /// What a directive names.
    pub(super) fn named(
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
    pub(super) fn guessed(
        &self,
        at: usize,
        number: usize,
        notes: &mut Vec<(Place, String)>,
    ) -> Channel {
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
