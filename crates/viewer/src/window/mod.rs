//! Opening a window: on a GPU while there is one, and otherwise without.

mod accelerated;
mod clicks;
mod device_loss;
mod plain;
mod raster;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

use std::cell::RefCell;

use eframe::UserEvent;
use eframe::egui::{Context, RawInput, Vec2, ViewportBuilder, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use shadewright_core::{Error, live};
use shadewright_source::{Code, Diagnostic, Severity};
use winit::event_loop::EventLoop;

use self::accelerated::ExitReason;
use self::clicks::Clicks;
use crate::theme;

const SIZE: Vec2 = Vec2::new(1280.0, 720.0);
/// What a title bar, a task bar and borders may take of a screen.
const SURROUND: Vec2 = Vec2::new(16.0, 100.0);

/// Of a picture in a window with no GPU.
pub(crate) const LONGEST_PLAIN_SIDE: u32 = 16_384;

thread_local! {
    /// A process can make only one.
    static DESKTOP: RefCell<Option<Desktop>> = const { RefCell::new(None) };
}

struct Desktop {
    events: EventLoop<UserEvent>,
    /// Whether a window gets 8 bits for each colour only if it has alpha too.
    needs_alpha: bool,
}

impl Desktop {
    fn connect() -> Result<Self, Error> {
        let mut builder = EventLoop::with_user_event();
        #[cfg(all(unix, not(target_vendor = "apple")))]
        let needs_alpha = x11::prefer(&mut builder);
        #[cfg(not(all(unix, not(target_vendor = "apple"))))]
        let needs_alpha = false;
        Ok(Self {
            events: builder.build().map_err(no_window)?,
            needs_alpha,
        })
    }
}

/// Says why there is no window.
fn no_window(cause: impl std::error::Error) -> Error {
    let text = cause.to_string();
    // The system's errors start with a place in winit's source.
    let cause = match text.split_once(": ") {
        Some((place, gist)) if place.starts_with("os error at") => gist,
        _ => &text,
    };
    let error = Diagnostic::new(
        Severity::Error,
        Code::Window,
        format!("cannot open a window: {cause}"),
    )
    .hint("it needs a desktop (on Linux, X11 or Wayland)")
    .hint("`render` and `fractal -o FILE` need no window");
    live::error(error)
}

/// What a window shows.
pub(crate) trait Page {
    fn show(&mut self, context: &Context);
}

/// The drivers that a window may be drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drivers {
    /// One that runs on the CPU takes many times longer than doing without.
    Hardware,
    Any,
}

/// Shows what `make` makes, in the theme, until it is closed. Only the main thread may call this.
///
/// When the window's device is lost, as when a driver resets it, `make` is called again for a
/// window without one, and given what the old one showed.
pub(crate) fn open<P: Page>(
    title: &str,
    drivers: Drivers,
    make: impl FnMut(&Context, Option<&RenderState>, Option<P>) -> P,
) -> Result<(), Error> {
    DESKTOP.with_borrow_mut(|desktop| {
        let Desktop {
            events,
            needs_alpha,
        } = match desktop {
            Some(desktop) => desktop,
            none => none.insert(Desktop::connect()?),
        };
        let icon = eframe::icon_data::from_png_bytes(include_bytes!("icon.png"));
        let viewport = ViewportBuilder::default()
            .with_title(title)
            .with_icon(icon.map_err(no_window)?)
            .with_app_id("shadewright")
            .with_inner_size(SIZE)
            .with_min_inner_size([800.0, 450.0])
            .with_drag_and_drop(true);
        let mut contents = WindowState {
            make: Box::new(make),
            page: None,
            clicks: Clicks::default(),
        };
        match accelerated::run(events, &viewport, drivers, &mut contents)? {
            ExitReason::Closed => Ok(()),
            ExitReason::NoDevice => {
                let viewport = viewport.with_transparent(*needs_alpha);
                plain::run(events, &viewport, &mut contents)
            }
        }
    })
}

type PageFactory<'a, P> = dyn FnMut(&Context, Option<&RenderState>, Option<P>) -> P + 'a;

/// A page, which outlives its window.
struct WindowState<'a, P> {
    make: Box<PageFactory<'a, P>>,
    page: Option<P>,
    clicks: Clicks,
}

impl<P: Page> WindowState<'_, P> {
    fn move_into(&mut self, context: &Context, graphics: Option<&RenderState>) {
        theme::apply(context);
        self.page = Some((self.make)(context, graphics, self.page.take()));
    }

    fn filter(&mut self, context: &Context, input: &mut RawInput) {
        if self.clicks.spread(&mut input.events) {
            context.request_repaint();
        }
    }

    fn show(&mut self, context: &Context) {
        // On a small screen, the bottom of the window would be out of sight.
        let screen = context.input(|input| input.viewport().monitor_size);
        let is_small = screen.is_some_and(|screen| (screen - SIZE - SURROUND).min_elem() < 0.0);
        if is_small && context.cumulative_frame_nr() == 0 {
            context.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        if let Some(page) = &mut self.page {
            page.show(context);
        }
    }
}
