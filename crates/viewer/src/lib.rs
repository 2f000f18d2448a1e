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

pub use host::{Animation, Export, Host, Input, Launch, Preference};
pub use ui::fractal::explore;
pub use window::WindowError;

/// Shows the window until it is closed. Only the main thread may call this.
pub fn run(mut launch: Launch) -> Result<(), WindowError> {
    let mut unfinished = None;
    loop {
        let (resumed, rescued) = (unfinished.take(), &mut unfinished);
        window::open("Shadewright", |creation| {
            let mut viewer = ui::Viewer::new(&launch, creation);
            if let Some(work) = resumed {
                viewer.session.resume(work);
            }
            let rescue = |viewer: &ui::Viewer| *rescued = Some(viewer.session.work());
            window::Guarded::new(viewer, creation, rescue)
        })?;
        if unfinished.is_none() {
            return Ok(());
        }
        launch.preference = Preference::Cpu;
    }
}
