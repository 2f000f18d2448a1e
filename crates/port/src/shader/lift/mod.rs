//! From an engine's shader to one that reads only [inputs](crate::shader::input).

mod entry;
mod interface;
mod text;
mod transform;
mod vertex;

use shadewright_glsl::Stage;
use shadewright_rewrite::{Draft, Result};
use shadewright_source::SourceFile;

use crate::devices::has_highp;
use crate::shader::job::{Job, Program};

pub(crate) use self::interface::lacking;
pub(crate) use self::text::{prune_all, settle};
pub(crate) use self::vertex::without_rivals;

pub(crate) fn lift(job: &Job<'_>) -> Result<Program> {
    let mut fragment = text::draft(job, Stage::Fragment)?;
    let mut vertex = text::draft(job, Stage::Vertex)?;
    let needs_highp = job.source.is_highp
        || job.spares_phones
        || fragment.mentions("precision")
        || has_highp(job.compiled);
    let output = entry::inline(&mut fragment)?;
    entry::inline(&mut vertex)?;
    let output = interface::output(job, &mut fragment)?.or(output);
    if let Some(line) = job.last_line {
        fragment.at_exits(line)?;
        let title = job.engine.title();
        let note = format!(
            "{title} lacks this blend mode, so the port changes its last colour to suit one that gives the same"
        );
        fragment.note(None, note);
    }
    interface::old_varyings(&mut vertex, &mut fragment);
    for draft in [&mut vertex, &mut fragment] {
        text::prune(draft)?;
        interface::qualifiers(draft)?;
        interface::uniforms(job, draft)?;
    }
    interface::window(job, &mut fragment)?;
    interface::attributes(job, &mut vertex)?;
    let vertex = vertex::settle(job, vertex, &mut fragment)?;
    crate::shader::idle::drop_idle_locals(&mut fragment)?;
    let mut program = Program::new(fragment, vertex);
    (program.output, program.needs_highp) = (output, needs_highp);
    Ok(program)
}

/// The author's own texts, with their own includes copied in.
pub(crate) fn unchanged(job: &Job<'_>) -> Program {
    let compiled = job.compiled;
    let draft = |file: &Option<SourceFile>, stage| {
        let text = file.as_ref().map(|file| text::own(compiled, file));
        text.map(|text| Draft::new(text, stage, compiled.fragment.version))
    };
    let empty = || Draft::new("".into(), Stage::Fragment, compiled.fragment.version);
    let fragment = draft(&compiled.stages.fragment, Stage::Fragment).unwrap_or_else(empty);
    Program::new(fragment, draft(&compiled.stages.vertex, Stage::Vertex))
}
