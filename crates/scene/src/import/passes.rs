//! A material of several passes, with stand-ins for the pictures that its file lacks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_frame::{Image, Pixels, Size, SurfaceId, TextureSource};
use shadewright_ir::Dimension;
use shadewright_project::Address;
use shadewright_project::passes::{Channel, Feed, Media, Pass, Passes};
use shadewright_source::{Code, Error, Files};

use crate::angle::turn;
use crate::bare::{self, Given};
use crate::error::{fault, unknown, unplaced};
use crate::model::{Binding, DEFAULT_SIZE, Extent, Source, Surface};
use crate::picture::{self, Picture};
use crate::{Alpha, Options, Origin, Scene, live};

/// A spectrum with falling peaks in row 0, and a wave in row 1. Silence would leave most such shaders black.
fn chord() -> Image {
    const WIDTH: u32 = 512;
    let texel = |at: u32| {
        let along = (at % WIDTH) as f32 / WIDTH as f32;
        let level = match at / WIDTH {
            0 => (1.0 - along * 0.8) * (0.75 + 0.2 * turn(along * 12.0).x),
            _ => 0.5 + 0.2 * turn(along * 4.0).y + 0.1 * turn(along * 10.0).y,
        };
        [(level * 255.0) as u8, 0, 0, 255]
    };
    Image::new(
        Size::new(WIDTH, 2),
        Pixels::Bytes((0..WIDTH * 2).map(texel).collect()),
    )
}

struct Importer<'a> {
    files: &'a dyn Files,
    address: &'a Address,
    passes: &'a Passes,
    option_files: &'a dyn Files,
    options: &'a Options,
    /// `--image`, and what it stands for.
    image: Option<(Arc<Image>, &'a Path, &'a Feed)>,
}

pub(crate) fn open(
    files: &dyn Files,
    address: &Address,
    passes: &Passes,
    option_files: &dyn Files,
    options: &Options,
) -> Result<Scene, Error> {
    let (last, earlier) = passes.all.split_last().expect("one draws the picture");
    let channels = || passes.all.iter().flat_map(|it| &it.channels);
    let samplers = || channels().map(|it| it.sampler);
    let mut given = options.textures.iter().map(|it| it.0.as_str());
    if let Some(name) = given.find(|name| samplers().all(|it| it != *name)) {
        return Err(unplaced(unknown("there is no sampler", name, samplers())));
    }
    let (mut image, mut size) = (None, options.size);
    if let Some(path) = options.image.as_deref() {
        let Some(media) = channels().find(|it| matches!(it.feed, Feed::Media(..))) else {
            let message =
                format!("cannot read {address}: it has no picture for --image to replace");
            return Err(unplaced(fault(Code::BadShadertoy, message)));
        };
        let own = load(option_files, path)?;
        let is_flat = media.dimension.is_none_or(|it| it == Dimension::D2);
        size = size.or(is_flat.then(|| own.size()));
        image = Some((own, path, &media.feed));
    }
    let size = size.unwrap_or(DEFAULT_SIZE);
    let importer = Importer {
        files,
        address,
        passes,
        option_files,
        options,
        image,
    };
    let mut scene = importer.pass(last, size)?;
    for pass in earlier {
        let own = pass.size.map(|it| [it.width, it.height].map(f64::from));
        let target = scene.add_surface(Surface {
            name: pass.title.clone(),
            size: own.map_or(Extent::Picture, |it| Extent::Given(it.into())),
            format: pass.format,
        });
        scene.adopt(importer.pass(pass, size)?, target);
    }
    (scene.alpha, scene.is_filter_given) = (Alpha::Opaque, true);
    (scene.notes).extend(
        passes
            .unhonoured
            .iter()
            .map(|(place, what)| format!("{place}: {what}")),
    );
    scene.notes.extend(
        passes
            .left_out
            .map(|it| format!("the {it} pass is left out")),
    );
    Ok(scene)
}

/// A file, or else the built-in picture of that name.
fn load(files: &dyn Files, path: &Path) -> Result<Arc<Image>, Error> {
    let image = picture::load(files, path, Default::default());
    image.or_else(|error| bare::built_in_picture(path).ok_or_else(|| unplaced(error)))
}

