//! The order of passes, feedback, regions and oversampling.

use shadewright_frame::{Rect, Size};
use shadewright_scene::Moment;

use crate::support::*;

#[test]
fn a_surface_is_drawn_before_what_reads_it() {
    let project = scene(
        "size = 2
        surfaces = { a = {}, b = {} }
        draw = [{ cover = 'a' }, { on = 'a', cover = 'b' }, { on = 'b', cover = 'quarters.png' }]",
    );
    let scene = project.with_quarters().load("scene.toml");
    assert_eq!(render(&scene, 0).sketch(), ["RG", "BW"]);
    assert!(!scene.has_feedback());
}

#[test]
fn only_a_float_surface_holds_more_than_white() {
    for (format, expected) in [("rgba8", 51), ("rgba16f", 204), ("rgba32f", 204)] {
        let text = format!(
            "size = 1\nsurfaces.s = {{ format = '{format}', clear = 4 }}\ndraw = [{{ cover = 's', tint = 0.2 }}]"
        );
        scene(&text)
            .picture()
            .assert_near(0, 0, [expected, expected, expected, 255]);
    }
}

const DOT: &str = "rectangle = 1, position = ['frame', 0]";

#[test]
fn what_is_not_cleared_is_replayed() {
    let project = scene(&format!(
        "size = [4, 1]\nclear = false\ndraw = [{{ {DOT} }}]"
    ));
    assert_eq!(render(&project.load("scene.toml"), 2).sketch(), ["WWW?"]);
}

#[test]
fn a_surface_can_read_its_own_last_frame() {
    let project = scene(&format!(
        "size = [4, 1]\ndraw = [{{ cover = {{ from = 'screen', previous = true }} }}, {{ {DOT} }}]"
    ));
    assert_eq!(render(&project.load("scene.toml"), 2).sketch(), ["WWW."]);
}

#[test]
fn one_pass_can_read_both_this_frame_and_the_last() {
    let project = scene(&format!(
        "size = [4, 1]
        surfaces.s = {{}}
        draw = [
            {{ on = 's', {DOT} }},
            {{ cover = 's', tint = '#f00' }},
            {{ cover = {{ from = 's', previous = true }}, tint = '#00f' }},
        ]"
    ));
    assert_eq!(render(&project.load("scene.toml"), 2).sketch(), [".BR."]);
}

#[test]
fn a_shader_can_draw_on_several_surfaces() {
    let project = scene(
        "size = [3, 1]
        surfaces = { a = {}, b.clear = '#00f' }
        shaders.both.code = 'void effect() { love_Canvases[0] = vec4(1, 0, 0, 1); love_Canvases[1] = vec4(0, 1, 0, 1); }'
        draw = [
            { cover = 'b' },
            { sprite = 'a', position = [1, 0] },
            { on = ['a', 'b'], rectangle = 1, shader = 'both' },
        ]",
    );
    assert_eq!(project.picture().sketch(), ["GRB"]);
}

#[test]
fn cycles_are_refused_with_their_members() {
    let two = "surfaces = { a = {}, b = {} }\n[[draw]]\non = 'a'\ncover = 'b'\n[[draw]]\non = 'b'\ncover = 'a'";
    scene(two).assert_refuses(
        "scene.toml",
        &[
            "`a` reads `b`, `b` reads `a`",
            "scene.toml:8:",
            "previous = true",
        ],
    );
    scene("[[draw]]\ncover = 'screen'")
        .assert_refuses("scene.toml", &["`screen` is read while", "scene.toml:3:"]);
    let broken = scene(&two.replace("cover = 'a'", "cover = { from = 'a', previous = true }"));
    assert!(broken.load("scene.toml").has_feedback());
}

const HALVE: &str = "size = [1, 1]
    shaders.halve.code = 'vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return vec4(Texel(t, uv).rgb / 2.0, 1); }'";

#[test]
fn draws_go_back_and_forth_between_two_surfaces_in_the_order_written() {
    let steps = scene(&format!(
        "{HALVE}
        surfaces = {{ a = {{}}, b = {{}} }}
        draw = [
            {{ on = 'a', cover = true, tint = '#ff0000' }},
            {{ on = 'b', cover = 'a', shader = 'halve' }},
            {{ on = 'a', cover = 'b', shader = 'halve' }},
            {{ on = 'b', cover = 'a', blend = 'add' }},
            {{ on = 'a', cover = 'b', tint = '#808080', blend = 'add' }},
            {{ cover = 'a' }},
        ]"
    ));
    // 1/4, and half of 1/2 + 1/4.
    steps.picture().assert_near(0, 0, [160, 0, 0, 255]);
    let opened = steps.load("scene.toml");
    assert!(opened.warnings().is_empty() && !opened.has_feedback());
}

