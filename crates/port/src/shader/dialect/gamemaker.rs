//! GameMaker: GLSL ES 1.00 in a pair of files, and an object that draws with them.

use shadewright_engines::{Platform, Transform};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Dimension, Sampler, Scalar};
use shadewright_rewrite::Result;
use shadewright_scene::write::File;

use crate::shader::input::Input;
use crate::shader::job::{Dialect, Job, Language};
use crate::shader::lower::{self, inputs::Bindings, textures};
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::InputBinding;

pub(super) struct GameMaker;

const HIGHP: &str = "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#endif\n";
const DERIVATIVES: &str =
    "#ifndef _YY_HLSL11_\n#extension GL_OES_standard_derivatives : enable\n#endif\n";

/// The name of a shader's asset, which has one of the usual prefixes.
fn asset(name: &str) -> String {
    match ["shd_", "sh_", "shader_"]
        .iter()
        .any(|it| name.starts_with(it))
    {
        true => name.into(),
        false => format!("shd_{name}"),
    }
}

impl Dialect for GameMaker {
    fn name(&self) -> &'static str {
        "gamemaker"
    }

    fn has_tint(&self) -> bool {
        true
    }

    fn matrices(&self) -> &'static [(&'static str, Input)] {
        &[
            ("gm_Matrices[0]", Input::Matrix(Transform::View)),
            ("gm_Matrices[1]", Input::Matrix(Transform::Projection)),
            ("gm_Matrices[2]", Input::Matrix(Transform::Model)),
            ("gm_Matrices[3]", Input::Matrix(Transform::ModelView)),
            (
                "gm_Matrices[4]",
                Input::Matrix(Transform::ModelViewProjection),
            ),
        ]
    }

    fn has_sampler(&self, kind: Sampler) -> bool {
        let is_old = matches!(kind.dimension, Dimension::D2 | Dimension::Cube);
        is_old && kind.scalar == Scalar::Float && !kind.arrayed && !kind.shadow
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Lowered]
    }

    fn platforms(&self, _job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        (&[Platform::Desktop], Some(Platform::WebGl1))
    }

    fn needs_vertex_stage(&self) -> bool {
        true
    }

    fn reserved(&self, _job: &Job<'_>, _stage: Stage) -> &'static str {
        "gm_* MATRIX_* MATRICES_MAX MAX_VS_LIGHTS LOWPREC DoFog DoAlphaTest DoLighting DoDirLight DoPointLight \
         CalcFogFactor in_Position in_Normal in_Colour in_TextureCoord v_vTexcoord v_vColour"
    }

    fn supply(&self, job: &Job<'_>, stage: Stage, input: Input) -> Option<InputBinding> {
        let attribute = |name| InputBinding::declared("attribute", name);
        Some(match (input, stage) {
            (Input::Size, _) => InputBinding::hosted("u_resolution u_size", job.size(), 2),
            (Input::Time, _) => InputBinding::hosted("u_time", "time", 1),
            (Input::Uv(Direction::Down), Stage::Fragment) => {
                InputBinding::declared("varying", "v_vTexcoord").usual(0)
            }
            (Input::Colour, Stage::Fragment) => {
                InputBinding::declared("varying", "v_vColour").usual(1)
            }
            (Input::Texture, Stage::Fragment) => InputBinding::given("gm_BaseTexture"),
            (Input::Pixel(Direction::Down), Stage::Fragment) => {
                InputBinding::given("gl_FragCoord").wide(4)
            }
            (_, Stage::Fragment) => return None,
            // GameMaker matches attributes to a vertex format by their order.
            (Input::Position, _) => attribute("in_Position").wide(3).usual(0),
            (Input::Normal, _) => InputBinding {
                order: 1,
                ..attribute("in_Normal")
            },
            (Input::Colour, _) => attribute("in_Colour").usual(2),
            (Input::Uv(Direction::Down), _) => attribute("in_TextureCoord").usual(3),
            (Input::Matrix(transform), _) => InputBinding::given(match transform {
                Transform::Model => "gm_Matrices[MATRIX_WORLD]",
                Transform::View => "gm_Matrices[MATRIX_VIEW]",
                Transform::Projection => "gm_Matrices[MATRIX_PROJECTION]",
                Transform::ModelView => "gm_Matrices[MATRIX_WORLD_VIEW]",
                Transform::ModelViewProjection => "gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION]",
                Transform::ViewProjection => return None,
            }),
            _ => return None,
        })
    }

    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames> {
        for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
            textures::old_names(draft, true)?;
            Bindings::choose(job, draft, &mut program.added)?.apply(draft);
            let lines = [
                (lower::uses_derivatives(draft), DERIVATIVES),
                (program.needs_highp && draft.stage == Stage::Fragment, HIGHP),
            ];
            lower::preamble(
                draft,
                &lines
                    .iter()
                    .filter(|it| it.0)
                    .map(|it| it.1)
                    .collect::<String>(),
            );
        }
        lower::match_precisions(program);
        let name = asset(job.name);
        let stem = format!("shaders/{name}/{name}");
        let description = format!(
            "{{\n  \"resourceType\": \"GMShader\",\n  \"resourceVersion\": \"1.0\",\n  \"name\": \"{name}\",\n  \"type\": 1,\n  \
             \"parent\": {{\n    \"name\": \"Shaders\",\n    \"path\": \"folders/Shaders.yy\",\n  }},\n}}\n"
        );
        Ok(FileNames {
            others: vec![File::text(format!("{stem}.yy"), description)],
            ..FileNames::pair(&stem, "fsh", "vsh")
        })
    }
}
