//! Declarations of variables, structs, blocks and functions.

use shadewright_source::{Code, Diagnostic};

use super::{Failed, Parsed, Parser};
use crate::check::{Declarator, Name, Qualifier, Qualifiers, Role, Signature, TypeSpecifier};
use crate::grammar::Construct;
use crate::lex::{Keyword, Punct};
use crate::tree::{TypeId, VariableId};

impl Parser<'_, '_, '_> {
    pub(super) fn at_type_name(&self) -> bool {
        matches!(self.keyword(), Some(Keyword::Type(_)))
            || self
                .peek()
                .word()
                .is_some_and(|symbol| self.check.struct_named(symbol).is_some())
    }

    pub(super) fn at_declaration(&self) -> bool {
        if self.at_type_name() {
            return !self.ahead(self.after_sizes(1)).is(Punct::OpenParen);
        }
        match self.keyword() {
            Some(Keyword::Struct | Keyword::DefaultPrecision) => true,
            Some(_) => self.at_qualifier(),
            // Two names in a row can only be a declaration with a misspelled type.
            None => {
                self.peek().word().is_some()
                    && self.ahead(1).word().is_some()
                    && !self.ahead(1).starts_line
            }
        }
    }

    /// The distance to the first token past any `[...]` that start at `distance`.
    fn after_sizes(&self, mut distance: usize) -> usize {
        let mut depth = 0usize;
        loop {
            let token = self.ahead(distance);
            if token.is_end()
                || token.is(Punct::Semicolon)
                || depth == 0 && !token.is(Punct::OpenBracket)
            {
                return distance;
            }
            depth = depth + usize::from(token.is(Punct::OpenBracket))
                - usize::from(token.is(Punct::CloseBracket));
            distance += 1;
        }
    }

    /// Any declaration. Returns the variables that it brings into being.
    pub(super) fn declaration(&mut self) -> Parsed<Vec<VariableId>> {
        let (first, start) = (self.position, self.peek().span);
        if self.eat_keyword(Keyword::DefaultPrecision) {
            self.check
                .cx
                .require_construct(Construct::PrecisionStatement, start);
            return self.default_precision().map(|()| Vec::new());
        }
        let qualifiers = self.qualifiers()?;
        let at_name = self.peek().word().is_some() && self.keyword().is_none();
        let variables = if qualifiers.has(Qualifier::Layout) && self.peek().is(Punct::Semicolon) {
            self.check.default_layout(&qualifiers, start);
            Vec::new()
        } else if qualifiers.storage.is_some() && at_name && self.ahead(1).is(Punct::OpenBrace) {
            self.interface_block(&qualifiers)?
        } else if qualifiers.is_only(Qualifier::Invariant) && at_name && !self.at_type_name() {
            self.comma_separated(|this| this.name().map(|name| this.check.make_invariant(name)))?;
            Vec::new()
        } else {
            let specifier = self.type_specifier()?;
            if self.peek().word().is_some()
                && self.ahead(1).is(Punct::OpenParen)
                && !self.struct_ends_line(specifier)
            {
                return self
                    .function(first, &qualifiers, specifier)
                    .map(|()| Vec::new());
            }
            self.check_declared_names(specifier);
            self.variables(&qualifiers, specifier)?
        };
        self.semicolon()?;
        self.check.end_declaration(&variables, self.since(start));
        Ok(variables)
    }

    /// Whether the `;` after a struct's `}` seems to be forgotten.
    fn struct_ends_line(&self, specifier: TypeSpecifier) -> bool {
        specifier.defines_struct
            && self.peek().starts_line
            && (self.keyword().is_some() || self.at_type_name())
    }

    pub(super) fn comma_separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Punct::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn default_precision(&mut self) -> Parsed<()> {
        let Some(Keyword::Precision(precision)) = self.keyword() else {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        };
        self.advance();
        let specifier = self.type_specifier()?;
        self.check.set_default_precision(specifier, precision);
        self.semicolon()
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<TypeSpecifier> {
        let start = self.peek().span;
        let keyword = self.keyword();
        let element = match keyword {
            Some(Keyword::Type(ty)) => {
                self.take_keyword();
                self.check.check_grammar_type(ty, start);
                self.check.types.intern(ty)
            }
            Some(Keyword::Struct) => self.struct_definition()?,
            None if self.peek().word().is_some()
                && (self.at_type_name() || self.ahead(1).word().is_some()) =>
            {
                let name = self.name()?;
                let precedes_type = self.at_type_name() || self.at_qualifier();
                let role = if precedes_type {
                    Role::Qualifier
                } else {
                    Role::Type
                };
                let ty = self.check.named_type(name, role);
                // A word such as `static` has been reported; the real type follows it.
                if self.check.is_error_type(ty) && precedes_type {
                    self.qualifiers()?;
                    return if self.at_type_name() {
                        self.type_specifier()
                    } else {
                        Err(Failed)
                    };
                }
                ty
            }
            _ => return Err(self.missing_type()),
        };
        let ty = self.array_sizes(element)?;
        Ok(TypeSpecifier {
            ty,
            span: self.since(start),
            defines_struct: keyword == Some(Keyword::Struct),
        })
    }

    fn missing_type(&mut self) -> Failed {
        let error = self.expectation("a type");
        let is_statement = self.check.is_global() && self.peek().word().is_some();
        self.fail(if is_statement {
            error.hint("only declarations can stand outside a function")
        } else {
            error
        })
    }

    /// `element` inside any `[...]` that come next.
    fn array_sizes(&mut self, element: TypeId) -> Parsed<TypeId> {
        let mut sizes = Vec::new();
        while self.peek().is(Punct::OpenBracket) {
            let start = self.peek().span;
            let size = self.bracketed(Punct::OpenBracket, |this| {
                if this.peek().is(Punct::CloseBracket) {
                    Ok(None)
                } else {
                    this.assignment().map(Some)
                }
            })?;
            if let Some(size) = size {
                self.check.require_evaluated(size);
            }
            sizes.push((size, self.since(start)));
        }
        Ok(sizes.into_iter().rfold(element, |ty, (size, span)| {
            self.check.array_of(ty, size, span)
        }))
    }

    fn declarator(&mut self, specifier: TypeSpecifier) -> Parsed<Declarator> {
        let name = self.name()?;
        Ok(Declarator {
            name,
            ty: self.array_sizes(specifier.ty)?,
            specifier,
        })
    }

    fn variables(
        &mut self,
        qualifiers: &Qualifiers,
        specifier: TypeSpecifier,
    ) -> Parsed<Vec<VariableId>> {
        if self.peek().is(Punct::Semicolon) || self.struct_ends_line(specifier) {
            self.check.declare_nothing(specifier);
            return Ok(Vec::new());
        }
        let mut variables = vec![self.variable(qualifiers, specifier)?];
        while self.eat(Punct::Comma) {
            if qualifiers.storage.is_some() {
                let comma = self.previous();
                self.check
                    .cx
                    .require_construct(Construct::SeveralNames, comma);
            }
            variables.push(self.variable(qualifiers, specifier)?);
        }
        Ok(variables)
    }

    pub(super) fn variable(
        &mut self,
        qualifiers: &Qualifiers,
        specifier: TypeSpecifier,
    ) -> Parsed<VariableId> {
        let declarator = self.declarator(specifier)?;
        let rest = self.hints(declarator.ty).and_then(|hints| {
            let has_value = self.eat(Punct::Assign(None));
            Ok((
                hints,
                has_value
                    .then(|| self.initial_value(qualifiers, declarator.ty))
                    .transpose()?,
            ))
        });
        let (hints, initialiser) =
            rest.inspect_err(|_| self.check.declare_unfinished(qualifiers, declarator))?;
        let id = self
            .check
            .declare_variable(qualifiers, declarator, initialiser);
        self.check.join_uniform_group(id);
        if let Some(hints) = hints {
            self.check.attach_hints(id, hints);
        }
        self.refuse_late_hints().map(|()| id)
    }

    fn struct_definition(&mut self) -> Parsed<TypeId> {
        let keyword = self.take_keyword();
        if !self.check.is_global() {
            self.check
                .cx
                .require_construct(Construct::LocalStruct, keyword);
        }
        let name = if self.peek().is(Punct::OpenBrace) {
            None
        } else {
            Some(self.name()?)
        };
        let members = self
            .members()
            .inspect_err(|_| name.iter().for_each(|name| self.check.excuse(name.symbol)))?;
        let end = self.previous();
        Ok(self
            .check
            .visible_after(end, |check| check.declare_struct(name, keyword, &members)))
    }

    fn members(&mut self) -> Parsed<Vec<(Qualifiers, Declarator)>> {
        self.bracketed(Punct::OpenBrace, |this| {
            let mut members = Vec::new();
            loop {
                let qualifiers = this.qualifiers()?;
                let specifier = this.type_specifier()?;
                let declarators = this.comma_separated(|this| this.declarator(specifier))?;
                members.extend(
                    declarators
                        .into_iter()
                        .map(|declarator| (qualifiers.clone(), declarator)),
                );
                this.semicolon()?;
                if this.peek().is(Punct::CloseBrace) {
                    return Ok(members);
                }
            }
        })
    }

    fn interface_block(&mut self, qualifiers: &Qualifiers) -> Parsed<Vec<VariableId>> {
        let name = self.name()?;
        let members = self.members()?;
        let end = self.previous();
        let (block, ty) = self
            .check
            .visible_after(end, |check| check.declare_block(qualifiers, name, &members));
        let specifier = TypeSpecifier {
            ty,
            span: name.span,
            defines_struct: true,
        };
        if self.peek().is(Punct::Semicolon) || self.struct_ends_line(specifier) {
            return Ok(self.check.visible_after(end, |check| {
                check.declare_block_members(block, qualifiers, &members)
            }));
        }
        let instance = self.declarator(specifier)?;
        Ok(vec![
            self.check
                .declare_block_instance(block, qualifiers, instance),
        ])
    }

    fn function(
        &mut self,
        first: usize,
        qualifiers: &Qualifiers,
        result: TypeSpecifier,
    ) -> Parsed<()> {
        let name = self.name()?;
        let parameters = self.bracketed(Punct::OpenParen, |this| {
            let mut parameters = Vec::new();
            if !this.at_empty_list() {
                parameters.push(this.parameter()?);
                while this.eat(Punct::Comma) && !this.at_trailing_comma() {
                    parameters.push(this.parameter()?);
                }
            }
            Ok(parameters)
        });
        let parameters = parameters.inspect_err(|_| self.check.excuse(name.symbol))?;
        let signature = Signature {
            qualifiers,
            result,
            name,
            parameters,
        };
        if !self.peek().is(Punct::OpenBrace) {
            self.check.declare_prototype(&signature);
            return self.semicolon();
        }
        if !self.check.is_global() {
            let error = Diagnostic::error(
                Code::Syntax,
                name.span,
                "a function cannot be defined inside another",
            );
            self.check
                .cx
                .derail(error.hint("a `}` is probably missing above"));
            self.next_function = Some(first);
            return Err(Failed);
        }
        self.check.begin_function(&signature);
        let body = self.block(self.check.body_has_own_scope());
        let end = self.scope_end(body.is_ok());
        self.check.end_function(body.ok(), end);
        Ok(())
    }

    fn parameter(&mut self) -> Parsed<(Qualifiers, Declarator)> {
        let qualifiers = self.qualifiers()?;
        let specifier = self.type_specifier()?;
        if self.peek().word().is_some() {
            return Ok((qualifiers, self.declarator(specifier)?));
        }
        let name = Name {
            symbol: self.check.cx.names.intern(""),
            span: specifier.span,
        };
        Ok((
            qualifiers,
            Declarator {
                name,
                ty: specifier.ty,
                specifier,
            },
        ))
    }
}
