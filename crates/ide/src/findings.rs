//! What `check` finds in a document's unsaved text.

use std::collections::HashSet;

use shadewright_core::live::Examiner;
use shadewright_core::{Cancel, RendererOptions};

use crate::shader::Standing;
use crate::{Document, Problem};

/// What `check` says of one file.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Those that [`Document::errors`] gives too, which an edit anywhere may mend.
    pub repeated: Vec<Problem>,
    /// The others.
    pub own: Vec<Problem>,
}

/// The findings in this file of each shader that it holds or is part of, with their repairs.
/// They are incomplete if it is cancelled.
pub fn check(document: &Document<'_>, renderer: RendererOptions, cancel: &Cancel) -> Findings {
    let errors = HashSet::<_>::from_iter(document.errors().iter().map(identity));
    let all = found(document, renderer, cancel).into_iter();
    let (repeated, own) = all.partition(|it| errors.contains(&identity(it)));
    Findings { repeated, own }
}

fn identity(problem: &Problem) -> (&'static str, usize) {
    (problem.code, problem.range.start)
}

fn found(document: &Document<'_>, renderer: RendererOptions, cancel: &Cancel) -> Vec<Problem> {
    let (mut inputs, mut all) = (document.inputs(), Vec::new());
    // A text that no shader is known to use cannot be run.
    let parts = (document.shaders.iter()).filter(|it| it.recipe.standing == Standing::Part);
    parts.for_each(|part| inputs.retain(|input| *input != part.recipe.input));
    if inputs.is_empty() {
        return all;
    }
    let files = document.workspace().files();
    let Ok(mut examiner) = Examiner::new(files, renderer.cancel(cancel.clone())) else {
        return all;
    };
    for input in inputs.iter().take_while(|_| !cancel.is_cancelled()) {
        let found = examiner.findings(input).into_iter();
        all.extend(found.filter_map(|it| document.problem(&it)));
    }
    let mut told = HashSet::new();
    all.retain(|it| told.insert((it.code, it.range.clone(), it.message.clone())));
    all
}

/// Errors and findings together. Where both tell of a fault the finding stands, if it has a repair.
pub fn merged(mut errors: Vec<Problem>, findings: &Findings) -> Vec<Problem> {
    let findings = [&*findings.repeated, &findings.own].concat();
    let repaired = findings.iter().filter(|it| it.fix.is_some()).map(identity);
    let repaired = HashSet::<_>::from_iter(repaired);
    errors.retain(|it| !repaired.contains(&identity(it)));
    let told = HashSet::<_>::from_iter(errors.iter().map(identity));
    errors.extend(
        findings
            .iter()
            .filter(|it| !told.contains(&identity(it)))
            .cloned(),
    );
    errors
}
