use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::support::*;

const SUM: &str = "uniform float gain; // = 1 in 0..2
void mainImage(out vec4 colour, in vec2 at) {
    float x = at.x * gain;
    for (int i = 0; i < 3; i++) {
        x += 10.0;
    }
    colour = vec4(x / 255.0, 0.0, 0.0, 1.0);
}
";

fn click_pixel(window: &mut Window, x: u32, y: u32) {
    let at = window.place_of(x, y);
    window.ui.hover_at(at);
    window.ui.drag_at(at);
    window.ui.drop_at(at);
    window.settle();
    window.ui.run_steps(3);
}

fn map(window: &Window, x: usize) -> [u8; 3] {
    let map = window.session().inspector().answer().map.clone();
    colour_at(&map.unwrap().unwrap().picture, x, 0)
}

#[test]
fn a_click_puts_the_pixels_values_beside_the_lines_and_they_can_be_stepped() {
    let mut window = Window::on(&[("a.glsl", SUM)]);
    click_pixel(&mut window, 7, 3);
    assert!(window.shows("Pixel 7, 3"));
    assert!(window.shows("Line 3: x = 7.5") && window.shows("Line 5: x = 37.5"));

    let mut seen = Vec::new();
    while window.shows("Line 5: ") {
        seen.extend(
            ["37.5", "27.5", "17.5"]
                .into_iter()
                .find(|x| window.shows(&format!("Line 5: x = {x}"))),
        );
        window.ui.key_press(Key::ArrowUp);
        window.ui.run_steps(2);
    }
    seen.dedup();
    assert_eq!(seen, ["37.5", "27.5", "17.5"]);
    assert!(!window.shows("Line 7: "));
    window.click("Step on (Down)");
    assert!(window.shows("Line 5: x = 17.5"));
    window.click("Variables");
    window.ui.get_by_label("17.5");
}

#[test]
fn a_trace_follows_sliders_and_saves() {
    let mut window = Window::on(&[("a.glsl", SUM)]);
    click_pixel(&mut window, 7, 3);
    window.slide_to_the_top("gain");
    assert!(window.shows("Line 3: x = 15"));
    window.write("a.glsl", format!("\n{}", SUM.replace("10.0", "20.0")));
    window.until(|window| window.shows("Line 6: x = 75"));
}

#[test]
fn a_trace_of_feedback_knows_what_the_pointer_painted() {
    let mut window = Window::on(&[("a.json", PAINT)]);
    for x in [35, 5] {
        let (from, to) = (window.place_of(1, 3), window.place_of(x, 3));
        window.drag(from, to - from);
    }
    assert_eq!(window.colour()[0], 35);
    window.click("Source");
    click_pixel(&mut window, 2, 2);
    assert!(window.shows("most = 35"));
}

#[test]
fn a_click_on_a_line_shows_its_value_everywhere() {
    let mut window = Window::on(&[("a.glsl", SUM)]);
    window.click("Source");
    window.click("Line 3");
    assert_eq!((map(&window, 0), map(&window, 39)), ([0; 3], [255; 3]));
    assert!(window.shows("From 0.5 (black) to 39.5 (white)"));

    window.click("Expression");
    window.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.ui.get_by_label("Expression").type_text("x * -2.0");
    window.ui.key_press(Key::Enter);
    window.until(|window| window.shows("From -79 (black) to -1 (white)"));
    window.ui.key_press(Key::Escape);
    window.settle();
    assert!(window.session().inspector().answer().map.is_none());
}

#[test]
fn a_finding_sits_at_its_line_until_it_is_mended() {
    let shader = "vec4 effect(vec4 c, Image i, vec2 uv, vec2 p) {\n    return c * 2;\n}\n";
    let mut window = Window::on(&[("a.glsl", shader)]);
    window.until(|window| window.shows("1 finding"));
    window.click("⚠ 1 finding");
    assert!(window.shows("Line 2: "));
    let switch = window.ui.get_by_label("As a phone").rect();
    window.write("a.glsl", shader.replace("2;", "0.2;"));
    window.until(|window| window.shows("Nothing was found"));
    assert!(!window.shows("Line 2: "));
    assert_eq!(window.ui.get_by_label("As a phone").rect(), switch);
}

#[test]
fn the_phone_switch_computes_in_16_bits() {
    let shader = "precision mediump float;\nuniform float big; // = 4096
        void main() { gl_FragColor = vec4((big + 1.0) - big * gl_FragCoord.w, 0.0, 0.0, 1.0); }";
    let mut window = Window::on(&[("a.frag", shader)]);
    assert_eq!(window.colour(), [255, 0, 0]);
    window.click("As a phone");
    window.until_colour([0, 0, 0]);
    window.click("As a phone");
    window.until_colour([255, 0, 0]);
}

#[test]
fn of_several_draws_the_one_that_coloured_the_pixel_comes_first() {
    let draw =
        |alpha| format!("[[draw]]\ncover = true\ntint = [1, 1, 1, {alpha}]\nshader = 'a.glsl'\n");
    let scene = format!("format = 1\n{}{}", draw(1), draw(0));
    let shader = "vec4 effect(vec4 c, Image i, vec2 uv, vec2 p) {\n    return c;\n}\n";
    let mut window = Window::on(&[("a.toml", &scene), ("a.glsl", shader)]);
    click_pixel(&mut window, 7, 3);
    assert!(window.shows("Line 2: return (1, 1, 1, 1)"));
    window.click("Draw");
    window.ui.get_by_label_contains("no change").click();
    window.until(|window| window.shows("Line 2: return (1, 1, 1, 0)"));
}

#[test]
fn a_map_stays_with_its_line_when_an_edit_moves_it() {
    use shadewright_core::debug::Show;
    let mut window = Window::on(&[("a.glsl", SUM)]);
    window.click("Source");
    window.click("Line 3");
    window.write("a.glsl", format!("\n\n{SUM}"));
    window.until(|window| {
        let show = &window.session().inspector().query().show;
        matches!(show, Some(Show::Value { line: 5, .. }))
    });
}
