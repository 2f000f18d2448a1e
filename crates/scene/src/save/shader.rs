//! A value written at its uniform's declaration: in the initialiser if there is one, else in the
//! comment that a bare shader's values are read from.

use std::ops::Range;

use shadewright_rewrite::Tokens;
use shadewright_source::SourceFile;

use crate::comment::before_remark;
use crate::{ControlKind, Engine, Origin, Parameter};

const SHARES_ITS_LINE: &str = "needs a declaration and a line of its own";

/// The bytes to replace, and with what. `name_end` is the offset just after the uniform's name.
/// An error says why the value has no place.
pub(super) fn edit(
    engine: Engine,
    file: &SourceFile,
    name_end: usize,
    parameter: &Parameter,
) -> Result<(Range<usize>, String), &'static str> {
    if parameter.uniform.is_some_and(Origin::is_given) {
        return Err("gets its value from outside the shader");
    }
    let (tokens, code) = (Tokens::of(file.code()), file.code_range());
    let in_file = |bytes: Range<usize>| code.start + bytes.start..code.start + bytes.end;
    let first = tokens.index_at(name_end.saturating_sub(code.start));
    let end = declarator_end(&tokens, first).filter(|_| !parameter.name.contains('.'));
    let end = end.ok_or(SHARES_ITS_LINE)?;
    if let Some(equals) = (first..end).find(|&at| tokens.text(at) == "=") {
        let initialiser = in_file(tokens.bytes(equals + 1..end));
        return Ok((initialiser, constructor(parameter)));
    }
    // Such an engine gives a uniform its initialiser's value on every platform, as GLSL does not.
    if engine.rules().translates {
        let at = tokens[end - 1].end();
        return Ok((in_file(at..at), format!(" = {}", constructor(parameter))));
    }
    let rest = code.start + tokens[end].end()..file.line_at(name_end).1.end.min(code.end);
    let is_alone = tokens.text(end) == ";" && tokens.text(first.wrapping_sub(2)) != ",";
    let after = file.text().get(rest.clone()).filter(|_| is_alone);
    let value = parameter.items().concat().join(", ");
    Ok((rest, comment(after.ok_or(SHARES_ITS_LINE)?, &value)?))
}

/// The comma or semicolon that ends it, unless a directive comes first.
fn declarator_end(tokens: &Tokens, mut at: usize) -> Option<usize> {
    loop {
        match tokens.get(at).filter(|it| it.directive.is_none())?.text {
            "," | ";" => return Some(at),
            "(" | "[" | "{" => at = tokens.arguments(at)?.1 + 1,
            _ => at += 1,
        }
    }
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
            let annotation = before_remark(old);
            let value = annotation.split_once(" in ").map_or(annotation, |it| it.0);
            old[value.trim_end().len()..].to_owned()
        }
        None if body.is_empty() || body.starts_with("in ") => format!(" {body}"),
        None => format!("; {body}"),
    };
    Ok(format!("{opening} = {value}{kept}{closing}"))
}
