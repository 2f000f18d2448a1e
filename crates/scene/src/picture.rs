//! Pictures that shaders read, and loading them.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use shadewright_engines::{Engine, Import, imported_picture};
use shadewright_frame::{Image, Mipmaps, Pixels, Sampling, Size, SurfaceId, TextureSource, Wrap};
use shadewright_ir::Dimension;
use shadewright_project::{Reading, decoded};
use shadewright_source::{Code, Diagnostic, Error, Files};

use crate::error::{fault, unplaced};
use crate::reuse::{Key, Reuse};

/// The longest side of an input image or a surface.
pub(crate) const LONGEST_SIDE: u32 = 16_384;
/// The most bytes of an image or mesh file.
const LARGEST_FILE: usize = 1 << 30;

/// What a sampler reads.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where its texels are.
    pub source: TextureSource,
    /// How they are read.
    pub sampling: Sampling,
    /// What `info` calls it.
    pub label: String,
    /// Its part of `source`, if that is an atlas page.
    pub(crate) cell: Option<Cell>,
    /// What it is called apart from that page, if its label is the page's.
    pub(crate) own_label: Option<String>,
    /// The uniforms that are told its [`Picture::place`].
    pub(crate) place_uniforms: Vec<String>,
    /// Whether a surface is wanted as the last frame left it.
    pub previous: bool,
    /// Whether its game gives it mipmaps, which a sampler's hint may then ask for.
    pub(crate) has_mipmaps: bool,
    /// How its mipmaps are made, if not as its sampler would have them.
    pub mipmaps: Option<Mipmaps>,
}

impl Picture {
    pub(crate) fn new(source: TextureSource, label: impl Into<String>, sampling: Sampling) -> Self {
        Self {
            source,
            sampling,
            label: label.into(),
            cell: None,
            own_label: None,
            place_uniforms: Vec::new(),
            previous: false,
            has_mipmaps: false,
            mipmaps: None,
        }
    }

    /// A file, as that engine reads it.
    pub(crate) fn open(files: &dyn Files, path: &Path, engine: Engine) -> Result<Self, Diagnostic> {
        let import = Import::of(files, path);
        let image = load(files, path, import)?;
        let sampling = usual_sampling(engine, &image);
        Ok(Self {
            has_mipmaps: import.has_mipmaps,
            ..Self::of(image, path.to_string_lossy(), sampling)
        })
    }

    /// A whole image.
    pub fn of(image: Arc<Image>, label: impl Into<String>, sampling: Sampling) -> Self {
        Self::new(TextureSource::Image(image), label, sampling)
    }

    /// A surface, as it is when it is read.
    pub fn of_surface(surface: SurfaceId, label: &str, sampling: Sampling) -> Self {
        Self::new(TextureSource::Surface(surface), label, sampling)
    }

    /// Its image, or the layers of a stack or a cube. A surface has none.
    pub fn images(&self) -> &[Image] {
        match &self.source {
            TextureSource::Image(image) => std::slice::from_ref(image),
            TextureSource::Layers(layers) => layers,
            TextureSource::Surface(_) => &[],
        }
    }

    /// The size of its images.
    pub fn size(&self) -> Option<Size> {
        self.images().first().map(Image::size)
    }

    fn showing(&self, image: Image) -> Self {
        Self::of(image.into(), &self.label, self.sampling)
    }

    /// As a game has it read.
    pub(crate) fn read_as(mut self, reading: Reading) -> Self {
        self.sampling = reading.over(self.sampling);
        if reading.is_decoded {
            self.source = match self.source {
                TextureSource::Image(image) => TextureSource::Image(linear(&image).into()),
                TextureSource::Layers(all) => {
                    TextureSource::Layers(all.iter().map(linear).collect())
                }
                surface => surface,
            };
        }
        self
    }

    /// As it was before it was put on its page.
    pub(crate) fn off_page(&self) -> Self {
        let (Some(cell), [page]) = (self.cell, self.images()) else {
            return self.clone();
        };
        let size = Size::new(cell.size.x as u32, cell.size.y as u32);
        let row = |y| (0..size.width).map(move |x| Vec2::new(x as f32, y as f32));
        let pixels = (0..size.height).flat_map(row).map(|place| {
            if place.cmplt(cell.kept[0]).any() || place.cmpge(cell.kept[1]).any() {
                return [0; 4];
            }
            let on_page = (place + cell.offset).as_uvec2();
            page.colour(on_page.x, on_page.y)
                .map(|it| (it * 255.0).round() as u8)
        });
        let image = Image::new(size, Pixels::Bytes(pixels.collect()));
        let label = self.own_label.as_ref().unwrap_or(&self.label);
        Self::of(image.into(), label, self.sampling)
    }

