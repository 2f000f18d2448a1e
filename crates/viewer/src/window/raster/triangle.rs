//! The pixels whose middles lie in a triangle, and their colours.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use eframe::egui::{Color32, TextureFilter};
use eframe::epaint::Vertex;
use glam::{DVec2, DVec4, dvec2};

use super::Area;
use super::colour::{fill, lay_over, tinted};
use super::texture::{Scratch, Texture};

pub struct Triangle<'a> {
    /// From the top down, with positions in pixels.
    corners: [Vertex; 3],
    texture: &'a Texture,
    /// Within the clip.
    bounds: Area,
}

impl Hash for Triangle<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(bytemuck::bytes_of(&self.corners));
        (self.texture.revision, &self.bounds).hash(hasher);
    }
}

/// Those of the pixels whose middles are from `low` on, and before `high`.
fn between(low: f64, high: f64, within: &Range<usize>) -> Range<usize> {
    let first_from = |edge: f64| {
        let below = (edge - 0.5) as usize;
        below.saturating_add(usize::from((below as f64) < edge - 0.5))
    };
    first_from(low).max(within.start)..first_from(high).min(within.end)
}

fn place(corner: Vertex) -> DVec2 {
    dvec2(corner.pos.x.into(), corner.pos.y.into())
}

/// Where an edge crosses each height. It is the same for both triangles that share the edge.
fn edge(top: DVec2, bottom: DVec2) -> impl Fn(f64) -> f64 {
    let slope = (bottom.x - top.x) / (bottom.y - top.y);
    move |y| top.x + (y - top.y) * slope
}

impl<'a> Triangle<'a> {
    /// `None` if it has no pixels.
    pub fn new(
        mut corners: [Vertex; 3],
        pixels_per_point: f32,
        texture: &'a Texture,
        clip: &Area,
    ) -> Option<Self> {
        for corner in &mut corners {
            corner.pos *= pixels_per_point;
        }
        corners.sort_unstable_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let [a, b, c] = corners.map(place);
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let bounds = Area {
            columns: between(least.x, most.x, &clip.columns),
            rows: between(least.y, most.y, &clip.rows),
        };
        let has_area = (b - a).perp_dot(c - a).is_normal() && texture.size().min_element() > 0.0;
        (has_area && !bounds.columns.is_empty() && !bounds.rows.is_empty()).then_some(Self {
            corners,
            texture,
            bounds,
        })
    }

    pub fn rows(&self) -> &Range<usize> {
        &self.bounds.rows
    }

    /// Draws what falls on whole rows of the screen, from `top` down.
    pub fn draw(&self, top: usize, pixels: &mut [u32], width: usize, scratch: &mut Scratch) {
        let [a, b, c] = self.corners.map(place);
        let (long, upper, lower) = (edge(a, c), edge(a, b), edge(b, c));
        let rows = (top..).zip(pixels.chunks_exact_mut(width));
        let mut paint = None;
        for (y, row) in rows.filter(|(y, _)| self.rows().contains(y)) {
            let y = y as f64 + 0.5;
            let ends = [long(y), if y < b.y { upper(y) } else { lower(y) }];
            let columns = between(
                ends[0].min(ends[1]),
                ends[0].max(ends[1]),
                &self.bounds.columns,
            );
            if !columns.is_empty() {
                let from_corner = dvec2(columns.start as f64 + 0.5, y) - a;
                let paint = paint.get_or_insert_with(|| Paint::new(self, scratch));
                paint.apply(from_corner, &mut row[columns], scratch);
            }
        }
    }
}

/// Up to four values that change evenly over a triangle.
struct Gradient {
    at_corner: DVec4,
    across: DVec4,
    down: DVec4,
}

impl Gradient {
    fn new(corners: [Vertex; 3], value: impl Fn(Vertex) -> DVec4) -> Self {
        let ([a, b, c], [at_corner, at_b, at_c]) = (corners.map(place), corners.map(value));
        let ([b, c], [at_b, at_c]) = ([b - a, c - a], [at_b - at_corner, at_c - at_corner]);
        let per_area = b.perp_dot(c).recip();
        Self {
            at_corner,
            across: (at_b * c.y - at_c * b.y) * per_area,
            down: (at_c * b.x - at_b * c.x) * per_area,
        }
    }

    fn at(&self, from_corner: DVec2) -> DVec4 {
        self.at_corner + self.across * from_corner.x + self.down * from_corner.y
    }
}

enum Tint {
    Flat(Color32),
    Graded(Gradient),
}

enum Texels<'a> {
    One(Color32),
    Many(&'a Texture, TextureFilter, Gradient),
}

struct Paint<'a> {
    tint: Tint,
    texels: Texels<'a>,
}

impl<'a> Paint<'a> {
    fn new(triangle: &Triangle<'a>, scratch: &mut Scratch) -> Self {
        let (corners @ [a, b, c], texture) = (triangle.corners, triangle.texture);
        let tint = match a.color == b.color && a.color == c.color {
            true => Tint::Flat(a.color),
            false => Tint::Graded(Gradient::new(corners, |corner| {
                DVec4::from(corner.color.to_array().map(f64::from))
            })),
        };
        let texel = |corner: Vertex| dvec2(corner.uv.x.into(), corner.uv.y.into()) * texture.size();
        let texels = if a.uv == b.uv && a.uv == c.uv {
            Texels::One(texture.read([texel(a), DVec2::ZERO], 1, texture.filter(0.0), scratch)[0])
        } else {
            let slope = Gradient::new(corners, |corner| (texel(corner), 0.0, 0.0).into());
            let spacing = slope.across.length().max(slope.down.length());
            Texels::Many(texture, texture.filter(spacing), slope)
        };
        Self { tint, texels }
    }

    fn apply(&self, from_corner: DVec2, pixels: &mut [u32], scratch: &mut Scratch) {
        let colours = match (&self.texels, &self.tint) {
            (&Texels::One(texel), &Tint::Flat(tint)) => return fill(pixels, tinted(texel, tint)),
            (&Texels::One(texel), _) => scratch.repeat(texel, pixels.len()),
            (Texels::Many(texture, filter, slope), _) => {
                let line = [slope.at(from_corner), slope.across].map(|it| dvec2(it.x, it.y));
                texture.read(line, pixels.len(), *filter, scratch)
            }
        };
        match &self.tint {
            Tint::Flat(Color32::WHITE) => {}
            &Tint::Flat(tint) => colours.iter_mut().for_each(|it| *it = tinted(*it, tint)),
            Tint::Graded(slope) => {
                let (mut tint, step) = (slope.at(from_corner).as_vec4(), slope.across.as_vec4());
                for colour in &mut *colours {
                    let bytes = (tint + 0.5).to_array().map(|channel| channel as u8);
                    *colour = tinted(*colour, bytemuck::cast(bytes));
                    tint += step;
                }
            }
        }
        lay_over(pixels, colours);
    }
}
