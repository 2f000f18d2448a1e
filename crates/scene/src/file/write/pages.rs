//! The pages of a scene file, for the pictures whose shaders are told where they lie.

use std::collections::BTreeMap;

use shadewright_frame::Pixels;

use super::toml::{Table, list, quoted};
use crate::bound::BoundDraw;
use crate::model::{Geometry, Picture};

/// With its padding, no more fits on a page of the usual size.
const LONGEST_SIDE: u32 = 2044;

/// How far a picture can be packed and still draw the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Packing {
    Alone,
    Whole,
    Cropped,
}

/// Each picture's file, with what all its uses allow.
#[derive(Default)]
pub(super) struct Pages(BTreeMap<String, Packing>);

impl Pages {
    /// Notes that a draw reads a file, through that sampler if its shader is the user's.
    pub fn add(
        &mut self,
        file: &str,
        picture: &Picture,
        draw: &BoundDraw<'_>,
        sampler: Option<&str>,
    ) {
        let is_drawn = draw
            .picture
            .as_ref()
            .is_some_and(|it| std::ptr::eq(it, picture));
        let is_placed = draw.places.iter().any(|it| Some(it.1.as_str()) == sampler);
        let is_sprite = is_drawn && matches!(draw.geometry, Geometry::Flat(_));
        let fits = picture.images().iter().all(|image| {
            let longest = image.size().width.max(image.size().height);
            matches!(image.pixels(), Pixels::Bytes(_)) && longest <= LONGEST_SIDE
        });
        let packing = match is_placed {
            false if !is_sprite => return,
            // A page's mipmaps mix its pictures.
            _ if !is_placed || !fits || picture.sampling.filter.has_mipmaps() => Packing::Alone,
            // Cropping shrinks what is drawn, and loses the colour of transparent pixels.
            _ if is_drawn || picture.margins().any(|it| it != [0.0; 4]) => Packing::Whole,
            _ => Packing::Cropped,
        };
        let least = self.0.entry(file.into()).or_insert(packing);
        *least = packing.min(*least);
    }

    pub fn tables(&self) -> String {
        let page = |(name, packing): (&str, Packing)| {
            let own = self.0.iter().filter(|it| *it.1 == packing);
            let files = Vec::from_iter(own.map(|it| quoted(it.0)));
            let mut table = Table::default();
            table.put("images", list(&files));
            table.put("crop", (packing == Packing::Whole).then(|| "false".into()));
            (!files.is_empty()).then(|| table.under(&format!("\n[pages.{name}]\n")))
        };
        let all = [
            ("whole-sprites", Packing::Whole),
            ("cropped-sprites", Packing::Cropped),
        ];
        all.into_iter().filter_map(page).collect()
    }
}
