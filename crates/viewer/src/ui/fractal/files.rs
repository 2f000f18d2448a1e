//! Opening, saving and exporting, and word of how they went.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use shadewright_fractal::{Colouring, Error, Explorer, Export, Location, Opened, Palette};

use crate::model::Wake;
use crate::model::session::Notice;
use crate::model::worker::Worker;

const PALETTE_EXTENSIONS: [&str; 4] = ["map", "kfp", "hex", "txt"];

pub struct Files {
    exporter: Worker<(Export, Arc<AtomicU64>), PathBuf>,
    /// The bits of a fraction.
    progress: Arc<AtomicU64>,
    notice: Option<Notice>,
}

impl Files {
    pub fn new(start: &Opened, wake: Wake) -> Self {
        let work = |(export, progress): (Export, Arc<AtomicU64>), cancel: &_| {
            let report = |fraction: f64| progress.store(fraction.to_bits(), Ordering::Relaxed);
            export
                .write(cancel, &report)
                .map_err(|error| error.to_string())?;
            Ok(export.picture.unwrap_or_default())
        };
        let mut files = Self {
            exporter: Worker::new(wake, work),
            progress: Arc::default(),
            notice: None,
        };
        files.pass_on_notes(start);
        files
    }

    fn tell(&mut self, text: String, is_error: bool) {
        self.notice = Some(Notice { text, is_error });
    }

    pub fn complain(&mut self, error: Error) {
        self.tell(error.to_string(), true);
    }

    fn pass_on_notes(&mut self, opened: &Opened) {
        if !opened.notes.is_empty() {
            self.tell(opened.notes.join("\n"), false);
        }
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        match self.exporter.take() {
            Some(Ok(file)) => self.tell(format!("Wrote {}", file.display()), false),
            Some(Err(error)) => self.tell(error, true),
            None => {}
        }
        self.notice.take()
    }

    /// A location or a palette, by its extension.
    pub fn open(&mut self, path: &Path, explorer: &mut Explorer) -> Result<(), Error> {
        let extension = path.extension().unwrap_or_default();
        if PALETTE_EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
        {
            explorer.set_colouring(Colouring {
                palette: Palette::open(path)?,
                ..explorer.location().colouring.clone()
            });
        } else {
            let opened = Location::open(path, explorer.size())?;
            self.pass_on_notes(&opened);
            explorer.open(opened);
        }
        Ok(())
    }

    pub fn paste(&mut self, text: &str, explorer: &mut Explorer) {
        match Location::from_toml(text) {
            Ok(location) => explorer.open(Opened {
                has_density: true,
                ..location.into()
            }),
            Err(error) => self.complain(error.within("what was pasted")),
        }
    }

    pub fn save(&mut self, path: &Path, explorer: &Explorer) -> Result<(), Error> {
        explorer.location().save(path, &[])?;
        self.tell(format!("Saved {}", path.display()), false);
        Ok(())
    }

    pub fn export(&mut self, export: Export) -> Result<(), Error> {
        export.check()?;
        self.progress = Arc::default();
        self.exporter.start((export, self.progress.clone()));
        Ok(())
    }

    /// The fraction that is done, while an export runs.
    pub fn export_progress(&self) -> Option<f64> {
        let fraction = || f64::from_bits(self.progress.load(Ordering::Relaxed));
        self.exporter.is_busy().then(fraction)
    }

    pub fn cancel_export(&mut self) {
        self.exporter.cancel();
    }
}
