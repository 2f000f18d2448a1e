//! Telling our own render of an input from any other PNG.
//!
//! The mark is a last chunk that holds a hash of the input's name and of every byte before it. So
//! it names no path, and it does not hold once the file is edited, even by a program that copies it.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use twox_hash::XxHash64;

use crate::pending::PendingFile;

/// By the case of its letters it is ancillary, private, and not to be copied by editors.
const CHUNK: &[u8; 4] = b"swRN";
const END: &[u8; 12] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// The mark's chunk, and the end.
const TAIL_BYTES: u64 = 32;

/// Stands for one input.
#[derive(Clone, Copy, Debug)]
pub struct Provenance(u64);

impl Provenance {
    /// For the input of that name, which should be the same on every machine.
    pub fn of(input: &str) -> Self {
        Self(XxHash64::oneshot(0, input.as_bytes()))
    }

    /// Whether that file is just as it was written with this mark.
    pub fn is_on(self, path: &Path) -> bool {
        let ends_with_it = |mut file: File| {
            let body = file.metadata()?.len().saturating_sub(TAIL_BYTES);
            let (expected, mut found) = (self.tail((&file).take(body))?, Vec::new());
            file.read_to_end(&mut found).map(|_| found == expected)
        };
        File::open(path).and_then(ends_with_it).unwrap_or(false)
    }

    /// Adds it to a finished PNG.
    pub(crate) fn put_on(self, png: &mut PendingFile) -> io::Result<()> {
        let body = png.seek(SeekFrom::End(-(END.len() as i64)))?;
        png.write_all(&self.tail(File::open(png.temporary_path())?.take(body))?)
    }

    fn tail(self, mut body: impl Read) -> io::Result<Vec<u8>> {
        let (mut hash, mut buffer) = (XxHash64::with_seed(self.0), vec![0; 1 << 16]);
        while let count @ 1.. = body.read(&mut buffer)? {
            hash.write(&buffer[..count]);
        }
        let chunk = [&CHUNK[..], &hash.finish().to_be_bytes()].concat();
        let check = crc32fast::hash(&chunk).to_be_bytes();
        Ok([&8u32.to_be_bytes(), &chunk[..], &check, END].concat())
    }
}
