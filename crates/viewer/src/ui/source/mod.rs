//! The panel of source: a pixel's values beside its lines, and `check`'s findings under them.

mod code;
mod colours;
mod listing;
mod stepper;
mod values;

use std::sync::Arc;

use eframe::egui::{
    Button, ComboBox, Frame, Label, Margin, RichText, ScrollArea, Sense, TopBottomPanel, Ui,
    WidgetType,
};
use shadewright_core::debug::Show;
use shadewright_core::live::{Cursor, TraceIndex};

use self::code::Code;
use self::listing::{Listing, short_name};
use self::stepper::Move;
use super::parameters;
use super::widgets::{self, faint};
use crate::model::Session;
use crate::model::inspector::SurfacePixel;
use crate::theme;
use shadewright_core::live::LoadedScene;
use shadewright_core::{Message, Place};

/// What is under the code.
#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Controls,
    Variables,
    Findings,
}

#[derive(Default)]
pub struct SourcePanel {
    pub is_open: bool,
    tab: Tab,
    /// What the listings were made from.
    scene: Option<Arc<LoadedScene>>,
    listings: Vec<Listing>,
    shown: usize,
    /// A line of the shown listing to bring into view.
    reveal: Option<u32>,
    spot: Option<SurfacePixel>,
    /// `None` is the likeliest.
    fragment: Option<usize>,
    step: usize,
    /// Where the cursor was when it was last brought into view.
    followed: Option<(String, u32)>,
}

impl SourcePanel {
    pub fn toggle(&mut self, session: &mut Session) {
        self.is_open = !self.is_open;
        session.inspect(|query| *query = Default::default());
    }

    /// Puts away the map, or else the pixel, or else the panel.
    pub fn back_out(&mut self, session: &mut Session) {
        let mut had_query = false;
        session.inspect(|it| had_query = it.show.take().is_some() || it.spot.take().is_some());
        self.is_open &= had_query;
    }

    pub fn open_at_findings(&mut self, findings: &[Message]) {
        (self.is_open, self.tab) = (true, Tab::Findings);
        self.followed = None;
        if let Some(Place { file, line, .. }) =
            findings.iter().find_map(|finding| finding.place.as_ref())
        {
            self.go_to(file, *line);
        }
    }

    /// Takes the texts of the scene that is shown.
    pub fn keep_up(&mut self, session: &mut Session) {
        let scene = session.loaded().cloned();
        if self.scene.as_ref().map(Arc::as_ptr) != scene.as_ref().map(Arc::as_ptr) {
            let file = self.listings.get(self.shown).map(|it| it.file.clone());
            let texts = scene.iter().flat_map(|scene| scene.shader_texts());
            let old = std::mem::replace(&mut self.listings, texts.map(Listing::of).collect());
            self.follow_mapped_line(&old, session);
            let is_same = |it: &Listing| Some(&it.file) == file.as_ref();
            if !self.listings.get(self.shown).is_some_and(is_same) {
                self.shown = self.listings.iter().position(is_same).unwrap_or(0);
            }
            self.scene = scene;
        }
        let spot = &session.inspector().query().spot;
        if self.spot != *spot {
            (self.spot, self.fragment, self.step) = (spot.clone(), None, usize::MAX);
            self.is_open |= spot.is_some();
            self.followed.take_if(|_| spot.is_none());
        }
    }

    /// Keeps the map on its line when an edit has moved that up or down.
    fn follow_mapped_line(&self, old: &[Listing], session: &mut Session) -> Option<()> {
        let mut show = session.inspector().query().show.clone()?;
        let Show::Value {
            file: Some(file),
            line,
            ..
        } = &mut show
        else {
            return None;
        };
        let text = old.iter().find_map(|it| it.text_at(file, *line))?;
        let own = self.listings.iter().filter(|it| it.file == *file);
        let numbered = own.flat_map(|it| (it.first_line..).zip(&it.lines));
        let places = numbered.filter(|(_, it)| it.text == text).map(|it| it.0);
        *line = places
            .min_by_key(|it| it.abs_diff(*line))
            .filter(|it| it != line)?;
        session.inspect(|query| query.show = Some(show));
        Some(())
    }

    fn go_to(&mut self, file: &str, line: u32) {
        if let Some(index) = self.listings.iter().position(|it| it.holds(file, line)) {
            (self.shown, self.reveal) = (index, Some(line));
        }
    }

