//! Images and surfaces, through every kind of sampler.

use std::sync::Arc;

use shadewright_frame::{
    Backend, Direction, Draw, Filter, Format, Image, Mipmaps, Pass, Pixels, Sampling, Size,
    SurfaceId, Texture, TextureSource, Wrap,
};

use crate::support::{BYTE, Pair, VERTEX, cover, cover_with, every_axes, fragment, frame, link};

const SIZE: Size = Size::new(24, 20);
/// Devices filter with eight bits of fraction, and need only estimate a mipmap level.
const FILTERING: f32 = 4.0 * BYTE;

fn art(size: Size, seed: u32) -> Image {
    let texel = |at: u32| {
        let (x, y) = (at % size.width, at / size.width);
        [x * 20, y * 25, seed * 40, 255 - (x + y) * 9].map(|channel| channel as u8)
    };
    Image::new(
        size,
        Pixels::Bytes((0..size.area() as u32).map(texel).collect()),
    )
}

fn texture(source: &TextureSource, filter: Filter, wrap: Wrap, v: Direction) -> Texture {
    Texture {
        mipmaps: Mipmaps::Averaged,
        source: source.clone(),
        sampling: Sampling { filter, wrap, v },
    }
}

/// Draws `o = read` with the sampler `t`, under every filter, wrap and direction.
#[track_caller]
fn check(pair: &mut Pair, source: &TextureSource, sampler: &str, read: &str) {
    let body = format!("vec2 st = uv * vec2(2.31, 1.93) - .613; o = vec4({read});");
    let mut draw = cover(&format!("uniform {sampler} t;"), &body);
    for (filter, wrap, v) in [
        (Filter::Nearest, Wrap::Repeat, Direction::Up),
        (Filter::Linear, Wrap::Mirror, Direction::Down),
        (Filter::Linear, Wrap::Repeat, Direction::Up),
        (Filter::Mipmap, Wrap::Clamp, Direction::Up),
    ] {
        draw.textures = vec![texture(source, filter, wrap, v)];
        let what = format!("{read} from a {sampler}, {filter:?}, {wrap:?}, {v:?}");
        pair.assert_agree(
            &what,
            &frame(SIZE, Format::Rgba32Float, [draw.clone()]),
            FILTERING,
        );
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn every_read_of_a_picture_agrees() {
    let mut pair = Pair::new();
    let source = TextureSource::Image(Arc::new(art(Size::new(12, 7), 1)));
    for read in [
        "texture(t, st)",
        "texture(t, st, 1.5)",
        "textureLod(t, st, uv.x * 5.)",
        "textureGrad(t, st, vec2(.25, 0), vec2(0, .1))",
        "textureLodOffset(t, st, .5, ivec2(2, -3))",
        "texelFetch(t, ivec2(p) - 3, 0) + texelFetch(t, ivec2(p) - 3, 1)",
        "textureSize(t, 0), uv",
    ] {
        check(&mut pair, &source, "sampler2D", read);
    }
    check(
        &mut pair,
        &source,
        "sampler2DShadow",
        "texture(t, vec3(st, .43))",
    );
    let floats = (0..15).map(|at| [at as f32 / 9.0, -0.5, 1.0 / (1.0 + at as f32), 4.0]);
    let floats = Image::new(Size::new(5, 3), Pixels::Float(floats.collect()));
    check(
        &mut pair,
        &TextureSource::Image(Arc::new(floats)),
        "sampler2D",
        "texture(t, st)",
    );
}

#[test]
#[ignore = "needs a GPU driver"]
fn cubes_volumes_and_arrays_agree() {
    let mut pair = Pair::new();
    let layers = TextureSource::Layers((0..6).map(|seed| art(Size::new(8, 8), seed)).collect());
    let oblong = TextureSource::Image(Arc::new(art(Size::new(12, 8), 1)));
    for source in [layers, oblong] {
        // Across edges, but clear of the corners, where each driver makes up a fourth texel.
        let ring = "vec3(cos(p.x * .27), sin(p.x * .27), uv.y * .6 - .3)";
        let all_round = &format!("textureLod(t, p.y < 9. ? {ring} : {ring}.zxy, 0.)");
        check(&mut pair, &source, "samplerCube", all_round);
        check(
            &mut pair,
            &source,
            "sampler3D",
            "textureLod(t, vec3(st, uv.x * .97), 1.)",
        );
        check(
            &mut pair,
            &source,
            "sampler2DArray",
            "texture(t, vec3(st, p.x * .37 - 1.))",
        );
        check(
            &mut pair,
            &source,
            "sampler2DArray",
            "texelFetch(t, ivec3(p / 2., p.x / 3.), 0)",
        );
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_vertex_stage_reads_textures() {
    let vertex = VERTEX.replace("corner.xy * .5 + .5", "texture(t, corner.xy * .13 + .3).xy");
    let shader = link(
        &format!("uniform sampler2D t; {vertex}"),
        &fragment("", "o = uv.xyxy;"),
    );
    let source = TextureSource::Image(Arc::new(art(Size::new(12, 7), 1)));
    let draw = Draw {
        textures: vec![texture(
            &source,
            Filter::Mipmap,
            Wrap::Clamp,
            Direction::Down,
        )],
        ..cover_with(shader)
    };
    Pair::new().assert_agree("a vertex", &frame(SIZE, Format::Rgba8, [draw]), FILTERING);
}

#[test]
#[ignore = "needs a GPU driver"]
fn surfaces_feed_later_passes_and_their_own_next_frame() {
    let globals = "uniform sampler2D t;";
    let drift = cover(
        globals,
        "o = texture(t, uv + vec2(.1, .2)) * .7 + .3 * vec4(uv, uv.y * uv.y, 1);",
    );
    let show = cover(globals, "o = textureLod(t, uv, 1.);");
    let earlier = TextureSource::Surface(SurfaceId(1));
    let mut pair = Pair::new();
    for size in [SIZE, Size::new(21, 13)] {
        // The surface keeps its picture when the axes change from one frame to the next.
        for axes in every_axes() {
            for (filter, v) in [
                (Filter::Linear, Direction::Up),
                (Filter::Mipmap, Direction::Down),
            ] {
                let textures = vec![texture(&earlier, filter, Wrap::Repeat, v)];
                let [drift, show] = [&drift, &show].map(|draw| Draw {
                    axes,
                    textures: textures.clone(),
                    ..draw.clone()
                });
                let mut frame = frame(size, Format::Rgba16Float, [show]);
                frame.surfaces.push(frame.surfaces[0]);
                let feedback = Pass {
                    targets: vec![SurfaceId(1)],
                    clear: None,
                    draws: vec![drift],
                };
                frame.passes.insert(0, feedback);
                pair.assert_agree(
                    &format!("{size:?}, {axes:?}, {filter:?}"),
                    &frame,
                    FILTERING,
                );
            }
        }
    }
    pair.gpu.reset();
    assert!(pair.gpu.read(SurfaceId(1)).is_err());
}

#[test]
#[ignore = "needs a GPU driver"]
fn blurred_mipmaps_agree() {
    let source = TextureSource::Image(art(Size::new(13, 10), 1).into());
    for smallest in [1, 4] {
        let mut draw = cover("uniform sampler2D t;", "o = textureLod(t, uv, 4.0 * uv.x);");
        draw.textures = vec![Texture {
            mipmaps: Mipmaps::Blurred { smallest },
            ..texture(&source, Filter::Mipmap, Wrap::Clamp, Direction::Up)
        }];
        let frame = frame(SIZE, Format::Rgba32Float, [draw]);
        Pair::new().assert_agree("a blurred level", &frame, FILTERING);
    }
}
