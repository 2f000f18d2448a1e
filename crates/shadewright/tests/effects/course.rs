//! The pages as lessons: every line of a shader is explained, and every exercise can be done.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use shadewright::Effect;

use crate::pages::{EXERCISE, code, docs, names, page};
use crate::support::{Folder, agreement};

/// What an exercise is made of, in order.
const PARTS: [&str; 8] = [
    " -->\n\n**Your turn.** ",
    "\n\n```glsl\n",
    "\n```\n\n",
    "<details><summary>Hint</summary>\n\n",
    "\n\n</details>\n\n",
    "<details><summary>Answer</summary>\n\n```glsl\n",
    "\n```\n\n",
    "</details>\n",
];

struct Exercise {
    options: Value,
    start: String,
    answer: String,
}

impl Exercise {
    /// From the text that follows [`EXERCISE`].
    fn parse(mut text: &str) -> Self {
        let [options, _, start, _, _, _, answer, _] = PARTS.map(|end| {
            let Some((part, rest)) = text.split_once(end) else {
                panic!("an exercise lacks {end:?} in:\n{text}")
            };
            text = rest;
            part.to_owned()
        });
        Self {
            options: serde_json::from_str(&options).unwrap(),
            start,
            answer,
        }
    }

    fn text(&self, key: &str) -> &str {
        self.options[key].as_str().unwrap()
    }

    /// What draws the folder `copy` as the reader sees it.
    fn arguments(&self) -> String {
        let time = self.options["time"].as_f64().unwrap_or(0.0);
        let set = self.options["set"].as_object().into_iter().flatten();
        let set = set.map(|(name, value)| format!("{name}={}", value.as_str().unwrap()));
        let set = set.collect::<Vec<_>>().join(" ");
        format!("copy --size 320x180 --time {time} {set}")
    }
}

fn exercises(name: &str) -> Vec<Exercise> {
    let page = page(name);
    let of_section = |section: &str| {
        let all = Vec::from_iter(section.split(EXERCISE).skip(1).map(Exercise::parse));
        assert!(all.len() <= 1, "{name} has two exercises in one section");
        all
    };
    page.split("\n## ").flat_map(of_section).collect()
}

/// The pages that the index lists as the course.
fn course() -> Vec<String> {
    let index = page("README");
    let (_, rest) = index.split_once("\n## The course\n").unwrap();
    let lines = rest.lines().take_while(|line| !line.starts_with("## "));
    let items = lines.filter(|line| line.starts_with(|it: char| it.is_ascii_digit()));
    let link = |item: &str| Some(item.split_once("](")?.1.split_once(".md)")?.0.to_owned());
    items.map(|item| link(item).unwrap()).collect()
}

fn without_comment(line: &str) -> &str {
    line.split("//").next().unwrap().trim()
}

/// False for the kinds of line that the first page explains once for all.
fn needs_explaining(line: &str) -> bool {
    let kinds = ["precision", "uniform", "varying", "attribute", "in", "out"];
    let is_declaration = kinds.contains(&line.split(' ').next().unwrap());
    let is_braces = line.chars().all(|it| "{};".contains(it));
    !(is_declaration || is_braces || line.starts_with('#') || line == "void main() {")
}

#[test]
fn every_line_of_every_shader_is_on_its_page() {
    let mut missing = Vec::new();
    for effect in Effect::all() {
        let page = page(effect.name());
        let quoted = BTreeSet::from_iter(code(&page, "glsl").map(without_comment));
        let folder = Folder::with_copy_of(effect.name());
        let mut count = 0;
        for file in fs::read_dir(folder.path("copy")).unwrap() {
            let path = file.unwrap().path();
            let extension = path.extension().unwrap().to_str().unwrap();
            if ["toml", "png", "obj"].contains(&extension) {
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().map(without_comment);
            for line in lines.filter(|line| needs_explaining(line)) {
                count += 1;
                missing.extend((!quoted.contains(line)).then(|| format!("{effect:?}: {line}")));
            }
        }
        assert!(count > 0, "{effect:?} has no shader");
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn the_course_lists_just_the_pages_with_exercises_and_uses_every_lesson() {
    let with_exercises = names().filter(|name| !exercises(name).is_empty());
    assert_eq!(
        BTreeSet::from_iter(with_exercises.map(str::to_owned)),
        BTreeSet::from_iter(course())
    );
    let used = names().flat_map(exercises);
    let used = used.filter_map(|it| it.text("scene").strip_prefix("lessons/").map(str::to_owned));
    let lessons = fs::read_dir(docs().join("lessons")).unwrap();
    let lessons = lessons.map(|it| it.unwrap().file_name().into_string().unwrap());
    assert_eq!(BTreeSet::from_iter(used), BTreeSet::from_iter(lessons));
}

#[test]
fn each_answer_is_in_its_file_and_each_start_draws_something_else() {
    for exercise in course().iter().flat_map(|name| exercises(name)) {
        let (scene, answer) = (exercise.text("scene"), &exercise.answer);
        let folder = if scene.starts_with("lessons/") {
            let folder = Folder::new();
            folder.copy_in(&docs().join(scene), "copy");
            folder
        } else {
            Folder::with_copy_of(scene)
        };
        let goal = folder.render(&exercise.arguments());

        let file = format!("copy/{}", exercise.text("file"));
        let text = fs::read_to_string(folder.path(&file)).unwrap();
        let mut lines = Vec::from_iter(text.lines().map(str::trim_start));
        let wanted = Vec::from_iter(answer.lines().map(str::trim_start));
        assert!((1..=4).contains(&wanted.len()), "{scene}: {answer}");
        let places = (0..lines.len()).filter(|&at| lines[at..].starts_with(&wanted));
        let [at] = Vec::from_iter(places)[..] else {
            panic!("{scene} must have this once:\n{answer}")
        };
        lines.drain(at..at + wanted.len());
        lines.insert(at, &exercise.start);
        folder.write(&file, &lines.join("\n"));

        let alike = agreement(&folder.render(&exercise.arguments()), &goal, 2);
        assert!(alike <= 0.98, "{scene}: {alike} match without `{answer}`");
    }
}
