//! A window that a GPU draws.

use std::cell::OnceCell;
use std::sync::Arc;

use eframe::UserEvent;
use eframe::egui::{Context, RawInput, ViewportBuilder};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetupCreateNew};
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use super::device_loss::{LossDetector, PanicGuard};
use super::{Drivers, Error, Page, WindowState, no_window};

pub enum ExitReason {
    Closed,
    /// None would do, or it was lost.
    NoDevice,
}

pub fn run<P: Page>(
    events: &mut EventLoop<UserEvent>,
    viewport: &ViewportBuilder,
    drivers: Drivers,
    contents: &mut WindowState<P>,
) -> Result<ExitReason, Error> {
    let will_do = |graphics: &&RenderState| {
        drivers == Drivers::Any || graphics.adapter.get_info().device_type != wgpu::DeviceType::Cpu
    };
    let detector = OnceCell::new();
    // The window stays hidden until its first frame, so one that is refused here is never seen.
    let creator: eframe::AppCreator = Box::new(|creation| {
        let graphics = creation.wgpu_render_state.as_ref().filter(will_do);
        let graphics = graphics.ok_or("no graphics driver will do")?;
        detector.get_or_init(|| LossDetector::new(graphics));
        contents.move_into(&creation.egui_ctx, Some(graphics));
        Ok(Box::new(BorrowedApp(contents)))
    });
    let window = eframe::create_native("Shadewright", options(viewport), creator, events);
    let mut guard = PanicGuard::new(window, &detector);
    (events.run_app_on_demand(&mut guard)).map_err(no_window)?;
    let has_no_device = detector.get().is_none() || guard.has_lost_its_window();
    Ok(match has_no_device {
        true => ExitReason::NoDevice,
        false => ExitReason::Closed,
    })
}

fn options(viewport: &ViewportBuilder) -> eframe::NativeOptions {
    let setup = WgpuSetupCreateNew {
        device_descriptor: Arc::new(shadewright_gpu::device_descriptor),
        ..Default::default()
    };
    eframe::NativeOptions {
        viewport: viewport.clone(),
        // It would change the picture's bytes.
        dithering: false,
        wgpu_options: WgpuConfiguration {
            wgpu_setup: setup.into(),
            ..Default::default()
        },
        ..Default::default()
    }
}

struct BorrowedApp<'a, 'b, P>(&'a mut WindowState<'b, P>);

impl<P: Page> eframe::App for BorrowedApp<'_, '_, P> {
    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.0.filter(context, input);
    }

    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.0.show(context);
    }
}
