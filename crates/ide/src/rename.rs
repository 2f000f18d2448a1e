//! Renaming, which is refused unless every name is seen to mean afterwards what it meant before.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_engines::Reading;
use shadewright_glsl::syntax::{self, WordKind};
use shadewright_glsl::{Referent, Version, is_reserved};
use shadewright_source::{Diagnostic, Files, SourceFile};

use crate::runs::Runs;
use crate::shader::{Recipe, Shader, Standing};
use crate::uses::{Occurrence, Start, Uses};
use crate::view::{Name, View};
use crate::workspace::edited;
use crate::{Document, Edit, Kind, Refusal, Workspace, game};

fn refuse<T>(message: String) -> Result<T, Refusal> {
    Err(Refusal(message))
}

impl Document<'_> {
    /// The name at an offset, unless it is plain already that it cannot be renamed.
    pub fn prepare_rename(&self, at: usize) -> Result<Range<usize>, Refusal> {
        let Start { word, place, .. } = self.renameable(at)?;
        Ok(place.1..place.1 + word.token.text.len())
    }

    fn renameable(&self, at: usize) -> Result<Start<'_>, Refusal> {
        let Some(start) = self.start_at(at) else {
            return refuse("there is no name of a shader's here".into());
        };
        let (view, text) = (start.view, start.word.token.text);
        match view.name(&start.word) {
            Name::Mentioned(it) if matches!(it.referent, Referent::Swizzle(_)) => refuse(format!(
                "`{text}` picks a vector's components, so it has no other name"
            )),
            Name::Mentioned(it) => obstacle(view, it.referent, text).map_or(Ok(start), refuse),
            Name::Macro(it) if view.sources().is_hidden(it.name) && !is_given(view, text) => {
                refuse(built_in(view, text))
            }
            Name::Unknown if view.built_in_kind(text).is_some() => refuse(built_in(view, text)),
            _ => Ok(start),
        }
    }

    /// The edits that give the name at an offset another spelling, in every shader that shares it.
    /// A uniform is renamed in its game too. It may read the whole game.
    pub fn rename(&self, at: usize, name: &str) -> Result<Vec<Edit>, Refusal> {
        let start = self.renameable(at)?;
        let (view, old) = (start.view, start.word.token.text);
        if name == old {
            return Ok(Vec::new());
        }
        check_spelling(view, name)?;
        let edit = |location| Edit {
            location,
            text: name.into(),
        };
        if let Some(own) = start.as_parameter() {
            let mut same = view.spellings(name).into_iter();
            return match same.any(|it| it.0.token.directive == start.word.token.directive) {
                true => refuse(format!("this macro has a `{name}` already")),
                false => Ok(own.into_iter().map(|it| edit(it.location)).collect()),
            };
        }
        let workspace = self.workspace.afresh();
        let uses = Uses::everywhere(&workspace, self.shaders.clone(), old, &start.place);
        if !uses.own.iter().any(|it| it.declares) {
            return refuse(format!("no shader's own text is seen to declare `{old}`"));
        }
        uses.own
            .iter()
            .try_for_each(|it| check_occurrence(&uses, it))?;
        let strays = uses.strays();
        let is_lost = |it: &&crate::uses::Stray| {
            it.belongs
                .is_none_or(|belongs| belongs && it.place.is_none())
        };
        if let Some(stray) = strays.iter().find(is_lost) {
            let place = stray
                .place
                .as_ref()
                .map(|it| workspace.line_of(&uses.location(it)));
            return refuse(format!(
                "the `{old}` at {} is never compiled, so what it means cannot be told; rename it by hand",
                place.unwrap_or("a place that the game fills in".into())
            ));
        }
        if let Some(place) = uses.unread(&workspace) {
            return refuse(format!(
                "the `{old}` at {} may be this one, in a text that is not compiled with it here; rename it by hand",
                workspace.line_of(&place)
            ));
        }
        check_rivals(&workspace, &uses, name)?;
        let mut edits = Vec::from_iter(
            uses.places(&strays)
                .keys()
                .map(|it| edit(uses.location(it))),
        );
        let mut after = workspace.clone();
        after.apply(&edits);
        for index in uses.concerned() {
            verify(
                &workspace,
                &after,
                &uses.shaders[index],
                &edits,
                [old, name],
            )?;
        }
        edits.extend(game::edits(&workspace, &uses, &edits, name)?);
        Ok(edits)
    }
}

fn is_given(view: View<'_>, name: &str) -> bool {
    view.shader
        .recipe
        .options
        .defines
        .iter()
        .any(|it| it.0 == name)
}

fn built_in(view: View<'_>, name: &str) -> String {
    let owner = match view.shader.engine_entry(name) {
        Some(_) => view.engine().title(),
        None => "GLSL",
    };
    format!("`{name}` is a name of {owner}'s, and not the shader's own")
}

