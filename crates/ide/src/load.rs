//! From a file to the shaders that it holds or is a part of.
//!
//! What a game says of a shader is found once and kept, so that a keystroke reads only its texts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::{Compiled, Engine, LightCounts, Prefix, Stages};
use shadewright_glsl::identifiers;
use shadewright_project::{Content, Material, Value};
use shadewright_scene::Scene;
use shadewright_source::{Files, Kind, SourceFile};

use crate::runs::Runs;
use crate::shader::{Recipe, Shader, Standing};
use crate::{Workspace, scene};

/// How many of a script's materials have their page followed.
const MOST_FOLLOWED: usize = 16;
/// How many scenes or shaders are tried, to find one that uses a file.
const MOST_TRIED: usize = 16;

/// What a game or a scene says of a shader, besides its own text.
#[derive(Default)]
pub(crate) struct Setup {
    scene: Option<PathBuf>,
    engine: Option<Engine>,
    defines: Vec<(String, String)>,
    lights: Option<LightCounts>,
    prefix: Prefix,
    /// The vertex, common and fragment texts, unless they are those that lie beside each other.
    files: Option<[Option<PathBuf>; 3]>,
    /// Whether the game joins a text of its own from the file.
    is_joined: bool,
}

impl Setup {
    fn apply(&self, recipe: &mut Recipe) {
        recipe.scene.clone_from(&self.scene);
        recipe.engine = self.engine.or(recipe.engine);
        recipe.stages.prefix = self.prefix;
        recipe.options.defines.clone_from(&self.defines);
        recipe.options.lights = self.lights.unwrap_or(recipe.options.lights);
    }

    fn of_game(shader: &shadewright_project::Shader) -> Self {
        let macros = shader.settings.iter().filter_map(|it| match &it.value {
            Value::Macro(text) => Some((it.name.clone(), text.clone())),
            _ => None,
        });
        Self {
            engine: shader.engine,
            defines: macros.collect(),
            prefix: shader.stages.prefix,
            ..Self::default()
        }
    }
}

fn paths(stages: &Stages) -> [Option<PathBuf>; 3] {
    let texts = [&stages.vertex, &stages.common, &stages.fragment];
    texts.map(|text| {
        text.as_ref()
            .map(|it| shadewright_source::tidy(it.name().as_ref()))
    })
}

fn is_vertex(text: &SourceFile) -> bool {
    let end = Path::new(text.name())
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_named = end.as_encoded_bytes().starts_with(b"v") || end == "glslv";
    let mentions = |start| {
        text.code().contains(start) && identifiers(text.code()).any(|it| it.1.starts_with(start))
    };
    (is_named || mentions("gl_Position")) && !mentions("gl_Frag")
}

fn alone(text: SourceFile) -> Stages {
    match is_vertex(&text) {
        true => Stages::pair(Some(text), None),
        false => Stages::pair(None, Some(text)),
    }
}

/// Whether a string is all there, with nothing to be put in its middle.
fn is_finished(text: &SourceFile) -> bool {
    let (whole, code) = (text.text(), text.code_range());
    Kind::of(text.name().as_ref()) == Kind::Script
        && text.origins().is_none()
        && !whole[..code.start].ends_with('}')
        && !whole[code.end..].starts_with("${")
}

