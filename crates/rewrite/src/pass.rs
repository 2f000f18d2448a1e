//! The edits of one pass over a tree.

use std::cell::RefCell;
use std::ops::{Deref, Range};

use shadewright_glsl::tree::{ExprId, FunctionId, StmtId};
use shadewright_source::Span;

use crate::{Edit, Macros, Parsed, Text, Tokens, text};

/// Edits follow the tree, which is made after macros are expanded. So when a pass asks for the place
/// of something that a macro hides, that use is written out and the pass runs again.
pub struct Pass<'a> {
    /// What is edited.
    pub parsed: &'a Parsed,
    /// Its tokens.
    pub tokens: &'a Tokens<'a>,
    macros: &'a Macros<'a>,
    /// The uses of macros that take arguments.
    calls: Vec<Range<usize>>,
    /// The starts of the uses that are in the way.
    obstacles: RefCell<Vec<usize>>,
    edits: RefCell<Vec<Edit>>,
    helpers: RefCell<Vec<String>>,
    refusals: RefCell<Vec<(Range<usize>, String)>>,
}

pub(crate) enum Outcome {
    /// Macros to write out before the pass can run.
    Expand(Vec<Edit>),
    Edit(Vec<Edit>, Vec<String>),
    Refuse(Vec<(Range<usize>, String)>),
}

impl<'a> Pass<'a> {
    pub(crate) fn new(parsed: &'a Parsed, tokens: &'a Tokens<'a>, macros: &'a Macros<'a>) -> Self {
        let calls = macros
            .uses()
            .filter(|used| used.definition.parameters.is_some());
        Self {
            parsed,
            tokens,
            macros,
            calls: calls
                .filter(|used| !used.in_directive)
                .map(|used| used.range)
                .collect(),
            obstacles: RefCell::default(),
            edits: RefCell::default(),
            helpers: RefCell::default(),
            refusals: RefCell::default(),
        }
    }

    pub(crate) fn outcome(self) -> Outcome {
        let (obstacles, refusals) = (self.obstacles.into_inner(), self.refusals.into_inner());
        let in_the_way = self
            .macros
            .uses()
            .filter(|used| obstacles.contains(&used.range.start));
        let expansions: Vec<_> = in_the_way
            .map(|used| self.macros.expansion(&used))
            .collect();
        if !refusals.is_empty() {
            Outcome::Refuse(refusals)
        } else if expansions.is_empty() {
            Outcome::Edit(self.edits.into_inner(), self.helpers.into_inner())
        } else {
            Outcome::Expand(expansions)
        }
    }

    /// The bytes to edit for a span.
    pub fn place(&self, span: Span) -> Range<usize> {
        let bytes = self.bytes(span);
        let mut inner = span;
        for expansion in self.sources.expansions(span) {
            let mut definitions = self.macros.definitions();
            let definition = definitions.find(|each| each.name.range() == expansion.name.range());
            if definition.and_then(|each| each.body_bytes()) != Some(inner.range()) {
                self.obstacles.borrow_mut().push(bytes.start);
            }
            inner = expansion.call;
        }
        let around = |call: &&Range<usize>| call.start <= bytes.start && bytes.end <= call.end;
        let outermost = self.calls.iter().find(around);
        self.obstacles
            .borrow_mut()
            .extend(outermost.map(|call| call.start));
        bytes
    }

    /// As [`Pass::place`], for looking at the span's own tokens.
    pub fn spelled(&self, span: Span) -> Range<usize> {
        let bytes = self.place(span);
        let first_and_last = self.tokens.within(bytes.clone());
        let ends = first_and_last
            .first()
            .into_iter()
            .chain(first_and_last.last());
        self.obstacles
            .borrow_mut()
            .extend(ends.map(|token| token.start));
        bytes
    }

    /// An expression's text.
    pub fn source(&self, id: ExprId) -> Text {
        self.text.slice(self.place(self.shader[id].span))
    }

    /// An expression's text, in brackets unless it can stand beside any operator.
    pub fn operand(&self, id: ExprId) -> Text {
        use shadewright_glsl::tree::ExprKind::{Assign, Binary, Select, Sequence};
        let (source, bytes) = (self.source(id), self.bytes(self.shader[id].span));
        let is_loose = matches!(
            self.shader[id].kind,
            Binary(..) | Select(..) | Assign { .. } | Sequence(_)
        );
        let closes = self.tokens.arguments(self.tokens.index_at(bytes.start));
        let is_bracketed = closes.is_some_and(|(_, close)| self.tokens[close].end() == bytes.end);
        if is_loose && !is_bracketed {
            text!["(", source, ")"]
        } else {
            source
        }
    }

