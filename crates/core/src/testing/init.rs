//! Writing tests for the shaders of a game that have none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shadewright_export::{Guard, make_folder, replace_file};
use shadewright_frame::{Backend, Run};
use shadewright_inspect::{CaseSearch, Cases, Finding};
use shadewright_project::{Address, Kind};
use shadewright_scene::{self as scene, SceneFile, View, write};
use shadewright_source::{Code, Files, Overlay, SourceFile, read_text, tidy};

use super::suite::safe_name;
use crate::check::{Search, Subject};
use crate::open::choose;
use crate::{Error, Message, Renderer};

/// In the game's folder.
const FOLDER: &str = "shader-tests";
const FILE: &str = "shaders.toml";
/// Godot would otherwise import the references, and pack them with the game.
const IGNORED_BY_GODOT: &str = ".gdignore";

const INTRODUCTION: &str = "\
# Picture tests of this game's shaders. `shadewright test` runs them, and `--update` accepts a change.
# Each draws its input as `shadewright render` does, with the game's own values unless it sets others.
";

/// What was added to a game's tests.
pub(super) struct Added {
    pub file: PathBuf,
    /// How many of its tests were there before.
    pub earlier: usize,
    /// A note for each shader that got none.
    pub messages: Vec<Message>,
}

/// The folder that holds a game's scenes and tests.
pub(super) fn folder_of(game: &Path) -> PathBuf {
    match game.is_dir() {
        true => game.into(),
        false => Address::parse(game).file.with_file_name(""),
    }
}

/// Whether it is an archive, which shares its folder with things that are not its own.
pub(super) fn is_packed(files: &dyn Files, game: &Path) -> bool {
    game.is_file() && files.list(game).is_ok()
}

/// Where its tests are written.
pub(super) fn file_of(files: &dyn Files, game: &Path) -> PathBuf {
    let own = game.file_name().filter(|_| is_packed(files, game));
    let name = Path::new(own.unwrap_or(FILE.as_ref())).with_extension("toml");
    folder_of(game).join(FOLDER).join(name)
}

impl Renderer {
    pub(super) fn write_tests(
        &mut self,
        files: &dyn Files,
        game: &Path,
        options: &scene::Options,
    ) -> Result<Added, Error> {
        self.require_cpu("choosing tests")?;
        let (folder, file) = (folder_of(game).join(FOLDER), file_of(files, game));
        let old = file
            .exists()
            .then(|| SceneFile::read(files, &file)?.cases());
        let old = old.transpose().map_err(Error::input)?;
        let mut cases = old.clone().unwrap_or_default();
        cases.retain(|case| case.span.is_some());
        let mut search = Search::of_materials(files, game, options);
        let tested =
            HashSet::<_>::from_iter(cases.iter().filter_map(|it| it.input.as_deref()).map(tidy));
        // Materials that share a shader get one test each, and the first the search for more.
        let mut texts = HashSet::new();
        let subjects = Vec::from_iter(search.subjects.iter().filter_map(|subject| {
            let is_first = subject.text.is_none_or(|text| texts.insert(text));
            (!tested.contains(&tidy(&subject.lasting.input()))).then_some((subject, is_first))
        }));
        let work = |&(subject, is_first): &(&Subject, bool),
                    backend: &mut dyn Backend,
                    run: &Run| {
            let open = |files: &dyn Files, options: &scene::Options| subject.open(files, options);
            let chosen = choose(
                &open(files, options)?,
                &open,
                files,
                &subject.options(options),
            );
            let mut search = CaseSearch {
                chosen: &chosen.unwrap_or_default(),
                open: &open,
                files,
                options,
                backend,
                run,
            };
            search.cases(is_first)
        };
        let mut names = HashSet::from_iter(cases.iter().flat_map(|it| it.name.as_deref().map(key)));
        let (mut text, mut each, mut left_out) = (String::new(), subjects.iter(), Vec::new());
        self.for_each(&subjects, work, |found| match (found, each.next()) {
            (Ok(found), Some((subject, _))) => text += &tests(subject, found, &folder, &mut names),
            (Err(error), Some((subject, _))) => left_out.extend(untested(subject, error)),
            (_, None) => {}
        })?;
        left_out.append(&mut search.not_checked);
        let note = |it: &Finding| Message::new(&it.diagnostic, &it.sources);
        let added = Added {
            earlier: cases.len(),
            messages: left_out.iter().map(note).collect(),
            file,
        };
        match (old, text.is_empty()) {
            (_, true) => {}
            (Some(_), false) => append(files, &added.file, text)?,
            (None, false) => {
                let text = [INTRODUCTION, &write::heading(), &text].concat();
                make_folder(&folder).map_err(Error::output)?;
                (Guard::default().write(&added.file, text.as_bytes())).map_err(Error::output)?;
                if folder.with_file_name("project.godot").exists() {
                    replace_file(&folder.join(IGNORED_BY_GODOT), b"").map_err(Error::output)?;
                }
            }
        }
        Ok(added)
    }
}

