//! A shader that passes edit one after another.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use shadewright_glsl::tree::{ExprId, StmtId};
use shadewright_glsl::{self as glsl, Profile, Stage, Version};
use shadewright_source::{Code, Diagnostic, Severity, SourceFile, Sources};

use crate::macros::{Macro, expansion};
use crate::parsed::Parsed;
use crate::pass::{Pass, candidates};
use crate::refusal::{Refusal, Result};
use crate::text::{Edit, Text};
use crate::tokens::Tokens;
use crate::tree::statements;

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
        let is_free = |name: &String| !self.taken.contains(name) && !self.mentions(name);
        candidates(wanted).find(is_free).unwrap_or_default()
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

    /// A refusal at the author's own place for some bytes.
    pub fn refusal(&self, bytes: Range<usize>, what: impl Into<String>) -> Refusal {
        let mut refusal = Refusal::new(what);
        refusal.0[0].span = self.text.authors_span(bytes);
        refusal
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
            self.respell(|_, tokens| tokens.replacing(tokens.uses(old), new));
        }
    }

    /// The same, for a name that the game knows too.
    pub fn rename(&mut self, old: &str, new: &str) {
        self.replace_word(old, new);
        self.renames.push((old.into(), new.into()));
    }

    /// The bytes of each place where a name stands other than as a field.
    pub fn places(&self, name: &str) -> Vec<Range<usize>> {
        let tokens = Tokens::of(&self.text);
        tokens.uses(name).map(|at| tokens[at].range()).collect()
    }

    /// Adds to the end.
    pub fn append(&mut self, text: impl Into<Text>) {
        self.apply(vec![Edit::insert(self.text.len(), text)]);
    }

    /// A compiler's complaints, at the author's own lines.
    fn blame(&self, mut errors: Vec<Diagnostic>) -> Refusal {
        errors.retain(Diagnostic::is_error);
        for error in &mut errors {
            error.span = error.span.and_then(|it| self.text.authors_span(it.range()));
            error.hints.retain(|hint| hint.span.is_none());
            (error.code, error.fix) = (Refusal::CODE, None);
        }
        Refusal(errors)
    }

    /// The tree of the text as it stands.
    pub fn parse(&mut self) -> Result<Rc<Parsed>> {
        if let Some(parsed) = &self.parsed {
            return Ok(parsed.clone());
        }
        let mut sources = Sources::new();
        let prelude = sources.add(SourceFile::hidden("prelude", self.prelude.as_str()));
        let file = sources.add(SourceFile::user("draft", &*self.text));
        let pieces = [prelude, file];
        let input = glsl::Input::new(self.stage, Profile::lenient(self.version), &pieces);
        let compilation = glsl::compile(&mut sources, &input);
        let Some(shader) = compilation.shader else {
            return Err(self.blame(compilation.diagnostics));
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

    /// Runs a pass and makes its edits.
    pub fn rewrite_once(&mut self, run: impl FnMut(&Pass<'_>, &Self)) -> Result<()> {
        self.round(run).map(drop)
    }

    /// Says whether there were any edits.
    fn round(&mut self, mut run: impl FnMut(&Pass<'_>, &Self)) -> Result<bool> {
        for _ in 0..MOST_ROUNDS {
            let parsed = self.parse()?;
            let tokens = parsed.tokens();
            let pass = Pass::new(&parsed, &tokens, &self.taken);
            run(&pass, self);
            let outcome = pass.outcome();
            if !outcome.refusals.is_empty() {
                let all = outcome.refusals.into_iter();
                let all = all.flat_map(|(bytes, what)| self.refusal(bytes, what).0);
                return Err(Refusal(all.collect()));
            }
            let in_the_way = parsed
                .macro_uses()
                .filter(|it| outcome.obstacles.contains(&it.1.start));
            let expansions =
                in_the_way.filter_map(|(define, used)| expansion(&parsed, define, used));
            if !self.apply(expansions.collect()) {
                return Ok(self.apply(outcome.edits));
            }
        }
        Err(Refusal::new(
            "a macro that names itself cannot be written out",
        ))
    }

    /// Runs a pass until it has nothing left to edit. An edit inside another waits for a later round.
    pub fn rewrite(&mut self, mut run: impl FnMut(&Pass<'_>, &Self)) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            if !self.round(&mut run)? {
                return Ok(());
            }
        }
        Err(Refusal::new(
            "the shader is nested too deeply to be rewritten",
        ))
    }

    /// Runs a pass on each statement, until it has nothing left to edit.
    pub fn rewrite_statements(
        &mut self,
        run: impl Fn(&Pass<'_>, StmtId) -> Option<()>,
    ) -> Result<()> {
        self.rewrite(|pass, _| {
            let all = pass
                .functions()
                .flat_map(|(_, body)| statements(&pass.shader, body));
            all.for_each(|id| _ = run(pass, id));
        })
    }

    /// Runs a pass on each expression, until it has nothing left to edit.
    pub fn rewrite_expressions(
        &mut self,
        run: impl Fn(&Pass<'_>, ExprId) -> Option<()>,
    ) -> Result<()> {
        self.rewrite(|pass, _| {
            let all = pass
                .shader
                .expressions
                .iter()
                .filter(|(_, it)| pass.holds(it.span));
            all.for_each(|(id, _)| _ = run(pass, id));
        })
    }

    /// Writes out every use of the macros that `wanted` picks, and removes their definitions.
    pub fn expand(&mut self, wanted: impl Fn(&Text, &Macro<'_>) -> bool) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            let parsed = self.parse()?;
            let (text, tokens) = (&parsed.text, parsed.tokens());
            let mut going = Macro::all(&parsed, &tokens);
            going.retain(|each| wanted(text, each));
            let stays = |hash| going.iter().all(|each| each.range().start != hash);
            let edits = going
                .iter()
                .flat_map(|each| each.expansions(&parsed, &tokens, &stays));
            if !self.apply(edits.collect()) {
                self.apply(
                    going
                        .iter()
                        .map(|each| text.removal(each.range()))
                        .collect(),
                );
                return Ok(());
            }
        }
        Err(Refusal::new(
            "a macro that names itself cannot be written out",
        ))
    }
}
