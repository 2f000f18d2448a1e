//! The bar that says what became of the pixel, and moves through its steps.

use eframe::egui::{
    Button, ComboBox, Context, Key, Label, Modifiers, RichText, Slider, Ui, WidgetType,
};
use shadewright_core::debug::{Fate, Fragment, Reason};
use shadewright_core::live::{Cursor, TraceIndex};

use super::listing::short_name;
use crate::model::gist;
use crate::model::inspector::SurfacePixel;
use crate::theme;
use crate::ui::input;
use crate::ui::widgets::{self, faint, icon, named};

/// What the user asks for.
pub enum Move {
    Fragment(usize),
    Step(usize),
    Close,
}

pub fn shortcuts(context: &Context, cursor: Cursor) -> Option<Move> {
    let Cursor { fragment, step, .. } = cursor;
    let pressed = |modifiers, key| input::pressed(context, modifiers, key);
    // A key with Shift comes first, since the same key without it would match too.
    let target = if pressed(Modifiers::SHIFT, Key::ArrowUp) {
        fragment.step_back_over(step)
    } else if pressed(Modifiers::SHIFT, Key::ArrowDown) {
        fragment.step_over(step)
    } else if pressed(Modifiers::NONE, Key::ArrowUp) {
        step.checked_sub(1)
    } else {
        pressed(Modifiers::NONE, Key::ArrowDown).then_some(step + 1)
    };
    target.map(Move::Step)
}

pub fn show(
    ui: &mut Ui,
    spot: &SurfacePixel,
    traced: Option<&Result<std::sync::Arc<TraceIndex>, shadewright_core::Error>>,
    cursor: Option<Cursor>,
) -> Option<Move> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        let [x, y] = spot.pixel;
        ui.label(RichText::new(format!("Pixel {x}, {y}")).strong());
        if let Some(Ok(traced)) = traced {
            let channels = traced.trace.pixel.map(|byte| f32::from(byte) / 255.0);
            widgets::swatch(ui, 16.0, channels);
            let shown = &channels.map(f64::from)[..if channels[3] == 1.0 { 3 } else { 4 }];
            let hex = ui
                .add(Label::new(faint(shadewright_scene::hex(shown)).monospace()).selectable(true));
            hex.on_hover_text(format!("{:?}", traced.trace.colour));
        }
        widgets::from_right(ui, |ui| {
            if icon(ui, "🗙", "Forget the pixel (Esc)").clicked() {
                chosen = Some(Move::Close);
            }
            widgets::from_left(ui, |ui| match (traced, cursor) {
                (Some(Ok(traced)), Some(cursor)) => {
                    chosen = fragments(ui, traced, cursor).or(chosen.take())
                }
                (Some(Ok(traced)), None) => drop(widgets::line(ui, faint(why_untouched(traced)))),
                (Some(Err(error)), _) => {
                    drop(widgets::line(ui, faint(gist(error)).color(theme::ERROR)))
                }
                (None, _) => drop(ui.label(faint("Tracing…"))),
            });
        });
    });
    let step = cursor.and_then(|cursor| ui.horizontal(|ui| steps(ui, cursor)).inner);
    chosen.or(step.map(Move::Step))
}

fn why_untouched(traced: &TraceIndex) -> String {
    match traced
        .trace
        .misses
        .iter()
        .find(|miss| miss.reason != Reason::Outside)
    {
        Some(miss) => format!("Not drawn by {}: {}", miss.draw.label, miss.reason),
        None => "No draw covers it".into(),
    }
}

fn describe(fragment: &Fragment) -> String {
    let shader = fragment
        .draw
        .shader
        .as_deref()
        .map_or("no shader", short_name);
    let fate = match fragment.fate {
        Fate::Discarded => ", discarded",
        Fate::Hidden { .. } => ", hidden",
        Fate::Endless => ", endless",
        _ if fragment.before == fragment.after => ", no change",
        _ => "",
    };
    format!("{} ({shader}{fate})", fragment.draw.label)
}

fn fragments(ui: &mut Ui, traced: &TraceIndex, cursor: Cursor) -> Option<Move> {
    let (all, mut number) = (&traced.trace.fragments, cursor.number);
    let text = |number: usize| {
        format!(
            "{} of {}: {}",
            number + 1,
            all.len(),
            describe(&all[number])
        )
    };
    let response = if all.len() == 1 {
        widgets::line(ui, faint(describe(cursor.fragment)))
    } else {
        let menu = ComboBox::from_id_salt("draws")
            .width(ui.available_width())
            .truncate();
        named(
            menu.show_index(ui, &mut number, all.len(), text),
            WidgetType::ComboBox,
            "Draw",
        )
    };
    let Fragment {
        output,
        blend,
        before,
        after,
        ..
    } = cursor.fragment;
    if let Some(output) = output {
        response.on_hover_text(format!(
            "new {output:?}\nold {before:?}\nblend: {blend}\ngives {after:?}"
        ));
    }
    (number != cursor.number).then_some(Move::Fragment(number))
}

fn steps(ui: &mut Ui, cursor: Cursor) -> Option<usize> {
    let Cursor { fragment, step, .. } = cursor;
    let last = fragment.step_count().checked_sub(1)?;
    let mut target = step;
    ui.spacing_mut().item_spacing.x = 4.0;
    for (symbol, label, to) in [
        ("⏮", "First step", Some(0)),
        ("⏶", "Step back (Up)", step.checked_sub(1)),
        ("⏷", "Step on (Down)", Some(last.min(step + 1))),
        ("⏭", "Last step", Some(last)),
    ] {
        let to = to.filter(|&to| to != step);
        if ui
            .add_enabled_ui(to.is_some(), |ui| icon(ui, symbol, label))
            .inner
            .clicked()
        {
            target = to.unwrap_or(step);
        }
    }
    if let Some(first) = cursor.first_non_finite {
        let nan = Button::new(RichText::new("First NaN").color(theme::ERROR));
        if widgets::button(ui, nan, "The first step that makes a NaN or an infinity") {
            target = first;
        }
    }
    ui.add_space(6.0);
    ui.spacing_mut().slider_width = (ui.available_width() - 130.0).max(20.0);
    let slider = Slider::new(&mut target, 0..=last).show_value(false);
    named(ui.add(slider.smart_aim(false)), WidgetType::Slider, "Step");
    let more = if fragment.is_cut_short() { "+" } else { "" };
    widgets::from_right(ui, |ui| {
        widgets::line(
            ui,
            faint(format!("step {} of {}{more}", step + 1, last + 1)),
        )
    });
    // The last step stays the last when a slider makes the trace longer.
    (target != step).then_some(if target == last { usize::MAX } else { target })
}