/// Keeps the file's encoding and line ends.
fn append(files: &dyn Files, path: &Path, text: String) -> Result<(), Error> {
    crate::live::save(files, |edited: &mut Overlay| {
        let old = SourceFile::user(path.to_string_lossy(), read_text(edited, path)?);
        let end = old.text().len();
        let gap = if old.text().ends_with(['\r', '\n']) {
            ""
        } else {
            "\n"
        };
        let refusal = || {
            let message = format!("cannot add to {}: save it as UTF-8", path.display());
            shadewright_source::Error::new(Code::Unwritable, message)
        };
        (edited.edit(&old, &[(end..end, format!("{gap}{text}"))])).ok_or_else(refusal)
    })
}

fn untested(subject: &Subject, error: shadewright_source::Error) -> Option<Finding> {
    let mut findings = Finding::of_error(error).into_iter();
    let mut cause = crate::check::not_checked(findings.find(|it| it.diagnostic.is_error())?, "");
    cause.diagnostic.message = format!(
        "{} got no test: {}",
        subject.lasting, cause.diagnostic.message
    );
    Some(cause)
}

/// What tells one test's reference from another's, on any file system.
fn key(name: &str) -> String {
    safe_name(name).to_lowercase()
}

fn tests(subject: &Subject, found: Cases, folder: &Path, names: &mut HashSet<String>) -> String {
    let mut text = String::new();
    if !found.idle.is_empty() {
        let idle = found.idle.join(", ");
        text += &format!("\n# No value that was tried made these matter: {idle}");
    }
    // A reference's name is cut short, and must not lose its number.
    let stem = String::from_iter(title(subject).chars().take(24));
    for test in found.tests {
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut all = [stem.clone()].into_iter().chain(numbered);
        let name = all.find(|it| names.insert(key(it))).unwrap_or_default();
        let view = View {
            input: subject.lasting.input(),
            options: test.options,
            mouse: test.mouse,
        };
        text += "\n";
        text += &view.test(folder, &name, test.time, test.has_nan);
    }
    text
}

/// A name such as `fragment` says less than its folder's.
fn title(subject: &Subject) -> String {
    let name = &subject.name;
    let file = &subject.lasting.file;
    let other = match Kind::of(file).is_host() && file.file_stem() != Some(name.as_ref()) {
        true => file.file_stem(),
        false => file.parent().and_then(Path::file_name),
    };
    let vague = "fragment fragmentshader frag shader material index main script";
    let is_vague = vague.split(' ').any(|it| name.eq_ignore_ascii_case(it))
        || name.starts_with("ShaderMaterial")
        || name.parse::<u32>().is_ok();
    let other = other.filter(|_| is_vague).map(|it| it.to_string_lossy());
    other.map_or(name.clone(), Into::into)
}
