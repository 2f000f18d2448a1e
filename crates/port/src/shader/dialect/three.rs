//! Three.js: the two stages of a `ShaderMaterial`.

use shadewright_engines::Platform::Desktop;
use shadewright_engines::Transform;
use shadewright_frame::Direction::Up;
use shadewright_glsl::Stage::{self, Fragment, Vertex};
use shadewright_rewrite::Result;
use shadewright_scene::model::Part;

use crate::shader::input::{Binding, HostValue, Input, Source, bound, declared, given, hosted};
use crate::shader::job::{Dialect, Job, Language, Program, VertexStage};
use crate::shader::lift;
use crate::shader::lower::{self, inputs::Bindings, textures};

pub(super) const WRITER: Dialect = Dialect {
    name: "three",
    is_highp: true,
    keep,
    languages: &[
        (Language::Modern, &[Desktop], None),
        (Language::Lowered, &[Desktop], None),
    ],
    vertex_stage: VertexStage::Always,
    reserved: |_, stage| {
        if stage == Vertex {
            IN_VERTEX
        } else {
            IN_FRAGMENT
        }
    },
    binding,
    write,
    ..Dialect::BASE
};

const IN_VERTEX: &str = "position normal uv vUv modelMatrix modelViewMatrix projectionMatrix viewMatrix \
    normalMatrix cameraPosition isOrthographic HIGH_PRECISION SHADER_TYPE SHADER_NAME NUM_*";
const IN_FRAGMENT: &str = "vUv tDiffuse viewMatrix cameraPosition isOrthographic luminance \
    linearToOutputTexel LinearTransferOETF sRGBTransfer* three_* pc_fragColor outputIsSRGB \
    HIGH_PRECISION SHADER_TYPE SHADER_NAME OPAQUE DOUBLE_SIDED";

/// Its chunks and its lights are the engine's own to fill in.
fn keep(job: &Job<'_>) -> Option<Program> {
    let (compiled, files) = (job.compiled, job.compiled.sources.files());
    let prefix = compiled.stages.prefix;
    let is_own = compiled.engine == job.engine
        && ![prefix.is_raw, prefix.is_glsl3].contains(&Some(true))
        && !job.is_flat()
        && files.filter(|it| !it.1.is_hidden()).count() == 2
        && compiled.stages.texts().count() == 2
        && compiled.options.defines.is_empty();
    is_own.then(|| lift::unchanged(job))
}

fn binding(job: &Job<'_>, stage: Stage, input: Input) -> Option<Binding> {
    Some(match (input, stage) {
        (Input::Size, _) => hosted("resolution uResolution", job.size(), 2),
        (Input::Time, _) => hosted("time uTime", "time", 1),
        (Input::Colour, _) if job.is_tinted() => bound("tint uTint", Source::Host(HostValue::Tint)),
        (Input::Texture, _) => {
            declared("uniform", "tDiffuse").ordered(0, stage == Fragment && is_measured(job))
        }
        // The vertex stage turns it over, if need be. A shader reads it only one way.
        (Input::Uv(_), Fragment) => declared("varying", "vUv"),
        (Input::Pixel(Up), Fragment) => given("gl_FragCoord").wide(4),
        (Input::Position, Vertex) => given("position").wide(3),
        (Input::Normal, Vertex) => given("normal"),
        (Input::Uv(Up), Vertex) => given("uv"),
        (Input::Matrix(Transform::Model), Vertex) => given("modelMatrix"),
        (Input::Matrix(Transform::View), Vertex) => given("viewMatrix"),
        (Input::Matrix(Transform::Projection), Vertex) => given("projectionMatrix"),
        (Input::Matrix(Transform::ModelView), Vertex) => given("modelViewMatrix"),
        (Input::NormalMatrix, Vertex) => given("normalMatrix"),
        _ => return None,
    })
}

/// Whether the picture's size is read beside another sampler, which could be taken for the picture's.
fn is_measured(job: &Job<'_>) -> bool {
    let mut parts = job.settings().iter().flat_map(|it| &it.formula);
    !job.draws[0].textures.is_empty()
        && parts.any(|it| matches!(it, Part::Glsl(text, _) if text.contains("texture_size")))
}

fn write(job: &Job<'_>, program: &mut Program) -> Result<()> {
    for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
        textures::old_names(draft, job.language == Language::Lowered)?;
        Bindings::choose(job, draft, &mut program.added)?.apply(draft);
        lower::preamble(draft, "");
    }
    Ok(())
}
