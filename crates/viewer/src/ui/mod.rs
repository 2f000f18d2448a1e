//! The window's contents.

mod canvas;
mod dialogs;
mod form;
pub mod fractal;
mod gallery;
mod input;
mod keys;
mod legend;
mod notices;
mod open;
mod parameters;
mod source;
mod textures;
mod toolbar;
mod transport;
mod viewport;
mod widgets;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{
    self, CentralPanel, Context, Frame, Key, Modifiers, Popup, Rangef, RichText, SidePanel,
    TopBottomPanel, ViewportCommand,
};
use eframe::egui_wgpu::RenderState;
use shadewright_core::SceneOptions;
use shadewright_core::live::{self, Input, LaunchOptions};

use self::canvas::Canvas;
use self::dialogs::{Dialog, Exit};
use self::gallery::{Choice, Gallery};
use self::notices::Notices;
use self::open::{IMAGES, OpenMenu, Wanted};
use self::source::SourcePanel;
use self::textures::Textures;
use crate::model::backends::Backends;
use crate::model::notice::Notice;
use crate::model::recent::Recent;
use crate::model::{Session, Wake};
use crate::theme;
use crate::window::Page;

pub struct Viewer {
    pub session: Session,
    textures: Textures,
    canvas: Canvas,
    source: SourcePanel,
    pub gallery: Gallery,
    /// What was open before the gallery.
    last_input: Option<Input>,
    dialog: Option<Dialog>,
    open: OpenMenu,
    /// How much of the window the source takes, once its edge has been dragged.
    source_share: Option<f32>,
    notices: Notices,
    title: String,
    /// Whether a widget had the keyboard when the last pass ended.
    had_focus: bool,
}

impl Viewer {
    pub fn new(
        launch: &LaunchOptions,
        recent: Recent,
        context: &Context,
        graphics: Option<&RenderState>,
    ) -> Self {
        let context = context.clone();
        // With no delay at all, egui would draw the window twice.
        let wake: Wake = Arc::new(move || context.request_repaint_after(Duration::from_nanos(1)));
        let backends = Backends::new(launch, graphics);
        // The command line's, unless those are for an input of their own.
        let options = match launch.input {
            Some(_) => SceneOptions::new(),
            None => launch.options.clone(),
        };
        let mut gallery = Gallery::new(options, backends.cpu.clone(), wake.clone());
        let home = launch.input.as_deref().and_then(live::game_of);
        if let Some(game) = launch.game.clone().or(home) {
            gallery.open_game(game);
        }
        let mut viewer = Self {
            session: Session::new(launch, backends, wake),
            textures: Textures::new(graphics.cloned()),
            canvas: Canvas::default(),
            source: SourcePanel::default(),
            gallery,
            last_input: None,
            dialog: None,
            open: OpenMenu::new(recent),
            source_share: None,
            notices: Notices::default(),
            title: String::new(),
            had_focus: false,
        };
        if let Some(path) = launch.game.as_ref().or(launch.input.as_ref()) {
            viewer.remember(path);
        }
        viewer
    }

    /// What was dropped on the window, or chosen from its menu.
    fn open(&mut self, context: &Context, path: PathBuf) {
        let extension = path.extension().unwrap_or_default();
        if IMAGES.iter().any(|it| extension.eq_ignore_ascii_case(it)) {
            return self.session.apply_to(path);
        }
        self.remember(&path);
        let exit = if live::is_game(&SceneOptions::new(), &path) {
            self.gallery.open_game(path);
            Exit::Gallery
        } else {
            if let Some(game) = live::game_of(&path) {
                self.gallery.open_game(game);
            }
            Exit::Open(path)
        };
        self.dialog = exit.take_or_ask(context, &mut self.session);
    }

    fn remember(&mut self, input: &Path) {
        if let Err(error) = self.open.recent.add(input) {
            self.session.say(Notice::from(&error));
        }
    }

