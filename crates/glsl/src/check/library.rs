//! The overloads of the built-in functions that take no sampler.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::lex::{Keyword, Word};
use crate::profile::Since;
use crate::tree::{Builtin, SIGNATURES, Shape, Type, TypeId};

pub(crate) struct Overload {
    pub function: Builtin,
    pub since: Since,
    pub result: TypeId,
    pub parameters: Vec<TypeId>,
    /// As the table has it, for messages.
    pub pattern: &'static str,
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    SIGNATURES.iter().map(|row| row.0)
}

pub(crate) fn overloads(name: &str) -> &'static [Overload] {
    static ALL: LazyLock<FxHashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for &(name, function, since, patterns) in SIGNATURES {
            all.entry(name).or_default().extend(
                patterns
                    .iter()
                    .flat_map(|&pattern| expand(function, since, pattern)),
            );
        }
        all
    });
    ALL.get(name).map_or(&[], Vec::as_slice)
}

fn expand(
    function: Builtin,
    since: Since,
    pattern: &'static str,
) -> impl Iterator<Item = Overload> {
    let mut signatures = vec![pattern.to_owned()];
    for (letter, sizes) in [
        ('N', &["1", "2", "3", "4"][..]),
        ('C', &["2", "3", "4"]),
        ('R', &["2", "3", "4"]),
    ] {
        if pattern.contains(letter) {
            signatures = signatures
                .iter()
                .flat_map(|text| sizes.iter().map(|size| text.replace(letter, size)))
                .collect();
        }
    }
    signatures.into_iter().map(move |signature| {
        let mut types = signature
            .split(['(', ',', ' ', ')'])
            .filter(|word| !word.is_empty())
            .map(|word| shape_named(word).id());
        let result = types.next().expect("a pattern starts with its result");
        Overload {
            function,
            since,
            result,
            parameters: types.collect(),
            pattern,
        }
    })
}

/// For the names in this crate's own tables.
pub(super) fn shape_named(name: &str) -> Shape {
    let name = match name {
        "vec1" => "float",
        "ivec1" => "int",
        "uvec1" => "uint",
        "bvec1" => "bool",
        _ => name,
    };
    match Word::find(name).and_then(|word| word.keyword) {
        Some(Keyword::Type(Type::Numeric(shape))) => shape,
        _ => unreachable!("`{name}` is not a numeric type"),
    }
}
