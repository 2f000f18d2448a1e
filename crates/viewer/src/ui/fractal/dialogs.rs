//! Asking which file.

use eframe::egui::{DragValue, Ui};
use shadewright_fractal::{Explorer, Export, MAX_OVERSAMPLE};
use shadewright_frame::Size;

use super::files::Files;
use crate::ui::form::{PathField, caption};
use crate::ui::widgets::{choice, faint};

const WIDTHS: [u32; 4] = [1920, 3840, 7680, 16_000];
const LONGEST_SIDE: u32 = 65_535;

enum Action {
    Open,
    Save,
    Export(ExportSettings),
}

struct ExportSettings {
    size: Size,
    oversample: u32,
    seconds: f64,
}

pub struct Dialog {
    action: Action,
    file: PathField,
}

/// The size of that width that has the window's shape.
fn shaped(width: u32, window: Size) -> Size {
    let height = f64::from(width) * f64::from(window.height) / f64::from(window.width.max(1));
    Size::new(width, (height.round() as u32).clamp(1, LONGEST_SIDE))
}

impl Dialog {
    fn new(action: Action, file: PathField) -> Self {
        Self { action, file }
    }

    pub fn open() -> Self {
        Self::new(Action::Open, PathField::default())
    }

    pub fn save() -> Self {
        Self::new(Action::Save, PathField::unused("location", ".toml"))
    }

    pub fn export(explorer: &Explorer) -> Self {
        let settings = ExportSettings {
            size: shaped(WIDTHS[1], explorer.size()),
            oversample: explorer.oversample(),
            seconds: 20.0,
        };
        Self::new(
            Action::Export(settings),
            PathField::unused("mandelbrot", ".png"),
        )
    }

    /// Says whether it has been answered.
    pub fn ask(&mut self, ui: &mut Ui, explorer: &mut Explorer, files: &mut Files) -> bool {
        let (verb, about) = match self.action {
            Action::Open => (
                "Open",
                "A location (.toml, .kfr, .f3.toml, or a PNG exported here) or a palette (.map, \
                 .kfp, .hex, .txt). You can also drop one on the window.",
            ),
            Action::Save => ("Save", "The place, with every digit, and its colours."),
            Action::Export(_) => (
                "Export",
                "A .png, which can be opened here again, or a .jpg. An .mp4, .webm or .gif is a \
                 zoom from the whole set down to here.",
            ),
        };
        ui.heading(verb);
        ui.label(faint(about));
        let is_animation = self.file.is_animation();
        if let Action::Export(settings) = &mut self.action {
            settings.ask(ui, explorer.size(), is_animation);
        }
        let verb = match self.action {
            Action::Open => verb,
            _ => self.file.verb(verb),
        };
        self.file.ask(ui, "File", verb, |place| match &self.action {
            Action::Open => files.open(&place, explorer),
            Action::Save => files.save(&place, explorer),
            Action::Export(settings) => files.export(Export {
                picture: Some(place),
                oversample: settings.oversample,
                seconds: is_animation.then_some(settings.seconds),
                ..Export::new(explorer.location().clone(), settings.size)
            }),
        })
    }
}

impl ExportSettings {
    fn ask(&mut self, ui: &mut Ui, window: Size, is_animation: bool) {
        ui.horizontal(|ui| {
            caption(ui, "Width");
            for width in WIDTHS {
                if choice(ui, width.to_string(), self.size.width == width) {
                    self.size = shaped(width, window);
                }
            }
        });
        ui.horizontal(|ui| {
            let caption = caption(ui, "Size");
            let mut width = self.size.width;
            if ui
                .add(DragValue::new(&mut width).range(1..=LONGEST_SIDE).speed(10))
                .labelled_by(caption)
                .changed()
            {
                self.size = shaped(width, window);
            }
            ui.label("×");
            ui.add(
                DragValue::new(&mut self.size.height)
                    .range(1..=LONGEST_SIDE)
                    .speed(10),
            );
            let samples = DragValue::new(&mut self.oversample).range(1..=MAX_OVERSAMPLE);
            ui.add(samples.speed(0.05).prefix("oversample "));
        });
        if is_animation {
            ui.horizontal(|ui| {
                caption(ui, "Length");
                ui.add(
                    DragValue::new(&mut self.seconds)
                        .range(0.1..=3600.0)
                        .suffix(" s"),
                );
            });
        }
    }
}
