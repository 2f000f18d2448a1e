//! Godot's kinds of texture, and how each is read.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use image::ImageReader;
use shadewright_engines::{Import, imported_picture};
use shadewright_frame::{Filter, Image, Pixels, Size, Wrap};
use shadewright_source::read_bytes;

use super::curve::{Curve, CurveTexture};
use super::document::{Properties, Section, Variant};
use super::gradient::{Gradient, GradientTexture};
use super::library::{Library, Target, binary};
use super::noise::NoiseTexture;
use crate::{Generator, Reading, Texels, Texture};

/// How many textures may lie round another, as an atlas does.
const MOST_WRAPPERS: usize = 8;
const LONGEST_SIDE: f64 = 16_384.0;
const MOST_TEXELS: usize = 4096 * 4096;
const LARGEST_FILE: usize = 1 << 30;

pub(super) struct Textures<'a> {
    pub library: &'a Library<'a>,
    /// Whether they are Godot 3's, where a texture says how it is read.
    pub is_old: bool,
}

/// A texture, as a node sees it.
pub(super) struct Picture {
    /// All of it, as a sampler has it.
    pub texture: Texture,
    /// Left, top, width and height.
    pub region: [f64; 4],
    pub has_mipmaps: bool,
    /// The `CanvasTexture` that it is in.
    pub canvas: Option<Section>,
}

