//! Files that are held in memory until they are all known to be right.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use shadewright_frame::{Image, Pixels};
use shadewright_source::Files;

use crate::picture::Picture;

/// One file that is to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path inside its folder, with `/` between the parts.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl File {
    /// A text file.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            bytes: text.into().into_bytes(),
        }
    }
}

/// A scene file and what lies beside it.
#[derive(Default)]
pub struct Folder {
    /// In the order that they were added.
    pub files: Vec<File>,
    /// Each picture that has been added, with its files.
    pictures: Vec<(Picture, Vec<String>)>,
}

impl Folder {
    /// Adds a file unless it is there, and gives its name.
    pub(super) fn add(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> String {
        if let Some(same) = self.files.iter().find(|file| file.bytes == bytes) {
            return same.name.clone();
        }
        let stems = self
            .files
            .iter()
            .filter_map(|it| it.name.strip_suffix(extension)?.strip_suffix('.'));
        let name = format!("{}.{extension}", free_name(stem, stems));
        self.files.push(File {
            name: name.clone(),
            bytes,
        });
        name
    }

    /// Adds a file for each of a picture's images, and gives their names.
    pub fn add_picture(&mut self, picture: &Picture) -> Vec<String> {
        if let Some((_, names)) = self
            .pictures
            .iter()
            .find(|it| it.0.images() == picture.images())
        {
            return names.clone();
        }
        let stem = identifier(picture.label.trim_start_matches("built-in "));
        let add = |image| {
            let (bytes, extension) = encoded(image).expect("these formats hold any picture");
            self.add(&stem, extension, bytes)
        };
        let names: Vec<_> = picture.images().iter().map(add).collect();
        self.pictures.push((picture.clone(), names.clone()));
        names
    }
}

/// A picture as a file that loses nothing of it, with that file's extension.
fn encoded(image: &Image) -> image::ImageResult<(Vec<u8>, &'static str)> {
    use ExtendedColorType::{Rgba8, Rgba16, Rgba32F};
    let (width, height) = (image.size().width, image.size().height);
    let mut bytes = Vec::new();
    let png = |bytes| PngEncoder::new_with_quality(bytes, CompressionType::Fast, FilterType::Up);
    match image.pixels() {
        Pixels::Bytes(all) => {
            png(&mut bytes).write_image(all.as_flattened(), width, height, Rgba8)?
        }
        Pixels::Float(all) if all.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)) => {
            let words = all
                .as_flattened()
                .iter()
                .map(|it| (it * 65535.0).round() as u16);
            let channels: Vec<_> = words.flat_map(u16::to_ne_bytes).collect();
            png(&mut bytes).write_image(&channels, width, height, Rgba16)?;
        }
        Pixels::Float(all) => {
            let exr = OpenExrEncoder::new(Cursor::new(&mut bytes));
            exr.write_image(bytemuck::cast_slice(all), width, height, Rgba32F)?;
            return Ok((bytes, "exr"));
        }
    }
    Ok((bytes, "png"))
}

impl Files for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = self.files.iter().find(|file| Path::new(&file.name) == path);
        Ok(Box::new(&file.ok_or(io::ErrorKind::NotFound)?.bytes[..]))
    }

    fn list(&self, _folder: &Path) -> io::Result<Vec<PathBuf>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// A file's stem, as a name that every engine, language and file system takes.
pub fn identifier(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.split('.').find(|it| !it.is_empty()).unwrap_or("");
    let words = stem.split(|it: char| !it.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    match words.join("_") {
        name if name.starts_with(|it: char| it.is_ascii_alphabetic()) => name,
        name => format!("effect{name}"),
    }
}

/// A stem, with a number if that is needed to tell it from others where case does not count.
pub fn free_name<'a>(stem: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let numbered = (2..).map(|count| format!("{stem}_{count}"));
    let mut names = [stem.to_owned()].into_iter().chain(numbered);
    let is_free = |name: &String| taken.clone().all(|it| !it.eq_ignore_ascii_case(name));
    names.find(is_free).unwrap_or_default()
}
