//! Following references from one of a project's files to another, by `uid://` or by path.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use shadewright_engines::{PROJECT_FILE, project_folder, resource_path};
use shadewright_source::{Error, Files, SourceFile, tidy};

use super::document::{Document, Properties, Section, Variant};
use crate::game::Game;
use crate::{Kind, Place, Project, reader};

/// The most files that are opened to find what uses another.
const MOST_USERS: usize = 64;

/// The files that one material, or one file's materials, are read from.
pub(super) struct Library<'a> {
    pub files: &'a dyn Files,
    /// `None` outside a Godot project.
    pub game: Option<Game<'a>>,
    texts: RefCell<BTreeMap<PathBuf, Result<SourceFile, String>>>,
    documents: RefCell<HashMap<PathBuf, Result<Rc<Document>, String>>>,
    /// What was seen and cannot be honoured.
    pub notes: RefCell<Vec<(Place, String)>>,
    /// The syntax error of each file that was passed over as a user of another.
    pub faults: RefCell<BTreeMap<PathBuf, (Place, String)>>,
}

/// What a reference leads to.
pub(super) enum Target {
    Resource(Section),
    /// A file that is not a resource in text.
    File(PathBuf),
}

/// The file that has each `uid://`.
struct Uids(HashMap<String, PathBuf>);

/// The scenes and resources that mention each file name or `uid://`.
struct Mentions(HashMap<String, Vec<PathBuf>>);

impl<'a> Library<'a> {
    pub fn around(project: &'a Project, files: &'a dyn Files, file: &Path) -> Self {
        let root = project_folder(files, file);
        Self {
            files,
            game: root.and_then(|root| project.game(files, &root.join(PROJECT_FILE))),
            texts: RefCell::default(),
            documents: RefCell::default(),
            notes: RefCell::default(),
            faults: RefCell::default(),
        }
    }

    pub fn note(&self, place: Place, text: impl Into<String>) {
        let (mut notes, text) = (self.notes.borrow_mut(), text.into());
        if notes.iter().all(|it| it.1 != text) {
            notes.push((place, text));
        }
    }

    /// The texts that have been read.
    pub fn into_texts(self) -> Vec<SourceFile> {
        self.texts.into_inner().into_values().flatten().collect()
    }

    pub fn text(&self, path: &Path) -> Result<SourceFile, String> {
        let read = || reader::read(self.files, path).map_err(|it| reader::placed_message(&it));
        let mut texts = self.texts.borrow_mut();
        texts.entry(path.into()).or_insert_with(read).clone()
    }

    /// Parses a text that is at hand.
    pub fn add(&self, file: SourceFile) -> Result<Rc<Document>, Error> {
        let document = Document::parse(file)?;
        (self.documents.borrow_mut()).insert(tidy(document.path()), Ok(document.clone()));
        Ok(document)
    }

    pub fn document(&self, path: &Path) -> Result<Rc<Document>, String> {
        let parse = || Document::parse(self.text(path)?).map_err(|it| reader::placed_message(&it));
        let mut documents = self.documents.borrow_mut();
        documents.entry(tidy(path)).or_insert_with(parse).clone()
    }

    /// A section of the project's settings.
    pub fn settings(&self, section: &str) -> Option<Section> {
        let path = self.game.as_ref()?.root.join(PROJECT_FILE);
        self.document(&path).ok()?.tagged(section)
    }

    /// A section of the importer's settings for a file.
    pub fn import(&self, file: &Path, section: &str) -> Option<Section> {
        self.document(&beside(file, ".import"))
            .ok()?
            .tagged(section)
    }

    /// The file of a reference, unless that is to a section of its own file. As in Godot, a
    /// `uid://` that some file has counts for more than the path beside it.
    pub fn path(&self, reference: &Variant) -> Option<PathBuf> {
        let (path, uid) = match reference.constructor() {
            "ExtResource" => {
                let section = local(reference, "ext_resource")?;
                (section.attribute("path")?, section.attribute("uid"))
            }
            "Resource" => (reference.items().pop()?, None),
            _ if reference.text().starts_with('"') => (reference.clone(), None),
            _ => return None,
        };
        let uid = uid
            .or(Some(path.clone()))
            .filter(|it| it.string().starts_with("uid://"));
        let path = match (&self.game, path.string().strip_prefix("res://")) {
            (Some(game), Some(inside)) => game.root.join(inside),
            _ => resource_path(self.files, reference.document.path(), path.string()),
        };
        let moved = uid.zip(self.game.as_ref()).and_then(|(uid, game)| {
            let is_stale = match self.files.open(&path) {
                Ok(_) => uid_of(self.files, &path).is_some_and(|own| own != uid.string()),
                Err(_) => true,
            };
            let uids = is_stale.then(|| game.index(|| Uids::read(game)))?;
            uids.0.get(uid.string()).cloned()
        });
        Some(moved.unwrap_or(path))
    }

