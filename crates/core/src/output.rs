//! Where a render goes, and what it may replace there.

use std::path::{Path, PathBuf, absolute};

use shadewright_export::{Destination, Guard, Provenance};
use shadewright_project::Address;

use crate::Error;

/// The file for a render, as `shadewright render` chooses it.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// Only a file of the default name is marked, so that no other's bytes depend on a name.
    mark: Option<Provenance>,
    is_named: bool,
}

impl OutputFile {
    /// The file that is `named`. With none it is `STEM.png` in the current folder, where only an
    /// earlier render of `input` is replaced, and not one that has been edited since.
    pub fn for_input(input: &Path, named: Option<&Path>) -> Self {
        // Resolving is what gives `.` and `..` a name.
        let real = resolved(input);
        let file = Address::parse(input).file;
        let stem = match real.is_dir() {
            true => real.file_name(),
            false => file.file_stem(),
        };
        let mut usual = stem.unwrap_or("out".as_ref()).to_owned();
        usual.push(".png");
        let path = named.map_or(PathBuf::from(&usual), PathBuf::from);
        let is_usual = absolute(&path).ok() == absolute(usual).ok();
        Self {
            path,
            mark: is_usual.then(|| Provenance::of(&from_current_folder(&real))),
            is_named: named.is_some(),
        }
    }

    pub(crate) fn named(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            mark: None,
            is_named: true,
        }
    }

    /// Its name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_page(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
    }

    /// Whether its name is that of one picture, and not of an animation or of numbered frames.
    pub fn is_still(&self) -> bool {
        self.destination(false).is_ok_and(|it| !it.is_animation())
    }

    pub(crate) fn destination(&self, many_frames: bool) -> Result<Destination, Error> {
        if self.is_page() {
            return Err(Error::usage(
                "a page plays a scene, and cannot hold one picture: write a .png",
            ));
        }
        let destination = Destination::new(&self.path, many_frames).map_err(Error::output)?;
        Ok(destination.with_mark(self.mark))
    }

    pub(crate) fn guard(&self, inputs: &[PathBuf]) -> Guard {
        match self.mark.filter(|_| !self.is_named) {
            None => Guard::sparing(inputs),
            Some(mark) => Guard::sparing(inputs).replacing_only(
                move |path| mark.is_on(path),
                "it exists, and is not an unchanged render of this input; name a file with -o, \
                 which may be this one",
            ),
        }
    }
}

/// As far as it exists: `main.lua:12` and `lantern` are not files.
fn resolved(input: &Path) -> PathBuf {
    let input = Path::new(".").join(input);
    let real = |part: &Path| {
        Some(
            part.canonicalize()
                .ok()?
                .join(input.strip_prefix(part).ok()?),
        )
    };
    input.ancestors().find_map(real).unwrap_or(input.clone())
}

/// The same wherever a project is kept, and on any system.
fn from_current_folder(path: &Path) -> String {
    let here = resolved(Path::new(""));
    // The folder itself has one name from inside and from beside it.
    let here = here.parent().filter(|_| here == path).unwrap_or(&here);
    let shared = here.iter().zip(path).take_while(|(a, b)| a == b).count();
    let up = here.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    Vec::from_iter(up.chain(down)).join("/")
}
