//! Declarations and definitions of functions.

use shadewright_source::facts::Between;
use shadewright_source::{Code, Diagnostic, Span};

use super::scope::OuterScope;
use super::texture::TextureFunction;
use super::{Checker, Declarator, Name, Qualifier, Qualifiers, References, TypeSpecifier, library};
use crate::grammar::Construct;
use crate::lex::Keyword;
use crate::profile::Since;
use crate::tree::{
    Direction, ExprId, Function, FunctionId, Scalar, StmtId, StmtKind, Storage, Types, VariableId,
};
use crate::{Meaning, Referent, Version};

/// A function's heading as it is written.
pub(crate) struct Signature<'q> {
    pub qualifiers: &'q Qualifiers,
    pub result: TypeSpecifier,
    pub name: Name,
    pub parameters: Vec<(Qualifiers, Declarator)>,
}

/// The function whose body is being read.
pub(super) struct OpenFunction {
    pub id: FunctionId,
    outer: OuterScope,
    has_return: bool,
    errors_before: usize,
}

impl Checker<'_, '_> {
    pub fn declare_prototype(&mut self, signature: &Signature<'_>) {
        let name = signature.name;
        if !self.is_global() && self.cx.version() != Version::Desktop(110) {
            self.cx.strict_error(
                Code::LocalFunction,
                name.span,
                "a function must be declared outside other functions",
            );
        }
        self.cx.require_construct(Construct::Prototype, name.span);
        let function = self.function(signature);
        let id = match self.twin(name, &function) {
            Some(id) => {
                self.check_agreement(id, &function);
                let twin = &self.functions[id];
                if self.cx.version() == Version::Es(100) && twin.body.is_none() {
                    self.cx.strict(self.redeclaration(name, twin.span));
                }
                id
            }
            None => {
                let id = self.add_function(function);
                self.publish(name, id);
                id
            }
        };
        self.note_mention(name.span, Referent::Function(id), true);
    }

    pub fn begin_function(&mut self, signature: &Signature<'_>) {
        let function = self.function(signature);
        let id = self.define(signature.name, function);
        self.note_mention(signature.name.span, Referent::Function(id), true);
        self.current = Some(OpenFunction {
            id,
            outer: self.open_scope(),
            has_return: false,
            errors_before: self.cx.error_count(),
        });
        for (index, (_, parameter)) in signature.parameters.iter().enumerate() {
            if !self.text(parameter.name).is_empty() {
                self.bind(
                    parameter.name,
                    Meaning::Variable(self.functions[id].parameters[index]),
                );
            } else if self.cx.is_mesa() {
                let message = "this parameter needs a name";
                self.cx
                    .strict_error(Code::Syntax, parameter.name.span, message);
            }
        }
    }

    /// Whether a local variable may hide a parameter.
    pub fn body_has_own_scope(&self) -> bool {
        !self.cx.profile.strict || self.cx.version() == Version::Es(100) && !self.cx.is_webgl()
    }

    pub fn end_function(&mut self, body: Option<StmtId>, end: Span) {
        let Some(current) = self.current.take() else {
            return;
        };
        self.close_scope(current.outer, end);
        self.functions[current.id].body = body;
        let function = &self.functions[current.id];
        if function.result != Types::VOID
            && !current.has_return
            && self.cx.error_count() == current.errors_before
        {
            let message = format!(
                "`{}` never returns its `{}`",
                function.name,
                self.type_name(function.result)
            );
            self.cx.tolerate(
                Diagnostic::error(Code::MissingReturn, function.span, message)
                    .hint("end it with `return` and a value"),
            );
        }
    }

    pub fn leave_function(&mut self, value: Option<ExprId>, keyword: Span) -> StmtKind {
        let Some(current) = &mut self.current else {
            return StmtKind::Return(None);
        };
        current.has_return = true;
        let id = current.id;
        if self.is_in_entry() {
            self.cx.require_construct(Construct::ReturnInStage, keyword);
        }
        let result = self.functions[id].result;
        let returns = |this: &Self| format!("`{}` returns", this.functions[id].name);
        let Some(value) = value else {
            if result != Types::VOID && !self.is_error_type(result) {
                let message = format!(
                    "{} `{}`, but this has no value",
                    returns(self),
                    self.type_name(result)
                );
                self.cx.error(Code::MissingReturn, keyword, message);
            }
            return StmtKind::Return(None);
        };
        if result == Types::VOID && self.ty(value) == result {
            self.cx.strict_error(
                Code::VoidValue,
                self.span(value),
                "a `void` function cannot return a value",
            );
            let parts = [StmtKind::Expr(value), StmtKind::Return(None)]
                .map(|kind| self.statement(kind, keyword));
            return StmtKind::Block(parts.to_vec());
        }
        StmtKind::Return(Some(match self.conversion(self.ty(value), result) {
            Some(_) => self.convert_since(value, result, Since::desktop(420)),
            None => self.coerce(value, result, returns),
        }))
    }

