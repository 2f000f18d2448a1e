//! Numbers, names and tables as a scene file spells them.

use shadewright_scene::blueprint::{Formula, Part};
use shadewright_scene::{Control, ControlKind};

use crate::job::constant;

pub(super) fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

pub(super) fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

/// The shortest text that gives the same float, or the same integer.
pub(crate) fn number(value: f64) -> String {
    match value as f32 {
        _ if value.fract() == 0.0 && value.abs() < 5e9 => (value as i64).to_string(),
        single if !single.is_finite() => "0".into(),
        single => format!("{single:?}"),
    }
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub(super) fn table(entries: &[(String, String)]) -> String {
    let entries: Vec<_> = entries
        .iter()
        .map(|(name, value)| format!("{} = {value}", key(name)))
        .collect();
    format!("{{ {} }}", entries.join(", "))
}

fn part(part: &Part) -> String {
    match part {
        Part::Number(value) => number(*value),
        Part::Glsl(text, _) => quoted(text),
    }
}

pub(super) fn formula(parts: &[Part]) -> String {
    match parts {
        [only] => part(only),
        [Part::Glsl(x, 1), Part::Glsl(y, 1)]
            if x.strip_suffix(".x")
                .is_some_and(|name| Some(name) == y.strip_suffix(".y") && !name.contains(' ')) =>
        {
            quoted(&x[..x.len() - 2])
        }
        _ => list(parts.iter().map(part)),
    }
}

/// For a key at which one number fills a vector.
pub(super) fn vector(parts: &Formula) -> String {
    let is_scalar = matches!(parts[0], Part::Number(_) | Part::Glsl(_, 1));
    formula(if is_scalar && parts.iter().all(|it| *it == parts[0]) {
        &parts[..1]
    } else {
        parts
    })
}

fn hex(numbers: &[f64]) -> Option<String> {
    let byte = |channel: &f64| {
        let scaled = channel * 255.0;
        ((scaled - scaled.round()).abs() < 1e-4 && (0.0..=255.0).contains(&scaled))
            .then(|| format!("{:02x}", scaled.round() as u8))
    };
    Some(quoted(&format!(
        "#{}",
        numbers.iter().map(byte).collect::<Option<String>>()?
    )))
}

pub(super) fn colour(parts: &Formula) -> String {
    let opaque = match &parts[..] {
        [rest @ .., Part::Number(1.0)] if width(rest) == 3 => rest,
        all => all,
    };
    constant(&opaque.to_vec())
        .and_then(|numbers| hex(&numbers))
        .unwrap_or_else(|| formula(opaque))
}

fn width(parts: &[Part]) -> usize {
    parts
        .iter()
        .map(|part| {
            if let Part::Glsl(_, width) = part {
                *width
            } else {
                1
            }
        })
        .sum()
}

/// The formulas of elements of so many numbers each.
pub(super) fn split(parts: &Formula, components: usize) -> Vec<Formula> {
    let mut all: Vec<Formula> = Vec::new();
    for part in parts {
        match (part, all.last_mut()) {
            (Part::Glsl(array, whole), _) if *whole > components => {
                all.extend(
                    (0..whole / components)
                        .map(|at| vec![Part::Glsl(format!("{array}[{at}]"), components)]),
                );
            }
            (_, Some(last)) if width(last) < components => last.push(part.clone()),
            _ => all.push(vec![part.clone()]),
        }
    }
    all
}

/// A list of elements of so many numbers each.
pub(super) fn elements(parts: &Formula, components: usize) -> String {
    list(
        split(parts, components)
            .iter()
            .map(|parts| list(parts.iter().map(part))),
    )
}

pub(super) fn control(control: &Control) -> String {
    let element = |numbers: &[f64]| {
        let plain = || list(numbers.iter().copied().map(number));
        match (&control.kind, numbers) {
            (ControlKind::Switch, [only]) => (*only != 0.0).to_string(),
            (ControlKind::Switch, _) => list(numbers.iter().map(|it| (*it != 0.0).to_string())),
            (ControlKind::Choice(names), [place]) => quoted(&names[*place as usize]),
            (ControlKind::Colour, _) => hex(numbers).unwrap_or_else(plain),
            (_, [only]) if !control.is_array => number(*only),
            _ => plain(),
        }
    };
    let value = match control.is_array {
        true => list(control.value.chunks(control.components).map(element)),
        false => element(&control.value),
    };
    let choices = match &control.kind {
        ControlKind::Choice(names) => Some(list(names.iter().map(|name| quoted(name)))),
        _ => None,
    };
    let is_free = choices.is_none();
    let keys = [
        (
            "range",
            control
                .range
                .filter(|_| is_free && control.kind == ControlKind::Number)
                .map(|ends| list(ends.map(number))),
        ),
        (
            "step",
            control
                .step
                .filter(|_| is_free && control.kind == ControlKind::Number)
                .map(number),
        ),
        ("choices", choices),
        ("about", control.about.as_deref().map(quoted)),
    ];
    let mut entries = vec![("value".to_owned(), value)];
    entries.extend(
        keys.into_iter()
            .filter_map(|(name, value)| Some((name.into(), value?))),
    );
    if entries.len() == 1 {
        entries.swap_remove(0).1
    } else {
        table(&entries)
    }
}
