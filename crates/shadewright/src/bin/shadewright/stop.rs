//! Ctrl-C and `--timeout`.

use std::sync::{Arc, Once, OnceLock};
use std::thread;
use std::time::Duration;

use shadewright::Cancel;

use crate::arguments::Format;
use crate::console::Console;

/// How long the work gets to notice that it is cancelled before the process ends without it.
const GRACE: Duration = Duration::from_millis(500);

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(Clone, Copy)]
enum Reason {
    Interrupt,
    Timeout(Duration),
}

/// Stops the work, leaving no half-written file.
#[derive(Clone)]
pub struct Watch {
    cancel: Cancel,
    reason: Arc<OnceLock<Reason>>,
    format: Format,
}

impl Watch {
    pub fn start(timeout: Option<Duration>, format: Format) -> Self {
        let watch = Self {
            cancel: Cancel::default(),
            reason: Arc::default(),
            format,
        };
        let for_signals = watch.clone();
        // Without a handler Ctrl-C still stops the work; it may only leave a temporary file.
        let _ = ctrlc::set_handler(move || for_signals.stop(Reason::Interrupt));
        if let Some(timeout) = timeout {
            let for_timer = watch.clone();
            thread::spawn(move || {
                thread::sleep(timeout);
                for_timer.stop(Reason::Timeout(timeout));
            });
        }
        watch
    }

    pub fn cancel(&self) -> Cancel {
        self.cancel.clone()
    }

    fn stop(&self, reason: Reason) {
        self.reason.get_or_init(|| reason);
        self.cancel.cancel();
        thread::sleep(GRACE);
        self.exit_if_stopped();
    }

    pub fn exit_if_stopped(&self) {
        static EXIT: Once = Once::new();
        let Some(&reason) = self.reason.get() else {
            return;
        };
        EXIT.call_once(|| {
            shadewright::discard_unfinished();
            let (code, message, status) = match reason {
                Reason::Interrupt => ("cancelled", "interrupted".to_owned(), INTERRUPTED),
                Reason::Timeout(limit) => {
                    let seconds = limit.as_secs_f64();
                    (
                        "timeout",
                        format!("timed out after {seconds} s (--timeout)"),
                        crate::FAULT.into(),
                    )
                }
            };
            Console::new(self.format).fail_with(code, message);
            std::process::exit(status);
        });
    }
}
