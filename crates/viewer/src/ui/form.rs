//! The parts that dialogs are made of.

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align, Button, Context, Frame, Id, Key, Layout, Modal, RichText, TextEdit, Ui, vec2,
};

use super::widgets::faint;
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

/// A name that nothing in the current folder has.
pub fn unused(stem: &str, ending: &str) -> String {
    let numbered = (2..1000).map(|number| format!("{stem}-{number}{ending}"));
    let mut names = [format!("{stem}{ending}")].into_iter().chain(numbered);
    names
        .find(|name| !Path::new(name).exists())
        .unwrap_or_default()
}

pub fn caption(ui: &mut Ui, text: &str) -> Id {
    let size = vec2(72.0, ui.spacing().interact_size.y);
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

pub fn complaint(ui: &mut Ui, error: &Option<String>) {
    if let Some(error) = error {
        ui.colored_label(theme::ERROR, error);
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
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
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
    row.inner.inner
}
