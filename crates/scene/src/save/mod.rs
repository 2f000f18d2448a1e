//! Writing tuned values back into the user's own files.

mod scene_file;
mod shader;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use shadewright_source::{Code, Error, Files, Overlay, SourceFile, read_text};

use crate::{Parameter, Scene};

/// A line for each value that had no place in the text, which names it and says why.
pub type LeftOut = Vec<String>;

/// Puts values into a scene file, with its comments, layout, encoding and line ends kept.
pub fn save_to_scene_file(
    files: &mut Overlay,
    path: &Path,
    parameters: &[&Parameter],
) -> Result<LeftOut, Error> {
    let file = SourceFile::user(path.to_string_lossy(), read_text(files, path)?);
    if file.text().contains(char::REPLACEMENT_CHARACTER) {
        return Err(refusal(&file, "it is not UTF-8 text"));
    }
    let old = file.text().replace("\r\n", "\n").replace('\r', "\n");
    let mut document = old
        .parse()
        .map_err(|error: toml_edit::TomlError| refusal(&file, error.message()))?;
    let left_out = parameters.iter().filter_map(|parameter| {
        let cause = scene_file::write(&mut document, parameter).err()?;
        Some(format!("`{}` {cause}", parameter.name))
    });
    let (left_out, new) = (left_out.collect(), document.to_string());
    if new != old {
        let whole = [(0..file.text().len(), new)];
        files.edit(&file, &whole).ok_or_else(|| changed(&file))?;
    }
    Ok(left_out)
}

impl Scene {
    /// Puts each value where its uniform is declared.
    pub fn save_to_shaders(
        &self,
        files: &mut Overlay,
        parameters: &[&Parameter],
    ) -> Result<LeftOut, Error> {
        let (mut left_out, mut by_file) = (LeftOut::new(), BTreeMap::new());
        for parameter in parameters {
            let edit = (self.declaration(&parameter.name))
                .filter(|(_, file, _)| files.open(file.name().as_ref()).is_ok())
                .ok_or("is not declared in a shader file")
                .and_then(|(engine, file, end)| {
                    Ok((file, shader::edit(engine, file, end, parameter)?))
                });
            match edit {
                Ok((file, edit)) => {
                    let own = by_file.entry((file.name(), file.text()));
                    own.or_insert((file, Vec::new())).1.push(edit);
                }
                Err(cause) => left_out.push(format!("`{}` {cause}", parameter.name)),
            }
        }
        for (file, mut edits) in by_file.into_values() {
            edits.sort_by_key(|(bytes, _)| bytes.start);
            files.edit(file, &edits).ok_or_else(|| changed(file))?;
        }
        Ok(left_out)
    }
}

fn changed(file: &SourceFile) -> Error {
    refusal(file, "its text is not the one that is shown")
}

fn refusal(file: &SourceFile, cause: impl Display) -> Error {
    let message = format!("cannot save to {}: {cause}", file.name());
    Error::new(Code::Unwritable, message)
}
