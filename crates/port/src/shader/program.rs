//! The stages of a shader while it is ported, and the files that they become.

use shadewright_rewrite::Draft;
use shadewright_scene::write::File;

use super::supply::HostValue;

/// The stages of a shader on its way to another engine.
#[derive(Clone)]
pub(crate) struct Program {
    pub fragment: Draft,
    /// `None` if the engine's own will do.
    pub vertex: Option<Draft>,
    /// The author's name for the colour that is written, if there was one.
    pub output: Option<String>,
    /// Whether it was written for 32-bit floats on every device.
    pub needs_highp: bool,
    pub added: Vec<(String, HostValue)>,
    /// Macros that the scene file must define.
    pub defines: Vec<&'static str>,
}

impl Program {
    pub fn drafts(&mut self) -> impl Iterator<Item = &mut Draft> {
        std::iter::once(&mut self.fragment).chain(&mut self.vertex)
    }
}

/// The names of a port's shader files.
pub(crate) struct FileNames {
    pub fragment: String,
    pub vertex: Option<String>,
    pub others: Vec<File>,
}

impl FileNames {
    pub fn pair(stem: &str, fragment: &str, vertex: &str) -> Self {
        Self {
            fragment: format!("{stem}.{fragment}"),
            vertex: Some(format!("{stem}.{vertex}")),
            others: Vec::new(),
        }
    }
}
