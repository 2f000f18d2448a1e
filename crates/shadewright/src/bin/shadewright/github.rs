//! Findings as the annotations of GitHub Actions.

use std::path::Path;

use shadewright::{Message, Severity};

/// One workflow command.
pub struct Annotation<'a> {
    pub severity: Severity,
    pub title: &'a str,
    pub text: String,
    pub file: Option<&'a Path>,
    pub line_and_column: Option<(u32, u32)>,
}

impl<'a> From<&'a Message> for Annotation<'a> {
    fn from(message: &'a Message) -> Self {
        let lines = [&message.text].into_iter().chain(&message.help);
        let place = message.place.as_ref();
        Self {
            severity: message.severity,
            title: message.code,
            text: Vec::from_iter(lines.map(String::as_str)).join("\n"),
            file: place.map(|it| it.file.as_ref()),
            line_and_column: place.map(|it| (it.line, it.column)),
        }
    }
}

impl std::fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.severity {
            Severity::Error => "::error ",
            Severity::Warning => "::warning ",
            Severity::Note => "::notice ",
        })?;
        if let Some(file) = self.file {
            write!(f, "file={},", property(&in_repository(file)))?;
        }
        if let Some((line, column)) = self.line_and_column {
            write!(f, "line={line},col={column},")?;
        }
        write!(f, "title={}::{}", property(self.title), data(&self.text))
    }
}

/// GitHub finds a file only by its path from the top of the checkout.
fn in_repository(file: &Path) -> String {
    let whole = std::path::absolute(file).unwrap_or(file.into());
    let top = std::env::var_os("GITHUB_WORKSPACE");
    let inside = top.and_then(|top| whole.strip_prefix(top).ok());
    let path = inside.unwrap_or(file.strip_prefix(".").unwrap_or(file));
    (path.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/")
}

fn data(text: &str) -> String {
    (text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
