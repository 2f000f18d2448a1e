//! What the colours of a value map stand for.

use eframe::egui::{Id, Label, Rect, RichText, TextEdit, TextStyle, Ui, UiBuilder, WidgetType};
use shadewright_core::debug::{Legend, Show};
use shadewright_core::live::scale;

use super::widgets::{self, faint};
use crate::model::{Session, gist};
use crate::theme;

pub fn show(ui: &mut Ui, area: Rect, session: &mut Session) {
    let Some(asked) = session.inspector().query().show.clone() else {
        return;
    };
    let map = session.inspector().answer().map.clone();
    let legend = map.iter().flatten().map(|map| &map.legend).next();
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area.shrink(10.0)));
    widgets::card(theme::RAISED).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            subject(ui, &asked, legend, session);
            widgets::from_right(ui, |ui| {
                if widgets::icon(ui, "🗙", "Back to the picture (Esc)").clicked() {
                    session.inspect(|query| query.show = None);
                }
            });
        });
        ui.horizontal_wrapped(|ui| match &map {
            Some(Ok(map)) => key(ui, &map.legend, asked == Show::Cost),
            Some(Err(error)) => drop(ui.add(Label::new(faint(gist(error)).color(theme::WARNING)))),
            None => drop(ui.label(faint("Drawing…"))),
        });
    });
}

/// The expression can be typed over.
fn subject(ui: &mut Ui, asked: &Show, legend: Option<&Legend>, session: &mut Session) {
    let Show::Value {
        expression,
        file,
        line,
    } = asked
    else {
        ui.label(RichText::new("Cost").strong());
        return;
    };
    let id = Id::new("expression");
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let known = expression
        .clone()
        .or(legend.map(|it| it.expression.clone()));
    let mut text = typed.or(known).unwrap_or_default();
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .font(TextStyle::Monospace)
        .hint_text("an expression");
    let field = ui.add(field.desired_width((ui.available_width() - 150.0).clamp(60.0, 320.0)));
    let field = widgets::named(field, WidgetType::TextEdit, "Expression");
    ui.label(format!("at line {line}"));
    if field.changed() {
        ui.data_mut(|data| data.insert_temp(id, text));
    } else if !field.has_focus() && ui.data_mut(|data| data.remove_temp::<String>(id)).is_some() {
        let expression = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (file, line) = (file.clone(), *line);
        session.inspect(|it| {
            it.show = Some(Show::Value {
                expression,
                file,
                line,
            })
        });
    }
}

fn key(ui: &mut Ui, legend: &Legend, is_cost: bool) {
    ui.label(faint(scale(legend, is_cost)));
    for (count, colour, name) in [
        (legend.nan, Legend::NAN, "NaN"),
        (legend.infinite, Legend::INFINITE, "infinite"),
        (legend.unreached, Legend::UNREACHED, "not reached"),
    ] {
        if count > 0 {
            ui.add_space(6.0);
            widgets::swatch(ui, 11.0, colour.map(|byte| f32::from(byte) / 255.0));
            ui.label(faint(format!("{count} {name}")));
        }
    }
}
