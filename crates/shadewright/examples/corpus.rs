//! Renders a collection of shaders with no options, and counts those that fail or come out flat.
//!
//! ```text
//! cargo run --release --example corpus -- FOLDER --sheet sheet.png --compare
//! ```

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use image::{RgbaImage, imageops};
use shadewright::{Game, Moment, Picture, Renderer, Scene, SceneOptions, Severity};

const TILE: (u32, u32) = (160, 90);
const COLUMNS: u32 = 10;

/// Renders a collection of shaders with no options.
#[derive(Parser)]
struct Arguments {
    /// Searched for shaders and materials
    folder: PathBuf,
    /// Only these: on each line a path in the folder, and perhaps a tab and its vertex stage's
    #[arg(long)]
    list: Option<PathBuf>,
    /// Writes a contact sheet, ten to a row in the order printed; failures are magenta
    #[arg(long)]
    sheet: Option<PathBuf>,
    /// Also checks that the interpreter and native code give the same bytes
    #[arg(long)]
    compare: bool,
    /// Also traces so many pixels of each picture, and checks that they come out the same
    #[arg(long, default_value_t = 0)]
    trace: u32,
    /// Draws 16:9 pictures of this width instead of the default size
    #[arg(long)]
    width: Option<u32>,
    /// Seconds since the start
    #[arg(long, default_value_t = 0.0)]
    time: f64,
}

struct Case {
    input: PathBuf,
    vertex: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    failed: usize,
    flat: usize,
    differing: usize,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments = Arguments::parse();
    let cases = match &arguments.list {
        Some(list) => listed(&arguments.folder, &fs::read_to_string(list)?),
        None => found(&arguments.folder)?,
    };
    let rows = (cases.len() as u32).div_ceil(COLUMNS);
    let mut sheet =
        RgbaImage::from_pixel(TILE.0 * COLUMNS, TILE.1 * rows, [255, 0, 255, 255].into());
    let mut tally = Tally::default();
    for (case, number) in cases.iter().zip(0..) {
        let started = Instant::now();
        let (verdict, detail) = match render(case, &arguments) {
            Ok((engine, pictures, traces_agree)) => {
                let corner = [number % COLUMNS * TILE.0, number / COLUMNS * TILE.1].map(i64::from);
                imageops::replace(&mut sheet, &thumbnail(&pictures[0]), corner[0], corner[1]);
                (tally.judge(&pictures, traces_agree), engine)
            }
            Err(error) => {
                tally.failed += 1;
                ("failed", first_error(&error))
            }
        };
        let name = case
            .input
            .strip_prefix(&arguments.folder)
            .unwrap_or(&case.input);
        println!(
            "{number}\t{verdict}\t{} ms\t{}\t{detail}",
            started.elapsed().as_millis(),
            name.display()
        );
    }
    if let Some(path) = &arguments.sheet {
        sheet.save(path)?;
    }
    let Tally {
        failed,
        flat,
        differing,
    } = tally;
    let compared = if arguments.compare || arguments.trace > 0 {
        format!(", {differing} differing")
    } else {
        String::new()
    };
    println!(
        "{} of {} rendered, {flat} of them flat{compared}",
        cases.len() - failed,
        cases.len()
    );
    Ok(if differing == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// The engine's name, the picture (when comparing, the interpreter's too), and whether traces agree.
fn render(
    case: &Case,
    arguments: &Arguments,
) -> Result<(String, Vec<Picture>, bool), shadewright::Error> {
    let mut options = SceneOptions::new();
    if let Some(vertex) = &case.vertex {
        options = options.vertex(vertex);
    }
    if let Some(width) = arguments.width {
        options = options.size(width, width * 9 / 16);
    }
    let (scene, moment) = (options.open(&case.input)?, Moment::at(arguments.time));
    let ways: &[bool] = if arguments.compare {
        &[false, true]
    } else {
        &[false]
    };
    let draw = |&interpret| {
        Renderer::options()
            .interpret(interpret)
            .start()?
            .render(&scene, moment)
    };
    let pictures: Vec<_> = ways.iter().map(draw).collect::<Result<_, _>>()?;
    let traces_agree = traces_agree(&scene, moment, &pictures[0], arguments.trace);
    let engine = scene
        .info(moment)?
        .shaders
        .pop()
        .map(|shader| shader.engine);
    Ok((engine.unwrap_or_default(), pictures, traces_agree))
}

/// Traces pixels that are spread over the picture, the first at its centre.
fn traces_agree(scene: &Scene, moment: Moment, picture: &Picture, count: u32) -> bool {
    let (width, height) = picture.size();
    (0..count).all(|index| {
        let along = |side: u32, step: f64| {
            ((0.5 + f64::from(index) * step).fract() * f64::from(side)) as u32
        };
        let (x, y) = (along(width, 0.755), along(height, 0.57));
        let trace = Renderer::new().and_then(|mut own| own.trace(scene, moment, x, y));
        trace.is_ok_and(|trace| Some(trace.pixel) == picture.pixel(x, y))
    })
}

impl Tally {
    fn judge(&mut self, pictures: &[Picture], traces_agree: bool) -> &'static str {
        let bytes = pictures[0].rgba();
        let is_flat = bytes.chunks(4).all(|pixel| pixel == &bytes[..4]);
        self.flat += usize::from(is_flat);
        if !traces_agree || pictures.iter().any(|other| other.rgba() != bytes) {
            self.differing += 1;
            return "differs";
        }
        if is_flat { "flat" } else { "ok" }
    }
}

fn first_error(error: &shadewright::Error) -> String {
    let first = error
        .messages()
        .iter()
        .find(|message| message.severity == Severity::Error);
    first.map_or_else(String::new, |message| match &message.place {
        Some(place) => format!("line {}: {}", place.line, message.text),
        None => message.text.clone(),
    })
}

fn thumbnail(picture: &Picture) -> RgbaImage {
    let (width, height) = picture.size();
    let whole = RgbaImage::from_raw(width, height, picture.rgba().to_vec()).unwrap_or_default();
    imageops::thumbnail(&whole, TILE.0 - 2, TILE.1 - 2)
}

fn listed(folder: &Path, list: &str) -> Vec<Case> {
    let case = |line: &str| {
        let mut paths = line.split('\t').map(|path| folder.join(path));
        Some(Case {
            input: paths.next()?,
            vertex: paths.next(),
        })
    };
    list.lines()
        .filter(|line| !line.is_empty())
        .filter_map(case)
        .collect()
}

/// Every shader and material that `list` finds, and does not know to be unsupported.
fn found(folder: &Path) -> Result<Vec<Case>, shadewright::Error> {
    let all = Game::open(folder)?.materials.into_iter();
    let drawable = all.filter(|material| material.unsupported.is_none());
    let case = |input| Case {
        input,
        vertex: None,
    };
    Ok(drawable.map(|material| case(material.input)).collect())
}
