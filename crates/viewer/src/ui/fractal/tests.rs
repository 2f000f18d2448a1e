//! The explorer's controls, worked as a user works them.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Context, DroppedFile, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use shadewright_fractal::{Explorer, Location, Offset, Opened, Rgb, View};
use shadewright_frame::Size;
use shadewright_source::Disk;

use super::App;
use crate::theme;
use crate::window::Page;

impl eframe::App for App {
    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.show(context);
    }
}

struct Window(Harness<'static, App>);

impl Window {
    fn new() -> Self {
        let builder = Harness::builder()
            .with_size([560.0, 640.0])
            .with_step_dt(0.05);
        let mut window = Self(builder.build_eframe(|creation| {
            theme::apply(&creation.egui_ctx);
            let mut app = App::new(Opened::default(), &Default::default(), &creation.egui_ctx);
            app.explorer.set_oversample(1);
            app
        }));
        window.settle();
        window
    }

    fn explorer(&self) -> &Explorer {
        &self.0.state().explorer
    }

    fn location(&self) -> Location {
        self.explorer().location().clone()
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        self.0.step();
        while !holds(self) {
            assert!(started.elapsed().as_secs() < 60, "it never came true");
            std::thread::sleep(Duration::from_millis(20));
            self.0.step();
        }
        self.0.step();
    }

    #[track_caller]
    fn settle(&mut self) {
        self.until(|window| !window.explorer().status().is_busy);
    }

    fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_by_role_and_label(Role::Button, label).click();
        self.0.run_steps(2);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(2);
    }

    /// Replaces the text that is being edited, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn picture(&self) -> Rect {
        self.0.get_by_label("The picture").rect()
    }

    fn offset(&self, at: Pos2) -> Offset {
        let (distance, width) = (
            at - self.picture().center(),
            f64::from(self.picture().width()),
        );
        Offset {
            x: f64::from(distance.x) / width,
            y: f64::from(-distance.y) / width,
        }
    }

    fn hold(&mut self, button: PointerButton, pos: Pos2, frames: usize) {
        let event = |pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.0.hover_at(pos);
        self.0.event(event(true));
        self.0.run_steps(frames);
        self.0.event(event(false));
        self.0.run_steps(2);
    }

    fn wheel(&mut self, notches: f32) {
        self.0.hover_at(self.picture().center());
        self.0.event(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, notches),
            modifiers: Modifiers::NONE,
        });
        self.0.run_steps(2);
    }

    fn drop_file(&mut self, path: &Path, text: &str) {
        std::fs::write(path, text).unwrap();
        self.0.input_mut().dropped_files.push(DroppedFile {
            path: Some(path.into()),
            ..DroppedFile::default()
        });
        self.0.run_steps(3);
    }
}

#[test]
fn holding_a_button_zooms_about_the_cursor_at_the_speed_that_the_wheel_sets() {
    let mut window = Window::new();
    assert!(window.shows("zoom speed ×4.0 a second"));
    window.wheel(1.0);
    assert!(window.shows("zoom speed ×5.3 a second"));
    window.wheel(99.0);

    let cursor = window.picture().center() + vec2(131.0, -277.0);
    let point = |window: &Window| window.location().view.point_at(window.offset(cursor));
    let (start, depth) = (point(&window), |window: &Window| {
        window.location().view.width().log10()
    });
    window.hold(PointerButton::Primary, cursor, 220);
    let deepest = depth(&window);
    assert!(deepest < -100.0, "{deepest}");
    assert_eq!(point(&window), start);
    window.hold(PointerButton::Secondary, cursor, 30);
    assert!(depth(&window) > deepest + 10.0);
    assert_eq!(point(&window), start);

    window.click("Back");
    assert_eq!(depth(&window), deepest);
    window.press(Modifiers::NONE, Key::Backspace);
    assert_eq!(window.location().view, View::default());
    window.click("Forward");
    assert_eq!(depth(&window), deepest);
}

#[test]
fn a_drag_carries_the_picture_and_a_click_zooms_one_step() {
    let mut window = Window::new();
    let (from, by) = (window.picture().center(), vec2(64.0, 32.0));
    window.0.hover_at(from);
    window.0.drag_at(from);
    window.0.hover_at(from + by / 2.0);
    window.0.run_steps(8);
    window.0.hover_at(from + by);
    window.0.drop_at(from + by);
    window.0.run_steps(2);
    let view = window.location().view;
    let (re, im) = view.point_at(window.offset(from + by));
    assert!((re.to_f64() + 0.7).abs() < 1e-9 && im.to_f64().abs() < 1e-9);
    assert_eq!(view.width(), View::default().width());

    window.hold(PointerButton::Primary, from, 1);
    assert_eq!(
        window.location().view.width().to_f64(),
        view.width().to_f64() / 2.0
    );
}

