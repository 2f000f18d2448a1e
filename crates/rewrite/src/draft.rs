//! A shader that passes edit one after another.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use shadewright_glsl::{self as glsl, Profile, Stage, Version};
use shadewright_source::{Code, Diagnostic, FileId, Severity, SourceFile, Sources};

use crate::pass::Outcome;
use crate::{Edit, Item, Macro, Macros, Parsed, Pass, Refusal, Result, Text, Tokens};

/// Each round reaches one level further into nested code, and nesting has a limit.
const MOST_ROUNDS: usize = 2 * glsl::limits::NESTING;

/// One stage of a shader, while it is rewritten.
#[derive(Clone)]
pub struct Draft {
    text: Text,
    /// Its stage.
    pub stage: Stage,
    /// The version that it is read as.
    pub version: Version,
    /// Declarations that the text can rely on.
    prelude: String,
    parsed: Option<Rc<Parsed>>,
    /// The names that have been given out.
    taken: HashSet<String>,
    helpers: HashSet<String>,
    /// Old and new names, in order.
    pub renames: Vec<(String, String)>,
    /// What its author should be told.
    pub notes: Vec<Diagnostic>,
}

impl Draft {
    /// A draft that relies on no declarations but its own.
    pub fn new(text: Text, stage: Stage, version: Version) -> Self {
        Self {
            taken: HashSet::new(),
            text,
            stage,
            version,
            prelude: String::new(),
            parsed: None,
            helpers: HashSet::new(),
            renames: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The text as it stands.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Adds declarations that the text can rely on, and that are no part of it.
    pub fn declare(&mut self, declarations: &str) {
        self.prelude.push_str(declarations);
        self.parsed = None;
    }

    /// Whether a name stands anywhere other than as a field.
    pub fn mentions(&self, name: &str) -> bool {
        self.text.contains(name) && Tokens::of(&self.text).mentions(name)
    }

    /// The first of some names, which spaces separate, that the text does not use; else one like it.
    pub fn free_name(&self, wanted: &str) -> String {
        let stem = wanted
            .split(' ')
            .next()
            .unwrap_or(wanted)
            .trim_end_matches('_');
        let numbered = (2..).map(|count| format!("{stem}{count}"));
        let names = wanted
            .split(' ')
            .map(String::from)
            .chain([format!("{stem}_")]);
        let is_free = |name: &String| !self.taken.contains(name) && !self.mentions(name);
        names.chain(numbered).find(is_free).unwrap_or_default()
    }

    /// As [`Draft::free_name`], and it is not given out again.
    pub fn take_name(&mut self, wanted: &str) -> String {
        let name = self.free_name(wanted);
        self.taken.insert(name.clone());
        name
    }

    /// What the author's name for something has become.
    pub fn renamed(&self, name: &str) -> String {
        let renames = self.renames.iter();
        renames
            .fold(
                name,
                |name, (old, new)| if old == name { new } else { name },
            )
            .to_owned()
    }

    /// As [`Draft::renamed`], for a name such as `lamps[2].tint`.
    pub fn renamed_path(&self, path: &str) -> String {
        let pieces = path.split_inclusive(['.', '[']).map(|piece| {
            let name = piece.trim_end_matches(['.', '[']);
            self.renamed(name) + &piece[name.len()..]
        });
        pieces.collect()
    }

    /// Adds to the notes.
    pub fn note(&mut self, bytes: Option<Range<usize>>, message: impl Into<String>) {
        let span = bytes.and_then(|bytes| self.text.authors_span(bytes));
        let note = Diagnostic::new(Severity::Note, Code::Ported, message);
        self.notes.push(Diagnostic { span, ..note });
    }

    /// An error at the author's own place for some bytes.
    pub fn refusal(&self, bytes: Range<usize>, what: impl Into<String>) -> Diagnostic {
        Diagnostic {
            span: self.text.authors_span(bytes),
            ..Diagnostic::new(Severity::Error, Refusal::CODE, what)
        }
    }

    /// Says whether there were any.
    pub fn apply(&mut self, edits: Vec<Edit>) -> bool {
        let changes = !edits.is_empty();
        if changes {
            (self.text, self.parsed) = (self.text.edited(edits), None);
        }
        changes
    }

    /// Makes edits that need only the tokens, and says whether there were any.
    pub fn respell(&mut self, edits: impl FnOnce(&Text, &Tokens<'_>) -> Vec<Edit>) -> bool {
        let edits = edits(&self.text, &Tokens::of(&self.text));
        self.apply(edits)
    }

    /// Replaces a word wherever it stands other than as a field.
    pub fn replace_word(&mut self, old: &str, new: &str) {
        if old != new && self.text.contains(old) {
            self.respell(|_, tokens| {
                tokens
                    .uses(old)
                    .map(|at| Edit::replace(tokens[at].range(), new))
                    .collect()
            });
        }
    }

    fn compile(&self, profile: Profile) -> (Sources, FileId, glsl::Compilation) {
        let mut sources = Sources::new();
        let prelude = sources.add(SourceFile::hidden("prelude", self.prelude.as_str()));
        let file = sources.add(SourceFile::user("draft", &*self.text));
        let compilation = glsl::compile(
            &mut sources,
            &glsl::Input::new(self.stage, profile, &[prelude, file]),
        );
        (sources, file, compilation)
    }

    /// A compiler's complaints, at the author's own lines.
    fn blame(&self, errors: Vec<Diagnostic>) -> Refusal {
        let moved = errors.into_iter().map(|error| match error.span {
            Some(span) => Diagnostic {
                hints: error
                    .hints
                    .into_iter()
                    .filter(|hint| hint.span.is_none())
                    .collect(),
                ..self.refusal(span.range(), error.message)
            },
            None => Diagnostic::new(Severity::Error, Refusal::CODE, error.message),
        });
        Refusal(moved.collect())
    }

    /// The tree of the text as it stands.
    pub fn parse(&mut self) -> Result<Rc<Parsed>> {
        if let Some(parsed) = &self.parsed {
            return Ok(parsed.clone());
        }
        let (sources, file, compilation) = self.compile(Profile::lenient(self.version));
        let Some(shader) = compilation.shader else {
            let errors = compilation
                .diagnostics
                .into_iter()
                .filter(Diagnostic::is_error);
            return Err(self.blame(errors.collect()));
        };
        let text = self.text.clone();
        let parsed = Parsed {
            text,
            shader,
            sources,
            file,
        };
        Ok(self.parsed.insert(Rc::new(parsed)).clone())
    }

    /// Runs a pass and makes its edits. Says whether there were any.
    pub fn rewrite_once(&mut self, mut run: impl FnMut(&Pass<'_>, &Self)) -> Result<bool> {
        for _ in 0..MOST_ROUNDS {
            let parsed = self.parse()?;
            let tokens = parsed.tokens();
            let macros = Macros::of(&parsed.text, &tokens, &parsed.inactive());
            let pass = Pass::new(&parsed, &tokens, &macros);
            run(&pass, self);
            match pass.outcome() {
                Outcome::Expand(edits) => _ = self.apply(edits),
                Outcome::Edit(mut edits, helpers) => {
                    let first = edits.iter().map(|edit| edit.range.start).min();
                    let helpers = first.and_then(|first| self.helper_edit(&parsed, first, helpers));
                    edits.splice(0..0, helpers);
                    return Ok(self.apply(edits));
                }
                Outcome::Refuse(all) => {
                    let all = all
                        .into_iter()
                        .map(|(bytes, what)| self.refusal(bytes, what));
                    return Err(Refusal(all.collect()));
                }
            }
        }
        Err(Refusal::new(
            "a macro that names itself cannot be written out",
        ))
    }

    /// Runs a pass until it has nothing left to edit. An edit inside another waits for a later round.
    pub fn rewrite(&mut self, mut run: impl FnMut(&Pass<'_>, &Self)) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            if !self.rewrite_once(&mut run)? {
                return Ok(());
            }
        }
        Err(Refusal::new(
            "the shader is nested too deeply to be rewritten",
        ))
    }

    /// Puts new helpers above the first function, or above `first_use` if that comes sooner.
    pub fn helper_edit(
        &mut self,
        parsed: &Parsed,
        first_use: usize,
        mut helpers: Vec<String>,
    ) -> Option<Edit> {
        helpers.retain(|helper| self.helpers.insert(helper.clone()));
        let spans = parsed.functions().map(|(id, _)| parsed.shader[id].span);
        let names = spans
            .filter(|&span| parsed.holds(span))
            .map(|span| parsed.bytes(span).start);
        let at = parsed.item_start(names.fold(first_use, usize::min));
        let helpers: String = helpers.iter().flat_map(|helper| [helper, "\n\n"]).collect();
        (!helpers.is_empty()).then(|| Edit::insert(at, helpers))
    }

    /// Writes out every use of the macros that `wanted` picks, and removes their definitions.
    pub fn expand(&mut self, wanted: impl Fn(&Text, &Macro<'_>) -> bool) -> Result<()> {
        let mut inactive = self.parse()?.inactive();
        for _ in 0..MOST_ROUNDS {
            let (text, tokens) = (&self.text, Tokens::of(&self.text));
            let macros = Macros::of(text, &tokens, &inactive);
            let going = || macros.definitions().filter(|each| wanted(text, each));
            let stays = |at| !going().any(|each| each.range.contains(&at));
            let uses = macros.uses().filter(|used| wanted(text, used.definition));
            let uses = uses.filter(|used| !used.in_directive || stays(used.range.start));
            let edits: Vec<_> = uses.map(|used| macros.expansion(&used)).collect();
            if edits.is_empty() {
                let removals = going()
                    .map(|each| text.removal(each.range.clone()))
                    .collect();
                self.apply(removals);
                return Ok(());
            }
            self.apply(edits);
            inactive = self.parse()?.inactive();
        }
        Err(Refusal::new(
            "a macro that names itself cannot be written out",
        ))
    }
}

impl Parsed {
    /// The start of the line of the top-level item at an offset, above its comments and any `#if`.
    pub fn item_start(&self, offset: usize) -> usize {
        let tokens = self.tokens();
        let items = tokens.items(&self.inactive());
        let ranges = items.iter().map(Item::range);
        let ranges = ranges.chain(tokens.conditionals().into_iter().map(|each| each.range()));
        let around = ranges.filter(|range| range.contains(&offset));
        let start = around.map(|range| range.start).fold(offset, usize::min);
        let previous = tokens
            .index_at(start)
            .checked_sub(1)
            .map(|at| tokens[at].end());
        if previous.is_some_and(|end| end > self.text.line_start(start)) {
            return start;
        }
        let mut start = self.text.line_start(start);
        let comments = self.shader.comments.iter().rev().map(|span| span.range());
        for comment in comments {
            let line = self.text.line_start(comment.start);
            let stands_alone = self.text[line..comment.start].trim().is_empty();
            // A comment that opens the file is its heading, and stays first.
            if stands_alone && previous.is_some() && self.text.next_line(comment.end) == start {
                start = line;
            }
        }
        start
    }
}
