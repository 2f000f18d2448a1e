//! What a game's files say about one thing to draw with.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use shadewright_engines::{Engine, Stages};
use shadewright_source::{Error, Files, SourceFile};

use crate::passes::Passes;
use crate::reader::{self, Reader};
use crate::{Address, Drawing, Kind, Place, Selector, Setting};

/// The most other materials that a message names.
const MOST_NAMED: usize = 20;

/// A shader as a game uses it.
#[derive(Clone, Debug)]
pub struct Material {
    /// What opens it.
    pub address: Address,
    /// Its place among its file's materials, which stays when lines are added above it.
    pub index: usize,
    /// What the game calls it, else its file's stem.
    pub name: String,
    /// Where it begins in its file.
    pub line: u32,
    /// What could be read of it.
    pub content: Content,
    /// What is known of a script's stages, which an editor can use even if it cannot be drawn.
    pub drafts: Vec<SourceFile>,
    /// The lines of its file that make it or hold its text.
    pub(crate) lines: Vec<RangeInclusive<u32>>,
    /// Whether its name alone tells it from its file's others.
    pub(crate) has_own_name: bool,
    /// Whether it is only a text or a patch, so that its file's name alone means a later material.
    pub(crate) is_part: bool,
    /// Whether it is more than another name for one of its file's materials.
    pub(crate) is_listed: bool,
    /// Where its string starts, if it is only a text that nothing in its own file uses.
    pub(crate) unused_string: Option<usize>,
    /// Where a script's code for it starts, which is followed further when it is opened.
    pub(crate) site: Option<u32>,
}

/// What could be read of a material.
#[derive(Clone, Debug)]
pub enum Content {
    /// One pair of stages.
    Shader(Shader),
    /// All but the vertex stage, and why not that.
    NoVertex(Shader, Error),
    /// Passes that read each other.
    Passes(Passes),
    /// Why it cannot be drawn.
    Unreadable(Error),
}

/// A pair of stages, and what the game gives them.
#[derive(Clone, Debug, Default)]
pub struct Shader {
    /// The texts.
    pub stages: Stages,
    /// The files that parts of a joined text came from.
    pub parts: Vec<PathBuf>,
    /// The engine, if the file says more than the texts do.
    pub engine: Option<Engine>,
    /// Its macros, uniforms and pictures. Of two with one name, the later counts.
    pub settings: Vec<Setting>,
    /// Whether all the code that sets its uniforms was read, so that one which no setting names is
    /// never set.
    pub has_all_settings: bool,
    /// Whether a uniform or a sampler that no setting names has its engine's default in the game,
    /// and so is not guessed.
    pub keeps_defaults: bool,
    /// What is drawn with it.
    pub drawing: Drawing,
    /// What was seen and makes no difference to the picture here, each as a sentence.
    pub unhonoured: Vec<(Place, String)>,
}

impl Shader {
    pub(crate) fn of(stages: Stages) -> Self {
        Self {
            stages,
            ..Self::default()
        }
    }
}

impl From<Result<Shader, Error>> for Content {
    fn from(read: Result<Shader, Error>) -> Self {
        read.map_or_else(Self::Unreadable, Self::Shader)
    }
}

impl Material {
    /// `lines` begins with those that name it.
    pub(crate) fn new(
        file: &Path,
        name: Option<String>,
        lines: Vec<RangeInclusive<u32>>,
        content: Content,
    ) -> Self {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            address: Address::of(file),
            index: 0,
            name: name.filter(|name| !name.is_empty()).unwrap_or(stem.into()),
            line: lines.first().map_or(1, |lines| *lines.start()),
            content,
            drafts: Vec::new(),
            lines,
            has_own_name: false,
            is_part: false,
            is_listed: true,
            unused_string: None,
            site: None,
        }
    }

    /// What still opens it when lines are added above it.
    pub fn lasting_address(&self) -> Address {
        let selector = match self.has_own_name {
            true => Selector::Name(self.name.clone()),
            false => Selector::Index(self.index),
        };
        Address {
            file: self.address.file.clone(),
            selector: self.address.selector.as_ref().map(|_| selector),
        }
    }

    /// Its stages and settings, if it is one pair of stages that could be read.
    pub fn shader(&self) -> Option<&Shader> {
        match &self.content {
            Content::Shader(shader) => Some(shader),
            _ => None,
        }
    }

    /// The texts of that [`shader`](Self::shader).
    pub fn texts(&self) -> impl Iterator<Item = &SourceFile> {
        self.shader().into_iter().flat_map(|it| it.stages.texts())
    }

    /// Whose it is, if that can be told.
    pub fn engine(&self, files: &dyn Files) -> Option<Engine> {
        let own = self.shader().and_then(|shader| {
            let recognised = || Engine::recognise_among(files, &shader.stages).ok();
            shader.engine.or_else(recognised)
        });
        own.or(reader::engine_of(Kind::of(&self.address.file)))
    }

    /// Why it cannot be drawn, as far as shows without compiling it.
    pub fn unsupported(&self) -> Option<Error> {
        match &self.content {
            Content::Shader(Shader { stages, .. }) => (Engine::recognise(stages).err())
                .or_else(|| reader::godot::unsupported(stages))
                .or_else(|| reader::three::unsupported(stages)),
            Content::NoVertex(_, error) | Content::Unreadable(error) => Some(error.clone()),
            Content::Passes(_) => None,
        }
    }
}

