//! The words before a type.

use super::{Parsed, Parser};
use crate::check::{Qualifier, Qualifiers};
use crate::lex::{Keyword, Punct};

impl Parser<'_, '_, '_> {
    pub(super) fn at_qualifier(&self) -> bool {
        self.keyword().and_then(Qualifier::of).is_some()
    }

    pub(super) fn qualifiers(&mut self) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        while let Some(keyword) = self.keyword()
            && let Some(qualifier) = Qualifier::of(keyword)
        {
            let span = self.take_keyword();
            self.check.add_qualifier(&mut qualifiers, qualifier, span);
            if keyword == Keyword::Layout {
                self.bracketed(Punct::OpenParen, |this| this.layout(&mut qualifiers))?;
            }
        }
        Ok(qualifiers)
    }

    fn layout(&mut self, qualifiers: &mut Qualifiers) -> Parsed<()> {
        loop {
            let token = self.peek();
            let Some(word) = token.word() else {
                return Err(self.expected("a layout such as `location = 0`"));
            };
            self.advance();
            let value = if self.eat(Punct::Assign(None)) {
                Some(self.assignment()?)
            } else {
                None
            };
            self.check.add_layout(qualifiers, word, token.span, value);
            if !self.eat(Punct::Comma) {
                return Ok(());
            }
        }
    }
}
