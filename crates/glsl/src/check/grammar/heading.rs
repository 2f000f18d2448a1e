//! `shader_type`, `render_mode`, `stencil_mode` and `group_uniforms`.

use shadewright_source::facts::Undrawn;
use shadewright_source::{Code, Diagnostic, Span};

use crate::Stage;
use crate::check::{Checker, Name};
use crate::grammar::{Construct, Grammar, lists};
use crate::profile::Since;
use crate::tree::{ExprId, Storage, VariableId};

#[derive(Default)]
pub(super) struct Heading {
    /// The lists that a mode has been taken from.
    modes: Vec<&'static str>,
    has_stencil_value: bool,
    /// The name of the group of uniforms that is open, and of its subgroup.
    group: Vec<String>,
}

impl Checker<'_, '_> {
    pub(super) fn check_heading_place(&mut self, start: Span, is_first: bool, is_type: bool) {
        // The vertex stage sees only a part of the text.
        if is_first == is_type || self.cx.stage == Stage::Vertex {
            return;
        }
        let place = self.cx.sources.outermost(start);
        let message = "a Godot shader starts by saying its type";
        let error = Diagnostic::error(Code::ShaderType, place, message);
        match self.shader_type().filter(|_| is_first) {
            Some(usual) => {
                let line = format!("shader_type {};", usual.name);
                let edit = (place.before(), format!("{line}\n\n"));
                self.cx.tolerate(error.fix(format!("add `{line}`"), [edit]));
            }
            None => self
                .cx
                .strict(error.hint("say it once, before anything else")),
        }
    }

    pub fn set_shader_type(&mut self, grammar: &'static Grammar, name: Name) {
        let (given, drawn) = (self.text(name), grammar.shader_types[0].name);
        let found = grammar.shader_types.iter().find(|it| it.name == given);
        let error = if found.is_none() {
            let message = format!("{} has no shader type `{given}`", grammar.title);
            Diagnostic::error(Code::ShaderType, name.span, message)
                .suggest(given, grammar.shader_types.iter().map(|it| it.name))
                .hint(format!("a 2D shader's type is `{drawn}`"))
        } else if given != drawn && !self.cx.reads_whole() {
            let message = format!("Godot's `{given}` shaders are not supported");
            let hint = format!("only the 2D kind, `{drawn}`, can be drawn; `check` reads them all");
            Diagnostic::error(Code::NotDrawn(Undrawn::Kind), name.span, message).hint(hint)
        } else {
            return self.reading.shader_type = found;
        };
        self.cx.derail(error);
    }

    pub fn render_mode(&mut self, grammar: &Grammar, name: Name) {
        let text = self.text(name).to_owned();
        let known = self.shader_type().map_or(&[][..], |it| it.render_modes);
        if lists(grammar.later_render_modes, &text) && !known.contains(&text.as_str()) {
            let (what, advice) = (format!("`{text}`"), "that needs a later release");
            self.cx
                .advise(Code::NotInGodot, Since::NEVER, name.span, &what, advice);
        } else if !self.take_mode(known, name, "render") {
            return;
        } else if text == "light_only" && !self.cx.reads_whole() {
            let message = "`light_only` shows only what is lit, so the picture is transparent";
            self.cx.warn(
                Diagnostic::warning(Code::NotDrawn(Undrawn::Kind), name.span, message)
                    .hint("there are no 2D lights here; --alpha opaque shows its colours"),
            );
        }
        self.annotations.render_modes.push(text);
    }

    pub fn stencil_mode(&mut self, name: Name) {
        let known = self.shader_type().map_or(&[][..], |it| it.stencil_modes);
        self.take_mode(known, name, "stencil");
    }

    pub fn stencil_value(&mut self, value: ExprId) {
        let is_second = std::mem::replace(&mut self.reading.heading.has_stencil_value, true);
        if is_second || !matches!(self.integer(value), Some(0..=255)) {
            let message = "a shader has one stencil value, from 0 to 255";
            self.cx.error(Code::RenderMode, self.span(value), message);
        }
    }

    /// Returns whether it is one of those known.
    fn take_mode(&mut self, known: &'static [&'static str], name: Name, sort: &str) -> bool {
        let text = self.text(name);
        if let Some(&list) = known.iter().find(|list| lists(list, text)) {
            match self.reading.heading.modes.contains(&list) {
                true => self.require(Construct::RepeatedMode, name.span),
                false => self.reading.heading.modes.push(list),
            }
            return true;
        }
        let kind = self.shader_type().map_or("", |it| it.name);
        let message = format!("a `{kind}` shader has no {sort} mode `{text}`");
        let all = known.iter().flat_map(|list| list.split_whitespace());
        let error = Diagnostic::error(Code::RenderMode, name.span, message).suggest(text, all);
        // Godot 4 compares only the start of a name, and then does nothing with it.
        let starts_alike = known.iter().any(|&list| text.starts_with(list));
        match starts_alike && self.grammar_lacks(Construct::RepeatedMode) {
            true => self.cx.warn(error),
            false => self.cx.report(error),
        }
        false
    }

    pub fn has_render_mode(&mut self, name: Name) -> ExprId {
        let modes = &self.annotations.render_modes;
        self.boolean(modes.iter().any(|mode| mode == self.text(name)), name.span)
    }

    /// `group_uniforms`, with a name or to end a group.
    pub fn uniform_group(&mut self, keyword: Span, has_name: bool) {
        let was_open = !std::mem::take(&mut self.reading.heading.group).is_empty();
        self.require(Construct::UniformGroup, keyword);
        if !was_open && !has_name {
            let message = "this ends a group of uniforms, but none is open";
            self.forbid(keyword, message, "give it a name, or delete it");
        }
    }

    pub fn name_uniform_group(&mut self, name: Name) {
        let text = self.text(name).to_owned();
        self.reading.heading.group.push(text);
    }

    pub fn join_uniform_group(&mut self, id: VariableId) {
        let group = &self.reading.heading.group;
        if !group.is_empty() && self.variables[id].storage == Storage::Uniform {
            self.annotations.groups.push((id, group.join(".")));
        }
    }

    pub fn warn_of_lights(&mut self, span: Span) {
        let message = "`light()` is not supported, so it is left out";
        self.cx.warn(
            Diagnostic::warning(Code::NotDrawn(Undrawn::Kind), span, message)
                .hint("there are no 2D lights here; the picture is what `fragment()` draws"),
        );
    }
}
