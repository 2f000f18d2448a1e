//! All the files of a port, held in memory until it is proved.

use std::path::Path;
use std::sync::Arc;

use shadewright_engines::Engine;
use shadewright_rewrite::Refusal;
use shadewright_scene::bound::BoundScene;
use shadewright_scene::write::{Folder, SCENE_FILE, blend_name, free_name, identifier};
use shadewright_scene::{Options, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

use crate::blending::Blending;
use crate::shader::{Fidelity, Job, Ported, dialect};
use crate::{host, scene_file, shader};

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

/// A port that has not been proved yet.
pub(crate) struct Bundle {
    pub folder: Folder,
    /// Its scene file, opened.
    pub scene: Scene,
    pub notes: Vec<(Diagnostic, Sources)>,
    /// That of its last shader.
    name: String,
}

impl Bundle {
    pub fn make(
        scene: &Scene,
        engine: Engine,
        fidelity: Fidelity,
        blending: Option<&Blending>,
    ) -> Result<Self, Error> {
        let scene = &scene.bound()?;
        let shaders = port_shaders(scene, engine, fidelity, blending)?;
        let last = shaders
            .last()
            .ok_or_else(|| Error::new(Refusal::CODE, "this scene has no shader to port"))?;
        if host::exists(engine)
            && scene
                .draws()
                .any(|it| blend_name(engine, it.blend).is_none())
        {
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
        })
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
    engine: Engine,
    fidelity: Fidelity,
    blending: Option<&Blending>,
) -> Result<Vec<Ported>, Error> {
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
                fidelity,
                bare_blend: blending.map(|it| it.blend),
            };
            all.push(shader::port(job, compiled).map_err(|it| refused(&compiled.sources, it))?);
        }
    }
    Ok(all)
}
