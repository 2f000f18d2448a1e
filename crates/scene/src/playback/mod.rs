//! A scene as data from which a browser builds its frames, with no compiler.
//!
//! `playback.d.ts` in the `page` crate says what each field means, and its player mirrors `build`.

mod draws;
mod formulas;
mod geometry;
mod load;
mod programs;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use shadewright_frame::{Alpha, Direction, Format, Size};
use shadewright_source::{Diagnostic, Error};
use twox_hash::XxHash64;

pub use self::load::Load;
use self::programs::Programs;
pub use self::programs::{Language, program};
use crate::build::Builder;
use crate::error::placed;
use crate::model::{Extent, Light, LightKind, Pass, Surface};
use crate::numbers::{Expressions, json_number};
use crate::{ControlKind, Moment, Parameter, Scene};

/// What [`Scene::playback`] makes.
pub struct Playback {
    /// All but the pictures and meshes.
    pub description: Json,
    /// Those, each named by a hash of its bytes.
    pub blobs: BTreeMap<String, Vec<u8>>,
}

struct Describer<'a> {
    scene: &'a Scene,
    parameters: Vec<Parameter>,
    /// At the first moment, for what never changes.
    builder: Builder<'a>,
    values: Expressions<'a>,
    programs: Programs,
    blobs: BTreeMap<String, Vec<u8>>,
}

impl Scene {
    /// With shaders in that language, which count their steps if they could pass `max_steps`.
    pub fn playback(&self, language: Language, max_steps: u32) -> Result<Playback, Error> {
        let describe = || {
            let describer = Describer {
                scene: self,
                parameters: self.parameters(),
                builder: Builder::new(self, &Moment::default())?,
                values: Expressions::default(),
                programs: Programs::new(language, max_steps),
                blobs: BTreeMap::new(),
            };
            describer.finish(max_steps)
        };
        describe().map_err(|error| placed(&self.sources, error))
    }

    /// What a page needs for the picture's clock, pointer and sliders, whatever draws it.
    pub fn outline(&self) -> Json {
        let follows = self.follows();
        let parameters = self.parameters();
        json!({
            "about": self.about,
            "size": sides(self.size),
            "duration": self.duration,
            "hasFeedback": self.has_feedback(),
            "follows": {
                "time": follows.time,
                "pointer": follows.pointer,
                "button": follows.button,
                "keyboard": follows.keyboard,
                "orbit": follows.orbit,
            },
            "parameters": Json::from_iter(parameters.iter().map(parameter)),
        })
    }
}

impl<'a> Describer<'a> {
    fn finish(mut self, max_steps: u32) -> Result<Playback, Diagnostic> {
        let scene = self.scene;
        let passes = scene.passes.iter().map(|it| self.pass(it));
        let passes = passes.collect::<Result<Json, _>>()?;
        let first = scene.passes.iter().find_map(|pass| {
            let engine = pass.draws.first()?.material.compiled.engine;
            Some(engine.axes(scene.target(pass.targets[0])).frag_coord_y)
        });
        let controls = scene.controls().iter();
        let controls = controls.map(|it| json!([it.name, scene.scope.index_of(&it.name)]));
        let description = json!({
            "size": sides(scene.size),
            "oversample": scene.oversample,
            "alpha": match scene.alpha {
                Alpha::Keep => "keep",
                Alpha::Opaque => "opaque",
                Alpha::Over => "over",
            },
            "isPremultiplied": scene.is_premultiplied(Scene::SCREEN),
            "hasFeedback": scene.has_feedback(),
            "rows": direction(first.unwrap_or(Direction::Down)),
            "maxSteps": max_steps,
            "orbit": [scene.orbit.round, scene.orbit.over, scene.orbit.back],
            "mouse": self.values.optional(&scene.mouse),
            "controls": Json::from_iter(controls),
            "surfaces": Json::from_iter(scene.surfaces.iter().map(|it| self.surface(it))),
            "lights": Json::from_iter(scene.lights.iter().map(|it| self.light(it))),
            "passes": passes,
            "programs": self.programs.described,
            "scope": self.values.scope(&scene.scope),
        });
        Ok(Playback {
            description,
            blobs: self.blobs,
        })
    }

    fn pass(&mut self, pass: &'a Pass) -> Result<Json, Diagnostic> {
        self.builder.begin_pass(pass)?;
        let draws = pass
            .draws
            .iter()
            .map(|it| self.draw(it, pass.targets.len()));
        let draws = draws.collect::<Result<Json, _>>()?;
        Ok(json!({
            "targets": Json::from_iter(pass.targets.iter().map(|it| it.0)),
            "clear": self.values.optional(&pass.clear),
            "draws": draws,
        }))
    }

    fn surface(&mut self, surface: &'a Surface) -> Json {
        json!({
            "size": match &surface.size {
                Extent::Screen => "screen".into(),
                Extent::Picture => "picture".into(),
                Extent::Given(size) => self.values.value(size),
            },
            "format": match surface.format {
                Format::Rgba8 => "rgba8unorm",
                Format::Rgba16 | Format::Rgba16Float => "rgba16float",
                Format::Rgba32Float => "rgba32float",
            },
        })
    }

    fn light(&mut self, light: &'a Light) -> Json {
        json!({
            "kind": match light.kind {
                LightKind::Ambient => "ambient",
                LightKind::Directional => "directional",
                LightKind::Point => "point",
            },
            "colour": self.values.value(&light.colour),
            "intensity": self.values.value(&light.intensity),
            "position": self.values.value(&light.position),
            "range": self.values.value(&light.range),
            "decay": self.values.optional(&light.decay),
        })
    }

    fn blob(&mut self, bytes: Vec<u8>) -> String {
        let name = format!("{:016x}", XxHash64::oneshot(0, &bytes));
        self.blobs.insert(name.clone(), bytes);
        name
    }
}

fn parameter(parameter: &Parameter) -> Json {
    let (kind, choices) = match &parameter.kind {
        ControlKind::Number => ("number", &[][..]),
        ControlKind::Switch => ("switch", &[][..]),
        ControlKind::Colour => ("colour", &[][..]),
        ControlKind::Choice(choices) => ("choice", &choices[..]),
    };
    json!({
        "name": parameter.name,
        "about": parameter.about,
        "group": parameter.group,
        "kind": kind,
        "choices": choices,
        "isDriven": parameter.is_automatic || parameter.uniform == Some(crate::Origin::Scene),
        "components": parameter.components,
        "range": parameter.range,
        "step": parameter.step,
        "whole": parameter.whole,
        "value": Json::from_iter(parameter.value.iter().copied().map(json_number)),
    })
}

fn sides(size: Size) -> [u32; 2] {
    [size.width, size.height]
}

fn direction(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "up",
        Direction::Down => "down",
    }
}
