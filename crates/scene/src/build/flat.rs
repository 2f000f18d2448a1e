//! The triangles of covers, sprites, tiles and shapes.
//!
//! As in GameMaker and LÖVE, they are moved into the world here, so that many share one draw.

use glam::{Affine2, Mat2, Mat4, Vec2, Vec2Swizzles};
use shadewright_engines::{Camera, FlatSpace, Term};
use shadewright_frame::Direction;
use shadewright_source::Diagnostic;

use super::batch::Triangles;
use super::camera::{flat_rotation, widened};
use super::{Builder, extent, outline};
use crate::angle::turn;
use crate::model::{Draw, Figure, Flat, FlatCamera, Geometry, Path, Source, TileLayer};
use crate::numbers::{BuiltIn, Level, Value};
use crate::picture::Picture;
use crate::triangulate;

/// The most points of one shape.
pub(crate) const MOST_CORNERS: usize = 10_000;

/// How a 2D world reaches a shader.
pub(super) struct View {
    pub camera: Camera,
    /// From the world to the positions that the shader is given.
    to_positions: Affine2,
    /// Pixels of the target for one unit of the world.
    zoom: f32,
    /// Whether the engine keeps a draw's colour in bytes.
    byte_colours: bool,
}

/// A picture on its texture.
struct Sheet {
    size: Vec2,
    /// What was not cropped away, if it is on a page.
    kept: Option<[Vec2; 2]>,
    /// A pixel's place times the first plus the second is its UV.
    to_uv: [Vec2; 2],
}

impl Sheet {
    /// Adds the part of the picture between two corners; `to_positions` takes the picture's pixels.
    #[inline]
    fn add(
        &self,
        triangles: &mut Triangles,
        [mut first, mut last]: [Vec2; 2],
        to_positions: Affine2,
        colour: [f32; 4],
    ) {
        if let Some([low, high]) = self.kept {
            [first, last] = [first, last].map(|corner| corner.max(low).min(high));
            if first.cmpeq(last).any() {
                return;
            }
        }
        let corners = quad(first, last);
        let [scale, offset] = self.to_uv;
        let uvs = [first * scale + offset, last * scale + offset];
        triangles.add_quad(
            corners.map(|corner| to_positions.transform_point2(corner)),
            uvs,
            colour,
        );
    }
}

/// Its picture and region, if it is a sprite.
fn sprite_of(draw: &Draw) -> Option<(&Picture, Option<&Value>)> {
    match &draw.geometry {
        Geometry::Flat(flat) => match &flat.figure {
            Figure::Sprite {
                picture, region, ..
            } => Some((picture, region.as_ref())),
            _ => None,
        },
        _ => None,
    }
}

pub(crate) fn main_picture(draw: &Draw) -> Option<&Picture> {
    draw.material.textures[draw.material.compiled.main_sampler?].as_ref()
}

/// Sprites of different regions can share a batch unless their shader is told of that.
fn reads_region(draw: &Draw) -> bool {
    let compiled = &draw.material.compiled;
    let used = draw.material.used_uniforms();
    let given = (draw.material.bindings.iter()).filter_map(|it| match &it.source {
        crate::model::Source::Formula(formula) => Some(formula),
        crate::model::Source::Value(_) => None,
    });
    let mut formulas = used
        .filter_map(|index| compiled.formula(index))
        .chain(given);
    formulas.any(|formula| formula.has(|term| matches!(term, Term::Region(_))))
}

/// The corners of a rectangle, in the order of [`Triangles::add_quad`].
#[inline]
fn quad(first: Vec2, last: Vec2) -> [Vec2; 4] {
    [first, first.with_y(last.y), last.with_y(first.y), last]
}

/// The mean of how much a move stretches x and y.
fn magnification(matrix: Mat2) -> f32 {
    (matrix.x_axis.length() + matrix.y_axis.length()) / 2.0
}

impl<'a> Builder<'a> {
    pub(super) fn flat_camera(&mut self, draw: &Draw, camera: Option<&FlatCamera>) -> View {
        let engine = draw.material.compiled.engine;
        let size = self.situation.size;
        let to_pixels = camera.map_or(Affine2::IDENTITY, |camera| {
            camera.at(size, &mut self.evaluation)
        });
        let zoom = magnification(to_pixels.matrix2);
        let byte_colours = engine.conventions().flat_space == FlatSpace::Pixels;
        let (mut camera, mut to_positions) = (engine.pixel_camera(size), Affine2::IDENTITY);
        if byte_colours {
            camera.view *= widened(to_pixels);
        } else {
            let scale = Mat2::from_diagonal(Vec2::new(2.0, -2.0) / extent(size));
            to_positions = Affine2::from_mat2_translation(scale, Vec2::new(-1.0, 1.0)) * to_pixels;
            (camera.view, camera.projection) = (Mat4::IDENTITY, Mat4::IDENTITY);
        }
        View {
            camera,
            to_positions,
            zoom,
            byte_colours,
        }
    }

