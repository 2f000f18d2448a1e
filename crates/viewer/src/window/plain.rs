//! A window that needs no graphics driver.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use eframe::UserEvent;
use eframe::egui::{
    Context, FullOutput, Vec2, ViewportBuilder, ViewportCommand, ViewportEvent, ViewportId,
};
use softbuffer::{SoftBufferError, Surface};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::raster::{Raster, Screen};
use super::{Error, LONGEST_PLAIN_SIDE, Page, SIZE, WindowState, no_window};

/// Nothing here waits for the display, so this stands in for its refresh.
const REFRESH: Duration = Duration::from_micros(16_667);
/// How far ahead of that frames may get after a rest, so that an answer is shown at once.
const HEAD_START: Duration = REFRESH.saturating_mul(2);

pub fn run<P: Page>(
    events: &mut EventLoop<UserEvent>,
    viewport: &ViewportBuilder,
    contents: &mut WindowState<P>,
) -> Result<(), Error> {
    let mut handler = Handler {
        viewport,
        contents,
        proxy: events.create_proxy(),
        open: None,
        outcome: Ok(()),
    };
    (events.run_app_on_demand(&mut handler)).map_err(no_window)?;
    handler.outcome
}

struct Handler<'a, 'b, P> {
    viewport: &'a ViewportBuilder,
    contents: &'a mut WindowState<'b, P>,
    proxy: EventLoopProxy<UserEvent>,
    open: Option<OpenWindow>,
    outcome: Result<(), Error>,
}

