//! Scene files: their keys, the uniforms that they set, and the files that they name.

mod scan;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use shadewright_engines::{Engine, Stages};
use shadewright_glsl::Referent;
use shadewright_glsl::tree::{Storage, Type};
use shadewright_project::Address;
use shadewright_source::{self as source, Files, tidy};

use self::scan::{Item, Scan, is_in_key};
use crate::complete::{item, paths};
use crate::glossary::{Entry, Glossary};
use crate::shader::{Recipe, Shader, Standing};
use crate::view::View;
use crate::{Completion, Completions, Document, Hover, Kind, Location, Swatch, Workspace};

/// The keys whose values may be files.
const FILE_KEYS: &str =
    "file material vertex input image images from sprite cover tiles texture mesh shader reference";

static KEYS: LazyLock<Glossary> = LazyLock::new(|| Glossary::parse(include_str!("keys.txt")));

pub(crate) fn is_scene(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
    lines.any(|line| {
        let line = line
            .split('#')
            .next()
            .unwrap_or_default()
            .replace([' ', '\t'], "");
        line == "format=1" || line == "[[draw]]"
    })
}

/// Where a scene sets a uniform of that name, or defines such a macro.
pub(crate) fn shader_keys(text: &str, name: &str, is_macro: bool) -> Vec<usize> {
    let is_own = |it: &Item<'_>| match it.path[..] {
        [.., "defines", key] => is_macro && key == name,
        [.., "set" | "textures" | "places", key] => {
            !is_macro && key.split(['.', '[']).next() == Some(name)
        }
        _ => false,
    };
    let items = (text.contains(name) && is_scene(text)).then(|| Scan::of(text).items);
    items
        .into_iter()
        .flatten()
        .filter(|it| it.is_key && is_own(it))
        .map(|it| it.range.start)
        .collect()
}

/// The shaders that are written in a scene, with no escapes. Opening the scene gives their errors.
pub(crate) fn recipes(workspace: &Workspace<'_>, path: &Path) -> Vec<Recipe> {
    let Some(whole) = workspace.source(path).filter(|it| is_scene(it.text())) else {
        return Vec::new();
    };
    let (text, items) = (whole.text(), Scan::of(whole.text()).items);
    let value = |keys: &[&str]| {
        Some(
            &text[items
                .iter()
                .find(|it| !it.is_key && it.path == keys)?
                .range
                .clone()],
        )
    };
    let is_literal = |it: &Item<'_>| {
        text[..it.range.start].trim_end().ends_with('\'') || !text[it.range.clone()].contains('\\')
    };
    let each = items.iter().filter_map(|it| match it.path[..] {
        ["shaders", name, "code"] if !it.is_key && is_literal(it) => {
            let vertex = value(&["shaders", name, "vertex"])
                .and_then(|it| workspace.source(&beside(path, it)));
            let stages = Stages::pair(vertex, Some(whole.clone().within(it.range.clone())));
            let engine = value(&["shaders", name, "engine"]).or(value(&["engine"]));
            let mut recipe = Recipe::new(path.into(), stages, Standing::Whole);
            recipe.engine = engine.and_then(|it| it.parse().ok());
            let keys = items.iter().filter(|it| it.is_key);
            recipe.options.defines = Vec::from_iter(keys.filter_map(|it| match it.path[..] {
                ["shaders", own, "defines", key] if own == name => {
                    let bare = text[it.range.end..]
                        .split(['=', ',', '}', '#', '\n'])
                        .nth(1);
                    Some((key.into(), value(&it.path).or(bare)?.trim().into()))
                }
                _ => None,
            }));
            Some(recipe)
        }
        _ => None,
    });
    each.collect()
}

fn beside(scene: &Path, name: &str) -> PathBuf {
    tidy(
        &scene
            .parent()
            .unwrap_or(Path::new(""))
            .join(name.replace('\\', "/")),
    )
}

/// The tags of the keys that a table can have.
fn tags(table: &[&str], has_input: bool) -> &'static [&'static str] {
    match table {
        [] if has_input => &["any", "view"],
        [] => &["any", "top"],
        ["draw"] => &["draw"],
        ["test"] => &["test", "view"],
        ["light"] => &["light"],
        ["camera"] | ["cameras", _] => &["camera"],
        ["shaders", _] => &["shader"],
        ["controls", _] => &["control"],
        ["surfaces", _] => &["surface", "sampling"],
        ["pages", _] => &["page", "sampling"],
        ["draw", "blend"] | ["draw", "blend", "alpha"] => &["blend"],
        ["images", _]
        | [.., "textures", _]
        | ["draw", "sprite" | "cover" | "tiles" | "texture"] => &["picture", "sampling"],
        _ => &[],
    }
}

struct SceneText<'a> {
    document: &'a Document<'a>,
    items: Vec<Item<'a>>,
}

