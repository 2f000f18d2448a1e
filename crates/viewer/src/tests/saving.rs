use eframe::egui::accesskit::Role;
use eframe::egui::{ViewportCommand, ViewportId};
use egui_kittest::kittest::Queryable;

use super::support::*;

const SCENE: &str = r##"# A comment on top.
format = 1
engine = "shadertoy"

[controls]
# How green it is.
green   = { value = 0.2, range = [0, 1] }  # Keep me.
blue = false # And me.

[[draw]]
cover = true
shader = "a.glsl"
set = { rest = ["green", "blue ? 1.0 : 0.0"], level = 0.2 }
"##;

const SHADER: &str = "uniform float level;\nuniform vec2 rest;";

fn save(window: &mut Window) {
    window.click("Save");
    window.until(|window| window.session().controls().edited().next().is_none());
    window.settle();
}

#[test]
fn saving_a_scene_changes_only_its_values() {
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let scene = format!("{mark}{}", SCENE.replace('\n', line_end));
        let shader = toy(SHADER, "vec4(level, rest, 1)");
        let mut window = Window::on(&[("a.toml", &scene), ("a.glsl", &shader)]);
        window.slide_to_the_top("green");
        window
            .ui
            .get_by_role_and_label(Role::CheckBox, "blue")
            .click();
        window.click("Uniforms that the scene sets");
        window.ui.run_steps(20);
        window.slide_to_the_top("level");
        save(&mut window);
        let expected = scene.replace("= 0.2", "= 1").replace("= false", "= true");
        assert_eq!(window.read("a.toml"), expected);
        assert_eq!(window.colour(), [255, 255, 255]);
    }
}

#[test]
fn a_bare_shader_keeps_its_values_at_their_declarations() {
    let cases = [
        (
            "uniform float level; // = 0.2 in 0..1; how red",
            "uniform float level; // = 1 in 0..1; how red",
        ),
        (
            "uniform float level = 0.2; // how red",
            "uniform float level = 1.0; // how red",
        ),
        (
            "uniform float level; /* in 0..1 */",
            "uniform float level; /* = 1 in 0..1 */",
        ),
    ];
    for (before, after) in cases {
        let shader =
            |head| format!("{head}\nvoid main() {{ gl_FragColor = vec4(level, 0, 0, 1); }}\n");
        let mut window = Window::on(&[("a.frag", &shader(before))]);
        window.slide_to_the_top("level");
        save(&mut window);
        assert_eq!(window.read("a.frag"), shader(after));
        assert_eq!(window.colour(), [255, 0, 0]);
    }
}

#[test]
fn saving_never_overwrites_a_newer_edit() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.slide_to_the_top("level");
    let broken = format!("half typed\n{LEVEL}");
    window.write("a.glsl", &broken);
    window.until(|window| window.session().error().is_some());
    window.click("Save");
    assert!(window.shows("cannot save"));
    assert_eq!(window.read("a.glsl"), broken);
}

#[test]
fn leaving_asks_before_it_loses_values() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.slide_to_the_top("level");
    window.click("Gallery");
    window.click("Cancel");
    window.write("b.glsl", toy("", "vec4(0, 1, 0, 1)"));
    window.drop_file("b.glsl");
    window.ui.run_steps(2);
    window.click("Cancel");
    window.ask_to_close();
    let commands = &window.ui.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose));
    assert!(window.shows("Save the values that you changed?"));
    assert_eq!(window.colour(), [255, 0, 0]);
}

#[test]
fn leaving_saves_or_discards_as_it_is_told() {
    for (answer, value) in [("Save and leave", "= 1"), ("Leave without saving", "= 0.2")] {
        let green = toy("", "vec4(0, 1, 0, 1)");
        let mut window = Window::on(&[("a.glsl", LEVEL), ("b.glsl", &green)]);
        window.slide_to_the_top("level");
        window.drop_file("b.glsl");
        window.ui.run_steps(2);
        window.click(answer);
        assert_eq!(window.colour(), [0, 255, 0]);
        assert_eq!(window.read("a.glsl"), LEVEL.replace("= 0.2", value));
    }
}

#[test]
fn a_save_that_fails_does_not_leave() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.slide_to_the_top("level");
    window.write("a.glsl", "half typed");
    window.until(|window| window.session().error().is_some());
    window.click("Gallery");
    window.click("Save and leave");
    assert!(window.shows("cannot save") && window.session().controls().is_edited());
}

#[test]
fn a_godot_uniform_has_its_hints_range_and_is_saved_as_an_initialiser() {
    let shader = "shader_type canvas_item;\nuniform float level : hint_range(0, 0.8);\n\
        void fragment() { COLOR = vec4(level, 0.0, 0.0, 1.0); }\n";
    let mut window = Window::on(&[("a.gdshader", shader)]);
    window.slide_to_the_top("level");
    save(&mut window);
    assert_eq!(
        window.read("a.gdshader"),
        shader.replace("0.8)", "0.8) = 0.8")
    );
    assert_eq!(window.colour(), [204, 0, 0]);
}

#[test]
fn a_value_is_saved_among_others_and_in_any_encoding() {
    let head = "uniform float other = 0.0 /* ; */, level =\r\n    0.2; // é\r\n";
    let shader =
        format!("\u{feff}{head}void main() {{ gl_FragColor = vec4(level, other, 0, 1); }}");
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let mut window = Window::on(&[("a.frag", &shader.replace("0.2", "0.4"))]);
    window.write("a.frag", utf16(&shader));
    window.until_colour([51, 0, 0]);
    window.slide_to_the_top("level");
    save(&mut window);
    let saved = std::fs::read(window.path("a.frag")).unwrap();
    assert_eq!(saved, utf16(&shader.replace("0.2", "1.0")));
}

#[test]
fn a_comment_that_two_uniforms_share_takes_no_value() {
    let shader = toy(
        "uniform float other, level; // in 0..1",
        "vec4(level, 0, 0, 1)",
    );
    let mut window = Window::on(&[("a.glsl", &shader)]);
    window.slide_to_the_top("level");
    window.click("Save");
    assert!(window.shows("`level` needs a declaration and a line of its own"));
    assert_eq!(window.read("a.glsl"), shader);
}
