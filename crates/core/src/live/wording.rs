//! Values and legends, short enough to read at a glance.

use crate::debug::{Legend, Step, Value};

/// About four figures.
pub fn short(number: f64) -> String {
    let rounded = match number.abs() < 1000.0 {
        true => format!("{number:.3e}").parse().unwrap_or(number),
        false => number.round_ties_even(),
    };
    match rounded.abs() {
        0.0 | 1e-4..1e7 => rounded.to_string(),
        _ => format!("{rounded:.2e}"),
    }
}

/// With about four figures. It shows the same, since a value has the fewest digits that it can.
fn rounded(value: &Value) -> Value {
    let all = |parts: &[Value]| parts.iter().map(rounded).collect();
    match value {
        &Value::Float(number) if number.is_finite() => {
            Value::Float(short(number.into()).parse().unwrap_or(number))
        }
        Value::Vector(parts) => Value::Vector(all(parts)),
        Value::Array(parts) => Value::Array(all(parts)),
        Value::Struct(fields) => Value::Struct(
            fields
                .iter()
                .map(|(name, own)| (name.clone(), rounded(own)))
                .collect(),
        ),
        other => other.clone(),
    }
}

/// A step, with its numbers rounded.
pub fn brief(step: &Step) -> String {
    let mut step = step.clone();
    for value in [&mut step.value, &mut step.coordinates]
        .into_iter()
        .flatten()
    {
        *value = rounded(value);
    }
    step.to_string()
}

/// What a map's colours stand for.
pub fn scale(legend: &Legend, is_cost: bool) -> String {
    let ends = legend.range.map(|ends| ends.map(|end| short(end.into())));
    match (ends, legend.components.len()) {
        (None, _) => "No pixel has a number".into(),
        (Some([_, most]), _) if is_cost => {
            format!("From no operations (black) to about {most} (pale yellow)")
        }
        (Some([least, most]), _) if least == most => format!("{least} everywhere"),
        (Some([least, most]), 1) => format!("From {least} (black) to {most} (white)"),
        (Some([least, most]), 2) => format!("x as red and y as green, from {least} to {most}"),
        (Some([least, most]), _) => {
            format!("x, y and z as red, green and blue, from {least} to {most}")
        }
    }
}
