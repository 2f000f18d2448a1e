//! One window's state: what is open, what the user has done to it, and what is shown.

mod actions;

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadewright_core::live::{FrameState, Input, LaunchOptions, LoadedScene};
use shadewright_core::{Error, Message};
use shadewright_scene::{Follows, Moment, Mouse, Orbit};

pub use self::actions::{AnimationLength, Pick};
use super::backends::Backends;
use super::checker::Checker;
use super::clock::Clock;
use super::controls::Controls;
use super::exporter::Exporter;
use super::inspector::Inspector;
use super::keyboard::Keyboard;
use super::loader::{LoadEvent, Loader, Report};
use super::notice::Notice;
use super::render::{Job, RenderTask, RenderedFrame, ViewMode};
use super::worker::Worker;
use super::{Wake, gist};

/// How long a frame that is out of date may still take. Were it cut short at once, a slider on a
/// slow shader would show nothing until it was let go.
const PATIENCE: Duration = Duration::from_secs(1);

/// How long a reload has the processor to itself. After that the old scene moves again.
const RIGHT_OF_WAY: Duration = Duration::from_millis(100);

/// Why the picture is out of date, with the most pressing last.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Stale {
    Tuned,
    Sought,
    Reloaded,
}

/// The steps from a save to its picture during which no other frame or check is started, since
/// it would take the processor from them.
#[derive(Clone, Copy)]
enum Reload {
    Reading {
        since: Instant,
    },
    /// The picture is drawn, and the window is putting it on the screen.
    Showing,
}

pub struct Session {
    backends: Backends,
    wake: Wake,
    input: Option<(Input, Loader)>,
    /// What to go back to if the input cannot take the image that was dropped on it.
    fallback: Option<Input>,
    loaded: Option<Arc<LoadedScene>>,
    reload: Option<Reload>,
    follows: Follows,
    load_error: Option<Error>,
    draw_error: Option<Error>,
    notice: Option<Notice>,

    controls: Controls,
    clock: Clock,
    is_hidden: bool,
    mouse: Option<Mouse>,
    /// The pointer's button went down, and no frame has seen that yet.
    unseen_press: Option<Mouse>,
    keyboard: Keyboard,
    orbit: Orbit,
    mode: ViewMode,

    renderer: Worker<Job, RenderedFrame>,
    epoch: u64,
    stale: Option<Stale>,
    rendered: Option<Arc<RenderedFrame>>,
    /// When the save was noticed that the next picture, and the one being drawn, will show.
    saved: [Option<Instant>; 2],
    reload_time: Option<Duration>,
    exporter: Exporter,
    inspector: Inspector,
    checker: Checker,
    pub on_pick: Option<fn(Pick)>,
}

impl Session {
    /// Starts opening the input. `wake` is called whenever [`Session::update`] has work.
    pub fn new(launch: &LaunchOptions, backends: Backends, wake: Wake) -> Self {
        let mut renderer = RenderTask::new(backends.clone());
        let mut session = Self {
            input: None,
            fallback: None,
            loaded: None,
            reload: None,
            follows: Follows::default(),
            load_error: None,
            draw_error: None,
            notice: None,
            controls: Controls::default(),
            clock: Clock::new(launch.time),
            is_hidden: false,
            mouse: launch.mouse,
            unseen_press: None,
            keyboard: Keyboard::default(),
            orbit: Orbit::default(),
            mode: ViewMode::default(),
            renderer: Worker::new(wake.clone(), move |job, cancel| {
                renderer.render(job, cancel)
            }),
            epoch: 0,
            stale: None,
            rendered: None,
            saved: [None; 2],
            reload_time: None,
            exporter: Exporter::new(wake.clone()),
            inspector: Inspector::new(backends.cpu.clone(), wake.clone()),
            checker: Checker::new(backends.cpu.clone(), wake.clone()),
            on_pick: None,
            backends,
            wake,
        };
        if let Some(path) = launch.input.clone() {
            let options = launch.options.clone();
            session.load(Input { path, options });
        }
        session
    }

