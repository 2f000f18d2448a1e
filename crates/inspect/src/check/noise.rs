//! Refusals that are true of a platform which nobody named, and that few would act on.

use shadewright_engines::{Build, Rules};
use shadewright_source::facts::Extension;
use shadewright_source::{Code, Diagnostic, Severity, Sources};

/// Makes them notes. They are what one build refuses.
pub(super) fn quieten(all: &mut [Diagnostic], sources: &Sources, rules: &Rules, build: Build) {
    // Where the host writes the `#version` line, `in` and `out` say which it writes.
    let declares_new = |it: &Diagnostic| {
        let word = it.span.map(|span| sources.text(span));
        matches!((it.code, word), (Code::NotInVersion(_), Some("in" | "out")))
    };
    let is_left = !build.version.is_modern()
        && (rules.has_left_old_platforms || rules.text_comes_first && all.iter().any(declares_new));
    for own in all {
        // Several outputs are a whole way of drawing, which a game chooses only where it can.
        let is_chosen =
            own.code == Code::NeedsExtension(Extension::DrawBuffers) && own.fix.is_none();
        let file = own.location(sources).map(|it| it.file);
        let name = file.as_deref().and_then(|it| it.rsplit(['/', '\\']).next());
        let is_engines = name
            .zip(rules.prefix_of_own_files)
            .is_some_and(|(name, it)| name.starts_with(it));
        if is_left || is_chosen || is_engines {
            (own.severity, own.fix) = (Severity::Note, None);
        }
    }
}
