//! What a game leaves open, so that values and pictures can be chosen that show a shader's effect.

use std::sync::Arc;

use shadewright_frame::{Filter, Image, Size, TextureSource, Wrap};
use shadewright_ir::{Dimension, Level, Node};

use crate::bare::{keys, reads::Reads};
use crate::model::{Draw, Figure, Geometry, Material, Picture};
use crate::{Alpha, Guessed, Options, Origin, Parameter, Scene, oversample};

/// The most numbers of one value that a note spells out.
const MOST_SPELLED: usize = 16;

/// A uniform that was guessed, or that the running game changes.
#[derive(Clone, Debug)]
pub struct OpenValue {
    /// What it is, and what it holds.
    pub parameter: Parameter,
    /// The ends that its author gave it.
    pub range: Option<[f64; 2]>,
    /// The other values that its game is seen to give it.
    pub seen: Vec<Vec<f64>>,
}

/// A sampler whose picture was guessed.
#[derive(Clone, Debug)]
pub struct OpenPicture {
    /// What `--texture` calls it.
    pub name: String,
    /// Whether `--image` is its option.
    pub is_main: bool,
}

impl Scene {
    /// A game's material of one pass, as it is before any option that only changes the view.
    pub fn plain(&self) -> Option<&Self> {
        self.plain.as_deref()
    }

    /// A game's material, of any number of passes, at the size that no option has changed.
    pub fn games_own(&self) -> Option<Self> {
        self.is_games.then(|| self.resized(self.own_size))
    }

    /// Whether all that it draws is one white texel, which a game stretches to fill an area.
    pub fn is_one_texel(&self) -> bool {
        let is_white = |it: &Picture| matches!(it.images(), [image] if image.size().area() == 1 && image.colour(0, 0) == [1.0; 4]);
        self.size.area() == 1 && self.main_picture().is_some_and(is_white)
    }

    /// Whether it is applied to the sample screenshot, for want of its game's picture.
    pub fn is_on_sample(&self) -> bool {
        let is_sample = |it: &(&Picture, _)| it.0.label == "built-in picture";
        self.inputs().iter().any(is_sample)
    }

    /// Whether the picture that `--image` would replace is a built-in one.
    pub fn reads_guessed_image(&self) -> bool {
        let is_sprite = |it: &Picture| it.label == "built-in sprite";
        self.is_on_sample() || self.main_picture().is_some_and(is_sprite)
    }

    /// Whether it reads what has been drawn before it.
    pub fn reads_screen(&self) -> bool {
        self.only_draw().is_some_and(|Draw { material, .. }| {
            let mut all = material.textures.iter().enumerate();
            all.any(|(at, it)| it.is_some() && material.compiled.reads_screen(at))
        })
    }

    fn main_picture(&self) -> Option<&Picture> {
        let material = &self.only_draw()?.material;
        material.textures[material.compiled.main_sampler?].as_ref()
    }

    fn only_draw(&self) -> Option<&Draw> {
        self.draws().next()
    }

    /// The uniforms that nothing fixes.
    pub fn open_values(&self) -> Vec<OpenValue> {
        let Some(Draw { material, .. }) = self.only_draw() else {
            return Vec::new();
        };
        let (reads, game) = (Reads::of(&material.compiled), material.game.as_deref());
        let open = |parameter: Parameter| {
            let mut uniforms = material.shader.uniforms.iter().enumerate();
            let (index, uniform) = uniforms.find(|it| it.1.name == parameter.name)?;
            let settings = game.iter().flat_map(|it| &it.settings);
            let said = Vec::from_iter(settings.filter(|it| it.name == parameter.name));
            let is_closed = game.is_some_and(|it| it.keeps_defaults || it.has_all_settings);
            let is_open = match parameter.uniform? {
                Origin::Guess => true,
                Origin::Unset | Origin::Initialiser => {
                    !said.is_empty() || !is_closed && parameter.value.iter().all(|it| *it == 0.0)
                }
                Origin::Game => said.last().is_some_and(|it| it.changes_to.is_some()),
                _ => false,
            };
            let is_plain = !parameter.is_automatic && uniform.shape.columns == 1;
            let hinted = material.compiled.uniform_hint(index);
            (is_open && is_plain && reads.uniform(uniform)).then(|| OpenValue {
                range: (hinted.and_then(|it| it.range))
                    .or_else(|| material.bindings_of(index).find_map(|it| it.range)),
                seen: (said.iter().flat_map(|it| it.changes_to.iter().flatten()))
                    .filter(|it| it.len() == parameter.value.len())
                    .cloned()
                    .collect(),
                parameter,
            })
        };
        self.parameters().into_iter().filter_map(open).collect()
    }

