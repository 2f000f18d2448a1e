//! `shadewright completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Failure;
use crate::arguments::Arguments;
use crate::console::Console;

#[derive(Args)]
pub struct Completions {
    /// The shell that is to read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        // The generator would panic on a closed pipe.
        let (mut command, mut script) = (Arguments::command(), Vec::new());
        clap_complete::generate(self.shell, &mut command, "shadewright", &mut script);
        Ok(console.print(String::from_utf8_lossy(&script).trim_end())?)
    }
}