impl<'a> SceneText<'a> {
    fn keys(&self, table: &[&str]) -> impl Iterator<Item = &'static Entry> + use<> {
        let tags = tags(table, self.items.iter().any(|it| it.path == ["input"]));
        KEYS.entries
            .iter()
            .filter(|it| tags.iter().any(|tag| it.has(tag)))
    }

    fn entry(&self, path: &[&str]) -> Option<&'static Entry> {
        let (key, table) = path.split_last()?;
        let key = key.replace("center", "centre");
        self.keys(table).find(|it| it.name == key)
    }

    /// A string. In a list of tables, it is that of the same entry.
    fn value(&self, path: &[&str], entry: usize) -> Option<&Item<'a>> {
        let is_listed = matches!(path.first(), Some(&("draw" | "test")));
        self.items
            .iter()
            .find(|it| !it.is_key && it.path == path && (!is_listed || it.entry == entry))
    }

    fn text(&self, item: &Item<'_>) -> &'a str {
        &self.document.text[item.range.clone()]
    }

    /// The shaders that the `set` of a table is for.
    fn shaders(&self, table: &[&str], entry: usize) -> Vec<Arc<Shader>> {
        let (document, of) = (self.document, |table: &[&str], key| {
            self.value(&[table, &[key]].concat(), entry)
        });
        let named = of(table, "shader").map(|it| ["shaders", self.text(it)]);
        let table = named
            .as_ref()
            .filter(|own| self.items.iter().any(|it| it.path.starts_with(&own[..])))
            .map_or(table, |it| &it[..]);
        if let Some(code) = of(table, "code") {
            let holds = |it: &&Arc<Shader>| {
                it.runs
                    .values()
                    .any(|it| it.offset(&document.path, code.range.start).is_some())
            };
            return document.shaders.iter().filter(holds).cloned().collect();
        }
        let mut keys = ["file", "material", "shader", "input"].into_iter();
        let file = keys
            .find_map(|key| of(table, key))
            .or(self.value(table, entry))
            .or(of(&[], "input"));
        let file = file.map(|it| Address::parse(&beside(&document.path, self.text(it))).file);
        file.map_or(Vec::new(), |it| document.workspace.shaders(&it))
    }

    /// Calls `visit` with each uniform that a key of that table could be.
    fn uniforms(
        &self,
        table: &[&str],
        entry: usize,
        mut visit: impl FnMut(View<'_>, Referent, &str),
    ) {
        let [owner @ .., holder @ ("set" | "textures")] = table else {
            return;
        };
        for shader in self.shaders(owner, entry) {
            let mut views = Vec::from_iter(shader.views());
            views.dedup_by_key(|it| it.stage);
            for view in views {
                for (id, it) in view.tree().interface(Storage::Uniform) {
                    let is_sampler = matches!(view.tree()[it.ty], Type::Sampler(_));
                    let referent = Referent::Variable(id);
                    if is_sampler == (*holder == "textures")
                        && view.own_declaration(referent).is_some()
                    {
                        visit(view, referent, &it.name);
                    }
                }
            }
        }
    }

    fn item_at(&self, at: usize) -> Option<&Item<'a>> {
        self.items
            .iter()
            .find(|it| (it.range.start..=it.range.end).contains(&at))
    }

    /// What `read` makes of the uniform that a key names.
    fn uniform<T>(
        &self,
        key: &Item<'_>,
        read: impl Fn(View<'_>, Referent, &str) -> Option<T>,
    ) -> Option<T> {
        let (name, table) = key.path.split_last()?;
        let mut found = None;
        self.uniforms(table, key.entry, |view, referent, own| {
            if found.is_none() && name.split(['.', '[']).next() == Some(own) {
                found = read(view, referent, own);
            }
        });
        found
    }

    /// What could stand in a string, of which some is typed.
    fn values(&self, path: &[&str], typed: &str) -> Vec<Completion> {
        let (document, key) = (self.document, path.last().copied().unwrap_or_default());
        let choices = self
            .entry(path)
            .map_or("", |it| it.heading)
            .split_whitespace();
        let mut all = Vec::from_iter(choices.map(|it| item(it, Kind::Hint, "", "")));
        let is_picture = matches!(
            path,
            [.., "textures", _] | [.., "from" | "sprite" | "cover" | "tiles" | "texture"]
        );
        let tables: &[&str] = match key {
            _ if is_picture => &["images", "surfaces", "pages"],
            "shader" => &["shaders"],
            "on" => &["surfaces"],
            "camera" => &["cameras"],
            _ => &[],
        };
        let named = self
            .items
            .iter()
            .filter(|it| it.is_key && it.path.len() == 2 && tables.contains(&it.path[0]));
        all.extend(named.map(|it| item(it.path[1], Kind::Key, it.path[0], "")));
        if key == "engine" {
            all.extend(Engine::all().map(|it| item(it.name(), Kind::Hint, it.title(), "")));
        }
        let (folder, _) = typed.rsplit_once('/').unwrap_or_default();
        if !folder.is_empty() {
            all.clear();
        }
        if is_picture
            || matches!(path, ["images" | "shaders", _])
            || FILE_KEYS.split(' ').any(|it| it == key)
        {
            let wants_art = !matches!(key, "file" | "material" | "vertex" | "input" | "shader")
                && path[0] != "shaders"
                || is_picture;
            let is_wanted = |it: &Path| (source::Kind::of(it) == source::Kind::Asset) == wants_art;
            all.extend(paths(
                document.workspace.files(),
                &beside(&document.path, folder),
                is_wanted,
            ));
        }
        all
    }
}

impl Document<'_> {
    fn scene(&self) -> Option<SceneText<'_>> {
        let items = self.is_scene.then(|| Scan::of(&self.text).items)?;
        Some(SceneText {
            document: self,
            items,
        })
    }

    pub(crate) fn scene_hover(&self, at: usize) -> Option<Hover> {
        let scene = self.scene()?;
        let key = scene.item_at(at).filter(|it| it.is_key)?;
        let own = scene
            .entry(&key.path)
            .map(|it| (String::new(), it.about.to_owned()));
        let (code, about) = own.or_else(|| {
            scene.uniform(key, |view, referent, name| {
                let it = view.describe(referent, name);
                Some((it.headings.concat(), it.about))
            })
        })?;
        Some(Hover {
            range: key.range.clone(),
            code,
            about,
        })
    }

    pub(crate) fn scene_definition(&self, at: usize) -> Vec<Location> {
        let find = |scene: SceneText<'_>| {
            let own = scene.item_at(at)?;
            if own.is_key {
                return scene.uniform(own, |view, referent, _| {
                    view.locate(view.own_declaration(referent)?)
                });
            }
            let name = scene.text(own);
            let declared = scene.items.iter().find(|it| {
                it.is_key
                    && it.path.len() == 2
                    && it.path[1] == name
                    && !["draw", "test", "light", "camera"].contains(&it.path[0])
            });
            let declared = declared.map(|it| (self.path.to_path_buf(), it.range.clone()));
            let (path, range) = declared.or_else(|| {
                let path = Address::parse(&beside(&self.path, name.trim_start_matches('@'))).file;
                let is_file = self.workspace.files().entry(&path) == source::Entry::File;
                is_file.then(|| (self.workspace.host(&path).0.to_path_buf(), 0..0))
            })?;
            Some(Location { path, range })
        };
        Vec::from_iter(self.scene().and_then(find))
    }

    pub(crate) fn scene_completions(&self, at: usize) -> Completions {
        let (before, after) = self.text.split_at(at);
        let mut replace: Range<usize> = at..at;
        let Some(scene) = self.scene() else {
            return Completions {
                replace,
                items: Vec::new(),
            };
        };
        let (here, mut items) = (Scan::of(before), Vec::new());
        let typed = here.items.last().filter(|it| it.range.end == at);
        match (here.is_in_value, typed) {
            _ if here.is_in_comment => {}
            (true, Some(string)) if here.is_in_string && !string.path.is_empty() => {
                let typed = &before[string.range.clone()];
                let rest = after
                    .find(['"', '\'', '/', '\r', '\n'])
                    .unwrap_or(after.len());
                replace = at - typed.rsplit('/').next().map_or(0, str::len)..at + rest;
                items = scene.values(&string.path, typed);
            }
            (true, _) => {}
            (false, _) => {
                let table =
                    &here.path[..here.path.len().saturating_sub(usize::from(typed.is_some()))];
                replace = typed.map_or(at, |it| it.range.start)
                    ..self.text.len() - after.trim_start_matches(is_in_key).len();
                items.extend(
                    scene
                        .keys(table)
                        .map(|it| item(it.name, Kind::Key, "", it.about)),
                );
                scene.uniforms(table, here.entry, |view, referent, name| {
                    let it = view.describe(referent, name);
                    items.push(item(name, it.kind, &it.headings.concat(), &it.about));
                });
            }
        }
        let mut seen = std::collections::HashSet::new();
        items.retain(|it| seen.insert(it.label.clone()));
        Completions { replace, items }
    }

    pub(crate) fn scene_swatches(&self) -> Vec<Swatch> {
        let strings = self
            .scene()
            .into_iter()
            .flat_map(|it| it.items)
            .filter(|it| !it.is_key);
        let each = strings.filter_map(|Item { range, .. }| {
            let own = crate::swatches::hex_colours(&self.text[range.clone()]).next();
            Some(Swatch {
                range: range.clone(),
                ..own.filter(|it| it.range.len() == range.len())?
            })
        });
        each.collect()
    }
}
