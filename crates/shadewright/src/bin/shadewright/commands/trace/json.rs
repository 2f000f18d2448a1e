//! A trace as JSON, with a line for each step.

use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};
use shadewright::debug::{Draw, Fate, Fragment, Reason, Step, Trace, Value};

use crate::console::float;

pub fn write(
    out: &mut dyn Write,
    asked: &super::Trace,
    trace: &Trace,
    messages: &[Json],
) -> io::Result<()> {
    let misses = trace.misses.iter().map(|miss| {
        let reason = match miss.reason {
            Reason::Culled => "culled",
            Reason::Cropped => "cropped",
            _ => "outside",
        };
        json!({ "draw": draw(&miss.draw), "reason": reason, "message": miss.reason.to_string() })
    });
    let head = json!({
        "x": asked.pixel.0,
        "y": asked.pixel.1,
        "surface": asked.surface.as_deref().unwrap_or("screen"),
        "pixel": trace.pixel,
        "colour": trace.colour.map(float),
        "misses": Vec::from_iter(misses),
        "messages": messages,
    });
    open_list(out, &head, "fragments")?;
    for (index, fragment) in trace.fragments.iter().enumerate() {
        separate(out, index)?;
        open_list(out, &summary(fragment), "steps")?;
        let mut written = 0..;
        for part in fragment.outline(asked.rounds) {
            let shown = part.folded_rounds.map_or(part.steps.len(), |_| 1);
            for (index, count) in part.steps.clone().take(shown).zip(&mut written) {
                let step = fragment.step(index).expect("an outline has only its steps");
                let mut object = step_object(index, &step);
                if let Some(rounds) = part.folded_rounds {
                    object["kind"] = "folded".into();
                    object["rounds"] = rounds.into();
                    object["steps"] = part.steps.len().into();
                }
                separate(out, count)?;
                write!(out, "{object}")?;
            }
        }
        write!(out, "\n]}}")?;
    }
    writeln!(out, "\n]}}")
}

/// Writes an object's members, and starts one more that is a list.
fn open_list(out: &mut dyn Write, object: &Json, name: &str) -> io::Result<()> {
    let text = object.to_string();
    write!(out, "{},\"{name}\":[", &text[..text.len() - 1])
}

fn separate(out: &mut dyn Write, index: usize) -> io::Result<()> {
    out.write_all(if index == 0 { b"\n" } else { b",\n" })
}

fn draw(draw: &Draw) -> Json {
    let (file, line) = draw.place.clone().unzip();
    json!({ "label": draw.label, "file": file, "line": line, "shader": draw.shader })
}

fn summary(fragment: &Fragment) -> Json {
    let inputs = fragment.inputs().into_iter().map(
        |input| json!({ "name": input.name, "type": input.type_name, "value": value(&input.value) }),
    );
    json!({
        "draw": draw(&fragment.draw),
        "fate": match fragment.fate {
            Fate::Discarded => "discarded",
            Fate::Hidden { .. } => "hidden",
            Fate::Endless => "endless",
            _ => "drawn",
        },
        "depth": float(fragment.depth),
        "inputs": Vec::from_iter(inputs),
        "output": fragment.output.map(|colour| colour.map(float)),
        "blend": fragment.blend,
        "before": fragment.before.map(float),
        "after": fragment.after.map(float),
        "step_count": fragment.step_count(),
        "cut_short": fragment.is_cut_short(),
    })
}

fn step_object(index: usize, step: &Step) -> Json {
    let mut object = json!({
        "index": index,
        "kind": step.kind.name(),
        "depth": step.depth,
        "file": step.line.map(|line| &line.file),
        "line": step.line.map(|line| line.number),
        "column": step.line.map(|line| line.column),
        "source": step.line.map(|line| &line.text),
    });
    if !step.name.is_empty() {
        object["name"] = step.name.as_str().into();
    }
    for (key, own) in [("value", &step.value), ("coordinates", &step.coordinates)] {
        if let Some(own) = own {
            object[key] = value(own);
        }
    }
    object
}

fn value(own: &Value) -> Json {
    match own {
        Value::Bool(holds) => (*holds).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => float(*number),
        Value::Vector(parts) | Value::Array(parts) => parts.iter().map(value).collect(),
        Value::Struct(fields) => {
            let fields = fields.iter().map(|(name, own)| (name.clone(), value(own)));
            Map::from_iter(fields).into()
        }
        Value::Sampler(picture) => picture.as_str().into(),
        _ => Json::Null,
    }
}
