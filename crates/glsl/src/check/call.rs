//! Calls, and the choice among overloads.

use shadewright_source::facts::{Extension, Feature};
use shadewright_source::{Code, Diagnostic, Span, counted};

use super::library::{self, Overload};
use super::name::Role;
use super::texture::TextureFunction;
use super::{Checker, Name};
use crate::profile::Since;
use crate::tree::{Builtin, Direction, ExprId, ExprKind, FunctionId, Scalar, Storage, TypeId};
use crate::{Referent, Stage, Version};

/// How badly arguments fit parameters; 0 is exactly.
type Cost = usize;

impl Checker<'_, '_> {
    pub fn call(&mut self, name: Name, mut arguments: Vec<ExprId>, span: Span) -> ExprId {
        let builtins = library::overloads(self.text(name));
        let texture = TextureFunction::named(self.text(name));
        let own = self.overloads.get(&name.symbol).map_or(0, Vec::len);
        if self.text(name) == "ftransform"
            && own == 0
            && arguments.is_empty()
            && self.cx.stage == Stage::Vertex
        {
            return self.fixed_transform(span);
        }
        let exists = own > 0 || !builtins.is_empty() || texture.is_some();
        if builtins.is_empty()
            && texture.is_none()
            && self.is_in("main")
            && self.cx.is_engine_code(span)
        {
            self.cx.entry_calls.push(self.cx.sources.outermost(span));
        }
        self.check_callable(name, exists);
        let first = self.overloads.get(&name.symbol).and_then(|it| it.last());
        let likeliest = first.map_or(Referent::BuiltinFunction, |&it| Referent::Function(it));
        if !exists || self.any_error(&arguments) || !self.charge(own, span) {
            if exists {
                self.mention(name.span, likeliest);
            }
            return self.invalid(span);
        }
        self.shape_open_samplers(name, &arguments);
        self.adopt_literals(name, &mut arguments);
        let own = self.best_own(name, &arguments);
        let builtin = self.best_builtin(builtins, &arguments);
        if own.is_none() && (builtin.is_some() || texture.is_some()) {
            self.check_hidden_builtin(name);
        }
        let value = match (own, builtin, texture) {
            (Some((cost, id)), _, _) if cost == 0 || builtin.is_none_or(|(other, _)| other > 0) => {
                self.call_own(id, arguments, span)
            }
            (_, Some((_, overload)), _) => self.call_builtin(name, overload, arguments, span),
            (_, _, Some(texture)) => self.call_texture(name, texture, &arguments, span),
            _ if self.excused.contains_key(&name.symbol) => self.invalid(span),
            _ => self.refuse(self.no_overload(name, builtins, &arguments, span), span),
        };
        if self.is_error(value) {
            self.cx.unresolved.insert(name.symbol);
        }
        let referent = match self.expressions[value].kind {
            ExprKind::Call(id, _) => Referent::Function(id),
            _ if self.is_error(value) => likeliest,
            _ => Referent::BuiltinFunction,
        };
        self.mention(name.span, referent);
        value
    }

    fn check_callable(&mut self, name: Name, exists: bool) {
        match self
            .bindings
            .get(name.symbol)
            .filter(|binding| !binding.meaning.is_function())
        {
            Some(binding) => {
                let message = format!("`{}` is a variable here, not a function", self.text(name));
                let error = Diagnostic::error(Code::NotAFunction, name.span, message)
                    .hint_at(binding.span, "declared here");
                if !exists {
                    self.cx
                        .report(error.hint("to multiply, write `*` before the bracket"));
                } else if self.hides_function(binding.meaning, name) {
                    self.cx
                        .strict(error.hint("rename the variable, which hides the function"));
                }
            }
            None if !exists => self.undeclared(name, Role::Function),
            None => {}
        }
    }

    /// To Mesa, a function of the shader's own hides every built-in one of that name.
    fn check_hidden_builtin(&mut self, name: Name) {
        let own = self.overloads.get(&name.symbol).and_then(|all| all.first());
        if let Some(&own) = own.filter(|_| self.cx.is_mesa()) {
            let text = self.text(name);
            let message = format!(
                "on some drivers this `{text}` hides the built-in one, which is called too"
            );
            let error =
                Diagnostic::error(Code::BuiltinRedefined, self.functions[own].span, message);
            self.cx.strict(error.hint("choose another name"));
        }
    }

