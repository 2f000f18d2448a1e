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

pub use host::{Animation, Host, Input, Launch, Preference};
pub use ui::fractal::explore;
pub use window::WindowError;

use ui::Viewer;
use window::Drivers;

/// Shows the window until it is closed. Only the main thread may call this.
pub fn run(mut launch: Launch) -> Result<(), WindowError> {
    let drivers = match launch.preference {
        Preference::Gpu => Drivers::Any,
        Preference::Fastest | Preference::Cpu => Drivers::Hardware,
    };
    window::open(
        "Shadewright",
        drivers,
        |context, graphics, lost: Option<Viewer>| {
            if lost.is_some() {
                launch.preference = Preference::Cpu;
            }
            let mut viewer = Viewer::new(&launch, context, graphics);
            if let Some(lost) = lost {
                viewer.session.take_over(lost.session);
            }
            viewer
        },
    )
}
