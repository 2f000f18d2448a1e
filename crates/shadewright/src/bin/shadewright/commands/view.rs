//! `shadewright view`.

use std::path::PathBuf;

use clap::Args;

use super::Failure;
use crate::arguments::{Machine, Setup};

#[derive(Args)]
pub struct View {
    /// Anything that `render` takes [default: a gallery of the built-in effects]
    input: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    machine: Machine,
}

impl View {
    #[cfg(feature = "viewer")]
    pub fn run(&self) -> Result<(), Failure> {
        let (options, start) = (self.setup.options(), self.setup.moment());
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
