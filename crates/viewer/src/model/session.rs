//! One window's state: what is open, what the user has done to it, and what is shown.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use shadewright_scene::{Follows, Moment, Mouse, Orbit};

use super::clock::Clock;
use super::controls::Controls;
use super::equipment::Equipment;
use super::exporter::Exporter;
use super::keyboard::Keyboard;
use super::loader::{Home, Loaded, Loader, Report};
use super::painter::{Job, Look, Painter, Painting};
use super::take::Take;
use super::worker::Worker;
use super::{Wake, save};
use crate::{Animation, Export, Host, Input, Launch};

/// How long a frame that is out of date may still take. Were it cut short at once, a slider on a
/// slow shader would show nothing until it was let go.
const PATIENCE: Duration = Duration::from_secs(1);

const IMAGES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "bmp", "tga", "exr", "webp"];

/// Why the picture is out of date, with the most pressing last.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Stale {
    Tuned,
    Sought,
    Reloaded,
}

/// How something that the user asked for turned out.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct Session {
    host: Arc<dyn Host>,
    wake: Wake,
    input: Option<(Input, Loader)>,
    /// What to go back to if the input cannot take the image that was dropped on it.
    fallback: Option<Input>,
    loaded: Option<Loaded>,
    follows: Follows,
    load_error: Option<String>,
    draw_error: Option<String>,
    notice: Option<Notice>,

    controls: Controls,
    clock: Clock,
    mouse: Option<Mouse>,
    /// The pointer's button went down, and no frame has seen that yet.
    unseen_press: Option<Mouse>,
    keyboard: Keyboard,
    orbit: Orbit,
    look: Look,

    painter: Worker<Job, Painting>,
    epoch: u64,
    stale: Option<Stale>,
    painting: Option<Arc<Painting>>,
    /// When the save was noticed that the next picture, and the one being drawn, will show.
    saved: [Option<Instant>; 2],
    reload_time: Option<Duration>,
    exporter: Exporter,
}

impl Session {
    /// Starts opening the input. `wake` is called whenever [`Session::update`] has work.
    pub fn new(launch: &Launch, equipment: Equipment, wake: Wake) -> Self {
        let mut painter = Painter::new(equipment);
        let mut session = Self {
            host: launch.host.clone(),
            input: None,
            fallback: None,
            loaded: None,
            follows: Follows::default(),
            load_error: None,
            draw_error: None,
            notice: None,
            controls: Controls::default(),
            clock: Clock::new(launch.time),
            mouse: launch.mouse.map(|position| Mouse {
                position,
                pressed_at: Some(position),
            }),
            unseen_press: None,
            keyboard: Keyboard::default(),
            orbit: Orbit::default(),
            look: Look::default(),
            painter: Worker::new(wake.clone(), move |job, cancel| painter.paint(job, cancel)),
            epoch: 0,
            stale: None,
            painting: None,
            saved: [None; 2],
            reload_time: None,
            exporter: Exporter::new(launch.host.clone(), wake.clone()),
            wake,
        };
        if let Some(path) = launch.input.clone() {
            session.load(Input {
                path,
                with_options: true,
                ..Input::default()
            });
        }
        session
    }

    /// Takes what its threads have finished, and starts what is due.
    pub fn update(&mut self, now: Instant) {
        while let Some(report) = self.input.as_ref().and_then(|(_, loader)| loader.take()) {
            self.take_report(report);
        }
        match self.painter.take() {
            Some(Ok(painting)) => {
                let told = self
                    .painting
                    .as_ref()
                    .and_then(|it| it.gpu_refusal.as_ref());
                if let (None, Some(reason)) = (told, &painting.gpu_refusal) {
                    // What follows a semicolon is advice for the command line.
                    let reason = reason.split(';').next().unwrap_or_default();
                    self.say(Err(format!("Drawing on the CPU: {reason}")));
                }
                (self.painting, self.draw_error) = (Some(Arc::new(painting)), None);
                let reload_time = self.saved[1].take().map(|saved| saved.elapsed());
                self.reload_time = reload_time.or(self.reload_time);
            }
            Some(Err(error)) => self.draw_error = Some(error),
            None => {}
        }
        if let Some(outcome) = self.exporter.take() {
            self.say(outcome.map(|file| format!("Wrote {}", file.display())));
        }
        if !self.is_running() {
            self.clock.hold();
        } else if !self.painter.is_busy() && self.clock.tick(now, self.has_feedback()) {
            self.outdate(Stale::Tuned);
        }
        self.start_what_is_due();
    }

    fn has_feedback(&self) -> bool {
        self.loaded
            .as_ref()
            .is_some_and(|it| it.scene.has_feedback())
    }

    pub fn start_what_is_due(&mut self) {
        let patience = match (self.stale, self.has_feedback()) {
            (None, _) => return,
            (Some(Stale::Reloaded), false) => Duration::ZERO,
            // Half a frame would stay in the surfaces for good.
            (Some(Stale::Tuned), true) => Duration::MAX,
            _ => PATIENCE,
        };
        if self
            .painter
            .busy_for()
            .is_none_or(|spent| spent >= patience)
        {
            self.paint();
        }
    }

