//! The pictures of a game that are tried under a shader which acts on certain colours.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use shadewright_frame::{Image, Pixels, Size};
use shadewright_scene::read_image;
use shadewright_source::Files;

use super::look::{BACKDROP, Look, contrast};

const MOST_KEYS: usize = 6;
const MOST_FILES: usize = 400;
const MOST_TEXELS: usize = 12 << 20;
const SIDES: std::ops::RangeInclusive<u32> = 12..=640;
/// They say nothing of what a file shows.
const VAGUE_WORDS: &str = "shader shaders shd color colour replace swap draw main frag fragment";

/// Those that are named like one of `users` first, and then an even spread of the rest.
pub(super) fn in_order(
    files: &dyn Files,
    mut paths: Vec<PathBuf>,
    users: &[&Path],
) -> impl Iterator<Item = (PathBuf, Arc<Image>)> {
    let stems = users.iter().filter_map(|it| it.file_stem()?.to_str());
    let words = stems.flat_map(|it| it.split(|it: char| !it.is_alphabetic()));
    let words = words.map(str::to_lowercase);
    let is_telling = |word: &String| word.len() > 3 && !VAGUE_WORDS.split(' ').any(|it| it == word);
    let words = Vec::from_iter(words.filter(is_telling));
    let is_named = |path: &Path| {
        let mut last = path.iter().rev().take(2);
        last.any(|it| {
            words
                .iter()
                .any(|word| it.to_string_lossy().to_lowercase().contains(word))
        })
    };
    // Neither a new file nor the current folder changes the order of the others.
    let scattered = |path: &Path| {
        let bytes = path.file_name().unwrap_or_default().as_encoded_bytes();
        (bytes.iter()).fold(0, |sum: u64, it| {
            Rng::with_seed(sum ^ u64::from(*it)).u64(..)
        })
    };
    paths.sort_by_cached_key(|it| (!is_named(it), scattered(it)));
    let mut texels = 0;
    let sized = (paths.into_iter().take(MOST_FILES))
        .filter_map(move |path| Some((size_of(files, &path)?, path)));
    sized
        .take_while(move |it| {
            texels += it.0.area();
            texels <= MOST_TEXELS
        })
        .filter_map(move |(_, path)| Some((path.clone(), read_image(files, &path).ok()?.into())))
}

/// A picture of that size with a texel for each colour that fits.
pub(super) fn swatches(colours: &[[u8; 3]], size: Size) -> Image {
    let texels = colours.iter().cycle().take(size.area());
    let texels = texels.map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
    Image::new(size, Pixels::Bytes(texels.collect()))
}

/// Whether a shader leaves nothing of the swatches but those that it acts on.
pub(super) fn discards_most(drawn: &Look) -> bool {
    drawn.covered < 0.25
}

/// The built-in sprite that has the swatches which a shader changed, if it spared many others.
pub(super) fn keyed_sprite(colours: &[[u8; 3]], drawn: &Look) -> Option<String> {
    let each = colours.iter().zip(&drawn.pixels);
    let discards = discards_most(drawn);
    let change = |(own, drawn): (&[u8; 3], &[f32; 3])| match discards {
        true => (f32::from(*drawn != BACKDROP), *own),
        false => (contrast(own.map(|it| f32::from(it) / 255.0), *drawn), *own),
    };
    let mut all = Vec::from_iter(each.map(change));
    let spared = all.iter().filter(|it| it.0 < 0.001).count();
    (spared * 4 >= all.len()).then_some(())?;
    all.retain(|it| it.0 > 0.1);
    all.sort_by_key(|it| it.1);
    all.dedup_by_key(|it| it.1);
    let spread = all.iter().step_by(all.len().div_ceil(MOST_KEYS).max(1));
    let hex = spread.map(|(_, [red, green, blue])| format!("-{red:02x}{green:02x}{blue:02x}"));
    (!all.is_empty()).then(|| format!("sprite{}", String::from_iter(hex)))
}

/// From a PNG file's header, if it is a sprite's.
fn size_of(files: &dyn Files, path: &Path) -> Option<Size> {
    let mut header = [0; 24];
    files.open(path).ok()?.read_exact(&mut header).ok()?;
    let side = |at: usize| {
        let side = u32::from_be_bytes(std::array::from_fn(|byte| header[at + byte]));
        SIDES.contains(&side).then_some(side)
    };
    Some(Size::new(side(16)?, side(20)?))
}

/// From 0 to 1. A large figure with margins is better than a tile, a speck or a strip.
pub(super) fn merit(look: &Look, Size { width, height }: Size) -> f32 {
    let (short, long) = (width.min(height) as f32, width.max(height) as f32);
    let margins = if look.covered < 0.9 { 1.0 } else { 0.6 };
    let shape = (short / 24.0).min(1.0) * (2.0 * short / long).min(1.0);
    look.shown * look.changed * (look.covered / 0.25).min(1.0) * margins * shape
}
