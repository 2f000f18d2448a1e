//! A value written at its uniform's declaration: in the initialiser if there is one, else in the
//! comment that a bare shader's values are read from.

use shadewright_scene::{ControlKind, Origin};

use crate::model::controls::Parameter;

const SHARES_ITS_LINE: &str = "needs a declaration and a line of its own";

/// `name_end` is the offset just after the uniform's name. An error says why it has no place.
pub fn write_value(
    text: &mut String,
    name_end: usize,
    parameter: &Parameter,
) -> Result<(), &'static str> {
    if parameter.uniform == Some(Origin::Scene) {
        return Err("gets its value from outside the shader");
    }
    let line_start = text[..name_end].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line = text[name_end..].split(['\n', '\r']).next().unwrap_or("");
    let (declarator, after) = line.split_once(';').ok_or(SHARES_ITS_LINE)?;
    let before = text[line_start..name_end].rsplit([';', ')']).next();
    if parameter.name.contains('.')
        || before.is_some_and(|words| words.contains(','))
        || has_comma_outside_brackets(declarator)
    {
        return Err(SHARES_ITS_LINE);
    }
    let semicolon = name_end + declarator.len();
    let (range, new) = match declarator.find('=') {
        Some(equals) => (
            name_end + equals + 1..semicolon,
            format!(" {}", constructor(parameter)),
        ),
        // Godot gives a uniform its initialiser's value on every platform, as GLSL does not.
        None if text.contains("shader_type") => (
            semicolon..semicolon,
            format!(" = {}", constructor(parameter)),
        ),
        None => {
            let range = semicolon + 1..name_end + line.len();
            (
                range,
                comment(after, &parameter.items().concat().join(", "))?,
            )
        }
    };
    text.replace_range(range, &new);
    Ok(())
}

fn has_comma_outside_brackets(code: &str) -> bool {
    let mut depth = 0;
    code.chars().any(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    })
}

/// The value as GLSL.
fn constructor(parameter: &Parameter) -> String {
    let element_type = parameter.type_name.split('[').next().unwrap_or("");
    let number = |&number: &f64| match parameter.whole {
        _ if parameter.kind == ControlKind::Switch => (number != 0.0).to_string(),
        Some([0.0, _]) => format!("{number}u"),
        Some(_) => number.to_string(),
        None => format!("{:?}", number as f32),
    };
    let element = |numbers: &[f64]| match numbers {
        [only] => number(only),
        _ => format!(
            "{element_type}({})",
            Vec::from_iter(numbers.iter().map(number)).join(", ")
        ),
    };
    let elements =
        Vec::from_iter(parameter.value.chunks(parameter.components).map(element)).join(", ");
    match parameter.is_array {
        true => format!("{}({elements})", parameter.type_name),
        false => elements,
    }
}

/// What follows the semicolon, with `= VALUE` at the start of its comment. A range, and the
/// author's own words, stay.
fn comment(after: &str, value: &str) -> Result<String, &'static str> {
    let opened = after.trim_start();
    if opened.is_empty() {
        return Ok(format!(" // = {value}"));
    }
    let (body, closing) = match (opened.strip_prefix("//"), opened.strip_prefix("/*")) {
        (Some(body), _) => (body, ""),
        (_, Some(body)) => body.split_at(body.find("*/").ok_or(SHARES_ITS_LINE)?),
        _ => return Err(SHARES_ITS_LINE),
    };
    let opening = &after[..after.len() - opened.len() + "//".len()];
    let body = body.trim_start();
    let kept = match body.strip_prefix('=').filter(|old| !old.starts_with('=')) {
        Some(old) => {
            let marks = [" in ", ";", "//", " - ", ":"].map(|mark| old.find(mark));
            let end = marks.into_iter().flatten().min().unwrap_or(old.len());
            old[old[..end].trim_end().len()..].to_owned()
        }
        None if body.is_empty() || body.starts_with("in ") => format!(" {body}"),
        None => format!("; {body}"),
    };
    Ok(format!("{opening} = {value}{kept}{closing}"))
}