    /// From noticing the last save to having its picture, if that is what is shown.
    pub fn reload_time(&self) -> Option<Duration> {
        self.reload_time
    }

    /// Whether the picture or the error shown is that of all that it knows of.
    #[cfg(test)]
    pub fn is_settled(&self) -> bool {
        let has_outcome = self.painting.is_some() || self.error().is_some();
        has_outcome && self.stale.is_none() && !self.painter.is_busy()
    }

    /// Why the picture is not that of the files as they are.
    pub fn error(&self) -> Option<&str> {
        self.load_error.as_deref().or(self.draw_error.as_deref())
    }

    /// Plays or pauses.
    pub fn set_playing(&mut self, is_playing: bool) {
        self.clock.set_playing(is_playing);
    }

    fn take_report(&mut self, report: Report) {
        if let Some(trouble) = report.trouble {
            self.say(Err(format!("{trouble}. F5 reloads.")));
        }
        match (report.outcome, self.fallback.take()) {
            (Ok(loaded), _) => {
                self.follows = loaded.scene.follows();
                self.controls.load(&loaded.scene);
                self.clock.set_duration(loaded.scene.duration());
                let is_there = |name: &String| loaded.scene.surface_names().any(|it| it == name);
                self.look.surface = self.look.surface.take().filter(is_there);
                (self.loaded, self.load_error) = (Some(loaded), None);
                (self.saved, self.reload_time) = ([report.saved, None], None);
                self.outdate(Stale::Reloaded);
            }
            (Err(error), Some(fallback)) => {
                self.say(Err(error));
                self.load(fallback);
            }
            (Err(error), None) => (self.load_error, self.reload_time) = (Some(error), None),
        }
    }

    fn outdate(&mut self, why: Stale) {
        self.stale = self.stale.max(Some(why)).filter(|_| self.loaded.is_some());
    }

    fn paint(&mut self) {
        let Some(take) = self.take() else { return };
        self.stale = None;
        self.controls.follow(&take.scene(), &take.moment);
        self.saved = [None, self.saved[0].or(self.saved[1])];
        self.painter.start(Job {
            take,
            look: self.look.clone(),
            epoch: self.epoch,
        });
        if self.keyboard.end_frame() | self.unseen_press.take().is_some() {
            self.outdate(Stale::Tuned);
        }
    }

    fn take(&self) -> Option<Take> {
        Some(Take {
            base: self.loaded.as_ref()?.scene.clone(),
            edits: self.controls.edits(),
            orbit: self.orbit,
            keys: self.follows.keyboard.then(|| self.keyboard.image()),
            moment: Moment {
                mouse: self.unseen_press.or(self.mouse),
                ..self.clock.moment()
            },
        })
    }

    fn load(&mut self, input: Input) {
        let loader = Loader::start(self.host.clone(), input.clone(), self.wake.clone());
        self.input = Some((input, loader));
    }

    fn say(&mut self, outcome: Result<String, String>) {
        self.notice = Some(Notice {
            is_error: outcome.is_err(),
            text: outcome.unwrap_or_else(|error| error),
        });
    }
}

/// What outlasts the window.
pub struct Work {
    input: Option<Input>,
    controls: Controls,
    clock: Clock,
}

impl Session {
    pub fn work(&self) -> Work {
        Work {
            input: self.input().cloned(),
            controls: self.controls.clone(),
            clock: self.clock.clone(),
        }
    }

    /// Goes on from where a window's lost device left off.
    pub fn resume(&mut self, work: Work) {
        self.open(work.input);
        (self.controls, self.clock) = (work.controls, work.clock);
        self.say(Err("Drawing on the CPU: the GPU was lost".into()));
    }
}

/// What the interface reads.
impl Session {
    pub fn input(&self) -> Option<&Input> {
        self.input.as_ref().map(|(input, _)| input)
    }

    pub fn loaded(&self) -> Option<&Loaded> {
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

    pub fn look(&self) -> &Look {
        &self.look
    }

    /// The last good one.
    pub fn painting(&self) -> Option<&Arc<Painting>> {
        self.painting.as_ref()
    }

    /// Whether time is passing. It stands still while there is an error.
    pub fn is_running(&self) -> bool {
        self.clock.is_playing()
            && self.follows.time
            && self.painting.is_some()
            && self.error().is_none()
    }

    /// How long the frame that is being drawn has taken so far.
    pub fn drawing_for(&self) -> Option<Duration> {
        self.painter.busy_for()
    }

    pub fn export_progress(&self) -> Option<f64> {
        self.exporter.progress()
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notice.take()
    }
}

/// What the user does.
impl Session {
    /// Starts afresh with another input, or with none.
    pub fn open(&mut self, input: Option<Input>) {
        self.painter.cancel();
        self.epoch += 1;
        (self.input, self.fallback, self.loaded, self.painting) = (None, None, None, None);
        (
            self.load_error,
            self.draw_error,
            self.stale,
            self.reload_time,
        ) = (None, None, None, None);
        (self.follows, self.controls, self.keyboard) = Default::default();
        (self.mouse, self.unseen_press, self.orbit, self.look) = Default::default();
        self.clock = Clock::new(0.0);
        if let Some(input) = input {
            self.load(input);
        }
    }

