//! Three.js: the two stages of a `ShaderMaterial`, and a page that draws with it.

use shadewright_engines::{Platform, Transform};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_rewrite::Result;

use crate::shader::input::Input;
use crate::shader::job::{Dialect, Job, Language};
use crate::shader::lift;
use crate::shader::lower::{self, inputs::Bindings, textures};
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::{HostValue, InputBinding, Source};

pub(super) struct Three;

impl Dialect for Three {
    fn name(&self) -> &'static str {
        "three"
    }

    fn matrices(&self) -> &'static [(&'static str, Input)] {
        &[
            ("modelMatrix", Input::Matrix(Transform::Model)),
            ("viewMatrix", Input::Matrix(Transform::View)),
            ("projectionMatrix", Input::Matrix(Transform::Projection)),
            ("modelViewMatrix", Input::Matrix(Transform::ModelView)),
            ("normalMatrix", Input::NormalMatrix),
        ]
    }

    fn is_highp(&self) -> bool {
        true
    }

    /// Its chunks and its lights are the engine's own to fill in.
    fn keep(&self, job: &Job<'_>) -> Option<(Program, FileNames)> {
        let compiled = job.compiled;
        let own_files = compiled
            .sources
            .files()
            .filter(|(_, file)| !file.is_hidden())
            .count();
        let is_own = compiled.engine == job.engine
            && !job.is_flat()
            && own_files == 2
            && compiled.stages.texts().count() == 2
            && compiled.options.defines.is_empty();
        is_own.then(|| {
            (
                lift::unchanged(job),
                FileNames::pair(job.name, "frag", "vert"),
            )
        })
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Modern]
    }

    fn platforms(&self, _job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        (&[Platform::Desktop], None)
    }

    fn needs_vertex_stage(&self) -> bool {
        true
    }

    fn reserved(&self, _job: &Job<'_>, stage: Stage) -> &'static str {
        match stage {
            Stage::Vertex => {
                "position normal uv vUv modelMatrix modelViewMatrix projectionMatrix viewMatrix normalMatrix cameraPosition \
                 isOrthographic HIGH_PRECISION SHADER_TYPE SHADER_NAME NUM_*"
            }
            Stage::Fragment => {
                "vUv tDiffuse viewMatrix cameraPosition isOrthographic luminance linearToOutputTexel LinearTransferOETF \
                 sRGBTransfer* three_* pc_fragColor outputIsSRGB HIGH_PRECISION SHADER_TYPE SHADER_NAME OPAQUE DOUBLE_SIDED"
            }
        }
    }

    fn supply(&self, job: &Job<'_>, stage: Stage, input: Input) -> Option<InputBinding> {
        let given = InputBinding::given;
        Some(match (input, stage) {
            (Input::Size, _) => InputBinding::hosted("resolution uResolution", job.size(), 2),
            (Input::Time, _) => InputBinding::hosted("time uTime", "time", 1),
            (Input::Colour, _) if job.is_tinted() => {
                InputBinding::new("tint uTint", Source::Host(HostValue::Tint))
            }
            (Input::Texture, _) => InputBinding::declared("uniform", "tDiffuse"),
            // The vertex stage turns it over, if need be. A shader reads it only one way.
            (Input::Uv(_), Stage::Fragment) => InputBinding::declared("varying", "vUv"),
            (Input::Pixel(Direction::Up), Stage::Fragment) => given("gl_FragCoord").wide(4),
            (_, Stage::Fragment) => return None,
            (Input::Position, _) => given("position").wide(3),
            (Input::Normal, _) => given("normal"),
            (Input::Uv(Direction::Up), _) => given("uv"),
            (input, _) => given(self.matrices().iter().find(|row| row.1 == input)?.0),
        })
    }

    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames> {
        for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
            textures::old_names(draft, false)?;
            Bindings::choose(job, draft, &mut program.added)?.apply(draft);
            lower::preamble(draft, "");
        }
        Ok(FileNames::pair(job.name, "frag", "vert"))
    }
}
