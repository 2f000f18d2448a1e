//! From a rounding that spoils a picture to what the user is told.

use shadewright_engines::Compiled;
use shadewright_glsl::tree::{ExprKind, Storage};
use shadewright_ir::watch::{Rounding, Subject};
use shadewright_source::{Code, Diagnostic, Span};

use super::declarations::{Declaration, tree};
use crate::run::wording::excerpt;
use crate::trace::Number;

/// From here up, a 16-bit float is infinite.
pub(super) const OVERFLOW: f32 = 65_520.0;
const LEAST_NORMAL: f32 = 1.0 / (1 << 14) as f32;
/// How many times finer a 32-bit float is than a 16-bit one.
const FINER: u32 = 1 << 13;
const MOST_NAMED: usize = 6;

/// From when a picture is spoilt.
#[derive(Clone, Copy)]
pub(super) enum Onset {
    /// From the start, and past that many pixels across unless it is at any size.
    Start(Option<u32>),
    /// After about `from` seconds. The number was measured `at` a later time.
    Later { from: u32, at: u32 },
}

/// The distance from one 16-bit float to the next.
pub(super) fn spacing(number: f32) -> f32 {
    f32::from_bits(number.max(LEAST_NORMAL).to_bits() & f32::INFINITY.to_bits()) / 1024.0
}

fn duration(seconds: u32) -> String {
    match seconds {
        ..60 => format!("{seconds} seconds"),
        60..90 => "a minute".into(),
        90..3300 => format!("{} minutes", (seconds + 30) / 60),
        3300..5400 => "an hour".into(),
        5400..172_800 => format!("{} hours", (seconds + 1800) / 3600),
        _ => format!("{} days", seconds / 86_400),
    }
}

/// Where the user's text has it. A parameter is pointed to where it is first used.
pub(super) fn span(compiled: &Compiled, rounding: Rounding) -> Option<Span> {
    let (tree, sources) = (tree(compiled, rounding.stage), &compiled.sources);
    let span = match rounding.subject {
        Subject::Variable(id) if matches!(tree[id].storage, Storage::Parameter(_)) => {
            let mut all = tree.expressions.iter().map(|it| it.1);
            let first = all.find(|it| matches!(it.kind, ExprKind::Variable(own) if own == id));
            first.map_or(tree[id].span, |it| it.span)
        }
        Subject::Variable(id) => tree[id].span,
        Subject::Step(id, step) => match &tree[id].kind {
            ExprKind::Binary(first, steps) => {
                sources.join(tree[*first].span, tree[steps[step].operand].span)
            }
            _ => tree[id].span,
        },
        Subject::Expression(id) | Subject::Compound(id) => tree[id].span,
    };
    sources.visible(span).map(|_| span)
}

/// `largest` is the size of the largest number that the rounding changes.
pub(super) fn warning(
    compiled: &Compiled,
    span: Span,
    rounding: Rounding,
    largest: f32,
    onset: Onset,
) -> Diagnostic {
    let number = match largest {
        100.0.. => Number(largest.round()),
        _ => Number(format!("{largest:.2e}").parse().unwrap_or(largest)),
    };
    let (mut code, loss) = match largest {
        _ if rounding.is_integer => (
            Code::MediumpInteger,
            format!("reaches {largest:.0}, but a phone's mediump integer may have only 16 bits"),
        ),
        OVERFLOW.. => (
            Code::MediumpOverflow,
            format!("reaches {number}, but a phone's 16-bit mediump ends at 65504"),
        ),
        0.0 => (
            Code::MediumpFraction,
            "loses digits in a phone's 16-bit mediump".into(),
        ),
        ..LEAST_NORMAL => (
            Code::MediumpFraction,
            format!("is as small as {number}, which a phone's 16-bit mediump rounds towards 0"),
        ),
        _ => {
            let step = Number(spacing(largest));
            (
                Code::MediumpFraction,
                format!(
                    "reaches {number}, where a phone's 16-bit mediump moves in steps of {step}"
                ),
            )
        }
    };
    let text = excerpt(&compiled.sources, span);
    let message = match onset {
        Onset::Start(None) => format!("`{text}` {loss}; the picture changes"),
        Onset::Start(Some(pixels)) => {
            format!("`{text}` {loss}; the picture changes past about {pixels} pixels across")
        }
        Onset::Later { from, at } => {
            code = Code::MediumpClock;
            let (from, at) = (duration(from), duration(at));
            format!("the picture changes on a phone after about {from}: in {at}, `{text}` {loss}")
        }
    };
    Diagnostic::warning(code, span, message)
}

fn list<'a>(declarations: impl Iterator<Item = &'a &'a Declaration>) -> String {
    let mut names: Vec<String> = Vec::new();
    for own in declarations {
        names.extend((!names.contains(&own.name)).then(|| own.name.clone()));
    }
    if let more @ 2.. = names.len().saturating_sub(MOST_NAMED) {
        names.splice(MOST_NAMED.., [format!("{more} more")]);
    }
    match &names[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

/// Adds the repair that raises those declarations, or what to do where there is none.
pub(super) fn with_repair(
    mut warning: Diagnostic,
    needed: &[&Declaration],
    onset: Onset,
) -> Diagnostic {
    let engines = list(needed.iter().filter(|it| it.span.is_none()));
    let raised = list(
        needed
            .iter()
            .filter(|it| it.span.is_some() && it.instead.is_none()),
    );
    let raised = (!raised.is_empty()).then(|| format!("make {raised} `highp`"));
    let replaced = needed
        .iter()
        .filter_map(|it| Some(format!("read `{}` in place of {}", it.instead?, it.name)));
    let users = Vec::from_iter(raised.into_iter().chain(replaced)).join(", ");
    if !engines.is_empty() {
        warning = warning.hint(format!(
            "`highp` cannot be written on {engines}: work the value out in the vertex stage, and pass it on in a `highp` varying"
        ));
    }
    if !users.is_empty() && needed.iter().all(|it| !it.edits.is_empty()) {
        let mut edits: Vec<(Span, String)> = Vec::new();
        for (span, text) in needed.iter().flat_map(|it| &it.edits) {
            match edits.iter_mut().find(|it| it.0 == *span) {
                Some((_, earlier)) if earlier != text => earlier.push_str(text),
                Some(_) => {}
                None => edits.push((*span, text.clone())),
            }
        }
        edits.sort_by_key(|it| it.0.range().start);
        warning = warning.fix(
            format!("{users}, and the phone draws as the desktop does"),
            edits,
        );
    } else if !users.is_empty() {
        warning = warning.hint(users);
    }
    match onset {
        Onset::Start(_) => warning,
        Onset::Later { from, .. } => warning.hint(format!(
            "even 32 bits last no more than about {}; for longer, have the game wrap its clock at a multiple of the effect's period",
            duration(from * FINER)
        )),
    }
}
