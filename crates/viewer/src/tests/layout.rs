//! Where things are in the window, and how they are lettered.

use eframe::egui::{FontId, vec2};
use egui_kittest::kittest::Queryable;

use super::support::{LEVEL, Window};

#[test]
fn godots_groups_are_headings_that_fold() {
    let shader = "shader_type canvas_item;
        group_uniforms Edge;
        uniform float rim;
        group_uniforms Edge.Glow;
        uniform float reach;
        group_uniforms;
        uniform float loose;
        void fragment() { COLOR = vec4(rim, reach, loose, 1.0); }";
    let mut window = Window::on(&[("a.gdshader", shader)]);
    let top = |label| {
        let first = window.ui.query_all_by_label(label).next();
        first.unwrap().rect().top()
    };
    let tops = ["loose", "Edge", "rim", "Glow", "reach"].map(top);
    assert!(tops.is_sorted(), "{tops:?}");
    window.click("Glow");
    window.until(|it| !it.shows("reach"));
    assert!(window.shows("rim"));
}

#[test]
fn the_source_is_as_wide_as_before_once_the_window_is() {
    let mut window = Window::on(&[("a.glsl", LEVEL)]);
    window.click("Source");
    let width = |window: &Window| window.ui.get_by_label("Line 3").rect().width();
    let after_shrinking = |window: &mut Window| {
        for across in [800.0, 1280.0] {
            window.ui.set_size(vec2(across, 720.0));
            window.ui.run_steps(3);
        }
        width(window)
    };
    let usual = width(&window);
    assert_eq!(after_shrinking(&mut window), usual);

    let edge = eframe::egui::pos2(1280.0 * 0.52, 400.0);
    window.drag(edge, vec2(-100.0, 0.0));
    let dragged = width(&window);
    assert!(dragged > usual + 90.0, "{usual} to {dragged}");
    assert!((after_shrinking(&mut window) - dragged).abs() < 1.0);
}

#[test]
#[ignore = "needs a font with Chinese and Japanese"]
fn comments_in_chinese_and_japanese_get_glyphs() {
    const WORDS: &str = "光晕的半径ひかりカラー";
    let has_glyphs = |window: &Window| {
        let font = FontId::monospace(12.0);
        (window.ui.ctx).fonts_mut(|fonts| fonts.has_glyphs(&font, WORDS))
    };
    let mut window = Window::on(&[("a.glsl", &format!("// {WORDS}\n{LEVEL}"))]);
    assert!(!has_glyphs(&window));
    window.click("Source");
    window.until(has_glyphs);
}
