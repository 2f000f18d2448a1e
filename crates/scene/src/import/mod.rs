//! Other tools' files that hold more than a shader. What they leave open is guessed, as it is for
//! a bare shader.

pub(crate) mod buffers;
pub(crate) mod godot;
pub(crate) mod shadertoy;
pub(crate) mod three;

use std::path::Path;

use shadewright_frame::SurfaceId;

use crate::Scene;

/// The path and the line of `FILE:LINE`, or of a plain `FILE`, if it has one of those extensions.
pub(crate) fn numbered<'a>(input: &'a Path, extensions: &[&str]) -> Option<(&'a Path, u32)> {
    let numbered = input.to_str().and_then(|text| text.rsplit_once(':'));
    let numbered = numbered.and_then(|(path, line)| Some((Path::new(path), line.parse().ok()?)));
    let (path, line) = numbered.unwrap_or((input, 1));
    let extension = path.extension()?.to_ascii_lowercase();
    let is_known = extensions.iter().any(|known| extension == *known);
    is_known.then_some((path, line))
}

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