    fn sheet(&self, picture: &Picture) -> Sheet {
        let texture = extent(self.size_of(&picture.source));
        let offset = picture.cell.map_or(Vec2::ZERO, |cell| cell.offset) / texture;
        let to_uv = match picture.sampling.v {
            Direction::Down => [texture.recip(), offset],
            Direction::Up => [
                Vec2::new(1.0, -1.0) / texture,
                Vec2::new(offset.x, 1.0 - offset.y),
            ],
        };
        Sheet {
            size: picture.cell.map_or(texture, |cell| cell.size),
            kept: picture.cell.map(|cell| cell.kept),
            to_uv,
        }
    }

    /// The size of the texture that a draw draws, and the left, top, right and bottom of its picture.
    pub(super) fn drawn_texture(&self, draw: &Draw) -> (Vec2, [f32; 4]) {
        let main = main_picture(draw);
        let picture = draw.geometry.picture().or(main);
        let Some(picture) = picture else {
            return (Vec2::ONE, [0.0, 0.0, 1.0, 1.0]);
        };
        let sheet = self.sheet(picture);
        // A shader that is told its picture's place works as if there were no page.
        if picture.cell.is_some() && main.is_some_and(|it| !it.place_uniforms.is_empty()) {
            return (sheet.size, [0.0, 0.0, 1.0, 1.0]);
        }
        let ([scale, offset], whole) = (sheet.to_uv, [Vec2::ZERO, sheet.size]);
        let [first, last] = sheet.kept.unwrap_or(whole).map(|it| it * scale + offset);
        let size = extent(self.size_of(&picture.source));
        (size, [first.x, first.y, last.x, last.y])
    }

    /// The part of its texture that the copy at hand shows, in UV: left, top, width and height.
    pub(super) fn region(&mut self, draw: &Draw) -> [f32; 4] {
        let Some((picture, region)) = sprite_of(draw).filter(|_| reads_region(draw)) else {
            return [0.0, 0.0, 1.0, 1.0];
        };
        let Sheet {
            size,
            to_uv: [scale, offset],
            ..
        } = self.sheet(picture);
        let whole = [0.0, 0.0, size.x, size.y];
        let [x, y, width, height] = region.map_or(whole, |it| it.get(&mut self.evaluation));
        let corner = Vec2::new(x, y) * scale + offset;
        [corner.x, corner.y, width * scale.x, height * scale.y]
    }

    /// Calls `add` with the colour of each copy that is drawn, once its batch is open.
    fn each_copy(
        &mut self,
        draw: &'a Draw,
        count: u32,
        view: &View,
        mut add: impl FnMut(&mut Self, [f32; 4]) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let varies = |source: &Source| matches!(source, Source::Value(value) if value.level() >= Level::Copy);
        let state_varies = draw
            .material
            .bindings
            .iter()
            .any(|binding| varies(&binding.source))
            || sprite_of(draw)
                .and_then(|it| it.1)
                .is_some_and(|it| it.level() >= Level::Copy)
                && reads_region(draw);
        let stays_bright = draw
            .material
            .compiled
            .engine
            .conventions()
            .keeps_bright_tints;
        let mut is_open = false;
        for index in 0..count {
            if !self.begin_copy(draw, index)? {
                continue;
            }
            if state_varies || !is_open {
                let state = self.state(draw);
                self.batches.open(draw, state);
                is_open = true;
            }
            let mut colour = draw.tint.get(&mut self.evaluation);
            if view.byte_colours {
                // They truncate; the nudge keeps a byte that was divided by 255 as it was.
                colour = colour.map(|channel| match stays_bright && channel > 1.0 {
                    true => channel,
                    false => f32::from((channel * 255.0 + 1e-3) as u8) / 255.0,
                });
            }
            add(self, colour)?;
        }
        Ok(())
    }

