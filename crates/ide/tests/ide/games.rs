//! A uniform, and the lines of its game that set it.

use crate::support::{game, renames};

const LOVE: &str =
    "extern number ‸§; vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c * §; }";
const OTHER_LOVE: &str =
    "extern number gain; vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c / gain; }";

#[test]
fn love_sends_are_told_apart_by_their_shaders() {
    let script = "local a = love.graphics.newShader('a.glsl')\nlocal b = love.graphics.newShader('b.glsl')\nlocal gain = 2\n\
        function love.draw()\n  a:send('§', gain)\n  b:send('gain', gain)\n  love.graphics.setShader(a)\nend";
    renames(
        "gain",
        &[
            ("g/main.lua", script),
            ("g/a.glsl", LOVE),
            ("g/b.glsl", OTHER_LOVE),
        ],
    );
    let [script, own] = [script, LOVE].map(|it| it.replace('§', "gain"));
    let editor = game(&[
        ("g/main.lua", &script),
        ("g/a.glsl", &own),
        ("g/b.glsl", OTHER_LOVE),
    ]);
    assert_eq!(editor.definition(), ["main.lua:5 gain"]);
    assert_eq!(
        editor.references(),
        ["a.glsl:1 gain", "a.glsl:1 gain", "main.lua:5 gain"]
    );
}

#[test]
fn a_line_that_may_be_anothers_or_hides_the_name_stops_a_rename() {
    let own = LOVE.replace('§', "gain");
    let with = |rest: &str| {
        let script = format!(
            "local a = love.graphics.newShader('a.glsl')\nlocal b = love.graphics.newShader('b.glsl')\n{rest}"
        );
        game(&[
            ("g/main.lua", &script),
            ("g/a.glsl", &own),
            ("g/b.glsl", OTHER_LOVE),
        ])
    };
    with("for _, s in ipairs({a, b}) do s:send('gain', 1) end").refuses("fresh", "main.lua:3");
    with("a:send('ga' .. 'in', 1)").refuses("fresh", "main.lua:3");
}

#[test]
fn gamemakers_handles_name_their_shaders() {
    let shader = |name: &str| {
        format!(
            "uniform float {name}; void main() {{ gl_FragColor = vec4({}); }}",
            name.trim_start_matches('‸')
        )
    };
    let project = r#"{"resources":[{"id":{"name":"shd_a","path":"shaders/shd_a/shd_a.yy"}},{"id":{"name":"shd_b","path":"shaders/shd_b/shd_b.yy"}},{"id":{"name":"scr","path":"scripts/scr/scr.yy"}}]}"#;
    renames(
        "gain",
        &[
            ("g/g.yyp", project),
            ("g/shaders/shd_a/shd_a.fsh", &shader("‸§")),
            ("g/shaders/shd_b/shd_b.fsh", &shader("gain")),
            (
                "g/scripts/scr/scr.gml",
                "var gain = shader_get_uniform(shd_a, \"§\");\nvar other = shader_get_uniform(shd_b, \"gain\");\nshader_set(shd_a); shader_set_uniform_f(gain, 1);",
            ),
        ],
    );
}

#[test]
fn godots_materials_scripts_and_animations() {
    let scene = |shader: &str, name: &str| {
        format!(
            "[gd_scene format=3]\n[ext_resource type=\"Shader\" path=\"res://{shader}.gdshader\" id=\"1\"]\n[ext_resource type=\"Script\" path=\"res://{shader}_node.gd\" id=\"2\"]\n\
         [sub_resource type=\"ShaderMaterial\" id=\"m\"]\nshader = ExtResource(\"1\")\nshader_parameter/{name} = 2.0\n\
         [sub_resource type=\"Animation\" id=\"n\"]\ntracks/0/path = NodePath(\".:material:shader_parameter/{name}\")\n\
         [node name=\"A\" type=\"Sprite2D\"]\nmaterial = SubResource(\"m\")\nscript = ExtResource(\"2\")\n"
        )
    };
    let shader = |name: &str| format!("shader_type canvas_item;\nuniform float {name};");
    let script = |name: &str| {
        format!(
            "extends Sprite2D\nvar gain = 1.0\nfunc _ready():\n\tmaterial.set_shader_parameter(&\"{name}\", gain)\n"
        )
    };
    renames(
        "gain",
        &[
            ("g/project.godot", "config_version=5"),
            ("g/a.gdshader", &shader("‸§")),
            ("g/a.tscn", &scene("a", "§")),
            ("g/a_node.gd", &script("§")),
            ("g/b.gdshader", &shader("gain")),
            ("g/b.tscn", &scene("b", "gain")),
            ("g/b_node.gd", &script("gain")),
        ],
    );
    game(&[
        ("g/project.godot", "config_version=5"),
        ("g/a.gdshader", &shader("‸gain")),
        ("g/b.gdshader", &shader("gain")),
        ("g/loose.gd", &script("gain")),
    ])
    .refuses("fresh", "loose.gd:4");
    game(&[
        ("g/project.godot", ""),
        (
            "g/a.gdshader",
            "shader_type sky;\nglobal uniform float ‸gain;",
        ),
    ])
    .refuses("fresh", "whole project");
}

