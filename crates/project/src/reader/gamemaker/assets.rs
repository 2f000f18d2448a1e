//! A project's `.yyp`, and the `.yy` files of its sprites, objects and options.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json_lenient::Value;
use shadewright_frame::Filter;
use shadewright_source::{Code, Error, Files, read_long_text, tidy};

use crate::game::Game;
use crate::reader::script::tree::Name;
use crate::{Kind, Sprite};

const MOST_BYTES: usize = 64 << 20;
/// The most parents or children of an object that are followed.
const MOST_KIN: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Sprite,
    Object,
    Shader,
    Other,
}

pub(super) struct Asset {
    pub sort: Sort,
    /// Its `.yy`.
    pub path: PathBuf,
}

#[derive(Default)]
pub(super) struct Object {
    pub sprite: Option<Name>,
    parent: Option<Name>,
    /// Its variable definitions, as they were typed.
    pub variables: Vec<(String, String)>,
}

/// What a project holds.
pub(super) struct Assets {
    pub named: HashMap<Name, Asset>,
    /// Before version 2.3, one asset names another by a key.
    keys: HashMap<String, Name>,
    objects: OnceLock<HashMap<Name, Object>>,
    pub scripts: Vec<PathBuf>,
    pub filter: Option<Filter>,
    pub frame_rate: f64,
    /// Why the `.yyp` could not be read.
    pub fault: Option<Error>,
}

