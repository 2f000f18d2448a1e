//! The files as an editor has them, and what is remembered of their games between keystrokes.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shadewright_project::{HOST_BYTES, Project, files_in};
use shadewright_source::{Entry, Files, Overlay, SourceFile, read_long_text, tidy};

use crate::load::Setup;
use crate::{Document, Edit, Location};

const MARK: char = '\u{feff}';

/// Unsaved texts over some files. A clone is a cheap snapshot, which another thread can use.
#[derive(Clone)]
pub struct Workspace<'a> {
    pub(crate) saved: &'a dyn Files,
    files: Overlay<'a>,
    /// By real path: the path as the editor gave it, and the text.
    texts: BTreeMap<PathBuf, (Arc<Path>, Arc<str>)>,
    pub(crate) known: Known,
}

/// What takes a look at a whole game to find out.
#[derive(Clone, Default)]
pub(crate) struct Known {
    pub project: Arc<Project>,
    /// By a file, and the index of a material in it.
    pub setups: Memo<(PathBuf, usize), Arc<Setup>>,
    /// The files whose shaders read one that is no shader by itself.
    pub homes: Memo<PathBuf, Arc<[PathBuf]>>,
    /// By a game's folder.
    listings: Memo<PathBuf, Arc<[PathBuf]>>,
}

/// Answers that the clones of a workspace share.
#[derive(Clone)]
pub(crate) struct Memo<K, V>(Arc<Mutex<HashMap<K, V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn lock(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No lock is held while an answer is found, so a slow one delays nobody else.
    pub fn get(&self, key: K, find: impl FnOnce() -> V) -> V {
        let known = self.lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let found = find();
            self.lock().insert(key, found.clone());
            found
        })
    }
}

impl<'a> Workspace<'a> {
    /// With nothing unsaved.
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            saved: files,
            files: Overlay::over(files),
            texts: BTreeMap::new(),
            known: Known::default(),
        }
    }

    /// Gives a file an unsaved text. It need not exist.
    pub fn set(&mut self, path: &Path, text: &str) {
        let own = (path.into(), text.into());
        let is_first = self.texts.insert(self.files.real_path(path), own).is_none();
        self.files.insert(path, text);
        if is_first && self.saved.open(path).is_err() {
            self.refresh();
        }
    }

    /// Drops a file's unsaved text.
    pub fn close(&mut self, path: &Path) {
        self.texts.remove(&self.files.real_path(path));
        self.files.remove(path);
    }

    /// Forgets all that is known of games, as is needed when files come or go.
    pub fn refresh(&mut self) {
        self.known = Known::default();
    }

    /// Takes what a clone has found out about games, so that another thread can do that work.
    pub fn learn_from(&mut self, other: &Self) {
        self.known = other.known.clone();
    }

    /// The files, with the unsaved texts in place.
    pub fn files(&self) -> &Overlay<'a> {
        &self.files
    }

    /// A file's unsaved text, or else its saved one without any byte-order mark.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        match self.unsaved(path) {
            Some((_, text)) => Some(text.clone()),
            None => (read_long_text(self.saved, path, HOST_BYTES).ok()).map(Arc::from),
        }
    }

    /// Analyses the shaders that a file holds or is a part of. Any other file answers nothing.
    pub fn open(&self, path: &Path) -> Document<'a> {
        Document::new(self.clone(), path, self.shaders(&self.host(path).0))
    }

    /// A file that is known to hold no shader, whatever its name allows. It answers nothing.
    pub fn open_as_text(&self, path: &Path) -> Document<'a> {
        Document::new(self.clone(), path, Vec::new())
    }

    /// The same, with the game's scripts to be read as they are now.
    pub(crate) fn afresh(&self) -> Self {
        let mut fresh = self.clone();
        (fresh.known.project, fresh.known.listings) = Default::default();
        fresh
    }

    fn unsaved(&self, path: &Path) -> Option<&(Arc<Path>, Arc<str>)> {
        self.texts.get(&self.files.real_path(path))
    }

    /// The one spelling of a path that answers use, and the length of a mark that only the editor's
    /// text starts with.
    pub(crate) fn host(&self, path: &Path) -> (Arc<Path>, usize) {
        match self.unsaved(path) {
            Some((own, text)) => (own.clone(), text.len() - without_mark(text).len()),
            None => (tidy(path).into(), 0),
        }
    }

    /// All of a file, as a compiler reads it.
    pub(crate) fn source(&self, path: &Path) -> Option<SourceFile> {
        let text = self.text(path)?;
        Some(SourceFile::user(
            path.to_string_lossy(),
            without_mark(&text),
        ))
    }

    /// The files of a file's game. Where nothing marks a game, those beside it and one folder up.
    pub(crate) fn game_files(&self, path: &Path) -> Arc<[PathBuf]> {
        let Some(root) = self.known.project.root(&self.files, path) else {
            return self.beside(path, 2).into();
        };
        (self.known.listings).get(root.clone(), || files_in(&self.files, &root).into())
    }

    /// The files in that many of the folders that hold a file.
    pub(crate) fn beside(&self, path: &Path, folders: usize) -> Vec<PathBuf> {
        let folders = path.ancestors().skip(1).take(folders);
        let mut all =
            Vec::from_iter(folders.flat_map(|it| self.files.list(it).unwrap_or_default()));
        all.retain(|it| self.files.entry(it) == Entry::File);
        all
    }

    /// A place as `FILE:LINE`, for a message.
    pub(crate) fn line_of(&self, place: &Location) -> String {
        let text = self.text(&place.path).unwrap_or_default();
        let line = SourceFile::user("", text).line_at(place.range.start).0;
        let name = place.path.file_name().unwrap_or_default().to_string_lossy();
        format!("{name}:{line}")
    }

    /// Makes edits that do not overlap, as an editor would.
    pub fn apply(&mut self, edits: &[Edit]) {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for Edit { location, text } in edits {
            let own = by_file.entry(&location.path).or_default();
            own.push((location.range.clone(), text.as_str()));
        }
        for (path, edits) in by_file {
            let text = self.text(path).unwrap_or_default();
            self.set(path, &edited(&text, edits));
        }
    }
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix(MARK).unwrap_or(text)
}

pub(crate) fn edited(text: &str, mut edits: Vec<(std::ops::Range<usize>, &str)>) -> String {
    edits.sort_by_key(|it| it.0.start);
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in edits {
        result.extend([text.get(done..range.start).unwrap_or_default(), new]);
        done = range.end;
    }
    result + text.get(done..).unwrap_or_default()
}