    /// Three rows of four numbers. Its corner and size on its texture, in UV, as if it were not cropped;
    /// the corners of what is kept, in its own pixels; its size, whether it is smooth, and its wrap.
    pub(crate) fn place(&self) -> [f64; 12] {
        let texture = self
            .size()
            .map_or(Vec2::ONE, |it| Vec2::new(it.width as f32, it.height as f32));
        let Cell { size, kept, offset } = self.cell.unwrap_or(Cell {
            size: texture,
            kept: [Vec2::ZERO, texture],
            offset: Vec2::ZERO,
        });
        let reading = Vec2::from(self.reading().map(f32::from));
        let pairs = [
            offset / texture,
            size / texture,
            kept[0],
            kept[1],
            size,
            reading,
        ];
        std::array::from_fn(|at| pairs[at / 2][at % 2].into())
    }

    /// The last two numbers of its place: 1 if it is smooth, and 0, 1 or 2 to clamp, repeat or mirror.
    pub fn reading(&self) -> [u8; 2] {
        let wrap = match self.sampling.wrap {
            Wrap::Clamp => 0,
            Wrap::Repeat => 1,
            Wrap::Mirror => 2,
        };
        [self.sampling.filter.is_linear().into(), wrap]
    }

    /// For a cube map or a volume, one image that has its faces or layers below each other as those.
    pub(crate) fn unstack(&mut self, dimension: Dimension) {
        let TextureSource::Image(image) = &self.source else {
            return;
        };
        let side = image.size().width;
        match (dimension, layer_count(image)) {
            (Dimension::Cube, Some(6)) => {}
            (Dimension::D3, Some(count)) if count == side => {}
            _ => return,
        }
        let size = Size::new(side, side);
        let layers: Vec<_> = match image.pixels() {
            Pixels::Bytes(all) => all
                .chunks(size.area())
                .map(|it| Pixels::Bytes(it.into()))
                .collect(),
            Pixels::Float(all) => all
                .chunks(size.area())
                .map(|it| Pixels::Float(it.into()))
                .collect(),
        };
        self.source =
            TextureSource::Layers(layers.into_iter().map(|it| Image::new(size, it)).collect());
    }

    /// With its rows the other way up, if it is one image.
    pub(crate) fn upside_down(&self) -> Self {
        let [image] = self.images() else {
            return self.clone();
        };
        let width = image.size().width as usize;
        let pixels = match image.pixels() {
            Pixels::Bytes(all) => Pixels::Bytes(all.rchunks(width).flatten().copied().collect()),
            Pixels::Float(all) => Pixels::Float(all.rchunks(width).flatten().copied().collect()),
        };
        self.showing(Image::new(image.size(), pixels))
    }

    /// As a sprite of it is drawn over a picture of that size, if it is one image.
    pub(crate) fn stretched(&self, size: Size, is_linear: bool) -> Self {
        let [image] = self.images() else {
            return self.clone();
        };
        let [from, to] = [image.size(), size].map(|it| UVec2::new(it.width, it.height));
        let texel = |at: Vec2| {
            let at = at.as_uvec2().min(from - 1);
            Vec4::from(image.colour(at.x, at.y))
        };
        let colours = (0..size.area() as u32).map(|at| {
            let centre = UVec2::new(at % to.x, at / to.x).as_vec2() + 0.5;
            let place = centre * from.as_vec2() / to.as_vec2();
            if !is_linear {
                return texel(place).to_array();
            }
            let (first, part) = ((place - 0.5).floor(), (place - 0.5).fract_gl());
            let row = |first: Vec2| texel(first).lerp(texel(first + Vec2::X), part.x);
            row(first).lerp(row(first + Vec2::Y), part.y).to_array()
        });
        let byte = |channel: f32| (channel * 255.0 + 0.5) as u8;
        let pixels = match image.pixels() {
            Pixels::Bytes(_) => Pixels::Bytes(colours.map(|it| it.map(byte)).collect()),
            Pixels::Float(_) => Pixels::Float(colours.collect()),
        };
        self.showing(Image::new(size, pixels))
    }

    /// The surface that it is, if it is one.
    pub fn surface(&self) -> Option<SurfaceId> {
        match self.source {
            TextureSource::Surface(surface) => Some(surface),
            _ => None,
        }
    }
}

/// How many squares lie below each other in an image, if they make a cube or a cubic volume.
pub(crate) fn layer_count(image: &Image) -> Option<u32> {
    let Size { width, height } = image.size();
    [6, width]
        .into_iter()
        .find(|count| *count > 1 && height == count * width)
}

/// With its sRGB colours as amounts of light.
fn linear(image: &Image) -> Image {
    let light = |channel: f64| decoded(channel) as f32;
    let table: [f32; 256] = std::array::from_fn(|byte| light(byte as f64 / 255.0));
    let texels =
        match image.pixels() {
            Pixels::Bytes(all) => Vec::from_iter(all.iter().map(|&[r, g, b, alpha]| {
                let [r, g, b] = [r, g, b].map(|it| table[usize::from(it)]);
                [r, g, b, f32::from(alpha) / 255.0]
            })),
            Pixels::Float(all) => Vec::from_iter(all.iter().map(|&[r, g, b, alpha]| {
                [light(r.into()), light(g.into()), light(b.into()), alpha]
            })),
        };
    Image::new(image.size(), Pixels::Float(texels))
}

