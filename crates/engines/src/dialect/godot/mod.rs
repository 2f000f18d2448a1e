//! Godot 4 and 3. `canvas_item` shaders are drawn, as are a scene's unshaded `spatial` ones. All are checked.

mod globals;
mod grammar;
mod inputs;
mod kinds;
pub(crate) mod project;
mod rules;
mod whole;

use std::path::Path;

use shadewright_frame::{Axes, Blend, Direction, Equation, Factor, Filter, Mipmaps, Operation};
use shadewright_glsl::grammar::Grammar;
use shadewright_glsl::{Profile, Stage, Version, identifiers};
use shadewright_source::{Files, Kind};

use super::{Confidence, Dialect, Evidence, OPENGL, OVER, Unit, Whole, Wrapping, clamped, plain};
use crate::hints::ScreenCopy;
use crate::outline::Outline;
use crate::prelude::Prelude;
use crate::stock::DefaultShader;
use crate::{Build, Conventions, Engine, FlatSpace, Platform, Role, Stages, Target};

const THREE: Option<u32> = Some(3);

const SIGNS_OF_3: &str = "hint_color hint_albedo hint_black hint_white hint_black_albedo hint_aniso \
    depth_draw_alpha_prepass depth_test_disable specular_blinn specular_phong diffuse_oren_nayar";
const NAMES_OF_3: &str = "WORLD_MATRIX EXTRA_MATRIX MODULATE NORMALMAP NORMALMAP_DEPTH SCREEN_TEXTURE \
    DEPTH_TEXTURE CAMERA_MATRIX INV_CAMERA_MATRIX ALPHA_SCISSOR TRANSMISSION CLEARCOAT_GLOSS";
const SIGNS_OF_4: &str = "source_color hint_screen_texture hint_enum hint_default_white \
    hint_default_black hint_default_transparent filter_nearest filter_linear filter_nearest_mipmap \
    filter_linear_mipmap repeat_enable repeat_disable group_uniforms hint_depth_texture";
const NAMES_OF_4: &str =
    "MODEL_MATRIX CANVAS_MATRIX SCREEN_MATRIX NORMAL_MAP PI TAU VIEW_MATRIX INV_VIEW_MATRIX";

/// Each is a `render_mode` after `blend_`.
const BLEND_MODES: &[(&str, Blend)] = {
    use Factor::{DestinationColour, One, OneMinusSourceAlpha, SourceAlpha, Zero};
    const ADD: Equation = Equation::add(SourceAlpha, One);
    const SUBTRACT: Equation = Equation {
        operation: Operation::ReverseSubtract,
        ..ADD
    };
    &[
        ("mix", OVER),
        ("add", Blend::all(ADD)),
        ("sub", Blend::all(SUBTRACT)),
        ("mul", Blend::all(Equation::add(DestinationColour, Zero))),
        (
            "premul_alpha",
            Blend::all(Equation::add(One, OneMinusSourceAlpha)),
        ),
        ("disabled", Blend::REPLACE),
    ]
};

#[rustfmt::skip]
const ADVICE: &[(&str, &str)] = &[
    ("SCREEN_TEXTURE", "Godot has this only in version 3's `fragment()`; in 4, declare `uniform sampler2D SCREEN_TEXTURE : hint_screen_texture;`"),
    ("MODULATE", "that is Godot 3's (--engine godot@3); in 4 it is already multiplied into `COLOR`"),
    ("WORLD_MATRIX", "that is Godot 3's; 4 has `MODEL_MATRIX`"),
    ("CAMERA_MATRIX INV_CAMERA_MATRIX", "that is Godot 3's; 4 has `INV_VIEW_MATRIX` for `CAMERA_MATRIX`, and `VIEW_MATRIX` for its inverse"),
    ("EXTRA_MATRIX PROJECTION_MATRIX", "that is for `vertex()` in Godot 3; 4 has `MODEL_MATRIX`, `CANVAS_MATRIX` and `SCREEN_MATRIX` there"),
    ("MODEL_MATRIX CANVAS_MATRIX SCREEN_MATRIX", "that is for `vertex()` in Godot 4; a `varying` can carry a value from there to `fragment()`"),
    ("FRAGCOORD SCREEN_UV", "Godot has this only inside `fragment()`"),
    ("TEXTURE SCREEN_PIXEL_SIZE", "Godot has this only inside `fragment()`, and only in a 2D shader, whose type is `canvas_item`"),
    ("VERTEX", "Godot 3 has this only inside `vertex()`; a `varying` can carry it to `fragment()`"),
    ("PI TAU E", "Godot 3 has no such constant; declare it with `const float`, or give --engine godot@4"),
    ("ALBEDO ALPHA EMISSION ROUGHNESS METALLIC", "that is for `spatial` shaders; a `canvas_item` shader writes `COLOR`"),
    ("iTime", "that is Shadertoy's; Godot's is `TIME`"),
    ("iResolution", "that is Shadertoy's; in Godot it is `1.0 / SCREEN_PIXEL_SIZE`"),
    ("fragColor fragCoord", "that is Shadertoy's; Godot has `COLOR` and `FRAGCOORD`"),
    ("texture_sdf texture_sdf_normal sdf_to_screen_uv screen_uv_to_sdf", "Godot's distance field of light occluders is not supported"),
    ("textureGather textureQueryLod textureQueryLevels bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB \
      ldexp frexp uaddCarry usubBorrow imulExtended umulExtended", "Godot 4 has this function, but it is not supported"),
];

