//! The findings that need a shader to be run: what drivers disagree on.

mod sampling;
mod search;
mod tally;
mod wording;

use shadewright_engines::{Compiled, Platform};
use shadewright_frame::{Backend, Run};
use shadewright_glsl::tree::{Precision, Type};
use shadewright_scene::{Moment, Scene};
use shadewright_source::Error;

use crate::Finding;
use crate::probe::{Probe, Rehearsal};
use search::{Guesses, Search};

/// Runs a scene's own shaders at one moment, and says where a picture depends on what GLSL leaves
/// undefined. A scene opened for [`Platform::Mobile`] gives only what 16 bits break.
///
/// The back end is reset first.
pub fn run_time_findings(
    scene: &Scene,
    moment: &Moment,
    backend: &mut dyn Backend,
    run: &Run,
) -> Result<Vec<Finding>, Error> {
    let shaders = scene.user_shaders();
    let is_mobile = shaders
        .iter()
        .any(|compiled| compiled.options.platform == Platform::Mobile);
    if is_mobile && !shaders.iter().any(|compiled| has_16_bits(compiled)) {
        return Ok(Vec::new());
    }
    let moment = Moment {
        region: None,
        ..*moment
    };
    backend.reset();
    for earlier in scene.replay(0, &moment)? {
        let frame = scene.frame(&earlier)?;
        let drawn = backend.render(&frame, run);
        drawn.map_err(|error| scene.explain(&frame, error))?;
    }
    let mut probe = Probe {
        scene,
        moment,
        backend,
        run,
    };
    let mut rehearsal = Rehearsal::new(&mut probe, scene, (0, 0))?;

    let (mut all, count) = (Vec::<Finding>::new(), rehearsal.passes.len());
    for pass in 0..count {
        let mut search = Search::new(&mut rehearsal, pass, is_mobile)?;
        let mut seen = search.run(Guesses::Kept)?;
        // What only a guess brings about says nothing of the game.
        if !seen.is_empty()
            && search.has_guesses()
            && let Ok(again) = search.run(Guesses::Changed)
        {
            seen.retain(|own| again.iter().any(|other| other.key == own.key));
        }
        for finding in wording::findings(&seen, is_mobile) {
            // One text can be run by several passes.
            let is_same = |other: &Finding| {
                other.diagnostic.code == finding.diagnostic.code
                    && other.location() == finding.location()
            };
            if !all.iter().any(is_same) {
                all.push(finding);
            }
        }
        if pass + 1 < count {
            rehearsal.play(pass)?;
        }
    }
    Ok(all)
}

/// Whether any variable is `mediump` or `lowp`. Samplers usually are, but a colour never overflows.
fn has_16_bits(compiled: &Compiled) -> bool {
    [&compiled.vertex, &compiled.fragment].iter().any(|tree| {
        tree.variables.iter().any(|(_, variable)| {
            matches!(variable.precision, Some(Precision::Low | Precision::Medium))
                && !matches!(tree[variable.ty], Type::Sampler(_))
        })
    })
}
