//! What a vertex stage does that the target's own would not.
//!
//! One that only passes its attributes on is dropped. One that leaves the vertices where they are
//! can run once for each pixel instead, in an engine that has no vertex stage.

use shadewright_glsl::tree::Storage;
use shadewright_rewrite::tree::assignment;
use shadewright_rewrite::{Component, Draft, Edit, Refusal, Result, Text, Tokens, text};

use super::interface::zeros;
use super::transform::{Evaluator, KnownValue};
use crate::shader::input::Input;
use crate::shader::job::Job;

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
                let declaration = format!("{shape} {name} = {};", zeros(shape));
                redeclare(fragment, name, &declaration)?;
            }
            _ => redeclare(fragment, name, "")?,
        }
    }
    if custom.is_empty() && is_still {
        return Ok(None);
    }
    trim(job, &mut vertex, &custom)?;
    let is_authors = job.compiled.stages.vertex.is_some();
    if job.dialect.has_vertex_stage() && (is_authors || !job.is_flat()) {
        return Ok(Some(vertex));
    }
    if !is_still || !job.is_flat() {
        let title = job.engine.title();
        let what = match is_still {
            true => {
                format!("this shader is drawn on a mesh, and a port to {title} has no vertex stage")
            }
            false => format!(
                "this vertex stage moves vertices, and a port to {title} has no vertex stage"
            ),
        };
        let tokens = Tokens::of(vertex.text());
        let place = tokens
            .uses("gl_Position")
            .last()
            .map_or(0..0, |at| tokens[at].range());
        return Err(vertex.refusal(place, what).into());
    }
    fold(vertex, fragment, &custom)?;
    Ok(None)
}

fn redeclare(draft: &mut Draft, name: &str, declaration: &str) -> Result<()> {
    draft.separate(|_, variable| variable.name == name && variable.storage != Storage::Local)?;
    draft.rewrite_once(|pass, _| {
        match pass.global(name).map(|id| pass.shader[id].declaration) {
            Some(span) if declaration.is_empty() => pass.remove(span),
            Some(span) => pass.replace(span, declaration),
            None => {}
        }
    })?;
    Ok(())
}

/// Names the usual transform, and drops the varyings that are not `wanted`.
fn trim(job: &Job<'_>, vertex: &mut Draft, wanted: &[String]) -> Result<()> {
    vertex.rewrite_once(|pass, _| {
        let (shader, evaluator) = (&pass.shader, Evaluator::run(job, pass));
        let clip = Input::Clip.name();
        evaluator
            .clips
            .iter()
            .for_each(|&id| pass.replace(shader[id].span, &clip));
        let stores = pass
            .statements(pass.main_body())
            .iter()
            .filter_map(|&id| assignment(shader, id));
        let mut stores = stores.filter(|&(id, _)| shader[id].name == "gl_Position");
        let last = stores.next_back().map(|(_, value)| value);
        if let Some(value) = last.filter(|_| evaluator.is_still() && evaluator.clips.is_empty()) {
            pass.replace(shader[value].span, &clip);
        }
    })?;
    vertex.rewrite(|pass, _| {
        let shader = &pass.shader;
        let is_idle = |(_, it): &(_, &shadewright_glsl::tree::Variable)| {
            it.storage == Storage::Output
                && !it.name.starts_with("gl_")
                && !wanted.contains(&it.name)
        };
        for (id, varying) in pass.globals().filter(is_idle) {
            let all = pass.statements(pass.main_body()).iter().copied();
            let stores: Vec<_> = all
                .filter(|&it| assignment(shader, it).is_some_and(|it| it.0 == id))
                .collect();
            if stores.len() + 1 == pass.tokens.uses(&varying.name).count() {
                stores
                    .iter()
                    .for_each(|&store| pass.remove(shader[store].span));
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

/// Makes the vertex stage a function that the fragment stage calls first.
fn fold(mut vertex: Draft, fragment: &mut Draft, varyings: &[String]) -> Result<()> {
    let reader = fragment.parse()?;
    let tokens = reader.tokens();
    let theirs = tokens.items(&reader.inactive());
    let inactive = vertex.parse()?.inactive();
    let mut clashes = Vec::new();
    vertex.respell(|text, tokens| {
        let mut edits = Vec::new();
        for item in tokens
            .items(&inactive)
            .iter()
            .filter(|item| item.names != ["main"])
        {
            let words = |item: &shadewright_rewrite::Item<'_>| {
                item.tokens
                    .iter()
                    .map(|it| it.text.to_owned())
                    .collect::<Vec<_>>()
            };
            let rivals: Vec<_> = theirs
                .iter()
                .filter(|it| it.names.iter().any(|name| item.names.contains(name)))
                .collect();
            let is_shared = item.names.len() == 1
                && matches!(item.tokens[0].text, "uniform" | "varying" | "flat");
            if item.tokens[0].text == "precision"
                || rivals
                    .iter()
                    .any(|rival| is_shared || words(rival) == words(item))
            {
                edits.push(text.removal(item.range()));
            } else if !rivals.is_empty() {
                clashes.extend(item.names.iter().map(|&name| name.to_owned()));
            }
        }
        edits
    });
    for name in clashes {
        let new = fragment.take_name(&format!("vertex_{name}"));
        vertex.replace_word(&name, &new);
    }
    let tokens = Tokens::of(vertex.text());
    if let Some(at) = tokens.uses("attribute").next() {
        let what = "this attribute needs a vertex stage";
        return Err(Refusal::from(vertex.refusal(tokens[at].range(), what)));
    }
    let (function, position) = (
        fragment.take_name("vertex_stage"),
        fragment.take_name("clip_position"),
    );
    vertex.replace_word("main", &function);
    let is_read = Tokens::of(vertex.text()).uses("gl_Position").count() > 1;
    vertex.respell(|text, tokens| {
        let blending = tokens.uses("gl_Position").filter(|_| !is_read);
        let sizes = blending.chain(tokens.uses("gl_PointSize"));
        let end = |at| tokens.next(at, &[";"]);
        sizes
            .filter_map(|at| Some(text.removal(tokens.bytes(at..end(at)? + 1))))
            .collect()
    });
    vertex.replace_word("gl_Position", &position);
    let declaration = if is_read {
        format!("vec4 {position};\n")
    } else {
        String::new()
    };
    vertex.respell(|text, tokens| {
        let comment = "// What the vertex stage worked out, for this pixel.\n";
        tokens
            .uses(&function)
            .map(|at| Edit::insert(text.line_start(tokens[at].start), comment))
            .collect()
    });
    let folded: Text = text![declaration, vertex.finished(), "\n"];
    for name in varyings {
        let parsed = fragment.parse()?;
        if let Some(id) = parsed.global(name) {
            redeclare(
                fragment,
                name,
                &(parsed.declarator(parsed.shader[id].ty, name) + ";"),
            )?;
        }
    }
    fragment.rewrite_once(|pass, _| {
        let start = pass.item_start(pass.heading(pass.shader.main).start);
        pass.edit(Edit::insert(start, folded.clone()));
        pass.prepend(pass.main_body(), [format!("{function}();").into()]);
    })?;
    fragment.notes.append(&mut vertex.notes);
    Ok(())
}
