//! The depth test.

use shadewright_frame::{Compare, DepthTest, Draw};

use crate::rig::{Rig, Vertex, cover, plain, shader, triangles};

fn tested(draw: Draw, compare: Compare, write: bool) -> Draw {
    Draw {
        depth: Some(DepthTest { compare, write }),
        ..draw
    }
}

#[test]
fn the_nearer_of_two_crossing_triangles_shows_in_either_order() {
    let (mut rig, level) = (Rig::new(), cover([1.0; 4]));
    let slanted = cover([2.0; 4]).map(|corner| Vertex {
        z: (corner.at[0] - 70.0) / 1000.0,
        ..corner
    });
    for corners in [[level, slanted], [slanted, level]] {
        for ([x, _], colour) in rig.paint(vec![tested(
            triangles(&plain(), corners.as_flattened()),
            Compare::Less,
            true,
        )]) {
            assert_eq!(colour[0], if x < 70.0 { 2.0 } else { 1.0 }, "in column {x}");
        }
    }
}

#[test]
fn ties_and_unwritten_depths() {
    let (mut rig, shader) = (Rig::new(), plain());
    for (write, compare, winner) in [
        (true, Compare::Less, 1.0),
        (true, Compare::LessEqual, 2.0),
        (false, Compare::Less, 2.0),
    ] {
        let draws =
            [1.0, 2.0].map(|value| tested(triangles(&shader, &cover([value; 4])), compare, write));
        assert!(
            rig.paint(draws.into())
                .all(|(_, colour)| colour[0] == winner)
        );
    }
}

#[test]
fn a_shader_can_move_its_depth_and_a_discarded_pixel_leaves_none() {
    let first = shader(
        "",
        "void main() {
            if (gl_FragCoord.y < 10.0) discard;
            gl_FragDepth = gl_FragCoord.x / 100.0;
            colour = value;
        }",
    );
    let draws = [(first, 1.0), (plain(), 2.0)]
        .map(|(shader, value)| tested(triangles(&shader, &cover([value; 4])), Compare::Less, true));
    for ([x, y], colour) in Rig::new().paint(draws.into()) {
        assert_eq!(
            colour[0],
            if x < 50.0 && y >= 10.0 { 1.0 } else { 2.0 },
            "at {x}, {y}"
        );
    }
}
