use crate::*;

fn effect(body: &str) -> Project {
    shader(
        "a.glsl",
        &format!("vec4 effect(vec4 tint, Image texture, vec2 uv, vec2 px) {{\n{body}\n}}"),
    )
}

#[test]
fn draws_the_image_upright_through_a_parameter_named_texture() {
    let copy = effect("return Texel(texture, uv) * tint;");
    assert_eq!(copy.engine(), "love");
    let pixel = |x, y| copy.pixel(SceneOptions::new().image(copy.image()), x, y);
    assert_eq!([pixel(0, 0), pixel(1, 0), pixel(0, 1)], [RED, GREEN, BLUE]);
}

#[test]
fn frag_coord_runs_up_on_the_screen_and_screen_coords_run_down() {
    let body = "return vec4(vec2(gl_FragCoord.y, px.y) / love_ScreenSize.y, 0, 1);";
    assert_eq!(effect(body).corner(), [223, 32, 0, 255]);
}

#[test]
fn ints_mix_with_floats_as_on_a_desktop() {
    assert_eq!(
        effect("return vec4(tint.r / 4, float(3 / 4), 0.0, 1.0);").corner(),
        [64, 0, 0, 255]
    );
}

#[test]
fn texel_reads_every_kind_of_image() {
    let text = "extern CubeImage sky; vec4 effect(vec4 c, Image texture, vec2 uv, vec2 px) {
        return Texel(sky, vec3(-0.9, 0.9, 1.0)) + Texel(texture, uv) * 0.0; }";
    let project = shader("a.glsl", text);
    let options = small()
        .texture("sky", project.image())
        .filter(shadewright::Filter::Nearest);
    assert_eq!(project.pixel(options, 0, 0), RED);
}

#[test]
fn gamma_curves_take_floats_and_vectors() {
    let body = "return vec4(linearToGammaPrecise(0.5), gammaToLinear(vec4(0.5)).g, gammaCorrectColor(vec3(0.2)).b, 1);";
    assert_eq!(effect(body).corner(), [188, 55, 51, 255]);
}

#[test]
fn one_text_may_hold_both_stages() {
    let text = "varying float shade;
        #ifdef VERTEX
        vec4 position(mat4 clip, vec4 place) { shade = VertexPosition.x / 4.0; return clip * place; }
        #endif
        #ifdef PIXEL
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return vec4(shade, uv.y, 0, 1) * c; }
        #endif";
    assert_eq!(shader("a.fs", text).pixel(small(), 3, 0), [223, 32, 0, 255]);
}

#[test]
fn a_vertex_stage_alone_gets_the_default_effect() {
    let project = shader(
        "a.glsl",
        "vec4 position(mat4 clip, vec4 p) { return clip * vec4(2.0 - p.x, p.yzw); }",
    );
    assert_eq!(
        project.pixel(SceneOptions::new().image(project.image()), 0, 0),
        GREEN
    );
}

#[test]
fn several_canvases_are_several_outputs() {
    let project = shader(
        "a.glsl",
        "void effect() { love_Canvases[0] = vec4(1, 0, 0, 1); love_Canvases[1] = vec4(0, 0, 1, 1); }",
    );
    assert_eq!(
        [0, 1].map(|output| project.pixel(small().output(output), 0, 0)),
        [RED, BLUE]
    );
}

#[test]
fn old_built_ins_exist_only_in_old_releases() {
    let project = effect("return vec4(gl_TexCoord[0].xy, 0.0, 1.0);");
    assert_error(&project.error(small()), 2, "third parameter");
    assert_eq!(
        project.pixel(small().engine("love@0.10"), 0, 0),
        [32, 32, 0, 255]
    );
}

#[test]
fn a_wrong_signature_is_an_error_in_the_users_file() {
    let project = shader("a.glsl", "\nvec4 effect(vec4 c, vec2 uv) { return c; }");
    assert_error(&project.error(small()), 2, "vec4 effect(vec4 color, Image");
}

const GAME: &str = "-- [[ vec4 effect( in a comment
local quote = 'it\\'s [['
local red = love.graphics.newShader[[
  vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return vec4(1, 0, 0, 1); }
]]
local pair = love.graphics.newShader([==[
  varying vec4 v; vec4 position(mat4 m, vec4 p) { v = vec4(0, 1, 0, 1); return m * p; }
]==], [[
  varying vec4 v; vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return v; }
]])
local broken = [[
  vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return missing; }
]]";

#[test]
fn a_line_picks_a_shader_in_a_lua_file() {
    let at = |input| shader("main.lua", GAME).at(input);
    assert_eq!(
        [at("main.lua:3").corner(), at("main.lua:5").corner()],
        [RED, RED]
    );
    assert_eq!(at("main.lua:9").corner(), GREEN);
    assert_error(&at("main.lua:11").error(small()), 12, "missing");
    assert_says(at("main.lua").error(small()), "main.lua:6");
    assert_says(at("main.lua:99").error(small()), "no shader at line 99");
}
