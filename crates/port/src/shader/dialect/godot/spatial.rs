//! A shader for meshes, as an unshaded `spatial` one.
//!
//! Godot's depth runs backwards, its y may be turned over, and it takes `ALBEDO` for a colour that is
//! still to be encoded. The author's code sees none of that: it is undone on the way in and out.

use shadewright_engines::Transform::{Model, Projection, View};
use shadewright_frame::Direction::{Down, Up};
use shadewright_frame::{Blend, Cull};
use shadewright_glsl::Stage;
use shadewright_rewrite::{Draft, Edit, Result};
use shadewright_scene::Scene;
use shadewright_scene::model::Geometry;
use shadewright_scene::write::blend_name;

use super::version::is_3;
use super::{hints, vertex};
use crate::shader::input::{Binding, Input, Source, bound, declared, given};
use crate::shader::job::{Job, Program};

const TEXTURE: &str = "mesh_texture";

const TO_ALBEDO: &str = "\
// The ALBEDO that Godot shows as this colour.
vec3 NAME(vec3 shown, bool is_srgb) {
    shown = clamp(shown, 0.0, 1.0);
    vec3 amount = pow((shown + 0.055) / 1.055, vec3(2.4));
    if (!is_srgb) return mix(shown / 12.92, amount, step(0.04045, shown));
    // The Compatibility renderer decodes it with a cubic, which this solves.
    vec3 root = shown + 0.02;
    for (int tries = 0; tries < 3; tries++) {
        vec3 excess = root * (root * (root * 0.305306 + 0.682171) + 0.012523) - amount;
        root -= excess / (root * (root * 0.915918 + 1.364342) + 0.012523);
    }
    return root;
}";

/// Godot draws meshes behind all that is flat, and a material has one way to cull and to test depth.
pub(super) fn fits(job: &Job<'_>) -> bool {
    let first = job.draws[0];
    let is_in_place = job.scene.passes.iter().all(|pass| {
        pass.draws.iter().all(|draw| match draw.geometry {
            Geometry::Solid(_) => pass.id == Scene::SCREEN && draw.shader.is_some(),
            _ => pass.id != Scene::SCREEN,
        })
    });
    let mut draws = job.draws.iter();
    !is_3(job.engine)
        && !job.is_flat()
        && !job.is_tinted()
        && is_in_place
        && draws.all(|it| (it.cull, it.depth, it.blend) == (first.cull, first.depth, first.blend))
}

/// Godot draws what is blended, or lacks a depth, after all else. Only those keep an order, so
/// where the scene has one, every mesh joins them.
fn is_in_order(job: &Job<'_>) -> bool {
    let mut meshes = (job.scene.draws()).filter(|it| matches!(it.geometry, Geometry::Solid(_)));
    meshes.any(|it| it.blend != Blend::REPLACE || it.depth.is_none_or(|it| !it.write))
}

pub(super) fn binding(stage: Stage, input: Input) -> Option<Binding> {
    Some(match (input, stage) {
        (Input::Size, _) => given("VIEWPORT_SIZE"),
        (Input::Time, _) => given("TIME"),
        (Input::Uv(Down), _) => given("UV"),
        (Input::Colour, _) => given("COLOR"),
        (Input::Texture, _) => declared("uniform", TEXTURE),
        (Input::Pixel(Down), Stage::Fragment) => given("FRAGCOORD").wide(4),
        (_, Stage::Fragment) => return None,
        (Input::Position, _) => given("VERTEX").wide(3),
        (Input::Normal, _) => given("NORMAL"),
        (Input::Matrix(Model), _) => given("MODEL_MATRIX"),
        (Input::Matrix(View), _) => given("VIEW_MATRIX"),
        (Input::Matrix(Projection), _) => given("PROJECTION_MATRIX"),
        (Input::NormalMatrix, _) => bound(
            "transpose(inverse(mat3(shadewright_model_view)))",
            Source::Formula,
        ),
        _ => return None,
    })
}

