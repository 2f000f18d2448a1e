//! From what a search saw to what the user is told.

use shadewright_frame::Invocation;
use shadewright_glsl::tree::{self, Builtin, Direction, ExprId, ExprKind, Storage};
use shadewright_ir::watch::Hazard;
use shadewright_source::{Code, Diagnostic, Severity, Sources, Span};

use super::guesses::doubted;
use super::tally::{Fault, Occurrence, leading_name};
use crate::Finding;
use crate::trace::Number;

/// A fault at fewer than one pixel in this many is a speck.
const SPECK: u64 = 2000;

pub(super) fn findings(all: &[Occurrence]) -> Vec<Finding> {
    let told = all.iter().filter(|seen| !is_explained(seen, all));
    told.filter_map(|seen| {
        let mut diagnostic = match seen.fault {
            Fault::Unwritten(channels) => unwritten_output(seen, channels)?,
            Fault::Hazard(hazard, span) => Wording { seen, span }.hazard(hazard),
        };
        if is_speck(seen) {
            diagnostic.severity = Severity::Note;
        }
        if !seen.doubts.is_empty() {
            diagnostic = doubted(diagnostic, &seen.doubts);
        }
        Some(Finding::new(diagnostic, &seen.compiled.sources))
    })
    .collect()
}

/// Whether arithmetic fails at a few pixels, as at the very middle, and nothing spreads the result.
fn is_speck(seen: &Occurrence) -> bool {
    matches!(
        seen.fault,
        Fault::Hazard(Hazard::Domain(_) | Hazard::NonFinite, _)
    ) && matches!(seen.first, Invocation::Pixel(..))
        && seen.count * SPECK < seen.target.size.area() as u64
        && !seen.is_kept()
}

/// The code at a span, on one line and not too long.
pub(crate) fn excerpt(sources: &Sources, span: Span) -> String {
    const LONGEST: usize = 48;
    let text = sources.text(sources.visible(span).unwrap_or(span));
    let mut text = Vec::from_iter(text.split_whitespace()).join(" ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(end.., "...");
    }
    text
}

/// Whether a NaN or an infinity only follows from something else that is told.
fn is_explained(seen: &Occurrence, all: &[Occurrence]) -> bool {
    let Fault::Hazard(Hazard::NonFinite, span) = seen.fault else {
        return false;
    };
    let line = |span| {
        let place = seen.compiled.sources.location(span);
        (place.file, place.line)
    };
    let same_shader = |other: &&Occurrence| std::sync::Arc::ptr_eq(&other.compiled, &seen.compiled);
    all.iter()
        .filter(same_shader)
        .any(|other| match other.fault {
            Fault::Hazard(Hazard::Domain(_), own) => line(own) == line(span),
            _ => false,
        })
}

/// Such as "at 64 pixels, the first at 3,0".
fn extent(seen: &Occurrence) -> String {
    let count = seen.count;
    let area = seen.target.size.area() as u64;
    match seen.first {
        first if count == 1 => format!("at {first}"),
        Invocation::Vertex(index) => format!("at {count} vertices, the first being {index}"),
        Invocation::Pixel(x, y) if count == area && seen.is_estimate => {
            format!("at every pixel that was tried, such as {x},{y}")
        }
        Invocation::Pixel(x, y) if count == area => {
            format!("at all {count} pixels, such as {x},{y}")
        }
        Invocation::Pixel(x, y) if seen.is_estimate => {
            let unit = 10u64.pow(count.max(10).ilog10() - 1);
            let count = ((count + unit / 2) / unit * unit).min(area);
            format!("at about {count} pixels, such as {x},{y}")
        }
        Invocation::Pixel(x, y) => format!("at {count} pixels, the first being {x},{y}"),
    }
}

struct Wording<'a> {
    seen: &'a Occurrence,
    span: Span,
}

