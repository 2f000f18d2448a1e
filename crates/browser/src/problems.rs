//! Messages, with places as JavaScript counts them: in UTF-16.

use std::path::Path;

use serde_json::{Value as Json, json};
use shadewright_core::{Message, Place, Severity};
use shadewright_ide::{Location, Problem, Workspace};
use shadewright_source::{Overlay, read_text, tidy};

pub fn to_units(text: &str, byte: usize) -> usize {
    text[..text.floor_char_boundary(byte)]
        .encode_utf16()
        .count()
}

pub fn to_byte(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let found = text.char_indices().find(|(_, character)| {
        seen += character.len_utf16();
        seen > units
    });
    found.map_or(text.len(), |it| it.0)
}

fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    }
}

pub fn of_messages(files: &Overlay<'_>, messages: &[Message]) -> Json {
    let span = |start: &Place, end: &Place| {
        let path = tidy(Path::new(&start.file));
        let text = read_text(files, &path).ok()?;
        let units = |place: &Place| {
            let mut lines = text.split_inclusive('\n');
            let before = String::from_iter(lines.by_ref().take(place.line as usize - 1));
            let own = lines
                .next()
                .unwrap_or_default()
                .chars()
                .take(place.column as usize - 1);
            before
                .chars()
                .chain(own)
                .map(char::len_utf16)
                .sum::<usize>()
        };
        Some(json!({ "file": path, "from": units(start), "to": units(end) }))
    };
    Json::from_iter(messages.iter().map(|message| {
        let edits = message.edits.iter();
        let edits = edits.map(|it| Some(json!({ "span": span(&it.start, &it.end)?, "text": it.text })));
        json!({
            "severity": severity(message.severity),
            "code": message.code,
            "message": message.text,
            "help": message.help,
            "span": message.place.as_ref().zip(message.end.as_ref()).and_then(|it| span(it.0, it.1)),
            "repair": edits.collect::<Option<Vec<_>>>().unwrap_or_default(),
        })
    }))
}

pub fn of_problem(workspace: &Workspace<'_>, file: &Path, problem: &Problem) -> Json {
    let span = |Location { path, range }: &Location| {
        let text = workspace.text(path).unwrap_or_default();
        json!({ "file": path, "from": to_units(&text, range.start), "to": to_units(&text, range.end) })
    };
    let edits = problem.fix.iter().flat_map(|it| &it.edits);
    let help = problem
        .hints
        .iter()
        .chain(problem.fix.iter().map(|it| &it.title));
    json!({
        "severity": severity(problem.severity),
        "code": problem.code,
        "message": problem.message,
        "help": Vec::from_iter(help),
        "span": span(&Location { path: file.into(), range: problem.range.clone() }),
        "repair": Json::from_iter(edits.map(|it| json!({ "span": span(&it.location), "text": it.text }))),
    })
}
