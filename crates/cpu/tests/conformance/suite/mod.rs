//! Khronos's dEQP shader-library cases, through the compiler and any back ends.
//!
//! To run a part, set `CONFORMANCE` to pieces of the runs' names, with commas between.

mod judge;
mod library;
mod program;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, thread};

pub use judge::Backends;
use judge::Judge;
use library::{Case, Expectation};
use program::Program;

const RUNS: usize = 8389;

fn cases() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/conformance");
    let mut cases = Vec::new();
    for api in ["gles2", "gles3"] {
        for entry in fs::read_dir(root.join(api)).expect("the suite, in ../shared") {
            let path = entry.unwrap().path();
            if let Some(stem) = path
                .file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .strip_suffix(".test")
            {
                cases.extend(library::read(
                    &format!("{api}.{stem}"),
                    &fs::read_to_string(&path).unwrap(),
                ));
            }
        }
    }
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    cases
}

fn names_of(misses: &str) -> BTreeSet<&str> {
    let lines = misses
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines
        .map(|line| line.split_once(": ").expect("NAME: REASON").0)
        .collect()
}

fn must_pass(program: &Program<'_>) -> bool {
    matches!(
        program.case.expectation,
        Expectation::Pass | Expectation::Builds
    )
}

/// Shares the programs out among the cores.
fn judge_all<'a>(
    programs: &'a [Program<'a>],
    backends: fn() -> Backends,
) -> Vec<(&'a Program<'a>, Result<(), String>)> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let share = |first| {
            scope.spawn(move || {
                let mut judge = Judge {
                    backends: backends(),
                };
                programs
                    .iter()
                    .skip(first)
                    .step_by(cores)
                    .map(|program| (program, judge.judge(program)))
                    .collect::<Vec<_>>()
            })
        };
        let running: Vec<_> = (0..cores).map(share).collect();
        running
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    })
}

/// Panics unless the runs that miss are exactly those of `misses`, which has lines of `NAME: REASON`.
pub fn run(backends: fn() -> Backends, misses: &str) {
    let cases = cases();
    let mut programs: Vec<_> = cases.iter().flat_map(program::programs).collect();
    assert_eq!(programs.len(), RUNS);
    let wanted = env::var("CONFORMANCE").unwrap_or_default();
    programs.retain(|program| wanted.split(',').any(|piece| program.name.contains(piece)));
    assert!(!programs.is_empty(), "no run's name holds `{wanted}`");
    let verdicts = judge_all(&programs, backends);

    let known = names_of(misses);
    let mut surprises = 0;
    for (program, verdict) in &verdicts {
        match (verdict, known.contains(program.name.as_str())) {
            (Err(how), false) => println!("new miss {}: {how}", program.name),
            (Ok(()), true) => println!(
                "{} passes now; take it off the list of misses",
                program.name
            ),
            _ => continue,
        }
        if programs.len() == 1 {
            println!("{}\n{}", program.vertex, program.fragment);
        }
        surprises += 1;
    }
    let rates = [(true, "pass"), (false, "be refused")].map(|(kind, verb)| {
        let runs = verdicts
            .iter()
            .filter(|(program, _)| must_pass(program) == kind);
        let (all, good) = (
            runs.clone().count(),
            runs.filter(|(_, verdict)| verdict.is_ok()).count(),
        );
        println!("{good} of the {all} runs that must {verb}");
        good as f64 / all as f64
    });
    assert_eq!(surprises, 0, "the results differ from the list of misses");
    assert!(!wanted.is_empty() || rates[0] >= 0.995 && rates[1] >= 0.97);
}
