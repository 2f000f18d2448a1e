//! The Open menu.

use eframe::egui::{Event, Key};
use egui_kittest::kittest::Queryable;

use super::support::{LEVEL, Window, toy};

fn choose(window: &mut Window, words: &str) {
    window.click("Open");
    let items = window.ui.query_all_by_label_contains(words);
    items.last().unwrap().click();
    window.ui.run_steps(3);
}

#[test]
fn a_typed_path_opens_and_the_one_before_is_among_the_recent() {
    let blue = toy("", "vec4(0, 0, 1, 1)");
    let mut window = Window::on(&[("red.glsl", LEVEL), ("sea blue.glsl", &blue)]);
    choose(&mut window, "Type a path");
    let quoted = format!("\"{}\"", window.path("sea blue.glsl").display());
    window.ui.event(Event::Text(quoted));
    window.ui.key_press(Key::Enter);
    let has = |window: &Window, colour| {
        window.session().rendered().is_some() && window.colour() == colour
    };
    window.until(|it| has(it, [0, 0, 255]));

    choose(&mut window, "red.glsl");
    window.until(|it| has(it, [51, 0, 0]));
    let recent = Vec::from_iter(window.read(".state/recent.txt").lines().map(String::from));
    let expected = ["red.glsl", "sea blue.glsl"].map(|it| window.path(it).display().to_string());
    assert_eq!(recent, expected);
}
