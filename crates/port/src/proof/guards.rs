//! Choosing the operations that a port guards: those that were seen to be undefined, where an answer
//! for every value leaves the picture as it is.

use shadewright_frame::Image;
use shadewright_rewrite::lower::Guard;
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

use super::drawing::Painter;
use super::drivers::Survey;
use super::spread;
use super::trial::Trial;
use crate::bundle::{Bundle, Plan};

/// Each costs a few ports, and their pictures.
const MOST_GUARDS: usize = 12;
/// A NaN that a test or a `clamp` drops acts as a number far out to one side.
const ANSWERS: [Option<f32>; 4] = [None, Some(0.0), Some(1e4), Some(-1e4)];
/// With how many other sets of values an operation must be undefined too, to be the text's own fault.
const WITNESSES: usize = 4;

#[derive(Default)]
pub(super) struct Choice {
    /// Each with the name of its file.
    pub guards: Vec<(String, Guard)>,
    /// A warning of an operation that decides the picture with these values, and that no guard fits.
    pub doubt: Option<(Diagnostic, Sources)>,
}

/// The error names an operation that decides the picture whatever the values, and that no guard fits.
pub(super) fn choose(
    painter: &mut Painter<'_>,
    survey: &Survey,
    plan: Plan<'_>,
    channels: usize,
) -> Result<Choice, Error> {
    // A speck, and a `smoothstep` that falls, are only notes.
    let is_grave =
        |it: &Diagnostic| (it.code, it.severity) == (Code::OutsideDomain, Severity::Warning);
    let hazards = survey.hazards.iter().filter(|it| is_grave(&it.0));
    let hazards = Vec::from_iter(hazards.filter_map(|it| Some((it, it.0.span?))));
    let draw = |painter: &mut Painter<'_>, bundle: &Bundle| -> Option<Vec<Image>> {
        let moments = survey.moments.iter();
        moments
            .map(|it| painter.within(&bundle.scene, it, u32::MAX))
            .collect()
    };
    let make =
        |guards: &[(String, Guard)]| Bundle::make(&survey.scene, Plan { guards, ..plan }).ok();
    let mut choice = Choice::default();
    let Some(plain) = hazards.first().and_then(|_| draw(painter, &make(&[])?)) else {
        return Ok(choice);
    };
    'hazards: for (number, ((hazard, sources), place)) in hazards.into_iter().enumerate() {
        // Whether each answer that was tried left the picture as it is, once the clock runs.
        let mut verdicts = Vec::new();
        let has_room = number < MOST_GUARDS;
        for answer in ANSWERS.into_iter().filter(|_| has_room) {
            let file = sources[place.file].name().to_owned();
            choice.guards.push((file, Guard { place, answer }));
            let bundle = make(&choice.guards).filter(|it| it.guards(sources, place));
            if let Some(all) = bundle.and_then(|it| draw(painter, &it)) {
                let agrees = |(a, b)| Trial::compare("", a, b, channels).agrees();
                let agreements = Vec::from_iter(plain.iter().zip(&all).map(agrees));
                if !agreements.contains(&false) {
                    continue 'hazards;
                }
                verdicts.push(agreements[0]);
            }
            choice.guards.pop();
        }
        if verdicts.contains(&true) {
            continue;
        }
        let why = "GLSL leaves this to the driver, and the picture depends on it";
        let mut hazard = hazard.clone();
        hazard.fix = None;
        // Where no guard could be tried, it is not known that none would do.
        if !verdicts.is_empty() && outlasts_values(painter, survey, &hazard)? {
            (hazard.severity, hazard.code) = (Severity::Error, Code::Unportable);
            let hint = format!(
                "{why}, so no port can draw the same on every one; mend it, and port again"
            );
            return Err(Error {
                sources: sources.clone(),
                diagnostics: vec![hazard.hint(hint)],
            });
        }
        let hint = format!("{why} with these values; give others with --set");
        choice
            .doubt
            .get_or_insert((hazard.hint(hint), sources.clone()));
    }
    Ok(choice)
}

/// Whether an operation is still undefined with other values, times and places of the pointer.
fn outlasts_values(
    painter: &mut Painter<'_>,
    survey: &Survey,
    hazard: &Diagnostic,
) -> Result<bool, Error> {
    let cases = spread::cases(&survey.scene.bound()?).into_iter();
    let others = cases.filter_map(|it| Some((it.applied_to(&survey.scene)?, it.moment)));
    Ok(others.take(WITNESSES).all(|(scene, moment)| {
        let found = painter.undefined(&scene, &moment);
        found
            .iter()
            .flatten()
            .any(|it| it.diagnostic.span == hazard.span)
    }))
}
