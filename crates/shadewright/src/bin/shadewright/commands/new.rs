//! `shadewright new`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use shadewright::{Cancel, Effect, Moment, Renderer};

use super::Failure;
use crate::console::{self, Console};

#[derive(Args)]
pub struct New {
    /// A name that `shadewright effects` lists, or `blank` to start from nothing
    effect: String,
    /// The folder to copy it to
    dir: PathBuf,
    /// Give it in this engine's form, with host code: gamemaker, love, three, shadertoy, glsl, godot
    /// or godot@3
    #[arg(long, value_name = "E[@VERSION]")]
    engine: Option<String>,
    /// With --engine, replace files that are there already
    #[arg(long, requires = "engine")]
    force: bool,
}

impl New {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        let engine = self.engine.as_deref();
        // A blank is written for its engine already, but for an older release.
        let (effect, target) = match self.effect.as_str() {
            "blank" => (
                Effect::blank(engine.unwrap_or("glsl"))?,
                engine.filter(|it| it.contains('@')),
            ),
            name => (Effect::named(name)?, engine),
        };
        if let Some(engine) = target {
            let mut renderer = Renderer::options().cancel(cancel).start()?;
            let port = renderer.port(&effect.open()?, engine, Moment::at(0.0))?;
            return super::port::deliver(&port, &self.dir, self.force, console);
        }
        let scene = match self.force {
            true => effect.replace_in(&self.dir)?,
            false => effect.copy_to(&self.dir)?,
        };
        if console.is_json() {
            return Ok(console.print_object(json!({ "scene": scene.to_string_lossy() }))?);
        }
        let advice = "give it to `shadewright render` or `shadewright info`";
        console::say(
            "wrote",
            format_args!("{} and its files; {advice}", scene.display()),
        );
        Ok(())
    }
}
