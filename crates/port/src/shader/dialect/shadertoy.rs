//! Shadertoy: a `mainImage` with no uniforms of its own, no vertex stage and no host.

use shadewright_engines::Platform::Desktop;
use shadewright_frame::Direction::Up;
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Scalar, Type};
use shadewright_rewrite::{Draft, Result};
use shadewright_scene::model::Geometry;

use crate::shader::input::{Binding, Input, given};
use crate::shader::job::{Dialect, Job, Language, Program, VertexStage};
use crate::shader::lower::{self, bake::bake, inputs::Bindings};

pub(super) const WRITER: Dialect = Dialect {
    name: "shadertoy",
    is_highp: true,
    languages: &[
        (Language::Modern, &[Desktop], None),
        (Language::Lowered, &[Desktop], None),
    ],
    has_sampler: |kind| kind.scalar == Scalar::Float && !kind.arrayed && !kind.shadow,
    vertex_stage: VertexStage::Never,
    reserved: |_, _| RESERVED,
    binding,
    write,
    file_names: |job| job.files("glsl", "vert"),
    ..Dialect::BASE
};

const RESERVED: &str = "iResolution iTime iTimeDelta iFrameRate iFrame iMouse iDate iSampleRate iChannel* iCh0 \
    iCh1 iCh2 iCh3 iGlobal* HW_PERFORMANCE st_assert mainImage v_texcoord v_color IN_SCENE";
/// A scene file defines it, and then feeds what the site cannot.
const IN_SCENE: &str = "IN_SCENE";
const CHANNELS: usize = 4;

/// Whether the scene draws the shader in some way that the site cannot.
fn needs_scene(job: &Job<'_>) -> bool {
    !job.is_one_cover() || !job.scene.controls().is_empty()
}

fn binding(job: &Job<'_>, _: Stage, input: Input) -> Option<Binding> {
    let mut draws = job.draws.iter();
    let has_sprites = draws.any(|draw| !matches!(draw.geometry, Geometry::Cover));
    Some(match input {
        Input::Size => given("iResolution").wide(3),
        Input::Time => given("iTime"),
        Input::Pointer => given("iMouse").wide(4),
        Input::Texture => given("iChannel0"),
        Input::Pixel(Up) => given("gl_FragCoord").wide(4).parameter("fragCoord"),
        Input::Uv(Up) if has_sprites => given("v_texcoord"),
        Input::Colour if job.is_tinted() => given("v_color"),
        _ => return None,
    })
}

fn write(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let draft = &mut program.fragment;
    channels(draft)?;
    draft.declare("int iFrame;\n");
    draft.keep_in_main("gl_FragColor", "colour")?;
    let unless = needs_scene(job).then_some(IN_SCENE);
    bake(job, draft, "float(iFrame)", |_| true, unless)?;
    let names = Bindings::choose(job, draft, &mut program.added)?;
    let own = program.output.as_deref().unwrap_or("fragColor");
    let output = draft.take_name(&format!("{own} fragColor"));
    let pixel = names.parameter(Input::Pixel(Up));
    let heading = format!("void mainImage(out vec4 {output}, in vec2 {pixel})");
    draft.rewrite_once(|pass, _| pass.overwrite(pass.heading(pass.shader.main), &heading))?;
    draft.replace_word("gl_FragColor", &output);
    names.apply(draft);
    sprite_inputs(draft);
    if draft.mentions(IN_SCENE) {
        draft.declare_at_top(
            "// scene.toml defines IN_SCENE, and feeds what the site has no way to.\n",
        );
        program.defines.push(IN_SCENE);
        let message = "Shadertoy has no uniforms, sprites or tints: on the site the shader fills the screen, \
                           with the values of its first draw, and only the scene file draws the whole scene";
        draft.note(None, message);
    }
    lower::preamble(draft, "");
    Ok(())
}

/// Gives each sampler one of the site's channels.
fn channels(draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let mut next = usize::from(draft.mentions(&Input::Texture.name()));
    let mut comments = String::new();
    for (_, variable) in parsed.uniforms() {
        let Type::Sampler(sampler) = parsed.shader[variable.ty] else {
            continue;
        };
        if parsed.tokens().uses(&variable.name).count() == 1 {
            draft.replace_global(&variable.name, &variable.name)?;
            continue;
        }
        if next == CHANNELS {
            let what = format!("Shadertoy has only {CHANNELS} channels, and this would be a fifth");
            return Err(draft.refusal(parsed.bytes(variable.span), what));
        }
        let channel = format!("iChannel{next}");
        draft.declare(&format!("uniform {sampler} {channel};\n"));
        draft.replace_global(&variable.name, &channel)?;
        draft.renames.push((variable.name.clone(), channel.clone()));
        if !variable.name.starts_with("iChannel") {
            comments += &format!("// {channel} is `{}`.\n", variable.name);
        }
        next += 1;
    }
    draft.declare_at_top(comments);
    Ok(())
}

/// A sprite's UV and tint, which on the site are those of a white quad that fills the screen.
fn sprite_inputs(draft: &mut Draft) {
    let all = [
        ("vec2", "v_texcoord", "(gl_FragCoord.xy / iResolution.xy)"),
        ("vec4", "v_color", "vec4(1.0)"),
    ];
    let (mut fed, mut made) = (String::new(), String::new());
    for (ty, name, value) in all.into_iter().filter(|it| draft.mentions(it.1)) {
        fed += &format!("in {ty} {name};\n");
        made += &format!("#define {name} {value}\n");
    }
    if !fed.is_empty() {
        draft.declare_at_top(format!("#ifdef {IN_SCENE}\n{fed}#else\n{made}#endif\n"));
    }
}
