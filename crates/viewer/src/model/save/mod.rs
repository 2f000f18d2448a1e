//! Writing edited values back into the user's own files.

mod scene_file;
mod shader;

use std::path::Path;

use shadewright_export::replace_file;
use shadewright_scene::Scene;

use super::controls::Parameter;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A line for each value that had no place in the text, which names it and says why.
pub type LeftOut = Vec<String>;

pub fn to_scene_file(path: &Path, parameters: &[&Parameter]) -> Result<LeftOut, String> {
    rewrite(path, |text| scene_file::with_values(text, parameters))
}

/// Each value goes where its uniform is declared.
pub fn to_shaders(scene: &Scene, parameters: &[&Parameter]) -> Result<LeftOut, String> {
    let mut left_out = LeftOut::new();
    let mut places = Vec::new();
    for &parameter in parameters {
        match scene.declaration(&parameter.name) {
            Some((file, end)) if Path::new(file.name()).is_file() => {
                places.push((file, end, parameter))
            }
            _ => left_out.push(format!(
                "`{}` is not declared in a shader file",
                parameter.name
            )),
        }
    }
    // From the end of each file, so that one edit does not move the place of the next.
    places.sort_by_key(|&(file, end, _)| (file.name(), std::cmp::Reverse(end)));
    for group in places.chunk_by(|a, b| a.0.name() == b.0.name()) {
        let file = group[0].0;
        left_out.extend(rewrite(Path::new(file.name()), |text| {
            if text != file.text() {
                return Err("its text is not the one that is shown".into());
            }
            let (mut text, mut left_out) = (text.to_owned(), LeftOut::new());
            for &(_, end, parameter) in group {
                if let Err(cause) = shader::write_value(&mut text, end, parameter) {
                    left_out.push(format!("`{}` {cause}", parameter.name));
                }
            }
            Ok((text, left_out))
        })?);
    }
    Ok(left_out)
}

fn rewrite(
    path: &Path,
    change: impl FnOnce(&str) -> Result<(String, LeftOut), String>,
) -> Result<LeftOut, String> {
    let refuse =
        |cause: &dyn std::fmt::Display| format!("cannot save to {}: {cause}", path.display());
    let bytes = std::fs::read(path).map_err(|cause| refuse(&cause))?;
    let whole = String::from_utf8(bytes).map_err(|_| refuse(&"it is not UTF-8 text"))?;
    let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&whole);
    let (changed, left_out) = change(text).map_err(|cause| refuse(&cause))?;
    if changed != text {
        let mark = &whole[..whole.len() - text.len()];
        replace_file(path, [mark, &changed].concat().as_bytes()).map_err(|it| it.to_string())?;
    }
    Ok(left_out)
}