    pub(super) fn cost(&self, argument: ExprId, parameter: TypeId) -> Option<Cost> {
        if self.ty(argument) == parameter || self.is_error_type(parameter) {
            return Some(0);
        }
        self.conversion(self.ty(argument), parameter)?;
        // More versions have the conversion to float than the one to `uint`.
        Some(if self.types.shape(parameter)?.scalar == Scalar::Float {
            2
        } else {
            3
        })
    }

    fn own_cost(&self, id: FunctionId, arguments: &[ExprId]) -> Option<Cost> {
        let parameters = &self.functions[id].parameters;
        let each = |(&argument, &parameter)| {
            let parameter: &crate::tree::Variable = &self.variables[parameter];
            self.cost(argument, parameter.ty)
                .filter(|&cost| cost == 0 || parameter.storage == Storage::Parameter(Direction::In))
        };
        (parameters.len() == arguments.len())
            .then(|| arguments.iter().zip(parameters).map(each).sum())?
    }

    fn best_own(&mut self, name: Name, arguments: &[ExprId]) -> Option<(Cost, FunctionId)> {
        let fitting = || {
            self.overloads
                .get(&name.symbol)
                .into_iter()
                .flatten()
                .filter_map(|&id| Some((self.own_cost(id, arguments)?, id)))
        };
        let best = fitting().min_by_key(|fit| fit.0)?;
        // Before GLSL 4.00, no conversion is better than another.
        let is_rival = |fit: &(Cost, FunctionId)| fit.0 == best.0 || self.cx.is_mesa();
        if best.0 > 0 && fitting().filter(is_rival).count() > 1 {
            let message = format!("more than one `{}` fits these arguments", self.text(name));
            self.cx.tolerate(
                Diagnostic::error(Code::AmbiguousCall, name.span, message)
                    .hint("convert them to the types of the one that is meant"),
            );
        }
        Some(best)
    }

    fn best_builtin(
        &self,
        overloads: &'static [Overload],
        arguments: &[ExprId],
    ) -> Option<(Cost, &'static Overload)> {
        let fitting = overloads
            .iter()
            .filter(|overload| overload.parameters.len() == arguments.len())
            .filter_map(|overload| {
                let costs = arguments
                    .iter()
                    .zip(&overload.parameters)
                    .map(|(&argument, &parameter)| self.cost(argument, parameter));
                Some((costs.sum::<Option<Cost>>()?, overload))
            });
        // GLSL 1.20 has no `abs(int)`, but reaches `abs(float)` by conversion.
        let converts = !self.cx.lacks(Since::desktop(120));
        fitting.min_by_key(|&(cost, overload)| (converts && self.cx.lacks(overload.since), cost))
    }

    fn call_own(&mut self, id: FunctionId, mut arguments: Vec<ExprId>, span: Span) -> ExprId {
        for (index, argument) in arguments.iter_mut().enumerate() {
            let parameter = &self.variables[self.functions[id].parameters[index]];
            if parameter.storage == Storage::Parameter(Direction::In) {
                *argument = self.convert_argument(*argument, parameter.ty);
            } else {
                self.check_writable(*argument);
            }
        }
        self.references().calls.push((id, span));
        self.add(
            ExprKind::Call(id, arguments),
            self.functions[id].result,
            span,
        )
    }

    fn call_builtin(
        &mut self,
        name: Name,
        overload: &Overload,
        mut arguments: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let is_derivative = matches!(
            overload.function,
            Builtin::DFdx | Builtin::DFdy | Builtin::Fwidth
        );
        if is_derivative && self.cx.stage == Stage::Vertex {
            self.cx.error(
                Code::WrongStage,
                name.span,
                format!("`{}` only works in the fragment stage", self.text(name)),
            );
        } else if self.cx.lacks(overload.since)
            && (self.cx.profile.grammar).is_none_or(|it| it.high_end_functions.is_empty())
        {
            self.require_builtin(name, overload, is_derivative, &arguments);
        }
        for (argument, &parameter) in arguments.iter_mut().zip(&overload.parameters) {
            *argument = self.convert_argument(*argument, parameter);
        }
        if overload.function == Builtin::Modf {
            self.check_writable(arguments[1]);
        }
        self.add(
            ExprKind::Builtin(overload.function, arguments),
            overload.result,
            span,
        )
    }

    fn require_builtin(
        &mut self,
        name: Name,
        overload: &Overload,
        is_derivative: bool,
        arguments: &[ExprId],
    ) {
        let text = self.text(name);
        let what = format!("`{text}({})`", self.argument_types(arguments));
        if is_derivative {
            self.require_extension(Extension::Derivatives, name.span, &what);
        } else if !(text.contains("Bits") && self.cx.has_extension(&["GL_ARB_shader_bit_encoding"]))
        {
            self.cx
                .require_feature(Feature::Function, overload.since, name.span, &what);
        }
    }

