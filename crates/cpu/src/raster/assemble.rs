//! From shaded vertices to polygons. Lines and points become polygons too.

use shadewright_frame::{Cull, Direction, Draw, Rect, Size, Surface, Topology};
use shadewright_ir::Interpolation;

use super::clip::ClipVolume;
use super::polygon::{Edge, Plane, Point, Polygon, Polygons, SUBPIXELS, bounds, turn};
use super::vertices::{FIRST_VARYING, POINT_SIZE, Vertices};

const MAX_POINT_SIZE: f32 = 2048.0;

/// A vertex on the picture.
#[derive(Clone, Copy)]
struct ScreenVertex<'a> {
    at: Point,
    depth: f64,
    inverse_w: f64,
    vertex: &'a [f32],
}

pub struct Assembler<'a> {
    draw: &'a Draw,
    vertices: &'a Vertices,
    size: Size,
    region: Rect,
    volume: ClipVolume,
    /// Those that differ between vertices, and so have planes. Perspective is left out of any that
    /// it cannot change.
    pub varyings: Vec<(usize, Interpolation)>,
}

impl<'a> Assembler<'a> {
    pub fn new(draw: &'a Draw, vertices: &'a Vertices, target: &Surface) -> Self {
        let is_affine = vertices.is_constant(3);
        let changing = draw
            .shader
            .varyings
            .iter()
            .enumerate()
            .filter(|(index, _)| !vertices.is_constant(FIRST_VARYING + index));
        let simplified = |(index, &interpolation)| match interpolation {
            _ if draw.mesh.topology == Topology::Points => (index, Interpolation::Flat),
            Interpolation::Smooth if is_affine => (index, Interpolation::NoPerspective),
            _ => (index, interpolation),
        };
        Self {
            draw,
            vertices,
            size: target.size,
            region: target.stored(),
            volume: ClipVolume::new(target.size),
            varyings: changing.map(simplified).collect(),
        }
    }

    pub fn assemble(&self, indices: &[u32]) -> Polygons {
        let mut out = Polygons::default();
        match self.draw.mesh.topology {
            Topology::Points => indices
                .iter()
                .for_each(|&index| self.point(self.vertices.get(index), &mut out)),
            Topology::Lines => {
                indices.as_chunks::<2>().0.iter().for_each(|ends| {
                    self.line(ends.map(|index| self.vertices.get(index)), &mut out)
                })
            }
            Topology::Triangles => {
                let mut triangles = indices.as_chunks::<3>().0.iter().peekable();
                while let Some(&triangle) = triangles.next() {
                    if triangles
                        .next_if(|&&next| self.parallelogram(triangle, next, &mut out).is_some())
                        .is_none()
                    {
                        self.triangle(triangle.map(|index| self.vertices.get(index)), &mut out);
                    }
                }
            }
        }
        out
    }

