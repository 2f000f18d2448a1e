//! Plain GLSL, with the names that glslViewer and glslCanvas fill in.

use shadewright_engines::Platform::{WebGl1, WebGl2};
use shadewright_engines::Transform::{Model, ModelViewProjection, Projection, View};
use shadewright_frame::Direction::Up;
use shadewright_glsl::Stage::{self, Fragment, Vertex};
use shadewright_rewrite::{Draft, Edit, Result};
use shadewright_scene::Origin;
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Part;
use shadewright_scene::write::number;

use crate::shader::input::{Binding, Input, declared, given};
use crate::shader::job::{Dialect, Job, Language, Program};
use crate::shader::lower::{self, bake::bake, inputs::Bindings, textures};

pub(super) const WRITER: Dialect = Dialect {
    name: "glsl",
    languages: &[
        (Language::Lowered, &[WebGl1], None),
        (Language::Modern, &[WebGl2], None),
    ],
    reserved: |_, _| RESERVED,
    binding,
    write,
    ..Dialect::BASE
};

const RESERVED: &str = "u_time u_resolution u_mouse u_tex0 v_texcoord v_color a_position a_texcoord a_color \
    a_normal u_modelMatrix u_viewMatrix u_projectionMatrix u_modelViewProjectionMatrix u_normalMatrix";
const DERIVATIVES: &str = "#extension GL_OES_standard_derivatives : enable\n";

/// GLSL ES 3.00 gives these no default.
const SAMPLERS_WITHOUT_PRECISION: &str = "sampler3D sampler2DArray sampler2DShadow samplerCubeShadow \
    sampler2DArrayShadow isampler2D isampler3D isamplerCube isampler2DArray usampler2D usampler3D \
    usamplerCube usampler2DArray";

fn binding(job: &Job<'_>, stage: Stage, input: Input) -> Option<Binding> {
    let uniform = |name| declared("uniform", name);
    Some(match (input, stage) {
        (Input::Size, _) => uniform("u_resolution"),
        (Input::Time, _) => uniform("u_time"),
        (Input::Pointer, _) => uniform("u_mouse"),
        (Input::Texture, _) => uniform("u_tex0"),
        (Input::Colour, Fragment) if job.is_tinted() => declared("varying", "v_color"),
        (Input::Colour, Vertex) if job.is_tinted() => declared("attribute", "a_color"),
        (Input::Uv(Up), Fragment) => declared("varying", "v_texcoord"),
        (Input::Uv(Up), Vertex) => declared("attribute", "a_texcoord"),
        (Input::Pixel(Up), Fragment) => given("gl_FragCoord").wide(4),
        (Input::Position, Vertex) => declared("attribute", "a_position"),
        (Input::Normal, Vertex) => declared("attribute", "a_normal"),
        (Input::Matrix(Model), Vertex) => uniform("u_modelMatrix"),
        (Input::Matrix(View), Vertex) => uniform("u_viewMatrix"),
        (Input::Matrix(Projection), Vertex) => uniform("u_projectionMatrix"),
        (Input::Matrix(ModelViewProjection), Vertex) => uniform("u_modelViewProjectionMatrix"),
        (Input::NormalMatrix, Vertex) => uniform("u_normalMatrix"),
        _ => return None,
    })
}

/// Whether an engine gave it a value that changes, and that the shader can work out for itself.
fn is_derivable(setting: &Setting) -> bool {
    let needs_host = |it: &Part| matches!(it, Part::Glsl(text, _) if text.contains("texture_size"));
    matches!(setting.origin, Origin::Engine | Origin::Guess)
        && Part::constants(&setting.formula).is_none()
        && !setting.formula.iter().any(needs_host)
        && setting.length.is_none()
}

fn write(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let frame = format!("floor({} * 60.0 + 0.5)", Input::Time);
    for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
        bake(job, draft, &frame, |it| it.is_some_and(is_derivable), None)?;
        annotate(job, draft)?;
        if job.language == Language::Lowered {
            textures::old_names(draft, true)?;
        }
        Bindings::choose(job, draft, &mut program.added)?.apply(draft);
        let extension = lower::for_derivatives(draft, DERIVATIVES);
        let for_es = format!("#ifdef GL_ES\n{extension}{}#endif\n", lower::highp(draft));
        match (job.language, draft.stage) {
            (Language::Modern, _) => modernise(draft, program.output.as_deref()),
            (_, Vertex) => lower::preamble(draft, ""),
            (_, Fragment) => lower::preamble(draft, &for_es),
        }
    }
    Ok(())
}

/// With no host code, a comment tells the reader, and `render`, what each uniform holds.
fn annotate(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    draft.rewrite_once(|pass, draft| {
        for (_, uniform) in pass.uniforms() {
            let own = pass.bytes(uniform.declaration);
            if let Some(setting) = job.setting_in(draft, &uniform.name)
                && (setting.numbers.len() <= 4 && setting.origin != Origin::Unset)
                && (pass.text[own.end..].starts_with('\n') && !pass.text[own.clone()].contains(','))
            {
                let numbers: Vec<_> = setting.numbers.iter().copied().map(number).collect();
                pass.insert(own.end, format!(" // = {}", numbers.join(", ")));
            }
        }
    })
}

/// GLSL ES 3.00's own spelling.
fn modernise(draft: &mut Draft, output: Option<&str>) {
    draft.replace_word("attribute", "in");
    draft.replace_word("varying", if draft.stage == Vertex { "out" } else { "in" });
    if draft.stage == Fragment {
        let name = draft.take_name(&format!("{} fragColor", output.unwrap_or("fragColor")));
        draft.replace_word("gl_FragColor", &name);
        draft.declare_at_top(format!("out vec4 {name};\n"));
    }
    let samplers = SAMPLERS_WITHOUT_PRECISION.split_whitespace();
    let types = ["float", "int"].into_iter();
    let types = types.chain(samplers.filter(|it| draft.mentions(it)));
    let lines: String = types.map(|it| format!("precision highp {it};\n")).collect();
    lower::preamble(draft, &lines);
    draft.apply(vec![Edit::insert(0, "#version 300 es\n\n")]);
}
