//! GameMaker projects, and texture pages.

use super::{png, warnings};
use crate::support::{Folder, assert_near};

const SHADER: &str = "shaders/sh/sh.fsh";
const DRAW: &str = "objects/o/Draw_0.gml";
const HEAD: &str = "varying vec2 v_vTexcoord; varying vec4 v_vColour;";

/// `spr_hero` has a red frame and a green one. `spr_ramp`, which is blue, has a page of its own.
fn project(shader: &str, draw: &str) -> Folder {
    let assets = [
        "objects/o/o",
        "shaders/sh/sh",
        "sprites/spr_hero/spr_hero",
        "sprites/spr_ramp/spr_ramp",
    ];
    let listed = String::from_iter(assets.map(|it| format!(r#"{{"id":{{"path":"{it}.yy",}},}},"#)));
    let folder = Folder::with("game.yyp", format!(r#"{{"resources":[{listed}],}}"#));
    folder.write("objects/o/o.yy", r#"{"spriteId":{"name":"spr_hero",},}"#);
    for (name, frames, has_page) in [("spr_hero", &[0, 1][..], false), ("spr_ramp", &[2], true)] {
        for &channel in frames {
            let pixel = [0, 1, 2, 3].map(|at| if at == channel || at == 3 { 255 } else { 0 });
            folder.write(
                &format!("sprites/{name}/{channel}.png"),
                png(8, 4, |_, _| pixel),
            );
        }
        let frames = String::from_iter(frames.iter().map(|it| format!(r#"{{"name":"{it}",}},"#)));
        let sprite = format!(r#"{{"width":8,"height":4,"For3D":{has_page},"frames":[{frames}],}}"#);
        folder.write(&format!("sprites/{name}/{name}.yy"), sprite);
    }
    folder.write(SHADER, format!("{HEAD}\n{shader}"));
    folder.write(DRAW, format!("shader_set(sh);\n{draw}\nshader_reset();"));
    folder
}

#[test]
fn a_shader_is_drawn_on_its_sprite_with_its_values() {
    let folder = project(
        "uniform float k; uniform sampler2D ramp;
        void main() { gl_FragColor = v_vColour * mix(texture2D(gm_BaseTexture, v_vTexcoord), texture2D(ramp, vec2(0.5)), k); }",
        "shader_set_uniform_f(shader_get_uniform(sh, \"k\"), 0.2);
        texture_set_stage(shader_get_sampler_index(sh, \"ramp\"), sprite_get_texture(spr_ramp, 0));
        draw_sprite_ext(sprite_index, 1, x, y, 1, 1, 0, make_colour_rgb(255, 128, 255), 1);",
    );
    let picture = folder.render(SHADER);
    assert_eq!(picture.dimensions(), (8, 4));
    assert_near(picture[(3, 2)].0, [0, 102, 51, 255], 1);
    let named = folder.render("shaders/sh --image spr_hero --texture ramp=spr_hero:1");
    assert_near(named[(3, 2)].0, [204, 26, 0, 255], 1);
    let view =
        "format = 1\ninput = '../shaders/sh'\nimage = 'spr_hero'\ntextures.ramp = 'spr_hero:1'";
    folder.write("views/a.toml", view);
    assert_eq!(folder.render("views/a.toml"), named);
    let info = folder.run("info shaders/sh --format json").json();
    let uniforms = info["shaders"][0]["uniforms"].as_array().unwrap();
    let own = uniforms.iter().find(|it| it["name"] == "k").unwrap();
    assert_eq!((&own["origin"], &own["line"]), (&"game".into(), &2.into()));
    let misspelled = folder.run("render shaders/sh --image spr_heor -o a.png");
    misspelled.fails(1, &["did you mean `spr_hero`"]);
    std::fs::remove_file(folder.path("sprites/spr_hero/1.png")).unwrap();
    let missing = folder
        .run("render shaders/sh --size 4x4 -o a.png")
        .succeeds();
    assert!(missing.stderr.contains("1.png"), "{}", missing.stderr);
}

#[test]
fn a_page_moves_the_uvs_and_what_the_game_sends_of_them() {
    let bare = Folder::with(
        "a.fsh",
        format!(
            "{HEAD} void main() {{ gl_FragColor = vec4(v_vTexcoord, texture2D(gm_BaseTexture, v_vTexcoord).b, 1.0); }}"
        ),
    );
    bare.write("a.png", png(8, 4, |x, _| [0, 0, 30 * x as u8, 255]));
    assert_near(
        bare.render("a.fsh --image a.png")[(7, 3)].0,
        [239, 223, 210, 255],
        1,
    );
    assert_near(
        bare.render("a.fsh --image a.png --page")[(7, 3)].0,
        [3, 39, 210, 255],
        1,
    );
    let told = project(
        "uniform vec4 box; uniform float texel;
        void main() { gl_FragColor = vec4((v_vTexcoord - box.xy) / (box.zw - box.xy), texel / (box.z - box.x), 1.0); }",
        "var all = sprite_get_uvs(sprite_index, image_index);
        shader_set_uniform_f(shader_get_uniform(sh, \"box\"), all[0], all[1], all[2], all[3]);
        shader_set_uniform_f(shader_get_uniform(sh, \"texel\"), texture_get_texel_width(sprite_get_texture(sprite_index, 0)));
        draw_self();",
    );
    for option in ["", "--page"] {
        assert_near(
            told.render(&format!("{SHADER} {option}"))[(7, 3)].0,
            [239, 223, 32, 255],
            1,
        );
    }
}

#[test]
fn uvs_are_warned_of_only_where_sprites_share_a_page() {
    let bare = Folder::with("dissolve.fsh", include_str!("dissolve.fsh"));
    bare.write("bright.fsh", include_str!("bright.fsh"));
    assert_eq!(warnings(&bare, ".").0, ["uv-range dissolve.fsh:17"]);
    let shader = "void main() { gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord) * length(v_vTexcoord - 0.5); }";
    for (draw, is_wrong) in [
        ("draw_self();", true),
        ("draw_sprite(spr_ramp, 0, x, y);", false),
        ("draw_surface(application_surface, 0, 0);", false),
    ] {
        let expected = &[format!("uv-range {SHADER}:2")][..usize::from(is_wrong)];
        assert_eq!(warnings(&project(shader, draw), ".").0, expected, "{draw}");
    }
}

#[test]
fn handles_and_counts_are_checked_against_the_shader() {
    let folder = project(
        "uniform float gain;\nuniform vec3 tint;\nvoid main() { gl_FragColor = vec4(tint, gain); }",
        "var u = shader_get_uniform(sh, \"gian\");
        shader_set_uniform_f(u, 1);
        shader_set_uniform_f(shader_get_uniform(sh, \"tint\"), 1, 0);
        draw_self();",
    );
    let (found, said) = warnings(&folder, "game.yyp");
    let expected = [
        format!("unknown-uniform {DRAW}:2"),
        format!("wrong-count {DRAW}:4"),
        format!("never-set {SHADER}:2"),
    ];
    assert_eq!(found, expected);
    assert!(
        said.contains("did you mean `gain`") && said.contains("takes 3 numbers, and is sent 2")
    );
}

#[test]
fn the_uvs_of_a_sprite_that_is_neither_drawn_nor_bound_are_not_the_games_word() {
    let folder = project(
        "uniform vec2 corner;
        void main() { gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord + corner); }",
        "var all = sprite_get_uvs(spr_ramp, 0);
        shader_set_uniform_f(shader_get_uniform(sh, \"corner\"), all[0], all[1]);
        draw_self();",
    );
    let said = folder.run("render shaders/sh -o a.png").succeeds().stderr;
    assert!(
        said.contains("could not read the game's values for `corner`"),
        "{said}"
    );
}