/// Why something has to keep its name.
fn obstacle(view: View<'_>, referent: Referent, name: &str) -> Option<String> {
    let (title, kind, stages) = (
        view.engine().title(),
        view.kind(referent),
        &view.shader.reading.stages,
    );
    let entry = view.shader.entry(name);
    let is_entry = match view.shader.kind {
        Some(own) => own.entries.iter().any(|it| it.0 == name),
        None => name == "main" || entry.is_some_and(|it| it.has("entry")),
    };
    let is_fed = entry.is_some_and(|it| it.has("yours") || it.has("declared"));
    let is_block = |ty| view.tree().blocks.iter().any(|it| it.1.members == ty);
    let lacks_stage = view.shader.kind.is_none()
        && view.shader.recipe.standing == Standing::Whole
        && (stages.vertex.is_none() || stages.fragment.is_none());
    Some(match (kind, referent) {
        _ if view.own_declaration(referent).is_none() => built_in(view, name),
        (Kind::Function, _) if is_entry => {
            format!("`{name}` is called by its name, to run the shader")
        }
        (Kind::Uniform, _) if is_fed => {
            format!("`{name}` is filled in by its name, as {title} has it")
        }
        (Kind::Attribute, _) => format!("a mesh feeds the attribute `{name}` by its name"),
        (Kind::Varying, _) if lacks_stage => {
            format!(
                "the other stage is the engine's own, or is not known, and it knows `{name}` by its name"
            )
        }
        (_, Referent::Struct(ty)) if is_block(ty) => {
            format!("the game finds the block `{name}` by its name")
        }
        _ => return None,
    })
}

fn check_spelling(view: View<'_>, name: &str) -> Result<(), Refusal> {
    let mut tokens = syntax::tokens(name);
    let is_word = tokens
        .next()
        .is_some_and(|it| it.is_word() && it.text == name);
    let versions = [Version::Es(100), Version::Es(300), Version::Desktop(330)];
    if !is_word || !name.is_ascii() {
        refuse(format!(
            "`{name}` is not a name: use letters, digits and `_`, and do not start with a digit"
        ))
    } else if WordKind::of(name).is_some()
        || versions.into_iter().any(|it| is_reserved(name, it))
        || view
            .engine()
            .grammar()
            .is_some_and(|it| it.is_keyword(name))
    {
        refuse(format!("`{name}` is a reserved word"))
    } else if name.starts_with("gl_") || name.starts_with("GL_") || name.contains("__") {
        refuse("names that start with `gl_`, or have two underscores in a row, are reserved".into())
    } else {
        Ok(())
    }
}

fn check_occurrence(uses: &Uses, it: &Occurrence) -> Result<(), Refusal> {
    let (view, name) = (uses.view(it), &uses.name);
    match it.referent {
        Some(referent) if it.declares || it.is_built_in => {
            obstacle(view, referent, name).map_or(Ok(()), refuse)?
        }
        None if it.is_built_in && !is_given(view, name) => return refuse(built_in(view, name)),
        _ => {}
    }
    match (&it.place, view.sources().is_hidden(it.span)) {
        (Some(_), _) => Ok(()),
        (None, true) => refuse(format!(
            "code that {} or the game adds to the shader names `{name}` too",
            view.engine().title()
        )),
        (None, false) => {
            let at = view.sources().location(it.span);
            refuse(format!(
                "at line {} of {}, `{name}` is put together from parts; rename it by hand",
                at.line, at.file
            ))
        }
    }
}

/// Looks for what the new name would run into, and a compiler would not notice.
fn check_rivals(workspace: &Workspace<'_>, uses: &Uses, name: &str) -> Result<(), Refusal> {
    let is_local = uses.is_local();
    let is_field = uses.own.iter().all(|it| it.kind == Kind::Field);
    let is_linked = uses
        .own
        .iter()
        .any(|it| matches!(it.kind, Kind::Uniform | Kind::Varying));
    for view in uses
        .concerned()
        .into_iter()
        .flat_map(|it| uses.shaders[it].views())
    {
        let is_special = view.shader.entry(name).is_some_and(|it| !it.has("usual"));
        if !is_local && !is_field && (is_special || shadewright_glsl::is_builtin_function(name)) {
            return refuse(built_in(view, name));
        }
        for (word, span) in view.spellings(name) {
            let clashes = match view.name(&word) {
                Name::Mentioned(it) => is_linked && view.is_shared(it.referent),
                Name::Macro(_) => true,
                Name::MacroParameter(_) => {
                    let mut own = view.spellings(&uses.name).into_iter();
                    own.any(|it| it.0.token.directive == word.token.directive)
                }
                _ if view.is_active(word.token.start) && word.directive.is_empty() => false,
                _ if is_field || word.before == "." => false,
                _ => !is_local || uses.is_visible(view, word.token.start) == Some(true),
            };
            // What another stage compiles is judged there.
            let is_compiled = |other: View<'_>| {
                other.source().text() == view.source().text()
                    && other.source().code_range() == view.source().code_range()
                    && other.is_active(word.token.start)
            };
            let is_elsewhere =
                !view.is_active(word.token.start) && view.shader.views().any(is_compiled);
            if clashes && !is_elsewhere {
                let place = view
                    .locate(span)
                    .map_or(String::new(), |it| workspace.line_of(&it));
                return refuse(format!("`{name}` means something else already, at {place}"));
            }
        }
    }
    Ok(())
}

