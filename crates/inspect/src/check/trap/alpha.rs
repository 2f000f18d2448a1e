//! A surface whose colours were multiplied by alpha as they were drawn, and are again when it is.

use shadewright_frame::{Blend, Factor, Image};
use shadewright_scene::Scene;
use shadewright_source::{Code, Diagnostic, Error};

use crate::run::draw_within_budget;
use crate::{Check, Finding};

/// Less darkening than this is hard to see.
const LEAST_LOSS: f32 = 4.0 / 255.0;

pub(in crate::check) fn alpha_twice(
    scene: &Scene,
    check: &mut Check<'_>,
) -> Result<Vec<Finding>, Error> {
    let multiplies = |blend: &Blend| blend.colour.source == Factor::SourceAlpha;
    let mut suspects = scene.composites();
    suspects.retain(|each| multiplies(&each.blend) && each.painted_with.iter().all(multiplies));
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    check.backend.reset();
    // The search that came before has told of a budget that ran out.
    if !draw_within_budget(scene, &check.moment, check.backend, check.run)? {
        return Ok(Vec::new());
    }
    let findings = suspects.into_iter().filter_map(|suspect| {
        let count = darkened(&check.backend.read(suspect.surface).ok()?);
        let message = format!(
            "the colours of `{}` are already multiplied by alpha, and this draw multiplies {count} of its pixels again",
            suspect.name
        );
        let warning = Diagnostic::warning(Code::AlphaTwice, suspect.span, message)
            .hint("soft edges come out dark; draw it with `premultiplied = true`, and in the game with a premultiplied blend mode");
        (count > 0).then(|| Finding::new(warning, suspect.sources))
    });
    Ok(findings.collect())
}

fn darkened(image: &Image) -> usize {
    let size = image.size();
    let pixels = (0..size.height).flat_map(|y| (0..size.width).map(move |x| image.colour(x, y)));
    let loss = |[red, green, blue, alpha]: [f32; 4]| red.max(green).max(blue) * (1.0 - alpha);
    pixels
        .filter(|&pixel| pixel[3] > 0.0 && loss(pixel) >= LEAST_LOSS)
        .count()
}
