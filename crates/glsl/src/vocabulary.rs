//! GLSL's own words, listed for an editor. Where a version is `None`, any version counts.

use std::sync::LazyLock;

use crate::check::texture::TextureFunction;
use crate::check::{library, predeclared};
use crate::lex::{Word, samplers};
use crate::tree::{Dimension, Sampler, Scalar, Types};
use crate::{Profile, Stage, Version, preprocess};

/// What can follow a `#`.
pub const DIRECTIVES: &[&str] = &preprocess::DIRECTIVES;

/// The letters of a swizzle, which takes them from one set.
pub const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

/// One way to call a built-in function. In a type, `N`, `C` and `R` stand for sizes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    /// The type of its result.
    pub result: String,
    /// Each one's type, and its name unless that is empty.
    pub parameters: Vec<(String, &'static str)>,
}

/// The keywords, with the names of types, in order.
pub fn keywords(version: Option<Version>) -> Vec<&'static str> {
    let has = |word: Word| version.is_none_or(|it| word.since.holds(it));
    let all = Word::keywords().map(|it| it.0);
    let mut all = Vec::from_iter(all.filter(|it| Word::find(it).is_some_and(has)));
    all.sort_unstable();
    all
}

/// The `gl_` variables of a stage, each with its type.
pub fn variables(stage: Stage, version: Option<Version>) -> Vec<(&'static str, String)> {
    predeclared::of(stage, version)
}

/// Whether a variable belongs to desktop OpenGL's fixed pipeline.
pub fn is_legacy(variable: &str) -> bool {
    predeclared::is_legacy(variable)
}

/// What `#extension` can turn on.
pub fn extensions(version: Version) -> &'static [&'static str] {
    preprocess::extensions(Profile::lenient(version))
}

/// The names of the built-in functions that need no extension, in order.
pub fn functions(version: Option<Version>) -> Vec<&'static str> {
    static LOOK_UPS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let parts: [&[&str]; 5] = [
            &["texture", "shadow", "texelFetch", "textureSize"],
            &["", "1D", "2D", "2DRect", "3D", "Cube"],
            &["", "Proj"],
            &["", "Lod", "Grad"],
            &["", "Offset"],
        ];
        let mut names = vec![String::new()];
        for ends in parts {
            let longer = |it: &String| Vec::from_iter(ends.iter().map(|end| format!("{it}{end}")));
            names = names.iter().flat_map(longer).collect();
        }
        // Only extensions give the old names a gradient.
        let is_old = |name: &str| name.contains(['1', '2', '3']) || name.contains("Cube");
        names.retain(|it| !(forms(it, None).is_empty() || is_old(it) && it.contains("Grad")));
        names
    });
    let look_ups = LOOK_UPS.iter().map(String::as_str).filter(|name| {
        let function = TextureFunction::named(name);
        version.is_none_or(|version| function.is_some_and(|it| it.is_in(version)))
    });
    let others = library::names().filter(|name| {
        let mut overloads = library::overloads(name).iter();
        overloads.any(|it| version.is_none_or(|version| it.since.holds(version)))
    });
    let mut all = Vec::from_iter(others.chain(look_ups));
    all.sort_unstable();
    all.dedup();
    all
}

/// How a built-in function is called, the usual way first. Samplers of integers are left out.
pub fn forms(name: &str, version: Option<Version>) -> Vec<Form> {
    let has = |since: crate::profile::Since| version.is_none_or(|it| since.holds(it));
    let mut all = Vec::new();
    let mut patterns = Vec::from_iter(library::overloads(name).iter().filter(|it| has(it.since)));
    patterns.dedup_by_key(|it| it.pattern);
    for overload in patterns {
        let pattern = match overload.pattern {
            uneven if uneven.contains('R') => uneven.to_owned(),
            other => other.replace('C', "N"),
        };
        let mut types = pattern
            .split(['(', ',', ' ', ')'])
            .filter(|it| !it.is_empty());
        all.push(Form {
            result: types.next().unwrap_or_default().into(),
            parameters: types.map(|it| (it.into(), "")).collect(),
        });
    }
    let Some(function) = TextureFunction::named(name) else {
        return all;
    };
    let usable = samplers().filter(|it| it.0.scalar == Scalar::Float && has(it.1));
    let mut usable = Vec::from_iter(usable.map(|it| it.0));
    usable.sort_by_key(|it: &Sampler| (it.shadow, it.dimension != Dimension::D2, it.arrayed));
    let types = Types::new();
    for sampler in usable {
        for (result, rest) in function.headings(sampler) {
            let rest = rest.into_iter().map(|(ty, name)| (types.name(ty), name));
            all.push(Form {
                result: types.name(result),
                parameters: [(sampler.to_string(), "image")]
                    .into_iter()
                    .chain(rest)
                    .collect(),
            });
        }
    }
    all
}
