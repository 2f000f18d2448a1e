//! The front end, from text to a tree or to messages.

mod analysis;
mod diagnostics;
mod limits;
mod mutations;
mod preprocessor;
mod profiles;
mod promises;
mod support;
mod syntax;
