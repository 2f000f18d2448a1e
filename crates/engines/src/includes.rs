//! Finding what `#include` names.

use std::path::{Path, PathBuf};

use shadewright_glsl::Includes;
use shadewright_source::{Files, SourceFile, enclosing, read_text, tidy};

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
        if let Some(own) = chunk
            .as_ref()
            .and_then(|_| installed_chunk(self.files, from, name))
        {
            return Ok(own);
        }
        let (name, nearest) = match name.strip_prefix("res://") {
            Some(name) => (name, resource_folders(self.files, from)),
            None => (name, vec![from.parent().unwrap_or(Path::new("")).into()]),
        };
        let folders = nearest.iter().chain(self.folders);
        let paths: Vec<_> = folders
            .map(|folder| tidy(&folder.join(name.replace('\\', "/"))))
            .collect();
        let is_file =
            |path: &PathBuf| self.files.list(path).is_err() && self.files.open(path).is_ok();
        let as_bundled = || {
            bundled(from, name)
                .filter(|_| self.takes_bare_names())
                .find(is_file)
        };
        let Some(path) = &paths
            .iter()
            .find(|it| is_file(it))
            .cloned()
            .or_else(as_bundled)
        else {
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

    fn takes_bare_names(&self) -> bool {
        self.engine.dialect.is_bundled
    }
}

/// Where a bundler looks: with `.glsl` added, from the project's top, and among its packages.
fn bundled(from: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    let (places, rest) = match name.split_once('/') {
        Some(("", rest)) => (&["", "node_modules"][..], rest),
        Some(("@" | "~", rest)) => (&["src", ""][..], rest),
        Some(("." | "..", _)) => (&[][..], name),
        _ => (&["node_modules"][..], name),
    };
    let above = enclosing(from).into_iter();
    let above = above.flat_map(move |folder| places.iter().map(move |it| folder.join(it)));
    let folders = from.parent().map(PathBuf::from).into_iter().chain(above);
    let ends = ["", ".glsl", "/index.glsl"];
    folders.flat_map(move |folder| ends.map(|end| tidy(&folder.join(format!("{rest}{end}")))))
}

/// A chunk that is not built in, from the copy of Three.js that the project has installed.
fn installed_chunk(files: &dyn Files, from: &Path, name: &str) -> Option<SourceFile> {
    let file = format!("node_modules/three/src/renderers/shaders/ShaderChunk/{name}.glsl.js");
    let text = (enclosing(from).iter()).find_map(|it| read_text(files, &it.join(&file)).ok())?;
    let code = text.split_once('`')?.1.rsplit_once('`')?.0;
    Some(SourceFile::hidden(format!("<{name}>"), code))
}
