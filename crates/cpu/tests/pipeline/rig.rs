//! Builds small frames, and checks that every form of the back end draws them alike.

use std::num::NonZeroUsize;
use std::sync::Arc;

use shadewright_cpu::{Cpu, Options};
use shadewright_frame::{
    Axes, Backend, Blend, Cull, Direction, Draw, Equation, Factor, Format, Frame, Mesh, Pass,
    Pixels, Run, Size, Stream, Surface, SurfaceId, Topology,
};
use shadewright_glsl::{Input, Profile, Stage, Version, compile};
use shadewright_ir::{self as ir, Shader};
use shadewright_source::{SourceFile, Sources};

/// Odd, and wider than a batch.
pub const SIZE: Size = Size {
    width: 151,
    height: 37,
};

pub const ADD: Blend = Blend::all(Equation::add(Factor::One, Factor::One));

pub type Colour = [f32; 4];

/// A place in pixels from the top left, with its depth from -1 to 1, its `w` and its varying.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub at: [f32; 2],
    pub z: f32,
    pub w: f32,
    pub value: Colour,
}

pub fn vertex(at: [f32; 2], value: Colour) -> Vertex {
    Vertex {
        at,
        z: 0.0,
        w: 1.0,
        value,
    }
}

/// A triangle that reaches past the whole picture.
pub fn cover(value: Colour) -> [Vertex; 3] {
    [[-10.0, -10.0], [900.0, -10.0], [-10.0, 900.0]].map(|at| vertex(at, value))
}

/// `fragment` follows the declarations of the varying `value` and the output `colour`.
pub fn shader(qualifier: &str, fragment: &str) -> Arc<Shader> {
    let vertex = format!(
        "in vec4 position; in vec4 given; {qualifier} out vec4 value;
        void main() {{ gl_Position = position; gl_PointSize = given.w; value = given; }}"
    );
    let fragment =
        format!("{qualifier} in vec4 value; layout(location = 0) out vec4 colour; {fragment}");
    let mut sources = Sources::new();
    let [vertex, fragment] =
        [(Stage::Vertex, vertex), (Stage::Fragment, fragment)].map(|(stage, text)| {
            let pieces = [sources.add(SourceFile::user(stage.to_string(), text))];
            let compiled = compile(
                &mut sources,
                &Input::new(stage, Profile::lenient(Version::Desktop(330)), &pieces),
            );
            compiled
                .shader
                .unwrap_or_else(|| panic!("{}", compiled.diagnostics[0].render(&sources, false)))
        });
    Arc::new(ir::link(&vertex, &fragment, &ir::Options::default()).expect("the stages should link"))
}

/// Paints the varying.
pub fn plain() -> Arc<Shader> {
    shader("", "void main() { colour = value; }")
}

pub fn draw(shader: &Arc<Shader>, topology: Topology, vertices: &[Vertex]) -> Draw {
    let position = |&Vertex {
                        at: [x, y], z, w, ..
                    }: &Vertex| {
        [
            2.0 * x / SIZE.width as f32 - 1.0,
            2.0 * y / SIZE.height as f32 - 1.0,
            z,
            1.0,
        ]
        .map(|axis| axis * w)
    };
    let stream = |name: &str| Stream::PerVertex {
        components: 4,
        values: vertices
            .iter()
            .flat_map(|vertex| {
                if name == "position" {
                    position(vertex)
                } else {
                    vertex.value
                }
            })
            .collect(),
    };
    let vertex_count = vertices.len() as u32;
    Draw {
        shader: shader.clone(),
        mesh: Arc::new(Mesh {
            topology,
            vertex_count,
            streams: shader
                .attributes
                .iter()
                .map(|attribute| stream(&attribute.name))
                .collect(),
            indices: (0..vertex_count).collect(),
        }),
        uniforms: Vec::new(),
        textures: Vec::new(),
        axes: Axes {
            clip_y: Direction::Down,
            frag_coord_y: Direction::Down,
        },
        blend: Blend::REPLACE,
        depth: None,
        cull: Cull::None,
    }
}

pub fn triangles(shader: &Arc<Shader>, vertices: &[Vertex]) -> Draw {
    draw(shader, Topology::Triangles, vertices)
}

/// One pass onto one surface, which starts transparent.
pub fn frame(format: Format, draws: Vec<Draw>) -> Frame {
    Frame {
        surfaces: vec![Surface {
            size: SIZE,
            format,
            region: None,
        }],
        passes: vec![Pass {
            targets: vec![SurfaceId(0)],
            clear: Some([0.0; 4]),
            draws,
        }],
    }
}

pub struct Rig(Vec<(String, Cpu)>);

impl Rig {
    pub fn new() -> Self {
        let mut all = crate::configurations::all();
        let options = Options {
            threads: NonZeroUsize::new(3),
            ..Options::default()
        };
        all.push((
            "three threads".into(),
            Cpu::new(options).expect("the back end should start"),
        ));
        Self(all)
    }

    /// Each pixel of a float surface, with its column and row.
    #[track_caller]
    pub fn paint(&mut self, draws: Vec<Draw>) -> impl Iterator<Item = ([f32; 2], Colour)> + use<> {
        let place = |index: u32| [index % SIZE.width, index / SIZE.width].map(|pixel| pixel as f32);
        (0..)
            .map(place)
            .zip(self.render(&frame(Format::Rgba32Float, draws), SurfaceId(0)))
    }

    #[track_caller]
    pub fn render(&mut self, frame: &Frame, surface: SurfaceId) -> Vec<Colour> {
        let mut expected = None;
        for (name, cpu) in &mut self.0 {
            cpu.render(frame, &Run::default())
                .expect("the frame should render");
            let pixels = match cpu.read(surface).expect("the surface exists").into_pixels() {
                Pixels::Float(pixels) => pixels,
                Pixels::Bytes(pixels) => pixels
                    .into_iter()
                    .map(|pixel| pixel.map(|byte| f32::from(byte) / 255.0))
                    .collect(),
            };
            assert!(
                *expected.get_or_insert_with(|| pixels.clone()) == pixels,
                "{name} differs"
            );
        }
        expected.expect("there is a back end")
    }
}