    fn project<'v>(&self, vertex: &'v [f32]) -> ScreenVertex<'v> {
        let inverse_w = 1.0 / f64::from(vertex[3]);
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(vertex[axis]) * inverse_w);
        let y = if self.draw.axes.clip_y == Direction::Up {
            -y
        } else {
            y
        };
        let snap = |coordinate: f64, extent: u32| {
            // Shifted to be positive, so that truncating rounds it.
            const SHIFT: i64 = 1 << 32;
            let subpixels = (coordinate + 1.0) * f64::from(extent) * (SUBPIXELS / 2) as f64;
            ((subpixels + (SHIFT as f64 + 0.5)) as i64 - SHIFT).clamp(-(1 << 29), 1 << 29)
        };
        ScreenVertex {
            at: [snap(x, self.size.width), snap(y, self.size.height)],
            depth: 0.5 * z + 0.5,
            inverse_w,
            vertex,
        }
    }

    fn triangle(&self, vertices: [&[f32]; 3], out: &mut Polygons) {
        if vertices.iter().all(|vertex| self.volume.contains(vertex)) {
            return self.face(
                &vertices.map(|vertex| self.project(vertex)),
                vertices[2],
                out,
            );
        }
        let cut = self.volume.cut(&vertices);
        for index in 2..cut.len() {
            self.face(
                &[0, index - 1, index].map(|corner| self.project(&cut[corner])),
                vertices[2],
                out,
            );
        }
    }

    /// Draws two triangles as one polygon if they are halves of the same planes, as a sprite's are.
    /// The quads along their diagonal are then shaded once.
    fn parallelogram(&self, first: [u32; 3], second: [u32; 3], out: &mut Polygons) -> Option<()> {
        let apex = first.iter().position(|index| !second.contains(index))?;
        let [a, b, d] = [0, 1, 2].map(|offset| first[(apex + offset) % 3]);
        let opposite = (0..3).find(|&at| second[(at + 1) % 3] == d && second[(at + 2) % 3] == b)?;
        let vertices = [a, b, second[opposite], d].map(|index| self.vertices.get(index));
        let is_level = |word: usize| {
            vertices
                .iter()
                .all(|vertex| vertex[word].to_bits() == vertices[0][word].to_bits())
        };
        let is_planar = |word: usize| {
            vertices[0][word] + vertices[2][word] == vertices[1][word] + vertices[3][word]
        };
        let fits = |&(index, interpolation): &(usize, _)| match interpolation {
            Interpolation::Flat => is_level(FIRST_VARYING + index),
            _ => is_planar(FIRST_VARYING + index),
        };
        if !(is_level(3)
            && is_planar(2)
            && self.varyings.iter().all(fits)
            && vertices.iter().all(|vertex| self.volume.contains(vertex)))
        {
            return None;
        }
        let corners = vertices.map(|vertex| self.project(vertex));
        let [a, b, c, d] = corners.map(|corner| corner.at);
        // Rounding each corner to a subpixel can leave them this far from parallel.
        let is_parallel = (0..2).all(|axis| (a[axis] + c[axis] - b[axis] - d[axis]).abs() <= 2);
        let turns = [turn(a, b, c), turn(b, c, d), turn(c, d, a), turn(d, a, b)].map(i64::signum);
        (is_parallel && turns[0] != 0 && turns == [turns[0]; 4])
            .then(|| self.face(&corners, vertices[0], out))
    }

    fn face(&self, corners: &[ScreenVertex], flat: &[f32], out: &mut Polygons) {
        let is_front = turn(corners[0].at, corners[1].at, corners[2].at) < 0;
        if self.draw.cull != if is_front { Cull::Front } else { Cull::Back } {
            self.polygon(corners, flat, is_front, out);
        }
    }

    /// A line is one pixel thick, measured along the axis that it runs less along.
    fn line(&self, ends: [&[f32]; 2], out: &mut Polygons) {
        let cut;
        let [from, to] = if ends.iter().all(|vertex| self.volume.contains(vertex)) {
            ends.map(|vertex| self.project(vertex))
        } else {
            cut = self.volume.cut(&ends);
            let [from, to] = &cut[..] else { return };
            [self.project(from), self.project(to)]
        };
        let [run, rise] = [0, 1].map(|axis| (to.at[axis] - from.at[axis]).abs());
        let side = if run >= rise {
            [0, SUBPIXELS / 2]
        } else {
            [SUBPIXELS / 2, 0]
        };
        let back = side.map(|offset| -offset);
        self.polygon(
            &[
                from.moved(side),
                to.moved(side),
                to.moved(back),
                from.moved(back),
            ],
            ends[1],
            true,
            out,
        );
    }

    fn point(&self, vertex: &[f32], out: &mut Polygons) {
        if !self.volume.contains(vertex) {
            return;
        }
        let size = if vertex[POINT_SIZE] > 1.0 {
            vertex[POINT_SIZE].min(MAX_POINT_SIZE)
        } else {
            1.0
        };
        let (centre, half) = (self.project(vertex), (size * (SUBPIXELS / 2) as f32) as i64);
        let corners = [[-half, -half], [half, -half], [half, half], [-half, half]]
            .map(|offset| centre.moved(offset));
        if let Some(slopes) = self.polygon(&corners, vertex, true, out) {
            let down = if self.draw.axes.frag_coord_y == Direction::Up {
                [0.0, 0.0, 1.0]
            } else {
                [1.0, 1.0, 0.0]
            };
            out.planes
                .extend([slopes.plane([0.0, 1.0, 1.0]), slopes.plane(down)]);
        }
    }

    /// `flat` is the vertex that gives the flat varyings.
    fn polygon(
        &self,
        corners: &[ScreenVertex],
        flat: &[f32],
        is_front: bool,
        out: &mut Polygons,
    ) -> Option<Slopes> {
        let mut points = [[0; 2]; 4];
        points
            .iter_mut()
            .zip(corners)
            .for_each(|(point, corner)| *point = corner.at);
        let points = &mut points[..corners.len()];
        let (columns, rows) = bounds(points, self.region, self.draw.axes.frag_coord_y);
        let area = turn(points[0], points[1], points[2]);
        if area == 0 || columns.is_empty() || rows.is_empty() {
            return None;
        }
        // In the whole picture and not the region, so that strips of a picture agree with it.
        let anchor = [(0, self.size.width), (1, self.size.height)]
            .map(|(axis, extent)| (points[0][axis] / SUBPIXELS).clamp(0, extent.into()));
        let slopes = Slopes::new([points[0], points[1], points[2]], anchor);
        if area < 0 {
            points.reverse();
        }
        let first_edge = out.edges.len() as u32;
        out.edges.extend(
            (0..points.len())
                .filter_map(|index| Edge::new(points[index], points[(index + 1) % points.len()])),
        );
        let edges = first_edge..out.edges.len() as u32;
        out.polygons.push(Polygon {
            columns,
            rows,
            anchor: anchor.map(|pixel| pixel as i32),
            is_front,
            edges,
        });

        let corners = [&corners[0], &corners[1], &corners[2]];
        out.planes.extend([
            slopes.plane(corners.map(|corner| corner.depth)),
            slopes.plane(corners.map(|corner| corner.inverse_w)),
        ]);
        out.planes
            .extend(self.varyings.iter().map(|&(index, interpolation)| {
                let values = corners.map(|corner| f64::from(corner.vertex[FIRST_VARYING + index]));
                match interpolation {
                    Interpolation::Flat => Plane {
                        start: flat[FIRST_VARYING + index],
                        ..Plane::default()
                    },
                    Interpolation::NoPerspective => slopes.plane(values),
                    // Measured from the first corner's value, which then arrives exactly if all have it.
                    Interpolation::Smooth => {
                        let excess = [0, 1, 2]
                            .map(|at| difference(values[at], values[0]) * corners[at].inverse_w);
                        Plane {
                            base: values[0] as f32,
                            ..slopes.plane(excess)
                        }
                    }
                }
            }));
        Some(slopes)
    }
}

