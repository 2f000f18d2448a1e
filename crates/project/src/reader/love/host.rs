//! The values that a mod hands to its host game, which makes the shader and sends them.
//! The keys are those of Balatro and its loader, Steamodded.

use std::path::Path;

use crate::Shader;
use crate::reader::script::calls::written_field;
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::tree::{Expr, Node, Script};
use crate::reader::script::value::{Assumed, Val};

const MOST_SCRIPTS: usize = 4;
const MOST_TABLES: usize = 256;

/// What a function gives back last, or else the value itself.
fn result(value: Node<'_>) -> Option<Node<'_>> {
    let Expr::Function(function) = *value.expr() else {
        return Some(value);
    };
    match value
        .with(*value.script.functions[function].returns.last()?)
        .expr()
    {
        Expr::Several(only) => Some(value.with(only[0])),
        _ => None,
    }
}

/// Each table that is written with a string for that field, and the string.
fn tables<'a>(script: &'a Script, field: &str) -> impl Iterator<Item = (Val<'a>, &'a str)> {
    script
        .assigned(field)
        .iter()
        .take(MOST_TABLES)
        .filter_map(|it| {
            let table = Val::Table(script.node(it.target).base()?, Assumed::default());
            match script.node(it.value).expr() {
                Expr::Text(text) => Some((table, &**text)),
                _ => None,
            }
        })
}

/// Reads the scripts that name the shader's file.
pub(super) fn add_values<'a>(of: &mut Evaluator<'a>, file: &Path, shader: &mut Shader) {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let quoted = ['"', '\'', '/'].map(|it| format!("{it}{name}"));
    let names_it = |text: &str| text.contains(&*name) && quoted.iter().any(|it| text.contains(it));
    let sources = of.scripts.all().filter(|it| names_it(it.file.text()));
    let mut values = Vec::new();
    for script in sources.take(MOST_SCRIPTS).filter_map(|it| of.open(it)) {
        // `{name = "glow", val = 2}`
        for (table, name) in tables(script, "name") {
            let value = ["val", "value", "func"]
                .iter()
                .find_map(|it| written_field(&table, it));
            values.extend(value.and_then(result).map(|it| (name, it)));
        }
        // `{path = "glow.fs", send_vars = function() return {glow = 2} end}`
        let own = tables(script, "path").filter(|it| file.ends_with(it.1));
        for sent in own.filter_map(|it| result(written_field(&it.0, "send_vars")?)) {
            let Expr::Table(items) = sent.expr() else {
                continue;
            };
            for &(key, value) in items.iter().take(MOST_TABLES) {
                if let Some(Expr::Text(name)) = key.map(|it| sent.with(it).expr()) {
                    values.push((name, sent.with(value)));
                }
            }
        }
    }
    for (name, value) in values {
        if shader.stages.texts().any(|it| it.code().contains(name)) {
            of.add_value(name, value, shader);
        }
    }
}
