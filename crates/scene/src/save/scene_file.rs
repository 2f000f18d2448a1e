//! Values written into a scene file, with its comments and layout kept.

use std::path::Path;

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use crate::{ControlKind, Origin, Parameter, hex};

const FROM_A_LIST: &str = "is read from a list in another file";

/// An error says why the value has no place.
pub(super) fn write(document: &mut DocumentMut, parameter: &Parameter) -> Result<(), &'static str> {
    match parameter.uniform {
        _ if document.contains_key("input") => {
            SetOwner(document.as_table_mut()).insert(parameter);
            Ok(())
        }
        None => write_control(document, parameter),
        Some(_) => write_uniform(document, parameter),
    }
}

fn write_control(document: &mut DocumentMut, parameter: &Parameter) -> Result<(), &'static str> {
    let controls = document
        .get_mut("controls")
        .and_then(Item::as_table_like_mut);
    let old = controls
        .and_then(|controls| controls.get_mut(&parameter.name))
        .and_then(|control| match control.is_table_like() {
            true => control.as_table_like_mut()?.get_mut("value"),
            false => Some(control),
        })
        .and_then(Item::as_value_mut)
        .ok_or("is no longer in the scene")?;
    if old
        .as_str()
        .is_some_and(|text| text.trim_start().starts_with('@'))
    {
        return Err(FROM_A_LIST);
    }
    replace(old, value_of(parameter));
    Ok(())
}

/// Over the plain numbers that the scene gives it, or else into the `set` of its shader.
fn write_uniform(document: &mut DocumentMut, parameter: &Parameter) -> Result<(), &'static str> {
    let mut tables = set_owners(document);
    let sets = tables.iter_mut().filter_map(|table| table.set());
    let written: Vec<&mut Value> = sets
        .filter_map(|set| set.get_mut(&parameter.name)?.as_value_mut())
        .collect();
    if !written.iter().all(|value| is_plain(value)) {
        return Err("is computed by the scene");
    }
    if !written.is_empty() {
        written
            .into_iter()
            .for_each(|old| replace(old, value_of(parameter)));
        return Ok(());
    }
    let shader = Path::new(parameter.shader.as_deref().unwrap_or_default());
    tables.retain(|table| table.draws_with(shader));
    if tables.is_empty() || parameter.uniform == Some(Origin::Scene) {
        return Err("has no `set` of its own in the scene");
    }
    tables.iter_mut().for_each(|table| table.insert(parameter));
    Ok(())
}

/// A shader's or a draw's table.
struct SetOwner<'a>(&'a mut dyn TableLike);

impl SetOwner<'_> {
    fn set(&mut self) -> Option<&mut dyn TableLike> {
        self.0.get_mut("set")?.as_table_like_mut()
    }

    fn insert(&mut self, parameter: &Parameter) {
        let set = (self.0.entry("set")).or_insert(toml_edit::value(InlineTable::new()));
        if let Some(entries) = set.as_table_like_mut() {
            entries.insert(&parameter.name, Item::Value(value_of(parameter)));
        }
        if let Some(entries) = set.as_inline_table_mut() {
            entries.fmt();
        }
    }

    fn draws_with(&self, shader: &Path) -> bool {
        let named =
            ["file", "material", "shader"].map(|key| self.0.get(key).and_then(Item::as_str));
        named.into_iter().flatten().any(|name| {
            let name = name.replace('\\', "/");
            shader.ends_with(name.trim_start_matches("./"))
        })
    }
}

fn set_owners(document: &mut DocumentMut) -> Vec<SetOwner<'_>> {
    let mut tables = Vec::new();
    for (key, item) in document.iter_mut() {
        match (key.get(), item) {
            ("shaders", item) => {
                let shaders = item
                    .as_table_like_mut()
                    .into_iter()
                    .flat_map(|it| it.iter_mut());
                tables.extend(
                    shaders
                        .filter_map(|(_, it)| it.as_table_like_mut())
                        .map(SetOwner),
                );
            }
            ("draw", Item::ArrayOfTables(draws)) => {
                tables.extend(draws.iter_mut().map(|draw| SetOwner(draw)));
            }
            _ => {}
        }
    }
    tables
}

/// Whether it holds no expression.
fn is_plain(value: &Value) -> bool {
    match value {
        Value::String(text) => text.value().starts_with('#'),
        Value::Array(items) => items.iter().all(is_plain),
        _ => true,
    }
}

/// Item by item where it can, for the sake of the comments and line breaks in a list.
fn replace(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            let pairs = items.iter_mut().zip(others.iter().cloned());
            pairs.for_each(|(item, other)| replace(item, other));
        }
        (Value::Float(same), Value::Integer(other)) if *same.value() == *other.value() as f64 => {}
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// In the form that is read back as the same kind of control.
fn value_of(parameter: &Parameter) -> Value {
    let number = |&number: &f64| match parameter.kind {
        ControlKind::Switch => Value::from(number != 0.0),
        _ if number.fract() == 0.0 && number.abs() < 1e15 => Value::from(number as i64),
        // Through its shortest spelling, so that 0.1 does not become 0.10000000149.
        _ => Value::from((number as f32).to_string().parse().unwrap_or(number)),
    };
    let is_hex = parameter.kind == ControlKind::Colour && parameter.text().starts_with('#');
    let element = |numbers: &[f64]| match (&parameter.kind, numbers) {
        (ControlKind::Choice(_), _) if parameter.uniform.is_none() => Value::from(parameter.text()),
        _ if is_hex => Value::from(hex(numbers)),
        (_, [only]) if !parameter.is_array || parameter.value.len() > 4 => number(only),
        _ => Value::from_iter(numbers.iter().map(number)),
    };
    match parameter.is_array {
        true => Value::from_iter(parameter.value.chunks(parameter.components).map(element)),
        false => element(&parameter.value),
    }
}
