//! A scene with one thing changed, for finding out what that thing does.

use std::sync::Arc;

use glam::Vec2;
use shadewright_engines::Compiled;
use shadewright_frame::Mipmaps;

use crate::Scene;
use crate::model::{Binding, Figure, Geometry, Material};

impl Scene {
    /// With one shader in place of another. It is fed the same, by name.
    pub fn with_shader(&self, old: &Arc<Compiled>, new: &Arc<Compiled>) -> Self {
        let mut scene = self.clone();
        for draw in scene.draws_mut() {
            if Arc::ptr_eq(&draw.material.compiled, old) {
                draw.material = draw.material.refitted(new);
                if let Geometry::Solid(solid) = &mut draw.geometry {
                    solid.laid_out = Arc::default();
                }
            }
        }
        scene
    }

    /// With nothing in its shaders worked out beforehand, which leaves that to a driver.
    pub fn unoptimised(&self) -> Self {
        self.user_shaders()
            .into_iter()
            .fold(self.clone(), |scene, old| {
                let options = shadewright_ir::Options {
                    optimise: false,
                    ..old.options.platform.lowering()
                };
                let Ok(shader) = shadewright_ir::link(&old.vertex, &old.fragment, &options) else {
                    return scene;
                };
                let (mut scene, shader) = (scene, Arc::new(shader));
                let own = scene.draws_mut().map(|it| &mut it.material.shader);
                own.filter(|it| Arc::ptr_eq(it, &old.shader))
                    .for_each(|it| *it = shader.clone());
                scene
            })
    }

    /// With an engine's own kind of mipmaps as a part of each picture that has them: one that it
    /// imported, or one that stands for its screen, at any size. `None` if nothing reads such mipmaps.
    pub fn with_own_mipmaps(&self) -> Option<Self> {
        let (mut scene, mut has_any) = (self.clone(), false);
        for draw in scene.draws_mut() {
            let Material {
                compiled, textures, ..
            } = &mut draw.material;
            let read = textures.iter_mut().enumerate();
            let read = read.filter_map(|(at, it)| Some((compiled.mipmaps(at), it.as_mut()?)));
            let drawn = match &mut draw.geometry {
                Geometry::Flat(flat) => match &mut flat.figure {
                    Figure::Sprite { picture, .. } | Figure::Tiles { picture, .. } => Some(picture),
                    Figure::Shape { .. } => None,
                },
                _ => None,
            };
            for (usual, picture) in read.chain(drawn.map(|it| (Mipmaps::Averaged, it))) {
                picture.mipmaps = match usual {
                    _ if !picture.sampling.filter.has_mipmaps() => continue,
                    Mipmaps::Blurred { .. } => Some(usual),
                    _ if picture.has_mipmaps => Some(Mipmaps::Cropped),
                    _ => continue,
                };
                has_any = true;
            }
        }
        has_any.then_some(scene)
    }

    /// With sprites as large as they were before a page cropped them; `None` if none was cropped.
    pub fn uncropped(&self) -> Option<Self> {
        let (mut scene, mut was_cropped) = (self.clone(), false);
        for draw in scene.draws_mut() {
            if let Geometry::Flat(flat) = &mut draw.geometry
                && let Figure::Sprite { picture, .. } = &mut flat.figure
                && let Some(cell) = &mut picture.cell
            {
                let whole = [Vec2::ZERO, cell.size];
                was_cropped |= std::mem::replace(&mut cell.kept, whole) != whole;
            }
        }
        was_cropped.then_some(scene)
    }
}

impl Material {
    /// Another shader, fed the same by name.
    pub(crate) fn refitted(&self, compiled: &Arc<Compiled>) -> Self {
        let (from, to) = (&self.compiled.shader, &compiled.shader);
        let mut new = Self::new(compiled.clone());
        new.places.clone_from(&self.places);
        new.bindings
            .extend(self.bindings.iter().filter_map(|binding| {
                let name = &from.uniforms[binding.uniform].name;
                Some(Binding {
                    uniform: to.uniforms.iter().position(|other| other.name == *name)?,
                    ..binding.clone()
                })
            }));
        for (sampler, picture) in from.samplers.iter().zip(&self.textures) {
            let mut samplers = to.samplers.iter();
            if let Some(at) = samplers.position(|other| other.name == sampler.name) {
                new.textures[at].clone_from(picture);
            }
        }
        for (attribute, feed) in from.attributes.iter().zip(&self.attributes) {
            let mut attributes = to.attributes.iter();
            if let Some(at) = attributes.position(|other| other.name == attribute.name) {
                new.attributes[at].clone_from(feed);
            }
        }
        new
    }
}
