//! What the gallery shows: a game's materials or the built-in effects, drawn as they come into sight.

use std::path::{Path, PathBuf};

use eframe::egui::ColorImage;
use shadewright_core::live::Thumbnails;
use shadewright_core::{Effect, Error, Game, GameMaterial, RendererOptions, SceneOptions};

use super::Wake;
use super::picture::colour_image;
use super::worker::Worker;

/// One thing that can be opened.
#[derive(Clone)]
pub struct Item {
    pub input: PathBuf,
    pub name: String,
    /// What it shows, or where it is.
    pub about: String,
}

pub struct Shelf {
    /// `None` for the built-in effects.
    pub game: Option<PathBuf>,
    pub items: Vec<Item>,
    /// A line for each thing that was seen and cannot be drawn.
    pub left_out: Vec<String>,
    /// Why the game could not be read.
    pub error: Option<Error>,
    thumbnails: Thumbnails,
    lister: Worker<(Thumbnails, PathBuf), Game>,
    painter: Worker<(Thumbnails, PathBuf), ColorImage>,
    /// The input that `painter` is at.
    painting: PathBuf,
}

impl Shelf {
    pub fn new(cpu: RendererOptions, wake: Wake) -> Self {
        let paint = move |(thumbnails, input): (Thumbnails, PathBuf), cancel: &_| {
            let mut renderer = cpu.clone().cancel(Clone::clone(cancel)).start()?;
            Ok(colour_image(&thumbnails.draw(&mut renderer, &input)?))
        };
        let list = |(thumbnails, game): (Thumbnails, PathBuf), _: &_| thumbnails.list(&game);
        Self {
            game: None,
            items: Vec::new(),
            left_out: Vec::new(),
            error: None,
            thumbnails: Thumbnails::new(SceneOptions::new()),
            lister: Worker::new(wake.clone(), list),
            painter: Worker::new(wake, paint),
            painting: PathBuf::new(),
        }
    }

    /// Reads it afresh. The same game's items stay until that is done.
    pub fn stock(&mut self, game: Option<PathBuf>, options: &SceneOptions) {
        self.painter.cancel();
        self.lister.cancel();
        if game != self.game {
            (self.items, self.left_out) = Default::default();
        }
        match &game {
            Some(game) => {
                self.thumbnails = Thumbnails::new(options.clone());
                self.lister.start((self.thumbnails.clone(), game.clone()));
            }
            None => {
                self.thumbnails = Thumbnails::new(SceneOptions::new().size(480, 270));
                self.items = Effect::all().map(Item::of_effect).collect();
            }
        }
        (self.game, self.error) = (game, None);
    }

    pub fn is_listing(&self) -> bool {
        self.lister.is_busy()
    }

    /// Takes what its threads have finished, and gives a thumbnail if that is one.
    pub fn update(&mut self) -> Option<(PathBuf, Result<ColorImage, Error>)> {
        match self.lister.take() {
            Some(Ok(game)) => self.take_listing(&game),
            Some(Err(error)) => (self.items, self.error) = (Vec::new(), Some(error)),
            None => {}
        }
        Some((self.painting.clone(), self.painter.take()?))
    }

    /// Starts on its thumbnail, unless another is being drawn.
    pub fn paint(&mut self, input: &Path) {
        if !self.painter.is_busy() {
            self.painting = input.into();
            self.painter.start((self.thumbnails.clone(), input.into()));
        }
    }

    /// Leaves the processor to what has been opened.
    pub fn rest(&mut self) {
        self.painter.cancel();
    }

    fn take_listing(&mut self, game: &Game) {
        let named = self.game.as_deref().unwrap_or(Path::new(""));
        let folder = if named.is_file() {
            named.parent()
        } else {
            Some(named)
        };
        let place = |material: &GameMaterial| {
            let inside = folder.and_then(|it| material.input.strip_prefix(it).ok());
            inside.unwrap_or(&material.input).display().to_string()
        };
        (self.items, self.left_out) = Default::default();
        for material in &game.materials {
            match &material.unsupported {
                Some(reason) => self.left_out.push(format!("{}: {reason}", place(material))),
                None => self.items.push(Item {
                    input: material.input.clone(),
                    name: material.name.clone(),
                    about: place(material),
                }),
            }
        }
        self.left_out
            .extend(game.messages.iter().map(|it| match &it.place {
                Some(place) => format!("{}:{}: {}", place.file, place.line, it.text),
                None => it.text.clone(),
            }));
    }
}

impl Item {
    fn of_effect(effect: Effect) -> Self {
        Self {
            input: effect.name().into(),
            name: effect.name().into(),
            about: effect.summary().into(),
        }
    }
}
