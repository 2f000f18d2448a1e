//! `shadewright render --show`.

use serde_json::json;
use shadewright::debug::{Legend, Value};
use shadewright::{OutputFile, Picture};

use super::Failure;
use crate::console::{self, Console, float};

/// Saves a map, and says what its colours stand for.
pub fn finish(
    console: &Console,
    file: &OutputFile,
    (picture, legend): (Picture, Legend),
) -> Result<(), Failure> {
    picture.save_as(file)?;
    let (name, (width, height)) = (file.path().to_string_lossy(), picture.size());
    if console.is_json() {
        let (source, line) = legend.place.clone().unzip();
        let ends = |range: &Option<[f32; 2]>| range.map(|range| range.map(float));
        let show = json!({
            "expression": legend.expression,
            "file": source,
            "line": line,
            "surface": legend.surface,
            "min": legend.range.map(|range| float(range[0])),
            "max": legend.range.map(|range| float(range[1])),
            "components": Vec::from_iter(legend.components.iter().map(ends)),
            "nan": legend.nan,
            "infinite": legend.infinite,
            "unreached": legend.unreached,
        });
        let data =
            json!({ "file": name, "width": width, "height": height, "frames": 1, "show": show });
        return Ok(console.print_object(data)?);
    }
    for line in describe(&legend) {
        console::say("shown", line.replace(char::is_control, " "));
    }
    console::say("wrote", format_args!("{name} ({width}x{height})"));
    Ok(())
}

fn describe(legend: &Legend) -> Vec<String> {
    let span = |range: [f32; 2]| match range.map(Value::Float) {
        [least, most] if least == most => format!("is always {least}"),
        [least, most] => format!("runs from {least} to {most}"),
    };
    let Some((file, line)) = &legend.place else {
        let [least, most] = legend.components[0].unwrap_or_default();
        return vec![format!(
            "a pixel costs from {least} to {most} operations; black is 0, and pale yellow the most"
        )];
    };
    let on = match legend.surface.as_str() {
        "screen" => String::new(),
        surface => format!(" on `{surface}`"),
    };
    let subject = format!("`{}` after {file}:{line}{on}", legend.expression);
    let scale = |[least, most]: [f32; 2], full: &str| match least == most {
        true => "drawn at half brightness".to_owned(),
        false => format!(
            "black is {}, {full} {}",
            Value::Float(least),
            Value::Float(most)
        ),
    };
    let mut lines = match (legend.range, &legend.components[..]) {
        (Some(range), &[Some(own)]) => {
            vec![format!(
                "{subject} {}; {}",
                span(own),
                scale(range, "and white")
            )]
        }
        (Some(range), components) => {
            let names = ["x (red)", "y (green)", "z (blue)", "w (not drawn)"];
            let each = (names.iter().zip(components))
                .filter_map(|(name, range)| Some(format!("{name} {}", span((*range)?))));
            let head = format!("{subject}; {}", scale(range, "and a full channel"));
            [head].into_iter().chain(each).collect()
        }
        (None, _) => vec![format!("{subject} is nowhere a finite number")],
    };
    let others = [
        (legend.nan, "magenta", "NaN"),
        (legend.infinite, "cyan", "infinity"),
        (legend.unreached, "dark blue", "never reached"),
    ];
    lines.extend(
        others
            .iter()
            .filter(|own| own.0 > 0)
            .map(|(count, colour, meaning)| {
                format!(
                    "{colour} is {meaning}: {count} pixel{}",
                    if *count == 1 { "" } else { "s" }
                )
            }),
    );
    lines
}
