//! Reading a `.love` as the folder that it was packed from.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use shadewright_source::{Entry, Files, tidy};
use zip::ZipArchive;

const MOST_BYTES: u64 = 2 << 30;
const MOST_ENTRIES: usize = 200_000;
/// Of the folders above one file.
const MOST_DEPTH: usize = 64;
/// What any archive may unpack to, and how many times its own size it may add to that.
const FREE_BYTES: u64 = 64 << 20;
const MOST_GROWTH: u64 = 50;

/// Files among which each `.love` is also a folder. Nothing is unpacked but into memory.
pub struct Archives<F> {
    files: F,
    opened: Mutex<HashMap<PathBuf, (Stamp, Arc<Archive>)>>,
}

/// What changes when a file on the disk is built again.
type Stamp = Option<(u64, Option<SystemTime>)>;

struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each file's index.
    files: HashMap<PathBuf, usize>,
    /// The names in each folder.
    folders: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

pub(crate) fn is_archive(path: &Path) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("love"))
}

fn refuse(cause: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause.into())
}

impl Archive {
    fn read(file: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        let length = file.take(MOST_BYTES).read_to_end(&mut bytes)? as u64;
        if length == MOST_BYTES {
            return Err(refuse("it is larger than the limit of 2 GiB"));
        }
        let zip = ZipArchive::new(Cursor::new(Arc::from(bytes)))
            .map_err(|cause| refuse(format!("it is not a whole zip file ({cause})")))?;
        let most = u128::from(FREE_BYTES + MOST_GROWTH * length);
        let mut unpacked = 0;
        let (mut files, mut folders) = (HashMap::new(), HashMap::<_, BTreeSet<_>>::new());
        folders.entry(PathBuf::new()).or_default();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            unpacked += u128::from(entry.size());
            let name = entry.name()?.replace('\\', "/");
            let parts = Vec::from_iter(name.split('/').filter(|it| !matches!(*it, "" | ".")));
            if unpacked > most || index == MOST_ENTRIES || parts.len() > MOST_DEPTH {
                return Err(refuse("it unpacks to far more than a game of its size"));
            }
            // LÖVE cannot reach such a name either.
            if name.ends_with('/') || parts.contains(&"..") || name.contains(':') {
                continue;
            }
            let mut path = PathBuf::new();
            for part in parts {
                folders.entry(path.clone()).or_default().insert(part.into());
                path.push(part);
            }
            files.insert(path, index);
        }
        folders.retain(|path, _| !files.contains_key(path));
        Ok(Self {
            zip,
            files,
            folders,
        })
    }

    fn unpack(&self, path: &Path) -> io::Result<Vec<u8>> {
        let index = *self.files.get(path).ok_or(ErrorKind::NotFound)?;
        let (mut zip, mut bytes) = (self.zip.clone(), Vec::new());
        let file = zip.by_index(index)?;
        // Only the size that it claims was held to the limit.
        let size = file.size();
        if file.take(size + 1).read_to_end(&mut bytes)? as u64 > size {
            return Err(refuse("it is larger than its archive says"));
        }
        Ok(bytes)
    }
}

impl<F: Files> Archives<F> {
    /// Over those files.
    pub fn over(files: F) -> Self {
        let opened = Mutex::default();
        Self { files, opened }
    }

    /// The archive that a path is or leads into, and the rest of the path.
    fn split(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        path.ancestors().find(|it| is_archive(it))?;
        let path = tidy(path);
        let is_packed = |it: &&Path| is_archive(it) && self.files.entry(it) == Entry::File;
        let archive = path.ancestors().filter(is_packed).last()?;
        Some((archive.into(), path.strip_prefix(archive).ok()?.into()))
    }

    fn archive(&self, path: &Path) -> io::Result<Arc<Archive>> {
        // Opened each time, for the sake of files that note what is read.
        let file = self.files.open(path)?;
        let stamp = (path.metadata().ok()).map(|it| (it.len(), it.modified().ok()));
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, archive)) = opened.get(path).filter(|it| it.0 == stamp) {
            return Ok(archive.clone());
        }
        let archive = Arc::new(Archive::read(file)?);
        opened.insert(path.into(), (stamp, archive.clone()));
        Ok(archive)
    }

    fn inside(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        self.split(path).filter(|it| it.1 != Path::new(""))
    }
}

impl<F: Files> Files for Archives<F> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.inside(path) {
            Some((archive, rest)) => Ok(Box::new(Cursor::new(
                self.archive(&archive)?.unpack(&rest)?,
            ))),
            None => self.files.open(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some((archive, rest)) = self.split(folder) else {
            return self.files.list(folder);
        };
        let archive = self.archive(&archive)?;
        let names = archive.folders.get(&rest).ok_or(ErrorKind::NotFound)?;
        Ok(names.iter().map(|name| folder.join(name)).collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        match self.inside(path) {
            Some((archive, rest)) => self.files.real_path(&archive).join(rest),
            None => self.files.real_path(path),
        }
    }

    fn entry(&self, path: &Path) -> Entry {
        let Some((archive, rest)) = self.inside(path) else {
            return self.files.entry(path);
        };
        match self.archive(&archive) {
            Ok(archive) if archive.folders.contains_key(&rest) => Entry::Folder,
            Ok(archive) if archive.files.contains_key(&rest) => Entry::File,
            _ => Entry::Other,
        }
    }
}
