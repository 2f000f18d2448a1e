//! GameMaker: GLSL ES 1.00 in a pair of files.

mod pages;
mod uniforms;

use shadewright_engines::Platform::{Desktop, WebGl1};
use shadewright_engines::Transform::{Model, ModelView, ModelViewProjection, Projection, View};
use shadewright_frame::Direction::Down;
use shadewright_glsl::Stage::{self, Fragment, Vertex};
use shadewright_glsl::tree::{Dimension, Scalar};
use shadewright_rewrite::Result;
use shadewright_scene::write::{File, identifier};

use crate::shader::input::{Binding, Input, Source, bound, declared, given, hosted};
use crate::shader::job::{Dialect, Job, Language, Program, VertexStage};
use crate::shader::lower::{self, inputs::Bindings, textures};

pub(super) const WRITER: Dialect = Dialect {
    name: "gamemaker",
    has_tint: true,
    languages: &[(Language::Lowered, &[Desktop], Some(WebGl1))],
    has_sampler: |kind| {
        let is_old = matches!(kind.dimension, Dimension::D2 | Dimension::Cube);
        is_old && kind.scalar == Scalar::Float && !kind.arrayed && !kind.shadow
    },
    vertex_stage: VertexStage::Always,
    reserved: |_, _| RESERVED,
    binding,
    write,
    file_names: |job| ["fsh", "vsh"].map(|extension| path(job, extension)),
    ..Dialect::BASE
};

const RESERVED: &str = "gm_* MATRIX_* MATRICES_MAX MAX_VS_LIGHTS LOWPREC DoFog DoAlphaTest DoLighting DoDirLight \
    DoPointLight CalcFogFactor in_Position in_Normal in_Colour in_TextureCoord v_vTexcoord v_vColour";
const DERIVATIVES: &str =
    "#ifndef _YY_HLSL11_\n#extension GL_OES_standard_derivatives : enable\n#endif\n";

/// The name of a shader's asset, which has one of the usual prefixes.
fn asset(job: &Job<'_>) -> String {
    let mut usual = ["shd_", "sh_", "shader_"].iter();
    let mut others = job
        .scene
        .user_shaders()
        .into_iter()
        .flat_map(|it| it.stages.texts());
    let is_taken = |rest| others.any(|it| identifier(it.name()).eq_ignore_ascii_case(rest));
    let is_prefixed = usual.any(|it| job.name.starts_with(it))
        && !job.name.strip_prefix("shd_").is_some_and(is_taken);
    format!("{}{}", if is_prefixed { "" } else { "shd_" }, job.name)
}

fn path(job: &Job<'_>, extension: &str) -> String {
    format!("shaders/{0}/{0}.{extension}", asset(job))
}

fn binding(job: &Job<'_>, stage: Stage, input: Input) -> Option<Binding> {
    let attribute = |name| declared("attribute", name);
    Some(match (input, stage) {
        // No uniform may be in both stages.
        (Input::Size, Vertex) => hosted("u_resolution_vertex", job.size(), 2),
        (Input::Time, Vertex) => hosted("u_time_vertex", "time", 1),
        (Input::Size, _) => hosted("u_resolution u_size", job.size(), 2),
        (Input::Time, _) => hosted("u_time", "time", 1),
        (Input::Uv(Down), Fragment) => declared("varying", "v_vTexcoord").ordered(0, true),
        (Input::Colour, Fragment) => declared("varying", "v_vColour").ordered(1, true),
        (Input::Texture, Fragment) => given("gm_BaseTexture"),
        (Input::Pixel(Down), Fragment) => given("gl_FragCoord").wide(4),
        (_, Fragment) => return None,
        // GameMaker matches attributes to a vertex format by their order.
        (Input::Position, Vertex) => attribute("in_Position").wide(3).ordered(0, true),
        // A sprite has none, and faces the viewer.
        (Input::Normal, _) if job.is_flat() => bound("vec3(0.0, 0.0, 1.0)", Source::Formula),
        (Input::Normal, _) => attribute("in_Normal").ordered(1, false),
        (Input::Colour, _) => attribute("in_Colour").ordered(2, true),
        (Input::Uv(Down), _) => attribute("in_TextureCoord").ordered(3, true),
        (Input::Matrix(Model), _) => given("gm_Matrices[MATRIX_WORLD]"),
        (Input::Matrix(View), _) => given("gm_Matrices[MATRIX_VIEW]"),
        (Input::Matrix(Projection), _) => given("gm_Matrices[MATRIX_PROJECTION]"),
        (Input::Matrix(ModelView), _) => given("gm_Matrices[MATRIX_WORLD_VIEW]"),
        (Input::Matrix(ModelViewProjection), _) => {
            given("gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION]")
        }
        _ => return None,
    })
}

fn write(job: &Job<'_>, program: &mut Program) -> Result<()> {
    uniforms::flatten_structs(job, program)?;
    pages::allow_for_pages(job, program)?;
    uniforms::part_stages(job, program)?;
    for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
        textures::old_names(draft, true)?;
        Bindings::choose(job, draft, &mut program.added)?.apply(draft);
        let is_highp = program.needs_highp && draft.stage == Fragment;
        let extension = lower::for_derivatives(draft, DERIVATIVES).to_owned();
        let highp = format!(
            "#ifdef GL_FRAGMENT_PRECISION_HIGH\n{}#endif\n",
            lower::highp(draft)
        );
        lower::preamble(draft, &(extension + if is_highp { &highp } else { "" }));
    }
    let name = asset(job);
    let description = format!(
        "{{\n  \"resourceType\": \"GMShader\",\n  \"resourceVersion\": \"1.0\",\n  \"name\": \"{name}\",\n  \"type\": 1,\n  \
             \"parent\": {{\n    \"name\": \"Shaders\",\n    \"path\": \"folders/Shaders.yy\",\n  }},\n}}\n"
    );
    program.others = vec![File::text(path(job, "yy"), description)];
    Ok(())
}
