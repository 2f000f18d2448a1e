//! A window that a GPU draws.

use std::cell::OnceCell;
use std::sync::Arc;

use eframe::UserEvent;
use eframe::egui::{Context, RawInput, ViewportBuilder};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetupCreateNew};
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use super::shield::{Canary, Shield};
use super::{Contents, Drivers, Page, WindowError};

pub enum Ending {
    Closed,
    /// None would do, or it was lost.
    NoDevice,
}

pub fn run<P: Page>(
    events: &mut EventLoop<UserEvent>,
    viewport: &ViewportBuilder,
    drivers: Drivers,
    contents: &mut Contents<P>,
) -> Result<Ending, WindowError> {
    let will_do = |graphics: &&RenderState| {
        drivers == Drivers::Any || graphics.adapter.get_info().device_type != wgpu::DeviceType::Cpu
    };
    let canary = OnceCell::new();
    // The window stays hidden until its first frame, so one that is refused here is never seen.
    let creator: eframe::AppCreator = Box::new(|creation| {
        let graphics = creation.wgpu_render_state.as_ref().filter(will_do);
        let graphics = graphics.ok_or("no graphics driver will do")?;
        canary.get_or_init(|| Canary::new(graphics));
        contents.move_into(&creation.egui_ctx, Some(graphics));
        Ok(Box::new(Lent(contents)))
    });
    let window = eframe::create_native("Shadewright", options(viewport), creator, events);
    let mut shield = Shield::new(window, &canary);
    (events.run_app_on_demand(&mut shield)).map_err(WindowError::of)?;
    let has_no_device = canary.get().is_none() || shield.has_lost_its_window();
    Ok(match has_no_device {
        true => Ending::NoDevice,
        false => Ending::Closed,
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

struct Lent<'a, 'b, P>(&'a mut Contents<'b, P>);

impl<P: Page> eframe::App for Lent<'_, '_, P> {
    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.0.filter(context, input);
    }

    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.0.show(context);
    }
}
