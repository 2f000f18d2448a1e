//! The edits of one pass over a tree.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::{Deref, Range};

use shadewright_glsl::identifiers;
use shadewright_glsl::syntax::{self, Kind};
use shadewright_glsl::tree::{
    ExprId, ExprKind, FunctionId, StmtId, StmtKind, Type, TypeId, VariableId,
};
use shadewright_source::Span;

use crate::parsed::Parsed;
use crate::text;
use crate::text::{Edit, Text};
use crate::tokens::Tokens;
use crate::tree::children;

/// Edits follow the tree, which is made after macros are expanded. When a pass asks for the place of
/// something that a macro hides, a draft writes that use out and runs the pass again.
pub struct Pass<'a> {
    /// What is edited.
    pub parsed: &'a Parsed,
    /// Its tokens.
    pub tokens: &'a Tokens<'a>,
    /// Where each use of a macro starts.
    uses: HashSet<usize>,
    /// The outermost uses of the author's macros that take arguments, in order.
    calls: Vec<Range<usize>>,
    /// Names that are not to be given out, besides the words of the texts.
    taken: &'a HashSet<String>,
    words: OnceCell<HashSet<String>>,
    /// The statements that stand directly in braces.
    listed: OnceCell<HashSet<StmtId>>,
    /// The brace that opens the first function, and where declarations above that function go.
    first_function: OnceCell<(usize, usize)>,
    /// The name of each helper, and its definition unless the text has that.
    helpers: RefCell<HashMap<String, (String, Option<String>)>>,
    /// The first statement that was given a local.
    first_named: OnceCell<StmtId>,
    outcome: RefCell<Outcome>,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub edits: Vec<Edit>,
    /// The starts of the uses of macros that are in the way.
    pub obstacles: HashSet<usize>,
    pub refusals: Vec<(Range<usize>, String)>,
    /// Each with the offset that it must not come before.
    helpers: Vec<(String, usize)>,
}

/// Whether a word is a precision, or a macro that is named for one.
pub fn is_precision(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["lowp", "mediump", "highp"]
        .iter()
        .any(|it| word.contains(it))
}

/// Some names, which spaces separate, and then endlessly many like the first.
pub(crate) fn candidates(wanted: &str) -> impl Iterator<Item = String> {
    let stem = wanted
        .split(' ')
        .next()
        .unwrap_or(wanted)
        .trim_end_matches('_');
    let numbered = (2..).map(move |count| format!("{stem}{count}"));
    let listed = wanted.split(' ').map(String::from);
    listed.chain([format!("{stem}_")]).chain(numbered)
}

impl<'a> Pass<'a> {
    /// A pass that gives out none of the `taken` names.
    pub fn new(parsed: &'a Parsed, tokens: &'a Tokens<'a>, taken: &'a HashSet<String>) -> Self {
        // An engine's macros keep their arguments in brackets.
        let calls = parsed.macro_uses();
        let calls =
            calls.filter(|(it, _)| it.parameters.is_some() && !parsed.sources.is_hidden(it.name));
        let mut calls: Vec<_> = calls.map(|(_, bytes)| bytes).collect();
        calls.sort_by_key(|call| call.start);
        calls.dedup_by(|inner, outer| inner.end <= outer.end);
        Self {
            parsed,
            tokens,
            uses: parsed.macro_uses().map(|(_, bytes)| bytes.start).collect(),
            calls,
            taken,
            words: OnceCell::new(),
            listed: OnceCell::new(),
            first_function: OnceCell::new(),
            helpers: RefCell::default(),
            first_named: OnceCell::new(),
            outcome: RefCell::default(),
        }
    }

    /// All that was asked for since the last call, with the helpers among the edits.
    pub(crate) fn outcome(&self) -> Outcome {
        let mut outcome = self.outcome.take();
        let first = outcome.edits.iter().map(|edit| edit.range.start).min();
        if let Some(first) = first.filter(|_| !outcome.helpers.is_empty()) {
            let at = self.place_for_helpers(first);
            let helpers = outcome.helpers.iter();
            outcome.edits.splice(
                0..0,
                helpers.map(|(it, earliest)| match *earliest > at {
                    true => Edit::insert(*earliest, format!("\n\n{it}\n")),
                    false => Edit::insert(at, format!("{it}\n\n")),
                }),
            );
        }
        outcome
    }

