//! Draws a fragment stage over a float surface, on each way that there is to run it.

use std::sync::Arc;

use shadewright_cpu::Cpu;
use shadewright_frame::{
    Axes, Backend, Blend, Cull, Direction, Draw, Format, Frame, Mesh, Pass, Pixels, RenderError,
    Run, Size, Stream, Surface, SurfaceId, Texture, Topology,
};
use shadewright_glsl::{Input, Profile, Stage, Version, compile};
use shadewright_ir::{self as ir, Evaluator, Shader};
use shadewright_source::{SourceFile, Sources};

const VERTEX: &str = "in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }";

/// The bits of each pixel, top row first.
pub type Picture = Vec<[u32; 4]>;

pub struct Rig {
    back_ends: Vec<(String, Cpu)>,
}

/// A fragment stage, and what it is drawn with. Row 0 is the top one, in `gl_FragCoord` too.
pub struct Job<'a> {
    pub fragment: &'a str,
    pub uniforms: &'a [u32],
    pub textures: &'a [Texture],
    pub size: Size,
}

impl Rig {
    pub fn new() -> Self {
        Self {
            back_ends: crate::configurations::all(),
        }
    }

    /// The picture that every back end and the scalar evaluator must all give, optimised or not.
    #[track_caller]
    pub fn run(&mut self, job: &Job<'_>) -> Picture {
        let shaders = link(job.fragment);
        let expected = evaluate(&shaders[0], job);
        assert_same(
            job,
            "the optimised evaluator",
            &expected,
            &evaluate(&shaders[1], job),
        );
        self.compare(job, &shaders, &expected);
        expected
    }

    /// As [`run`](Self::run), for a stage with derivatives or samplers, which the evaluator does not have.
    #[track_caller]
    pub fn run_in_quads(&mut self, job: &Job<'_>) -> Picture {
        let shaders = link(job.fragment);
        let expected = draw(&mut self.back_ends[0].1, &shaders[0], job);
        self.compare(job, &shaders, &expected);
        expected
    }

    /// The picture or the error that every back end must give when loops have this limit.
    #[track_caller]
    pub fn run_limited(
        &mut self,
        shader: &Arc<Shader>,
        job: &Job<'_>,
        max_steps: u32,
    ) -> Result<Picture, RenderError> {
        let run = Run {
            max_steps,
            ..Run::default()
        };
        let expected = try_draw(&mut self.back_ends[0].1, shader, job, &run);
        for (name, cpu) in &mut self.back_ends[1..] {
            match (&expected, try_draw(cpu, shader, job, &run)) {
                (Ok(expected), Ok(given)) => assert_same(job, name, expected, &given),
                (expected, given) => assert_eq!(
                    given.as_ref().err(),
                    expected.as_ref().err(),
                    "on {name}, for\n{}",
                    job.fragment
                ),
            }
        }
        expected
    }

    #[track_caller]
    fn compare(&mut self, job: &Job<'_>, shaders: &[Arc<Shader>; 2], expected: &Picture) {
        for (name, cpu) in &mut self.back_ends {
            for (shader, form) in shaders.iter().zip(["unoptimised", "optimised"]) {
                assert_same(
                    job,
                    &format!("{name}, {form}"),
                    expected,
                    &draw(cpu, shader, job),
                );
            }
        }
    }
}

#[track_caller]
fn assert_same(job: &Job<'_>, runner: &str, expected: &Picture, given: &Picture) {
    assert_eq!(expected.len(), given.len());
    if let Some(pixel) = (0..expected.len()).find(|&pixel| expected[pixel] != given[pixel]) {
        let [expected, given] = [expected, given].map(|picture| picture[pixel].map(f32::from_bits));
        panic!(
            "{}\npixel {pixel} is {given:?}, not {expected:?}, on {runner}",
            job.fragment
        );
    }
}

