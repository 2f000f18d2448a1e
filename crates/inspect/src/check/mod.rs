//! Finding what will break on another device, and repairing what needs no judgement.

mod fix;
mod refusal;
mod repair;
mod running;
mod silence;
mod trap;

use std::collections::{HashMap, HashSet};

use shadewright_engines::Platform;
use shadewright_frame::{Backend, Run};
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Error, Files, Hint};

use crate::Finding;

/// What can be found in a scene without drawing it, in the order of the text.
///
/// What the `targets` refuse is an error. With none, or with the desktop among them, what the
/// engine's other platforms refuse is a warning.
pub fn static_findings(scene: &Scene, files: &dyn Files, targets: &[Platform]) -> Vec<Finding> {
    let mut all = Vec::new();
    for compiled in scene.user_shaders() {
        all.extend(refusal::find(compiled, files, targets).findings);
        all.extend(Finding::all(
            repair::unsent(compiled),
            compiled.sources.clone(),
        ));
        all.extend(trap::in_shader(compiled, scene, files));
    }
    let warnings = scene.warnings().into_iter();
    all.extend(warnings.map(|(warning, sources)| Finding::new(warning.clone(), sources)));
    withdraw_impossible_repairs(&mut all, files);
    tidy(all)
}

/// A text that was taken out of its file, and changed on the way, cannot be edited there.
fn withdraw_impossible_repairs(all: &mut [Finding], files: &dyn Files) {
    let mut known = HashMap::new();
    for Finding {
        diagnostic,
        sources,
    } in all
    {
        diagnostic.fix.take_if(|fix| {
            let mut texts = fix.edits.iter().map(|edit| &sources[edit.span.file()]);
            let is_editable = texts.all(|text| {
                let entry = known.entry((text.name().to_owned(), text.text().len()));
                *entry.or_insert_with(|| text.is_editable(files))
            });
            if !is_editable {
                let (message, span) = (fix.message.clone(), None);
                diagnostic.hints.push(Hint { message, span });
            }
            !is_editable
        });
    }
}

/// Drops what is silenced or said twice, keeping the gravest, and sorts the rest.
fn tidy(mut all: Vec<Finding>) -> Vec<Finding> {
    all.retain(|finding| !silence::is_silenced(finding));
    sorted(all)
}

fn sorted(mut all: Vec<Finding>) -> Vec<Finding> {
    all.sort_by_cached_key(|finding| {
        let gravest_first = std::cmp::Reverse(finding.diagnostic.severity);
        (finding.place().is_none(), finding.place(), gravest_first)
    });
    let mut seen = HashSet::new();
    all.retain(|finding| seen.insert(finding.identity()));
    all
}

/// A check of one input.
pub struct Check<'a> {
    /// Opens the input from those files, with a platform's macros and precisions.
    pub open: &'a dyn Fn(&dyn Files, Platform) -> Result<Scene, Error>,
    /// As for [`static_findings`].
    pub targets: &'a [Platform],
    /// When the scene is drawn.
    pub moment: Moment,
    /// What draws it. Its surfaces are lost.
    pub backend: &'a mut dyn Backend,
    /// What may stop the drawing.
    pub run: &'a Run,
}

impl Check<'_> {
    /// All that reading and running the input finds, in the order of the text.
    pub fn findings(&mut self, files: &dyn Files) -> Vec<Finding> {
        let (scene, mut all) = self.read(files);
        let Some(scene) = scene else { return all };
        all.extend(self.running(&scene, files));
        tidy(all)
    }

    /// The scene, if it opens, and what is found without drawing it.
    fn read(&self, files: &dyn Files) -> (Option<Scene>, Vec<Finding>) {
        match (self.open)(files, Platform::Desktop) {
            Ok(scene) => {
                let findings = static_findings(&scene, files, self.targets);
                (Some(scene), findings)
            }
            Err(error) => {
                let mut all = trap::byte_order_marks(&error.sources, files);
                all.extend(Finding::of_error(error));
                withdraw_impossible_repairs(&mut all, files);
                // No comment can make a shader compile.
                all.retain(|each| each.diagnostic.is_error() || !silence::is_silenced(each));
                (None, sorted(all))
            }
        }
    }

    /// Draws one frame on the surfaces as they are.
    fn draw(&mut self, scene: &Scene, moment: &Moment) -> Result<(), Error> {
        let frame = scene.frame(moment)?;
        let drawn = self.backend.render(&frame, self.run);
        drawn.map_err(|error| scene.explain(&frame, error))
    }
}
