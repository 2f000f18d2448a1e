use std::fs;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::support::*;
use crate::model::Session;
use crate::model::backends::Backends;

fn green(byte: u8) -> String {
    toy("", &format!("vec4(0, {byte}.0 / 255.0, 0, 1)"))
}

/// A picture of one pixel.
fn targa([red, green, blue]: [u8; 3]) -> [u8; 21] {
    [
        0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, blue, green, red,
    ]
}

#[test]
fn it_reloads_however_the_editor_saves() {
    let mut window = Window::on(&[("a.glsl", &green(1))]);
    let [file, other] = ["a.glsl", "a.glsl~"].map(|name| window.path(name));
    window.write("a.glsl", green(2));
    window.until_colour([0, 2, 0]);

    window.write("a.glsl~", green(3));
    fs::rename(&other, &file).unwrap();
    window.until_colour([0, 3, 0]);

    fs::rename(&file, &other).unwrap();
    window.write("a.glsl", green(4));
    window.until_colour([0, 4, 0]);

    fs::remove_file(&file).unwrap();
    window.until(|window| window.session().error().is_some());
    window.write("a.glsl", green(5));
    window.until_colour([0, 5, 0]);
}

#[test]
fn a_file_that_never_stops_changing_is_shown_all_the_same() {
    let mut window = Window::on(&[("a.glsl", &green(1))]);
    let [file, other] = ["a.glsl", "a.glsl~"].map(|name| window.path(name));
    let (_running, stop) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        while stop.recv_timeout(Duration::from_millis(3)) == Err(RecvTimeoutError::Timeout) {
            (fs::write(&other, green(2)).and_then(|()| fs::rename(&other, &file))).ok();
        }
    });
    window.until_colour([0, 2, 0]);
}

#[test]
fn it_follows_an_include_even_into_a_folder_that_is_made_later() {
    let shader = |file: &str| {
        toy(
            &format!("#include \"{file}\""),
            "vec4(BLUE / 255.0, 0, 0, 1).gbra",
        )
    };
    let mut window = Window::on(&[
        ("a.glsl", &shader("b.glsl")),
        ("b.glsl", "#define BLUE 1.0"),
    ]);
    window.write("b.glsl", "#define BLUE 2.0");
    window.until_colour([0, 0, 2]);
    window.write("a.glsl", shader("lib/c.glsl"));
    window.until(|window| window.session().error().is_some());
    fs::create_dir(window.path("lib")).unwrap();
    window.write("lib/c.glsl", "#define BLUE 3.0");
    window.until_colour([0, 0, 3]);
}

#[test]
fn a_dropped_image_is_applied_and_then_followed() {
    let mut window = Window::on(&[("a.glsl", &toy("", "texture(iChannel0, vec2(0.5)).bgra"))]);
    window.write("b.tga", targa([10, 20, 30]));
    window.drop_file("b.tga");
    window.until_colour([30, 20, 10]);
    window.write("b.tga", targa([40, 50, 60]));
    window.until_colour([60, 50, 40]);

    window.write("c.png", "no picture");
    window.drop_file("c.png");
    window.until(|window| window.shows("Dismiss"));
    window.until_colour([60, 50, 40]);
}

#[test]
fn a_broken_edit_keeps_the_picture_the_time_and_the_controls() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.slide_to_the_top("level");
    window.write("a.glsl", LEVEL.replace("(level,", "(levle,"));
    window.until(|window| window.shows("a.glsl:3:"));
    assert!(window.shows("levle"));
    assert_eq!(window.colour(), [255, 0, 0]);

    window.write("a.glsl", LEVEL.replace("level, 0.0", "level, iTime / 5.0"));
    window.until_colour([255, 51, 0]);
    assert!(!window.shows("levle"));
}

#[test]
fn an_input_that_starts_broken_can_be_mended() {
    let mut window = Window::on(&[("a.glsl", "")]);
    assert!(window.shows("error"));
    window.write("a.glsl", green(9));
    window.until(|window| window.session().rendered().is_some());
    assert_eq!(window.colour(), [0, 9, 0]);
}

#[test]
fn a_value_typed_in_the_file_beats_an_earlier_slider() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.slide_to_the_top("level");
    window.write("a.glsl", LEVEL.replace("0.2", "0.4"));
    window.until_colour([102, 0, 0]);
}

#[test]
fn nothing_is_drawn_while_nothing_changes() {
    let mut window = Window::with(&[("a.glsl", LEVEL)], |launch| launch.time = 0.0);
    let rendered = window.session().rendered().unwrap().clone();
    window.write("notes.txt", "nothing to do with it");
    std::thread::sleep(Duration::from_millis(100));
    // This fails if the interface keeps asking for another pass.
    window.ui.run();
    assert!(!window.ui.ctx.has_requested_repaint());
    assert!(Arc::ptr_eq(&rendered, window.session().rendered().unwrap()));
}

#[test]
fn time_stands_still_while_the_window_is_minimised() {
    let shader = toy("", "vec4(iTime)");
    let mut window = Window::on(&[("a.glsl", &shader)]);
    window.set_minimised(true);
    window.ui.state_mut().session.set_playing(true);
    window.ui.run_steps(5);
    assert_eq!(window.session().clock().time(), 1.0);
    window.set_minimised(false);
    window.until(|window| window.session().clock().time() > 1.0);
}

#[test]
fn a_new_window_takes_over_the_values_and_time_of_one_that_lost_its_device() {
    let shader = LEVEL.replace("level, 0.0", "level, iTime / 10.0");
    let mut lost = Window::on(&[("a.glsl", &shader)]);
    lost.slide_to_the_top("level");
    lost.slide_to_the_top("Time");
    let mut window = Window::on(&[("b.glsl", &green(1))]);
    let launch = launch(None, None);
    let empty = Session::new(&launch, Backends::new(&launch, None), Arc::new(|| {}));
    let old = std::mem::replace(&mut lost.ui.state_mut().session, empty);
    window.ui.state_mut().session.take_over(old);
    window.settle();
    assert_eq!(window.colour(), [255, 255, 0]);
    assert!(window.shows("the GPU was lost"));
}
