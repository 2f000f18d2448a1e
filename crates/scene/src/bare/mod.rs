//! A shader with no scene: one draw, with its inputs guessed.

use std::sync::Arc;

use shadewright_engines::{self as engines, Engine, Error, Files, Stages};

use crate::model::{DEFAULT_SIZE, Draw, Geometry, Material};
use crate::picture::Picture;
use crate::{Options, Origin, Scene, set};

/// Inputs that come with a shader, and so are neither guessed nor noted.
#[derive(Default)]
pub(crate) struct Given {
    /// Numbers for uniforms, by name. Any that the shader lacks, or that do not fit, are dropped.
    pub values: Vec<(String, Vec<f64>)>,
    /// Pictures for samplers, by name.
    pub pictures: Vec<(String, Picture)>,
}

/// The caller applies `set`, `filter`, `wrap`, `alpha`, `output`, `format` and `oversample`.
pub(crate) fn open(
    files: &dyn Files,
    stages: &Stages,
    options: &Options,
    given: &Given,
) -> Result<Scene, Error> {
    let engine = options
        .engine
        .map_or_else(|| Engine::recognise(stages), Ok)?;
    let compiling = engines::Options {
        defines: options.defines.clone(),
        include_dirs: options.include_dirs.clone(),
        ..engines::Options::default()
    };
    let mut material = Material::new(Arc::new(engine.compile(files, stages, &compiling)?));
    let mut size = DEFAULT_SIZE;
    if let (Some(path), Some(main)) = (&options.image, material.compiled.main_sampler) {
        let image = Arc::new(crate::read_image(files, path)?);
        size = image.size();
        let sampling = engine.conventions().image_sampling;
        material.textures[main] = Some(Picture::of(image, path.to_string_lossy(), sampling));
    }
    let shader = material.shader.clone();
    for (name, numbers) in &given.values {
        let bind = |place| set::bind(&shader, place, numbers.clone().into(), Origin::Scene).ok();
        material
            .bindings
            .extend(set::find_uniform(&shader, name).and_then(bind));
    }
    for (name, picture) in &given.pictures {
        if let Some(at) = shader
            .samplers
            .iter()
            .position(|sampler| sampler.name == *name)
        {
            material.textures[at] = Some(picture.clone());
        }
    }
    Ok(Scene::of(
        options.size.unwrap_or(size),
        Draw::new(material, Geometry::Cover),
    ))
}