#[test]
fn threes_tables_and_the_lines_that_change_them() {
    let script = |table: &str| {
        format!(
            "import * as THREE from 'three';\nconst gain = {{ value: 1 }};\nconst m = new THREE.ShaderMaterial({{\n  uniforms: {{ {table} }},\n  defines: {{ TAPS: 2 }},\n  \
        fragmentShader: `uniform float ‸§;\nvoid main() {{ gl_FragColor = vec4(§ * float(TAPS)); }}` }});\nm.uniforms.§.value = gain.value;\nm.uniforms['§'].value += 1;\nconst sound = {{ gain: 2 }}; sound.gain = 3;"
        )
    };
    renames("gain", &[("a.js", &script("§: { value: 1 }"))]);
    renames("gain", &[("a.js", &script("'§': gain"))]);
    let short = game(&[("a.js", &script("gain").replace('§', "gain"))]).renamed("fresh");
    assert!(
        short[0].contains("uniforms: { fresh: gain }"),
        "{}",
        short[0]
    );
    game(&[(
        "a.js",
        &script("gain, fresh: { value: 2 }").replace('§', "gain"),
    )])
    .refuses("fresh", "already");
    renames(
        "TAPS",
        &[(
            "a.js",
            "import * as THREE from 'three';\nnew THREE.ShaderMaterial({ defines: { §: 2 }, fragmentShader: `\n#ifndef §\n#define ‸§ 1\n#endif\nvoid main() { gl_FragColor = vec4(§); }` });",
        )],
    );
}

#[test]
fn a_field_that_the_game_names_is_kept() {
    let shader = "struct Lamp { float ‸reach; }; extern Lamp lamp; vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c * lamp.reach; }";
    game(&[
        (
            "g/main.lua",
            "s = love.graphics.newShader('a.glsl')\ns:send('lamp.reach', 1)",
        ),
        ("g/a.glsl", shader),
    ])
    .refuses("fresh", "main.lua:2");
}

#[test]
fn what_only_looks_like_a_setter_is_never_edited() {
    let own = LOVE.replace('§', "gain");
    let script = "s = love.graphics.newShader('a.glsl')\ns:send('§', 1)";
    let socket = ("g/net.lua", "udp:send('gain')");
    let main = script.replace('§', "gain");
    game(&[("g/main.lua", &main), ("g/a.glsl", &own), socket]).refuses("fresh", "net.lua:1");
    let unrelated = ("g/words.lua", "print('gain')");
    renames(
        "gain",
        &[("g/main.lua", script), ("g/a.glsl", LOVE), unrelated],
    );

    let page = |rest: &str| {
        format!(
            "import * as THREE from 'three';\nconst m = new THREE.ShaderMaterial({{ uniforms: {{ §: {{ value: 1 }} }},\n\
            fragmentShader: `uniform float ‸§; void main() {{ gl_FragColor = vec4(§); }}` }});\n{rest}"
        )
    };
    for rest in [
        "form.gain.value = 2;",
        "useControls({ gain: { value: 1 } });",
    ] {
        game(&[("a.js", &page(rest).replace('§', "gain"))]).refuses("fresh", "a.js:4");
    }
    let others = "const u = m.uniforms; gsap.to(u.§, {});\nconst tag = <primitive object={m} uniforms-§-value={2} />;";
    renames("gain", &[("a.jsx", &page(others))]);
}