impl Workspace<'_> {
    /// Those that a file holds. Of a text that is no shader by itself, one that uses it.
    pub(crate) fn shaders(&self, path: &Path) -> Vec<Arc<Shader>> {
        let read = |recipe| Arc::new(Shader::new(self, recipe));
        let mut own = self.recipes(path);
        let mut all = Vec::new();
        if own.iter().any(|it| it.standing == Standing::Part) {
            let find = || {
                let users = self.users(path).into_iter().take(MOST_TRIED);
                let mut users = users.filter(|it| !self.shaders_reading(it, path).is_empty());
                Arc::from_iter(users.next())
            };
            for home in self.known.homes.get(path.into(), find).iter() {
                all.extend(self.shaders_reading(home, path));
            }
        }
        // One context is enough for a file, while a script may hold many texts.
        all.truncate(if Kind::of(path).is_host() {
            usize::MAX
        } else {
            1
        });
        own.retain(|recipe| {
            let is_used = |text: &SourceFile| {
                let first = Runs::of(self, text).0.first().map(|it| it.start);
                let mut used = all.iter().flat_map(|it: &Arc<Shader>| it.runs.values());
                first.is_some_and(|at| used.any(|it| it.offset(path, at).is_some()))
            };
            recipe.standing != Standing::Part || !recipe.stages.texts().any(is_used)
        });
        Vec::from_iter(own.into_iter().map(read).chain(all))
    }

    /// The whole shaders of one file that read another.
    pub(crate) fn shaders_reading(&self, user: &Path, path: &Path) -> Vec<Arc<Shader>> {
        let recipes = match Kind::of(user) {
            Kind::Toml => (self.compiled_by(self.files(), user).iter())
                .map(|it| Recipe {
                    engine: Some(it.engine),
                    options: it.options.clone(),
                    ..Recipe::new(user.into(), it.stages.clone(), Standing::Whole)
                })
                .collect(),
            _ => self.recipes(user),
        };
        let whole = recipes
            .into_iter()
            .filter(|it| it.standing == Standing::Whole);
        let read = whole.map(|it| Shader::new(self, it));
        read.filter(|it| it.reads(path)).map(Arc::new).collect()
    }

    /// The files that may use one, directly or through others, as far as their words show. Shaders
    /// come before scripts and scenes, which take longer to read.
    pub(crate) fn users(&self, path: &Path) -> Vec<PathBuf> {
        let may_use = |it: &&PathBuf| {
            let kind = Kind::of(it);
            kind.is_shader() || kind == Kind::Toml || kind.is_host() && kind != Kind::Json
        };
        let listed = self.game_files(path);
        let texts = listed.iter().filter(may_use);
        let mut texts =
            Vec::from_iter(texts.filter_map(|it| Some((self.host(it).0, self.text(it)?))));
        texts.retain(|it| *it.0 != *path);
        let (mut found, mut waiting) = (Vec::new(), vec![Arc::<Path>::from(path)]);
        while let Some(used) = waiting.pop() {
            let stem = used.file_stem().unwrap_or_default().to_string_lossy();
            // Shadertoy's Common tab is named by nothing.
            let is_common = stem.to_lowercase().contains("common");
            let uses = |(other, text): &mut (Arc<Path>, Arc<str>)| {
                names_file(text, &stem) || is_common && other.parent() == used.parent()
            };
            for (user, text) in texts.extract_if(.., uses) {
                let is_passed_on = Kind::of(&user).is_shader() || text.contains("export");
                waiting.extend(is_passed_on.then(|| user.clone()));
                found.push(user.to_path_buf());
            }
        }
        found.sort_by_key(|it| !Kind::of(it).is_shader());
        found
    }

    /// The files of its game that a file's `#include` lines may name, in any branch.
    pub(crate) fn includes(&self, path: &Path) -> Vec<PathBuf> {
        let text = self.text(path).unwrap_or_default();
        let is_include = |it: &&str| it.trim_start().starts_with('#') && it.contains("include");
        let lines = Vec::from_iter(text.lines().filter(is_include)).join("\n");
        if lines.is_empty() {
            return Vec::new();
        }
        let is_named = |it: &&PathBuf| {
            names_file(
                &lines,
                &it.file_name().unwrap_or_default().to_string_lossy(),
            )
        };
        let all = self.game_files(path);
        Vec::from_iter(
            all.iter()
                .filter(is_named)
                .map(|it| self.host(it).0.to_path_buf()),
        )
    }

    pub(crate) fn recipes(&self, path: &Path) -> Vec<Recipe> {
        match Kind::of(path) {
            Kind::Lua | Kind::Script | Kind::GodotResource => self.strings(path),
            Kind::Toml => scene::recipes(self, path),
            kind if kind.is_shader() || kind == Kind::Unknown => Vec::from_iter(self.file(path)),
            _ => Vec::new(),
        }
    }

    fn file(&self, path: &Path) -> Option<Recipe> {
        let own = self.source(path)?;
        let mut stages = match self.known.project.stages(self.files(), path, None) {
            Ok(stages) if stages.vertex.is_some() => stages,
            _ => alone(own),
        };
        let is_part = !stages.has_entry_point();
        if is_part || stages.is_other_stage() {
            let standing = if is_part {
                Standing::Part
            } else {
                Standing::Template
            };
            return Some(Recipe::new(path.into(), stages, standing));
        }
        let find = || Arc::new(self.setup(path, &stages).unwrap_or_default());
        let setup = self.known.setups.get((path.into(), 0), find);
        if let Some(files) = &setup.files {
            let texts = files.each_ref().map(|it| self.source(it.as_ref()?));
            [stages.vertex, stages.common, stages.fragment] = texts;
        } else if setup.is_joined {
            stages = self.as_in_game(path).map_or(stages, |it| it.0);
        }
        let mut recipe = Recipe::new(path.into(), stages, Standing::Whole);
        setup.apply(&mut recipe);
        Some(recipe)
    }

    /// The texts of a file's shader as its game has them.
    fn as_in_game(&self, path: &Path) -> Option<(Stages, Setup)> {
        let (material, _) = self.known.project.open(self.files(), path, None).ok()?;
        match &material.content {
            Content::Shader(it) | Content::NoVertex(it, _) => {
                Some((it.stages.clone(), Setup::of_game(it)))
            }
            Content::Passes(passes) => {
                let mut all = passes
                    .all
                    .iter()
                    .map(|it| passes.stages(it, &material.address));
                let own = all.find(|it| self.has_text(it, path))?;
                let engine = Some(passes.engine);
                Some((
                    own,
                    Setup {
                        engine,
                        ..Setup::default()
                    },
                ))
            }
            Content::Unreadable(_) => None,
        }
    }

    pub(crate) fn has_text(&self, stages: &Stages, path: &Path) -> bool {
        stages.texts().any(|it| Runs::of(self, it).is_in(path))
    }

    fn compiled_by(&self, files: &dyn Files, scene: &Path) -> Vec<Arc<Compiled>> {
        let options = shadewright_scene::Options::default().sharing(&self.known.project);
        let opened = Scene::open(files, scene, &options);
        opened.map_or(Vec::new(), |it| {
            it.user_shaders().into_iter().cloned().collect()
        })
    }

    /// As a scene nearby uses a file, or else as its game does.
    fn setup(&self, path: &Path, usual: &Stages) -> Option<Setup> {
        let name = path.file_name()?.to_str()?;
        let is_user = |it: &PathBuf| {
            Kind::of(it) == Kind::Toml && self.text(it).is_some_and(|it| names_file(&it, name))
        };
        let scenes = self.beside(path, 2).into_iter().filter(is_user);
        // A text that is half typed keeps its scene from opening.
        let trees: [&dyn Files; 2] = [self.saved, self.files()];
        let tries = scenes
            .take(MOST_TRIED)
            .flat_map(|it| trees.map(|files| (files, it.clone())));
        let mut compiled = tries.flat_map(|(files, scene)| {
            let all = self.compiled_by(files, &scene).into_iter();
            all.map(move |it| (it, scene.clone()))
        });
        let (stages, mut setup) = match compiled.find(|it| self.has_text(&it.0.stages, path)) {
            Some((it, scene)) => {
                let setup = Setup {
                    scene: Some(scene),
                    engine: Some(it.engine),
                    defines: it.options.defines.clone(),
                    lights: Some(it.options.lights),
                    ..Setup::default()
                };
                (it.stages.clone(), setup)
            }
            // The other kinds of file say all themselves.
            None if matches!(Kind::of(path), Kind::Glsl | Kind::Unknown) => {
                self.as_in_game(path)?
            }
            None => return None,
        };
        let is_file =
            |it: &SourceFile| it.origins().is_none() && it.code().len() == it.text().len();
        let distinct =
            |stages| std::collections::BTreeSet::from_iter(paths(stages).into_iter().flatten());
        setup.is_joined = !stages.texts().all(is_file) && usual.texts().all(is_file);
        let is_usual = setup.is_joined || distinct(&stages) == distinct(usual);
        setup.files = (!is_usual).then(|| paths(&stages));
        Some(setup)
    }

    /// The shaders of a script or a resource that have some of their text in it.
    fn strings(&self, path: &Path) -> Vec<Recipe> {
        let Ok(contents) = self.known.project.contents(self.files(), path) else {
            return Vec::new();
        };
        let mut all: Vec<Recipe> = Vec::new();
        for material in contents.listed() {
            let input = material.address.input();
            let (Content::Shader(shader) | Content::NoVertex(shader, _)) = &material.content else {
                all.extend(material.drafts.iter().map(|text| {
                    let standing = if is_finished(text) {
                        Standing::Part
                    } else {
                        Standing::Template
                    };
                    Recipe {
                        engine: material.engine(self.files()),
                        ..Recipe::new(input.clone(), alone(text.clone()), standing)
                    }
                }));
                continue;
            };
            let mut recipe = Recipe::new(input, shader.stages.clone(), Standing::Whole);
            recipe.engine = material.engine(self.files());
            if Kind::of(path) == Kind::Script && material.index < MOST_FOLLOWED {
                let find = || Arc::new(self.followed(material).unwrap_or_default());
                let setup = self.known.setups.get((path.into(), material.index), find);
                setup.apply(&mut recipe);
            }
            all.push(recipe);
        }
        // A resource's nodes share their materials' shaders.
        let mut seen = std::collections::HashSet::new();
        all.retain(|it| {
            let starts = it.stages.texts().map(|it| {
                let first = it.origins().and_then(|all| all.first()).map(|it| it.start);
                (it.name().to_owned(), it.code_range(), first)
            });
            seen.insert((Vec::from_iter(starts), it.options.defines.clone()))
        });
        all
    }

    fn followed(&self, material: &Material) -> Option<Setup> {
        let opened = (self.known.project).open(self.files(), &material.address.input(), None);
        opened.ok()?.0.shader().map(Setup::of_game)
    }
}

/// Whether a text has that name where a path could end in it.
pub(crate) fn names_file(text: &str, name: &str) -> bool {
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            let after = text[at + name.len()..].chars().next();
            text[..at].ends_with(['/', '\\', '"', '\'', '`', '<'])
                && after.is_none_or(|it| !it.is_alphanumeric() && it != '_')
                || text[..at].trim_end_matches(' ').ends_with("#include")
        })
}
