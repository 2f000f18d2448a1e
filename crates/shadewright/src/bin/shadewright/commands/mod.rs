//! A module for each command, with its own arguments.

mod bench;
mod check;
mod completions;
mod effects;
mod fractal;
mod info;
mod list;
mod lsp;
mod new;
mod port;
mod render;
mod show;
mod test;
mod trace;
mod view;

use std::io;

use clap::Subcommand;
use shadewright::Cancel;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    /// Make a picture or an animation
    #[command(after_help = crate::arguments::EXAMPLES)]
    Render(render::Render),
    /// Open the live window: edit, save, look, drag a slider
    View(view::View),
    /// Show the engine, the stages, and each uniform with its value and where that came from
    Info(info::Info),
    /// List every shader and material of a game
    List(list::List),
    /// Find what will break on another device, in one shader or a whole game
    #[command(after_help = check::EXAMPLES)]
    Check(check::Check),
    /// Time a frame, and compiling
    Bench(bench::Bench),
    /// Compare pictures with their stored references
    Test(test::Test),
    /// Follow one pixel through every draw and every line that made it
    Trace(trace::Trace),
    /// Rewrite a shader for another engine, and prove it by its picture
    #[command(after_help = port::EXAMPLES)]
    Port(port::Port),
    /// Be an editor's language server
    Lsp(lsp::Lsp),
    /// List the built-in effects
    Effects,
    /// Copy a built-in effect into a folder, to study or change
    New(new::New),
    /// Explore the Mandelbrot set to any depth, or draw a place in it
    #[command(after_help = fractal::EXAMPLES)]
    Fractal(Box<fractal::Fractal>),
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        match self {
            Self::Render(render) => render.run(console, cancel),
            Self::View(view) => view.run(console),
            Self::Info(info) => info.run(console),
            Self::List(list) => list.run(console),
            Self::Check(check) => check.run(console, cancel),
            Self::Bench(bench) => bench.run(console, cancel),
            Self::Test(test) => test.run(console, cancel),
            Self::Trace(trace) => trace.run(console, cancel),
            Self::Port(port) => port.run(console, cancel),
            Self::Lsp(lsp) => lsp.run(),
            Self::Effects => effects::run(console),
            Self::Fractal(fractal) => fractal.run(console, cancel),
            Self::Completions(completions) => completions.run(console),
            Self::New(new) => new.run(console, cancel),
        }
    }
}

/// Refuses `-o -` where standard output cannot take raw pixels.
fn check_raw_output(console: &Console) -> Result<(), Failure> {
    if !console.is_text() {
        return Err(Failure::Usage(
            "`-o -` and `--format json` or `github` both need standard output",
        ));
    }
    if crate::console::output_is_terminal() {
        return Err(Failure::Usage(
            "`-o -` writes raw pixels: send them to a pipe or a file",
        ));
    }
    Ok(())
}

/// Why a command did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] shadewright::Error),
    /// The command has shown the faults that it was run to find.
    #[error("the input has faults")]
    Reported,
    #[error("{0}")]
    Usage(&'static str),
    #[error("cannot write to standard output: {0}")]
    StandardOutput(#[from] io::Error),
}