    pub fn reload(&mut self) {
        if let Some(input) = self.input().cloned() {
            self.load(input);
        }
    }

    /// An image is applied to what is open, and anything else is opened.
    pub fn drop_file(&mut self, path: PathBuf) {
        let extension = path.extension().unwrap_or_default();
        let is_image = IMAGES.iter().any(|it| extension.eq_ignore_ascii_case(it));
        match self.input().cloned() {
            Some(input) if is_image => {
                self.fallback.get_or_insert(input.clone());
                self.load(Input {
                    image: Some(path),
                    ..input
                });
            }
            None if is_image => self.say(Err("Open a shader or an effect first".into())),
            _ => self.open(Some(Input {
                path,
                ..Input::default()
            })),
        }
    }

    pub fn tune(&mut self, change: impl FnOnce(&mut Controls)) {
        change(&mut self.controls);
        self.outdate(Stale::Tuned);
    }

    pub fn change_look(&mut self, change: impl FnOnce(&mut Look)) {
        change(&mut self.look);
        self.outdate(Stale::Tuned);
    }

    pub fn change_time(&mut self, change: impl FnOnce(&mut Clock)) {
        change(&mut self.clock);
        self.outdate(Stale::Sought);
    }

    pub fn set_orbit(&mut self, orbit: Orbit) {
        self.orbit = orbit;
        self.outdate(Stale::Tuned);
    }

    /// `position` is in the scene's pixels.
    pub fn point(&mut self, position: glam::Vec2, is_held: bool) {
        let earlier = self.mouse.and_then(|mouse| mouse.pressed_at);
        let mouse = Some(Mouse {
            position,
            pressed_at: is_held.then(|| earlier.unwrap_or(position)),
        });
        if is_held && earlier.is_none() {
            self.unseen_press = mouse;
        }
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            self.outdate(Stale::Tuned);
        }
    }

    /// `change` says whether it changed anything.
    pub fn change_keys(&mut self, change: impl FnOnce(&mut Keyboard) -> bool) {
        if change(&mut self.keyboard) {
            self.outdate(Stale::Tuned);
        }
    }

    /// Writes the edits to the scene or the shaders. An effect needs [`Session::save_copy`].
    pub fn save(&mut self) {
        let Some(loaded) = &self.loaded else { return };
        let dials: Vec<_> = self.controls.edited().collect();
        let outcome = match &loaded.home {
            Home::SceneFile(path) => save::to_scene_file(path, &dials),
            Home::Shader => save::to_shaders(&loaded.scene, &dials),
            Home::Effect(_) => return,
        };
        self.say(outcome.and_then(|left_out| saved(dials.len(), &left_out)));
    }

    /// Copies the built-in effect into a folder with the edits, and goes on with the copy.
    pub fn save_copy(&mut self, folder: &Path) -> Result<(), String> {
        let home = self.loaded.as_ref().map(|loaded| &loaded.home);
        let (Some(Home::Effect(name)), Some(input)) = (home, self.input().cloned()) else {
            return Ok(());
        };
        let path = self.host.copy_effect(name, folder)?;
        let dials: Vec<_> = self.controls.edited().collect();
        let left_out = save::to_scene_file(&path, &dials)?;
        let done = format!("Now showing {}: edit its files and save", path.display());
        self.say(saved(dials.len(), &left_out).map(|_| done));
        self.load(Input { path, ..input });
        Ok(())
    }

    /// A picture is of the present moment, and an animation starts from 0.
    pub fn export(&mut self, file: PathBuf, animation: Option<Animation>) {
        let (Some(take), Some(loaded)) = (self.take(), &self.loaded) else {
            return;
        };
        self.exporter.start(Export {
            scene: Arc::new(take.scene()),
            inputs: loaded.files.clone(),
            file,
            time: animation.map_or(self.clock.time(), |_| 0.0),
            mouse: self.mouse.map(|mouse| mouse.position),
            animation,
        });
    }

    pub fn cancel_export(&mut self) {
        self.exporter.cancel();
        self.say(Ok("Export cancelled".into()));
    }
}

fn saved(edited: usize, left_out: &[String]) -> Result<String, String> {
    let count = edited - left_out.len();
    let done = format!("Saved {count} value{}", if count == 1 { "" } else { "s" });
    match left_out {
        [] => Ok(done),
        _ => Err(format!("{done}. Not saved:\n{}", left_out.join("\n"))),
    }
}
