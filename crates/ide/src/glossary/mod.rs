//! A plain sentence for each name of GLSL and of each engine.
//!
//! A glossary has lines of `NAMES | HEADING | SENTENCE` under lines of `[TAGS]`. A name that ends in
//! `*` stands for all that begin so. In a heading `*` stands for the name, and `;` parts overloads.
//! An empty heading is left to the declaration, and an empty sentence to GLSL's glossary.
//!
//! | Tag | The names |
//! |---|---|
//! | none | are always there |
//! | `vertex`, `fragment`, `newest`, a type of shader | are there only in that stage, release or type |
//! | `declared` | are there when the prelude, a chunk or the grammar's tables declare them |
//! | `entry` | are functions that the engine calls; with `old`, not worth offering |
//! | `yours` | are filled in by name, if the shader declares them |
//! | `usual` | are only a custom |
//! | `keyword`, `type` | are such |
//! | `directive`, `chunk`, `kind`, `mode`, `hint`, `part` | mean something only in that place |
//! | `internal` | are our prelude's own, and never shown |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use shadewright_engines::Engine;
use shadewright_glsl::{Stage, is_builtin_function};

use crate::shader::Shader;

/// The tags of words that mean something only in one place.
const PLACES: [&str; 6] = ["directive", "chunk", "kind", "mode", "hint", "part"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub heading: &'static str,
    pub about: &'static str,
    tags: &'static str,
}

impl Entry {
    pub fn has(&self, tag: &str) -> bool {
        self.tags().any(|it| it == tag)
    }

    pub fn tags(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tags.split_whitespace()
    }

    /// Each of its headings, with a name in place.
    pub fn headings(&self, name: &str) -> Vec<String> {
        let all = self
            .heading
            .split(';')
            .map(str::trim)
            .filter(|it| !it.is_empty());
        all.map(|it| it.replacen('*', name, 1)).collect()
    }

    /// Whether its tags allow it there. Those in `besides` count for nothing.
    pub fn fits(&self, shader: &Shader, stage: Stage, besides: &[&str]) -> bool {
        self.tags().all(|tag| match tag {
            "vertex" => stage == Stage::Vertex,
            "fragment" => stage == Stage::Fragment,
            "newest" => shader.reading.engine.release().is_none(),
            _ => besides.contains(&tag) || shader.kind.is_some_and(|it| it.name == tag),
        })
    }
}

#[derive(Default)]
pub(crate) struct Glossary {
    pub entries: Vec<Entry>,
    by_name: FxHashMap<&'static str, Vec<Entry>>,
    /// Those whose names end in `*`.
    families: Vec<Entry>,
}

impl Glossary {
    pub fn parse(text: &'static str) -> Self {
        let (mut glossary, mut tags) = (Self::default(), "");
        for line in text.lines().filter(|it| !it.starts_with('#')) {
            if let Some(inside) = line.strip_prefix('[') {
                tags = inside.trim_end_matches(']');
                continue;
            }
            let mut columns = line.splitn(3, '|').map(str::trim);
            let [names, heading, about] = [(); 3].map(|()| columns.next().unwrap_or_default());
            for name in names.split_whitespace() {
                let entry = Entry {
                    name,
                    heading,
                    about,
                    tags,
                };
                if name.ends_with('*') {
                    glossary.families.push(entry);
                } else {
                    glossary.entries.push(entry);
                    glossary.by_name.entry(name).or_default().push(entry);
                }
            }
        }
        glossary
    }

    pub fn glsl() -> &'static Self {
        static GLSL: LazyLock<Glossary> =
            LazyLock::new(|| Glossary::parse(include_str!("glsl.txt")));
        &GLSL
    }

    pub fn of(engine: Engine) -> &'static Self {
        static ALL: LazyLock<FxHashMap<&str, Glossary>> = LazyLock::new(|| {
            let each = |it: Engine| (it.name(), Glossary::parse(it.glossary()));
            Engine::all().map(each).collect()
        });
        &ALL[engine.name()]
    }

    fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Entry> + 'a {
        let is_of = move |it: &&Entry| name.starts_with(it.name.trim_end_matches('*'));
        let own = self.by_name.get(name).into_iter().flatten();
        own.chain(self.families.iter().filter(is_of)).copied()
    }

    /// The entry of a word that means something only in one of the [`PLACES`].
    pub fn in_place(&self, place: &str, name: &str) -> Option<Entry> {
        self.named(name).find(|it| it.has(place))
    }

    /// The entry of a name in code. One for that type of shader comes first.
    pub fn find(&self, name: &str, kind: &str) -> Option<Entry> {
        let is_code = |it: &Entry| !it.tags().any(|it| it == "internal" || PLACES.contains(&it));
        let rank = |it: &Entry| (!it.has(kind), it.tags().count());
        self.named(name).filter(is_code).min_by_key(rank)
    }
}

impl Shader {
    /// What its engine, and not GLSL, means by a name.
    pub fn engine_entry(&self, name: &str) -> Option<Entry> {
        Glossary::of(self.reading.engine).find(name, self.kind.map_or("", |it| it.name))
    }

    /// What its engine or else GLSL means by a name.
    pub fn entry(&self, name: &str) -> Option<Entry> {
        let own = self.engine_entry(name).filter(|it| !it.about.is_empty());
        own.or_else(|| Glossary::glsl().find(name, ""))
    }

    pub fn about(&self, name: &str) -> String {
        self.entry(name)
            .map_or_else(|| about_look_up(name), |it| it.about.into())
    }
}

/// The look-ups are too many to list, and each part of a name means the same in all.
fn about_look_up(name: &str) -> String {
    let glsl = Glossary::glsl();
    let mut starts = ["texelFetch", "texture", "shadow"].into_iter();
    let start = starts.find(|it| name.starts_with(it) && is_builtin_function(name));
    let Some(first) = start.and_then(|it| glsl.find(it, "")) else {
        return String::new();
    };
    let parts = glsl
        .entries
        .iter()
        .filter(|it| it.has("part") && name.contains(it.name));
    Vec::from_iter([&first].into_iter().chain(parts).map(|it| it.about)).join(" ")
}
