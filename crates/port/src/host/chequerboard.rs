//! The chequerboard that a scene with `alpha = "over"` is laid on.

use shadewright_engines::{Engine, Target};
use shadewright_export::{develop, into_bytes};
use shadewright_frame::{Blend, Image, Pixels, Size};
use shadewright_glsl::identifiers;
use shadewright_scene::bound::BoundScene;
use shadewright_scene::{Alpha, Scene};

/// A bare shader has none, since a game blends it with its own background.
pub(super) fn is_wanted(scene: &BoundScene<'_>, bare_blend: Option<Blend>) -> bool {
    scene.alpha() == Alpha::Over && bare_blend.is_none()
}

/// The screen's draws move to a surface, unless their shaders would find its rows the other way up.
pub(super) fn is_drawn(scene: &BoundScene<'_>, engine: Engine, bare_blend: Option<Blend>) -> bool {
    let [screen, surface] =
        [Target::Screen, Target::Surface].map(|it| engine.axes(it).frag_coord_y);
    let passes = scene.passes.iter().filter(|it| it.id == Scene::SCREEN);
    let shaders = passes.flat_map(|it| &it.draws).filter_map(|it| it.shader);
    let texts = shaders.flat_map(|it| it.stages.texts());
    let mut words = texts.flat_map(|it| identifiers(it.code()));
    let counts_rows =
        words.any(|it| matches!(it.1, "gl_FragCoord" | "FRAGCOORD" | "SCREEN_UV" | "dFdy"));
    is_wanted(scene, bare_blend) && (screen == surface || !counts_rows)
}

pub(super) fn image(size: Size) -> Image {
    let clear = Image::new(size, Pixels::Bytes(vec![[0; 4]; size.area()]));
    Image::new(
        size,
        Pixels::Bytes(into_bytes(develop(clear, 0, 1, Alpha::Over))),
    )
}
