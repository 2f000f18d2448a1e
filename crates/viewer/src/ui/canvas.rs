//! The picture, and what the pointer does on it.

use eframe::egui::{
    Align2, Color32, Context, CursorIcon, Event, Key, Label, Modifiers, PointerButton, Pos2, Rect,
    Response, RichText, ScrollArea, Sense, Stroke, StrokeKind, TextStyle, Ui, UiBuilder, Vec2,
    WidgetType, pos2, vec2,
};
use shadewright_scene::{Follows, Orbit};

use super::textures::{Slot, Textures};
use super::viewport::{Placement, Viewport};
use super::widgets::{Chequer, WHOLE};
use super::{input, legend, widgets};
use crate::model::Session;
use crate::model::inspector::{SurfacePixel, ValueMap};
use crate::model::picture::Picture;
use crate::model::render::RenderedFrame;
use crate::theme;

const RADIANS_A_POINT: f32 = 0.008;

pub struct Canvas {
    pub viewport: Viewport,
    /// The zoom that was last drawn.
    pub zoom: f32,
    /// Where the wipe is, as a fraction of the picture's width.
    wipe: f32,
    /// Scrolling that has not yet come to a notch.
    notches: f32,
    is_hovered: bool,
    /// Where the shader's pointer is being held, in the scene's pixels.
    held: Option<glam::Vec2>,
    chequer: Chequer,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            viewport: Viewport::Fit,
            zoom: 1.0,
            wipe: 0.5,
            notches: 0.0,
            is_hovered: false,
            held: None,
            chequer: Chequer::default(),
        }
    }
}

impl Canvas {
    pub fn fit(&mut self) {
        self.viewport = Viewport::Fit;
    }

    pub fn is_hovered(&self) -> bool {
        self.is_hovered
    }

    pub fn shortcuts(&mut self, context: &Context) {
        for (key, viewport) in [(Key::F, Viewport::Fit), (Key::Num1, Viewport::ACTUAL_SIZE)] {
            if input::pressed(context, Modifiers::NONE, key) {
                self.viewport = viewport;
            }
        }
    }

