//! Godot 4 and 3: a `canvas_item` shader, or in 4 a `spatial` one for meshes.

mod brackets;
mod calls;
mod centre;
mod constructors;
mod declarations;
mod globals;
mod grammar;
mod hints;
mod limits;
mod macros;
mod numbers;
mod operators;
mod read;
mod release;
mod spatial;
mod statements;
mod version;
mod vertex;

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Direction, Format};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::Storage;
use shadewright_rewrite::lower::{array_length, name_constructors};
use shadewright_rewrite::{Draft, Result};
use shadewright_scene::write::blend_name;

use self::version::is_3;
use crate::shader::input::{Binding, HostValue, Input, Source, bound, declared, given};
use crate::shader::job::{Dialect, Fidelity, Job, Program, VertexStage};
use crate::shader::lift;
use crate::shader::lower::{self, inputs::Bindings};

pub(super) const WRITER: Dialect = Dialect {
    name: "godot",
    is_highp: true,
    has_tint: true,
    states_blending: true,
    prelude: |job, stage, own| Some(read::prelude(job, stage, own)),
    read: read::read,
    keep,
    folds_calls: |engine| !is_3(engine),
    has_sampler: |kind| !kind.shadow,
    has_full_floats: false,
    vertex_stage: VertexStage::Flat,
    is_for_meshes: spatial::fits,
    reserved: |job, _| match (job.is_for_meshes(), RESERVED.split_once('|')) {
        (false, Some((_, flat))) if is_3(job.engine) => flat.trim_start_matches(" PI TAU E"),
        (false, Some((_, flat))) => flat,
        _ => RESERVED,
    },
    binding,
    prepare,
    write,
    file_names: |job| match is_3(job.engine) {
        true => job.files("shader", ""),
        false => job.files("gdshader", ""),
    },
    ..Dialect::BASE
};

/// Those before the bar only in a `spatial` shader.
const RESERVED: &str = "mesh_texture ALBEDO ALPHA ALPHA_SCISSOR_THRESHOLD ALPHA_HASH_SCALE ALPHA_ANTIALIASING_EDGE \
    ALPHA_TEXTURE_COORDINATE ANISOTROPY ANISOTROPY_FLOW AO AO_LIGHT_AFFECT ATTENUATION BACKLIGHT BENT_NORMAL_MAP BINORMAL \
    BONE_INDICES BONE_WEIGHTS CAMERA_POSITION_WORLD CAMERA_DIRECTION_WORLD CAMERA_VISIBLE_LAYERS CLEARCOAT* CLIP_SPACE_FAR \
    CUSTOM2 CUSTOM3 DEPTH DIFFUSE_LIGHT EMISSION EXPOSURE EYE_OFFSET FOG FRONT_FACING INV_VIEW_MATRIX INV_PROJECTION_MATRIX \
    IN_SHADOW_PASS IRRADIANCE MAIN_CAM_INV_VIEW_MATRIX METALLIC MODELVIEW_* MODEL_NORMAL_MATRIX NODE_POSITION_* \
    OUTPUT_IS_SRGB POSITION PREMUL_ALPHA_FACTOR RADIANCE RIM RIM_TINT ROUGHNESS SPECULAR SPECULAR_AMOUNT SPECULAR_LIGHT \
    SSS_* TANGENT UV2 VIEW VIEWPORT_SIZE VIEW_INDEX VIEW_MATRIX VIEW_MONO_LEFT VIEW_RIGHT Z_CLIP_SCALE \
    | PI TAU E UV COLOR TEXTURE TEXTURE_PIXEL_SIZE TIME VERTEX FRAGCOORD SCREEN_UV SCREEN_PIXEL_SIZE \
    SCREEN_TEXTURE POINT_COORD NORMAL NORMAL_TEXTURE NORMAL_MAP* NORMALMAP* MODULATE AT_LIGHT_PASS REGION_RECT \
    SPECULAR_SHININESS* SHADOW_VERTEX LIGHT_VERTEX vertex fragment light shader_type render_mode group_uniforms global \
    instance source_color hint_* filter_nearest* filter_linear* repeat_enable repeat_disable instance_index godot_* \
    MODEL_MATRIX CANVAS_MATRIX SCREEN_MATRIX WORLD_MATRIX EXTRA_MATRIX PROJECTION_MATRIX INSTANCE_CUSTOM INSTANCE_ID \
    VERTEX_ID POINT_SIZE CUSTOM0 CUSTOM1 LIGHT LIGHT_COLOR LIGHT_POSITION LIGHT_DIRECTION LIGHT_ENERGY LIGHT_VEC LIGHT_UV \
    LIGHT_HEIGHT LIGHT_IS_DIRECTIONAL SHADOW_MODULATE SHADOW_COLOR SHADOW_VEC CURRENT_RENDERER RENDERER_* stencil_mode \
    color_conversion_disabled samplerExternalOES samplerCubeArray texture_sdf texture_sdf_normal sdf_to_screen_uv \
    screen_uv_to_sdf bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB ldexp frexp uaddCarry \
    usubBorrow umulExtended imulExtended packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 textureGather \
    textureQueryLod textureQueryLevels dFdxCoarse dFdxFine dFdyCoarse dFdyFine fwidthCoarse fwidthFine";

fn keep(job: &Job<'_>) -> Option<Program> {
    let source = job.compiled.engine;
    let is_enough = source == job.engine || job.fidelity == Fidelity::Usual;
    let is_own = job.source.name == WRITER.name && job.compiled.options.defines.is_empty();
    let mut fragment = (is_own && is_enough)
        .then(|| lift::unchanged(job))?
        .fragment;
    release::respell(job, &mut fragment)?;
    Some(Program::new(fragment, None))
}

