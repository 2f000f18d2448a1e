//! `shadewright view`.

use std::path::PathBuf;

use clap::Args;
use shadewright::Target;

use super::Failure;
use crate::arguments::{Machine, Setup, TARGETS, one_of};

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
    pub fn run(&self) -> Result<(), Failure> {
        let (options, start) = (self.setup.options(), self.setup.moment());
        let options = options.target(self.target.unwrap_or(Target::Desktop));
        let input = self.input.as_deref();
        Ok(shadewright::view(
            input,
            options,
            start,
            self.machine.options(),
        )?)
    }

    #[cfg(not(feature = "viewer"))]
    pub fn run(&self) -> Result<(), Failure> {
        Err(Failure::Usage(
            "this build has no window; to get one, install it again with `--features viewer`",
        ))
    }
}