    fn cursor<'a>(&self, traced: &'a TraceIndex) -> Option<Cursor<'a>> {
        traced.at(self.fragment.unwrap_or(traced.likeliest()), self.step)
    }

    /// Says whether saving was asked for.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, has_keys: bool) -> bool {
        let answer = session.inspector().answer().traced.clone();
        let cursor = answer
            .iter()
            .flatten()
            .find_map(|traced| self.cursor(traced));
        let place = cursor
            .and_then(Cursor::place)
            .map(|(file, line)| (file.to_owned(), line));
        if let Some((file, line)) = place.filter(|place| self.followed.as_ref() != Some(place)) {
            self.go_to(&file, line);
            self.followed = Some((file, line));
        }

        let margin = |top, bottom| {
            Frame::NONE.inner_margin(Margin {
                left: 12,
                right: 12,
                top,
                bottom,
            })
        };
        let lower = TopBottomPanel::bottom("under the code")
            .resizable(true)
            .frame(margin(7, 4));
        let lower = lower
            .default_height(190.0)
            .height_range(40.0..=0.6 * ui.available_height());
        let wants_save = lower
            .show_inside(ui, |ui| self.show_tabs(ui, session, cursor))
            .inner;
        let mut chosen = cursor
            .filter(|_| has_keys)
            .and_then(|it| stepper::shortcuts(ui.ctx(), it));
        margin(7, 2).show(ui, |ui| {
            ui.horizontal(|ui| self.show_header(ui, session));
            if let Some(spot) = &self.spot {
                chosen = stepper::show(ui, spot, answer.as_ref(), cursor).or(chosen.take());
            }
        });
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0.0, theme::CODE);
        self.show_code(ui, session, cursor);

        match chosen {
            Some(Move::Fragment(number)) => (self.fragment, self.step) = (Some(number), usize::MAX),
            Some(Move::Step(step)) => self.step = step,
            Some(Move::Close) => session.inspect(|query| query.spot = None),
            None => return wants_save,
        }
        ui.ctx().request_repaint();
        wants_save
    }

    fn show_header(&mut self, ui: &mut Ui, session: &mut Session) {
        match &self.listings[..] {
            [] => drop(ui.label("It has no shader of its own")),
            [only] => drop(
                ui.label(RichText::new(only.title()).strong())
                    .on_hover_text(&only.file),
            ),
            all => {
                let menu = ComboBox::from_id_salt("file").width(0.0);
                let menu = menu.show_index(ui, &mut self.shown, all.len(), |at| all[at].title());
                widgets::named(menu, WidgetType::ComboBox, "File");
            }
        }
        widgets::from_right(ui, |ui| {
            let is_on = session.inspector().query().show == Some(Show::Cost);
            let cost = Button::new("Cost").selected(is_on);
            if widgets::button(ui, cost, "A heat map of the work that each pixel takes") {
                session.inspect(|query| query.show = (!is_on).then_some(Show::Cost));
            }
            let advice = match self.spot {
                Some(_) => "Click a line to see its value everywhere",
                None => "Click a pixel to trace it, or a line to see its value",
            };
            widgets::line(ui, faint(advice));
        });
    }

    fn show_code(&mut self, ui: &mut Ui, session: &mut Session, cursor: Option<Cursor>) {
        let Some(listing) = self.listings.get(self.shown) else {
            return;
        };
        let mapped = match &session.inspector().query().show {
            Some(Show::Value { file, line, .. }) if file.as_ref() == Some(&listing.file) => {
                Some(*line)
            }
            _ => None,
        };
        let code = Code {
            listing,
            cursor,
            findings: session.findings().unwrap_or_default(),
            mapped,
            reveal: self.reveal.take(),
        };
        if let Some(line) = code.show(ui) {
            let file = Some(listing.file.clone());
            let show = Show::Value {
                expression: None,
                file,
                line,
            };
            session.inspect(|query| query.show = (mapped != Some(line)).then_some(show));
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui, session: &mut Session, cursor: Option<Cursor>) -> bool {
        let mut wants_save = false;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.tab, Tab::Controls, "Controls");
            ui.selectable_value(&mut self.tab, Tab::Variables, "Variables");
            ui.selectable_value(&mut self.tab, Tab::Findings, "Findings");
            wants_save = self.tab == Tab::Controls && parameters::buttons(ui, session);
        });
        match (self.tab, cursor) {
            (Tab::Controls, _) => parameters::show(ui, session),
            (Tab::Variables, Some(Cursor { fragment, step, .. })) => {
                values::table(ui, &fragment.variables(step))
            }
            (Tab::Variables, None) => drop(ui.label(faint("Click a pixel of the picture."))),
            (Tab::Findings, _) => self.show_findings(ui, session.findings()),
        }
        // The panel is as tall as what it holds.
        ui.take_available_space();
        wants_save
    }

    fn show_findings(&mut self, ui: &mut Ui, findings: Option<&[Message]>) {
        let findings = match findings {
            None => return drop(ui.label(faint("Checking…"))),
            Some([]) => {
                return drop(ui.label(faint("Nothing was found that breaks on another device.")));
            }
            Some(findings) => findings,
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for finding in findings {
                let place = finding.place.as_ref();
                let at = place.map(|at| format!("{}:{}  ", short_name(&at.file), at.line));
                let text = RichText::new(at.unwrap_or_default() + &finding.text);
                let text = text.color(widgets::colour_of(finding.severity));
                if ui.add(Label::new(text).sense(Sense::click())).clicked()
                    && let Some(Place { file, line, .. }) = place
                {
                    self.go_to(file, *line);
                }
                ui.add_space(-4.0);
                ui.add(Label::new(faint(widgets::details(finding))).selectable(true));
            }
        });
    }
}
