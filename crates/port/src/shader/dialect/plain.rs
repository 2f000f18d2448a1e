//! Plain GLSL, with the names that glslViewer and glslCanvas fill in.

use shadewright_engines::{Platform, Transform};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_rewrite::{Draft, Edit, Result};
use shadewright_scene::Origin;
use shadewright_scene::model::Part;
use shadewright_scene::write::number;

use crate::shader::input::Input;
use crate::shader::job::{Dialect, Job, Language};
use crate::shader::lower::bake::{self, Baking};
use crate::shader::lower::{self, inputs::Bindings, textures};
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::InputBinding;

pub(super) struct Plain;

pub(super) const MATRICES: &[(&str, Input)] = &[
    ("u_modelMatrix", Input::Matrix(Transform::Model)),
    ("u_viewMatrix", Input::Matrix(Transform::View)),
    ("u_projectionMatrix", Input::Matrix(Transform::Projection)),
    (
        "u_modelViewProjectionMatrix",
        Input::Matrix(Transform::ModelViewProjection),
    ),
    ("u_normalMatrix", Input::NormalMatrix),
    ("gl_ProjectionMatrix", Input::Matrix(Transform::Projection)),
    ("gl_ModelViewMatrix", Input::Matrix(Transform::ModelView)),
    (
        "gl_ModelViewProjectionMatrix",
        Input::Matrix(Transform::ModelViewProjection),
    ),
    ("gl_NormalMatrix", Input::NormalMatrix),
];

/// GLSL ES 3.00 gives these no default.
const SAMPLERS_WITHOUT_PRECISION: &str = "sampler3D sampler2DArray sampler2DShadow samplerCubeShadow \
    sampler2DArrayShadow isampler2D isampler3D isamplerCube isampler2DArray usampler2D usampler3D \
    usamplerCube usampler2DArray";

impl Dialect for Plain {
    fn name(&self) -> &'static str {
        "glsl"
    }

    fn matrices(&self) -> &'static [(&'static str, Input)] {
        MATRICES
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Lowered, Language::Modern]
    }

    fn platforms(&self, job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        match job.language {
            Language::Modern => (&[Platform::WebGl2], None),
            _ => (&[Platform::WebGl1], None),
        }
    }

    fn reserved(&self, _job: &Job<'_>, _stage: Stage) -> &'static str {
        "u_time u_resolution u_mouse u_tex0 v_texcoord v_color a_position a_texcoord a_color a_normal u_modelMatrix \
         u_viewMatrix u_projectionMatrix u_modelViewProjectionMatrix u_normalMatrix"
    }

    fn supply(&self, job: &Job<'_>, stage: Stage, input: Input) -> Option<InputBinding> {
        let uniform = |name| InputBinding::declared("uniform", name);
        let attribute = |name| InputBinding::declared("attribute", name);
        Some(match (input, stage) {
            (Input::Size, _) => uniform("u_resolution"),
            (Input::Time, _) => uniform("u_time"),
            (Input::Pointer, _) => uniform("u_mouse"),
            (Input::Texture, _) => uniform("u_tex0"),
            (Input::Colour, _) if !job.is_tinted() => return None,
            (Input::Colour, Stage::Fragment) => InputBinding::declared("varying", "v_color"),
            (Input::Uv(Direction::Up), Stage::Fragment) => {
                InputBinding::declared("varying", "v_texcoord")
            }
            (Input::Pixel(Direction::Up), Stage::Fragment) => {
                InputBinding::given("gl_FragCoord").wide(4)
            }
            (_, Stage::Fragment) => return None,
            (Input::Position, _) => attribute("a_position"),
            (Input::Normal, _) => attribute("a_normal"),
            (Input::Colour, _) => attribute("a_color"),
            (Input::Uv(Direction::Up), _) => attribute("a_texcoord"),
            (input, _) => uniform(
                MATRICES
                    .iter()
                    .find(|row| row.1 == input && row.0.starts_with("u_"))?
                    .0,
            ),
        })
    }

    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames> {
        let frame = format!("floor({} * 60.0 + 0.5)", Input::Time.name());
        let baking = Baking {
            frame: &frame,
            wanted: &|setting| {
                setting.is_some_and(|it| {
                    let is_own = it
                        .formula
                        .iter()
                        .all(|part| !format!("{part:?}").contains("texture_size"));
                    matches!(it.origin, Origin::Engine | Origin::Guess)
                        && Part::constants(&it.formula).is_none()
                        && is_own
                        && it.length.is_none()
                })
            },
            unless: None,
        };
        for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
            baking.run(job, draft)?;
            annotate(job, draft)?;
            if job.language == Language::Lowered {
                textures::old_names(draft, true)?;
            }
            Bindings::choose(job, draft, &mut program.added)?.apply(draft);
            match (job.language, draft.stage) {
                (Language::Modern, _) => modernise(draft, program.output.as_deref()),
                (_, Stage::Vertex) => lower::preamble(draft, ""),
                _ => {
                    let extension = if lower::uses_derivatives(draft) {
                        "#extension GL_OES_standard_derivatives : enable\n"
                    } else {
                        ""
                    };
                    lower::preamble(
                        draft,
                        &format!("#ifdef GL_ES\n{extension}precision highp float;\n#endif\n"),
                    );
                }
            }
        }
        Ok(FileNames::pair(job.name, "frag", "vert"))
    }
}

/// With no host code, a comment tells the reader, and `render`, what each uniform holds.
fn annotate(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    draft.rewrite_once(|pass, draft| {
        for (_, uniform) in pass.uniforms() {
            let setting = bake::setting(job, draft, &uniform.name)
                .filter(|it| it.numbers.len() <= 4 && it.origin != Origin::Unset);
            let place = pass.bytes(uniform.declaration);
            let is_alone =
                pass.text[place.end..].starts_with('\n') && !pass.text[place.clone()].contains(',');
            if let Some(setting) = setting.filter(|_| is_alone) {
                let numbers: Vec<_> = setting.numbers.iter().copied().map(number).collect();
                pass.edit(Edit::insert(
                    place.end,
                    format!(" // = {}", numbers.join(", ")),
                ));
            }
        }
    })?;
    Ok(())
}

/// GLSL ES 3.00's own spelling.
fn modernise(draft: &mut Draft, output: Option<&str>) {
    draft.replace_word("attribute", "in");
    draft.replace_word(
        "varying",
        if draft.stage == Stage::Vertex {
            "out"
        } else {
            "in"
        },
    );
    if draft.stage == Stage::Fragment {
        let name = draft.take_name(&format!("{} fragColor", output.unwrap_or("fragColor")));
        draft.replace_word("gl_FragColor", &name);
        draft.declare_at_top(format!("out vec4 {name};\n"));
    }
    let samplers = SAMPLERS_WITHOUT_PRECISION
        .split_whitespace()
        .filter(|it| draft.mentions(it));
    let lines: String = ["float", "int"]
        .into_iter()
        .chain(samplers)
        .map(|it| format!("precision highp {it};\n"))
        .collect();
    lower::preamble(draft, &lines);
    draft.apply(vec![Edit::insert(0, "#version 300 es\n\n")]);
}
