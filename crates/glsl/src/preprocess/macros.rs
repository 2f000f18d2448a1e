//! `#define` and `#undef`.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shadewright_source::{Code, Diagnostic, Span};

use super::Preprocessor;
use crate::lex::{Punct, Symbol, Token};
use crate::syntax::Define;

pub(super) struct Macro {
    pub name: Span,
    /// The position of each parameter; `None` for a macro without brackets.
    pub parameters: Option<FxHashMap<Symbol, usize>>,
    pub body: Body,
    /// Set while its replacement is being read.
    pub expanding: Cell<bool>,
}

pub(super) enum Body {
    /// With the index of its [`Define`].
    Tokens(Vec<Token>, usize),
    Line,
    File,
}

impl Macro {
    fn new(name: Span, parameters: Option<FxHashMap<Symbol, usize>>, body: Body) -> Rc<Self> {
        Rc::new(Self {
            name,
            parameters,
            body,
            expanding: Cell::new(false),
        })
    }

    /// Whether it only gives another name to something.
    pub fn is_alias(&self) -> bool {
        matches!(&self.body, Body::Tokens(body, _) if body.iter().all(|token| token.word().is_some()))
            && self.parameters.is_none()
    }

    fn is_same(&self, other: &Self) -> bool {
        let (Body::Tokens(ours, _), Body::Tokens(theirs, _)) = (&self.body, &other.body) else {
            return false;
        };
        let spelling =
            |(index, token): (usize, &Token)| (token.kind, index > 0 && token.space_before);
        self.parameters == other.parameters
            && ours
                .iter()
                .enumerate()
                .map(spelling)
                .eq(theirs.iter().enumerate().map(spelling))
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn define_position_macros(&mut self) {
        for (name, body) in [("__LINE__", Body::Line), ("__FILE__", Body::File)] {
            self.macros.insert(
                self.cx.names.intern(name),
                Macro::new(self.reader.here(), None, body),
            );
        }
    }

    pub(super) fn macro_name(&mut self, directive: Span) -> Option<(Symbol, Span)> {
        let token = self.lex(true);
        if token.word().is_none() {
            let span = if token.is_end() {
                directive
            } else {
                token.span
            };
            let message = format!(
                "`{}` needs the name of a macro",
                self.cx.sources.text(directive)
            );
            self.cx.fault(Code::BadDirective, span, message);
        }
        Some((token.word()?, token.span))
    }

    /// The name that `#define` or `#undef` is about to change.
    fn changed_name(&mut self, directive: Span) -> Option<(Symbol, Span)> {
        let (name, span) = self.macro_name(directive)?;
        let text = &self.cx.names[name];
        let length = text.len();
        if text.starts_with("GL_")
            || matches!(text, "__LINE__" | "__FILE__" | "__VERSION__")
            || text == "defined" && self.cx.is_known_compiler()
        {
            let message = format!("the macro name `{text}` belongs to GLSL itself");
            self.cx.strict_error(Code::ReservedMacro, span, message);
        }
        self.cx.check_name_length(length, span);
        Some((name, span))
    }

    pub(super) fn undefine(&mut self, directive: Span) {
        if let Some((name, _)) = self.changed_name(directive) {
            self.macros.remove(&name);
            self.end_line();
        }
    }

    pub(super) fn define(&mut self, directive: Span) {
        let Some((name, span)) = self.changed_name(directive) else {
            return;
        };
        let (mut body, _) = self.line();
        let last = body.last().map_or(span, |last| last.span);
        let is_joined = |it: &Token| !it.space_before && !it.is(Punct::OpenParen);
        if self.cx.is_mesa() && body.first().is_some_and(is_joined) {
            let message = "with no space after its name, this macro is not defined";
            let warning = Diagnostic::warning(Code::BadDirective, span, message);
            return self.cx.warn(warning.hint("write `#define NAME VALUE`"));
        }
        let (mut parameters, mut parameter_names) = (None, None);
        if body
            .first()
            .is_some_and(|first| first.is(Punct::OpenParen) && !first.space_before)
        {
            let Some((list, length)) = parameter_list(&body) else {
                let error = Diagnostic::error(
                    Code::BadDirective,
                    span,
                    "this macro's parameter list is malformed",
                );
                return self.cx.derail(error.hint(
                    "write different names with commas between, or put a space before the `(` if it takes no arguments",
                ));
            };
            parameters = Some(list);
            let words = body.drain(..length).filter(|token| token.word().is_some());
            parameter_names = Some(words.map(|word| word.span).collect());
        }
        let define = Define {
            name: span,
            directive: self.cx.sources.join(directive, last),
            parameters: parameter_names,
            body: body.first().map(|it| self.cx.sources.join(it.span, last)),
            uses: Vec::new(),
        };
        let new = Macro::new(span, parameters, Body::Tokens(body, self.out.defines.len()));
        if let Some(old) = self.macros.get(&name).filter(|old| !old.is_same(&new)) {
            let error = Diagnostic::error(
                Code::MacroRedefined,
                span,
                format!("`{}` is already a macro", &self.cx.names[name]),
            );
            match (self.cx.sources.is_hidden(old.name), self.reader.hidden) {
                (false, true) => {
                    return self
                        .cx
                        .strict(error.hint_at(old.name, "defined differently here"));
                }
                (true, _) => self.cx.strict(
                    error.hint("the engine defines it; choose another name, or `#undef` it first"),
                ),
                (false, false) => self.cx.tolerate(
                    error
                        .hint_at(old.name, "defined differently here")
                        .hint("`#undef` it first"),
                ),
            }
        }
        self.out.defines.push(define);
        self.macros.insert(name, new);
    }
}

/// The parameters in the brackets that `tokens` start with, and how many tokens that takes.
fn parameter_list(tokens: &[Token]) -> Option<(FxHashMap<Symbol, usize>, usize)> {
    let close = tokens
        .iter()
        .position(|token| token.is(Punct::CloseParen))?;
    let mut parameters = FxHashMap::default();
    if close > 1 {
        for (position, item) in tokens[1..close]
            .split(|token| token.is(Punct::Comma))
            .enumerate()
        {
            let [name] = item else { return None };
            if parameters.insert(name.word()?, position).is_some() {
                return None;
            }
        }
    }
    Some((parameters, close + 1))
}