impl Wording<'_> {
    fn floats(&self) -> Vec<f32> {
        self.seen
            .operands
            .iter()
            .map(|&word| f32::from_bits(word))
            .collect()
    }

    fn code(&self) -> String {
        excerpt(&self.seen.compiled.sources, self.span)
    }

    /// A warning that says what happens, and then where.
    fn warning(&self, code: Code, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::warning(code, self.span, format!("{what}, {}", extent(self.seen)))
    }

    fn hazard(&self, hazard: Hazard) -> Diagnostic {
        let (code, words) = (self.code(), &self.seen.operands);
        let int = |at: usize| words[at].cast_signed();
        match hazard {
            Hazard::Domain(function) => self.domain(function),
            Hazard::NonFinite => self.non_finite(),
            Hazard::Unwritten => self.unwritten(),
            Hazard::ZeroDivisor => self
                .warning(
                    Code::OutsideDomain,
                    format!("the integer {} is divided by 0", int(0)),
                )
                .hint("each driver gives its own answer: test the divisor first"),
            Hazard::NegativeRemainder => {
                let what = format!("`%` is undefined for ({}, {})", int(0), int(1));
                self.warning(Code::OutsideDomain, what)
                    .hint("drivers differ on a negative operand: make both sides positive first")
            }
            Hazard::Index => {
                let what = format!(
                    "`{code}` has the index {}, outside 0 to {}",
                    int(0),
                    int(1) - 1
                );
                self.warning(Code::IndexRange, what).hint(
                    "one driver clamps it, another gives 0 or other memory: clamp it yourself",
                )
            }
            Hazard::Unfed => self
                .warning(
                    Code::UnwrittenValue,
                    format!("`{code}` is read, but no vertex stage writes it"),
                )
                .hint("write it in the vertex stage"),
            Hazard::NoReturn => self
                .warning(
                    Code::UnwrittenValue,
                    format!("`{code}` ends without returning a value"),
                )
                .hint("end the function with a `return`"),
            Hazard::Derivative => {
                let what = format!("`{code}` needs neighbouring pixels that took another way");
                self.warning(Code::DivergentDerivative, what)
                    .hint("take the derivative before the `if` or the loop")
            }
            Hazard::Mipmap => {
                let what = format!(
                    "`{code}` picks a mipmap level from neighbouring pixels that took another way"
                );
                self.warning(Code::DivergentDerivative, what)
                    .hint("read each mipmapped texture before the `if` or the loop, or name the level with `textureLod`")
            }
            Hazard::OutsideBounds => {
                let what = format!(
                    "the read at {} is outside the sprite's part of its texture page",
                    list(&self.floats())
                );
                self.warning(Code::OutsideSprite, what)
                    .hint("it gets whatever the page has there: clamp the coordinates to the sprite's UVs, or give the sprite a page of its own")
            }
        }
    }

    fn unwritten(&self) -> Diagnostic {
        let (code, words) = (self.code(), &self.seen.operands);
        let what = match (words[0], words[1]) {
            (0, _) => format!("`{code}` is read before it is written"),
            (at, ..=4) => {
                let part = ["first", "second", "third", "fourth"][at as usize];
                format!("the {part} component of `{code}` is read before it is written")
            }
            _ => format!("a part of `{code}` is read before it is written"),
        };
        let name = leading_name(&code);
        self.warning(Code::UnwrittenValue, what).hint(format!(
            "it is 0 here and in browsers, but may be anything elsewhere: give `{name}` a value first"
        ))
    }

    fn domain(&self, function: Builtin) -> Diagnostic {
        let operands = self.floats();
        let name = match function {
            Builtin::Atan2 => "atan".into(),
            other => format!("{other:?}").to_lowercase(),
        };
        let (rule, advice) = match (function, &operands[..]) {
            (Builtin::Pow, &[base, power]) if base < 0.0 => (
                "a negative base",
                match power {
                    2.0 => "multiply instead, as in `x * x`, or write `pow(abs(x), 2.0)`",
                    _ if power % 2.0 == 0.0 => {
                        "the exponent is even, so `abs()` around the base keeps the meaning"
                    }
                    _ if power.fract() == 0.0 => "multiply instead, as in `x * x * x`",
                    _ => "keep the base from going below 0, as in `max(x, 0.0)`",
                },
            ),
            (Builtin::Pow, _) => (
                "0 to a power of 0 or less",
                "keep the base above 0, as in `max(x, 0.0001)`",
            ),
            (Builtin::Normalize, _) => ("a vector of no length", "test its length first"),
            (Builtin::Atan2, _) => (
                "two zeros",
                "test for that point, or add a tiny number to the second argument",
            ),
            (Builtin::Mod, _) => ("a divisor of 0", "test the divisor first"),
            (Builtin::Clamp, _) => ("a lower limit above the upper one", "swap the limits"),
            (Builtin::SmoothStep, _) => (
                "edges in falling order",
                "most drivers follow the formula; `1.0 - smoothstep(low, high, x)` is right on all",
            ),
            (Builtin::Acosh, _) => ("a number below 1", "write `max(x, 1.0)`"),
            (Builtin::Asin | Builtin::Acos | Builtin::Atanh, _) => {
                ("a number outside -1 to 1", "write `clamp(x, -1.0, 1.0)`")
            }
            _ => (
                "a negative number",
                "keep it from going below 0, as in `max(x, 0.0)`",
            ),
        };
        let outcome = if self.seen.leaves_nan {
            ", and a NaN reaches the picture"
        } else {
            ""
        };
        let what = format!(
            "`{name}` is undefined for {rule}: it gets {}{outcome}",
            list(&operands)
        );
        let mut diagnostic = self.warning(Code::OutsideDomain, what).hint(advice);
        if function == Builtin::SmoothStep {
            diagnostic.severity = Severity::Note;
        }
        diagnostic
    }

    fn non_finite(&self) -> Diagnostic {
        let (seen, floats) = (self.seen, self.floats());
        let made = if floats[0].is_nan() {
            "a NaN"
        } else {
            "an infinity"
        };
        let from = match &floats[1..] {
            [] => String::new(),
            operands => format!(" from {}", list(operands)),
        };
        let becomes = if seen.leaves_nan && !floats[0].is_nan() {
            " as a NaN"
        } else {
            ""
        };
        let code = self.code();
        let what = format!("`{code}` makes {made}{from}, which reaches the picture{becomes}");
        let mut diagnostic = self
            .warning(Code::NotANumber, what)
            .hint(match seen.is_kept() {
                true => "this target keeps it, and a later blur or feedback spreads it",
                false => "it shows as black on one device, and as white on another",
            });
        // Every driver clamps an infinity into 8 bits, as at the very centre of a glow.
        let is_rare = seen.count * 100 < seen.target.size.area() as u64;
        if is_rare
            && !seen.leaves_nan
            && !seen.is_kept()
            && matches!(seen.first, Invocation::Pixel(..))
        {
            diagnostic.severity = Severity::Note;
            diagnostic.hints.clear();
        }
        diagnostic
    }
}

