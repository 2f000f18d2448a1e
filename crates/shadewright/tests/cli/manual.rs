//! The README's commands, and the links between the manual's pages.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Folder;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Every Markdown file under a folder.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = paths.flat_map(|path| match path.is_dir() {
        true => files_in(&path),
        false => vec![path],
    });
    files.collect()
}

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_in(folder);
    files.retain(|path| path.extension() == Some("md".as_ref()));
    files
}

/// What is outside a page's code blocks.
fn prose(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).collect()
}

/// Its headings, as GitHub names them in links.
fn anchors(page: &Path) -> HashSet<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
        words.replace(is_dropped, "").replace(' ', "-")
    };
    let text = prose(page);
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings.map(anchor).collect()
}

#[test]
fn the_readmes_commands_work() {
    let (folder, examples) = (Folder::new(), repository().join("examples"));
    for file in files_in(&examples) {
        let name = file.strip_prefix(&examples).unwrap().to_str().unwrap();
        folder.write(name, fs::read(&file).unwrap());
    }
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let commands = readme
        .lines()
        .filter_map(|line| line.strip_prefix("shadewright "));
    let mut count = 0;
    // The window has tests of its own.
    for command in commands.filter(|command| !command.starts_with("view")) {
        let outcome = folder.run(command.split(" #").next().unwrap()).succeeds();
        assert!(!outcome.stderr.contains("warning["), "{}", outcome.stderr);
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked_to() {
    let mut pages = pages_in(&repository().join("docs"));
    pages.push(repository().join("CHANGELOG.md"));
    let (mut broken, mut reached) = (Vec::new(), HashSet::new());
    for page in pages.iter().chain([&repository().join("README.md")]) {
        let text = prose(page);
        let links = ["](", "src=\""]
            .into_iter()
            .flat_map(|start| text.split(start).skip(1));
        let links = links.filter_map(|rest| rest.split([')', '"']).next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.parent().unwrap().join(file),
            };
            if !target.exists() || !anchor.is_empty() && !anchors(&target).contains(anchor) {
                broken.push(format!("{}: {link}", page.display()));
            } else if !file.is_empty() {
                reached.insert(target.canonicalize().unwrap());
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    pages.retain(|page| !reached.contains(&page.canonicalize().unwrap()));
    assert!(pages.is_empty(), "nothing links to {pages:#?}");
}

#[test]
fn every_benchmark_draws_something() {
    let (folder, bench) = (Folder::new(), repository().join("bench"));
    let shaders = fs::read_dir(bench.join("shaders")).unwrap();
    let figures = fs::read_to_string(repository().join("docs/measurements.md")).unwrap();
    for path in shaders
        .map(|it| it.unwrap().path())
        .chain([bench.join("sprites.toml")])
    {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            figures.contains(name) || figures.contains(&format!("`{}`", name.replace(".glsl", "")))
        );
        folder.write(name, fs::read(&path).unwrap());
        let picture = folder.render(&format!("{name} --size 256x144 --time 1"));
        assert!(
            picture.pixels().any(|pixel| *pixel != picture[(0, 0)]),
            "{name} is flat"
        );
    }
}
