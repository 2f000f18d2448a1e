//! A Shadertoy shader's passes, run as the site runs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;
use shadewright_engines::{Engine, Stages};
use shadewright_frame::{
    Direction, Filter, Format, Image, Pixels, Sampling, Size, SurfaceId, Wrap,
};
use shadewright_glsl::identifiers;
use shadewright_ir::Dimension;
use shadewright_project::Address;
use shadewright_project::shadertoy::{CHANNELS, Input, Pass};
use shadewright_source::{Code, Error, Files, SourceFile};

use crate::angle::turn;
use crate::bare::{self, Given};
use crate::error::{fault, unknown, unplaced};
use crate::model::{DEFAULT_SIZE, Extent, Surface};
use crate::picture::{self, Picture};
use crate::{Alpha, Options, Scene, read_image};

const CUBE_SIDE: f64 = 1024.0;

/// Draws a cube's faces one below another.
const CUBE_MAIN: &str = "
void mainImage(out vec4 sw_colour, in vec2 sw_place) {
    float sw_row = 6.0 * iResolution.y - sw_place.y;
    int sw_face = int(sw_row / iResolution.y);
    vec2 sw_texel = vec2(sw_place.x, mod(sw_row, iResolution.y));
    vec2 sw_at = 2.0 * sw_texel / iResolution.xy - 1.0;
    float sw_side = sw_face % 2 == 0 ? 1.0 : -1.0;
    vec3 sw_ray = sw_face < 2 ? vec3(sw_side, -sw_at.y, -sw_side * sw_at.x)
        : sw_face < 4 ? vec3(sw_at.x, sw_side, sw_side * sw_at.y)
        : vec3(sw_side * sw_at.x, -sw_at.y, sw_side);
    mainCubemap(sw_colour, sw_texel, vec3(0.0), normalize(sw_ray));
}
";

fn sampling(input: &Input) -> Sampling {
    let sampler = &input.sampler;
    let is_flipped = match input.kind.as_str() {
        "buffer" => true,
        "texture" | "video" | "webcam" => sampler["vflip"] == "true" || sampler["vflip"] == true,
        _ => false,
    };
    Sampling {
        filter: match sampler["filter"].as_str() {
            Some("linear") | None => Filter::Linear,
            Some("mipmap") => Filter::Mipmap,
            Some(_) => Filter::Nearest,
        },
        wrap: if sampler["wrap"] == "clamp" {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        },
        v: if is_flipped {
            Direction::Up
        } else {
            Direction::Down
        },
    }
}

fn dimension(input: &Input) -> Dimension {
    match input.kind.as_str() {
        "cubemap" => Dimension::Cube,
        "volume" => Dimension::D3,
        _ => Dimension::D2,
    }
}

/// What an input that is no picture holds here.
fn stand_in(input: &Input) -> Option<(Image, &'static str)> {
    match input.kind.as_str() {
        "keyboard" => Some((reds(256, 3, |_, _| 0.0), crate::live::KEYBOARD)),
        "music" | "musicstream" | "mic" => Some((reds(512, 2, chord), "a steady chord")),
        "buffer" => Some((Image::solid([0; 4]), "a buffer that no pass draws")),
        _ => None,
    }
}

/// An image of one channel, from each texel's place along its row, and that row.
fn reds(width: u32, height: u32, level: fn(f32, u32) -> f32) -> Image {
    let texel = |at: u32| {
        [
            (level((at % width) as f32 / width as f32, at / width) * 255.0) as u8,
            0,
            0,
            255,
        ]
    };
    Image::new(
        Size::new(width, height),
        Pixels::Bytes((0..width * height).map(texel).collect()),
    )
}

/// A spectrum with falling peaks in row 0, and a wave in row 1. Silence would leave most such shaders black.
fn chord(along: f32, row: u32) -> f32 {
    match row {
        0 => (1.0 - along * 0.8) * (0.75 + 0.2 * turn(along * 12.0).x),
        _ => 0.5 + 0.2 * turn(along * 4.0).y + 0.1 * turn(along * 10.0).y,
    }
}

/// An export as it is being read.
struct Export<'a> {
    files: &'a dyn Files,
    address: &'a Address,
    option_files: &'a dyn Files,
    options: &'a Options,
    common: Option<SourceFile>,
    /// The buffer and cube passes in the order that they run, which is that of their surfaces.
    earlier: Vec<&'a Pass>,
    /// `--image`, and the id of the input that it stands for.
    image: Option<(Arc<Image>, &'a Path, &'a Json)>,
}

