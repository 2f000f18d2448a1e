//! What a check found, gathered input by input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shadewright_inspect::{Finding, Verdict};
use shadewright_source::Code;

use crate::{Message, Place, Severity, Target};

/// What a check found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The findings, input by input in the order of the text.
    pub messages: Vec<Message>,
    /// How many shaders and scenes were checked.
    pub checked: usize,
    /// How many of those took more work than a check allows, and were run only in part.
    pub cut_short: usize,
    /// How many things were seen and left out, each with a `not-checked` message.
    pub not_checked: usize,
    /// Each kind of device that any shader was tried on.
    pub devices: Vec<Device>,
    /// Each file that was rewritten, and how many repairs were made in it.
    pub repaired: Vec<(PathBuf, usize)>,
}

/// How a kind of device fares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// Which kind.
    pub target: Target,
    /// How many shaders and scenes were tried on it.
    pub tried: usize,
    /// How many of those load.
    pub loaded: usize,
}

/// How far a check has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CheckProgress<'a> {
    /// From 0 to 1.
    pub fraction: f64,
    /// What has been found since the last time.
    pub messages: &'a [Message],
}

impl Report {
    /// How many findings have that severity.
    pub fn count(&self, severity: Severity) -> usize {
        let all = self.messages.iter();
        all.filter(|message| message.severity == severity).count()
    }
}

pub(super) struct Collector<'a> {
    report: Report,
    /// Shaders that share a file would repeat what is found in it.
    told: HashSet<(&'static str, Option<Place>, String)>,
    /// The inputs that do not open, and so load nowhere.
    broken: usize,
    done: usize,
    total: usize,
    progress: &'a mut dyn FnMut(CheckProgress<'_>),
}

impl<'a> Collector<'a> {
    /// For so many calls of [`advance`](Self::advance) and [`add`](Self::add).
    pub fn new(total: usize, progress: &'a mut dyn FnMut(CheckProgress<'_>)) -> Self {
        let device = |target| Device {
            target,
            tried: 0,
            loaded: 0,
        };
        Self {
            report: Report {
                devices: Target::ALL.map(device).into(),
                ..Report::default()
            },
            told: HashSet::new(),
            broken: 0,
            done: 0,
            total,
            progress,
        }
    }

    /// One input's verdict, or the note that says why it has none.
    pub fn add(&mut self, verdict: Result<Verdict, Finding>) {
        self.done += 1;
        let Verdict { findings, loads } = match verdict {
            Ok(verdict) => verdict,
            Err(note) => return self.leave_out(&[note]),
        };
        let is_cut = |Finding { diagnostic, .. }: &Finding| {
            matches!(diagnostic.code, Code::NotChecked | Code::LoopLimit) && !diagnostic.is_error()
        };
        self.report.checked += 1;
        self.report.cut_short += usize::from(findings.iter().any(is_cut));
        self.broken += usize::from(loads.is_none());
        for (platform, loads) in loads.into_iter().flatten() {
            let device = &mut self.report.devices[platform as usize];
            device.tried += 1;
            device.loaded += usize::from(loads);
        }
        self.tell(findings.iter().map(message));
    }

    pub fn leave_out(&mut self, notes: &[Finding]) {
        self.report.not_checked += self.tell(notes.iter().map(message));
    }

    pub fn advance(&mut self) {
        self.done += 1;
        self.tell([]);
    }

    pub fn repaired(&mut self, path: &Path, count: usize) {
        let all = &mut self.report.repaired;
        match all.iter_mut().find(|(other, _)| other == path) {
            Some((_, earlier)) => *earlier += count,
            None => all.push((path.into(), count)),
        }
    }

    /// Returns how many of them were news.
    pub fn tell(&mut self, messages: impl IntoIterator<Item = Message>) -> usize {
        let (all, told) = (&mut self.report.messages, &mut self.told);
        let start = all.len();
        let is_new = |it: &Message| told.insert((it.code, it.place.clone(), it.text.clone()));
        all.extend(messages.into_iter().filter(is_new));
        (self.progress)(CheckProgress {
            fraction: self.done as f64 / self.total.max(1) as f64,
            messages: &all[start..],
        });
        all.len() - start
    }

    pub fn finish(mut self) -> Report {
        let devices = &mut self.report.devices;
        devices.retain(|device| device.tried > 0);
        (devices.iter_mut()).for_each(|device| device.tried += self.broken);
        self.report
    }
}

fn message(finding: &Finding) -> Message {
    Message::new(&finding.diagnostic, &finding.sources)
}
