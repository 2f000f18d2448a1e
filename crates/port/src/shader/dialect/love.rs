//! LÖVE 11: an `effect` function, and a game that draws with it.

use shadewright_engines::{Platform, Transform};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_rewrite::{Draft, Edit, Result, Text, Tokens};

use crate::shader::input::Input;
use crate::shader::job::{Dialect, Job, Language};
use crate::shader::lower::{self, inputs::Bindings};
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::{InputBinding, Source};

pub(super) struct Love;

const HIGHP: &str =
    "#if defined(GL_ES) && defined(GL_FRAGMENT_PRECISION_HIGH)\nprecision highp float;\n#endif\n";

impl Dialect for Love {
    fn name(&self) -> &'static str {
        "love"
    }

    fn has_tint(&self) -> bool {
        true
    }

    fn matrices(&self) -> &'static [(&'static str, Input)] {
        &[
            ("ViewSpaceFromLocal", Input::Matrix(Transform::ModelView)),
            ("ClipSpaceFromView", Input::Matrix(Transform::Projection)),
            (
                "ClipSpaceFromLocal",
                Input::Matrix(Transform::ModelViewProjection),
            ),
            ("ViewNormalFromLocal", Input::NormalMatrix),
        ]
    }

    /// What `love_PixelCoord` is, on the screen and on a canvas.
    fn pixel_from_top(&self) -> Vec<String> {
        let ends = [format!("(-1.0)+{}.y", Input::Size.name()), "1.0+0.0".into()];
        ends.map(|end| format!("vec2(gl_FragCoord.x,gl_FragCoord.y*{end})"))
            .into()
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Old, Language::Modern]
    }

    fn platforms(&self, job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        match job.language {
            Language::Modern => (&[Platform::Desktop], Some(Platform::Gles3)),
            _ => (&[Platform::Desktop, Platform::Gles2], None),
        }
    }

    fn reserved(&self, _job: &Job<'_>, _stage: Stage) -> &'static str {
        "love_* LOVE_* number Image ArrayImage CubeImage VolumeImage DepthImage DepthArrayImage DepthCubeImage Texel \
         VideoTexel MainTex effect VERTEX PIXEL Varying* Vertex* ConstantColor TransformMatrix ProjectionMatrix \
         TransformProjectionMatrix NormalMatrix ViewSpaceFromLocal ClipSpaceFrom* ViewNormalFromLocal gammaToLinear* \
         linearToGamma* gammaCorrectColor* unGammaCorrectColor* setPointSize"
    }

    fn supply(&self, job: &Job<'_>, stage: Stage, input: Input) -> Option<InputBinding> {
        let given = InputBinding::given;
        Some(match (input, stage) {
            (Input::Size, _) => given("love_ScreenSize").wide(4),
            (Input::Time, _) => InputBinding::hosted("time seconds", "time", 1),
            (Input::Colour, Stage::Fragment) => {
                given("VaryingColor").parameter("color vertex_color")
            }
            (Input::Texture, Stage::Fragment) => given("MainTex").parameter("tex image"),
            (Input::Uv(Direction::Down), Stage::Fragment) => {
                given("VaryingTexCoord").wide(4).parameter("texture_coords")
            }
            (Input::Pixel(Direction::Down), Stage::Fragment) => {
                given("love_PixelCoord").parameter("screen_coords")
            }
            (_, Stage::Fragment) => return None,
            (Input::Position, _) => given("VertexPosition").parameter("vertex_position"),
            (Input::Matrix(Transform::ModelViewProjection), _) => {
                given("TransformProjectionMatrix").parameter("transform_projection")
            }
            (Input::Matrix(Transform::ModelView), _) => given("TransformMatrix"),
            (Input::Matrix(Transform::Projection), _) => given("ProjectionMatrix"),
            (Input::Matrix(Transform::Model), _) if job.is_flat() => {
                InputBinding::new("mat4(1.0)", Source::Formula)
            }
            (Input::NormalMatrix, _) => given("NormalMatrix"),
            (Input::Normal, _) => InputBinding::declared("attribute", "VertexNormal"),
            (Input::Colour, _) => given("VaryingColor"),
            (Input::Uv(Direction::Down), _) => given("VertexTexCoord").wide(4),
            _ => return None,
        })
    }

    fn prepare(&self, _job: &Job<'_>, program: &mut Program) -> Result<()> {
        // LÖVE tells the stages apart by their entry points.
        for draft in program.drafts() {
            let is_function = draft
                .parse()?
                .shader
                .functions
                .iter()
                .any(|(_, it)| it.name == "position");
            if is_function || draft.stage == Stage::Vertex && draft.mentions("position") {
                let name = draft.take_name("position_");
                draft.replace_word("position", &name);
                draft.renames.push(("position".into(), name));
            }
        }
        Ok(())
    }

    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames> {
        let draft = &mut program.fragment;
        let names = Bindings::choose(job, draft, &mut program.added)?;
        // LÖVE has declared `effect` already, at its own precision.
        let mediump = if program.needs_highp { "mediump " } else { "" };
        let [colour, image, uv, pixel] = [
            Input::Colour,
            Input::Texture,
            Input::Uv(Direction::Down),
            Input::Pixel(Direction::Down),
        ]
        .map(|it| names.parameter(it));
        let heading = format!(
            "{mediump}vec4 effect({mediump}vec4 {colour}, Image {image}, {mediump}vec2 {uv}, {mediump}vec2 {pixel})"
        );
        let output = format!(
            "{} pixel result",
            program.output.as_deref().unwrap_or("pixel")
        );
        draft.return_output("gl_FragColor", &output, &heading)?;
        finish(
            job,
            draft,
            &names,
            if program.needs_highp { HIGHP } else { "" },
        );
        if let Some(draft) = &mut program.vertex {
            let names = Bindings::choose(job, draft, &mut program.added)?;
            let [transform, vertex] = [
                Input::Matrix(Transform::ModelViewProjection),
                Input::Position,
            ]
            .map(|it| names.parameter(it));
            draft.return_output(
                "gl_Position",
                "clip_position",
                &format!("vec4 position(mat4 {transform}, vec4 {vertex})"),
            )?;
            finish(job, draft, &names, "");
        }
        lower::match_precisions(program);
        Ok(FileNames::pair(job.name, "glsl", "vert"))
    }
}

