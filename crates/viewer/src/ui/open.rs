//! The menu that opens a file or a game.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Popup, Ui, WidgetType};
use rfd::AsyncFileDialog;
use shadewright_core::Error;
use shadewright_project::Kind;

use super::form::{self, PathField};
use super::widgets::{self, faint};
use crate::model::gist;
use crate::model::recent::Recent;

pub const SHORTCUT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::O);

pub const IMAGES: [&str; 9] = [
    "png", "jpg", "jpeg", "gif", "bmp", "tga", "exr", "webp", "hdr",
];

const OPENED: [Kind; 10] = [
    Kind::Glsl,
    Kind::OldShader,
    Kind::GameMakerStage,
    Kind::GodotShader,
    Kind::GodotResource,
    Kind::Lua,
    Kind::Script,
    Kind::Json,
    Kind::Toml,
    Kind::Game,
];

/// What the system's dialog asks for.
#[derive(Clone, Copy)]
pub enum Wanted {
    File,
    Folder,
    Picture,
}

pub struct OpenMenu {
    pub recent: Recent,
    /// As they were when the menu was opened.
    listed: Result<Vec<PathBuf>, Error>,
    /// While the system's dialog is open.
    answer: Option<Receiver<PathBuf>>,
    typed: Option<PathField>,
    chosen: Option<PathBuf>,
}

impl OpenMenu {
    pub fn new(recent: Recent) -> Self {
        Self {
            recent,
            listed: Ok(Vec::new()),
            answer: None,
            typed: None,
            chosen: None,
        }
    }

    pub fn button(&mut self, ui: &mut Ui, has_shader: bool) {
        let menu = widgets::named(ui.button("Open ⏷"), WidgetType::Button, "Open");
        if menu.clicked() {
            self.listed = self.recent.inputs();
        }
        Popup::menu(&menu).show(|ui| {
            let keys = ui.ctx().format_shortcut(&SHORTCUT);
            for (button, wanted, is_possible) in [
                (
                    Button::new("A file…").shortcut_text(keys),
                    Wanted::File,
                    true,
                ),
                (Button::new("A game's folder…"), Wanted::Folder, true),
                (
                    Button::new("A picture for this shader…"),
                    Wanted::Picture,
                    has_shader,
                ),
            ] {
                if ui.add_enabled(is_possible, button).clicked() {
                    self.ask(ui.ctx(), wanted);
                }
            }
            if ui.button("Type a path…").clicked() {
                self.typed = Some(PathField::default());
            }
            self.recent_ones(ui);
        });
    }

    fn recent_ones(&mut self, ui: &mut Ui) {
        ui.separator();
        match &self.listed {
            Err(error) => drop(ui.label(faint(gist(error)))),
            Ok(inputs) if inputs.is_empty() => drop(ui.label(faint("Nothing recent"))),
            Ok(inputs) => {
                for input in inputs {
                    let (name, whole) = (last_two_steps(input), input.to_string_lossy());
                    if widgets::button(ui, Button::new(name), &whole) {
                        self.chosen = Some(input.clone());
                    }
                }
            }
        }
    }

    /// The window goes on drawing while the dialog is open.
    pub fn ask(&mut self, context: &Context, wanted: Wanted) {
        if self.answer.is_some() {
            return;
        }
        let (reply, answer) = mpsc::channel();
        self.answer = Some(answer);
        let (context, dialog) = (context.clone(), AsyncFileDialog::new());
        let picked: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match wanted {
            Wanted::Folder => Box::pin(dialog.set_title("Open a game").pick_folder()),
            Wanted::Picture => Box::pin(dialog.add_filter("Pictures", &IMAGES).pick_file()),
            Wanted::File => {
                let mut extensions = OPENED.map(Kind::extensions).concat();
                extensions.push("love");
                let dialog = dialog.add_filter("Shaders, scenes and games", &extensions);
                Box::pin(dialog.add_filter("All files", &["*"]).pick_file())
            }
        };
        std::thread::spawn(move || {
            if let Some(file) = pollster::block_on(picked) {
                // The window may have closed.
                reply.send(file.path().to_owned()).ok();
            }
            drop(reply);
            context.request_repaint();
        });
    }

    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    /// Shows the field for a path, if that was asked for.
    pub fn show_dialog(&mut self, context: &Context) {
        form::modal(context, &mut self.typed, |ui, field| {
            ui.heading("Open");
            ui.label("A shader, a scene, a game, or a material such as main.lua:12.");
            field.ask(ui, "Path", "Open", |path| {
                self.chosen = Some(path);
                Ok(())
            })
        });
        if self.chosen.is_some() {
            context.request_repaint();
        }
    }

    /// What has been chosen since the last call.
    pub fn take(&mut self) -> Option<PathBuf> {
        match self.answer.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(answer) => (self.answer, self.chosen) = (None, answer.ok()),
        }
        self.chosen.take()
    }
}

/// Enough of a path to tell it from others.
pub fn last_two_steps(path: &Path) -> String {
    let steps = Vec::from_iter(path.iter().rev().take(2));
    let short = PathBuf::from_iter(steps.into_iter().rev());
    short.to_string_lossy().into()
}
