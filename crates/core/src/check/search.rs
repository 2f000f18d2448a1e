//! Deciding what a check covers, so that each shader is checked once or named as left out.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_inspect::Finding;
use shadewright_project::{Address, Inventory, Kind, Material, Project, Selector};
use shadewright_scene::{self as scene, SceneFile};
use shadewright_source::{Code, Error, Files, Severity, SourceFile};

use crate::open::open_input;

/// What some inputs hold.
#[derive(Default)]
pub(crate) struct Search {
    /// In the order that they are reported in.
    pub subjects: Vec<Subject>,
    /// A note for each thing that was seen and is no subject.
    pub not_checked: Vec<Finding>,
    project: Arc<Project>,
    /// Whether scene files are passed over, and so cover no shader.
    is_for_tests: bool,
}

/// One thing to check.
pub(crate) struct Subject {
    /// A script's material goes by its index, since its line moves when an earlier one is repaired.
    address: Address,
    /// The same, by a name that outlasts edits if it has one.
    pub lasting: Address,
    /// What its game calls it.
    pub name: String,
    /// Equal for two that have the same stages.
    pub text: Option<u64>,
    /// Whether a search found it, and the user did not name it.
    is_found: bool,
    project: Arc<Project>,
}

impl Subject {
    /// The file or folder that holds it.
    pub fn path(&self) -> &Path {
        &self.address.file
    }

    /// Those options, reading through the project that found it.
    pub fn options(&self, options: &scene::Options) -> scene::Options {
        options.sharing(&self.project)
    }

    /// As it is in `files` now.
    pub fn open(&self, files: &dyn Files, options: &scene::Options) -> Result<scene::Scene, Error> {
        open_input(files, &self.address.input(), &self.options(options))
    }

    /// A note in place of the findings, for what a search found and cannot be read as a shader.
    pub fn why_not_checked(&self, findings: &[Finding]) -> Option<Finding> {
        let first = findings.iter().find(|each| each.diagnostic.is_error())?;
        (self.is_found && first.diagnostic.code.leaves_unread())
            .then(|| not_checked(first.clone(), UNCHECKED))
    }
}

const UNCHECKED: &str = ", so it was not checked";

/// An error as a note, with `ending` after its message.
pub(crate) fn not_checked(mut cause: Finding, ending: &str) -> Finding {
    cause.diagnostic.severity = Severity::Note;
    cause.diagnostic.code = Code::NotChecked;
    cause.diagnostic.message += ending;
    cause.diagnostic.hints.clear();
    cause
}

impl Search {
    pub fn new(files: &dyn Files, inputs: &[PathBuf], options: &scene::Options) -> Self {
        let mut search = Self::default();
        (inputs.iter()).for_each(|input| search.add_input(files, input, options));
        search
    }

    /// The materials of a game, and the shaders that none of them draws with.
    pub fn of_materials(files: &dyn Files, game: &Path, options: &scene::Options) -> Self {
        let mut search = Self {
            is_for_tests: true,
            project: options.project.clone().unwrap_or_default(),
            ..Self::default()
        };
        search.add_input(files, game, options);
        search
    }

    fn add_input(&mut self, files: &dyn Files, input: &Path, options: &scene::Options) {
        let before = self.subjects.len();
        if let Some(mut found) = self.project.search(files, input) {
            let draws =
                |path: &PathBuf| !SceneFile::read(files, path).is_ok_and(|it| it.is_only_tests());
            found.scenes.retain(|it| !self.is_for_tests && draws(it));
            self.add(files, found, &options.sharing(&self.project));
        }
        // With nothing found, opening it finds the effect of that name or says what is wrong.
        if self.subjects.len() == before {
            self.subjects.push(self.named(files, input));
        }
    }

    /// The folder of the game that a file is in.
    pub fn root(&self, files: &dyn Files, file: &Path) -> Option<PathBuf> {
        self.project.root(files, file)
    }

