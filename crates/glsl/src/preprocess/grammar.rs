//! Where the preprocessor of an engine's own grammar, as Godot's, is not C's.

use shadewright_source::{Code, Diagnostic, Span};

use super::Preprocessor;
use super::macros::Macro;
use crate::grammar::{Construct, lists};
use crate::lex::{Punct, Token, TokenKind, number, precedence};
use crate::tree::{BinaryOp, Scalar};

const DIRECTIVES: &str = "define undef if ifdef ifndef elif else endif error pragma include";

impl Preprocessor<'_, '_> {
    /// Whether the text at hand is the user's, and in such a grammar.
    pub(super) fn has_own_grammar(&self) -> bool {
        self.cx.profile.grammar.is_some() && !self.reader.hidden
    }

    /// Under a strict profile, refuses `what`.
    pub(super) fn forbid(&mut self, span: Span, what: &str, advice: &str) {
        if self.has_own_grammar() {
            let message = format!("Godot's preprocessor does not have {what}");
            let error = Diagnostic::error(Code::NotInGodot, span, message);
            self.cx.strict(error.hint(advice));
        }
    }

    /// Checks a directive whose name has just been read.
    pub(super) fn check_grammar_directive(&mut self, word: Token, span: Span) {
        self.cx.require_construct(Construct::Preprocessor, span);
        if !self.has_own_grammar() {
            return;
        }
        let (name, line) = (word.text(&self.cx.names), self.reader.rest_of_line());
        let line = line.split("//").next().unwrap_or(line).trim();
        let rest = self.reader.rest_of_line();
        let first = rest.split_whitespace().next().unwrap_or_default();
        let first = first.split(['(', '/', '\\', ';']).next().unwrap_or(first);
        let is_macro = |name| (self.cx.names.find(name)).and_then(|it| self.macros.get(&it));
        let (what, advice) = match name.as_str() {
            _ if self.is_disabled => ("directives after `disable_preprocessor`", "remove one"),
            _ if !lists(DIRECTIVES, &name) => ("this directive", "delete the line"),
            _ if word.space_before => ("a space after the `#`", "put the space before it"),
            "pragma" if line == "disable_preprocessor" => return self.is_disabled = true,
            "pragma" => (
                "this `#pragma`",
                "delete the line; a file is included only once",
            ),
            "define" if is_macro(first).is_some() => (
                "a way to define a macro twice",
                "`#undef` it first, or rename it",
            ),
            "define" if !first.chars().all(|it| it.is_alphanumeric() || it == '_') => {
                ("a macro with no space after its name", "add one")
            }
            "define"
                if line
                    .strip_prefix(first)
                    .is_some_and(|it| it.starts_with("()")) =>
            {
                (
                    "macros with empty brackets",
                    "leave them out, here and where it is used",
                )
            }
            "define" if line.ends_with("##") => ("`##` at the end of a macro", "delete it"),
            "undef" if is_macro(first).is_some_and(|it| self.cx.sources.is_hidden(it.name)) => {
                ("a way to remove its own macros", "delete the line")
            }
            "include" => {
                let after = rest.split_once(".gdshaderinc\"").map(|it| it.1.trim());
                if after.is_some_and(|after| after.is_empty() || after.starts_with('/')) {
                    return;
                }
                (
                    "this `#include`",
                    "write `#include \"name.gdshaderinc\"`, with no `;`",
                )
            }
            _ => return,
        };
        self.forbid(span, what, advice);
    }

    /// Godot expands a line until no macro's name is left in it.
    pub(super) fn forbid_unexpanded(&mut self, found: &Macro, name: Token) {
        if !self.cx.sources.is_hidden(found.name) {
            let what = match name.inert {
                true => "macros that name themselves",
                false => "a way to use this macro's name without arguments",
            };
            self.forbid(name.span, what, "give the macro another name");
        }
    }

