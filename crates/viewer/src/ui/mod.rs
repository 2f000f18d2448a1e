//! The window's contents.

mod canvas;
mod dialogs;
mod dials;
mod gallery;
mod keys;
mod textures;
mod toolbar;
mod transport;
mod viewport;
mod widgets;

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{
    self, CentralPanel, Context, Frame, Key, Modifiers, SidePanel, TopBottomPanel, ViewportCommand,
};

use self::canvas::Canvas;
use self::dialogs::Dialog;
use self::gallery::GalleryPage;
use self::textures::Textures;
use crate::model::equipment::Equipment;
use crate::model::gallery::Gallery;
use crate::model::session::Notice;
use crate::model::{Session, Wake};
use crate::{Input, Launch, theme};

/// How often progress is drawn while something slow goes on.
const PROGRESS: Duration = Duration::from_millis(200);
/// How long good news stays. Bad news stays until it is dismissed.
const NOTICE: Duration = Duration::from_secs(5);

pub struct Viewer {
    pub session: Session,
    textures: Textures,
    canvas: Canvas,
    gallery: GalleryPage,
    /// Whether the command line's options are meant for the effects, having no input of their own.
    effects_take_options: bool,
    dialog: Option<Dialog>,
    notice: Option<(Notice, Instant)>,
    title: String,
}

impl Viewer {
    pub fn new(launch: &Launch, creation: &eframe::CreationContext<'_>) -> Self {
        let context = creation.egui_ctx.clone();
        let wake: Wake = Arc::new(move || context.request_repaint());
        let graphics = creation.wgpu_render_state.as_ref();
        let equipment = Equipment::new(launch, graphics);
        let gallery = Gallery::new(launch.host.clone(), equipment.clone(), wake.clone());
        Self {
            session: Session::new(launch, equipment, wake),
            textures: Textures::new(graphics.cloned()),
            canvas: Canvas::default(),
            gallery: GalleryPage::new(gallery),
            effects_take_options: launch.input.is_none(),
            dialog: None,
            notice: None,
            title: String::new(),
        }
    }

    fn take_input(&mut self, context: &Context) {
        let dropped = context.input_mut(|input| input.raw.dropped_files.pop());
        if let Some(path) = dropped.and_then(|file| file.path) {
            self.session.drop_file(path);
        }
        let pressed = |modifiers, key| context.input_mut(|it| it.consume_key(modifiers, key));
        if pressed(Modifiers::NONE, Key::F5) {
            self.session.reload();
        }
        if self.dialog.is_some() {
            return;
        }
        if pressed(Modifiers::COMMAND, Key::S) {
            self.save();
        }
        if pressed(Modifiers::COMMAND, Key::E) {
            self.dialog = Dialog::export(&self.session);
        }
        let is_for_shader = self.session.follows().keyboard && self.canvas.is_hovered();
        keys::feed(context, &mut self.session, is_for_shader);
        if !is_for_shader && context.memory(|memory| memory.focused().is_none()) {
            transport::shortcuts(context, &mut self.session);
            self.canvas.shortcuts(context);
        }
    }

    fn save(&mut self) {
        self.dialog = Dialog::save_copy(&self.session);
        if self.session.controls().is_edited() {
            self.session.save();
        }
    }

    fn workbench(&mut self, context: &Context) {
        TopBottomPanel::top("toolbar")
            .frame(theme::panel())
            .show(context, |ui| {
                toolbar::show(ui, &mut self.session, &mut self.canvas, &mut self.dialog);
            });
        let controls = SidePanel::right("controls")
            .default_width(290.0)
            .width_range(230.0..=520.0);
        let wants_save = controls
            .frame(theme::panel())
            .show(context, |ui| dials::show(ui, &mut self.session));
        if wants_save.inner {
            self.save();
        }
        TopBottomPanel::bottom("transport")
            .frame(theme::panel())
            .show(context, |ui| transport::show(ui, &mut self.session));
        let area = CentralPanel::default().frame(Frame::NONE.fill(theme::BACKDROP));
        let area = area.show(context, |ui| {
            self.canvas.show(ui, &mut self.session, &mut self.textures);
        });
        self.show_notice(context, area.response.rect);
    }

    fn show_notice(&mut self, context: &Context, over: egui::Rect) {
        if let Some(notice) = self.session.take_notice() {
            self.notice = Some((notice, Instant::now()));
        }
        let Some((notice, since)) = &self.notice else {
            return;
        };
        let left = NOTICE.saturating_sub(since.elapsed());
        if !notice.is_error {
            context.request_repaint_after(left);
        }
        if widgets::toast(context, over, notice) || left.is_zero() && !notice.is_error {
            self.notice = None;
            context.request_repaint();
        }
    }

    fn retitle(&mut self, context: &Context) {
        let title = match self.session.input() {
            Some(input) => format!("{} - Shadewright", input.path.display()),
            None => "Shadewright".into(),
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
            self.canvas.fit();
        }
    }
}

impl eframe::App for Viewer {
    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.take_input(context);
        self.session.update(Instant::now());
        if self.session.input().is_some() {
            self.workbench(context);
        } else {
            if let Some(name) = self.gallery.show(context) {
                self.session.open(Some(Input {
                    path: name.into(),
                    with_options: self.effects_take_options,
                    ..Input::default()
                }));
            }
            self.show_notice(context, context.content_rect());
        }
        dialogs::show(context, &mut self.dialog, &mut self.session);
        self.retitle(context);
        // What was done in this pass starts being drawn now, not after the next event.
        self.session.start_what_is_due();
        if self.session.drawing_for().is_some() || self.session.export_progress().is_some() {
            context.request_repaint_after(PROGRESS);
        } else if self.session.is_running() {
            context.request_repaint();
        }
    }
}
