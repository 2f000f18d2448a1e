//! The Mandelbrot explorer's window. What it does is `shadewright_fractal::Explorer`'s business.

mod canvas;
mod dialogs;
mod files;
mod panel;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use eframe::egui::{
    Button, CentralPanel, Context, Event, Frame, Key, Modifiers, SidePanel, TopBottomPanel, Ui,
};
use shadewright_core::Error;
use shadewright_core::fractal::{Fractal, Options};
use shadewright_fractal::{Explorer, Location, Opened};

use crate::theme;
use crate::ui::notices::Notices;
use crate::ui::{form, input, widgets};
use crate::window::{self, Drivers, Page};
use canvas::Canvas;
use dialogs::Dialog;
use files::Files;

/// Shows the Mandelbrot explorer, from that view, until it is closed. Only a program's main thread
/// may call this.
pub fn explore(start: &Fractal) -> Result<(), Error> {
    let options = &start.options;
    let title = "Mandelbrot - Shadewright";
    window::open(title, Drivers::Hardware, |context, _, lost: Option<App>| {
        let opened = lost.map_or_else(
            || start.opened.clone(),
            |lost| with_its_colours(lost.explorer.location().clone()),
        );
        let mut app = App::new(opened, options, context);
        if let Some(side) = options.oversample {
            app.explorer.set_oversample(side);
        }
        app
    })
}

fn with_its_colours(location: Location) -> Opened {
    Opened {
        has_density: true,
        ..location.into()
    }
}

struct App {
    explorer: Explorer,
    canvas: Canvas,
    files: Files,
    dialog: Option<Dialog>,
    notices: Notices,
    shows_panel: bool,
}

impl App {
    fn new(start: Opened, options: &Options, context: &Context) -> Self {
        let context = context.clone();
        let wake = move || context.request_repaint();
        Self {
            files: Files::new(&start, options, Arc::new(wake.clone())),
            explorer: Explorer::new(start, options.threads, wake),
            canvas: Canvas::default(),
            dialog: None,
            notices: Notices::default(),
            shows_panel: true,
        }
    }

    fn take_input(&mut self, context: &Context) {
        if let Some(path) = input::dropped_file(context) {
            let opened = self.files.open(&path, &mut self.explorer);
            opened.unwrap_or_else(|error| self.files.complain(error));
        }
        if self.dialog.is_some() || context.wants_keyboard_input() {
            return;
        }
        let explorer = &mut self.explorer;
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Copy => context.copy_text(explorer.location().to_toml()),
                Event::Paste(text) => self.files.paste(&text, explorer),
                _ => {}
            }
        }
        let pressed = |modifiers, key| input::pressed(context, modifiers, key);
        // A key with Shift comes first, since the same key without it would match too.
        if pressed(Modifiers::SHIFT, Key::Backspace) {
            explorer.forward();
        } else if pressed(Modifiers::NONE, Key::Backspace) {
            explorer.back();
        } else if pressed(Modifiers::SHIFT, Key::P) {
            explorer.cycle_palette(-1);
        } else if pressed(Modifiers::NONE, Key::P) {
            explorer.cycle_palette(1);
        } else if pressed(Modifiers::NONE, Key::F) {
            explorer.fit_colours();
        } else if pressed(Modifiers::NONE, Key::H) {
            self.shows_panel = !self.shows_panel;
        } else if pressed(Modifiers::COMMAND, Key::O) {
            self.dialog = Some(Dialog::open());
        } else if pressed(Modifiers::COMMAND, Key::S) {
            self.dialog = Some(Dialog::save());
        } else if pressed(Modifiers::COMMAND, Key::E) && self.files.export_progress().is_none() {
            self.dialog = Some(Dialog::export(explorer));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        let explorer = &mut self.explorer;
        let (can_go_back, can_go_forward) = explorer.can_retrace();
        let back = ui.add_enabled_ui(can_go_back, |ui| widgets::icon(ui, "⏴", "Back"));
        let forward = ui.add_enabled_ui(can_go_forward, |ui| widgets::icon(ui, "⏵", "Forward"));
        if back.inner.clicked() {
            explorer.back();
        }
        if forward.inner.clicked() {
            explorer.forward();
        }
        ui.menu_button("Places ⏷", |ui| {
            for (name, location) in Location::built_in() {
                let width = location.view.width().rounded(1).to_string();
                if ui
                    .add(Button::new(name).right_text(widgets::faint(width)))
                    .clicked()
                {
                    explorer.open(with_its_colours(location));
                }
            }
        });
        if ui.button("Open…").clicked() {
            self.dialog = Some(Dialog::open());
        }
        if ui.button("Save…").clicked() {
            self.dialog = Some(Dialog::save());
        }
        widgets::from_right(ui, |ui| {
            ui.toggle_value(&mut self.shows_panel, "Controls");
            if let Some(fraction) = self.files.export_progress() {
                if widgets::export_progress(ui, fraction) {
                    self.files.cancel_export();
                }
            } else if ui.button("Export…").clicked() {
                self.dialog = Some(Dialog::export(&self.explorer));
            }
        });
    }
}

impl Page for App {
    fn show(&mut self, context: &Context) {
        self.take_input(context);
        TopBottomPanel::top("toolbar")
            .frame(theme::panel())
            .show(context, |ui| ui.horizontal(|ui| self.toolbar(ui)));
        SidePanel::right("controls")
            .frame(theme::panel())
            .resizable(false)
            .exact_width(panel::WIDTH)
            .show_animated(context, self.shows_panel, |ui| {
                panel::show(ui, &mut self.explorer)
            });
        let area = CentralPanel::default().frame(Frame::NONE.fill(theme::BACKDROP));
        let area = area.show(context, |ui| self.canvas.show(ui, &mut self.explorer));
        form::modal(context, &mut self.dialog, |ui, dialog| {
            dialog.ask(ui, &mut self.explorer, &mut self.files)
        });
        let notice = self.files.take_notice();
        self.notices.show(context, area.response.rect, notice);
    }
}
