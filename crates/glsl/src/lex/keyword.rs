//! The words that each version of GLSL uses or reserves.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Version;
use crate::profile::Since;
use crate::tree::{Dimension, Interpolation, Precision, Sampler, Scalar, Shape, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Type(Type),
    Bool(bool),
    Precision(Precision),
    Interpolation(Interpolation),
    DefaultPrecision,
    Const,
    Uniform,
    Attribute,
    Varying,
    In,
    Out,
    InOut,
    Centroid,
    Invariant,
    Layout,
    Struct,
    If,
    Else,
    For,
    While,
    Do,
    Switch,
    Case,
    Default,
    Break,
    Continue,
    Return,
    Discard,
}

/// A word that is special in some version.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    /// `None` if it is only ever reserved.
    pub keyword: Option<Keyword>,
    /// Where it works as a keyword.
    pub since: Since,
    /// Where it cannot be a name.
    reserved: Since,
    /// Where it is free again.
    released: Since,
}

static WORDS: LazyLock<FxHashMap<String, Word>> = LazyLock::new(all_words);

impl Word {
    pub fn find(text: &str) -> Option<Self> {
        WORDS.get(text).copied()
    }

    /// The same sampler, with layers.
    pub fn arrayed(mut self) -> Self {
        if let Some(Keyword::Type(Type::Sampler(sampler))) = &mut self.keyword {
            sampler.arrayed = true;
        }
        self
    }

    /// Whether every version has it as a keyword, so that it is never a name.
    pub fn is_always_keyword(self) -> bool {
        self.since == Since::ALWAYS
            && !matches!(self.keyword, Some(Keyword::Attribute | Keyword::Varying))
    }

    pub fn is_reserved_in(self, version: Version) -> bool {
        self.since.holds(version) || self.reserved.holds(version) && !self.released.holds(version)
    }

    pub fn keywords<'a>() -> impl Iterator<Item = (&'a str, Keyword)> {
        WORDS
            .iter()
            .filter_map(|(text, word)| Some((text.as_str(), word.keyword?)))
    }
}

#[rustfmt::skip]
const KEYWORDS: &[(&str, Keyword, Since)] = &[
    ("void", Keyword::Type(Type::Void), Since::ALWAYS),
    ("true", Keyword::Bool(true), Since::ALWAYS),
    ("false", Keyword::Bool(false), Since::ALWAYS),
    ("const", Keyword::Const, Since::ALWAYS),
    ("uniform", Keyword::Uniform, Since::ALWAYS),
    ("attribute", Keyword::Attribute, Since::ALWAYS),
    ("varying", Keyword::Varying, Since::ALWAYS),
    ("in", Keyword::In, Since::ALWAYS),
    ("out", Keyword::Out, Since::ALWAYS),
    ("inout", Keyword::InOut, Since::ALWAYS),
    ("struct", Keyword::Struct, Since::ALWAYS),
    ("if", Keyword::If, Since::ALWAYS),
    ("else", Keyword::Else, Since::ALWAYS),
    ("for", Keyword::For, Since::ALWAYS),
    ("while", Keyword::While, Since::ALWAYS),
    ("do", Keyword::Do, Since::ALWAYS),
    ("break", Keyword::Break, Since::ALWAYS),
    ("continue", Keyword::Continue, Since::ALWAYS),
    ("return", Keyword::Return, Since::ALWAYS),
    ("discard", Keyword::Discard, Since::ALWAYS),
    ("switch", Keyword::Switch, Since::MODERN),
    ("case", Keyword::Case, Since::MODERN),
    ("default", Keyword::Default, Since::MODERN),
    ("lowp", Keyword::Precision(Precision::Low), Since::both(100, 130)),
    ("mediump", Keyword::Precision(Precision::Medium), Since::both(100, 130)),
    ("highp", Keyword::Precision(Precision::High), Since::both(100, 130)),
    ("precision", Keyword::DefaultPrecision, Since::both(100, 130)),
    ("invariant", Keyword::Invariant, Since::both(100, 120)),
    ("centroid", Keyword::Centroid, Since::both(300, 120)),
    ("layout", Keyword::Layout, Since::both(300, 140)),
    ("smooth", Keyword::Interpolation(Interpolation::Smooth), Since::MODERN),
    ("flat", Keyword::Interpolation(Interpolation::Flat), Since::MODERN),
    ("noperspective", Keyword::Interpolation(Interpolation::NoPerspective), Since::desktop(130)),
];

