//! Shadertoy: a `mainImage` with no uniforms of its own, no vertex stage and no host.

use shadewright_engines::Platform;
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Sampler, Scalar, Type};
use shadewright_rewrite::{Draft, Result};
use shadewright_scene::model::Geometry;

use crate::shader::input::Input;
use crate::shader::job::{Dialect, Job, Language};
use crate::shader::lower::bake::Baking;
use crate::shader::lower::{self, inputs::Bindings};
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::InputBinding;

pub(super) struct Shadertoy;

/// A scene file defines it, and then feeds what the site cannot.
const IN_SCENE: &str = "IN_SCENE";
const CHANNELS: usize = 4;

/// Whether the scene draws the shader in some way that the site cannot.
fn needs_scene(job: &Job<'_>) -> bool {
    !job.is_one_cover() || !job.scene.controls().is_empty()
}

impl Dialect for Shadertoy {
    fn name(&self) -> &'static str {
        "shadertoy"
    }

    fn matrices(&self) -> &'static [(&'static str, Input)] {
        super::plain::MATRICES
    }

    fn is_highp(&self) -> bool {
        true
    }

    fn has_sampler(&self, kind: Sampler) -> bool {
        kind.scalar == Scalar::Float && !kind.arrayed && !kind.shadow
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Modern]
    }

    fn platforms(&self, _job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        (&[Platform::Desktop], None)
    }

    fn has_vertex_stage(&self) -> bool {
        false
    }

    fn reserved(&self, _job: &Job<'_>, _stage: Stage) -> &'static str {
        "iResolution iTime iTimeDelta iFrameRate iFrame iMouse iDate iSampleRate iChannel* iCh0 iCh1 iCh2 iCh3 \
         iGlobal* HW_PERFORMANCE st_assert mainImage v_texcoord v_color IN_SCENE"
    }

    fn supply(&self, job: &Job<'_>, _stage: Stage, input: Input) -> Option<InputBinding> {
        let has_sprites = job
            .draws
            .iter()
            .any(|draw| !matches!(draw.geometry, Geometry::Cover));
        Some(match input {
            Input::Size => InputBinding::given("iResolution").wide(3),
            Input::Time => InputBinding::given("iTime"),
            Input::Pointer => InputBinding::given("iMouse").wide(4),
            Input::Texture => InputBinding::given("iChannel0"),
            Input::Pixel(Direction::Up) => InputBinding::given("gl_FragCoord")
                .wide(4)
                .parameter("fragCoord"),
            Input::Uv(Direction::Up) if has_sprites => InputBinding::given("v_texcoord"),
            Input::Colour if job.is_tinted() => InputBinding::given("v_color"),
            _ => return None,
        })
    }

    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames> {
        let draft = &mut program.fragment;
        channels(draft)?;
        draft.declare("int iFrame;\n");
        let wanted = format!(
            "{} fragColor",
            program.output.as_deref().unwrap_or("fragColor")
        );
        draft.keep_in_main("gl_FragColor", "colour")?;
        let unless = needs_scene(job).then_some(IN_SCENE);
        Baking {
            frame: "float(iFrame)",
            wanted: &|_| true,
            unless,
        }
        .run(job, draft)?;

        let names = Bindings::choose(job, draft, &mut program.added)?;
        let output = draft.take_name(&wanted);
        let pixel = names.parameter(Input::Pixel(Direction::Up));
        draft.head_main(&format!(
            "void mainImage(out vec4 {output}, in vec2 {pixel})"
        ))?;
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
        Ok(FileNames::pair(job.name, "glsl", "vert"))
    }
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
            return Err(draft.refusal(parsed.bytes(variable.span), what).into());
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
    let used: Vec<_> = all.iter().filter(|it| draft.mentions(it.1)).collect();
    if !used.is_empty() {
        let fed: String = used
            .iter()
            .map(|(ty, name, _)| format!("in {ty} {name};\n"))
            .collect();
        let made: String = used
            .iter()
            .map(|(_, name, value)| format!("#define {name} {value}\n"))
            .collect();
        draft.declare_at_top(format!("#ifdef {IN_SCENE}\n{fed}#else\n{made}#endif\n"));
    }
}
