//! The findings that need a shader to be run: what drivers disagree on.

pub(crate) mod bounds;
pub(crate) mod budget;
pub(crate) mod guesses;
mod search;
mod tally;
pub(crate) mod wording;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Backend, Pass, RenderError, Run};
use shadewright_ir::Node;
use shadewright_scene::{Moment, Origin, Scene, UniformInfo};
use shadewright_source::{Code, Diagnostic, Error, Severity};

use crate::Finding;
use crate::probe::{PassRunner, Probe};
use search::Search;

/// Runs a scene's own shaders at one moment, and says where a picture depends on what GLSL leaves
/// undefined.
///
/// The back end is reset first.
pub fn run_time_findings(
    scene: &Scene,
    moment: &Moment,
    backend: &mut dyn Backend,
    run: &Run,
) -> Result<Vec<Finding>, Error> {
    in_each_pass(scene, moment, backend, run, |runner, pass| {
        let mut search = Search::new(runner, pass)?;
        let mut seen = search.run()?;
        search.confirm(&mut seen);
        let what = |(searched, area)| format!("only {searched} of its {area} pixels were run");
        let shortfall = search.shortfall().map(what);
        let mut all = wording::findings(&seen);
        all.extend(shortfall.and_then(|what| pass_out_of_budget(runner, pass, &what)));
        Ok(all)
    })
}

/// What `look` finds in each pass, with the frames and passes before it drawn.
pub(crate) fn in_each_pass(
    scene: &Scene,
    moment: &Moment,
    backend: &mut dyn Backend,
    run: &Run,
    mut look: impl FnMut(&mut PassRunner<'_>, usize) -> Result<Vec<Finding>, Error>,
) -> Result<Vec<Finding>, Error> {
    let moment = Moment {
        region: None,
        ..*moment
    };
    backend.reset();
    for earlier in scene.replay(0, &moment)? {
        if !draw_within_budget(scene, &earlier, backend, run)? {
            let what = "the frames before this one were not drawn, and it was not run";
            let shaders = scene.user_shaders();
            return Ok(Vec::from_iter(
                shaders.first().map(|it| out_of_budget(scene, it, what)),
            ));
        }
    }
    let mut probe = Probe {
        scene,
        moment,
        backend,
        run,
    };
    let mut runner = PassRunner::new(&mut probe, scene, (0, 0))?;
    let (mut all, count) = (Vec::new(), runner.passes.len());
    for pass in 0..count {
        all.extend(look(&mut runner, pass)?);
        if pass + 1 < count && !play(&mut runner, pass)? {
            all.extend(pass_out_of_budget(
                &runner,
                pass,
                "the passes after it were not run",
            ));
            break;
        }
    }
    // One text can be run by several passes.
    let mut told = HashSet::new();
    all.retain(|finding| told.insert(finding.identity()));
    Ok(all)
}

/// Draws a pass for later ones to read, and says whether the budget allowed that.
fn play(runner: &mut PassRunner<'_>, pass: usize) -> Result<bool, Error> {
    let size = runner.targets(pass)[0].size;
    let within = budget::for_drawing([(&runner.passes[pass], size)], runner.run);
    let played = match runner.play_within(pass, &within) {
        Err(RenderError::LoopLimit { invocation, .. }) => {
            runner.prove_end(pass, Some(invocation)).map(|()| false)
        }
        result => result.map(|()| true),
    };
    played.map_err(|error| runner.explain(pass, error))
}

fn pass_out_of_budget(runner: &PassRunner<'_>, pass: usize, what: &str) -> Option<Finding> {
    let shaders = runner.scene.user_shaders();
    let origins = runner.origins[pass].iter().map(|each| &each.compiled);
    let mut own = origins.filter(|each| shaders.iter().any(|it| Arc::ptr_eq(it, each)));
    let shader = own.next().or(shaders.first().copied())?;
    Some(out_of_budget(runner.scene, shader, what))
}

/// Draws one frame on the surfaces as they are, and says whether the budget allowed that.
pub(crate) fn draw_within_budget(
    scene: &Scene,
    moment: &Moment,
    backend: &mut dyn Backend,
    run: &Run,
) -> Result<bool, Error> {
    let frame = scene.frame(moment)?;
    let size = |pass: &Pass| frame.surfaces[pass.targets[0].0 as usize].size;
    let within = budget::for_drawing(frame.passes.iter().map(|pass| (pass, size(pass))), run);
    match backend.render(&frame, &within) {
        Ok(()) => Ok(true),
        Err(RenderError::LoopLimit { limit, .. }) if limit < run.max_steps => Ok(false),
        Err(error) => Err(scene.explain(&frame, error)),
    }
}

/// A note at the shader's first loop.
pub(crate) fn out_of_budget(scene: &Scene, compiled: &Compiled, what: &str) -> Finding {
    let (mut span, shader) = (None, &compiled.shader);
    for program in [&shader.fragment, &shader.vertex] {
        program.body.for_each_node(&mut |node| {
            if let Node::Loop(repeat) = node {
                span = span.or(compiled.sources.visible(repeat.span));
            }
        });
    }
    let message = format!("this shader takes more work than a check allows, so {what}");
    let mut note = Diagnostic::new(Severity::Note, Code::NotChecked, message);
    note.span = span;
    let guessed = Vec::from_iter(guessed_uniforms(scene).map(|name| format!("`{name}`")));
    if !guessed.is_empty() {
        let names = guessed.join(", ");
        note = note.hint(format!(
            "a guess may make its loops this long: give {names} with --set"
        ));
    }
    let note = note.hint("--max-steps 10000000 allows ten times the work");
    Finding::new(note, &compiled.sources)
}

/// The names of the uniforms that are used, and whose values nothing gave.
pub(crate) fn guessed_uniforms(scene: &Scene) -> impl Iterator<Item = String> {
    let shaders = scene.info(&Moment::default()).unwrap_or_default();
    let uniforms = shaders.into_iter().flat_map(|shader| shader.uniforms);
    let is_guess = |each: &UniformInfo| matches!(each.origin, Origin::Guess | Origin::Unset);
    let guesses = uniforms.filter(move |each| each.used && is_guess(each));
    BTreeSet::from_iter(guesses.map(|each| each.name)).into_iter()
}
