//! Binding a picture to each sampler.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use shadewright_engines::{Engine, Target};
use shadewright_frame::{Filter, Image, Pixels, Size, TextureSource};
use shadewright_ir::{Dimension, Sampler};
use shadewright_project::Value;
use shadewright_source::{Code, Diagnostic};

use super::{Guesser, keys, names, stand_ins};
use crate::error::{fault, offer};
use crate::live;
use crate::picture::{self, Picture};
use crate::{Guessed, comment};

const DISTANCE_FIELD: &str = "distance-field";

/// A built-in picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sample {
    Picture,
    Sprite,
    Pattern,
    Noise,
    Normals,
    Chart,
}

/// The playground leaves the art out of its download, and fetches what a shader needs.
const IS_EMBEDDED: bool = option_env!("SHADEWRIGHT_WITHOUT_ART").is_none();

/// Gives the PNG file of a built-in picture, in a build that has none in it.
pub static SAMPLE_FETCHER: OnceLock<fn(&str) -> Vec<u8>> = OnceLock::new();

macro_rules! samples {
    ($($sample:ident $name:literal),+) => {
        [$((Sample::$sample, $name, if IS_EMBEDDED { include_bytes!(concat!("../../samples/", $name, ".png")) } else { &[] })),+]
    };
}

const SAMPLES: [(Sample, &str, &[u8]); 6] = samples![Picture "picture", Sprite "sprite", Pattern "pattern", Noise "noise", Normals "normals", Chart "chart"];

impl Sample {
    fn name(self) -> &'static str {
        SAMPLES[self as usize].1
    }

    pub fn image(self) -> Arc<Image> {
        static DECODED: [OnceLock<Arc<Image>>; SAMPLES.len()] =
            [const { OnceLock::new() }; SAMPLES.len()];
        let (_, name, bytes) = SAMPLES[self as usize];
        let decode = || {
            let fetched = SAMPLE_FETCHER.get().map(|fetch| fetch(name));
            let bytes = fetched.as_deref().unwrap_or(bytes);
            Arc::new(picture::decode(bytes, name.as_ref()).expect("a whole PNG file"))
        };
        DECODED[self as usize].get_or_init(decode).clone()
    }
}

/// The built-in picture of that name.
pub fn built_in_picture(name: &Path) -> Option<Arc<Image>> {
    let sample = SAMPLES.iter().find(|(_, own, _)| Path::new(own) == name);
    let name = name.to_str()?;
    match (sample, name.strip_prefix("sprite-")) {
        (Some((sample, ..)), _) => Some(sample.image()),
        (_, Some(colours)) => keys::recoloured(&Sample::Sprite.image(), colours).map(Arc::new),
        _ => stand_ins::named(name),
    }
}

pub(super) fn has_transparency(image: &Image) -> bool {
    match image.pixels() {
        Pixels::Bytes(pixels) => pixels.iter().any(|pixel| pixel[3] < u8::MAX),
        Pixels::Float(pixels) => pixels.iter().any(|pixel| pixel[3] < 1.0),
    }
}

fn as_engine_reads(engine: Engine, image: Arc<Image>, label: impl Into<String>) -> Picture {
    let sampling = picture::usual_sampling(engine, &image);
    Picture::of(image, label, sampling)
}