    /// Above the first function, be it compiled or not, or above `first_use` if that comes sooner.
    fn place_for_helpers(&self, first_use: usize) -> usize {
        let &(brace, start) = self.first_function.get_or_init(|| {
            let mut pairs = self.tokens.windows(2);
            let found =
                pairs.find(|it| (it[0].text, it[1].text, it[1].directive) == (")", "{", None));
            let brace = found.map_or(self.text.len(), |it| it[1].start);
            (brace, self.item_start(brace))
        });
        if first_use < brace {
            self.item_start(first_use)
        } else {
            start
        }
    }

    /// Takes the edits made so far, in order, if they can be made as the text stands: nothing was
    /// refused, no macro is in the way and no directive would be lost. A comment that would be goes
    /// above the new text.
    pub fn take_edits(&self) -> Option<Vec<Edit>> {
        let Outcome {
            mut edits,
            obstacles,
            refusals,
            ..
        } = self.outcome();
        (obstacles.is_empty() && refusals.is_empty()).then_some(())?;
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let kept = edits.iter().flat_map(|Edit { text, .. }| {
            text.match_indices(['#', '/'])
                .map(|(at, _)| text.origin(at))
        });
        let kept: HashSet<_> = kept.collect();
        for Edit { range, text } in &mut edits {
            let all = syntax::tokens(self.text.get(range.clone())?);
            let lost = all.filter(|it| !kept.contains(&self.text.origin(range.start + it.start)));
            let mut comments = Text::default();
            for token in lost {
                match token.kind {
                    Kind::Comment => {
                        comments.push(text![token.text, "\n", self.text.indent(range.start)])
                    }
                    _ if token.text == "#" => return None,
                    _ => {}
                }
            }
            *text = text![comments, text.clone()];
        }
        Some(edits)
    }

    /// The bytes to edit for a span.
    pub fn place(&self, span: Span) -> Range<usize> {
        let bytes = self.bytes(span);
        let after = self.calls.partition_point(|call| call.start <= bytes.start);
        let is_whole_use = |call: &Range<usize>| span.expansion != 0 && *call == bytes;
        let around = self.calls[..after]
            .last()
            .filter(|call| bytes.end <= call.end && !is_whole_use(call));
        let obstacles = &mut self.outcome.borrow_mut().obstacles;
        obstacles.extend(around.map(|call| call.start));
        if !self.holds(span) {
            obstacles.insert(usize::MAX);
            return 0..0;
        }
        if self.sources.editable(span).expansion != 0 {
            obstacles.insert(bytes.start);
        }
        bytes
    }

    /// As [`Pass::place`], for looking at the span's own tokens.
    pub fn spelled(&self, span: Span) -> Range<usize> {
        let bytes = self.place(span);
        let own = self.tokens.within(bytes.clone());
        let ends = own
            .first()
            .into_iter()
            .chain(own.last())
            .map(|token| token.start);
        self.outcome
            .borrow_mut()
            .obstacles
            .extend(ends.filter(|it| self.uses.contains(it)));
        bytes
    }

    /// An expression's text.
    pub fn source(&self, id: ExprId) -> Text {
        self.text.slice(self.place(self.shader[id].span))
    }

    /// If some bytes are in one pair of brackets, whether commas part them.
    fn bracketed(&self, bytes: &Range<usize>) -> Option<bool> {
        let (runs, close) = self.tokens.arguments(self.tokens.index_at(bytes.start))?;
        (self.tokens[close].end() == bytes.end).then_some(runs.len() > 1)
    }

    /// An expression's text, in brackets unless it can stand beside any operator.
    pub fn operand(&self, id: ExprId) -> Text {
        use ExprKind::{Assign, Binary, Select, Sequence};
        let is_loose = matches!(
            self.shader[id].kind,
            Binary(..) | Select(..) | Assign { .. } | Sequence(_)
        );
        match is_loose && self.bracketed(&self.bytes(self.shader[id].span)).is_none() {
            true => text!["(", self.source(id), ")"],
            false => self.source(id),
        }
    }

    /// An expression's text without the brackets around it, for use as an argument.
    pub fn bare(&self, id: ExprId) -> Text {
        let bytes = self.place(self.shader[id].span);
        let ends = usize::from(self.bracketed(&bytes) == Some(false));
        self.text.slice(bytes.start + ends..bytes.end - ends)
    }

