//! How each game engine treats a shader.
//!
//! [`Engine::recognise`] says whose a shader's [`Stages`] are, and
//! [`Engine::compile`] wraps them as that engine does. The [`Compiled`] shader then turns an
//! engine-neutral [`Situation`] into the engine's own uniforms.

mod compile;
mod dialect;
mod engine;
mod formula;
mod hints;
mod import;
mod includes;
mod operation;
mod outline;
mod platform;
mod prelude;
mod reading;
mod refusal;
mod rules;
mod situation;
mod stages;
mod stock;
mod unit;

pub use compile::{Analysed, Compiled, Options, Role};
pub use dialect::godot::project::{PROJECT_FILE, imported_picture, project_folder, resource_path};
pub use dialect::shadertoy::{CHANNELS, KEYBOARD_SAMPLER, TOOLS_DIRECTIVES};
pub use engine::{Buffers, Conventions, Engine, FlatSpace, Target};
pub use formula::{Condition, Formula, LightProperty, Term};
pub use import::Import;
pub use operation::Operation;
pub use platform::{Build, Limits, Platform};
pub use reading::{ReadStage, Reading};
pub use refusal::Accepted;
pub use rules::{RemovedUniform, Rules};
pub use situation::{
    Camera, DirectionalLight, LightCounts, Lights, Mouse, PointLight, Situation, Transform,
};
pub use stages::{Prefix, Stages};
