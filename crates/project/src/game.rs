//! The game that a file belongs to, and what its readers have learned of it.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use shadewright_source::Files;

use crate::{Kind, files_in};

type Slot = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

/// What has been read of one game, for all of its materials to share.
#[derive(Debug, Default)]
pub(crate) struct Indexes(Mutex<HashMap<TypeId, Slot>>);

/// A game's folder, as a reader sees it.
pub(crate) struct Game<'a> {
    pub files: &'a dyn Files,

    pub root: PathBuf,
    pub indexes: Arc<Indexes>,
}

struct Paths(Vec<PathBuf>);

impl Game<'_> {
    /// What `read` gave the first time that this game was asked for a `T`.
    pub fn index<T: Any + Send + Sync>(&self, read: impl FnOnce() -> T) -> Arc<T> {
        let mut slots = (self.indexes.0.lock()).unwrap_or_else(PoisonError::into_inner);
        let slot = slots.entry(TypeId::of::<T>()).or_default().clone();
        // One index may ask for another.
        drop(slots);
        let index = slot.get_or_init(|| Arc::new(read())).clone();
        index.downcast().expect("the slot is this type's")
    }

    /// Those of its own files that pass a test, in order.
    pub fn paths(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let all = self.index(|| Paths(files_in(self.files, &self.root)));
        all.0.iter().filter(|it| is_wanted(it)).cloned().collect()
    }

    /// Its `.yyp` or `project.godot`.
    pub fn project_file(&self) -> Option<PathBuf> {
        let mut top = self.files.list(&self.root).unwrap_or_default();
        top.sort();
        top.into_iter().find(|it| Kind::of(it) == Kind::Game)
    }
}
