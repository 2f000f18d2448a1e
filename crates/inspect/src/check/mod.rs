//! Finding what will break on another device, and repairing what needs no judgement.

mod causes;
mod fix;
mod limits;
mod noise;
mod refusal;
mod repair;
mod running;
mod silence;
mod trap;
mod undrawn;

use std::collections::{HashMap, HashSet};

use shadewright_engines::{Compiled, Platform};
use shadewright_frame::{Backend, Run};
use shadewright_project::Sent;
use shadewright_scene::{Moment, Options, Scene};
use shadewright_source::{Code, Error, Files, Hint};

pub use self::fix::Users;
use self::silence::Silencer;
use crate::Finding;
use crate::phone::Sends;

/// Opens one input from those files.
pub type Open<'a> = dyn Fn(&dyn Files, &Options) -> Result<Scene, Error> + 'a;

/// What a check of one input comes to.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// Each platform that was tried, and whether all the input's shaders load there. `None` if the
    /// input does not open at all.
    pub loads: Option<Vec<(Platform, bool)>>,
}

/// What can be found in a scene without drawing it.
///
/// What the `targets` refuse is an error. With none, or with the desktop among them, what the
/// engine's other platforms refuse is a warning.
fn read_scene(
    scene: &Scene,
    files: &dyn Files,
    targets: &[Platform],
    sends: &Sends<'_>,
) -> Verdict {
    let (mut all, mut loads) = (Vec::new(), Vec::new());
    for compiled in scene.user_shaders() {
        let refusals = refusal::find(compiled, files, targets);
        all.extend(refusals.findings);
        // Its size is beside the point on a device that nobody named and that refuses it.
        let tried = refusals
            .loads
            .iter()
            .filter(|it| it.1 || targets.contains(&it.0));
        let tried = Vec::from_iter(tried.map(|it| it.0));
        all.extend(limits::find(compiled, files, &tried, targets));
        loads.extend(refusals.loads);
        all.extend(Finding::all(
            repair::unsent(compiled),
            compiled.sources.clone(),
        ));
        all.extend(trap::in_shader(compiled, scene, files, sends));
    }
    for shared in scene.warnings().chunk_by(|a, b| std::ptr::eq(a.1, b.1)) {
        let warnings = shared.iter().map(|each| each.0.clone());
        // What is not drawn, such as Godot's `light()`, is still checked.
        let warnings = warnings.filter(|each| !matches!(each.code, Code::NotDrawn(_)));
        all.extend(Finding::all(warnings, shared[0].1.clone()));
    }
    withdraw_impossible_repairs(&mut all, files);
    loads.sort_by_key(|&(platform, loads)| (platform as u8, loads));
    loads.dedup_by_key(|each| each.0);
    Verdict {
        findings: tidy(all),
        loads: Some(loads),
    }
}

/// Asks the scripts of each shader's game.
fn sends<'a>(
    options: &Options,
    files: &'a dyn Files,
) -> impl Fn(&Compiled, &str) -> Sent + use<'a> {
    let project = options.project.clone().unwrap_or_default();
    move |compiled, name| {
        let text = compiled.stages.texts().find(|text| !text.is_hidden());
        text.map_or(Sent::Unknown, |text| {
            project.sends(files, text.name().as_ref()).to(name)
        })
    }
}

/// A text that was taken out of its file, and changed on the way, cannot be edited there.
fn withdraw_impossible_repairs(all: &mut [Finding], files: &dyn Files) {
    let (mut known, mut shared) = (HashMap::new(), HashMap::new());
    for Finding {
        diagnostic,
        sources,
    } in all
    {
        diagnostic.fix.take_if(|fix| {
            let mut texts = fix.edits.iter().map(|edit| &sources[edit.span.file()]);
            let is_editable = *shared.entry(fix.edits.as_ptr()).or_insert_with(|| {
                texts.all(|text| {
                    let entry = known.entry((text.name().to_owned(), text.text().len()));
                    *entry.or_insert_with(|| text.is_editable(files))
                })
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
fn tidy(all: Vec<Finding>) -> Vec<Finding> {
    Finding::tidied(all, true)
}

impl Finding {
    /// As `check` would list them. No comment can make a shader compile, so the errors of one that
    /// does not are kept.
    pub fn tidied(mut all: Vec<Self>, compiles: bool) -> Vec<Self> {
        let mut silencer = Silencer::default();
        all.retain(|each| !compiles && each.diagnostic.is_error() || !silencer.silences(each));
        sorted(all)
    }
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
    /// Opens the input.
    pub open: &'a Open<'a>,
    /// What it is opened with, but for the platform.
    pub options: &'a Options,
    /// What these refuse is an error. With none, or with the desktop among them, what the engine's
    /// other platforms refuse is a warning.
    pub targets: &'a [Platform],
    /// When the scene is drawn.
    pub moment: Moment,
    /// What draws it. Its surfaces are lost.
    pub backend: &'a mut dyn Backend,
    /// What may stop the drawing.
    pub run: &'a Run,
}

impl Check<'_> {
    /// All that reading and running the input finds, with each cause told once.
    pub fn verdict(&mut self, files: &dyn Files) -> Verdict {
        let (scene, mut verdict) = self.read(files);
        if let Some(scene) = scene {
            verdict.findings.extend(self.running(&scene, files));
            let guessed = scene.user_shaders().into_iter();
            for compiled in guessed.filter(|_| self.options.engine.is_none()) {
                let note = (compiled.engine.rules().assumed_release)(compiled, files);
                (verdict.findings).extend(Finding::all(note, compiled.sources.clone()));
            }
            verdict.findings = tidy(verdict.findings);
        }
        verdict.findings = causes::merged(verdict.findings);
        verdict
    }

    fn open_for(&self, files: &dyn Files, platform: Platform) -> Result<Scene, Error> {
        let options = self.options.clone();
        (self.open)(
            files,
            &Options {
                platform,
                ..options
            },
        )
    }

    /// The scene, if it opens, and what is found without drawing it.
    fn read(&self, files: &dyn Files) -> (Option<Scene>, Verdict) {
        match self.open_for(files, Platform::Desktop) {
            Ok(scene) => {
                let verdict = read_scene(&scene, files, self.targets, &sends(self.options, files));
                (Some(scene), verdict)
            }
            Err(error) => {
                let mut all = trap::byte_order_marks(&error.sources, files);
                let mut loads = None;
                if undrawn::is_undrawn(&error) {
                    let verdict = self.undrawn(files, error);
                    all.extend(verdict.findings);
                    loads = verdict.loads;
                } else {
                    all.extend(Finding::of_error(error));
                }
                withdraw_impossible_repairs(&mut all, files);
                let findings = Finding::tidied(all, false);
                (None, Verdict { findings, loads })
            }
        }
    }
}