/// How an engine reads an image unless it is told otherwise.
pub(crate) fn usual_sampling(engine: Engine, image: &Image) -> Sampling {
    let (conventions, Size { width, height }) = (engine.conventions(), image.size());
    let repeats =
        conventions.repeats_powers_of_two && width.is_power_of_two() && height.is_power_of_two();
    let usual = conventions.image_sampling;
    Sampling {
        wrap: if repeats { Wrap::Repeat } else { usual.wrap },
        ..usual
    }
}

/// Where a picture is on an atlas page, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cell {
    /// The picture's size before cropping.
    pub size: Vec2,
    /// The corners of what cropping kept, in the picture.
    pub kept: [Vec2; 2],
    /// Added to a place in the picture, gives its place on the page.
    pub offset: Vec2,
}

/// Reads a PNG, JPEG, WebP, GIF, BMP, TGA, EXR or Radiance HDR file, turned as its EXIF data says.
/// Channels of more than 8 bits become floats.
pub fn read_image(files: &dyn Files, path: &Path) -> Result<Image, Error> {
    load(files, path, Import::default())
        .map(Arc::unwrap_or_clone)
        .map_err(unplaced)
}

pub(crate) fn load(
    files: &dyn Files,
    path: &Path,
    import: Import,
) -> Result<Arc<Image>, Diagnostic> {
    static IMAGES: Reuse<Image> = Reuse::new();
    let bytes = read_bytes(files, path)?;
    let image = IMAGES.get(Key::of((path, &bytes, import)), || {
        decode(imported_picture(&bytes), path).map(|image| import.apply(image))
    });
    image.map_err(|cause| {
        fault(
            Code::BadImage,
            format!("cannot read the image {}: {cause}", path.display()),
        )
    })
}

pub(crate) fn read_bytes(files: &dyn Files, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    shadewright_source::read_bytes(files, path, LARGEST_FILE)
        .map_err(|mut error| error.diagnostics.remove(0))
}

pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<Image, String> {
    const FORMATS: &str = "it is not a PNG, JPEG, WebP, GIF, BMP, TGA, EXR or HDR file";
    const CUT_SHORT: &str = "the file is cut short";
    let describe = |error: ImageError| match error {
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            CUT_SHORT.into()
        }
        other => other.to_string(),
    };
    if bytes.is_empty() {
        return Err("the file is empty".into());
    }
    // The decoder knows only one of Radiance's two signatures.
    if let Some(rest) = bytes.strip_prefix(b"#?RGBE") {
        return decode(&[b"#?RADIANCE", rest].concat(), path);
    }
    if bytes.starts_with(b"DDS ") {
        return float_table(bytes)
            .ok_or("of DDS files, only whole ones of 32-bit floats are read".into());
    }
    // TGA alone has no signature.
    let by_name = || {
        ImageFormat::from_path(path)
            .ok()
            .filter(|format| *format == ImageFormat::Tga)
    };
    let format = image::guess_format(bytes).ok().or_else(by_name);
    let format = format.filter(ImageFormat::reading_enabled).ok_or(FORMATS)?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(CUT_SHORT.into());
    }
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format)
        .into_decoder()
        .map_err(describe)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        return Err(format!(
            "it is {width}x{height}, and the limit for each side is from 1 to {LONGEST_SIDE}"
        ));
    }
    let orientation = decoder.orientation().map_err(describe)?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(describe)?;
    decoded.apply_orientation(orientation);
    let size = Size::new(decoded.width(), decoded.height());
    let colour = decoded.color();
    let pixels = if colour.bytes_per_pixel() == colour.channel_count() {
        Pixels::Bytes(bytemuck::cast_vec(decoded.into_rgba8().into_raw()))
    } else {
        Pixels::Float(bytemuck::cast_vec(decoded.into_rgba32f().into_raw()))
    };
    Ok(Image::new(size, pixels))
}

/// A DDS file of RGBA or RGB floats, as look-up tables are kept.
fn float_table(bytes: &[u8]) -> Option<Image> {
    let word = |at: usize| Some(u32::from_le_bytes(bytes.get(at..at + 4)?.try_into().ok()?));
    let (start, channels) = match (&word(84)?.to_le_bytes(), word(128)) {
        (b"DX10", Some(2)) => (148, 4),
        (b"DX10", Some(6)) => (148, 3),
        ([116, 0, 0, 0], _) => (128, 4),
        _ => return None,
    };
    let [height, width] = [12, 16].map(|at| word(at).filter(|it| (1..=LONGEST_SIDE).contains(it)));
    let size = Size::new(width?, height?);
    let texel = |at: usize| {
        let mut texel = [1.0; 4];
        for (channel, own) in texel.iter_mut().enumerate().take(channels) {
            *own = f32::from_bits(word(start + 4 * (at * channels + channel))?);
        }
        Some(texel)
    };
    Some(Image::new(
        size,
        Pixels::Float((0..size.area()).map(texel).collect::<Option<_>>()?),
    ))
}

/// Whether the end marker follows the first scan. The decoder fills a missing part with grey.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    let mut rest = &bytes[2..];
    // Segments are skipped by their lengths, because a thumbnail in one has an end marker too.
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest
            .get(2 + usize::from(u16::from_be_bytes([high, low]))..)
            .unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == END)
}
