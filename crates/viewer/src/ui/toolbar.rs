//! The bar above the picture.

use eframe::egui::{Button, ComboBox, RichText, Ui, WidgetType};
use shadewright_core::live::{Input, InputKind};
use shadewright_scene::Orbit;
use shadewright_source::counted;

use super::canvas::Canvas;
use super::dialogs::{Dialog, Exit};
use super::open::{OpenMenu, last_two_steps};
use super::source::SourcePanel;
use super::viewport::Viewport;
use super::widgets::{self, button};
use crate::model::Session;
use crate::model::render::Before;

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    canvas: &mut Canvas,
    source: &mut SourcePanel,
    dialog: &mut Option<Dialog>,
    open: &mut OpenMenu,
) {
    ui.horizontal(|ui| {
        open.button(ui, true);
        if button(ui, Button::new("Gallery"), "Choose another shader") {
            *dialog = Exit::Gallery.take_or_ask(ui.ctx(), session);
            ui.ctx().request_repaint();
        }
        widgets::from_right(ui, |ui| {
            ui.add_enabled_ui(session.loaded().is_some(), |ui| {
                export(ui, session, dialog);
                let tip = "Keeps this view, with its pictures and values, as a scene file";
                if button(ui, Button::new("Save as scene…"), tip) {
                    *dialog = Dialog::save_scene(session);
                }
                source_button(ui, session, source);
                ui.separator();
                phone(ui, session);
                page(ui, session);
                compare(ui, session);
                surfaces(ui, session);
                zoom(ui, session, canvas);
                // It comes and goes, so anything after it would move from under the pointer.
                findings(ui, session, source);
            });
            widgets::from_left(ui, |ui| title(ui, session));
        });
    });
}

fn title(ui: &mut Ui, session: &Session) {
    let Some(input) = session.input() else { return };
    widgets::line(ui, RichText::new(last_two_steps(&input.path)).strong());
    if let Some(about) = session.loaded().and_then(|loaded| loaded.about()) {
        widgets::line(ui, widgets::faint(about));
    }
}

fn export(ui: &mut Ui, session: &mut Session, dialog: &mut Option<Dialog>) {
    if let Some(fraction) = session.export_progress() {
        if widgets::export_progress(ui, fraction) {
            session.cancel_export();
        }
    } else if ui
        .add_enabled(session.rendered().is_some(), Button::new("Export…"))
        .clicked()
    {
        *dialog = Dialog::export(session);
    }
}

fn source_button(ui: &mut Ui, session: &mut Session, source: &mut SourcePanel) {
    let toggle = Button::new("Source").selected(source.is_open);
    if button(ui, toggle, "The code, with a pixel's values beside it (S)") {
        source.toggle(session);
    }
}

fn findings(ui: &mut Ui, session: &Session, source: &mut SourcePanel) {
    let findings = session.findings().unwrap_or_default();
    if let Some(gravest) = findings.iter().map(|finding| finding.severity).max() {
        let text = RichText::new(format!("⚠ {}", counted(findings.len(), "finding")));
        let count = Button::new(text.color(widgets::colour_of(gravest)));
        if button(ui, count, "What may break on another device") {
            source.open_at_findings(findings);
        }
    }
}

fn phone(ui: &mut Ui, session: &mut Session) {
    const TIP: &str = "As a phone would draw it: its macros, and `mediump` in 16 bits";
    if let Some(is_on) = switch(ui, session.is_as_a_phone(), ["Phone", "As a phone", TIP]) {
        session.set_as_a_phone(is_on);
    }
}

/// Only for a bare shader of an engine that has texture pages.
fn page(ui: &mut Ui, session: &mut Session) {
    const TIP: &str = "With its sprite on a texture page, where UVs do not run from 0 to 1";
    let has_pages = session.loaded().is_some_and(|scene| {
        let mut shaders = scene.user_shaders().into_iter();
        matches!(scene.kind, InputKind::Shader)
            && shaders.any(|it| it.engine.conventions().has_texture_pages)
    });
    let is_on = session.input().is_some_and(Input::is_on_a_page);
    if has_pages && let Some(is_on) = switch(ui, is_on, ["Page", "On a texture page", TIP]) {
        session.set_on_a_page(is_on);
    }
}

/// Gives what it was switched to.
fn switch(ui: &mut Ui, mut is_on: bool, [word, label, tip]: [&str; 3]) -> Option<bool> {
    let switch = widgets::switch(ui, &mut is_on, label).on_hover_text(tip);
    ui.label(word).on_hover_text(tip);
    ui.add_space(4.0);
    switch.changed().then_some(is_on)
}

fn compare(ui: &mut Ui, session: &mut Session) {
    let is_on = !matches!(session.mode().before, Before::Nothing);
    let menu = ui.add(Button::new("Compare ⏷").selected(is_on));
    let menu = widgets::named(menu, WidgetType::Button, "Compare");
    eframe::egui::Popup::menu(&menu).show(|ui| {
        let mut chosen = None;
        if ui.button("With no shaders").clicked() {
            chosen = Some(Before::WithoutShaders);
        }
        let tip = "Keeps this version on the left while you edit";
        if button(ui, Button::new("With how it is now"), tip) {
            let scene = session.loaded().cloned();
            chosen = scene.map(|scene| Before::Snapshot(scene, session.controls().edits()));
        }
        if ui
            .add_enabled(is_on, Button::new("Stop comparing"))
            .clicked()
        {
            chosen = Some(Before::Nothing);
        }
        if let Some(before) = chosen {
            session.change_mode(|mode| mode.before = before);
        }
    });
}

fn surfaces(ui: &mut Ui, session: &mut Session) {
    let Some(scene) = session.loaded().cloned() else {
        return;
    };
    if scene.surface_names().count() == 1 {
        return;
    }
    let mut chosen = session.mode().surface.clone();
    let menu =
        ComboBox::from_id_salt("surface").selected_text(chosen.as_deref().unwrap_or("screen"));
    let menu = menu.width(0.0).show_ui(ui, |ui| {
        for (index, name) in scene.surface_names().enumerate() {
            ui.selectable_value(&mut chosen, (index > 0).then(|| name.to_owned()), name);
        }
    });
    widgets::named(menu.response, WidgetType::ComboBox, "Surface")
        .on_hover_text("The surface that is shown");
    if chosen != session.mode().surface {
        session.change_mode(|mode| mode.surface = chosen);
    }
}

fn zoom(ui: &mut Ui, session: &mut Session, canvas: &mut Canvas) {
    ui.menu_button(format!("{:.0}% ⏷", canvas.zoom * 100.0), |ui| {
        if ui.add(Button::new("Fit").shortcut_text("F")).clicked() {
            canvas.fit();
        }
        if ui
            .add(Button::new("Actual size").shortcut_text("1"))
            .clicked()
        {
            canvas.viewport = Viewport::ACTUAL_SIZE;
        }
        if session.orbit() != Orbit::default() && ui.button("Reset the camera").clicked() {
            session.set_orbit(Orbit::default());
        }
    });
}
