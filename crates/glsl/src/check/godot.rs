//! Godot's rules, where they are not those of GLSL ES 3.00.

use shadewright_source::{Code, Diagnostic, Span};

use super::scope::Meaning;
use super::{Checker, Name};
use crate::tree::{ExprId, ExprKind, Function, Shape, Storage, Type, Types, UnaryOp, VariableId};
use crate::{Grammar, Stage};

const RENDER_MODES: [&str; 10] = [
    "blend_mix",
    "blend_add",
    "blend_sub",
    "blend_mul",
    "blend_premul_alpha",
    "blend_disabled",
    "unshaded",
    "light_only",
    "skip_vertex_transform",
    "world_vertex_coords",
];

/// The built-in names that any function may use.
const EVERYWHERE: [&str; 4] = ["TIME", "PI", "TAU", "E"];

impl Checker<'_, '_> {
    /// Whether the user wrote some text, in Godot's grammar.
    fn is_godot_code(&self, span: Span) -> bool {
        self.cx.profile.grammar != Grammar::Glsl && !self.cx.is_engine_code(span)
    }

    fn entry_name(&self) -> &'static str {
        match self.cx.stage {
            Stage::Vertex => "vertex",
            Stage::Fragment => "fragment",
        }
    }

    fn is_in_entry(&self) -> bool {
        self.is_in(self.entry_name())
    }

    /// Under a strict profile, refuses something that GLSL has and Godot does not.
    pub fn godot_lacks(&mut self, span: Span, what: &str, hint: &str) {
        if self.cx.profile.strict && self.is_godot_code(span) {
            let message = format!("{} does not have {what}", self.cx.language());
            self.cx
                .strict(Diagnostic::error(Code::NotInGodot, span, message).hint(hint));
        }
    }

    pub fn require_godot_4(&mut self, span: Span, what: &str) {
        if self.cx.profile.grammar == Grammar::Godot3 {
            self.godot_lacks(span, what, "that needs Godot 4");
        }
    }

    /// Notes the start of something that stands outside functions.
    pub fn begin_global(&mut self, start: Span, is_shader_type: bool) {
        if !self.is_godot_code(start) || std::mem::replace(&mut self.user_has_begun, true) {
            return;
        }
        // The vertex stage sees only a part of the text.
        if !is_shader_type && self.cx.stage == Stage::Fragment {
            let message = "a Godot shader starts by saying its type";
            let place = self.cx.sources.outermost(start);
            let line = "shader_type canvas_item;\n\n".to_owned();
            self.cx.tolerate(
                Diagnostic::error(Code::ShaderType, place, message)
                    .fix("add `shader_type canvas_item;`", [(place.before(), line)]),
            );
        }
    }

    pub fn shader_type(&mut self, name: Name) {
        let error = match self.text(name) {
            "canvas_item" => return,
            other @ ("spatial" | "particles" | "sky" | "fog" | "texture_blit") => {
                let message = format!("Godot's `{other}` shaders are not supported");
                Diagnostic::error(Code::Unsupported, name.span, message)
                    .hint("of Godot's shaders, only the 2D kind, `canvas_item`, can be drawn")
            }
            other => {
                let message = format!("there is no shader type `{other}`");
                Diagnostic::error(Code::ShaderType, name.span, message)
                    .hint("a 2D shader's type is `canvas_item`")
            }
        };
        self.cx.halt(error);
    }

    pub fn render_mode(&mut self, name: Name) {
        let text = self.text(name).to_owned();
        match text.as_str() {
            "light_only" => self.warn_of_lights(name.span, "`light_only`"),
            "world_vertex_coords" => self.require_godot_4(name.span, "`world_vertex_coords`"),
            known if RENDER_MODES.contains(&known) => {}
            _ => {
                let message = format!("a `canvas_item` shader has no render mode `{text}`");
                let error = Diagnostic::error(Code::RenderMode, name.span, message);
                return self.cx.report(error.suggest(&text, RENDER_MODES));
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
    pub(super) fn check_godot_use(&mut self, id: VariableId, name: Name) {
        if !self.is_godot_code(name.span) {
            return;
        }
        let (variable, entry) = (&self.variables[id], self.entry_name());
        if variable.builtin.is_some() {
            let hint = "use its own names, such as `FRAGCOORD` and `COLOR`";
            self.godot_lacks(name.span, "GLSL's `gl_` variables", hint);
            return;
        }
        if !self.cx.is_engine_code(variable.span) || EVERYWHERE.contains(&variable.name.as_str()) {
            return;
        }
        if variable.name == "SCREEN_TEXTURE" && self.cx.profile.grammar == Grammar::Godot4 {
            let message = "Godot 4 has no `SCREEN_TEXTURE` of its own";
            self.cx.tolerate(Diagnostic::error(Code::NotInGodot, name.span, message).hint(
                "declare `uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap;`",
            ));
        } else if !self.is_in_entry() {
            let message = format!("Godot has `{}` only inside `{entry}()`", variable.name);
            self.cx.tolerate(
                Diagnostic::error(Code::NotInGodot, name.span, message)
                    .hint("pass it to this function as a parameter"),
            );
        }
    }

    pub(super) fn check_godot_variable(&mut self, id: VariableId, name: Name) {
        let hidden = self.bindings.get(name.symbol);
        if hidden.is_some_and(|binding| matches!(binding.meaning, Meaning::Variable(_)))
            && self.rival(name.symbol).is_none()
            && self.cx.profile.grammar == Grammar::Godot3
        {
            self.godot_lacks(name.span, "variables that hide others", "rename it");
        }
        let variable = &self.variables[id];
        let is_struct = matches!(
            self.types[self.types.innermost(variable.ty)],
            Type::Struct(_)
        );
        if variable.storage == Storage::Global && !variable.is_const {
            let hint = "make it `const`, a `uniform` or a `varying`, or declare it in a function";
            self.godot_lacks(variable.span, "global variables", hint);
        } else if variable.storage == Storage::Uniform && is_struct {
            let hint = "declare a uniform for each of its fields";
            self.godot_lacks(variable.span, "uniforms that are structs", hint);
        }
    }

    pub(super) fn check_godot_function(&mut self, name: Name, function: &Function) {
        if !self.is_godot_code(name.span) {
            return;
        }
        let is_plain = function.result == Types::VOID && function.parameters.is_empty();
        if !is_plain && matches!(self.text(name), "vertex" | "fragment") {
            let message = format!("`{0}` must be declared as `void {0}()`", function.name);
            self.cx.error(Code::EntryPoint, name.span, message);
        } else if self.overloads.contains_key(&name.symbol) {
            self.require_godot_4(name.span, "two functions of one name");
        }
    }

    pub fn check_godot_type(&mut self, ty: Type, span: Span) {
        if matches!(ty, Type::Numeric(shape) if shape.is_matrix() && shape.rows != shape.columns) {
            let hint = "use `mat2`, `mat3` or `mat4`";
            self.godot_lacks(span, "matrices that are not square", hint);
        }
    }

    pub(super) fn check_godot_return(&mut self, keyword: Span) {
        if self.is_in_entry() {
            let what = format!("`return` in `{}()`", self.entry_name());
            self.godot_lacks(keyword, &what, "put the rest of the function in an `else`");
        }
    }

    /// Godot has only some of GLSL's ways to make a vector or a matrix.
    pub(super) fn check_godot_constructor(
        &mut self,
        shape: Shape,
        arguments: &[ExprId],
        span: Span,
    ) {
        if !self.cx.profile.strict || !self.is_godot_code(span) {
            return;
        }
        let parts: Vec<_> = arguments.iter().filter_map(|&id| self.shape(id)).collect();
        let given: usize = parts.iter().map(|part| part.components()).sum();
        let is_foreign = |(&argument, part): (&ExprId, &Shape)| {
            part.scalar != shape.scalar && !self.is_literal(argument)
        };
        let (what, hint) = if shape.is_matrix() {
            let is_column = |part: &Shape| *part == Shape::vector(shape.scalar, shape.rows);
            if given == 1 || parts[0].is_matrix() || parts.iter().all(is_column) {
                return;
            }
            (
                "matrices made from loose numbers",
                "give it columns, as in `mat2(vec2(a, b), vec2(c, d))`",
            )
        } else if given > shape.components() {
            (
                "constructors that drop components",
                "pick the components to keep, as with `.xyz`",
            )
        } else if (parts.len() > 1 || given < shape.components())
            && arguments.iter().zip(&parts).any(is_foreign)
        {
            (
                "vectors made from numbers of another type",
                "convert each one first, as with `float(...)`",
            )
        } else {
            return;
        };
        self.godot_lacks(span, what, hint);
    }

    fn is_literal(&self, value: ExprId) -> bool {
        let value = match self.expressions[value].kind {
            ExprKind::Unary(UnaryOp::Negate, inner) => inner,
            _ => value,
        };
        matches!(self.expressions[value].kind, ExprKind::Literal(_))
    }

    /// Godot turns a literal into another type where it is an argument or a uniform's value.
    pub(super) fn godot_converts(&self, value: ExprId) -> bool {
        self.cx.profile.grammar != Grammar::Glsl && self.is_literal(value)
    }
}
