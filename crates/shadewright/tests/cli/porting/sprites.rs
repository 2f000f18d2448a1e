//! What a port needs on a game's own sprites, which the picture of a bare shader does not show.

use super::text;
use crate::support::{Folder, Outcome, assert_near};

fn fragment(head: &str, colour: &str) -> String {
    format!(
        "varying vec2 v_vTexcoord;\nvarying vec4 v_vColour;\n{head}\n\
         void main() {{\n    gl_FragColor = {colour};\n}}\n"
    )
}

fn port(folder: &Folder, input: &str, engine: &str) -> Outcome {
    folder.run(&format!(
        "port {input} --size 32x18 --to {engine} -o {engine}"
    ))
}

#[test]
fn a_tint_that_is_given_later_works_in_every_engine_with_sprites() {
    let shader = fragment("", "vec4(v_vColour.bgr * 0.5, 1.0)");
    let folder = Folder::with("a.fsh", &shader);
    for engine in ["love", "godot", "godot@3"] {
        port(&folder, "a.fsh", engine).succeeds();
        let scene = format!("{engine}/scene.toml");
        let tinted =
            text(&folder, &scene).replace("[[draw]]\n", "[[draw]]\ntint = [1, 0.4, 0, 1]\n");
        folder.write(&scene, tinted);
        assert_near(folder.render(engine)[(3, 3)].0, [0, 51, 128, 255], 1);
    }
}

#[test]
fn a_shader_that_keeps_its_pictures_alpha_blends_as_usual() {
    let shader = fragment("", "texture2D(gm_BaseTexture, v_vTexcoord).bgra");
    let folder = Folder::with("a.fsh", &shader);
    for (engine, file, off) in [
        ("godot", "a.gdshader", "blend_disabled"),
        ("love", "a_effect.lua", "replace"),
        (
            "gamemaker",
            "scripts/scr_a_effect/scr_a_effect.gml",
            "blendenable(false)",
        ),
    ] {
        port(&folder, "a.fsh", engine).succeeds();
        assert!(
            !text(&folder, &format!("{engine}/{file}")).contains(off),
            "{engine}"
        );
    }
}

#[test]
fn blending_is_never_turned_off_without_a_word() {
    let folder = Folder::with("a.fsh", fragment("", "vec4(v_vTexcoord, 0.0, 0.5)"));
    let outcome = port(&folder, "a.fsh --alpha opaque", "love").succeeds();
    assert!(
        outcome.stderr.contains("--alpha keep"),
        "{}",
        outcome.stderr
    );
    assert!(text(&folder, "love/a_effect.lua").contains("replace"));
    port(&folder, "a.fsh --force", "love").succeeds();
    assert!(!text(&folder, "love/a_effect.lua").contains("replace"));
}

#[test]
fn a_render_mode_reaches_the_host_code() {
    let shader = "shader_type canvas_item;\nrender_mode blend_add;\n\
                  void fragment() { COLOR = vec4(UV, 0.0, 1.0); }\n";
    let folder = Folder::with("a.gdshader", shader);
    port(&folder, "a.gdshader", "love").succeeds();
    assert!(text(&folder, "love/a_effect.lua").contains("setBlendMode(\"add\")"));
}

#[test]
fn gamemakers_sprite_does_not_undo_how_another_sampler_is_read() {
    let colour = "texture2D(gm_BaseTexture, v_vTexcoord) * texture2D(noise, v_vTexcoord * 3.0)";
    let folder = Folder::with("a.fsh", fragment("uniform sampler2D noise;", colour));
    port(&folder, "a.fsh", "gamemaker").succeeds();
    let event = text(&folder, "gamemaker/scripts/scr_a_effect/scr_a_effect.gml");
    assert!(
        event.contains("set_stage(u_noise,") && !event.contains("texrepeat("),
        "{event}"
    );
}

#[test]
fn godot_is_refused_a_uniform_struct_at_its_line() {
    let head = "struct Light { vec3 colour; };\nuniform Light lights[2];";
    let folder = Folder::with("a.fsh", fragment(head, "vec4(lights[1].colour, 1.0)"));
    for engine in ["godot", "godot@3"] {
        let outcome = port(&folder, "a.fsh", engine);
        assert_eq!(outcome.status, Some(1));
        assert!(
            outcome.stderr.contains("declare one for each field")
                && outcome.stderr.contains("a.fsh:4"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_sprites_place_does_not_move_the_cover_after_it() {
    let folder = Folder::with("a.fsh", fragment("", "vec4(v_vTexcoord, 0.0, 0.5)"));
    folder.run("render a.fsh --size 8x8 -o dot.png").succeeds();
    for surface in ["", "on = \"level\"\n"] {
        let (level, covered) = match surface {
            "" => ("", "dot"),
            _ => ("[surfaces.level]\n", "level"),
        };
        let scene = format!(
            "format = 1\n{level}[images]\ndot = \"dot.png\"\n[shaders.a]\nfile = \"a.fsh\"\n\
             [[draw]]\n{surface}sprite = \"dot\"\nposition = [4, 2]\n\
             [[draw]]\ncover = \"{covered}\"\nshader = \"a\"\n"
        );
        folder.write("scene.toml", scene);
        port(&folder, "scene.toml --force", "love").succeeds();
        let game = text(&folder, "love/main.lua");
        let (_, after_place) = game.split_once("painter.place(").unwrap();
        let (before_cover, _) = after_place.split_once("love.graphics.draw(").unwrap();
        assert!(before_cover.contains("painter.camera()"), "{game}");
    }
}

#[test]
fn a_sampler_that_the_target_lacks_is_named_at_its_line() {
    let shader = "#version 330\nuniform sampler2DShadow depth;\nout vec4 colour;\nvoid main() {\n    \
                  colour = vec4(gl_FragCoord.xy / 32.0, texture(depth, vec3(0.5)), 1.0);\n}\n";
    let folder = Folder::with("a.frag", shader);
    for engine in ["gamemaker", "shadertoy", "godot"] {
        let outcome = port(&folder, "a.frag", engine);
        assert_eq!(outcome.status, Some(1));
        let said = |words| outcome.stderr.contains(words);
        assert!(
            said("has no `sampler2DShadow`") && said("a.frag:2"),
            "{}",
            outcome.stderr
        );
    }
    port(&folder, "a.frag", "glsl").succeeds();
}
