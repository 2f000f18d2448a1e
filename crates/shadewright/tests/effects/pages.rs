//! The pages in `docs/manual/effects`, whose pictures are also the effects' references.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use image::DynamicImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use shadewright::Effect;

use crate::support::{Folder, agreement, open, repository};

/// What an exercise begins with.
pub const EXERCISE: &str = "<!-- exercise ";

const FIRST_STEPS: &str = "first-steps";
const LESSONS: &str = "docs/manual/effects/lessons";

pub fn docs() -> PathBuf {
    repository().join("docs/manual/effects")
}

/// The name of every page but the index.
pub fn names() -> impl Iterator<Item = &'static str> {
    Effect::all().map(|it| it.name()).chain([FIRST_STEPS])
}

pub fn page(name: &str) -> String {
    let path = docs().join(name).with_extension("md");
    fs::read_to_string(path).unwrap_or_else(|_| panic!("{name} has no page"))
}

/// A folder with the lessons' scenes where the repository has them.
fn with_lessons() -> Folder {
    let folder = Folder::new();
    for lesson in fs::read_dir(repository().join(LESSONS)).unwrap() {
        let lesson = lesson.unwrap();
        let name = lesson.file_name().into_string().unwrap();
        folder.copy_in(&lesson.path(), &format!("{LESSONS}/{name}"));
    }
    folder
}

/// A page less the lines that its exercises start from, which are in no shader.
fn without_starts(page: &str) -> String {
    let mut parts = page.split(EXERCISE);
    let first = parts.next();
    let rest = parts.map(|it| it.split_once("<details>").unwrap().1);
    first.into_iter().chain(rest).collect()
}

/// Every text file in these folders, joined.
fn text_in(folders: impl IntoIterator<Item = PathBuf>) -> String {
    let files = folders.into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    files
        .filter_map(|file| fs::read_to_string(file.unwrap().path()).ok())
        .collect()
}

/// The lines of a page's code blocks in that language.
pub fn code<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let blocks = page.split("```").skip(1).step_by(2).map(str::lines);
    blocks
        .filter_map(move |mut lines| (lines.next() == Some(language)).then_some(lines))
        .flatten()
}

fn output_of(command: &str) -> &str {
    command
        .rsplit_once(" -o ")
        .expect("the command names its output")
        .1
}

/// Stores a picture in as few bytes as the encoder can manage.
fn store(picture: image::RgbaImage, name: &str) {
    let picture = DynamicImage::from(picture).into_rgb8();
    let encoded = [FilterType::NoFilter, FilterType::Sub, FilterType::Adaptive].map(|filter| {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, filter);
        picture.write_with_encoder(encoder).unwrap();
        bytes
    });
    let smallest = encoded.into_iter().min_by_key(Vec::len).unwrap();
    fs::write(docs().join("pictures").join(name), smallest).unwrap();
}

#[test]
fn each_command_gives_its_picture_without_a_warning() {
    let folder = with_lessons();
    let mut changed = Vec::new();
    for page in names().map(page) {
        for command in code(&page, "sh") {
            let messages = folder.run(command.strip_prefix("shadewright ").unwrap());
            assert!(!messages.contains("warning"), "{command}\n{messages}");
            let name = output_of(command);
            let made = open(&folder.path(name));
            if env::var_os("UPDATE_PICTURES").is_some() {
                store(made, name);
            } else if agreement(&made, &open(&docs().join("pictures").join(name)), 1) < 0.999 {
                changed.push(name.to_owned());
            }
        }
    }
    assert!(
        changed.is_empty(),
        "{changed:?} changed; docs/contributing/README.md says how to update"
    );
}

#[test]
fn every_picture_is_shown_with_its_command() {
    let index = fs::read_to_string(docs().join("README.md")).unwrap();
    let mut shown = BTreeSet::new();
    for page in names().map(page) {
        for name in code(&page, "sh").map(output_of) {
            assert!(
                page.contains(&format!("](pictures/{name})")),
                "{name} is not shown"
            );
            shown.insert(name.to_owned());
        }
    }
    for effect in Effect::all() {
        assert!(
            shown.contains(&format!("{}.png", effect.name())),
            "{effect:?} has no last step"
        );
        assert!(
            index.contains(effect.summary()),
            "{effect:?} is not in the index"
        );
    }
    let entries = fs::read_dir(docs().join("pictures")).unwrap();
    let files = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(shown, files.filter(|name| name.ends_with(".png")).collect());
}

#[test]
fn quoted_code_is_in_the_shaders() {
    for name in names() {
        let text = if name == FIRST_STEPS {
            let lessons = fs::read_dir(repository().join(LESSONS)).unwrap();
            text_in(lessons.map(|it| it.unwrap().path()))
        } else {
            let folder = Folder::with_copy_of(name);
            text_in([folder.path("copy")])
        };
        let page = without_starts(&page(name));
        for line in code(&page, "glsl").filter(|line| line.trim() != "// ...") {
            assert!(text.contains(line), "{name} does not have `{line}`");
        }
    }
}

#[test]
fn a_copy_renders_as_the_effect_does_on_an_upright_screen() {
    for effect in Effect::all() {
        let folder = Folder::with_copy_of(effect.name());
        let render = |input| folder.render(&format!("{input} --size 45x81 --time 7.3"));
        let built_in = render(effect.name());
        assert!(built_in == render("copy/scene.toml"), "{effect:?}");
        let colours: BTreeSet<_> = built_in.pixels().map(|pixel| pixel.0).collect();
        assert!(colours.len() > 8, "{effect:?} is nearly flat");
    }
}
