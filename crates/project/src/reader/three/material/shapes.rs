//! Three.js's geometries, with the vertices, UVs and diagonals that it gives them.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use shadewright_engines::Operation;
use shadewright_math::Function;

use super::super::library::exactly;
use crate::Number;
use crate::world::Vertices;

type Make = fn(&[f64]) -> Option<Vertices>;
/// A position, a normal and a UV.
type Vertex = (DVec3, DVec3, DVec2);

const MOST_VERTICES: f64 = (1 << 22) as f64;
/// The golden ratio.
const PHI: f64 = 1.618_033_988_749_895;

/// A cell's two triangles, by its corners: the first, the next in its row, and those below them.
type Corners = [usize; 6];
const RISING: Corners = [0, 2, 1, 2, 3, 1];
const FALLING: Corners = [1, 0, 3, 0, 2, 3];
const FALLING_BACKWARDS: Corners = [2, 0, 3, 0, 1, 3];

/// What makes the geometry of that name, and the defaults of its arguments.
pub(super) fn find(name: &str) -> Option<(Make, &'static [f64])> {
    let found: (Make, &[f64]) = match name {
        "Plane" => (plane, &[1.0; 4]),
        "Box" | "Cube" => (cuboid, &[1.0; 6]),
        "Sphere" => (sphere, &[1.0, 32.0, 16.0, 0.0, TAU, 0.0, PI]),
        "Circle" => (
            |it| ring(&[0.0, it[0], it[1], 1.0, it[2], it[3], 0.0]),
            &[1.0, 32.0, 0.0, TAU, 0.0],
        ),
        "Ring" => (ring, &[0.5, 1.0, 32.0, 1.0, 0.0, TAU]),
        "Torus" => (torus, &[1.0, 0.4, 12.0, 48.0, TAU, 0.0, TAU]),
        "TorusKnot" => (knot, &[1.0, 0.4, 64.0, 8.0, 2.0, 3.0]),
        "Cylinder" => (cylinder, &[1.0, 1.0, 1.0, 32.0, 1.0, 0.0, 0.0, TAU]),
        "Cone" => (
            |it| cylinder(&[&[0.0], it].concat()),
            &[1.0, 1.0, 32.0, 1.0, 0.0, 0.0, TAU],
        ),
        "Tetrahedron" => (
            |it| {
                let corners = mirrored([1.0; 3])
                    .into_iter()
                    .filter(|it| it.element_product() > 0.0);
                polyhedron(corners.collect(), it)
            },
            &[1.0, 0.0],
        ),
        "Octahedron" => (|it| polyhedron(mirrored([1.0, 0.0, 0.0]), it), &[1.0, 0.0]),
        "Icosahedron" => (|it| polyhedron(mirrored([1.0, PHI, 0.0]), it), &[1.0, 0.0]),
        "Dodecahedron" => (
            |it| {
                polyhedron(
                    [mirrored([1.0; 3]), mirrored([1.0 / PHI, PHI, 0.0])].concat(),
                    it,
                )
            },
            &[1.0, 0.0],
        ),
        _ => return None,
    };
    Some(found)
}

/// Whether they are the arguments of a plane of one cell. No other geometry has four.
pub(super) fn is_quad(arguments: &[Number]) -> bool {
    matches!(arguments, [_, _, Number::Known(1.0), Number::Known(1.0)])
}

/// The cosine and the sine.
fn turn(angle: f64) -> DVec2 {
    [Operation::Cos, Operation::Sin]
        .map(|it| it.apply(&[angle]))
        .into()
}

impl Vertices {
    fn push(&mut self, (position, normal, uv): Vertex) {
        self.all.push((position.into(), normal.into(), uv.into()));
    }

    /// Adds so many columns and rows. `vertex` is given its place among them, from 0 to 1.
    fn grid(
        mut self,
        cells: [f64; 2],
        corners: Corners,
        vertex: impl Fn(DVec2) -> Vertex,
    ) -> Option<Self> {
        let cells = DVec2::from(cells).floor().max(DVec2::ONE);
        ((cells + 1.0).element_product() + self.all.len() as f64 <= MOST_VERTICES).then_some(())?;
        let (columns, rows) = (cells.x as u32, cells.y as u32);
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |it| (row, it))) {
            let own = self.all.len() as u32;
            self.push(vertex(DVec2::new(column.into(), row.into()) / cells));
            if row < rows && column < columns {
                let cell = [own, own + 1, own + columns + 1, own + columns + 2];
                self.indices.extend(corners.map(|it| cell[it]));
            }
        }
        Some(self)
    }

    /// Adds a flat side, whose edges are those.
    fn side(self, centre: DVec3, [across, up]: [DVec3; 2], cells: [f64; 2]) -> Option<Self> {
        let normal = across.cross(up).normalize_or(DVec3::Z);
        self.grid(cells, RISING, |at| {
            (
                centre + across * (at.x - 0.5) + up * (0.5 - at.y),
                normal,
                at.with_y(1.0 - at.y),
            )
        })
    }
}

