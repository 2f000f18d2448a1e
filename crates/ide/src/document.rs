//! One file, analysed. Each feature adds its own methods.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_source::{Kind, SourceFile, Sources, Span};

use crate::runs::Runs;
use crate::shader::Shader;
use crate::view::{View, Word};
use crate::{Location, Workspace, scene};

/// A file with the shaders that it holds or is a part of, as they were when it was opened.
pub struct Document<'a> {
    pub(crate) workspace: Workspace<'a>,
    pub(crate) path: Arc<Path>,
    pub(crate) text: Arc<str>,
    pub(crate) shaders: Vec<Arc<Shader>>,
    pub(crate) is_scene: bool,
}

impl<'a> Document<'a> {
    pub(crate) fn new(
        workspace: Workspace<'a>,
        path: &Path,
        mut shaders: Vec<Arc<Shader>>,
    ) -> Self {
        let (path, _) = workspace.host(path);
        let text = workspace.text(&path).unwrap_or_default();
        shaders.retain(|it| it.reads(&path));
        Self {
            is_scene: Kind::of(&path) == Kind::Toml && scene::is_scene(&text),
            workspace,
            path,
            text,
            shaders,
        }
    }

    /// Its path, as answers spell it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text that offsets count in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files as they were when it was opened.
    pub fn workspace(&self) -> &Workspace<'a> {
        &self.workspace
    }

    /// Whether its answers depend on that file, as they do on another stage or an include.
    pub fn reads(&self, path: &Path) -> bool {
        let (path, _) = self.workspace.host(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path == self.path
            || self.shaders.iter().any(|it| it.reads(&path))
            || self.is_scene && crate::load::names_file(&self.text, &name)
    }

    /// What opens each of its shaders, as any command takes it.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut all = Vec::from_iter(self.is_scene.then(|| self.path.to_path_buf()));
        for shader in &self.shaders {
            let input = shader.recipe.drawn_by();
            all.extend((!all.contains(input)).then(|| input.clone()));
        }
        all
    }

    /// What opens the shader at an offset.
    pub fn input_at(&self, at: usize) -> Option<PathBuf> {
        let own = self
            .cursor(at)
            .map(|it| it.0.shader.recipe.drawn_by().clone());
        own.or_else(|| self.is_scene.then(|| self.path.to_path_buf()))
    }

    /// Where the editor shows a span of any compilation of these files.
    pub fn locate(&self, sources: &Sources, span: Span) -> Option<Location> {
        let span = sources.visible(span)?;
        let text = &sources[span.file];
        let (path, mark) = self.workspace.host(text.name().as_ref());
        let host = self.workspace.text(&path)?;
        if text.origins().is_some() || host[mark..] == *text.text() {
            return Runs::of(&self.workspace, text).near(span.range());
        }
        // A text that was rewritten on its way keeps only its lines.
        let line = sources.location(span).line as usize;
        let starts = host.match_indices('\n').map(|it| it.0 + 1);
        let start = [mark]
            .into_iter()
            .chain(starts)
            .nth(line.saturating_sub(1))?;
        let (_, bytes) = SourceFile::user("", host.clone()).line_at(start);
        let spelled = sources.text(span);
        let found = host[bytes.clone()].find(spelled).map(|at| bytes.start + at);
        let range = found.map_or(bytes, |at| at..at + spelled.len());
        let path = path.to_path_buf();
        Some(Location { path, range })
    }

    /// Each text that has some of its bytes in this file, in each stage that reads it.
    pub(crate) fn views(&self) -> impl Iterator<Item = View<'_>> {
        let all = self.shaders.iter().flat_map(|it| it.views());
        all.filter(|it| it.runs.is_in(&self.path))
    }

    pub(crate) fn clamped(&self, at: usize) -> usize {
        self.text.floor_char_boundary(at)
    }

    /// The text at an offset and the offset in it, in a stage that compiles it if one does.
    pub(crate) fn cursor(&self, at: usize) -> Option<(View<'_>, usize)> {
        let at = self.clamped(at);
        let all = (self.views()).filter_map(|it| Some((it, it.runs.offset(&self.path, at)?)));
        all.min_by_key(|&(view, offset)| !view.is_active(offset))
    }

    pub(crate) fn word_at(&self, at: usize) -> Option<(View<'_>, Word<'_>)> {
        let (view, offset) = self.cursor(at)?;
        Some((view, view.word_at(offset)?))
    }

    /// Some bytes of a text, if they are in this file.
    pub(crate) fn range(&self, view: View<'_>, bytes: Range<usize>) -> Option<Range<usize>> {
        let near = view.runs.near(bytes)?;
        (*near.path == *self.path).then_some(near.range)
    }

    /// The branches of `#if` that no stage compiles, in order.
    pub fn inactive(&self) -> Vec<Range<usize>> {
        // At each edge, how many more texts cover a byte, and how many more leave it out.
        let mut edges = std::collections::BTreeMap::<usize, [isize; 2]>::new();
        for view in self.views() {
            let all = view.inactive().map(|it| (1, it));
            for (count, bytes) in all.chain([(0, view.source().code_range())]) {
                for part in view.runs.parts(&self.path, bytes) {
                    edges.entry(part.start).or_default()[count] += 1;
                    edges.entry(part.end).or_default()[count] -= 1;
                }
            }
        }
        let (mut all, mut start, mut covering, mut leaving) = (Vec::new(), None, 0, 0);
        for (at, [more, left]) in edges {
            (covering, leaving) = (covering + more, leaving + left);
            match covering > 0 && leaving >= covering {
                true => _ = start.get_or_insert(at),
                false => all.extend(start.take().map(|start| start..at)),
            }
        }
        let trimmed = all.into_iter().filter_map(|range: Range<usize>| {
            let text = self.text.get(range.clone())?;
            let start = range.end - text.trim_start().len();
            Some(start..start + text.trim().len()).filter(|it| !it.is_empty())
        });
        trimmed.collect()
    }
}
