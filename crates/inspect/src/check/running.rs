//! Running a scene as a desktop and a phone do.

use shadewright_engines::Platform;
use shadewright_scene::Scene;
use shadewright_source::{Code, Error, Files, Severity};

use super::{Check, sends, tidy, trap, withdraw_impossible_repairs};
use crate::run::guessed_uniforms;
use crate::{Finding, phone, run_time_findings};

impl Check<'_> {
    pub(super) fn running(&mut self, scene: &Scene, files: &dyn Files) -> Vec<Finding> {
        let mut all = match self.on_desktop(scene) {
            Ok(all) => all,
            Err(error) if guessed_uniforms(scene).next().is_some() => {
                let hint = "the shader was not run to the end, perhaps because of a guessed input: give its uniforms with --set";
                return excused(error, Severity::Note, hint);
            }
            Err(error) => return Finding::of_error(error),
        };
        all.extend(self.on_phone(scene, files));
        all
    }

    /// `scene` is the desktop's.
    pub(super) fn on_phone(&mut self, scene: &Scene, files: &dyn Files) -> Vec<Finding> {
        // What a phone cannot compile has been reported as a refusal.
        let opened = self
            .concerns_phones(scene)
            .then(|| self.open_for(files, Platform::Mobile));
        let Some(Ok(phone)) = opened else {
            return Vec::new();
        };
        let sends = sends(self.options, files);
        let found = phone::findings(&phone, &self.moment, &sends, self.backend, self.run);
        let hint = "this happens only on a phone, where a 16-bit float stops counting at 2048 and an integer wraps at 32767: make the counter `highp`";
        let mut all = found.unwrap_or_else(|error| excused(error, Severity::Warning, hint));
        withdraw_impossible_repairs(&mut all, files);
        tidy(all)
    }

    fn on_desktop(&mut self, scene: &Scene) -> Result<Vec<Finding>, Error> {
        let mut all = run_time_findings(scene, &self.moment, self.backend, self.run)?;
        all.extend(trap::alpha_twice(scene, self)?);
        Ok(all)
    }

    fn concerns_phones(&self, scene: &Scene) -> bool {
        let is_usual = self.targets.is_empty() || self.targets.contains(&Platform::Desktop);
        scene.user_shaders().iter().any(|compiled| {
            let is_wanted = self.targets.contains(&Platform::Mobile)
                || is_usual
                    && compiled
                        .engine
                        .other_platforms()
                        .contains(&Platform::Mobile);
            let version = compiled.stages.declared_version();
            is_wanted && version.is_none_or(|version| Platform::Mobile.has(version))
        })
    }
}

/// Why a run stopped, with a loop that did not end made less grave.
fn excused(mut error: Error, severity: Severity, hint: &str) -> Vec<Finding> {
    for diagnostic in error
        .diagnostics
        .iter_mut()
        .filter(|each| each.code == Code::LoopLimit)
    {
        *diagnostic = diagnostic.clone().hint(hint);
        diagnostic.severity = severity;
    }
    Finding::of_error(error)
}
