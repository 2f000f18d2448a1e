//! All that the window does, with nothing of how it looks.

pub mod clock;
pub mod controls;
pub mod easel;
pub mod exporter;
pub mod gallery;
pub mod keyboard;
pub mod loader;
pub mod painter;
pub mod save;
pub mod session;
mod take;
mod watch;
mod worker;

pub use session::Session;

/// Called from any thread when there is something new to take.
pub type Wake = std::sync::Arc<dyn Fn() + Send + Sync>;
