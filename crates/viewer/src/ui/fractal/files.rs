//! Opening, saving and exporting, and word of how they went.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use shadewright_core::Error;
use shadewright_core::fractal::Options;
use shadewright_fractal::{Colouring, Explorer, Export, Location, Opened, Palette};
use shadewright_source::Disk;

use super::with_its_colours;
use crate::model::Wake;
use crate::model::exporter::Exporter;
use crate::model::notice::Notice;

const PALETTE_EXTENSIONS: [&str; 8] = ["map", "kfp", "hex", "txt", "gpl", "pal", "ase", "act"];

pub struct Files {
    exporter: Exporter,
    notice: Option<Notice>,
    threads: Option<NonZeroUsize>,
    /// The locations and palettes that have been opened, which no export replaces.
    inputs: Vec<PathBuf>,
}

impl Files {
    pub fn new(start: &Opened, options: &Options, wake: Wake) -> Self {
        let mut files = Self {
            exporter: Exporter::new(wake),
            notice: None,
            threads: options.threads,
            inputs: Vec::from_iter(start.file.iter().chain(&options.palette).cloned()),
        };
        files.pass_on_notes(start);
        files
    }

    pub fn complain(&mut self, error: Error) {
        self.notice = Some(Notice::from(&error));
    }

    fn pass_on_notes(&mut self, opened: &Opened) {
        if !opened.notes.is_empty() {
            self.notice = Some(Notice::good(opened.notes.join("\n")));
        }
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        self.exporter.take().or_else(|| self.notice.take())
    }

    /// A location or a palette, by its extension.
    pub fn open(&mut self, path: &Path, explorer: &mut Explorer) -> Result<(), Error> {
        let extension = path.extension().unwrap_or_default();
        if PALETTE_EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
        {
            explorer.set_colouring(Colouring {
                palette: Palette::open(&Disk, path)?,
                ..explorer.location().colouring.clone()
            });
        } else {
            let opened = Location::open(&Disk, path, explorer.size())?;
            self.pass_on_notes(&opened);
            explorer.open(opened);
        }
        self.inputs.push(path.into());
        Ok(())
    }

    pub fn paste(&mut self, text: &str, explorer: &mut Explorer) {
        match Location::from_toml(text) {
            Ok(location) => explorer.open(with_its_colours(location)),
            Err(error) => self.complain(error.within("what was pasted").into()),
        }
    }

    pub fn save(&mut self, path: &Path, explorer: &Explorer) -> Result<(), Error> {
        explorer.location().save(path, &[])?;
        self.notice = Some(Notice::good(format!("Saved {}", path.display())));
        Ok(())
    }

    pub fn export(&mut self, mut export: Export) -> Result<(), Error> {
        (export.threads, export.inputs) = (self.threads, self.inputs.clone());
        export.check()?;
        let file = export.picture.clone().unwrap_or_default();
        self.exporter.start(file, move |cancel, progress| {
            let written = export.write(cancel, progress);
            written.map(drop).map_err(Into::into)
        });
        Ok(())
    }

    /// The fraction that is done, while an export runs.
    pub fn export_progress(&self) -> Option<f64> {
        self.exporter.progress()
    }

    pub fn cancel_export(&mut self) {
        self.notice = Some(self.exporter.cancel());
    }
}