    pub(super) fn require_extension(&mut self, extension: Extension, span: Span, what: &str) {
        let name = extension.name();
        if self.cx.profile.webgl2 && self.cx.version() == Version::Es(100) {
            let advice = "WebGL 2 has none of version 1's extensions";
            let code = Code::NotInVersion(Feature::Other);
            self.cx.advise(code, Since::MODERN, span, what, advice);
        } else if self.cx.profile.strict && !self.cx.has_extension(&[name]) {
            let error = Diagnostic::error(
                Code::NeedsExtension(extension),
                span,
                format!("in {}, {what} needs an extension", self.cx.version()),
            );
            self.cx.strict(error.hint(format!(
                "start the shader with `#extension {name} : enable`"
            )));
        }
    }

    pub(super) fn argument_types(&self, arguments: &[ExprId]) -> String {
        arguments
            .iter()
            .map(|&argument| self.type_name(self.ty(argument)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn no_overload(
        &self,
        name: Name,
        builtins: &[Overload],
        arguments: &[ExprId],
        span: Span,
    ) -> Diagnostic {
        const MOST_LISTED: usize = 6;
        let text = self.text(name);
        let own = self
            .overloads
            .get(&name.symbol)
            .map_or(&[][..], Vec::as_slice);
        if let ([only], []) = (own, builtins) {
            return self.wrong_arguments(*only, arguments, span);
        }
        let mut forms: Vec<_> = own
            .iter()
            .take(MOST_LISTED)
            .map(|&id| self.spelled_signature(id))
            .collect();
        forms.extend(builtins.iter().map(|overload| {
            let parameters = overload.pattern.trim_start_matches(|letter| letter != '(');
            format!(
                "{text}{}",
                if parameters.contains('R') {
                    parameters.to_owned()
                } else {
                    parameters.replace('C', "N")
                }
            )
        }));
        forms.dedup();
        forms.truncate(MOST_LISTED);
        let error = Diagnostic::error(
            Code::NoOverload,
            span,
            format!("`{text}` cannot take ({})", self.argument_types(arguments)),
        );
        let same_size = if forms.iter().any(|form| form.matches("vecN").count() > 1) {
            ", with the same N throughout"
        } else {
            ""
        };
        error.hint(format!(
            "it can be called as `{}`{same_size}",
            forms.join("` or `")
        ))
    }

    fn wrong_arguments(&self, id: FunctionId, arguments: &[ExprId], span: Span) -> Diagnostic {
        let function = &self.functions[id];
        let parameters = function
            .parameters
            .iter()
            .map(|&parameter| &self.variables[parameter]);
        let misfit = parameters
            .zip(arguments)
            .enumerate()
            .find(|&(_, (parameter, &argument))| {
                let cost = self.cost(argument, parameter.ty);
                cost.is_none()
                    || cost != Some(0) && parameter.storage != Storage::Parameter(Direction::In)
            });
        let error = match misfit.filter(|_| function.parameters.len() == arguments.len()) {
            Some((index, (parameter, &argument))) => {
                let (want, have) = (self.type_name(parameter.ty), self.described(argument));
                let message = format!(
                    "argument {} of `{}` is `{want}`, but this is {have}",
                    index + 1,
                    function.name
                );
                self.mismatch(argument, parameter.ty, message)
            }
            None => {
                let takes = counted(function.parameters.len(), "argument");
                Diagnostic::error(
                    Code::NoOverload,
                    span,
                    format!("`{}` takes {takes}, not {}", function.name, arguments.len()),
                )
            }
        };
        error.hint(format!(
            "it is declared as `{}`",
            self.spelled_signature(id)
        ))
    }

    pub(super) fn spelled_signature(&self, id: FunctionId) -> String {
        let function = &self.functions[id];
        let parameters = function.parameters.iter().map(|&parameter| {
            let parameter = &self.variables[parameter];
            let direction = match parameter.storage {
                Storage::Parameter(Direction::Out) => "out ",
                Storage::Parameter(Direction::InOut) => "inout ",
                _ => "",
            };
            format!("{direction}{}", self.type_name(parameter.ty))
        });
        format!(
            "{} {}({})",
            self.type_name(function.result),
            function.name,
            parameters.collect::<Vec<_>>().join(", ")
        )
    }
}

pub(crate) fn is_builtin_function(name: &str) -> bool {
    !library::overloads(name).is_empty() || TextureFunction::named(name).is_some()
}
