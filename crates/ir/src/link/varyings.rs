//! The words that pass from the vertex stage to the fragment stage.

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::{self, Scalar, Storage, VariableId};
use shadewright_source::Diagnostic;

use super::members::{Element, Member, members};
use super::{Exports, Feeds, declared, mismatch};
use crate::lower::{Export, Feed};
use crate::{Input, Interpolation, Node, Op, Output, Program};

/// One word, and the scalar of the vertex stage's variable that it comes from.
#[derive(Clone, Copy)]
struct Varying {
    variable: VariableId,
    scalar: usize,
    interpolation: Interpolation,
}

#[derive(Default)]
pub(super) struct Varyings(Vec<Varying>);

impl Varyings {
    /// Pairs the fragment stage's inputs with outputs of the same names, and gives their feeds.
    pub fn pair(
        vertex: &tree::Shader,
        fragment: &tree::Shader,
        errors: &mut Vec<Diagnostic>,
    ) -> (Self, Feeds) {
        let outputs: FxHashMap<_, _> = declared(vertex, Storage::Output)
            .flat_map(|(id, _)| {
                members(vertex, id)
                    .into_iter()
                    .map(move |member| (member.name.clone(), (id, member)))
            })
            .collect();
        let (mut varyings, mut all_feeds) = (Self::default(), Feeds::default());
        for (id, input) in declared(fragment, Storage::Input).filter(|(_, input)| input.used) {
            let mut feeds = Vec::new();
            for member in members(fragment, id) {
                match outputs.get(&member.name) {
                    Some((_, output)) if !fits(output, &member) => {
                        errors.push(mismatch("varying", output, &member))
                    }
                    Some((variable, output)) => {
                        let interpolation = interpolation(&member, input, &vertex[*variable]);
                        for scalar in (output.offset..).take(output.scalars().min(member.scalars()))
                        {
                            feeds.push(Feed::Input(Input::Varying(varyings.0.len() as u32)));
                            varyings.0.push(Varying {
                                variable: *variable,
                                scalar,
                                interpolation,
                            });
                        }
                    }
                    None => {}
                }
                feeds.resize(member.offset + member.scalars(), Feed::Missing);
            }
            all_feeds.insert(id, feeds);
        }
        (varyings, all_feeds)
    }

    /// Drops those that the fragment stage does not read, and renumbers its inputs.
    pub fn keep_read(&mut self, fragment: &mut Program) {
        let mut kept = Vec::new();
        for node in &fragment.body.nodes {
            if let Node::Define(value) = node
                && let Op::Input(Input::Varying(index)) =
                    &mut fragment.instructions[value.index()].op
            {
                kept.push(self.0[*index as usize]);
                *index = kept.len() as u32 - 1;
            }
        }
        self.0 = kept;
    }

    pub fn exports(&self) -> Exports {
        let mut exports = Exports::new();
        for (index, varying) in (0..).zip(&self.0) {
            let export = Export {
                output: Output::Varying(index),
                scalar: varying.scalar,
            };
            match exports.last_mut() {
                Some((variable, words)) if *variable == varying.variable => words.push(export),
                _ => exports.push((varying.variable, vec![export])),
            }
        }
        exports
    }

    pub fn interpolations(&self) -> Vec<Interpolation> {
        self.0.iter().map(|varying| varying.interpolation).collect()
    }
}

/// Arrays may differ in length, as `gl_TexCoord` does.
fn fits(output: &Member, input: &Member) -> bool {
    output.ty.element == input.ty.element
        && output.ty.array_len.is_some() == input.ty.array_len.is_some()
}

/// A qualifier on either side counts, since drivers differ in which they read.
fn interpolation(
    member: &Member,
    input: &tree::Variable,
    output: &tree::Variable,
) -> Interpolation {
    let is_float =
        matches!(member.ty.element, Element::Numeric(shape) if shape.scalar == Scalar::Float);
    let given = [input.interpolation, output.interpolation]
        .into_iter()
        .find(|&given| given != tree::Interpolation::Smooth);
    match given {
        None if is_float => Interpolation::Smooth,
        Some(tree::Interpolation::NoPerspective) if is_float => Interpolation::NoPerspective,
        _ => Interpolation::Flat,
    }
}
