//! The first page when there is no input: the built-in effects.

use eframe::egui::{
    CentralPanel, ColorImage, Context, CursorIcon, Frame, Image, Margin, Rect, Response, RichText,
    ScrollArea, Sense, Stroke, StrokeKind, TextStyle, TextureHandle, TextureOptions, Ui,
    WidgetType, vec2,
};
use shadewright_core::{Effect, Moment, RendererOptions, SceneOptions};

use super::widgets::named;
use crate::model::Wake;
use crate::model::picture::colour_image;
use crate::model::worker::Worker;
use crate::theme;

const NARROWEST_CARD: f32 = 225.0;
const GAP: f32 = 14.0;
const CAPTION: f32 = 62.0;

pub enum Choice {
    Effect(&'static str),
    /// To what was open before.
    Back,
}

pub struct Gallery {
    /// Draws the effects one after another, while the page is shown.
    worker: Worker<Effect, ColorImage>,
    /// `None` for an effect that could not be drawn; opening it says why.
    textures: Vec<Option<TextureHandle>>,
}

impl Gallery {
    pub fn new(cpu: RendererOptions, wake: Wake) -> Self {
        let work = move |effect: Effect, _: &_| {
            let scene = SceneOptions::new().size(480, 270).open(effect.name())?;
            let picture = cpu.clone().start()?.render(&scene, Moment::at(0.0))?;
            Ok(colour_image(&picture))
        };
        Self {
            worker: Worker::new(wake, work),
            textures: Vec::new(),
        }
    }

    pub fn show(&mut self, context: &Context, can_go_back: bool) -> Option<Choice> {
        if let Some(thumbnail) = self.worker.take() {
            let load = |image| context.load_texture("thumbnail", image, TextureOptions::LINEAR);
            self.textures.push(thumbnail.ok().map(load));
        }
        if let Some(next) = Effect::all().nth(self.textures.len())
            && !self.worker.is_busy()
        {
            self.worker.start(next);
        }
        let mut chosen = None;
        CentralPanel::default()
            .frame(Frame::NONE.fill(theme::BACKDROP))
            .show(context, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    Frame::NONE
                        .inner_margin(Margin::symmetric(28, 18))
                        .show(ui, |ui| {
                            ui.horizontal(|ui| {
                                if can_go_back && ui.button("Back").clicked() {
                                    chosen = Some(Choice::Back);
                                }
                                ui.label(RichText::new("Shadewright").heading().strong());
                                ui.weak("Choose an effect, or drop a shader of your own here.");
                            });
                            ui.add_space(6.0);
                            if let Some(name) = self.cards(ui) {
                                chosen = Some(Choice::Effect(name));
                            }
                        });
                });
            });
        chosen
    }

    fn cards(&self, ui: &mut Ui) -> Option<&'static str> {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let room = ui.available_width() + GAP;
        let across = ((room / (NARROWEST_CARD + GAP)) as usize).clamp(1, 5);
        let width = (room / across as f32 - GAP).floor();
        let mut chosen = None;
        for (row, effects) in Vec::from_iter(Effect::all()).chunks(across).enumerate() {
            ui.horizontal(|ui| {
                for (column, effect) in effects.iter().enumerate() {
                    let texture = self.textures.get(row * across + column);
                    if card(ui, effect, texture.and_then(Option::as_ref), width).clicked() {
                        chosen = Some(effect.name());
                    }
                }
            });
        }
        chosen
    }
}

fn card(ui: &mut Ui, effect: &Effect, texture: Option<&TextureHandle>, width: f32) -> Response {
    let picture = vec2(width, width * 9.0 / 16.0).round();
    let (rect, response) = ui.allocate_exact_size(picture + vec2(0.0, CAPTION), Sense::click());
    ui.painter().rect_filled(rect, 6.0, theme::PANEL);
    if let Some(texture) = texture {
        let top = eframe::egui::CornerRadius {
            sw: 0,
            se: 0,
            ..6.into()
        };
        Image::new(texture)
            .corner_radius(top)
            .paint_at(ui, Rect::from_min_size(rect.min, picture));
    }
    let mut at = rect.min + vec2(10.0, picture.y + 7.0);
    for (text, style, colour) in [
        (effect.name(), TextStyle::Body, theme::TEXT),
        (effect.summary(), TextStyle::Small, theme::FAINT),
    ] {
        let font = style.resolve(ui.style());
        let mut job =
            eframe::egui::text::LayoutJob::simple(text.into(), font, colour, width - 20.0);
        job.wrap.max_rows = 2;
        let text = ui.painter().layout_job(job);
        let height = text.size().y;
        ui.painter().galley(at, text, colour);
        at.y += height + 3.0;
    }
    if response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(
            rect,
            6.0,
            Stroke::new(1.5_f32, theme::ACCENT),
            StrokeKind::Outside,
        );
    }
    named(response, WidgetType::Button, effect.name()).on_hover_cursor(CursorIcon::PointingHand)
}
