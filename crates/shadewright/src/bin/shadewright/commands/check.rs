//! `shadewright check`.

use std::cmp::Reverse;
use std::path::PathBuf;

use clap::Args;
use serde_json::Value;
use shadewright::{Cancel, Device, Message, Report, Severity, Target};

use super::Failure;
use crate::arguments::{Machine, Setup, TARGETS, one_of};
use crate::console::{self, Console, Progress, message_data};

pub const EXAMPLES: &str = "\
Examples:
  shadewright check water.glsl                  errors for the desktop, warnings for the rest
  shadewright check my-game --target gles2      every shader in a game, as a phone sees it
  shadewright check my-game --fix               make the mechanical repairs
  shadewright check my-game --deny warnings     for CI

A comment silences a finding on its line or the next:  // shadewright: allow(CODE)

Exit status: 0 no errors, 1 errors (or denied warnings), 2 wrong usage.";

/// Past this many findings of one kind in one file, only their lines are given.
const MOST_SHOWN: usize = 3;

#[derive(Args)]
pub struct Check {
    /// Shader files, scenes, FILE.lua:LINE, or Lua files and folders to find shaders in
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Make what this refuses an error; may be repeated [default: desktop]
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = one_of(TARGETS))]
    target: Vec<Target>,
    /// Make the repairs that need no judgement, in the files themselves
    #[arg(long)]
    fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    machine: Machine,
}

impl Check {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        let check = shadewright::Check::with(self.setup.options());
        let check = check.moment(self.setup.moment()).fix(self.fix);
        let check = self
            .target
            .iter()
            .fold(check, |check, &each| check.target(each));
        let (mut renderer, bar) = (self.machine.start(cancel)?, Progress::new());
        let report = renderer.check_with_progress(&self.inputs, &check, |progress| {
            if !progress.messages.is_empty() {
                bar.print_above(|| show(progress.messages));
            }
            bar.show(progress.fraction);
        })?;
        drop(bar);
        self.summarise(&report);
        report.messages.iter().for_each(|it| console.annotate(it));
        let printed = match console.is_json() {
            true => console.print(format_args!(
                "{:#}",
                Value::from_iter(report.messages.iter().map(data))
            )),
            false => Ok(()),
        };
        let is_denied = self.deny.is_some() && report.count(Severity::Warning) > 0;
        match report.count(Severity::Error) > 0 || is_denied {
            true => Err(Failure::Reported),
            false => Ok(printed?),
        }
    }

    fn summarise(&self, report: &Report) {
        for (path, count) in &report.repaired {
            let repairs = counted(*count, "repair");
            console::say("fixed", format_args!("{} ({repairs})", path.display()));
        }
        let errors = counted(report.count(Severity::Error), "error");
        let warnings = counted(report.count(Severity::Warning), "warning");
        let fixable = report
            .messages
            .iter()
            .filter(|each| each.is_fixable)
            .count();
        let offer = match fixable {
            0 => String::new(),
            _ if self.fix => format!("; {fixable} could not be repaired safely"),
            _ => format!("; --fix repairs {fixable}"),
        };
        let inputs = counted(report.checked, "shader");
        let unseen = [
            (report.not_checked, "not checked"),
            (report.cut_short, "run only in part"),
        ];
        let unseen = unseen.iter().filter(|(count, _)| *count > 0);
        let unseen = String::from_iter(unseen.map(|(count, what)| format!(", {count} {what}")));
        console::say(
            "checked",
            format_args!("{inputs}: {errors}, {warnings}{unseen}{offer}"),
        );
        // With targets, "0 errors" says that all load on them.
        if self.target.is_empty() || report.devices.iter().any(|it| it.loaded < it.tried) {
            show_devices(&report.devices);
        }
    }
}

/// A line for each score, with the devices that have it.
fn show_devices(devices: &[Device]) {
    let mut devices = devices.to_vec();
    devices.sort_by_key(|it| (it.tried - it.loaded, Reverse(it.tried)));
    for alike in devices.chunk_by(|a, b| (a.tried, a.loaded) == (b.tried, b.loaded)) {
        let Device { tried, loaded, .. } = alike[0];
        let named = TARGETS
            .iter()
            .filter(|(_, target)| alike.iter().any(|it| it.target == *target));
        let names = Vec::from_iter(named.map(|(name, _)| *name)).join(", ");
        console::say(
            "devices",
            format_args!("{loaded} of {tried} load on {names}"),
        );
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn data(message: &Message) -> Value {
    let mut data = message_data(message);
    data["help"] = message.help.as_slice().into();
    data["fixable"] = message.is_fixable.into();
    data
}

fn show(messages: &[Message]) {
    let file = |message: &Message| message.place.as_ref().map(|place| place.file.clone());
    for in_file in messages.chunk_by(|a, b| file(a) == file(b)) {
        let mut kinds: Vec<Vec<&Message>> = Vec::new();
        for message in in_file {
            let is_folded = message.severity != Severity::Note && message.place.is_some();
            let earlier = kinds.iter_mut().find(|kind| {
                is_folded && (kind[0].code, kind[0].severity) == (message.code, message.severity)
            });
            match earlier {
                Some(kind) if kind.len() >= MOST_SHOWN => {
                    kind.push(message);
                    continue;
                }
                Some(kind) => kind.push(message),
                None => kinds.extend(is_folded.then(|| vec![message])),
            }
            console::to_standard_error(format_args!("{}\n", message.coloured()));
        }
        for rest in kinds.iter().filter_map(|kind| kind.get(MOST_SHOWN..)) {
            let places = rest.iter().filter_map(|message| message.place.as_ref());
            let mut lines: Vec<_> = places.map(|place| place.line.to_string()).collect();
            lines.dedup();
            if let Some((first, file)) = rest.first().and_then(|first| Some((first, file(first)?)))
            {
                let (count, code, lines) = (rest.len(), first.code, lines.join(", "));
                let file = file.replace(char::is_control, " ");
                console::say(
                    "note",
                    format_args!("{count} more `{code}` in {file}, on line {lines}\n"),
                );
            }
        }
    }
}
