//! What a demo draws behind its effect.

use shadewright_frame::{Blend, Factor, Operation};
use shadewright_scene::Scene;
use shadewright_scene::bound::BoundPass;
use shadewright_scene::model::Picture;
use shadewright_scene::write::blend_name;

use super::{Writer, texts};
use crate::host::resources::{Routine, fed, reads_screen};

impl Writer<'_> {
    /// Clears the real screen, and blends pictures onto it.
    fn lay(&mut self, clear: &[String], pictures: &[&Picture]) -> Option<()> {
        let (script, host) = (self.script, self.host);
        let size = texts(&self.code.frame_names["size"]);
        self.step(&host.begin(script, None, &size.join(", "), clear));
        let mut modes = script.engine.conventions().blend_modes.iter();
        let (mode, _) = blend_name(script.engine, modes.find(|it| it.1 != Blend::REPLACE)?.1)?;
        for picture in pictures {
            self.step(&host.blend(mode, false));
            self.step(&host.cover(script, &script.texture(picture)?, &size));
        }
        self.step(self.spelling.end[1]);
        Some(())
    }

    /// What a pass starts from, if it does not keep what is there.
    pub(super) fn clear_colour(&mut self, pass: &BoundPass<'_>) -> Option<Vec<String>> {
        let script = self.script;
        let mode = pass.draws.first().map(|it| script.blend(it).colour);
        // On black, a shader that only takes light away would show nothing.
        let darkens = mode.is_some_and(|it| {
            matches!(it.source, Factor::Zero | Factor::DestinationColour)
                || it.operation == Operation::ReverseSubtract
        });
        Some(match pass.id {
            // What is on the game's screen is the game's to clear.
            Scene::SCREEN if script.is_effect => Vec::new(),
            _ if darkens && script.bare_blend.is_some() => vec![self.syntax.number(1.0).text; 4],
            _ => texts(&self.numbers_or(pass.clear, &[])?),
        })
    }

    /// The last steps of a frame whose screen was drawn on a surface.
    pub(super) fn lay_over(&mut self, behind: &Picture) -> Option<()> {
        let black = [0.0, 0.0, 0.0, 1.0].map(|it| self.syntax.number(it).text);
        let drawn = Picture::of_surface(Scene::SCREEN, "screen", behind.sampling);
        self.lay(&black, &[behind, &drawn])
    }

    /// The frame of a demo whose effect draws everything, with the function `draw`.
    pub(super) fn show(&mut self, draw: &Routine) -> Option<()> {
        let scene = self.script.scene;
        let screen = scene.passes.iter().find(|it| it.id == Scene::SCREEN)?;
        let first = screen.draws.first()?;
        let clear = self.clear_colour(screen)?;
        let behind = fed(first).find(|it| reads_screen(first, it.0));
        self.lay(&clear, &Vec::from_iter(behind.map(|it| it.1)))?;
        let own = ["time", "pointer"].into_iter();
        let fields = own
            .filter(|it| draw.given.contains(it))
            .map(|it| self.handed(it));
        let table = self.table(fields.collect());
        self.code
            .statement(&format!("effect.{}({table})", self.spelling.draw));
        Some(())
    }
}