/// What each of the user's names stands for: the first of them that stands for the same, or else a
/// built-in name. Each comes with its line.
fn meanings(reading: &Reading) -> Vec<(Result<usize, String>, shadewright_source::Span)> {
    let (sources, mut all) = (&reading.sources, Vec::new());
    for stage in &reading.read {
        let mentions = &stage.analysis().scopes.mentions;
        let mut first = FxHashMap::default();
        for it in mentions
            .iter()
            .filter(|it| !sources.is_hidden(sources.outermost(it.span)))
        {
            if it.declares {
                first.entry(it.referent).or_insert(all.len());
            }
            let meaning = first.get(&it.referent).copied();
            all.push((
                meaning.ok_or_else(|| sources.text(it.span).to_owned()),
                it.span,
            ));
        }
    }
    all
}

fn errors(reading: &Reading, files: &dyn Files) -> Vec<Diagnostic> {
    let all = match reading.options.assumed.is_empty() {
        true => Vec::from_iter(reading.faults(files).1.into_iter().flat_map(|it| it.1)),
        false => (reading
            .read
            .iter()
            .flat_map(|it| it.analysis().diagnostics.clone()))
        .collect(),
    };
    all.into_iter().filter(Diagnostic::is_error).collect()
}

/// A stage's text, with those of the edits that fall in it.
fn renamed(workspace: &Workspace<'_>, text: &SourceFile, edits: &[Edit]) -> SourceFile {
    let (start, mut own) = (text.code_range().start, Vec::new());
    for run in &Runs::of(workspace, text).0 {
        let within = run.start..run.start + run.bytes.len();
        let all = edits
            .iter()
            .filter(|it| within.contains(&it.location.range.start));
        for Edit { location, text } in all.filter(|it| *it.location.path == *run.path) {
            let at = run.bytes.start + location.range.start - run.start - start;
            own.push((at..at + location.range.len(), text.as_str()));
        }
    }
    let first_line = text.line_at(start).0;
    SourceFile::user(text.name(), edited(text.code(), own)).starting_at_line(first_line)
}

/// Reads a shader again as it would be.
fn verify(
    before: &Workspace<'_>,
    after: &Workspace<'_>,
    shader: &Shader,
    edits: &[Edit],
    [old, new]: [&str; 2],
) -> Result<(), Refusal> {
    let mut recipe: Recipe = shader.recipe.clone();
    let stages = &mut recipe.stages;
    for text in [&mut stages.vertex, &mut stages.common, &mut stages.fragment]
        .into_iter()
        .flatten()
    {
        *text = renamed(before, text, edits);
    }
    let is_macro = shader.views().any(|it| it.macro_named(old, 0).is_some());
    for define in recipe
        .options
        .defines
        .iter_mut()
        .filter(|it| is_macro && it.0 == old)
    {
        define.0 = new.into();
    }
    for (condition, _) in recipe.options.assumed.iter_mut().filter(|_| is_macro) {
        let words = condition
            .split(' ')
            .map(|it| if it == old { new } else { it });
        *condition = Vec::from_iter(words).join(" ");
    }
    let (was, is) = (&shader.reading, recipe.read(after.files()));
    if was.engine != is.engine {
        return refuse(format!(
            "it is partly by `{old}` that this is known as a shader of {}'s",
            was.engine.title()
        ));
    }
    let (old_errors, new_errors) = (errors(was, before.files()), errors(&is, after.files()));
    let count = |all: &[Diagnostic], of: &Diagnostic| {
        all.iter()
            .filter(|it| it.code.name() == of.code.name())
            .count()
    };
    let fresh = new_errors
        .iter()
        .find(|it| count(&new_errors, it) > count(&old_errors, it));
    if let Some(error) = fresh {
        return refuse(format!("with that name, {}", error.message));
    }
    let (old_meanings, new_meanings) = (meanings(was), meanings(&is));
    let changed = old_meanings
        .iter()
        .zip(&new_meanings)
        .find(|(a, b)| a.0 != b.0);
    match changed
        .map(|it| it.0.1)
        .filter(|_| old_meanings.len() == new_meanings.len())
    {
        Some(span) => {
            let (name, line) = (was.sources.text(span), was.sources.location(span).line);
            refuse(format!(
                "the `{name}` on line {line} would then mean something else"
            ))
        }
        None if old_meanings.len() == new_meanings.len() => Ok(()),
        None => refuse(format!("`{new}` is used for something else already")),
    }
}
