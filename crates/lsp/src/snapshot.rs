//! A document as it was when something was asked, and its places in the protocol's terms.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, NumberOrString,
    TextDocumentPositionParams, TextEdit, Uri, WorkspaceEdit,
};
use shadewright_ide::{Document, Edit, Location, Problem};
use shadewright_source::{Files, Severity};

use crate::client::Client;
use crate::lines::Lines;
use crate::uri;

const SOURCE: &str = "shadewright";

/// A file's URI and lines.
pub(crate) type Known = (Uri, Arc<Lines>);

pub(crate) struct Snapshot {
    pub document: Arc<Document<'static>>,
    pub uri: Uri,
    pub lines: Arc<Lines>,
    pub client: Arc<Client>,
    /// By real path: the open files, under the client's own names, and any that have been needed.
    pub files: RefCell<HashMap<PathBuf, Known>>,
}

impl Snapshot {
    pub fn offset(&self, at: &TextDocumentPositionParams) -> usize {
        self.lines.offset(at.position)
    }

    fn file(&self, path: &Path) -> Option<Known> {
        let workspace = self.document.workspace();
        let (real, mut files) = (workspace.files().real_path(path), self.files.borrow_mut());
        if !files.contains_key(&real) {
            let lines = Lines::new(workspace.text(path)?, self.client.encoding);
            let uri = uri::of_path(&shadewright_source::tidy(path))?;
            files.insert(real.clone(), (uri, Arc::new(lines)));
        }
        files.get(&real).cloned()
    }

    pub fn location(&self, location: &Location) -> Option<lsp_types::Location> {
        let (uri, lines) = self.file(&location.path)?;
        Some(lsp_types::Location::new(uri, lines.range(&location.range)))
    }

    /// `None` unless every one of them has a place, since half of a rename does harm.
    pub fn workspace_edit(&self, edits: &[Edit]) -> Option<WorkspaceEdit> {
        let mut by_file: BTreeMap<String, (Uri, Vec<TextEdit>)> = BTreeMap::new();
        for edit in edits {
            let lsp_types::Location { uri, range } = self.location(&edit.location)?;
            let (_, own) = (by_file.entry(uri.as_str().into())).or_insert((uri, Vec::new()));
            own.push(TextEdit::new(range, edit.text.clone()));
        }
        Some(WorkspaceEdit::new(by_file.into_values().collect()))
    }

    pub fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let related = problem.related.iter().filter_map(|(location, message)| {
            let (location, message) = (self.location(location)?, message.clone());
            Some(DiagnosticRelatedInformation { location, message })
        });
        let hints = problem.hints.iter().map(|hint| format!("\n{hint}"));
        Diagnostic {
            range: self.lines.range(&problem.range),
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(problem.code.into())),
            source: Some(SOURCE.into()),
            message: problem.message.clone() + &String::from_iter(hints),
            related_information: Some(Vec::from_iter(related)).filter(|all| !all.is_empty()),
            ..Diagnostic::default()
        }
    }

    /// The branches of `#if` that are left out, as hints that editors dim.
    pub fn dimmed(&self) -> impl Iterator<Item = Diagnostic> {
        (self.document.inactive().into_iter()).map(|bytes| Diagnostic {
            range: self.lines.range(&bytes),
            severity: Some(DiagnosticSeverity::HINT),
            source: Some(SOURCE.into()),
            message: "this branch is not compiled here".into(),
            tags: Some(vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        })
    }
}
