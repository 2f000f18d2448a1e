//! `shadewright trace`.

mod json;
mod text;

use std::io::{self, BufWriter, Write};

use clap::Args;
use shadewright::Cancel;

use super::Failure;
use crate::arguments::{Input, Machine};
use crate::console::Console;
use crate::values;

#[derive(Args)]
pub struct Trace {
    /// The pixel's column and row, from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
    pixel: (u32, u32),
    /// Trace one of the scene's surfaces, such as a buffer [default: the picture]
    #[arg(long, value_name = "NAME")]
    surface: Option<String>,
    /// How many of each loop's first rounds are shown besides its last, or `all`
    #[arg(long, value_name = "N", default_value = "2", value_parser = rounds)]
    #[arg(allow_hyphen_values = true)]
    rounds: usize,
    /// Frames a second, which numbers the frame and paces feedback [default: 60]
    #[arg(long, value_name = "N", value_parser = values::number, allow_hyphen_values = true)]
    fps: Option<f64>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: Machine,
}

fn pixel(text: &str) -> Result<(u32, u32), String> {
    let whole = |text: &str| text.trim().parse().ok();
    text.split_once(',')
        .and_then(|(x, y)| whole(x).zip(whole(y)))
        .ok_or_else(|| "expected X,Y in whole pixels from the top left, such as 320,180".into())
}

fn rounds(text: &str) -> Result<usize, String> {
    match text.trim() {
        "all" => Ok(usize::MAX),
        count => (count.parse()).map_err(|_| "expected a count such as 5, or `all`".into()),
    }
}

impl Trace {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        let scene = self.input.open(console)?;
        let moment = self.input.still_moment(&scene, console);
        let moment = self.fps.map_or(moment, |fps| moment.fps(fps));
        let (mut renderer, (x, y)) = (self.machine.start(cancel)?, self.pixel);
        let trace = match &self.surface {
            Some(surface) => renderer.trace_surface(&scene, moment, surface, x, y)?,
            None => renderer.trace(&scene, moment, x, y)?,
        };
        // Both forms are written as they are made, since a trace can have millions of steps.
        let mut out = BufWriter::new(anstream::AutoStream::auto(io::stdout().lock()));
        if console.is_json() {
            json::write(&mut out, self, &trace, console.messages())?;
        } else {
            text::write(&mut out, self, &trace)?;
        }
        Ok(out.flush()?)
    }
}
