//! How varyings change over a triangle.

use crate::rig::{Rig, Vertex, cover, plain, shader, triangles, vertex};

/// A value by the share of the way to the far corner.
type Curve = fn(f32) -> f32;

/// A cover whose right corner is four times as far off as the others.
fn receding(values: [[f32; 4]; 3]) -> [Vertex; 3] {
    let [a, b, c] = values;
    let [near, far, low] = cover(a);
    [
        near,
        Vertex {
            w: 4.0,
            value: b,
            ..far
        },
        Vertex { value: c, ..low },
    ]
}

#[test]
fn varyings_follow_perspective_unless_told_not_to() {
    let (mut rig, corners) = (Rig::new(), receding([[0.0; 4], [1.0; 4], [0.0; 4]]));
    let expectations: [(_, Curve); 3] = [
        ("smooth", |share| share / 4.0 / (1.0 - share + share / 4.0)),
        ("noperspective", |share| share),
        ("flat", |_| 0.0),
    ];
    for (qualifier, expected) in expectations {
        let shader = shader(
            qualifier,
            "void main() { colour = value + vec4(0, 1, 0, 0); }",
        );
        for ([x, _], colour) in rig.paint(vec![triangles(&shader, &corners)]) {
            assert!(
                (colour[0] - expected((x + 10.5) / 910.0)).abs() < 1e-5,
                "{qualifier} gave {colour:?} in column {x}"
            );
            assert!(colour[1] >= 1.0);
        }
    }
}

#[test]
fn a_varying_that_is_equal_at_the_corners_arrives_exactly() {
    let value = [0.1, 1.0 / 3.0, 1e-20, 12345.678];
    // The first triangle keeps it from being constant over the whole draw.
    let corners = [cover([0.0; 4]), receding([value; 3])];
    assert!(
        Rig::new()
            .paint(vec![triangles(&plain(), corners.as_flattened())])
            .all(|(_, colour)| colour == value)
    );
}

#[test]
fn derivatives_are_right_at_the_edges_of_small_triangles() {
    let shader = shader(
        "",
        "void main() { colour = vec4(dFdx(value.x), dFdy(value.y), dFdy(value.x), 1); }",
    );
    let mut random = fastrand::Rng::with_seed(3);
    let corners: Vec<Vertex> = (0..200)
        .flat_map(|_| {
            let [x, y] = [random.u8(0..150), random.u8(0..36)].map(f32::from);
            [[x, y], [x + 3.0, y], [x, y + 3.0]]
                .map(|at| vertex(at, [2.0 * at[0], 3.0 * at[1], 0.0, 0.0]))
        })
        .collect();
    let covered: Vec<_> = Rig::new()
        .paint(vec![triangles(&shader, &corners)])
        .filter(|(_, colour)| colour[3] == 1.0)
        .collect();
    assert!(covered.len() > 200);
    for (place, colour) in covered {
        assert!(
            colour
                .iter()
                .zip([2.0, 3.0, 0.0])
                .all(|(given, expected)| (given - expected).abs() < 1e-3),
            "{colour:?} at {place:?}"
        );
    }
}
