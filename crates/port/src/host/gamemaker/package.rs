//! A local package: a small project in a zip file, in the format of GameMaker 2023.8, which later ones convert.

use std::io::{Cursor, Write};

use shadewright_scene::write::File;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::host::resources::Texture;
use crate::host::script::Script;

const RELEASE: &str = "2023.8.2.108";

/// The folder of the asset browser that holds the effect, or its demo.
fn parent(script: &Script<'_>) -> String {
    let (name, path) = match (format!("{}_effect", script.name), script.is_effect) {
        (own, true) => (own.clone(), own),
        (own, false) => ("Demo".into(), own + "/Demo"),
    };
    format!(r#"{{"name":"{name}","path":"folders/{path}.yy"}}"#)
}

/// A script asset's two files.
pub(super) fn script(owner: &Script<'_>, name: &str, code: String) -> [File; 2] {
    let description = format!(
        "{{\n  \"resourceType\": \"GMScript\",\n  \"resourceVersion\": \"1.0\",\n  \"name\": \"{name}\",\n  \
         \"isCompatibility\": false,\n  \"isDnD\": false,\n  \"parent\": {}\n}}\n",
        parent(owner)
    );
    [("gml", code), ("yy", description)]
        .map(|(extension, text)| File::text(format!("scripts/{name}/{name}.{extension}"), text))
}

pub(super) fn object(demo: &Script<'_>) -> File {
    let path = format!("objects/obj_{0}/obj_{0}.yy", demo.name);
    demo.file(
        &path,
        include_str!("object.yy.in"),
        &[("parent", &parent(demo))],
        &[],
    )
}

/// A UUID that follows from some words.
fn id(sprite: &str, purpose: &str) -> String {
    let hex = format!("{:x}", md5::compute(format!("{sprite} {purpose}")));
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|it| &hex[it]);
    format!("{a}-{b}-4{c}-8{d}-{e}")
}

fn sprite(owner: &Script<'_>, image: &Texture, ported: &[File]) -> Option<[File; 3]> {
    let is_it = |it: &&File| it.name == image.files[0] && it.name.ends_with(".png");
    let (name, png, size) = (
        &image.variable,
        ported.iter().find(is_it)?,
        image.picture.size()?,
    );
    let [frame, layer, key] = ["frame", "layer", "key"].map(|it| id(name, it));
    let [wide, high, right, bottom] =
        [size.width, size.height, size.width - 1, size.height - 1].map(|it| it.to_string());
    let is_alone = image.picture.sampling.filter.has_mipmaps().to_string();
    let holes = [
        ("sprite", name),
        ("frame", &frame),
        ("layer", &layer),
        ("key", &key),
        ("wide", &wide),
        ("high", &high),
        ("right", &right),
        ("bottom", &bottom),
        ("is_alone", &is_alone),
        ("parent", &parent(owner)),
    ];
    let holes = holes.map(|it| (it.0, it.1.as_str()));
    let copy = |path: String| File {
        name: format!("sprites/{name}/{path}.png"),
        bytes: png.bytes.clone(),
    };
    let path = format!("sprites/{name}/{name}.yy");
    let description = owner.file(&path, include_str!("sprite.yy.in"), &holes, &[]);
    Some([
        description,
        copy(format!("layers/{frame}/{layer}")),
        copy(frame.clone()),
    ])
}

/// `code` has the scripts and the object, and `ported` the shaders and the pictures.
pub(super) fn write(scripts: [&Script<'_>; 2], code: &[File], ported: &[File]) -> Option<File> {
    let [effect, demo] = scripts;
    let shaders = ported.iter().filter(|it| it.name.starts_with("shaders/"));
    let mut files = Vec::from_iter(shaders.chain(code).cloned());
    for image in &demo.images {
        let owner = scripts.into_iter().find(|it| it.mentions(&image.variable));
        files.extend(
            owner
                .and_then(|it| sprite(it, image, ported))
                .into_iter()
                .flatten(),
        );
    }
    let resource = |it: &File| {
        let name = it.name.rsplit('/').next()?.strip_suffix(".yy")?;
        Some(format!(
            r#"    {{"id":{{"name":"{name}","path":"{}"}}}}"#,
            it.name
        ))
    };
    let resources = Vec::from_iter(files.iter().filter_map(resource)).join(",\n") + "\n";
    let (name, holes) = (
        effect.name,
        [("resources", &*resources), ("release", RELEASE)],
    );
    let metadata = format!(
        r#"{{"package_id":"{name}","display_name":"{name}","version":"1.0.0","package_type":"asset","ide_version":"{RELEASE}"}}"#
    );
    let order = r#"{"FolderOrderSettings":[],"ResourceOrderSettings":[]}"#;
    files.extend([
        effect.file(
            &format!("{name}.yyp"),
            include_str!("project.yyp.in"),
            &holes,
            &[],
        ),
        File::text(format!("{name}.resource_order"), order),
        File::text("metadata.json", metadata),
    ]);
    let entry = |it: &File| {
        let (sum, path) = (md5::compute(&it.bytes), it.name.replace('/', "\\"));
        format!("\t<file md5=\"{sum:X}\">{path}</file>\n")
    };
    let entries: String = files.iter().map(entry).collect();
    let manifest =
        format!("\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<files>\n{entries}</files>\n");
    files.push(File::text("yymanifest.xml", manifest));
    // Nothing of the machine or the clock gets in, so the bytes are always the same.
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in &files {
        archive.start_file(&file.name, options).ok()?;
        archive.write_all(&file.bytes).ok()?;
    }
    Some(File {
        name: format!("{name}.yymps"),
        bytes: archive.finish().ok()?.into_inner(),
    })
}
