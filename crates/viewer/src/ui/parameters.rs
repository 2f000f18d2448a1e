//! The panel of sliders, colour pickers and switches.

use std::collections::HashSet;

use eframe::egui::color_picker::{self, Alpha};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{
    Button, CollapsingHeader, Color32, ComboBox, DragValue, Label, Popup, PopupCloseBehavior,
    RichText, ScrollArea, Sense, Slider, SliderClamping, Ui, WidgetType, vec2,
};
use shadewright_scene::{ControlKind, Origin, Parameter, TextureInfo, hex};

use super::open::last_two_steps;
use super::widgets::{self, faint, named, short};
use crate::model::Session;
use crate::theme;
use shadewright_core::live::InputKind;

/// Of an array. The rest are still there for `--set`.
const MOST_ELEMENTS: usize = 256;
const NARROWEST_COLUMN: f32 = 220.0;
const FIELD_WIDTH: f32 = 62.0;

enum Change {
    Set(String, Vec<f64>),
    Reset(String),
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let mut change = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        // Clear of the scroll bar.
        ui.set_width(ui.available_width() - 8.0);
        let Some(loaded) = session.loaded() else {
            return;
        };
        let has_controls = !loaded.controls().is_empty();
        let (automatic, rest): (Vec<&Parameter>, Vec<_>) =
            (session.controls().parameters().iter()).partition(|parameter| parameter.is_automatic);
        let (driven, free): (Vec<&Parameter>, _) = (rest.into_iter())
            .partition(|parameter| has_controls && parameter.uniform == Some(Origin::Scene));
        if free.is_empty() {
            ui.label(faint(
                "Each uniform that a shader reads gets a slider here, such as:",
            ));
            ui.label(faint("uniform float k; // = 0.2 in 0..1").monospace());
        }
        in_groups(ui, &free, 0, &mut change);
        for (title, parameters) in [
            ("Uniforms that the scene sets", driven),
            ("Time, size and pointer", automatic),
        ] {
            if !parameters.is_empty() {
                CollapsingHeader::new(faint(title))
                    .show_unindented(ui, |ui| columns(ui, &parameters, &mut change));
            }
        }
        let read = session.controls().pictures();
        if !read.is_empty() {
            let is_games = read.iter().any(|it| it.place.is_some());
            let list = CollapsingHeader::new(faint("Pictures")).default_open(is_games);
            list.show_unindented(ui, |ui| pictures(ui, read));
        }
        if !loaded.notes().is_empty() {
            CollapsingHeader::new(faint("What was assumed")).show_unindented(ui, |ui| {
                for note in loaded.notes() {
                    ui.add(Label::new(faint(note)).selectable(true));
                }
            });
        }
    });
    match change {
        Some(Change::Set(name, numbers)) => session.tune(|it| it.set(&name, &numbers)),
        Some(Change::Reset(name)) => session.tune(|it| it.reset(Some(&name))),
        None => {}
    }
}

/// They go at the right of a row. Says whether saving was asked for.
pub fn buttons(ui: &mut Ui, session: &mut Session) -> bool {
    let is_edited = session.controls().is_edited();
    let (label, tip, can_save) = match session.loaded().map(|loaded| &loaded.kind) {
        Some(InputKind::Effect(_)) => ("Save a copy…", "Its scene, shaders and art, to edit", true),
        Some(InputKind::SceneFile(_)) => {
            ("Save", "Write these values into the scene file", is_edited)
        }
        _ => (
            "Save",
            "Write these values beside the uniforms in the shader",
            is_edited,
        ),
    };
    widgets::from_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let save = ui
            .add_enabled(can_save, Button::new(label))
            .on_hover_text(tip);
        ui.add_enabled_ui(is_edited, |ui| {
            if widgets::icon(ui, "🗐", "Copy the changes as --set options").clicked() {
                ui.ctx().copy_text(session.controls().as_options());
            }
            if widgets::icon(ui, "⟲", "Reset all").clicked() {
                session.tune(|it| it.reset(None));
            }
        });
        save.clicked()
    })
}

/// Those with no heading at this depth, and then each heading's, in the order written.
fn in_groups(ui: &mut Ui, parameters: &[&Parameter], depth: usize, change: &mut Option<Change>) {
    fn heading(parameter: &Parameter, depth: usize) -> Option<&str> {
        parameter.group.as_ref()?.split('.').nth(depth)
    }
    let under = |title| {
        let all = parameters.iter().copied();
        Vec::from_iter(all.filter(|it| heading(it, depth) == title))
    };
    columns(ui, &under(None), change);
    let mut seen = HashSet::new();
    let titles = parameters.iter().filter_map(|it| heading(it, depth));
    for title in titles.filter(|&title| seen.insert(title)) {
        CollapsingHeader::new(RichText::new(title).strong())
            .default_open(true)
            .show(ui, |ui| {
                in_groups(ui, &under(Some(title)), depth + 1, change)
            });
    }
}

