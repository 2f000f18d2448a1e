//! What the compiler and the engine say of a text, without running it.

use shadewright_inspect::Finding;
use shadewright_scene::{Options, Scene};
use shadewright_source::{Code, Diagnostic, Severity, Sources, Span};

use crate::shader::{Shader, Standing};
use crate::{Document, Edit, Fix, Location, Problem};

const UNUSED: &str = "no shader that uses this text was found, so one may supply what it lacks";

impl Document<'_> {
    /// This file's, in order. A fault inside an include is shown at the `#include`.
    pub fn errors(&self) -> Vec<Problem> {
        let findings = match self.is_scene {
            true => self.scene_findings(),
            false => self
                .shaders
                .iter()
                .flat_map(|it| self.findings(it))
                .collect(),
        };
        let mut all = Vec::from_iter(findings.iter().filter_map(|it| self.problem(it)));
        all.sort_by_key(|it| (it.range.start, it.code, std::cmp::Reverse(it.severity)));
        all.dedup_by_key(|it| (it.range.start, it.code));
        all
    }

    fn scene_findings(&self) -> Vec<Finding> {
        let options = Options::default().sharing(&self.workspace.known.project);
        match Scene::open(self.workspace.files(), &self.path, &options) {
            Ok(scene) => {
                let own = |it: &(&Diagnostic, &Sources)| Finding::new(it.0.clone(), it.1);
                Finding::tidied(scene.warnings().iter().map(own).collect(), true)
            }
            Err(error) => Finding::tidied(Finding::of_error(error), false),
        }
    }

    fn findings(&self, shader: &Shader) -> Vec<Finding> {
        if shader.recipe.standing == Standing::Template {
            return Vec::new();
        }
        let (compiles, lists) = shader.reading.faults(self.workspace.files());
        let lists = lists
            .into_iter()
            .map(|(sources, all)| Finding::all(all, sources));
        let mut all = Vec::from_iter(lists.flatten());
        all.retain(|it| !matches!(it.diagnostic.code, Code::NotDrawn(_)));
        if shader.recipe.standing == Standing::Part {
            all.retain(|it| it.diagnostic.code != Code::ShaderType);
            for Finding { diagnostic, .. } in &mut all {
                use Code::{MissingInclude, NotInGodot, Undeclared, WrongStage};
                if matches!(
                    diagnostic.code,
                    Undeclared(_) | NotInGodot | WrongStage | MissingInclude
                ) {
                    diagnostic.severity = diagnostic.severity.min(Severity::Warning);
                    *diagnostic = diagnostic.clone().hint(UNUSED);
                }
            }
        }
        Finding::tidied(all, compiles)
    }

    /// A finding of any compilation of these files, unless it belongs to another of them.
    pub fn problem(&self, finding: &Finding) -> Option<Problem> {
        let (it, sources) = (&finding.diagnostic, &*finding.sources);
        let locate = |span| self.locate(sources, span);
        let is_here = |place: &Location| *place.path == *self.path;
        let mut related = Vec::new();
        let span = it.span.and_then(|it| sources.visible(it));
        let range = match span.and_then(locate) {
            Some(place) if is_here(&place) => place.range,
            Some(place) => {
                let outwards = |it: &Span| sources[sources.outermost(*it).file].inclusion();
                let used = span.map(|it| sources.outermost(it));
                let mut outer = std::iter::successors(used, outwards).filter_map(locate);
                let own = outer.find(is_here).map(|it| it.range);
                let own = own.or_else(|| self.naming(&place).filter(|_| it.is_error()))?;
                related.push((place, it.message.clone()));
                own
            }
            None => self.start(),
        };
        let mut hints = Vec::new();
        for hint in &it.hints {
            match hint.span {
                Some(span) => related.extend(locate(span).map(|it| (it, hint.message.clone()))),
                None => hints.push(hint.message.clone()),
            }
        }
        let fix = it.fix.as_ref().and_then(|fix| {
            let edits = fix.edits.iter().map(|edit| {
                let location = locate(edit.span)?;
                // A string with escapes has no room for a plain line end.
                let fits = sources[edit.span.file].origins().is_none() || !edit.text.contains('\n');
                let text = edit.text.clone();
                (fits && location.range.len() == edit.span.range().len())
                    .then_some(Edit { location, text })
            });
            let (title, edits) = (fix.message.clone(), edits.collect::<Option<_>>());
            hints.extend(edits.is_none().then(|| title.clone()));
            Some(Fix {
                title,
                edits: edits?,
            })
        });
        Some(Problem {
            range,
            severity: it.severity,
            code: it.code.name(),
            message: it.message.clone(),
            hints,
            related,
            fix,
        })
    }

    /// Where a scene names the file of a place.
    fn naming(&self, place: &Location) -> Option<std::ops::Range<usize>> {
        let name = place.path.file_name()?.to_str().filter(|_| self.is_scene)?;
        Some(
            self.text
                .find(name)
                .map_or(self.start(), |at| at..at + name.len()),
        )
    }

    /// Where a fault goes that has no place.
    fn start(&self) -> std::ops::Range<usize> {
        let first = self
            .views()
            .find_map(|it| it.runs.parts(&self.path, 0..usize::MAX).next());
        let start = first.filter(|_| !self.is_scene).map_or(0, |it| it.start);
        start..start
    }
}