const SPATIAL_ADVICE: &[(&str, &str)] = &[(
    "VERTEX NORMAL VIEW TANGENT BINORMAL UV2 EMISSION ROUGHNESS METALLIC DEPTH ALPHA_SCISSOR_THRESHOLD MODELVIEW_MATRIX \
     INV_VIEW_MATRIX INV_PROJECTION_MATRIX CAMERA_POSITION_WORLD NODE_POSITION_WORLD",
    "Godot has this, but only a part of an unshaded `spatial` shader's variables can be drawn; `check` reads them all",
)];

pub(super) const DIALECT: Dialect = Dialect {
    name: "godot",
    title: "Godot",
    glossary: include_str!("glossary.txt"),
    rules: rules::RULES,
    other_platforms: &[Platform::Mobile],
    main_sampler: "TEXTURE",
    attributes: &[
        ("godot_position", Role::Position),
        ("godot_normal", Role::Normal),
        ("godot_uv", Role::Uv),
        ("godot_tint", Role::Colour),
    ],
    default_shader: DefaultShader {
        uniforms: "uniform mat4 godot_to_clip;",
        transform: "godot_to_clip",
        varyings: &[
            ("UV", "stock_uv"),
            ("godot_colour", "stock_colour"),
            ("godot_vertex_colour", "vec4(1.0)"),
            ("MODULATE", "stock_colour"),
        ],
        fragment: "shader_type canvas_item;",
    },
    input: |_, uniform, shader| inputs::of(&uniform.name, shader),
    release: Some(release),
    grammar,
    claim,
    release_needed,
    conventions,
    arrange,
    wrap,
    whole: Some(Whole {
        wrap: whole::wrap,
        check: whole::check,
    }),
    builds,
    blend,
    screen,
    import: project::import,
    ..plain::DIALECT
};

fn release(version: &str) -> Result<Option<u32>, String> {
    match version.split('.').next() {
        Some("3") => Ok(THREE),
        Some("4") => Ok(None),
        _ => Err(format!("there is no Godot {version}; give 3 or 4")),
    }
}

fn grammar(release: Option<u32>) -> Option<&'static Grammar> {
    Some(match release {
        THREE => &grammar::GODOT_3,
        _ => &grammar::GODOT_4,
    })
}

fn claim(Evidence { all, stages, .. }: &Evidence<'_>) -> Option<Confidence> {
    let has_entry = ["vertex", "fragment"].map(|name| all.result_of(name) == Some("void"));
    if all.assumes_any("shader_type") || stages.has_kind(Kind::GodotShader) {
        Some(Confidence::Statement)
    } else {
        let uses_names = all.assumes_any("COLOR UV VERTEX");
        (has_entry.contains(&true) && uses_names && !all.defines("main"))
            .then_some(Confidence::EntryPoint)
    }
}

/// Many shaders show neither version, and yet mean something else in each.
fn release_needed(evidence: &Evidence<'_>) -> Option<u32> {
    let Evidence { all, stages, .. } = evidence;
    let file = stages.texts().next().map(|text| Path::new(text.name()));
    let project = evidence.files.zip(file);
    let is_2d = !all.mentions_any("spatial particles");
    let is_3 = if let Some(is_3) = project.and_then(|it| project::is_godot_3(it.0, it.1)) {
        is_3
    } else if all.mentions_any(SIGNS_OF_4)
        || all.has_any_directive()
        || is_2d && all.mentions("world_vertex_coords")
    {
        false
    } else if all.mentions_any(SIGNS_OF_3)
        || all.assumes_any(NAMES_OF_3)
        || is_2d && all.assumes_any("PROJECTION_MATRIX")
        || all.mentions("particles") && all.defines("vertex")
    {
        true
    } else {
        // Godot 4 would refuse a second `PI`.
        let guess = stages.has_kind(Kind::OldShader) || all.globals().contains("PI");
        guess && !all.assumes_any(NAMES_OF_4)
    };
    THREE.filter(|_| is_3)
}

