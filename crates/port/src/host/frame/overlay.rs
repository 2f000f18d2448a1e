//! The last steps of a frame whose screen was drawn on a surface.

use shadewright_frame::Blend;
use shadewright_scene::Scene;
use shadewright_scene::model::Picture;
use shadewright_scene::write::blend_name;

use super::Writer;

impl Writer<'_> {
    /// Draws a picture on the real screen, and blends that surface onto it.
    pub(super) fn lay_over(&mut self, behind: &Picture, size: &[String]) -> Option<()> {
        let (script, host) = (self.script, self.host);
        let black = [0.0, 0.0, 0.0, 1.0].map(|it| self.syntax.number(it).text);
        self.step(&host.begin(script, None, &size.join(", "), &black));
        let mut modes = script.engine.conventions().blend_modes.iter();
        let (mode, _) = blend_name(script.engine, modes.find(|it| it.1 != Blend::REPLACE)?.1)?;
        self.step(&host.blend(script, mode, false));
        let drawn = Picture::of_surface(Scene::SCREEN, "screen", behind.sampling);
        for picture in [behind, &drawn] {
            self.step(&host.cover(script, &script.texture(picture)?, size));
        }
        self.step(self.spelling.end[1]);
        Some(())
    }
}