/// Texels that are at hand.
#[derive(Debug)]
struct Stored(&'static str, Image);

impl Generator for Stored {
    fn label(&self) -> String {
        self.0.into()
    }

    fn image(&self) -> Image {
        self.1.clone()
    }
}

impl Picture {
    fn generated(generator: impl Generator + 'static, size: Size) -> Self {
        let has_mipmaps = generator.has_mipmaps();
        Self::whole(Texels::Generated(Arc::new(generator)), size, has_mipmaps)
    }

    fn whole(texels: Texels, size: Size, has_mipmaps: bool) -> Self {
        let reading = Reading::default();
        Self {
            texture: Texture { texels, reading },
            region: [0.0, 0.0, size.width.into(), size.height.into()],
            has_mipmaps,
            canvas: None,
        }
    }

    /// What a node with no texture reads.
    pub fn white() -> Self {
        Self::generated(Stored("white", Image::solid([u8::MAX; 4])), Size::new(1, 1))
    }

    pub fn size(&self) -> [f64; 2] {
        [self.region[2], self.region[3]]
    }

    /// Keeps a part of its region. A side of 0 keeps that side whole.
    pub fn crop(&mut self, [x, y, width, height]: [f64; 4]) {
        let [left, top, across, down] = self.region;
        let side = |new: f64, old| if new == 0.0 { old } else { new };
        self.region = [left + x, top + y, side(width, across), side(height, down)];
    }
}

/// In Godot 3, a texture's flags: mipmaps, repeat, filter, and at 32 a mirror.
pub(super) fn old_reading(flags: u32) -> Reading {
    let filters = [
        [Filter::Nearest, Filter::NearestMipmap],
        [Filter::Linear, Filter::Mipmap],
    ];
    let wraps = [(32, Wrap::Mirror), (2, Wrap::Repeat)];
    Reading {
        filter: Some(filters[usize::from(flags & 4 != 0)][usize::from(flags & 1 != 0)]),
        wrap: Some(
            wraps
                .iter()
                .find(|it| flags & it.0 != 0)
                .map_or(Wrap::Clamp, |it| it.1),
        ),
        ..Reading::default()
    }
}

/// Those flags, from an importer's settings.
pub(super) fn old_flags(settings: &impl Properties) -> u32 {
    let repeat = [0, 2, 32].get(settings.number("flags/repeat", 0.0) as usize);
    u32::from(settings.flag("flags/mipmaps", false))
        | (u32::from(settings.flag("flags/filter", true)) * 4)
        | repeat.unwrap_or(&0)
}

impl Textures<'_> {
    /// With a note if it cannot be read.
    pub fn of(&self, reference: &Variant) -> Option<Picture> {
        let note = |cause| {
            self.library.note(
                reference.place(),
                format!("{cause}, so a built-in picture stands in"),
            )
        };
        self.follow(reference, 0).map_err(note).ok()
    }

    fn follow(&self, reference: &Variant, depth: usize) -> Result<Picture, String> {
        let section = match self.library.follow(reference)? {
            Target::File(path) => return self.file(path),
            Target::Resource(_) if depth > MOST_WRAPPERS => {
                return Err("this texture is made of itself".into());
            }
            Target::Resource(section) => section,
        };
        let inner = |keys| section.get(keys).map(|it| self.follow(&it, depth + 1));
        let class = section.class();
        let empty = || format!("this `{class}` is empty");
        match class {
            "AtlasTexture" => {
                let mut picture = inner("atlas").ok_or_else(empty)??;
                picture.crop(section.vector("region").unwrap_or_default());
                if let Some(margin) = section.get("margin") {
                    self.library
                        .note(margin.place(), "an atlas's `margin` is left out");
                }
                Ok(picture)
            }
            "CanvasTexture" => Ok(Picture {
                canvas: Some(section.clone()),
                ..inner("diffuse_texture").unwrap_or(Ok(Picture::white()))?
            }),
            "AnimatedTexture" => inner("frame_0/texture").ok_or_else(empty)?,
            "CompressedTexture2D" | "StreamTexture" => inner("load_path").ok_or_else(empty)?,
            _ => {
                let mut picture = self.generated(&section)?.ok_or_else(empty)?;
                if self.is_old {
                    let usual = if picture.has_mipmaps || class == "ImageTexture" {
                        7.0
                    } else {
                        4.0
                    };
                    picture.texture.reading = old_reading(section.number("flags", usual) as u32);
                }
                Ok(picture)
            }
        }
    }

    /// `None` if it lacks what it is made of.
    fn generated(&self, section: &Section) -> Result<Option<Picture>, String> {
        let (library, class) = (self.library, section.class());
        let size = |width, height| {
            let side = |key, usual| section.number(key, usual).clamp(1.0, LONGEST_SIDE) as u32;
            let size = Size::new(side("width", width), side("height", height));
            (size.area() <= MOST_TEXELS)
                .then_some(size)
                .ok_or(format!("this `{class}` is larger than 4096x4096"))
        };
        let row = if self.is_old { 2048.0 } else { 256.0 };
        let gradient = |key| library.resource(section, key).map(|it| Gradient::read(&it));
        let curve = |key| {
            library
                .resource(section, key)
                .map(|it| Curve::read(&it, self.is_old))
        };
        Ok(match class {
            "GradientTexture" | "GradientTexture1D" | "GradientTexture2D" => {
                if section.number("fill", 0.0) > 2.0 {
                    return Err("this gradient's `fill` is not linear, radial or square".into());
                }
                let size = if class.ends_with("2D") {
                    size(64.0, 64.0)
                } else {
                    size(row, 1.0)
                }?;
                let texture = gradient("gradient")
                    .map(|it| GradientTexture::read(section, it, size, self.is_old));
                texture.map(|it| Picture::generated(it, size))
            }
            "CurveTexture" | "CurveXYZTexture" => {
                let curves = match class {
                    "CurveXYZTexture" => ["curve_x", "curve_y", "curve_z"].map(curve),
                    _ if section.flag("texture_mode", self.is_old) => [curve("curve"), None, None],
                    _ => ["curve"; 3].map(curve),
                };
                let width = size(row, 1.0)?.width;
                Some(Picture::generated(
                    CurveTexture { curves, width },
                    Size::new(width, 1),
                ))
            }
            "NoiseTexture" | "NoiseTexture2D" => {
                let size = size(512.0, 512.0)?;
                library.resource(section, "noise").map(|source| {
                    if source.class() != "FastNoiseLite" {
                        let note = format!(
                            "similar noise stands in for this `{}`: its features lie elsewhere",
                            source.class()
                        );
                        library.note(source.place(), note);
                    }
                    Picture::generated(
                        NoiseTexture::read(section, &source, gradient("color_ramp"), size),
                        size,
                    )
                })
            }
            "ImageTexture" => match library
                .resource(section, "image")
                .and_then(|it| it.get("data"))
            {
                Some(data) => {
                    let image = embedded(&data)
                        .ok_or("this `Image` is not in a format of 8-bit channels")?;
                    Some(Picture::generated(
                        Stored("an embedded image", image.clone()),
                        image.size(),
                    ))
                }
                None => None,
            },
            "ViewportTexture" => {
                return Err("only the running game draws a `ViewportTexture`".into());
            }
            _ => return Err(format!("a `{class}` cannot be read")),
        })
    }

    fn file(&self, path: PathBuf) -> Result<Picture, String> {
        let library = self.library;
        let has_mipmaps = Import::of(library.files, &path).has_mipmaps;
        let flags = library
            .import(&path, "params")
            .map(|it| old_flags(&it))
            .or_else(|| {
                Some(old_flags(
                    &library.settings("importer_defaults")?.get("texture")?,
                ))
            });
        // What cannot be read here, as an SVG cannot, the editor may have made a picture of.
        let (size, path) = self
            .size(&path)
            .map(|size| (size, path.clone()))
            .or_else(|cause| {
                let copy = library
                    .import(&path, "remap")
                    .and_then(|it| library.path(&it.get("path")?));
                copy.and_then(|it| Some((self.size(&it).ok()?, it)))
                    .ok_or(cause)
            })?;
        let mut picture = Picture::whole(Texels::File(path), size, has_mipmaps);
        picture.texture.reading = flags
            .filter(|_| self.is_old)
            .map(old_reading)
            .unwrap_or_default();
        Ok(picture)
    }

    fn size(&self, path: &Path) -> Result<Size, String> {
        let bytes = read_bytes(self.library.files, path, LARGEST_FILE);
        let bytes = bytes.map_err(|mut error| error.diagnostics.remove(0).message)?;
        let mut reader = ImageReader::new(Cursor::new(imported_picture(&bytes)));
        image::ImageFormat::from_path(path)
            .into_iter()
            .for_each(|it| reader.set_format(it));
        let size = reader
            .with_guessed_format()
            .ok()
            .and_then(|it| it.into_dimensions().ok());
        size.map(|(width, height)| Size::new(width, height))
            .ok_or_else(|| match bytes.get(..4) {
                Some(b"RSRC" | b"RSCC") => binary(path),
                _ => format!(
                    "{} cannot be read as a picture until Godot's editor has imported it",
                    path.display()
                ),
            })
    }
}

/// The picture in an `Image`'s dictionary.
fn embedded(data: &Variant) -> Option<Image> {
    let size = Size::new(
        data.number("width", 0.0) as u32,
        data.number("height", 0.0) as u32,
    );
    let list = data.get("data")?;
    let bytes = match list.numbers() {
        Some(numbers) => numbers.into_iter().map(|it| it as u8).collect(),
        None => BASE64_STANDARD
            .decode(list.items().first()?.string())
            .ok()?,
    };
    let formats = ["Lum8", "LumAlpha8", "RGB8", "RGBA8"];
    let channels = 1 + formats
        .iter()
        .position(|it| data.get("format").is_some_and(|own| own.string() == *it))?;
    let texel = |own: &[u8]| match *own {
        [grey] => [grey, grey, grey, u8::MAX],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => std::array::from_fn(|at| own.get(at).copied().unwrap_or(u8::MAX)),
    };
    let texels = Vec::from_iter(bytes.chunks_exact(channels).take(size.area()).map(texel));
    let is_whole =
        texels.len() == size.area() && f64::from(size.width.max(size.height)) <= LONGEST_SIDE;
    (is_whole && !texels.is_empty()).then(|| Image::new(size, Pixels::Bytes(texels)))
}
