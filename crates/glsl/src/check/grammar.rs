//! The rules of an engine's own [`Grammar`], where they are not those of GLSL ES 3.00.

use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Name};
use crate::grammar::{Construct, Grammar};
use crate::profile::Since;
use crate::tree::{
    BinaryOp, ExprId, ExprKind, Function, Shape, Storage, Type, Types, UnaryOp, VariableId,
};
use crate::{Meaning, Stage};

impl Checker<'_, '_> {
    /// The engine's grammar, if the user wrote some text in it.
    fn grammar_at(&self, span: Span) -> Option<&'static Grammar> {
        self.cx
            .profile
            .grammar
            .filter(|_| !self.cx.is_engine_code(span))
    }

    fn entry_name(&self) -> &'static str {
        match self.cx.stage {
            Stage::Vertex => "vertex",
            Stage::Fragment => "fragment",
        }
    }

    pub(super) fn is_in_entry(&self) -> bool {
        self.is_in(self.entry_name())
    }

    /// Notes the start of something that stands outside functions.
    pub fn begin_global(&mut self, start: Span, is_shader_type: bool) {
        let Some(grammar) = self.grammar_at(start) else {
            return;
        };
        let is_first = !std::mem::replace(&mut self.user_has_begun, true);
        // The vertex stage sees only a part of the text.
        if is_first && !is_shader_type && self.cx.stage == Stage::Fragment {
            let message = "a Godot shader starts by saying its type";
            let place = self.cx.sources.outermost(start);
            let line = format!("shader_type {};", grammar.shader_type);
            self.cx.tolerate(
                Diagnostic::error(Code::ShaderType, place, message)
                    .fix(format!("add `{line}`"), [(place.before(), line + "\n\n")]),
            );
        }
    }

    pub fn shader_type(&mut self, grammar: &Grammar, name: Name) {
        let (given, drawn) = (self.text(name), grammar.shader_type);
        let error = if given == drawn {
            return;
        } else if grammar.other_shader_types.contains(&given) {
            let message = format!("Godot's `{given}` shaders are not supported");
            Diagnostic::error(Code::Unsupported, name.span, message).hint(format!(
                "of Godot's shaders, only the 2D kind, `{drawn}`, can be drawn"
            ))
        } else {
            let message = format!("there is no shader type `{given}`");
            Diagnostic::error(Code::ShaderType, name.span, message)
                .hint(format!("a 2D shader's type is `{drawn}`"))
        };
        self.cx.derail(error);
    }

    pub fn render_mode(&mut self, grammar: &Grammar, name: Name) {
        let text = self.text(name).to_owned();
        match text.as_str() {
            "light_only" => self.warn_of_lights(name.span, "`light_only`"),
            known if grammar.render_modes.contains(&known) => {}
            later if grammar.later_render_modes.contains(&later) => {
                let what = format!("`{later}`");
                let advice = "that needs a later release";
                self.cx
                    .advise(Code::NotInGodot, Since::NEVER, name.span, &what, advice);
            }
            _ => {
                let message = format!(
                    "a `{}` shader has no render mode `{text}`",
                    grammar.shader_type
                );
                let error = Diagnostic::error(Code::RenderMode, name.span, message);
                let known = grammar.render_modes.iter().copied();
                return self.cx.report(error.suggest(&text, known));
            }
        }
        self.annotations.render_modes.push(text);
    }

    pub fn has_render_mode(&mut self, name: Name) -> ExprId {
        let modes = &self.annotations.render_modes;
        self.boolean(modes.iter().any(|mode| mode == self.text(name)), name.span)
    }

    pub fn warn_of_lights(&mut self, span: Span, what: &str) {
        let message = format!("{what} is not supported, so it is left out");
        self.cx.warn(
            Diagnostic::warning(Code::Unsupported, span, message)
                .hint("there are no 2D lights here; the picture is what `fragment()` draws"),
        );
    }

    /// Godot's built-in variables are declared as globals, but belong to the function that it calls.
    pub(super) fn check_stage_variable(&mut self, id: VariableId, name: Name) {
        let Some(grammar) = self.grammar_at(name.span) else {
            return;
        };
        let (variable, entry) = (&self.variables[id], self.entry_name());
        if variable.builtin.is_some() {
            return self
                .cx
                .require_construct(Construct::GlslVariable, name.span);
        }
        if !self.cx.is_engine_code(variable.span)
            || grammar.everywhere.contains(&variable.name.as_str())
        {
            return;
        }
        if let Some(&(old, advice)) = grammar.retired.iter().find(|it| it.0 == variable.name) {
            let message = format!("{} has no `{old}` of its own", grammar.title);
            self.cx
                .tolerate(Diagnostic::error(Code::NotInGodot, name.span, message).hint(advice));
        } else if !self.is_in_entry() {
            let message = format!("Godot has `{}` only inside `{entry}()`", variable.name);
            self.cx.tolerate(
                Diagnostic::error(Code::NotInGodot, name.span, message)
                    .hint("pass it to this function as a parameter"),
            );
        }
    }

    pub(super) fn check_grammar_keyword(&mut self, name: Name) {
        let text = self.text(name);
        if let Some(grammar) = self.grammar_at(name.span).filter(|it| it.is_keyword(text)) {
            let message = format!("`{text}` is a keyword in {}", grammar.title);
            self.cx
                .strict(Diagnostic::error(Code::NotInGodot, name.span, message).hint("rename it"));
        }
    }

    /// Checks a variable that is about to hide one of an outer scope.
    pub(super) fn check_shadowing(&mut self, name: Name, meaning: Meaning) {
        let hidden = self
            .bindings
            .get(name.symbol)
            .filter(|_| self.rival(name.symbol).is_none());
        let (Some(grammar), Meaning::Variable(new), Some(Meaning::Variable(old))) = (
            self.grammar_at(name.span),
            meaning,
            hidden.map(|it| it.meaning),
        ) else {
            return;
        };
        let (new, old) = (&self.variables[new], &self.variables[old]);
        let construct = match old.storage {
            Storage::Local | Storage::Parameter(_) => Construct::HiddenLocal,
            _ if !self.cx.is_engine_code(old.span) => Construct::HiddenGlobal,
            _ if new.storage != Storage::Local || self.is_in_entry() => Construct::HiddenGlobal,
            _ if grammar.everywhere.contains(&old.name.as_str()) => Construct::HiddenConstant,
            _ => return,
        };
        self.cx.require_construct(construct, name.span);
    }

    pub(super) fn check_grammar_variable(&mut self, id: VariableId) {
        let variable = &self.variables[id];
        let construct = match (
            variable.storage,
            self.types[self.types.innermost(variable.ty)],
        ) {
            (Storage::Global, _) if !variable.is_const => Construct::GlobalVariable,
            (Storage::Uniform, Type::Struct(_)) => Construct::StructUniform,
            _ => return,
        };
        self.cx.require_construct(construct, variable.span);
    }

    pub(super) fn check_grammar_function(&mut self, name: Name, function: &Function) {
        if self.grammar_at(name.span).is_none() {
            return;
        }
        let is_plain = function.result == Types::VOID && function.parameters.is_empty();
        let types = function.parameters.iter().map(|&id| self.variables[id].ty);
        let mut types = types.chain([function.result]);
        if !is_plain && matches!(self.text(name), "vertex" | "fragment") {
            let message = format!("`{0}` must be declared as `void {0}()`", function.name);
            self.cx.error(Code::EntryPoint, name.span, message);
        } else if types.any(|ty| matches!(self.types[ty], Type::Array { .. })) {
            self.cx
                .require_construct(Construct::ArrayParameter, name.span);
        } else if self.overloads.contains_key(&name.symbol) {
            self.cx.require_construct(Construct::Overload, name.span);
        }
    }

    pub fn check_grammar_type(&mut self, ty: Type, span: Span) {
        let construct = match ty {
            Type::Numeric(shape) if shape.is_matrix() && shape.rows != shape.columns => {
                Construct::UnevenMatrix
            }
            Type::Sampler(sampler) if sampler.shadow => Construct::ShadowSampler,
            _ => return,
        };
        self.cx.require_construct(construct, span);
    }

    pub fn check_grammar_operator(
        &mut self,
        left: ExprId,
        op: BinaryOp,
        span: Span,
        right: ExprId,
    ) {
        let rows = |side| self.shape(side).map(|shape| shape.rows);
        let construct = match op {
            BinaryOp::Xor => Construct::LogicalXor,
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor if rows(left) != rows(right) => {
                Construct::ScalarBits
            }
            _ => return,
        };
        self.cx.require_construct(construct, span);
    }

    /// Godot has only some of GLSL's ways to make a vector or a matrix.
    pub(super) fn check_grammar_constructor(
        &mut self,
        shape: Shape,
        arguments: &[ExprId],
        span: Span,
    ) {
        if !self.cx.profile.strict || self.grammar_at(span).is_none() {
            return;
        }
        let parts: Vec<_> = arguments.iter().filter_map(|&id| self.shape(id)).collect();
        let given: usize = parts.iter().map(|part| part.components()).sum();
        let is_foreign = |(&argument, part): (&ExprId, &Shape)| {
            part.scalar != shape.scalar && !self.is_literal(argument)
        };
        let construct = if shape.is_matrix() {
            let is_column = |part: &Shape| *part == Shape::vector(shape.scalar, shape.rows);
            if given == 1 || parts[0].is_matrix() || parts.iter().all(is_column) {
                return;
            }
            Construct::LooseMatrix
        } else if given > shape.components() {
            Construct::DroppedComponents
        } else if (parts.len() > 1 || given < shape.components())
            && arguments.iter().zip(&parts).any(is_foreign)
        {
            Construct::MixedVector
        } else {
            return;
        };
        self.cx.require_construct(construct, span);
    }

    fn is_literal(&self, value: ExprId) -> bool {
        let value = match self.expressions[value].kind {
            ExprKind::Unary(UnaryOp::Negate, inner) => inner,
            _ => value,
        };
        matches!(self.expressions[value].kind, ExprKind::Literal(_))
    }

    /// Godot turns a literal into another type where it is an argument or a uniform's value.
    pub(super) fn grammar_converts(&self, value: ExprId) -> bool {
        self.cx.profile.grammar.is_some() && self.is_literal(value)
    }
}
