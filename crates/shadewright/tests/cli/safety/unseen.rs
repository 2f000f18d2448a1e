//! Every shader is checked, or named as not checked.

use serde_json::Value;

use crate::support::{Folder, toy};

const GOOD: &str = "varying vec2 v_vTexcoord;
void main() { gl_FragColor = vec4(v_vTexcoord, 0.0, 1.0); }";

const DREI: &str = "import { shaderMaterial } from '@react-three/drei' // a comment
export const Ramp = shaderMaterial({ uLevel: 0.5, uInk: new THREE.Color(1, 0, 0) },
  `varying vec2 vUv; void main(){ vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.); }`,
  `uniform float uLevel; uniform vec3 uInk; varying vec2 vUv; // a comment
  void main(){ gl_FragColor = vec4(uInk * step(vUv.y, uLevel), 1.); }`)";

const TAG: &str = "const fragmentShader = `uniform float uLevel; varying vec2 vUv;
void main() { gl_FragColor = vec4(step(vUv.y, uLevel), 0.0, 0.0, 1.0); }`
export default function Tide() {
  const uniforms = useMemo(() => ({ uLevel: { value: 0.5 } }), [])
  return <mesh><shaderMaterial uniforms={uniforms} fragmentShader={fragmentShader} /></mesh>
}";

const MATERIAL: &str = r#"[gd_resource type="ShaderMaterial" format=3]
; a comment
[sub_resource type="Shader" id="a"]
code = "shader_type canvas_item; // a comment
uniform float level;
void fragment() { COLOR = vec4(step(level, UV.y), 0.0, 0.0, 1.0); }
"

[resource]
shader = SubResource("a")
shader_parameter/level = 0.5
"#;

const LUA: &str = "-- a comment
tide = love.graphics.newShader[[ // a comment
vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return vec4(step(0.5, uv.y), 0.0, 0.0, 1.0); }]]";

const LEVEL: &str = r#"[gd_scene format=3]
[sub_resource type="Shader" id="S1"]
code = "shader_type canvas_item; void fragment() { COLOR = vec4(UV, 0.0, 1.0); }"
[sub_resource type="ShaderMaterial" id="M1"]
shader = SubResource("S1")
[sub_resource type="Shader" id="S2"]
code = "shader_type canvas_item; void fragment() { COLOR = nope; }"
[sub_resource type="ShaderMaterial" id="M2"]
shader = SubResource("S2")
"#;

fn shadertoy_list(bodies: [&str; 2]) -> String {
    let shader = |body| {
        let pass = serde_json::json!({ "type": "image", "name": "Image", "code": toy(body) });
        serde_json::json!({ "info": { "name": "Sea" }, "renderpass": [pass] })
    };
    Value::from_iter(bodies.map(shader)).to_string()
}

fn findings(folder: &Folder, input: &str) -> Vec<Value> {
    let outcome = folder.run(&format!("check {input} --size 4x4 --format json"));
    outcome.json().as_array().unwrap().clone()
}

/// Each error as its file and line, and each `not-checked` as its text.
fn errors_and_left_out(folder: &Folder, input: &str) -> [Vec<String>; 2] {
    let all = findings(folder, input);
    let errors = all.iter().filter(|each| each["severity"] == "error");
    let left_out = all.iter().filter(|each| each["code"] == "not-checked");
    let text = |value: &Value| value.as_str().unwrap().replace('\\', "/");
    let errors = errors.map(|each| format!("{}:{}", text(&each["file"]), each["line"]));
    let mut both = [
        errors.collect(),
        Vec::from_iter(left_out.map(|each| text(&each["message"]))),
    ];
    both.iter_mut().for_each(|list| list.sort());
    both
}

#[track_caller]
fn assert_red_below_black(folder: &Folder, input: &str) {
    let picture = folder.render(&format!("{input} --size 8x8"));
    let pixels = [1, 6].map(|y| picture.get_pixel(4, y).0);
    assert_eq!(pixels, [[0, 0, 0, 255], [255, 0, 0, 255]], "{input}");
}

#[test]
fn every_material_of_every_kind_of_file_is_checked() {
    let folder = Folder::with("skipped/good.fsh", GOOD);
    folder.write("skipped/Broken.jsx", DREI.replace("uInk * ", "nope * "));
    folder.write("skipped/broken.tres", MATERIAL.replace("UV.y", "nope"));
    folder.write("skipped/level.tscn", LEVEL);
    folder.write(
        "skipped/two.json",
        shadertoy_list(["colour = vec4(1);", "colour = nope;"]),
    );
    folder.write(
        "skipped/grade.glsl",
        "vec4 grade(Image tex, vec2 uv) { return Texel(tex, uv); }",
    );
    // Longer than a shader's own text may be.
    let padding = format!("// {}\n", "long ".repeat(2 << 20));
    folder.write("skipped/long.js", padding + &TAG.replace("vUv.y", "nope"));
    let [errors, left_out] = errors_and_left_out(&folder, "skipped");
    let expected = [
        "Broken.jsx:5",
        "broken.tres:6",
        "level.tscn:7",
        "long.js:3",
        "two.json:#2 (Image):2",
    ];
    assert_eq!(errors, expected.map(|place| format!("skipped/{place}")));
    assert!(
        matches!(&left_out[..], [only] if only.starts_with("skipped/grade.glsl has no entry point"))
    );
}

#[test]
fn whatever_is_left_out_is_named() {
    let folder = Folder::with("game/good.fsh", GOOD);
    let left = [
        (".backup/a.fsh", GOOD, "game/.backup is a hidden folder"),
        (".old.fsh", GOOD, "game/.old.fsh is a hidden file"),
        ("a.comp", "", "game/a.comp is a compute"),
        (
            "b.glsl",
            "layout(local_size_x = 1) in; void main() {}",
            "game/b.glsl is a compute",
        ),
        ("c.frag", "\n", "game/c.frag is empty"),
        (
            "d.js",
            "x = { fragmentShader: ",
            "game/d.js has a syntax error",
        ),
        ("e.lua", "newShader(", "game/e.lua has a syntax error"),
        (
            "f.vue",
            &format!("<script>{GOOD}</script>"),
            "game/f.vue is of a kind that is not searched",
        ),
        (
            "node_modules/a/a.glsl",
            GOOD,
            "game/node_modules is a folder of packages",
        ),
    ];
    for (name, text, _) in left {
        folder.write(&format!("game/{name}"), text);
    }
    for (name, text) in [
        (".git/HEAD", "main"),
        ("notes.txt", "a shader"),
        ("data.json", "{"),
        ("a.js", "}"),
    ] {
        folder.write(&format!("game/{name}"), text);
    }
    let [errors, left_out] = errors_and_left_out(&folder, "game");
    assert_eq!(
        (errors.len(), left_out.len()),
        (0, left.len()),
        "{errors:?} {left_out:#?}"
    );
    for (found, (.., start)) in left_out.iter().zip(left) {
        assert!(found.starts_with(start), "{found}");
    }
}

#[test]
fn an_entry_point_may_come_from_an_include_or_a_macro() {
    let folder = Folder::with(
        "game/body.inc",
        "void main() { gl_FragColor = vec4(1.0) * GAIN; }",
    );
    folder.write(
        "game/a.frag",
        "#version 100\nprecision highp float;\n#define GAIN 1.\n#include \"body.inc\"",
    );
    folder.write(
        "game/b.frag",
        "#define START main\nvoid START() { gl_FragColor = vec4(1.0) * 2; }",
    );
    let all = findings(&folder, "game");
    assert!(
        all.iter().all(|each| each["code"] != "not-checked"),
        "{all:#?}"
    );
    assert!(
        all.iter().any(|each| each["code"] == "implicit-conversion"),
        "{all:#?}"
    );
    assert_eq!(
        folder
            .run("list game --format json")
            .json()
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[cfg(unix)]
#[test]
fn a_link_that_goes_round_is_named_and_not_followed() {
    let folder = Folder::with("game/good.fsh", GOOD);
    std::os::unix::fs::symlink(".", folder.path("game/again")).unwrap();
    let [_, left_out] = errors_and_left_out(&folder, "game");
    assert_eq!(
        left_out,
        ["game/again is a link to a folder, so it was not checked"]
    );
}

#[test]
fn a_godot_shader_has_no_partner_stage() {
    let godot =
        |colour| format!("shader_type canvas_item;\nvoid fragment() {{ COLOR = {colour}; }}");
    for extension in ["gdshader", "shader"] {
        let folder = Folder::new();
        for (name, colour) in [
            ("sway_vertex", "vec4(1.0, 0.0, 0.0, 1.0)"),
            ("sway_fragment", "vec4(0.0, 0.0, 1.0, 1.0)"),
            ("broken_vertex", "vec4(UV.x * 2, 0.0, 0.0, 1.0)"),
            ("broken_fragment", "vec4(1.0)"),
        ] {
            folder.write(&format!("partner/{name}.{extension}"), godot(colour));
        }
        let picture = folder.render(&format!("partner/sway_vertex.{extension} --size 2x2"));
        assert_eq!(picture.get_pixel(0, 0).0, [255, 0, 0, 255]);
        let [errors, _] = errors_and_left_out(&folder, "partner");
        assert_eq!(errors, [format!("partner/broken_vertex.{extension}:2")]);
    }
}

#[test]
fn a_material_draws_with_its_own_shader_whatever_ends_its_lines() {
    for (name, text, good, line) in [
        ("Drei.jsx", DREI, "vUv.y", 5),
        ("Tag.jsx", TAG, "vUv.y", 2),
        ("tag.js", TAG, "vUv.y", 2),
        ("tide.tres", MATERIAL, "UV.y", 6),
        ("main.lua", LUA, "uv.y", 3),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let text = text.replace('\n', ending);
            let folder = Folder::with(name, &text);
            assert_red_below_black(&folder, name);
            folder.write(name, text.replace(good, "nope"));
            assert_eq!(
                errors_and_left_out(&folder, ".")[0],
                [format!("{name}:{line}")]
            );
        }
    }
}

#[test]
fn a_material_whose_shader_is_unknown_is_refused() {
    let script = "export const A = ({ fragmentShader }) => <shaderMaterial fragmentShader={fragmentShader} />";
    let folder = Folder::with("A.jsx", script);
    folder
        .run("render A.jsx")
        .fails(1, &["A.jsx:1", "without running the script"]);
}

#[test]
fn every_input_that_list_prints_opens() {
    let folder = Folder::with("game/shaders/sh_a/sh_a.fsh", GOOD);
    folder.write(
        "game/shaders/sh_a/sh_a.vsh",
        "attribute vec3 in_Position; varying vec2 v_vTexcoord;
        void main() { v_vTexcoord = in_Position.xy; gl_Position = vec4(in_Position, 1.0); }",
    );
    folder.write("game/My.yyp", "{}");
    folder.write("game/level.tscn", LEVEL.replace("nope", "vec4(1.0)"));
    folder.write(
        "game/main.lua",
        format!("{LUA}\n{}", LUA.replace("tide", "ebb")),
    );
    folder.write("game/rock.gdshader", "shader_type spatial;");
    folder.write("game/two.json", shadertoy_list(["colour = vec4(1);"; 2]));
    folder.write("game/web/Drei.jsx", DREI);
    let listed = folder
        .run("list game/My.yyp --format json")
        .succeeds()
        .json();
    let brief = |each: &Value| {
        let fields = ["input", "name", "engine", "file", "line"].map(|key| each[key].to_string());
        fields
            .join(" ")
            .replace('"', "")
            .replace("\\\\", "/")
            .replace("game/", "")
    };
    let expected = [
        "level.tscn:4 M1 godot level.tscn 4",
        "level.tscn:8 M2 godot level.tscn 8",
        "main.lua:2 tide love main.lua 2",
        "main.lua:5 ebb love main.lua 5",
        "rock.gdshader rock godot rock.gdshader 1",
        "shaders/sh_a/sh_a.fsh sh_a gamemaker shaders/sh_a/sh_a.fsh 1",
        "two.json:#1 Sea shadertoy two.json 1",
        "two.json:#2 Sea shadertoy two.json 1",
        "web/Drei.jsx Ramp three web/Drei.jsx 2",
    ];
    let listed = listed.as_array().unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(brief)), expected);
    for each in listed {
        let run = |command| folder.run(&format!("{command} {}", each["input"].as_str().unwrap()));
        match each["unsupported"].as_str() {
            Some(reason) => _ = run("info").fails(1, &[reason, "spatial"]),
            None => ["info", "check", "test --update", "test"]
                .into_iter()
                .for_each(|it| _ = run(it).succeeds()),
        }
    }
    folder.run("list nowhere").fails(1, &["nowhere"]);
}
