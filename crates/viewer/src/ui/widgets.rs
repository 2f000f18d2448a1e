//! Small pieces that several panels use.

use std::time::Duration;

use eframe::egui::{
    Align, Align2, Area, Button, Color32, ColorImage, Context, Frame, Id, Label, Layout, Margin,
    Order, Pos2, ProgressBar, Rect, Response, RichText, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, WidgetInfo, WidgetType, lerp, pos2, vec2,
};
pub use shadewright_core::live::short;
use shadewright_core::{Message, Severity};

use crate::model::notice::Notice;
use crate::theme;

/// How often progress is drawn while something slow goes on.
pub const PROGRESS: Duration = Duration::from_millis(200);

/// All of a texture, in UV.
pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// What shows through a picture's clear parts.
#[derive(Default)]
pub struct Chequer(Option<TextureHandle>);

impl Chequer {
    const SQUARE: f32 = 8.0;

    pub fn paint(&mut self, ui: &Ui, rect: Rect) {
        let texture = self.0.get_or_insert_with(|| {
            let greys = ColorImage::from_gray([2, 2], &[0x58, 0x40, 0x40, 0x58]);
            (ui.ctx()).load_texture("chequer", greys, TextureOptions::NEAREST_REPEAT)
        });
        let squares = Rect::from_min_size(Pos2::ZERO, rect.size() / (2.0 * Self::SQUARE));
        ui.painter()
            .image(texture.id(), rect, squares, Color32::WHITE);
    }
}

/// A button of one symbol. `label` names it in its tooltip, and for screen readers.
pub fn icon(ui: &mut Ui, symbol: &str, label: &str) -> Response {
    let response = ui.add(Button::new(symbol).min_size(vec2(30.0, 0.0)));
    named(response, WidgetType::Button, label).on_hover_text(label)
}

/// Says whether a button with a tooltip was clicked.
pub fn button(ui: &mut Ui, button: Button, tip: &str) -> bool {
    ui.add(button).on_hover_text(tip).clicked()
}

/// Says whether one that can be lit was clicked.
pub fn choice(ui: &mut Ui, text: impl Into<String>, is_chosen: bool) -> bool {
    ui.add(Button::new(text.into()).selected(is_chosen))
        .clicked()
}

/// Text that is cut short where there is no more room.
pub fn line(ui: &mut Ui, text: RichText) -> Response {
    ui.add(Label::new(text).truncate())
}

/// Fills the rest of a row from its right end.
pub fn from_right<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), add)
        .inner
}

/// Fills what [`from_right`] has left.
pub fn from_left<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), add)
        .inner
}

pub fn named(response: Response, kind: WidgetType, label: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), label));
    response
}

pub fn switch(ui: &mut Ui, is_on: &mut bool, label: &str) -> Response {
    let (rect, mut response) = ui.allocate_exact_size(vec2(32.0, 16.0), Sense::click());
    if response.clicked() {
        *is_on = !*is_on;
        response.mark_changed();
    }
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, *is_on, label));
    let look = ui.style().interact_selectable(&response, *is_on);
    let radius = rect.height() / 2.0;
    ui.painter().rect(
        rect,
        radius,
        look.bg_fill,
        look.bg_stroke,
        StrokeKind::Inside,
    );
    let along = ui.ctx().animate_bool_responsive(response.id, *is_on);
    let x = lerp(rect.left() + radius..=rect.right() - radius, along);
    let knob = if *is_on { theme::TEXT } else { theme::FAINT };
    ui.painter()
        .circle_filled(pos2(x, rect.center().y), radius - 2.5, knob);
    response
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::FAINT)
}

/// What floats over the picture.
pub fn card(edge: Color32) -> Frame {
    Frame::NONE
        .fill(theme::PANEL.gamma_multiply(0.96))
        .stroke(Stroke::new(1.0_f32, edge))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(12, 8))
}

/// Says whether it was dismissed.
pub fn toast(context: &Context, over: Rect, notice: &Notice) -> bool {
    let area = Area::new(Id::new(("notice", &notice.text)))
        .order(Order::Foreground)
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(over.center_bottom() - vec2(0.0, 36.0))
        .default_width(over.width() - 48.0);
    let edge = if notice.is_error {
        theme::ERROR
    } else {
        theme::ACCENT
    };
    let shown = area.show(context, |ui| {
        card(edge).show(ui, |ui| {
            ui.add(Label::new(&notice.text).wrap());
            notice.is_error && ui.button("Dismiss").clicked()
        })
    });
    shown.inner.inner
}

/// For a row that runs from the right. Says whether the export is to be cancelled.
pub fn export_progress(ui: &mut Ui, fraction: f64) -> bool {
    let cancel = ui.button("Cancel export");
    let bar = ProgressBar::new(fraction as f32).desired_width(120.0);
    ui.add(bar.corner_radius(4).show_percentage());
    ui.ctx().request_repaint_after(PROGRESS);
    cancel.clicked()
}

pub fn colour_of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
        Severity::Note => theme::ACCENT,
    }
}

/// A finding's code and its advice.
pub fn details(finding: &Message) -> String {
    let help = String::from_iter(finding.help.iter().map(|it| format!("\n{it}")));
    format!("{}[{}]{help}", finding.severity, finding.code)
}

pub fn swatch(ui: &mut Ui, side: f32, colour: [f32; 4]) {
    let (_, rect) = ui.allocate_space(vec2(side, side));
    paint_swatch(ui, rect, colour);
}

/// Alpha is left out, since a shader's is often 0 or means something else.
pub fn paint_swatch(ui: &Ui, rect: Rect, colour: [f32; 4]) {
    let [red, green, blue, _] = colour.map(|channel| (channel * 255.0).round() as u8);
    let (fill, edge) = (
        Color32::from_rgb(red, green, blue),
        Stroke::new(1.0_f32, theme::FAINT),
    );
    ui.painter().rect(rect, 2.0, fill, edge, StrokeKind::Inside);
}
