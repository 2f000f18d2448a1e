//! One expression's value at every pixel.

use std::ops::Range;

use shadewright_core::debug::{Legend, Show};
use shadewright_core::live::{Examiner, scale, short};
use shadewright_core::{Cancel, Error, RendererOptions};
use shadewright_glsl::Stage;
use shadewright_source::Code;

use super::{Thumbnail, View};
use crate::describe::as_markdown;
use crate::{Document, Expression};

/// The most characters of an expression that are quoted.
const LONGEST: usize = 48;

/// What an expression comes to over a frame. Its texts are Markdown.
#[derive(Clone, Debug)]
pub struct FrameValue {
    /// The expression.
    pub range: Range<usize>,
    /// What it is, and in which frame; or why it has no value.
    pub heading: String,
    /// `None` if there is nothing to see, as when it is the same everywhere.
    pub picture: Option<Thumbnail>,
    /// Its range, and how many pixels have no number.
    pub facts: Vec<String>,
}

/// The expression there, if it may have a value at each pixel that its text does not tell.
pub fn expression_at(document: &Document<'_>, at: usize) -> Option<Expression> {
    let is_literal = |text: &str| {
        text.starts_with(|it: char| it.is_ascii_digit() || it == '.')
            && !text.contains([' ', '*', '/', '+', '-'])
    };
    (document.expression_at(at)).filter(|it| it.stage == Stage::Fragment && !is_literal(&it.text))
}

/// Draws the expression at that byte. `None` if there is none that has a colour, or on cancelling.
pub fn over_frame(
    document: &Document<'_>,
    at: usize,
    view: &View,
    renderer: RendererOptions,
    cancel: &Cancel,
) -> Option<FrameValue> {
    let expression = expression_at(document, at)?;
    let draw = || -> Result<_, Error> {
        let files = document.workspace().files();
        let mut examiner = Examiner::new(files, renderer.cancel(cancel.clone()))?;
        let (scene, _) = examiner.open(&expression.input, view.size)?;
        let show = Show::Expression {
            start: expression.location.clone(),
            length: expression.bytes.len(),
        };
        examiner.renderer.show(&scene, view.moment(), &show)
    };
    let mut found = FrameValue {
        range: expression.range.clone(),
        heading: quoted(&expression.text),
        picture: None,
        facts: Vec::new(),
    };
    match draw() {
        _ if cancel.is_cancelled() => return None,
        Ok((picture, legend)) => {
            let surface = Some(&legend.surface).filter(|name| *name != "screen");
            found.heading += &surface.map_or(String::new(), |name| format!(" on `{name}`"));
            found.heading += &format!(" over {}", view.describe(picture.size()));
            let (width, height) = picture.size();
            found.facts = facts(&legend, u64::from(width) * u64::from(height));
            found.picture = Thumbnail::of(&picture, &legend, key(&legend));
        }
        Err(error) => {
            let cause = error
                .messages()
                .iter()
                .find(|it| it.severity == shadewright_core::Severity::Error);
            let cause = cause.filter(|it| it.code != Code::Show.name())?;
            found.heading += &format!(" has no value to show: {}", as_markdown(&cause.text));
        }
    }
    Some(found)
}

fn quoted(text: &str) -> String {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let more = if text.chars().count() > LONGEST {
        "…"
    } else {
        ""
    };
    format!("`{}{more}`", String::from_iter(text.chars().take(LONGEST)))
}

/// The pixels that have no number: how many, their colour, and what they have.
fn others(legend: &Legend) -> impl Iterator<Item = (u64, &'static str, &'static str)> {
    let all = [
        (legend.nan, "magenta", "NaN"),
        (legend.infinite, "cyan", "infinite"),
        (legend.unreached, "dark blue", "not computed"),
    ];
    all.into_iter().filter(|own| own.0 > 0)
}

fn key(legend: &Legend) -> String {
    let others = others(legend).map(|(_, colour, meaning)| format!("; {colour} is {meaning}"));
    format!("*{}{}*", scale(legend, false), String::from_iter(others))
}

fn facts(legend: &Legend, pixels: u64) -> Vec<String> {
    let span = |ends: [f32; 2]| match ends.map(|end| short(end.into())) {
        [least, _] if ends[0] == ends[1] => format!("always **{least}**"),
        [least, most] => format!("**{least}** to **{most}**"),
    };
    let range = match &legend.components[..] {
        &[only] => only.map(span).into_iter().collect(),
        several => Vec::from_iter(
            ("xyzw".chars().zip(several))
                .filter_map(|(name, ends)| Some(format!("{name} {}", span((*ends)?)))),
        ),
    };
    let range = (!range.is_empty()).then(|| format!("Range: {}", range.join(", ")));
    let others = others(legend).map(|(count, _, meaning)| match count == pixels {
        true => format!("It is {meaning} at any pixel"),
        false => format!("It is {meaning} at {count} of {pixels} pixels"),
    });
    Vec::from_iter(range.into_iter().chain(others))
}
