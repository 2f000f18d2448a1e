//! All that the window does, with nothing of how it looks.

pub mod checker;
pub mod clock;
pub mod controls;
pub mod easel;
pub mod equipment;
pub mod exporter;
pub mod gallery;
pub mod inspector;
mod journal;
pub mod keyboard;
pub mod loader;
pub mod notice;
pub mod painter;
pub mod picture;
pub mod save;
pub mod session;
mod still;
pub mod story;
mod take;
mod watch;
pub mod worker;

pub use session::Session;

/// Called from any thread when there is something new to take.
pub type Wake = std::sync::Arc<dyn Fn() + Send + Sync>;
