//! A window on a scratch folder.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{Context, DroppedFile, Pos2, Vec2, ViewportEvent, ViewportId, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use shadewright_core::live::LaunchOptions;
use shadewright_core::{Moment, Renderer, SceneOptions};
use shadewright_frame::Size;
use tempfile::TempDir;

use crate::model::Session;
use crate::model::picture::Picture;
use crate::model::recent::Recent;
use crate::theme;
use crate::ui::Viewer;
use crate::window::Page;

pub const SIZE: Size = Size::new(40, 20);

/// Its red is a slider.
pub const LEVEL: &str = "uniform float level; // = 0.2 in 0..1; how red it is
void mainImage(out vec4 colour, in vec2 at) {
    colour = vec4(level, 0.0, 0.0, 1.0);
}
";

/// Its grey is the furthest right that the pointer has been.
pub const PAINT: &str = r#"{"Shader": {"renderpass": [
        {"type": "buffer", "name": "Buffer A", "outputs": [{"id": 257, "channel": 0}],
         "inputs": [{"channel": 0, "ctype": "buffer", "id": 257}],
         "code": "void mainImage(out vec4 c, vec2 p) {\nc = max(texelFetch(iChannel0, ivec2(p), 0), floor(iMouse.x)); }"},
        {"type": "image", "name": "Image", "outputs": [],
         "inputs": [{"channel": 0, "ctype": "buffer", "id": 257}],
         "code": "void mainImage(out vec4 c, vec2 p) {\nfloat most = texelFetch(iChannel0, ivec2(p), 0).r;\nc = vec4(most / 255.0); }"}]}}"#;

/// A Shadertoy shader of one colour expression.
pub fn toy(head: &str, colour: &str) -> String {
    format!("{head}\nvoid mainImage(out vec4 colour, in vec2 at) {{\n    colour = {colour};\n}}\n")
}

pub struct Window {
    pub ui: Harness<'static, Viewer>,
    folder: TempDir,
}

impl Window {
    /// Shows the first of these files, paused at 1 s.
    pub fn on(files: &[(&str, &str)]) -> Self {
        Self::with(files, |_| {})
    }

    pub fn with(files: &[(&str, &str)], change: impl FnOnce(&mut LaunchOptions)) -> Self {
        let folder = folder_of(files);
        let mut launch = LaunchOptions {
            time: 1.0,
            ..launch(Some(SIZE), Some(folder.path().join(files[0].0)))
        };
        change(&mut launch);
        let mut window = Self {
            ui: harness(launch, recent_in(&folder)),
            folder,
        };
        window.settle();
        window
    }

    /// As `view` starts on their folder.
    pub fn on_game(files: &[(&str, &str)]) -> Self {
        let (folder, start) = (folder_of(files), Moment::at(0.0));
        let game = Some(folder.path());
        let launch = LaunchOptions::new(game, SceneOptions::new(), start, Renderer::options());
        Self {
            ui: harness(launch.unwrap(), recent_in(&folder)),
            folder,
        }
    }

    pub fn session(&self) -> &Session {
        &self.ui.state().session
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        loop {
            self.ui.step();
            if holds(self) {
                // Once more, so that the widgets show it.
                return self.ui.step();
            }
            let error = self.session().error();
            assert!(
                started.elapsed().as_secs() < 60,
                "it never came true; {error:?}"
            );
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.until(|window| window.session().is_settled());
    }

    #[track_caller]
    pub fn until_colour(&mut self, colour: [u8; 3]) {
        self.until(|window| window.colour() == colour && window.session().error().is_none());
    }

    pub fn colour(&self) -> [u8; 3] {
        colour_at(&self.session().rendered().unwrap().picture, 0, 0)
    }

    pub fn shows(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.ui.get_by_label(label).click();
        self.ui.run_steps(2);
        self.settle();
    }

    /// Takes a slider from its middle to beyond its right end.
    #[track_caller]
    pub fn slide_to_the_top(&mut self, label: &str) {
        let role = eframe::egui::accesskit::Role::Slider;
        let rect = self.ui.get_by_role_and_label(role, label).rect();
        self.drag(rect.center(), vec2(rect.width() / 2.0 + 5.0, 0.0));
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.ui.hover_at(from);
        self.ui.drag_at(from);
        self.ui.hover_at(from + by / 2.0);
        self.ui.hover_at(from + by);
        self.ui.drop_at(from + by);
        self.settle();
    }

    /// Where on the screen the middle of one of the picture's pixels is.
    pub fn place_of(&self, x: u32, y: u32) -> Pos2 {
        let rect = self.ui.get_by_label("The picture").rect();
        let size = vec2(SIZE.width as f32, SIZE.height as f32);
        rect.lerp_inside(vec2(x as f32 + 0.5, y as f32 + 0.5) / size)
    }

    pub fn ask_to_close(&mut self) {
        let root = self.ui.input_mut().viewports.entry(ViewportId::ROOT);
        root.or_default().events.push(ViewportEvent::Close);
        self.ui.step();
    }

    pub fn set_minimised(&mut self, is_minimised: bool) {
        let root = self.ui.input_mut().viewports.entry(ViewportId::ROOT);
        root.or_default().minimized = Some(is_minimised);
    }

    pub fn drop_file(&mut self, name: &str) {
        let path = Some(self.path(name));
        let file = DroppedFile {
            path,
            ..Default::default()
        };
        self.ui.input_mut().dropped_files.push(file);
        self.ui.step();
    }
}

fn recent_in(folder: &TempDir) -> Recent {
    let file = Some(folder.path().join(".state/recent.txt"));
    Recent { file }
}

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

pub fn launch(size: Option<Size>, input: Option<PathBuf>) -> LaunchOptions {
    let options = SceneOptions::new();
    let options = size
        .iter()
        .fold(options, |it, size| it.size(size.width, size.height));
    let launch = LaunchOptions::new(None, options, Moment::at(0.0), Renderer::options());
    LaunchOptions {
        input,
        ..launch.unwrap()
    }
}

impl eframe::App for Viewer {
    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.show(context);
    }
}

pub fn harness(launch: LaunchOptions, recent: Recent) -> Harness<'static, Viewer> {
    let builder = Harness::builder()
        .with_size([1280.0, 720.0])
        .with_step_dt(0.02);
    builder.build_eframe(|creation| {
        theme::apply(&creation.egui_ctx);
        Viewer::new(&launch, recent, &creation.egui_ctx, None)
    })
}

pub fn colour_at(picture: &Picture, x: usize, y: usize) -> [u8; 3] {
    let Picture::Pixels(image) = picture else {
        panic!("there is no GPU here")
    };
    let [red, green, blue, _] = image[(x, y)].to_array();
    [red, green, blue]
}