fn finish(job: &Job<'_>, draft: &mut Draft, names: &Bindings, precision: &str) {
    names.apply(draft);
    let words = [
        ("texture", "Texel"),
        ("sampler2D", "Image"),
        ("samplerCube", "CubeImage"),
        ("sampler3D", "VolumeImage"),
        ("sampler2DArray", "ArrayImage"),
    ];
    words
        .iter()
        .for_each(|(old, new)| draft.replace_word(old, new));
    draft.respell(quote_entry_points);
    lower::preamble(draft, precision);
    if job.language == Language::Modern {
        // It counts only before everything else, comments too.
        draft.apply(vec![Edit::insert(0, "#pragma language glsl3\n\n")]);
    }
}

/// LÖVE finds a file's stages by searching its text for their entry points, in comments too.
fn quote_entry_points(text: &Text, tokens: &Tokens<'_>) -> Vec<Edit> {
    let all = ["position", "effect"]
        .into_iter()
        .flat_map(|name| text.match_indices(name));
    let looks_real = |&(at, name): &(usize, &str)| {
        let before = text[..at].trim_end();
        (before.ends_with("vec4") || before.ends_with("void"))
            && before.len() < at
            && text[at + name.len()..].trim_start().starts_with('(')
            && tokens.within(at..at + 1).is_empty()
    };
    all.filter(looks_real)
        .map(|(at, name)| Edit::replace(at..at + name.len(), format!("`{name}`")))
        .collect()
}