    /// Takes what its threads have finished, and starts what is due.
    pub fn update(&mut self, now: Instant) {
        self.reload.take_if(|step| match *step {
            Reload::Reading { since } => now - since >= RIGHT_OF_WAY,
            Reload::Showing => true,
        });
        while let Some(news) = self.input.as_ref().and_then(|(_, loader)| loader.take()) {
            match news {
                // The last save gets its picture first, or a file that keeps changing would get none.
                LoadEvent::Saved if self.saved != [None; 2] => {}
                LoadEvent::Saved => self.make_way(now),
                LoadEvent::Report(report) => self.take_report(report),
            }
        }
        match self.renderer.take() {
            Some(Ok(rendered)) => {
                let told = self
                    .rendered
                    .as_ref()
                    .and_then(|it| it.gpu_refusal.as_ref());
                if let (None, Some(reason)) = (told, &rendered.gpu_refusal) {
                    self.say(Notice::bad(format!("Drawing on the CPU: {}", gist(reason))));
                }
                (self.rendered, self.draw_error) = (Some(Arc::new(rendered)), None);
                let reload_time = self.saved[1].take().map(|saved| saved.elapsed());
                self.reload_time = reload_time.or(self.reload_time);
                if reload_time.is_some() && self.reload.is_none() {
                    self.reload = Some(Reload::Showing);
                    (self.wake)();
                }
            }
            Some(Err(error)) => self.draw_error = Some(error),
            None => {}
        }
        self.notice = self.exporter.take().or(self.notice.take());
        self.checker.update();
        if !self.is_running() {
            self.clock.hold();
        } else if self.wants_next_frame() && self.clock.tick(now, self.has_feedback()) {
            self.outdate(Stale::Tuned);
        }
        self.start_what_is_due();
    }

    /// Whether time is passing, and nothing stands in the way of drawing the next moment.
    pub fn wants_next_frame(&self) -> bool {
        self.is_running() && !self.renderer.is_busy() && self.reload.is_none()
    }

    /// Whether something is under way that may need [`Self::update`] before it wakes the window.
    pub fn is_busy(&self) -> bool {
        self.drawing_for().is_some() || self.export_progress().is_some() || self.reload.is_some()
    }

    /// Leaves the processor to the loader, since what is being drawn is about to be replaced.
    fn make_way(&mut self, now: Instant) {
        self.reload = Some(Reload::Reading { since: now });
        self.checker.interrupt();
        if self.renderer.is_busy() && !self.has_feedback() {
            self.renderer.cancel();
            self.outdate(Stale::Tuned);
        }
    }

    fn has_feedback(&self) -> bool {
        self.loaded.as_ref().is_some_and(|it| it.has_feedback())
    }

    /// Has the picture's shaders checked, unless they have been.
    pub fn check(&mut self) {
        if let (Some((input, _)), Some(loaded), Some(rendered)) =
            (&self.input, &self.loaded, &self.rendered)
            && Arc::ptr_eq(&rendered.state.base, loaded)
            && self.load_error.is_none()
            && self.reload.is_none()
        {
            self.checker.check(input, &rendered.state);
        }
    }

    pub fn start_what_is_due(&mut self) {
        self.inspector.update(self.rendered.as_ref());
        let patience = match (self.stale, self.has_feedback()) {
            (None, _) => return,
            _ if self.reload.is_some() => return,
            (Some(Stale::Reloaded), false) => Duration::ZERO,
            // Half a frame would stay in the surfaces for good.
            (Some(Stale::Tuned), true) => Duration::MAX,
            _ => PATIENCE,
        };
        if self
            .renderer
            .busy_for()
            .is_none_or(|spent| spent >= patience)
        {
            self.render();
        }
    }

    /// From noticing the last save to having its picture, if that is what is shown.
    pub fn reload_time(&self) -> Option<Duration> {
        self.reload_time
    }

    /// Whether the picture or the error shown is that of all that it knows of.
    #[cfg(test)]
    pub fn is_settled(&self) -> bool {
        let has_outcome = self.rendered.is_some() || self.error().is_some();
        has_outcome && self.stale.is_none() && self.drawing_for().is_none() && self.reload.is_none()
    }

