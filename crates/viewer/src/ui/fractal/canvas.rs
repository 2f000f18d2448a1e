//! The picture, and the pointer on it.

use std::sync::Arc;

use eframe::egui::{
    Align2, Area, Color32, ColorImage, CursorIcon, Event, Id, PointerButton, Pos2, Rect, Response,
    Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetType, pos2, vec2,
};
use shadewright_fractal::{Explorer, Offset, Picture};
use shadewright_frame::Size;

use crate::theme;
use crate::ui::input;
use crate::ui::widgets::{self, faint};

/// A press of the left button becomes a drag if it moves this far within `HOLD_SECONDS`, and
/// otherwise a zoom.
const DRAG_POINTS: f32 = 5.0;
const HOLD_SECONDS: f64 = 0.18;
/// A click zooms as far as holding does in this long.
const CLICK_SECONDS: f64 = 0.5;
/// A slow frame zooms no further than one of this length.
const LONGEST_FRAME: f32 = 0.25;
/// The zoom speed stands out for this long after it changes.
const HIGHLIGHT_SECONDS: f64 = 1.5;

/// What the button that is down is doing.
#[derive(Clone, Copy)]
enum Gesture {
    Undecided { at: Pos2, since: f64, sign: f64 },
    Zooming { sign: f64 },
    Dragging { last: Pos2 },
}

#[derive(Default)]
pub struct Canvas {
    textures: Vec<(Arc<Picture>, TextureHandle)>,
    gesture: Option<Gesture>,
    highlight_until: f64,
}

/// A distance on the screen, in widths of the picture.
fn offset(rect: Rect, distance: Vec2) -> Offset {
    let width = f64::from(rect.width());
    Offset {
        x: f64::from(distance.x) / width,
        y: f64::from(-distance.y) / width,
    }
}

impl Canvas {
    pub fn show(&mut self, ui: &mut Ui, explorer: &mut Explorer) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = widgets::named(response, WidgetType::Image, "The picture");
        self.follow_pointer(ui, &response, explorer);
        self.follow_wheel(ui, &response, explorer);
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        explorer.update(Size::new(pixels.x as u32, pixels.y as u32));
        self.paint(ui, rect, explorer);
        self.readout(ui, rect, explorer);
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, explorer: &mut Explorer) {
        let rect = response.rect;
        let (pointer, now, frame, shift) = ui.input(|input| {
            let frame = input.stable_dt.min(LONGEST_FRAME);
            (
                input.pointer.clone(),
                input.time,
                f64::from(frame),
                input.modifiers.shift,
            )
        });
        let Some(here) = pointer.interact_pos() else {
            // The pointer has left with its button, which may never be heard of again.
            self.gesture = None;
            return explorer.let_go();
        };
        let pivot = offset(rect, rect.clamp(here) - rect.center());
        if response.is_pointer_button_down_on() || response.hovered() {
            let at = pointer.press_origin().unwrap_or(here);
            let pressed = |button| pointer.button_pressed(button);
            if pressed(PointerButton::Middle) || shift && pressed(PointerButton::Primary) {
                self.gesture = Some(Gesture::Dragging { last: at });
            } else if pressed(PointerButton::Primary) || pressed(PointerButton::Secondary) {
                let sign = if pressed(PointerButton::Primary) {
                    1.0
                } else {
                    -1.0
                };
                self.gesture = Some(Gesture::Undecided {
                    at,
                    since: now,
                    sign,
                });
            } else if pressed(PointerButton::Extra1) {
                explorer.back();
            } else if pressed(PointerButton::Extra2) {
                explorer.forward();
            }
        }
        let Some(mut gesture) = self.gesture.take() else {
            return;
        };
        if let Gesture::Undecided { at, since, sign } = gesture {
            if sign > 0.0 && here.distance(at) > DRAG_POINTS {
                gesture = Gesture::Dragging { last: at };
            } else if !pointer.any_down() {
                explorer.zoom(pivot, sign * CLICK_SECONDS);
            } else if now - since >= HOLD_SECONDS {
                gesture = Gesture::Zooming { sign };
            }
        }
        match &mut gesture {
            Gesture::Undecided { .. } => {}
            Gesture::Zooming { sign } => explorer.zoom(pivot, *sign * frame),
            Gesture::Dragging { last } => {
                explorer.drag(offset(rect, here - std::mem::replace(last, here)));
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
        }
        if pointer.any_down() {
            self.gesture = Some(gesture);
        } else {
            explorer.let_go();
        }
        ui.ctx().request_repaint();
    }

    fn follow_wheel(&mut self, ui: &Ui, response: &Response, explorer: &mut Explorer) {
        let notches = |event: &Event| input::notches(event).y;
        let notches: f32 = ui.input(|input| input.events.iter().map(notches).sum());
        if notches != 0.0 && response.contains_pointer() {
            explorer.change_zoom_speed(notches.into());
            self.highlight_until = ui.input(|input| input.time) + HIGHLIGHT_SECONDS;
        }
    }

    fn paint(&mut self, ui: &Ui, rect: Rect, explorer: &Explorer) {
        let mut known = std::mem::take(&mut self.textures);
        for layer in explorer.layers() {
            let Size { width, height } = layer.picture.size;
            let found = known
                .iter()
                .position(|(it, _)| Arc::ptr_eq(it, &layer.picture));
            let texture = found.map(|at| known.swap_remove(at).1).unwrap_or_else(|| {
                let pixels = bytemuck::pod_collect_to_vec(&layer.picture.pixels);
                let image = ColorImage::new([width as usize, height as usize], pixels);
                ui.ctx()
                    .load_texture("fractal", image, TextureOptions::LINEAR)
            });
            let centre = vec2(layer.centre.x as f32, -layer.centre.y as f32) * rect.width();
            let size = vec2(1.0, height as f32 / width as f32) * layer.width as f32 * rect.width();
            let place = Rect::from_center_size(rect.center() + centre, size);
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            ui.painter_at(rect)
                .image(texture.id(), place, whole, Color32::WHITE);
            self.textures.push((layer.picture, texture));
        }
    }

    fn readout(&self, ui: &Ui, rect: Rect, explorer: &Explorer) {
        let status = explorer.status();
        let highlight = self.highlight_until - ui.input(|input| input.time);
        let area = Area::new(Id::new("readout"))
            .interactable(false)
            .fade_in(false)
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(rect.left_bottom() + vec2(10.0, -10.0));
        area.show(ui.ctx(), |ui| {
            let card = widgets::card(theme::RAISED).inner_margin(vec2(10.0, 3.0));
            card.show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 16.0;
                    let mut speed = faint(speed_text(explorer.zoom_speed()));
                    if highlight > 0.0 {
                        speed = speed.color(theme::ACCENT);
                        ui.ctx().request_repaint_after_secs(highlight as f32);
                    }
                    ui.label(speed);
                    let width = explorer.location().view.width().rounded(3);
                    ui.label(faint(format!("width {width}")));
                    if let Some(limit) = status.iterations {
                        ui.label(faint(format!("{limit} iterations")));
                    }
                    if status.is_busy {
                        ui.label(faint("refining…").color(theme::ACCENT));
                    }
                });
                if let Some(error) = status.error {
                    ui.label(faint(error).color(theme::ERROR));
                }
            });
        });
    }
}

fn speed_text(doublings: f64) -> String {
    match libm::exp2(doublings) {
        factor @ ..10.0 => format!("zoom speed ×{factor:.1} a second"),
        factor @ ..1e5 => format!("zoom speed ×{factor:.0} a second"),
        factor => format!("zoom speed ×{factor:.0e} a second"),
    }
}