    /// All that may use a text in that folder, even where a scene draws with it too.
    pub fn all_in(
        &self,
        files: &dyn Files,
        folder: &Path,
        options: &scene::Options,
    ) -> Vec<Subject> {
        let found = self.project.search(files, folder).unwrap_or_default();
        let options = options.sharing(&self.project);
        let whole = (found.includes.iter()).filter(|it| stands_alone(files, it, &options));
        let materials = found.materials.iter().chain(&found.shaders).chain(whole);
        let scenes = (found.scenes.iter()).map(|path| self.subject(Address::of(path), true));
        Vec::from_iter(scenes.chain(materials.map(|it| self.material(it, true))))
    }

    fn subject(&self, address: Address, is_found: bool) -> Subject {
        let stem = address.file.file_stem().unwrap_or_default();
        Subject {
            name: stem.to_string_lossy().into(),
            text: None,
            lasting: address.clone(),
            address,
            is_found,
            project: self.project.clone(),
        }
    }

    fn material(&self, material: &Material, is_found: bool) -> Subject {
        let mut address = material.address.clone();
        address.selector = address.selector.map(|_| Selector::Index(material.index));
        let texts = Vec::from_iter(material.texts().map(|it| it.code()));
        Subject {
            lasting: material.lasting_address(),
            name: material.name.clone(),
            text: (!texts.is_empty())
                .then(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(texts)),
            ..self.subject(address, is_found)
        }
    }

    fn named(&self, files: &dyn Files, input: &Path) -> Subject {
        let address = Address::parse(input);
        let open = |_| self.project.open(files, input, None);
        match address.selector.as_ref().map(open) {
            Some(Ok((material, _))) => self.material(&material, false),
            _ => self.subject(address, false),
        }
    }

    /// A game may use one of two files that their names pair with a third, or alone.
    fn as_its_game_pairs(&self, files: &dyn Files, material: &Material) -> Option<Material> {
        material.texts().nth(1)?;
        let opened = self.project.open(files, &material.address.input(), None);
        opened
            .ok()
            .map(|it| it.0)
            .filter(|it| it.shader().is_some())
    }

    /// The scenes and materials, then each shader that none of them draws with.
    fn add(&mut self, files: &dyn Files, mut found: Inventory, options: &scene::Options) {
        let mut covered = Coverage {
            files,
            options,
            paths: HashSet::new(),
            includes: HashSet::new(),
        };
        let has_files = found.shaders.len() + found.includes.len() + found.left_out.len() > 0;
        for path in &found.scenes {
            let subject = self.subject(Address::of(path), true);
            if has_files {
                covered.add_reads(&subject);
            }
            self.subjects.push(subject);
        }
        for material in &found.materials {
            let subject = self.material(material, true);
            covered.add_texts(material);
            if has_files {
                covered.add_includes(material, &subject);
            }
            self.subjects.push(subject);
        }
        found.shaders.retain(|it| !covered.has_texts(it));
        let mut unseen = Vec::from_iter(found.left_out.iter().map(|(path, _)| path));
        unseen.retain(|path| Kind::of(path) == Kind::Unknown);
        unseen.extend(found.includes.iter().map(|it| &it.address.file));
        let mut paired = Vec::new();
        for material in &found.shaders {
            let subject = self.material(material, true);
            while unseen.last().is_some_and(|path| covered.has(path)) {
                unseen.pop();
            }
            let games = self.as_its_game_pairs(files, material);
            covered.add_texts(games.as_ref().unwrap_or(material));
            paired.extend(games.map(|_| material));
            if !unseen.is_empty() {
                covered.add_includes(material, &subject);
            }
            self.subjects.push(subject);
        }
        for material in &found.includes {
            if !covered.has(&material.address.file) && stands_alone(files, material, options) {
                let subject = self.material(material, true);
                covered.add_reads(&subject);
                self.subjects.push(subject);
            }
        }
        found.includes.retain(|it| !covered.has(&it.address.file));
        // A script that a material was read from may still have a fault that hides another.
        (found.left_out).retain(|(path, _)| Kind::of(path).is_host() || !covered.has(path));
        let left_out = found.left_out.into_iter().map(|(_, error)| error);
        let causes = left_out.chain(found.includes.iter().filter_map(no_entry_point));
        let stages = paired.into_iter().flat_map(Material::texts);
        let unused = stages
            .filter(|it| !covered.has(it.name().as_ref()))
            .map(|text| {
                let message = format!("the game pairs {} with no other stage", text.name());
                Error::at(Code::NotAShader, text, 0..0, message)
            });
        let causes = causes.chain(unused);
        let ending = if self.is_for_tests {
            ", so it got no test"
        } else {
            UNCHECKED
        };
        let causes = causes.flat_map(Finding::of_error);
        (self.not_checked).extend(causes.map(|it| not_checked(it, ending)));
    }
}

