//! One stage as a single text that needs nothing from its engine.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use shadewright_engines::{Compiled, TOOLS_DIRECTIVES};
use shadewright_glsl::syntax::{self, Directive, Kind, Token};
use shadewright_glsl::{Shader, Stage};
use shadewright_rewrite::{Draft, Edit, Item, Macro, Result, Text, Tokens, heading_end, text};
use shadewright_source::{FileId, SourceFile};

use crate::shader::input::Input;
use crate::shader::job::Job;

/// The author's text, with its includes and what it uses of the engine's own.
pub(super) fn draft(job: &Job<'_>, stage: Stage) -> Result<Draft> {
    let compiled = job.compiled;
    let stages = &compiled.stages;
    let (tree, files) = match stage {
        Stage::Vertex => (&compiled.vertex, vec![&stages.vertex]),
        Stage::Fragment => (&compiled.fragment, vec![&stages.common, &stages.fragment]),
    };
    let mut includer = Includer::new(compiled, tree, true);
    let own = files.into_iter().flatten().map(|file| includer.own(file));
    let own = Text::join(own, "\n");
    let hidden = |ending| includer.hidden(ending, stage);
    let whole = match (own.is_empty(), stage) {
        (true, Stage::Vertex) => hidden("vertex stage"),
        (true, Stage::Fragment) => {
            text![hidden("prelude"), hidden("fragment stage"), hidden("main")]
        }
        (false, _) => {
            let defines = compiled.options.defines.iter();
            let defines = defines.map(|(name, value)| format!("#define {name} {value}\n"));
            let (prelude, main) = match (job.source.prelude)(job, stage, &own) {
                Some(prelude) => (Text::of_engine(prelude), Text::default()),
                None => (hidden("prelude"), hidden("main")),
            };
            let head = text![defines.collect::<String>(), prelude, "\n"];
            let own = own.edited(vec![Edit::insert(heading_end(&own), head)]);
            text![own, "\n", main]
        }
    };
    let mut draft = Draft::new(whole, stage, tree.version);
    draft.declare(&Input::declarations());
    draft.respell(plain_characters);
    draft.respell(drop_directives);
    (job.source.read)(job, &mut draft)?;
    settle(&mut draft, false)?;
    draft.expand(is_engines_spelling)?;
    without_engines_undefs(&mut draft)?;
    draft.respell(one_precision);
    Ok(draft)
}

/// One of the author's files, with those of the author's that it includes.
pub(super) fn own(compiled: &Compiled, file: &SourceFile) -> Text {
    Includer::new(compiled, &compiled.fragment, false).own(file)
}

struct Includer<'a> {
    compiled: &'a Compiled,
    tree: &'a Shader,
    /// The author's files that are in the text already.
    seen: HashSet<&'a str>,
    /// Whether an `#include` of the engine's own text is written out too.
    copies_engines: bool,
}

impl<'a> Includer<'a> {
    fn new(compiled: &'a Compiled, tree: &'a Shader, copies_engines: bool) -> Self {
        Self {
            compiled,
            tree,
            seen: HashSet::new(),
            copies_engines,
        }
    }

    fn own(&mut self, wanted: &SourceFile) -> Text {
        let mut all = self.compiled.sources.files();
        let found =
            all.find(|(_, file)| file.name() == wanted.name() && file.code() == wanted.code());
        found.map_or_else(Text::default, |(id, _)| self.with_includes(id))
    }

    /// An engine's text for a stage, by the end of its name. The vertex stage's come first.
    fn hidden(&self, ending: &str, stage: Stage) -> Text {
        let all = self.compiled.sources.files();
        let mut all = all.filter(|(_, file)| file.is_hidden() && file.name().ends_with(ending));
        let found = if stage == Stage::Vertex {
            all.next()
        } else {
            all.last()
        };
        found.map_or_else(Text::default, |(id, file)| {
            uncommented(&Text::of_file(id, file))
        })
    }

    fn with_includes(&mut self, id: FileId) -> Text {
        let sources = &self.compiled.sources;
        let file = &sources[id];
        if !file.is_hidden() && !self.seen.insert(file.name()) {
            return Text::default();
        }
        let mut text = Text::of_file(id, file);
        if file.is_hidden() {
            text = uncommented(&text);
        }
        let tokens = Tokens::of(&text);
        let mut edits = Vec::new();
        for directive in tokens.directives().filter(|it| it.name == "include") {
            let place = text.authors_span(directive.range.clone());
            let is_inactive = place.is_some_and(|place| {
                let mut all = self.tree.inactive.iter();
                all.any(|span| {
                    sources[span.file()].name() == file.name()
                        && span.range().contains(&place.range().start)
                })
            });
            let spelled = directive
                .rest
                .first()
                .map_or("", |it| &text[it.start..directive.range.end]);
            let is_wanted =
                |&id: &FileId| !is_inactive && (self.copies_engines || !sources[id].is_hidden());
            if let Some(found) = self.included(file, spelled).filter(is_wanted) {
                let inner = self.with_includes(found);
                let inner = inner.slice(0..inner.trim_end().len());
                edits.push(match inner.is_empty() {
                    true => text.removal(directive.range),
                    false => {
                        let indent = text.indent(directive.range.start);
                        Edit::replace(directive.range, inner.reindented("", indent))
                    }
                });
            }
        }
        text.edited(edits)
    }

