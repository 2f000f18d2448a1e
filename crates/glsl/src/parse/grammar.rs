//! What Godot's grammar adds to GLSL's, and the spellings that it lacks.

use shadewright_source::{Code, Diagnostic};

use super::{Parsed, Parser};
use crate::check::{HintArgument, Name, Qualifiers, TypeSpecifier};
use crate::grammar::{Construct, Grammar};
use crate::lex::{Keyword, Punct, TokenKind};
use crate::tree::{BinaryOp, ExprId, Hints, Type, TypeId};

impl Parser<'_, '_, '_> {
    pub(super) fn has_own_grammar(&self) -> bool {
        self.check.cx.profile.grammar.is_some()
    }

    fn word_ahead(&self, distance: usize) -> &str {
        let word = self.ahead(distance).word();
        word.map_or("", |symbol| &self.check.cx.names[symbol])
    }

    /// Anything that can stand outside a function.
    pub(super) fn global(&mut self) -> Parsed<()> {
        let Some(grammar) = self.check.cx.profile.grammar else {
            return self.declaration().map(drop);
        };
        let word = self.word_ahead(0).to_owned();
        let mark = self.check.begin_global(self.peek().span, &word);
        let result = self.own_global(grammar, &word);
        self.check.end_global(mark, &word);
        result
    }

    fn own_global(&mut self, grammar: &'static Grammar, word: &str) -> Parsed<()> {
        let start = self.peek().span;
        match word {
            "shader_type" => {
                self.advance();
                let name = self.name()?;
                self.check.set_shader_type(grammar, name);
            }
            "render_mode" => {
                self.advance();
                for name in self.comma_separated(Self::name)? {
                    self.check.render_mode(grammar, name);
                }
            }
            "stencil_mode" if grammar.is_keyword(word) => {
                self.advance();
                self.comma_separated(Self::stencil_mode)?;
            }
            "group_uniforms" => self.uniform_group()?,
            "global" | "instance" if self.word_ahead(1) == "uniform" => {
                self.check.require(Construct::ScopedUniform, start);
                self.advance();
                self.check.annotations.statements.push(start);
                return self.declaration().map(drop);
            }
            _ => {
                let has_braces = self.ahead(2).is(Punct::OpenBrace);
                match word {
                    "in" | "out" => self.check.require(Construct::GlslQualifier, start),
                    "uniform" | "varying" if has_braces => {
                        self.check.require(Construct::InterfaceBlock, start);
                    }
                    "struct" if !has_braces => self.check.require(Construct::StructVariable, start),
                    _ => {}
                }
                return self.declaration().map(drop);
            }
        }
        self.semicolon()?;
        let statement = self.since(start);
        self.check.annotations.statements.push(statement);
        Ok(())
    }

    fn stencil_mode(&mut self) -> Parsed<()> {
        let TokenKind::Number(text) = self.peek().kind else {
            return self.name().map(|name| self.check.stencil_mode(name));
        };
        let span = self.advance().span;
        let value = self.check.number(text, span);
        self.check.stencil_value(value);
        Ok(())
    }

    /// `group_uniforms`, then perhaps a group, and after that perhaps a subgroup.
    fn uniform_group(&mut self) -> Parsed<()> {
        let keyword = self.advance().span;
        let has_name = !self.peek().is(Punct::Semicolon);
        self.check.uniform_group(keyword, has_name);
        for is_subgroup in [false, true] {
            if has_name && (!is_subgroup || self.eat(Punct::Dot)) {
                let name = self.name()?;
                self.check.check_grammar_keyword(name);
                self.check.name_uniform_group(name);
            }
        }
        Ok(())
    }

    /// Checks what follows the type of a declaration.
    pub(super) fn check_declared_names(&mut self, specifier: TypeSpecifier) {
        let construct = match (specifier.defines_struct, self.peek().is(Punct::Semicolon)) {
            (true, false) if !self.peek().starts_line => Construct::StructVariable,
            (false, true) => Construct::EmptyDeclaration,
            _ => return,
        };
        self.check.require(construct, specifier.span);
    }

    /// What follows the `=` of a declaration. Godot tells an array's by its first token.
    pub(super) fn initial_value(&mut self, qualifiers: &Qualifiers, ty: TypeId) -> Parsed<ExprId> {
        if let Type::Array { length, .. } = self.check.types[ty] {
            let is_global = self.check.is_global();
            let is_allowed = match self.keyword() {
                _ if self.peek().is(Punct::OpenBrace) => true,
                _ if !self.at_type_name() => !is_global && self.peek().word().is_some(),
                keyword => {
                    let is_reached = is_global || matches!(keyword, Some(Keyword::Type(_)));
                    is_reached && length > 0 && !qualifiers.has_precision()
                }
            };
            if !is_allowed {
                self.check
                    .require(Construct::ArrayInitialiser, self.peek().span);
            }
        }
        self.initialiser(ty)
    }

    /// An array in braces, where Godot lets one stand as any other value.
    pub(super) fn braced_value(&mut self) -> Parsed<ExprId> {
        let start = self.peek().span;
        self.check.require(Construct::BraceValue, start);
        let items = self.bracketed(Punct::OpenBrace, |it| it.comma_separated(Self::assignment))?;
        Ok(self.check.array_of_items(items, self.since(start)))
    }

    /// Whether a list of parameters ends after a `,`, which Godot allows.
    pub(super) fn at_trailing_comma(&self) -> bool {
        self.has_own_grammar() && self.peek().is(Punct::CloseParen)
    }

    /// Checks what follows a `case`, which is one token with perhaps a sign.
    pub(super) fn check_label(&mut self) {
        let sign = usize::from(self.peek().is(Punct::Operator(BinaryOp::Sub)));
        if !self.ahead(sign + 1).is(Punct::Colon) {
            self.check
                .require(Construct::CaseExpression, self.peek().span);
        }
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
