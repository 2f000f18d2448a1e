//! `shadewright new`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use shadewright::Effect;

use super::Failure;
use crate::console::{self, Console};

#[derive(Args)]
pub struct New {
    /// A name that `shadewright effects` lists
    effect: String,
    /// The folder to copy it to; no file there is replaced
    dir: PathBuf,
}

impl New {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        let scene = Effect::named(&self.effect)?.copy_to(&self.dir)?;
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
