//! Which pixels a convex polygon covers, decided exactly.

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

/// A slanted edge. In row `y` it lets in the columns up to `slope * y + offset`, rounded; a left
/// edge counts them backwards.
#[derive(Clone, Copy)]
pub struct Edge {
    slope: f64,
    offset: f64,
    is_right: bool,
}

impl Edge {
    /// For corners in clockwise order. Level and upright edges need none: the bounds are theirs.
    pub fn new(from: Point, to: Point) -> Option<Self> {
        let (a, b) = (from[1] - to[1], to[0] - from[0]);
        let at_first_centre = a * (SUBPIXELS / 2 - from[0]) + b * (SUBPIXELS / 2 - from[1]);
        // A centre on a left edge is inside, and one on a right edge is not.
        let rest = (at_first_centre - i64::from(a < 0)).div_euclid(SUBPIXELS);
        // A pixel is inside when `a x + b y + rest >= 0`. The added half keeps each limit farther
        // from a tie than rounding errors reach within a picture, so floats decide that exactly.
        let scale = 1.0 / a.abs() as f64;
        (a != 0 && b != 0).then_some(Self {
            slope: b as f64 * scale,
            offset: (rest as f64 + 0.5) * scale - 0.5,
            is_right: a < 0,
        })
    }
}

impl Shape<'_> {
    /// The covered pixels of each of some rows, if the polygon reaches that row.
    #[inline(always)]
    pub fn spans<const ROWS: usize>(self, first_row: i32) -> [Span; ROWS] {
        /// Adding this leaves the nearest whole number in a float's low bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        const FAR: f64 = (1 << 30) as f64;
        let columns = self.polygon.columns;
        let mut limits = [-columns.start, columns.end - 1].map(|limit| [f64::from(limit); ROWS]);
        for edge in self.edges {
            let first = edge.slope * f64::from(first_row) + edge.offset;
            for (row, limit) in limits[usize::from(edge.is_right)].iter_mut().enumerate() {
                let own = edge.slope * row as f64 + first;
                *limit = if own < *limit { own } else { *limit };
            }
        }
        let round =
            |limit: f64| (if limit > -FAR { limit } else { -FAR } + ROUNDER).to_bits() as i32;
        let mut spans = [Span::default(); ROWS];
        for (row, span) in spans.iter_mut().enumerate() {
            *span = Span {
                start: -round(limits[0][row]),
                end: round(limits[1][row]) + 1,
            };
        }
        spans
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
