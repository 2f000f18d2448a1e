//! Slips of one token, which a shader's tests should notice.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use shadewright_engines::Compiled;
use shadewright_glsl::syntax::{Token, tokens};
use shadewright_source::{Files, SourceFile};

/// Each word may become the next of its group, and the last the first.
const GROUPS: [&str; 15] = [
    "+ -",
    "* /",
    "+= -=",
    "*= /=",
    "= *=",
    "< >",
    "<= >=",
    "== !=",
    "&& ||",
    "true false",
    "min max",
    "sin cos",
    "floor ceil fract",
    "abs sign",
    "dFdx dFdy",
];
const LANES: [&str; 3] = ["xyzw", "rgba", "stpq"];

/// One token of one of a scene's shaders, and what is typed in its place.
pub(super) struct Slip {
    /// Among the scene's own shaders.
    pub shader: usize,
    file: SourceFile,
    bytes: Range<usize>,
    typed: String,
}

/// In a random order, so that any number of them are a fair sample.
pub(super) fn all(shaders: &[&Arc<Compiled>], random: &mut Rng) -> Vec<Slip> {
    let mut slips = Vec::new();
    for (shader, compiled) in shaders.iter().enumerate() {
        let mut texts = Vec::from_iter(compiled.stages.texts().filter(|it| !it.is_hidden()));
        texts.dedup_by(|a, b| a.code() == b.code());
        for file in texts {
            let all = Vec::from_iter(tokens(file.code()).filter(|it| !it.is_trivia()));
            slips.extend(all.windows(2).filter_map(|pair| {
                Some(Slip {
                    shader,
                    file: file.clone(),
                    bytes: pair[1].range(),
                    typed: mistyped(&pair[0], &pair[1], random)?,
                })
            }));
        }
    }
    random.shuffle(&mut slips);
    slips
}

fn mistyped(before: &Token<'_>, token: &Token<'_>, random: &mut Rng) -> Option<String> {
    let text = token.text;
    if token.is_number() {
        let nudged = |it: f64| format!("{:?}", (it * 1.25 + 0.0625 * f64::from(it == 0.0)) as f32);
        return match text.parse::<u32>() {
            Ok(whole) => Some(whole.checked_add(1)?.to_string()),
            Err(_) => text.trim_end_matches(['f', 'F']).parse().ok().map(nudged),
        };
    }
    if before.text == "." {
        let lanes = (LANES.iter()).find(|it| text.chars().all(|letter| it.contains(letter)))?;
        // The first two lanes are there in any vector.
        let at = random.usize(..text.len());
        let other = usize::from(text[at..].starts_with(&lanes[..1]));
        return Some([&text[..at], &lanes[other..=other], &text[at + 1..]].concat());
    }
    let groups = GROUPS.iter().map(|it| it.split(' '));
    let mut group = groups.filter(|it| it.clone().any(|word| word == text));
    let mut later = group.next()?.cycle().skip_while(|word| *word != text);
    later.nth(1).map(Into::into)
}

impl Slip {
    /// `None` if the compiler would notice it.
    pub fn compile(&self, files: &dyn Files, original: &Compiled) -> Option<Arc<Compiled>> {
        let mut code = self.file.code().to_owned();
        code.replace_range(self.bytes.clone(), &self.typed);
        let changed = SourceFile::user(self.file.name(), code);
        let mut stages = original.stages.clone();
        let texts = [&mut stages.vertex, &mut stages.common, &mut stages.fragment];
        (texts.into_iter().flatten())
            .filter(|text| text.code() == self.file.code())
            .for_each(|text| *text = changed.clone());
        let compiled = original.engine.compile(files, &stages, &original.options);
        compiled.ok().map(Arc::new)
    }
}
