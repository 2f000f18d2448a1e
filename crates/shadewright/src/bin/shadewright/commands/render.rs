//! `shadewright render`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use shadewright::debug::Show;
use shadewright::{Cancel, Export, OutputFile};

use super::Failure;
use crate::arguments::{Input, Machine, one_of};
use crate::console::{self, Console, Progress};
use crate::values;

#[derive(Args)]
pub struct Render {
    /// The file to write: .png, .jpg, .exr, .gif, .apng, .mp4, .webm, or .html for a page that
    /// plays it; %04d in the name numbers the frames; - is raw RGBA on standard output [default: ./STEM.png, unless that is there
    /// and is not an earlier render of INPUT]
    #[arg(short = 'o', value_name = "FILE")]
    file: Option<PathBuf>,
    /// Bits for each channel of a PNG [default: 8]
    #[arg(long, value_parser = one_of(&[("8", 8u8), ("16", 16)]))]
    depth: Option<u8>,
    /// Seconds of animation, from --time [default: the scene's, else 4]
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_hyphen_values = true)]
    duration: Option<f64>,
    /// Frames a second [default: the scene runs at 60, and an animation holds every other frame]
    #[arg(long, value_name = "N", value_parser = values::number, allow_hyphen_values = true)]
    fps: Option<f64>,
    /// Only these frames of the animation: FIRST-LAST counted from 0, or how many
    #[arg(long, value_name = "RANGE", value_parser = values::frames, allow_hyphen_values = true)]
    frames: Option<RangeInclusive<u32>>,
    /// Draw a value in place of the colour, as it stands after that line (or FILE:LINE); or `cost`,
    /// a heat map of each pixel's work
    #[arg(long, value_name = "EXPR@LINE", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["depth", "duration", "frames"])]
    show: Option<Show>,
    /// Work nothing in the shaders out beforehand, so that a driver gets them as a game gives them
    #[arg(long, hide = true)]
    unoptimised: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: Machine,
}

impl Render {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        let file = OutputFile::for_input(&self.input.input, self.file.as_deref());
        let is_raw = file.path() == Path::new("-");
        if is_raw {
            super::check_raw_output(console)?;
        }
        let scene = self.input.open(console)?;
        console.report(self.input.options().refusal(&scene).as_slice());
        let scene = match self.unoptimised {
            true => scene.unoptimised(),
            false => scene,
        };
        let moment = match file.is_still() && self.duration.is_none() && self.frames.is_none() {
            true => self.input.still_moment(&scene, console),
            false => self.input.moment(),
        };
        let moment = self.fps.map_or(moment, |fps| moment.fps(fps));

        if let Some(show) = &self.show {
            let map = self.machine.start(cancel)?.show(&scene, moment, show)?;
            return super::show::finish(console, &file, map);
        }

        let progress = Progress::new();
        let mut export = Export::to_file(file.clone()).sixteen_bit(self.depth == Some(16));
        if let Some(seconds) = self.duration {
            export = export.duration(seconds);
        }
        if let Some(frames) = self.frames.clone() {
            export = export.frames(frames);
        }
        let export = export.progress(move |fraction| progress.show(fraction));
        let exported = self.machine.start(cancel)?.export(&scene, moment, export)?;
        console.report(&exported.messages);

        let ((width, height), frames) = (scene.size(), exported.frames);
        let name = file.path().to_string_lossy();
        if console.is_json() {
            let data = json!({ "file": name, "width": width, "height": height, "frames": frames });
            return Ok(console.print_object(data)?);
        }
        let name = if is_raw { "RGBA bytes" } else { &name };
        let length = if frames > 1 {
            format!(", {frames} frames")
        } else {
            String::new()
        };
        console::say("wrote", format_args!("{name} ({width}x{height}{length})"));
        Ok(())
    }
}