fn list(numbers: &[f32]) -> String {
    let each = Vec::from_iter(numbers.iter().map(|&number| Number(number).to_string()));
    match &each[..] {
        [only] => only.clone(),
        _ => format!("({})", each.join(", ")),
    }
}

fn unwritten_output(seen: &Occurrence, channels: u32) -> Option<Diagnostic> {
    let compiled = &seen.compiled;
    let target = channels.trailing_zeros() / 4;
    let (tree, whole, names) = match seen.first {
        Invocation::Vertex(_) => (
            &compiled.vertex,
            "the position".into(),
            ["x", "y", "z", "w"],
        ),
        Invocation::Pixel(..) => (
            &compiled.fragment,
            match target {
                0 => "the colour".to_owned(),
                _ => format!("colour output {target}"),
            },
            ["red", "green", "blue", "alpha"],
        ),
    };
    let names = (0..)
        .zip(names)
        .filter(|(at, _)| channels >> (4 * target + at) & 1 != 0);
    let what = match &Vec::from_iter(names.map(|(_, name)| name))[..] {
        [only] => format!("{whole}'s {only} is"),
        [first @ .., last] if first.len() < 3 => {
            format!("{whole}'s {} and {last} are", first.join(", "))
        }
        _ => format!("{whole} is"),
    };
    let message = format!("{what} never written, {}", extent(seen));
    let span = likely_write(tree, &compiled.sources)?;
    // What writes only red, or red and green, is meant for a target that has no more.
    let is_data = matches!(channels >> (4 * target) & 15, 0b1100 | 0b1110)
        && matches!(seen.first, Invocation::Pixel(..));
    let severity = if is_data {
        Severity::Note
    } else {
        Severity::Warning
    };
    Some(Diagnostic::new(severity, Code::UnwrittenOutput, message).at(span).hint(
        "it is 0 here, but may be 1 or anything else on a device: write every channel on every path",
    ))
}

/// The user's first write of only a part of an output, else of any, else their last function.
fn likely_write(tree: &tree::Shader, sources: &Sources) -> Option<Span> {
    let is_output = |mut id: ExprId| loop {
        match tree[id].kind {
            ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => id = base,
            ExprKind::Variable(variable) => break Some(tree[variable].storage),
            _ => break None,
        }
    };
    let writes_to = |storage| {
        let targets = tree
            .expressions
            .iter()
            .filter_map(|(_, own)| match own.kind {
                ExprKind::Assign { target, .. } => Some(target),
                _ => None,
            });
        let is_users = |id: ExprId| !sources.is_hidden(sources.outermost(tree[id].span));
        let own = targets.filter(|&id| is_output(id) == Some(storage) && is_users(id));
        own.map(|id| &tree[id]).collect::<Vec<_>>()
    };
    let mut writes = writes_to(Storage::Output);
    if writes.is_empty() {
        // An engine's entry point, which comes last, hands its colour back through a parameter.
        writes = writes_to(Storage::Parameter(Direction::Out));
        writes.reverse();
    }
    let partial = (writes.iter()).find(|own| matches!(own.kind, ExprKind::Swizzle(..)));
    let functions = tree.functions.iter().map(|(_, function)| function.span);
    let last_function = functions.filter(|&span| !sources.is_hidden(span)).last();
    partial
        .or(writes.first())
        .map(|own| own.span)
        .or(last_function)
}
