//! Compiling a shader again, with the expression that is to be shown written into its text.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_glsl::tree::{Shader, Shape, StmtKind, TypeId};
use shadewright_ir::watch::Watch;
use shadewright_rewrite::{Edit, Text, edited_file};
use shadewright_scene::Scene;
use shadewright_source::{Code, Diagnostic, Error, FileId, Overlay, SourceFile, Span};

use super::Shown;
use super::place::{InsertionPoint, LineContext};
use crate::probe::refusal;

/// The code of every refusal here.
const CODE: Code = Code::Show;

/// Edits the last of a scene's shaders in which the expression makes sense at that line.
pub(super) fn first_that_fits(
    scene: &Scene,
    expression: Option<&str>,
    name: Option<&str>,
    line: u32,
) -> Result<Shown, Error> {
    let (mut first_error, mut names) = (None, Vec::new());
    for compiled in scene.user_shaders().into_iter().rev() {
        for (id, file) in fragment_files(compiled) {
            let is_main = (compiled.stages.fragment.as_ref()).is_some_and(|own| same(own, file));
            if !names.contains(&file.name()) {
                names.push(file.name());
            }
            if !name.map_or(is_main, |name| Path::new(file.name()).ends_with(name)) {
                continue;
            }
            match edit(compiled, id, expression, line) {
                Ok(edited) => return Ok(edited),
                Err(Some(error)) => _ = first_error.get_or_insert(error),
                Err(None) => {}
            }
        }
    }
    Err(first_error.unwrap_or_else(|| {
        let message = match (name, names.join(", ")) {
            (_, all) if all.is_empty() => "no fragment stage of your own is drawn".to_owned(),
            (Some(name), all) if !names.iter().any(|own| Path::new(own).ends_with(name)) => {
                format!("`{name}` is not in a fragment stage; these files are: {all}")
            }
            (name, all) => {
                let files = name.unwrap_or(&all);
                format!("line {line} is not part of the fragment stage in {files}")
            }
        };
        refusal(CODE, message)
    }))
}

fn same(a: &SourceFile, b: &SourceFile) -> bool {
    a.name() == b.name() && a.code() == b.code()
}

/// The user's files that hold a function of the fragment stage.
fn fragment_files(compiled: &Compiled) -> impl Iterator<Item = (FileId, &SourceFile)> {
    let sources = &compiled.sources;
    sources.files().filter(|&(id, file)| {
        let mut functions = compiled.fragment.functions.iter();
        !file.is_hidden() && functions.any(|(_, own)| sources.outermost(own.span).file() == id)
    })
}

/// An error of `None` means that this file has no such line.
pub(super) fn edit(
    compiled: &Arc<Compiled>,
    id: FileId,
    expression: Option<&str>,
    line: u32,
) -> Result<Shown, Option<Error>> {
    let file = &compiled.sources[id];
    let (bytes, code) = (line_bytes(file, line), file.code_range());
    let bytes = bytes.filter(|bytes| bytes.end >= code.start && bytes.start < code.end);
    let bytes = bytes.ok_or(None)?;
    let context = LineContext::new(compiled, id, bytes.clone());
    if !context.has_code() {
        return Err(None);
    }
    let (expression, gaps) = match expression {
        // A line break would move every later line, and a comment would swallow the rest of this.
        Some(text) if text.contains(['\n', '\r', ';', '{', '}', '#']) || has_comment(text) => {
            let message = format!("`{}` is not one expression", text.escape_debug());
            return Err(Some(refusal(CODE, message)));
        }
        Some(text) => (text.to_owned(), context.gaps()),
        None => {
            let message = format!(
                "line {line} of {} assigns, returns and tests nothing",
                file.name()
            );
            let (text, gap) = context.subject().ok_or_else(|| refusal(CODE, message))?;
            (text, vec![gap])
        }
    };
    let mut first_error = None;
    for gap in gaps {
        match compile(compiled, (id, line), &expression, &gap) {
            Ok(edited) => return Ok(edited),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    let own = &file.text()[bytes.clone()];
    let start = bytes.end - own.trim_start().len();
    let span = Span::new(id, start..start + own.trim().len());
    Err(first_error.map(|error| at_users_line(error, &expression, compiled, span)))
}

/// Points at the line as the user wrote it, and not at our edit of it.
fn at_users_line(error: Error, expression: &str, compiled: &Compiled, line: Span) -> Error {
    let cause = error.diagnostics.into_iter().find(Diagnostic::is_error);
    let moved = cause.map(|mut cause| {
        cause.hints.retain(|hint| hint.span.is_none());
        Diagnostic {
            message: format!("cannot show `{expression}` here: {}", cause.message),
            fix: None,
            ..cause.at(line)
        }
    });
    Error {
        sources: compiled.sources.clone(),
        diagnostics: Vec::from_iter(moved),
    }
}

fn has_comment(text: &str) -> bool {
    text.contains("//") || text.contains("/*")
}

/// The line of that number, without its ending.
fn line_bytes(file: &SourceFile, line: u32) -> Option<Range<usize>> {
    let text = Text::from(file.text());
    let next = |&at: &usize| Some(text.next_line(at)).filter(|&next| next > text.line_end(at));
    let skipped = line.checked_sub(file.line_at(0).0)?;
    let start = std::iter::successors(Some(0), next).nth(skipped as usize)?;
    Some(start..text.line_end(start))
}

fn compile(
    old: &Arc<Compiled>,
    (id, line): (FileId, u32),
    expression: &str,
    point: &InsertionPoint,
) -> Result<Shown, Error> {
    let file = &old.sources[id];
    // The first `;` ends a statement that is a macro, whose own `;` is not in its span.
    let mut edits = vec![Edit::insert(point.at, format!(" ; ({expression});"))];
    let mut start = point.at + " ; ".len();
    if let Some(around) = &point.braces {
        edits.insert(0, Edit::insert(around.start, "{"));
        edits.push(Edit::insert(around.end, "}"));
        start += "{".len();
    }
    let edited = edited_file(file, edits);

    let mut stages = old.stages.clone();
    for stage in [&mut stages.fragment, &mut stages.common]
        .into_iter()
        .flatten()
    {
        if same(stage, file) {
            stage.clone_from(&edited);
        }
    }
    // As they were when it was compiled, whatever has been saved since.
    let mut files = Overlay::default();
    for file in old.sources.files().map(|(_, file)| file).chain([&edited]) {
        files.insert(file.name(), file.text());
    }
    let new = Arc::new(old.engine.compile(&files, &stages, &old.options)?);

    let tree = &new.fragment;
    let added = tree.statements.iter().find_map(|(id, statement)| {
        let span = new.sources.outermost(statement.span);
        let is_added = span.range().start == start && same(&new.sources[span.file()], &edited);
        match statement.kind {
            StmtKind::Expr(value) if is_added => Some((id, tree[value].ty)),
            _ => None,
        }
    });
    let message = "no statement can follow this line; try the one before or after";
    let (statement, ty) = added.ok_or_else(|| refusal(CODE, message))?;
    Ok(Shown {
        shape: drawable(tree, ty)?,
        old: old.clone(),
        new,
        watch: Watch::Value(statement),
        expression: expression.into(),
        place: (file.name().into(), line),
    })
}

pub(super) fn drawable(tree: &Shader, ty: TypeId) -> Result<Shape, Error> {
    let shape = tree.types.shape(ty).filter(|shape| !shape.is_matrix());
    shape.ok_or_else(|| {
        let name = tree.types.name(ty);
        let message = format!("its type is `{name}`, and only a scalar or a vector has a colour");
        refusal(CODE, message)
    })
}
