//! A shader's text, as coloured lines.

use std::ops::Range;
use std::path::Path;

use eframe::egui::Color32;
use shadewright_source::SourceFile;

use super::colours;
use unicode_width::UnicodeWidthChar;

pub struct Listing {
    /// What traces and findings call it.
    pub file: String,
    pub first_line: u32,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// With spaces for tabs.
    pub text: String,
    pub colours: Vec<(Range<usize>, Color32)>,
}

impl Listing {
    pub fn of(source: &SourceFile) -> Self {
        // The code may be a part of its file, such as a string in Lua.
        let (code, start) = (source.code(), source.code_range().start);
        let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = code.trim_end().split(['\n', '\r']);
        let lines = Vec::from_iter(lines.map(|line| line.trim_end().replace('\t', "    ")));
        let colours = colours::of_lines(&lines.join("\n"));
        let lines = lines.into_iter().zip(colours);
        let lines = lines.map(|(text, colours)| Line { text, colours });
        Self {
            file: source.name().into(),
            first_line: source.line_at(start).0,
            lines: lines.collect(),
        }
    }

    pub fn text_at(&self, file: &str, line: u32) -> Option<&str> {
        let index = line
            .checked_sub(self.first_line)
            .filter(|_| self.file == file)?;
        Some(&self.lines.get(index as usize)?.text)
    }

    pub fn holds(&self, file: &str, line: u32) -> bool {
        self.text_at(file, line).is_some()
    }

    pub fn title(&self) -> String {
        match self.first_line {
            1 => short_name(&self.file).into(),
            line => format!("{}:{line}", short_name(&self.file)),
        }
    }
}

pub fn short_name(file: &str) -> &str {
    Path::new(file)
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or(file)
}

/// The bytes of each row, broken after spaces where it can be. Rows after the first are narrower
/// by `indent`.
pub fn wrap(text: &str, columns: usize, indent: usize) -> Vec<Range<usize>> {
    let (mut rows, mut start, mut room) = (Vec::new(), 0, columns.max(1));
    while let Some(full) = first_past(&text[start..], room) {
        let space = text[start..][..full].rfind(' ').filter(|&at| at > full / 2);
        let end = start + space.map_or(full, |at| at + 1);
        rows.push(start..end);
        (start, room) = (end, columns.saturating_sub(indent).max(1));
    }
    rows.push(start..text.len());
    rows
}

/// Where the first character is that does not fit. One always does, and Chinese takes two columns.
fn first_past(text: &str, room: usize) -> Option<usize> {
    let mut used = 0;
    let past = text.char_indices().find(|&(at, character)| {
        used += character.width().unwrap_or(1);
        used > room && at > 0
    });
    past.map(|(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_numbered_as_messages_number_them() {
        let text = "local a\r\nlocal s = [[one\r\n\ttwo\rthree\n]]";
        let code = text.find("one").unwrap()..text.find("]]").unwrap();
        let listing = Listing::of(&SourceFile::user("game/main.lua", text).within(code));
        let lines = Vec::from_iter(listing.lines.iter().map(|line| line.text.as_str()));
        assert_eq!(lines, ["one", "    two", "three"]);
        assert_eq!(listing.title(), "main.lua:2");
        assert!(listing.holds("game/main.lua", 4) && !listing.holds("game/main.lua", 5));
    }

    #[test]
    fn wrapping_prefers_spaces_and_loses_nothing() {
        let rows =
            |text: &'static str| Vec::from_iter(wrap(text, 8, 2).into_iter().map(|it| &text[it]));
        assert_eq!(rows(""), [""]);
        assert_eq!(rows("a = b + café;"), ["a = b + ", "café;"]);
        assert_eq!(rows("éééééééééééééééé"), ["éééééééé", "éééééé", "éé"]);
        assert_eq!(rows("光の輪を描く"), ["光の輪を", "描く"]);
    }
}
