//! From a path to its materials, with what many paths share read once.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shadewright_engines::Stages;
use shadewright_source::{Code, Error, Files, SourceFile, enclosing, tidy};

use crate::game::{Game, Indexes};
use crate::listing::Listing;
use crate::reader::{self, shader_file};
use crate::{Address, Content, Contents, Kind, Material, Sends, Shader, Sprite};

type Cache<T> = Mutex<HashMap<PathBuf, Arc<T>>>;

/// Where picture tests keep what they draw.
const OWN_FOLDERS: [&str; 2] = ["references", "shadewright-report"];

/// Reads games' files. It lists a folder once and parses a script again only when that has changed,
/// so one serves a whole run, and a new one sees new files.
#[derive(Debug, Default)]
pub struct Project {
    listings: Cache<Listing>,
    hosts: Cache<Contents>,
    games: Cache<Indexes>,
}

fn lock<T>(cache: &Cache<T>) -> MutexGuard<'_, HashMap<PathBuf, Arc<T>>> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Project {
    /// The material that an input names, with what its game gives it, and notes about its file.
    /// `vertex` replaces its vertex stage.
    pub fn open(
        &self,
        files: &dyn Files,
        input: &Path,
        vertex: Option<&Path>,
    ) -> Result<(Material, Vec<String>), Error> {
        let (mut material, mut notes) = self.find(files, input, vertex.is_none())?;
        reader::shadertoy::complete(self, files, &mut material);
        notes.extend(reader::godot::complete(self, files, &mut material));
        reader::love::complete(self, files, &mut material);
        if let Some(game) = self.game(files, &material.address.file) {
            reader::complete(&game, &mut material);
        }
        reader::three::complete(self, files, &mut material);
        Ok((self.with_vertex(files, material, vertex)?, notes))
    }

    fn with_vertex(
        &self,
        files: &dyn Files,
        mut material: Material,
        vertex: Option<&Path>,
    ) -> Result<Material, Error> {
        if let Some(vertex) = vertex
            && let Content::Shader(shader) | Content::NoVertex(shader, _) = &material.content
        {
            let (own, other) = (shader.stages.clone(), self.find(files, vertex, false)?.0);
            let other = only_stages(other)?;
            let stages = Stages::pair(other.vertex.or(other.fragment), own.fragment.or(own.vertex));
            material.content = Content::Shader(Shader {
                stages,
                ..shader.clone()
            });
        }
        Ok(material)
    }

    /// The texts of a shader file, a GameMaker shader's folder or a string in Lua.
    pub fn stages(
        &self,
        files: &dyn Files,
        input: &Path,
        vertex: Option<&Path>,
    ) -> Result<Stages, Error> {
        let (material, _) = self.find(files, input, vertex.is_none())?;
        only_stages(self.with_vertex(files, material, vertex)?)
    }

    fn find(
        &self,
        files: &dyn Files,
        input: &Path,
        paired: bool,
    ) -> Result<(Material, Vec<String>), Error> {
        let mut address = Address::parse(input);
        address.file = self.as_listed(files, &address.file);
        let input = &self.as_listed(files, input);
        // A folder may be called `three.js`.
        if !Kind::of(&address.file).is_host() || files.list(input).is_ok() {
            let tabs = || self.listing(files, input).tabs.image(files);
            let path = shader_file::locate(files, input).or_else(|error| tabs().ok_or(error))?;
            return Ok((self.shader_file(files, &path, paired), Vec::new()));
        }
        let contents = self.contents(files, &address.file)?;
        let material = contents.select(&address).map_err(|error| {
            let has_scripts = !reader::three::scripts_of(files, &address.file).is_empty();
            match contents.materials.is_empty() && has_scripts {
                true => error.hint("`shadewright list` on this page names its scripts' materials"),
                false => error,
            }
        })?;
        let faults =
            (contents.left_out.iter()).filter(|it| it.diagnostics[0].code == Code::BadScript);
        let mut notes = Vec::from_iter(faults.map(reader::placed_message));
        if address.selector.is_none() && contents.listed().count() > 1 {
            let others = contents.addresses_but(Some(material.index));
            notes.push(format!("the file has other shaders: {others}"));
        }
        Ok((material.clone(), notes))
    }

    /// Windows and macOS open a file in any case, and its game's code has it in one.
    fn as_listed(&self, files: &dyn Files, path: &Path) -> PathBuf {
        if !cfg!(any(windows, target_os = "macos")) {
            return path.into();
        }
        let mut listed = PathBuf::new();
        for part in path.components() {
            match part {
                Component::Normal(name) => listed.push(self.listing(files, &listed).spelling(name)),
                other => listed.push(other),
            }
        }
        // Otherwise it keeps the separators that it was given with.
        if listed == path { path.into() } else { listed }
    }

    pub(crate) fn shader_file(&self, files: &dyn Files, path: &Path, paired: bool) -> Material {
        let beside = || match path.parent() {
            Some(folder) if paired => self.listing(files, folder),
            _ => Arc::default(),
        };
        let shader = shader_file::read(files, path, beside).map(Shader::of);
        Material::new(path, None, Vec::new(), shader.into())
    }

    /// The materials of a script, a Godot resource or a Shadertoy export.
    pub fn contents(&self, files: &dyn Files, path: &Path) -> Result<Arc<Contents>, Error> {
        let is_current = |known: &SourceFile| {
            reader::read(files, known.name().as_ref()).is_ok_and(|now| now.text() == known.text())
        };
        let known = lock(&self.hosts).get(path).cloned();
        match known.filter(|known| known.read.iter().all(is_current)) {
            Some(contents) => Ok(contents),
            None => self.parse(files, reader::read(files, path)?),
        }
    }

    pub(crate) fn parse(
        &self,
        files: &dyn Files,
        file: SourceFile,
    ) -> Result<Arc<Contents>, Error> {
        let path = file.name().into();
        let contents = Arc::new(reader::contents(self, files, file)?);
        if !contents.materials.is_empty() {
            lock(&self.hosts).insert(path, contents.clone());
        }
        Ok(contents)
    }

    /// The folder of a file's game: the nearest above it that has a `.yyp`, `project.godot`,
    /// `main.lua`, `package.json` or `.git`.
    pub fn root(&self, files: &dyn Files, file: &Path) -> Option<PathBuf> {
        let mut folders = enclosing(file).into_iter();
        folders.find(|folder| self.listing(files, folder).is_root)
    }

    /// Whether more than a `.git`, which a copy may lack, marks a file's game.
    pub fn is_in_game(&self, files: &dyn Files, file: &Path) -> bool {
        (self.root(files, file)).is_some_and(|root| self.listing(files, &root).is_game)
    }

    pub(crate) fn game<'a>(&'a self, files: &'a dyn Files, file: &Path) -> Option<Game<'a>> {
        Some(self.game_at(files, self.root(files, file)?))
    }

    pub(crate) fn game_at<'a>(&'a self, files: &'a dyn Files, root: PathBuf) -> Game<'a> {
        Game {
            files,

            indexes: lock(&self.games).entry(root.clone()).or_default().clone(),
            root,
        }
    }

    /// What the scripts of a file's game send to uniforms.
    pub fn sends(&self, files: &dyn Files, file: &Path) -> Arc<Sends> {
        let Some(game) = self
            .game(files, file)
            .filter(|it| it.project_file().is_some())
        else {
            return reader::love::sends(self, files, file).unwrap_or_default();
        };
        game.index(|| {
            reader::gamemaker::sends(&game).unwrap_or_else(|| reader::godot::sends::read(&game))
        })
    }

    /// A sprite of the game that an input is in, as `NAME` or `NAME:FRAME`. `None` if that game
    /// has no sprites that go by names.
    pub fn sprite(
        &self,
        files: &dyn Files,
        input: &Path,
        name: &str,
    ) -> Option<Result<Sprite, Error>> {
        reader::gamemaker::sprite(&self.game(files, input)?, name)
    }

    /// The PNG files of the game that a file is in. A sprite with a folder of its own gives one.
    pub fn art(&self, files: &dyn Files, file: &Path) -> Vec<PathBuf> {
        let Some(game) = self.game(files, file) else {
            return Vec::new();
        };
        let is_png = |it: &Path| {
            it.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("png"))
        };
        let sprites = reader::gamemaker::sprite_folders(&game);
        let mut all = game.paths(is_png);
        all.retain(|path| {
            let mut folders = path.strip_prefix(&game.root).unwrap_or(path).iter();
            folders.all(|it| OWN_FOLDERS.iter().all(|own| it != *own))
        });
        if let Some(mut folders) = sprites {
            all.retain(|it| it.parent().is_some_and(|it| folders.remove(&tidy(it))));
        }
        all
    }

    pub(crate) fn listing(&self, files: &dyn Files, folder: &Path) -> Arc<Listing> {
        let mut listings = lock(&self.listings);
        let list = || Arc::new(Listing::of(files, folder));
        listings.entry(folder.into()).or_insert_with(list).clone()
    }
}

fn only_stages(material: Material) -> Result<Stages, Error> {
    match material.content {
        Content::Shader(shader) if shader.engine.is_none() => Ok(shader.stages),
        Content::NoVertex(_, error) | Content::Unreadable(error) => Err(error),
        _ => {
            let message = format!("{} is a whole material, and not a shader", material.address);
            Err(Error::new(Code::NotAShader, message).hint("name a shader file, or FILE.lua:LINE"))
        }
    }
}
