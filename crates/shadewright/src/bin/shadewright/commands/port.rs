//! `shadewright port`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use shadewright::{Cancel, Trial};

use super::Failure;
use crate::arguments::{Input, Machine};
use crate::console::{self, Console};

pub const EXAMPLES: &str = "\
Examples:
  shadewright port sea.glsl --to gamemaker -o sea           a Shadertoy shader, for GameMaker
  shadewright port ring.fsh --to love -o ring --set r=0.3   proved, and hosted, with a uniform set
  shadewright port sea.glsl --to love -o sea --target gles2  in GLSL that old phones take

A port that draws another picture fails, and nothing is written.";

#[derive(Args)]
pub struct Port {
    /// gamemaker, love, three, shadertoy, glsl, godot or godot@3
    #[arg(long, value_name = "ENGINE")]
    to: String,
    /// The folder for the shader, its host code and a scene file
    #[arg(short = 'o', value_name = "DIR")]
    dir: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: Machine,
}

impl Port {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        let scene = self.input.open(console)?;
        let port = self
            .machine
            .start(cancel)?
            .port(&scene, &self.to, self.input.moment())?;
        deliver(&port, &self.dir, self.force, console)
    }
}

/// Writes a port, and says how well it is proved.
pub fn deliver(
    port: &shadewright::Port,
    dir: &Path,
    force: bool,
    console: &mut Console,
) -> Result<(), Failure> {
    let scene = if force {
        port.replace_in(dir)
    } else {
        port.write_to(dir)
    }?;
    console.report(&port.messages);
    let names: Vec<_> = port.files().map(|(name, _)| name).collect();
    if console.is_json() {
        let trials = port.trials.iter().map(|trial| {
            json!({
                "what": trial.what,
                "width": trial.size.0,
                "height": trial.size.1,
                "agreement": trial.agreement,
                "largest_difference": trial.largest_difference,
                "flat": trial.is_flat,
            })
        });
        return Ok(console.print_object(json!({
            "scene": scene.to_string_lossy(),
            "files": names,
            "proved": port.is_proved(),
            "trials": trials.collect::<Vec<_>>(),
        }))?);
    }
    for trial in &port.trials {
        let verb = if trial.agrees() {
            "compared"
        } else {
            "set aside"
        };
        console::say(verb, describe(trial));
    }
    if port.is_proved() && !port.trials.iter().all(Trial::agrees) {
        console::say(
            "proved",
            "the port draws the same picture, except where the last bit of a coordinate decides a pixel, \
             as in the grain of noise; that is why one comparison is set aside",
        );
    } else if port.is_proved() {
        console::say("proved", "the port draws the same picture");
    } else if port.trials.first().is_some_and(|trial| !trial.is_flat) {
        let why = "it is written, but see the warning above";
        console::say("unproved", why);
    } else {
        let advice = "give its uniforms values with --set, or try another --time";
        console::say(
            "unproved",
            format_args!(
                "the picture is one flat colour, which a wrong port could draw too; {advice}"
            ),
        );
    }
    console::say(
        "wrote",
        format_args!("{}: {}", dir.display(), names.join(", ")),
    );
    Ok(())
}

fn describe(trial: &Trial) -> String {
    let (what, (width, height), largest) = (trial.what, trial.size, trial.largest_difference);
    let share = (trial.agreement * 10_000.0).floor() / 100.0;
    let flat = if trial.is_flat { " (flat)" } else { "" };
    format!(
        "{what}, {width}x{height}{flat}: {share}% of pixels within 1/255, largest difference {largest}"
    )
}
