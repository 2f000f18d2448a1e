//! Finding a game's shaders.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use shadewright_engines::{Stages, lua_shader_lines};
use shadewright_inspect::Finding;
use shadewright_inspect::folder::{files_in, is_scene};
use shadewright_scene as scene;
use shadewright_source::{Code, Disk, Files, Severity, read_text};

use crate::files::Recording;

const SHADER_EXTENSIONS: [&str; 16] = [
    "fsh", "vsh", "glsl", "frag", "vert", "fs", "vs", "ps", "fp", "vp", "glslf", "glslv",
    "fshader", "vshader", "shader", "gdshader",
];
const SCRIPT_EXTENSIONS: [&str; 5] = ["js", "mjs", "jsx", "ts", "tsx"];
/// A script this long is a library or a bundle, and not what the author edits.
const LONGEST_SCRIPT: usize = 300_000;

/// One thing to check.
pub(super) struct Subject {
    path: PathBuf,
    /// Which of a script's shaders it is. Its line moves when an earlier one is repaired.
    ordinal: Option<usize>,
    /// Whether a search found it, and the user did not name it.
    is_found: bool,
}

impl Subject {
    /// What opens it.
    pub fn input(&self, files: &dyn Files) -> PathBuf {
        let mut input = self.path.clone().into_os_string();
        if let Some(line) = self
            .ordinal
            .and_then(|n| shader_lines(files, &self.path).get(n).copied())
        {
            input.push(format!(":{line}"));
        }
        input.into()
    }

    /// A note in place of an error, for what a search found and cannot be read as a shader.
    pub fn why_skipped(&self, findings: &[Finding]) -> Option<Finding> {
        let mut errors = findings.iter().filter(|each| each.diagnostic.is_error());
        let mut note = errors.next().filter(|_| self.is_found)?.clone();
        note.diagnostic.severity = Severity::Note;
        note.diagnostic.message += ", so it was not checked";
        note.diagnostic.hints.clear();
        matches!(
            note.diagnostic.code,
            Code::Unsupported | Code::NotAShader | Code::BadScript
        )
        .then_some(note)
    }
}

pub(super) fn subjects(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    options: &scene::Options,
) -> Vec<Subject> {
    let mut all = Vec::new();
    for input in inputs {
        let input = input.as_ref();
        let found = match input {
            _ if input.is_dir() => in_folder(input, options),
            _ => in_script(input),
        };
        // With nothing found, opening it finds the effect of that name or says what is wrong.
        if found.is_empty() {
            all.push(named(input));
        }
        all.extend(found);
    }
    all
}

fn named(input: &Path) -> Subject {
    let in_lua = input.to_str().and_then(|text| text.rsplit_once(':'));
    let in_lua = in_lua.filter(|(path, _)| has_extension(path.as_ref(), "lua"));
    let in_lua = in_lua.and_then(|(path, _)| {
        let stages = Stages::load(&Disk, input, None).ok()?;
        let first = stages.texts().min_by_key(|text| text.code_range().start)?;
        let line = 1 + first.text()[..first.code_range().start]
            .matches('\n')
            .count();
        let lines = lua_shader_lines(first.text());
        Some((
            path.into(),
            Some(lines.iter().position(|&each| each == line)?),
        ))
    });
    let (path, ordinal) = in_lua.unwrap_or((input.into(), None));
    Subject {
        path,
        ordinal,
        is_found: false,
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

fn shader_lines(files: &dyn Files, path: &Path) -> Vec<usize> {
    let text = || read_text(files, path).unwrap_or_default();
    if has_extension(path, "lua") {
        return lua_shader_lines(&text());
    }
    let is_script = SCRIPT_EXTENSIONS
        .iter()
        .any(|each| has_extension(path, each));
    let own = is_script
        .then(text)
        .filter(|text| text.len() <= LONGEST_SCRIPT);
    own.map_or(Vec::new(), |text| scene::script_shader_lines(&text))
}

fn found(path: &Path, ordinal: Option<usize>) -> Subject {
    Subject {
        path: path.into(),
        ordinal,
        is_found: true,
    }
}

fn in_script(path: &Path) -> Vec<Subject> {
    let ordinals = 0..shader_lines(&Disk, path).len();
    ordinals.map(|ordinal| found(path, Some(ordinal))).collect()
}

/// The scenes and scripts, then each pair of stages that none of them draws with.
fn in_folder(folder: &Path, options: &scene::Options) -> Vec<Subject> {
    let paths = files_in(folder);
    let scenes = paths
        .iter()
        .filter(|path| is_scene(path) || is_shadertoy(path));
    let mut all: Vec<_> = scenes.map(|path| found(path, None)).collect();
    all.extend(paths.iter().flat_map(|path| in_script(path)));
    let disk = Recording::over(&Disk);
    for subject in all.iter().filter(|each| !has_extension(&each.path, "lua")) {
        // Only what it reads is wanted here. Its faults are found when it is checked.
        let _ = scene::Scene::open(&disk, &subject.input(&Disk), options);
    }
    let mut covered: HashSet<_> = disk
        .into_paths()
        .iter()
        .flat_map(fs::canonicalize)
        .collect();
    for path in &paths {
        let is_shader = SHADER_EXTENSIONS
            .iter()
            .any(|each| has_extension(path, each));
        if !is_shader
            || path
                .canonicalize()
                .is_ok_and(|real| covered.contains(&real))
        {
            continue;
        }
        match Stages::load(&Disk, path, None) {
            Ok(stages) if stages.has_entry_point() => {
                covered.extend(
                    stages
                        .texts()
                        .flat_map(|text| fs::canonicalize(text.name())),
                );
                let fragment = stages.fragment.as_ref().map(|text| Path::new(text.name()));
                all.push(found(fragment.unwrap_or(path), None));
            }
            Err(error) if error.diagnostics[0].code == Code::Unreadable => {
                all.push(found(path, None))
            }
            _ => {}
        }
    }
    all
}

fn is_shadertoy(path: &Path) -> bool {
    has_extension(path, "json")
        && read_text(&Disk, path).is_ok_and(|text| text.contains("\"renderpass\""))
}
