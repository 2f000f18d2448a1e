//! `shadewright lsp`, as an editor uses it.

mod features;
mod protocol;
mod session;
mod values;