const RESERVED: &[(Since, &str)] = &[
    (
        Since::ALWAYS,
        "asm cast class default double dvec2 dvec3 dvec4 enum extern external fixed fvec2 fvec3 fvec4 \
         goto half hvec2 hvec3 hvec4 inline input interface long namespace noinline output packed \
         public sampler1D sampler1DShadow sampler2DRect sampler2DRectShadow sampler2DShadow \
         sampler3D sampler3DRect short sizeof static switch template this typedef union unsigned \
         using volatile",
    ),
    (Since::both(100, 120), "highp lowp mediump precision"),
    (Since::both(100, 130), "flat superp"),
    (
        Since::MODERN,
        "active common filter noperspective partition iimage1D iimage1DArray iimage2D iimage2DArray \
         iimage3D iimageBuffer iimageCube image1D image1DArray image2D image2DArray image3D \
         imageBuffer imageCube uimage1D uimage1DArray uimage2D uimage2DArray uimage3D uimageBuffer \
         uimageCube isampler1D isampler1DArray sampler1DArray sampler1DArrayShadow usampler1D \
         usampler1DArray",
    ),
    (
        Since::both(300, 140),
        "isampler2DRect usampler2DRect isamplerBuffer samplerBuffer usamplerBuffer",
    ),
    (
        Since::both(300, 150),
        "isampler2DMS isampler2DMSArray sampler2DMS sampler2DMSArray usampler2DMS usampler2DMSArray",
    ),
    (
        Since::es(300),
        "atomic_uint coherent patch readonly resource restrict sample subroutine writeonly",
    ),
];

pub(crate) fn samplers() -> impl Iterator<Item = (Sampler, Since)> {
    use Dimension::*;
    let layouts = [
        (D1, false),
        (D2, false),
        (D3, false),
        (Cube, false),
        (Rect, false),
        (D1, true),
        (D2, true),
    ];
    let results = [
        (Scalar::Float, false),
        (Scalar::Int, false),
        (Scalar::Uint, false),
        (Scalar::Float, true),
    ];
    let all = layouts.into_iter().flat_map(move |(dimension, arrayed)| {
        results.map(|(scalar, shadow)| Sampler {
            scalar,
            dimension,
            arrayed,
            shadow,
        })
    });
    all.filter(|sampler| !(sampler.shadow && sampler.dimension == D3))
        .map(|sampler| {
            let old = sampler.scalar == Scalar::Float
                && !sampler.arrayed
                && !(sampler.shadow && sampler.dimension == Cube);
            let desktop = if old { 110 } else { 130 };
            let since = match sampler.dimension {
                Rect => Since::desktop(if old { 110 } else { 140 }),
                D1 => Since::desktop(desktop),
                D2 | Cube if old && !sampler.shadow => Since::ALWAYS,
                _ => Since::both(300, desktop),
            };
            (sampler, since)
        })
}

fn all_words() -> FxHashMap<String, Word> {
    const PLAIN: Word = Word {
        keyword: None,
        since: Since::NEVER,
        reserved: Since::NEVER,
        released: Since::NEVER,
    };
    let mut words = FxHashMap::default();
    let mut add = |text: String, keyword, since| {
        words.insert(
            text,
            Word {
                keyword: Some(keyword),
                since,
                ..PLAIN
            },
        )
    };
    for &(text, keyword, since) in KEYWORDS {
        add(text.to_owned(), keyword, since);
    }
    for shape in Shape::all() {
        let keyword = Keyword::Type(Type::Numeric(shape));
        add(
            shape.to_string(),
            keyword,
            if shape.scalar == Scalar::Uint {
                Since::MODERN
            } else {
                Since::ALWAYS
            },
        );
        if shape.is_matrix() {
            add(
                format!("mat{}x{}", shape.columns, shape.rows),
                keyword,
                Since::both(300, 120),
            );
        }
    }
    for (sampler, since) in samplers() {
        add(
            sampler.to_string(),
            Keyword::Type(Type::Sampler(sampler)),
            since,
        );
    }
    for &(since, list) in RESERVED {
        for text in list.split_whitespace() {
            let word = words.entry(text.to_owned()).or_insert(PLAIN);
            word.reserved = since;
            if text == "packed" {
                word.released = Since::both(300, 140);
            }
        }
    }
    words
}
