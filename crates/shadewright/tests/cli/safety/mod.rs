//! Nothing is lost, and nothing is passed over in silence.

mod advice;
mod defaults;
mod files;
mod overwriting;
pub mod repairs;
mod unseen;
mod users;
mod work;
