//! The questions that the window asks.

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align, Button, Context, DragValue, Id, Key, Layout, Modal, RichText, TextEdit, Ui,
    ViewportCommand,
};

use super::widgets::faint;
use crate::model::Session;
use crate::model::loader::Home;
use crate::{Animation, theme};

const STILLS: [&str; 3] = ["png", "jpg", "exr"];
const ANIMATIONS: [&str; 4] = ["gif", "apng", "mp4", "webm"];

pub enum Dialog {
    Export {
        file: String,
        animation: Animation,
    },
    SaveCopy {
        folder: String,
        error: Option<String>,
    },
    /// Going to the gallery, or closing the window, would lose edits.
    Leave {
        is_closing: bool,
    },
}

impl Dialog {
    pub fn export(session: &Session) -> Option<Self> {
        let loaded = session.loaded()?;
        let path = session.input()?.path.as_path();
        let folder = path
            .parent()
            .filter(|_| path.ends_with(shadewright_effects::SCENE_FILE));
        let stem = folder.and_then(Path::file_name).or(path.file_stem());
        let animation = Animation {
            seconds: loaded.scene.duration().map_or(4.0, f64::from),
            fps: 30.0,
        };
        let file = unused(
            &stem.unwrap_or("picture".as_ref()).to_string_lossy(),
            ".png",
        );
        Some(Self::Export { file, animation })
    }

    /// `None` if there is nothing to lose. Playing with a built-in effect does not count.
    pub fn leave(session: &Session, is_closing: bool) -> Option<Self> {
        let is_own = !matches!(session.loaded()?.home, Home::Effect(_));
        (is_own && session.controls().is_edited()).then_some(Self::Leave { is_closing })
    }

    /// `None` unless a built-in effect is shown.
    pub fn save_copy(session: &Session) -> Option<Self> {
        let Home::Effect(name) = session.loaded()?.home else {
            return None;
        };
        let folder = unused(&format!("my-{name}"), "");
        Some(Self::SaveCopy {
            folder,
            error: None,
        })
    }
}

/// A name that nothing in the current folder has.
pub fn unused(stem: &str, ending: &str) -> String {
    let numbered = (2..1000).map(|number| format!("{stem}-{number}{ending}"));
    let mut names = [format!("{stem}{ending}")].into_iter().chain(numbered);
    names
        .find(|name| !Path::new(name).exists())
        .unwrap_or_default()
}

pub fn show(context: &Context, open: &mut Option<Dialog>, session: &mut Session) {
    let Some(dialog) = open else { return };
    let frame = eframe::egui::Frame::popup(&context.style()).inner_margin(18);
    let modal = Modal::new(Id::new("dialog"))
        .frame(frame)
        .show(context, |ui| {
            ui.set_width(420.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            match dialog {
                Dialog::Export { file, animation } => export(ui, file, animation, session),
                Dialog::SaveCopy { folder, error } => {
                    ui.heading("Save a copy");
                    ui.label(
                        "The effect's scene, shaders and art go into a folder, with your values.",
                    );
                    let place = path_field(ui, "Folder", folder);
                    error
                        .as_ref()
                        .map(|error| ui.colored_label(theme::ERROR, error));
                    if confirm(ui, "Save", place.is_some())
                        && let Some(place) = place
                    {
                        *error = session.save_copy(&place).err();
                        return error.is_none();
                    }
                    false
                }
                Dialog::Leave { is_closing } => {
                    ui.heading("Leave without saving?");
                    ui.label("The values that you have changed will be lost.");
                    let is_confirmed = confirm(ui, "Leave", true);
                    if is_confirmed {
                        session.open(None);
                        if *is_closing {
                            context.send_viewport_cmd(ViewportCommand::Close);
                        }
                    }
                    is_confirmed
                }
            }
        });
    if modal.inner || modal.should_close() {
        *open = None;
        context.request_repaint();
    }
}

/// Says whether it started.
fn export(
    ui: &mut Ui,
    file: &mut String,
    animation: &mut Animation,
    session: &mut Session,
) -> bool {
    ui.heading("Export");
    let extension = Path::new(file.trim()).extension().unwrap_or_default();
    let extension = extension.to_string_lossy().to_lowercase();
    for (kind, formats) in [("Picture", &STILLS[..]), ("Animation", &ANIMATIONS[..])] {
        ui.horizontal(|ui| {
            caption(ui, kind);
            for &format in formats {
                if ui
                    .add(Button::new(format.to_uppercase()).selected(extension == format))
                    .clicked()
                {
                    *file = Path::new(file.trim())
                        .with_extension(format)
                        .display()
                        .to_string();
                }
            }
        });
    }
    let is_animation = ANIMATIONS.contains(&extension.as_str());
    ui.add_enabled_ui(is_animation, |ui| {
        ui.horizontal(|ui| {
            caption(ui, "Length");
            ui.add(
                DragValue::new(&mut animation.seconds)
                    .range(0.1..=3600.0)
                    .speed(0.1)
                    .suffix(" s"),
            );
            ui.add(
                DragValue::new(&mut animation.fps)
                    .range(1.0..=240.0)
                    .suffix(" frames a second"),
            );
        });
    });
    let place = path_field(ui, "File", file);
    let label = if place.as_ref().is_some_and(|it| it.exists()) {
        "Replace"
    } else {
        "Export"
    };
    let is_confirmed = confirm(ui, label, place.is_some());
    let place = place.filter(|_| is_confirmed);
    place
        .map(|place| session.export(place, is_animation.then_some(*animation)))
        .is_some()
}

pub fn caption(ui: &mut Ui, text: &str) -> Id {
    let size = eframe::egui::vec2(72.0, ui.spacing().interact_size.y);
    let caption = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.label(RichText::new(text).color(theme::FAINT)).id
    });
    caption.inner
}

/// Shows where the path leads, since the current folder is not in sight.
pub fn path_field(ui: &mut Ui, label: &str, text: &mut String) -> Option<PathBuf> {
    ui.horizontal(|ui| {
        let caption = caption(ui, label);
        let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        field.labelled_by(caption);
    });
    let typed = Path::new(text.trim().trim_matches('"'));
    let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir());
    let typed = at_home.map_or(typed.into(), |(rest, home)| home.join(rest));
    let place = std::path::absolute(typed).ok()?;
    ui.label(faint(place.display().to_string()));
    Some(place)
}

pub fn confirm(ui: &mut Ui, label: &str, is_possible: bool) -> bool {
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let go = ui.add_enabled(is_possible, Button::new(label).selected(true));
            if ui.button("Cancel").clicked() {
                ui.close();
                return false;
            }
            go.clicked() || is_possible && ui.input(|input| input.key_pressed(Key::Enter))
        })
    });
    row.inner.inner
}
