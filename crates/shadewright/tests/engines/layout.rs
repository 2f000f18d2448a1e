//! Finding a shader's files.

use crate::*;

const FRAGMENT: &str = "varying vec4 paint; void main() { gl_FragColor = paint; }";
const VERTEX: &str = "attribute vec4 a_position; varying vec4 paint;
    void main() { paint = vec4(0.0, 0.0, 1.0, 1.0); gl_Position = a_position; }";

#[test]
fn either_stage_finds_its_partner() {
    for [fragment, vertex] in [
        ["a.frag", "a.vert"],
        ["A.FS", "a.Vs"],
        ["SkyPS.glsl", "SkyVS.glsl"],
        ["a.glsl", "a.vert"],
    ] {
        for input in [fragment, vertex] {
            let project = Project::of(&[(fragment, FRAGMENT), (vertex, VERTEX)]).at(input);
            assert_eq!(project.corner(), BLUE, "{input}");
        }
    }
}

#[test]
fn a_named_vertex_stage_beats_the_partner() {
    let project = Project::of(&[
        ("a.frag", FRAGMENT),
        ("a.vert", "broken"),
        ("other.vert", VERTEX),
    ]);
    assert_eq!(
        project.pixel(small().vertex(project.path("other.vert")), 0, 0),
        BLUE
    );
}

#[test]
fn includes_are_beside_their_file_or_in_a_given_folder() {
    let project = Project::of(&[
        (
            "src/a.frag",
            "#include \"../lib/b.glsl\"\nvoid main() { gl_FragColor = RED; }",
        ),
        ("lib/b.glsl", "#include \"c.glsl\"\n#include <d.glsl>"),
        ("lib/c.glsl", "#define ONE 1.0"),
        ("far/d.glsl", "#define RED vec4(ONE, 0.0, 0.0, ONE)"),
    ]);
    assert_eq!(
        project.pixel(small().include_dir(project.path("far")), 0, 0),
        RED
    );
    assert_says(project.error(small()), "-I");
}

#[test]
fn what_is_not_a_shader_is_named_for_what_it_is() {
    for (name, text, words) in [
        ("a.frag", " \n", "is empty"),
        ("a.png", "\u{1}PNG\0\0", "not a text file"),
        (
            "a.gdshader",
            "shader_type spatial;\nvoid fragment() {}",
            "Godot's `spatial`",
        ),
        (
            "a.fsh",
            "float4 main(float2 uv : TEXCOORD0) : SV_TARGET { return 0; }",
            "HLSL",
        ),
        ("a.lua", "print('hello')", "no string with"),
        (
            "a.lua",
            "s = head .. [[ vec4 effect(vec4 c) {} ]]",
            "put together while the game runs",
        ),
        (
            "a.lua",
            "s = table.concat({ [[ vec4 effect(vec4 c) { ]], '}' })",
            "put together while the game runs",
        ),
    ] {
        assert_says(shader(name, text).error(small()), words);
    }
    assert_says(
        shader("sh/a.txt", "").at("sh").error(small()),
        "a folder with no shader",
    );
}

#[test]
fn a_lua_string_is_followed_through_its_variable() {
    let body = "local body = [[ vec4 effect(vec4 c, Image i, vec2 t, vec2 p) { return vec4(1, 0, 0, 1); } ]]";
    for reworked in [
        "newShader(common .. body)",
        "newShader((body:gsub('A', 'B')))",
        "newShader(string.format(body .. '%s', head))",
        "newShader(table.concat({ head, body }))",
    ] {
        let project = shader("a.lua", &format!("{body}\n{reworked}"));
        assert_says(project.error(small()), "put together while the game runs");
    }
    for whole in [
        "newShader(body) -- not head .. body",
        "print(nobody .. 'body .. x')",
        "body = 'Hello, '\nprint(body .. name)",
    ] {
        let project = shader("a.lua", &format!("{body}\n{whole}"));
        assert_eq!(project.pixel(small(), 0, 0), RED, "{whole}");
    }
}

#[test]
fn comments_do_not_decide_the_engine() {
    let text = "// from mainImage(), with gm_BaseTexture\n/* vec4 effect( */ void main() { gl_FragColor = vec4(1.0); }";
    assert_eq!(shader("a.glsl", text).engine(), "glsl");
}
