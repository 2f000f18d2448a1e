//! One writer for each engine. A new engine is one more module, listed in [`ALL`].

mod gamemaker;
mod godot;
mod love;
mod plain;
mod shadertoy;
mod three;

use shadewright_engines::Engine;
use shadewright_rewrite::{Refusal, Result};

use super::job::Dialect;

const ALL: [&Dialect; 6] = [
    &gamemaker::WRITER,
    &love::WRITER,
    &three::WRITER,
    &shadertoy::WRITER,
    &plain::WRITER,
    &godot::WRITER,
];

pub(crate) fn of(engine: Engine) -> Result<&'static Dialect> {
    let found = ALL.into_iter().find(|it| it.name == engine.name());
    found.ok_or_else(|| Refusal::new(format!("{} cannot be ported to or from", engine.title())))
}
