//! Checking a folder, and shaders in Lua strings.

use super::{assert_finds, findings, love};
use crate::support::Folder;

const MAIN: &str = "\u{feff}local count = 2 -- [[ vec4 effect( is only a comment ]]
local dim = love.graphics.newShader[[extern float level = 0.5;
  vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return c * level; }]]
local bright = love.graphics.newShader([=[
  vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) {
    return c * 2;
  }
]=])
local made = ([[vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return c * %f; }]]):format(count)
";

#[test]
fn a_games_shaders_are_each_found_once() {
    let folder = Folder::with("game/main.lua", MAIN);
    let faulty = love("", "return colour * 2;");
    for hidden in [
        "game/.git/a.glsl",
        "game/node_modules/a/a.glsl",
        "game/notes.txt",
    ] {
        folder.write(hidden, &faulty);
    }
    folder.write(
        "game/fx/glow.glsl",
        love("#include \"tools.glsl\"\n", "return twice(colour);"),
    );
    folder.write("game/fx/tools.glsl", "vec4 twice(vec4 c) { return c * 2; }");
    folder.write(
        "game/sh/sh.vsh",
        "attribute vec3 in_Position; void main() { gl_Position = vec4(in_Position, 1.0) * 1; }",
    );
    folder.write(
        "game/sh/sh.fsh",
        "void main() { gl_FragColor = vec4(1.0); }",
    );
    folder.write(
        "game/hlsl/h.fsh",
        "float4 main(float4 p : SV_POSITION) : SV_TARGET { return p; }",
    );
    folder.write(
        "game/scene/scene.toml",
        "format = 1\n[shaders.s]\nfile = 's.fsh'\ndefines.GREY = 0.5\n[[draw]]\ncover = true\nshader = 's'",
    );
    folder.write(
        "game/scene/s.fsh",
        "void main() { gl_FragColor = vec4(GREY); }",
    );
    let script = "export const Glow = {\nfragmentShader: `void main() { float filter = 1.0; gl_FragColor = vec4(filter); }`\n};";
    folder.write("game/web/glow.js", script);
    let all = findings(&folder, "game");
    let brief = |each: &serde_json::Value| {
        let file = each["file"].as_str().unwrap_or_default().replace('\\', "/");
        format!(
            "{} {} {file}:{}",
            each["severity"], each["code"], each["line"]
        )
        .replace('"', "")
    };
    let expected = [
        // `.git`, `node_modules` and `notes.txt`.
        "note not-checked :null",
        "note not-checked :null",
        "note not-checked :null",
        "warning uniform-initialiser game/main.lua:2",
        "warning implicit-conversion game/main.lua:6",
        "note not-checked game/main.lua:9",
        "error reserved-word game/web/glow.js:2",
        "warning implicit-conversion game/fx/tools.glsl:1",
        "note not-checked :null",
        "error implicit-conversion game/sh/sh.vsh:1",
    ];
    assert_eq!(Vec::from_iter(all.iter().map(brief)), expected, "{all:#?}");
    folder
        .run("check game --size 4x4")
        .fails(1, &["checked: 6 shaders"]);
}

#[test]
fn lua_strings_are_repaired_in_place_though_their_lines_move() {
    let expected = MAIN.replace("c * 2;", "c * 2.0;").replace(
        "extern float level = 0.5;",
        "\n#ifdef GL_ES\nextern float level; // the game must call shader:send(\"level\", 0.5)\n\
         #else\nextern float level = 0.5;\n#endif",
    );
    for inputs in ["main.lua", "main.lua:2 main.lua:5"] {
        let folder = Folder::with("main.lua", MAIN);
        findings(&folder, &format!("{inputs} --fix"));
        assert_eq!(
            String::from_utf8(folder.read("main.lua")).unwrap(),
            expected
        );
    }
}

#[test]
fn a_line_picks_one_shader_of_a_lua_file() {
    let folder = Folder::with("main.lua", MAIN);
    assert_finds(&folder, "main.lua:7", &["warning implicit-conversion 6"]);
    assert_finds(&folder, "main.lua:9", &["error not-a-shader 9"]);
    folder
        .run("check main.lua:99")
        .fails(1, &["no shader at line 99", "main.lua:4"]);
}

#[test]
fn a_folder_without_shaders_is_an_error() {
    let folder = Folder::with("game/main.lua", "print('hello')");
    folder.run("check game").fails(1, &["game", "no shader"]);
}

#[test]
fn a_string_with_escapes_is_checked_but_not_rewritten() {
    let script =
        r#"const Glow = { fragmentShader: "void main() {\ngl_FragColor = vec4(1.0) * 2; }" };"#;
    let folder = Folder::with("glow.js", script);
    let all = findings(&folder, "glow.js --fix");
    assert_eq!((&all[0]["fixable"], all.len()), (&false.into(), 1));
    assert!(all[0]["help"].to_string().contains("`2.0`"));
    assert_eq!(folder.read("glow.js"), script.as_bytes());
}
