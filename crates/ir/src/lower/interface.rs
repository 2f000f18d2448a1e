//! What comes into a stage before `main`, and what goes out after it.

use rustc_hash::FxHashMap;
use shadewright_glsl::arithmetic::convert;
use shadewright_glsl::tree::{self, BuiltinVariable, Scalar, Storage, VariableId};
use shadewright_math::Kind;

use super::{Lowerer, Result};
use crate::{Input, Op, Output, Value};

/// How one stage's variables are joined to the world.
pub(crate) struct Interface<'a> {
    /// One for each scalar of a uniform, attribute or varying that the stage reads.
    pub feeds: FxHashMap<VariableId, Vec<Feed>>,
    /// Each variable that goes out, with where its scalars go.
    pub exports: Vec<(VariableId, Vec<Export>)>,
    /// The type of each of the shader's samplers.
    pub samplers: &'a [tree::Sampler],
}

/// Where a scalar comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Feed {
    Uniform(u32),
    Sampler(u32),
    Input(Input),
    /// A varying that the vertex stage does not have.
    Missing,
}

/// One word that a stage hands on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Export {
    pub output: Output,
    /// Which of the variable's scalars it is. Past the last, it is 1: the alpha of a `vec3`.
    pub scalar: usize,
}

impl Lowerer<'_> {
    /// Brings every global into being, and only then runs initialisers, which may call functions.
    pub(super) fn declare_globals(&mut self) -> Result {
        let shader = self.shader;
        let is_computed = |id: &&VariableId| {
            let variable = &shader[**id];
            variable.storage != Storage::Uniform
                && variable.value.is_none()
                && variable.initialiser.is_some()
        };
        for &id in shader
            .globals
            .iter()
            .filter(|id| shader[**id].used || is_computed(id))
        {
            self.b.span = shader[id].span;
            let values = self.first_value(id);
            self.declare(id, &values)?;
            self.step_global(id, &values);
        }
        shader
            .globals
            .iter()
            .filter(is_computed)
            .try_for_each(|&id| self.declare_initialised(id))
    }

    fn first_value(&mut self, id: VariableId) -> Vec<Value> {
        let variable = &self.shader[id];
        let scalars = self.scalars(variable.ty);
        let builtin = variable.builtin.and_then(builtin_feeds);
        if let Some(feeds) = builtin.as_ref().or(self.interface.feeds.get(&id)) {
            return feeds
                .iter()
                .zip(scalars)
                .map(|(&feed, scalar)| self.fed(feed, scalar))
                .collect();
        }
        match &variable.value {
            Some(words) => self.constants(words, &scalars),
            None if variable.builtin == Some(BuiltinVariable::PointSize) => vec![self.b.float(1.0)],
            None => self.unwritten(variable.ty),
        }
    }

    pub(super) fn constants(&mut self, words: &[u32], scalars: &[Scalar]) -> Vec<Value> {
        let pairs = words.iter().zip(scalars);
        pairs
            .map(|(&bits, scalar)| self.b.constant(scalar.kind(), bits))
            .collect()
    }

    fn fed(&mut self, feed: Feed, scalar: Scalar) -> Value {
        let (op, held_as) = match feed {
            Feed::Missing => return self.b.unwritten(scalar.kind()),
            Feed::Sampler(index) => return self.b.int(index),
            Feed::Uniform(word) => (Op::Uniform(word), stored_as(scalar)),
            Feed::Input(input @ Input::Attribute { .. }) => (Op::Input(input), Scalar::Float),
            Feed::Input(input @ Input::FrontFacing) => (Op::Input(input), Scalar::Bool),
            Feed::Input(input) => (Op::Input(input), stored_as(scalar)),
        };
        let word = self.b.define(op, held_as.kind());
        self.convert(word, held_as, scalar)
    }

    pub(super) fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        convert(self, value.into(), from, to).value
    }

    pub(super) fn outputs(&mut self) -> Vec<(Output, Value)> {
        let mut outputs = Vec::new();
        for (id, exports) in &self.interface.exports {
            if self.homes[id.index()].is_none() {
                continue;
            }
            let values = self.read(&self.whole(*id));
            let scalars = self.scalars(self.shader[*id].ty);
            outputs.extend(exports.iter().map(|export| {
                let Some((&value, &scalar)) =
                    values.get(export.scalar).zip(scalars.get(export.scalar))
                else {
                    return (export.output, self.b.float(1.0));
                };
                let is_varying = matches!(export.output, Output::Varying(_));
                let wanted = if is_varying {
                    stored_as(scalar)
                } else {
                    Scalar::Float
                };
                (export.output, self.convert(value, scalar, wanted))
            }));
        }
        let usual_depth = self.b.define(Op::Input(Input::FragCoord(2)), Kind::Float);
        outputs.retain(|&(output, value)| match output {
            Output::Depth => value != usual_depth,
            Output::Colour { target: 1.., .. } => self.b.op(value) != Op::Unwritten,
            _ => true,
        });
        outputs
    }
}

/// The type that a scalar has in memory, where there are no booleans.
pub(super) fn stored_as(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool {
        Scalar::Int
    } else {
        scalar
    }
}

fn builtin_feeds(builtin: BuiltinVariable) -> Option<Vec<Feed>> {
    let inputs = match builtin {
        BuiltinVariable::VertexId => vec![Input::VertexId],
        BuiltinVariable::InstanceId => vec![Input::InstanceId],
        BuiltinVariable::FragCoord => (0..4).map(Input::FragCoord).collect(),
        BuiltinVariable::FrontFacing => vec![Input::FrontFacing],
        BuiltinVariable::PointCoord => (0..2).map(Input::PointCoord).collect(),
        BuiltinVariable::FragDepth => vec![Input::FragCoord(2)],
        BuiltinVariable::Position
        | BuiltinVariable::PointSize
        | BuiltinVariable::FragColor
        | BuiltinVariable::FragData => return None,
    };
    Some(inputs.into_iter().map(Feed::Input).collect())
}
