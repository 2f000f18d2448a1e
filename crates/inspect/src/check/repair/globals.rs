//! Initial values that GLSL ES cannot have: those of arrays, and of globals unless constant.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprKind, FunctionId, Storage, VariableId};
use shadewright_rewrite::lower::{Folding, assign_at_start, computed};
use shadewright_rewrite::tree::{all_written, variables};
use shadewright_rewrite::{Edit, Pass};
use shadewright_source::Fix;

use super::branches::arms;
use super::lowering::take;
use super::site::{Site, Stage};

/// Makes constants of the globals that the refused value needs, if it can be one. Otherwise every
/// value that cannot is assigned as the entry point starts, in the order declared.
pub(super) fn initialise_later(site: &Site<'_>) -> Option<Fix> {
    let (stage, id) = site.initialised()?;
    let (pass, [late, unsure]) = (&stage.pass, late(site, stage));
    if late.contains(&id) {
        return move_all(site);
    }
    let used = variables(&pass.shader, pass.shader[id].initialiser?);
    let used = used.filter(|&it| !pass.shader[it].is_const && !unsure.contains(&id));
    used.for_each(|it| pass.insert(pass.place(pass.shader[it].declaration).start, "const "));
    site.fix(
        "declare what it is made from as `const`",
        pass.take_edits()?,
    )
}

/// The same, for a fault in a global array's value.
pub(super) fn fill_array(site: &Site<'_>) -> Option<Fix> {
    let (stage, all) = site.declared()?;
    let is_filled = |id: &VariableId| {
        stage.pass.is_array(stage.pass.shader[*id].ty) && late(site, stage)[0].contains(id)
    };
    (site.has_old_es && all.iter().any(is_filled)).then(|| move_all(site))?
}

fn late<'a>(site: &Site<'_>, stage: &'a Stage<'_>) -> &'a [HashSet<VariableId>; 2] {
    stage.computed.get_or_init(|| {
        let (pass, shader) = (&stage.pass, &stage.pass.shader);
        let trees = [&site.compiled.fragment, &site.compiled.vertex].into_iter();
        let written = trees.flat_map(|tree| all_written(tree).into_iter().map(move |id| &tree[id]));
        let written: HashSet<_> = written
            .filter(|it| it.storage == Storage::Global)
            .map(|it| &it.name)
            .collect();
        let could_be_const = |id: VariableId| {
            let own = &shader[id];
            (own.storage, own.initialiser.is_some()) == (Storage::Global, true)
                && !written.contains(&own.name)
                && stage.declared_in(own.declaration).len() == 1
        };
        // Another build may assign to it.
        let is_seen = |id: VariableId| !site.branches.unseen.contains(&*shader[id].name);
        let folding = Folding {
            arrays: !site.has_old_es,
            calls: true,
        };
        [false, true].map(|must_be_seen| {
            let is_const =
                |id| pass.has_constant(id) || could_be_const(id) && (!must_be_seen || is_seen(id));
            let all = computed(pass, folding, &is_const).into_iter();
            all.filter(|&id| {
                shader[id].storage == Storage::Global && !pass.sources.is_hidden(shader[id].span)
            })
            .collect()
        })
    })
}

fn move_all(site: &Site<'_>) -> Option<Fix> {
    site.shared("globals".into(), || {
        let edits: Option<Vec<_>> = site
            .stages
            .iter()
            .map(|stage| move_to_entry(site, stage))
            .collect();
        site.fix("assign it at the start of the entry point", edits?.concat())
    })
}

fn move_to_entry(site: &Site<'_>, stage: &Stage<'_>) -> Option<Vec<Edit>> {
    let (pass, shader) = (&stage.pass, &stage.pass.shader);
    let mut moved = Vec::from_iter(late(site, stage)[0].iter().copied());
    moved.sort_by_key(|id| id.index());
    if !moved.iter().any(|&id| pass.holds(shader[id].span)) {
        return Some(Vec::new());
    }
    let entry = entry(pass)?;
    let (body, arms) = (
        pass.bytes(shader[shader[entry].body?].span).start,
        arms(site.tokens),
    );
    let is_in_a_function = |at: usize| site.stages.iter().any(|it| it.statements[at].is_some());
    let can_move = |&id: &VariableId| {
        let own = pass.bytes(shader[id].declaration).start;
        // Outside a function, another build would read it before it is assigned.
        arms.iter()
            .all(|arm| arm.contains(&own) == arm.contains(&body))
            && site
                .tokens
                .uses(&shader[id].name)
                .all(|at| site.is_compiled(at) || is_in_a_function(at))
    };
    let done = moved
        .iter()
        .all(can_move)
        .then(|| assign_at_start(pass, entry, &moved));
    take(site, pass, done?, &site.branches.retyped)
}

/// The text's function that runs first.
fn entry(pass: &Pass<'_>) -> Option<FunctionId> {
    let called = pass
        .shader
        .expressions
        .iter()
        .filter_map(|(_, call)| match call.kind {
            ExprKind::Call(id, _) if pass.sources.visible(call.span).is_none() => Some(id),
            _ => None,
        });
    let mut all = [pass.shader.main].into_iter().chain(called);
    all.find(|&id| {
        pass.shader[id]
            .body
            .is_some_and(|body| pass.holds(pass.shader[body].span))
    })
}
