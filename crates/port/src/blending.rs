//! How a port blends, where that is not as its source's scene says.

use std::sync::Arc;

use shadewright_engines::{Compiled, Engine, Target};
use shadewright_frame::{Blend, Equation, Factor};
use shadewright_scene::Alpha;
use shadewright_scene::bound::BoundScene;
use shadewright_scene::model::{Figure, Geometry};

use crate::host;
use crate::shader::dialect;

/// A way of the target's to blend, and the line that makes a shader's colour fit it.
fn substitute(blend: Blend) -> Option<(Blend, &'static str)> {
    let Blend { colour, alpha } = blend;
    let multiply = Blend::all(Equation::add(Factor::DestinationColour, Factor::Zero));
    let by_alpha = Blend::all(Equation {
        source: Factor::SourceAlpha,
        ..colour
    });
    Some(match (colour.source, colour.destination) {
        (Factor::One, Factor::One) => (by_alpha, "gl_FragColor.a = 1.0;"),
        _ if colour != Equation::add(Factor::Zero, Factor::OneMinusSourceColour) => return None,
        _ if alpha.destination == Factor::One => (
            multiply,
            "gl_FragColor = vec4(1.0 - gl_FragColor.rgb, 1.0);",
        ),
        _ => (multiply, "gl_FragColor = 1.0 - gl_FragColor;"),
    })
}

/// Gives draws a blend that the target has in place of one that it lacks. Gives each shader that
/// must then end otherwise, with that line.
pub(crate) fn adapt(
    scene: &mut BoundScene<'_>,
    target: Engine,
) -> Vec<(Arc<Compiled>, &'static str)> {
    let mut all = Vec::new();
    for shader in Vec::from_iter(scene.user_shaders().into_iter().cloned()) {
        let draws = scene.passes.iter_mut().flat_map(|it| &mut it.draws);
        let own = Vec::from_iter(draws.filter(|it| Arc::ptr_eq(&it.material.compiled, &shader)));
        let is_lacking = |first: &Blend| {
            !host::can_blend(target, *first) && own.iter().all(|it| it.blend == *first)
        };
        let lacking = own.first().map(|it| it.blend).filter(is_lacking);
        if let Some((blend, line)) = lacking.and_then(substitute)
            && host::can_blend(target, blend)
        {
            own.into_iter().for_each(|it| it.blend = blend);
            all.push((shader, line));
        }
    }
    all
}

/// How a game blends a shader that `render` draws alone, and so with no blending.
pub(crate) struct Blending {
    pub blend: Blend,
    /// Why it is not what its user would expect.
    pub note: Option<String>,
}

impl Blending {
    /// `None` for any other scene. `is_opaque` says whether every pixel's alpha is 1.
    pub fn of(scene: &BoundScene<'_>, target: Engine, is_opaque: bool) -> Option<Self> {
        let [pass] = &scene.passes[..] else {
            return None;
        };
        let [draw] = &pass.draws[..] else {
            return None;
        };
        let is_quad = match &draw.geometry {
            Geometry::Flat(flat) => {
                matches!(flat.figure, Figure::Sprite { .. }) && draw.count.is_all(1.0)
            }
            other => matches!(other, Geometry::Cover),
        };
        let is_plain = is_quad && draw.blend == Blend::REPLACE;
        let shader = draw.shader.filter(|_| is_plain)?;
        let mut modes = target.conventions().blend_modes.iter().map(|mode| mode.1);
        let usual = modes.find(|&blend| blend != Blend::REPLACE)?;
        let is_blended = is_opaque
            || scene.alpha() != Alpha::Opaque
            || shader.engine.conventions().ignores_alpha
            || dialect::of(shader.engine).is_ok_and(|it| it.states_blending);
        let (blend, note) = match shader.blend(Target::Surface) {
            Some(asked) if host::can_blend(target, asked) => (asked, None),
            Some(_) => {
                let title = target.title();
                let note = format!("{title} has no blend mode like this shader's `render_mode`");
                (usual, Some(note))
            }
            None if is_blended => (usual, None),
            None => {
                let note = "its alpha is not 1 everywhere, so the port turns blending off to show the same picture; \
                            to blend it with what is behind, give --alpha keep";
                (Blend::REPLACE, Some(note.into()))
            }
        };
        Some(Self { blend, note })
    }
}