fn read(files: &dyn Files, path: &Path) -> Result<Value, Error> {
    let text = read_long_text(files, path, MOST_BYTES)?;
    serde_json_lenient::from_str(&text).map_err(|cause| {
        let message = format!("{} cannot be read: {cause}", path.display());
        Error::new(Code::BadResource, message)
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn stem(path: &Path) -> Name {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

impl Assets {
    pub fn read(game: &Game<'_>, project: &Path) -> Self {
        let (files, root, listed) = (game.files, &game.root, read(game.files, project));
        let resources = listed.as_ref().map_or(&[][..], |it| list(&it["resources"]));
        let (mut keys, mut paths) = (HashMap::new(), Vec::new());
        for resource in resources {
            let path = resource["id"]["path"]
                .as_str()
                .or(resource["Value"]["resourcePath"].as_str());
            let Some(path) = path.map(|it| tidy(it.replace('\\', "/").as_ref())) else {
                continue;
            };
            if path.is_relative() && !path.starts_with("..") {
                keys.extend(
                    resource["Key"]
                        .as_str()
                        .map(|key| (key.into(), stem(&path))),
                );
                paths.push(root.join(path));
            }
        }
        let is_script = |path: &Path| path.extension().is_some_and(|it| it == "gml");
        // A folder that the project does not list is left over from something deleted.
        let mut scripts = Vec::new();
        for path in paths.iter().filter(|it| {
            sort(it) == Sort::Object || is_in(it, &["scripts", "rooms", "extensions", "timelines"])
        }) {
            let own = path.parent().and_then(|it| files.list(it).ok());
            scripts.extend(own.into_iter().flatten().filter(|it| is_script(it)));
        }
        if paths.is_empty() {
            let projects = game.paths(|it| Kind::of(it) == Kind::Game);
            let folders = projects.iter().filter_map(|it| it.parent());
            let nested = Vec::from_iter(folders.filter(|it| Some(*it) != project.parent()));
            let is_own = |path: &Path| !nested.iter().any(|it| path.starts_with(it));
            paths = game.paths(|it| Kind::of(it) == Kind::GameMakerAsset && is_own(it));
            scripts = game.paths(|it| is_script(it) && is_own(it));
        }
        scripts.sort();
        scripts.dedup();
        let asset = |path: PathBuf| {
            (
                stem(&path),
                Asset {
                    sort: sort(&path),
                    path,
                },
            )
        };
        let option = |platform: &str, name: &str| {
            let path = root.join(format!("options/{platform}/options_{platform}.yy"));
            Some(read(files, &path).ok()?.get(name)?.clone())
        };
        let smooths = ["windows", "mac", "linux", "html5"]
            .into_iter()
            .find_map(|platform| {
                option(platform, &format!("option_{platform}_interpolate_pixels"))?.as_bool()
            });
        let speed = option("main", "option_game_speed").and_then(|it| it.as_f64());
        Self {
            named: paths
                .into_iter()
                .map(asset)
                .filter(|it| it.1.sort != Sort::Other)
                .collect(),
            keys,
            objects: OnceLock::new(),
            scripts,
            filter: smooths.map(|it| if it { Filter::Linear } else { Filter::Nearest }),
            frame_rate: speed.filter(|it| *it > 0.0).unwrap_or(60.0),
            fault: listed.err(),
        }
    }

    /// The name in a reference to another asset.
    fn name_in(&self, reference: &Value) -> Option<Name> {
        let old = || self.keys.get(reference.as_str()?).cloned();
        reference["name"].as_str().map(Name::from).or_else(old)
    }

    pub fn objects(&self, files: &dyn Files) -> &HashMap<Name, Object> {
        let object = |path: &Path| {
            let own = read(files, path).ok()?;
            let text = |it: &Value, keys: [&str; 2]| {
                Some(keys.iter().find_map(|key| it[key].as_str())?.to_owned())
            };
            let variable = |it| Some((text(it, ["name", "varName"])?, text(it, ["value"; 2])?));
            Some(Object {
                sprite: self.name_in(&own["spriteId"]),
                parent: self.name_in(&own["parentObjectId"]),
                variables: list(&own["properties"])
                    .iter()
                    .filter_map(variable)
                    .collect(),
            })
        };
        self.objects.get_or_init(|| {
            let all = self.named.iter().filter(|it| it.1.sort == Sort::Object);
            all.map(|(name, it)| (name.clone(), object(&it.path).unwrap_or_default()))
                .collect()
        })
    }

    /// An object's parents from the nearest, and then those that inherit from it, by name.
    pub fn kin(&self, files: &dyn Files, name: &str) -> Vec<Name> {
        if !self.named.contains_key(name) {
            return Vec::new();
        }
        let all = self.objects(files);
        let parents = |name: &str| {
            let parent = |name: &str| all.get(name)?.parent.as_ref();
            std::iter::successors(parent(name), move |it| parent(it)).take(MOST_KIN)
        };
        let mut children =
            Vec::from_iter(all.keys().filter(|it| parents(it).any(|it| &**it == name)));
        children.sort();
        parents(name)
            .chain(children.into_iter().take(MOST_KIN))
            .cloned()
            .collect()
    }

    /// One frame of a sprite, counted round as GameMaker does. `None` if there is no such sprite.
    pub fn sprite(
        &self,
        files: &dyn Files,
        name: &str,
        frame: usize,
    ) -> Option<Result<Sprite, Error>> {
        let asset = self.named.get(name).filter(|it| it.sort == Sort::Sprite)?;
        Some(read(files, &asset.path).and_then(|own| {
            let frames = list(&own["frames"]);
            let frame = frames.get(frame % frames.len().max(1));
            let id = frame.and_then(|it| it["name"].as_str().or(it["id"].as_str()));
            let Some(id) = id.filter(|it| !it.contains(['/', '\\'])) else {
                return Err(Error::new(
                    Code::BadResource,
                    format!("the sprite `{name}` has no frames"),
                ));
            };
            let size = ["width", "height"].map(|it| own[it].as_f64().unwrap_or(1.0).max(1.0));
            let origin = [("xorigin", "xorig"), ("yorigin", "yorig")]
                .map(|(new, old)| own["sequence"][new].as_f64().or(own[old].as_f64()));
            Ok(Sprite {
                file: asset.path.with_file_name(format!("{id}.png")),
                frames: frames.len(),
                size,
                origin: [0, 1].map(|at| origin[at].unwrap_or_default() / size[at]),
                has_own_page: own["For3D"].as_bool().unwrap_or_default(),
            })
        }))
    }
}

/// Whether an asset's folder is in one of those.
fn is_in(path: &Path, folders: &[&str]) -> bool {
    path.iter()
        .nth_back(2)
        .is_some_and(|own| folders.iter().any(|it| own == *it))
}

fn sort(path: &Path) -> Sort {
    let sorts = [
        ("sprites", Sort::Sprite),
        ("objects", Sort::Object),
        ("shaders", Sort::Shader),
    ];
    sorts
        .iter()
        .find(|it| is_in(path, &[it.0]))
        .map_or(Sort::Other, |it| it.1)
}
