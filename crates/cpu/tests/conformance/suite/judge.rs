//! Builds and draws one program, and says whether it did as expected.

use std::sync::Arc;

use shadewright_frame::{
    Axes, Backend, Blend, Cull, Draw, Format, Frame, Image, Mesh, Pass, Run, Size, Stream, Surface,
    SurfaceId, Topology,
};
use shadewright_glsl::{Input, Profile, Stage, Version, check_link, compile};
use shadewright_ir::{Component, Shader};
use shadewright_source::{Diagnostic, SourceFile, Sources};

use super::library::{Case, Expectation, Role};
use super::program::Program;

/// Odd sides, so that some quads and vectors are only partly covered.
const SIZE: Size = Size::new(19, 11);

enum Refusal {
    Compile(String),
    Link(String),
}

/// Back ends that must all draw the same bytes, each with its name.
pub type Backends = Vec<(String, Box<dyn Backend>)>;

pub struct Judge {
    pub backends: Backends,
}

impl Judge {
    /// The error says how the program missed.
    pub fn judge(&mut self, program: &Program<'_>) -> Result<(), String> {
        use Expectation::*;
        match (program.case.expectation, build(program, Profile::strict)) {
            (CompileFails | EitherFails, Err(Refusal::Compile(_)))
            | (LinkFails | EitherFails, Err(Refusal::Link(_))) => Ok(()),
            (_, Err(Refusal::Compile(why))) => Err(format!("refused while compiling: {why}")),
            (_, Err(Refusal::Link(why))) => Err(format!("refused while linking: {why}")),
            (CompileFails | LinkFails | EitherFails, Ok(_)) => Err("accepted".to_owned()),
            (Builds, Ok(_)) => accepted_when_lenient(program),
            (Pass, Ok(shader)) => self
                .draws_white(program, Arc::new(shader))
                .and_then(|()| accepted_when_lenient(program)),
        }
    }

    fn draws_white(&mut self, program: &Program<'_>, shader: Arc<Shader>) -> Result<(), String> {
        let frame = frame(program.case, &shader);
        let mut pictures = self.backends.iter_mut().map(|(name, backend)| {
            let drawn = backend.render(&frame, &Run::default());
            let read = |()| {
                (0..frame.surfaces.len() as u32)
                    .map(|index| backend.read(SurfaceId(index)))
                    .collect::<Result<Vec<_>, _>>()
            };
            (&*name, drawn.and_then(read))
        });
        let (first_name, first) = pictures.next().expect("at least one back end");
        if let Some((name, _)) = pictures.find(|(_, other)| *other != first) {
            return Err(format!("`{name}` draws other bytes than `{first_name}`"));
        }
        match first
            .map_err(|error| error.to_string())?
            .iter()
            .position(|picture| !is_white(picture))
        {
            Some(draw) => Err(format!("draw {draw} is not white")),
            None => Ok(()),
        }
    }
}

/// Unlike dEQP, this does not spare the border.
fn is_white(picture: &Image) -> bool {
    (0..SIZE.height).all(|y| (0..SIZE.width).all(|x| picture.colour(x, y)[..3] == [1.0; 3]))
}

fn accepted_when_lenient(program: &Program<'_>) -> Result<(), String> {
    match build(program, Profile::lenient) {
        Ok(_) => Ok(()),
        Err(Refusal::Compile(why) | Refusal::Link(why)) => {
            Err(format!("refused by the lenient profile: {why}"))
        }
    }
}

fn build(program: &Program<'_>, profile: fn(Version) -> Profile) -> Result<Shader, Refusal> {
    let profile = profile(Version::Es(100));
    let mut sources = Sources::new();
    let [vertex, fragment] = [
        (Stage::Vertex, &program.vertex),
        (Stage::Fragment, &program.fragment),
    ]
    .map(|(stage, text)| {
        let file = sources.add(SourceFile::user(stage.to_string(), text.as_str()));
        let compiled = compile(&mut sources, &Input::new(stage, profile, &[file]));
        assert!(
            compiled.shader.is_some() || program.generated != Some(stage),
            "the harness's {stage} stage for {} is wrong:\n{text}",
            program.name
        );
        compiled
            .shader
            .ok_or_else(|| Refusal::Compile(first_error(&sources, &compiled.diagnostics)))
    });
    let (vertex, fragment) = (vertex?, fragment?);
    let mismatches = check_link(&sources, &vertex, &fragment, profile);
    let linked = if mismatches.is_empty() {
        shadewright_ir::link(&vertex, &fragment, &Default::default())
    } else {
        Err(mismatches)
    };
    linked.map_err(|errors| Refusal::Link(first_error(&sources, &errors)))
}

fn first_error(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_error())
        .expect("an error")
        .render(sources, false)
}

/// One surface for each of the case's draws.
fn frame(case: &Case, shader: &Arc<Shader>) -> Frame {
    let pass = |index: usize| Pass {
        targets: vec![SurfaceId(index as u32)],
        clear: Some([0.125, 0.25, 0.5, 1.0]),
        draws: vec![Draw {
            shader: shader.clone(),
            mesh: Arc::new(mesh(case, shader, index)),
            uniforms: uniforms(case, shader, index),
            textures: Vec::new(),
            axes: Axes::OPENGL,
            blend: Blend::REPLACE,
            depth: None,
            cull: Cull::None,
        }],
    };
    let surface = Surface {
        size: SIZE,
        format: Format::Rgba8,
        region: None,
    };
    Frame {
        surfaces: vec![surface; case.draws()],
        passes: (0..case.draws()).map(pass).collect(),
    }
}

fn mesh(case: &Case, shader: &Shader, draw: usize) -> Mesh {
    let stream = |name: &str| {
        if name == "dEQP_Position" {
            return Stream::PerVertex {
                components: 2,
                values: vec![-1.0, -1.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0],
            };
        }
        let input = case.values(Role::Input).find(|input| {
            input.name == name || Some(input.name.as_str()) == name.strip_prefix("a_")
        });
        let values: Vec<f32> = input
            .map_or(&[0.0][..], |input| input.at(draw))
            .iter()
            .map(|&value| value as f32)
            .collect();
        Stream::PerVertex {
            components: values.len() as u8,
            values: values.repeat(4),
        }
    };
    Mesh {
        topology: Topology::Triangles,
        vertex_count: 4,
        streams: shader
            .attributes
            .iter()
            .map(|attribute| stream(&attribute.name))
            .collect(),
        indices: vec![0, 1, 2, 1, 3, 2],
    }
}

fn uniforms(case: &Case, shader: &Shader, draw: usize) -> Vec<u32> {
    let mut words = vec![0; shader.uniform_words as usize];
    for uniform in &shader.uniforms {
        let given = case
            .values(Role::Uniform)
            .find(|value| value.name == uniform.name);
        let expected = case
            .values(Role::Output)
            .find(|value| Some(value.name.as_str()) == uniform.name.strip_prefix("ref_"));
        let Some(value) = given.or(expected) else {
            continue;
        };
        for (word, &number) in words[uniform.offset as usize..]
            .iter_mut()
            .zip(value.at(draw))
        {
            *word = if uniform.shape.component == Component::Float {
                (number as f32).to_bits()
            } else {
                number as i64 as u32
            };
        }
    }
    words
}
