//! All the files of a port, held in memory until it is proved.

use std::path::Path;
use std::sync::Arc;

use shadewright_engines::{Compiled, Engine, Platform};
use shadewright_rewrite::Refusal;
use shadewright_rewrite::lower::Guard;
use shadewright_scene::bound::BoundScene;
use shadewright_scene::write::{Folder, SCENE_FILE, free_name, identifier};
use shadewright_scene::{Options, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources, Span};

use crate::blending::{self, Blending};
use crate::shader::{Fidelity, Job, Ported, dialect};
use crate::{devices, host, scene_file, shader};

pub(crate) fn unplaced(diagnostic: Diagnostic) -> Error {
    refused(&Sources::new(), diagnostic.into())
}

fn refused(sources: &Sources, Refusal(diagnostics): Refusal) -> Error {
    let sources = sources.clone();
    Error {
        sources,
        diagnostics,
    }
}

/// How a scene is to be ported.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub engine: Engine,
    /// The one device that it is for, if one was named.
    pub target: Option<Platform>,
    pub fidelity: Fidelity,
    /// Whether a phone is to have 32 bits for everything, whatever the source had.
    pub spares_phones: bool,
    pub blending: Option<&'a Blending>,
    /// The operations that get an answer for every value, each with the name of its file.
    pub guards: &'a [(String, Guard)],
}

/// A port that has not been proved yet.
pub(crate) struct Bundle {
    pub folder: Folder,
    /// Its scene file, opened.
    pub scene: Scene,
    pub notes: Vec<(Diagnostic, Sources)>,
    shaders: Vec<Ported>,
    /// That of its last shader.
    name: String,
}

impl Bundle {
    pub fn make(scene: &Scene, plan: Plan<'_>) -> Result<Self, Error> {
        let (engine, fidelity, mut scene) = (plan.engine, plan.fidelity, scene.bound()?);
        let last_lines = blending::adapt(&mut scene, engine);
        let scene = &scene;
        let shaders = port_shaders(scene, plan, &last_lines)?;
        let last = shaders
            .last()
            .ok_or_else(|| Error::new(Refusal::CODE, "this scene has no shader to port"))?;
        if host::exists(engine) && !scene.draws().all(|it| host::can_blend(engine, it.blend)) {
            let title = engine.title();
            let message =
                format!("{title} has no blend mode like that of one of the scene's draws");
            return Err(Error::new(Refusal::CODE, message));
        }
        let (mut folder, mut notes) = (Folder::default(), Vec::new());
        for shader in &shaders {
            notes.extend(
                shader
                    .notes
                    .iter()
                    .map(|it| (it.clone(), shader.source.sources.clone())),
            );
            folder.files.extend_from_slice(&shader.files);
        }
        let assumed = scene_file::write(scene, &shaders, engine, fidelity, &mut folder)?;
        notes.extend(assumed.into_iter().map(|it| (it, Sources::new())));
        Ok(Self {
            scene: Scene::open(&folder, Path::new(SCENE_FILE), &Options::default())?,
            folder,
            notes,
            name: last.name.clone(),
            shaders,
        })
    }

    /// Whether every device that takes its source takes it.
    pub fn compiles_everywhere(&self) -> bool {
        self.shaders.iter().all(|it| it.lost.is_empty())
    }

    /// Whether it goes wrong where a triangle reaches behind the eye.
    pub fn cannot_clip(&self) -> bool {
        self.shaders.iter().any(|it| it.cannot_clip)
    }

    /// Whether its alpha is 1, whatever its source's is.
    pub fn is_opaque(&self) -> bool {
        self.shaders.iter().any(|it| it.is_opaque)
    }

    /// Whether the operation at that place of the source has been guarded.
    pub fn guards(&self, sources: &Sources, place: Span) -> bool {
        self.shaders.iter().any(|shader| {
            let mut all = shader.guarded.iter();
            all.any(|it| {
                it.start == place.start
                    && shader.source.sources[it.file].name() == sources[place.file].name()
            })
        })
    }