    pub(super) fn cover(&mut self, draw: &'a Draw, count: u32) -> Result<(), Diagnostic> {
        let view = self.flat_camera(draw, None);
        let conventions = draw.material.compiled.engine.conventions();
        let [first, last] = match conventions.flat_space {
            FlatSpace::Pixels => [Vec2::ZERO, extent(self.situation.size)],
            FlatSpace::Clip => [Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0)],
        };
        let middle = if draw.is_centred {
            first.midpoint(last)
        } else {
            Vec2::ZERO
        };
        self.situation.model = Mat4::from_translation(middle.extend(0.0));
        let mut corners = quad(first - middle, last - middle);
        let mut uvs = match conventions.image_sampling.v {
            Direction::Down => [Vec2::ZERO, Vec2::ONE],
            Direction::Up => [Vec2::Y, Vec2::X],
        };
        if let Some(Sheet {
            size,
            kept: Some(kept),
            to_uv: [scale, offset],
        }) = main_picture(draw).map(|it| self.sheet(it))
        {
            let [low, high] = kept.map(|it| first - middle + (last - first) * (it / size));
            (corners, uvs) = (quad(low, high), kept.map(|it| it * scale + offset));
        }
        self.each_copy(draw, count, &view, |this, colour| {
            this.batches.triangles.add_quad(corners, uvs, colour);
            Ok(())
        })
    }

    pub(super) fn flat(
        &mut self,
        draw: &'a Draw,
        flat: &Flat,
        count: u32,
    ) -> Result<(), Diagnostic> {
        let view = self.flat_camera(draw, flat.camera.as_ref());
        let local = draw
            .material
            .compiled
            .sees_local_positions()
            .then_some(draw);
        match &flat.figure {
            Figure::Sprite {
                picture,
                region,
                size,
            } => {
                let sheet = self.sheet(picture);
                self.each_copy(draw, count, &view, |this, colour| {
                    let whole = [0.0, 0.0, sheet.size.x, sheet.size.y];
                    let [x, y, width, height] = region
                        .as_ref()
                        .map_or(whole, |region| region.get(&mut this.evaluation));
                    let (corner, part) = (Vec2::new(x, y), Vec2::new(width, height));
                    let size = size
                        .as_ref()
                        .map_or(part, |size| size.get(&mut this.evaluation).into());
                    let stretch = size / part;
                    let from_picture = Affine2 {
                        matrix2: Mat2::from_diagonal(stretch),
                        translation: -corner * stretch,
                    };
                    let to_positions =
                        view.to_positions * this.own_to_world(flat, size, local) * from_picture;
                    sheet.add(
                        &mut this.batches.triangles,
                        [corner, corner + part],
                        to_positions,
                        colour,
                    );
                    Ok(())
                })
            }
            Figure::Tiles { picture, layer } => {
                let sheet = self.sheet(picture);
                self.each_copy(draw, count, &view, |this, colour| {
                    let size = extent(layer.tile) * extent(layer.extent);
                    let to_positions = view.to_positions * this.own_to_world(flat, size, local);
                    add_tiles(
                        &mut this.batches.triangles,
                        &sheet,
                        layer,
                        to_positions,
                        colour,
                    );
                    Ok(())
                })
            }
            Figure::Shape { path, pen } => {
                let (mut points, mut edge, mut indices) = (Vec::new(), Vec::new(), Vec::new());
                self.each_copy(draw, count, &view, |this, colour| {
                    let size = match path {
                        Path::Rectangle(size) => size.get(&mut this.evaluation).into(),
                        _ => Vec2::ZERO,
                    };
                    let to_world = this.own_to_world(flat, size, local);
                    this.trace(
                        path,
                        size,
                        view.zoom * magnification(to_world.matrix2),
                        &mut points,
                    )?;
                    indices.clear();
                    let corners = if let Some(pen) = pen {
                        outline::stroke(
                            &mut points,
                            path.is_closed(),
                            pen.number(&mut this.evaluation),
                            &mut edge,
                            &mut indices,
                        );
                        &edge
                    } else {
                        triangulate::fill(&points, &mut indices);
                        &points
                    };
                    let to_positions = view.to_positions * to_world;
                    let corners = corners
                        .iter()
                        .map(|&corner| to_positions.transform_point2(corner));
                    this.batches.triangles.add(corners, &indices, colour);
                    Ok(())
                })
            }
        }
    }

    /// From the own pixels of a figure of that size to the world. For a `local` draw, all but the
    /// origin goes into the model matrix of a new batch instead.
    #[inline]
    fn own_to_world(&mut self, flat: &Flat, size: Vec2, local: Option<&'a Draw>) -> Affine2 {
        let placement = &flat.placement;
        let degrees = placement.rotation.number(&mut self.evaluation);
        let mut get = |value: &Value| Vec2::from(value.get(&mut self.evaluation));
        let matrix2 = flat_rotation(degrees) * Mat2::from_diagonal(get(&placement.scale));
        let origin = get(&placement.origin) + get(&flat.anchor) * size;
        let position = get(&placement.position);
        let Some(draw) = local else {
            return Affine2::from_mat2_translation(matrix2, position - matrix2 * origin);
        };
        self.situation.model = widened(Affine2::from_mat2_translation(matrix2, position));
        let state = self.state(draw);
        self.batches.open(draw, state);
        Affine2::from_translation(-origin)
    }

    /// Replaces `points` with the corners of a path.
    fn trace(
        &mut self,
        path: &Path,
        size: Vec2,
        zoom: f32,
        points: &mut Vec<Vec2>,
    ) -> Result<(), Diagnostic> {
        let evaluation = &mut self.evaluation;
        let limited = |count: f32, given: &Value| match count as usize {
            count @ ..=MOST_CORNERS => Ok(count),
            _ => Err(given.past_limit(format!(
                "this shape has {count} corners, and the limit is {MOST_CORNERS}"
            ))),
        };
        points.clear();
        match path {
            Path::Rectangle(_) => points.extend([Vec2::ZERO, size * Vec2::Y, size, size * Vec2::X]),
            Path::Ellipse { radii, segments } => {
                let radii = Vec2::from(radii.get(evaluation));
                // LÖVE's rule, which keeps a chord within a quarter of a pixel of the curve.
                let enough = (radii.abs().element_sum() * 10.0 * zoom)
                    .sqrt()
                    .clamp(8.0, MOST_CORNERS as f32);
                let segments = match segments {
                    Some(given) => limited(given.number(evaluation), given)?,
                    None => enough as usize,
                };
                points.extend((0..segments).map(|at| radii * turn(at as f32 / segments as f32)));
            }
            Path::Points {
                points: given,
                corners,
                ..
            } => match corners {
                Some(corners) => {
                    let corners = limited(corners.number(evaluation), corners)?;
                    evaluation.set(BuiltIn::Corners, &[corners as f32]);
                    for corner in 0..corners {
                        evaluation.set(BuiltIn::Corner, &[corner as f32]);
                        points.push(given.get(evaluation).into());
                    }
                }
                None => evaluation.with_numbers(given, |_, numbers| {
                    let pairs = numbers.chunks_exact(2);
                    points.extend(pairs.map(|it| Vec2::new(it[0] as f32, it[1] as f32)));
                }),
            },
        }
        Ok(())
    }
}