fn columns(ui: &mut Ui, parameters: &[&Parameter], change: &mut Option<Change>) {
    let count = ((ui.available_width() / NARROWEST_COLUMN) as usize).max(1);
    ui.spacing_mut().item_spacing.x = 20.0;
    ui.columns(count, |columns| {
        for (ui, parameters) in columns
            .iter_mut()
            .zip(parameters.chunks(parameters.len().div_ceil(count).max(1)))
        {
            ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
            for parameter in parameters {
                ui.push_id(&parameter.name, |ui| show_parameter(ui, parameter, change));
                ui.add_space(7.0);
            }
        }
    });
}

fn show_parameter(ui: &mut Ui, parameter: &Parameter, change: &mut Option<Change>) {
    let mut numbers = parameter.value.clone();
    let mut is_changed = false;
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            if !parameter.is_array {
                is_changed |= beside_name(ui, parameter, &mut numbers);
            }
            if parameter.is_edited {
                let reset =
                    ui.add(Button::new(RichText::new("⟲").color(theme::ACCENT)).frame(false));
                let reset = named(
                    reset,
                    WidgetType::Button,
                    &format!("Reset {}", parameter.name),
                );
                if reset.on_hover_text("Reset").clicked() {
                    *change = Some(Change::Reset(parameter.name.clone()));
                }
            }
            widgets::from_left(ui, |ui| {
                let colour = if parameter.is_edited {
                    theme::ACCENT
                } else {
                    theme::TEXT
                };
                let name = widgets::line(ui, RichText::new(&parameter.name).color(colour));
                parameter
                    .about
                    .as_ref()
                    .map(|about| name.on_hover_text(about));
            });
        });
    });
    is_changed |= below_name(ui, parameter, &mut numbers);
    if let Some(place) = parameter.place.as_ref().filter(|_| !parameter.is_edited) {
        said_at(ui, place);
    }
    if is_changed {
        *change = Some(Change::Set(parameter.name.clone(), numbers));
    }
}

/// The line of the game that gave something.
fn said_at(ui: &mut Ui, (file, line): &(String, u32)) {
    let text = format!("from {}:{line}", last_two_steps(file.as_ref()));
    widgets::line(ui, faint(text)).on_hover_text(format!("{file}:{line}"));
}

fn pictures(ui: &mut Ui, pictures: &[TextureInfo]) {
    for TextureInfo {
        name,
        picture,
        place,
        ..
    } in pictures
    {
        let picture = picture.as_deref().unwrap_or("nothing");
        let short = picture.rsplit(['/', '\\']).next().unwrap_or(picture);
        widgets::line(ui, RichText::new(format!("{name}: {short}"))).on_hover_text(picture);
        place.iter().for_each(|place| said_at(ui, place));
    }
}

/// Each of these says whether it changed a number.
fn beside_name(ui: &mut Ui, parameter: &Parameter, numbers: &mut [f64]) -> bool {
    match (&parameter.kind, numbers) {
        (ControlKind::Number, [only]) => field(ui, parameter, only, FIELD_WIDTH),
        (ControlKind::Number, _) => false,
        (ControlKind::Colour, channels) => swatch(ui, &parameter.name, channels, FIELD_WIDTH),
        (ControlKind::Switch, numbers) => {
            any(numbers.iter_mut().rev().map(|it| switch(ui, parameter, it)))
        }
        (ControlKind::Choice(choices), numbers) => {
            let mut place = numbers[0] as usize;
            let menu = ComboBox::from_id_salt("choice");
            let menu = menu.show_index(ui, &mut place, choices.len(), |place| {
                choices.get(place).map_or("", String::as_str)
            });
            numbers[0] = place as f64;
            menu.changed()
        }
    }
}

fn below_name(ui: &mut Ui, parameter: &Parameter, numbers: &mut [f64]) -> bool {
    let count = numbers.len() / parameter.components;
    let shown = &mut numbers[..count.min(MOST_ELEMENTS) * parameter.components];
    let is_changed = match (&parameter.kind, parameter.is_array) {
        (ControlKind::Number, false) if shown.len() == 1 => slider(
            ui,
            parameter,
            &parameter.name,
            &mut shown[0],
            ui.available_width(),
        ),
        (ControlKind::Number, false) if !parameter.type_name.starts_with("mat") => {
            components(ui, parameter, "xyzw", shown)
        }
        // A picker cannot make a colour that is brighter than white.
        (ControlKind::Colour, false) if parameter.uniform.is_some() => {
            components(ui, parameter, "rgba", shown)
        }
        (ControlKind::Number, _) if count > 6 => {
            let list = CollapsingHeader::new(faint(format!("{count} elements")));
            list.show_unindented(ui, |ui| grid(ui, parameter, shown))
                .body_returned
                == Some(true)
        }
        (ControlKind::Number, _) => grid(ui, parameter, shown),
        (_, false) => false,
        (kind, true) => {
            let elements = shown.chunks_mut(parameter.components).enumerate();
            let row = ui.horizontal_wrapped(|ui| {
                any(elements.map(|(index, element)| match kind {
                    ControlKind::Colour => {
                        swatch(ui, &format!("{}[{index}]", parameter.name), element, 24.0)
                    }
                    _ => any(element.iter_mut().map(|it| switch(ui, parameter, it))),
                }))
            });
            row.inner
        }
    };
    if count > MOST_ELEMENTS {
        ui.label(faint(format!("The first {MOST_ELEMENTS} are shown")));
    }
    is_changed
}

