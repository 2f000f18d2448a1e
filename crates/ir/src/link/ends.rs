//! The two ends of the pipeline: attributes going in, and positions and colours coming out.

use shadewright_glsl::limits::DRAW_BUFFERS;
use shadewright_glsl::tree::{self, BuiltinVariable, Storage, Type};
use shadewright_source::{Code, Diagnostic};

use super::members::{Element, members};
use super::{Exports, Feeds, declared};
use crate::lower::{Export, Feed};
use crate::{Attribute, Input, Output};

/// The vertex stage's attributes, and what feeds their variables.
pub(super) fn attributes(vertex: &tree::Shader) -> (Vec<Attribute>, Feeds) {
    let (mut attributes, mut all_feeds) = (Vec::new(), Feeds::default());
    for (id, variable) in declared(vertex, Storage::Input) {
        let mut feeds = Vec::new();
        for member in members(vertex, id) {
            if let Element::Numeric(shape) = member.ty.element {
                for name in member.element_names() {
                    let index = attributes.len() as u32;
                    feeds.extend(
                        (0..shape.components() as u8)
                            .map(|component| Feed::Input(Input::Attribute { index, component })),
                    );
                    attributes.push(Attribute {
                        name,
                        shape: shape.into(),
                        used: variable.used,
                        span: variable.span,
                    });
                }
            }
            feeds.resize(member.offset + member.scalars(), Feed::Missing);
        }
        all_feeds.insert(id, feeds);
    }
    (attributes, all_feeds)
}

/// Where a stage's `gl_` outputs go.
pub(super) fn builtin_exports(shader: &tree::Shader) -> Exports {
    let in_order = |outputs: Vec<Output>| {
        (0..)
            .zip(outputs)
            .map(|(scalar, output)| Export { output, scalar })
            .collect()
    };
    let exports = shader.globals.iter().filter_map(|&id| {
        let exports = match shader[id].builtin? {
            BuiltinVariable::Position => in_order((0..4).map(Output::Position).collect()),
            BuiltinVariable::PointSize => in_order(vec![Output::PointSize]),
            BuiltinVariable::FragDepth => in_order(vec![Output::Depth]),
            BuiltinVariable::FragColor | BuiltinVariable::FragData => {
                colours(shader, &shader[id], 0)
            }
            _ => return None,
        };
        Some((id, exports))
    });
    exports.collect()
}

/// Where the fragment stage's colours and depth go.
///
/// An output with no `location` takes the first that is free. If several variables have one
/// location, as when an engine declares an output beside the shader's own, the last that is used has it.
pub(super) fn fragment_exports(fragment: &tree::Shader, errors: &mut Vec<Diagnostic>) -> Exports {
    let mut outputs: Vec<_> = declared(fragment, Storage::Output).collect();
    outputs.sort_by_key(|(_, variable)| variable.location.is_none());
    let mut exports = builtin_exports(fragment);
    let mut taken = [false; DRAW_BUFFERS as usize];
    for (id, variable) in outputs {
        let count = targets(fragment, variable);
        let free = || taken.windows(count).position(|run| !run.contains(&true));
        let first = variable
            .location
            .map(|location| location as usize)
            .or_else(free);
        let Some((first, run)) =
            first.and_then(|first| Some((first, taken.get_mut(first..)?.get_mut(..count)?)))
        else {
            let message = format!(
                "`{}` does not fit within the limit of {DRAW_BUFFERS} colour outputs",
                variable.name
            );
            errors.push(Diagnostic::error(Code::OutputLimit, variable.span, message));
            continue;
        };
        run.fill(true);
        exports.push((id, colours(fragment, variable, first)));
    }
    exports.retain(|(id, _)| fragment[*id].used);
    let mut claimed = Vec::new();
    for (_, words) in exports.iter_mut().rev() {
        words.retain(|word| !claimed.contains(&word.output));
        claimed.extend(words.iter().map(|word| word.output));
    }
    exports
}

fn targets(shader: &tree::Shader, variable: &tree::Variable) -> usize {
    match shader[variable.ty] {
        Type::Array { length, .. } => length as usize,
        _ => 1,
    }
}

fn colours(shader: &tree::Shader, variable: &tree::Variable, first: usize) -> Vec<Export> {
    let (count, scalars) = (targets(shader, variable), shader.types.scalars(variable.ty));
    let width = scalars / count;
    let channels = (0..count).flat_map(|element| (0..4).map(move |channel| (element, channel)));
    let exports = channels
        .filter(|&(_, channel)| channel < width || channel == 3)
        .map(|(element, channel)| Export {
            output: Output::Colour {
                target: (first + element) as u8,
                channel: channel as u8,
            },
            scalar: if channel < width {
                element * width + channel
            } else {
                scalars
            },
        });
    exports.collect()
}
