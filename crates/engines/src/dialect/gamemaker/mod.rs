//! GameMaker's GLSL ES shaders, as its Windows build runs them.

mod inputs;
mod rules;
mod windows;

use glam::{Mat4, Vec3};
use shadewright_frame::{Axes, Blend, Direction, Equation, Factor, Filter, Operation, Size};
use shadewright_glsl::{Stage, Version};
use shadewright_ir::Attribute;
use shadewright_source::Kind;
use shadewright_source::facts::Extension;

use super::{Confidence, Dialect, Evidence, OPENGL, Unit, Wrapping, clamped, plain};
use crate::outline::Outline;
use crate::platform::enable;
use crate::prelude::Prelude;
use crate::situation::extent;
use crate::stock::DefaultShader;
use crate::{Build, Camera, Conventions, FlatSpace, Platform, Role, Stages};

const AXES: Axes = Axes {
    clip_y: Direction::Up,
    frag_coord_y: Direction::Down,
};

/// The presets treat alpha as they treat colour.
const fn mode(source: Factor, destination: Factor, operation: Operation) -> Blend {
    Blend::all(Equation {
        source,
        destination,
        operation,
    })
}

const BLEND_MODES: &[(&str, Blend)] = {
    use Factor::{One, OneMinusSourceAlpha, OneMinusSourceColour, SourceAlpha, Zero};
    &[
        (
            "normal",
            mode(SourceAlpha, OneMinusSourceAlpha, Operation::Add),
        ),
        ("add", mode(SourceAlpha, One, Operation::Add)),
        (
            "max",
            mode(SourceAlpha, OneMinusSourceColour, Operation::Add),
        ),
        ("subtract", mode(Zero, OneMinusSourceColour, Operation::Add)),
        (
            "reverse_subtract",
            mode(SourceAlpha, One, Operation::Subtract),
        ),
        ("min", mode(One, One, Operation::Min)),
    ]
};

const VERTEX_ADVICE: &[(&str, &str)] = &[(
    "gm_BaseTexture gm_FogColour gm_PS_FogEnabled gm_AlphaTestEnabled gm_AlphaRefValue DoFog DoAlphaTest",
    "in GameMaker this name is not available in the vertex stage, only in the fragment stage",
)];

const FRAGMENT_ADVICE: &[(&str, &str)] = &[
    (
        "gm_Matrices gm_LightingEnabled gm_VS_FogEnabled gm_FogStart gm_RcpFogRange gm_AmbientColour \
         gm_Lights_Colour gm_Lights_Direction gm_Lights_PosRange CalcFogFactor DoLighting DoDirLight \
         DoPointLight in_Position in_Colour in_Normal in_TextureCoord",
        "in GameMaker this name is not available in the fragment stage; pass the value from the vertex stage in a varying",
    ),
    ("v_vTexcoord", "declare it as `varying vec2 v_vTexcoord;`"),
    ("v_vColour", "declare it as `varying vec4 v_vColour;`"),
    (
        "iTime iResolution iMouse",
        "that is Shadertoy's; in GameMaker, declare it as a uniform and set it from the game",
    ),
];

pub(super) const DIALECT: Dialect = Dialect {
    name: "gamemaker",
    title: "GameMaker",
    glossary: include_str!("glossary.txt"),
    rules: rules::RULES,
    other_platforms: Platform::ALL.split_at(1).1,
    main_sampler: "gm_BaseTexture",
    attributes: &[
        ("in_Position", Role::Position),
        ("in_Colour in_Colour0 in_Color in_Color0", Role::Colour),
        ("in_Normal", Role::Normal),
        ("in_TextureCoord in_TextureCoord0", Role::Uv),
    ],
    guess_roles,
    default_shader: DefaultShader {
        uniforms: "uniform mat4 gm_Matrices[5];",
        transform: "gm_Matrices[4]",
        varyings: &[("v_vTexcoord", "stock_uv"), ("v_vColour", "stock_colour")],
        fragment: "varying vec2 v_vTexcoord; varying vec4 v_vColour;
     void main() { gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord); }",
    },
    input: |_, uniform, _| inputs::of(&uniform.name),
    arrange: |stages| stages,
    claim,
    conventions,
    pixel_camera,
    wrap,
    builds,
    always_declares,
    ..plain::DIALECT
};

fn claim(Evidence { all, stages, .. }: &Evidence<'_>) -> Option<Confidence> {
    if all.mentions_any("gm_BaseTexture gm_Matrices MATRIX_WORLD_VIEW_PROJECTION") {
        return Some(Confidence::Dependence);
    }
    // GameMaker supplies the version itself.
    if all.has_directive("version") {
        return None;
    }
    if all.mentions_any("v_vTexcoord v_vColour in_Position in_Colour in_TextureCoord") {
        return Some(Confidence::Convention);
    }
    let is_desktop = all.mentions_any("gl_TexCoord gl_Vertex gl_Color ftransform");
    (stages.has_kind(Kind::GameMakerStage) && !is_desktop).then_some(Confidence::Habit)
}

fn conventions(_release: Option<u32>) -> Conventions {
    Conventions {
        screen_axes: AXES,
        surface_axes: AXES,
        flat_space: FlatSpace::Pixels,
        image_sampling: clamped(Filter::Nearest, Direction::Down),
        surface_sampling: clamped(Filter::Nearest, Direction::Down),
        unbound: [255; 4],
        has_texture_pages: true,
        blend_modes: BLEND_MODES,
        ..OPENGL
    }
}

fn pixel_camera(size: Size) -> Camera {
    let half = extent(size) / 2.0;
    Camera {
        view: Mat4::from_translation(Vec3::new(-half.x, -half.y, 16_000.0)),
        projection: Mat4::orthographic_lh(-half.x, half.x, half.y, -half.y, 1.0, 32_000.0),
    }
}

fn wrap(unit: &Unit<'_>) -> Wrapping {
    let (text, advice) = match unit.stage {
        Stage::Vertex => (include_str!("vertex.glsl"), VERTEX_ADVICE),
        Stage::Fragment => (include_str!("fragment.glsl"), FRAGMENT_ADVICE),
    };
    let mut prelude = Prelude::default();
    prelude.add(include_str!("both.glsl"), unit.outline);
    prelude.add(text, unit.outline);
    match unit.build {
        Some(Build { desktop: true, .. }) => {
            prelude.prepend(&enable(&[Extension::Derivatives, Extension::DrawBuffers]));
        }
        Some(_) => prelude.push("#undef _YY_HLSL11_\n#define _YY_GLSLES_ 1"),
        None => {}
    }
    Wrapping {
        advice,
        ..Wrapping::new(Version::Es(100), prelude)
    }
}

fn builds(platform: Platform, _release: Option<u32>, _stages: &Stages) -> Vec<Build> {
    vec![Build {
        desktop: platform == Platform::Desktop,
        webgl2: false,
        ..Build::es(Version::Es(100), platform)
    }]
}

/// A shader that was taken from a built game already holds the prelude.
fn always_declares(_stage: Stage, outline: &Outline<'_>) -> bool {
    !["LOWPREC", "DoAlphaTest", "MATRIX_VIEW"]
        .iter()
        .any(|name| outline.declares(name))
}

/// Any other name is a texture coordinate, and a sprite has one.
fn guess_roles(attributes: &[Attribute], roles: &mut [Option<Role>]) {
    let is_other =
        |at: &usize| roles[*at].is_none() && !attributes[*at].name.starts_with("in_Colo");
    if let Some(first) = (0..roles.len()).find(is_other)
        && !roles.contains(&Some(Role::Uv))
    {
        roles[first] = Some(Role::Uv);
    }
}
