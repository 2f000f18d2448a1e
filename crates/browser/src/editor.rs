//! What the editor asks as a key goes down.

use std::path::Path;

use serde_json::{Value as Json, json};
use shadewright_ide::{Kind, Workspace};
use shadewright_source::Overlay;

use crate::problems::{of_problem, to_byte, to_units};

pub fn errors(files: &Overlay<'_>, file: &Path) -> Json {
    let workspace = Workspace::new(files);
    let errors = workspace.open(file).errors();
    errors
        .iter()
        .map(|it| of_problem(&workspace, file, it))
        .collect()
}

pub fn complete(files: &Overlay<'_>, file: &Path, at: usize) -> Json {
    let document = Workspace::new(files).open(file);
    let found = document.complete(to_byte(document.text(), at));
    let items = found.items.iter().map(|item| {
        // CodeMirror's names for its icons.
        let kind = match item.kind {
            Kind::Function | Kind::Macro => "function",
            Kind::Type | Kind::Struct => "type",
            Kind::Field | Kind::Key => "property",
            Kind::Constant | Kind::Uniform => "constant",
            Kind::Keyword | Kind::Directive | Kind::Hint => "keyword",
            Kind::File | Kind::Folder | Kind::Text => "text",
            _ => "variable",
        };
        json!({ "label": item.label, "type": kind, "detail": item.detail, "about": item.about })
    });
    json!({ "from": to_units(document.text(), found.replace.start), "items": Json::from_iter(items) })
}

pub fn hover(files: &Overlay<'_>, file: &Path, at: usize) -> Json {
    let document = Workspace::new(files).open(file);
    document
        .hover(to_byte(document.text(), at))
        .map_or(Json::Null, |hover| {
            let [from, to] =
                [hover.range.start, hover.range.end].map(|it| to_units(document.text(), it));
            json!({ "from": from, "to": to, "code": hover.code, "about": hover.about })
        })
}
