//! `shadewright lsp`.

use std::io;

use clap::Args;
use shadewright::Disk;
use shadewright_lsp::{Ending, serve};

use super::Failure;

#[derive(Args)]
pub struct Lsp {
    /// Speak on standard input and output, which is the only way
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub fn run(&self) -> Result<(), Failure> {
        match serve(&Disk, io::stdin(), io::stdout())? {
            Ending::Orderly => Ok(()),
            Ending::Abrupt => Err(Failure::Reported),
        }
    }
}
