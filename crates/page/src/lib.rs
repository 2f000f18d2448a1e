//! One HTML file that plays a scene with WebGL 2, and needs nothing else.
//!
//! The player is the JavaScript in `player/`, which the playground uses too.

mod blits;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value as Json, json};
use shadewright_scene::playback::{Language, Playback};
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

pub use blits::blits;

/// Each uses only those before it.
const MODULES: [&str; 14] = [
    include_str!("../player/matrices.js"),
    include_str!("../player/values.js"),
    include_str!("../player/formulas.js"),
    include_str!("../player/cameras.js"),
    include_str!("../player/shapes.js"),
    include_str!("../player/flat.js"),
    include_str!("../player/frame.js"),
    include_str!("../player/textures.js"),
    include_str!("../player/painter.js"),
    include_str!("../player/webgl.js"),
    include_str!("../player/dom.js"),
    include_str!("../player/sliders.js"),
    include_str!("../player/stage.js"),
    include_str!("../player/page.js"),
];

/// The steps of loops that one frame may ask of a stranger's graphics card.
const BUDGET: f64 = 4e11;
/// As in `frame.js`.
const MOST_COPIES: u64 = 50_000;
/// What each of our pages has near its start.
const MARK: &str = r#"<meta name="generator" content="Shadewright">"#;

/// Whether a file is a page that was written here.
pub fn is_ours(contents: &str) -> bool {
    contents.lines().take(8).any(|line| line == MARK)
}

/// The limit on loops in a scene's page, which is at most `max_steps`. It fails if no page could play the scene.
pub fn step_limit(scene: &Scene, start: &Moment, max_steps: u32) -> Result<u32, Error> {
    let load = scene.load(start)?;
    if load.copies > MOST_COPIES {
        let message = format!(
            "this scene draws {} copies in a frame, and a page's limit is {MOST_COPIES}",
            load.copies
        );
        return Err(Error {
            sources: Sources::new(),
            diagnostics: vec![Diagnostic::new(Severity::Error, Code::Limit, message)],
        });
    }
    Ok(load.steps_within(BUDGET, max_steps))
}

/// The page of a scene, whose clock and pointer start as they are at `start`.
pub fn page(scene: &Scene, title: &str, start: &Moment, max_steps: u32) -> Result<String, Error> {
    let max_steps = step_limit(scene, start, max_steps)?;
    let Playback { description, blobs } = scene.playback(Language::Glsl, max_steps)?;
    let packed =
        |bytes: &[u8]| BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6));
    let contents = json!({
        "title": title,
        "time": start.time,
        "delta": start.delta,
        "mouse": start.mouse.map(|it| it.position.to_array()),
        "outline": scene.outline(),
        "playback": description,
        "blits": blits(Language::Glsl),
    });
    // As base64, no word of a user's can end the element that holds it.
    let data = json!({
        "contents": packed(contents.to_string().as_bytes()),
        "blobs": Json::from_iter(blobs.iter().map(|(name, bytes)| (name.as_str(), packed(bytes)))),
    });
    Ok(format!(
        include_str!("page.html"),
        mark = MARK,
        style = include_str!("../player/player.css"),
        data = data,
        script = script(),
    ))
}

/// The modules as one, without their imports. No two declare the same name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|it| it.lines());
    let is_code = |line: &&str| !line.starts_with("import ");
    let code = lines.filter(is_code);
    Vec::from_iter(code.map(|line| line.strip_prefix("export ").unwrap_or(line))).join("\n")
}
