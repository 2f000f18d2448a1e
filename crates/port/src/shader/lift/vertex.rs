//! What a vertex stage does that the target's own would not.
//!
//! One that only passes its attributes on is dropped. One that leaves the vertices where they are
//! can run once for each pixel instead, in an engine that has no vertex stage.

use std::ops::Range;

use shadewright_glsl::tree::Storage;
use shadewright_rewrite::tree::{assignment, has_effects, parts};
use shadewright_rewrite::{Component, Draft, Edit, Item, Result, Text, Tokens, spell, text};

use super::transform::{Evaluator, KnownValue};
use crate::shader::input::Input;
use crate::shader::job::{Job, VertexStage};

/// Gives the vertex stage back if the target needs it.
pub(super) fn settle(
    job: &Job<'_>,
    mut vertex: Draft,
    fragment: &mut Draft,
) -> Result<Option<Draft>> {
    vertex.separate(|_, variable| variable.storage == Storage::Output)?;
    let (parsed, reader) = (vertex.parse()?, fragment.parse()?);
    let evaluator = Evaluator::run(job, &parsed);
    let is_still = evaluator.is_still();
    let mut custom = Vec::new();
    for (_, varying) in reader
        .globals()
        .filter(|(_, it)| it.storage == Storage::Input)
    {
        let name = &varying.name;
        let is_passed = |lane: &Component| !lane.text().starts_with(&Input::Position.name());
        let shape = reader.shader.types.shape(varying.ty);
        match (evaluator.global(name), shape) {
            _ if name.starts_with("gl_") => {}
            (Some(KnownValue::Lanes(lanes)), Some(shape))
                if lanes.iter().all(is_passed) && lanes.len() == shape.components() =>
            {
                fragment.substitute(name, lanes)?;
            }
            _ if varying.used && parsed.global(name).is_some() => custom.push(name.clone()),
            (_, Some(shape)) if fragment.text().matches(name.as_str()).count() > 1 => {
                let zeros = vec![Component::number(0.0, shape.scalar); shape.components()];
                let declaration = format!("{shape} {name} = {};", spell(shape, &zeros));
                fragment.redeclare(name, &declaration)?;
            }
            _ => fragment.redeclare(name, "")?,
        }
    }
    if custom.is_empty() && is_still {
        return Ok(None);
    }
    trim(job, &mut vertex, &custom)?;
    let is_authors = job.compiled.stages.vertex.is_some();
    let is_kept = match job.dialect.vertex_stage {
        VertexStage::Never => false,
        VertexStage::Flat => job.is_flat() && !is_still || job.is_for_meshes(),
        _ => is_authors || !job.is_flat(),
    };
    if is_kept {
        return Ok(Some(vertex));
    }
    if !is_still || !job.is_flat() {
        let title = job.engine.title();
        let place = vertex.places("gl_Position").pop().unwrap_or(0..0);
        let what = match job.is_flat() {
            true => format!("this vertex stage moves vertices, and a port to {title} has none"),
            false => format!(
                "this shader is drawn on a mesh, and a port of this scene to {title} is flat"
            ),
        };
        return Err(vertex.refusal(place, what));
    }
    fold(vertex, fragment, &custom)?;
    Ok(None)
}

/// Names the usual transform, and drops the varyings that are not `wanted`.
fn trim(job: &Job<'_>, vertex: &mut Draft, wanted: &[String]) -> Result<()> {
    vertex.rewrite_once(|pass, _| {
        let (shader, evaluator) = (&pass.shader, Evaluator::run(job, pass));
        let all = pass.statements(pass.main_body()).iter();
        let mut stores = all.filter_map(|&id| assignment(shader, id));
        let last = stores.rfind(|it| shader[it.0].name == "gl_Position");
        let last = last.filter(|_| evaluator.is_still() && evaluator.clips.is_empty());
        for id in evaluator.clips.iter().copied().chain(last.map(|it| it.1)) {
            pass.replace(shader[id].span, Input::Clip.name());
        }
    })?;
    vertex.rewrite(|pass, _| {
        let shader = &pass.shader;
        let outputs = pass.globals().filter(|it| it.1.storage == Storage::Output);
        let own = outputs.filter(|(_, it)| !it.name.starts_with("gl_"));
        for (id, varying) in own.filter(|(_, it)| !wanted.contains(&it.name)) {
            let mut stores = pass.statements(pass.main_body()).to_vec();
            let is_idle = |(own, value)| own == id && !has_effects(shader, &parts(shader, value));
            stores.retain(|&it| assignment(shader, it).is_some_and(is_idle));
            if stores.len() + 1 == pass.tokens.uses(&varying.name).count() {
                stores.iter().for_each(|&it| pass.remove(shader[it].span));
                pass.remove(varying.declaration);
            } else {
                let declarator = pass.declarator(varying.ty, &varying.name);
                pass.replace(varying.declaration, declarator + ";");
            }
        }
    })?;
    crate::shader::idle::drop_idle_locals(vertex)?;
    super::text::prune(vertex)
}

