//! Plain GLSL, with the names that glslViewer, glslCanvas, GLSL Sandbox and old OpenGL fill in.

mod inputs;

use glam::Mat4;
use shadewright_frame::{Direction, Filter, Size};
use shadewright_glsl::{Stage, Version};

use super::{Confidence, Dialect, OPENGL, Unit, Wrapping, clamped};
use crate::outline::Outline;
use crate::platform::upgrade;
use crate::prelude::Prelude;
use crate::situation::extent;
use crate::stock::DefaultShader;
use crate::{Buffers, Build, Camera, Conventions, Platform, Role, Rules, Stages};

/// The macros that choose a stage in a file that holds both.
const VERTEX_MACROS: &str = "VERTEX VERTEX_SHADER";
const FRAGMENT_MACROS: &str = "FRAGMENT FRAGMENT_SHADER";

fn holds_both_stages(outline: &Outline<'_>) -> bool {
    outline.mentions("gl_Position") && outline.assumes_any(VERTEX_MACROS)
}

pub(super) const DIALECT: Dialect = Dialect {
    name: "glsl",
    title: "plain GLSL",
    glossary: include_str!("glossary.txt"),
    rules: Rules {
        text_comes_first: true,
        ..Rules::OPENGL
    },
    other_platforms: &[Platform::Gles2, Platform::WebGl1, Platform::Mobile],
    main_sampler: "u_tex0",
    attributes: &[
        ("a_position gl_Vertex", Role::Position),
        ("a_texcoord gl_MultiTexCoord0", Role::Uv),
        ("a_color gl_Color", Role::Colour),
        ("a_normal gl_Normal", Role::Normal),
        ("a_tangent", Role::Tangent),
    ],
    default_shader: DefaultShader {
        uniforms: "uniform mat4 u_modelViewProjectionMatrix; uniform vec2 stock_surfaceSize;",
        transform: "u_modelViewProjectionMatrix",
        varyings: &[
            ("v_texcoord", "stock_uv"),
            ("v_color", "stock_colour"),
            ("v_position", "stock_position"),
            ("v_normal", "vec4(stock_normal.xyz, 0.0)"),
            (
                "surfacePosition",
                "vec4((stock_uv.xy - 0.5) * stock_surfaceSize, 0.0, 1.0)",
            ),
            ("gl_TexCoord", "stock_uv"),
            ("gl_FrontColor", "stock_colour"),
        ],
        fragment: "uniform sampler2D u_tex0; varying vec2 v_texcoord; varying vec4 v_color;
     void main() { gl_FragColor = v_color * texture2D(u_tex0, v_texcoord); }",
    },
    input: |_, uniform, shader| inputs::of(uniform, shader),
    screen: |_, _, _| crate::hints::ScreenCopy::PLAIN,
    import: |_, _| None,
    claim: |_| Some(Confidence::Default),
    release: None,
    release_needed: |_| None,
    grammar: |_| None,
    pixel_camera,
    always_declares: |_, _| false,
    chunk: None,
    is_bundled: false,
    blend: |_, _, _| None,
    guess_roles: |_, _| {},
    conventions,
    arrange,
    wrap,
    whole: None,
    builds,
};

fn conventions(_release: Option<u32>) -> Conventions {
    Conventions {
        surface_sampling: clamped(Filter::Nearest, Direction::Up),
        repeats_powers_of_two: true,
        // glslViewer's and glslCanvas's, and GLSL Sandbox's.
        buffers: Some(Buffers {
            kinds: &[
                ("BUFFER_", "u_buffer"),
                ("DOUBLE_BUFFER_", "u_doubleBuffer"),
            ],
            last_frame: "backbuffer",
        }),
        ..OPENGL
    }
}

fn arrange(stages: Stages) -> Stages {
    match (&stages.vertex, &stages.fragment) {
        (Some(only), None) | (None, Some(only))
            if only.code().contains("VERTEX") && holds_both_stages(&Outline::of([only.code()])) =>
        {
            Stages {
                vertex: Some(only.clone()),
                fragment: Some(only.clone()),
                ..stages
            }
        }
        _ => stages,
    }
}

fn wrap(unit: &Unit<'_>) -> Wrapping {
    let mut prelude = Prelude::default();
    if holds_both_stages(unit.outline) {
        let macros = if unit.stage == Stage::Vertex {
            VERTEX_MACROS
        } else {
            FRAGMENT_MACROS
        };
        macros
            .split(' ')
            .for_each(|name| prelude.add(&format!("#define {name} 1"), unit.outline));
    }
    let is_upgraded = unit.build.is_some_and(|build| build.version.is_modern())
        && !unit.outline.has_directive("version");
    if unit.strict && is_upgraded {
        prelude.prepend(&(upgrade(unit) + "precision highp float;"));
    }
    let advice = &[(
        "u_time u_resolution u_mouse u_tex0 time resolution mouse",
        "plain GLSL declares its own uniforms, such as `uniform float u_time;`; they are then filled in by name",
    )];
    Wrapping {
        advice,
        ..Wrapping::new(Version::Es(100), prelude)
    }
}

/// Desktop hosts differ in what they put ahead of a text that names no version.
fn builds(platform: Platform, _release: Option<u32>, stages: &Stages) -> Vec<Build> {
    let version = match (stages.declared_version(), platform) {
        (Some(version), _) => version,
        (None, Platform::Desktop) => return Vec::new(),
        (None, Platform::Mobile) => Version::Es(100),
        (None, _) => platform.newest_es(),
    };
    vec![Build::es(version, platform)]
}

fn pixel_camera(size: Size) -> Camera {
    let size = extent(size);
    Camera {
        view: Mat4::IDENTITY,
        projection: Mat4::orthographic_rh_gl(0.0, size.x, size.y, 0.0, -10.0, 10.0),
    }
}