    /// An expression's text without the brackets around it, for use as an argument.
    pub fn bare(&self, id: ExprId) -> Text {
        let bytes = self.place(self.shader[id].span);
        let open = self.tokens.index_at(bytes.start);
        match self.tokens.arguments(open) {
            Some((runs, close)) if runs.len() == 1 && self.tokens[close].end() == bytes.end => {
                self.text.slice(bytes.start + 1..bytes.end - 1)
            }
            _ => self.text.slice(bytes),
        }
    }

    /// Adds an edit.
    pub fn edit(&self, edit: Edit) {
        self.edits.borrow_mut().push(edit);
    }

    /// Replaces the text of a span.
    pub fn replace(&self, span: Span, with: impl Into<Text>) {
        self.edit(Edit::replace(self.place(span), with));
    }

    /// Deletes the text of a span.
    pub fn remove(&self, span: Span) {
        self.edit(self.text.removal(self.place(span)));
    }

    /// Asks for a function or constant to be put above the code that uses it, if it is not there.
    pub fn helper(&self, definition: String) {
        self.helpers.borrow_mut().push(definition);
    }

    /// Ends the rewriting, with the reason.
    pub fn refuse(&self, span: Span, what: impl Into<String>) {
        self.refusals
            .borrow_mut()
            .push((self.bytes(span), what.into()));
    }

    /// The white space before the statements of a block.
    pub fn inner_indent(&self, block: StmtId) -> String {
        let open = self.bytes(self.shader[block].span).start;
        let first = self.statements(block).first();
        let first = first.map(|&first| self.bytes(self.shader[first].span).start);
        match first.filter(|&first| self.text.line_start(first) > open) {
            Some(first) => self.text.indent(first).to_owned(),
            None => format!("{}    ", self.text.indent(open)),
        }
    }

    /// Adds lines at the start of a block.
    pub fn prepend(&self, block: StmtId, lines: impl IntoIterator<Item = Text>) {
        let (open, indent) = (
            self.spelled(self.shader[block].span).start,
            self.inner_indent(block),
        );
        let mut all = Text::default();
        for line in lines {
            all.push(text!["\n", &indent, line]);
        }
        let end = self.text.next_line(open);
        let rest = self.text[open + 1..end].trim();
        match rest.is_empty() || rest.starts_with("//") {
            _ if all.is_empty() => {}
            true => self.edit(Edit::insert(end - 1, all)),
            false => {
                let spaces = self.text[open + 1..].len() - self.text[open + 1..].trim_start().len();
                self.edit(Edit::replace(
                    open + 1..open + 1 + spaces,
                    text![all, "\n", &indent],
                ));
            }
        }
    }

    /// Adds a line at the end of a block.
    pub fn append(&self, block: StmtId, line: &str) {
        let (close, indent) = (
            self.spelled(self.shader[block].span).end - 1,
            self.inner_indent(block),
        );
        let start = self.text.line_start(close);
        self.edit(match self.text[start..close].trim().is_empty() {
            true => Edit::insert(start, format!("{indent}{line}\n")),
            false => Edit::insert(close, format!("\n{indent}{line}\n")),
        });
    }

    /// A function's text from its result's type to the `)` after its parameters.
    pub fn heading(&self, function: FunctionId) -> Range<usize> {
        let name = self
            .tokens
            .index_at(self.spelled(self.shader[function].span).start);
        let is_part =
            |at: &usize| self.tokens[*at].is_word() && self.tokens[*at].directive.is_none();
        let first = (0..name).rev().take_while(is_part).last().unwrap_or(name);
        let close = self.tokens.call(name).map_or(name, |(_, close)| close);
        self.tokens.bytes(first..close + 1)
    }

    /// The name of the function that a call calls.
    pub fn callee(&self, call: ExprId) -> usize {
        let first = self
            .tokens
            .index_at(self.spelled(self.shader[call].span).start);
        (first..)
            .find(|&at| self.tokens.text(at) != "(")
            .unwrap_or(first)
    }
}

impl Deref for Pass<'_> {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        self.parsed
    }
}
