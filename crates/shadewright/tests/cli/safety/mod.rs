//! Nothing is lost, and nothing is passed over in silence.

mod files;
mod unseen;
