//! The preprocessor: files to one list of tokens.

mod condition;
mod directive;
mod expand;
mod grammar;
mod macros;
mod reader;
mod unroll;
mod version;

use std::rc::Rc;

pub(crate) use directive::DIRECTIVES;
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Code, Diagnostic, FileId, SourceFile, Span};
pub use version::declared_version;
pub(crate) use version::extensions;
pub(crate) use version::version_of_pieces;

use crate::context::Context;
use crate::lex::{Keyword, Punct, Symbol, Token, TokenKind, characters};
use crate::syntax::Define;
use crate::{Includes, Input, limits};
use expand::Replacement;
use macros::Macro;
use reader::Reader;

#[derive(Default)]
pub(crate) struct Preprocessed {
    /// Ends with [`TokenKind::End`], which also follows each user's file that stands alone.
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    pub inactive: Vec<Span>,
    pub defines: Vec<Define>,
}

struct Preprocessor<'a, 's> {
    cx: &'a mut Context<'s>,
    includes: Option<&'a dyn Includes>,
    unrolling: Option<&'a [(String, usize)]>,
    assumed: &'a [(String, bool)],
    /// The file being read.
    reader: Reader,
    /// The files that are waiting for an `#include` to end.
    includers: Vec<Reader>,
    /// The names of files with `#pragma once`.
    read_once: FxHashSet<String>,
    macros: FxHashMap<Symbol, Rc<Macro>>,
    /// Tokens to be read before any more of the file; the last comes first.
    replacements: Vec<Replacement>,
    argument_depth: usize,
    bytes_read: usize,
    bytes_written: usize,
    /// Tokens handled while expanding, which a macro can run up without producing any.
    expansion_work: usize,
    /// Whether the user's text has had anything but comments yet.
    user_has_begun: bool,
    open_braces: isize,
    /// Set by Godot's `#pragma disable_preprocessor`.
    is_disabled: bool,
    out: Preprocessed,
}

pub(crate) fn preprocess(cx: &mut Context<'_>, input: &Input<'_>) -> Preprocessed {
    let predefined = cx.sources.add(SourceFile::hidden(
        "<defines>",
        version::predefined(cx.profile, input.defines),
    ));
    let mut preprocessor = Preprocessor::new(cx, input.includes, predefined);
    (preprocessor.unrolling, preprocessor.assumed) = (input.unrolling, input.assumed);
    if !preprocessor.cx.reads_whole() {
        preprocessor.define_position_macros();
    }
    let mut end = preprocessor.piece(predefined);
    for &piece in input.pieces {
        let stands_alone =
            preprocessor.open_braces == 0 && !preprocessor.cx.sources[piece].is_hidden();
        end = preprocessor.piece(piece);
        if stands_alone {
            preprocessor.push(end);
        }
    }
    preprocessor.push(end);
    preprocessor.cx.muted = false;
    preprocessor.out
}

/// The tokens that a stretch of text gives under these macros alone.
pub(crate) fn expand_stretch<'d>(
    cx: &mut Context<'_>,
    stretch: Span,
    defines: impl IntoIterator<Item = &'d Define>,
) -> Option<Vec<Token>> {
    let mut this = Preprocessor::new(cx, None, stretch.file);
    for define in defines {
        let from_name = define.name.start as usize..define.directive.end as usize;
        this.reader = Reader::over(this.cx.sources, define.name.file, from_name);
        this.define(define.directive);
    }
    this.reader = Reader::over(this.cx.sources, stretch.file, stretch.range());
    let tokens = std::iter::from_fn(|| Some(this.lex(false)).filter(|token| !token.is_end()));
    let tokens = Vec::from_iter(tokens);
    let has_directive = tokens.iter().any(|it| it.starts_line && it.is(Punct::Hash));
    let expanded = this.expand_list(tokens, this.reader.here());
    (!has_directive && !this.cx.has_errors()).then_some(expanded)
}

impl<'a, 's> Preprocessor<'a, 's> {
    fn new(cx: &'a mut Context<'s>, includes: Option<&'a dyn Includes>, file: FileId) -> Self {
        Self {
            reader: Reader::new(cx.sources, file),
            cx,
            includes,
            unrolling: None,
            assumed: &[],
            includers: Vec::new(),
            read_once: FxHashSet::default(),
            macros: FxHashMap::default(),
            replacements: Vec::new(),
            argument_depth: 0,
            bytes_read: 0,
            bytes_written: 0,
            expansion_work: 0,
            user_has_begun: false,
            open_braces: 0,
            is_disabled: false,
            out: Preprocessed::default(),
        }
    }

    /// Reads one file and what it includes, and returns its end.
    fn piece(&mut self, file: FileId) -> Token {
        self.reader = Reader::new(self.cx.sources, file);
        self.count_file(file, None);
        loop {
            let token = self.next_expanded();
            if token.is_end() {
                return token;
            }
            self.emit(token);
        }
    }

    fn emit(&mut self, token: Token) {
        self.bytes_written += match token.kind {
            TokenKind::Stray(character) => {
                return self.cx.derail(characters::complaint(character, token.span));
            }
            TokenKind::Word(symbol) | TokenKind::Number(symbol) | TokenKind::Text(symbol) => {
                self.cx.names[symbol].len()
            }
            _ => 1,
        };
        if self.bytes_written > limits::SOURCE_BYTES {
            self.halt_too_large(token.span, "macros expand to more");
        }
        self.open_braces +=
            isize::from(token.is(Punct::OpenBrace)) - isize::from(token.is(Punct::CloseBrace));
        self.push(token);
    }

    fn push(&mut self, token: Token) {
        let follows_fault = self.cx.muted;
        self.out.tokens.push(Token {
            follows_fault,
            ..token
        });
    }

    fn count_file(&mut self, file: FileId, directive: Option<Span>) {
        // Even an empty file costs something, or includes could multiply without bound.
        const LEAST_COST: usize = 256;
        let file = &self.cx.sources[file];
        let cost = if directive.is_some() {
            file.code().len().max(LEAST_COST)
        } else {
            file.code().len()
        };
        if directive.is_some() || !file.is_hidden() {
            self.bytes_read += cost;
        }
        if self.bytes_read > limits::SOURCE_BYTES {
            let span = directive.unwrap_or(self.reader.here());
            self.halt_too_large(span, "the source is larger");
        }
    }

    fn halt_too_large(&mut self, span: Span, what: &str) {
        let message = format!(
            "{what} than the limit of {} MiB",
            limits::SOURCE_BYTES >> 20
        );
        let span = self.cx.sources.outermost(span);
        self.cx
            .halt(Diagnostic::error(Code::SourceLimit, span, message));
    }

    /// Whether a word is about to be declared, going by the type before it.
    fn follows_type(&self) -> bool {
        let word = self
            .out
            .tokens
            .last()
            .and_then(|last| self.cx.names.word(last.word()?));
        self.argument_depth == 0
            && word.is_some_and(|word| matches!(word.keyword, Some(Keyword::Type(_))))
    }
}
