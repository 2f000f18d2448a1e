//! Looking through a game's folder.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use shadewright_source::{Code, Entry, Error, Files, read_text, tidy};

use crate::reader::Reader;
use crate::reader::shadertoy::Tab;
use crate::{Address, Content, Contents, Kind, Material, Project, Shader, reader};

/// What a text of an unknown kind is taken to hold a shader by.
const SHADER_SIGNS: &str =
    "gl_Frag,gl_Position,#version ,void mainImage,vec4 effect,shader_type ,fragmentShader";

/// What a search saw. Every file that may hold a shader is in one of these.
#[derive(Debug, Default)]
pub struct Inventory {
    /// Scene files.
    pub scenes: Vec<PathBuf>,
    /// The materials in scripts and resources.
    pub materials: Vec<Material>,
    /// The shader files, one for each pair of stages.
    pub shaders: Vec<Material>,
    /// Shader files with no entry point in sight, which others may include.
    pub includes: Vec<Material>,
    /// What was not read, and why.
    pub left_out: Vec<(PathBuf, Error)>,
}

/// A search under way.
struct Search<'a> {
    project: &'a Project,
    files: &'a dyn Files,
    found: Inventory,
    /// Shader files that were found as another's partner.
    paired: HashSet<PathBuf>,
    /// The strings that any material uses, which may be in another script than it.
    strings: HashSet<(PathBuf, usize)>,
    /// The files that scripts use as patches to another shader.
    patches: HashMap<PathBuf, Error>,
    /// The files that a directive names as a vertex stage.
    vertex_stages: HashSet<PathBuf>,
}

impl Project {
    /// All that is in a script, a resource or a game: its folder, `.yyp` or `project.godot`.
    /// `None` for any other input, and for a file in which nothing is found.
    pub fn search(&self, files: &dyn Files, input: &Path) -> Option<Inventory> {
        let mut search = Search {
            project: self,
            files,
            found: Inventory::default(),
            paired: HashSet::new(),
            strings: HashSet::new(),
            patches: HashMap::new(),
            vertex_stages: HashSet::new(),
        };
        match Kind::of(input) {
            _ if files.list(input).is_ok() => search.folder(input),
            Kind::Game if files.open(input).is_ok() => search.folder(input.parent()?),
            kind if kind.is_host() && Address::parse(input).selector.is_none() => {
                let contents = self.contents(files, input).ok()?;
                search.add(input, Ok(&*contents));
                if contents.materials.is_empty() {
                    // A page with no material of its own stands for its scripts.
                    let scripts = BTreeSet::from_iter(reader::three::scripts_of(files, input));
                    scripts.iter().for_each(|it| search.file(it));
                    search.found.materials.first()?;
                }
            }
            _ => return None,
        }
        let Search {
            mut found,
            strings,
            patches,
            vertex_stages,
            ..
        } = search;
        (found.shaders).retain(|it| !vertex_stages.contains(&tidy(&it.address.file)));
        let used = HashSet::<_>::from_iter(strings.iter().map(|it| &it.0));
        for material in &mut found.shaders {
            let file = tidy(&material.address.file);
            let patch = patches
                .get(&file)
                .filter(|_| !used.contains(&file))
                .cloned();
            let missing = || {
                let shader = material.shader()?;
                reader::three::bundle_files(files, &mut shader.stages.clone()).err()
            };
            if let Some(error) = patch.or_else(missing) {
                material.content = Content::Unreadable(error);
            }
        }
        // The rest of its game may know the parts of a shader, or that it has more.
        let all = found.materials.iter_mut().chain(&mut found.shaders);
        for material in all.filter(|it| reader::love::is_unsettled(it)) {
            reader::love::complete(self, files, material);
        }
        found.materials.retain(|material| {
            let is_used = |at| strings.contains(&(tidy(&material.address.file), at));
            !material.unused_string.is_some_and(is_used)
        });
        Some(found)
    }
}

