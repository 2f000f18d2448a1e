//! Shaders as their games draw them.

mod first_moment;
mod first_picture;
mod gamemaker;
mod godot;
mod love;
mod shadertoy;
mod stand_ins;
mod three;

use crate::support::Folder;

/// The warnings and errors of `check`, each as `code file:line`, and all that they say.
#[track_caller]
fn warnings(folder: &Folder, input: &str) -> (Vec<String>, String) {
    let all = folder
        .run(&format!("check {input} --size 16x8 --format json"))
        .json();
    let grave = all
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["severity"] != "note");
    let brief = |it: &serde_json::Value| format!("{} {}:{}", it["code"], it["file"], it["line"]);
    let plain = |text: String| text.replace('"', "").replace("\\\\", "/");
    (grave.map(brief).map(plain).collect(), all.to_string())
}

/// A PNG file.
fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}
