//! What a GameMaker project gives its shaders.

use crate::Material;
use crate::game::Game;

/// Adds what the rest of its game says of a material.
pub(super) fn complete(_: &Game<'_>, _: &mut Material) {}
