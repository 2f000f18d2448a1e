//! Other tools' files that hold more than a shader. What they leave open is guessed, as it is for
//! a bare shader.

pub(crate) mod buffers;
pub(crate) mod shadertoy;
pub(crate) mod three;

use shadewright_frame::SurfaceId;

use crate::Scene;

impl Scene {
    /// Makes what another scene draws on its screen go to one of this scene's surfaces, just
    /// before this scene's own screen is drawn.
    fn adopt(&mut self, other: Self, target: SurfaceId) {
        for mut pass in other.passes {
            pass.targets = vec![target];
            self.passes.insert(self.passes.len() - 1, pass);
        }
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }
}
