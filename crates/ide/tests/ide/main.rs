//! The language features, asked as an editor asks. In a text, `‸` marks the cursor.

mod collection;
mod completion;
mod errors;
mod games;
mod glossaries;
mod looks;
mod names;
mod renaming;
mod scenes;
mod strings;
mod support;
mod work;
