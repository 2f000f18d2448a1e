//! Files with edits that have not been saved.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use shadewright_source::{Files, SourceFile};

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Bytes of a text, and what to put there.
pub(super) type Replacement = (Range<usize>, String);

/// A tree of files, some of which have new contents.
#[derive(Clone)]
pub struct Drafts<'a> {
    saved: &'a dyn Files,
    changed: BTreeMap<PathBuf, Vec<u8>>,
}

impl Files for Drafts<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.changed.get(path) {
            Some(bytes) => Ok(Box::new(bytes.as_slice())),
            None => self.saved.open(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.saved.list(folder)
    }
}

impl<'a> Drafts<'a> {
    /// With nothing changed yet.
    pub fn new(saved: &'a dyn Files) -> Self {
        Self {
            saved,
            changed: BTreeMap::new(),
        }
    }

    /// Each changed file, with all its bytes.
    pub fn into_changed(self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.changed
    }

    /// Replaces parts of a text, which are in order and apart. Every other byte of its file stays.
    pub(super) fn edit(&mut self, source: &SourceFile, edits: &[Replacement]) -> Option<()> {
        let (path, text) = (Path::new(source.name()), source.text());
        let (bytes, encoding, start) = stored(self, source)?;
        let (mut edited, mut done) = (Vec::new(), 0);
        for (range, new) in edits {
            let [from, to] = [range.start, range.end]
                .map(|offset| start + encoded_length(encoding, &bytes[start..], &text[..offset]));
            edited.extend(bytes.get(done..from)?);
            edited.extend(encode(encoding, &with_line_ends_of(text, range.start, new)));
            done = to;
        }
        edited.extend(bytes.get(done..)?);
        self.changed.insert(path.into(), edited);
        Some(())
    }
}

/// The bytes of a text's file, their encoding and where the text starts in them. `None` if the text
/// is not what that file holds, as a string with escapes is not.
pub(super) fn stored(
    files: &dyn Files,
    source: &SourceFile,
) -> Option<(Vec<u8>, &'static Encoding, usize)> {
    let (mut bytes, text) = (Vec::new(), source.text());
    files
        .open(Path::new(source.name()))
        .ok()?
        .read_to_end(&mut bytes)
        .ok()?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let start = if text.starts_with(BYTE_ORDER_MARK) {
        0
    } else {
        mark
    };
    let is_same = encoding.decode_without_bom_handling(&bytes[start..]).0 == text;
    is_same.then_some((bytes, encoding, start))
}

/// How many of the first `bytes` were decoded as `text`.
fn encoded_length(encoding: &'static Encoding, bytes: &[u8], text: &str) -> usize {
    if encoding != UTF_8 {
        return 2 * text.encode_utf16().count();
    }
    // A comment in another code page has a replacement character for each malformed run.
    let (mut left, mut length) = (text.len(), 0);
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid().len();
        if left <= valid {
            break;
        }
        left = left.saturating_sub(valid + char::REPLACEMENT_CHARACTER.len_utf8());
        length += valid + chunk.invalid().len();
    }
    length + left
}

fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_8 => text.into(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// New lines end as the line that they are put in does.
fn with_line_ends_of(text: &str, at: usize, new: &str) -> String {
    let next = text[at..].find(['\r', '\n']).map(|gap| at + gap);
    let rest = next
        .or(text.find(['\r', '\n']))
        .map_or("", |end| &text[end..]);
    let ending = ["\r\n", "\r"]
        .into_iter()
        .find(|each| rest.starts_with(each));
    let plain = new.replace("\r\n", "\n").replace('\r', "\n");
    plain.replace('\n', ending.unwrap_or("\n"))
}
