//! The questions that the window asks.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, DragValue, Ui, ViewportCommand};
use shadewright_core::live::{Input, InputKind};

use super::form::{PathField, caption, confirm, confirm_or};
use super::widgets::choice;
use crate::model::Session;
use crate::model::session::AnimationLength;

const STILLS: [&str; 3] = ["png", "jpg", "exr"];
const ANIMATIONS: [&str; 4] = ["gif", "apng", "mp4", "webm"];

pub enum Dialog {
    Export(Export),
    SaveCopy(PathField),
    SaveScene(PathField),
    Leave(Exit),
}

pub struct Export {
    file: PathField,
    length: AnimationLength,
}

/// A way of leaving what is open.
#[derive(Clone, PartialEq)]
pub enum Exit {
    Gallery,
    Open(PathBuf),
    Close,
}

/// What a file that is made from it is called at first.
fn stem(input: &Input) -> String {
    let path = shadewright_project::Address::parse(&input.path).file;
    let folder = path
        .parent()
        .filter(|_| path.ends_with(shadewright_effects::SCENE_FILE));
    let stem = folder.and_then(Path::file_name).or(path.file_stem());
    stem.unwrap_or("picture".as_ref()).to_string_lossy().into()
}

impl Dialog {
    /// Pauses, so that the picture is the one that was asked for. One export runs at a time.
    pub fn export(session: &mut Session) -> Option<Self> {
        let scene = &session.rendered()?.state.base;
        let export = Export {
            file: PathField::unused(&stem(session.input()?), ".png"),
            length: AnimationLength {
                seconds: scene.duration().map_or(4.0, f64::from),
                fps: 30.0,
            },
        };
        session.export_progress().is_none().then(|| {
            session.set_playing(false);
            Self::Export(export)
        })
    }

    /// `None` unless a built-in effect is shown.
    pub fn save_copy(session: &Session) -> Option<Self> {
        let InputKind::Effect(effect) = session.loaded()?.kind else {
            return None;
        };
        let folder = PathField::unused(&format!("my-{}", effect.name()), "");
        Some(Self::SaveCopy(folder))
    }

    /// A built-in effect has no file for a scene to name, so it is copied.
    pub fn save_scene(session: &Session) -> Option<Self> {
        let file = PathField::unused(&stem(session.input()?), ".toml");
        Self::save_copy(session).or(Some(Self::SaveScene(file)))
    }

    /// Says whether it has been answered.
    pub fn ask(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        match self {
            Self::Export(export) => export.ask(ui, session),
            Self::SaveCopy(folder) => {
                ui.heading("Save a copy");
                ui.label("The effect's scene, shaders and art go into a folder, with your values.");
                folder.ask(ui, "Folder", "Save", |place| session.save_copy(&place))
            }
            Self::SaveScene(file) => {
                ui.heading("Save as a scene");
                ui.label("A short file that names this shader, with its pictures and your values. Every command takes it.");
                let verb = verb_for(file, "Save", session);
                file.ask(ui, "File", verb, |place| session.save_as_scene(place))
            }
            Self::Leave(exit) => exit.ask(ui, session),
        }
    }
}

impl Export {
    fn ask(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        ui.heading("Export");
        let typed = self.file.path();
        let extension = typed.extension().unwrap_or_default();
        for (kind, formats) in [("Picture", &STILLS[..]), ("Animation", &ANIMATIONS[..])] {
            ui.horizontal(|ui| {
                caption(ui, kind);
                for &format in formats {
                    if choice(
                        ui,
                        format.to_uppercase(),
                        extension.eq_ignore_ascii_case(format),
                    ) {
                        self.file.text = typed.with_extension(format).display().to_string();
                    }
                }
            });
        }
        ui.add_enabled_ui(self.file.is_animation(), |ui| {
            ui.horizontal(|ui| {
                caption(ui, "Length");
                let AnimationLength { seconds, fps } = &mut self.length;
                let seconds = DragValue::new(seconds).range(0.1..=3600.0).speed(0.1);
                ui.add(seconds.suffix(" s"));
                let fps = DragValue::new(fps).range(1.0..=240.0);
                ui.add(fps.suffix(" frames a second"));
            });
        });
        let verb = verb_for(&mut self.file, "Export", session);
        (self.file).ask(ui, "File", verb, |place| session.export(place, self.length))
    }
}

/// The button for writing there, which never offers to replace an input.
fn verb_for<'a>(file: &mut PathField, if_new: &'a str, session: &Session) -> &'a str {
    let loaded = session.loaded();
    file.refusal = loaded.and_then(|it| it.may_write(&file.path()).err());
    file.verb(if_new)
}

/// Playing with a built-in effect does not count.
fn has_unsaved_values(session: &Session) -> bool {
    let kind = session.loaded().map(|loaded| &loaded.kind);
    !matches!(kind, None | Some(InputKind::Effect(_))) && session.controls().is_edited()
}

impl Exit {
    /// `None` if there is nothing to lose.
    pub fn question(&self, session: &Session) -> Option<Dialog> {
        let loses = has_unsaved_values(session) || self.ends_an_export(session);
        loses.then(|| Dialog::Leave(self.clone()))
    }

    pub fn take_or_ask(self, context: &Context, session: &mut Session) -> Option<Dialog> {
        let question = self.question(session);
        if question.is_none() {
            self.take(context, session);
        }
        question
    }

    fn ends_an_export(&self, session: &Session) -> bool {
        *self == Self::Close && session.export_progress().is_some()
    }

    fn take(&self, context: &Context, session: &mut Session) {
        session.open(match self {
            Self::Open(path) => Some(Input {
                path: path.clone(),
                ..Input::default()
            }),
            Self::Gallery | Self::Close => None,
        });
        if *self == Self::Close {
            session.cancel_export();
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ask(&self, ui: &mut Ui, session: &mut Session) -> bool {
        let is_unsaved = has_unsaved_values(session);
        ui.heading(match is_unsaved {
            true => "Save the values that you changed?",
            false => "Leave now?",
        });
        if self.ends_an_export(session) {
            ui.label("The export that is running will be cancelled.");
        }
        let mut discards = false;
        let is_confirmed = match is_unsaved {
            true => confirm_or(ui, "Save and leave", true, |ui| {
                discards = ui.button("Leave without saving").clicked();
            }),
            false => confirm(ui, "Leave", true),
        };
        // If saving fails, the values stay, and a notice says why.
        if discards || is_confirmed && (!is_unsaved || session.save()) {
            self.take(ui.ctx(), session);
        }
        discards || is_confirmed
    }
}
