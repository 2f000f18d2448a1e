//! A thread that opens the input, and opens it again whenever one of its files is saved.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use shadewright_core::Error;
use shadewright_core::live::{Input, LoadedScene};

use super::Wake;
use super::watch::WatchedDisk;
use super::worker::survive;

/// One save is a burst of events, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(8);
/// Most are over after this, so reading starts then, and its result waits for [`QUIET`].
const LULL: Duration = Duration::from_millis(1);
/// How long an error is held back, in case the editor was only half way through saving.
const DOUBT: Duration = Duration::from_millis(150);

pub struct Report {
    pub outcome: Result<Arc<LoadedScene>, Error>,
    /// When the save that caused it was noticed.
    pub saved: Option<Instant>,
    /// Why later saves may go unnoticed.
    pub trouble: Option<Error>,
}

pub enum LoadEvent {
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
    news: Receiver<LoadEvent>,
}

impl Loader {
    pub fn start(input: Input, wake: Wake) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, news) = mpsc::channel();
        let task = Task {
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
    pub fn take(&self) -> Option<LoadEvent> {
        self.news.try_recv().ok()
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

struct Task {
    input: Input,
    events: Sender<Message>,
    inbox: Receiver<Message>,
}

struct Stopped;

impl Task {
    fn run(&self, tell: impl Fn(LoadEvent)) -> Result<(), Stopped> {
        let (mut saved, mut is_hasty) = (None, false);
        loop {
            let (events, started) = (self.events.clone(), Instant::now());
            let disk = WatchedDisk::new(move |event: notify::Result<notify::Event>| {
                event.map(|event| events.send(Message::Event(event))).ok();
            });
            let outcome = survive(|| self.input.open(disk.clone()).map(Arc::new));
            let is_mid_save = match outcome {
                Err(_) => saved.is_some() && self.wait(&disk, DOUBT)?,
                Ok(_) => is_hasty && self.wait(&disk, QUIET.saturating_sub(started.elapsed()))?,
            };
            if !is_mid_save {
                tell(LoadEvent::Report(Report {
                    outcome,
                    saved,
                    trouble: disk.trouble(),
                }));
                self.wait(&disk, Duration::MAX)?;
                tell(LoadEvent::Saved);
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
}
