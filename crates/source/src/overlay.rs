//! Files in memory, alone or in front of others.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::{Entry, Files, SourceFile, tidy};

/// Files in memory. [`Overlay::over`] puts them in front of others, as unsaved edits.
#[derive(Clone, Default)]
pub struct Overlay<'a> {
    beneath: Option<&'a dyn Files>,
    /// By real path: the path as it was first given, and the bytes.
    own: BTreeMap<PathBuf, (PathBuf, Arc<[u8]>)>,
}

impl<'a> Overlay<'a> {
    /// Those files, with nothing changed yet.
    pub fn over(beneath: &'a dyn Files) -> Self {
        Self {
            beneath: Some(beneath),
            own: BTreeMap::new(),
        }
    }

    /// Adds a file, or hides the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        let (path, bytes) = (path.as_ref(), bytes.into().into());
        let entry = self.own.entry(self.real_path(path));
        entry.or_insert_with(|| (path.into(), Arc::default())).1 = bytes;
    }

    /// Shows what is beneath that path again.
    pub fn remove(&mut self, path: impl AsRef<Path>) {
        self.own.remove(&self.real_path(path.as_ref()));
    }

    /// The files that it holds itself.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.own.values().map(|(path, bytes)| (&**path, &**bytes))
    }

    /// Replaces parts of a text, which are in order and apart. Every other byte of its file stays,
    /// and so do its encoding and line ends. `None` if the text is not what that file holds.
    pub fn edit(&mut self, source: &SourceFile, edits: &[(Range<usize>, String)]) -> Option<()> {
        let text = source.text();
        let (bytes, encoding, start) = stored(self, source)?;
        let (mark, mut rest) = bytes.split_at(start);
        let (mut edited, mut done) = (mark.to_vec(), 0);
        for (range, new) in edits {
            let mut take = |text| rest.split_off(..encoded_length(encoding, rest, text));
            edited.extend(take(text.get(done..range.start)?)?);
            take(text.get(range.clone())?)?;
            edited.extend(encode(encoding, &with_line_ends_of(text, range.start, new)));
            done = range.end;
        }
        edited.extend(rest);
        self.insert(source.name(), edited);
        Some(())
    }
}

impl Files for Overlay<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.own.get(&self.real_path(path)) {
            Some((_, bytes)) => Ok(Box::new(&**bytes)),
            None => self.beneath.ok_or(io::ErrorKind::NotFound)?.open(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let real = self.real_path(folder);
        let inside = self.own.range(real.clone()..);
        let inside = inside.map_while(|(path, _)| path.strip_prefix(&real).ok());
        let mut all: BTreeSet<_> = inside
            .filter_map(|rest| Some(folder.join(rest.iter().next()?)))
            .collect();
        let missing = || Err(io::ErrorKind::NotFound.into());
        match (self.beneath).map_or_else(missing, |files| files.list(folder)) {
            Ok(others) => all.extend(others),
            Err(error) if all.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(all.into_iter().collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        (self.beneath).map_or_else(|| tidy(path), |files| files.real_path(path))
    }

    fn entry(&self, path: &Path) -> Entry {
        let real = self.real_path(path);
        let next = self.own.range(real.clone()..).next();
        match (next, self.beneath.map(|files| files.entry(path))) {
            (Some((own, _)), _) if *own == real => Entry::File,
            (_, Some(Entry::LinkToFolder)) => Entry::LinkToFolder,
            (Some((own, _)), _) if own.starts_with(&real) => Entry::Folder,
            (_, beneath) => beneath.unwrap_or(Entry::Other),
        }
    }
}

impl std::fmt::Debug for Overlay<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.own.keys()).finish()
    }
}

impl SourceFile {
    /// Whether its file holds this very text, as it does not for a string with escapes.
    pub fn is_editable(&self, files: &dyn Files) -> bool {
        stored(files, self).is_some()
    }
}

/// The bytes of a text's file, their encoding and where the text starts in them.
fn stored(files: &dyn Files, source: &SourceFile) -> Option<(Vec<u8>, &'static Encoding, usize)> {
    let (mut bytes, text) = (Vec::new(), source.text());
    let mut file = files.open(Path::new(source.name())).ok()?;
    file.read_to_end(&mut bytes).ok()?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let start = if text.starts_with('\u{feff}') {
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
    // A comment in another code page has a replacement character for each malformed run, which
    // is never longer than the character. One more byte shows where the last run ends.
    let (mut left, mut length) = (text.len(), 0);
    for chunk in bytes[..bytes.len().min(left + 1)].utf8_chunks() {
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
    if !new.contains(['\r', '\n']) {
        return new.into();
    }
    let next = text[at..].find(['\r', '\n']).map(|gap| at + gap);
    let end = next.or_else(|| text.find(['\r', '\n']));
    let rest = end.map_or("", |end| &text[end..]);
    let ending = ["\r\n", "\r"]
        .into_iter()
        .find(|each| rest.starts_with(each));
    let plain = new.replace("\r\n", "\n").replace('\r', "\n");
    plain.replace('\n', ending.unwrap_or("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read_text;

    #[test]
    fn paths_imply_folders_and_may_be_spelled_in_several_ways() {
        let mut files = Overlay::default();
        files.insert("game/shaders/a.glsl", "a");
        files.insert("./game/main.lua", "main");
        files.insert("game2/b.glsl", "b");
        let listed = files.list("game".as_ref()).unwrap();
        assert_eq!(listed, ["game/main.lua", "game/shaders"].map(Path::new));
        assert_eq!(files.list("".as_ref()).unwrap().len(), 2);
        assert!(files.list("game/main.lua".as_ref()).is_err());
        let text = read_text(&files, "game/shaders/../main.lua".as_ref());
        assert_eq!(text.unwrap(), "main");
    }

    #[test]
    fn an_edit_keeps_bytes_of_another_code_page_and_hides_the_saved_file() {
        let mut saved = Overlay::default();
        saved.insert("a", b"1 /* \xe9\xf0\x9f */ 2\r\n\xe9 3");
        let text = read_text(&saved, "a".as_ref()).unwrap();
        let at = |digit| text.find(digit).map(|at| at..at + 1).unwrap();
        let edits = [(at('2'), "x\ny".into()), (at('3'), "z".into())];
        let (mut files, source) = (Overlay::over(&saved), SourceFile::user("a", &*text));
        files.edit(&source, &edits).unwrap();
        let (_, bytes) = files.iter().next().unwrap();
        assert_eq!(bytes, b"1 /* \xe9\xf0\x9f */ x\r\ny\r\n\xe9 z");
        assert!(source.is_editable(&saved) && !source.is_editable(&files));
    }
}
