//! The code that draws a port in its engine. The command's tests run it in the engines themselves.

use crate::support::{HOSTS, Ported, ported};

const SHADER: &str = "extern float gain;
    vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) { return Texel(image, uv) * tint * vec4(uv, gain, 1); }";

fn scene(text: &str, engine: &str) -> Ported {
    let text = format!(
        "format = 1\nshaders.glow = {{ file = 'glow.glsl', set = {{ gain = 1 }} }}\n{text}"
    );
    ported(&[("scene.toml", &text), ("glow.glsl", SHADER)], engine)
}

#[test]
fn one_shader_over_the_screen_needs_no_painter() {
    for (engine, effect) in HOSTS {
        let port = ported(&[("glow.glsl", SHADER)], engine);
        port.assert_has(effect, &["controls.gain"]);
        port.assert_has("README-glow.md", &["| `gain` |"]);
        assert!(
            !port.text(effect).to_lowercase().contains("clear("),
            "{engine}"
        );
        for file in &port.0.files {
            assert!(!file.name.contains("painter"), "{}", file.name);
            let text = str::from_utf8(&file.bytes).unwrap_or_default();
            assert!(
                !text.replace("[$ ", "").contains('$') && !text.contains("#if 3"),
                "{text}"
            );
        }
    }
}

#[test]
fn what_differs_between_copies_is_set_inside_their_loop() {
    let text = "controls = { speed = 2 }
        values = { phase = 'time * speed', along = 'index / count' }
        [[draw]]
        rectangle = [8, 8]
        count = 3
        position = ['along * 40', 'sin(phase)']
        tint = '#ff8000'
        shader = 'glow'
        set = { gain = 'along' }";
    let lines = [
        "    local phase = time * controls.speed\n",
        "    love.graphics.setColor(1, 0.5019608, 0, 1)
    for index = 0, 3 - 1 do
        local along = index / 3
        effect.apply({ gain = along })
        painter.place(along * 40, math.sin(phase))
        painter.fill(painter.rectangle(8, 8))
    end\n",
    ];
    scene(text, "love").assert_has("main.lua", &lines);
}

#[test]
fn a_scenes_functions_keep_their_whole_number_division() {
    let text = "functions = 'float halved(int n) { n /= 2; return float(n); }'
        draw = [{ cover = true, shader = 'glow', set = { gain = 'halved(int(time) + 2)' } }]";
    scene(text, "three").assert_has("_effect.js", &["n = Math.trunc(n / 2);"]);
}

#[test]
fn a_users_words_stay_inside_their_comments() {
    let words = "$frame$ #if 3\\nboom() Sprite2D";
    let text = format!(
        "about = \"{words}\"\ncontrols.gain = {{ value = 1, about = \"{words}\" }}
        draw = [{{ cover = true, shader = 'glow', set = {{ gain = 'gain' }} }}]"
    );
    for (engine, main) in HOSTS {
        let port = scene(&text, engine);
        let main = port.text(main);
        let before = main
            .lines()
            .filter_map(|it| it.split_once(" $frame$ #if 3 boom() Sprite2D"));
        let is_comment = |it: &&str| ["--", "//", "#"].iter().any(|mark| it.ends_with(mark));
        assert_eq!(
            before.map(|it| it.0).filter(is_comment).count(),
            2,
            "{main}"
        );
        assert_eq!(main.matches("boom").count(), 2, "{main}");
    }
}

#[test]
fn surfaces_whose_names_spell_alike_get_their_own_variables() {
    let text = "surfaces = { 'Blur-x' = {}, 'blur x' = {} }
        draw = [
            { on = 'Blur-x', cover = true, shader = 'glow' },
            { on = 'blur x', cover = 'Blur-x', shader = 'glow' },
            { cover = 'blur x' },
        ]";
    scene(text, "love").assert_has(
        "_effect.lua",
        &["local blur_x_canvas\nlocal blur_x_2_canvas\n"],
    );
}

#[test]
fn a_last_frame_is_swapped_in() {
    let text = "surfaces.trail = {}
        draw = [
            { on = 'trail', cover = { from = 'trail', previous = true } },
            { on = 'trail', rectangle = [9, 9], position = 'time * 9', shader = 'glow' },
            { cover = 'trail' },
        ]";
    let swap = "trail_canvas, last_trail_canvas = last_trail_canvas, trail_canvas";
    scene(text, "love").assert_has("main.lua", &[swap]);
    scene(text, "godot").assert_has("main.gd", &["trail_viewport = last_trail_viewport"]);
}

#[test]
fn what_host_code_leaves_out_is_named() {
    let cover = "{ cover = true, shader = 'glow' }";
    let cases = [
        (
            "{ mesh = 'cube', shader = 'glow' }",
            "gamemaker",
            "the meshes to your game",
        ),
        (
            "{ cover = true, shader = 'glow', set = { gain = 'float(int(time) & 1)' } }",
            "three",
            "no form outside GLSL",
        ),
        (
            "{ cover = true, shader = 'glow', blend = 'add' }",
            "godot",
            "one blend mode",
        ),
    ];
    for (draw, engine, words) in cases {
        let notes = scene(&format!("draw = [{cover}, {draw}]"), engine).notes();
        assert!(notes.contains(words), "{notes}");
    }
}

#[test]
fn a_uniform_of_both_stages_is_one_value() {
    let vertex = "extern float gain; vec4 position(mat4 m, vec4 p) { return m * (p + vec4(gain, 0, 0, 0)); }";
    let both = format!("#ifdef VERTEX\n{vertex}\n#else\n{SHADER}\n#endif");
    let lines = ["(u_gain, controls.gain)", "(u_gain_vertex, controls.gain)"];
    ported(&[("a.glsl", &both)], "gamemaker").assert_has("_effect.gml", &lines);
}

#[test]
fn a_scenes_function_sees_the_values_that_a_call_is_given() {
    let text = "controls = { speed = 2 }
        functions = 'float fast(float x) { return x * speed; }'
        draw = [{ cover = true, shader = 'glow', set = { gain = 'fast(time)' } }]";
    for (engine, effect) in HOSTS {
        scene(text, engine).assert_has(effect, &["latest.speed", "latest = "]);
    }
}

#[test]
fn a_package_has_the_same_bytes_each_time() {
    let package = || {
        let files = ported(&[("glow.glsl", SHADER)], "gamemaker").0.files;
        files
            .into_iter()
            .find(|it| it.name == "glow.yymps")
            .unwrap()
    };
    assert!(package().bytes.starts_with(b"PK") && package() == package());
}

#[test]
fn a_shader_on_one_sprite_blends_as_it_does_in_a_game() {
    let text = "alpha = 'keep'\ndraw = [{ sprite = 'white', size = [9, 9], shader = 'glow', blend = 'none' }]";
    assert!(
        !scene(text, "godot")
            .text(".gdshader")
            .contains("blend_disabled")
    );
    assert!(!scene(text, "love").text("main.lua").contains("replace"));
}