    /// The file that was read for `"name"` or `<name>`.
    fn included(&self, from: &SourceFile, spelled: &str) -> Option<FileId> {
        let name = spelled
            .trim_matches(['"', '\'', ';', '<', '>'])
            .replace('\\', "/");
        let name = name.trim_start_matches("res://");
        let climbs = name.matches("../").count();
        let tail = name.trim_start_matches(['.', '/']);
        let beside = Path::new(from.name())
            .ancestors()
            .nth(climbs + 1)
            .map(|it| it.join(tail));
        let fit = |file: &SourceFile| {
            let path = Path::new(file.name());
            let ways = [
                file.name() == spelled,
                Some(path) == beside.as_deref(),
                path.ends_with(tail),
                path.with_extension("").ends_with(tail),
            ];
            ways.iter().position(|&fits| fits)
        };
        let all = self.compiled.sources.files();
        all.filter_map(|(id, file)| Some((fit(file)?, id)))
            .min()
            .map(|(_, id)| id)
    }
}

fn uncommented(text: &Text) -> Text {
    let comments = syntax::tokens(text).filter(|it| it.kind == Kind::Comment);
    text.edited(comments.map(|it| text.removal(it.range())).collect())
}

/// Drops what only a lenient compiler passes over: odd spaces, and a `\` that joins lines.
fn plain_characters(text: &Text, _: &Tokens<'_>) -> Vec<Edit> {
    let all: Vec<_> = syntax::tokens(text).collect();
    let is_odd =
        |it: &Token<'_>| it.kind == Kind::Space && (it.text.contains('\\') || !it.text.is_ascii());
    let runs = all
        .chunk_by(|a, b| a.kind == b.kind)
        .filter(|run| run.iter().any(is_odd));
    runs.map(|run| Edit::replace(run[0].start..run[run.len() - 1].end(), " "))
        .collect()
}

fn drop_directives(text: &Text, tokens: &Tokens<'_>) -> Vec<Edit> {
    let edit = |name, first: Option<&str>, range: Range<usize>| match (name, first) {
        ("region", Some(_)) => {
            let words = text[range.clone()]
                .split_once("region")
                .map_or("", |it| it.1);
            Some(Edit::replace(range, format!("//{words}")))
        }
        ("version" | "extension" | "line" | "pragma" | "region" | "endregion", _) => {
            Some(text.removal(range))
        }
        _ if TOOLS_DIRECTIVES.contains(&name) => Some(text.removal(range)),
        _ => None,
    };
    let all = tokens.directives();
    all.filter_map(|it| edit(it.name, it.rest.first().map(|token| token.text), it.range))
        .collect()
}

/// Keeps only the branch that is taken of each `#if` that asks about the engine or the device, or
/// with `all` of every one.
pub(crate) fn settle(draft: &mut Draft, all: bool) -> Result<()> {
    let inactive = draft.parse()?.inactive();
    let is_active = |at: usize| !inactive.iter().any(|range| range.contains(&at));
    draft.respell(|text, tokens| {
        let defines = tokens.directives().filter(|it| it.name == "define");
        let names = defines.filter_map(|it| it.rest.first().copied());
        let (engines, authors): (Vec<_>, Vec<_>) = names.partition(|it| text.is_engines(it.start));
        let asks_outside = |line: &Directive<'_>| {
            let is_test = matches!(line.name, "ifdef" | "ifndef")
                || line.rest.iter().any(|it| it.text == "defined");
            let mut words = line
                .rest
                .iter()
                .filter(|it| it.is_word() && it.text != "defined");
            words.any(|word| {
                let is_in = |all: &[Token<'_>]| all.iter().any(|it| it.text == word.text);
                is_in(&engines) || is_platforms(word.text) || !is_test && !is_in(&authors)
            })
        };
        let mut edits = Vec::new();
        for conditional in tokens.conditionals() {
            let lines = &conditional.0;
            let start = lines[0].range.start;
            if !(all || lines.iter().any(asks_outside) || text.is_engines(start))
                || !is_active(start)
            {
                continue;
            }
            for pair in lines.windows(2) {
                let inside = tokens.within(pair[0].range.end..pair[1].range.start);
                let end = match inside.first().is_none_or(|first| is_active(first.start)) {
                    true => text.next_line(pair[0].range.end),
                    false => text.line_start(pair[1].range.start),
                };
                edits.push(Edit::replace(text.line_start(pair[0].range.start)..end, ""));
            }
            let last = &lines[lines.len() - 1].range;
            edits.push(Edit::replace(text.lines_of(last.clone()), ""));
        }
        edits
    });
    Ok(())
}