impl Guesser<'_> {
    /// Gives back the picture of `--image`.
    pub(super) fn bind_pictures(&mut self) -> Result<Option<Arc<Image>>, Diagnostic> {
        let (shader, options) = (self.material.shader.clone(), self.options);
        let index_of = |name: &str| shader.samplers.iter().position(|it| it.name == name);
        for (name, picture) in &self.given.pictures {
            if let Some(index) = index_of(name) {
                self.material.textures[index] = Some(picture.clone());
                let mut said = self.given.settings.iter().rev();
                let said =
                    said.find(|it| it.name == *name && matches!(it.value, Value::Picture(_)));
                (self.material.places).extend(said.map(|it| (name.clone(), it.place.clone())));
            }
        }
        let drawn = self.bind_drawn();
        for (name, path) in &options.textures {
            let index = index_of(name).ok_or_else(|| {
                let declared = shader.samplers.iter().map(|sampler| sampler.name.as_str());
                offer(
                    fault(Code::UnknownName, format!("there is no sampler `{name}`")),
                    name,
                    declared,
                )
            })?;
            if path == Path::new(live::KEYBOARD) {
                self.material.textures[index] = Some(live::keyboard());
                continue;
            }
            self.bind_file(Some(index), path)?;
        }
        let compiled = self.material.compiled.clone();
        let screens: Vec<usize> = (0..shader.samplers.len())
            .filter(|&index| compiled.reads_screen(index) && self.reads.sampler(index))
            .filter(|&index| self.material.textures[index].is_none())
            .collect();
        let main = match screens[..] {
            _ if drawn.is_some() => None,
            _ if self.given.keeps_defaults && options.image.is_none() => compiled.main_sampler,
            [] => self.free_main_sampler(),
            _ => (compiled.main_sampler).filter(|&main| self.material.textures[main].is_none()),
        };
        let image = options
            .image
            .as_ref()
            .map(|path| self.bind_file(main, path))
            .transpose()?;
        if image.is_some()
            && screens.is_empty()
            && main.is_none_or(|main| !self.reads.sampler(main))
        {
            self.notes
                .push("the shader does not read the picture of --image".into());
        }
        let draws_sprite = self.given.drawing.is_some_and(|it| it.is_sprite);
        let reads_depth = (0..shader.samplers.len()).any(|it| self.kind_of(it) == Some("depth"));
        let mut guessed = Vec::new();
        for &index in &screens {
            self.bind_screen(index, image.as_ref());
            (self.material.guessed).extend(image.is_none().then_some(Guessed::Picture(index)));
        }
        if image.is_none() && !screens.is_empty() {
            guessed.push(format!("--image {}", Sample::Picture.name()));
        }
        for (index, sampler) in shader.samplers.iter().enumerate() {
            if self.material.textures[index].is_some()
                || !self.reads.sampler(index)
                || self.given.unbound.contains(&sampler.name)
                || Some(index) != compiled.main_sampler && self.stays_unset(index)
                || self.bind_commented(index, sampler)?
            {
                continue;
            }
            let is_main = Some(index) == main;
            let sample = match names::sample_for(&sampler.name) {
                // What reads the screen covers it, and is no sprite.
                _ if (self.reads.only_alpha_of(index) || is_main && draws_sprite)
                    && screens.is_empty()
                    && !(is_main && (reads_depth || self.is_for_meshes())) =>
                {
                    self.shows_sprite |= is_main;
                    Sample::Sprite
                }
                _ if Some(index) == self.material.compiled.main_sampler
                    && !names::Name::of(&sampler.name).has("noise") =>
                {
                    Sample::Picture
                }
                _ if compiled
                    .sampler_hint(index)
                    .is_some_and(|hints| hints.is_normal_map) =>
                {
                    Sample::Normals
                }
                Sample::Pattern if is_main || self.reads_surface(index) => Sample::Picture,
                sample => sample,
            };
            let said = self.given.stand_ins.iter().find(|it| it.0 == sampler.name);
            let is_extra = !is_main && matches!(sample, Sample::Picture | Sample::Pattern);
            let extra = names::extra_for(&sampler.name)
                .filter(|_| is_extra && sampler.dimension == Dimension::D2);
            let field = self.distance_field_for(index, is_main);
            self.shows_sprite |= is_main && field == Some(DISTANCE_FIELD);
            let name = (said.map(|it| it.1).or(self.kind_of(index))).or(field.or(extra));
            let name = name.unwrap_or(match sampler.dimension {
                Dimension::Cube => "sky",
                Dimension::D3 => "rgba-noise-3d",
                _ => sample.name(),
            });
            let (label, image) = (format!("built-in {name}"), built_in_picture(name.as_ref()));
            self.bind(
                index,
                as_engine_reads(
                    compiled.engine,
                    image.unwrap_or_else(|| sample.image()),
                    label,
                ),
            );
            self.material.guessed.push(Guessed::Picture(index));
            let option = if is_main {
                "--image ".into()
            } else {
                format!("--texture {}=", sampler.name)
            };
            guessed.push(format!("{option}{name}"));
        }
        guessed.dedup();
        self.note_list("built-in pictures", &guessed);
        let is_flat =
            |_: &Arc<Image>| main.is_none_or(|at| shader.samplers[at].dimension == Dimension::D2);
        Ok(image
            .filter(|it| is_flat(it) || picture::layer_count(it).is_none())
            .or(drawn))
    }

    /// The stand-in for a sampler that reads something else than colours to look at.
    fn kind_of(&self, index: usize) -> Option<&'static str> {
        let sampler = &self.material.shader.samplers[index];
        names::stand_in_for(sampler).filter(|_| self.reads.sampler(index))
    }

    /// Text, for a sampler that is named for a distance field, or else whose uniforms or file are.
    fn distance_field_for(&self, index: usize, is_main: bool) -> Option<&'static str> {
        let (compiled, tells) = (&self.material.compiled, names::tells_of_distance_field);
        let (samplers, uniforms) = (&compiled.shader.samplers, &compiled.shader.uniforms);
        let is_field = match samplers.iter().any(|it| it.used && tells(&it.name)) {
            true => tells(&samplers[index].name),
            false => {
                let files = compiled.stages.fragment.iter();
                let stems = files.filter_map(|it| Path::new(it.name()).file_stem()?.to_str());
                let own = (0..uniforms.len()).filter(|it| !compiled.is_built_in(*it));
                is_main && own.map(|it| &*uniforms[it].name).chain(stems).any(tells)
            }
        };
        let name = match self.reads.alpha_of(index) {
            true => DISTANCE_FIELD,
            false => "distance-field-rgb",
        };
        (is_field && samplers[index].dimension == Dimension::D2).then_some(name)
    }

    /// Whether a sampler keeps its engine's default. A material that is saved without the picture
    /// that it is drawn on is likely to get its mask or palette when the game runs, too.
    fn stays_unset(&self, index: usize) -> bool {
        let compiled = &self.material.compiled;
        let name = &compiled.shader.samplers[index].name;
        let has_default = (compiled.sampler_hint(index)).is_some_and(|it| it.unbound.is_some());
        let lacks_picture = self.given.drawn.is_none()
            && (compiled.main_sampler).is_some_and(|it| self.reads.sampler(it));
        self.given.leaves(name)
            && (has_default || !lacks_picture || names::extra_for(name).is_none())
    }

    /// Gives the main sampler what the game draws.
    fn bind_drawn(&mut self) -> Option<Arc<Image>> {
        let (picture, main) = (
            self.given.drawn.clone()?,
            self.material.compiled.main_sampler?,
        );
        let TextureSource::Image(image) = picture.source.clone() else {
            return None;
        };
        let name = &self.material.shader.samplers[main].name;
        let place = self.given.drawing.and_then(|it| it.place.clone());
        (self.material.places).extend(place.map(|it| (name.clone(), it)));
        self.material.textures[main] = Some(picture);
        Some(image)
    }

    /// Whether the game gives a sampler something that it has drawn.
    fn reads_surface(&self, sampler: usize) -> bool {
        let name = &self.material.shader.samplers[sampler].name;
        self.given
            .drawing
            .is_some_and(|it| it.surfaces.contains(name))
    }

    /// Binds a picture that is not the game's, to be read as the game's are.
    fn bind(&mut self, sampler: usize, mut picture: Picture) {
        if let Some(drawing) = self.given.drawing {
            let is_main = Some(sampler) == self.material.compiled.main_sampler;
            let reading = match is_main || self.reads_surface(sampler) {
                true => drawing.main_reading,
                false => drawing.other_reading,
            };
            picture = picture.read_as(reading);
        }
        let name = &self.material.shader.samplers[sampler].name;
        self.material.places.retain(|it| it.0 != *name);
        self.material.textures[sampler] = Some(picture);
    }

    /// The picture that the shader is applied to stands for what was drawn before it.
    fn bind_screen(&mut self, sampler: usize, image: Option<&Arc<Image>>) {
        let engine = self.material.compiled.engine;
        let mut picture = match image.zip(self.options.image.as_ref()) {
            Some((image, path)) => as_engine_reads(engine, image.clone(), path.to_string_lossy()),
            None => as_engine_reads(engine, Sample::Picture.image(), "built-in picture"),
        };
        // A screen has one texel for each pixel. A poster's would take too much memory.
        let is_wanted = |&size: &Size| Some(size) != picture.size() && size.area() <= 3840 * 2160;
        if let Some(size) = self.options.size.filter(is_wanted) {
            picture = picture.stretched(size, self.options.filter.is_none_or(Filter::is_linear));
        }
        picture.sampling.v = engine.axes(Target::Screen).frag_coord_y;
        self.material.textures[sampler] = Some(picture);
    }

    /// The engine's main sampler if the shader reads it, or else the first that it does read.
    fn free_main_sampler(&self) -> Option<usize> {
        let (textures, main) = (&self.material.textures, self.material.compiled.main_sampler);
        let is_free = |index: &usize| textures[*index].is_none();
        let mut read = main
            .into_iter()
            .chain(0..textures.len())
            .filter(|&index| self.reads.sampler(index) && is_free(&index));
        let first = read.clone().next().filter(|_| self.options.image.is_some());
        (read.find(|&it| self.kind_of(it).is_none()).or(first)).or(main.filter(is_free))
    }

    /// The sampler whose picture's size a shader is likeliest to ask for.
    pub(super) fn image_sampler(&self) -> Option<usize> {
        let textures = &self.material.textures;
        let mut all = self
            .material
            .compiled
            .main_sampler
            .into_iter()
            .chain(0..textures.len());
        all.find(|&index| textures[index].is_some())
    }

    /// Reads a file, or else the built-in picture of that name.
    fn bind_file(&mut self, sampler: Option<usize>, path: &Path) -> Result<Arc<Image>, Diagnostic> {
        let engine = self.material.compiled.engine;
        let built_in = || {
            Some(as_engine_reads(
                engine,
                built_in_picture(path)?,
                path.to_str()?,
            ))
        };
        let picture = Picture::open(self.files, path, engine).or_else(|it| built_in().ok_or(it))?;
        let TextureSource::Image(image) = picture.source.clone() else {
            unreachable!("a file is one image")
        };
        if let Some(sampler) = sampler {
            self.bind(sampler, picture);
        }
        Ok(image)
    }

    /// Says whether a comment names a picture beside the shader, as it may for glslCanvas.
    fn bind_commented(&mut self, index: usize, sampler: &Sampler) -> Result<bool, Diagnostic> {
        let sources = &self.material.compiled.sources;
        let name =
            comment::after(sources, sampler.span).map(|text| text.trim_start_matches(['=', ' ']));
        let name = name.filter(|name| image::ImageFormat::from_path(name).is_ok());
        let path =
            name.map(|name| Path::new(sources[sampler.span.file()].name()).with_file_name(name));
        let path = path.filter(|path| self.files.open(path).is_ok());
        Ok(path
            .map(|path| self.bind_file(Some(index), &path))
            .transpose()?
            .is_some())
    }
}