    /// The function that a heading describes, with no body yet.
    fn function(&mut self, signature: &Signature<'_>) -> Function {
        let Signature {
            qualifiers,
            result,
            name,
            ..
        } = *signature;
        self.allow_only(qualifiers, "a function's result", |_| false);
        let parameters = signature.parameters.iter().map(|it| it.1.specifier);
        let mut types = parameters.chain(self.cx.is_mesa().then_some(result));
        if let Some(inline) = types.find(|it| it.defines_struct && self.cx.is_known_compiler()) {
            let message = "a struct must be defined on its own, not in a function's heading";
            self.cx
                .strict_error(Code::NestedStruct, inline.span, message);
        }
        let mut ty = if result.ty == Types::VOID {
            result.ty
        } else {
            self.value_type(result.ty, result.span)
        };
        if !self.is_whole_value(ty, result.span, "returned") {
            ty = Types::ERROR;
        }
        let function = Function {
            name: self.text(name).to_owned(),
            result: ty,
            precision: self.precision_for(qualifiers, result),
            parameters: signature
                .parameters
                .iter()
                .map(|(qualifiers, parameter)| self.parameter(qualifiers, *parameter))
                .collect(),
            body: None,
            span: name.span,
        };
        let is_main = function.name == "main" && !self.cx.reads_whole();
        if is_main && (ty != Types::VOID || !function.parameters.is_empty()) {
            self.cx.error(
                Code::BadMain,
                name.span,
                "`main` must be declared as `void main()`",
            );
        }
        self.check_builtin_clash(&function);
        self.check_grammar_function(name, &function);
        function
    }

    fn parameter(&mut self, qualifiers: &Qualifiers, declarator: Declarator) -> VariableId {
        let direction = match qualifiers.storage {
            Some(Keyword::Out) => Direction::Out,
            Some(Keyword::InOut) => Direction::InOut,
            _ => Direction::In,
        };
        self.allow_only(qualifiers, "this parameter", |qualifier| match qualifier {
            Qualifier::Storage(keyword) => {
                matches!(keyword, Keyword::In | Keyword::Out | Keyword::InOut)
            }
            Qualifier::Const => direction == Direction::In,
            _ => false,
        });
        let span = declarator.name.span;
        let mut variable =
            self.qualified_variable(qualifiers, declarator, Storage::Parameter(direction));
        variable.ty = self.value_type(variable.ty, span);
        variable.declaration = self.cx.sources.join(declarator.specifier.span, span);
        if direction != Direction::In && self.types.summary(variable.ty).has_sampler {
            self.cx.error(
                Code::SamplerAsValue,
                span,
                "a sampler cannot be an `out` or `inout` parameter",
            );
        }
        self.add_variable(variable)
    }

    /// GLSL ES 1.00 lets a shader add overloads to a built-in function, and 3.00 not even that.
    /// On a desktop it may replace one, with the same result.
    fn check_builtin_clash(&mut self, function: &Function) {
        if !self.cx.is_strict_es() && !self.cx.is_mesa() {
            return;
        }
        let version = self.cx.version();
        let types = || function.parameters.iter().map(|&id| self.variables[id].ty);
        let mut builtins = library::overloads(&function.name)
            .iter()
            .filter(|overload| overload.since.holds(version));
        let is_look_up = TextureFunction::named(&function.name).is_some_and(|it| it.is_in(version));
        let clashes = if !version.is_es() {
            builtins.any(|it| it.result != function.result && types().eq(it.parameters.clone()))
                || self.clashes_with_noise(function)
        } else if version.is_modern() {
            // Chromium lets a look-up be overloaded, and even replaced.
            builtins.next().is_some() || is_look_up && !self.cx.is_webgl()
        } else {
            let takes_sampler = types().any(|ty| self.types.summary(ty).has_sampler);
            builtins.any(|overload| types().eq(overload.parameters.iter().copied()))
                || is_look_up && takes_sampler && types().len() > 1 && self.cx.is_webgl()
        };
        if clashes {
            let message = format!("`{}` is a built-in function in {version}", function.name);
            self.cx.strict(
                Diagnostic::error(Code::BuiltinRedefined, function.span, message)
                    .hint("choose another name"),
            );
        }
    }

