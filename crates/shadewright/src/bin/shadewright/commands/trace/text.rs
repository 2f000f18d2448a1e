//! A trace for people to read.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, RgbColor, Style};
use shadewright::debug::{Draw, Fate, Fragment, Line, Reason, Step, Trace, Value};

/// The widest that the column of source gets.
const SOURCE_WIDTH: usize = 56;
/// The most levels of calls and loops that are indented.
const DEEPEST: usize = 12;
/// The most draws that are named for lying elsewhere.
const MOST_OUTSIDE: usize = 8;

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const ALARM: Style = AnsiColor::BrightRed.on_default().bold();

pub fn write(out: &mut dyn Write, asked: &super::Trace, trace: &Trace) -> io::Result<()> {
    let count = trace.fragments.len();
    for (number, fragment) in (1..).zip(&trace.fragments) {
        let order = match count {
            1 => String::new(),
            _ => format!("{number} of {count}: "),
        };
        let shader = fragment.draw.shader.as_deref();
        let shader = tame(shader.unwrap_or("the engine's own shader"));
        let draw = name(&fragment.draw);
        writeln!(out, "{BOLD}{order}{draw}, under {shader}{BOLD:#}")?;
        for input in fragment.inputs() {
            let (own, colour) = (tame(&input.value), swatch(&input.value));
            writeln!(out, "  {} {} = {own}{colour}", input.type_name, input.name)?;
        }
        steps(out, fragment, asked.rounds)?;
        fate(out, fragment)?;
        writeln!(out)?;
    }
    misses(out, trace)?;
    let (x, y) = asked.pixel;
    if trace.fragments.iter().any(|own| own.fate == Fate::Endless) {
        return writeln!(out, "{ALARM}pixel {x},{y} is never finished{ALARM:#}");
    }
    let [red, green, blue, alpha] = trace.pixel;
    let shown = &trace.pixel[..if alpha == 255 { 3 } else { 4 }];
    let hex = String::from_iter(shown.iter().map(|byte| format!("{byte:02x}")));
    let colour = swatch(&trace.pixel.map(|byte| f32::from(byte) / 255.0).into());
    writeln!(
        out,
        "{BOLD}pixel {x},{y} is #{hex} ({red}, {green}, {blue}, {alpha}){BOLD:#}{colour}"
    )?;
    if trace.colour.iter().any(|own| !(0.0..=1.0).contains(own)) {
        writeln!(out, "the surface holds {}", Value::from(trace.colour))?;
    }
    Ok(())
}

