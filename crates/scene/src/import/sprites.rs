//! Options that name a game's sprites in place of files.

use std::path::{Path, PathBuf};

use shadewright_project::Sprite;
use shadewright_source::{Error, Files};

use crate::Options;

/// The options with each sprite's file, and the sprite of `--image`.
pub(crate) fn resolve(
    files: &dyn Files,
    input: &Path,
    options: &Options,
) -> Result<(Options, Option<Sprite>), Error> {
    let (project, mut options) = (options.project(), options.clone());
    let find = |path: &mut PathBuf| {
        // A scene file puts its folder in front.
        let name = path.file_name().and_then(|it| it.to_str());
        let name = name.filter(|it| !it.contains('.'));
        let name = name.filter(|_| files.open(path).is_err());
        let sprite = name.and_then(|name| project.sprite(files, input, name));
        match sprite.transpose() {
            Err(_)
                if crate::bare::built_in_picture(path).is_some()
                    || *path == Path::new(crate::live::KEYBOARD) =>
            {
                Ok(None)
            }
            found => found.inspect(|it| it.iter().for_each(|it| path.clone_from(&it.file))),
        }
    };
    for (_, path) in &mut options.textures {
        find(path)?;
    }
    let image = options.image.as_mut().map(find).transpose()?;
    options.project = Some(project);
    Ok((options, image.flatten()))
}