/// The shader without the optimiser, and with it.
pub fn link(fragment: &str) -> [Arc<Shader>; 2] {
    try_link(fragment).unwrap_or_else(|error| panic!("{error}"))
}

pub fn try_link(fragment: &str) -> Result<[Arc<Shader>; 2], String> {
    let mut sources = Sources::new();
    let [vertex, fragment] =
        [(Stage::Vertex, VERTEX), (Stage::Fragment, fragment)].map(|(stage, text)| {
            let pieces = [sources.add(SourceFile::user(stage.to_string(), text))];
            let compiled = compile(
                &mut sources,
                &Input::new(stage, Profile::lenient(Version::Desktop(330)), &pieces),
            );
            compiled
                .shader
                .ok_or_else(|| compiled.diagnostics[0].render(&sources, false))
        });
    let (vertex, fragment) = (vertex?, fragment?);
    let [plain, optimised] = [false, true].map(|optimise| {
        let options = ir::Options {
            optimise,
            ..ir::Options::default()
        };
        ir::link(&vertex, &fragment, &options).map_err(|errors| errors[0].render(&sources, false))
    });
    Ok([Arc::new(plain?), Arc::new(optimised?)])
}

fn evaluate(shader: &Shader, job: &Job<'_>) -> Picture {
    let mut evaluator = Evaluator::new(Run::default().max_steps);
    let places = (0..job.size.height).flat_map(|y| (0..job.size.width).map(move |x| [x, y]));
    let pixel = |place: [u32; 2]| {
        let input = |input| match input {
            ir::Input::FragCoord(axis @ 0..2) => (place[usize::from(axis)] as f32 + 0.5).to_bits(),
            _ => 0,
        };
        let words = evaluator
            .run_with_inputs(&shader.fragment, job.uniforms, &input)
            .expect("its loops should end");
        let colour = std::array::from_fn(|channel| {
            if f32::from_bits(words[channel]).is_nan() {
                0x7fc0_0000
            } else {
                words[channel]
            }
        });
        if evaluator.discarded() {
            [0; 4]
        } else {
            colour
        }
    };
    places.map(pixel).collect()
}

fn draw(cpu: &mut Cpu, shader: &Arc<Shader>, job: &Job<'_>) -> Picture {
    let drawn = try_draw(cpu, shader, job, &Run::default());
    drawn.unwrap_or_else(|error| panic!("{}\n{error} on {}", job.fragment, cpu.describe()))
}

pub fn try_draw(
    cpu: &mut Cpu,
    shader: &Arc<Shader>,
    job: &Job<'_>,
    run: &Run,
) -> Result<Picture, RenderError> {
    let corners = Stream::PerVertex {
        components: 2,
        values: vec![-1.0, -1.0, 3.0, -1.0, -1.0, 3.0],
    };
    let draw = Draw {
        shader: Arc::clone(shader),
        mesh: Arc::new(Mesh {
            topology: Topology::Triangles,
            vertex_count: 3,
            streams: vec![corners],
            indices: vec![0, 1, 2],
        }),
        uniforms: job.uniforms.to_vec(),
        textures: job.textures.to_vec(),
        axes: Axes {
            clip_y: Direction::Up,
            frag_coord_y: Direction::Down,
        },
        blend: Blend::REPLACE,
        depth: None,
        cull: Cull::None,
    };
    let frame = Frame {
        surfaces: vec![Surface {
            size: job.size,
            format: Format::Rgba32Float,
            region: None,
        }],
        passes: vec![Pass {
            targets: vec![SurfaceId(0)],
            clear: Some([0.0; 4]),
            draws: vec![draw],
        }],
    };
    cpu.render(&frame, run)?;
    match cpu.read(SurfaceId(0))?.into_pixels() {
        Pixels::Float(pixels) => Ok(pixels
            .into_iter()
            .map(|pixel| pixel.map(f32::to_bits))
            .collect()),
        Pixels::Bytes(_) => panic!("a float surface gave bytes"),
    }
}