impl Search<'_> {
    fn folder(&mut self, folder: &Path) {
        for (path, skipped) in Walk::of(self.files, folder) {
            match skipped {
                None => self.file(&path),
                Some(Skipped::Folder(_)) if !holds_code(self.files, &path) => {}
                Some(Skipped::Folder(what) | Skipped::Other(what)) => self.leave_out(&path, what),
            }
        }
        let Self { found, paired, .. } = self;
        found
            .includes
            .retain(|it| !paired.contains(&it.address.file));
        found.left_out.retain(|(path, _)| !paired.contains(path));
    }

    fn leave_out(&mut self, path: &Path, what: &str) {
        let error = Error::new(Code::Unsupported, format!("{} is {what}", path.display()));
        self.found.left_out.push((path.into(), error));
    }

    fn file(&mut self, path: &Path) {
        match Kind::of(path) {
            kind if kind.is_shader() && is_hidden(path) => self.leave_out(path, "a hidden file"),
            Kind::Glsl | Kind::Unknown if self.tab(path) => {}
            kind if kind.is_shader() => self.shader_file(path),
            kind if kind.is_host() => match reader::read(self.files, path) {
                Ok(file)
                    if !Reader::of(kind)
                        .signs
                        .iter()
                        // Zeros are bytecode or unmarked UTF-16, which the parser will name.
                        .chain(&["\0"])
                        .any(|it| file.text().contains(it)) => {}
                Ok(file) if reader::three::holds_library(file.text()) => {
                    self.leave_out(path, "a copy of Three.js, or a bundle that holds one");
                }
                Ok(file) => self.add(path, self.project.parse(self.files, file).as_deref()),
                Err(error) => self.add(path, Err(&error)),
            },
            Kind::Toml => match is_scene(self.files, path) {
                Ok(is_scene) => self.found.scenes.extend(is_scene.then(|| path.into())),
                Err(error) => self.add(path, Err(&error)),
            },
            Kind::Unsupported(what) => self.leave_out(path, what),
            Kind::Unknown if path.extension().is_some_and(|it| it == "gml") => {
                let fault = reader::gamemaker::fault(self.files, path);
                self.found
                    .left_out
                    .extend(fault.map(|it| (path.into(), it)));
            }
            Kind::Unknown if shows_shader(self.files, path) => {
                // LÖVE takes a file of any name.
                let mut material = self.project.shader_file(self.files, path, false);
                reader::love::complete(self.project, self.files, &mut material);
                if material.shader().is_some_and(|it| !it.parts.is_empty()) {
                    return self.shader_file(path);
                }
                let what = "of a kind that is not searched, though it seems to hold a shader";
                self.leave_out(path, what);
            }
            _ => {}
        }
    }

    fn add(&mut self, path: &Path, contents: Result<&Contents, &Error>) {
        let left_out = contents.map_or_else(std::slice::from_ref, |it| &it.left_out);
        let named = left_out.iter().map(|error| (path.into(), error.clone()));
        self.found.left_out.extend(named);
        let Ok(contents) = contents else { return };
        self.found.materials.extend(contents.listed().cloned());
        self.strings.extend(contents.strings.iter().cloned());
        self.patches.extend(contents.patches.iter().cloned());
    }

    /// Whether a file is one of a shader's tabs. They go by their folder, or else by the Image tab.
    fn tab(&mut self, path: &Path) -> bool {
        let folder = path.parent().unwrap_or(path);
        let listing = self.project.listing(self.files, folder);
        let Some(tabs) = listing.tabs.with(self.files, path) else {
            return false;
        };
        if tabs.get(&Tab::Sound).is_some_and(|it| it == path) {
            self.leave_out(path, "a Sound tab, which draws nothing");
        } else if tabs[&Tab::Image] == path {
            let mut material = self.project.shader_file(self.files, path, false);
            if let Content::Shader(shader) = &mut material.content {
                shader.parts.extend(
                    tabs.iter()
                        .filter(|it| *it.0 != Tab::Sound)
                        .map(|it| it.1.clone()),
                );
            }
            if let Some(name) = folder
                .file_name()
                .filter(|_| listing.tabs.image(self.files).is_some())
            {
                (material.address, material.name) =
                    (Address::of(folder), name.to_string_lossy().into());
            }
            self.found.shaders.push(material);
        }
        true
    }

    fn shader_file(&mut self, path: &Path) {
        if self.paired.contains(path) {
            return;
        }
        let material = self.project.shader_file(self.files, path, true);
        let Content::Shader(Shader { stages, .. }) = &material.content else {
            return self.found.shaders.push(material);
        };
        (self.vertex_stages).extend(reader::shadertoy::vertex_stage(self.files, stages));
        if stages.is_other_stage() {
            return self.leave_out(path, Kind::OTHER_STAGE);
        }
        if !stages.has_entry_point() && material.unsupported().is_none() {
            return self.found.includes.push(material);
        }
        // A pair goes by its fragment stage, unless that alone would find another partner.
        let fragment = stages.fragment.iter().map(|text| Path::new(text.name()));
        for fragment in fragment.filter(|fragment| *fragment != path) {
            self.shader_file(fragment);
        }
        if !self.paired.contains(path) {
            (self.paired).extend(stages.texts().map(|text| text.name().into()));
            self.found.shaders.push(material);
        }
    }
}

