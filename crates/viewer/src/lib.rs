//! Shadewright's live window.
//!
//! `model` holds all that happens, and draws nothing: reloading, controls, the clock, and the
//! threads that call the library. `ui` shows it.

mod fonts;
mod model;
#[cfg(test)]
mod tests;
mod theme;
mod ui;
mod window;

use std::path::Path;

use shadewright_core::live::LaunchOptions;
use shadewright_core::{Backend, Error, Moment, RendererOptions, SceneOptions};

pub use model::session::Pick;
pub use ui::fractal::explore;

use model::recent::Recent;
use ui::Viewer;
use window::Drivers;

/// Shows the live window until it is closed; for a game, at a gallery of its shaders, and with no
/// input at one of the built-in effects.
///
/// A faulty shader or scene is shown in the window, to be mended there. Only a program's main
/// thread may call this.
pub fn view(
    input: Option<&Path>,
    options: SceneOptions,
    start: Moment,
    renderer: RendererOptions,
) -> Result<(), Error> {
    view_and_report(input, options, start, renderer, None)
}

/// As [`view`], and tells `on_pick` of each pixel that is clicked.
pub fn view_and_report(
    input: Option<&Path>,
    options: SceneOptions,
    start: Moment,
    renderer: RendererOptions,
    on_pick: Option<fn(Pick)>,
) -> Result<(), Error> {
    let mut launch = LaunchOptions::new(input, options, start, renderer)?;
    let drivers = match launch.backend {
        Some(Backend::Gpu) => Drivers::Any,
        _ => Drivers::Hardware,
    };
    window::open(
        "Shadewright",
        drivers,
        |context, graphics, lost: Option<Viewer>| {
            if lost.is_some() {
                launch.backend = Some(Backend::Cpu);
            }
            let mut viewer = Viewer::new(&launch, Recent::of_this_user(), context, graphics);
            viewer.session.on_pick = on_pick;
            if let Some(lost) = lost {
                viewer.session.take_over(lost.session);
            }
            viewer
        },
    )
}

/// Shows an error in the system's own box, for a program that has no console.
pub fn alert(text: &str) {
    let dialog = rfd::MessageDialog::new().set_title("Shadewright");
    let dialog = dialog.set_level(rfd::MessageLevel::Error);
    dialog.set_description(text).show();
}
