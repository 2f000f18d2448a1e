//! The `<script>` elements of an HTML page.

use std::ops::Range;
use std::path::Path;

#[derive(Default)]
pub(super) struct Page {
    /// Where its JavaScript is.
    code: Vec<Range<usize>>,
    /// The `src` of each script that has one.
    pub sources: Vec<String>,
    /// The `id` and the text of each element that holds something else, such as a shader.
    pub texts: Vec<(String, Range<usize>)>,
}

pub(super) fn is_page(path: &Path) -> bool {
    let is_it = |own: &std::ffi::OsStr| {
        ["html", "htm"]
            .iter()
            .any(|it| own.eq_ignore_ascii_case(it))
    };
    path.extension().is_some_and(is_it)
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let lower = tag.to_ascii_lowercase();
    let mut places = lower
        .match_indices(name)
        .filter(|it| lower[..it.0].ends_with(char::is_whitespace));
    let value = places
        .find_map(|it| tag[it.0 + name.len()..].trim_start().strip_prefix('='))?
        .trim_start();
    match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next(),
        _ => value.split_whitespace().next(),
    }
}

impl Page {
    pub fn of(text: &str) -> Self {
        let (lower, mut page, mut at) = (text.to_ascii_lowercase(), Self::default(), 0);
        let after = |at: usize, end: &str| lower[at..].find(end).map_or(lower.len(), |it| at + it);
        while let Some(start) = lower[at..].find('<').map(|it| at + it) {
            at = start + 1;
            if lower[start..].starts_with("<!--") {
                at = after(start, "-->");
            } else if lower[start..].starts_with("<script") {
                let tag = &text[start..after(start, ">")];
                let inside = (start + tag.len() + 1).min(text.len());
                at = after(inside, "</script");
                let kind = attribute(tag, "type")
                    .unwrap_or("module")
                    .to_ascii_lowercase();
                match attribute(tag, "src") {
                    _ if !["module", "javascript", "babel"]
                        .iter()
                        .any(|it| kind.ends_with(it)) =>
                    {
                        page.texts
                            .push((attribute(tag, "id").unwrap_or_default().into(), inside..at));
                    }
                    Some(source) => page.sources.push(source.into()),
                    None => page.code.push(inside..at),
                }
            }
        }
        page
    }

    /// The page with blanks for all but its JavaScript, so that no offset changes.
    pub fn script(&self, text: &str) -> String {
        let mut script = String::with_capacity(text.len());
        for range in &self.code {
            script.extend(std::iter::repeat_n(' ', range.start - script.len()));
            script += &text[range.clone()];
            // In place of `</script>`.
            script += &"\n;"[..(text.len() - range.end).min(2)];
        }
        script
    }
}
