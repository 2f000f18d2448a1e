//! What each line does at one pixel.

use std::collections::BTreeMap;
use std::path::Path;

use shadewright_core::debug::{Fate, Step, StepKind};
use shadewright_core::live::{Cursor, Examiner, TraceIndex, brief};
use shadewright_core::{Cancel, RendererOptions};
use shadewright_source::{Files, Kind};

use super::View;
use crate::Document;

/// The most characters that follow a line.
const LONGEST: usize = 100;

/// What stands at the end of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineValues {
    /// The byte at which the line ends.
    pub end: usize,
    /// What it did when it last ran, with about four figures.
    pub brief: String,
    /// The same with every digit, a step on each line.
    pub exact: String,
}

/// The lines of this file that the pixel runs, in order. A shader file's first line also names the
/// pixel. A shader that does not compile has none, and they are incomplete if it is cancelled.
pub fn at_pixel(
    document: &Document<'_>,
    view: &View,
    renderer: RendererOptions,
    cancel: &Cancel,
) -> Vec<LineValues> {
    let (inputs, files) = (document.inputs(), document.workspace().files());
    if inputs.is_empty() {
        return Vec::new();
    }
    let Ok(mut examiner) = Examiner::new(files, renderer.cancel(cancel.clone())) else {
        return Vec::new();
    };
    let mut all = BTreeMap::new();
    for input in inputs.iter().take_while(|_| !cancel.is_cancelled()) {
        for line in of_input(document, &mut examiner, input, view) {
            all.entry(line.end).or_insert(line);
        }
        // Of an include's many users, one tells enough.
        if !all.is_empty() && !Kind::of(document.path()).is_host() {
            break;
        }
    }
    all.into_values().collect()
}

fn of_input(
    document: &Document<'_>,
    examiner: &mut Examiner<'_>,
    input: &Path,
    view: &View,
) -> Vec<LineValues> {
    let Ok((scene, surfaces)) = examiner.open(input, view.size) else {
        return Vec::new();
    };
    let (width, height) = scene.size();
    let [x, y] = view.pixel.unwrap_or([width / 2, height / 2]);
    let mut caption = format!("pixel {x},{y} of {}", view.describe(scene.size()));
    let mut lines = Vec::new();
    for surface in &surfaces {
        let Ok(trace) = examiner
            .renderer
            .trace_surface(&scene, view.moment(), surface, x, y)
        else {
            continue;
        };
        let traced = TraceIndex::of(trace);
        if let Some((found, remark)) = in_trace(document, &traced) {
            caption += remark;
            if *surface != surfaces[0] {
                caption += &format!(", on {surface}");
            }
            lines = found;
            break;
        }
    }
    if Kind::of(document.path()).is_shader() {
        if lines.is_empty() {
            caption += " runs no line of this file";
        }
        let end = line_end(document.text(), 0);
        let (brief, exact) = (caption.clone(), caption);
        lines.push(LineValues { end, brief, exact });
    }
    joined(lines)
}

/// The lines of this file that the likeliest fragment runs, if any does, and the end of a sentence
/// on how it fared.
pub fn in_trace(
    document: &Document<'_>,
    traced: &TraceIndex,
) -> Option<(Vec<LineValues>, &'static str)> {
    let likeliest = std::iter::once(traced.likeliest());
    let others = (0..traced.trace.fragments.len()).rev();
    let cursors = (likeliest.chain(others)).filter_map(|number| traced.at(number, usize::MAX));
    let mut runs = cursors.map(|cursor| (cursor.fragment, of_fragment(document, cursor)));
    let (fragment, lines) = runs.find(|(_, found)| !found.is_empty())?;
    let remark = match fragment.fate {
        Fate::Endless => ", whose loop does not end",
        Fate::Discarded => ", which is discarded",
        _ if fragment.is_cut_short() => ", in its first steps only",
        _ => "",
    };
    Some((joined(lines), remark))
}

fn of_fragment(document: &Document<'_>, cursor: Cursor<'_>) -> Vec<LineValues> {
    let files = document.workspace().files();
    let own = files.real_path(document.path());
    let mut lines = Vec::from_iter(cursor.lines());
    lines.sort_by_key(|&(.., step)| step);
    let mut is_own = BTreeMap::new();
    Vec::from_iter(lines.into_iter().filter_map(|(file, line, last)| {
        let (sources, span) = cursor.fragment.span_of(last);
        let place = document.locate(sources, sources.outermost(span))?;
        let known = is_own.entry(place.path.clone());
        (*known.or_insert_with(|| files.real_path(&place.path) == own)).then_some(())?;
        let mut steps = cursor.steps_on(file, line);
        steps.retain(|step| {
            !matches!(
                step.kind,
                StepKind::Call | StepKind::Loop | StepKind::Declare
            )
        });
        steps.reverse();
        (!steps.is_empty()).then(|| LineValues {
            end: line_end(document.text(), place.range.start),
            brief: Vec::from_iter(steps.iter().map(brief)).join(", "),
            exact: Vec::from_iter(steps.iter().map(Step::to_string)).join("\n"),
        })
    }))
}

fn line_end(text: &str, at: usize) -> usize {
    let rest = text.get(at..).unwrap_or_default();
    (at + rest.find(['\r', '\n']).unwrap_or(rest.len())).min(text.len())
}

/// One for each line of the file, which may hold several of a string with `\n` in it.
fn joined(mut lines: Vec<LineValues>) -> Vec<LineValues> {
    lines.sort_by_key(|line| line.end);
    lines.dedup_by(|later, first| {
        if later.end == first.end {
            first.brief += &format!("; {}", later.brief);
            first.exact += &format!("\n{}", later.exact);
        }
        later.end == first.end
    });
    for line in &mut lines {
        // The latest step is last, and matters most.
        if let Some((at, _)) = line.brief.char_indices().nth_back(LONGEST) {
            line.brief.replace_range(..at, "…");
        }
    }
    lines
}