/// Why a walk did not go into something. Each text completes "PATH is".
enum Skipped {
    /// It matters only if there is code in it.
    Folder(&'static str),
    Other(&'static str),
}

/// The files in and below a folder, in order, with no `./` in front.
struct Walk<'a> {
    files: &'a dyn Files,
    /// The next one last.
    pending: Vec<PathBuf>,
    /// Whether folders that are not the game's own are entered too.
    enters_all: bool,
}

impl<'a> Walk<'a> {
    fn of(files: &'a dyn Files, folder: &Path) -> Self {
        let mut walk = Self {
            files,
            pending: Vec::new(),
            enters_all: false,
        };
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        walk.enter(files.list(folder).unwrap_or_default());
        walk
    }

    fn enter(&mut self, mut entries: Vec<PathBuf>) {
        entries.sort_by(|a, b| b.file_name().cmp(&a.file_name()));
        self.pending.extend(entries);
    }

    fn folder(&mut self, path: &Path) -> Option<Skipped> {
        let Ok(entries) = self.files.list(path) else {
            return Some(Skipped::Other("a folder that cannot be read"));
        };
        // Cargo and others mark a folder of copies and built files with that tag.
        let is_cache = || entries.iter().any(|entry| entry.ends_with("CACHEDIR.TAG"));
        match () {
            _ if self.enters_all => {}
            _ if path.ends_with("node_modules") => {
                return Some(Skipped::Folder("a folder of packages"));
            }
            _ if is_hidden(path) => return Some(Skipped::Folder("a hidden folder")),
            _ if is_cache() => return Some(Skipped::Folder("a folder of built files")),
            _ => {}
        }
        self.enter(entries);
        None
    }
}

impl Iterator for Walk<'_> {
    type Item = (PathBuf, Option<Skipped>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let path = self.pending.pop()?;
            let skipped = match self.files.entry(&path) {
                Entry::File => return Some((path, None)),
                Entry::Folder => self.folder(&path),
                // It may go round, or lead out of the game.
                Entry::LinkToFolder => Some(Skipped::Folder("a link to a folder")),
                Entry::Other => (Kind::of(&path).is_shader())
                    .then_some(Skipped::Other("a broken link, or not a plain file")),
            };
            if skipped.is_some() {
                return Some((path, skipped));
            }
        }
    }
}

/// Every file of the game's own in and below a folder, in order.
pub fn files_in(files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    let entered = Walk::of(files, folder).filter(|(_, skipped)| skipped.is_none());
    entered.map(|(path, _)| path).collect()
}

/// The scene files among [`files_in`] a folder.
pub fn scenes_in(files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    let mut paths = files_in(files, folder);
    paths.retain(|path| Kind::of(path) == Kind::Toml && is_scene(files, path).unwrap_or(false));
    paths
}

fn holds_code(files: &dyn Files, folder: &Path) -> bool {
    let mut walk = Walk {
        enters_all: true,
        ..Walk::of(files, folder)
    };
    walk.any(|(path, skipped)| {
        let kind = Kind::of(&path);
        skipped.is_some() || kind.is_shader() || kind.is_host() && kind != Kind::Json
    })
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

/// Tells a scene from a game's other TOML files. It goes by the lines, so that one with a mistake
/// in it is not passed over.
fn is_scene(files: &dyn Files, path: &Path) -> Result<bool, Error> {
    let text = read_text(files, path)?.replace([' ', '\t'], "");
    let has = |start| text.split(['\r', '\n']).any(|line| line.starts_with(start));
    let has_body = ["draw=[", "[draw]", "[[test]]"].into_iter().any(has);
    Ok(has("[[draw]]") || has("format=") && has_body)
}

fn shows_shader(files: &dyn Files, path: &Path) -> bool {
    let mut start = Vec::new();
    let read = (files.open(path)).and_then(|file| file.take(1024).read_to_end(&mut start));
    let is_text = !start.contains(&0) || matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let has_sign = |text: String| SHADER_SIGNS.split(',').any(|sign| text.contains(sign));
    read.is_ok() && is_text && read_text(files, path).is_ok_and(has_sign)
}
