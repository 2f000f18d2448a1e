//! A shader with no scene: one draw, with its inputs guessed.

mod alpha;
mod flatness;
mod geometry;
mod given;
mod guess;
pub(crate) mod keys;
pub(crate) mod names;
mod pictures;
pub(crate) mod reads;
mod stand_ins;
mod uniforms;

use std::sync::Arc;

use shadewright_engines::{self as engines, Engine, Stages, Target};
use shadewright_frame::{Blend, Factor};
use shadewright_source::{Error, Files};

pub(crate) use self::geometry::point_cloud;
pub(crate) use self::given::Given;
pub use self::pictures::{SAMPLE_FETCHER, built_in_picture};
use self::reads::Reads;
use crate::error::unplaced;
use crate::model::{DEFAULT_SIZE, Draw, Material};
use crate::{Alpha, Options, Scene};

/// A bare shader's draw in the making.
struct Guesser<'a> {
    files: &'a dyn Files,
    options: &'a Options,
    given: &'a Given<'a>,
    material: Material,
    reads: Reads,
    /// Whether the main picture was guessed to be the sprite.
    shows_sprite: bool,
    notes: Vec<String>,
}

/// The caller applies `set`, `filter`, `wrap`, `alpha`, `output`, `format` and `oversample`.
pub(crate) fn open(
    files: &dyn Files,
    stages: &Stages,
    options: &Options,
    given: &Given<'_>,
) -> Result<Scene, Error> {
    let engine = options
        .engine
        .map_or_else(|| Engine::recognise_among(files, stages), Ok)?;
    let compiling = engines::Options {
        defines: options.defines.clone(),
        include_dirs: options.include_dirs.clone(),
        lights: geometry::light_counts(given.lights.as_deref()),
        dimensions: given.dimensions.clone(),
        guess_varying: Some(names::varying_role),
        platform: options.platform,
        ..engines::Options::default()
    };
    let compiled = Arc::new(engine.compile(files, stages, &compiling)?);
    let mut guesser = Guesser {
        files,
        options,
        given,
        reads: Reads::of(&compiled),
        material: Material::new(compiled),
        shows_sprite: false,
        notes: Vec::new(),
    };
    if options.engine.is_none() {
        guesser
            .notes
            .push(format!("read as {} (--engine {engine})", engine.title()));
    }
    let image = guesser.bind_pictures().map_err(unplaced)?;
    let own_size = image.as_ref().map_or(DEFAULT_SIZE, |image| image.size());
    let size = options.size.unwrap_or(own_size);
    guesser.feed_attributes();
    let geometry = guesser.choose_geometry().map_err(unplaced)?;
    let lights = (given.lights.clone()).unwrap_or_else(|| geometry::lights(engine, &geometry));
    guesser.bind_uniforms(size, &geometry);
    guesser.note_unread();
    let is_drawn = given.drawing.is_some_and(|it| it.place.is_some());
    let asked = guesser.material.compiled.blend(Target::Surface);
    let covers = |blend: Blend| blend.colour.destination == Factor::OneMinusSourceAlpha;
    if !is_drawn && asked.is_some_and(|blend| blend != Blend::REPLACE && !covers(blend)) {
        let note = "drawn without its `render_mode`'s blending, which needs a scene";
        guesser.notes.push(note.into());
    }
    let keeps_alpha = guesser.keeps_alpha(
        guesser.shows_sprite && !engine.conventions().ignores_alpha
            || image.is_some_and(|image| pictures::has_transparency(&image)),
    );
    let draw = Draw {
        is_centred: guesser.material.compiled.sees_local_positions(),
        ..Draw::new(guesser.material, geometry)
    };
    Ok(Scene {
        alpha: if keeps_alpha {
            Alpha::Keep
        } else {
            Alpha::Opaque
        },
        lights,
        own_size,
        notes: guesser.notes,
        ..Scene::of(size, draw)
    })
}
