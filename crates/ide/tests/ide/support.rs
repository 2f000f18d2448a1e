use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use shadewright_ide::{Document, Location, Workspace};
use shadewright_source::Overlay;

static NOTHING: LazyLock<Overlay<'static>> = LazyLock::new(Overlay::default);

pub const EFFECT: &str = "vec4 effect(vec4 tint, Image image, vec2 uv, vec2 pixel)";

/// Some files, with the one that has the cursor, or else the first, opened.
pub struct Editor {
    pub document: Document<'static>,
    pub at: usize,
    paths: Vec<PathBuf>,
}

pub fn game(files: &[(&str, &str)]) -> Editor {
    let mut workspace = Workspace::new(&*NOTHING);
    for (path, text) in files {
        workspace.set(path.as_ref(), &text.replace('‸', ""));
    }
    let (path, text) = files
        .iter()
        .find(|it| it.1.contains('‸'))
        .unwrap_or(&files[0]);
    Editor {
        document: workspace.open(path.as_ref()),
        at: text.find('‸').unwrap_or(0),
        paths: files.iter().map(|it| it.0.into()).collect(),
    }
}

pub fn file(path: &str, text: &str) -> Editor {
    game(&[(path, text)])
}

/// A plain fragment stage with that body.
pub fn plain(head: &str, body: &str) -> Editor {
    file("a.frag", &format!("{head}\nvoid main() {{\n{body}\n}}\n"))
}

impl Editor {
    pub fn text(&self, range: &Range<usize>) -> &str {
        &self.document.text()[range.clone()]
    }

    /// As `FILE:LINE TEXT`.
    pub fn show(&self, place: &Location) -> String {
        let text = self.document.workspace().text(&place.path).unwrap();
        let line = text[..place.range.start].matches('\n').count() + 1;
        let name = place.path.file_name().unwrap().to_string_lossy();
        format!("{name}:{line} {}", &text[place.range.clone()])
            .trim_end()
            .into()
    }

    /// As `SEVERITY CODE TEXT`.
    pub fn errors(&self) -> Vec<String> {
        let all = self.document.errors().into_iter();
        all.map(|it| {
            format!("{} {} {}", it.severity, it.code, self.text(&it.range))
                .trim_end()
                .into()
        })
        .collect()
    }

    pub fn labels(&self) -> Vec<String> {
        self.document
            .complete(self.at)
            .items
            .into_iter()
            .map(|it| it.label)
            .collect()
    }

    /// Checks that each of some words is offered, unless it starts with `!`.
    #[track_caller]
    pub fn offers(&self, words: &str) {
        let labels = self.labels();
        for word in words.split(' ') {
            let is_there = labels.iter().any(|it| it == word.trim_start_matches('!'));
            assert_eq!(is_there, !word.starts_with('!'), "{word} among {labels:?}");
        }
    }

    pub fn hover(&self) -> (String, String) {
        let hover = self.document.hover(self.at).expect("there is a hover");
        (hover.code, hover.about)
    }

    pub fn definition(&self) -> Vec<String> {
        self.document
            .definition(self.at)
            .iter()
            .map(|it| self.show(it))
            .collect()
    }

    pub fn references(&self) -> Vec<String> {
        self.document
            .references(self.at)
            .iter()
            .map(|it| self.show(&it.location))
            .collect()
    }

    /// Each file's text afterwards.
    #[track_caller]
    pub fn renamed(&self, name: &str) -> Vec<String> {
        let mut after = self.document.workspace().clone();
        after.apply(&self.document.rename(self.at, name).unwrap());
        self.paths
            .iter()
            .map(|it| after.text(it).unwrap().to_string())
            .collect()
    }

    #[track_caller]
    pub fn refuses(&self, name: &str, reason: &str) {
        let refusal = self.document.rename(self.at, name).unwrap_err().0;
        assert!(refusal.contains(reason), "{refusal}");
    }
}

/// Checks that a rename changes just the words that are marked with `§`, which stands for `old`.
#[track_caller]
pub fn renames(old: &str, files: &[(&str, &str)]) {
    let spelled = |name| Vec::from_iter(files.iter().map(|it| it.1.replace('§', name)));
    let before = spelled(old);
    let before = Vec::from_iter(files.iter().zip(&before).map(|(it, text)| (it.0, &**text)));
    let wanted = Vec::from_iter(spelled("fresh").iter().map(|it| it.replace('‸', "")));
    assert_eq!(game(&before).renamed("fresh"), wanted);
}

pub fn repository() -> PathBuf {
    shadewright_source::tidy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))
}
