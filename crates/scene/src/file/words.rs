//! The words that a scene file has for its choices, for both the reader and the writer.

use shadewright_frame::{Compare, Cull, DepthTest, Factor, Filter, Format, Operation, Wrap};

use crate::Alpha;
use crate::model::Fit;

/// Each word with what it stands for.
pub(super) type Words<T> = &'static [(&'static str, T)];

pub(super) const ALPHAS: Words<Alpha> = &[
    ("opaque", Alpha::Opaque),
    ("keep", Alpha::Keep),
    ("over", Alpha::Over),
];
pub(super) const FILTERS: Words<Filter> = Filter::NAMES;
pub(super) const WRAPS: Words<Wrap> = Wrap::NAMES;
pub(super) const FORMATS: Words<Format> = &[
    ("rgba8", Format::Rgba8),
    ("rgba16f", Format::Rgba16Float),
    ("rgba32f", Format::Rgba32Float),
];
pub(super) const FITS: Words<Fit> = &[
    ("contain", Fit::Contain),
    ("cover", Fit::Cover),
    ("width", Fit::Width),
    ("height", Fit::Height),
    ("stretch", Fit::Stretch),
];
pub(super) const CULLS: Words<Cull> = &[
    ("back", Cull::Back),
    ("front", Cull::Front),
    ("none", Cull::None),
];
pub(super) const DEPTHS: Words<Option<DepthTest>> = &[
    ("write", depth(true)),
    ("test", depth(false)),
    ("none", None),
];

pub(super) const FACTORS: Words<Factor> = &[
    ("zero", Factor::Zero),
    ("one", Factor::One),
    ("src_colour", Factor::SourceColour),
    ("inv_src_colour", Factor::OneMinusSourceColour),
    ("src_alpha", Factor::SourceAlpha),
    ("inv_src_alpha", Factor::OneMinusSourceAlpha),
    ("dest_colour", Factor::DestinationColour),
    ("inv_dest_colour", Factor::OneMinusDestinationColour),
    ("dest_alpha", Factor::DestinationAlpha),
    ("inv_dest_alpha", Factor::OneMinusDestinationAlpha),
    ("src_alpha_sat", Factor::SourceAlphaSaturate),
];

pub(super) const OPERATIONS: Words<Operation> = &[
    ("add", Operation::Add),
    ("subtract", Operation::Subtract),
    ("reverse_subtract", Operation::ReverseSubtract),
    ("min", Operation::Min),
    ("max", Operation::Max),
];

pub(super) const fn depth(write: bool) -> Option<DepthTest> {
    let compare = Compare::LessEqual;
    Some(DepthTest { compare, write })
}