fn conventions(release: Option<u32>) -> Conventions {
    const DOWN: Axes = Axes {
        clip_y: Direction::Down,
        frag_coord_y: Direction::Down,
    };
    Conventions {
        screen_axes: if release == THREE { Axes::OPENGL } else { DOWN },
        // In 3, a viewport that is drawn the right way up has `render_target_v_flip`.
        surface_axes: DOWN,
        flat_space: FlatSpace::Pixels,
        image_sampling: clamped(Filter::Linear, Direction::Down),
        surface_sampling: clamped(Filter::Linear, Direction::Down),
        unbound: [255; 4],
        unbound_side: if release == THREE { 8 } else { 4 },
        starts_matrices_as_identity: release != THREE,
        keeps_local_positions: true,
        keeps_bright_tints: true,
        quad: [0, 3, 1, 2, 3, 0],
        blend_modes: BLEND_MODES,
        ..OPENGL
    }
}

/// Outside a project that says otherwise, Godot 4 is its Compatibility renderer.
fn screen(release: Option<u32>, files: &dyn Files, stages: &Stages) -> ScreenCopy {
    let mut names = stages.texts().map(|text| Path::new(text.name()));
    let is_full = release == THREE
        || names.any(|it| project::renderer(files, it) != project::Renderer::Compatibility);
    let smallest = if is_full { 1 } else { 32 };
    ScreenCopy {
        heeds_hints: is_full,
        mipmaps: Mipmaps::Blurred { smallest },
    }
}

fn arrange(stages: Stages) -> Stages {
    let Some(text) = stages.fragment.or(stages.vertex) else {
        return Stages::default();
    };
    let outline = Outline::of([text.code()]);
    let moves_vertices = outline.defines("vertex")
        || outline.mentions("skip_vertex_transform")
        || outline.has_directive("include");
    Stages {
        vertex: moves_vertices.then(|| text.clone()),
        fragment: Some(text),
        ..Stages::default()
    }
}

/// Whether it is a `spatial` shader that needs no lights, and no transform but the usual one.
fn is_unshaded(unit: &Unit<'_>) -> bool {
    let mut words = identifiers(unit.code).skip_while(|it| it.1 != "shader_type");
    unit.options.may_be_on_mesh
        && unit.release != THREE
        && words.nth(1).is_some_and(|it| it.1 == "spatial")
        && unit.outline.mentions("unshaded")
        && !(unit.outline).mentions_any("skip_vertex_transform world_vertex_coords")
}

fn wrap(unit: &Unit<'_>) -> Wrapping {
    let is_spatial = is_unshaded(unit);
    let (declarations, epilogue) = match unit.stage {
        _ if is_spatial => (
            include_str!("spatial.glsl"),
            include_str!("spatial_main.glsl"),
        ),
        Stage::Vertex => (
            include_str!("vertex.glsl"),
            include_str!("vertex_main.glsl"),
        ),
        Stage::Fragment => (
            include_str!("fragment.glsl"),
            include_str!("fragment_main.glsl"),
        ),
    };
    let mut head = format!("#define godot_release {}\n", unit.release.unwrap_or(4));
    for name in ["COLOR", "MODULATE", "NORMAL", "POSITION", "SCREEN_TEXTURE"] {
        let is_assumed = unit.outline.assumes_any(name)
            && !(name == "SCREEN_TEXTURE" && unit.outline.has_directive("include"));
        head += &format!("#define godot_assumes_{name} {}\n", u8::from(is_assumed));
    }
    let is_mediump = (unit.release, unit.stage) == (THREE, Stage::Fragment)
        && unit.options.platform == Platform::Mobile
        && !unit.strict
        && project::defaults_to_mediump(unit.files, unit.file);
    head += &format!("#define godot_mediump {}\n", u8::from(is_mediump));
    let is_vertex = unit.stage == Stage::Vertex;
    head += &format!("#define godot_is_vertex {}\n", u8::from(is_vertex));
    let mut prelude = Prelude::default();
    prelude.prepend(&[&head, include_str!("both.glsl"), declarations].concat());
    if unit.release != THREE {
        prelude.add(include_str!("functions.glsl"), unit.outline);
    }
    Wrapping {
        profile: Profile {
            grammar: match is_spatial {
                true => Some(&grammar::SPATIAL),
                false => grammar(unit.release),
            },
            legacy_builtins: false,
            ..Profile::lenient(Version::Es(300))
        },
        epilogue: epilogue.into(),
        advice: if is_spatial { SPATIAL_ADVICE } else { ADVICE },
        ..Wrapping::new(Version::Es(300), prelude)
    }
}

/// Godot reads a shader itself, by the rules of its renderer. The web has only Compatibility.
fn builds(platform: Platform, _release: Option<u32>, _stages: &Stages) -> Vec<Build> {
    vec![Build {
        version: Version::Es(300),
        webgl: platform.is_web(),
        webgl2: platform.is_web(),
        desktop: platform == Platform::Desktop,
    }]
}

fn blend(engine: Engine, render_modes: &[String], target: Target) -> Option<Blend> {
    let mut modes = render_modes.iter().rev();
    match modes.find_map(|mode| mode.strip_prefix("blend_"))? {
        // Godot 3 blends after all on what is opaque.
        "disabled" if engine.release == THREE && target == Target::Screen => Some(OVER),
        name => engine.blend(name),
    }
}
