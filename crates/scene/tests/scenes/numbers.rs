//! Expressions, controls and values.

use shadewright_frame::Format;
use shadewright_scene::{ControlKind, Moment, Mouse, Origin};

use crate::support::*;

/// A scene that is cleared to some numbers, which are not clamped.
fn showing(numbers: &str, rest: &str) -> Project {
    let mut project = scene(&format!("size = [4, 2]\nclear = {numbers}\n{rest}"));
    project.options.format = Format::Rgba32Float;
    project
}

fn shown(project: &Project) -> [f32; 4] {
    render(&project.load("scene.toml"), 5).0.colour(0, 0)
}

#[test]
fn expressions_are_glsl() {
    let cases = [
        ("'vec4(time, frame, size)'", [0.5, 5.0, 4.0, 2.0]),
        ("['mouse', '7 / 2', 'true']", [2.0, 1.0, 3.5, 1.0]),
        ("'mat2(1, 2, 3, 4) * 2'", [2.0, 4.0, 6.0, 8.0]),
        ("['#f00', 'TAU / PI // a comment']", [1.0, 0.0, 0.0, 2.0]),
        ("\"ivec3(1,\\n2, -3)\"", [1.0, 2.0, -3.0, 1.0]),
        ("0.25", [0.25, 0.25, 0.25, 1.0]),
    ];
    for (numbers, expected) in cases {
        assert_eq!(shown(&showing(numbers, "")), expected, "{numbers}");
    }
}

#[test]
fn whole_numbers_divide_to_a_fraction_unless_a_whole_one_is_needed() {
    let rest = "controls.list = [10, 11, 12, 13, 14]
        functions = '''
            float third() { return 1/3 * 3; }
            int rows(int n) { int all = 0; for (int i = 0; i < 5/2; i++) all += n / 2; return all; }'''
        [values]
        seven = '7'
        ratio = 'seven / 2'
        alias = 'ratio'
        five = 'int(5.5)'";
    for (expression, expected) in [
        ("1/2", 0.5),
        ("-(1 + 2) / (2 * 2) * 10", -7.5),
        ("1 / 4 * time", 0.125),
        ("time + 1 / 4", 0.75),
        ("vec2(1/8, 0).x", 0.125),
        ("mix(0.0, 8.0, 3/4)", 6.0),
        ("max(1/2, 0)", 0.5),
        ("time > 0 ? 1/2 : 1", 0.5),
        ("1/2 > 0", 1.0),
        ("7 % 4 / 2", 1.5),
        ("0x10 / 010 / 4", 0.5),
        ("third()", 1.0),
        ("ratio", 3.5),
        ("alias / 2", 1.75),
        ("ratio > 3", 1.0),
        // Indices, ids and counts.
        ("list[7/2]", 13.0),
        ("list[alias] + ratio", 16.5),
        ("7 / 2 % 2", 1.0),
        ("ratio % 2 + (ratio << 1)", 7.0),
        ("int(7/2)", 3.0),
        ("int(frame) / 2", 2.0),
        ("five / 2", 2.0),
        ("list.length() / 2", 2.0),
        ("rows(7/2)", 2.0),
    ] {
        let project = showing(&format!("'{expression}'"), rest);
        assert_eq!(shown(&project)[0], expected, "{expression}");
    }
}

#[test]
fn sizes_counts_and_ints_drop_a_remainder() {
    let text = "size = ['9/2', 'side']
        values.side = '5/2'
        surfaces.small.size = ['7/2', 'side']
        [shaders.show]
        code = '''uniform int id;
            vec4 effect(vec4 tint, Image small, vec2 uv, vec2 at) {
                return vec4(vec3(float(id), 1.0, 0.0) / 255.0, 1.0);
            }'''
        set.id = '15/2'
        [[draw]]
        on = 'small'
        cover = true
        [[draw]]
        cover = 'small'
        shader = 'show'
        blend = 'add'
        count = '7/2'";
    let scene = scene(text).load("scene.toml");
    let sizes = scene.frame(&Moment::default()).unwrap().surfaces;
    let sizes = Vec::from_iter(sizes.iter().map(|it| (it.size.width, it.size.height)));
    assert_eq!(sizes, [(4, 2), (3, 2)]);
    let colour = render(&scene, 0).0.colour(0, 0);
    assert_eq!(
        colour.map(|it| (it * 255.0).round()),
        [21.0, 3.0, 0.0, 255.0]
    );
}

#[test]
fn values_and_functions_build_on_controls() {
    let rest = "functions = 'float twice(float x) { return 2.0 * x * gain; }'
        controls = { gain = 3, on = true, step = 0.5, plane = { value = 'wall', choices = ['floor', 'wall'] } }
        [values]
        z = 'twice(time)'
        a = 'on ? z + 1 : -1.0'
        pairs = [[1, 2], [3, 'a']]";
    let project = showing(
        "['a', 'pairs[1].y', 'plane', 'step(0.0, time) + step(1.0, time)']",
        rest,
    );
    assert_eq!(shown(&project), [4.0, 4.0, 1.0, 1.0]);
    assert_eq!(
        shown(&project.clone().set("gain", "1").set("plane", "floor")),
        [2.0, 2.0, 0.0, 1.0]
    );
    assert_eq!(shown(&project.set("on", "false"))[0], -1.0);
}

