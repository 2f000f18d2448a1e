//! Passes that are each in a file: a folder's tabs, and the files that directives name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadewright_engines::{CHANNELS, KEYBOARD_SAMPLER, Stages};
use shadewright_frame::Filter;
use shadewright_source::{Code, Error, Files, SourceFile, tidy};

use super::channels::{buffer, is_shader};
use super::directives::{Directives, Input, locate};
use super::tabs::Tab;
use super::{CUBE_MAIN, MOST_PASSES, pass};
use crate::passes::{Channel, Feed, Pass, Passes};
use crate::reader::shader_file;
use crate::{Place, Setting, Texture, Value};

/// Shows a pass that is read too, and so needs a surface of its own.
const COPY: &str = "void mainImage(out vec4 colour, in vec2 place) {
    colour = texelFetch(iChannel0, ivec2(place), 0);
}
";

pub(super) struct Source {
    pub path: PathBuf,
    pub directives: Directives,
}

pub(super) struct Graph<'a> {
    pub files: &'a dyn Files,
    tabs: &'a BTreeMap<Tab, PathBuf>,
    pub common: Option<SourceFile>,
    /// In the order that they run.
    pub sources: Vec<Source>,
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

    pub fn index(&self, path: &Path) -> Option<usize> {
        self.sources.iter().position(|it| it.path == path)
    }

    pub fn tab(&self, at: usize) -> Option<Tab> {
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
}

/// A file that cannot be read, at the line that names it.
fn at(place: &Place, error: Error) -> Error {
    match &error.diagnostics[0] {
        first if first.span.is_none() => place.error(first.code, &first.message),
        _ => error,
    }
}
