use std::num::NonZeroU32;

use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::support::*;

fn ask_for(window: &mut Window, name: &str) {
    window.ui.key_press_modifiers(Modifiers::COMMAND, Key::E);
    window.ui.run_steps(3);
    window.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
    let path = window.path(name).display().to_string();
    window.ui.event(Event::Text(path));
    window.ui.key_press(Key::Enter);
    window.ui.run_steps(2);
}

/// The pixel at the bottom right.
fn exported(window: &mut Window, name: &str) -> [f32; 4] {
    ask_for(window, name);
    window.until(|window| window.shows("Wrote"));
    let file = image::open(window.path(name)).unwrap().into_rgba32f();
    file.pixels().next_back().unwrap().0
}

fn bytes(colour: [f32; 4]) -> [u8; 4] {
    colour.map(|channel| (channel * 255.0).round() as u8)
}

#[test]
fn a_picture_has_what_the_pointer_painted() {
    let mut window = Window::on(&[("a.json", PAINT)]);
    for x in [35, 5] {
        let (from, to) = (window.place_of(1, 3), window.place_of(x, 3));
        window.drag(from, to - from);
    }
    assert_eq!(bytes(exported(&mut window, "b.png")), [35, 35, 35, 255]);
}

#[test]
fn a_picture_knows_that_the_button_was_let_go() {
    let shader = toy("", "vec4(iMouse.z > 0.0, iMouse.x > 0.0, 0, 1)");
    let mut window = Window::on(&[("a.glsl", &shader)]);
    let (from, to) = (window.place_of(3, 3), window.place_of(30, 15));
    window.drag(from, to - from);
    assert_eq!(exported(&mut window, "b.png"), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_picture_is_of_the_surface_that_is_shown() {
    let scene = "format = 1\n[surfaces.glow]\nsize = [9, 600]\nclear = '#10203080'\n[[draw]]\ncover = 'glow'\n";
    let mut window = Window::on(&[("a.toml", scene)]);
    window.click("Surface");
    window.click("glow");
    let pixel = exported(&mut window, "b.png");
    assert_eq!(bytes(pixel), [0x10, 0x20, 0x30, 0x80]);
}

#[test]
fn a_picture_is_of_the_map_that_is_shown() {
    let mut window = Window::on(&[("a.glsl", &toy("float x;", "vec4(0);\nx = at.x"))]);
    window.click("Source");
    window.click("Line 4");
    assert_eq!(exported(&mut window, "b.png"), [1.0; 4]);
}

#[test]
fn an_exr_keeps_what_is_brighter_than_white() {
    let mut window = Window::on(&[("a.glsl", &toy("", "vec4(3.5, 0.25, 0, 1)"))]);
    assert_eq!(exported(&mut window, "b.exr"), [3.5, 0.25, 0.0, 1.0]);
}

#[test]
fn an_export_spares_the_pictures_that_are_read() {
    let mut window = Window::on(&[("a.toml", "format = 1\nclear = '#ffff00'")]);
    exported(&mut window, "art.png");
    let art = std::fs::read(window.path("art.png")).unwrap();
    window.write(
        "a.toml",
        "format = 1\n[[draw]]\ncover = 'art.png'\ntint = '#00ffff'",
    );
    window.until_colour([0, 255, 0]);
    ask_for(&mut window, "art.png");
    window.until(|window| window.shows("is an input"));
    assert!(!window.shows("Replace"));
    assert_eq!(std::fs::read(window.path("art.png")).unwrap(), art);
}

#[test]
fn feedback_has_one_pace_in_the_window_and_its_animation() {
    let scene = "format = 1\nsize = [1, 1]\nclear = false
        [[draw]]\ncover = true\nblend = 'add'\ntint = '#020202'";
    let mut window = Window::with(&[("a.toml", scene)], |launch| launch.time = 1.0);
    assert_eq!(bytes(exported(&mut window, "b.png"))[0], 0x7a);
    ask_for(&mut window, "f%d.png");
    window.until(|window| window.path("f119.png").exists());
    let frame = image::open(window.path("f30.png")).unwrap().into_rgba8();
    assert_eq!(frame[(0, 0)][0], 0x7a);
}

#[test]
fn a_name_of_no_format_can_be_mended_in_the_dialog() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    ask_for(&mut window, "b.psd");
    assert!(window.shows("must end in"));
    window.click("JPG");
    let export = window.ui.get_by_role_and_label(Role::Button, "Export");
    export.click();
    window.until(|window| window.path("b.jpg").exists());
}

#[test]
fn an_animation_shows_its_progress_and_ends_only_when_that_is_meant() {
    // Of four seconds, the first two are quick, and the next frame takes minutes.
    let slow = "vec4(0);\nwhile (iTime > 1.99 && colour.y < 2.0) colour.y = sin(colour.y + at.x)";
    let mut window = Window::with(&[("a.glsl", &toy("", slow))], |launch| {
        launch.renderer = launch.renderer.clone().max_steps(NonZeroU32::MAX)
    });
    ask_for(&mut window, "b.gif");
    window.until(|window| window.session().export_progress() == Some(0.5));
    ask_for(&mut window, "c.png");
    window.ask_to_close();
    assert!(window.shows("will be cancelled"));
    window.ui.run_steps(2);
    window.click("Cancel");
    assert_eq!(window.session().export_progress(), Some(0.5));
    window.click("Cancel export");
    assert!(window.session().export_progress().is_none() && window.shows("Export cancelled"));
}
