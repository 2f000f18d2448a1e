//! Shaders that cannot be drawn here, but whose engine's verdict is known.

use shadewright_engines::Platform;
use shadewright_source::facts::Undrawn;
use shadewright_source::{Code, Error, Files, Hint, Severity};

use super::{Check, Verdict};
use crate::Finding;

pub(super) fn is_undrawn(error: &Error) -> bool {
    (error.diagnostics.iter()).any(|it| it.is_error() && matches!(it.code, Code::NotDrawn(_)))
}

impl Check<'_> {
    /// What each target says of such an input, given the error of opening it for the desktop.
    pub(super) fn undrawn(&self, files: &dyn Files, error: Error) -> Verdict {
        let mut desktop = Some(error);
        let (mut findings, mut loads) = (Vec::new(), Vec::new());
        let usual = self.targets.is_empty().then_some(&Platform::Desktop);
        for &target in self.targets.iter().chain(usual) {
            let error = (desktop.take_if(|_| target == Platform::Desktop))
                .or_else(|| self.open_for(files, target).err());
            let all = error.into_iter().flat_map(Finding::of_error);
            let all = Vec::from_iter(all.filter_map(excused));
            loads.push((target, !all.iter().any(|it| it.diagnostic.is_error())));
            findings.extend(all);
        }
        let loads = Some(loads);
        Verdict { findings, loads }
    }
}

/// That a shader, or a part of one, cannot be drawn is no fault. No repair of it can be verified.
fn excused(mut finding: Finding) -> Option<Finding> {
    let it = &mut finding.diagnostic;
    let message = match it.code {
        Code::NotDrawn(Undrawn::Kind) => return None,
        Code::NotDrawn(Undrawn::Feature) => {
            (it.severity, it.fix) = (Severity::Note, None);
            let note =
                "the engine has this, but it cannot be drawn here, so the shader was not run";
            Some(std::mem::replace(&mut it.message, note.into()))
        }
        _ => it.fix.take().map(|fix| fix.message),
    };
    let hint = message.map(|message| Hint {
        message,
        span: None,
    });
    it.hints.splice(..0, hint);
    Some(finding)
}
