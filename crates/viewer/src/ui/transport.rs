//! The bar below the picture: the clock, and how long a frame takes.

use std::time::Duration;

use eframe::egui::{
    Context, DragValue, Key, Label, Modifiers, Slider, SliderClamping, Ui, WidgetType, vec2,
};
use shadewright_frame::Size;

use super::input;
use super::widgets::{self, faint, icon};
use crate::model::Session;

/// A frame that takes longer than this is said to be under way.
const SLOW: Duration = Duration::from_millis(400);
/// With less room than this, it takes the place of the frame time.
const NARROWEST_TIMELINE: f32 = 120.0;

pub fn shortcuts(context: &Context, session: &mut Session) {
    let pressed = |key| input::pressed(context, Modifiers::NONE, key);
    if pressed(Key::Space) {
        session.set_playing(!session.clock().is_playing());
    }
    if pressed(Key::Home) {
        session.change_time(|clock| clock.seek(0.0));
    }
    for (key, frames) in [(Key::ArrowLeft, -1), (Key::ArrowRight, 1)] {
        if pressed(key) {
            session.change_time(|clock| clock.step(frames));
        }
    }
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        let is_animated = session.follows().time;
        if is_animated {
            buttons(ui, session);
        } else if session.loaded().is_some() {
            ui.label(faint("It does not change with time"));
        }
        widgets::from_right(ui, |ui| {
            // A fixed width, or the timeline would tremble as the figures change.
            let size = vec2(165.0, ui.available_height());
            if !is_animated || ui.available_width() > size.x + NARROWEST_TIMELINE {
                ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
                    ui.set_min_size(size);
                    speed(ui, session);
                });
            }
            if is_animated {
                timeline(ui, session);
            }
        });
    });
}

fn buttons(ui: &mut Ui, session: &mut Session) {
    ui.spacing_mut().item_spacing.x = 4.0;
    if icon(ui, "⏮", "To the start (Home)").clicked() {
        session.change_time(|clock| clock.seek(0.0));
    }
    if icon(ui, "⏪", "Back a frame (Left)").clicked() {
        session.change_time(|clock| clock.step(-1));
    }
    let is_playing = session.clock().is_playing();
    let (symbol, label) = if is_playing {
        ("⏸", "Pause (Space)")
    } else {
        ("▶", "Play (Space)")
    };
    if icon(ui, symbol, label).clicked() {
        session.set_playing(!is_playing);
    }
    if icon(ui, "⏩", "On a frame (Right)").clicked() {
        session.change_time(|clock| clock.step(1));
    }
    ui.spacing_mut().item_spacing.x = 8.0;
    ui.add_space(6.0);
}

fn timeline(ui: &mut Ui, session: &mut Session) {
    let (mut time, length) = (session.clock().time(), session.clock().length());
    let field = DragValue::new(&mut time)
        .speed(0.01)
        .fixed_decimals(2)
        .suffix(" s");
    let field = field
        .range(0.0..=1e6)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let field = ui.add_sized([68.0, ui.available_height()], field);
    let field = field.on_hover_text(format!("Frame {}", session.clock().moment().frame));
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider = Slider::new(&mut time, 0.0..=length).clamping(SliderClamping::Edits);
    let slider = ui.add(slider.show_value(false).smart_aim(false));
    let slider = widgets::named(slider, WidgetType::Slider, "Time");
    if field.has_focus() || field.changed() || slider.changed() {
        session.set_playing(false);
    }
    if field.changed() || slider.changed() {
        session.change_time(|clock| clock.seek(time));
    }
}

fn speed(ui: &mut Ui, session: &Session) {
    if let Some(spent) = session.drawing_for().filter(|&spent| spent > SLOW) {
        ui.label(faint(format!("drawing for {:.1} s…", spent.as_secs_f64())));
        return;
    }
    let Some(rendered) = session.rendered() else {
        return;
    };
    let Size { width, height } = rendered.picture.size();
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let details = &rendered.device;
    let device = if rendered.is_on_gpu() { "GPU" } else { "CPU" };
    let time = milliseconds(rendered.time);
    let text = format!("{width}×{height}  ·  {device} {time:.1} ms");
    ui.add(Label::new(faint(text)).extend()).on_hover_ui(|ui| {
        ui.label(format!("The time to draw one frame\n{device}: {details}"));
        if let Some(time) = session.reload_time() {
            ui.label(format!(
                "The last save was shown after {:.0} ms",
                milliseconds(time)
            ));
        }
    });
}
