//! A frame whose draws can be followed back to the scene, for looking inside their shaders.

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::Frame;
use shadewright_source::{Error, Location};

use super::Builder;
use crate::model::{Draw, Figure, Geometry};
use crate::{Guessed, Moment, Scene};

/// What [`Scene::unbatched`] makes.
#[derive(Clone, Debug)]
pub struct UnbatchedFrame {
    /// It draws the same as [`Scene::frame`], but no two of the scene's draws share a batch.
    pub frame: Frame,
    /// By pass, and then by that pass's draw in `frame`.
    pub origins: Vec<Vec<Arc<DrawOrigin>>>,
}

/// One of a scene's draws.
#[derive(Debug)]
pub struct DrawOrigin {
    /// Its place among the scene's draws in its pass.
    pub index: usize,
    /// What it draws, such as "the sprite hero.png".
    pub label: String,
    /// Where a scene file describes it.
    pub place: Option<Location>,
    /// Its shader.
    pub compiled: Arc<Compiled>,
    /// What each sampler is bound to.
    pub pictures: Vec<Option<String>>,
    /// For a picture on a page: its sampler, then its least `u` and `v` and its greatest.
    pub page: Option<(u32, [f32; 4])>,
    /// The inputs that were made up.
    pub guessed: Vec<Guessed>,
    /// Whether it is sure to cover its target.
    pub covers: bool,
}

impl Scene {
    /// That moment's frame, with one sample a pixel.
    pub fn unbatched(&self, moment: &Moment) -> Result<UnbatchedFrame, Error> {
        if self.oversample != 1 {
            let mut plain = self.clone();
            plain.oversample = 1;
            for material in plain.materials_mut() {
                material.shader = material.compiled.shader.clone();
            }
            return plain.unbatched(moment);
        }
        let mut origins = vec![Vec::new(); self.passes.len()];
        let frame = self.build(moment, |builder, [pass, index], draw, draws| {
            draws.append(&mut builder.batches.take());
            origins[pass].resize(draws.len(), Arc::new(builder.origin(index, draw)));
        })?;
        Ok(UnbatchedFrame { frame, origins })
    }
}

impl Builder<'_> {
    fn origin(&self, index: usize, draw: &Draw) -> DrawOrigin {
        let material = &draw.material;
        let label = match &draw.geometry {
            Geometry::Cover => "a quad over the whole picture".into(),
            Geometry::Solid(_) => "a mesh".into(),
            Geometry::Flat(flat) => match &flat.figure {
                Figure::Shape { .. } => "a shape".into(),
                Figure::Sprite { picture, .. } => format!("the sprite {}", picture.label),
                Figure::Tiles { picture, .. } => format!("tiles of {}", picture.label),
            },
        };
        let is_on_page = draw.geometry.picture().is_some_and(|it| it.cell.is_some());
        let sampler = material.compiled.main_sampler.filter(|_| is_on_page);
        let [left, top, right, bottom] = self.drawn_texture(draw).1;
        let bounds = [left, top.min(bottom), right, top.max(bottom)];
        let pictures = material.textures.iter();
        DrawOrigin {
            index,
            label,
            place: draw.span.map(|span| self.scene.sources.location(span)),
            compiled: material.compiled.clone(),
            pictures: pictures
                .map(|picture| Some(picture.as_ref()?.label.clone()))
                .collect(),
            page: sampler.map(|sampler| (sampler as u32, bounds)),
            guessed: self.scene.guessed(material),
            covers: matches!(draw.geometry, Geometry::Cover)
                && material.compiled.stages.vertex.is_none(),
        }
    }
}
