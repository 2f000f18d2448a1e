//! Finding what `#include` names.

use std::path::{Path, PathBuf};

use shadewright_glsl::Includes;
use shadewright_source::{Files, SourceFile, read_text, tidy};

use crate::Engine;
use crate::dialect::godot::project::resource_folders;

/// Looks among the engine's chunks, then beside the including file, then in `folders`.
/// A name that starts with `res://` is in the including file's Godot project.
pub(crate) struct IncludeResolver<'a> {
    pub engine: Engine,
    pub files: &'a dyn Files,
    pub folders: &'a [PathBuf],
}

impl Includes for IncludeResolver<'_> {
    fn resolve(&self, name: &str, angled: bool, from: &SourceFile) -> Result<SourceFile, String> {
        let chunks = self.engine.dialect.chunk.filter(|_| angled);
        let chunk = chunks.map(|find| find(name, self.engine.release));
        if let Some(Ok(text)) = chunk {
            return Ok(SourceFile::hidden(format!("<{name}>"), text));
        }
        let from = Path::new(from.name());
        let (name, nearest) = match name.strip_prefix("res://") {
            Some(name) => (name, resource_folders(self.files, from)),
            None => (name, vec![from.parent().unwrap_or(Path::new("")).into()]),
        };
        let folders = nearest.iter().chain(self.folders);
        let paths: Vec<_> = folders
            .map(|folder| tidy(&folder.join(name.replace('\\', "/"))))
            .collect();
        let Some(path) = paths.iter().find(|path| self.files.open(path).is_ok()) else {
            let tried: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            let missing = format!(
                "looked for {}; add a folder to search with -I",
                tried.join(", ")
            );
            return Err(chunk.and_then(Result::err).unwrap_or(missing));
        };
        let text =
            read_text(self.files, path).map_err(|mut error| error.diagnostics.remove(0).message)?;
        Ok(SourceFile::user(path.to_string_lossy(), text))
    }
}
