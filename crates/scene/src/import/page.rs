//! Drawing a bare shader's picture from a texture page, as a game draws most of its sprites.

use std::sync::Arc;

use shadewright_frame::{Image, Pixels, Size, TextureSource};
use shadewright_project::Drawing;

use super::drawing;
use crate::Scene;
use crate::file::atlas::{self, Layout};
use crate::model::{Figure, Geometry};
use crate::picture::Picture;

/// GameMaker's own.
const SIDE: u32 = 2048;
const PADDING: u32 = 2;
/// What is left to other sprites above it, so that its UVs do not even start at 0.
const ABOVE: Size = Size::new(SIDE - 2 * PADDING, 300);

/// Puts the picture of the screen's last draw on a page.
pub(super) fn apply(scene: &mut Scene) {
    let draw = (scene.passes.last_mut()).and_then(|pass| pass.draws.last_mut());
    let moved = draw.and_then(|draw| {
        let main = draw.material.compiled.main_sampler?;
        let own = draw.material.textures[main].clone()?;
        let picture = on_page(&own)?;
        match &mut draw.geometry {
            Geometry::Cover => {
                draw.geometry = drawing::sprite(&Drawing::default(), picture.clone(), own.size()?);
            }
            Geometry::Flat(flat) => match &mut flat.figure {
                Figure::Sprite { picture: old, .. } => *old = picture.clone(),
                _ => return None,
            },
            Geometry::Solid(_) => return None,
        }
        draw.material.textures[main] = Some(picture);
        Some(())
    });
    if moved.is_none() {
        let note = "--page changes nothing, since no sprite's picture is drawn";
        scene.notes.push(note.into());
    }
}

/// Between two copies of itself, as a frame of an animation is, if there is room.
fn on_page(picture: &Picture) -> Option<Picture> {
    let TextureSource::Image(image) = &picture.source else {
        return None;
    };
    let size = Size::new(ABOVE.width, ABOVE.height.max(image.size().height));
    let above = Arc::new(Image::new(size, Pixels::Bytes(vec![[0; 4]; size.area()])));
    let crowded = [above, image.clone(), image.clone(), image.clone()];
    let pack = |images: &[Arc<Image>], size, own: usize| {
        let layout = Layout {
            size,
            crop: false,
            padding: PADDING,
        };
        let (page, cells) = atlas::pack(images, layout).ok()?;
        Some(Picture {
            source: TextureSource::Image(page.into()),
            cell: Some(cells[own]),
            ..picture.clone()
        })
    };
    let usual = Some(Size::new(SIDE, SIDE));
    (pack(&crowded, usual, 2))
        .or_else(|| pack(&crowded[..2], usual, 1))
        .or_else(|| pack(&crowded[1..2], None, 0))
}
