//! A trace's values, short enough to read at a glance. Tooltips have every digit.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Color32, Grid, Label, Rect, RichText, ScrollArea, Sense, TextStyle, Ui, WidgetType, pos2, vec2,
};
use shadewright_core::debug::{Step, Value, Variable};
use shadewright_core::live::brief;

use crate::theme;
use crate::ui::widgets::{self, faint, named};

pub const VALUE: Color32 = Color32::from_rgb(0x9f, 0xe0, 0x8f);
const SWATCH: f32 = 11.0;

fn colour_of(value: Option<&Value>) -> Color32 {
    fn is_broken(value: &Value) -> bool {
        match value {
            Value::Float(number) => !number.is_finite(),
            Value::Vector(parts) | Value::Array(parts) => parts.iter().any(is_broken),
            _ => false,
        }
    }
    if value.is_some_and(is_broken) {
        theme::ERROR
    } else {
        VALUE
    }
}

/// As many of a line's steps as there is room for. There is at least one, and the latest is first.
pub fn beside_line(ui: &Ui, mut room: Rect, line: u32, steps: &[Step]) {
    let latest = steps[0].value.as_ref();
    if let Some(colour) = latest.and_then(Value::as_colour) {
        let middle = pos2(room.left() + SWATCH / 2.0, room.center().y);
        widgets::paint_swatch(
            ui,
            Rect::from_center_size(middle, vec2(SWATCH, SWATCH)),
            colour,
        );
        room.min.x += SWATCH + 5.0;
    }
    let layout = |count: usize, width: f32| {
        let text = Vec::from_iter(steps[..count].iter().rev().map(brief)).join(", ");
        let font = TextStyle::Monospace.resolve(ui.style());
        let mut job = LayoutJob::simple_singleline(text, font, colour_of(latest));
        job.wrap = TextWrapping::truncate_at_width(width);
        ui.painter().layout_job(job)
    };
    let fits = |&count: &usize| layout(count, f32::INFINITY).size().x <= room.width();
    let text = layout((1..=steps.len()).rfind(fits).unwrap_or(1), room.width());
    let rect = room.with_max_x(room.left() + text.size().x);
    let response = ui.interact(rect, ui.id().with(("value", line)), Sense::hover());
    named(
        response,
        WidgetType::Label,
        &format!("Line {line}: {}", text.text()),
    )
    .on_hover_ui(|ui| {
        steps
            .iter()
            .rev()
            .for_each(|step| drop(ui.monospace(step.to_string())));
    });
    ui.painter().galley(
        room.left_center() - vec2(0.0, text.size().y / 2.0),
        text,
        VALUE,
    );
}

pub fn table(ui: &mut Ui, variables: &[Variable]) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        Grid::new("variables")
            .num_columns(3)
            .spacing([14.0, 2.0])
            .show(ui, |ui| {
                for Variable {
                    name,
                    type_name,
                    value,
                    ..
                } in variables
                {
                    ui.label(faint(type_name).monospace());
                    ui.monospace(name);
                    ui.horizontal(|ui| {
                        if let Some(colour) = value.as_colour() {
                            widgets::swatch(ui, SWATCH, colour);
                        }
                        let text = RichText::new(value.to_string()).monospace();
                        ui.add(
                            Label::new(text.color(colour_of(Some(value))))
                                .truncate()
                                .selectable(true),
                        );
                    });
                    ui.end_row();
                }
            });
    });
}
