//! A thread that opens the input, and opens it again whenever one of its files is saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use shadewright_scene::Scene;

use super::Wake;
use super::watch::WatchedDisk;
use super::worker::survive;
use crate::{Host, Input};

/// One save is a burst of events, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(8);
/// Most are over after this, so reading starts then, and its result waits for [`QUIET`].
const LULL: Duration = Duration::from_millis(1);
/// How long an error is held back, in case the editor was only half way through saving.
const DOUBT: Duration = Duration::from_millis(150);

/// Where a scene's values are kept.
#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    Effect(&'static str),
    SceneFile(PathBuf),
    Shader,
}

#[derive(Clone)]
pub struct Loaded {
    pub scene: Arc<Scene>,
    pub home: Home,
    pub files: Vec<PathBuf>,
}

pub struct Report {
    pub outcome: Result<Loaded, String>,
    /// When the save that caused it was noticed.
    pub saved: Option<Instant>,
    /// Why later saves may go unnoticed.
    pub trouble: Option<String>,
}

pub enum News {
    /// A report will follow.
    Saved,
    Report(Report),
}

enum Message {
    Event(notify::Event),
    Stop,
}

pub struct Loader {
    messages: Sender<Message>,
    news: Receiver<News>,
}

impl Loader {
    pub fn start(host: Arc<dyn Host>, input: Input, wake: Wake) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, news) = mpsc::channel();
        let task = Task {
            host,
            input,
            events: messages.clone(),
            inbox,
        };
        thread::spawn(move || {
            task.run(|news| {
                if outbox.send(news).is_ok() {
                    wake();
                }
            })
        });
        Self { messages, news }
    }

    /// The oldest that has not been taken.
    pub fn take(&self) -> Option<News> {
        self.news.try_recv().ok()
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

struct Task {
    host: Arc<dyn Host>,
    input: Input,
    events: Sender<Message>,
    inbox: Receiver<Message>,
}

struct Stopped;

impl Task {
    fn run(&self, tell: impl Fn(News)) -> Result<(), Stopped> {
        let (mut saved, mut is_hasty) = (None, false);
        loop {
            let (events, started) = (self.events.clone(), Instant::now());
            let disk = WatchedDisk::new(move |event: notify::Result<notify::Event>| {
                event.map(|event| events.send(Message::Event(event))).ok();
            });
            let outcome = survive(|| self.open(&disk));
            let is_mid_save = match outcome {
                Err(_) => saved.is_some() && self.wait(&disk, DOUBT)?,
                Ok(_) => is_hasty && self.wait(&disk, QUIET.saturating_sub(started.elapsed()))?,
            };
            if !is_mid_save {
                tell(News::Report(Report {
                    outcome,
                    saved,
                    trouble: disk.trouble(),
                }));
                self.wait(&disk, Duration::MAX)?;
                tell(News::Saved);
            }
            is_hasty = !is_mid_save;
            let (noticed, quiet) = (Instant::now(), if is_hasty { LULL } else { QUIET });
            // A file that never stops changing is still read now and then.
            while self.wait(&disk, quiet)? && noticed.elapsed() < DOUBT {}
            saved = saved.filter(|_| is_mid_save).or(Some(noticed));
        }
    }

    /// Whether something that was read changes within that time.
    fn wait(&self, disk: &WatchedDisk, limit: Duration) -> Result<bool, Stopped> {
        let started = Instant::now();
        loop {
            let left = limit.saturating_sub(started.elapsed());
            match self.inbox.recv_timeout(left) {
                Ok(Message::Event(event)) if disk.is_touched_by(&event) => return Ok(true),
                Ok(Message::Event(_)) => {}
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return Err(Stopped),
            }
        }
    }

    fn open(&self, disk: &WatchedDisk) -> Result<Loaded, String> {
        let scene = Arc::new(self.host.open(&self.input, disk)?);
        let files = disk.files_read();
        let place = std::path::absolute(&self.input.path).unwrap_or_default();
        let own = files.iter().find(|file| file.starts_with(&place));
        let effect = self.input.path.to_str().and_then(shadewright_effects::find);
        let is_toml = |file: &PathBuf| {
            file.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        };
        let home = match (own, effect) {
            (Some(file), _) if is_toml(file) => Home::SceneFile(file.clone()),
            (None, Some(effect)) => Home::Effect(effect.name),
            _ => Home::Shader,
        };
        Ok(Loaded { scene, home, files })
    }
}