fn binding(job: &Job<'_>, stage: Stage, input: Input) -> Option<Binding> {
    if job.is_for_meshes() {
        return spatial::binding(stage, input);
    } else if stage == Stage::Vertex {
        return vertex::binding(job, input);
    }
    let own_y = job.engine.axes(job.drawn_on).frag_coord_y;
    Some(match input {
        Input::Size => bound("round(1.0 / SCREEN_PIXEL_SIZE)", Source::Formula),
        Input::Time => given("TIME"),
        Input::Texture => given("TEXTURE"),
        Input::Uv(Direction::Down) => given("UV"),
        Input::Pixel(y) if y == own_y => given("FRAGCOORD").wide(4),
        Input::Colour if job.keeps_tint() && is_3(job.engine) => given("MODULATE"),
        Input::Colour if job.keeps_tint() => declared("varying", "item_colour"),
        _ => return None,
    })
}

fn prepare(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let fragment = &mut program.fragment;
    fragment.declare("uniform vec2 SCREEN_PIXEL_SIZE;\n");
    let mut passes = job.scene.passes.iter();
    let is_ours = |it: &Arc<Compiled>| std::ptr::eq(&**it, job.compiled);
    if passes.any(|pass| {
        let mut shaders = pass.draws.iter().filter_map(|it| it.shader);
        pass.surface.format == Format::Rgba32Float && shaders.any(is_ours)
    }) {
        // A viewport's floats have 16 bits, and filtering an infinity gives NaN.
        fragment.at_exits("gl_FragColor = clamp(gl_FragColor, -65504.0, 65504.0);")?;
    }
    for draft in program.drafts() {
        if is_3(job.engine) {
            macros::for_3(draft)?;
        } else {
            release::use_constants_of_4(draft);
        }
        declarations::outer_structs(draft);
    }
    vertex::prepare(job, program)
}

fn write(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let is_spatial = job.is_for_meshes();
    if is_spatial {
        spatial::store_colour(job, program)?;
    }
    let (draft, output) = (&mut program.fragment, program.output.as_deref());
    draft.keep_in_main("gl_FragColor", "colour")?;
    let has_vertex = program.vertex.is_some() || is_spatial;
    write_stage(job, draft, output, has_vertex, &mut program.added)?;
    draft.replace_word("gl_FragColor", "COLOR");
    draft.replace_word("gl_FragCoord", "FRAGCOORD");
    if let Some(mut stage) = program.vertex.take() {
        match is_spatial {
            true => spatial::store_position(job, &mut stage)?,
            false => vertex::store(job, &mut stage),
        }
        write_stage(job, &mut stage, None, true, &mut program.added)?;
        vertex::join(stage, draft);
    }
    let heading = match is_spatial {
        true => spatial::finish(job, draft),
        false => format!("shader_type canvas_item;\n{}", render_mode(job)),
    };
    lower::preamble(draft, &heading);
    Ok(())
}

fn write_stage(
    job: &Job<'_>,
    draft: &mut Draft,
    output: Option<&str>,
    has_vertex: bool,
    added: &mut Vec<(String, HostValue)>,
) -> Result<()> {
    statements::callees_first(draft)?;
    // A loop's step moves into its body, where nothing may hide its names.
    grammar::without_shadowing(draft)?;
    statements::plain_loops(draft)?;
    statements::plain_switches(draft, is_3(job.engine))?;
    if is_3(job.engine) {
        statements::discard_in_main(draft)?;
        name_constructors(draft)?;
    }
    // After `.length()` inside an expression, Godot 4 may lose sight of the local variables.
    draft.rewrite_expressions(array_length)?;
    calls::through_copies(draft)?;
    operators::settle(draft, is_3(job.engine))?;
    grammar::settle(job, draft)?;
    declarations::settle(draft)?;
    match is_3(job.engine) {
        true => globals::local_arrays(job, draft, added)?,
        false => calls::one_sampler_each(job, draft)?,
    }
    grammar::without_returns(draft, output)?;
    globals::pass_as_parameters(job, draft)?;
    match is_3(job.engine) {
        true => limits::note_late_features(draft)?,
        false => macros::for_4(draft)?,
    }
    numbers::settle(draft, is_3(job.engine));
    let names = Bindings::choose(job, draft, added)?;
    let has_colour = !has_vertex && !is_3(job.engine) && draft.mentions(&Input::Colour.name());
    draft.separate(|_, variable| variable.storage == Storage::Uniform)?;
    draft.rewrite_once(|pass, draft| {
        let heading = pass.heading(pass.shader.main);
        if has_colour {
            let vertex = "void vertex() {\n    item_colour = COLOR;\n}\n\n";
            pass.insert(pass.item_start(heading.start), vertex);
        }
        let is_vertex = draft.stage == Stage::Vertex;
        pass.overwrite(
            heading,
            if is_vertex {
                "void vertex()"
            } else {
                "void fragment()"
            },
        );
        for (_, uniform) in pass.uniforms() {
            let more = hints::write(job, draft, &uniform.name, pass.shader[uniform.ty]);
            let end = pass.place(uniform.declaration).end - 1;
            pass.insert(end, more.unwrap_or_default());
        }
    })?;
    names.apply(draft);
    Ok(())
}

fn render_mode(job: &Job<'_>) -> String {
    match blend_name(job.engine, job.bare_blend.unwrap_or(job.draws[0].blend)) {
        Some(("none", _)) => "render_mode blend_disabled; // Without this, its alpha blends it with what is behind.\n".into(),
        Some((mode, _)) if mode != "mix" => format!("render_mode blend_{mode};\n"),
        _ => String::new(),
    }
}
