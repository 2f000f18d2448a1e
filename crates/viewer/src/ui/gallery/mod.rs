//! The page for choosing what to open: a game's shaders, or the built-in effects.

mod card;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use eframe::egui::{
    Button, CentralPanel, CollapsingHeader, Context, Frame, Label, Margin, RichText, ScrollArea,
    TextEdit, TopBottomPanel, Ui, WidgetType, vec2,
};
use shadewright_core::live::Input;
use shadewright_core::{RendererOptions, SceneOptions};
use shadewright_source::counted;

use self::card::Thumbnail;
use super::open::OpenMenu;
use super::textures::SAMPLING;
use super::widgets::{self, Chequer, faint};
use crate::model::shelf::{Item, Shelf};
use crate::model::{Wake, gist};
use crate::theme;

const NARROWEST_CARD: f32 = 225.0;
const GAP: f32 = 14.0;
/// Past this many, those out of sight are let go.
const MOST_THUMBNAILS: usize = 300;

pub enum Choice {
    Open(Box<Input>),
    /// To what was open before.
    Back,
}

pub struct Gallery {
    shelf: Shelf,
    /// The game, even while the effects are shown.
    game: Option<PathBuf>,
    /// How whatever is chosen is opened.
    options: SceneOptions,
    thumbnails: HashMap<PathBuf, Thumbnail>,
    /// Those that were drawn from the files as they are now.
    fresh: HashSet<PathBuf>,
    /// Whether the files may have been edited since they were read.
    is_stale: bool,
    search: String,
    chequer: Chequer,
}

impl Gallery {
    pub fn new(options: SceneOptions, cpu: RendererOptions, wake: Wake) -> Self {
        Self {
            shelf: Shelf::new(cpu, wake),
            game: None,
            options,
            thumbnails: HashMap::new(),
            fresh: HashSet::new(),
            is_stale: true,
            search: String::new(),
            chequer: Chequer::default(),
        }
    }

    pub fn open_game(&mut self, game: PathBuf) {
        self.game = Some(game.clone());
        self.stock(Some(game));
    }

    /// The game that is shown.
    pub fn game(&self) -> Option<&Path> {
        self.shelf.game.as_deref()
    }

    /// Has everything read again when the page is next shown.
    pub fn outdate(&mut self) {
        self.shelf.rest();
        self.is_stale = true;
    }

    fn stock(&mut self, game: Option<PathBuf>) {
        if game != self.shelf.game {
            self.search.clear();
        }
        self.shelf.stock(game, &self.options);
        self.fresh.clear();
        self.is_stale = false;
    }

    #[cfg(test)]
    pub fn thumbnail(&self, input: &Path) -> Option<&Thumbnail> {
        self.fresh.get(input).and(self.thumbnails.get(input))
    }

    pub fn show(
        &mut self,
        context: &Context,
        open: &mut OpenMenu,
        can_go_back: bool,
    ) -> Option<Choice> {
        if self.is_stale {
            self.stock(self.shelf.game.clone());
        }
        if let Some((input, drawn)) = self.shelf.update() {
            let load = |image| context.load_texture("thumbnail", image, SAMPLING);
            let thumbnail = drawn.map(load).map_err(|it| gist(&it).to_owned());
            self.thumbnails.insert(input.clone(), thumbnail);
            self.fresh.insert(input);
        }
        let page = |top, bottom| {
            let margin = Margin {
                top,
                bottom,
                ..Margin::symmetric(28, 0)
            };
            Frame::NONE.fill(theme::BACKDROP).inner_margin(margin)
        };
        let heading = TopBottomPanel::top("gallery").frame(page(18, 12));
        let goes_back = (heading.show_separator_line(false))
            .show(context, |ui| self.heading(ui, open, can_go_back));
        if !self.shelf.left_out.is_empty() {
            let panel = TopBottomPanel::bottom("left out").frame(page(8, 8));
            panel.show(context, |ui| left_out(ui, &self.shelf.left_out));
        }
        let cards = CentralPanel::default().frame(page(2, 0));
        let chosen = cards.show(context, |ui| self.cards(ui)).inner;
        let open = |path| {
            let options = self.options.clone();
            Choice::Open(Box::new(Input { path, options }))
        };
        chosen.map(open).or(goes_back.inner.then_some(Choice::Back))
    }

