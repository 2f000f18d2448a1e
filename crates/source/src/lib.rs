//! Files, places in their texts, and diagnostics about them.

mod code;
mod diagnostic;
mod error;
pub mod facts;
mod files;
mod kind;
mod origin;
mod overlay;
mod palette;
mod text;

pub use code::Code;
pub use diagnostic::{Diagnostic, Edit, Fix, Hint, Severity, closest, counted};
pub use error::Error;
pub use files::{
    Disk, Entry, Files, SOURCE_BYTES, enclosing, read_bytes, read_long_text, read_text, tidy,
};
pub use kind::Kind;
pub use origin::Origin;
pub use overlay::Overlay;
pub use palette::read_palette;
pub use text::{Expansion, FileId, Location, SourceFile, Sources, Span};
