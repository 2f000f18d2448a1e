//! Constructors and calls.

use rustc_hash::FxHashMap;
use shadewright_source::facts::Spelling;
use shadewright_source::{Code, Diagnostic, Span};

use super::hint::Sampling;
use crate::check::Checker;
use crate::grammar::{Construct, lists};
use crate::tree::{
    Builtin, Dimension, Direction, ExprId, ExprKind, FunctionId, Level, Shape, Storage,
    TextureCall, Type, Types, VariableId,
};

/// Godot compiles a function once, so each of its samplers is read in one way.
#[derive(Default)]
pub(super) struct Samplers {
    /// What each parameter has been given.
    sources: FxHashMap<VariableId, Source>,
    /// The parameters that each parameter is passed on for.
    passed_on: FxHashMap<VariableId, Vec<VariableId>>,
}

#[derive(Clone, PartialEq)]
enum Source {
    BuiltIn(String),
    Uniform(Sampling),
}

impl Checker<'_, '_> {
    /// Godot has only some of GLSL's ways to make a vector or a matrix.
    pub(super) fn check_constructor(&mut self, id: ExprId, arguments: &[ExprId]) {
        let Some(shape) = self.shape(id) else { return };
        let parts: Vec<_> = arguments.iter().filter_map(|&id| self.shape(id)).collect();
        let given: usize = parts.iter().map(|part| part.components()).sum();
        let is_alike = |(&argument, part): (&ExprId, &Shape)| {
            self.fits(argument, Shape::vector(shape.scalar, part.rows).id())
        };
        let is_column = |part: &Shape| part.components() == usize::from(shape.rows);
        let construct = match parts[..] {
            [only] if only == shape && shape.is_matrix() => Construct::SameMatrix,
            [only] if only.is_matrix() && shape.is_matrix() || only.of(shape.scalar) == shape => {
                return;
            }
            _ if shape.is_matrix() && given > 1 && !parts.iter().all(is_column) => {
                Construct::LooseMatrix
            }
            _ if given > shape.components() || parts.iter().any(|part| part.is_matrix()) => {
                Construct::DroppedComponents
            }
            _ if !arguments.iter().zip(&parts).all(is_alike) => Construct::MixedVector,
            _ => return,
        };
        self.require(construct, self.span(id));
    }

    pub(super) fn check_builtin_call(&mut self, builtin: Builtin, arguments: &[ExprId], at: Span) {
        use Builtin::*;
        let types = Vec::from_iter(arguments.iter().map(|&id| self.ty(id)));
        match (builtin, &types[..]) {
            (Reflect | Refract | FaceForward, &[first, ..]) if first == Types::FLOAT => {
                self.require(Construct::ScalarForm, at);
            }
            (Mix, &[.., last]) if last == Types::BOOL => self.require(Construct::ScalarForm, at),
            (OuterProduct, [one, other]) if one != other => {
                self.require(Construct::UnevenMatrix, at);
            }
            (Fma, _) => self.require(Construct::HighEndFunction, at),
            (DFdx | DFdy | Fwidth, _) => {
                self.require(Construct::Derivative, at);
                self.keep_from_vertex("a derivative", at);
            }
            (Modf, _) => {
                self.check_output(arguments[1]);
                if self.varying_at(arguments[1]).is_some() {
                    self.require(Construct::VaryingStage, self.span(arguments[1]));
                }
            }
            _ => {}
        }
    }

    pub(super) fn check_lookup(&mut self, call: &TextureCall, span: Span) {
        if matches!(call.level, Level::Bias(_)) {
            self.require_of_driver(Construct::Derivative, span);
            self.keep_from_vertex("a look-up with a bias", span);
        }
    }

    fn check_output(&mut self, argument: ExprId) {
        if let ExprKind::Index(base, _) = self.expressions[argument].kind
            && self.shape(base).is_some()
        {
            self.require(Construct::IndexAsOutput, self.span(argument));
        }
    }

    /// The variable that an argument is, or is an element of.
    pub(super) fn named_by(&self, argument: ExprId) -> Option<VariableId> {
        match self.expressions[argument].kind {
            ExprKind::Variable(id) => Some(id),
            ExprKind::Index(base, _) if self.shape(base).is_none() => self.named_by(base),
            _ => None,
        }
    }