fn plane(it: &[f64]) -> Option<Vertices> {
    Vertices::default().side(
        DVec3::ZERO,
        [DVec3::X * it[0], DVec3::Y * it[1]],
        [it[2], it[3]],
    )
}

fn cuboid(it: &[f64]) -> Option<Vertices> {
    let (size, cells) = (DVec3::from_slice(it), DVec3::from_slice(&it[3..]));
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    let sides = [[-z, y], [z, y], [x, -z], [x, z], [x, y], [-x, y]];
    sides
        .into_iter()
        .try_fold(Vertices::default(), |all, edges| {
            let centre = edges[0].cross(edges[1]) * size / 2.0;
            all.side(
                centre,
                edges.map(|it| it * size),
                edges.map(|it| it.abs().dot(cells)),
            )
        })
}

fn sphere(it: &[f64]) -> Option<Vertices> {
    let cells = [it[1].floor().max(3.0), it[2].max(2.0)];
    Vertices::default().grid(cells, FALLING, |at| {
        let (around, down) = (turn(it[3] + at.x * it[4]), turn(it[5] + at.y * it[6]));
        // A pole's u is that of the middle of its triangle.
        let (shift, reach) = match at.y {
            0.0 if it[5] == 0.0 => (0.5, 0.0),
            1.0 if it[5] + it[6] >= PI => (-0.5, 0.0),
            _ => (0.0, down.y.abs()),
        };
        let normal = DVec3::new(-around.x * reach, down.x, around.y * reach);
        (
            normal * it[0],
            normal,
            DVec2::new(at.x + shift / cells[0], 1.0 - at.y),
        )
    })
}

fn ring(it: &[f64]) -> Option<Vertices> {
    Vertices::default().grid([it[2].max(3.0), it[3]], RISING, |at| {
        let place = turn(it[4] + at.x * it[5]) * (it[0] + (it[1] - it[0]) * at.y);
        (place.extend(0.0), DVec3::Z, (place / it[1] + 1.0) / 2.0)
    })
}

fn torus(it: &[f64]) -> Option<Vertices> {
    Vertices::default().grid([it[3], it[2]], FALLING_BACKWARDS, |at| {
        let (outwards, tube) = (turn(at.x * it[4]).extend(0.0), turn(it[5] + at.y * it[6]));
        let normal = outwards * tube.x + DVec3::Z * tube.y;
        (outwards * it[0] + normal * it[1], normal, at)
    })
}

fn knot(it: &[f64]) -> Option<Vertices> {
    let curve = |angle: f64| {
        let wind = turn(angle * it[5] / it[4]);
        (turn(angle) * (2.0 + wind.x)).extend(wind.y) * it[0] / 2.0
    };
    Vertices::default().grid([it[3], it[2]], RISING, |at| {
        let angle = at.y * it[4] * TAU;
        let (centre, ahead, tube) = (curve(angle), curve(angle + 0.01), turn(at.x * TAU));
        let side = (ahead - centre).cross(ahead + centre).normalize_or_zero();
        let normal = side * tube.y - side.cross(ahead - centre).normalize_or_zero() * tube.x;
        (centre + normal * it[1], normal, DVec2::new(at.y, at.x))
    })
}

fn cylinder(it: &[f64]) -> Option<Vertices> {
    let way = |share: f64| turn(it[6] + share * it[7]);
    let wall = Vertices::default().grid([it[3], it[4]], RISING, |at| {
        let (way, radius) = (way(at.x), it[0] + (it[1] - it[0]) * at.y);
        let normal = DVec3::new(way.y, (it[1] - it[0]) / it[2], way.x).normalize_or(DVec3::Y);
        (
            DVec3::new(way.y * radius, it[2] * (0.5 - at.y), way.x * radius),
            normal,
            at.with_y(1.0 - at.y),
        )
    })?;
    let mut caps = [(it[0], 1.0), (it[1], -1.0)]
        .into_iter()
        .filter(|cap| cap.0 > 0.0 && it[5] == 0.0);
    caps.try_fold(wall, |all, (radius, sign)| {
        all.grid([it[3], 1.0], RISING, |at| {
            let way = way(at.x) * if sign > 0.0 { at.y } else { 1.0 - at.y };
            let position = DVec3::new(way.y * radius, it[2] / 2.0 * sign, way.x * radius);
            (
                position,
                DVec3::Y * sign,
                (way * DVec2::new(1.0, sign) + 1.0) / 2.0,
            )
        })
    })
}

