//! The values of a shader's uniforms: the project's, its material's and its node's.

use std::collections::HashMap;

use shadewright_glsl::identifiers;

use super::document::{Properties, Section, Variant};
use super::library::Library;
use super::texture::Textures;
use super::uses::Use;
use crate::{Setting, Value};

pub(super) const MATERIAL_PREFIXES: [&str; 3] = ["shader_parameter/", "shader_param/", "param/"];
pub(super) const INSTANCE_PREFIXES: [&str; 2] =
    ["instance_shader_parameters/", "instance_shader_params/"];

/// What stands before a uniform's name in a Godot resource, or in the path of a property.
pub fn godot_value_prefixes() -> impl Iterator<Item = &'static str> {
    MATERIAL_PREFIXES.into_iter().chain(INSTANCE_PREFIXES)
}

/// Who sets a uniform.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Global,
    Material,
    Instance,
}

/// The uniforms that a text declares.
pub(super) struct Uniforms<'a> {
    own: HashMap<&'a str, Scope>,
    /// Whether it may have more.
    has_include: bool,
}

impl<'a> Uniforms<'a> {
    pub fn of(code: &'a str) -> Self {
        let (mut own, mut before, mut has_include) = (HashMap::new(), "", false);
        for (at, word) in identifiers(code) {
            let scope = match std::mem::replace(&mut before, word) {
                "global" => Scope::Global,
                "instance" => Scope::Instance,
                _ => Scope::Material,
            };
            has_include |= word == "include";
            if word == "uniform" {
                let declaration = code[at..].split([':', '=', ';']).next().unwrap_or_default();
                own.extend(identifiers(declaration).map(|it| (it.1, scope)));
            }
        }
        Self { own, has_include }
    }

    pub fn may_have(&self, name: &str, scope: Scope) -> bool {
        self.own
            .get(name)
            .map_or(self.has_include, |own| *own == scope)
    }
}

pub(super) fn settings(
    textures: &Textures<'_>,
    uniforms: &Uniforms<'_>,
    used: Option<&Use>,
) -> Vec<Setting> {
    let mut all = Vec::new();
    let mut add = |name: &str, scope, value: Variant| {
        if uniforms.may_have(name, scope) && !matches!(value.text(), "null" | "\"\"") {
            all.extend(setting(textures, name, &value));
        }
    };
    for (name, global) in globals(textures.library).iter().flat_map(Section::entries) {
        global
            .get("value")
            .into_iter()
            .for_each(|value| add(name, Scope::Global, value));
    }
    let layers = used
        .iter()
        .flat_map(|it| &it.node)
        .flat_map(|it| it.layers.iter().rev());
    let material = used.map(|it| (&it.material, Scope::Material, &MATERIAL_PREFIXES[..]));
    let layers = layers.map(|it| (it, Scope::Instance, &INSTANCE_PREFIXES[..]));
    for (section, scope, prefixes) in material.into_iter().chain(layers) {
        for (key, value) in section.entries() {
            if let Some(name) = prefixes.iter().find_map(|it| key.strip_prefix(it)) {
                add(name, scope, value);
            }
        }
    }
    all
}

fn globals(library: &Library<'_>) -> Option<Section> {
    library.settings("shader_globals")
}

/// An array of samplers has one for each.
fn setting(textures: &Textures<'_>, name: &str, value: &Variant) -> Vec<Setting> {
    let is_reference =
        |it: &Variant| it.constructor().ends_with("Resource") || it.text().starts_with('"');
    let picture = |name: String, value: &Variant| {
        let picture = textures.of(value).map(|it| Value::Picture(it.texture));
        Setting::new(name, picture.unwrap_or(Value::Unread), value.place())
    };
    if is_reference(value) {
        return vec![picture(name.into(), value)];
    }
    let is_array =
        matches!(value.constructor(), "" | "Array") && value.text().ends_with([']', ')']);
    let items = if is_array {
        value.items()
    } else {
        vec![value.clone()]
    };
    if items.iter().any(is_reference) {
        let set = items.iter().enumerate().filter(|it| is_reference(it.1));
        return set
            .map(|(at, item)| picture(format!("{name}[{at}]"), item))
            .collect();
    }
    let elements: Option<Vec<_>> = items.iter().map(elements).collect();
    let elements = elements.map_or(Value::Unread, |it| Value::Elements(it.concat()));
    vec![Setting::new(name, elements, value.place())]
}

/// As [`Value::Elements`] has them.
fn elements(value: &Variant) -> Option<Vec<Vec<f64>>> {
    let numbers = value.numbers()?;
    let kind = value.constructor();
    let kind = kind
        .strip_prefix("Packed")
        .or(kind.strip_prefix("Pool"))
        .unwrap_or(kind);
    let width = match (kind, &numbers[..]) {
        ("Transform2D", &[a, b, c, d, x, y]) => {
            let columns = [
                [a, b, 0.0, 0.0],
                [c, d, 0.0, 0.0],
                [x, y, 1.0, 0.0],
                [0.0, 0.0, 0.0, 1.0],
            ];
            return Some(vec![columns.concat()]);
        }
        // A basis is saved row by row, and then any origin.
        ("Basis" | "Transform" | "Transform3D", [_, _, _, _, _, _, _, _, _, origin @ ..]) => {
            let number = |at: usize| match (at / 4, at % 4) {
                (3, 3) => 1.0,
                (_, 3) => 0.0,
                (3, row) => origin.get(row).copied().unwrap_or_default(),
                (column, row) => numbers[row * 3 + column],
            };
            return Some(vec![(0..16).map(number).collect()]);
        }
        ("Vector2Array", _) => 2,
        ("Vector3Array", _) => 3,
        ("Vector4Array" | "ColorArray", _) => 4,
        _ if kind.ends_with("Array") => 1,
        _ => numbers.len().max(1),
    };
    Some(numbers.chunks(width).map(Vec::from).collect())
}