#[test]
fn a_surface_that_keeps_its_last_frame_goes_back_and_forth_too() {
    let steps = scene(&format!(
        "{HALVE}
        surfaces = {{ a = {{ clear = false }}, b = {{}} }}
        draw = [
            {{ on = 'a', cover = true, tint = '#800000', blend = 'add' }},
            {{ on = 'b', cover = 'a', shader = 'halve' }},
            {{ on = 'a', cover = 'b' }},
            {{ cover = 'a' }},
        ]"
    ));
    let opened = steps.load("scene.toml");
    render(&opened, 0).assert_near(0, 0, [64, 0, 0, 255]);
    render(&opened, 2).assert_near(0, 0, [112, 0, 0, 255]);
}

#[test]
fn meshes_in_two_steps_are_refused_since_depth_is_lost() {
    let steps = "surfaces = { a = {}, b = {} }
        draw = [{ on = 'a', mesh = 'sphere' }, { on = 'b', cover = 'a' },
            { on = 'a', mesh = 'cube' }, { on = 'a', cover = 'b' }]";
    scene(steps).assert_refuses("scene.toml", &["lost its depth", "scene.toml:4:"]);
}

#[test]
fn a_built_in_picture_is_named_unless_the_scene_has_its_own() {
    let draw = "size = [96, 72]\ndraw = [{ cover = 'chart' }]";
    assert_eq!(scene(draw).picture().at(30, 44), RED);
    let own = scene(&format!("images.chart = 'white'\n{draw}"));
    assert_eq!(own.picture().at(30, 44), WHITE);
}

#[test]
fn a_shader_may_be_a_games_material() {
    let material = "[gd_resource type=\"ShaderMaterial\" format=3]
[sub_resource type=\"Shader\" id=\"1\"]
code = \"shader_type canvas_item; uniform float red; uniform float green;
void fragment() { COLOR = vec4(red, green, 0.0, 1.0); }\"
[resource]
shader = SubResource(\"1\")
shader_parameter/red = 1.0
shader_parameter/green = 1.0
";
    let project = scene(
        "size = [2, 1]
        shaders.lamp = { material = 'lamp.tres', set = { red = 0 } }
        draw = [
            { rectangle = [1, 1], shader = 'lamp.tres', set = { green = 0 } },
            { rectangle = [1, 1], position = [1, 0], shader = 'lamp' },
        ]",
    );
    assert_eq!(
        project.with("lamp.tres", material).picture().sketch(),
        ["RG"]
    );
}

const RAMP: &str = "size = [4, 2]
    shaders.ramp.code = 'void mainImage(out vec4 c, vec2 at) { c = vec4(at / iResolution.xy, 0, 1); }'
    draw = [{ cover = true, shader = 'ramp' }]";

#[test]
fn a_region_is_that_part_of_the_whole() {
    let scene = scene(RAMP).load("scene.toml");
    let region = Some(Rect {
        x: 2,
        y: 1,
        size: Size::new(2, 1),
    });
    let part = render_moment(
        &scene,
        &Moment {
            region,
            ..Moment::default()
        },
    );
    assert_eq!(part.at(1, 0), render(&scene, 0).at(3, 1));
    part.assert_near(1, 0, [223, 64, 0, 255]);
}

#[test]
fn oversampling_keeps_the_meaning_of_pixels() {
    let mut project = scene(RAMP);
    project.options.oversample = Some(2);
    let picture = project.picture();
    assert_eq!(picture.0.size(), Size::new(8, 4));
    picture.assert_near(7, 0, [239, 223, 0, 255]);
}

#[test]
fn drawing_on_a_surface_between_its_readers_gets_a_warning() {
    let (on, read) = (
        "[[draw]]\non = 'a'\ncircle = 2\n",
        "[[draw]]\ncover = 'a'\n",
    );
    for (draws, count) in [
        ([on, read, on], 1),
        ([on, on, read], 0),
        ([read, on, on], 0),
    ] {
        let loaded = scene(&format!("[surfaces.a]\n{}", draws.concat())).load("scene.toml");
        assert_eq!(loaded.warnings().len(), count, "{draws:?}");
    }
}
