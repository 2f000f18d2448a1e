//! One pass of a Shadertoy shader.

mod extension;
mod inputs;

use shadewright_frame::{Direction, Filter, Sampling, Wrap};
use shadewright_glsl::{Profile, Stage, Version, identifiers};
use shadewright_ir::Dimension;
use shadewright_source::facts::Extension;

pub use self::extension::{KEYBOARD_SAMPLER, TOOLS_DIRECTIVES};
use super::{Confidence, Dialect, Entry, Evidence, OPENGL, Unit, Wrapping, plain};
use crate::outline::Outline;
use crate::platform::enable;
use crate::prelude::Prelude;
use crate::stock::DefaultShader;
use crate::{Build, Conventions, Platform, Rules, Stages};

/// The site has the first four, and the extension of VS Code all.
#[rustfmt::skip]
pub const CHANNELS: [&str; 10] = [
    "iChannel0", "iChannel1", "iChannel2", "iChannel3", "iChannel4", "iChannel5", "iChannel6", "iChannel7",
    "iChannel8", "iChannel9",
];

const NAMES: &str =
    "iResolution iTime iGlobalTime iMouse iFrame iChannel0 iChannel1 iChannel2 iChannel3";

const MAIN: &str = "
    #ifndef SHADERTOY_HAS_MAIN
    out vec4 shadertoy_colour;
    void main() { mainImage(shadertoy_colour, gl_FragCoord.xy); }
    #endif
";

/// The site's `main` comes before the user's text, so none of the user's macros may reach it.
/// It once came after, and shaders from then may have a macro for their whole `mainImage`.
fn main_without_macros(outline: &Outline<'_>) -> String {
    let words = identifiers(MAIN).map(|(_, word)| word);
    let macros = words.filter(|word| outline.defines("mainImage") && outline.has_macro(word));
    let removals = macros.map(|name| format!("\n#undef {name}"));
    removals.chain([MAIN.into()]).collect()
}

/// What the site supplies where there is only GLSL ES 1.00.
const NEW_LOOK_UPS: &str = "
    #define texture texture2D
    #define textureLod texture2DLodEXT
    #define textureGrad texture2DGradEXT
";

const ENTRY: Entry = Entry("void mainImage(out vec4 fragColor, in vec2 fragCoord)");

const ADVICE: &[(&str, &str)] = &[(
    "iCurrentCursor iPreviousCursor iCurrentCursorColor iPreviousCursorColor iTimeCursorChange",
    "that is the Ghostty terminal's, not Shadertoy's; declare it as a uniform and give it a value with --set",
)];

pub(super) const DIALECT: Dialect = Dialect {
    name: "shadertoy",
    title: "Shadertoy",
    glossary: include_str!("glossary.txt"),
    rules: Rules {
        // A channel is as likely to be a buffer as a picture.
        images_may_be_floats: true,
        ..Rules::OPENGL
    },
    other_platforms: &[Platform::Mobile],
    main_sampler: CHANNELS[0],
    default_shader: DefaultShader {
        fragment: "varying vec2 v_texcoord; varying vec4 v_color;
     void main() { gl_FragColor = v_color * texture(iChannel0, v_texcoord); }",
        ..plain::DIALECT.default_shader
    },
    input: |_, uniform, shader| inputs::of(&uniform.name, shader),
    arrange: |stages| stages,
    claim,
    conventions,
    wrap,
    builds,
    ..plain::DIALECT
};

fn claim(Evidence { all, stages, .. }: &Evidence<'_>) -> Option<Confidence> {
    if extension::is_used(all) {
        Some(Confidence::Statement)
    } else if all.defines("mainImage") && !all.defines("main") {
        Some(Confidence::EntryPoint)
    } else if all.assumes_any(NAMES) {
        Some(Confidence::Dependence)
    } else {
        (all.mentions_any(NAMES) && stages.vertex.is_none()).then_some(Confidence::Habit)
    }
}

fn conventions(_release: Option<u32>) -> Conventions {
    Conventions {
        image_sampling: Sampling {
            filter: Filter::Mipmap,
            wrap: Wrap::Repeat,
            v: Direction::Up,
        },
        ignores_alpha: true,
        ..OPENGL
    }
}

fn wrap(unit: &Unit<'_>) -> Wrapping {
    let mut prelude = Prelude::default();
    let is_extensions = |name: &&str| unit.outline.has_directive(name);
    let count = 1 + CHANNELS.iter().rposition(is_extensions).unwrap_or(0).max(3);
    let own =
        include_str!("prelude.glsl").replace("Resolution[4]", &format!("Resolution[{count}]"));
    prelude.add(&own, unit.outline);
    if extension::is_used(unit.outline) {
        extension::declare(&mut prelude, unit.outline);
    }
    let open_samplers = declare_channels(&mut prelude, unit, &CHANNELS[..count]);
    // The oldest shaders have their own `main`; in others an `#if` keeps one for another host.
    if unit.stage == Stage::Vertex || unit.outline.defines("main") && !unit.outline.misses("main") {
        prelude.push("#define SHADERTOY_HAS_MAIN");
    }
    if unit.strict && unit.build.is_some_and(|build| !build.version.is_modern()) {
        prelude.prepend(&enable(&[Extension::Derivatives, Extension::TextureLod]));
        prelude.push(NEW_LOOK_UPS);
    }
    Wrapping {
        profile: Profile {
            tools_directives: TOOLS_DIRECTIVES,
            ..Profile::lenient(Version::Es(300))
        },
        epilogue: main_without_macros(unit.outline),
        entry: Some(ENTRY),
        advice: ADVICE,
        open_samplers,
        ..Wrapping::new(Version::Es(300), prelude)
    }
}

fn builds(platform: Platform, _release: Option<u32>, stages: &Stages) -> Vec<Build> {
    // A text with only its own `main` is for some other host.
    if !Outline::of(stages.texts().map(|text| text.code())).defines("mainImage") {
        return Vec::new();
    }
    let platform = match platform {
        Platform::Desktop | Platform::Mobile => Platform::WebGl2,
        other => other,
    };
    vec![Build::es(platform.newest_es(), platform)]
}

/// Returns the channels whose shape is still open, since loose text does not say what they hold.
fn declare_channels(
    prelude: &mut Prelude,
    unit: &Unit<'_>,
    all: &[&'static str],
) -> Vec<&'static str> {
    let mut open = Vec::new();
    for &name in all.iter().filter(|it| !unit.outline.provides(it)) {
        let given = unit.shapes.iter().find(|(other, _)| other == name);
        let suffix = match given.map(|&(_, shape)| shape) {
            None | Some(Dimension::D2) => "2D",
            Some(Dimension::D3) => "3D",
            Some(Dimension::Cube) => "Cube",
            Some(Dimension::Array) => "2DArray",
        };
        prelude.push(&format!("uniform highp sampler{suffix} {name};"));
        if given.is_none() && (unit.outline.mentions(name) || unit.outline.has_directive("include"))
        {
            open.push(name);
        }
    }
    open
}
