//! Opening a window, and opening it again if its GPU is lost.

mod clicks;
mod shield;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use eframe::UserEvent;
use eframe::egui::{Context, RawInput, Vec2, ViewportBuilder, ViewportCommand};
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use self::clicks::Clicks;
use self::shield::{Canary, Shield};
use crate::theme;

const SIZE: Vec2 = Vec2::new(1280.0, 720.0);
/// What a title bar, a task bar and borders may take of a screen.
const SURROUND: Vec2 = Vec2::new(16.0, 100.0);
const MOST_LOSSES: usize = 5;

thread_local! {
    /// A process can make only one.
    static EVENT_LOOP: RefCell<Option<EventLoop<UserEvent>>> = const { RefCell::new(None) };
}

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot open a window: {0}\nit needs a desktop, and a Vulkan, Metal, DirectX 12 or OpenGL \
     driver (on Linux, `mesa-vulkan-drivers` has one for any machine)"
)]
pub struct WindowError(String);

/// Shows what `make` makes, in the theme, until it is closed. Only the main thread may call this.
///
/// When the window's device is lost, as when a driver resets it, `make` is called again for a new
/// window, and given what the old one showed.
pub(crate) fn open<A: eframe::App>(
    title: &str,
    mut make: impl FnMut(&eframe::CreationContext<'_>, Option<A>) -> A,
) -> Result<(), WindowError> {
    EVENT_LOOP.with_borrow_mut(|events| {
        let events = match events {
            Some(events) => events,
            none => none.insert(EventLoop::with_user_event().build().map_err(refuse)?),
        };
        let app = RefCell::new(None);
        for _ in 0..MOST_LOSSES {
            let canary = OnceCell::new();
            let creator: eframe::AppCreator = Box::new(|creation| {
                theme::apply(&creation.egui_ctx);
                canary.get_or_init(|| Canary::new(creation.wgpu_render_state.as_ref()));
                app.replace(Some(make(creation, app.take())));
                Ok(Box::new(Lent {
                    app: &app,
                    clicks: Clicks::default(),
                }))
            });
            let window = eframe::create_native(title, options(), creator, events);
            let mut shield = Shield::new(window, &canary);
            events.run_app_on_demand(&mut shield).map_err(refuse)?;
            if canary.get().is_none() {
                return Err(WindowError("no graphics driver would start".into()));
            }
            if !shield.has_lost_its_window() {
                return Ok(());
            }
        }
        Err(WindowError("the GPU is lost again and again".into()))
    })
}

fn refuse(cause: winit::error::EventLoopError) -> WindowError {
    let text = cause.to_string();
    // The system's errors start with a place in winit's source.
    let (_, gist) = text.split_once(": ").unwrap_or(("", &text));
    WindowError(gist.into())
}

fn options() -> eframe::NativeOptions {
    let setup = WgpuSetupCreateNew {
        device_descriptor: Arc::new(shadewright_gpu::device_descriptor),
        ..Default::default()
    };
    eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("shadewright")
            .with_inner_size(SIZE)
            .with_min_inner_size([800.0, 450.0])
            .with_drag_and_drop(true),
        // It would change the picture's bytes.
        dithering: false,
        wgpu_options: WgpuConfiguration {
            wgpu_setup: setup.into(),
            ..Default::default()
        },
        ..Default::default()
    }
}

/// An app that outlives its window.
struct Lent<'a, A> {
    app: &'a RefCell<Option<A>>,
    clicks: Clicks,
}

impl<A: eframe::App> eframe::App for Lent<'_, A> {
    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        if self.clicks.spread(&mut input.events) {
            context.request_repaint();
        }
    }

    fn update(&mut self, context: &Context, frame: &mut eframe::Frame) {
        // On a small screen, the bottom of the window would be out of sight.
        let screen = context.input(|input| input.viewport().monitor_size);
        let is_small = screen.is_some_and(|screen| (screen - SIZE - SURROUND).min_elem() < 0.0);
        if is_small && context.cumulative_frame_nr() == 0 {
            context.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        if let Some(app) = &mut *self.app.borrow_mut() {
            app.update(context, frame);
        }
    }
}
