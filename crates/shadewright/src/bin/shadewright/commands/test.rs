//! `shadewright test`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use shadewright::{Cancel, Severity, TestCase, Tests, Verdict};

use super::Failure;
use crate::arguments::{Machine, Shader};
use crate::console::{self, Console};
use crate::github::Annotation;

#[derive(Args)]
pub struct Test {
    /// A game, a scene file, a folder to look for scene files in, or a shader
    #[arg(default_value = ".")]
    path: PathBuf,
    /// First write tests for each shader of the game that has none, in shader-tests
    #[arg(long)]
    init: bool,
    /// Store each new or changed picture as its reference
    #[arg(long)]
    update: bool,
    /// Run only the tests whose file or name holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The folder for report.html and the pictures of each difference
    #[arg(short = 'o', value_name = "DIR", default_value = "shadewright-report")]
    report: PathBuf,
    #[command(flatten)]
    shader: Shader,
    #[command(flatten)]
    machine: Machine,
}

impl Test {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        // One broken shader fails every case that uses it.
        let mut said = HashSet::new();
        let tests = Tests::at(&self.path)
            .options(self.shader.options())
            .init(self.init)
            .update(self.update)
            .only(self.only.clone().unwrap_or_default())
            .report(&self.report)
            .progress(|case| {
                console::say(&case.verdict.to_string(), case.title());
                let messages = case.messages.iter();
                let new = messages.filter(|message| said.insert(message.to_string()));
                new.for_each(|message| console::to_standard_error(message.coloured()));
            });
        let tested = self.machine.start(cancel)?.test(tests)?;
        console.report(&tested.messages);
        annotate_failures(console, &tested.cases);
        let report = tested.report.as_deref();
        if console.is_json() {
            console
                .print_object(json!({
                    "passed": tested.count(Verdict::Passed),
                    "updated": tested.count(Verdict::Updated),
                    "failed": tested.count(Verdict::Failed),
                    "report": report.map(Path::to_string_lossy),
                    "cases": Vec::from_iter(tested.cases.iter().map(describe)),
                }))
                // A reader that has had enough must not turn a failure into a pass.
                .or_else(|error| if tested.passed() { Err(error) } else { Ok(()) })?;
        }
        let (summary, report) = (tested.summary(), report.unwrap_or(&self.report).display());
        let label = if tested.passed() { "tested" } else { "error" };
        console::say(label, format_args!("{summary}; see {report}"));
        tested.passed().then_some(()).ok_or(Failure::Reported)
    }
}

fn annotate_failures(console: &Console, cases: &[TestCase]) {
    for case in cases.iter().filter(|it| it.verdict == Verdict::Failed) {
        let causes = case.messages.iter().map(|it| it.text.as_str());
        console.annotate(Annotation {
            severity: Severity::Error,
            title: &case.title(),
            text: Vec::from_iter(causes).join("\n"),
            file: Some(&case.scene),
            line_and_column: None,
        });
    }
}

fn describe(case: &TestCase) -> Value {
    json!({
        "scene": case.scene.to_string_lossy(),
        "name": case.name,
        "verdict": case.verdict.to_string(),
        "reference": case.reference.as_deref().map(Path::to_string_lossy),
        "differing": case.differing,
        "largest": case.largest,
        "picture": case.picture.as_deref().map(Path::to_string_lossy),
        "difference": case.difference.as_deref().map(Path::to_string_lossy),
        "messages": Vec::from_iter(case.messages.iter().map(console::message_data)),
    })
}