    pub(super) fn check_own_call(
        &mut self,
        callee: FunctionId,
        caller: Option<FunctionId>,
        arguments: &[ExprId],
        span: Span,
    ) {
        let function = self.functions[callee].clone();
        if self.cx.is_engine_code(function.span) {
            return self.check_prelude_call(&function.name, caller, span);
        } else if self.is_entry(&function.name) {
            let message = format!("only Godot itself can call `{}`", function.name);
            return self.forbid(span, message, "move what they share into a new function");
        }
        for (&argument, parameter) in arguments.iter().zip(function.parameters) {
            let is_output = self.variables[parameter].storage != Storage::Parameter(Direction::In);
            if is_output {
                self.check_output(argument);
            }
            self.check_passed_varying(argument, is_output);
            let Some(id) = self.named_by(argument) else {
                continue;
            };
            let (variable, span) = (&self.variables[id], self.span(argument));
            let is_fixed = variable.storage == Storage::Uniform
                || variable.storage == Storage::Global && variable.is_const;
            if is_fixed && self.variables[parameter].is_const {
                self.require(Construct::ConstantArgument, span);
            } else if matches!(self.types[self.ty(argument)], Type::Sampler(_)) {
                self.pass_sampler(id, parameter, span);
            }
        }
    }

    /// The prelude declares the functions that GLSL ES 3.00 lacks, for every type of shader.
    fn check_prelude_call(&mut self, name: &str, caller: Option<FunctionId>, span: Span) {
        let (Some(grammar), Some(kind)) = (self.cx.profile.grammar, self.shader_type()) else {
            return;
        };
        let mut owners = grammar.shader_types.iter();
        let owner = owners.find(|it| lists(it.functions, name));
        if let Some(owner) = owner.filter(|it| it.name != kind.name) {
            let message = format!("only `{}` shaders have `{name}`", owner.name);
            let code = Code::Undeclared(Spelling::Unlike);
            return self.cx.strict(Diagnostic::error(code, span, message));
        }
        let is_in_entry = caller.is_some_and(|id| self.is_entry(&self.functions[id].name));
        if lists(grammar.high_end_functions, name) {
            self.require(Construct::HighEndFunction, span);
        } else if owner.is_some() && !is_in_entry {
            self.require_of_driver(Construct::HighEndFunction, span);
        }
        let is_derivative = ["dFd", "fwidth", "textureQueryLod"].map(|it| name.starts_with(it));
        if is_derivative.contains(&true) {
            self.require(Construct::Derivative, span);
        }
        if is_derivative.contains(&true) || owner.is_some() {
            self.keep_from_vertex(&format!("`{name}`"), span);
        }
    }

    fn pass_sampler(&mut self, sampler: VariableId, parameter: VariableId, span: Span) {
        let variable = &self.variables[sampler];
        let source = match (variable.storage, self.types[variable.ty]) {
            (Storage::Uniform, _) => Source::Uniform(self.reading.hints.sampling(sampler)),
            (Storage::Parameter(_), _) => {
                let passed_on = &mut self.reading.samplers.passed_on;
                return passed_on.entry(sampler).or_default().push(parameter);
            }
            // The sky's own cube map is of another type in each renderer.
            (_, Type::Sampler(it)) if it.dimension == Dimension::Cube => {
                let message = format!("Godot cannot pass `{}` to a function", variable.name);
                return self.forbid(span, message, "any function can read it by its name");
            }
            _ => Source::BuiltIn(variable.name.clone()),
        };
        let mut waiting = vec![parameter];
        while let Some(parameter) = waiting.pop() {
            let samplers = &mut self.reading.samplers;
            match samplers.sources.insert(parameter, source.clone()) {
                None => waiting.extend(samplers.passed_on.get(&parameter).into_iter().flatten()),
                Some(old) if old == source => {}
                Some(old) => {
                    samplers.sources.insert(parameter, old);
                    return self.require(Construct::SamplerMixture, span);
                }
            }
        }
    }
}
