//! Shaders inside scripts and resources.

use crate::support::{EFFECT, file, game, renames};

const LUA: &str = "-- 🦊\r\nlocal head = 'extern number §;\\n'\r\nlocal s = love.graphics.newShader(head .. \"vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {\\n\\t\\z\n   /* \\\"é\\\" */ return c * ‸§ * ¶;\\n}\")\r\n";
const JS: &str = "\u{feff}// 🦊\nconst m = { fragmentShader: ['uniform float §;', \"/* \\u{1f98a} */ void main() {\\n\\\n\\tgl_FragColor = vec4(‸§ * ¶);\", '}'].join('\\n') };";
const TEMPLATE: &str = "const n: number = 2;\r\nconst m = { fragmentShader: `\r\nuniform float §;\r\nvoid main() {\r\n  gl_FragColor = vec4(float(${n}) * ‸§ * ¶);\r\n}` };";
const PAGE: &str = "<p>🦊</p><script id=\"f\" type=\"x-shader/x-fragment\">\nuniform float §;\nvoid main() { gl_FragColor = vec4(‸§ * ¶); }</script>\n<script>new THREE.ShaderMaterial({ fragmentShader: document.getElementById('f').textContent });</script>";
const RESOURCE: &str = "[gd_resource type=\"ShaderMaterial\" format=3]\n\n[sub_resource type=\"Shader\" id=\"a\"]\ncode = \"shader_type canvas_item;\n// \\\"🦊\\\" \\\\ \nuniform float §;\nvoid fragment() { COLOR = vec4(‸§ * ¶); }\n\"\n\n[resource]\nshader = SubResource(\"a\")\nshader_parameter/§ = 2.0\n";
const SCENE: &str = "format = 1\n[shaders.a]\nengine = \"glsl\"\ncode = '''\nuniform float §;\nvoid main() { gl_FragColor = vec4(‸§ * ¶); }'''\nset = { § = 2 }\n[[draw]]\ncover = true\nshader = \"a\"\n";

#[test]
fn places_are_right_past_escapes_and_joins() {
    for (path, text) in [
        ("a.lua", LUA),
        ("a.js", JS),
        ("a.ts", TEMPLATE),
        ("a.html", PAGE),
        ("a.tres", RESOURCE),
        ("a.toml", SCENE),
    ] {
        let with = |last| file(path, &text.replace('§', "gain").replace('¶', last));
        assert_eq!(with("lost").errors(), ["error undeclared lost"], "{path}");
        let editor = with("2.0");
        assert_eq!(editor.errors(), [""; 0], "{path}");
        assert_eq!(
            editor.document.hover(editor.at).unwrap().range,
            editor.at..editor.at + 4,
            "{path}"
        );
        assert_eq!(
            editor.document.definition(editor.at)[0].range.start,
            editor.document.text().find("gain").unwrap()
        );
        assert_eq!(
            editor.text(&editor.document.expression_at(editor.at).unwrap().range),
            "gain"
        );
        // A scene's own keys have hovers.
        assert_eq!(editor.document.hover(1).is_some(), path == "a.toml");
        assert!(editor.document.input_at(editor.at).is_some(), "{path}");
        editor.offers("gain mix");
        renames("gain", &[(path, &text.replace('¶', "2.0"))]);
    }
}

#[test]
fn a_text_that_the_game_fills_in_is_helped_but_not_judged() {
    let lua = format!(
        "s = love.graphics.newShader(string.format([[{EFFECT} {{ float a = %f; return ‸ }}]], x))"
    );
    let script = "m = { fragmentShader: `uniform float a; ${more()} void main() { lost(); ‸ }` };";
    for editor in [file("a.lua", &lua), file("a.js", script)] {
        assert_eq!(editor.errors(), [""; 0]);
        editor.offers("a mix");
    }
}

#[test]
fn a_string_is_read_with_the_material_of_another_script() {
    let user = "import { vertex, fragment } from './texts.js'; new THREE.ShaderMaterial({ vertexShader: vertex, fragmentShader: fragment });";
    let texts = "export const vertex = `varying float §; void main() { § = uv.x; gl_Position = vec4(position, 1.0); }`;
        export const fragment = `varying float ‸§; void main() { gl_FragColor = vec4(§); }`;";
    renames(
        "v",
        &[
            ("g/package.json", "{}"),
            ("g/a.js", user),
            ("g/texts.js", texts),
        ],
    );
    let broken = texts.replace('§', "v").replace("uv.x", "lost");
    assert_eq!(
        game(&[
            ("g/package.json", "{}"),
            ("g/a.js", user),
            ("g/texts.js", &broken)
        ])
        .errors(),
        ["error undeclared lost"]
    );
}

#[test]
fn a_file_that_a_script_joins_to_another_sees_its_names() {
    let script = "import noise from './noise.glsl'; import main from './main.frag'; new THREE.ShaderMaterial({ fragmentShader: noise + main });";
    let files = [
        ("g/package.json", "{}"),
        ("g/a.js", script),
        ("g/noise.glsl", "float §() { return 0.5; }\n"),
        ("g/main.frag", "void main() { gl_FragColor = vec4(‸§()); }"),
    ];
    renames("noise", &files);
}
