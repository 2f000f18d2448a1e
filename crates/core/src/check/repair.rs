//! Making repairs in the files themselves.

use std::collections::BTreeSet;
use std::iter::successors;
use std::path::{Path, PathBuf};

use shadewright_export::replace_file;
use shadewright_inspect::{Finding, Users};
use shadewright_project::Kind;
use shadewright_scene as scene;
use shadewright_source::{Code, Disk, Files, Overlay};

use super::Check;
use super::report::Collector;
use super::search::{Search, Subject};
use crate::{Error, ErrorKind, Renderer};

impl Renderer {
    /// One input at a time, since each may change what the next one reads.
    pub(super) fn repair(
        &mut self,
        search: &Search,
        check: &Check,
        options: &scene::Options,
        collector: &mut Collector<'_>,
    ) -> Result<(), Error> {
        let files = check.options.tree();
        let saved = Overlay::over(files);
        let mut wanted = Vec::new();
        self.for_each(
            &search.subjects,
            |it, backend, run| check.of(it, options, backend, run, |it| it.files_to_fix(&saved)),
            |names| wanted.push(names),
        )?;
        let mut users = Users::new(options);
        for user in users_of(search, &wanted, files, options) {
            users.add(
                Box::new(move |files, options| user.open(files, options)),
                &saved,
            );
        }
        for (subject, names) in search.subjects.iter().zip(wanted) {
            if !names.is_empty() {
                let (mut edited, backend) = (saved.clone(), &mut *self.backend);
                let made = check.of(subject, options, backend, &self.run, |it| {
                    it.fix(&mut edited, &mut users)
                });
                if self.run.cancel.is_cancelled() {
                    return Err(Error::cancelled("check"));
                }
                save(&edited, &made, collector);
            }
            collector.advance();
        }
        Ok(())
    }
}

/// What may use the files that each subject would repair: the inputs of this run, and all else in
/// their game.
fn users_of(
    search: &Search,
    wanted: &[BTreeSet<String>],
    files: &dyn Files,
    options: &scene::Options,
) -> Vec<Subject> {
    let (mut trees, mut folders) = (BTreeSet::new(), BTreeSet::new());
    // A home folder is no game to search, even if it has a `.git`.
    let home = files.real_path(&std::env::home_dir().unwrap_or_else(|| "/".into()));
    for (subject, names) in search.subjects.iter().zip(wanted) {
        let own = files.real_path(subject.path());
        for path in names.iter().map(|name| files.real_path(name.as_ref())) {
            let shared = path.ancestors().skip(1).find(|it| own.starts_with(it));
            let shared = shared.map(PathBuf::from);
            let roots = successors(search.root(files, &path), |it| search.root(files, it));
            let mut roots = roots.take_while(|root| !home.starts_with(root));
            // An include may be a library's, with a root of its own inside the game's.
            match if path == own {
                roots.next()
            } else {
                roots.last()
            } {
                Some(root) => trees.extend([root]),
                None if path == own => folders.extend(shared),
                None => {
                    folders.extend(
                        shared
                            .iter()
                            .filter_map(|it| it.parent())
                            .map(PathBuf::from),
                    );
                    trees.extend(shared);
                }
            }
        }
    }
    if trees.is_empty() && folders.is_empty() {
        return Vec::new();
    }
    let is_in_tree = |path: &Path| path.ancestors().skip(1).any(|it| trees.contains(it));
    let outermost = trees.iter().filter(|tree| !is_in_tree(tree));
    let mut all = Vec::from_iter(outermost.flat_map(|tree| search.all_in(files, tree, options)));
    let beside = folders
        .iter()
        .flat_map(|it| files.list(it).unwrap_or_default());
    let may_use = |path: &PathBuf| Kind::of(path).is_shader() || Kind::of(path) == Kind::Toml;
    let mut loose = BTreeSet::from_iter(beside.filter(may_use));
    loose.extend(search.subjects.iter().map(|it| files.real_path(it.path())));
    let loose = Vec::from_iter(loose.into_iter().filter(|path| !is_in_tree(path)));
    all.extend(Search::new(files, &loose, options).subjects);
    all
}

/// Writes all the edited files or none, since one repair may span several.
fn save(edited: &Overlay<'_>, made: &[Finding], collector: &mut Collector<'_>) {
    let replace = |path: &Path, bytes: &[u8]| replace_file(path, bytes).map_err(Error::output);
    let mut written: Vec<(&Path, Vec<u8>)> = Vec::new();
    for (path, bytes) in edited.iter() {
        match on_disk(made, path).and_then(|old| replace(path, bytes).map(|()| old)) {
            Ok(old) => written.push((path, old)),
            Err(error) => {
                let undone = written.iter().map(|(path, old)| replace(path, old));
                for error in undone.filter_map(Result::err).chain([error]) {
                    collector.tell(error.messages().iter().cloned());
                }
                return;
            }
        }
    }
    let places = Vec::from_iter(made.iter().filter_map(Finding::location));
    for (path, _) in edited.iter() {
        let here = places.iter().filter(|at| path == Path::new(&at.file));
        collector.repaired(path, here.count());
    }
}

/// What the disk holds, if that is the text that was repaired. An editor may have saved it since.
fn on_disk(made: &[Finding], path: &Path) -> Result<Vec<u8>, Error> {
    let mut texts = made.iter().flat_map(
        |Finding {
             diagnostic,
             sources,
         }| {
            let edits = diagnostic.fix.iter().flat_map(|fix| fix.edits.iter());
            edits.map(|edit| &sources[edit.span.file()])
        },
    );
    let first = texts.find(|text| path == Path::new(text.name()));
    let is_same = first.is_some_and(|text| text.is_editable(&Disk));
    std::fs::read(path).ok().filter(|_| is_same).ok_or_else(|| {
        let path = path.display();
        let message = format!("{path} was not repaired, since the disk holds another text");
        Error::new(ErrorKind::Output, Code::Unwritable, message)
    })
}
