//! Which pixels a shape covers.

use std::sync::Arc;

use shadewright_frame::{Cull, Draw, Topology};

use crate::rig::{ADD, Rig, SIZE, Vertex, cover, draw, plain, shader, triangles, vertex};

const WHITE: [f32; 4] = [1.0; 4];

#[test]
fn shared_edges_are_covered_exactly_once() {
    let (mut rig, shader) = (Rig::new(), plain());
    let mut random = fastrand::Rng::with_seed(1);
    // Corners on half pixels put many centres exactly on an edge.
    for steps in [2.0, 2.0, 256.0] {
        let mut place =
            |cell: u32| (cell as f32 - 1.0) * 12.0 + (random.f32() * 4.0 * steps).floor() / steps;
        let corners: Vec<Vertex> = (0..16 * 6)
            .map(|at| vertex([place(at % 16), place(at / 16)], WHITE))
            .collect();
        let mut grid = Draw {
            blend: ADD,
            ..triangles(&shader, &corners)
        };
        let cells = (0..16 * 5).filter(|at| at % 16 != 15);
        Arc::make_mut(&mut grid.mesh).indices = cells
            .flat_map(|at| [at, at + 1, at + 16, at + 16, at + 1, at + 17])
            .collect();
        for (place, colour) in rig.paint(vec![grid]) {
            assert_eq!(colour, WHITE, "at {place:?}");
        }
    }
}

#[test]
fn a_triangle_covers_the_centres_inside_it() {
    let (mut rig, shader) = (Rig::new(), plain());
    let mut random = fastrand::Rng::with_seed(2);
    let mut covered = 0;
    for reach in [100.0, 1000.0, 100_000.0].repeat(10) {
        let corners =
            [(); 3].map(|()| [75.0, 18.0].map(|centre: f32| centre + (random.f32() - 0.5) * reach));
        for (place, colour) in rig.paint(vec![triangles(
            &shader,
            &corners.map(|at| vertex(at, WHITE)),
        )]) {
            let distances = [0, 1, 2].map(|side| {
                let ([x, y], [to_x, to_y]) = (
                    corners[side].map(f64::from),
                    corners[(side + 1) % 3].map(f64::from),
                );
                let [across, down] = place.map(|pixel| f64::from(pixel) + 0.5);
                ((to_x - x) * (down - y) - (to_y - y) * (across - x)) / (to_x - x).hypot(to_y - y)
            });
            if distances.iter().all(|distance| distance.abs() > 0.02) {
                let is_inside = distances
                    .iter()
                    .all(|distance| distance.signum() == distances[0].signum());
                assert_eq!(colour == WHITE, is_inside, "{place:?} of {corners:?}");
                covered += u32::from(is_inside);
            }
        }
    }
    assert!(covered > SIZE.width * SIZE.height);
}

#[test]
fn what_is_nearer_or_farther_than_the_volume_is_cut_off() {
    let slanted = cover(WHITE).map(|corner| Vertex {
        z: (corner.at[0] - 60.0) / 40.0,
        ..corner
    });
    for ([x, _], colour) in Rig::new().paint(vec![triangles(&plain(), &slanted)]) {
        assert_eq!(colour == WHITE, (20.0..100.0).contains(&x), "in column {x}");
    }
}

#[test]
fn corners_that_are_no_numbers_spoil_no_other_triangle() {
    let (mut rig, shader) = (Rig::new(), plain());
    for wild in [f32::NAN, f32::INFINITY, f32::MIN, 0.0] {
        let [a, b, c] = cover([0.0; 4]);
        let corners = [
            [Vertex { w: wild, ..a }, b, c],
            [a, Vertex { at: [wild; 2], ..b }, c],
            cover(WHITE),
        ];
        assert!(
            rig.paint(vec![triangles(&shader, corners.as_flattened())])
                .all(|(_, colour)| colour == WHITE)
        );
    }
}

#[test]
fn the_front_looks_anticlockwise() {
    let (mut rig, shader) = (
        Rig::new(),
        shader("", "void main() { colour = vec4(gl_FrontFacing ? 1 : 2); }"),
    );
    let [a, b, c] = cover(WHITE);
    for (corners, cull, expected) in [
        ([a, c, b], Cull::None, 1.0),
        ([a, b, c], Cull::None, 2.0),
        ([a, c, b], Cull::Back, 1.0),
        ([a, b, c], Cull::Back, 0.0),
        ([a, c, b], Cull::Front, 0.0),
    ] {
        assert!(
            rig.paint(vec![Draw {
                cull,
                ..triangles(&shader, &corners)
            }])
            .all(|(_, colour)| colour[0] == expected)
        );
    }
}

#[test]
fn a_line_has_one_pixel_in_each_column() {
    let ends = [[10.0, 3.2], [140.0, 30.7]].map(|at| vertex(at, WHITE));
    let pixels = Rig::new().paint(vec![draw(&plain(), Topology::Lines, &ends)]);
    let columns: Vec<f32> = pixels
        .filter(|&(_, colour)| colour == WHITE)
        .map(|([x, _], _)| x)
        .collect();
    assert_eq!(columns, (10..140).map(|x| x as f32).collect::<Vec<_>>());
}

#[test]
fn a_point_is_a_square_with_coordinates_of_its_own() {
    let shader = shader("", "void main() { colour = vec4(gl_PointCoord, 0, 1); }");
    for ([x, y], colour) in Rig::new().paint(vec![draw(
        &shader,
        Topology::Points,
        &[vertex([20.0, 10.0], [8.0; 4])],
    )]) {
        let is_inside = (16.0..24.0).contains(&x) && (6.0..14.0).contains(&y);
        let inside = [(x - 15.5) / 8.0, (13.5 - y) / 8.0, 0.0, 1.0];
        assert_eq!(colour, if is_inside { inside } else { [0.0; 4] });
    }
}