    /// Says whether Back was clicked.
    fn heading(&mut self, ui: &mut Ui, open: &mut OpenMenu, can_go_back: bool) -> bool {
        let row = ui.horizontal(|ui| {
            open.button(ui, false);
            let goes_back = can_go_back && ui.button("Back").clicked();
            let Some(game) = self.shelf.game.clone() else {
                ui.label(RichText::new("Shadewright").heading().strong());
                ui.weak("Choose an effect, or open a shader or a game of your own.");
                if let Some(game) = self.game.clone()
                    && widgets::from_right(ui, |ui| ui.button(name_of(&game)).clicked())
                {
                    self.stock(Some(game));
                }
                return goes_back;
            };
            ui.label(RichText::new(name_of(&game)).heading().strong());
            match (&self.shelf.error, self.shelf.items.len()) {
                (Some(error), _) => ui.colored_label(theme::ERROR, gist(error)),
                (None, 0) if self.shelf.is_listing() => ui.weak("Reading…"),
                (None, 0) => ui.weak("No shader here can be drawn."),
                (None, count) => ui.weak(counted(count, "shader")),
            };
            widgets::from_right(ui, |ui| {
                if widgets::button(ui, Button::new("Effects"), "The built-in effects") {
                    self.stock(None);
                }
                let field = TextEdit::singleline(&mut self.search).hint_text("Search");
                let field = ui.add(field.desired_width(180.0).background_color(theme::PANEL));
                widgets::named(field, WidgetType::TextEdit, "Search");
            });
            goes_back
        });
        row.inner
    }

    /// Only the rows in sight are laid out and drawn, so a game may have thousands.
    fn cards(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let search = self.search.trim().to_lowercase();
        let is_found = |it: &&Item| {
            let mut texts = [&it.name, &it.about].into_iter();
            search.is_empty() || texts.any(|text| text.to_lowercase().contains(&search))
        };
        let items = Vec::from_iter(self.shelf.items.iter().filter(is_found));
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        // Less the scroll bar.
        let room = ui.available_width() + GAP - 12.0;
        let across = ((room / (NARROWEST_CARD + GAP)) as usize).clamp(1, 8);
        let width = (room / across as f32 - GAP).floor();
        let (mut chosen, mut seen) = (None, Vec::new());
        let area = ScrollArea::vertical()
            .auto_shrink(false)
            .id_salt(&self.shelf.game);
        let rows = items.len().div_ceil(across);
        area.show_rows(ui, card::size(width).y, rows, |ui, rows| {
            for row in items.chunks(across).take(rows.end).skip(rows.start) {
                ui.horizontal(|ui| {
                    for item in row {
                        let thumbnail = self.thumbnails.get(&item.input);
                        if card::show(ui, item, thumbnail, &mut self.chequer, width).clicked() {
                            chosen = Some(item.input.clone());
                        }
                        seen.push(item.input.clone());
                    }
                });
            }
        });
        if self.thumbnails.len() > MOST_THUMBNAILS {
            self.thumbnails.retain(|input, _| seen.contains(input));
            self.fresh.retain(|input| seen.contains(input));
        }
        if let Some(next) = seen.iter().find(|it| !self.fresh.contains(*it)) {
            self.shelf.paint(next);
        }
        chosen
    }
}

/// That of its folder, unless it is named by a file of its own name.
fn name_of(game: &Path) -> String {
    let whole = std::fs::canonicalize(game).unwrap_or(game.into());
    let folder = whole.parent().filter(|_| whole.ends_with("project.godot"));
    let name = folder.unwrap_or(&whole).file_name().unwrap_or_default();
    name.to_string_lossy().into()
}

fn left_out(ui: &mut Ui, lines: &[String]) {
    let title = format!("{} not shown", counted(lines.len(), "thing"));
    let list = CollapsingHeader::new(faint(title)).id_salt("left out");
    list.show_unindented(ui, |ui| {
        let area = ScrollArea::vertical()
            .max_height(180.0)
            .min_scrolled_height(180.0);
        area.auto_shrink([false, true]).show(ui, |ui| {
            for line in lines {
                ui.add(Label::new(faint(line)).selectable(true));
            }
        });
    });
}
