//! How much a frame asks of a browser.

use shadewright_emit::Stage;
use shadewright_frame::TextureSource;
use shadewright_source::Error;

use crate::build::Builder;
use crate::error::placed;
use crate::model::Geometry;
use crate::{Moment, Scene};

/// What [`Scene::load`] finds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// Of all draws.
    pub copies: u64,
    /// About how many pixels run a shader that has a loop. A draw that is no cover counts as covering once.
    pub looping_pixels: f64,
}

impl Load {
    /// The steps that each of those pixels may take, if all together may take `budget`.
    pub fn steps_within(self, budget: f64, most: u32) -> u32 {
        (budget / self.looping_pixels.max(1.0)).clamp(1.0, most.into()) as u32
    }
}

impl Scene {
    /// That of one frame.
    pub fn load(&self, moment: &Moment) -> Result<Load, Error> {
        let measure = || {
            let (mut builder, mut load) = (Builder::new(self, moment)?, Load::default());
            for pass in &self.passes {
                builder.begin_pass(pass)?;
                let area = builder
                    .size_of(&TextureSource::Surface(pass.targets[0]))
                    .area() as f64;
                for draw in &pass.draws {
                    let copies = builder.begin_draw(draw)?;
                    load.copies += u64::from(copies);
                    let layers = match draw.geometry {
                        Geometry::Cover => copies,
                        _ => 1,
                    };
                    if Stage::BOTH
                        .iter()
                        .any(|it| !it.loops(&draw.material.shader).is_empty())
                    {
                        load.looping_pixels += area * f64::from(layers);
                    }
                }
            }
            Ok(load)
        };
        measure().map_err(|error| placed(&self.sources, error))
    }
}
