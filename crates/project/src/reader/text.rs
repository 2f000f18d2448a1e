//! A script's strings, joined into a shader's text without losing where they were spelled.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::rc::Rc;

use shadewright_glsl::identifiers;
use shadewright_source::{Origin, SOURCE_BYTES, SourceFile, tidy};

use super::host::Host;

/// What a piece counts for besides its bytes, so that joining empty strings is bounded too.
const PIECE_COST: usize = 64;
const ENTRY_POINTS: &str =
    "main mainImage mainUv mainSupport effect effects position pixelmain vertexmain";

/// One string, or one run of a template.
pub(super) struct Piece {
    pub text: String,
    /// `None` if it was computed.
    pub spelling: Option<Spelling>,
    /// The piece that it was cut from, and at which byte.
    cut: Option<(Rc<Piece>, usize)>,
}

impl Piece {
    /// The piece that was spelled, and where this one starts in it.
    fn whole(self: &Rc<Self>) -> (&Rc<Self>, usize) {
        self.cut.as_ref().map_or((self, 0), |it| (&it.0, it.1))
    }
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[derive(Clone)]
pub(super) struct Spelling {
    /// Its code is what stands between the quotes.
    pub file: SourceFile,
    pub lines: RangeInclusive<u32>,
    /// Whether it has no escapes, so that the file's own bytes can be compiled and repaired.
    is_verbatim: bool,
    /// Whether it defines a function that an engine calls.
    pub has_entry_point: bool,
}

/// A string's value, as far as it is known.
#[derive(Clone, Default)]
pub(super) struct Text {
    pub pieces: Vec<Rc<Piece>>,
    /// Whether some of it is known only while the game runs.
    pub has_gap: bool,
    size: usize,
}

impl Text {
    pub fn unknown() -> Self {
        Self {
            has_gap: true,
            ..Self::default()
        }
    }

    pub fn computed(text: String) -> Self {
        Self::of(Rc::new(Piece {
            text,
            spelling: None,
            cut: None,
        }))
    }

    /// The string at those bytes, whose escapes give `unescaped` if it has any.
    pub fn spelled(host: &Host, inside: Range<usize>, unescaped: Option<String>) -> Self {
        let file = host.file.clone().within(inside.clone());
        let is_verbatim = unescaped.is_none();
        let text = unescaped.unwrap_or_else(|| file.code().into());
        let spelling = Spelling {
            file,
            lines: host.lines(inside),
            is_verbatim,
            has_entry_point: ENTRY_POINTS.split(' ').any(|name| defines(&text, name)),
        };
        Self::of(Rc::new(Piece {
            text,
            spelling: Some(spelling),
            cut: None,
        }))
    }

    fn of(piece: Rc<Piece>) -> Self {
        Self {
            size: piece.text.len() + PIECE_COST,
            pieces: vec![piece],
            has_gap: false,
        }
    }

    pub fn join(mut self, other: Self) -> Self {
        self.size = self.size.saturating_add(other.size);
        self.has_gap |= other.has_gap;
        if !self.is_too_large() {
            self.pieces.extend(other.pieces);
        }
        self
    }

    /// Whether it is the other with more joined on.
    pub fn extends(&self, other: &Self) -> bool {
        let has = |piece| self.pieces.iter().any(|own| Rc::ptr_eq(own, piece));
        self.size > other.size && other.pieces.first().is_some_and(has)
    }

    /// With another text for the first or for every place where one of its pieces has `old`.
    pub fn replace(&self, old: &str, new: &Self, is_global: bool) -> Self {
        self.replace_word(old, new, is_global, [false; 2])
    }

