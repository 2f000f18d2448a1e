//! Godot's types of shader, each with its modes and built-in variables.

use shadewright_glsl::grammar::Construct::*;
use shadewright_glsl::grammar::ShaderType;

const PLAIN: ShaderType = ShaderType {
    name: "",
    render_modes: &[],
    stencil_modes: &[],
    everywhere: "const float TIME",
    entries: &[],
    functions: "",
    lacking: &[],
};

#[rustfmt::skip]
pub(super) const OF_4: &[ShaderType] = &[
    ShaderType {
        name: "canvas_item",
        render_modes: &[
            "blend_mix blend_add blend_sub blend_mul blend_premul_alpha blend_disabled",
            "unshaded", "light_only", "skip_vertex_transform", "world_vertex_coords",
        ],
        entries: &[
            ("vertex", "float POINT_SIZE; vec2 VERTEX UV; vec4 COLOR; const bool AT_LIGHT_PASS; const int INSTANCE_ID VERTEX_ID;
                const vec2 TEXTURE_PIXEL_SIZE; const vec4 INSTANCE_CUSTOM CUSTOM0 CUSTOM1;
                const mat4 MODEL_MATRIX CANVAS_MATRIX SCREEN_MATRIX"),
            ("fragment", "float NORMAL_MAP_DEPTH; vec2 VERTEX SHADOW_VERTEX; vec3 LIGHT_VERTEX NORMAL NORMAL_MAP; vec4 COLOR;
                const bool AT_LIGHT_PASS; const vec2 UV TEXTURE_PIXEL_SIZE SCREEN_UV SCREEN_PIXEL_SIZE POINT_COORD;
                const vec4 FRAGCOORD SPECULAR_SHININESS REGION_RECT; const sampler2D TEXTURE NORMAL_TEXTURE SPECULAR_SHININESS_TEXTURE"),
            ("light", "vec4 LIGHT SHADOW_MODULATE; const bool LIGHT_IS_DIRECTIONAL; const float LIGHT_ENERGY;
                const vec2 UV TEXTURE_PIXEL_SIZE SCREEN_UV POINT_COORD; const vec3 LIGHT_VERTEX NORMAL LIGHT_POSITION LIGHT_DIRECTION;
                const vec4 COLOR FRAGCOORD SPECULAR_SHININESS LIGHT_COLOR; const sampler2D TEXTURE"),
        ],
        functions: "texture_sdf texture_sdf_normal sdf_to_screen_uv screen_uv_to_sdf",
        lacking: &[DepthTexture, NamedLimit, NormalRoughnessTexture],
        ..PLAIN
    },
    ShaderType {
        name: "spatial",
        render_modes: &[
            "blend_mix blend_add blend_sub blend_mul blend_premul_alpha",
            "cull_back cull_front cull_disabled",
            "depth_draw_opaque depth_draw_always depth_draw_never",
            "depth_test_default depth_test_disabled depth_test_inverted",
            "diffuse_lambert diffuse_lambert_wrap diffuse_burley diffuse_toon",
            "specular_schlick_ggx specular_toon specular_disabled",
            "alpha_to_coverage", "alpha_to_coverage_and_one", "ambient_light_disabled", "debug_shadow_splits",
            "depth_prepass_alpha", "ensure_correct_normals", "fog_disabled", "particle_trails", "shadow_to_opacity",
            "shadows_disabled", "skip_vertex_transform", "specular_occlusion_disabled", "sss_mode_skin", "unshaded",
            "vertex_lighting", "wireframe", "world_vertex_coords",
        ],
        stencil_modes: &[
            "read", "write", "write_depth_fail",
            "compare_always compare_less compare_equal compare_less_or_equal compare_greater compare_not_equal compare_greater_or_equal",
        ],
        everywhere: "const bool OUTPUT_IS_SRGB IN_SHADOW_PASS; const float TIME EXPOSURE CLIP_SPACE_FAR",
        entries: &[
            ("vertex", "float POINT_SIZE Z_CLIP_SCALE ROUGHNESS; vec2 UV UV2; vec3 VERTEX NORMAL TANGENT BINORMAL; vec4 POSITION COLOR;
                mat3 MODELVIEW_NORMAL_MATRIX; mat4 PROJECTION_MATRIX MODELVIEW_MATRIX;
                const int INSTANCE_ID VERTEX_ID VIEW_INDEX VIEW_MONO_LEFT VIEW_RIGHT; const uint CAMERA_VISIBLE_LAYERS;
                const uvec4 BONE_INDICES; const vec2 VIEWPORT_SIZE;
                const vec3 NODE_POSITION_WORLD NODE_POSITION_VIEW CAMERA_POSITION_WORLD CAMERA_DIRECTION_WORLD EYE_OFFSET;
                const vec4 INSTANCE_CUSTOM BONE_WEIGHTS CUSTOM0 CUSTOM1 CUSTOM2 CUSTOM3; const mat3 MODEL_NORMAL_MATRIX;
                const mat4 MODEL_MATRIX VIEW_MATRIX INV_VIEW_MATRIX INV_PROJECTION_MATRIX MAIN_CAM_INV_VIEW_MATRIX"),
            ("fragment", "float ALPHA ALPHA_SCISSOR_THRESHOLD ALPHA_HASH_SCALE ALPHA_ANTIALIASING_EDGE PREMUL_ALPHA_FACTOR METALLIC
                SPECULAR ROUGHNESS NORMAL_MAP_DEPTH RIM RIM_TINT CLEARCOAT CLEARCOAT_ROUGHNESS ANISOTROPY SSS_STRENGTH
                SSS_TRANSMITTANCE_DEPTH SSS_TRANSMITTANCE_BOOST AO AO_LIGHT_AFFECT DEPTH;
                vec2 ANISOTROPY_FLOW ALPHA_TEXTURE_COORDINATE;
                vec3 ALBEDO EMISSION BACKLIGHT NORMAL TANGENT BINORMAL LIGHT_VERTEX NORMAL_MAP BENT_NORMAL_MAP;
                vec4 SSS_TRANSMITTANCE_COLOR FOG RADIANCE IRRADIANCE;
                const bool FRONT_FACING; const int VIEW_INDEX VIEW_MONO_LEFT VIEW_RIGHT; const uint CAMERA_VISIBLE_LAYERS;
                const vec2 UV UV2 VIEWPORT_SIZE SCREEN_UV POINT_COORD;
                const vec3 VERTEX VIEW NODE_POSITION_WORLD NODE_POSITION_VIEW CAMERA_POSITION_WORLD CAMERA_DIRECTION_WORLD EYE_OFFSET;
                const vec4 COLOR FRAGCOORD; const mat3 MODEL_NORMAL_MATRIX;
                const mat4 MODEL_MATRIX VIEW_MATRIX INV_VIEW_MATRIX PROJECTION_MATRIX INV_PROJECTION_MATRIX"),
            ("light", "float ALPHA; vec3 DIFFUSE_LIGHT SPECULAR_LIGHT; const bool LIGHT_IS_DIRECTIONAL;
                const float ROUGHNESS METALLIC SPECULAR_AMOUNT ATTENUATION; const vec2 UV UV2 VIEWPORT_SIZE SCREEN_UV;
                const vec3 NORMAL VIEW ALBEDO BACKLIGHT LIGHT LIGHT_COLOR; const vec4 FRAGCOORD;
                const mat4 MODEL_MATRIX VIEW_MATRIX INV_VIEW_MATRIX PROJECTION_MATRIX INV_PROJECTION_MATRIX"),
        ],
        ..PLAIN
    },
    ShaderType {
        name: "particles",
        render_modes: &["collision_use_scale", "disable_force", "disable_velocity", "keep_data"],
        entries: &[
            ("start", "const bool RESTART_POSITION RESTART_ROT_SCALE RESTART_VELOCITY RESTART_COLOR RESTART_CUSTOM"),
            ("process", "const bool RESTART COLLIDED; const float COLLISION_DEPTH; const vec3 COLLISION_NORMAL ATTRACTOR_FORCE"),
            ("start", PARTICLE),
            ("process", PARTICLE),
        ],
        functions: "emit_subparticle",
        lacking: &[DepthTexture, Derivative, DiscardStatement, InstanceUniform, NamedLimit, NormalRoughnessTexture, Varying],
        ..PLAIN
    },
    ShaderType {
        name: "sky",
        render_modes: &["disable_fog", "use_debanding", "use_half_res_pass", "use_quarter_res_pass"],
        everywhere: "const bool AT_HALF_RES_PASS AT_QUARTER_RES_PASS AT_CUBEMAP_PASS LIGHT0_ENABLED LIGHT1_ENABLED LIGHT2_ENABLED LIGHT3_ENABLED;
            const float TIME LIGHT0_ENERGY LIGHT1_ENERGY LIGHT2_ENERGY LIGHT3_ENERGY LIGHT0_SIZE LIGHT1_SIZE LIGHT2_SIZE LIGHT3_SIZE;
            const vec3 POSITION LIGHT0_DIRECTION LIGHT1_DIRECTION LIGHT2_DIRECTION LIGHT3_DIRECTION
            LIGHT0_COLOR LIGHT1_COLOR LIGHT2_COLOR LIGHT3_COLOR; const samplerCube RADIANCE",
        entries: &[
            ("sky", "float ALPHA; vec3 COLOR; vec4 FOG; const vec2 SCREEN_UV SKY_COORDS; const vec3 EYEDIR;
                const vec4 FRAGCOORD HALF_RES_COLOR QUARTER_RES_COLOR"),
        ],
        lacking: &[DepthTexture, DiscardStatement, InstanceUniform, NamedLimit, NormalRoughnessTexture, Varying],
        ..PLAIN
    },
    ShaderType {
        name: "fog",
        entries: &[
            ("fog", "float DENSITY; vec3 ALBEDO EMISSION; const float SDF; const vec3 WORLD_POSITION OBJECT_POSITION UVW SIZE"),
        ],
        lacking: &[DepthTexture, Derivative, DiscardStatement, InstanceUniform, NamedLimit, NormalRoughnessTexture, Varying],
        ..PLAIN
    },
];

const PARTICLE: &str = "bool ACTIVE; float MASS; vec3 VELOCITY; mat4 TRANSFORM;
    vec4 COLOR CUSTOM USERDATA1 USERDATA2 USERDATA3 USERDATA4 USERDATA5 USERDATA6;
    const uint NUMBER INDEX RANDOM_SEED FLAG_EMIT_POSITION FLAG_EMIT_ROT_SCALE FLAG_EMIT_VELOCITY FLAG_EMIT_COLOR FLAG_EMIT_CUSTOM;
    const float LIFETIME DELTA INTERPOLATE_TO_END AMOUNT_RATIO; const vec3 EMITTER_VELOCITY; const mat4 EMISSION_TRANSFORM";

/// Those of 3.6.
#[rustfmt::skip]
pub(super) const OF_3: &[ShaderType] = &[
    ShaderType {
        name: "canvas_item",
        render_modes: &[
            "blend_mix blend_add blend_sub blend_mul blend_premul_alpha blend_disabled",
            "unshaded", "light_only", "skip_vertex_transform",
        ],
        entries: &[
            ("vertex", "float POINT_SIZE; vec2 VERTEX UV; vec4 COLOR MODULATE; const bool AT_LIGHT_PASS; const int INSTANCE_ID VERTEX_ID;
                const vec2 TEXTURE_PIXEL_SIZE; const vec4 INSTANCE_CUSTOM; const mat4 WORLD_MATRIX EXTRA_MATRIX PROJECTION_MATRIX"),
            ("fragment", "float NORMALMAP_DEPTH; vec3 NORMAL NORMALMAP; vec4 COLOR MODULATE; const bool AT_LIGHT_PASS;
                const vec2 UV TEXTURE_PIXEL_SIZE SCREEN_UV SCREEN_PIXEL_SIZE POINT_COORD; const vec4 FRAGCOORD;
                const sampler2D TEXTURE NORMAL_TEXTURE SCREEN_TEXTURE"),
            ("light", "float LIGHT_HEIGHT; vec2 LIGHT_VEC SHADOW_VEC; vec4 LIGHT LIGHT_COLOR SHADOW_COLOR;
                const vec2 UV LIGHT_UV TEXTURE_PIXEL_SIZE SCREEN_UV POINT_COORD; const vec3 NORMAL;
                const vec4 COLOR MODULATE FRAGCOORD; const sampler2D TEXTURE"),
        ],
        ..PLAIN
    },
    ShaderType {
        name: "spatial",
        render_modes: &[
            "blend_mix blend_add blend_sub blend_mul",
            "cull_back cull_front cull_disabled",
            "depth_draw_opaque depth_draw_always depth_draw_never depth_draw_alpha_prepass",
            "diffuse_lambert diffuse_lambert_wrap diffuse_oren_nayar diffuse_burley diffuse_toon",
            "specular_schlick_ggx specular_blinn specular_phong specular_toon specular_disabled",
            "async_visible async_hidden",
            "ambient_light_disabled", "depth_test_disable", "ensure_correct_normals", "shadow_to_opacity", "shadows_disabled",
            "skip_vertex_transform", "unshaded", "vertex_lighting", "world_vertex_coords",
        ],
        entries: &[
            ("vertex", "float POINT_SIZE ROUGHNESS; vec2 UV UV2; vec4 POSITION COLOR; mat4 WORLD_MATRIX PROJECTION_MATRIX MODELVIEW_MATRIX;
                vec3 VERTEX NORMAL TANGENT BINORMAL NODE_POSITION_WORLD NODE_POSITION_VIEW CAMERA_POSITION_WORLD CAMERA_DIRECTION_WORLD;
                const bool OUTPUT_IS_SRGB; const int INSTANCE_ID VERTEX_ID VIEW_INDEX VIEW_MONO_LEFT VIEW_RIGHT; const vec2 VIEWPORT_SIZE;
                const vec4 INSTANCE_CUSTOM; const mat4 CAMERA_MATRIX INV_CAMERA_MATRIX INV_PROJECTION_MATRIX"),
            ("fragment", "float ALPHA ALPHA_SCISSOR METALLIC SPECULAR ROUGHNESS NORMALMAP_DEPTH RIM RIM_TINT CLEARCOAT CLEARCOAT_GLOSS
                ANISOTROPY SSS_STRENGTH AO AO_LIGHT_AFFECT DEPTH; vec2 ANISOTROPY_FLOW SCREEN_UV;
                vec3 ALBEDO EMISSION TRANSMISSION NORMAL TANGENT BINORMAL NORMALMAP
                NODE_POSITION_WORLD NODE_POSITION_VIEW CAMERA_POSITION_WORLD CAMERA_DIRECTION_WORLD;
                const bool FRONT_FACING OUTPUT_IS_SRGB; const int VIEW_INDEX VIEW_MONO_LEFT VIEW_RIGHT;
                const vec2 UV UV2 VIEWPORT_SIZE POINT_COORD; const vec3 VERTEX VIEW; const vec4 COLOR FRAGCOORD;
                const mat4 WORLD_MATRIX CAMERA_MATRIX INV_CAMERA_MATRIX PROJECTION_MATRIX INV_PROJECTION_MATRIX;
                const sampler2D SCREEN_TEXTURE DEPTH_TEXTURE"),
            ("light", "float ALPHA; vec3 DIFFUSE_LIGHT SPECULAR_LIGHT; const bool OUTPUT_IS_SRGB; const float ROUGHNESS METALLIC;
                const vec2 UV UV2 VIEWPORT_SIZE; const vec3 NORMAL VIEW ALBEDO TRANSMISSION LIGHT LIGHT_COLOR ATTENUATION;
                const vec4 FRAGCOORD; const mat4 WORLD_MATRIX CAMERA_MATRIX INV_CAMERA_MATRIX PROJECTION_MATRIX INV_PROJECTION_MATRIX"),
        ],
        ..PLAIN
    },
    ShaderType {
        name: "particles",
        render_modes: &["disable_force", "disable_velocity", "keep_data"],
        entries: &[
            ("vertex", "bool ACTIVE; float MASS; vec3 VELOCITY; vec4 COLOR CUSTOM; mat4 TRANSFORM; const bool RESTART;
                const int INDEX; const uint NUMBER RANDOM_SEED; const float LIFETIME DELTA; const mat4 EMISSION_TRANSFORM"),
        ],
        ..PLAIN
    },
];
