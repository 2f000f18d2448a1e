//! What a text names and declares, seen without preprocessing it.
//!
//! Recognition and preludes need this before the rules to compile it by are known.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
use shadewright_glsl::syntax;

/// The names in one or more texts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline<'a> {
    mentioned: HashSet<&'a str>,
    /// In any scope.
    declared: HashSet<&'a str>,
    /// Variables, functions and macros outside any function.
    globals: HashSet<&'a str>,
    /// Each function's result type, and the offset of its name.
    functions: HashMap<&'a str, (&'a str, usize)>,
    macros: HashSet<&'a str>,
    /// Which of `in` and `out` stand outside any function.
    directions: HashSet<&'a str>,
    directives: HashSet<&'a str>,
    /// The type of each name that an `#iUniform` declares.
    directive_uniforms: BTreeMap<&'a str, &'a str>,
    /// What the compiler found no declaration of, once it has read the texts.
    missing: HashSet<&'a str>,
}

/// Whether a word can be the type of a name that follows it.
fn may_be_type(word: &str) -> bool {
    #[rustfmt::skip]
    let is_other = matches!(
        word,
        "attribute" | "case" | "const" | "else" | "extern" | "flat" | "highp" | "in" | "inout" | "lowp"
            | "mediump" | "out" | "return" | "uniform" | "varying"
    );
    is_name(word) && !is_other
}

/// Whether a text spells any of some names, which is far quicker to tell than an outline is to make.
pub(crate) fn may_mention(text: &str, names: &str) -> bool {
    names.split_whitespace().any(|name| text.contains(name))
}

impl<'a> Outline<'a> {
    pub fn of(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut outline = Self::default();
        texts.into_iter().for_each(|text| outline.read(text));
        outline
    }

    pub fn read(&mut self, text: &'a str) {
        let mut tokens = syntax::tokens(text).filter(|it| !it.is_trivia()).peekable();
        let (mut before, mut depth) = ("", 0_usize);
        while let Some(token) = tokens.next() {
            if token.directive.is_some() {
                let line =
                    std::iter::from_fn(|| tokens.next_if(|it| it.directive == token.directive));
                self.read_directive(line.map(|it| it.text));
                continue;
            }
            match token.text {
                "{" | "(" | "[" => depth += 1,
                "}" | ")" | "]" => depth = depth.saturating_sub(1),
                "in" | "out" if depth == 0 => _ = self.directions.insert(token.text),
                name if is_name(name) && before != "." => {
                    let after = tokens.peek().map_or("", |next| next.text);
                    self.read_name([before, name, after], token.start, depth == 0);
                }
                _ => {}
            }
            before = token.text;
        }
    }

    fn read_directive(&mut self, mut line: impl Iterator<Item = &'a str>) {
        let Some(directive) = line.next() else { return };
        self.directives.insert(directive);
        if let Some(name) = line.next() {
            self.mentioned.insert(name);
            if directive == "iUniform" {
                self.directive_uniforms
                    .extend(line.next().map(|own| (own, name)));
            } else if directive == "define" {
                self.macros.insert(name);
                self.declared.insert(name);
                self.globals.insert(name);
            }
        }
        self.mentioned.extend(line);
    }

    fn read_name(&mut self, [before, name, after]: [&'a str; 3], at: usize, is_global: bool) {
        self.mentioned.insert(name);
        if !matches!(after, ";" | "," | ":" | "=" | "[" | "(" | ")") {
            return;
        }
        let follows_type = may_be_type(before);
        if follows_type || is_global && matches!(before, "," | "]") {
            self.declared.insert(name);
            if is_global {
                self.globals.insert(name);
            }
        }
        // A function counts at any depth, since the branches of an `#if` can each open a brace.
        if follows_type && after == "(" {
            self.functions.insert(name, (before, at));
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    /// Whether it mentions one of some names, which spaces separate.
    pub fn mentions_any(&self, names: &str) -> bool {
        names.split_whitespace().any(|name| self.mentions(name))
    }

    /// Whether it uses one of some names without declaring it.
    pub fn assumes_any(&self, names: &str) -> bool {
        names
            .split_whitespace()
            .any(|name| self.mentions(name) && !self.declares(name))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    pub fn globals(&self) -> &HashSet<&'a str> {
        &self.globals
    }

    /// Takes in what the compiler missed, such as a name that is declared in an `#if` left out.
    pub fn set_missing(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.missing.extend(names);
    }

    pub fn misses(&self, name: &str) -> bool {
        self.missing.contains(name)
    }

    pub fn misses_something(&self) -> bool {
        !self.missing.is_empty()
    }

    /// Whether it declares a global with `in`, or with `out`.
    pub fn has_global(&self, direction: &str) -> bool {
        self.directions.contains(direction)
    }

    /// Whether it declares a name outside any function, as far as is known.
    pub fn provides(&self, name: &str) -> bool {
        self.globals.contains(name) && !self.misses(name)
    }

    /// Makes a prelude declare its names even where the text does too.
    pub fn forget_globals(&mut self) {
        self.globals.clear();
    }

    /// The result type of the function of that name.
    pub fn result_of(&self, function: &str) -> Option<&'a str> {
        self.functions.get(function).map(|&(result, _)| result)
    }

    /// The offset of that function's name in its text.
    pub fn place_of(&self, function: &str) -> Option<usize> {
        self.functions.get(function).map(|&(_, at)| at)
    }

    pub fn defines(&self, function: &str) -> bool {
        self.functions.contains_key(function)
    }

    pub fn has_macro(&self, name: &str) -> bool {
        self.macros.contains(name)
    }

    pub fn directive_uniforms(&self) -> &BTreeMap<&'a str, &'a str> {
        &self.directive_uniforms
    }

    pub fn has_any_directive(&self) -> bool {
        !self.directives.is_empty()
    }

    /// Whether it has a directive such as `include`.
    pub fn has_directive(&self, directive: &str) -> bool {
        self.directives.contains(directive)
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn tells_declarations_from_uses() {
        let outline = Outline::of(["uniform mat4 a, b; // c\n#define D e\n\
             vec4\nf(vec2 g) { float h = i.j; return k; } /* vec4 l() */"]);
        let mut globals: Vec<_> = outline.globals().iter().copied().collect();
        globals.sort_unstable();
        assert_eq!(globals, ["D", "a", "b", "f"]);
        assert_eq!(outline.result_of("f"), Some("vec4"));
        assert!(!outline.mentions_any("c j l"));
        assert!(!outline.assumes_any("a b g h"));
        assert!(["e", "i", "k"].iter().all(|name| outline.assumes_any(name)));
    }
}
