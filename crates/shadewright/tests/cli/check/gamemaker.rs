//! What GameMaker's Windows build cannot do. GameMaker cannot run here, so these rest on its reports.

use super::assert_finds;
use crate::support::Folder;

/// Its first line is `head`, and `place` is added to the position.
fn vertex(head: &str, place: &str) -> String {
    format!(
        "{head}
        attribute vec3 in_Position; attribute vec2 in_TextureCoord; varying vec2 uv;
        void main() {{
            gl_Position = gm_Matrices[4] * vec4(in_Position + {place}, 1.0);
            uv = in_TextureCoord;
        }}"
    )
}

/// Its first line is `head`, and `body` starts on the third.
fn pair(vertex: String, head: &str, body: &str) -> Folder {
    let fragment = format!(
        "{head}\nvarying vec2 uv; void main() {{ vec4 sum = texture2D(gm_BaseTexture, uv);\n{body}\ngl_FragColor = sum; }}"
    );
    let folder = Folder::with("a.fsh", fragment);
    folder.write("a.vsh", vertex);
    folder
}

fn fragment(head: &str, body: &str) -> Folder {
    pair(vertex("", "0.0"), head, body)
}

#[test]
fn a_structs_fields_cannot_be_set() {
    let lamp = "struct Lamp { vec2 at; vec3 glow; };";
    let folder = fragment(
        &format!("{lamp} uniform Lamp lamps[2];"),
        "sum.rgb *= lamps[1].glow;",
    );
    assert!(assert_finds(&folder, "a.fsh", &["warning struct-uniform 1"]).contains("`lamps_at`"));
    let local = fragment(lamp, "Lamp own = Lamp(uv, sum.rgb); sum.rgb = own.glow;");
    assert_finds(&local, "a.fsh", &[]);
}

#[test]
fn a_uniform_of_both_stages_reaches_only_one() {
    let gust = "uniform highp float gust;";
    let both = pair(vertex(gust, "gust"), gust, "sum *= gust;");
    assert_finds(&both, "a.fsh", &["warning shared-uniform 1"]);
    let unread = pair(vertex(gust, "0.0"), gust, "sum *= gust;");
    assert!(
        !unread
            .run("check a.fsh --size 4x4")
            .stderr
            .contains("shared-uniform")
    );
}

#[test]
fn a_vertex_stage_gets_no_texture() {
    let stage = vertex(
        "uniform sampler2D heights;",
        "texture2D(heights, in_TextureCoord).r",
    );
    assert_finds(
        &pair(stage, "", ""),
        "a.fsh --target desktop",
        &["warning vertex-texture 1", "note device-limit 1"],
    );
}

#[test]
fn there_are_eight_texture_stages() {
    for (others, expected) in [(7, 0), (8, 1)] {
        let all = |line: fn(usize) -> String| (0..others).map(line).collect::<String>();
        let head = all(|at| format!("uniform sampler2D s{at}; "));
        let folder = fragment(&head, &all(|at| format!("sum *= texture2D(s{at}, uv);")));
        let said = folder.run("check a.fsh --size 4x4").stderr;
        assert_eq!(
            said.matches("warning[texture-stages]").count(),
            expected,
            "{said}"
        );
    }
}

#[test]
fn only_a_mesh_has_normals() {
    let folder = pair(vertex("attribute vec3 in_Normal;", "in_Normal"), "", "");
    assert_finds(&folder, "a.fsh", &[]);
    for (draw, expected) in [
        ("sprite = 'white'", &["warning sprite-attribute 1"][..]),
        ("circle = 4", &["warning sprite-attribute 1"]),
        ("mesh = 'cube'", &[]),
    ] {
        folder.write(
            "s.toml",
            format!("format = 1\n[[draw]]\nshader = 'a.fsh'\n{draw}"),
        );
        assert_finds(&folder, "s.toml", expected);
    }
}

#[test]
fn a_long_loop_that_a_texture_ends_may_not_unroll() {
    let read = "sum += texture2D(gm_BaseTexture, uv + float(i) * 0.002);";
    for (test, body, warns) in [
        (
            "i < 4096",
            format!("{read} if (sum.a > 8.0 || i > 40) break;"),
            true,
        ),
        (
            "i >= 0",
            format!("{read} if (sum.a > 8.0 || i > 40) break;"),
            true,
        ),
        (
            "i < 2 * TAPS",
            format!("{read} if (sum.a > 8.0) break;"),
            false,
        ),
        ("i < 4096", format!("{read} if (i > TAPS) break;"), false),
        (
            "i < 4096",
            "sum += 1.0; if (sum.a > 8.0) break;".into(),
            false,
        ),
    ] {
        let body = format!("for (int i = 0; {test}; i++) {{ {body} }}");
        let expected = ["warning long-texture-loop 3"];
        let folder = fragment("const int TAPS = 32;", &body);
        assert_finds(&folder, "a.fsh", &expected[..warns.into()]);
    }
}