    /// Whether a phone runs both it and its source.
    pub fn is_for_phones(&self) -> bool {
        self.shaders.iter().all(|it| it.is_for_phones)
    }

    /// What sets a control or a uniform of the source's in the port; `None` if nothing there does
    /// just that, as when its value is written into a shader.
    pub fn name_of(&self, name: &str) -> Option<String> {
        let is_control = |name: &str| self.scene.controls().iter().any(|it| it.name == name);
        if is_control(name) {
            return Some(name.into());
        }
        let has = |compiled: &Compiled, name: &str| {
            let mut all = compiled.shader.uniforms.iter();
            all.any(|it| it.name == name)
        };
        let mut shaders = self.shaders.iter();
        let new = shaders.find(|it| has(&it.source, name))?.renamed(name);
        let is_same = |it: &Ported| match has(&it.source, name) {
            true => {
                it.renamed(name) == new
                    && has(&it.compiled, &new)
                    && it.added.iter().all(|it| it.0 != new)
            }
            false => !has(&it.compiled, &new),
        };
        (!is_control(&new) && self.shaders.iter().all(is_same)).then_some(new)
    }

    /// Adds the code that draws the scene in the target's own engine.
    pub fn add_host(&mut self, engine: Engine, blending: Option<&Blending>) -> Result<(), Error> {
        let mut add = |severity, text: String| {
            self.notes.push((
                Diagnostic::new(severity, Code::HostCode, text),
                Sources::new(),
            ));
        };
        if let Some(note) = blending
            .and_then(|it| it.note.clone())
            .filter(|_| host::exists(engine))
        {
            add(Severity::Note, note);
        }
        let (scene, blend) = (self.scene.bound()?, blending.map(|it| it.blend));
        for left_out in host::write(&scene, engine, &self.name, blend, &mut self.folder) {
            add(Severity::Warning, left_out);
        }
        Ok(())
    }
}

/// Ports each of a scene's shaders once, for all the draws that use it.
fn port_shaders(
    scene: &BoundScene<'_>,
    plan: Plan<'_>,
    last_lines: &[(Arc<Compiled>, &'static str)],
) -> Result<Vec<Ported>, Error> {
    let engine = plan.engine;
    let dialect = dialect::of(engine).map_err(|it| refused(&Sources::new(), it))?;
    let mut all: Vec<Ported> = Vec::new();
    for pass in &scene.passes {
        for compiled in pass.draws.iter().filter_map(|it| it.shader) {
            if all.iter().any(|it| Arc::ptr_eq(&it.source, compiled)) {
                continue;
            }
            let draws = scene
                .draws()
                .filter(|it| Arc::ptr_eq(&it.material.compiled, compiled));
            let file = compiled.stages.texts().last().map(|text| text.name());
            let stem = identifier(file.filter(|it| !it.ends_with(".toml")).unwrap_or("effect"));
            let guards = plan.guards.iter().filter_map(|(name, guard)| {
                let (file, _) = compiled.sources.files().find(|it| it.1.name() == name)?;
                let place = Span::new(file, guard.place.range());
                Some(Guard { place, ..*guard })
            });
            let job = Job {
                scene,
                compiled,
                draws: &draws.collect::<Vec<_>>(),
                drawn_on: scene.target(pass.id),
                name: &free_name(&stem, all.iter().map(|it| it.name.as_str())),
                engine,
                dialect,
                source: dialect::of(compiled.engine)
                    .map_err(|it| refused(&compiled.sources, it))?,
                language: dialect.languages[0].0,
                target: plan.target,
                owed: &devices::owed(compiled, engine),
                fidelity: plan.fidelity,
                spares_phones: plan.spares_phones,
                bare_blend: plan.blending.map(|it| it.blend),
                last_line: (last_lines.iter().find(|it| Arc::ptr_eq(&it.0, compiled)))
                    .map(|it| it.1),
                guards: &guards.collect::<Vec<_>>(),
            };
            all.push(shader::port(job, compiled).map_err(|it| refused(&compiled.sources, it))?);
        }
    }
    Ok(all)
}