    /// The precision that a variable's declaration spells out, with a space after it.
    pub fn precision(&self, id: VariableId) -> String {
        let own = self
            .sources
            .text(self.sources.outermost(self.shader[id].declaration));
        let words = identifiers(own).take(3).map(|it| it.1);
        let word = words
            .take_while(|&it| it != self.shader[id].name)
            .find(|it| is_precision(it));
        word.map_or_else(String::new, |word| format!("{word} "))
    }

    /// A variable's declaration as a plain variable of that name, without its `;`.
    pub fn declaration(&self, id: VariableId, name: &str) -> String {
        format!(
            "{}{}",
            self.precision(id),
            self.declarator(self.shader[id].ty, name)
        )
    }

    /// Adds an edit.
    pub fn edit(&self, edit: Edit) {
        self.outcome.borrow_mut().edits.push(edit);
    }

    /// Adds several edits.
    pub fn edits(&self, all: impl IntoIterator<Item = Edit>) {
        all.into_iter().for_each(|edit| self.edit(edit));
    }

    /// Inserts at an offset.
    pub fn insert(&self, at: usize, text: impl Into<Text>) {
        self.edit(Edit::insert(at, text));
    }

    /// Replaces some bytes.
    pub fn overwrite(&self, bytes: Range<usize>, with: impl Into<Text>) {
        self.edit(Edit::replace(bytes, with));
    }

    /// Replaces the text of a span.
    pub fn replace(&self, span: Span, with: impl Into<Text>) {
        self.edit(Edit::replace(self.place(span), with));
    }

    /// Deletes the text of a span.
    pub fn remove(&self, span: Span) {
        self.edit(self.text.removal(self.place(span)));
    }

    /// Ends the rewriting, with the reason.
    pub fn refuse(&self, span: Span, what: impl Into<String>) {
        self.outcome
            .borrow_mut()
            .refusals
            .push((self.bytes(span), what.into()));
    }

    fn is_free(&self, name: &str) -> bool {
        let words = self.words.get_or_init(|| {
            let codes = self.parsed.sources.files().map(|(_, file)| file.code());
            codes
                .flat_map(identifiers)
                .map(|(_, word)| word.into())
                .collect()
        });
        !words.contains(name) && !self.taken.contains(name)
    }

    /// The first of some names, which spaces separate, that no text uses; else one like it.
    pub fn free_name(&self, wanted: &str) -> String {
        candidates(wanted)
            .find(|name| self.is_free(name))
            .unwrap_or_default()
    }

    /// A free name for a local of a statement, unlike those that this pass gives to other statements.
    pub fn local_name(&self, wanted: &str, id: StmtId) -> String {
        match *self.first_named.get_or_init(|| id) == id {
            true => self.free_name(wanted),
            false => self.free_name(&format!("{wanted}_{}", id.index())),
        }
    }

    /// The name of a function, which is put above the code that uses it unless it is there already.
    pub fn helper(&self, wanted: &str, definition: impl Fn(&str) -> String) -> String {
        self.helper_after(0, wanted, definition)
    }

    /// As [`Pass::helper`], for one that names a type. `None` if only one function knows that.
    pub fn helper_for(
        &self,
        ty: TypeId,
        wanted: &str,
        definition: impl Fn(&str) -> String,
    ) -> Option<String> {
        let Type::Struct(id) = self.shader[ty] else {
            return Some(self.helper(wanted, definition));
        };
        let (own, items) = (&self.shader[id], self.tokens.items(&self.inactive()));
        let start = self.bytes(own.span).start;
        let item = items.iter().find(|it| it.range().contains(&start))?;
        let is_global =
            self.holds(own.span) && !own.name.is_empty() && item.tokens.last()?.text == ";";
        is_global.then(|| self.helper_after(item.range().end, wanted, definition))
    }

    /// A helper's text, with other names for those of its own that the author's macros have.
    fn past_macros(&self, definition: &str) -> String {
        let tokens = Tokens::of(definition);
        let is_own = |&at: &usize| {
            tokens.before(at) != "."
                && tokens.text(at + 1) != "("
                && !tokens.get(at + 1).is_some_and(|it| it.is_word())
        };
        let clashes = (0..tokens.len())
            .filter(|&at| tokens[at].is_word() && self.tokens.is_macro(tokens.text(at)));
        let edits = clashes
            .filter(is_own)
            .map(|at| Edit::insert(tokens[at].end(), "_value"));
        Text::from(definition).edited(edits.collect()).to_string()
    }