    pub fn follow(&self, reference: &Variant) -> Result<Target, String> {
        let missing = || format!("`{}` is not in this file", reference.text());
        match self.path(reference) {
            Some(path) if Kind::of(&path) == Kind::GodotResource => {
                let own = self.document(&path)?.tagged("resource");
                (own.map(Target::Resource))
                    .ok_or_else(|| format!("{} is no resource", path.display()))
            }
            Some(path) => Ok(Target::File(path)),
            None => local(reference, "sub_resource")
                .map(Target::Resource)
                .ok_or_else(missing),
        }
    }

    /// The resource in a property, with a note if that cannot be read.
    pub fn resource(&self, owner: &impl Properties, keys: &str) -> Option<Section> {
        let reference = owner.get(keys)?;
        let cause = match self.follow(&reference) {
            Ok(Target::Resource(section)) => return Some(section),
            Ok(Target::File(path)) => binary(&path),
            Err(cause) => cause,
        };
        self.note(reference.place(), cause);
        None
    }

    /// The scenes and resources that may use a file.
    pub fn users(&self, file: &Path) -> Vec<Rc<Document>> {
        let Some(game) = &self.game else {
            return Vec::new();
        };
        let mentions = game.index(|| Mentions::read(game));
        let name = file.file_name().map(|it| it.to_string_lossy().into_owned());
        let keys = [name, uid_of(self.files, file)].into_iter().flatten();
        let mut paths = Vec::from_iter(keys.filter_map(|key| mentions.0.get(&key)).flatten());
        paths.sort();
        paths.dedup();
        let documents = paths
            .into_iter()
            .take(MOST_USERS)
            .map(|it| self.document(it).inspect_err(|_| self.note_fault(it)));
        documents.flatten().collect()
    }

    fn note_fault(&self, path: &Path) {
        if let Ok(file) = self.text(path)
            && let Err(error) = Document::parse(file.clone())
        {
            let note = reader::passed_over(&error, file);
            self.faults.borrow_mut().insert(path.into(), note);
        }
    }

    pub fn is_same(&self, one: &Path, other: &Path) -> bool {
        one == other
            || one.file_name() == other.file_name()
                && self.files.real_path(one) == self.files.real_path(other)
    }
}

pub(super) fn binary(path: &Path) -> String {
    format!("{} is in Godot's binary format", path.display())
}

fn local(reference: &Variant, tag: &str) -> Option<Section> {
    reference
        .document
        .find(tag, reference.items().first()?.string())
}

fn beside(file: &Path, ending: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// A resource has it in its heading, a shader in a `.uid` file, and a picture in its `.import`.
fn uid_of(files: &dyn Files, file: &Path) -> Option<String> {
    match Kind::of(file) {
        Kind::GodotResource => uid_in(files, file),
        _ => [".uid", ".import"]
            .iter()
            .find_map(|it| uid_in(files, &beside(file, it))),
    }
}

fn uid_in(files: &dyn Files, path: &Path) -> Option<String> {
    let mut start = Vec::new();
    files
        .open(path)
        .ok()?
        .take(512)
        .read_to_end(&mut start)
        .ok()?;
    let start = String::from_utf8_lossy(&start);
    let own = start.split("[ext_resource").next()?;
    let mut words = own[own.find("uid://")?..].split(['"', '\r', '\n']);
    words.next().map(|it| it.trim().into())
}

impl Uids {
    fn read(game: &Game<'_>) -> Self {
        let is_beside = |path: &Path| {
            path.extension()
                .is_some_and(|it| it == "uid" || it == "import")
        };
        let paths = game.paths(|it| is_beside(it) || Kind::of(it) == Kind::GodotResource);
        let entry = |path: PathBuf| {
            let uid = uid_in(game.files, &path)?;
            let owner = if is_beside(&path) {
                path.with_extension("")
            } else {
                path
            };
            // One may be left behind by a file that was moved.
            game.files
                .open(&owner)
                .is_ok()
                .then_some((uid, owner.clone()))
        };
        Self(paths.into_iter().filter_map(entry).collect())
    }
}

impl Mentions {
    fn read(game: &Game<'_>) -> Self {
        let mut all = HashMap::<_, Vec<_>>::new();
        for path in game.paths(|it| Kind::of(it) == Kind::GodotResource) {
            let Ok(file) = reader::read(game.files, &path) else {
                continue;
            };
            for rest in file.text().split("[ext_resource").skip(1) {
                let heading = rest.split(['\r', '\n']).next().unwrap_or_default();
                for quoted in heading.split('"').filter(|it| it.contains(['.', '/'])) {
                    let name = quoted
                        .rsplit('/')
                        .next()
                        .filter(|_| !quoted.starts_with("uid:"));
                    all.entry(name.unwrap_or(quoted).into())
                        .or_default()
                        .push(path.clone());
                }
            }
        }
        Self(all)
    }
}