/// Unlike `Iterator::any`, this shows every widget.
fn any(changes: impl Iterator<Item = bool>) -> bool {
    changes.filter(|&is_changed| is_changed).count() > 0
}

fn components(ui: &mut Ui, parameter: &Parameter, letters: &str, numbers: &mut [f64]) -> bool {
    any(letters.chars().zip(numbers).map(|(letter, number)| {
        let row = ui.horizontal(|ui| {
            ui.add_sized([10.0, 20.0], Label::new(faint(letter)));
            let width = ui.available_width() - FIELD_WIDTH - ui.spacing().item_spacing.x;
            let label = format!("{}.{letter}", parameter.name);
            slider(ui, parameter, &label, number, width) | field(ui, parameter, number, FIELD_WIDTH)
        });
        row.inner
    }))
}

/// A row for each element, or for each column of a matrix.
fn grid(ui: &mut Ui, parameter: &Parameter, numbers: &mut [f64]) -> bool {
    let element = parameter.type_name.split('[').next().unwrap_or_default();
    let rows = element
        .strip_prefix("mat")
        .and_then(|it| it.chars().last()?.to_digit(10));
    let across = match parameter.components {
        1 => 4,
        components => rows.map_or(components, |rows| rows as usize),
    };
    let width = ui.available_width() / across as f32 - ui.spacing().item_spacing.x;
    any(numbers.chunks_mut(across).map(|row| {
        ui.horizontal(|ui| any(row.iter_mut().map(|it| field(ui, parameter, it, width))))
            .inner
    }))
}

fn slider(ui: &mut Ui, parameter: &Parameter, label: &str, number: &mut f64, width: f32) -> bool {
    ui.spacing_mut().slider_width = width.max(20.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let [low, high] = parameter.range;
    let slider = Slider::new(number, low..=high)
        .clamping(SliderClamping::Edits)
        .step_by(parameter.step.unwrap_or(0.0))
        .logarithmic(low > 0.0 && high / low >= 1e4)
        .show_value(false);
    named(ui.add(slider), WidgetType::Slider, label).changed()
}

/// It takes values beyond the slider's ends.
fn field(ui: &mut Ui, parameter: &Parameter, number: &mut f64, width: f32) -> bool {
    let is_whole = parameter.step.is_some_and(|step| step.fract() == 0.0);
    let speed = (parameter.range[1] - parameter.range[0]).abs() / 300.0;
    let field = DragValue::new(number)
        .speed(speed)
        .update_while_editing(false);
    let field = if is_whole {
        field.max_decimals(0)
    } else {
        field
    };
    let field = field.custom_formatter(|number, _| short(number));
    ui.add_sized([width, 20.0], field).changed()
}

fn switch(ui: &mut Ui, parameter: &Parameter, number: &mut f64) -> bool {
    let mut is_on = *number != 0.0;
    let is_changed = widgets::switch(ui, &mut is_on, &parameter.name).changed();
    *number = is_on.into();
    is_changed
}

fn swatch(ui: &mut Ui, label: &str, channels: &mut [f64], width: f32) -> bool {
    let bytes: [u8; 4] = std::array::from_fn(|at| {
        channels
            .get(at)
            .map_or(255, |it| (it * 255.0).round() as u8)
    });
    let (rect, button) = ui.allocate_exact_size(vec2(width, 20.0), Sense::click());
    let [r, g, b, a] = bytes;
    color_picker::show_color_at(
        ui.painter(),
        Color32::from_rgba_unmultiplied(r, g, b, a),
        rect,
    );
    let button = named(button, WidgetType::ColorButton, label).on_hover_text(hex(channels));
    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = popup.show(|ui| {
        // Bytes have no hue when they are grey, so the picker's own state is kept while it fits.
        let kept = ui.data(|data| data.get_temp::<Hsva>(button.id));
        let kept = kept.filter(|colour| colour.to_srgba_unmultiplied() == bytes);
        let mut colour = kept.unwrap_or_else(|| Hsva::from_srgba_unmultiplied(bytes));
        let alpha = if channels.len() == 4 {
            Alpha::OnlyBlend
        } else {
            Alpha::Opaque
        };
        ui.spacing_mut().slider_width = 250.0;
        let is_changed = color_picker::color_picker_hsva_2d(ui, &mut colour, alpha);
        ui.data_mut(|data| data.insert_temp(button.id, colour));
        is_changed.then(|| colour.to_srgba_unmultiplied())
    });
    let picked = picked
        .and_then(|popup| popup.inner)
        .filter(|&picked| picked != bytes);
    for (channel, byte) in channels.iter_mut().zip(picked.into_iter().flatten()) {
        *channel = f64::from(byte) / 255.0;
    }
    picked.is_some()
}
