//! The page that tells a port's user what to copy, and how to call it.

use std::collections::HashSet;

use shadewright_scene::model::Geometry;
use shadewright_scene::write::File;

use super::resources::{PICTURE, Usual};
use super::script::Script;
use super::writer::Host;

/// A cell shows this many characters of a value.
const LONGEST: usize = 60;

/// `copied` are the files that a game needs.
pub(super) fn write(host: &dyn Host, effect: &Script<'_>, copied: &[&str]) -> File {
    let plain = |text: &str| {
        let words = text.split(|it: char| it.is_whitespace() || it.is_control());
        let words = Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ");
        words.replace('|', "\\|").replace('<', "&lt;")
    };
    let controls = effect.scene.controls().iter().map(|it| {
        let (key, value, about) = effect.control(it);
        (key, value, about.unwrap_or_default())
    });
    let parameters = effect.parameters.iter().map(|it| {
        let value = match &it.usual {
            Usual::Numbers(setting, elements) => host.value(effect, setting, elements),
            Usual::Picture(own) if own.is_surface() => "a surface of yours".into(),
            Usual::Picture(own) => own.files.join(", "),
        };
        let about = format!("`{}` in `{}`", it.name, it.program);
        (it.key.clone(), value, about)
    });
    let mut seen = HashSet::new();
    let mut rows = Vec::from_iter(controls.chain(parameters));
    rows.retain(|it| seen.insert(it.0.clone()));
    let example = rows.iter().find(|it| it.1.parse::<f64>().is_ok());
    let example = example.map_or(("time", "1.5"), |it| (&it.0, &it.1));
    let table = rows.iter().map(|(key, value, about)| {
        let value = plain(value);
        let value = match value.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{}…", &value[..end]),
            None => value,
        };
        format!("| `{key}` | {value} | {} |\n", plain(about))
    });
    let functions = effect.programs.iter().map(|it| &it.function);
    let list = |all: Vec<&str>| format!("`{}`", all.join("`, `"));
    let first = &effect.programs[0];
    let blend = host.blend_of(effect, first.draw).unwrap_or_default();
    let blend = blend.replace('\n', " ");
    let holes = [
        ("key", example.0),
        ("value", example.1),
        ("function", &first.function),
        ("program", &first.name),
        ("blend", &blend),
        ("files", &list(copied.into())),
        ("functions", &list(functions.map(String::as_str).collect())),
        ("table", &table.collect::<String>()),
        ("summary", &plain(effect.scene.about().unwrap_or_default())),
    ];
    let flags = [
        ("several", effect.programs.len() > 1),
        ("summary", effect.scene.about().is_some()),
        ("3", effect.engine.release() == Some(3)),
        (
            "meshes",
            matches!(first.draw.geometry, Geometry::Solid(_)) && host.draws_mesh(first.draw),
        ),
        (PICTURE, effect.mentions(PICTURE)),
    ];
    let usage = effect.text(host.spelling().guide, &holes, &flags);
    let holes = [&holes[..], &[("usage", &usage)]].concat();
    let name = format!("README-{}.md", effect.name);
    effect.file(&name, include_str!("guide.md.in"), &holes, &flags)
}
