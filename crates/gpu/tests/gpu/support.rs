//! Small frames, and both back ends to draw them on.

use std::sync::Arc;

use shadewright_cpu::Cpu;
use shadewright_frame::{
    Axes, Backend, Blend, Cull, Direction, Draw, Format, Frame, Image, Mesh, Pass, RenderError,
    Run, Size, Stream, Surface, SurfaceId, Topology,
};
use shadewright_glsl::{Input, Profile, Stage, Version, compile};
use shadewright_gpu::{Gpu, device_descriptor};
use shadewright_ir::Shader;
use shadewright_source::{SourceFile, Sources};

/// Gives `uv` from 0 to 1 across the picture.
pub const VERTEX: &str =
    "in vec4 corner; out vec2 uv; void main() { gl_Position = corner; uv = corner.xy * .5 + .5; }";

/// One step of an 8-bit channel, and a little for rounding.
pub const BYTE: f32 = 1.01 / 255.0;

pub fn every_axes() -> [Axes; 4] {
    use Direction::{Down, Up};
    [(Up, Up), (Up, Down), (Down, Up), (Down, Down)].map(|(clip_y, frag_coord_y)| Axes {
        clip_y,
        frag_coord_y,
    })
}

pub fn link(vertex: &str, fragment: &str) -> Shader {
    let mut sources = Sources::new();
    let profile = Profile::lenient(Version::Desktop(330));
    let [vertex, fragment] =
        [(Stage::Vertex, vertex), (Stage::Fragment, fragment)].map(|(stage, text)| {
            let pieces = [sources.add(SourceFile::user(stage.to_string(), text))];
            let compiled = compile(&mut sources, &Input::new(stage, profile, &pieces));
            let fault = || panic!("{}", compiled.diagnostics[0].render(&sources, false));
            compiled.shader.unwrap_or_else(fault)
        });
    let linked = shadewright_ir::link(&vertex, &fragment, &Default::default());
    linked.unwrap_or_else(|errors| panic!("{}", errors[0].render(&sources, false)))
}

/// The corners go to the shader's only attribute, in order. Its uniforms are 0.
pub fn draw(shader: Shader, topology: Topology, corners: &[[f32; 4]]) -> Draw {
    let vertex_count = corners.len() as u32;
    let stream = Stream::PerVertex {
        components: 4,
        values: corners.concat(),
    };
    Draw {
        uniforms: vec![0; shader.uniform_words as usize],
        shader: Arc::new(shader),
        mesh: Arc::new(Mesh {
            topology,
            vertex_count,
            streams: vec![stream],
            indices: (0..vertex_count).collect(),
        }),
        textures: Vec::new(),
        axes: Axes::OPENGL,
        blend: Blend::REPLACE,
        depth: None,
        cull: Cull::None,
    }
}

/// One triangle over the whole picture.
pub fn cover_with(shader: Shader) -> Draw {
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
    draw(
        shader,
        Topology::Triangles,
        &corners.map(|[x, y]| [x, y, 0.0, 1.0]),
    )
}

/// The body sets `o` from `uv`, the pixel's centre `p`, and what `globals` declares.
pub fn cover(globals: &str, body: &str) -> Draw {
    cover_with(link(VERTEX, &fragment(globals, body)))
}

pub fn fragment(globals: &str, body: &str) -> String {
    format!("in vec2 uv; out vec4 o; {globals}\nvoid main() {{ vec2 p = gl_FragCoord.xy; {body} }}")
}

pub fn frame(size: Size, format: Format, draws: impl Into<Vec<Draw>>) -> Frame {
    Frame {
        surfaces: vec![Surface {
            size,
            format,
            region: None,
        }],
        passes: vec![Pass {
            targets: vec![SurfaceId(0)],
            clear: Some([0.2, 0.4, 0.6, 0.8]),
            draws: draws.into(),
        }],
    }
}

pub fn gpu() -> Gpu {
    Gpu::new().unwrap()
}

/// A back end on a device that is asked for less than it has, with that device and its queue.
pub fn lesser_gpu(
    lessen: impl FnOnce(&mut wgpu::DeviceDescriptor),
) -> (Gpu, wgpu::Device, wgpu::Queue) {
    let instance = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..Default::default()
    };
    let instance = wgpu::Instance::new(&instance.with_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let mut descriptor = device_descriptor(&adapter);
    lessen(&mut descriptor);
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let gpu = Gpu::on_device(&adapter, device.clone(), queue.clone()).unwrap();
    (gpu, device, queue)
}

pub fn colours(image: &Image) -> Vec<[f32; 4]> {
    let Size { width, height } = image.size();
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    places.map(|(x, y)| image.colour(x, y)).collect()
}

pub struct Pair {
    cpu: Cpu,
    pub gpu: Gpu,
    pub run: Run,
}

impl Pair {
    pub fn new() -> Self {
        Self::with(gpu())
    }

    pub fn with(gpu: Gpu) -> Self {
        Self {
            cpu: Cpu::new(Default::default()).unwrap(),
            gpu,
            run: Run::default(),
        }
    }

    /// The pixels of all the frame's surfaces: on the CPU, then on the GPU.
    pub fn draw(&mut self, frame: &Frame) -> [Result<Vec<[f32; 4]>, RenderError>; 2] {
        [&mut self.cpu as &mut dyn Backend, &mut self.gpu].map(|backend| {
            backend.render(frame, &self.run)?;
            let ids = (0..frame.surfaces.len() as u32).map(SurfaceId);
            let pixels = ids.flat_map(|id| colours(&backend.read(id).unwrap()));
            Ok(pixels.collect())
        })
    }

    /// Past 1, the tolerance is relative.
    #[track_caller]
    pub fn assert_agree(&mut self, what: &str, frame: &Frame, tolerance: f32) {
        self.assert_agree_but_for(0, what, frame, tolerance);
    }

    /// For what the graphics APIs leave to the driver, such as the ends of a line.
    #[track_caller]
    pub fn assert_agree_but_for(
        &mut self,
        spared: usize,
        what: &str,
        frame: &Frame,
        tolerance: f32,
    ) {
        let [cpu, gpu] = self.draw(frame).map(|drawn| drawn.expect(what));
        assert!(
            cpu.iter().any(|pixel| *pixel != cpu[0]),
            "{what} is too plain to prove anything"
        );
        let differing = differing(&cpu, &gpu, tolerance);
        if let Some(&at) = differing.get(spared) {
            let (count, gpu, cpu) = (differing.len(), gpu[at], cpu[at]);
            panic!("{what}: {count} pixels differ, and number {at} is {gpu:?}, not {cpu:?}");
        }
    }
}

pub fn differing(expected: &[[f32; 4]], found: &[[f32; 4]], tolerance: f32) -> Vec<usize> {
    assert_eq!(expected.len(), found.len());
    let is_near = |(a, b): (f32, f32)| {
        let bound = tolerance * a.abs().max(1.0);
        a == b || a.is_nan() && b.is_nan() || a.is_finite() && (a - b).abs() <= bound
    };
    let differs = |&at: &usize| !expected[at].into_iter().zip(found[at]).all(is_near);
    (0..expected.len()).filter(differs).collect()
}