impl ScreenVertex<'_> {
    fn moved(self, offset: Point) -> Self {
        Self {
            at: [self.at[0] + offset[0], self.at[1] + offset[1]],
            ..self
        }
    }
}

/// `a - b`, and 0 for equal infinities.
fn difference(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { a - b }
}

/// Fits planes through values at three corners.
#[derive(Clone, Copy)]
struct Slopes {
    /// From the first corner to the others, in pixels.
    sides: [[f64; 2]; 2],
    inverse_area: f64,
    /// From the first corner to the anchor's centre.
    to_anchor: [f64; 2],
}

impl Slopes {
    fn new([a, b, c]: [Point; 3], anchor: [i64; 2]) -> Self {
        let from_first =
            |point: Point| [0, 1].map(|axis| (point[axis] - a[axis]) as f64 / SUBPIXELS as f64);
        let inverse_area = (SUBPIXELS * SUBPIXELS) as f64 / turn(a, b, c) as f64;
        Self {
            sides: [from_first(b), from_first(c)],
            inverse_area,
            to_anchor: from_first(anchor.map(|pixel| pixel * SUBPIXELS + SUBPIXELS / 2)),
        }
    }

    fn plane(&self, values: [f64; 3]) -> Plane {
        let ([first, second], [near, far]) = (
            self.sides,
            [1, 2].map(|at| difference(values[at], values[0])),
        );
        let across = (near * second[1] - far * first[1]) * self.inverse_area;
        let down = (far * first[0] - near * second[0]) * self.inverse_area;
        let start = values[0] + across * self.to_anchor[0] + down * self.to_anchor[1];
        Plane {
            start: start as f32,
            across: across as f32,
            down: down as f32,
            base: 0.0,
        }
    }
}
