//! The scene file that draws a port as its source was drawn.

use std::sync::Arc;

use shadewright_engines::{Engine, FlatSpace};
use shadewright_scene::bound::{BoundDraw, BoundScene, Setting};
use shadewright_scene::model::{Geometry, Part};
use shadewright_scene::write::{Folder, ShaderFiles};
use shadewright_scene::{Origin, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity};

use crate::shader::{Fidelity, HostValue, Ported};

/// Adds the scene file to the folder of the ported shaders. Each note says what it takes for granted.
pub(crate) fn write(
    scene: &BoundScene<'_>,
    shaders: &[Ported],
    engine: Engine,
    fidelity: Fidelity,
    folder: &mut Folder,
) -> Result<Vec<Diagnostic>, Error> {
    let mut ported = scene.clone();
    for pass in &mut ported.passes {
        for draw in &mut pass.draws {
            // Less than a step cannot be seen on the screen, but a later pass may magnify it.
            if fidelity == Fidelity::Exact || pass.id != Scene::SCREEN {
                truncate_tint(draw, engine);
            }
            if !draw.is_lit() {
                draw.engine = engine;
            }
            let is_own = |it: &&Ported| draw.shader.is_some_and(|own| Arc::ptr_eq(&it.source, own));
            if let Some(shader) = shaders.iter().find(is_own) {
                draw.textures
                    .iter_mut()
                    .for_each(|it| it.0 = shader.renamed(&it.0));
                draw.places = places(draw, shader);
                draw.settings = settings(scene, draw, shader);
            }
        }
    }
    let files = shaders.iter().map(|it| ShaderFiles {
        source: &it.source,
        compiled: &it.compiled,
        name: &it.name,
        fragment: &it.fragment,
        vertex: it.vertex.as_deref(),
    });
    ported.write(engine, &files.collect::<Vec<_>>(), folder)?;
    Ok(assumptions(scene, shaders))
}

/// Some engines keep a draw's colour in bytes, and truncate it.
fn truncate_tint(draw: &mut BoundDraw<'_>, target: Engine) {
    let has_bytes = |engine: Engine| engine.conventions().flat_space == FlatSpace::Pixels;
    let had_bytes = draw.shader.is_none_or(|it| has_bytes(it.engine));
    if !had_bytes || has_bytes(target) || matches!(draw.geometry, Geometry::Solid(_)) {
        return;
    }
    for part in &mut draw.tint {
        match part {
            Part::Number(channel) => *channel = f64::from((*channel * 255.0 + 1e-3) as u8) / 255.0,
            Part::Glsl(text, _) => {
                *text = format!("floor(255.0 * clamp({text}, 0.0, 1.0) + 0.001) / 255.0")
            }
        }
    }
}

/// The place of a uniform that a port's own text declares.
fn declared(shader: &Ported, name: &str) -> Option<usize> {
    let mut uniforms = shader.compiled.shader.uniforms.iter();
    uniforms.position(|it| it.name == name && !shader.compiled.sources.is_hidden(it.span))
}

/// The uniforms that a port added to be told where its pictures lie, each with its sampler.
fn places(draw: &BoundDraw<'_>, shader: &Ported) -> Vec<(String, String)> {
    let (compiled, is_mesh) = (
        &shader.compiled,
        matches!(draw.geometry, Geometry::Solid(_)),
    );
    let main = compiled
        .main_sampler
        .map(|at| &compiled.shader.samplers[at].name);
    let place = |(name, value): &(String, HostValue)| {
        let sampler = match value {
            HostValue::Place(sampler) => sampler.as_ref().or(main),
            HostValue::Rectangle if !is_mesh => main,
            _ => None,
        };
        declared(shader, name)?;
        Some((name.clone(), sampler?.clone()))
    };
    shader.added.iter().filter_map(place).collect()
}

