//! LÖVE 11: an `effect` function, and perhaps a `position`.

use shadewright_engines::Platform::{Desktop, Gles2, Gles3};
use shadewright_engines::Transform::{Model, ModelView, ModelViewProjection, Projection};
use shadewright_frame::Direction::Down;
use shadewright_glsl::Stage::{self, Fragment, Vertex};
use shadewright_rewrite::{Draft, Edit, Result, Text, Tokens};

use crate::shader::input::{Binding, Input, Source, bound, declared, given, hosted};
use crate::shader::job::{Dialect, Job, Language, Program};
use crate::shader::lower::{self, inputs::Bindings};

pub(super) const WRITER: Dialect = Dialect {
    name: "love",
    has_tint: true,
    // What `love_PixelCoord` is, on the screen and on a canvas.
    pixel_from_top: &[
        "vec2(gl_FragCoord.x,gl_FragCoord.y*(-1.0)+shadewright_size.y)",
        "vec2(gl_FragCoord.x,gl_FragCoord.y*1.0+0.0)",
    ],
    languages: &[
        (Language::Old, &[Desktop, Gles2], None),
        (Language::Modern, &[Desktop], Some(Gles3)),
        (Language::Lowered, &[Desktop, Gles2], None),
    ],
    reserved: |_, _| RESERVED,
    binding,
    prepare,
    write,
    file_names: |job| job.files("glsl", "vert"),
    ..Dialect::BASE
};

const RESERVED: &str = "love_* LOVE_* number Image ArrayImage CubeImage VolumeImage DepthImage DepthArrayImage \
    DepthCubeImage Texel VideoTexel MainTex effect VERTEX PIXEL Varying* Vertex* ConstantColor TransformMatrix \
    ProjectionMatrix TransformProjectionMatrix NormalMatrix ViewSpaceFromLocal ClipSpaceFrom* ViewNormalFromLocal \
    gammaToLinear* linearToGamma* gammaCorrectColor* unGammaCorrectColor* setPointSize";
const HAS_HIGHP: &str = "#if defined(GL_ES) && defined(GL_FRAGMENT_PRECISION_HIGH)";

const TRANSFORM: Input = Input::Matrix(ModelViewProjection);

fn binding(job: &Job<'_>, stage: Stage, input: Input) -> Option<Binding> {
    Some(match (input, stage) {
        (Input::Size, _) => given("love_ScreenSize").wide(4),
        (Input::Time, _) => hosted("time seconds", "time", 1),
        (Input::Colour, Fragment) => given("VaryingColor").parameter("color vertex_color"),
        (Input::Texture, Fragment) => given("MainTex").parameter("tex image"),
        (Input::Uv(Down), Fragment) => given("VaryingTexCoord").wide(4).parameter("texture_coords"),
        (Input::Pixel(Down), Fragment) => given("love_PixelCoord").parameter("screen_coords"),
        (_, Fragment) => return None,
        (Input::Position, _) => given("VertexPosition").parameter("vertex_position"),
        (TRANSFORM, _) => given("TransformProjectionMatrix").parameter("transform_projection"),
        (Input::Matrix(ModelView), _) => given("TransformMatrix"),
        (Input::Matrix(Projection), _) => given("ProjectionMatrix"),
        (Input::Matrix(Model), _) if job.is_flat() => bound("mat4(1.0)", Source::Formula),
        (Input::NormalMatrix, _) => given("NormalMatrix"),
        (Input::Normal, _) => declared("attribute", "VertexNormal"),
        (Input::Colour, _) => given("VaryingColor"),
        (Input::Uv(Down), _) => given("VertexTexCoord").wide(4),
        _ => return None,
    })
}

/// LÖVE tells the stages apart by their entry points.
fn prepare(_: &Job<'_>, program: &mut Program) -> Result<()> {
    for draft in program.drafts() {
        let parsed = draft.parse()?;
        let is_function = parsed
            .shader
            .functions
            .iter()
            .any(|it| it.1.name == "position");
        if is_function || draft.stage == Vertex && draft.mentions("position") {
            let name = draft.take_name("position_");
            draft.rename("position", &name);
        }
    }
    Ok(())
}

fn write(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let draft = &mut program.fragment;
    // LÖVE has declared `effect` already, with parameters too coarse for a phone's pixels.
    let (precision, own, coarse) = match program.needs_highp {
        true => (
            format!("{HAS_HIGHP}\n{}#endif\n", lower::highp(draft)),
            "mediump ",
            &[Input::Uv(Down), Input::Pixel(Down)][..],
        ),
        false => (String::new(), "", &[][..]),
    };
    let names = Bindings::choose_past(job, draft, &mut program.added, coarse)?;
    let [colour, image] = [Input::Colour, Input::Texture].map(|it| names.parameter(it));
    let [uv, pixel] = [Input::Uv(Down), Input::Pixel(Down)].map(|it| names.parameter(it));
    let parameters =
        format!("{own}vec4 {colour}, Image {image}, {own}vec2 {uv}, {own}vec2 {pixel}");
    let output = program.output.as_deref().unwrap_or("pixel").to_owned() + " pixel result";
    let heading = format!("{own}vec4 effect({parameters})");
    draft.return_output("gl_FragColor", &output, &heading)?;
    finish(job, draft, &names, &precision);
    if let Some(draft) = &mut program.vertex {
        let names = Bindings::choose(job, draft, &mut program.added)?;
        let [transform, vertex] = [TRANSFORM, Input::Position].map(|it| names.parameter(it));
        let heading = format!("vec4 position(mat4 {transform}, vec4 {vertex})");
        draft.return_output("gl_Position", "clip_position", &heading)?;
        finish(job, draft, &names, "");
    }
    lower::match_precisions(program);
    Ok(())
}

fn finish(job: &Job<'_>, draft: &mut Draft, names: &Bindings, precision: &str) {
    names.apply(draft);
    draft.replace_word("texture", "Texel");
    draft.replace_word("sampler2D", "Image");
    draft.replace_word("samplerCube", "CubeImage");
    draft.replace_word("sampler3D", "VolumeImage");
    draft.replace_word("sampler2DArray", "ArrayImage");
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