    /// Godot puts a macro's arguments in one after another, so a parameter's name is replaced in the
    /// arguments before its own too.
    pub(super) fn substitute_in_turn(
        &mut self,
        found: &Macro,
        arguments: &mut [Vec<Token>],
        call: Span,
    ) {
        let Some(parameters) = found.parameters.as_ref().filter(|_| self.has_own_grammar()) else {
            return;
        };
        if arguments.iter().any(Vec::is_empty) {
            self.forbid(call, "empty arguments", "give the macro something for each");
        }
        for position in (0..arguments.len()).rev() {
            for token in std::mem::take(&mut arguments[position]) {
                let later = token.word().and_then(|word| parameters.get(&word));
                let new = later
                    .filter(|&&later| later > position)
                    .map(|&it| &arguments[it]);
                let Some(new) = new.filter(|new| !matches!(new[..], [it] if it.kind == token.kind))
                else {
                    arguments[position].push(token);
                    continue;
                };
                let (new, name) = (new.clone(), token.text(&self.cx.names));
                let message = format!("Godot takes this `{name}` for the macro's own `{name}`");
                let warning = Diagnostic::warning(Code::EngineDiffers, token.span, message);
                self.cx
                    .warn(warning.hint_at(found.name, "rename this macro's parameter"));
                if self.charge(new.len(), token.span) {
                    arguments[position].extend(new);
                }
            }
        }
    }

    /// Godot's conditions are GDScript's. This gives one that C's evaluator answers alike.
    pub(super) fn condition_in_c(&mut self, mut tokens: Vec<Token>) -> Vec<Token> {
        if !self.has_own_grammar() {
            return tokens;
        }
        let operator = |token: Option<&Token>| match token?.kind {
            TokenKind::Punct(Punct::Operator(op)) => Some(op),
            _ => None,
        };
        let mut kinds = Vec::new();
        for token in &mut tokens {
            let text = token.text(&self.cx.names);
            let is_bool =
                lists("true false", &text) || self.cx.sources.text(token.span) == "defined";
            kinds.push((
                is_bool,
                matches!(token.kind, TokenKind::Number(_)) && !is_bool,
            ));
            let whole = number::parse_decimal(&text).map(|(_, value)| value);
            token.kind = match (text.as_str(), whole) {
                ("and", _) => TokenKind::Punct(Punct::Operator(BinaryOp::And)),
                ("or", _) => TokenKind::Punct(Punct::Operator(BinaryOp::Or)),
                ("not", _) => TokenKind::Punct(Punct::Bang),
                ("true" | "false", _) => self.whole(u64::from(text == "true")),
                (_, Some(value)) if !text.is_empty() => self.whole(value),
                _ => token.kind,
            };
        }
        for at in 0..tokens.len() {
            let is_sum = operator(tokens.get(at + 1)).is_some_and(|op| precedence(op) > 3);
            if matches!(tokens[at].kind, TokenKind::Word(_)) {
                let what = format!("a value for `{}`", tokens[at].text(&self.cx.names));
                self.forbid(
                    tokens[at].span,
                    &what,
                    "`#define` it above, or test it with `#ifdef`",
                );
            } else if is_sum
                && kinds.get(at + 2) == Some(&(kinds[at].1, kinds[at].0))
                && kinds[at].0 != kinds[at].1
            {
                let what = "a way to compare `true` or `false` with a number";
                self.forbid(tokens[at + 1].span, what, "test it alone, or with `!`");
            }
        }
        self.scale_floats(&mut tokens);
        tokens
    }

    fn whole(&mut self, value: u64) -> TokenKind {
        TokenKind::Number(self.cx.names.intern(&value.to_string()))
    }

    /// Makes whole numbers of floats that are only added and compared, by counting in ten-thousandths.
    fn scale_floats(&mut self, tokens: &mut [Token]) {
        use BinaryOp::*;
        let number = |this: &Self, token: &Token| match token.kind {
            TokenKind::Number(text) => number::parse(&this.cx.names[text]).ok(),
            _ => None,
        };
        let is_float = |it: &Token| number(self, it).is_some_and(|it| it.scalar == Scalar::Float);
        let scales = |it: &Token| match it.kind {
            TokenKind::Punct(Punct::Operator(op)) => !matches!(
                op,
                Mul | Div | Rem | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor
            ),
            _ => true,
        };
        if !tokens.iter().any(is_float) || !tokens.iter().all(scales) {
            return;
        }
        for token in tokens {
            if let Some(it) = number(self, token) {
                let value = match it.scalar {
                    Scalar::Float => f64::from(f32::from_bits(it.bits)),
                    _ => f64::from(it.bits),
                };
                token.kind = self.whole((value * 1e4 + 0.5) as u64);
            }
        }
    }
}