    /// Says whether keys that are left are for shortcuts.
    fn take_input(&mut self, context: &Context) -> bool {
        if context.input(|input| input.viewport().close_requested())
            && let Some(question) = Exit::Close.question(&self.session)
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(question);
        }
        if let Some(path) = input::dropped_file(context).or_else(|| self.open.take()) {
            self.open(context, path);
        }
        let pressed = |modifiers, key| input::pressed(context, modifiers, key);
        if pressed(Modifiers::NONE, Key::F5) {
            self.session.reload();
            self.gallery.outdate();
        }
        if self.dialog.is_some() || self.open.is_typing() {
            return false;
        }
        if pressed(open::SHORTCUT.modifiers, open::SHORTCUT.logical_key) {
            self.open.ask(context, Wanted::File);
        }
        if pressed(Modifiers::COMMAND, Key::S) {
            self.save();
        }
        if pressed(Modifiers::COMMAND, Key::E) {
            self.dialog = Dialog::export(&mut self.session);
        }
        let is_for_shader = self.session.follows().keyboard && self.canvas.is_hovered();
        keys::feed(context, &mut self.session, is_for_shader);
        // Escape has already taken the focus from a field by now, and is not to do two things.
        let is_typing = self.had_focus || Popup::is_any_open(context);
        if is_for_shader || is_typing {
            return false;
        }
        transport::shortcuts(context, &mut self.session);
        self.canvas.shortcuts(context);
        if pressed(Modifiers::NONE, Key::Escape) {
            self.source.back_out(&mut self.session);
        }
        if pressed(Modifiers::NONE, Key::S) {
            self.source.toggle(&mut self.session);
        }
        true
    }

    fn save(&mut self) {
        self.dialog = Dialog::save_copy(&self.session);
        if self.session.controls().is_edited() {
            self.session.save();
        }
    }

    fn workbench(&mut self, context: &Context, has_keys: bool) {
        self.source.keep_up(&mut self.session);
        TopBottomPanel::top("toolbar")
            .frame(theme::panel())
            .show(context, |ui| {
                toolbar::show(
                    ui,
                    &mut self.session,
                    &mut self.canvas,
                    &mut self.source,
                    &mut self.dialog,
                    &mut self.open,
                );
            });
        if self.side_panel(context, has_keys) {
            self.save();
        }
        TopBottomPanel::bottom("transport")
            .frame(theme::panel())
            .show(context, |ui| transport::show(ui, &mut self.session));
        let area = CentralPanel::default().frame(Frame::NONE.fill(theme::BACKDROP));
        let area = area.show(context, |ui| {
            self.canvas.show(
                ui,
                &mut self.session,
                &mut self.textures,
                self.source.is_open,
            );
        });
        self.show_notice(context, area.response.rect);
    }

    /// Says whether saving was asked for.
    fn side_panel(&mut self, context: &Context, has_keys: bool) -> bool {
        if self.source.is_open {
            return self.source_panel(context, has_keys);
        }
        let (session, width) = (&mut self.session, context.content_rect().width());
        let panel = SidePanel::right("controls").frame(theme::panel());
        let shown = panel
            .default_width(290.0)
            .width_range(230.0..=(0.5 * width).max(230.0))
            .show(context, |ui| {
                let header = ui.horizontal(|ui| {
                    ui.label(RichText::new("Controls").strong());
                    parameters::buttons(ui, session)
                });
                ui.add_space(2.0);
                parameters::show(ui, session);
                header.inner
            });
        shown.inner
    }

    /// It keeps its share of the window, and so widens again after that has been narrow.
    fn source_panel(&mut self, context: &Context, has_keys: bool) -> bool {
        let window = context.content_rect().width();
        let range = Rangef::new(380.0, (window - 400.0).max(380.0));
        let usual = (0.48 * window).min(860.0);
        let width = range.clamp(self.source_share.map_or(usual, |share| share * window));
        let panel = SidePanel::right("source").frame(Frame::NONE.fill(theme::PANEL));
        let may_be_dragged = context.dragged_id().is_some();
        let panel = match may_be_dragged {
            true => panel.default_width(width).width_range(range),
            false => panel.exact_width(width),
        };
        let shown = panel.show(context, |ui| {
            self.source.show(ui, &mut self.session, has_keys)
        });
        let dragged_to = shown.response.rect.width();
        if may_be_dragged && (dragged_to - width).abs() > 1.0 {
            self.source_share = Some(dragged_to / window);
        }
        shown.inner
    }

    fn show_gallery(&mut self, context: &Context) {
        match (self.gallery).show(context, &mut self.open, self.last_input.is_some()) {
            Some(Choice::Open(input)) => self.session.open(Some(*input)),
            Some(Choice::Back) => self.session.open(self.last_input.take()),
            None => {}
        }
        self.show_notice(context, context.content_rect());
    }

    fn show_notice(&mut self, context: &Context, over: egui::Rect) {
        self.notices.show(context, over, self.session.take_notice());
    }

    fn retitle(&mut self, context: &Context) {
        let shown = self.session.input().map(|it| it.path.as_path());
        let title = match shown.or(self.gallery.game()) {
            Some(path) => format!("{} - Shadewright", path.display()),
            None => "Shadewright".into(),
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
            self.canvas.fit();
        }
    }
}

impl Page for Viewer {
    fn show(&mut self, context: &Context) {
        let has_keys = self.take_input(context);
        let is_minimised = context.input(|input| input.viewport().minimized == Some(true));
        self.session.set_hidden(is_minimised);
        self.session.update(Instant::now());
        if let Some(input) = self.session.input() {
            self.last_input = Some(input.clone());
            self.gallery.outdate();
            self.workbench(context, has_keys);
        } else {
            self.show_gallery(context);
        }
        form::modal(context, &mut self.dialog, |ui, dialog| {
            dialog.ask(ui, &mut self.session)
        });
        self.open.show_dialog(context);
        self.retitle(context);
        // What was done in this pass starts being drawn now, not after the next event.
        self.session.start_what_is_due();
        // While a slider is held, the machine is better spent on the picture.
        if !context.input(|input| input.pointer.any_down()) {
            self.session.check();
        }
        self.had_focus = context.memory(|memory| memory.focused().is_some());
        // No event says that a window is minimised no longer.
        if self.session.is_busy() || is_minimised {
            context.request_repaint_after(widgets::PROGRESS);
        } else if self.session.wants_next_frame() {
            context.request_repaint();
        }
    }
}
