//! What a scene feeds its shaders.

use shadewright_frame::{Filter, Wrap};
use shadewright_scene::{Control, ControlKind, ShaderInfo, TextureInfo, UniformInfo};

use crate::{Error, Moment, Scene};

/// What [`Scene::info`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// What a scene file says that it shows.
    pub about: Option<String>,
    /// How many seconds its animation lasts, if it says.
    pub duration: Option<f64>,
    /// A scene file's controls.
    pub controls: Vec<Setting>,
    /// Each of the user's shaders, once for each surface that it draws on.
    pub shaders: Vec<Shader>,
}

/// A shader, as its first draw on a surface has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shader {
    /// Whose rules it follows, as [`SceneOptions::engine`](crate::SceneOptions::engine) names it.
    pub engine: String,
    /// What it draws on.
    pub surface: String,
    /// The vertex stage's file; `None` for the engine's own.
    pub vertex: Option<String>,
    /// The fragment stage's file; `None` for the engine's own.
    pub fragment: Option<String>,
    /// The uniforms that it declares or uses.
    pub uniforms: Vec<Setting>,
    /// The samplers that it declares or uses.
    pub textures: Vec<Texture>,
}

/// A uniform or a control.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// What [`SceneOptions::set`](crate::SceneOptions::set) calls it.
    pub name: String,
    /// A GLSL type such as `vec3[8]`; for a control, also `colour` or `choice`.
    pub type_name: String,
    /// Its numbers. A choice's is its place among `choices`.
    pub value: Vec<f64>,
    /// Where they came from: `engine`, `set`, `scene`, `game`, `initialiser`, `comment`, `guess`,
    /// `chosen` or `unset`.
    pub origin: &'static str,
    /// The file and line, if that is `game`.
    pub place: Option<(String, u32)>,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
    /// The names of a choice's values.
    pub choices: Vec<String>,
    /// What a control does.
    pub about: Option<String>,
    /// `false` for a uniform that the code never mentions.
    pub used: bool,
}

/// A sampler, and what it reads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// What [`SceneOptions::texture`](crate::SceneOptions::texture) calls it.
    pub name: String,
    /// A file, a surface or a built-in picture; `None` if nothing is bound.
    pub picture: Option<String>,
    /// That picture's width and height.
    pub size: Option<(u32, u32)>,
    /// `nearest`, `linear` or `mipmap`.
    pub filter: &'static str,
    /// `clamp`, `repeat` or `mirror`.
    pub wrap: &'static str,
    /// The file and line, if its game gives that picture.
    pub place: Option<(String, u32)>,
}

impl Scene {
    /// Its controls and shaders, with every value as it is at that moment.
    pub fn info(&self, moment: Moment) -> Result<Info, Error> {
        moment.check()?;
        let shaders = self
            .inner
            .info(&moment.of_frame(moment.frame()))
            .map_err(Error::input)?;
        Ok(Info {
            about: self.inner.about().map(Into::into),
            duration: self
                .inner
                .duration()
                .map(|seconds| shortest(seconds.into())),
            controls: self.inner.controls().iter().map(control).collect(),
            shaders: shaders.into_iter().map(shader).collect(),
        })
    }
}

/// A float such as 0.1 as it was written, without the digits that widening to `f64` adds.
fn shortest(number: f64) -> f64 {
    let narrow = number as f32;
    if f64::from(narrow) != number || number.fract() == 0.0 {
        return number;
    }
    narrow.to_string().parse().unwrap_or(number)
}

fn control(control: &Control) -> Setting {
    let (element, choices) = match (&control.kind, control.components) {
        (ControlKind::Choice(choices), _) => ("choice".into(), choices.clone()),
        (ControlKind::Colour, _) => ("colour".into(), Vec::new()),
        (ControlKind::Switch, _) => ("bool".into(), Vec::new()),
        (ControlKind::Number, 1) => ("float".into(), Vec::new()),
        (ControlKind::Number, components) => (format!("vec{components}"), Vec::new()),
    };
    let length = control.value.len() / control.components;
    Setting {
        name: control.name.clone(),
        type_name: if length > 1 {
            format!("{element}[{length}]")
        } else {
            element
        },
        value: control.value.iter().copied().map(shortest).collect(),
        origin: if control.is_set { "set" } else { "scene" },
        place: None,
        range: control.range,
        choices,
        about: control.about.clone(),
        used: true,
    }
}

fn shader(shader: ShaderInfo) -> Shader {
    Shader {
        engine: shader.engine.to_string(),
        surface: shader.surface,
        vertex: shader.vertex,
        fragment: shader.fragment,
        uniforms: shader.uniforms.into_iter().map(uniform).collect(),
        textures: shader.textures.into_iter().map(texture).collect(),
    }
}

fn uniform(uniform: UniformInfo) -> Setting {
    Setting {
        name: uniform.name,
        type_name: uniform.type_name,
        value: uniform.value.into_iter().map(shortest).collect(),
        origin: uniform.origin.name(),
        place: uniform.place,
        range: uniform.range.map(|ends| ends.map(shortest)),
        choices: match uniform.kind {
            Some(ControlKind::Choice(choices)) => choices,
            _ => Vec::new(),
        },
        about: None,
        used: uniform.used,
    }
}

fn texture(texture: TextureInfo) -> Texture {
    Texture {
        name: texture.name,
        picture: texture.picture,
        place: texture.place,
        size: texture.size.map(|size| (size.width, size.height)),
        filter: Filter::NAMES[texture.sampling.filter as usize].0,
        wrap: Wrap::NAMES[texture.sampling.wrap as usize].0,
    }
}
