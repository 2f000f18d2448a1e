//! A listing, with a pixel's values and the findings among its lines.

use std::ops::Range;

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{
    Align, Align2, Color32, CursorIcon, FontId, Rect, ScrollArea, Sense, TextStyle, Ui, WidgetType,
    pos2, vec2,
};
use shadewright_core::live::{Cursor, brief};

use super::colours::COMMENT;
use super::listing::{Line, Listing, wrap};
use super::values::{self, VALUE};
use crate::theme;
use crate::ui::widgets::{self, named};
use shadewright_core::Message;
use unicode_width::UnicodeWidthStr;

const ROW: f32 = 17.0;
/// In characters: the line's number, and a space each side.
const GUTTER: usize = 6;
/// The room that a value needs beside its line, apart from its text: a gap and a swatch.
const GAP: usize = 5;

pub struct Code<'a> {
    pub listing: &'a Listing,
    pub cursor: Option<Cursor<'a>>,
    pub findings: &'a [Message],
    /// The line whose value is drawn over the frame.
    pub mapped: Option<u32>,
    /// A line to bring into view.
    pub reveal: Option<u32>,
}

struct Row<'a> {
    number: u32,
    /// In characters.
    indent: usize,
    content: Content<'a>,
    /// Whether the line's value goes at its end.
    has_value: bool,
}