    /// Desktop GLSL has `noise1` to `noise4`, which take any float vector and give that many numbers.
    fn clashes_with_noise(&self, function: &Function) -> bool {
        let floats = |ty| {
            let shape = self.types.shape(ty);
            shape.filter(|it| it.scalar == Scalar::Float && !it.is_matrix())
        };
        let length = function.name.strip_prefix("noise");
        let result = floats(function.result).map(|it| it.rows.to_string());
        matches!(length, Some("1" | "2" | "3" | "4"))
            && matches!(function.parameters[..], [only] if floats(self.variables[only].ty).is_some())
            && result.as_deref() != length
    }

    /// An earlier declaration with the same name and parameter types.
    fn twin(&mut self, name: Name, function: &Function) -> Option<FunctionId> {
        self.charge(self.overloads.get(&name.symbol)?.len(), name.span);
        let types = |function: &Function| {
            function
                .parameters
                .iter()
                .map(|&id| self.variables[id].ty)
                .collect::<Vec<_>>()
        };
        let wanted = types(function);
        let same = |id: &FunctionId| {
            self.functions[*id]
                .parameters
                .iter()
                .map(|&id| self.variables[id].ty)
                .eq(wanted.iter().copied())
        };
        self.overloads.get(&name.symbol)?.iter().copied().find(same)
    }

    fn add_function(&mut self, function: Function) -> FunctionId {
        self.references.push(References::default());
        self.functions.add(function)
    }

    fn publish(&mut self, name: Name, id: FunctionId) {
        // Godot lets a variable have the name of one of its functions.
        if !(self.cx.reads_whole() && self.cx.is_engine_code(name.span)) {
            self.bind(name, Meaning::Function(id));
        }
        self.overloads.entry(name.symbol).or_default().push(id);
    }

    fn define(&mut self, name: Name, function: Function) -> FunctionId {
        let twin = self.twin(name, &function);
        if let Some(prototype) = twin.filter(|&twin| self.functions[twin].body.is_none()) {
            self.check_agreement(prototype, &function);
            self.functions[prototype] = function;
            return prototype;
        }
        let id = self.add_function(function);
        let Some(twin) = twin else {
            self.publish(name, id);
            return id;
        };
        // When lenient, the user's function takes the place of an engine's.
        let first = self.functions[twin].span;
        let error = self.redeclaration(name, first);
        if !self.involves_engine(name.span, first) {
            self.cx.report(error);
        } else if self.cx.is_engine_code(first) {
            self.cx.strict(error);
            self.overloads
                .entry(name.symbol)
                .or_default()
                .retain(|&other| other != twin);
            self.publish(name, id);
        } else {
            self.cx.strict(error);
        }
        id
    }

    /// Reports where a function differs from its earlier declaration.
    fn check_agreement(&mut self, earlier: FunctionId, function: &Function) {
        let prototype = &self.functions[earlier];
        let pairs = || {
            prototype
                .parameters
                .iter()
                .zip(&function.parameters)
                .map(|(&a, &b)| (&self.variables[a], &self.variables[b]))
        };
        let differs = |code, how: &str| {
            let message = format!("`{}` was declared before with {how}", function.name);
            Diagnostic::error(code, function.span, message).hint_at(prototype.span, "declared here")
        };
        if self.is_error_type(prototype.result) || self.is_error_type(function.result) {
            return;
        }
        if prototype.result != function.result || pairs().any(|(a, b)| a.storage != b.storage) {
            let error = differs(
                Code::PrototypeMismatch,
                "another result, or other `in` and `out` qualifiers",
            );
            self.cx
                .report(error.hint(format!("it must be `{}`", self.spelled_signature(earlier))));
        } else if pairs().any(|(a, b)| a.is_const != b.is_const) {
            self.cx.strict(differs(
                Code::PrototypeMismatch,
                "`const` on other parameters",
            ));
        } else if self.cx.is_strict_es()
            && (prototype.precision != function.precision
                || pairs().any(|(a, b)| a.precision != b.precision))
        {
            let error = differs(
                Code::PrecisionMismatch(Between::Declarations),
                "other precisions",
            );
            let hint = if self.cx.is_engine_code(prototype.span) {
                "the engine declares it ahead of the shader, so a `precision` statement here does not reach that declaration"
            } else {
                "the result and each parameter need the same precision in both"
            };
            self.cx.strict(error.hint(hint));
        }
    }
}
