//! Opening a window.

use eframe::egui::ViewportBuilder;

use crate::theme;

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot open a window: {0}\nit needs a desktop, and a Vulkan, Metal or DirectX 12 driver \
     (on Linux, `mesa-vulkan-drivers` has one for any machine)"
)]
pub struct WindowError(String);

/// Shows what `make` makes, in the theme, until it is closed. Only the main thread may call this.
pub(crate) fn open<A: eframe::App>(
    title: &str,
    make: impl FnOnce(&eframe::CreationContext<'_>) -> A,
) -> Result<(), WindowError> {
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("shadewright")
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([800.0, 450.0])
            .with_drag_and_drop(true),
        // It would change the picture's bytes.
        dithering: false,
        ..Default::default()
    };
    eframe::run_native(
        title,
        options,
        Box::new(|creation| {
            theme::apply(&creation.egui_ctx);
            Ok(Box::new(make(creation)))
        }),
    )
    .map_err(|cause| WindowError(cause.to_string()))
}
