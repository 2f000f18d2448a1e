//! One thing in the gallery: its picture, its name and a line about it.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Color32, CursorIcon, Pos2, Rect, Response, Sense, Stroke, StrokeKind, TextStyle, TextureHandle,
    Ui, Vec2, WidgetType, vec2,
};

use crate::model::shelf::Item;
use crate::theme;
use crate::ui::widgets::{Chequer, WHOLE, named};

const CAPTION: f32 = 62.0;
const MARGIN: f32 = 10.0;

/// Its picture, or why it has none.
pub type Thumbnail = Result<TextureHandle, String>;

pub fn size(width: f32) -> Vec2 {
    vec2(width, (width * 9.0 / 16.0).round() + CAPTION)
}

pub fn show(
    ui: &mut Ui,
    item: &Item,
    thumbnail: Option<&Thumbnail>,
    chequer: &mut Chequer,
    width: f32,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size(width), Sense::click());
    let (top, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION);
    ui.painter().rect_filled(rect, 6.0, theme::PANEL);
    let write = |at: Pos2, text: &str, style: TextStyle, colour, rows| {
        let font = style.resolve(ui.style());
        let mut job = LayoutJob::simple(text.into(), font, colour, width - 2.0 * MARGIN);
        job.wrap.max_rows = rows;
        let text = ui.painter().layout_job(job);
        let height = text.size().y;
        ui.painter().galley(at, text, colour);
        at + vec2(0.0, height + 3.0)
    };
    match thumbnail {
        Some(Ok(texture)) => {
            let (own, room) = (texture.size_vec2(), top.shrink(1.0));
            let scale = (room.size() / own).min_elem();
            // Pixel art keeps its pixels all of one size.
            let scale = if scale >= 2.0 { scale.floor() } else { scale };
            let size = (own * scale).round();
            let picture = Rect::from_min_size((room.center() - size / 2.0).round(), size);
            chequer.paint(ui, picture);
            ui.painter()
                .image(texture.id(), picture, WHOLE, Color32::WHITE);
        }
        Some(Err(cause)) => {
            let at = top.min + Vec2::splat(MARGIN);
            write(at, cause, TextStyle::Small, theme::ERROR, 7);
        }
        None => {}
    }
    let at = caption.min + vec2(MARGIN, 7.0);
    let at = write(at, &item.name, TextStyle::Body, theme::TEXT, 1);
    write(at, &item.about, TextStyle::Small, theme::FAINT, 2);
    if response.hovered() || response.has_focus() {
        let edge = Stroke::new(1.5_f32, theme::ACCENT);
        ui.painter()
            .rect_stroke(rect, 6.0, edge, StrokeKind::Outside);
    }
    named(response, WidgetType::Button, &item.name).on_hover_cursor(CursorIcon::PointingHand)
}