    fn helper_after(
        &self,
        earliest: usize,
        wanted: &str,
        definition: impl Fn(&str) -> String,
    ) -> String {
        let definition = |name: &str| self.past_macros(&definition(name));
        let find = || {
            let found = candidates(wanted).find_map(|name| {
                let own = definition(&name);
                let is_there = || {
                    self.text
                        .replace("\r\n", "\n")
                        .replace('\r', "\n")
                        .contains(&own)
                };
                match self.is_free(&name) {
                    true => Some((name, Some(own))),
                    false => is_there().then_some((name, None)),
                }
            });
            found.unwrap_or_default()
        };
        let mut known = self.helpers.borrow_mut();
        let (name, missing) = known.entry(definition(wanted)).or_insert_with(find).clone();
        let asked = &mut self.outcome.borrow_mut().helpers;
        let missing = missing
            .map(|it| (it, earliest))
            .filter(|it| !asked.contains(it));
        asked.extend(missing);
        name
    }

    /// Puts several statements in the place of one.
    pub fn replace_with_lines(&self, id: StmtId, lines: Vec<Text>) {
        let listed = self.listed.get_or_init(|| {
            let all = self.shader.statements.iter();
            let lists =
                all.filter(|(_, it)| matches!(it.kind, StmtKind::Block(_) | StmtKind::Switch(..)));
            lists
                .flat_map(|(id, _)| children(&self.shader, id))
                .collect()
        });
        let place = self.place(self.shader[id].span);
        // An `if` would take an `else` that follows for its own.
        let is_loose = lines.len() > 1 || lines.iter().any(|line| line.starts_with("if "));
        let all = match (
            is_loose && !listed.contains(&id),
            self.text.starts_line(place.start),
        ) {
            (true, _) => text!["{ ", Text::join(lines, " "), " }"],
            (_, true) => Text::join(lines, &format!("\n{}", self.text.indent(place.start))),
            _ => Text::join(lines, " "),
        };
        self.edit(Edit::replace(place, all));
    }

    /// The white space before the statements of a block.
    pub fn inner_indent(&self, block: StmtId) -> String {
        let open = self.bytes(self.shader[block].span).start;
        let first = self.statements(block).first();
        let first = first.map(|&first| self.bytes(self.shader[first].span).start);
        match first.filter(|&first| self.text.line_start(first) > open) {
            Some(first) => self.text.indent(first).to_owned(),
            None => self.text.deeper_indent(open),
        }
    }

    /// Adds lines at the start of a block.
    pub fn prepend(&self, block: StmtId, lines: impl IntoIterator<Item = Text>) {
        let (inside, indent) = (
            self.spelled(self.shader[block].span).start + 1,
            self.inner_indent(block),
        );
        let all = Text::join(lines.into_iter().map(|line| text!["\n", &indent, line]), "");
        let spaces = self.text[inside..].len() - self.text[inside..].trim_start().len();
        match self.text.end_after(inside) {
            _ if all.is_empty() => {}
            Some(end) => self.edit(Edit::insert(end, all)),
            None => self.edit(Edit::replace(
                inside..inside + spaces,
                text![all, "\n", &indent],
            )),
        }
    }

    /// Adds a line at the end of a block.
    pub fn append(&self, block: StmtId, line: &str) {
        let (close, indent) = (
            self.spelled(self.shader[block].span).end - 1,
            self.inner_indent(block),
        );
        self.edit(match self.text.starts_line(close) {
            true => Edit::insert(self.text.line_start(close), format!("{indent}{line}\n")),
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

    /// The token that names the function that a call calls.
    pub fn callee(&self, call: ExprId) -> usize {
        let first = self
            .tokens
            .index_at(self.spelled(self.shader[call].span).start);
        (first..)
            .find(|&at| self.tokens.text(at) != "(")
            .unwrap_or(first)
    }

    /// Makes a call call another function.
    pub fn redirect(&self, call: ExprId, name: &str) {
        self.edit(Edit::replace(self.tokens[self.callee(call)].range(), name));
    }
}

impl Deref for Pass<'_> {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        self.parsed
    }
}