    /// The flat pictures that nothing fixes.
    pub fn open_pictures(&self) -> Vec<OpenPicture> {
        let Some(Draw { material, .. }) = self.only_draw() else {
            return Vec::new();
        };
        let Material {
            compiled, shader, ..
        } = material;
        let open = |guess: &Guessed| match *guess {
            Guessed::Picture(at)
                if shader.samplers[at].dimension == Dimension::D2 && !compiled.reads_screen(at) =>
            {
                Some(OpenPicture {
                    name: shader.samplers[at].name.clone(),
                    is_main: compiled.main_sampler == Some(at),
                })
            }
            _ => None,
        };
        material.guessed.iter().filter_map(open).collect()
    }

    /// The colours that it may look for in a sampler's picture, as one that replaces some does.
    pub fn possible_keys(&self, sampler: &str) -> Option<Vec<[u8; 3]>> {
        let shader = &self.only_draw()?.material.shader;
        let at = shader.samplers.iter().position(|it| it.name == sampler)?;
        let compared = keys::compared_colours(&shader.fragment, at)?;
        let mut all = Vec::new();
        for it in self
            .parameters()
            .iter()
            .filter(|it| it.uniform != Some(Origin::Unset))
        {
            let each = it.value.chunks_exact(it.components.max(1));
            let colours = each.filter(|it| matches!(it.len(), 3 | 4));
            all.extend(colours.map(|it| [0, 1, 2].map(|at| (it[at] * 255.0).round() as u8)));
        }
        all.extend(compared);
        Some(all)
    }

    /// Whether it is drawn in space, under a camera that is not its game's.
    pub fn has_open_mesh(&self) -> bool {
        self.only_draw().is_some_and(|draw| {
            let world = (draw.material.game.iter()).find_map(|it| it.drawing.world.as_ref());
            let is_solid = matches!(draw.geometry, Geometry::Solid(_));
            world.is_some_and(|it| it.camera.is_none() && is_solid)
        })
    }

    /// Whether the colour of its vertices is white only for want of another.
    pub fn has_open_tint(&self) -> bool {
        self.only_draw().is_some_and(|Draw { material, .. }| {
            let game = material.game.as_deref();
            game.is_none_or(|it| it.drawing.tint.is_none() && !it.keeps_defaults)
        })
    }

    /// With another picture for a sampler, which is read as the old one was.
    #[must_use]
    pub fn with_picture(&self, sampler: &str, image: &Arc<Image>) -> Self {
        let mut scene = self.clone();
        for material in scene.materials_mut() {
            let all = material.shader.samplers.iter().zip(&mut material.textures);
            for picture in all.filter(|it| it.0.name == sampler).flat_map(|it| it.1) {
                picture.source = TextureSource::Image(image.clone());
            }
        }
        scene
    }

    /// With that outside every picture.
    #[must_use]
    pub fn with_wrap(&self, wrap: Wrap) -> Self {
        let mut scene = self.clone();
        let pictures = scene.materials_mut().flat_map(|it| &mut it.textures);
        pictures.flatten().for_each(|it| it.sampling.wrap = wrap);
        scene
    }

    /// With that done to its alpha.
    #[must_use]
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// With that colour for its vertices.
    #[must_use]
    pub fn with_tint(&self, tint: [f64; 4]) -> Self {
        let mut scene = self.clone();
        scene.draws_mut().for_each(|it| it.tint = tint.into());
        scene
    }

