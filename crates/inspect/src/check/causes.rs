//! Telling of one cause once, however many lines it shows on.

use std::collections::HashMap;

use shadewright_source::{Code, Hint};

use crate::Finding;

/// How many of the other lines are named.
const MOST_LINES: usize = 20;

/// Keeps the first of the findings that say the same of one file and that one change would end,
/// with the lines of the others.
pub(super) fn merged(all: Vec<Finding>) -> Vec<Finding> {
    let (mut kept, mut firsts) = (Vec::<(Finding, Vec<u32>)>::new(), HashMap::new());
    for finding in all {
        let own = &finding.diagnostic;
        let Some(place) = finding.location().filter(|_| has_one_cause(own.code)) else {
            kept.push((finding, Vec::new()));
            continue;
        };
        // One directive brings in all that an extension has.
        let message = (!matches!(own.code, Code::NeedsExtension(_))).then(|| own.message.clone());
        let key = (own.code, own.severity, message, place.file);
        let first = *firsts.entry(key).or_insert(kept.len());
        if first == kept.len() {
            kept.push((finding, Vec::new()));
        }
        kept[first].1.push(place.line);
    }
    kept.into_iter().map(with_other_lines).collect()
}

/// Whether a declaration, a directive or a choice of version is at fault, and not each use.
fn has_one_cause(code: Code) -> bool {
    matches!(
        code,
        Code::Undeclared(_)
            | Code::ReservedWord
            | Code::NotInVersion(_)
            | Code::NeedsExtension(_)
            | Code::MissingPrecision
    )
}

fn with_other_lines((mut finding, mut lines): (Finding, Vec<u32>)) -> Finding {
    lines.dedup();
    let named = lines.iter().skip(1).take(MOST_LINES);
    let mut named = Vec::from_iter(named.map(u32::to_string)).join(", ");
    if let Some(more @ 1..) = lines.len().checked_sub(1 + MOST_LINES) {
        named += &format!(" and {more} more");
    }
    if !named.is_empty() {
        let (message, span) = (format!("also on line {named}"), None);
        finding.diagnostic.hints.push(Hint { message, span });
    }
    finding
}
