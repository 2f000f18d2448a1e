//! Sharing a window's device, what is kept on it, and what it cannot do.

use std::sync::Arc;
use std::time::Duration;

use shadewright_frame::{
    Backend, Blend, Direction, Draw, Equation, Factor, Filter, Format, Frame, Image, Mipmaps,
    Pixels, Run, Sampling, Size, SurfaceId, Texture, TextureSource, Wrap,
};
use shadewright_gpu::{Gpu, ResolveOptions};

use crate::support::{Pair, VERTEX, cover, cover_with, fragment, frame, gpu, lesser_gpu, link};

const SIZE: Size = Size::new(4, 4);

fn ramp() -> Frame {
    frame(SIZE, Format::Rgba8, [cover("", "o = vec4(uv, 1, .5);")])
}

#[track_caller]
fn assert_refuses(gpu: &mut Gpu, frame: &Frame, words: &str) {
    let message = gpu.render(frame, &Run::default()).unwrap_err().to_string();
    assert!(
        message.contains(words) && message.contains("--backend cpu"),
        "{message}"
    );
}

fn sampling(side: u32, filter: Filter) -> Draw {
    let size = Size::new(side, 1);
    let image = Image::new(size, Pixels::Float(vec![[0.5; 4]; size.area()]));
    let texture = Texture {
        mipmaps: Mipmaps::Averaged,
        source: TextureSource::Image(Arc::new(image)),
        sampling: Sampling {
            filter,
            wrap: Wrap::Clamp,
            v: Direction::Down,
        },
    };
    Draw {
        textures: vec![texture],
        ..cover("uniform sampler2D t;", "o = texture(t, uv) * uv.x;")
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn what_a_device_lacks_is_named_and_it_draws_on() {
    let (gpu, ..) = lesser_gpu(|device| {
        device.required_features = wgpu::Features::empty();
        device.required_limits = wgpu::Limits::default();
        device.required_limits.max_texture_dimension_2d = 64;
    });
    let mut pair = Pair::with(gpu);
    let added = Draw {
        blend: Blend::all(Equation::add(Factor::One, Factor::One)),
        ..cover("", "o = uv.xyxy;")
    };
    let looping = VERTEX.replace(
        "uv =",
        "while (gl_Position.x < corner.z) gl_Position.x++; uv =",
    );
    let looping = cover_with(link(&looping, &fragment("", "o = uv.xyxy;")));
    let crowded = VERTEX.replace(
        "uv =",
        "for (int i = 0; i < 20; i++) many[i] = corner * float(i + 2); uv =",
    );
    let crowded = link(
        &format!("out vec4 many[20]; {crowded}"),
        &fragment("in vec4 many[20];", "o = many[int(p.x)];"),
    );
    let large = cover(
        "",
        "float all[20000]; all[int(p.x)] = 1.; o = vec4(all[int(p.y)]);",
    );
    for (draw, words) in [
        (added, "cannot blend onto 32-bit floats"),
        (
            sampling(2, Filter::Linear),
            "cannot filter a texture of 32-bit floats",
        ),
        (sampling(65, Filter::Nearest), "limit of 64 a side"),
        (looping, "a vertex stage's loop"),
        (cover_with(crowded), "passes at most 60 numbers"),
        (large, "16384 numbers in its arrays"),
    ] {
        assert_refuses(
            &mut pair.gpu,
            &frame(SIZE, Format::Rgba32Float, [draw]),
            words,
        );
    }
    let within = frame(SIZE, Format::Rgba32Float, [sampling(64, Filter::Nearest)]);
    pair.assert_agree("what is within its limits", &within, 1e-5);
}

#[test]
#[ignore = "needs a GPU driver"]
fn uniforms_may_outgrow_a_uniform_buffer() {
    let mut draw = cover(
        "uniform vec4 many[5000];",
        "o = many[int(p.x) * 1600 + int(p.y)];",
    );
    draw.uniforms = (0..20_000).map(|word| (word as f32).to_bits()).collect();
    Pair::new().assert_agree("uniforms", &frame(SIZE, Format::Rgba32Float, [draw]), 0.0);
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_lost_device_is_an_error() {
    let (mut gpu, device, _) = lesser_gpu(|_| {});
    gpu.render(&ramp(), &Run::default()).unwrap();
    device.destroy();
    for _ in 0..2 {
        assert_refuses(&mut gpu, &ramp(), "the GPU was lost");
    }
    assert!(gpu.read(SurfaceId(0)).is_err());
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_shader_is_compiled_once() {
    let (mut gpu, frame) = (gpu(), ramp());
    let compiles = [(); 2].map(|()| {
        gpu.render(&frame, &Run::default()).unwrap();
        gpu.take_compile_time() > Duration::ZERO
    });
    assert_eq!(compiles, [true, false]);
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_window_gets_a_premultiplied_texture_with_its_top_row_first() {
    let (mut gpu, device, queue) = lesser_gpu(|_| {});
    gpu.render(&ramp(), &Run::default()).unwrap();
    for (opaque, top_left) in [(true, [64, 191, 255, 255]), (false, [32, 96, 128, 128])] {
        let view = gpu
            .picture(
                SurfaceId(0),
                ResolveOptions {
                    oversample: 2,
                    opaque,
                },
            )
            .unwrap();
        assert_eq!((view.texture().width(), view.texture().height()), (2, 2));
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo {
            buffer,
            layout: Default::default(),
        };
        encoder.copy_texture_to_buffer(view.texture().as_image_copy(), target, Default::default());
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let found = buffer.get_mapped_range(..).to_vec();
        let is_near = found.iter().zip(top_left).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(is_near, "{found:?} is not {top_left:?}");
    }
}
