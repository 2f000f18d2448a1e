//! What animations and scripts do to a material's values while the game runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::document::{Properties, Section, length_before, numbers, parts};
use super::library::Library;
use super::node::Node;
use super::uses::Use;
use super::values::{INSTANCE_PREFIXES, MATERIAL_PREFIXES, Scope, Uniforms};
use crate::game::Game;
use crate::{Place, Setting, Shader, Value, reader};

/// What comes just before a uniform's name in a script.
const CALLS: [&str; 4] = [
    "shader_parameter(",
    "shader_param(",
    "ShaderParameter(",
    "ShaderParam(",
];
/// A call that is longer has no constant.
const LONGEST_CALL: usize = 400;

/// One place that sets a uniform.
#[derive(Clone)]
struct Change {
    name: String,
    place: Place,
    /// What shows its effect: the constant that is set, or the middle of a move.
    numbers: Option<Vec<f64>>,
}

/// Each script that sets uniforms, with its changes.
struct Scripts(Vec<(PathBuf, Vec<Change>)>);

/// Leaves what only the running game sets to be guessed, and names what it changes. With
/// `shows_effect`, a saved 0 gives way to such a change, since a 0 usually turns an effect off.
pub(super) fn apply(
    library: &Library<'_>,
    used: Option<&Use>,
    shader: &mut Shader,
    shows_effect: bool,
) {
    let (Some(game), Some(text)) = (&library.game, shader.stages.fragment.clone()) else {
        return;
    };
    let (uniforms, node) = (
        Uniforms::of(text.code()),
        used.and_then(|it| it.node.as_ref()),
    );
    let scripts = game.index(|| Scripts::read(game));
    let line = node.iter().flat_map(|it| it.ancestry(library));
    let attached = Vec::from_iter(line.filter_map(|it| library.path(&it.get("script")?)));
    let sources = [Path::new(text.name())]
        .into_iter()
        .chain(used.map(|it| it.material.document.path()));
    let names =
        Vec::from_iter(sources.filter_map(|it| Some(format!("/{}\"", it.file_name()?.to_str()?))));
    let mut near = node.map(animated).unwrap_or_default();
    let mut far = Vec::new();
    for (path, changes) in &scripts.0 {
        let is_near = attached.iter().any(|it| library.is_same(it, path))
            || names
                .iter()
                .any(|it| changes[0].place.file.text().contains(it));
        (if is_near { &mut near } else { &mut far }).extend_from_slice(changes);
    }
    let is_zero = |numbers: &[f64]| numbers.iter().all(|it| *it == 0.0);
    let is_own = |it: &Change| {
        [Scope::Material, Scope::Instance]
            .iter()
            .any(|&scope| uniforms.may_have(&it.name, scope))
    };
    near.retain(is_own);
    near.sort_by_key(|it| it.numbers.as_deref().is_none_or(is_zero));
    let mut best = BTreeMap::new();
    near.iter()
        .for_each(|it| _ = best.entry(&it.name).or_insert(it));
    for (name, Change { place, numbers, .. }) in best {
        let saved = shader
            .settings
            .iter()
            .rfind(|it| it.name == *name)
            .map(|it| &it.value);
        // A colour is off when it is clear.
        let is_off = matches!(saved, Some(Value::Elements(all)) if is_zero(&all.concat()) || matches!(all.concat()[..], [_, _, _, 0.0]));
        let Some(numbers) = numbers.clone().filter(|it| !is_zero(it)) else {
            if shows_effect && is_off {
                shader.settings.retain(|it| it.name != *name);
                shader.settings.push(Setting {
                    leaves_zero: near
                        .iter()
                        .any(|it| it.name == *name && it.numbers.is_none()),
                    ..Setting::new(name, Value::Unread, place.clone())
                });
            } else if saved.is_some() {
                library.note(
                    place.clone(),
                    format!("the running game changes `{name}` from its saved value"),
                );
            }
            continue;
        };
        if shows_effect && (is_off || saved.is_none()) {
            (shader.settings).push(Setting::new(
                name,
                Value::Elements(vec![numbers]),
                place.clone(),
            ));
        } else if saved != Some(&Value::Elements(vec![numbers.clone()])) {
            let numbers =
                Vec::from_iter(numbers.iter().map(|it| (*it as f32).to_string())).join(",");
            let note = format!(
                "the running game changes `{name}`; to see that, give --set {name}={numbers}"
            );
            library.note(place.clone(), note);
        }
    }
    for change in &near {
        let all = shader.settings.iter_mut();
        for setting in all.filter(|it| it.name == change.name) {
            let seen = setting.changes_to.get_or_insert_default();
            seen.extend(change.numbers.clone());
        }
    }
    for Change { name, place, .. } in near.into_iter().chain(far.into_iter().filter(is_own)) {
        if used.is_some() && shader.settings.iter().all(|it| it.name != name) {
            shader
                .settings
                .push(Setting::new(name, Value::Unread, place));
        }
    }
}