/// Whether some engine or driver defines a macro of that name.
fn is_platforms(name: &str) -> bool {
    const NAMES: &str = "VERTEX PIXEL FRAGMENT VERTEX_SHADER FRAGMENT_SHADER HW_PERFORMANCE GLSLVIEWER \
                         PLATFORM_WEBGL HIGH_PRECISION OPAQUE SHADER_NAME DOUBLE_SIDED";
    ["GL_", "__", "_YY_", "LOVE_"]
        .iter()
        .any(|start| name.starts_with(start))
        || NAMES.split_whitespace().any(|known| known == name)
}

/// Whether a macro is the engine's, and not a constant or a formula that is worth its name.
fn is_engines_spelling(text: &Text, definition: &Macro<'_>) -> bool {
    let is_number =
        matches!(definition.body, [only] if only.is_number() && only.text.contains('.'));
    let is_formula =
        definition.parameters.is_some() && definition.name.text.starts_with(char::is_lowercase);
    text.is_engines(definition.name.start) && !is_number && !is_formula
}

/// An engine shields its own `main` from the author's macros. Those are written out instead.
fn without_engines_undefs(draft: &mut Draft) -> Result<()> {
    let undefs = |text: &Text| -> Vec<(String, Range<usize>)> {
        let tokens = Tokens::of(text);
        let all = tokens.directives();
        all.filter(|it| it.name == "undef" && text.is_engines(it.range.start))
            .filter_map(|it| Some((it.rest.first()?.text.to_owned(), it.range)))
            .collect()
    };
    let shielded = undefs(draft.text());
    draft.expand(|_, it| shielded.iter().any(|(name, _)| name == it.name.text))?;
    draft.respell(|text, _| {
        let all = undefs(text).into_iter();
        all.map(|(_, range)| text.removal(range)).collect()
    });
    Ok(())
}

/// Leaves one `precision` statement, if the author asked for `highp` floats, for the target to word.
fn one_precision(text: &Text, tokens: &Tokens<'_>) -> Vec<Edit> {
    let mut is_kept = false;
    let all = tokens.precision_statements();
    all.filter(|&at| {
        let is_high = [tokens.text(at + 1), tokens.text(at + 2)] == ["highp", "float"];
        !(is_high && text.is_authors(tokens[at].start) && !std::mem::replace(&mut is_kept, true))
    })
    .map(|at| text.removal(tokens.bytes(at..at + 4)))
    .collect()
}

/// Removes the engine's declarations that nothing of the author's leads to.
pub(crate) fn prune(draft: &mut Draft) -> Result<()> {
    draft.separate(|parsed, variable| parsed.is_engines(variable.span))?;
    let inactive = draft.parse()?.inactive();
    remove_idle(draft, &inactive, false);
    Ok(())
}

/// Removes whatever `main` does not lead to, the author's too. The draft need not compile.
pub(crate) fn prune_all(draft: &mut Draft) {
    if Tokens::of(draft.text()).conditionals().is_empty() {
        remove_idle(draft, &[], true);
    }
}

fn remove_idle(draft: &mut Draft, inactive: &[Range<usize>], all: bool) {
    draft.respell(|text, tokens| {
        let is_engines = |item: &Item<'_>| {
            let mut names = item
                .tokens
                .iter()
                .filter(|token| item.names.contains(&token.text));
            !item.names.contains(&"main")
                && names
                    .next()
                    .is_some_and(|name| all || text.is_engines(name.start))
        };
        let mut idle = tokens.items(inactive);
        idle.retain(is_engines);
        let outside = tokens
            .iter()
            .filter(|it| !idle.iter().any(|item| item.range().contains(&it.start)));
        let mut wanted: HashSet<&str> = outside.map(|token| token.text).collect();
        while let Some(at) = idle
            .iter()
            .position(|item| item.names.iter().any(|it| wanted.contains(it)))
        {
            wanted.extend(idle.remove(at).tokens.iter().map(|token| token.text));
        }
        idle.iter().map(|item| text.removal(item.range())).collect()
    });
}