    /// The same, where `edges` say whether a word must begin or end at each end of `old`.
    pub fn replace_word(&self, old: &str, new: &Self, is_global: bool, edges: [bool; 2]) -> Self {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (mut result, mut is_done) = (Self::default(), false);
        result.has_gap = self.has_gap;
        for piece in &self.pieces {
            let own = &piece.text;
            let is_edge =
                |at: usize| own[..at].ends_with(is_in_word) != own[at..].starts_with(is_in_word);
            let places = own.match_indices(old).map(|it| it.0);
            let places = places
                .filter(|&at| (!edges[0] || is_edge(at)) && (!edges[1] || is_edge(at + old.len())));
            let places = Vec::from_iter(places.take(if is_global { usize::MAX } else { 1 }));
            if is_done || places.is_empty() {
                result = result.join(Self::of(piece.clone()));
                continue;
            }
            let mut spelling = piece.spelling.clone();
            spelling.iter_mut().for_each(|it| it.is_verbatim = false);
            let starts = [0]
                .into_iter()
                .chain(places.iter().map(|at| at + old.len()));
            let runs = starts
                .zip(places.iter().copied().chain([own.len()]))
                .map(|(start, end)| (start, &own[start..end]));
            let (whole, offset) = piece.whole();
            for (at, (start, run)) in runs.enumerate() {
                if at > 0 && !result.is_too_large() {
                    result = result.join(new.clone());
                }
                let (text, spelling) = (run.into(), spelling.take());
                let cut = Some((whole.clone(), offset + start));
                result = result.join(Self::of(Rc::new(Piece {
                    text,
                    spelling,
                    cut,
                })));
            }
            is_done = !is_global;
        }
        result.size = result.size.max(self.size);
        result
    }

    pub fn is_too_large(&self) -> bool {
        self.size > 2 * SOURCE_BYTES
    }

    pub fn is_known(&self) -> bool {
        !self.has_gap && !self.is_too_large()
    }

    pub fn plain(&self) -> Option<String> {
        let texts = self.pieces.iter().map(|piece| piece.text.as_str());
        self.is_known().then(|| texts.collect())
    }

    pub fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        self.pieces
            .iter()
            .filter_map(|piece| piece.spelling.as_ref())
    }

    pub fn entry_points(&self) -> impl Iterator<Item = &Spelling> {
        self.spellings().filter(|spelling| spelling.has_entry_point)
    }

    /// As a shader's text. It is named after the file that has its entry point, and keeps that
    /// file's line numbers as far as its pieces allow.
    pub fn source(&self) -> Option<SourceFile> {
        let home = self.entry_points().chain(self.spellings()).next()?;
        if home.is_verbatim && self.pieces.len() == 1 {
            return Some(home.file.clone());
        }
        let (mut text, mut first_line) = (String::new(), None);
        // The line that `text` ends on, from 0.
        let mut line = 0;
        let (mut origins, mut traced) = (Vec::new(), HashMap::new());
        for piece in &self.pieces {
            if let Some(own) = (piece.spelling)
                .as_ref()
                .filter(|it| it.file.name() == home.file.name())
            {
                let start = *own.lines.start();
                let first = *first_line.get_or_insert(start.saturating_sub(line).max(1));
                if start > first + line && text.ends_with('\n') && !text.ends_with("\\\n") {
                    text.extend((first + line..start).map(|_| '\n'));
                    line = start - first;
                }
            }
            let (more, (whole, offset)) = (with_line_feeds(&piece.text), piece.whole());
            if let Some(spelling) = &whole.spelling {
                let (runs, shortened) = traced.entry(Rc::as_ptr(whole)).or_insert_with(|| {
                    let runs = Origin::trace(&spelling.file, &with_line_feeds(&whole.text));
                    (
                        runs,
                        Vec::from_iter(whole.text.match_indices("\r\n").map(|it| it.0)),
                    )
                });
                let start = offset - shortened.partition_point(|&it| it < offset);
                let later = &runs[runs.partition_point(|it| it.bytes.end <= start)..];
                let moved = |it: &Origin| it.moved(start..start + more.len(), text.len());
                origins.extend(later.iter().map_while(moved));
            }
            line += more.matches('\n').count() as u32;
            text += &more;
        }
        let joined = SourceFile::user(home.file.name(), text).made_from(origins);
        Some(joined.starting_at_line(first_line?))
    }
}

impl Spelling {
    /// What tells it from every other string.
    pub fn key(&self) -> (PathBuf, usize) {
        (tidy(self.file.name().as_ref()), self.start())
    }

    pub fn start(&self) -> usize {
        self.file.code_range().start
    }
}

/// Whether a text has a function of that name which gives nothing or a `vec4`.
pub(super) fn defines(text: &str, function: &str) -> bool {
    let mut before = "";
    text.contains(function)
        && identifiers(text).any(|(at, word)| {
            let result = std::mem::replace(&mut before, word);
            word == function
                && matches!(result, "void" | "vec4")
                && text[at + word.len()..].trim_start().starts_with('(')
        })
}