    /// The pictures that would fill the screen if the shader did nothing, each with the part of it
    /// that would: left, top, width and height, in its pixels.
    pub fn inputs(&self) -> Vec<(&Picture, Option<[f64; 4]>)> {
        let Some(draw) = self.only_draw() else {
            return Vec::new();
        };
        let region = match &draw.geometry {
            Geometry::Cover => None,
            Geometry::Flat(flat) => match &flat.figure {
                Figure::Sprite { region, .. } => {
                    (region.as_ref()).and_then(|it| it.constant()?.try_into().ok())
                }
                _ => None,
            },
            Geometry::Solid(_) => return Vec::new(),
        };
        let main = draw.material.compiled.main_sampler;
        let all = draw.material.textures.iter().enumerate();
        all.filter_map(|(at, it)| Some((it.as_ref()?, region.filter(|_| Some(at) == main))))
            .collect()
    }

    /// For a screen of that smaller size, whose pixels are a sample of the picture's own.
    #[must_use]
    pub fn sampled(&self, size: Size) -> Self {
        let mut scene = self.clone();
        let share = |own: u32, whole: u32| own as f32 / whole as f32;
        let factors = [
            share(size.width, self.size.width),
            share(size.height, self.size.height),
        ];
        oversample::scale(&mut scene, factors);
        for material in scene.materials_mut() {
            // The gaps between the samples would choose smaller mipmaps.
            let mut names_level = false;
            (material.shader.fragment.body).for_each_node(&mut |node| {
                names_level |=
                    matches!(node, Node::Sample(it) if matches!(it.level, Level::Explicit(_)));
            });
            let pictures = material.textures.iter_mut().flatten();
            for picture in pictures.filter(|_| !names_level) {
                picture.sampling.filter = match picture.sampling.filter.is_linear() {
                    true => Filter::Linear,
                    false => Filter::Nearest,
                };
            }
        }
        scene
    }

    /// The options that were chosen to show its effect.
    pub fn chosen(&self) -> Option<&Options> {
        self.chosen.as_deref()
    }

    /// Says that it was opened with `chosen` under the user's own options.
    pub fn own_up_to(&mut self, mut chosen: Options, given: &Options) {
        let is_given = |name: &str| given.set.iter().any(|it| it.0.trim() == name);
        chosen.set.retain(|it| !is_given(&it.0));
        chosen.tint = chosen.tint.filter(|_| given.tint.is_none());
        chosen.wrap = chosen.wrap.filter(|_| given.wrap.is_none());
        for material in self.materials_mut() {
            for binding in &mut material.bindings {
                let name = &material.shader.uniforms[binding.uniform].name;
                let is_chosen = binding.element == 0 && chosen.set.iter().any(|it| it.0 == *name);
                if binding.origin == Origin::Set && is_chosen {
                    binding.origin = Origin::Chosen;
                }
            }
        }
        let set = chosen.set.iter().map(|(name, text)| {
            match text.match_indices(',').nth(MOST_SPELLED - 1) {
                Some((end, _)) => format!("--set {name}={},...", &text[..end]),
                None => format!("--set {name}={text}"),
            }
        });
        let image = (chosen.image.iter()).map(|it| format!("--image {}", it.display()));
        let textures =
            (chosen.textures.iter()).map(|it| format!("--texture {}={}", it.0, it.1.display()));
        let mesh = (chosen.mesh.iter()).map(|it| format!("--mesh {}", it.display()));
        let tint = chosen
            .tint
            .iter()
            .map(|[red, green, blue, alpha]| match alpha {
                1.0 => format!("--tint {red},{green},{blue}"),
                _ => format!("--tint {red},{green},{blue},{alpha}"),
            });
        let wrap = chosen.wrap.map(|_| "--wrap repeat".into());
        let all = image.chain(textures).chain(wrap).chain(mesh).chain(tint);
        let all = Vec::from_iter(all.chain(set));
        if !all.is_empty() {
            (self.notes).push(format!("chosen to show the effect: {}", all.join(" ")));
        }
        self.chosen = Some(chosen.into());
    }
}
