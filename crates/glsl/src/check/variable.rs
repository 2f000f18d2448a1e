//! Declarations of variables.

use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Declarator, Name, Qualifier, Qualifiers, TypeSpecifier};
use crate::lex::Keyword;
use crate::profile::Since;
use crate::tree::{
    ExprId, ExprKind, Interpolation, Scalar, Storage, Type, TypeId, Types, Variable, VariableId,
};
use crate::{Meaning, Referent, Stage, Version, limits};

impl Checker<'_, '_> {
    pub(super) fn plain_variable(&self, name: Name, ty: TypeId, storage: Storage) -> Variable {
        Variable {
            name: self.text(name).to_owned(),
            ty,
            storage,
            precision: None,
            is_const: false,
            initialiser: None,
            value: None,
            builtin: None,
            location: None,
            interpolation: Interpolation::default(),
            invariant: false,
            block: None,
            used: false,
            span: name.span,
            declaration: name.span,
        }
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> VariableId {
        self.count_scalars(variable.ty, variable.span);
        self.check_webgl_size(&variable);
        let is_global = !matches!(variable.storage, Storage::Local | Storage::Parameter(_));
        // GLSL's own are added where they are first used.
        let is_declared = !variable.name.is_empty() && !variable.name.starts_with("gl_");
        let id = self.variables.add(variable);
        if is_declared {
            self.note_mention(self.variables[id].span, Referent::Variable(id), true);
        }
        if is_global {
            self.globals.push(id);
        }
        id
    }

    pub(super) fn count_scalars(&mut self, ty: TypeId, span: Span) {
        self.scalars += self.types.scalars(ty);
        if self.scalars > limits::SCALARS {
            self.halt_too_many_scalars(span);
        }
    }

    /// A type with no name after it, as in `struct Light { ... };`.
    pub fn declare_nothing(&mut self, specifier: TypeSpecifier) {
        if self.is_unsized(specifier.ty) {
            self.cx.strict(self.missing_size(specifier.span));
        }
    }

    pub fn end_declaration(&mut self, variables: &[VariableId], span: Span) {
        for &id in variables {
            let variable = &mut self.variables[id];
            if variable.declaration == variable.span {
                variable.declaration = span;
            }
        }
    }

    pub fn declare_variable(
        &mut self,
        qualifiers: &Qualifiers,
        declarator: Declarator,
        initialiser: Option<ExprId>,
    ) -> VariableId {
        let name = declarator.name;
        if let Some(id) = self.redeclared_builtin(qualifiers, name) {
            return id;
        }
        let storage = self.storage(qualifiers);
        let mut variable = self.qualified_variable(qualifiers, declarator, storage);
        variable.ty = self.variable_type(declarator, storage, initialiser);
        self.check_interface_type(&mut variable);
        let specifier = declarator.specifier;
        if self.cx.is_webgl()
            && initialiser.is_none()
            && matches!(self.types[specifier.ty], Type::Array { .. })
        {
            let what = "sizes after a type; put it after the name";
            self.cx.require(Since::MODERN, specifier.span, what);
        }
        if storage == Storage::Uniform && variable.location.is_some() {
            self.cx
                .require(Since::both(310, 430), name.span, "locations for uniforms");
        }
        match initialiser {
            Some(value) => self.initialise(&mut variable, value),
            None if variable.is_const => {
                self.cx.error(
                    Code::MissingInitialiser,
                    name.span,
                    format!("the constant `{}` needs a value", variable.name),
                );
                variable.ty = Types::ERROR;
            }
            None => {}
        }
        if let Some(id) = self.merge_with_twin(name, &variable) {
            self.note_mention(name.span, Referent::Variable(id), true);
            return id;
        }
        let is_unsized = self.is_unsized(variable.ty);
        let id = self.add_variable(variable);
        self.note_constant(id);
        if is_unsized {
            self.implied_lengths.insert(id, 1);
        }
        self.bind(name, Meaning::Variable(id));
        id
    }

    /// Declares a variable whose declaration broke off after its name, and says no more about it.
    pub fn declare_unfinished(&mut self, qualifiers: &Qualifiers, declarator: Declarator) {
        let was_muted = std::mem::replace(&mut self.cx.muted, true);
        let value = self.invalid(declarator.name.span);
        self.declare_variable(qualifiers, declarator, Some(value));
        self.cx.muted = was_muted;
    }

    pub(super) fn qualified_variable(
        &mut self,
        qualifiers: &Qualifiers,
        declarator: Declarator,
        storage: Storage,
    ) -> Variable {
        let usual = self.precision_for(qualifiers, declarator.specifier);
        // Godot writes `highp` on a uniform that has no precision, so that its stages agree.
        let is_raised = storage == Storage::Uniform
            && qualifiers.precision.is_none()
            && self.cx.profile.grammar.is_some();
        Variable {
            precision: usual.map(|own| {
                if is_raised {
                    crate::tree::Precision::High
                } else {
                    own
                }
            }),
            is_const: qualifiers.has(Qualifier::Const)
                && matches!(
                    storage,
                    Storage::Local | Storage::Global | Storage::Parameter(_)
                ),
            location: qualifiers.layout.location,
            interpolation: qualifiers.interpolation.unwrap_or_default(),
            invariant: qualifiers.has(Qualifier::Invariant),
            ..self.plain_variable(declarator.name, declarator.ty, storage)
        }
    }

    /// Desktop GLSL lets a shader declare a `gl_` variable again.
    pub(super) fn redeclared_builtin(
        &mut self,
        qualifiers: &Qualifiers,
        name: Name,
    ) -> Option<VariableId> {
        let allowed = self.is_global() && qualifiers.storage.is_some() && !self.cx.is_strict_es();
        let id = allowed.then(|| self.predeclared(name))??;
        self.variables[id].invariant |= qualifiers.has(Qualifier::Invariant);
        Some(id)
    }

    /// The same uniform or varying, declared by both the engine and the user, is one variable.
    fn merge_with_twin(&mut self, name: Name, variable: &Variable) -> Option<VariableId> {
        let Meaning::Variable(id) = self.rival(name.symbol)?.meaning else {
            return None;
        };
        let twin = &self.variables[id];
        let is_interface = matches!(
            variable.storage,
            Storage::Uniform | Storage::Input | Storage::Output
        );
        if !is_interface || (twin.storage, twin.ty) != (variable.storage, variable.ty) {
            return None;
        }
        let error = self.redeclaration(name, twin.span);
        if self.involves_engine(name.span, twin.span) {
            self.cx.strict(error);
        } else {
            self.cx.tolerate(error);
        }
        if variable.initialiser.is_some() {
            let twin = &mut self.variables[id];
            (twin.initialiser, twin.value) = (variable.initialiser, variable.value.clone());
        }
        Some(id)
    }

    /// Where a variable or block lives. Reports the qualifiers that do not suit that.
    pub(super) fn storage(&mut self, qualifiers: &Qualifiers) -> Storage {
        let is_vertex = self.cx.stage == Stage::Vertex;
        let (storage, what) = match qualifiers.storage {
            _ if !self.is_global() => (Storage::Local, "a variable inside a function"),
            Some(Keyword::Uniform) => (Storage::Uniform, "a uniform"),
            Some(Keyword::Varying) if is_vertex => (Storage::Output, "a varying"),
            Some(Keyword::Attribute) if !is_vertex => {
                (Storage::Input, "an input of the fragment stage")
            }
            Some(Keyword::Varying | Keyword::Attribute | Keyword::In) => {
                (Storage::Input, "this input")
            }
            Some(Keyword::Out) => (Storage::Output, "this output"),
            _ => (Storage::Global, "a global variable"),
        };
        let (version, is_varying) = (self.cx.version(), self.is_varying(storage));
        let is_private = matches!(storage, Storage::Local | Storage::Global);
        self.allow_only(qualifiers, what, |qualifier| match qualifier {
            Qualifier::Const => is_private,
            Qualifier::Storage(keyword) => {
                !is_private && (keyword != Keyword::Attribute || is_vertex)
            }
            Qualifier::Layout => !is_private,
            Qualifier::Invariant => {
                storage == Storage::Output || is_varying && !matches!(version, Version::Es(300..))
            }
            _ => is_varying,
        });
        if let Some(keyword) = qualifiers.storage.filter(|_| !is_private)
            && let Some(span) = qualifiers.span(Qualifier::Storage(keyword))
        {
            self.require_storage(keyword, span);
        }
        storage
    }

    fn require_storage(&mut self, keyword: Keyword, span: Span) {
        match keyword {
            Keyword::In | Keyword::Out => {
                self.cx
                    .require(Since::MODERN, span, "`in` and `out` variables")
            }
            Keyword::Attribute | Keyword::Varying
                if matches!(self.cx.version(), Version::Es(300..))
                    && self.cx.profile.grammar.is_none() =>
            {
                let is_output = keyword == Keyword::Varying && self.cx.stage == Stage::Vertex;
                let new = if is_output { "out" } else { "in" };
                let (code, what) = (
                    Code::NotInVersion(Feature::Other),
                    "`attribute` and `varying`",
                );
                if let Some(error) = self.cx.unavailable(code, Since::NEVER, span, what) {
                    self.cx
                        .strict(error.fix(format!("write `{new}`"), [(span, new.to_owned())]));
                }
            }
            _ => {}
        }
    }

    pub(super) fn is_varying(&self, storage: Storage) -> bool {
        storage
            == if self.cx.stage == Stage::Vertex {
                Storage::Output
            } else {
                Storage::Input
            }
    }

    fn variable_type(
        &mut self,
        declarator: Declarator,
        storage: Storage,
        initialiser: Option<ExprId>,
    ) -> TypeId {
        let (ty, span) = (declarator.ty, declarator.name.span);
        if self.types.summary(ty).has_sampler && storage != Storage::Uniform {
            let error = Diagnostic::error(
                Code::SamplerAsValue,
                span,
                "a sampler must be a uniform or a parameter",
            );
            self.cx
                .report(error.hint("put `uniform` before it, outside any function"));
            return Types::ERROR;
        }
        let Type::Array { element, length: 0 } = self.types[ty] else {
            return self.value_type(ty, span);
        };
        let Some(value) = initialiser else {
            if self.cx.is_strict_es() {
                self.cx.strict(self.missing_size(span));
            }
            return ty;
        };
        match self.types[self.ty(value)] {
            Type::Array { length, .. } => self.sized_array(element, length, span),
            _ => {
                self.coerce(value, ty, |this| {
                    format!("`{}` is", this.text(declarator.name))
                });
                Types::ERROR
            }
        }
    }

    fn initialise(&mut self, variable: &mut Variable, value: ExprId) {
        let span = self.span(value);
        let value = match variable.storage {
            Storage::Uniform => self.adopt_literal(value, variable.ty),
            _ => value,
        };
        let value = self.coerce(value, variable.ty, |_| format!("`{}` is", variable.name));
        variable.initialiser = Some(value);
        if self.is_error(value) || self.is_error_type(variable.ty) {
            if variable.is_const {
                variable.ty = Types::ERROR;
            }
            return;
        }
        if !matches!(self.expressions[value].kind, ExprKind::Construct(_)) {
            self.is_whole_value(variable.ty, span, "assigned");
        }
        if variable.is_const || variable.storage == Storage::Uniform {
            variable.value = self.evaluate(value);
        }
        match variable.storage {
            Storage::Input | Storage::Output => {
                let error = Diagnostic::error(
                    Code::BadInitialiser,
                    span,
                    "an input or output cannot have an initial value",
                );
                self.cx.tolerate(error.hint("assign it in `main`"));
                variable
                    .initialiser
                    .take_if(|_| variable.storage == Storage::Input);
            }
            Storage::Uniform if !self.is_constant(value) => self
                .cx
                .report(self.not_constant(value, "a uniform's initial value")),
            Storage::Uniform if self.cx.lacks(Since::desktop(120)) => {
                let (code, what) = (Code::UniformInitialiser, "initial values for uniforms");
                let advice = "remove it, and send that value from the game";
                self.cx
                    .advise(code, Since::desktop(120), span, what, advice);
            }
            _ if self.is_constant(value) || self.cx.reads_whole() => {}
            _ if variable.is_const && self.cx.lacks(Since::desktop(420)) => {
                self.cx.strict(
                    self.not_constant(value, "the value of a `const`")
                        .hint("or remove `const`"),
                );
            }
            Storage::Global if self.suits_webgl_global(value) => {}
            Storage::Global if self.cx.lacks(Since::desktop(120)) => {
                let message = format!(
                    "in {}, a global's initial value must be a constant",
                    self.cx.version()
                );
                self.cx.strict(
                    Diagnostic::error(Code::GlobalInitialiser, span, message)
                        .hint("assign it in a function"),
                );
            }
            _ => {}
        }
    }

    /// Checks what an input or output holds, and makes a varying of integers flat.
    pub(super) fn check_interface_type(&mut self, variable: &mut Variable) {
        let (storage, span) = (variable.storage, variable.span);
        let is_interface = matches!(storage, Storage::Input | Storage::Output);
        if !is_interface || self.is_error_type(variable.ty) || self.cx.reads_whole() {
            return;
        }
        let (summary, version) = (self.types.summary(variable.ty), self.cx.version());
        let innermost = self.types.innermost(variable.ty);
        let (shape, is_array) = (self.types.shape(innermost), innermost != variable.ty);
        // glslang leaves integers to the driver.
        let is_float = shape.is_some_and(|it| it.scalar == Scalar::Float || self.cx.is_mesa());
        let is_old = !version.is_modern();
        let (what, is_impossible, is_refused) = if self.is_varying(storage) {
            let is_nested = version.is_es() && summary.depth > 1;
            ("a varying", false, is_old && !is_float || is_nested)
        } else if storage == Storage::Input {
            (
                "an attribute",
                shape.is_none(),
                is_old && !is_float || is_array && !Since::desktop(150).holds(version),
            )
        } else {
            (
                "a fragment stage's output",
                shape.is_none_or(|shape| shape.is_matrix()) || summary.depth > 1,
                false,
            )
        };
        if is_impossible || is_refused || summary.has_bool {
            let message = format!(
                "in {version}, {what} cannot be `{}`",
                self.type_name(variable.ty)
            );
            let error = Diagnostic::error(Code::InterfaceType, span, message);
            if is_impossible {
                self.cx.report(error)
            } else {
                self.cx.strict(error)
            }
        }
        if self.is_varying(storage)
            && (summary.has_integer || summary.has_bool)
            && variable.interpolation != Interpolation::Flat
        {
            if !is_old && variable.block.is_none() && (version.is_es() || storage == Storage::Input)
            {
                let error =
                    Diagnostic::error(Code::InterfaceType, span, "integers cannot be interpolated");
                self.cx
                    .strict(error.hint("put `flat` before the declaration"));
            }
            variable.interpolation = Interpolation::Flat;
        }
        if variable.location.is_some() && self.is_varying(storage) {
            self.cx
                .require(Since::both(310, 410), span, "locations for varyings");
        }
    }

    pub fn make_invariant(&mut self, name: Name) {
        let Some(id) = self.find_variable(name) else {
            return self.undeclared(name, super::name::Role::Variable);
        };
        self.mention(name.span, Referent::Variable(id));
        let storage = self.variables[id].storage;
        let suits = storage == Storage::Output
            || self.is_varying(storage) && !matches!(self.cx.version(), Version::Es(300..));
        if !suits || !self.is_global() {
            self.cx.strict_error(
                Code::BadQualifier,
                name.span,
                "only an output can be made `invariant`, and outside any function",
            );
        }
        let mut earlier = self.references.iter().flat_map(|it| &it.variables);
        if self.cx.is_mesa() && !self.variables[id].invariant && earlier.any(|&it| it == id) {
            let message = "this is in use already, so it cannot be made `invariant`";
            self.cx.strict_error(Code::BadQualifier, name.span, message);
        }
        self.variables[id].invariant = true;
    }

    /// Turns the initialiser of a loop's condition into an assignment, to be made on every pass.
    pub fn initialiser_as_assignment(&mut self, id: VariableId) -> Option<ExprId> {
        let value = self.variables[id].initialiser.take()?;
        (self.variables[id].is_const, self.variables[id].value) = (false, None);
        let span = self.variables[id].span;
        let target = self.reference(id, span);
        Some(self.assign(target, None, span, value))
    }
}