impl<P: Page> Handler<'_, '_, P> {
    fn frame(&mut self, events: &ActiveEventLoop, cause: RedrawCause) {
        match self
            .open
            .as_mut()
            .map(|open| open.frame(self.contents, cause))
        {
            None | Some(Ok(Next::Stay)) => {}
            Some(outcome) => self.end(events, outcome.map(drop).map_err(no_window)),
        }
    }

    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<(), Error>) {
        (self.open, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl<P: Page> ApplicationHandler<UserEvent> for Handler<'_, '_, P> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match OpenWindow::open(events, self.viewport, self.proxy.clone()) {
            Ok(open) => self.contents.move_into(&self.open.insert(open).egui, None),
            Err(error) => self.end(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|open| open.window.id() == id) else {
            return;
        };
        match event {
            WindowEvent::RedrawRequested => self.frame(events, RedrawCause::System),
            _ => open.take(&event),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, event: UserEvent) {
        if let (Some(open), UserEvent::RequestRepaint { when, .. }) = (&mut self.open, event) {
            open.redraw_by(when);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let next = |this: &Self| this.open.as_ref().and_then(OpenWindow::next_frame);
        if next(self).is_some_and(|when| when <= Instant::now()) {
            self.frame(events, RedrawCause::Change);
        }
        events.set_control_flow(next(self).map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

/// Why a frame is drawn.
#[derive(Clone, Copy, PartialEq)]
enum RedrawCause {
    Change,
    /// It may have lost what the window showed.
    System,
}

enum Next {
    Stay,
    Close,
}

/// The open window.
struct OpenWindow {
    window: Rc<Window>,
    surface: Surface<Rc<Window>, Rc<Window>>,
    egui: Context,
    input: egui_winit::State,
    raster: Raster,
    /// Whether the display reads a pixel's top byte.
    has_alpha: bool,
    due: Option<Instant>,
    /// When the display would have shown all the frames so far.
    caught_up: Instant,
}

impl OpenWindow {
    fn open(
        events: &ActiveEventLoop,
        viewport: &ViewportBuilder,
        proxy: EventLoopProxy<UserEvent>,
    ) -> Result<Self, Error> {
        let egui = Context::default();
        egui.set_request_repaint_callback(move |request| {
            let event = UserEvent::RequestRepaint {
                viewport_id: request.viewport_id,
                when: Instant::now() + request.delay,
                cumulative_pass_nr: request.current_cumulative_pass_nr,
            };
            proxy.send_event(event).ok();
        });
        let window = egui_winit::create_window(&egui, events, &within_a_screen(viewport, events));
        let window = Rc::new(window.map_err(no_window)?);
        let surface = softbuffer::Context::new(window.clone())
            .and_then(|display| Surface::new(&display, window.clone()));
        let input = egui_winit::State::new(
            egui.clone(),
            ViewportId::ROOT,
            events,
            Some(window.scale_factor() as f32),
            events.system_theme(),
            Some(LONGEST_PLAIN_SIDE as usize),
        );
        Ok(Self {
            surface: surface.map_err(no_window)?,
            raster: Raster::new().map_err(no_window)?,
            has_alpha: viewport.transparent == Some(true),
            due: Some(Instant::now()),
            caught_up: Instant::now(),
            window,
            egui,
            input,
        })
    }

    fn take(&mut self, event: &WindowEvent) {
        if *event == WindowEvent::CloseRequested {
            root(&mut self.input).events.push(ViewportEvent::Close);
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.redraw_by(Instant::now());
        }
    }

    fn redraw_by(&mut self, when: Instant) {
        self.due = Some(self.due.map_or(when, |due| due.min(when)));
    }

    fn next_frame(&self) -> Option<Instant> {
        let earliest = self.caught_up.checked_sub(HEAD_START);
        self.due.and(self.due.max(earliest))
    }

    fn frame<P: Page>(
        &mut self,
        contents: &mut WindowState<P>,
        cause: RedrawCause,
    ) -> Result<Next, SoftBufferError> {
        // The system asks for frames too, as the window is resized.
        let now = Instant::now();
        (self.due, self.caught_up) = (None, self.caught_up.clamp(now, now + HEAD_START) + REFRESH);
        egui_winit::update_viewport_info(root(&mut self.input), &self.egui, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        let is_closing = input.viewport().close_requested();
        contents.filter(&self.egui, &mut input);
        let mut output = self.egui.run(input, |context| contents.show(context));

        let requests = output.viewport_output.remove(&ViewportId::ROOT);
        let commands = requests.map(|it| it.commands).unwrap_or_default();
        if is_closing && !commands.contains(&ViewportCommand::CancelClose) {
            return Ok(Next::Close);
        }
        let (egui, window, info) = (&self.egui, &self.window, root(&mut self.input));
        egui_winit::process_viewport_commands(egui, info, commands, window, &mut Vec::new());
        let platform = std::mem::take(&mut output.platform_output);
        self.input.handle_platform_output(window, platform);
        self.paint(output, cause).map(|()| Next::Stay)
    }

    fn paint(&mut self, output: FullOutput, cause: RedrawCause) -> Result<(), SoftBufferError> {
        self.raster.set_textures(output.textures_delta.set);
        let size = self.window.inner_size();
        if let [Some(width), Some(height)] = [size.width, size.height].map(NonZeroU32::new) {
            self.surface.resize(width, height)?;
            let mut buffer = self.surface.buffer_mut()?;
            let screen = Screen {
                holds_last_frame: buffer.age() == 1 && cause == RedrawCause::Change,
                pixels: &mut buffer,
                width: size.width as usize,
                pixels_per_point: output.pixels_per_point,
            };
            let meshes = self.egui.tessellate(output.shapes, output.pixels_per_point);
            let changed = self.raster.draw(&meshes, screen);
            for rows in changed.iter().filter(|_| self.has_alpha) {
                let across = size.width as usize;
                let pixels = &mut buffer[rows.start * across..rows.end * across];
                pixels.iter_mut().for_each(|pixel| *pixel |= 0xff00_0000);
            }
            let damage = changed.iter().filter_map(|rows| {
                Some(softbuffer::Rect {
                    x: 0,
                    y: rows.start as u32,
                    width,
                    height: NonZeroU32::new(rows.len() as u32)?,
                })
            });
            let damage = Vec::from_iter(damage);
            if cfg!(windows) {
                // There any presenting cancels the system's own request for the rest.
                buffer.present()?;
            } else if !damage.is_empty() {
                buffer.present_with_damage(&damage)?;
                // On X11 the picture stays in a queue until the server is asked something.
                self.window.inner_size();
            }
        }
        self.raster.free_textures(&output.textures_delta.free);
        Ok(())
    }
}

fn within_a_screen(viewport: &ViewportBuilder, events: &ActiveEventLoop) -> ViewportBuilder {
    let screens = events.available_monitors().map(|monitor| {
        let size = monitor.size().to_logical(monitor.scale_factor());
        Vec2::new(size.width, size.height)
    });
    // A virtual screen may give no size.
    let largest = screens
        .filter(|size| size.min_elem() > 0.0)
        .reduce(Vec2::max);
    viewport
        .clone()
        .with_inner_size(SIZE.min(largest.unwrap_or(SIZE)))
}

fn root(input: &mut egui_winit::State) -> &mut eframe::egui::ViewportInfo {
    let viewports = &mut input.egui_input_mut().viewports;
    viewports.entry(ViewportId::ROOT).or_default()
}
