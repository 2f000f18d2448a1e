//! What the user's `#if`s hide from a repair. Its proof is the desktop's picture, which says
//! nothing of the text that only another build compiles.

use shadewright_glsl::Shader;

use super::Site;

/// The words of a condition that only picks a stage, and so is known for each tree.
const STAGE_WORDS: [&str; 9] = [
    "if", "ifdef", "ifndef", "elif", "else", "defined", "PIXEL", "VERTEX", "FRAGMENT",
];

/// Whether every build that has the text at one offset has that at the other.
pub(super) fn are_compiled_together(site: &Site<'_>, first: usize, second: usize) -> bool {
    branches_around(site, first) == branches_around(site, second)
}

/// Where each branch that holds an offset starts, but for those that pick a stage.
fn branches_around(site: &Site<'_>, at: usize) -> Vec<usize> {
    struct Branch {
        start: usize,
        picks_stage: bool,
    }
    let mut open: Vec<Branch> = Vec::new();
    for (place, word) in site.words(site.file.code_range().start.min(at)..at) {
        let start = place.start;
        if site.text()[site.line_start(start)..start].trim() != "#" {
            continue;
        }
        let ends_one = matches!(word, "elif" | "else" | "endif");
        let earlier = if ends_one { open.pop() } else { None };
        if word.starts_with("if") || ends_one && word != "endif" {
            let mut words = site.words(start..site.line_end(start));
            let picks_stage = earlier.is_none_or(|branch| branch.picks_stage)
                && words.all(|(_, word)| STAGE_WORDS.contains(&word));
            open.push(Branch { start, picks_stage });
        }
    }
    open.retain(|branch| !branch.picks_stage);
    open.iter().map(|branch| branch.start).collect()
}

/// Where a name stands in text that neither stage has compiled.
pub(super) fn unseen_uses(site: &Site<'_>, name: &str) -> impl Iterator<Item = usize> {
    let leaves_out = |stage: &Shader, at: usize| {
        let mut left_out = stage.inactive.iter().filter_map(|&span| site.bytes(span));
        let mut declared = stage.variables.iter().map(|(_, variable)| variable.span);
        let is_of_another_file = declared.all(|span| site.bytes(span).is_none());
        is_of_another_file || left_out.any(|bytes| bytes.contains(&at))
    };
    let words = site.words(site.file.code_range());
    let uses = words.filter_map(move |(place, word)| (word == name).then_some(place.start));
    uses.filter(move |&at| site.stages().iter().all(|stage| leaves_out(stage, at)))
}