#[test]
fn a_setter_that_cannot_be_followed_stops_a_rename() {
    let shader = (
        "g/a.gdshader",
        "shader_type canvas_item; uniform float ‸gain;",
    );
    let with = |other| game(&[("g/project.godot", ""), shader, other]);
    let script = "const P = &\"gain\"\nfunc _ready():\n\tmaterial.set_shader_parameter(P, 1)";
    with(("g/player.gd", script)).refuses("fresh", "player.gd:1");
    with(("g/a.material", "RSCC")).refuses("fresh", "a.material");
    with(("g/a.res", "RSRC shader_parameter/gain\0")).refuses("fresh", "a.res");
    assert!(with(("g/a.res", "RSRC")).renamed("fresh")[1].contains("fresh"));

    let script =
        "s = love.graphics.newShader('a.glsl')\ns:send('gain', 1)\ns:send('ga' .. 'in', 2)";
    game(&[
        ("g/main.lua", script),
        ("g/a.glsl", &LOVE.replace('§', "gain")),
    ])
    .refuses("fresh", "main.lua:3");
}

const GODOT: &str = "shader_type canvas_item; uniform float ‸§;";

#[test]
fn a_godot_script_that_serves_two_shaders_stops_a_rename() {
    let scene = "[gd_scene format=3]\n[ext_resource type=\"Shader\" path=\"res://b.gdshader\" id=\"1\"]\n\
        [ext_resource type=\"Script\" path=\"res://node.gd\" id=\"2\"]\n\
        [sub_resource type=\"ShaderMaterial\" id=\"m\"]\nshader = ExtResource(\"1\")\n\
        [node name=\"A\" type=\"Sprite2D\"]\nmaterial = SubResource(\"m\")\nscript = ExtResource(\"2\")\n";
    let own = GODOT.replace('§', "gain");
    let with = |rest: &str, heir: &str| {
        let script = format!(
            "class_name Fade\nfunc _ready(): material.set_shader_parameter(\"gain\", 1.0)\n{rest}"
        );
        game(&[
            ("g/project.godot", "config_version=5"),
            ("g/a.gdshader", &own),
            ("g/b.gdshader", &own.replace('‸', "")),
            ("g/b.tscn", scene),
            ("g/node.gd", &script),
            ("g/heir.gd", heir),
        ])
    };
    assert!(!with("", "extends Node").renamed("fresh")[4].contains("fresh"));
    with("func hit(other): material.shader = other", "").refuses("fresh", "node.gd:2");
    with("", "extends Fade").refuses("fresh", "node.gd:2");
    with("", "extends \"res://node.gd\"").refuses("fresh", "node.gd:2");
}

#[test]
fn a_name_that_godot_works_out_stops_a_rename_only_if_it_may_be_ours() {
    let own = GODOT.replace('§', "gain1");
    let with = |script: &str, scene: &str| {
        game(&[
            ("g/project.godot", ""),
            ("g/a.gdshader", &own),
            ("g/node.gd", script),
            ("g/a.tscn", scene),
        ])
    };
    for script in [
        "material.set_shader_parameter(\"gain%d\" % i, 1.0)",
        "material.set_shader_parameter(&\"ga\" + rest, 1.0)",
        "tween.tween_property(material, \"shader_parameter/gain%d\" % i, 1.0, 2.0)",
        "for key in {gain1 = 1.0}: material.set_shader_parameter(key, 1.0)",
    ] {
        with(script, "").refuses("fresh", "node.gd:1");
        let other = with(&script.replace("ga", "pa"), "");
        assert!(other.renamed("fresh")[1].contains("fresh"), "{script}");
    }
    let exported = "material.set_shader_parameter(chosen, 1.0)";
    with(exported, "chosen = \"gain1\"").refuses("fresh", "node.gd:1");
}

#[test]
fn a_scenes_built_in_script_is_renamed_in() {
    let scene = r#"[gd_scene format=3]
[sub_resource type="GDScript" id="s"]
script/source = "extends Sprite2D
func _ready(): material.set_shader_parameter(\"§\", 1.0)"
"#;
    let files = [
        ("g/project.godot", ""),
        ("g/a.gdshader", GODOT),
        ("g/a.tscn", scene),
    ];
    renames("gain", &files);
}