    /// Why the picture is not that of the files as they are.
    pub fn error(&self) -> Option<&Error> {
        self.load_error.as_ref().or(self.draw_error.as_ref())
    }

    /// Plays or pauses.
    pub fn set_playing(&mut self, is_playing: bool) {
        self.clock.set_playing(is_playing);
    }

    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
    }

    fn take_report(&mut self, report: Report) {
        self.reload = None;
        if let Some(trouble) = report.trouble {
            self.say(Notice::bad(format!("{}. F5 reloads.", gist(&trouble))));
        }
        match (report.outcome, self.fallback.take()) {
            (Ok(loaded), _) => {
                self.follows = loaded.follows();
                self.checker.forget();
                self.controls.load(&loaded);
                self.clock.set_duration(loaded.duration());
                let is_there = |name: &String| loaded.surface_names().any(|it| it == name);
                self.mode.surface = self.mode.surface.take().filter(is_there);
                (self.loaded, self.load_error) = (Some(loaded), None);
                (self.saved, self.reload_time) = ([report.saved, None], None);
                self.outdate(Stale::Reloaded);
            }
            (Err(error), Some(fallback)) => {
                self.say(Notice::from(&error));
                self.load(fallback);
            }
            (Err(error), None) => (self.load_error, self.reload_time) = (Some(error), None),
        }
    }

    fn outdate(&mut self, why: Stale) {
        self.stale = self.stale.max(Some(why)).filter(|_| self.loaded.is_some());
    }

    fn render(&mut self) {
        let Some(state) = self.state() else { return };
        self.stale = None;
        self.controls.follow(&state.scene(), &state.moment);
        self.saved = [None, self.saved[0].or(self.saved[1])];
        self.renderer.start(Job {
            state,
            mode: self.mode.clone(),
            epoch: self.epoch,
        });
        if self.keyboard.end_frame() | self.unseen_press.take().is_some() {
            self.outdate(Stale::Tuned);
        }
    }

    fn state(&self) -> Option<FrameState> {
        let pressed = |it: Mouse| Mouse::pressed(it.position, self.clock.moment().frame);
        Some(FrameState {
            base: self.loaded.clone()?,
            edits: self.controls.edits(),
            orbit: self.orbit,
            keys: self.follows.keyboard.then(|| self.keyboard.image()),
            moment: Moment {
                mouse: self.unseen_press.map(pressed).or(self.mouse),
                ..self.clock.moment()
            },
        })
    }

    fn load(&mut self, input: Input) {
        let loader = Loader::start(input.clone(), self.wake.clone());
        (self.input, self.reload) = (Some((input, loader)), None);
    }

    pub fn say(&mut self, notice: Notice) {
        self.notice = Some(notice);
    }
}

/// What the interface reads.
impl Session {
    pub fn input(&self) -> Option<&Input> {
        self.input.as_ref().map(|(input, _)| input)
    }

    pub fn loaded(&self) -> Option<&Arc<LoadedScene>> {
        self.loaded.as_ref()
    }

    pub fn follows(&self) -> Follows {
        self.follows
    }

    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn orbit(&self) -> Orbit {
        self.orbit
    }

    pub fn mode(&self) -> &ViewMode {
        &self.mode
    }

    /// The last good one.
    pub fn rendered(&self) -> Option<&Arc<RenderedFrame>> {
        self.rendered.as_ref()
    }

    /// Whether time is passing. It stands still while there is an error, or nobody can see it.
    fn is_running(&self) -> bool {
        self.clock.is_playing()
            && !self.is_hidden
            && self.follows.time
            && self.rendered.is_some()
            && self.error().is_none()
    }

    /// How long the frame that is being drawn has taken so far.
    pub fn drawing_for(&self) -> Option<Duration> {
        self.renderer.busy_for().max(self.inspector.busy_for())
    }

    pub fn inspector(&self) -> &Inspector {
        &self.inspector
    }

    pub fn findings(&self) -> Option<&[Message]> {
        self.checker.findings()
    }

    pub fn is_as_a_phone(&self) -> bool {
        self.input().is_some_and(Input::is_for_a_phone)
    }

    pub fn export_progress(&self) -> Option<f64> {
        self.exporter.progress()
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notice.take()
    }
}
