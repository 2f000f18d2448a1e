//! Closing a window whose device is lost, which eframe and wgpu meet with a panic.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use eframe::egui_wgpu::RenderState;
use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

const WORD: wgpu::BufferSize = wgpu::BufferSize::new(4).unwrap();

/// Tells whether a device is lost. The device's one callback for that is the GPU back end's.
pub struct LossDetector(wgpu::Queue, wgpu::Buffer);

impl LossDetector {
    pub fn new(graphics: &RenderState) -> Self {
        let buffer = graphics.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: WORD.get(),
            usage: wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self(graphics.queue.clone(), buffer)
    }

    fn is_dead(&self) -> bool {
        let Self(queue, buffer) = self;
        queue.write_buffer_with(buffer, 0, WORD).is_none()
    }
}

/// Stands between the event loop and a window, since the loop cannot run again after a panic.
pub struct PanicGuard<'a> {
    window: Option<EframeWinitApplication<'a>>,
    /// Empty until the window has a device.
    detector: &'a OnceCell<LossDetector>,
}

impl<'a> PanicGuard<'a> {
    pub fn new(window: EframeWinitApplication<'a>, detector: &'a OnceCell<LossDetector>) -> Self {
        let window = Some(window);
        Self { window, detector }
    }

    pub fn has_lost_its_window(&self) -> bool {
        self.window.is_none()
    }

    fn pass_on(
        &mut self,
        events: &ActiveEventLoop,
        call: impl FnOnce(&mut EframeWinitApplication<'a>),
    ) {
        if let Some(window) = &mut self.window
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| call(window)))
            && !self.close_if_lost(events)
        {
            resume_unwind(panic);
        }
    }

    fn close_if_lost(&mut self, events: &ActiveEventLoop) -> bool {
        let is_lost = self.detector.get().is_some_and(LossDetector::is_dead);
        if is_lost {
            // A surface whose last frame could not be presented panics as it is dropped.
            let window = self.window.take();
            catch_unwind(AssertUnwindSafe(|| drop(window))).ok();
            events.exit();
        }
        is_lost
    }
}

impl ApplicationHandler<UserEvent> for PanicGuard<'_> {
    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            self.close_if_lost(events);
        }
        self.pass_on(events, |window| window.window_event(events, id, event));
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.pass_on(events, |window| window.resumed(events));
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.pass_on(events, |window| window.new_events(events, cause));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.pass_on(events, |window| window.user_event(events, event));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.pass_on(events, |window| window.exiting(events));
    }
}