#[test]
fn a_palette_takes_the_length_that_is_set() {
    let project = showing(
        "['palette[palette.length() - 1]', 'palette.length()']",
        "controls.palette = '@two.hex'",
    );
    let project = project.with("two.hex", "ff0000\r\n00ff00\r\n");
    assert_eq!(shown(&project), [0.0, 1.0, 0.0, 2.0]);
    assert_eq!(
        shown(&project.set("palette", "#000,#111,#00f")),
        [0.0, 0.0, 1.0, 3.0]
    );
}

#[test]
fn controls_keep_their_order_and_can_be_set_later() {
    let project = showing(
        "'z'",
        "duration = '2 * z'\n[controls]\nz = { value = 2, range = [0, 4] }\na = '#fff'",
    );
    let mut scene = project.load("scene.toml");
    let listed: Vec<_> = scene
        .controls()
        .iter()
        .map(|control| (control.name.as_str(), &control.kind, control.range))
        .collect();
    assert_eq!(
        listed,
        [
            ("z", &ControlKind::Number, Some([0.0, 4.0])),
            ("a", &ControlKind::Colour, None)
        ]
    );
    assert_eq!(scene.duration(), Some(4.0));
    scene.set(&project, "z", "7").unwrap();
    assert_eq!(render(&scene, 0).0.colour(0, 0)[0], 7.0);
}

#[test]
fn the_pointer_is_the_scenes_until_it_is_placed() {
    let scene = showing("['mouse', 0, 0]", "mouse = 'size * time'").load("scene.toml");
    assert_eq!(render(&scene, 10).0.colour(0, 0), [4.0, 2.0, 0.0, 0.0]);
    let mouse = Some(Mouse::resting([1.0, 7.0].into()));
    assert_eq!(
        render_moment(
            &scene,
            &Moment {
                mouse,
                ..Moment::default()
            }
        )
        .0
        .colour(0, 0),
        [1.0, 7.0, 0.0, 0.0]
    );
}

#[test]
fn random_numbers_spread_evenly() {
    let project = scene(
        "size = [64, 64]\n[[draw]]\nrectangle = 1\ncount = 4096\nposition = 'floor(64 * vec2(random(index), random(index, 1)))'",
    );
    let hit = project.picture().sketch().concat().matches('W').count();
    // As many throws as cells leave 1/e of the cells empty.
    assert!((2500..2680).contains(&hit), "{hit}");
}

const STRUCTS: &str = "size = [2, 1]
    [shaders.s]
    code = '''
    struct Lamp { vec3 tint; };
    uniform Lamp lamp;
    uniform float gains[3], spare, start = 1.0;
    vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(lamp.tint * gains[1] + spare, start); }'''
    set = { lamp.tint = '#0f0', gains = [0, 1] }
    [[draw]]
    rectangle = 1
    count = 2
    position = ['index', 0]
    shader = 's'
    set = { 'gains[1]' = 'index' }";

#[test]
fn uniforms_are_set_by_shader_then_draw_then_option() {
    assert_eq!(scene(STRUCTS).picture().sketch(), [".G"]);
    assert_eq!(
        scene(STRUCTS)
            .set("gains", "1,1,1")
            .set("lamp.tint", "1,0,0")
            .picture()
            .sketch(),
        ["RR"]
    );
}

#[test]
fn a_uniform_that_nothing_sets_is_zero_and_warned_of() {
    let loaded = scene(STRUCTS).load("scene.toml");
    let warnings: Vec<_> = loaded
        .warnings()
        .iter()
        .map(|(warning, _)| warning.message.clone())
        .collect();
    assert_eq!(warnings, ["nothing sets the uniform `spare`, so it is 0"]);
    let info = loaded.info(&Moment::default()).unwrap();
    let origin = |name: &str| {
        info[0]
            .uniforms
            .iter()
            .find(|uniform| uniform.name == name)
            .unwrap()
            .origin
    };
    assert_eq!(
        ["gains", "spare", "start"].map(origin),
        [Origin::Scene, Origin::Unset, Origin::Initialiser]
    );
    assert!(
        scene(STRUCTS)
            .set("spare", "0")
            .load("scene.toml")
            .warnings()
            .is_empty()
    );
}

#[test]
fn a_uniforms_comment_is_its_default() {
    let project = |keys: &str| {
        let code = "extern vec3 ink; // = #ff0000
            vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(ink, 1); }";
        scene(&format!(
            "size = 1\n[[draw]]\ncover = true\nshader = 'ink.glsl'\n{keys}"
        ))
        .with("ink.glsl", code)
    };
    assert!(project("").load("scene.toml").warnings().is_empty());
    project("").picture().assert_near(0, 0, [255, 0, 0, 255]);
    project("set.ink = '#00f'")
        .picture()
        .assert_near(0, 0, [0, 0, 255, 255]);
}