    /// While `is_inspecting`, a click traces a pixel even if the shader would like it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        textures: &mut Textures,
        is_inspecting: bool,
    ) {
        let area = ui.max_rect();
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        self.is_hovered = response.contains_pointer();
        if let Some(rendered) = session.rendered().cloned() {
            let map = session.inspector().map();
            let shown = DisplayedFrame::of(&rendered, map.as_deref());
            let size = shown.picture.size();
            let placement = Placement {
                area,
                picture: vec2(size.width as f32, size.height as f32),
                pixels_per_point: ui.pixels_per_point(),
            };
            let mut follows = session.follows();
            follows.button &= !is_inspecting;
            self.scroll(&response, placement, session);
            self.drag(&response, placement, session, follows);
            // The toolbar has already shown the old one.
            if std::mem::replace(&mut self.zoom, self.viewport.zoom(placement)) != self.zoom {
                ui.ctx().request_repaint();
            }
            let rect = self.viewport.rect(placement);
            let picture = ui.interact(rect, ui.id().with("picture"), Sense::hover());
            widgets::named(picture, WidgetType::Image, "The picture");
            self.paint(ui, rect, &shown, textures);

            let pointer = response.interact_pointer_pos().or(response.hover_pos());
            let pixel = pointer
                .filter(|&at| rect.contains(at))
                .map(|at| pixel_at(at, rect, placement));
            let traces = response.secondary_clicked() || response.clicked() && !follows.button;
            if let Some(pixel) = pixel.filter(|_| traces) {
                let surface = shown.surface.into();
                session.pick(SurfacePixel { surface, pixel });
            }
            let spot = session.inspector().query().spot.as_ref();
            if let Some(spot) = spot.filter(|spot| spot.surface == shown.surface) {
                mark(ui, rect, placement, spot.pixel);
            }
            if self.is_hovered {
                tag(
                    ui,
                    area.left_bottom() + vec2(6.0, -6.0),
                    Align2::LEFT_BOTTOM,
                    &hint(follows, pixel),
                );
            }
        } else if session.error().is_none() {
            let text = session.loaded().map_or("Opening…", |_| "Drawing…");
            tag(ui, area.center(), Align2::CENTER_CENTER, text);
        }
        match session.error() {
            Some(error) => show_error(ui, area, &error.to_string()),
            None => legend::show(ui, area, session),
        }
    }

    fn scroll(&mut self, response: &Response, placement: Placement, session: &mut Session) {
        // The wipe's line takes the hover, but has no use for the wheel.
        let is_within = response.contains_pointer() && session.error().is_none();
        let pointer = response.ctx.pointer_hover_pos().filter(|_| is_within);
        let Some(anchor) = response.hover_pos().or(pointer) else {
            return;
        };
        let (notches, is_shifted) = response.ctx.input(|input| {
            let notches = input.events.iter().map(|event| match *event {
                Event::Zoom(factor) => 3.0 * libm::log2f(factor),
                _ => input::notches(event).dot(Vec2::splat(1.0)),
            });
            (notches.sum::<f32>(), input.modifiers.shift)
        });
        if is_shifted && session.follows().orbit && notches != 0.0 {
            let orbit = session.orbit();
            let back = (orbit.back - notches / 6.0).clamp(-6.0, 6.0);
            return session.set_orbit(Orbit { back, ..orbit });
        }
        self.notches += notches;
        for _ in 0..self.notches.abs() as u32 {
            self.viewport = self.viewport.zoomed(placement, self.notches > 0.0, anchor);
        }
        self.notches = self.notches.fract();
    }

    fn drag(
        &mut self,
        response: &Response,
        placement: Placement,
        session: &mut Session,
        follows: Follows,
    ) {
        let by = response.drag_delta();
        let (is_shifted, is_primary) = response.ctx.input(|input| {
            let is_primary = input.pointer.primary_down() || input.pointer.primary_pressed();
            (input.modifiers.shift, is_primary)
        });
        let is_dragged = response.dragged_by(PointerButton::Primary);
        let is_pressed = is_primary && response.is_pointer_button_down_on() || response.clicked();
        let orbits = follows.orbit && (is_shifted || !follows.pointer);
        let points = !orbits && (follows.pointer && is_dragged || follows.button && is_pressed);
        if let Some((at, loaded)) = response.interact_pointer_pos().zip(session.loaded())
            && points
        {
            let (rect, size) = (self.viewport.rect(placement), loaded.size());
            let Vec2 { x, y } = (at - rect.min) / rect.size();
            self.held = Some(glam::vec2(x * size.width as f32, y * size.height as f32));
        }
        if let Some(position) = self.held {
            if points {
                session.point(position, true);
            }
            if !points || response.clicked() {
                session.point(position, false);
                self.held = None;
            }
        } else if is_dragged && orbits && by != Vec2::ZERO {
            let orbit = session.orbit();
            session.set_orbit(Orbit {
                round: orbit.round - by.x * RADIANS_A_POINT,
                over: (orbit.over + by.y * RADIANS_A_POINT).clamp(-3.0, 3.0),
                ..orbit
            });
        } else if by != Vec2::ZERO {
            self.viewport = self.viewport.panned(placement, by);
        }
    }

    fn paint(&mut self, ui: &mut Ui, rect: Rect, shown: &DisplayedFrame, textures: &mut Textures) {
        if !shown.is_opaque {
            self.chequer.paint(ui, rect);
        }
        let after = textures.id(ui.ctx(), Slot::After, shown.picture);
        let Some(before) = shown.before else {
            ui.painter().image(after, rect, WHOLE, Color32::WHITE);
            return;
        };
        let before = textures.id(ui.ctx(), Slot::Before, before);
        let seen = rect.intersect(ui.max_rect());
        let x = seen.x_range().clamp(rect.left() + self.wipe * rect.width());
        let (left, right) = seen.split_left_right_at_x(x);
        for (texture, part) in [(before, left), (after, right)] {
            ui.painter_at(part)
                .image(texture, rect, WHOLE, Color32::WHITE);
        }
        let grip = Rect::from_x_y_ranges(x - 8.0..=x + 8.0, seen.y_range());
        let grip = ui.interact(grip, ui.id().with("wipe"), Sense::DRAG);
        let grip = widgets::named(grip, WidgetType::Other, "Wipe")
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if let Some(at) = grip.interact_pointer_pos() {
            self.wipe = ((at.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
            ui.ctx().request_repaint();
        }
        let edge = Stroke::new(1.5_f32, Color32::WHITE);
        ui.painter().vline(x, seen.y_range(), edge);
        ui.painter()
            .circle(pos2(x, seen.center().y), 7.0, theme::PANEL, edge);
        let top = seen.top() + 8.0;
        tag(ui, pos2(x - 8.0, top), Align2::RIGHT_TOP, "Before");
        tag(ui, pos2(x + 8.0, top), Align2::LEFT_TOP, "After");
    }
}

/// A frame, or the map that takes its place.
struct DisplayedFrame<'a> {
    picture: &'a Picture,
    before: Option<&'a Picture>,
    is_opaque: bool,
    surface: &'a str,
}

