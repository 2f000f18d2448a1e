//! Formats, regions, several targets, and surfaces as textures.

use shadewright_frame::{
    Direction, Draw, Filter, Format, Mipmaps, Pass, Rect, Sampling, Size, Surface, SurfaceId,
    Texture, TextureSource, Wrap,
};

use crate::rig::{Rig, SIZE, cover, frame, plain, shader, triangles, vertex};

fn reading(surface: u32, filter: Filter, wrap: Wrap, fragment: &str) -> Draw {
    let sampling = Sampling {
        filter,
        wrap,
        v: Direction::Down,
    };
    Draw {
        textures: vec![Texture {
            mipmaps: Mipmaps::Averaged,
            source: TextureSource::Surface(SurfaceId(surface)),
            sampling,
        }],
        ..triangles(&shader("", fragment), &cover([0.0; 4]))
    }
}

#[test]
fn each_target_gets_its_own_output_in_its_own_format() {
    let shader = shader(
        "",
        "layout(location = 1) out vec4 second; layout(location = 2) out vec4 third;
        void main() { colour = value; second = value + 1.0; third = -value; }",
    );
    let mut frame = frame(
        Format::Rgba8,
        vec![triangles(&shader, &cover([0.1, 2.0, -1.0, 70000.0]))],
    );
    frame.surfaces.extend(
        [Format::Rgba16Float, Format::Rgba32Float].map(|format| Surface {
            size: SIZE,
            format,
            region: None,
        }),
    );
    frame.passes[0].targets = (0..3).map(SurfaceId).collect();
    let mut rig = Rig::new();
    let expected = [
        [26.0 / 255.0, 1.0, 0.0, 1.0],
        [1126.0 / 1024.0, 3.0, 0.0, f32::INFINITY],
        [-0.1, -2.0, 1.0, -70000.0],
    ];
    for (surface, expected) in (0..).zip(expected) {
        assert!(
            rig.render(&frame, SurfaceId(surface))
                .iter()
                .all(|&pixel| pixel == expected),
            "target {surface}"
        );
    }
}

#[test]
fn a_region_is_a_part_of_the_whole_picture() {
    let shader = shader(
        "",
        "void main() { colour = vec4(gl_FragCoord.xy, value.x, dFdx(value.x * value.y)); }",
    );
    let corners =
        [[3.3, 1.7], [149.1, 12.2], [40.6, 36.0]].map(|at| vertex(at, [at[0], at[1], 0.0, 0.0]));
    let (mut rig, mut frame) = (
        Rig::new(),
        frame(Format::Rgba32Float, vec![triangles(&shader, &corners)]),
    );
    let whole = rig.render(&frame, SurfaceId(0));
    frame.surfaces[0].region = Some(Rect {
        x: 31,
        y: 7,
        size: Size {
            width: 70,
            height: 9,
        },
    });
    let rows = whole.chunks(SIZE.width as usize).skip(7).take(9);
    assert!(
        rig.render(&frame, SurfaceId(0))
            == rows
                .flat_map(|row| &row[31..101])
                .copied()
                .collect::<Vec<_>>()
    );
}

#[test]
fn a_pass_reads_its_own_target_as_it_was() {
    let draw = reading(
        0,
        Filter::Nearest,
        Wrap::Repeat,
        "uniform sampler2D last; void main() { colour = texture(last, gl_FragCoord.yx / 7.0) + 1.0; }",
    );
    let (mut rig, mut frame) = (Rig::new(), frame(Format::Rgba32Float, vec![draw]));
    frame.passes[0].clear = None;
    for count in [1.0, 2.0, 3.0] {
        assert!(
            rig.render(&frame, SurfaceId(0))
                .iter()
                .all(|&pixel| pixel == [count; 4])
        );
    }
}

#[test]
fn a_tall_surface_is_the_six_faces_of_a_cube() {
    let faces = triangles(
        &shader(
            "",
            "void main() { colour = vec4(floor(gl_FragCoord.y / 4.0)); }",
        ),
        &cover([0.0; 4]),
    );
    let look = reading(
        1,
        Filter::Linear,
        Wrap::Clamp,
        "uniform samplerCube sky;
        void main() {
            int face = int(gl_FragCoord.x) % 6;
            colour = texture(sky, mat3(face % 2 == 0 ? 1 : -1)[face / 2]);
        }",
    );
    let mut frame = frame(Format::Rgba32Float, vec![look]);
    frame.surfaces.push(Surface {
        size: Size {
            width: 4,
            height: 24,
        },
        format: Format::Rgba32Float,
        region: None,
    });
    frame.passes.insert(
        0,
        Pass {
            targets: vec![SurfaceId(1)],
            clear: None,
            draws: vec![faces],
        },
    );
    for (x, pixel) in (0..SIZE.width).zip(Rig::new().render(&frame, SurfaceId(0))) {
        assert_eq!(pixel[0], (x % 6) as f32);
    }
}

/// Turned reads take the gathers, and those of the last texels are where one could overrun.
#[test]
fn turned_reads_of_a_gradient_are_the_gradient() {
    let mut rig = Rig::new();
    for format in [Format::Rgba8, Format::Rgba32Float] {
        let corners = cover([0.0; 4]).map(|corner| {
            vertex(
                corner.at,
                [corner.at[0] - 0.5, corner.at[1] - 0.5, 0.0, 0.0].map(|pixel| pixel / 255.0),
            )
        });
        let turned = reading(
            1,
            Filter::Linear,
            Wrap::Clamp,
            "uniform sampler2D ramp; void main() { colour = texture(ramp, gl_FragCoord.yx / vec2(30, 140)); }",
        );
        let mut frame = frame(Format::Rgba32Float, vec![turned]);
        frame.surfaces.push(Surface {
            size: SIZE,
            format,
            region: None,
        });
        frame.passes.insert(
            0,
            Pass {
                targets: vec![SurfaceId(1)],
                clear: None,
                draws: vec![triangles(&plain(), &corners)],
            },
        );
        for (index, pixel) in (0..).zip(rig.render(&frame, SurfaceId(0))) {
            let [x, y] = [index % SIZE.width, index / SIZE.width].map(|pixel| pixel as f32 + 0.5);
            let expected = [
                (y / 30.0 * 151.0 - 0.5).clamp(0.0, 150.0),
                (x / 140.0 * 37.0 - 0.5).clamp(0.0, 36.0),
            ];
            assert!(
                (0..2).all(|axis| (pixel[axis] * 255.0 - expected[axis]).abs() < 0.01),
                "{pixel:?} at {x}, {y}"
            );
        }
    }
}
