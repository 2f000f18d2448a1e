//! The disk, watching whatever is read from it.
//!
//! Folders are watched, not files, because many editors save by putting a new file in the old
//! one's place. A watch begins before its file is read, so that no save can fall in between.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::event::ModifyKind;
use notify::{Event, EventHandler, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use shadewright_core::{Disk, Entry, Error, Files};
use shadewright_project::Kind;

use super::failure;

#[derive(Clone)]
pub struct WatchedDisk(Arc<Mutex<State>>);

struct State {
    watcher: notify::Result<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// Every file that was asked for, found or not, as events spell it.
    wanted: BTreeSet<PathBuf>,
    listed: BTreeSet<PathBuf>,
    trouble: Option<Error>,
}

impl WatchedDisk {
    pub fn new(handler: impl EventHandler) -> Self {
        Self(Arc::new(Mutex::new(State {
            watcher: notify::recommended_watcher(handler),
            folders: BTreeSet::new(),
            wanted: BTreeSet::new(),
            listed: BTreeSet::new(),
            trouble: None,
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why some saves will go unnoticed.
    pub fn trouble(&self) -> Option<Error> {
        self.state().trouble.clone()
    }

    /// Whether reading again could give something else.
    pub fn is_touched_by(&self, event: &Event) -> bool {
        let state = self.state();
        let is_renaming = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let matters = |path: &PathBuf| {
            let holds_wanted = || state.wanted.iter().any(|wanted| wanted.starts_with(path));
            let is_new_stage = || {
                path.parent().is_some_and(|it| state.listed.contains(it))
                    && Kind::of(path).is_shader()
            };
            state.wanted.contains(path) || is_renaming && (holds_wanted() || is_new_stage())
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
    }
}

impl State {
    /// Watches the nearest folder above `path` that exists.
    fn want(&mut self, path: &Path) {
        let found = path.ancestors().skip(1).find_map(|folder| {
            let real = folder.canonicalize().ok().filter(|real| real.is_dir())?;
            Some((real, path.strip_prefix(folder).ok()?))
        });
        if let Some((folder, rest)) = found {
            self.wanted.insert(folder.join(rest));
            self.watch(folder);
        }
    }

    fn watch(&mut self, folder: PathBuf) {
        if !self.folders.insert(folder.clone()) {
            return;
        }
        let outcome = match &mut self.watcher {
            Ok(watcher) => watcher
                .watch(&folder, RecursiveMode::NonRecursive)
                .map_err(|cause| cause.to_string()),
            Err(cause) => Err(cause.to_string()),
        };
        if let Err(cause) = outcome {
            self.trouble = Some(failure(format!(
                "cannot watch {}: {cause}",
                folder.display()
            )));
        }
    }
}

impl Files for WatchedDisk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let absolute = std::path::absolute(path)?;
        let mut state = self.state();
        state.want(&absolute);
        // An editor saves to where a link leads.
        if let Ok(real) = absolute.canonicalize() {
            state.want(&real);
        }
        Disk.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let real = Path::new(".").join(folder).canonicalize();
        if let Some(real) = real.ok().filter(|real| real.is_dir()) {
            let mut state = self.state();
            state.listed.insert(real.clone());
            state.watch(real);
        }
        Disk.list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Disk.real_path(path)
    }

    fn entry(&self, path: &Path) -> Entry {
        Disk.entry(path)
    }
}