impl<'a> DisplayedFrame<'a> {
    fn of(rendered: &'a RenderedFrame, map: Option<&'a ValueMap>) -> Self {
        let own = rendered
            .state
            .base
            .surface_names()
            .nth(rendered.surface.0 as usize);
        Self {
            picture: map.map_or(&rendered.picture, |map| &map.picture),
            before: rendered.before.as_ref().filter(|_| map.is_none()),
            is_opaque: rendered.is_opaque || map.is_some(),
            surface: map.map_or(own.unwrap_or_default(), |map| &map.legend.surface),
        }
    }
}

/// Cross hairs round a pixel, which can be seen on any colour.
fn mark(ui: &Ui, rect: Rect, placement: Placement, [x, y]: [u32; 2]) {
    let side = rect.size() / placement.picture;
    let middle = rect.min + side * vec2(x as f32 + 0.5, y as f32 + 0.5);
    let square = Rect::from_center_size(middle, side.max(Vec2::splat(9.0)));
    for (width, colour) in [(4.0_f32, Color32::BLACK), (2.0, Color32::WHITE)] {
        let stroke = Stroke::new(width, colour);
        ui.painter()
            .rect_stroke(square.expand(2.0), 1.0, stroke, StrokeKind::Middle);
        for way in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
            let ends = [2.0, 13.0].map(|beyond| middle + way * (square.width() / 2.0 + beyond));
            ui.painter().line_segment(ends, stroke);
        }
    }
}

fn pixel_at(at: Pos2, rect: Rect, placement: Placement) -> [u32; 2] {
    let place = (at - rect.min) / rect.size() * placement.picture;
    let Vec2 { x, y } = place.min(placement.picture - Vec2::splat(1.0));
    [x as u32, y as u32]
}

fn hint(follows: Follows, pixel: Option<[u32; 2]>) -> String {
    let drag = match (follows.pointer, follows.orbit) {
        (true, true) => "drag: the shader's mouse  ·  Shift-drag: orbit  ·  right-drag: pan",
        (true, false) => "drag: the shader's mouse  ·  right-drag: pan",
        (false, true) => "drag: orbit  ·  Shift-wheel: distance  ·  right-drag: pan",
        (false, false) => "drag: pan",
    };
    let click = if follows.button {
        "right-click: trace"
    } else {
        "click: trace"
    };
    let place = pixel.map(|[x, y]| format!("{x}, {y}"));
    let parts = place
        .as_deref()
        .into_iter()
        .chain([click, drag, "wheel: zoom"]);
    parts.collect::<Vec<_>>().join("  ·  ")
}

/// A few words that can be read over any picture.
fn tag(ui: &Ui, at: Pos2, anchor: Align2, text: &str) {
    let padding = vec2(6.0, 3.0);
    let font = TextStyle::Small.resolve(ui.style());
    let text = ui
        .painter()
        .layout(text.into(), font, theme::TEXT, ui.max_rect().width() - 24.0);
    let rect = anchor.anchor_size(at, text.size() + 2.0 * padding);
    ui.painter()
        .rect_filled(rect, 4.0, theme::BACKDROP.gamma_multiply(0.8));
    ui.painter().galley(rect.min + padding, text, theme::TEXT);
}

fn show_error(ui: &mut Ui, area: Rect, error: &str) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area.shrink(16.0)));
    widgets::card(theme::ERROR).show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::both()
            .max_height(area.height() / 2.0)
            .show(ui, |ui| {
                for line in error.lines() {
                    let text = RichText::new(line).monospace();
                    let is_marked = line
                        .split_once('|')
                        .is_some_and(|(_, it)| it.trim_start().starts_with('^'));
                    let label = match line.split([':', '[']).next() {
                        Some("error") => Label::new(text.color(theme::ERROR)).wrap(),
                        Some("warning") => Label::new(text.color(theme::WARNING)).wrap(),
                        _ if is_marked => Label::new(text.color(theme::ERROR)).extend(),
                        _ if line.contains('|') => Label::new(text).extend(),
                        _ => Label::new(text).wrap(),
                    };
                    ui.add(label.selectable(true));
                }
            });
    });
}
