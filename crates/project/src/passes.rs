//! A material of several passes, in no engine's terms.

use std::path::PathBuf;

use shadewright_engines::{Engine, Formula, Stages};
use shadewright_frame::{Format, Sampling, Size};
use shadewright_ir::Dimension;
use shadewright_source::SourceFile;

use crate::{Address, Place, Setting};

/// Passes that read each other.
#[derive(Clone, Debug)]
pub struct Passes {
    /// Whose they are.
    pub engine: Engine,
    /// In the order that they run. The last draws the picture.
    pub all: Vec<Pass>,
    /// Whether its texts are named by their titles, since they are all in one file.
    pub is_export: bool,
    /// The title of a pass that draws nothing.
    pub left_out: Option<&'static str>,
    /// As for a [`Shader`](crate::Shader).
    pub unhonoured: Vec<(Place, String)>,
}

/// One shader over the whole of one surface.
#[derive(Clone, Debug)]
pub struct Pass {
    /// What its author calls it.
    pub title: String,
    pub(crate) stages: Stages,
    /// Its surface's, unless that is the picture's.
    pub size: Option<Size>,
    /// Its surface's.
    pub format: Format,
    /// Whether its last frame shows through.
    pub keeps_last_frame: bool,
    /// The engine's uniforms that are set otherwise for this pass.
    pub uniforms: Vec<(&'static str, Formula)>,
    /// What its own lines set.
    pub settings: Vec<Setting>,
    /// How they have those edited.
    pub sliders: Vec<Slider>,
    /// One for each sampler.
    pub channels: Vec<Channel>,
}

/// How a uniform is edited.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Slider {
    pub name: String,
    pub range: Option<[f64; 2]>,
    pub step: Option<f64>,
    pub is_colour: bool,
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
    /// Whether its feed is a pass that nothing names.
    pub is_guessed: bool,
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
    /// A picture that is not in the material's file.
    Media(Media),
}

/// A picture that a channel names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Media {
    /// What tells it from the others.
    pub name: String,
    /// Its file, or a cube's six. With none, a built-in picture stands in.
    pub files: Vec<PathBuf>,
    /// The one that is of its kind, if that is known.
    pub stand_in: Option<&'static str>,
}

impl Passes {
    /// A pass's texts. Those of an export are named for the material and their own titles.
    pub fn stages(&self, pass: &Pass, address: &Address) -> Stages {
        if !self.is_export {
            return pass.stages.clone();
        }
        let named = |text: &SourceFile| {
            SourceFile::user(format!("{address} ({})", text.name()), text.shared_text())
        };
        Stages {
            fragment: pass.stages.fragment.as_ref().map(named),
            common: pass.stages.common.as_ref().map(named),
            ..Stages::default()
        }
    }
}
