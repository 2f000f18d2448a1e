use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, vec2};
use egui_kittest::kittest::Queryable;

use super::support::*;

#[test]
fn any_surface_can_be_shown() {
    let scene = "format = 1\n[surfaces.glow]\nclear = '#102030'\n[[draw]]\ncover = 'glow'\ntint = '#ff0000'\n";
    let mut window = Window::on(&[("a.toml", scene)]);
    assert_eq!(window.colour(), [0x10, 0, 0]);
    window.click("Surface");
    window.click("glow");
    assert_eq!(window.colour(), [0x10, 0x20, 0x30]);
}

#[test]
fn the_wipe_has_the_picture_without_the_shader_or_as_it_was() {
    let scene = "format = 1\n[[draw]]\ncover = true\ntint = '#336699'\nshader = 'a.glsl'\n";
    let shader =
        |order| format!("vec4 effect(vec4 c, Image i, vec2 u, vec2 p) {{ return c.{order}; }}");
    let mut window = Window::on(&[("a.toml", scene), ("a.glsl", &shader("bgra"))]);
    let before = |window: &Window| {
        let rendered = window.session().rendered().unwrap();
        colour_at(rendered.before.as_ref().unwrap(), 0, 0)
    };
    window.click("Compare");
    window.click("With no shaders");
    assert_eq!(
        (before(&window), window.colour()),
        ([0x33, 0x66, 0x99], [0x99, 0x66, 0x33])
    );
    window.click("Compare");
    window.click("With how it is now");
    window.write("a.glsl", shader("rrra"));
    window.until_colour([0x33; 3]);
    assert_eq!(before(&window), [0x99, 0x66, 0x33]);
}

#[test]
fn the_wheel_zooms_and_a_drag_pans() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    let picture = |window: &Window| window.ui.get_by_label("The picture").rect();
    window.ui.key_press(Key::Num1);
    window.settle();
    assert_eq!(picture(&window).size(), vec2(40.0, 20.0));
    window.ui.hover_at(picture(&window).center());
    let (unit, modifiers) = (MouseWheelUnit::Line, Modifiers::NONE);
    window.ui.event(Event::MouseWheel {
        unit,
        delta: vec2(0.0, 3.0),
        modifiers,
    });
    window.settle();
    let zoomed = picture(&window);
    assert_eq!(zoomed.size(), vec2(160.0, 80.0));
    window.drag(zoomed.center(), vec2(40.0, 0.0));
    assert_eq!(picture(&window), zoomed.translate(vec2(40.0, 0.0)));
}

#[test]
fn the_gallery_opens_an_effect() {
    let mut ui = harness(launch(Some(SIZE), None), Default::default());
    ui.get_by_label("lantern").click();
    ui.run_steps(2);
    assert_eq!(
        ui.state().session.input().unwrap().path,
        Path::new("lantern")
    );
}

#[test]
fn with_no_gpu_it_says_so_and_carries_on() {
    let window = Window::with(&[("a.glsl", LEVEL)], |it| {
        it.backend = Some(shadewright_core::Backend::Gpu)
    });
    assert!(window.shows("Drawing on the CPU: no GPU"));
    assert_eq!(window.colour(), [51, 0, 0]);
}

#[test]
fn the_gallery_leads_back_to_what_was_open() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.ui.get_by_label("Gallery").click();
    window.ui.run_steps(2);
    assert!(window.session().input().is_none());
    window.click("Back");
    window.until_colour([51, 0, 0]);
}
