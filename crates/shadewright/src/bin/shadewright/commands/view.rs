//! `shadewright view`.

use std::path::PathBuf;

use clap::Args;
use shadewright::Target;

use super::Failure;
use crate::arguments::{Machine, Setup, TARGETS, one_of};
use crate::console::Console;

#[derive(Args)]
pub struct View {
    /// A game, for a gallery of its shaders, or anything that `render` takes [default: a gallery of the built-in effects]
    input: Option<PathBuf>,
    /// Use that kind of device's macros and precisions [default: desktop]
    #[arg(long, ignore_case = true, value_parser = one_of(TARGETS))]
    target: Option<Target>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    machine: Machine,
}

impl View {
    #[cfg(feature = "viewer")]
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        let (options, start) = (self.setup.options(), self.setup.moment());
        let options = options.target(self.target.unwrap_or(Target::Desktop));
        let input = self.input.as_deref();
        Ok(shadewright_viewer::view_and_report(
            input,
            options,
            start,
            self.machine.options(),
            console.is_json().then_some(print_pick),
        )?)
    }

    #[cfg(not(feature = "viewer"))]
    pub fn run(&self, _: &Console) -> Result<(), Failure> {
        Err(Failure::Usage(
            "this build has no window; to get one, install it again with `--features viewer`",
        ))
    }
}

/// One line, for an editor that follows the window.
#[cfg(feature = "viewer")]
fn print_pick(shadewright_viewer::Pick { pixel, time, size }: shadewright_viewer::Pick) {
    let time = crate::console::float(time);
    let line = serde_json::json!({ "pixel": pixel, "time": time, "size": size });
    // The window outlives an editor that has closed.
    let _ = Console::new(crate::arguments::Format::Json).print(line);
}