fn cube(files: &dyn Files, faces: &[PathBuf]) -> Result<TextureSource, Error> {
    let images = faces
        .iter()
        .map(|it| load(files, it).map(Arc::unwrap_or_clone));
    let images = images.collect::<Result<Vec<_>, _>>()?;
    let side = images[0].size().width;
    if let Some(odd) = images
        .iter()
        .position(|it| it.size() != Size::new(side, side))
    {
        let message = format!(
            "{} is not {side}x{side}: a cube's faces are squares of one size",
            faces[odd].display()
        );
        return Err(unplaced(fault(Code::BadImage, message)));
    }
    Ok(TextureSource::Layers(images.into()))
}

impl Importer<'_> {
    /// What a channel reads, unless it is empty or left to be guessed.
    fn picture(&self, channel: &Channel) -> Result<Option<Picture>, Error> {
        let sampling = channel.sampling;
        let shown = |image, label: &str| Picture::of(image, label, sampling);
        let load =
            |files, path: &Path| load(files, path).map(|it| shown(it, &path.to_string_lossy()));
        let given = self
            .options
            .textures
            .iter()
            .rfind(|it| it.0 == channel.sampler);
        Ok(Some(match (&channel.feed, given, &self.image) {
            (&Feed::Pass(Some(at)), ..) if !channel.is_guessed || given.is_none() => {
                Picture::of_surface(
                    SurfaceId(at as u32 + 1),
                    &self.passes.all[at].title,
                    sampling,
                )
            }
            (_, Some((_, path)), _) if path == Path::new(live::KEYBOARD) => live::keyboard(),
            (_, Some((_, path)), _) => load(self.option_files, path)?,
            (feed, _, Some((image, path, media))) if feed == *media => {
                shown(image.clone(), &path.to_string_lossy())
            }
            (Feed::Media(Media { files, name, .. }), ..) => match &files[..] {
                [] => return Ok(None),
                [file] => load(self.files, file)?,
                faces => Picture::new(cube(self.files, faces)?, name, sampling),
            },
            (Feed::Empty, ..) => return Ok(None),
            (Feed::Pass(_), ..) => {
                shown(Image::solid([0; 4]).into(), "a buffer that no pass draws")
            }
            (Feed::Keyboard, ..) => live::keyboard(),
            (Feed::Sound, ..) => shown(chord().into(), "a steady chord"),
        }))
    }

    /// One pass, as a scene of its own.
    fn pass(&self, pass: &Pass, size: Size) -> Result<Scene, Error> {
        let mut given = Given {
            settings: &pass.settings,
            ..Given::default()
        };
        for channel in &pass.channels {
            let name = || channel.sampler.to_owned();
            match self.picture(channel)? {
                Some(picture) => given.pictures.push((name(), picture)),
                None if channel.feed == Feed::Empty => given.unbound.push(name()),
                None => {}
            }
            if let Feed::Media(media) = &channel.feed {
                given
                    .stand_ins
                    .extend(media.stand_in.map(|it| (channel.sampler, it)));
            }
            given
                .dimensions
                .extend(channel.dimension.map(|it| (name(), it)));
        }
        let options = Options {
            engine: Some(self.passes.engine),
            size: Some(size),
            image: None,
            textures: Vec::new(),
            mesh: None,
            ..self.options.clone()
        };
        let stages = self.passes.stages(pass, self.address);
        let mut scene = bare::open(self.files, &stages, &options, &given)?;
        if pass.keeps_last_frame {
            scene.passes.iter_mut().for_each(|pass| pass.clear = None);
        }
        for material in scene.materials_mut() {
            // A stand-in for missing media is read as the real picture would be.
            for (sampler, picture) in material.shader.samplers.iter().zip(&mut material.textures) {
                let channel = pass.channels.iter().find(|it| it.sampler == sampler.name);
                if let (Some(channel), Some(picture)) = (channel, picture)
                    && (self.passes.is_export || picture.label != live::KEYBOARD)
                {
                    picture.sampling = channel.sampling;
                }
            }
            material.sliders.clone_from(&pass.sliders);
            for binding in &mut material.bindings {
                let name = &material.shader.uniforms[binding.uniform].name;
                let slider = pass.sliders.iter().find(|it| it.name == *name);
                binding.range = binding.range.or_else(|| slider?.range);
            }
            for (name, formula) in &pass.uniforms {
                let at = material
                    .shader
                    .uniforms
                    .iter()
                    .position(|it| it.name == *name && it.used);
                material.bindings.extend(at.map(|uniform| Binding {
                    uniform,
                    element: 0,
                    source: Source::Formula(formula.clone()),
                    origin: Origin::Scene,
                    range: None,
                }));
            }
        }
        Ok(scene)
    }
}
