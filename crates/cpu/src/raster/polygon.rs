//! Which pixels a convex polygon covers, decided in whole numbers.

use std::ops::Range;

use shadewright_frame::{Direction, Rect};

/// The steps to which a corner is rounded within a pixel.
pub const SUBPIXELS: i64 = 256;

/// A place in subpixels, from the picture's top left.
pub type Point = [i64; 2];

/// Positive if the way from `a` through `b` to `c` turns clockwise in the picture.
pub fn turn(a: Point, b: Point, c: Point) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
}

/// Some pixels of a row. It is empty unless `start < end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: i32,
    pub end: i32,
}

impl Span {
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            start: self.start.max(other.start),
            end: self.end.min(other.end),
        }
    }

    /// The shortest span that has the pixels of both.
    pub fn joined(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                start: self.start.min(other.start),
                end: self.end.max(other.end),
            },
        }
    }
}

/// A slanted edge. The pixel at `x`, `y` is inside when `across * x + down * y + rest >= 0`.
#[derive(Clone, Copy)]
pub struct Edge {
    across: i64,
    down: i64,
    rest: i64,
}

impl Edge {
    /// For corners in clockwise order. Level and upright edges need none: the bounds are theirs.
    pub fn new(from: Point, to: Point) -> Option<Self> {
        let (a, b) = (from[1] - to[1], to[0] - from[0]);
        let at_first_centre = a * (SUBPIXELS / 2 - from[0]) + b * (SUBPIXELS / 2 - from[1]);
        // A centre on a left edge is inside, and one on a right edge is not.
        (a != 0 && b != 0).then_some(Self {
            across: a * SUBPIXELS,
            down: b * SUBPIXELS,
            rest: at_first_centre - i64::from(a < 0),
        })
    }

    /// Narrows the spans of consecutive rows to this edge's side.
    pub fn trim(&self, first_row: i32, spans: &mut [Span]) {
        let divisor = self.across.abs();
        let divide = |number: i64| (number.div_euclid(divisor), number.rem_euclid(divisor));
        let (mut quotient, mut remainder) = divide(self.down * i64::from(first_row) + self.rest);
        let step = divide(self.down);
        for span in spans {
            let limit = quotient.clamp(-(1 << 30), 1 << 30) as i32;
            if self.across > 0 {
                span.start = span.start.max(-limit);
            } else {
                span.end = span.end.min(limit + 1);
            }
            let carries = remainder + step.1 >= divisor;
            quotient += step.0 + i64::from(carries);
            remainder += step.1 - if carries { divisor } else { 0 };
        }
    }
}

/// The columns and rows of a region whose centres lie within the corners' bounds. Of two level
/// edges, the one at the lower `gl_FragCoord.y` keeps the centres that lie on it.
pub fn bounds(corners: &[Point], region: Rect, frag_coord_y: Direction) -> (Span, Range<i32>) {
    let along = |axis: usize, first: u32, count: u32, nudge: i64| {
        let first_centre_from = |place: i64| {
            (place + nudge + SUBPIXELS / 2 - 1)
                .div_euclid(SUBPIXELS)
                .clamp(first.into(), (first + count).into()) as i32
        };
        let (low, high) = corners
            .iter()
            .fold((i64::MAX, i64::MIN), |(low, high), corner| {
                (low.min(corner[axis]), high.max(corner[axis]))
            });
        first_centre_from(low)..first_centre_from(high)
    };
    let Range { start, end } = along(0, region.x, region.size.width, 0);
    (
        Span { start, end },
        along(
            1,
            region.y,
            region.size.height,
            i64::from(frag_coord_y == Direction::Up),
        ),
    )
}

/// How a value changes over a polygon.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    /// At the centre of the polygon's anchor.
    pub start: f32,
    pub across: f32,
    pub down: f32,
    /// Under perspective, the plane times `w` is added to this.
    pub base: f32,
}

/// A polygon's first plane is its depth and its second `1 / w`. Its varyings follow.
pub const DEPTH_PLANE: usize = 0;
pub const INVERSE_W_PLANE: usize = 1;
pub const FIRST_VARYING_PLANE: usize = 2;

pub struct Polygon {
    pub columns: Span,
    pub rows: Range<i32>,
    /// The pixel from which its planes are measured.
    pub anchor: [i32; 2],
    pub is_front: bool,
    pub edges: Range<u32>,
}

/// The polygons of a stretch of a mesh, in order.
#[derive(Default)]
pub struct Polygons {
    pub polygons: Vec<Polygon>,
    pub edges: Vec<Edge>,
    /// The same number for each polygon.
    pub planes: Vec<Plane>,
}

/// One of [`Polygons`], with its parts.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub polygon: &'a Polygon,
    pub edges: &'a [Edge],
    pub planes: &'a [Plane],
}

impl Polygons {
    pub fn shapes(&self) -> impl Iterator<Item = Shape<'_>> {
        let planes_each = self
            .planes
            .len()
            .checked_div(self.polygons.len())
            .unwrap_or(1);
        self.polygons
            .iter()
            .zip(self.planes.chunks_exact(planes_each))
            .map(|(polygon, planes)| {
                let edges = &self.edges[polygon.edges.start as usize..polygon.edges.end as usize];
                Shape {
                    polygon,
                    edges,
                    planes,
                }
            })
    }
}
