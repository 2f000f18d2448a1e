//! Values in the comment after a declaration: `uniform float reach; // = 0.25 in 0..1`.

use shadewright_engines::Compiled;
use shadewright_ir::Shader;
use shadewright_source::{Files, Sources, Span};

use crate::model::{Binding, Source};
use crate::numbers::{Literal, decode};
use crate::{Origin, set};

/// What a comment says of a uniform.
#[derive(Default)]
pub(crate) struct Annotation<'a> {
    /// The text after its `=`.
    value: Option<&'a str>,
    pub range: Option<[f64; 2]>,
}

/// The comment that ends the line of a declaration, if no other declaration comes between.
pub(crate) fn after(sources: &Sources, name: Span) -> Option<&str> {
    let name = sources.outermost(name);
    let rest = sources[name.file()].text().get(name.range().end..)?;
    let (_, rest) = rest.split(['\n', '\r']).next()?.split_once(';')?;
    let rest = rest.trim();
    let comment = rest
        .strip_prefix("//")
        .or_else(|| Some(rest.strip_prefix("/*")?.split_once("*/")?.0))?;
    Some(comment.trim())
}

impl<'a> Annotation<'a> {
    /// The one on that uniform's declaration.
    pub fn on(compiled: &'a Compiled, uniform: usize) -> Self {
        let span = compiled.shader.uniforms[uniform].span;
        after(&compiled.sources, span)
            .map(Self::of)
            .unwrap_or_default()
    }

    /// The value that an initialiser, or else this comment, gives the uniform. The error is a note
    /// on a comment that was ignored.
    pub fn binding(
        &self,
        files: &dyn Files,
        shader: &Shader,
        index: usize,
    ) -> Result<Option<Binding>, String> {
        let (uniform, range) = (&shader.uniforms[index], self.range);
        if let Some(words) = &uniform.initial {
            let numbers = words
                .iter()
                .map(|&word| decode(word, uniform.shape.component));
            return Ok(Some(Binding {
                uniform: index,
                element: 0,
                source: Source::Value(numbers.collect::<Vec<_>>().into()),
                origin: Origin::Initialiser,
                range,
            }));
        }
        let Some(text) = self.value else {
            return Ok(None);
        };
        let bind =
            |literal| set::bind(shader, (index, 0), From::from(literal), Origin::Comment).ok();
        match parse(files, text).and_then(bind) {
            Some(binding) => Ok(Some(Binding { range, ..binding })),
            None => Err(format!(
                "ignored the comment on `{}`: `{text}` is not a value of its type",
                uniform.name
            )),
        }
    }

    fn of(comment: &'a str) -> Self {
        let comment = before_remark(comment);
        let (value, range) = match comment.strip_prefix("in ") {
            Some(range) => ("", range),
            None => comment.split_once(" in ").unwrap_or((comment, "")),
        };
        let range = range.split_once("..").and_then(|(low, high)| {
            let high = high
                .trim_start_matches('=')
                .split_whitespace()
                .next()?
                .trim_end_matches(',');
            Some([low.trim().parse().ok()?, high.parse().ok()?])
        });
        let value = value
            .strip_prefix('=')
            .filter(|value| !value.starts_with('='));
        Self {
            value: value.map(str::trim),
            range: range.filter(|ends: &[f64; 2]| ends.iter().all(|end| end.is_finite())),
        }
    }
}

/// Without the words of the author's own that may follow.
pub(crate) fn before_remark(comment: &str) -> &str {
    let ends = [";", "//", " - ", ":"].map(|mark| comment.find(mark));
    &comment[..ends.into_iter().flatten().min().unwrap_or(comment.len())]
}

/// A value as `--set` takes it, or as a constructor; but a comment cannot name a file.
fn parse(files: &dyn Files, value: &str) -> Option<Literal> {
    let is_type = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && (name.contains("vec") || name.starts_with("mat"))
    };
    let value = value
        .split_once('(')
        .filter(|(name, _)| is_type(name.trim()))
        .map_or(value, |(_, arguments)| arguments);
    Some(value)
        .filter(|value| !value.contains('@'))
        .and_then(|value| Literal::of_option(files, value).ok())
}