/// All that one file holds.
#[derive(Debug, Default)]
pub struct Contents {
    /// In the file's order.
    pub materials: Vec<Material>,
    /// What may be a shader and is no material, after any syntax error that may hide one.
    pub left_out: Vec<Error>,
    /// The texts that it was read from.
    pub(crate) read: Vec<SourceFile>,
    /// The file and offset of each string in the materials' stages.
    pub(crate) strings: HashSet<(PathBuf, usize)>,
    /// The files that it gives to a material that cannot be drawn, and why that cannot.
    pub(crate) patches: Vec<(PathBuf, Error)>,
}

impl Contents {
    /// Puts the materials in order, and gives each the plainest address that is its alone.
    pub(crate) fn assign_addresses(&mut self) {
        self.materials.sort_by_key(|it| (!it.is_listed, it.line));
        let mut counts = HashMap::new();
        let selectors = |it: &Material| [Selector::Line(it.line), Selector::Name(it.name.clone())];
        for material in &self.materials {
            // A line means a listed one first.
            let own = selectors(material)
                .into_iter()
                .skip(usize::from(!material.is_listed));
            own.for_each(|selector| *counts.entry(selector).or_insert(0) += 1);
        }
        let is_alone = self.listed().count() == 1;
        for (index, material) in self.materials.iter_mut().enumerate() {
            let own = (selectors(material)
                .into_iter()
                .skip(usize::from(!material.is_listed)))
            .find(|selector| counts[selector] == 1 && is_easily_typed(selector));
            let [_, name] = selectors(material);
            material.has_own_name = counts[&name] == 1 && is_easily_typed(&name);
            material.index = index;
            let needs_selector = !is_alone || !material.is_listed;
            material.address.selector =
                needs_selector.then(|| own.unwrap_or(Selector::Index(index)));
        }
    }

    /// Without those that are only another name for one of them.
    pub fn listed(&self) -> impl Iterator<Item = &Material> + Clone {
        self.materials.iter().filter(|it| it.is_listed)
    }

    /// The material that an address means.
    pub fn select(&self, address: &Address) -> Result<&Material, Error> {
        let (file, kind) = (address.file.display(), Kind::of(&address.file));
        let (all, count) = (&self.materials, self.materials.len());
        let Reader { code, wanted, .. } = Reader::of(kind);
        if count == 0 {
            let none = Error::new(*code, format!("{file} has no {wanted}"));
            return Err(self.left_out.first().cloned().unwrap_or(none));
        }
        let (found, missing) = match &address.selector {
            // A Lua file's shaders are a whole game's, so that none is the one to expect.
            None if kind == Kind::Lua && count > 1 => {
                (None, format!("{file} holds {count} shaders"))
            }
            None => return Ok(all.iter().find(|it| !it.is_part).unwrap_or(&all[0])),
            Some(Selector::Line(line)) => (
                self.at_line(*line),
                format!("there is no shader at line {line} of {file}, or below it"),
            ),
            Some(Selector::Name(name)) => {
                let named = Vec::from_iter(all.iter().filter(|it| it.name == *name));
                let missing = format!("{file} has {} shaders named `{name}`", named.len());
                (named.first().copied().filter(|_| named.len() == 1), missing)
            }
            Some(Selector::Index(index)) => (all.get(*index), format!("there is no {address}")),
        };
        found.ok_or_else(|| {
            let error = Error::new(*code, missing);
            error.hint(format!("name one of them: {}", self.addresses_but(None)))
        })
    }

    fn at_line(&self, line: u32) -> Option<&Material> {
        let all = || self.materials.iter();
        let covering = all().filter_map(|material| {
            let around = material.lines.iter().filter(|lines| lines.contains(&line));
            let length = around.map(|lines| lines.end() - lines.start()).min()?;
            let rank = (material.line != line, length, material.shader().is_none());
            Some((rank, material))
        });
        let nearest = covering.min_by_key(|&(rank, _)| rank);
        (nearest.map(|(_, material)| material)).or_else(|| all().find(|it| it.line > line))
    }

    /// The other materials' addresses, for a message.
    pub fn addresses_but(&self, index: Option<usize>) -> String {
        let others = self.listed().filter(|it| Some(it.index) != index);
        let named = others.clone().take(MOST_NAMED);
        let mut named: Vec<_> = named.map(|it| it.address.to_string()).collect();
        named.extend((others.count() > MOST_NAMED).then(|| "...".into()));
        named.join(", ")
    }
}

/// Whether it passes through any shell, and into the name of an output file, as it is.
fn is_easily_typed(selector: &Selector) -> bool {
    let Selector::Name(name) = selector else {
        return true;
    };
    let is_plain = |letter: char| letter.is_alphanumeric() || letter == '_';
    name.starts_with(char::is_alphabetic) && name.chars().all(is_plain)
}
