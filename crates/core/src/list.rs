//! Every shader and material of a game.

use std::path::{Path, PathBuf};

use shadewright_project::{Content, Inventory, Material};
use shadewright_source::{Code, Files, Severity};

use crate::check::stands_alone;
use crate::{Error, Message, SceneOptions};

/// What a game holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// Its shaders and materials, in the order of their files.
    pub materials: Vec<GameMaterial>,
    /// A note for each thing that may hold more, and was not read.
    pub messages: Vec<Message>,
}

/// One shader or material of a [`Game`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameMaterial {
    /// What [`SceneOptions::open`] and every command take to open it.
    pub input: PathBuf,
    /// What the game calls it, else its file's stem.
    pub name: String,
    /// As for `--engine`, if that can be told.
    pub engine: Option<&'static str>,
    /// The file that it is written in.
    pub file: PathBuf,
    /// From 1.
    pub line: u32,
    /// Why it cannot be drawn. Faults in its code are for [`Check`](crate::Check) to find.
    pub unsupported: Option<String>,
}

impl Game {
    /// Reads a game with no options. See [`SceneOptions::list`].
    pub fn open(game: impl AsRef<Path>) -> Result<Self, Error> {
        SceneOptions::new().list(game)
    }
}

impl SceneOptions {
    /// Finds the shaders and materials in a game's folder, its `.yyp` or `project.godot`, or any
    /// one of its files.
    pub fn list(&self, game: impl AsRef<Path>) -> Result<Game, Error> {
        let (files, game) = (self.tree(), game.as_ref());
        let project = self.inner.project.clone().unwrap_or_default();
        let options = self.checked()?.sharing(&project);
        let mut found = match project.search(files, game) {
            Some(found) => found,
            None => only(project.open(files, game, None).map_err(Error::input)?.0)?,
        };
        found
            .includes
            .retain(|it| stands_alone(files, it, &options));
        let all = found
            .materials
            .iter()
            .chain(&found.shaders)
            .chain(&found.includes);
        let mut materials: Vec<_> = all.map(|it| GameMaterial::of(files, it)).collect();
        materials.sort_by(|a, b| a.file.cmp(&b.file));
        let note = |(_, mut error): (_, shadewright_source::Error)| {
            let mut cause = error.diagnostics.remove(0);
            (cause.severity, cause.code) = (Severity::Note, Code::NotChecked);
            cause.message += ", so it is not listed";
            Message::new(&cause, &error.sources)
        };
        let messages = found.left_out.into_iter().map(note).collect();
        Ok(Game {
            materials,
            messages,
        })
    }
}

/// A file that was named must at least be there to read.
fn only(material: Material) -> Result<Inventory, Error> {
    match material.content {
        Content::Unreadable(error) if material.address.selector.is_none() => {
            Err(Error::input(error))
        }
        _ => Ok(Inventory {
            materials: vec![material],
            ..Inventory::default()
        }),
    }
}

impl GameMaterial {
    fn of(files: &dyn Files, material: &Material) -> Self {
        let input = material.address.input();
        // A command would take it for an option.
        let is_dashed = input.as_os_str().as_encoded_bytes().starts_with(b"-");
        let reason = |mut error: shadewright_source::Error| error.diagnostics.remove(0).message;
        Self {
            input: if is_dashed {
                Path::new(".").join(input)
            } else {
                input
            },
            name: material.name.clone(),
            engine: material.engine(files).map(|engine| engine.name()),
            file: material.address.file.clone(),
            line: material.line,
            unsupported: material.unsupported().map(reason),
        }
    }
}
