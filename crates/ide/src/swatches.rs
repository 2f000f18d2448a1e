//! Colours that are written out, and writing another in their place.

use std::ops::Range;

use shadewright_glsl::syntax::{self, Token};

use crate::signature::open_calls;
use crate::view::View;
use crate::{Document, Swatch};

/// Parts of the names that colours have.
const COLOURS: &str = "col tint rgb albedo emission ambient diffuse palette glow sky";
/// Parts of the names that other vectors have.
const OTHERS: &str =
    "pos dir normal axis offset scale size weight lum coord uv seed hash rand eye target rot vel";
/// The functions that take those.
const GEOMETRY: &str = "dot cross normalize reflect refract length distance fract mat2 mat3 mat4";
/// How many tokens of a statement are looked at, either way.
const REACH: usize = 48;

/// The numbers of a constructor that some tokens start with, and how many tokens that has.
fn constructor(tokens: &[Token<'_>]) -> Option<(Vec<f32>, usize)> {
    let size = match tokens {
        [name, open, ..] if open.text == "(" => {
            ["vec3", "vec4"].iter().position(|it| *it == name.text)? + 3
        }
        _ => return None,
    };
    let mut numbers = Vec::new();
    for pair in tokens[2..].chunks_exact(2).take(size) {
        let number = pair[0]
            .is_number()
            .then(|| pair[0].text.trim_end_matches(['f', 'F']));
        numbers.push(number?.parse().ok()?);
        match pair[1].text {
            "," => {}
            ")" if [1, size].contains(&numbers.len()) => {
                let count = 2 + 2 * numbers.len();
                numbers.resize(size, numbers[0]);
                return Some((numbers, count));
            }
            _ => break,
        }
    }
    None
}

/// 255, if some tokens start by dividing by that.
fn divisor(tokens: &[Token<'_>]) -> f32 {
    match tokens {
        [by, number, ..] if by.text == "/" && number.text.parse() == Ok(255.0_f32) => 255.0,
        _ => 1.0,
    }
}

/// The colours that are written as `#rgb`, `#rrggbb` or `#rrggbbaa` in a text.
pub(crate) fn hex_colours(text: &str) -> impl Iterator<Item = Swatch> {
    text.match_indices('#').filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let digits = &rest[..rest
            .find(|it: char| !it.is_ascii_alphanumeric())
            .unwrap_or(rest.len())];
        let width = [(3, 1), (4, 1), (6, 2), (8, 2)]
            .iter()
            .find(|it| it.0 == digits.len())?
            .1;
        let mut colour = [1.0; 4];
        for (channel, start) in colour.iter_mut().zip((0..digits.len()).step_by(width)) {
            let number = u8::from_str_radix(&digits[start..start + width], 16).ok()?;
            *channel = f32::from(number) / if width == 1 { 15.0 } else { 255.0 };
        }
        let range = at..at + 1 + digits.len();
        Some(Swatch { range, colour })
    })
}

/// Three numbers are as often a direction, so the words of the statement decide.
fn is_colour(before: &[Token<'_>], numbers: &[f32], is_single: bool) -> bool {
    let is_end = |it: &Token<'_>| matches!(it.text, ";" | "{" | "}");
    let near = &before[before.len().saturating_sub(REACH)..];
    let own = &near[near.iter().rposition(is_end).map_or(0, |it| it + 1)..];
    let target = own
        .split(|it| it.text.ends_with('='))
        .next()
        .unwrap_or_default();
    let words = target.iter().filter(|it| it.is_word());
    let words = Vec::from_iter(words.map(|it| it.text.to_lowercase()));
    let has = |list: &str| {
        list.split(' ')
            .any(|part| words.iter().any(|it| it.contains(part)))
    };
    let call = open_calls(own).first().map_or("", |it| it.0.text);
    let is_mixed = !is_single && numbers.iter().any(|&it| it != 0.0 && it != 1.0);
    let is_result =
        numbers.len() == 4 && !is_single && own.last().is_some_and(|it| it.text == "return");
    !GEOMETRY.split(' ').any(|it| it == call)
        && (has(COLOURS) || (is_mixed || is_result) && !has(OTHERS))
}

impl View<'_> {
    fn swatches(self) -> Vec<Swatch> {
        let (mut all, mut code) = (Vec::new(), Vec::new());
        for token in self.tokens() {
            code.extend((!token.is_trivia()).then_some(token));
            if token.kind == syntax::Kind::Comment {
                // Three digits in a comment are more often a number of something.
                let is_meant = |it: &Swatch| {
                    it.range.len() >= 7 || token.text[..it.range.start].trim_end().ends_with('=')
                };
                all.extend(hex_colours(token.text).filter(is_meant).map(|it| Swatch {
                    range: token.start + it.range.start..token.start + it.range.end,
                    ..it
                }));
            }
        }
        for at in 0..code.len() {
            let Some((numbers, count)) = constructor(&code[at..]) else {
                continue;
            };
            let full = divisor(&code[at + count..]);
            let mut colour = [1.0; 4];
            colour
                .iter_mut()
                .zip(&numbers)
                .for_each(|(own, it)| *own = it / full);
            if colour.iter().all(|it| (0.0..=1.0).contains(it))
                && is_colour(&code[..at], &numbers, count == 4)
            {
                let range = code[at].start..code[at + count - 1].end();
                all.push(Swatch { range, colour });
            }
        }
        all
    }
}

impl Document<'_> {
    /// The colours that are written as numbers or in hex, in order.
    pub fn swatches(&self) -> Vec<Swatch> {
        let mut all = Vec::from_iter(self.scene_swatches());
        for view in self.views() {
            all.extend(view.swatches().into_iter().filter_map(|it| {
                let range = view
                    .runs
                    .exact(it.range)
                    .filter(|it| *it.path == *self.path)?
                    .range;
                Some(Swatch { range, ..it })
            }));
        }
        all.sort_by_key(|it| it.range.start);
        all.dedup_by_key(|it| it.range.start);
        all
    }

    /// What to write in place of a swatch, in the form that it has, for it to be another colour.
    pub fn recolour(&self, swatch: Range<usize>, colour: [f32; 4]) -> Option<String> {
        let old = self.text.get(swatch.clone())?;
        let colour = colour.map(|it| if it.is_nan() { 0.0 } else { it.clamp(0.0, 1.0) });
        if old.starts_with('#') {
            let count = if matches!(old.len(), 5 | 9) || colour[3] < 1.0 {
                4
            } else {
                3
            };
            let each = colour[..count]
                .iter()
                .map(|it| format!("{:02x}", (it * 255.0).round() as u8));
            return Some(format!("#{}", String::from_iter(each)));
        }
        let code = syntax::tokens(&self.text[swatch.start..]).filter(|it| !it.is_trivia());
        let code = Vec::from_iter(code.take(12));
        let (numbers, count) = constructor(&code)?;
        let full = divisor(&code[count..]);
        let each = colour[..numbers.len()].iter().map(|it| {
            let digits = if full == 1.0 {
                format!("{it:.3}")
            } else {
                format!("{:.0}.", it * full)
            };
            let digits = digits.trim_end_matches('0');
            format!("{digits}{}", if digits.ends_with('.') { "0" } else { "" })
        });
        Some(format!(
            "{}({})",
            code[0].text,
            Vec::from_iter(each).join(", ")
        ))
    }
}