#[test]
fn colours_change_without_counting_and_a_still_view_rests() {
    let mut window = Window::new();
    let counted = window.explorer().status().points_counted;
    let pixels = |window: &Window| window.explorer().layers()[0].picture.pixels.clone();
    let (before, name) = (pixels(&window), |window: &Window| {
        window.location().colouring.palette.name()
    });
    window.press(Modifiers::NONE, Key::P);
    assert_eq!(name(&window), Some("ember"));
    window.click("ink");
    window.click("Remove the last colour");
    assert_eq!(window.location().colouring.palette.colours().len(), 3);
    let slider = window
        .0
        .get_by_role_and_label(Role::Slider, "Density")
        .rect();
    window.hold(
        PointerButton::Primary,
        slider.right_center() - vec2(1.0, 0.0),
        1,
    );
    assert_eq!(window.location().colouring.density, 100.0);
    window.click("Fit");
    window.settle();
    assert!(window.location().colouring.density < 10.0);
    assert!(pixels(&window) != before);
    assert_eq!(window.explorer().status().points_counted, counted);

    window.0.event(Event::PointerGone);
    window.0.run_steps(20);
    assert!(!window.0.ctx.has_requested_repaint());
}

#[test]
fn samples_and_iterations_can_be_set() {
    let mut window = Window::new();
    let counted = window.explorer().status().points_counted;
    window.click("2×2");
    window.settle();
    let more = window.explorer().status().points_counted - counted;
    assert!(more >= 4 * window.explorer().size().area() as u64);

    window
        .0
        .get_by_role_and_label(Role::SpinButton, "Iterations")
        .click();
    window.0.run_steps(2);
    window.enter("37");
    window.settle();
    assert!(window.shows("37 iterations"));
    window.click("Auto");
    assert_eq!(window.location().iterations, None);
}

#[test]
fn a_place_is_saved_and_opened_again() {
    let (mut window, folder) = (Window::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("here.toml").display().to_string();
    window.hold(
        PointerButton::Primary,
        window.picture().center() + vec2(7.0, 9.0),
        9,
    );
    let here = window.location();
    window.click("Save…");
    window.enter(&path);
    assert!(window.shows("Saved"));

    window.click("Places ⏷");
    let (name, place) = Location::built_in().nth(1).unwrap();
    window.0.get_by_label_contains(name).click();
    window.0.run_steps(2);
    assert_eq!(window.location(), place);

    window.press(Modifiers::COMMAND, Key::O);
    window.enter(&path.replace("here", "absent"));
    assert!(window.shows("cannot read"));
    window.enter(&path);
    assert_eq!(window.location(), here);

    window.0.event(Event::Paste(place.to_toml()));
    window.0.run_steps(2);
    assert_eq!(window.location(), place);
}

#[test]
fn a_dropped_file_is_a_palette_or_a_location_or_an_error() {
    let (mut window, folder) = (Window::new(), tempfile::tempdir().unwrap());
    window.drop_file(&folder.path().join("a.MAP"), "1 2 3\n");
    assert_eq!(
        window.location().colouring.palette.colours(),
        [Rgb([1, 2, 3])]
    );
    let kfr = folder.path().join("a.kfr");
    window.drop_file(&kfr, "Re: 0\nIm: 1\nZoom: 1e9\nPower: 3\n");
    assert!(window.shows("another formula"));
    assert_eq!(window.location().view, View::default());
    window.drop_file(&kfr, "Re: 0\nIm: 1\nZoom: 1e9\n");
    assert_eq!(window.location().view.im().to_string(), "1");
}

#[test]
fn an_export_carries_its_location_and_a_cancelled_one_leaves_nothing() {
    let (mut window, folder) = (Window::new(), tempfile::tempdir().unwrap());
    let export = |window: &mut Window, width, name| {
        window.click("Export…");
        window
            .0
            .get_by_role_and_label(Role::SpinButton, "Size")
            .click();
        window.0.run_steps(2);
        window.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        window.0.event(Event::Text(String::from(width)));
        window
            .0
            .get_by_role_and_label(Role::TextInput, "File")
            .click();
        window.0.run_steps(2);
        window.enter(&folder.path().join(name).display().to_string());
    };
    export(&mut window, "90", "small.png");
    window.until(|window| window.shows("Wrote"));
    let small = folder.path().join("small.png");
    assert_eq!(
        Location::open(&Disk, &small, Size::new(1, 1))
            .unwrap()
            .location,
        window.location()
    );
    assert_eq!(std::fs::read(small).unwrap()[16..20], 90u32.to_be_bytes());

    export(&mut window, "30000", "large.png");
    window.click("Cancel export");
    drop(window);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
