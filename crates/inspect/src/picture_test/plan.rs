//! A name and a reference file for each picture that a scene's cases ask for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use shadewright_project::Kind;
use shadewright_scene::{Case, Reference};
use shadewright_source::{Code, Diagnostic, Severity};

/// Beside the scene file.
const REFERENCES: &str = "references";

/// In bytes. A few such parts must fit in one file name.
const LONGEST_NAME: usize = 80;

/// One picture to be drawn and judged.
#[derive(Clone, Debug, PartialEq)]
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

/// The pictures of each case. Two cannot share a name.
pub fn plan(scene: &Path, cases: &[Case]) -> Result<Vec<Vec<Planned>>, Diagnostic> {
    let planned: Vec<_> = cases.iter().map(|case| pictures(scene, case)).collect();
    let mut seen = HashMap::new();
    for (case, pictures) in cases.iter().zip(&planned) {
        for picture in pictures {
            // Windows and macOS do not tell capitals apart.
            let Some(first) = seen.insert(picture.stem.to_lowercase(), case.span) else {
                continue;
            };
            let message = format!("two tests would both be saved as `{}.png`", picture.stem);
            let error = Diagnostic {
                span: case.span,
                ..Diagnostic::new(Severity::Error, Code::ClashingTests, message)
            };
            return Err(match first.filter(|&first| Some(first) != case.span) {
                Some(first) => error.hint_at(first, "give this one or the other a new `name`"),
                None => error.hint("a time is in its list twice"),
            });
        }
    }
    Ok(planned)
}

fn pictures(scene: &Path, case: &Case) -> Vec<Planned> {
    let own = if Kind::of(scene) == Kind::Toml {
        scene.file_stem()
    } else {
        scene.file_name()
    };
    // Windows takes no colon in a file's name.
    let mut stem = own.unwrap_or_default().to_string_lossy().replace(':', ".");
    if let Some(name) = &case.name {
        stem = format!("{stem}.{}", safe_name(name));
    }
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