/// What a draw must set in its ported shader. Its textures have their new names already.
fn settings(scene: &BoundScene<'_>, draw: &BoundDraw<'_>, shader: &Ported) -> Vec<Setting> {
    let mut all = Vec::new();
    for setting in &draw.settings {
        let name = shader.renamed(&setting.name);
        let was_engines =
            setting.origin == Origin::Engine && shader.source.engine == shader.compiled.engine;
        let is_wanted = |at| !(was_engines && shader.compiled.is_built_in(at));
        if declared(shader, &name).is_some_and(is_wanted)
            && shader.added.iter().all(|it| it.0 != name)
        {
            all.push(Setting {
                name,
                origin: Origin::Scene,
                ..setting.clone()
            });
        }
    }
    for (name, value) in &shader.added {
        // Both stages may have asked for it.
        if declared(shader, name).is_some() && all.iter().all(|it| it.name != *name) {
            all.push(Setting::new(name.clone(), fed(scene, draw, value)));
        }
    }
    all
}

/// What a uniform that the port added is set to.
fn fed(scene: &BoundScene<'_>, draw: &BoundDraw<'_>, value: &HostValue) -> Vec<Part> {
    let named = |name: &str| vec![Part::Glsl(name.into(), 2)];
    match value {
        HostValue::Formula(parts) => parts.clone(),
        // As for a picture that has its texture to itself. `places` says otherwise.
        HostValue::Place(_) | HostValue::Rectangle => [0.0, 0.0, 1.0, 1.0].map(Part::Number).into(),
        HostValue::Joined(names, width) => {
            let padded = |name: &String| {
                let own = draw.settings.iter().find(|it| it.name == *name);
                let parts = own.map_or(Vec::new(), |it| it.formula.clone());
                let missing = width.saturating_sub(parts.iter().map(Part::width).sum());
                [parts, vec![Part::Number(0.0); missing]].concat()
            };
            names.iter().flat_map(padded).collect()
        }
        HostValue::Tint => draw.tint.clone(),
        HostValue::Element(array, at) => {
            let own = draw.settings.iter().filter(|it| it.name == *array);
            let mut elements =
                own.flat_map(|it| Part::elements(&it.formula, it.shape.components()));
            elements.nth(*at).unwrap_or(vec![Part::Number(0.0)])
        }
        HostValue::TextureSize(sampler) => {
            let own = draw
                .textures
                .iter()
                .find(|it| Some(&it.0) == sampler.as_ref());
            match own.map(|(_, picture)| (picture.size(), picture.surface())) {
                Some((Some(size), _)) => [size.width, size.height]
                    .map(|it| Part::Number(it.into()))
                    .into(),
                Some((_, Some(id))) => scene
                    .surface(id)
                    .own_size()
                    .map_or(named("size"), |it| it.parts()),
                _ => named("texture_size"),
            }
        }
    }
}

/// A note for each input that the source's engine kept up to date, and that the port's does not.
fn assumptions(scene: &BoundScene<'_>, shaders: &[Ported]) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for shader in shaders {
        let is_own = |it: &&BoundDraw<'_>| {
            it.shader
                .is_some_and(|own| Arc::ptr_eq(&shader.source, own))
        };
        let uniforms = &shader.compiled.shader.uniforms;
        for setting in scene
            .draws()
            .find(is_own)
            .iter()
            .flat_map(|it| &it.settings)
        {
            let name = shader.renamed(&setting.name);
            let is_filled = (0..uniforms.len())
                .any(|at| uniforms[at].name == name && shader.compiled.is_built_in(at));
            let mut texts = shader.compiled.stages.texts();
            let is_kept =
                texts.any(|it| shadewright_glsl::identifiers(it.code()).any(|it| it.1 == name));
            let is_drag =
                |it: &Part| matches!(it, Part::Glsl(text, _) if text.contains("mouse_drag"));
            let lacks_button =
                !crate::host::exists(shader.compiled.engine) && setting.formula.iter().any(is_drag);
            let assumption = setting
                .assumption
                .or(lacks_button.then_some("the pointer's button is always held"));
            if let Some(assumption) = assumption.filter(|_| is_kept && !is_filled) {
                let message = format!("the port sets `{}` as if {assumption}", setting.name);
                notes.push(Diagnostic::new(Severity::Note, Code::Ported, message));
            }
        }
    }
    notes
}
