//! A material of several passes, in no engine's terms.

use std::path::PathBuf;

use shadewright_engines::{Engine, Formula, Stages};
use shadewright_frame::{Format, Sampling, Size};
use shadewright_ir::Dimension;
use shadewright_source::SourceFile;

use crate::Address;

/// Passes that read each other.
#[derive(Clone, Debug)]
pub struct Passes {
    /// Whose they are.
    pub engine: Engine,
    /// In the order that they run. The last draws the picture.
    pub all: Vec<Pass>,
    /// The title and the text of what is read before each.
    pub(crate) common: Option<(String, String)>,
    /// The title of a pass that draws nothing.
    pub left_out: Option<&'static str>,
}

/// One shader over the whole of one surface.
#[derive(Clone, Debug)]
pub struct Pass {
    /// What its author calls it.
    pub title: String,
    pub(crate) code: String,
    /// Its surface's, unless that is the picture's.
    pub size: Option<Size>,
    /// Its surface's.
    pub format: Format,
    /// Whether its last frame shows through.
    pub keeps_last_frame: bool,
    /// The engine's uniforms that are set otherwise for this pass.
    pub uniforms: Vec<(&'static str, Formula)>,
    /// One for each sampler.
    pub channels: Vec<Channel>,
}

/// What one sampler reads, and how.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the types say it")]
pub struct Channel {
    pub sampler: &'static str,
    pub feed: Feed,
    pub sampling: Sampling,
    /// `None` is left to its use.
    pub dimension: Option<Dimension>,
}

/// Where a channel's picture comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Feed {
    /// Nothing is bound.
    Empty,
    /// The pass at that index, or one that is missing.
    Pass(Option<usize>),
    /// A column for each key.
    Keyboard,
    /// A spectrum and a wave.
    Sound,
    /// A picture that is not in the material's file, by its own name and any copy beside that.
    Media(String, Option<PathBuf>),
}

impl Passes {
    /// A pass's texts, each named for the material and its own title.
    pub fn stages(&self, pass: &Pass, address: &Address) -> Stages {
        let text = |title: &str, code: &str| SourceFile::user(format!("{address} ({title})"), code);
        Stages {
            fragment: Some(text(&pass.title, &pass.code)),
            common: self.common.as_ref().map(|(title, code)| text(title, code)),
            ..Stages::default()
        }
    }
}