pub(crate) fn open(
    files: &dyn Files,
    address: &Address,
    passes: &[Pass],
    option_files: &dyn Files,
    options: &Options,
) -> Result<Scene, Error> {
    let refuse = |cause: &str| {
        unplaced(fault(
            Code::BadShadertoy,
            format!("cannot read {address}: {cause}"),
        ))
    };
    let of_kind = |kind: &'static str| passes.iter().filter(move |pass| pass.kind == kind);
    let last = of_kind("image")
        .next()
        .ok_or_else(|| refuse("it has no Image pass"))?;
    let mut given = options.textures.iter().map(|it| it.0.as_str());
    if let Some(name) = given.find(|name| !CHANNELS.contains(name)) {
        return Err(unplaced(unknown("there is no sampler", name, CHANNELS)));
    }
    let earlier = of_kind("buffer").chain(of_kind("cubemap")).collect();
    let mut export = Export {
        files,
        address,
        option_files,
        options,
        common: None,
        earlier,
        image: None,
    };
    export.common = of_kind("common")
        .next()
        .map(|common| export.source(common, ""));
    let mut size = DEFAULT_SIZE;
    if let Some(image) = &options.image {
        let inputs = export
            .earlier
            .iter()
            .chain([&last])
            .flat_map(|pass| &pass.inputs);
        let mut media =
            inputs.filter(|input| export.surface_of(input).is_none() && stand_in(input).is_none());
        let input = media
            .next()
            .ok_or_else(|| refuse("it has no picture for --image to replace"))?;
        let pixels = read_image(option_files, image)?;
        size = pixels.size();
        export.image = Some((Arc::new(pixels), image, &input.id));
    }
    let size = options.size.unwrap_or(size);
    let mut scene = export.pass(last, size)?;
    for pass in &export.earlier {
        let (extent, format) = match pass.kind.as_str() {
            "cubemap" => (
                Extent::Given([CUBE_SIDE, CUBE_SIDE * 6.0].into()),
                Format::Rgba16Float,
            ),
            _ => (Extent::Picture, Format::Rgba32Float),
        };
        let target = scene.add_surface(Surface {
            name: pass.title().into(),
            size: extent,
            format,
        });
        scene.adopt(export.pass(pass, size)?, target);
    }
    scene.alpha = Alpha::Opaque;
    if of_kind("sound").next().is_some() {
        scene.notes.push("the Sound pass is left out".into());
    }
    Ok(scene)
}

impl Export<'_> {
    /// A pass's text, whose lines count as in its tab on the site.
    fn source(&self, pass: &Pass, after: &str) -> SourceFile {
        SourceFile::user(
            format!("{} ({})", self.address, pass.title()),
            format!("{}{after}", pass.code),
        )
    }

    fn surface_of(&self, input: &Input) -> Option<(SurfaceId, &str)> {
        let index = self.earlier.iter().position(|pass| pass.feeds(input))?;
        Some((SurfaceId(index as u32 + 1), self.earlier[index].title()))
    }

    /// One of the site's media files, if a copy lies beside the export.
    fn local_copy(&self, input: &Input) -> Option<PathBuf> {
        let name = Path::new(&input.filepath)
            .file_name()
            .filter(|_| input.kind == "texture")?;
        let path = self.address.file.with_file_name(name);
        self.files.open(&path).is_ok().then_some(path)
    }

    /// What a channel reads; `None` leaves it to be guessed.
    fn picture(
        &self,
        channel: &str,
        input: Option<&Input>,
        usual: Sampling,
    ) -> Result<Option<Picture>, Error> {
        let sampling = input.map_or(usual, sampling);
        let shown = |image, label: &str| Ok(Some(Picture::of(image, label, sampling)));
        let load = |files, path: &Path| {
            let image = picture::load(files, path, Default::default()).map_err(unplaced)?;
            shown(image, &path.to_string_lossy())
        };
        if let Some((surface, name)) = input.and_then(|input| self.surface_of(input)) {
            return Ok(Some(Picture::of_surface(surface, name, sampling)));
        }
        if let Some((_, path)) = self.options.textures.iter().rfind(|it| it.0 == channel) {
            return load(self.option_files, path);
        }
        let Some(input) = input else {
            return shown(Arc::new(Image::solid([0, 0, 0, 255])), "nothing");
        };
        if let Some((image, label)) = stand_in(input) {
            return shown(Arc::new(image), label);
        }
        match (
            self.image.as_ref().filter(|it| *it.2 == input.id),
            self.local_copy(input),
        ) {
            (Some((image, path, _)), _) => shown(image.clone(), &path.to_string_lossy()),
            (None, Some(path)) => load(self.files, &path),
            (None, None) => Ok(None),
        }
    }

    /// One pass, as a scene of its own.
    fn pass(&self, pass: &Pass, size: Size) -> Result<Scene, Error> {
        let engine = Engine::SHADERTOY;
        let input_at = |channel: usize| pass.inputs.iter().find(|input| input.channel == channel);
        let mut given = Given::default();
        for (channel, name) in CHANNELS.into_iter().enumerate() {
            let picture =
                self.picture(name, input_at(channel), engine.conventions().image_sampling)?;
            given
                .pictures
                .extend(picture.map(|picture| (name.to_owned(), picture)));
            given
                .dimensions
                .extend(input_at(channel).map(|input| (name.to_owned(), dimension(input))));
        }
        let is_cube = pass.kind == "cubemap";
        if is_cube {
            given
                .values
                .push(("iResolution".into(), vec![CUBE_SIDE, CUBE_SIDE, 1.0]));
        }
        let fragment = self.source(pass, if is_cube { CUBE_MAIN } else { "" });
        let stages = Stages {
            fragment: Some(fragment),
            common: self.common.clone(),
            ..Stages::default()
        };
        let options = Options {
            engine: Some(engine),
            size: Some(size),
            image: None,
            textures: Vec::new(),
            mesh: None,
            ..self.options.clone()
        };
        let mut scene = bare::open(self.files, &stages, &options, &given)?;
        // The site never clears a buffer, which only shows where its shader discards.
        let texts = stages.fragment.iter().chain(&stages.common);
        if pass.kind != "image"
            && texts
                .flat_map(|text| identifiers(text.code()))
                .any(|(_, word)| word == "discard")
        {
            scene.passes.iter_mut().for_each(|pass| pass.clear = None);
        }
        // A stand-in for missing media is read as the real picture would be.
        for material in scene.materials_mut() {
            for (sampler, picture) in material.shader.samplers.iter().zip(&mut material.textures) {
                let input = CHANNELS
                    .iter()
                    .position(|&name| name == sampler.name)
                    .and_then(input_at);
                if let (Some(input), Some(picture)) = (input, picture) {
                    picture.sampling = sampling(input);
                }
            }
        }
        Ok(scene)
    }
}
