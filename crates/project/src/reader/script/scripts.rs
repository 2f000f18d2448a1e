//! A game's scripts. Each is parsed only once a name leads to it, so a large game costs little more
//! than reading its files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use shadewright_source::{Error, Files, SourceFile, read_text};

use super::tree::Script;

/// How a word stands in a text, as far as its neighbours show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mention {
    Called = 1,
    Assigned,
    /// As a function, a macro or an enum.
    Declared,
}

pub(crate) struct Source {
    pub file: SourceFile,
    /// A Bloom filter of its words' mentions.
    marks: Vec<u64>,
    parsed: OnceLock<Script>,
}

#[derive(Clone)]
pub(crate) struct Scripts {
    all: Vec<Arc<Source>>,
    /// Why each of the others could not be read.
    pub unread: Vec<Error>,
    lower: fn(SourceFile) -> Script,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Two places in a filter of that many words.
fn bits(word: &[u8], mention: Mention, words: usize) -> [(usize, u64); 2] {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = word.iter().fold((mention as u64) << 8, mix);
    let hash = mix(hash ^ (hash >> 32), &0);
    [hash >> 40, (hash >> 16) & 0xff_ffff].map(|it| ((it >> 6) as usize % words, 1 << (it & 63)))
}

impl Source {
    fn new(file: SourceFile) -> Self {
        let text = file.text().as_bytes();
        let mut marks = vec![0; text.len() / 32 + 4];
        let mut mark = |word: &[u8], mention| {
            for (at, bit) in bits(word, mention, marks.len()) {
                marks[at] |= bit;
            }
        };
        // An old script of GML is a function of its file's name.
        let stem = Path::new(file.name()).file_stem().unwrap_or_default();
        mark(stem.as_encoded_bytes(), Mention::Declared);
        let (mut at, mut is_declaring, mut before) = (0, false, &text[..0]);
        while at < text.len() {
            let start = at;
            while at < text.len() && is_word(text[at]) {
                at += 1;
            }
            if at == start {
                is_declaring &= !matches!(text[at], b'(' | b'\n' | b'\r' | b'{');
                at += 1;
                continue;
            }
            let (word, rest) = (&text[start..at], text[at..].trim_ascii_start());
            if is_declaring {
                mark(word, Mention::Declared);
            }
            let is_assigned = match rest {
                [b'=', b'=', ..] => false,
                [b'=' | b'[' | b',' | b':', ..] | [b'"' | b'\'', b']', ..] => true,
                [
                    b'+' | b'-' | b'*' | b'/' | b'%' | b'?',
                    b'=' | b'+' | b'-' | b'?',
                    ..,
                ] => true,
                [b'|' | b'&' | b'^', b'=', ..]
                | [b'<', b'<', b'=', ..]
                | [b'>', b'>', b'=', ..] => true,
                _ => is_declaring,
            };
            if is_assigned {
                mark(word, Mention::Assigned);
            }
            let is_called = match rest {
                [b'(' | b'{' | b'"' | b'\'', ..] | [b'[', b'[' | b'=', ..] => true,
                // As in `pcall(shader.send, ...)`.
                [b',', ..] => text[..start].ends_with(b".") || before.ends_with(b"call"),
                _ => false,
            };
            if is_called {
                mark(word, Mention::Called);
            }
            is_declaring |= matches!(word, b"function" | b"macro" | b"enum" | b"globalvar");
            before = word;
        }
        let parsed = OnceLock::new();
        Self {
            file,
            marks,
            parsed,
        }
    }

    pub fn path(&self) -> &Path {
        self.file.name().as_ref()
    }

    /// It may say so of a word that it has only in a comment.
    pub fn mentions(&self, word: &str, mention: Mention) -> bool {
        let bits = bits(word.as_bytes(), mention, self.marks.len());
        bits.iter().all(|&(at, bit)| self.marks[at] & bit != 0)
    }
}

impl Scripts {
    pub fn read(files: &dyn Files, paths: &[PathBuf], lower: fn(SourceFile) -> Script) -> Self {
        let (all, unread) = (Vec::new(), Vec::new());
        let mut scripts = Self { all, unread, lower };
        scripts.add(files, paths);
        scripts
    }

    pub fn add(&mut self, files: &dyn Files, paths: &[PathBuf]) {
        let Self { all, unread, .. } = self;
        for path in paths {
            match read_text(files, path) {
                Ok(text) => {
                    all.push(Source::new(SourceFile::user(path.to_string_lossy(), text)).into())
                }
                Err(error) => unread.push(error),
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Source> {
        self.all.iter().map(|it| &**it)
    }

    /// With one script as it is now, if a repair has changed it since it was read.
    pub fn refreshed(&self, files: &dyn Files, path: &Path) -> Option<Self> {
        let at = self.all().position(|it| it.path() == path)?;
        let (old, text) = (&self.all[at].file, read_text(files, path).ok()?);
        (old.text() != text).then(|| {
            let mut scripts = self.clone();
            scripts.all[at] = Source::new(SourceFile::user(old.name(), text)).into();
            scripts
        })
    }

    pub fn parsed<'a>(&self, source: &'a Source) -> &'a Script {
        (source.parsed).get_or_init(|| (self.lower)(source.file.clone()))
    }

    pub fn mentioning(&self, word: &str, mention: Mention) -> Vec<&Source> {
        Vec::from_iter(self.all().filter(|it| it.mentions(word, mention)))
    }
}
