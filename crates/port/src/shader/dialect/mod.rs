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

const ALL: &[&dyn Dialect] = &[
    &gamemaker::GameMaker,
    &love::Love,
    &three::Three,
    &shadertoy::Shadertoy,
    &plain::Plain,
    &godot::Godot,
];

pub(crate) fn of(engine: Engine) -> Result<&'static dyn Dialect> {
    let found = ALL.iter().find(|dialect| dialect.name() == engine.name());
    found
        .copied()
        .ok_or_else(|| Refusal::new(format!("{} cannot be ported to or from", engine.title())))
}
