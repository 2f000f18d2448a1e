//! A game's gallery, and saving what is shown as a scene.

use eframe::egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use shadewright_core::{Moment, Renderer, Scene};

use super::support::{LEVEL, Window, toy};

const GAME: [(&str, &str); 5] = [
    ("project.godot", "config_version=5\n"),
    (
        "glow.gdshader",
        "shader_type canvas_item;\nuniform float level;\n\
         void fragment() { COLOR = vec4(level, 0.0, 0.0, 1.0); }\n",
    ),
    (
        "lamp.tres",
        "[gd_resource type=\"ShaderMaterial\" format=3]\n\
         [ext_resource type=\"Shader\" path=\"res://glow.gdshader\" id=\"1\"]\n\
         [resource]\nshader = ExtResource(\"1\")\nshader_parameter/level = 0.4\n",
    ),
    (
        "broken.gdshader",
        "shader_type canvas_item;\nvoid fragment() { COLOR = rde; }\n",
    ),
    ("rock.gdshader", "shader_type spatial;\n"),
];

fn until_drawn(window: &mut Window, name: &str) -> Result<(), String> {
    let path = window.path(name);
    window.until(|it| it.ui.state().gallery.thumbnail(&path).is_some());
    let thumbnail = window.ui.state().gallery.thumbnail(&path).unwrap();
    thumbnail.clone().map(drop)
}

#[test]
fn a_game_opens_as_a_gallery_that_names_what_it_cannot_draw() {
    let mut window = Window::on_game(&GAME);
    assert_eq!(until_drawn(&mut window, "lamp.tres"), Ok(()));
    let cause = until_drawn(&mut window, "broken.gdshader").unwrap_err();
    assert!(cause.contains("rde"), "{cause}");
    window.ui.get_by_label("1 thing not shown").click();
    window.until(|it| it.shows("rock.gdshader") && it.shows("spatial"));

    window.click("lamp");
    assert_eq!(window.colour(), [102, 0, 0]);
    assert!(window.shows("lamp.tres:5"));

    window.write("broken.gdshader", GAME[1].1);
    window.ui.get_by_label("Gallery").click();
    window.ui.run_steps(2);
    assert_eq!(until_drawn(&mut window, "broken.gdshader"), Ok(()));
}

#[test]
fn a_search_narrows_the_gallery() {
    let mut window = Window::on_game(&GAME);
    window.until(|it| it.shows("glow"));
    let field = window.ui.get_by_role(Role::TextInput);
    field.focus();
    field.type_text("LAM");
    window.until(|it| it.shows("lamp") && !it.shows("glow"));
}

fn save_as(window: &mut Window, name: &str) {
    window.click("Save as scene…");
    let path = window.path(name);
    let field = window.ui.get_by_role_and_label(Role::TextInput, "File");
    field.focus();
    window
        .ui
        .key_press_modifiers(eframe::egui::Modifiers::COMMAND, eframe::egui::Key::A);
    field.type_text(path.to_str().unwrap());
    window.ui.run_steps(2);
    window.ui.key_press(eframe::egui::Key::Enter);
    window.ui.run_steps(2);
}

#[test]
fn a_view_is_saved_as_a_scene_that_draws_the_same_and_takes_later_values() {
    let shader = toy("uniform float level, other;", "vec4(level, other, 0, 1)");
    let mut window = Window::on(&[("a.glsl", &shader)]);
    window.slide_to_the_top("level");
    let colour = window.colour();
    save_as(&mut window, "view.toml");
    let path = window.path("view.toml");
    window.until(|it| it.session().input().unwrap().path == path && it.session().is_settled());
    assert!(window.read("view.toml").contains("input = \"a.glsl\""));
    let scene = Scene::open(&path).unwrap();
    let picture = Renderer::new().unwrap().render(&scene, Moment::at(0.0));
    assert_eq!(
        (&picture.unwrap().rgba()[..3], scene.size()),
        (&colour[..], (40, 20))
    );

    window.until(|it| {
        matches!(
            it.session().loaded().unwrap().kind,
            shadewright_core::live::InputKind::SceneFile(_)
        )
    });
    window.slide_to_the_top("other");
    window.click("Save");
    assert!(window.read("view.toml").contains("other = "));
    assert_eq!(window.read("a.glsl"), shader);
}

#[test]
fn a_view_replaces_nothing_that_it_reads() {
    let scene = "format = 1\n[[draw]]\ncover = true\nshader = 'a.glsl'\n";
    let mut window = Window::on(&[("a.toml", scene), ("a.glsl", LEVEL)]);
    save_as(&mut window, "a.toml");
    assert_eq!(window.read("a.toml"), scene);
    assert!(window.shows("Save as a scene"));
}

#[test]
fn a_switch_draws_a_gamemaker_sprite_from_a_texture_page() {
    let shader = "varying vec2 v_vTexcoord;\nvoid main() {\n\
        gl_FragColor = vec4(v_vTexcoord, texture2D(gm_BaseTexture, v_vTexcoord).a, 1.0); }";
    let mut window = Window::on(&[("a.fsh", shader)]);
    let alone = window.colour();
    window.click("On a texture page");
    window.until(|it| it.colour() != alone);
    window.click("On a texture page");
    window.until_colour(alone);
}
