//! `shadewright bench`.

use std::num::NonZeroU32;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use shadewright::Cancel;

use super::Failure;
use crate::arguments::{Input, Machine};
use crate::console::{Console, table};

#[derive(Args)]
pub struct Bench {
    /// How many frames to time, after one that warms up
    #[arg(
        long,
        value_name = "N",
        default_value = "7",
        allow_hyphen_values = true
    )]
    frames: NonZeroU32,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: Machine,
}

impl Bench {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        let scene = self.input.options().open_timed(&self.input.input)?;
        console.report(&scene.messages());
        let timings =
            self.machine
                .start(cancel)?
                .bench(&scene, self.input.moment(), self.frames)?;
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let [frame, cpu, compile] = [timings.frame, timings.cpu, timings.compile].map(milliseconds);
        let (width, height) = scene.size();
        if console.is_json() {
            return Ok(console.print_object(json!({
                "frame_ms": frame,
                "cpu_ms": cpu,
                "compile_ms": compile,
                "width": width,
                "height": height,
                "frames": self.frames,
                "renderer": timings.renderer,
            }))?);
        }
        Ok(console.print(table(&[
            ["frame_ms".into(), format!("{frame:.3}")],
            ["cpu_ms".into(), format!("{cpu:.3}")],
            ["compile_ms".into(), format!("{compile:.3}")],
            ["size".into(), format!("{width}x{height}")],
            ["frames".into(), self.frames.to_string()],
            ["renderer".into(), timings.renderer],
        ]))?)
    }
}
