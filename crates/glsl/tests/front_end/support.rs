//! Compiling a text in one call.

use shadewright_glsl::{Compilation, Includes, Input, Profile, Stage, Version, compile};
use shadewright_source::{SourceFile, Sources};

pub const LENIENT: Profile = Profile::lenient(Version::Es(100));

/// What came of a fragment stage, with the texts that it points into.
pub struct Outcome {
    pub sources: Sources,
    pub compilation: Compilation,
}

/// Files to include, as names and texts.
pub struct Folder<'a>(pub &'a [(&'a str, &'a str)]);

impl Includes for Folder<'_> {
    fn resolve(&self, name: &str, _angled: bool, _from: &SourceFile) -> Result<SourceFile, String> {
        let found = self.0.iter().find(|file| file.0 == name);
        found
            .map(|&(name, text)| SourceFile::user(name, text))
            .ok_or_else(|| "it is not in the folder".into())
    }
}

pub fn compile_files(profile: Profile, files: Vec<SourceFile>, includes: &dyn Includes) -> Outcome {
    let mut sources = Sources::new();
    let pieces: Vec<_> = files.into_iter().map(|file| sources.add(file)).collect();
    let input = Input {
        includes: Some(includes),
        ..Input::new(Stage::Fragment, profile, &pieces)
    };
    let compilation = compile(&mut sources, &input);
    Outcome {
        sources,
        compilation,
    }
}

pub fn including(text: &str, includes: &dyn Includes) -> Outcome {
    compile_files(
        LENIENT,
        vec![SourceFile::user("shader.frag", text)],
        includes,
    )
}

pub fn under(profile: Profile, text: &str) -> Outcome {
    compile_files(
        profile,
        vec![SourceFile::user("shader.frag", text)],
        &Folder(&[]),
    )
}

pub fn lenient(text: &str) -> Outcome {
    under(LENIENT, text)
}

impl Outcome {
    pub fn codes(&self) -> Vec<&'static str> {
        self.compilation
            .diagnostics
            .iter()
            .map(|found| found.code.name())
            .collect()
    }

    /// Each message's line and column.
    pub fn places(&self) -> Vec<(u32, u32)> {
        let all = self.compilation.diagnostics.iter();
        all.filter_map(|found| found.location(&self.sources))
            .map(|at| (at.line, at.column))
            .collect()
    }

    pub fn rendered(&self) -> String {
        let all = self.compilation.diagnostics.iter();
        all.map(|found| found.render(&self.sources, false) + "\n")
            .collect()
    }

    /// The value of the constant `int answer`.
    #[track_caller]
    pub fn answer(&self) -> i32 {
        let shader = self
            .compilation
            .shader
            .as_ref()
            .unwrap_or_else(|| panic!("{}", self.rendered()));
        let (_, answer) = shader
            .variables
            .iter()
            .find(|(_, variable)| variable.name == "answer")
            .expect("an answer");
        answer.value.as_ref().expect("a constant")[0] as i32
    }
}