/// The tracks for a node's uniforms, in the scenes that have it.
fn animated(node: &Node) -> Vec<Change> {
    let mut all = Vec::new();
    for layer in &node.layers {
        let own = layer.node_path();
        // A player's paths start at its parent.
        let is_player = |it: &Section| {
            it.class() == "AnimationPlayer"
                && it.attribute("parent").is_some_and(|it| it.string() == own)
        };
        let has_player = layer.document.sections().any(|it| is_player(&it));
        let animations = layer
            .document
            .sections()
            .filter(|it| it.class() == "Animation");
        for animation in animations {
            let tracks = animation.entries().filter_map(|(key, path)| {
                let (track, path) = (key.strip_suffix("/path")?, path.items().pop()?);
                let (target, property) = path.string().split_once(':')?;
                let is_named =
                    target.trim_start_matches('%').rsplit('/').next() == own.rsplit('/').next();
                (if target == "." { has_player } else { is_named }).then_some(())?;
                let property = property.strip_prefix("material:").unwrap_or(property);
                let mut prefixes = MATERIAL_PREFIXES.iter().chain(&INSTANCE_PREFIXES);
                let name = prefixes.find_map(|it| property.strip_prefix(it))?;
                let keys = animation
                    .get(&format!("{track}/keys"))
                    .and_then(|it| it.get("values"));
                Some(Change {
                    name: name.into(),
                    place: path.place(),
                    numbers: keys.and_then(|it| middle(it.items().iter().map(|it| it.text()))),
                })
            });
            all.extend(tracks);
        }
    }
    all
}

/// Halfway between the least and the greatest of some values; but a switch is on or off.
fn middle<'a>(values: impl Iterator<Item = &'a str>) -> Option<Vec<f64>> {
    let values = Vec::from_iter(values);
    if values.contains(&"true") {
        return Some(vec![1.0]);
    }
    let all: Vec<_> = values.into_iter().map(numbers).collect::<Option<_>>()?;
    let component = |at: usize| {
        let each = all.iter().filter_map(|it| it.get(at).copied());
        Some(
            each.clone()
                .reduce(f64::min)?
                .midpoint(each.reduce(f64::max)?),
        )
    };
    (0..all.first()?.len()).map(component).collect()
}

impl Scripts {
    fn read(game: &Game<'_>) -> Self {
        let paths = game.paths(|path| path.extension().is_some_and(|it| it == "gd" || it == "cs"));
        let read = |path: PathBuf| {
            let file = reader::read(game.files, &path).ok()?;
            let text = file.text();
            (text.contains("shader_param") || text.contains("ShaderParam")).then_some(())?;
            let change = |(offset, _)| {
                let (name, numbers) = call(text, offset)?;
                let file = file.clone();
                Some(Change {
                    name: name.into(),
                    place: Place { file, offset },
                    numbers,
                })
            };
            let changes = Vec::from_iter(text.match_indices('"').filter_map(change));
            (!changes.is_empty()).then_some((path, changes))
        };
        Self(paths.into_iter().filter_map(read).collect())
    }
}

/// The uniform that the string at an offset names and sets, and what it is set to.
fn call(text: &str, quote: usize) -> Option<(&str, Option<Vec<f64>>)> {
    let (string, after) = text[quote + 1..].split_once('"')?;
    let after = after.trim_start().strip_prefix(',')?;
    let before = text[..quote].trim_end_matches(['&', '^']).trim_end();
    let property = string.rsplit(':').next()?;
    let mut prefixes = MATERIAL_PREFIXES[..2].iter().chain(&INSTANCE_PREFIXES);
    let name = prefixes.find_map(|it| property.strip_prefix(it));
    let name = name.or(CALLS
        .iter()
        .any(|it| before.ends_with(it))
        .then_some(string))?;
    let line = before.rsplit(['\r', '\n']).next()?.trim_start();
    (!line.starts_with(['#', '/'])).then_some(())?;
    let constant = || {
        let near = after.get(..LONGEST_CALL).unwrap_or(after);
        let arguments = &near[..length_before(near, b')')?];
        let value = arguments[parts(arguments, b',').next()?].trim_end_matches('f');
        // A tween is taken to start from 0.
        let is_tween = line.contains("tween_property") || line.contains("TweenProperty");
        middle([value].into_iter().chain(is_tween.then_some("0")))
    };
    Some((name, constant().filter(|it| !it.is_empty())))
}
