use eframe::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;

use super::support::*;

#[test]
fn a_slider_changes_the_picture_and_is_reset() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    assert_eq!(window.colour(), [51, 0, 0]);
    window.slide_to_the_top("level");
    assert_eq!(window.colour(), [255, 0, 0]);
    window.click("Reset level");
    assert_eq!(window.colour(), [51, 0, 0]);
}

#[test]
fn a_boolean_is_a_switch_and_a_colour_has_a_picker() {
    use eframe::egui::accesskit::Role;
    let head = "uniform bool lit; // = false\nuniform vec3 ink; // = #204060";
    let mut window = Window::on(&[("a.glsl", &toy(head, "vec4(lit ? ink : vec3(0), 1)"))]);
    assert_eq!(window.colour(), [0, 0, 0]);
    window
        .ui
        .get_by_role_and_label(Role::CheckBox, "lit")
        .click();
    window.settle();
    assert_eq!(window.colour(), [0x20, 0x40, 0x60]);
    window.ui.get_by_role_and_label(Role::ColorWell, "ink");
    window.slide_to_the_top("ink.g");
    assert_eq!(window.colour(), [0x20, 0xff, 0x60]);
}

#[test]
fn the_clock_steps_scrubs_and_plays() {
    let mut window = Window::on(&[("a.glsl", &toy("", "vec4(float(iFrame) / 255.0, 0, 0, 1)"))]);
    assert_eq!(window.colour()[0], 60);
    window.click("On a frame (Right)");
    assert_eq!(window.colour()[0], 61);
    window.ui.key_press(Key::ArrowLeft);
    window.ui.key_press(Key::ArrowLeft);
    window.settle();
    assert_eq!(window.colour()[0], 59);
    window.slide_to_the_top("Time");
    assert_eq!(window.session().clock().time(), 10.0);
    window.click("To the start (Home)");
    assert_eq!(window.colour()[0], 0);
    window.ui.key_press(Key::Space);
    window.until(|window| window.colour()[0] > 2);
}

#[test]
fn a_drag_is_the_shaders_mouse() {
    let mut window = Window::on(&[("a.glsl", &toy("", "vec4(floor(iMouse.xy) / 255.0, 0, 1)"))]);
    let (from, to) = (window.place_of(3, 3), window.place_of(30, 15));
    window.drag(from, to - from);
    // Shadertoy counts rows from the bottom.
    assert_eq!(window.colour(), [30, 4, 0]);
}

#[test]
fn the_shader_remembers_where_a_drag_began() {
    let mut window = Window::on(&[("a.glsl", &toy("", "vec4(-iMouse.zw / 255.0, 0, 1)"))]);
    let (from, to) = (window.place_of(3, 3), window.place_of(30, 15));
    window.drag(from, to - from);
    window.until_colour([3, 16, 0]);
}

#[test]
fn keys_go_to_the_shader_under_the_pointer() {
    let export = r#"{"Shader": {"renderpass": [{"type": "image", "name": "Image", "outputs": [],
        "inputs": [{"channel": 0, "ctype": "keyboard", "id": 33}],
        "code": "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(65, 0), 0); }"}]}}"#;
    let mut window = Window::on(&[("a.json", export)]);
    window.ui.hover_at(window.place_of(5, 5));
    window.ui.run_steps(2);
    window.ui.key_down(Key::A);
    window.until_colour([255, 0, 0]);
    window.ui.key_up(Key::A);
    window.until_colour([0, 0, 0]);
}

#[test]
fn a_drag_orbits_a_mesh() {
    let scene = "format = 1\nengine = 'three'\n[[draw]]\nmesh = 'cube'\nposition = [0, 0, 2]\nscale = 0.3\n";
    let mut window = Window::on(&[("a.toml", scene)]);
    let middle = |window: &Window| colour_at(&window.session().rendered().unwrap().picture, 20, 10);
    assert_ne!(middle(&window), [0, 0, 0]);
    // A quarter of a turn, which takes the cube from between the camera and its target.
    window.drag(window.place_of(10, 10), vec2(200.0, 0.0));
    assert_eq!(middle(&window), [0, 0, 0]);
}

#[test]
fn a_slow_shader_leaves_the_controls_working() {
    let slow = LEVEL.replace(
        "    colour = vec4(level,",
        "float x = at.x; while (level > 0.5 && x > -2.0) x = sin(x);\ncolour = vec4(level + x * 1e-9,",
    );
    let mut window = Window::with(&[("a.glsl", &slow)], |launch| {
        launch.renderer = launch.renderer.clone().max_steps(std::num::NonZeroU32::MAX)
    });
    let role = eframe::egui::accesskit::Role::Slider;
    let end = window
        .ui
        .get_by_role_and_label(role, "level")
        .rect()
        .right_center()
        - vec2(2.0, 0.0);
    window.ui.hover_at(end);
    window.ui.drag_at(end);
    window.ui.drop_at(end);
    window.until(|window| window.shows("drawing for"));
    window.click("Reset level");
    assert_eq!(
        (
            window.colour(),
            window.session().error().map(ToString::to_string)
        ),
        ([51, 0, 0], None)
    );
}

#[test]
fn what_follows_the_clock_or_the_size_is_out_of_the_way() {
    let shader = "uniform float u_time;\nuniform vec2 u_resolution;\nuniform float u_scale;
        void main() { gl_FragColor = vec4(u_time, u_resolution, u_scale); }";
    let mut window = Window::on(&[("a.fsh", shader)]);
    assert!(window.shows("u_scale") && !window.shows("u_time") && !window.shows("u_resolution"));
    window.click("Time, size and pointer");
    assert!(window.shows("u_time") && window.shows("u_resolution"));
}
