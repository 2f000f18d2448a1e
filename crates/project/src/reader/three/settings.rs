//! A material's `defines` and `uniforms`.

use shadewright_engines::Engine;

use super::evaluate::Evaluator;
use super::sites::{Form, Site};
use super::value::{Field, Value, find};
use crate::{Setting, Value as Given};

/// The release from which a colour written in hex is made linear.
const COLOUR_MANAGEMENT: u32 = 152;

pub(super) fn of<'a>(evaluator: &mut Evaluator<'a>, site: &Site<'a>) -> Vec<Setting> {
    let mut fields = |name| {
        evaluator
            .field(&site.fields, name)
            .map_or(Vec::new(), Value::into_fields)
    };
    let (defines, uniforms) = (fields("defines"), fields("uniforms"));
    let setting =
        |name: &str, field: &Field<'_>, value| Setting::new(name, value, field.place.clone());
    let mut all = Vec::new();
    for field in &defines {
        match evaluator.force(&field.value) {
            // Three.js leaves out a macro that is `false`.
            Value::Switch(false) => all.retain(|it: &Setting| it.name != field.name),
            value => {
                let text = evaluator.text(value).plain();
                all.push(setting(
                    &field.name,
                    field,
                    text.map_or(Given::Unread, Given::Macro),
                ));
            }
        }
    }
    let (mut values, mut is_legacy) = (Vec::new(), false);
    for field in &uniforms {
        if site.form == Form::Drei {
            values.push((&*field.name, field.clone()));
            continue;
        }
        let own = evaluator.force(&field.value).into_fields();
        is_legacy |= find(&own, "type").is_some();
        values.extend(find(&own, "value").map(|value| (&*field.name, value.clone())));
    }
    // In JSX, `uniforms-glow-value={2}` reaches into the uniforms.
    values.extend(site.fields.iter().filter_map(|field| {
        let name = field
            .name
            .strip_prefix("uniforms-")?
            .strip_suffix("-value")?;
        Some((name, field.clone()))
    }));
    for (name, field) in values {
        let value = uniform(name, &evaluator.force(&field.value), is_legacy);
        all.extend(value.map(|value| setting(name, &field, value)));
    }
    all
}

/// `None` for a uniform that is only declared, to be set while the game runs.
fn uniform(name: &str, value: &Value<'_>, is_legacy: bool) -> Option<Given> {
    let Some(marked) = value.numbers() else {
        return matches!(value, Value::List(_)).then_some(Given::Unread);
    };
    let (numbers, are_channels): (Vec<_>, Vec<_>) = marked.into_iter().unzip();
    match (are_channels.contains(&true), are_channels.contains(&false)) {
        _ if holds_a_place(name, &numbers) => None,
        (true, true) => Some(Given::Unread),
        (true, false) => Some(Given::Colours {
            channels: numbers,
            is_legacy,
        }),
        (false, _) => Some(Given::Numbers(numbers)),
    }
}

/// Whether a value is only there until the game sets the time or the window's size.
fn holds_a_place(name: &str, numbers: &[f64]) -> bool {
    let name = name.to_lowercase();
    let is_size = matches!(name.as_str(), "width" | "height") || name.ends_with("resolution");
    let all = |value: f64| numbers.iter().all(|&number| number == value);
    numbers.is_empty() || all(0.0) && (is_size || name.ends_with("time")) || all(1.0) && is_size
}

pub(crate) fn colours(channels: &[f64], is_legacy: bool, engine: Option<Engine>) -> Vec<f64> {
    let release = engine.and_then(Engine::release);
    let is_managed = release.map_or(!is_legacy, |release| release >= COLOUR_MANAGEMENT);
    let convert = |&channel: &f64| match channel {
        _ if !is_managed => channel,
        ..0.04045 => channel / 12.92,
        _ => ((channel + 0.055) / 1.055).powf(2.4),
    };
    channels.iter().map(convert).collect()
}
