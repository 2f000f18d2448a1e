//! One file's tests, read once however many they are, with a name and a reference for each picture.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use shadewright_project::Kind;
use shadewright_scene::{Case, Options, Reference, Scene, SceneFile};
use shadewright_source::{Code, Diagnostic, Error, Files, Severity, Sources};

use crate::open::open_input;

/// Beside the scene file.
const REFERENCES: &str = "references";

/// In bytes. A few such parts must fit in one file name.
const LONGEST_NAME: usize = 80;

/// One picture to be drawn and judged.
#[derive(Clone)]
pub struct Planned {
    /// The case's name and time; empty if it gives neither.
    pub name: String,
    /// In seconds.
    pub time: f64,
    /// The same, after the scene's name, in characters that any file system takes.
    pub stem: String,
    /// Its stored picture, if it is to have one.
    pub reference: Option<PathBuf>,
}

pub struct Suite<'a> {
    pub path: &'a Path,
    /// `None` for a shader's own file.
    file: Option<SceneFile>,
    pub sources: Sources,
    /// Each with its pictures.
    pub cases: Vec<(Case, Vec<Planned>)>,
}

impl<'a> Suite<'a> {
    pub fn read(files: &dyn Files, path: &'a Path) -> Result<Self, Error> {
        let file = (Kind::of(path) == Kind::Toml).then(|| SceneFile::read(files, path));
        let file = file.transpose()?;
        let (sources, cases, stem) = match &file {
            Some(file) => (file.sources().clone(), file.cases()?, path.file_stem()),
            None => (Sources::new(), vec![Case::default()], path.file_name()),
        };
        let stem = stem.unwrap_or_default().to_string_lossy();
        let planned = Vec::from_iter(cases.iter().map(|case| pictures(path, &stem, case)));
        let cases = Vec::from_iter(cases.into_iter().zip(planned));
        if let Some(clash) = clash(&cases) {
            let diagnostics = vec![clash];
            return Err(Error {
                sources,
                diagnostics,
            });
        }
        Ok(Self {
            path,
            file,
            sources,
            cases,
        })
    }

    pub fn open(&self, files: &dyn Files, case: &Case, options: &Options) -> Result<Scene, Error> {
        match (&case.input, &self.file) {
            (Some(input), _) => open_input(files, input, options),
            (None, Some(file)) => file.open(files, options),
            // A choice that follows the shader's output could make up for a fault in it.
            (None, None) => open_input(files, self.path, options),
        }
    }
}

/// Two pictures cannot share a name.
fn clash(cases: &[(Case, Vec<Planned>)]) -> Option<Diagnostic> {
    let mut seen = HashMap::new();
    let mut all = (cases.iter()).flat_map(|(case, own)| own.iter().map(|it| (&it.stem, case.span)));
    all.find_map(|(stem, span)| {
        // Windows and macOS do not tell capitals apart.
        let first = seen.insert(stem.to_lowercase(), span)?;
        let message = format!("two tests would both be saved as `{stem}.png`");
        let mut error = Diagnostic::new(Severity::Error, Code::ClashingTests, message);
        error.span = span;
        Some(match first.filter(|&first| Some(first) != span) {
            Some(first) => error.hint_at(first, "give this one or the other a new `name`"),
            None => error.hint("a time is in its list twice"),
        })
    })
}

fn pictures(scene: &Path, stem: &str, case: &Case) -> Vec<Planned> {
    let stem = match &case.name {
        Some(name) => format!("{stem}.{}", safe_name(name)),
        None => stem.into(),
    };
    let name = case.name.clone().unwrap_or_default();
    let picture = |name: String, time, stem: String| Planned {
        reference: match &case.reference {
            Reference::None => None,
            Reference::Usual => Some(scene.with_file_name(REFERENCES).join(format!("{stem}.png"))),
            Reference::File(path) => Some(path.clone()),
        },
        name,
        time,
        stem,
    };
    if case.times.is_empty() {
        return vec![picture(name, 0.0, stem)];
    }
    let at = |&time: &f64| {
        let name = format!("{name} at {time} s");
        picture(name.trim_start().into(), time, format!("{stem}.{time}s"))
    };
    case.times.iter().map(at).collect()
}

/// Its letters and digits, with a dash for each run of anything else.
pub fn safe_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut safe = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    while safe.len() > LONGEST_NAME {
        safe.pop();
    }
    if safe.is_empty() { "test".into() } else { safe }
}
