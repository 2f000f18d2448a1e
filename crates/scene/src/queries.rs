//! What a scene is made of, for checks.

use std::collections::HashSet;
use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Blend, Format, SurfaceId};
use shadewright_source::{Sources, Span};

use crate::bare::reads::Reads;
use crate::model::{Geometry, Material};
use crate::{Alpha, Scene};

/// A draw that shows a surface as it is, through the engine's own shader.
#[derive(Clone, Debug)]
pub struct Composite<'a> {
    /// The surface that is shown.
    pub surface: SurfaceId,
    /// Its name.
    pub name: &'a str,
    /// How the draw is blended.
    pub blend: Blend,
    /// How each draw onto that surface is blended.
    pub painted_with: Vec<Blend>,
    /// The draw, in [`Composite::sources`].
    pub span: Span,
    /// The scene's own text.
    pub sources: &'a Sources,
}

/// The uniforms and samplers that a shader's picture depends on, by the names of their variables.
pub fn live_uniforms(compiled: &Compiled) -> HashSet<&str> {
    let (reads, shader) = (Reads::of(compiled), &compiled.shader);
    let uniforms = shader.uniforms.iter().filter(|each| reads.uniform(each));
    let samplers = shader.samplers.iter().enumerate();
    let samplers = samplers.filter(|&(index, _)| reads.sampler(index));
    let names = uniforms.map(|uniform| &uniform.name);
    let names = names.chain(samplers.map(|(_, sampler)| &sampler.name));
    names
        .flat_map(|name| name.split(['.', '[']).next())
        .collect()
}

impl Scene {
    /// Each shader that is drawn with and has a stage of the user's, once.
    pub fn user_shaders(&self) -> Vec<&Arc<Compiled>> {
        let mut all: Vec<&Arc<Compiled>> = Vec::new();
        for Material { compiled, .. } in self.materials().filter(|it| it.is_users()) {
            if !all.iter().any(|other| Arc::ptr_eq(other, compiled)) {
                all.push(compiled);
            }
        }
        all
    }

    /// Whether a scene file draws a picture or a shape with that shader. A bare shader's are guesses.
    pub fn draws_flat(&self, compiled: &Compiled) -> bool {
        let mut own = self
            .draws()
            .filter(|it| std::ptr::eq(&*it.material.compiled, compiled));
        own.any(|it| it.span.is_some() && !matches!(it.geometry, Geometry::Solid(_)))
    }

    /// What the game of that shader says of it.
    pub fn game_of(&self, compiled: &Compiled) -> Option<&shadewright_project::Shader> {
        let mut own = (self.materials()).filter(|it| std::ptr::eq(&*it.compiled, compiled));
        own.find_map(|it| it.game.as_deref())
    }

    /// Whether that shader draws a sprite that shares a texture page, and is not told where on it.
    pub fn draws_from_page(&self, compiled: &Compiled) -> bool {
        let has_pages = compiled.engine.conventions().has_texture_pages;
        let reads = |main| Reads::of(compiled).sampler(main);
        let mut own = (self.draws()).filter(|it| std::ptr::eq(&*it.material.compiled, compiled));
        own.any(|draw| {
            let said = (draw.material.game.as_ref()).and_then(|it| it.drawing.shares_page);
            match draw.geometry.picture().filter(|it| it.cell.is_some()) {
                Some(picture) => picture.place_uniforms.is_empty(),
                None if draw.span.is_some() => false,
                // With no game to say, a shader that cuts holes in its picture is a sprite's.
                None => said.unwrap_or_else(|| {
                    let is_flat = !matches!(draw.geometry, Geometry::Solid(_));
                    let cuts = self.alpha == Alpha::Keep && is_flat;
                    has_pages && cuts && compiled.main_sampler.is_some_and(reads)
                }),
            }
        })
    }

    /// Whether any surface but the screen holds more than 8 bits a channel.
    pub fn has_float_surfaces(&self) -> bool {
        let mut others = self.surfaces.iter().skip(1);
        others.any(|surface| surface.format != Format::Rgba8)
    }

    /// Those surfaces, with their names, if something is drawn on them.
    pub fn float_surfaces(&self) -> impl Iterator<Item = (SurfaceId, &str)> {
        let others = (0..).map(SurfaceId).zip(&self.surfaces).skip(1);
        let is_drawn = |id| self.passes.iter().any(|pass| pass.targets.contains(&id));
        others
            .filter(move |&(id, surface)| surface.format != Format::Rgba8 && is_drawn(id))
            .map(|(id, surface)| (id, surface.name.as_str()))
    }

    /// The draws of a scene file that show a surface as it is.
    pub fn composites(&self) -> Vec<Composite<'_>> {
        let draws = self.draws();
        let plain = draws.filter(|draw| draw.material.compiled.stages.fragment.is_none());
        plain
            .filter_map(|draw| {
                let main = draw.material.compiled.main_sampler?;
                let surface = draw.material.textures[main].as_ref()?.surface()?;
                let passes = self.passes.iter();
                let painters = passes.filter(|pass| pass.targets.contains(&surface));
                Some(Composite {
                    surface,
                    name: &self.surfaces[surface.0 as usize].name,
                    blend: draw.blend,
                    painted_with: painters
                        .flat_map(|pass| pass.draws.iter().map(|painter| painter.blend))
                        .collect(),
                    span: draw.span?,
                    sources: &self.sources,
                })
            })
            .collect()
    }
}
