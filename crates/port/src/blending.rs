//! How a game blends a shader that `render` draws alone, and so with no blending.

use shadewright_engines::{Engine, Target};
use shadewright_frame::Blend;
use shadewright_scene::Alpha;
use shadewright_scene::bound::BoundScene;
use shadewright_scene::model::{Figure, Geometry};
use shadewright_scene::write::blend_name;

use crate::shader::dialect;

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
            Some(asked) if blend_name(target, asked).is_some() => (asked, None),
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
