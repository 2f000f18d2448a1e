//! The open documents, and what is known of each since it last changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use shadewright_core::Cancel;
use shadewright_ide::findings::Findings;
use shadewright_ide::values::LineValues;
use shadewright_ide::{Document, Problem, Workspace};
use shadewright_source::{Files, Kind};

use crate::client::Client;
use crate::lane::Wanted;
use crate::lines::Lines;
use crate::snapshot::Snapshot;
use crate::uri;

/// How far some work that waits for a pause has come with the present texts.
pub(crate) enum Work {
    Due,
    Running(#[expect(dead_code, reason = "dropping it cancels the work")] Wanted),
    Done,
}

pub(crate) struct Open {
    pub uri: Uri,
    pub version: i32,
    real_path: PathBuf,
    /// Whether its language is another, though its name would allow a shader.
    is_foreign: bool,
    lines: Arc<Lines>,
    /// Kept when out of date, to tell which files it reads.
    analysis: Option<Arc<Document<'static>>>,
    is_analysed: bool,
    pub is_published: bool,
    pub check: Work,
    /// Until the next check, those of the last one that no edit has touched, without their repairs.
    pub findings: Findings,
    pub pixel_values: Arc<OnceLock<Vec<LineValues>>>,
}

impl Open {
    pub fn outdate(&mut self) {
        (self.is_published, self.check) = (false, Work::Due);
        self.pixel_values = Arc::default();
        self.findings.repeated.clear();
        for finding in &mut self.findings.own {
            finding.fix = None;
            finding.related.clear();
        }
    }

    fn replace(&mut self, old: Range<usize>, new: &str, client: &Client) {
        self.findings.own.retain_mut(|Problem { range, .. }| {
            if range.start <= old.end {
                return range.end < old.start;
            }
            *range = range.start - old.len() + new.len()..range.end - old.len() + new.len();
            true
        });
        let text = self.lines.text();
        let text = [&text[..old.start], new, &text[old.end..]].concat();
        self.lines = Arc::new(Lines::new(text.into(), client.encoding));
    }
}

fn is_foreign(path: &Path, item: &TextDocumentItem) -> bool {
    let has = |sign| item.text.contains(sign);
    !matches!(&*item.language_id, "glsl" | "gdshader")
        && match Kind::of(path) {
            // Unity's have this extension too.
            Kind::OldShader => !has("shader_type") && !has("_YOYO_"),
            kind => kind == Kind::Unknown,
        }
}

pub(crate) struct Documents {
    workspace: Workspace<'static>,
    /// Reading the games again. Until that is done, what was known of them serves.
    pub learning: Work,
    pub client: Arc<Client>,
    pub open: BTreeMap<PathBuf, Open>,
}

impl Documents {
    pub fn new(files: &'static dyn Files) -> Self {
        Self {
            workspace: Workspace::new(files),
            learning: Work::Done,
            client: Arc::default(),
            open: BTreeMap::new(),
        }
    }

    /// The path of an open document.
    pub fn find(&self, uri: &str) -> Option<PathBuf> {
        let spelled = self.open.iter().find(|(_, open)| open.uri.as_str() == uri);
        let other = || uri::to_path(uri).filter(|path| self.open.contains_key(path));
        spelled.map(|(path, _)| path.clone()).or_else(other)
    }

    /// This and the next two give the documents whose answers have changed.
    pub fn add(&mut self, item: TextDocumentItem) -> Vec<PathBuf> {
        let name = item.uri.as_str();
        let path = uri::to_path(name).unwrap_or_else(|| uri::imagined(name, &item.language_id));
        let open = Open {
            is_foreign: is_foreign(&path, &item),
            uri: item.uri,
            version: item.version,
            real_path: self.workspace.files().real_path(&path),
            lines: Arc::new(Lines::new(item.text.into(), self.client.encoding)),
            analysis: None,
            is_analysed: false,
            is_published: false,
            check: Work::Due,
            findings: Findings::default(),
            pixel_values: Arc::default(),
        };
        self.workspace.set(&path, open.lines.text());
        self.open.insert(path.clone(), open);
        self.outdate_readers(&path)
    }

    pub fn change(
        &mut self,
        path: &Path,
        version: i32,
        changes: &[TextDocumentContentChangeEvent],
    ) -> Vec<PathBuf> {
        let Some(open) = self.open.get_mut(path) else {
            return Vec::new();
        };
        for change in changes {
            let whole = 0..open.lines.text().len();
            let old = change.range.map_or(whole, |range| open.lines.bytes(range));
            open.replace(old, &change.text, &self.client);
        }
        open.version = version;
        self.workspace.set(path, open.lines.text());
        self.note_change(path);
        self.outdate_readers(path)
    }

    pub fn remove(&mut self, path: &Path) -> Vec<PathBuf> {
        // Its edits may have been thrown away.
        let text = self.open.remove(path).map(|it| it.lines.text().to_owned());
        self.workspace.close(path);
        if self.workspace.text(path).as_deref() != text.as_deref() {
            self.note_change(path);
        }
        self.outdate_readers(path)
    }

    /// A game's own files say how its shaders are built, and what values they have.
    fn note_change(&mut self, path: &Path) {
        if !Kind::of(path).is_shader() {
            self.learning = Work::Due;
        }
    }

    /// Some file on the disk has changed, come or gone.
    pub fn refresh(&mut self) {
        self.learning = Work::Due;
        self.outdate_all();
    }

    /// The work of reading the open documents' games again, for another thread.
    pub fn lesson(&self) -> impl FnOnce(&Cancel) -> Workspace<'static> + use<> {
        let mut workspace = self.workspace.clone();
        let own = self.open.iter().filter(|(_, open)| !open.is_foreign);
        let paths = Vec::from_iter(own.map(|(path, _)| path.clone()));
        move |cancel| {
            workspace.refresh();
            let paths = paths.iter().take_while(|_| !cancel.is_cancelled());
            paths.for_each(|path| drop(workspace.open(path)));
            workspace
        }
    }

    pub fn learn_from(&mut self, other: Option<Workspace<'static>>) {
        self.learning = Work::Done;
        if let Some(other) = &other {
            self.workspace.learn_from(other);
        }
        self.outdate_all();
    }

    fn outdate_all(&mut self) {
        for open in self.open.values_mut() {
            open.is_analysed = false;
            open.outdate();
        }
    }

    fn outdate_readers(&mut self, changed: &Path) -> Vec<PathBuf> {
        let mut readers = Vec::new();
        for (path, open) in &mut self.open {
            open.is_analysed = false;
            if path == changed || (open.analysis.as_ref()).is_some_and(|it| it.reads(changed)) {
                open.outdate();
                readers.push(path.clone());
            }
        }
        readers
    }

    /// Analyses it, if any text has changed since the last time.
    pub fn snapshot(&mut self, path: &Path) -> Option<Snapshot> {
        let open = self.open.get_mut(path)?;
        if !open.is_analysed {
            open.analysis = Some(Arc::new(match open.is_foreign {
                true => self.workspace.open_as_text(path),
                false => self.workspace.open(path),
            }));
            open.is_analysed = true;
        }
        let (document, lines) = (open.analysis.clone()?, open.lines.clone());
        let uri = open.uri.clone();
        let known = |it: &Open| (it.real_path.clone(), (it.uri.clone(), it.lines.clone()));
        Some(Snapshot {
            document,
            uri,
            lines,
            client: self.client.clone(),
            files: RefCell::new(self.open.values().map(known).collect()),
        })
    }
}
