//! What a caller can choose: once for a scene, and for each frame.

use std::path::PathBuf;
use std::sync::Arc;

use shadewright_engines::{Engine, Mouse, Platform};
use shadewright_frame::{Alpha, Filter, Format, Rect, Size, Wrap};
use shadewright_project::Project;

use crate::Orbit;

/// How an input is opened. What is left out is up to the scene, or is guessed for a bare shader.
#[derive(Clone, Debug)]
pub struct Options {
    /// The engine whose rules apply.
    pub engine: Option<Engine>,
    /// Whose macros and default precisions the shaders get.
    pub platform: Platform,
    /// The vertex stage's file.
    pub vertex: Option<PathBuf>,
    /// The picture that the shader is applied to, or a scene's `main`.
    pub image: Option<PathBuf>,
    /// Files for samplers, or for a scene's images and surfaces, by name.
    pub textures: Vec<(String, PathBuf)>,
    /// How every picture is filtered.
    pub filter: Option<Filter>,
    /// What lies outside every picture.
    pub wrap: Option<Wrap>,
    /// Controls and uniforms, with their values as typed: `1,2`, `true`, `#ff8800` or `@FILE`.
    pub set: Vec<(String, String)>,
    /// Macros, as names and replacements.
    pub defines: Vec<(String, String)>,
    /// Where `#include` looks.
    pub include_dirs: Vec<PathBuf>,
    /// Which of a bare shader's colour outputs becomes the picture.
    pub output: Option<u32>,
    /// The picture's size.
    pub size: Option<Size>,
    /// What a bare shader is drawn on: a built-in mesh's name, or a file.
    pub mesh: Option<PathBuf>,
    /// Whether a bare shader's picture is drawn from a texture page.
    pub page: bool,
    /// The colour of the vertices that the user's shaders get.
    pub tint: Option<[f64; 4]>,
    /// How every 3D camera is moved.
    pub orbit: Orbit,
    /// What becomes of the picture's alpha.
    pub alpha: Option<Alpha>,
    /// How [`Scene::SCREEN`](crate::Scene::SCREEN) stores its channels.
    pub format: Format,
    /// The screen surface has this many pixels each way for one of the picture's.
    pub oversample: Option<u32>,
    /// What the inputs of one run share, so that each folder and script is read once.
    pub project: Option<Arc<Project>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: None,
            platform: Platform::Desktop,
            vertex: None,
            image: None,
            textures: Vec::new(),
            filter: None,
            wrap: None,
            set: Vec::new(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
            output: None,
            size: None,
            mesh: None,
            page: false,
            tint: None,
            orbit: Orbit::default(),
            alpha: None,
            format: Format::Rgba8,
            oversample: None,
            project: None,
        }
    }
}

impl Options {
    /// The same, reading through that project.
    pub fn sharing(&self, project: &Arc<Project>) -> Self {
        let project = Some(project.clone());
        Self {
            project,
            ..self.clone()
        }
    }

    /// These, and `other` for what they leave out.
    pub fn over(&self, other: &Self) -> Self {
        fn joined<T: Clone>(own: &[(String, T)], other: &[(String, T)]) -> Vec<(String, T)> {
            let is_kept = |(name, _): &&(String, T)| own.iter().all(|it| it.0 != *name);
            other.iter().filter(is_kept).chain(own).cloned().collect()
        }
        fn chosen<T: PartialEq>(own: T, usual: T, other: T) -> T {
            if own == usual { other } else { own }
        }
        let (own, other, usual) = (self.clone(), other.clone(), Self::default());
        Self {
            engine: own.engine.or(other.engine),
            platform: chosen(own.platform, usual.platform, other.platform),
            vertex: own.vertex.or(other.vertex),
            image: own.image.or(other.image),
            textures: joined(&own.textures, &other.textures),
            filter: own.filter.or(other.filter),
            wrap: own.wrap.or(other.wrap),
            set: joined(&own.set, &other.set),
            defines: joined(&own.defines, &other.defines),
            include_dirs: [own.include_dirs, other.include_dirs].concat(),
            output: own.output.or(other.output),
            size: own.size.or(other.size),
            mesh: own.mesh.or(other.mesh),
            page: own.page || other.page,
            tint: own.tint.or(other.tint),
            orbit: chosen(own.orbit, usual.orbit, other.orbit),
            alpha: own.alpha.or(other.alpha),
            oversample: own.oversample.or(other.oversample),
            ..self.clone()
        }
    }

    /// Only those that say what the shader is and what it is drawn on.
    pub fn plain(&self) -> Self {
        let own = self.clone();
        Self {
            engine: own.engine,
            vertex: own.vertex,
            image: own.image,
            textures: own.textures,
            defines: own.defines,
            include_dirs: own.include_dirs,
            output: own.output,
            mesh: own.mesh,
            project: own.project,
            ..Self::default()
        }
    }

    pub(crate) fn project(&self) -> Arc<Project> {
        self.project.clone().unwrap_or_default()
    }
}

/// Which frame is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Seconds since the start.
    pub time: f32,
    /// Seconds from one frame to the next.
    pub delta: f32,
    /// The frame's number, from 0.
    pub frame: u32,
    /// The pointer, if it has been placed.
    pub mouse: Option<Mouse>,
    /// The only part of the picture that is drawn, before oversampling.
    /// See [`Scene::allows_regions`](crate::Scene::allows_regions).
    pub region: Option<Rect>,
}

impl Moment {
    /// The whole picture at that time, numbered as the nearest frame at that rate.
    pub fn at(time: f32, frames_a_second: f32) -> Self {
        Self {
            time,
            delta: frames_a_second.recip(),
            frame: (time * frames_a_second).round() as u32,
            mouse: None,
            region: None,
        }
    }
}

impl Default for Moment {
    fn default() -> Self {
        Self::at(0.0, 60.0)
    }
}