enum Content<'a> {
    Code(&'a Line, Range<usize>),
    Finding(&'a Message, Range<usize>),
    Nothing,
}

impl<'a> Code<'a> {
    /// The line that was clicked.
    pub fn show(&self, ui: &mut Ui) -> Option<u32> {
        let font = TextStyle::Monospace.resolve(ui.style());
        let advance = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        let columns = (ui.available_width() / advance) as usize;
        let rows = self.rows(columns.saturating_sub(GUTTER + 2).max(20));
        let current = self.cursor.and_then(Cursor::place);
        let current = current
            .filter(|(file, _)| *file == self.listing.file)
            .map(|(_, line)| line);
        let mut clicked = None;
        ui.visuals_mut().clip_rect_margin = 0.0;
        let area = ScrollArea::vertical().id_salt((&self.listing.file, self.listing.first_line));
        area.auto_shrink(false)
            .animated(false)
            .show_viewport(ui, |ui, seen| {
                let (origin, width) = (ui.max_rect().min, ui.available_width());
                let place = |index: usize| {
                    Rect::from_min_size(origin + vec2(0.0, ROW * index as f32), vec2(width, ROW))
                };
                ui.set_height(ROW * rows.len() as f32);
                let first = (seen.top().max(0.0) / ROW) as usize;
                let visible = first..first + (seen.height() / ROW) as usize + 2;
                if let Some(index) = rows.iter().position(|row| Some(row.number) == self.reveal) {
                    let is_near = visible.contains(&index);
                    ui.scroll_to_rect(
                        place(index).expand2(vec2(0.0, 3.0 * ROW)),
                        (!is_near).then_some(Align::Center),
                    );
                }
                for (index, row) in rows.iter().enumerate().take(visible.end).skip(first) {
                    let style = RowStyle {
                        font: &font,
                        advance,
                        is_current: current == Some(row.number),
                    };
                    if self.show_row(ui, place(index), index, row, style) {
                        clicked = Some(row.number);
                    }
                }
            });
        clicked
    }

    /// They are laid out for the last step's values, so that stepping moves nothing.
    fn rows(&self, columns: usize) -> Vec<Row<'a>> {
        let (listing, mut rows) = (self.listing, Vec::new());
        for (number, line) in (listing.first_line..).zip(&listing.lines) {
            let own = line.text.len() - line.text.trim_start().len();
            let hanging = (own + 4).min(columns / 3);
            let row = |indent, content| Row {
                number,
                indent,
                content,
                has_value: false,
            };
            let mut used = 0;
            for bytes in wrap(&line.text, columns, hanging) {
                let indent = if bytes.start == 0 { 0 } else { hanging };
                used = indent + line.text[bytes.clone()].width();
                rows.push(row(indent, Content::Code(line, bytes)));
            }
            let last = self
                .cursor
                .map(|it| it.at_the_end().steps_on(&listing.file, number));
            if let Some(step) = last.iter().flatten().next() {
                if used + GAP + brief(step).chars().count() > columns {
                    rows.push(row(hanging.saturating_sub(2), Content::Nothing));
                }
                rows.last_mut().expect("every line has a row").has_value = true;
            }
            let is_here = |finding: &&Message| {
                finding
                    .place
                    .as_ref()
                    .is_some_and(|at| at.line == number && at.file == listing.file)
            };
            let mut here = Vec::from_iter(self.findings.iter().filter(is_here));
            here.dedup_by_key(|finding| &finding.text);
            for finding in here {
                let indent = own.min(columns / 3) + 2;
                let parts = wrap(&finding.text, columns - indent, 0).into_iter();
                rows.extend(parts.map(|bytes| row(indent, Content::Finding(finding, bytes))));
            }
        }
        rows
    }

    /// Says whether it was clicked.
    fn show_row(&self, ui: &Ui, rect: Rect, index: usize, row: &Row, style: RowStyle) -> bool {
        let RowStyle {
            font,
            advance,
            is_current,
        } = style;
        let response = ui.interact(rect, ui.id().with(index), Sense::CLICK);
        let at = |column: usize| pos2(rect.left() + advance * column as f32, rect.center().y);
        let write = |column, anchor, text: &str, colour| {
            ui.painter()
                .text(at(column), anchor, text, font.clone(), colour)
        };
        let start = GUTTER + row.indent;
        let is_mapped = self.mapped == Some(row.number);

        if let Content::Finding(finding, bytes) = &row.content {
            let colour = widgets::colour_of(finding.severity);
            ui.painter()
                .rect_filled(rect, 0.0, colour.gamma_multiply(0.08));
            write(
                start,
                Align2::LEFT_CENTER,
                &finding.text[bytes.clone()],
                colour,
            );
            if bytes.start == 0 {
                write(start - 2, Align2::LEFT_CENTER, "⚠", colour);
            }
            let label = format!("Line {}: {}", row.number, finding.text);
            named(response, WidgetType::Label, &label).on_hover_text(widgets::details(finding));
            return false;
        }
        for (is_lit, fill) in [
            (is_current, theme::ACCENT.gamma_multiply(0.16)),
            (is_mapped, VALUE.gamma_multiply(0.14)),
            (response.hovered(), Color32::from_white_alpha(8)),
        ] {
            if is_lit {
                ui.painter().rect_filled(rect, 0.0, fill);
            }
        }
        let file = &self.listing.file;
        let steps = self
            .cursor
            .map(|it| it.steps_on(file, row.number))
            .unwrap_or_default();
        let mut end = at(start).x;
        if let Content::Code(line, bytes) = &row.content {
            let is_idle = steps.is_empty() && self.cursor.is_some_and(|it| it.enters(file));
            let text = ui
                .painter()
                .layout_job(coloured(line, bytes, font, is_idle));
            end += text.size().x + 2.0 * advance;
            ui.painter().galley(
                at(start) - vec2(0.0, text.size().y / 2.0),
                text,
                theme::TEXT,
            );
            if bytes.start == 0 {
                let colour = if is_current {
                    theme::TEXT
                } else {
                    theme::FAINT.gamma_multiply(0.7)
                };
                write(
                    GUTTER - 2,
                    Align2::RIGHT_CENTER,
                    &row.number.to_string(),
                    colour,
                );
                named(
                    response.clone(),
                    WidgetType::Button,
                    &format!("Line {}", row.number),
                );
            }
        }
        if row.has_value && !steps.is_empty() {
            let room = rect.with_min_x(end).with_max_x(rect.right() - advance);
            values::beside_line(ui, room, row.number, &steps);
        }
        response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    }
}

#[derive(Clone, Copy)]
struct RowStyle<'a> {
    font: &'a FontId,
    /// A character's width.
    advance: f32,
    is_current: bool,
}

fn coloured(line: &Line, bytes: &Range<usize>, font: &FontId, is_idle: bool) -> LayoutJob {
    let mut job = LayoutJob::default();
    let first = line
        .colours
        .partition_point(|(run, _)| run.end <= bytes.start);
    for (run, colour) in line.colours[first..]
        .iter()
        .take_while(|(run, _)| run.start < bytes.end)
    {
        let colour = colour.gamma_multiply(if is_idle && *colour != COMMENT {
            0.6
        } else {
            1.0
        });
        let part = &line.text[run.start.max(bytes.start)..run.end.min(bytes.end)];
        job.append(part, 0.0, TextFormat::simple(font.clone(), colour));
    }
    job
}