/// A point with every choice of signs, and with its axes in each of their three turns.
fn mirrored([x, y, z]: [f64; 3]) -> Vec<DVec3> {
    let mut all = Vec::new();
    for (point, signs) in [[x, y, z], [z, x, y], [y, z, x]]
        .into_iter()
        .flat_map(|it| (0..8).map(move |signs| (it, signs)))
    {
        let point = DVec3::from([0, 1, 2].map(|at| {
            if signs >> at & 1 == 1 {
                0.0 - point[at]
            } else {
                point[at]
            }
        }));
        all.extend((!all.contains(&point)).then_some(point));
    }
    all
}

/// The triangles of the convex solid with those corners.
fn hull(corners: &[DVec3]) -> Vec<[DVec3; 3]> {
    let (mut normals, mut triangles) = (Vec::<DVec3>::new(), Vec::new());
    let pairs = corners
        .iter()
        .flat_map(|a| corners.iter().map(move |b| (*a, *b)));
    for ((a, b), c) in pairs.flat_map(|pair| corners.iter().map(move |c| (pair, *c))) {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else {
            continue;
        };
        let height = |point: &DVec3| normal.dot(*point - a);
        if corners.iter().any(|it| height(it) > 1e-9)
            || normals.iter().any(|it| it.dot(normal) > 0.999)
        {
            continue;
        }
        let mut face = Vec::from_iter(corners.iter().filter(|it| height(it) > -1e-9 && **it != a));
        let ahead = |it: &DVec3| -(*it - a).normalize().dot(normal.cross(a).normalize());
        face.sort_by(|first, second| ahead(first).total_cmp(&ahead(second)));
        triangles.extend(face.windows(2).map(|pair| [a, *pair[0], *pair[1]]));
        normals.push(normal);
    }
    triangles
}

fn polyhedron(corners: Vec<DVec3>, it: &[f64]) -> Option<Vertices> {
    let (faces, steps) = (hull(&corners), it[1].floor().max(0.0) + 1.0);
    (steps * steps * 3.0 * faces.len() as f64 <= MOST_VERTICES).then_some(())?;
    let mut all = Vertices::default();
    let count = steps as u32;
    for [a, b, c] in faces {
        let point = |[i, j]: [u32; 2]| {
            (a * f64::from(count - i - j) + b * f64::from(j) + c * f64::from(i)).normalize()
        };
        for (i, j) in (0..count).flat_map(|i| (0..count - i).map(move |j| (i, j))) {
            let upright = Some([[i, j + 1], [i + 1, j], [i, j]]);
            let between = (i + j + 1 < count).then_some([[i, j + 1], [i + 1, j + 1], [i + 1, j]]);
            for ways in [upright, between]
                .into_iter()
                .flatten()
                .map(|it| it.map(point))
            {
                let flat = (ways[1] - ways[0]).cross(ways[2] - ways[0]).normalize();
                for (way, uv) in ways.into_iter().zip(globe_uvs(ways)) {
                    all.indices.push(all.all.len() as u32);
                    all.push((way * it[0], if count == 1 { flat } else { way }, uv));
                }
            }
        }
    }
    Some(all)
}

/// Those of a triangle on a sphere, kept together where it touches the seam or a pole.
fn globe_uvs(ways: [DVec3; 3]) -> [DVec2; 3] {
    let across = |way: DVec3| match way.z.abs() < 1e-9 && way.x > 0.0 {
        true => 1.0,
        false => exactly(Function::Atan2, way.z, -way.x) / TAU + 0.5,
    };
    let middle = across(ways[0] + ways[1] + ways[2]);
    let mut uvs = ways.map(|way| {
        let reach = way.with_y(0.0).length();
        let u = match across(way) {
            _ if reach < 1e-9 => middle,
            1.0 if middle < 0.5 => 0.0,
            u => u,
        };
        DVec2::new(u, exactly(Function::Atan2, way.y, reach) / PI + 0.5)
    });
    if uvs.iter().any(|it| it.x > 0.9) && uvs.iter().any(|it| it.x < 0.1) {
        uvs.iter_mut()
            .filter(|it| it.x < 0.2)
            .for_each(|it| it.x += 1.0);
    }
    uvs
}
