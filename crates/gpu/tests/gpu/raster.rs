//! From vertices to pixels, under each engine's idea of up.

use shadewright_frame::{
    Blend, Compare, Cull, DepthTest, Draw, Equation, Factor, Format, Operation, Rect, Size,
    SurfaceId, Topology,
};

use crate::support::{
    BYTE, Pair, VERTEX, cover, cover_with, draw, every_axes, fragment, frame, lesser_gpu, link,
};

const SIZE: Size = Size::new(32, 16);

/// A place in pixels from a corner of a picture of [`SIZE`].
fn at(x: f32, y: f32, z: f32, w: f32) -> [f32; 4] {
    [(x / 16.0 - 1.0) * w, (y / 8.0 - 1.0) * w, z * w, w]
}

#[test]
#[ignore = "needs a GPU driver"]
fn regions_and_tiles_have_the_coordinates_and_quads_of_the_whole_picture() {
    let (tiled, ..) = lesser_gpu(|device| device.required_limits.max_texture_dimension_2d = 16);
    let draw = cover("", "o = vec4(p + uv, dFdx(p.x * p.x), dFdy(p.y * p.y));");
    let part = |x, y| Rect {
        x,
        y,
        size: Size::new(19, 18),
    };
    for mut pair in [Pair::new(), Pair::with(tiled)] {
        for axes in every_axes() {
            for region in [None, Some(part(3, 5)), Some(part(18, 16))] {
                let draws = [Draw {
                    axes,
                    ..draw.clone()
                }];
                let mut frame = frame(Size::new(37, 35), Format::Rgba32Float, draws);
                frame.surfaces[0].region = region;
                pair.assert_agree(&format!("{axes:?} in {region:?}"), &frame, 1e-4);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn edges_through_pixel_centres_facing_and_varyings_agree() {
    let vertex = "in vec4 corner; out vec2 uv; flat out int id; noperspective out float even;
        void main() { gl_Position = corner; uv = corner.xy; id = gl_VertexID; even = corner.w; }";
    let globals = "flat in int id; noperspective in float even;";
    let body =
        "o = vec4(uv.x + uv.y, gl_FrontFacing ? id : -id, even, gl_FragCoord.z + gl_FragCoord.w);";
    let corners = [
        [
            at(1.5, 1.5, 0.0, 1.0),
            at(13.5, 1.5, 0.5, 2.0),
            at(1.5, 13.5, -0.5, 4.0),
        ],
        [
            at(16.5, 14.5, 0.0, 1.0),
            at(28.5, 14.5, 0.0, 2.0),
            at(28.5, 2.5, 0.0, 1.0),
        ],
    ];
    let shader = link(vertex, &fragment(globals, body));
    let draw = draw(shader, Topology::Triangles, corners.as_flattened());
    let mut pair = Pair::new();
    for axes in every_axes() {
        for cull in [Cull::None, Cull::Back, Cull::Front] {
            let frame = frame(
                SIZE,
                Format::Rgba32Float,
                [Draw {
                    axes,
                    cull,
                    ..draw.clone()
                }],
            );
            pair.assert_agree(&format!("{axes:?} without {cull:?}"), &frame, 1e-4);
        }
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn points_are_squares_and_lines_are_a_pixel_wide() {
    let vertex = VERTEX.replace("uv =", "gl_PointSize = 3. * float(gl_VertexID); uv =");
    let shader = || link(&vertex, &fragment("", "o = vec4(gl_PointCoord, uv);"));
    let corners = [
        [2.3, 2.3],
        [27.3, 5.3],
        [9.3, 14.3],
        [12.3, 3.3],
        [32.5, 9.3],
    ];
    let points = draw(
        shader(),
        Topology::Points,
        &corners.map(|[x, y]| at(x, y, 0.0, 2.0)),
    );
    let lines = Draw {
        mesh: draw(
            shader(),
            Topology::Lines,
            &corners.map(|[x, y]| at(x, y, 0.0, 1.0)),
        )
        .mesh,
        ..cover("", "o = vec4(1);")
    };
    let mut pair = Pair::new();
    for axes in every_axes() {
        let alone = |draw: &Draw| {
            frame(
                SIZE,
                Format::Rgba8,
                [Draw {
                    axes,
                    ..draw.clone()
                }],
            )
        };
        pair.assert_agree(&format!("points, {axes:?}"), &alone(&points), BYTE);
        let ends = 4;
        pair.assert_agree_but_for(ends, &format!("lines, {axes:?}"), &alone(&lines), 0.0);
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn depth_is_tested_written_and_clipped() {
    let tilted = |z: &str, body: &str| {
        let vertex = VERTEX.replace("uv =", &format!("gl_Position.z = {z}; uv ="));
        cover_with(link(&vertex, &fragment("", body)))
    };
    let layers = [
        tilted("corner.x * 1.5", "o = vec4(1, 0, 0, 1);"),
        tilted(
            "corner.y * .4",
            "o = vec4(0, 1, 0, 1); if (p.x < 9.) discard;",
        ),
        tilted(
            "0.",
            "o = vec4(0, 0, 1, 1); gl_FragDepth = .93 - uv.x * .71;",
        ),
    ];
    let mut pair = Pair::new();
    let tests = [
        (Compare::Less, true),
        (Compare::LessEqual, false),
        (Compare::Always, true),
    ];
    for middle in tests.map(Some).into_iter().chain([None]) {
        let mut draws = layers.clone();
        for (draw, test) in draws
            .iter_mut()
            .zip([Some(tests[0]), middle, Some(tests[0])])
        {
            draw.depth = test.map(|(compare, write)| DepthTest { compare, write });
        }
        pair.assert_agree(
            &format!("{middle:?}"),
            &frame(SIZE, Format::Rgba8, draws),
            0.0,
        );
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn every_blend_factor_and_operation_agrees() {
    use Factor::*;
    use Operation::*;
    let below = cover("", "o = vec4(uv, .5, 1. - uv.x);");
    let above = cover("", "o = vec4(uv.yx * 1.2, .3, uv.y);");
    let mut pair = Pair::new();
    for (source, destination, operation) in [
        (SourceAlpha, OneMinusSourceAlpha, Add),
        (DestinationColour, Zero, Add),
        (OneMinusDestinationColour, SourceColour, Subtract),
        (DestinationAlpha, OneMinusSourceColour, ReverseSubtract),
        (SourceAlphaSaturate, OneMinusDestinationAlpha, Add),
        (Zero, Zero, Min),
        (SourceAlpha, One, Max),
    ] {
        let blend = Blend::all(Equation {
            source,
            destination,
            operation,
        });
        let draws = [
            below.clone(),
            Draw {
                blend,
                ..above.clone()
            },
        ];
        for format in [Format::Rgba8, Format::Rgba16Float] {
            let frame = frame(SIZE, format, draws.clone());
            pair.assert_agree(&format!("{blend:?} on {format:?}"), &frame, 2.0 * BYTE);
        }
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn outputs_and_targets_need_not_be_as_many() {
    let outputs = "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;";
    let body = "in vec2 uv; void main() { a = uv.xyxy; b = 9. * uv.yyxx; }";
    let draw = cover_with(link(VERTEX, &format!("{outputs} {body}")));
    let mut pair = Pair::new();
    for count in 1..=3 {
        let mut frame = frame(SIZE, Format::Rgba16Float, [draw.clone()]);
        frame.surfaces.resize(count, frame.surfaces[0]);
        frame.passes[0].targets = (0..count as u32).map(SurfaceId).collect();
        pair.assert_agree(&format!("{count} targets"), &frame, 1e-3);
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_discarded_pixel_still_gives_its_neighbours_derivatives() {
    let draw = cover(
        "",
        "if (int(p.x + p.y) % 3 == 0) discard; o = vec4(fwidth(p * p), 0, 1);",
    );
    Pair::new().assert_agree("discard", &frame(SIZE, Format::Rgba32Float, [draw]), 0.0);
}
