//! The library as a browser has it: files in memory, and one thread.
//!
//! It is a program of its own with one test, since it counts the process's threads and changes its
//! current folder.

use std::num::NonZeroUsize;
use std::path::Path;

use shadewright::debug::Show;
use shadewright::{Check, Moment, Overlay, Renderer, SceneOptions, Target, fractal};

const SCENE: &str = r#"format = 1
engine = "love"
size = [4, 4]

[[draw]]
sprite = "art/grey.png"
shader = "glow.glsl"
set = { gain = 2 }
"#;

const GLOW: &str = r#"#include "lib/gain.glsl"
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {
    float red = Texel(image, uv).r * gain;
    return vec4(red, 0.0, 0.0, 1);
}
"#;

/// Its `2` is no float on a phone.
const SCRIPT: &str = "local shader = love.graphics.newShader([[
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {
    return vec4(uv * 2, 0.0, 1.0);
}]])
";

const PLACE: &str = "Re: -0.75\nIm: 0.1\nZoom: 100\nIterations: 200\n";

fn game() -> Overlay<'static> {
    let mut png = std::io::Cursor::new(Vec::new());
    let grey = image::RgbImage::from_pixel(4, 4, image::Rgb([51; 3]));
    grey.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut files = Overlay::default();
    files.insert("game/art/grey.png", png.into_inner());
    files.insert("game/scene.toml", SCENE);
    files.insert("game/glow.glsl", GLOW);
    files.insert("game/lib/gain.glsl", "uniform float gain;\n");
    files.insert("game/main.lua", SCRIPT);
    files.insert("place.kfr", PLACE);
    files
}

/// Threads are numbered in order, so this counts even those that have ended.
fn threads_so_far() -> u64 {
    let id = format!("{:?}", std::thread::spawn(|| {}).thread().id());
    let digits = id.trim_matches(|c: char| !c.is_ascii_digit());
    digits.parse().unwrap()
}

fn render_trace_and_check(files: Overlay<'static>) {
    let one = NonZeroUsize::MIN;
    let mut renderer = Renderer::options().threads(one).start().unwrap();
    let (options, start) = (SceneOptions::new().files(files.clone()), Moment::at(0.0));

    let scene = options.open("game").unwrap();
    let picture = renderer.render(&scene, start).unwrap();
    assert_eq!(picture.pixel(1, 1), Some([102, 0, 0, 255]));

    let trace = renderer.trace(&scene, start, 1, 1).unwrap();
    let fragment = &trace.fragments[0];
    let mut steps = (0..fragment.step_count()).filter_map(|at| fragment.step(at));
    let red = steps.find(|step| step.name == "red").unwrap();
    assert_eq!(red.line.unwrap().number, 3);
    assert!(red.to_string().starts_with("red = 0.4"), "{red}");

    let show: Show = "gain@3".parse().unwrap();
    let (_, legend) = renderer.show(&scene, start, &show).unwrap();
    assert_eq!(legend.range, Some([2.0, 2.0]));

    let check = Check::with(options.clone()).target(Target::Mobile);
    let report = renderer.check(["game"], &check).unwrap();
    assert_eq!(report.checked, 2, "{:?}", report.messages);
    let [finding] = &report.messages[..] else {
        panic!("{:?}", report.messages)
    };
    let (place, end) = (finding.place.clone().unwrap(), finding.end.clone().unwrap());
    assert_eq!(Path::new(&place.file), Path::new("game/main.lua"));
    assert_eq!([place.line, place.column, end.column], [3, 22, 23]);
    let mut line = SCRIPT.lines().nth(2).unwrap().to_owned();
    for edit in finding.edits.iter().rev() {
        let columns = edit.start.column as usize - 1..edit.end.column as usize - 1;
        line.replace_range(columns, &edit.text);
    }
    assert_eq!(line, "    return vec4(uv * 2.0, 0.0, 1.0);");
    assert!(options.open("game/stray.glsl").is_err());

    let zoom = fractal::Options {
        location: Some("place.kfr".into()),
        size: (16, 9),
        threads: Some(one),
        ..Default::default()
    };
    let zoom = zoom.open_from(&files).unwrap();
    assert_eq!(zoom.centre().0.to_string(), "-0.75");
}

#[test]
fn renders_traces_and_checks_from_memory_on_one_thread() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let (files, before) = (game(), threads_so_far());

    // With nothing on the disk, and then with other files at the same paths and beside them.
    render_trace_and_check(files.clone());
    for (path, _) in files.iter() {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(path, "#error read from the disk").unwrap();
    }
    std::fs::write("game/stray.glsl", GLOW).unwrap();
    std::fs::write("game/glow.vert", "#error read from the disk").unwrap();
    render_trace_and_check(files);

    assert_eq!(threads_so_far(), before + 1, "a thread was started");
    std::env::set_current_dir(std::env::temp_dir()).unwrap();
}