/// Users' files are quoted, and their control codes must not reach a terminal.
fn tame(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

fn name(draw: &Draw) -> String {
    tame(match &draw.place {
        Some((file, line)) => format!("{} ({file}:{line})", draw.label),
        None => draw.label.clone(),
    })
}

/// Two coloured cells, or nothing where colours are not shown.
fn swatch(value: &Value) -> String {
    let has_colours = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let Some(colour) = value.as_colour().filter(|_| has_colours) else {
        return String::new();
    };
    let [red, green, blue, _] = colour.map(|channel| (channel * 255.0).round() as u8);
    let style = Style::new().bg_color(Some(RgbColor(red, green, blue).into()));
    format!(" {style}  {style:#}")
}

fn misses(out: &mut dyn Write, trace: &Trace) -> io::Result<()> {
    let (outside, mut told): (Vec<_>, Vec<_>) =
        (trace.misses.iter()).partition(|miss| miss.reason == Reason::Outside);
    let mut untold = 0;
    if trace.fragments.is_empty() {
        writeln!(out, "no fragment ran on this pixel")?;
        told.extend(outside.iter().take(MOST_OUTSIDE));
        untold = outside.len().saturating_sub(MOST_OUTSIDE);
    }
    for miss in told {
        writeln!(
            out,
            "no fragment from {}: {}",
            name(&miss.draw),
            miss.reason
        )?;
    }
    if untold > 0 {
        writeln!(out, "the pixel is outside {untold} more draws")?;
    }
    Ok(())
}

fn fate(out: &mut dyn Write, fragment: &Fragment) -> io::Result<()> {
    let mut colour = |label: &str, colour: [f32; 4]| {
        let colour = Value::from(colour);
        writeln!(out, "  {label:7}{colour}{}", swatch(&colour))
    };
    if let Some(output) = fragment.output {
        colour("output", output)?;
    }
    match fragment.fate {
        Fate::Discarded => writeln!(out, "  discarded, so the pixel stays as it was"),
        Fate::Hidden { by } => writeln!(
            out,
            "  hidden: its depth of {} is behind the {by} already there",
            fragment.depth
        ),
        Fate::Endless => writeln!(
            out,
            "  its loops did not end within the limit; if they do end, raise it with --max-steps"
        ),
        _ if fragment.blend == "none" => colour("stored", fragment.after),
        _ => {
            colour("over", fragment.before)?;
            colour("gives", fragment.after)?;
            writeln!(out, "  by the blend {}", fragment.blend)
        }
    }
}

fn steps(out: &mut dyn Write, fragment: &Fragment, rounds: usize) -> io::Result<()> {
    let mut listing = Listing {
        out,
        file: fragment.draw.shader.as_deref().unwrap_or_default(),
        last: None,
    };
    let notable = fragment.first_non_finite();
    for part in fragment.outline(rounds) {
        let mut steps = (part.steps.clone()).filter_map(|at| Some((at, fragment.step(at)?)));
        if let Some(count) = part.folded_rounds {
            let depth = steps.next().map_or(0, |(_, step)| step.depth);
            let (steps, indent) = (part.steps.len(), indent(depth));
            let text = format!("{indent}... {count} more rounds, of {steps} steps (--rounds)");
            writeln!(listing.out, "{FAINT}{:>6} | {text}{FAINT:#}", "")?;
            listing.last = None;
            continue;
        }
        for (at, step) in steps {
            listing.step(&step, Some(at) == notable)?;
        }
    }
    if fragment.is_cut_short() {
        let count = fragment.step_count();
        writeln!(
            out,
            "  a trace has no room for the steps after these {count}"
        )?;
    }
    Ok(())
}

fn indent(depth: u32) -> String {
    "  ".repeat((depth as usize).min(DEEPEST))
}

/// Steps in two columns: each line of source once, and beside it what it did.
struct Listing<'a> {
    out: &'a mut dyn Write,
    file: &'a str,
    last: Option<&'a Line>,
}

impl<'a> Listing<'a> {
    fn step(&mut self, step: &Step<'a>, is_notable: bool) -> io::Result<()> {
        let is_new = |line: &&Line| {
            (self.last).is_none_or(|last| (last.number, &last.file) != (line.number, &line.file))
        };
        let (mut number, mut source) = (String::new(), indent(step.depth));
        if let Some(line) = step.line.filter(is_new) {
            if line.file != self.file {
                writeln!(
                    self.out,
                    "{FAINT}{:>6} | in {}{FAINT:#}",
                    "",
                    tame(&line.file)
                )?;
                self.file = &line.file;
            }
            number = line.number.to_string();
            source += &tame(&line.text);
        }
        self.last = step.line;
        if source.chars().count() > SOURCE_WIDTH {
            writeln!(self.out, "{FAINT}{number:>6} |{FAINT:#} {source}")?;
            (number, source) = Default::default();
        }
        let colour = step.value.as_ref().map(swatch).unwrap_or_default();
        let alarm = match is_notable {
            true => format!("  {ALARM}<- the first NaN or infinity{ALARM:#}"),
            false => String::new(),
        };
        let did = tame(step);
        writeln!(
            self.out,
            "{FAINT}{number:>6} |{FAINT:#} {source:SOURCE_WIDTH$}  {did}{colour}{alarm}"
        )
    }
}
