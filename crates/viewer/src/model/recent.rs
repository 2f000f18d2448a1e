//! The files and games that were opened last.

use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use shadewright_core::Error;
use shadewright_export::{make_folder, replace_file};
use shadewright_project::Address;
use shadewright_source::tidy;

use super::failure;

const MOST: usize = 10;

/// A file with a path on each line, newest first. Other windows write to it too.
#[derive(Clone, Default)]
pub struct Recent {
    /// With none, nothing is remembered.
    pub file: Option<PathBuf>,
}

impl Recent {
    pub fn of_this_user() -> Self {
        let folders = etcetera::choose_base_strategy().ok();
        let folder = folders.map(|it| it.state_dir().unwrap_or(it.cache_dir()));
        let file = folder.map(|it| it.join("shadewright").join("recent.txt"));
        Self { file }
    }

    /// Those that are there now. One on a drive that is unplugged stays in the file.
    pub fn inputs(&self) -> Result<Vec<PathBuf>, Error> {
        let all = Vec::from_iter(self.read()?.lines().map(PathBuf::from));
        Ok(Vec::from_iter(all.into_iter().filter(|it| is_there(it))))
    }

    /// A built-in effect is not added, since the gallery has those.
    pub fn add(&self, input: &Path) -> Result<(), Error> {
        let (Some(file), true) = (&self.file, is_there(input)) else {
            return Ok(());
        };
        let address = Address::parse(input);
        let whole = Address {
            file: tidy(&std::path::absolute(&address.file).map_err(failure)?),
            ..address
        };
        let (newest, known) = (whole.to_string(), self.read()?);
        let older = known.lines().filter(|&line| line != newest);
        let lines = [&*newest].into_iter().chain(older).take(MOST);
        let text = Vec::from_iter(lines).join("\n");
        make_folder(file.parent().unwrap_or(file)).map_err(failure)?;
        replace_file(file, text.as_bytes()).map_err(failure)
    }

    fn read(&self) -> Result<String, Error> {
        let Some(file) = &self.file else {
            return Ok(String::new());
        };
        match std::fs::read(file) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into()),
            Err(cause) if cause.kind() == NotFound => Ok(String::new()),
            Err(cause) => Err(failure(format!("cannot read {}: {cause}", file.display()))),
        }
    }
}

fn is_there(input: &Path) -> bool {
    Address::parse(input).file.exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_ten_that_still_exist_are_listed_once_each() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let recent = Recent {
            file: Some(path("state/recent.txt")),
        };
        for number in (0..12).chain([5]) {
            std::fs::write(path(&format!("{number}.lua")), "").unwrap();
            recent.add(&path(&format!("./{number}.lua:3"))).unwrap();
        }
        recent.add("lantern".as_ref()).unwrap();
        std::fs::remove_file(path("9.lua")).unwrap();
        let expected = [5, 11, 10, 8, 7, 6, 4, 3, 2].map(|it| path(&format!("{it}.lua:3")));
        assert_eq!(recent.inputs().unwrap(), expected);
    }
}
