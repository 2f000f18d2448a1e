//! Messages on standard error and data on standard output.
//!
//! Nothing here panics on a closed pipe, as `println!` would.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};
use shadewright::{Message, Place, Severity};

use crate::arguments::Format;
use crate::github::Annotation;

pub fn to_standard_error(line: impl Display) {
    // The stream drops the colours unless it is a terminal. With it closed, nobody can be told.
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// One line with a label, such as `error` or `note`.
pub fn say(label: &str, text: impl Display) {
    let colour = if ["error", "failed"].contains(&label) {
        AnsiColor::BrightRed
    } else {
        AnsiColor::BrightGreen
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    to_standard_error(format_args!("{style}{label}{style:#}: {text}"));
}

pub fn output_is_terminal() -> bool {
    io::stdout().is_terminal()
}

pub fn message_data(message: &Message) -> Value {
    let place = message.place.as_ref();
    data(message.severity, message.code, &message.text, place)
}

fn data(severity: Severity, code: &str, text: &str, place: Option<&Place>) -> Value {
    json!({
        "severity": severity.to_string(),
        "code": code,
        "message": text,
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
    })
}

/// Keeps what has been reported, so that JSON can carry it too.
pub struct Console {
    format: Format,
    messages: Vec<Value>,
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            messages: Vec::new(),
        }
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub fn report(&mut self, messages: &[Message]) {
        for message in messages {
            to_standard_error(message.coloured());
            self.annotate(message);
            self.messages.push(message_data(message));
        }
    }

    /// Does nothing without `--format github`.
    pub fn annotate<'a>(&self, annotation: impl Into<Annotation<'a>>) {
        if self.format == Format::Github {
            // Standard error has said the same.
            let _ = self.print(annotation.into());
        }
    }

    /// What has been reported, as JSON has it.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }

    pub fn print(&self, text: impl Display) -> io::Result<()> {
        writeln!(io::stdout(), "{text}")
    }

    /// Prints a JSON object, with the messages added to it.
    pub fn print_object(&self, mut object: Value) -> io::Result<()> {
        object["messages"] = self.messages.as_slice().into();
        self.print(format_args!("{object:#}"))
    }

    /// Ends with the library's errors in place of a result.
    pub fn fail(mut self, errors: &[Message]) {
        self.report(errors);
        if self.is_json() {
            // The exit status and standard error tell of the failure even if this cannot.
            let _ = self.print_object(json!({}));
        }
    }

    /// Ends with an error of the command line's own.
    pub fn fail_with(mut self, code: &str, text: impl Display) {
        say("error", &text);
        self.messages
            .push(data(Severity::Error, code, &text.to_string(), None));
        self.fail(&[]);
    }
}

/// A float with no more digits than it has. JSON has no NaN or infinity, so those are strings.
pub fn float(number: f32) -> Value {
    match number {
        f32::INFINITY => "Infinity".into(),
        f32::NEG_INFINITY => "-Infinity".into(),
        _ if number.is_nan() => "NaN".into(),
        _ => number.to_string().parse::<f64>().ok().into(),
    }
}

/// Rows in aligned columns. A very long cell pushes its own row's others along, and no more.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    const WIDEST_ALIGNED: usize = 32;
    let widths: [_; COLUMNS] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths
            .filter(|&width| width <= WIDEST_ALIGNED)
            .max()
            .unwrap_or(0)
    });
    let line = |row: &[String; COLUMNS]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "));
        // Cells quote users' files, whose control codes must not reach a terminal.
        cells
            .collect::<String>()
            .trim_end()
            .replace(char::is_control, " ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A bar that appears, on a terminal only, once the work proves to be long.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    const STEPS: u64 = 10_000;
    const QUIET: Duration = Duration::from_millis(300);

    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(Self::STEPS), ProgressDrawTarget::stderr());
        Self {
            bar: bar.with_style(style),
            started: Instant::now(),
        }
    }

    pub fn print_above(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    pub fn show(&self, fraction: f64) {
        if self.started.elapsed() > Self::QUIET {
            self.bar
                .set_position((fraction * Self::STEPS as f64) as u64);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