/// Whether a file with no entry point in sight gets one from a macro or an include.
pub(crate) fn stands_alone(
    files: &dyn Files,
    material: &Material,
    options: &scene::Options,
) -> bool {
    let could = |code: &str| ["include", "main", "effect"].map(|word| code.contains(word));
    (material.texts()).any(|text| could(text.code()).contains(&true))
        && scene::Scene::open(files, &material.address.file, options).is_ok()
}

fn no_entry_point(material: &Material) -> Option<Error> {
    let path = &material.address.file;
    let file = material.texts().find(|it| path == Path::new(it.name()))?;
    let name = file.name();
    let message = format!("{name} has no entry point, and no shader here includes it");
    Some(Error::at(Code::NotAShader, file, 0..0, message))
}

/// The files that the subjects so far will check.
struct Coverage<'a> {
    files: &'a dyn Files,
    options: &'a scene::Options,
    paths: HashSet<PathBuf>,
    /// Each folder with a list of `#include` lines that has been followed from it.
    includes: HashSet<(PathBuf, String)>,
}

/// One path for every spelling of a file.
fn identity(files: &dyn Files, path: &Path) -> PathBuf {
    files.real_path(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

impl Coverage<'_> {
    fn has(&self, path: &Path) -> bool {
        self.paths.contains(&identity(self.files, path))
    }

    fn has_texts(&self, material: &Material) -> bool {
        material.shader().is_some() && material.texts().all(|it| self.has(it.name().as_ref()))
    }

    fn add_texts(&mut self, material: &Material) {
        let texts = material.texts().map(|text| Path::new(text.name()));
        let parts = material.shader().into_iter().flat_map(|it| &it.parts);
        let paths = texts.chain(parts.map(PathBuf::as_path));
        self.paths.extend(paths.map(|it| identity(self.files, it)));
    }

    fn add_includes(&mut self, material: &Material, subject: &Subject) {
        let mut is_new = false;
        for text in material.texts() {
            let lines = text.code().split(['\r', '\n']);
            let lines = String::from_iter(lines.filter(|line| line.contains("include")));
            let folder = Path::new(text.name()).with_file_name("");
            is_new |= !lines.is_empty() && self.includes.insert((folder, lines));
        }
        if is_new {
            self.add_reads(subject);
        }
    }

    /// Only its texts are wanted here. Its faults are found when it is checked.
    fn add_reads(&mut self, subject: &Subject) {
        // Opening a material reads others of its game, so what was read says too much.
        let name = |text: &SourceFile| identity(self.files, text.name().as_ref());
        match subject.open(self.files, self.options) {
            Ok(scene) => self
                .paths
                .extend(scene.shader_texts().into_iter().map(name)),
            Err(error) => {
                let texts = Vec::from_iter(error.sources.files().map(|(_, text)| name(text)));
                if subject.why_not_checked(&Finding::of_error(error)).is_none() {
                    self.paths.extend(texts);
                }
            }
        }
    }
}
