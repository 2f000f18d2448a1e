//! Opening a window.

use std::sync::Arc;

use eframe::egui::{Context, ViewportBuilder, ViewportCommand};
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};

use crate::theme;

const CANARY: wgpu::BufferSize = wgpu::BufferSize::new(4).unwrap();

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
    let setup = WgpuSetupCreateNew {
        device_descriptor: Arc::new(shadewright_gpu::device_descriptor),
        ..Default::default()
    };
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("shadewright")
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([800.0, 450.0])
            .with_drag_and_drop(true),
        // It would change the picture's bytes.
        dithering: false,
        wgpu_options: WgpuConfiguration {
            wgpu_setup: setup.into(),
            ..Default::default()
        },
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

/// Closes the window in good order if its device is lost, as when a driver resets it.
pub(crate) struct Guarded<A, R> {
    app: A,
    canary: Option<(wgpu::Queue, wgpu::Buffer)>,
    /// Is shown the app before it goes.
    rescue: R,
}

impl<A, R> Guarded<A, R> {
    pub fn new(app: A, creation: &eframe::CreationContext<'_>, rescue: R) -> Self {
        let canary = creation.wgpu_render_state.as_ref().map(|graphics| {
            let buffer = graphics.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: CANARY.get(),
                usage: wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            (graphics.queue.clone(), buffer)
        });
        Self {
            app,
            canary,
            rescue,
        }
    }
}

impl<A: eframe::App, R: FnMut(&A)> eframe::App for Guarded<A, R> {
    fn update(&mut self, context: &Context, frame: &mut eframe::Frame) {
        // The device's one callback for its loss is the GPU back end's. This is the call that egui
        // would panic at, were it given anything to draw.
        let is_lost = |(queue, buffer): &(wgpu::Queue, _)| {
            queue.write_buffer_with(buffer, 0, CANARY).is_none()
        };
        if self.canary.as_ref().is_some_and(is_lost) {
            (self.rescue)(&self.app);
            context.send_viewport_cmd(ViewportCommand::Close);
        } else {
            self.app.update(context, frame);
        }
    }
}
