//! One reader for each engine, and what they share.

pub(crate) mod gamemaker;
pub(crate) mod godot;
mod host;
pub(crate) mod love;
mod nesting;
mod script;
pub(crate) mod shader_file;
pub mod shadertoy;
mod text;
pub(crate) mod three;

use std::path::Path;

pub use self::godot::values::godot_value_prefixes;
use shadewright_engines::Engine;
use shadewright_source::{Code, Error, Files, SourceFile, read_long_text};

use self::host::Host;
use crate::game::Game;
use crate::{Contents, Kind, Material, Place, Project};

/// The most bytes of a script or a resource, which may be a bundle or hold a level's meshes.
pub const HOST_BYTES: usize = 512 << 20;

/// What differs between the kinds of file that hold materials.
pub(crate) struct Reader {
    engine: &'static str,
    /// For what cannot be read.
    pub code: Code,
    /// A file in which none of these is spelled is not parsed by a search.
    pub signs: &'static [&'static str],
    /// What a file with no material lacks.
    pub wanted: &'static str,
    read: fn(&Project, &dyn Files, Host) -> Result<Contents, Error>,
}

impl Reader {
    pub fn of(kind: Kind) -> &'static Self {
        match kind {
            Kind::Lua => &love::READER,
            Kind::Script => &three::READER,
            Kind::Json => &shadertoy::READER,
            _ => &godot::READER,
        }
    }
}

fn engine(name: &'static str) -> Engine {
    name.parse().expect("the engine is built in")
}

/// The engine that alone has such files.
pub(crate) fn engine_of(kind: Kind) -> Option<Engine> {
    match kind {
        Kind::GameMakerStage => Some(engine("gamemaker")),
        Kind::GodotShader => Some(engine("godot")),
        _ => kind.is_host().then(|| engine(Reader::of(kind).engine)),
    }
}

pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<SourceFile, Error> {
    let text = read_long_text(files, path, HOST_BYTES)?;
    Ok(SourceFile::user(path.to_string_lossy(), text))
}

pub(crate) fn contents(
    project: &Project,
    files: &dyn Files,
    file: SourceFile,
) -> Result<Contents, Error> {
    let reader = Reader::of(Kind::of(file.name().as_ref()));
    let mut contents = (reader.read)(project, files, Host::new(file.clone()))?;
    contents.read.push(file);
    contents.assign_addresses();
    Ok(contents)
}

/// Adds what the rest of its game says of a material. Each reader knows its own games.
pub(crate) fn complete(game: &Game<'_>, material: &mut Material) {
    gamemaker::complete(game, material);
}

/// An error in one line, for a note.
pub(crate) fn placed_message(error: &Error) -> String {
    let first = &error.diagnostics[0];
    match first.location(&error.sources) {
        Some(at) => format!("{}:{}: {}", at.file, at.line, message_at_place(error)),
        None => first.message.clone(),
    }
}

/// The note on a file that may use a shader, and cannot be read.
fn passed_over(error: &Error, file: SourceFile) -> (Place, String) {
    let (place, cause) = script::noted(error, &Place { file, offset: 0 });
    let note = format!("{cause}, so any values that this file gives the shader are left out");
    (place, note)
}

/// For use after its place, which names a faulty script already.
pub(crate) fn message_at_place(error: &Error) -> String {
    let first = &error.diagnostics[0];
    let span = first.span.filter(|_| first.code == Code::BadScript);
    let rest = span.and_then(|it| first.message.strip_prefix(error.sources[it.file()].name()));
    rest.map_or_else(
        || first.message.clone(),
        |rest| format!("this script{rest}"),
    )
}
