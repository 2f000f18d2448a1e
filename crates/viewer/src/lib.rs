//! Shadewright's live window.
//!
//! `model` holds all that happens, and draws nothing: reloading, controls, the clock, and the
//! threads that render. `ui` shows it. What lies above this crate comes in through a [`Host`].

mod host;
mod model;
#[cfg(test)]
mod tests;
mod theme;
mod ui;
mod window;

pub use host::{Animation, Export, Host, Input, Launch};
pub use window::WindowError;

/// Shows the window until it is closed. Only the main thread may call this.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    window::open("Shadewright", |creation| ui::Viewer::new(launch, creation))
}