/// Drops from a vertex stage what the fragment stage declares alike, and renames what it declares
/// otherwise. Gives the names that they now share. `inactive` is what `#if` leaves out of each.
pub(crate) fn without_rivals(
    vertex: &mut Draft,
    fragment: &mut Draft,
    [inactive, inactive_there]: [&[Range<usize>]; 2],
) -> Vec<String> {
    let reader = fragment.text().clone();
    let tokens = Tokens::of(&reader);
    let theirs = tokens.items(inactive_there);
    let (mut shared, mut clashes) = (Vec::new(), Vec::new());
    vertex.respell(|text, tokens| {
        let mut edits = Vec::new();
        for item in tokens
            .items(inactive)
            .iter()
            .filter(|it| it.names != ["main"])
        {
            let is_rival = |it: &&Item<'_>| it.names.iter().any(|name| item.names.contains(name));
            let is_same = |it: &Item<'_>| it.words() == item.words();
            let (first, mut rivals) = (item.tokens[0].text, theirs.iter().filter(is_rival));
            let is_shared =
                item.names.len() == 1 && matches!(first, "uniform" | "varying" | "flat");
            if first == "precision" || rivals.clone().any(|it| is_shared || is_same(it)) {
                edits.push(text.removal(item.range()));
                shared.extend(item.names.iter().map(|&name| name.to_owned()));
            } else if rivals.next().is_some() {
                clashes.extend(item.names.iter().map(|&name| name.to_owned()));
            }
        }
        edits
    });
    for name in clashes {
        let new = fragment.take_name(&format!("vertex_{name}"));
        vertex.replace_word(&name, &new);
    }
    shared
}

/// Makes the vertex stage a function that the fragment stage calls first.
fn fold(mut vertex: Draft, fragment: &mut Draft, varyings: &[String]) -> Result<()> {
    let inactive = [vertex.parse()?.inactive(), fragment.parse()?.inactive()];
    without_rivals(&mut vertex, fragment, [&inactive[0], &inactive[1]]);
    if let Some(place) = vertex.places("attribute").into_iter().next() {
        return Err(vertex.refusal(place, "this attribute needs a vertex stage"));
    }
    let function = fragment.take_name("vertex_stage");
    let position = fragment.take_name("clip_position");
    vertex.replace_word("main", &function);
    let is_read = vertex.places("gl_Position").len() > 1;
    vertex.respell(|text, tokens| {
        let unread = tokens.uses("gl_Position").filter(|_| !is_read);
        let sizes = unread.chain(tokens.uses("gl_PointSize"));
        let end = |at| tokens.next(at, &[";"]);
        sizes
            .filter_map(|at| Some(text.removal(tokens.bytes(at..end(at)? + 1))))
            .collect()
    });
    vertex.replace_word("gl_Position", &position);
    let comment = "// What the vertex stage worked out, for this pixel.\n";
    let starts = vertex
        .places(&function)
        .into_iter()
        .map(|it| vertex.text().line_start(it.start));
    vertex.apply(starts.map(|at| Edit::insert(at, comment)).collect());
    let declaration = is_read.then(|| format!("vec4 {position};\n"));
    let folded: Text = text![declaration.unwrap_or_default(), vertex.finished(), "\n"];
    for name in varyings {
        let parsed = fragment.parse()?;
        if let Some(id) = parsed.global(name) {
            fragment.redeclare(name, &(parsed.declarator(parsed.shader[id].ty, name) + ";"))?;
        }
    }
    fragment.rewrite_once(|pass, _| {
        let start = pass.item_start(pass.heading(pass.shader.main).start);
        pass.insert(start, folded.clone());
        pass.prepend(pass.main_body(), [format!("{function}();").into()]);
    })?;
    fragment.notes.append(&mut vertex.notes);
    Ok(())
}