/// Leaves a `main` that ends by storing `ALBEDO`, and `ALPHA` if it is blended.
pub(super) fn store_colour(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let draft = &mut program.fragment;
    draft.declare("vec3 ALBEDO;\nfloat ALPHA;\nbool OUTPUT_IS_SRGB;\n");
    vertex::with_one_exit(draft, "shade")?;
    let colour = draft.take_name(program.output.as_deref().unwrap_or("colour"));
    draft.replace_word("gl_FragColor", &colour);
    draft.declare_at_top(format!("vec4 {colour} = vec4(0.0);\n"));
    draft.rewrite_once(|pass, _| {
        let name = pass.helper("to_albedo", |it| TO_ALBEDO.replace("NAME", it));
        let line = format!("ALBEDO = {name}({colour}.rgb, OUTPUT_IS_SRGB);");
        pass.append(pass.main_body(), &line);
    })?;
    match job.draws[0].blend == Blend::REPLACE {
        true if is_in_order(job) => draft.at_exits("ALPHA = 1.0;"),
        true => Ok(()),
        false => draft.at_exits(&format!("ALPHA = clamp({colour}.a, 0.0, 1.0);")),
    }
}

/// Turns the last store of `gl_Position` into one of `POSITION`, and gives the stage the source's projection.
pub(super) fn store_position(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    draft.declare("vec4 POSITION;\nfloat POINT_SIZE, CLIP_SPACE_FAR;\n");
    draft.replace_word("gl_PointSize", "POINT_SIZE");
    let to_godot = draft.take_name("to_godot");
    draft.declare_at_top(format!("mat4 {to_godot} = mat4(1.0);\n"));
    draft.respell(|_, tokens| {
        let edit = |at| Edit::replace(tokens.bytes(at..at + 2), format!("POSITION = {to_godot} *"));
        tokens.uses("gl_Position").map(edit).collect()
    });
    let is_up = job.compiled.engine.axes(job.drawn_on).clip_y == Up;
    let sign = if is_up { "" } else { "-" };
    let mut lines = vec![
        "// From the clip space that this shader was written for, to that of Godot's renderer."
            .into(),
        format!("{to_godot}[1].y = {sign}sign(PROJECTION_MATRIX[1].y);"),
        format!("{to_godot}[2].z = 0.5 * CLIP_SPACE_FAR - 0.5;"),
        format!("{to_godot}[3].z = 0.5 * CLIP_SPACE_FAR + 0.5;"),
    ];
    let input = Input::Matrix(Projection).name();
    if draft.mentions(&input) {
        let name = draft.take_name("projection");
        draft.replace_word(&input, &name);
        draft.declare_at_top(format!("mat4 {name} = mat4(1.0);\n"));
        lines.push(format!("{name} = inverse({to_godot}) * PROJECTION_MATRIX;"));
    }
    draft.rewrite_once(|pass, _| {
        pass.prepend(
            pass.main_body(),
            lines.iter().map(|it: &String| it.as_str().into()),
        )
    })
}

/// Spells what is left of GLSL's names in the joined stages, and gives the heading.
pub(super) fn finish(job: &Job<'_>, draft: &mut Draft) -> String {
    let draw = job.draws[0];
    draft.replace_word("gl_FrontFacing", "FRONT_FACING");
    draft.respell(|_, tokens| {
        let own = tokens
            .uses(TEXTURE)
            .find(|&at| tokens.before(at) == "sampler2D");
        let hints = draw
            .picture
            .as_ref()
            .map(|it| hints::of_sampler(it.sampling));
        Vec::from_iter(
            own.zip(hints)
                .map(|(at, it)| Edit::insert(tokens[at].end(), it)),
        )
    });
    let blend = blend_name(job.engine, draw.blend).filter(|it| it.0 != "none");
    let mut modes = vec!["unshaded".to_owned(), "fog_disabled".into()];
    modes.extend(blend.map(|it| format!("blend_{}", it.0)));
    modes.extend(match draw.cull {
        Cull::Back => None,
        Cull::Front => Some("cull_front".into()),
        Cull::None => Some("cull_disabled".into()),
    });
    modes.extend(match draw.depth {
        None => Some("depth_test_disabled, depth_draw_never".into()),
        Some(test) if !test.write => Some("depth_draw_never".into()),
        Some(_) => is_in_order(job).then(|| "depth_draw_always".into()),
    });
    format!("shader_type spatial;\nrender_mode {};\n", modes.join(", "))
}
