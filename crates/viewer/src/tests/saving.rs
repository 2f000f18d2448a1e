use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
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
    let root = window.ui.input_mut().viewports.entry(ViewportId::ROOT);
    root.or_default().events.push(ViewportEvent::Close);
    window.ui.step();
    let commands = &window.ui.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose));
    assert!(window.shows("Leave without saving?"));
    assert_eq!(window.colour(), [255, 0, 0]);
}

#[test]
fn an_export_shows_its_progress_and_is_cancelled() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.ui.key_press_modifiers(Modifiers::COMMAND, Key::E);
    window.ui.run_steps(3);
    window.click("GIF");
    window
        .ui
        .get_by_role_and_label(Role::Button, "Export")
        .click();
    window.until(|window| window.session().export_progress() == Some(0.5));
    window.click("Cancel export");
    assert!(window.session().export_progress().is_none() && window.shows("Export cancelled"));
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
