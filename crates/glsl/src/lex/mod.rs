//! Characters to tokens.

pub(crate) mod characters;
mod keyword;
mod names;
pub(crate) mod number;
mod scanner;

pub(crate) use keyword::{Keyword, Word, samplers};
pub(crate) use names::{Names, Symbol};
pub(crate) use scanner::{Lexeme, Scanner};

use shadewright_source::Span;

use crate::tree::BinaryOp;

/// An operator or a bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Punct {
    Operator(BinaryOp),
    Assign(Option<BinaryOp>),
    Increment,
    Decrement,
    Bang,
    Tilde,
    Question,
    Colon,
    Semicolon,
    Comma,
    Dot,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Hash,
    Paste,
}

impl Punct {
    fn of(character: char) -> Option<Self> {
        let found = SINGLES.iter().find(|single| single.0 == character);
        found.map(|single| single.1)
    }

    /// The longer one that it makes with the next character.
    fn followed_by(self, next: char) -> Option<Self> {
        use {BinaryOp::*, Punct::*};
        Some(match (self, next) {
            (Hash, '#') => Paste,
            (Assign(None), '=') => Operator(Equal),
            (Bang, '=') => Operator(NotEqual),
            (Operator(Add), '+') => Increment,
            (Operator(Sub), '-') => Decrement,
            (Operator(BitAnd), '&') => Operator(And),
            (Operator(BitOr), '|') => Operator(Or),
            (Operator(BitXor), '^') => Operator(Xor),
            (Operator(Less), '<') => Operator(ShiftLeft),
            (Operator(Greater), '>') => Operator(ShiftRight),
            (Operator(Less), '=') => Operator(LessEqual),
            (Operator(Greater), '=') => Operator(GreaterEqual),
            (Operator(And | Or | Xor | Equal | NotEqual | LessEqual | GreaterEqual), _) => {
                return None;
            }
            (Operator(op), '=') => Assign(Some(op)),
            _ => return None,
        })
    }

    pub fn text(self) -> String {
        match self {
            Self::Operator(op) => op.symbol().into(),
            Self::Assign(Some(op)) => format!("{}=", op.symbol()),
            Self::Increment => "++".into(),
            Self::Decrement => "--".into(),
            Self::Paste => "##".into(),
            _ => SINGLES
                .iter()
                .filter(|it| it.1 == self)
                .map(|it| it.0)
                .collect(),
        }
    }
}

/// Those of one character.
#[rustfmt::skip]
const SINGLES: &[(char, Punct)] = {
    use {BinaryOp::*, Punct::*};
    &[
        ('(', OpenParen), (')', CloseParen), (',', Comma), (';', Semicolon), ('.', Dot), ('=', Assign(None)),
        ('*', Operator(Mul)), ('/', Operator(Div)), ('+', Operator(Add)), ('-', Operator(Sub)), ('%', Operator(Rem)),
        ('{', OpenBrace), ('}', CloseBrace), ('[', OpenBracket), (']', CloseBracket), ('#', Hash),
        ('<', Operator(Less)), ('>', Operator(Greater)), ('?', Question), (':', Colon), ('!', Bang),
        ('&', Operator(BitAnd)), ('|', Operator(BitOr)), ('^', Operator(BitXor)), ('~', Tilde),
    ]
};

/// How tightly an operator binds, in the language and in `#if` alike.
pub(crate) fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        Or => 1,
        Xor => 2,
        And => 3,
        BitOr => 4,
        BitXor => 5,
        BitAnd => 6,
        Equal | NotEqual => 7,
        Less | LessEqual | Greater | GreaterEqual => 8,
        ShiftLeft | ShiftRight => 9,
        Add | Sub => 10,
        Mul | Div | Rem => 11,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A name or a keyword.
    Word(Symbol),
    Number(Symbol),
    /// Text with its quotes, which only Godot's hints have.
    Text(Symbol),
    Punct(Punct),
    /// A character that GLSL has no use for.
    Stray(char),
    /// The end of a directive's line, a macro's argument or a file.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub space_before: bool,
    pub starts_line: bool,
    /// It named a macro from inside that macro, so it is never expanded.
    pub inert: bool,
    /// The preprocessor met an error before it.
    pub follows_fault: bool,
}

impl Token {
    pub fn new(kind: TokenKind, span: Span) -> Self {
        Self {
            kind,
            span,
            space_before: false,
            starts_line: false,
            inert: false,
            follows_fault: false,
        }
    }

    pub fn is(self, punct: Punct) -> bool {
        self.kind == TokenKind::Punct(punct)
    }

    pub fn is_end(self) -> bool {
        self.kind == TokenKind::End
    }

    pub fn word(self) -> Option<Symbol> {
        match self.kind {
            TokenKind::Word(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn text(self, names: &Names) -> String {
        match self.kind {
            TokenKind::Word(symbol) | TokenKind::Number(symbol) | TokenKind::Text(symbol) => {
                names[symbol].to_owned()
            }
            TokenKind::Punct(punct) => punct.text(),
            TokenKind::Stray(character) => character.to_string(),
            TokenKind::End => String::new(),
        }
    }
}
