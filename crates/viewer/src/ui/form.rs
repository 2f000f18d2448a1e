//! The parts that dialogs are made of.

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align, Button, Context, Frame, Id, Key, Layout, Modal, RichText, TextEdit, Ui, vec2,
};
use shadewright_core::Error;
use shadewright_export::Destination;

use super::widgets::{self, faint};
use crate::model::notice::Notice;
use crate::theme;

/// Shows the dialog that is open, until it is cancelled or `ask` says that it has been answered.
pub fn modal<D>(
    context: &Context,
    open: &mut Option<D>,
    ask: impl FnOnce(&mut Ui, &mut D) -> bool,
) {
    let Some(dialog) = open else { return };
    let frame = Frame::popup(&context.style()).inner_margin(18);
    let modal = Modal::new(Id::new("dialog")).frame(frame);
    let modal = modal.show(context, |ui| {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ask(ui, dialog)
    });
    if modal.inner || modal.should_close() {
        *open = None;
        context.request_repaint();
    }
}

pub fn caption(ui: &mut Ui, text: &str) -> Id {
    let size = vec2(72.0, ui.spacing().interact_size.y);
    let caption = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.label(RichText::new(text).color(theme::FAINT)).id
    });
    caption.inner
}

/// A path that is being typed, and why the last one would not do.
#[derive(Default)]
pub struct PathField {
    pub text: String,
    error: Option<Error>,
    /// Why the path that is there now will not do.
    pub refusal: Option<Error>,
}

impl PathField {
    /// With a name that nothing in the current folder has.
    pub fn unused(stem: &str, ending: &str) -> Self {
        let numbered = (2..1000).map(|number| format!("{stem}-{number}{ending}"));
        let mut names = [format!("{stem}{ending}")].into_iter().chain(numbered);
        let text = names.find(|name| !Path::new(name).exists());
        Self {
            text: text.unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Without the quotes that Windows copies a path in.
    pub fn path(&self) -> PathBuf {
        let typed = Path::new(self.text.trim().trim_matches('"'));
        let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir());
        at_home.map_or(typed.into(), |(rest, home)| home.join(rest))
    }

    pub fn is_animation(&self) -> bool {
        Destination::new(&self.path(), false).is_ok_and(|it| it.is_animation())
    }

    /// The button for writing there.
    pub fn verb<'a>(&self, if_new: &'a str) -> &'a str {
        if self.path().exists() && self.refusal.is_none() {
            "Replace"
        } else {
            if_new
        }
    }

    /// The field and the last row. Says whether `act` was asked for, and did its work.
    pub fn ask(
        &mut self,
        ui: &mut Ui,
        label: &str,
        verb: &str,
        act: impl FnOnce(PathBuf) -> Result<(), Error>,
    ) -> bool {
        ui.horizontal(|ui| {
            let caption = caption(ui, label);
            let field = ui.add(TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            field.labelled_by(caption);
        });
        // The current folder is not in sight.
        let place = std::path::absolute(self.path()).ok();
        if let Some(place) = &place {
            ui.label(faint(place.display().to_string()));
        }
        if let Some(error) = self.refusal.as_ref().or(self.error.as_ref()) {
            ui.colored_label(theme::ERROR, Notice::from(error).text);
        }
        let is_confirmed = confirm(ui, verb, place.is_some() && self.refusal.is_none());
        place.filter(|_| is_confirmed).is_some_and(|place| {
            self.error = act(place).err();
            self.error.is_none()
        })
    }
}

/// The last row. Says whether the button with that label, or Enter, was pressed.
pub fn confirm(ui: &mut Ui, label: &str, is_possible: bool) -> bool {
    confirm_or(ui, label, is_possible, |_| {})
}

/// As [`confirm`], with `others` adding further buttons beside it.
pub fn confirm_or(
    ui: &mut Ui,
    label: &str,
    is_possible: bool,
    others: impl FnOnce(&mut Ui),
) -> bool {
    let row = ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            let go = ui.add_enabled(is_possible, Button::new(label).selected(true));
            others(ui);
            if ui.button("Cancel").clicked() {
                ui.close();
                return false;
            }
            go.clicked() || is_possible && is_entered
        })
    });
    row.inner
}