fn add_tiles(
    triangles: &mut Triangles,
    sheet: &Sheet,
    layer: &TileLayer,
    to_positions: Affine2,
    colour: [f32; 4],
) {
    let tile = extent(layer.tile);
    let across = (sheet.size.x as u32 / layer.tile.width).max(1);
    let [scale, offset] = sheet.to_uv;
    for &[column, row, number] in &layer.tiles {
        let index = number & TileLayer::INDEX;
        let source = Vec2::new((index % across) as f32, (index / across) as f32) * tile;
        let [low, high] = sheet.kept.unwrap_or([Vec2::ZERO, sheet.size]);
        let (first, last) = (source.max(low), (source + tile).min(high));
        if first.cmplt(last).all() {
            // Whole numbers until the last step, so that neighbours share their corners exactly.
            let cell = Vec2::new(column as f32, row as f32) * tile;
            let corners = quad(first, last)
                .map(|corner| cell + flipped(corner - source, tile, number))
                .map(|corner| to_positions.transform_point2(corner));
            triangles.add_quad(
                corners,
                [first * scale + offset, last * scale + offset],
                colour,
            );
        }
    }
}

/// Where a point of a tile lands in its cell. Tiled keeps a turned tile in the bottom left corner.
fn flipped(point: Vec2, tile: Vec2, number: u32) -> Vec2 {
    let (point, size) = match number & TileLayer::FLIP_DIAGONAL {
        0 => (point, tile),
        _ => (point.yx(), tile.yx()),
    };
    let flips = [TileLayer::FLIP_X, TileLayer::FLIP_Y].map(|flip| number & flip != 0);
    Vec2::select(flips.into(), size - point, point) + Vec2::Y * (tile.y - size.y)
}
