//! What Godot's grammar adds to GLSL's.

use shadewright_source::{Code, Diagnostic};

use super::{Parsed, Parser};
use crate::check::{HintArgument, Name};
use crate::grammar::Construct;
use crate::lex::{Punct, TokenKind};
use crate::tree::{ExprId, Hints, TypeId};

impl Parser<'_, '_, '_> {
    fn has_own_grammar(&self) -> bool {
        self.check.cx.profile.grammar.is_some()
    }

    fn word_ahead(&self, distance: usize) -> &str {
        let word = self.ahead(distance).word();
        word.map_or("", |symbol| &self.check.cx.names[symbol])
    }

    /// Anything that can stand outside a function.
    pub(super) fn global(&mut self) -> Parsed<()> {
        let start = self.peek().span;
        let Some(grammar) = self.check.cx.profile.grammar else {
            return self.declaration().map(drop);
        };
        self.check
            .begin_global(start, self.word_ahead(0) == "shader_type");
        match (self.word_ahead(0), self.word_ahead(1)) {
            ("shader_type", _) => {
                self.advance();
                let name = self.name()?;
                self.check.shader_type(grammar, name);
            }
            ("render_mode", _) => {
                self.advance();
                for name in self.comma_separated(Self::name)? {
                    self.check.render_mode(grammar, name);
                }
            }
            ("group_uniforms", _) => {
                self.check
                    .cx
                    .require_construct(Construct::UniformGroup, start);
                self.advance();
                while !self.peek().starts_line && self.peek().word().is_some() {
                    self.advance();
                    self.eat(Punct::Dot);
                }
            }
            ("global" | "instance", "uniform") => {
                self.check
                    .cx
                    .require_construct(Construct::ScopedUniform, start);
                self.advance();
                self.check.annotations.statements.push(start);
                return self.declaration().map(drop);
            }
            _ => return self.declaration().map(drop),
        }
        self.semicolon()?;
        let statement = self.since(start);
        self.check.annotations.statements.push(statement);
        Ok(())
    }

    /// The hints after the name of a variable of that type, if it has any.
    pub(super) fn hints(&mut self, ty: TypeId) -> Parsed<Option<Hints>> {
        let start = self.peek().span;
        if !self.has_own_grammar() || !self.eat(Punct::Colon) {
            return Ok(None);
        }
        let mut hints = Hints::new(start);
        self.comma_separated(|this| {
            if this.peek().word().is_none() {
                return Err(this.expected("a hint such as `hint_range(0.0, 1.0)`"));
            }
            let (name, arguments) = (this.name()?, this.hint_arguments()?);
            this.check.add_hint(&mut hints, ty, name, &arguments);
            Ok(())
        })?;
        hints.span = self.since(start);
        Ok(Some(hints))
    }

    fn hint_arguments(&mut self) -> Parsed<Vec<HintArgument>> {
        if !self.peek().is(Punct::OpenParen) {
            return Ok(Vec::new());
        }
        self.bracketed(Punct::OpenParen, |this| {
            this.comma_separated(|this| match this.peek().kind {
                TokenKind::Text(text) => {
                    this.advance();
                    Ok(HintArgument::Text(text))
                }
                _ => this.assignment().map(HintArgument::Value),
            })
        })
    }

    pub(super) fn refuse_late_hints(&mut self) -> Parsed<()> {
        let colon = self.peek();
        if !self.has_own_grammar() || !colon.is(Punct::Colon) {
            return Ok(());
        }
        let error = Diagnostic::error(Code::Syntax, colon.span, "hints go before the value");
        Err(self.fail(error.hint("as in `uniform float amount : hint_range(0.0, 1.0) = 0.5;`")))
    }

    /// In an engine's own text, `render_mode(NAME)` is whether the shader asks for that mode.
    pub(super) fn mode_test(&mut self, name: Name) -> Option<Parsed<ExprId>> {
        let cx = &self.check.cx;
        if !self.has_own_grammar()
            || &cx.names[name.symbol] != "render_mode"
            || !cx.is_engine_code(name.span)
        {
            return None;
        }
        let mode = self.bracketed(Punct::OpenParen, Self::name);
        Some(mode.map(|mode| self.check.has_render_mode(mode)))
    }
}
