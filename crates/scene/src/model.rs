//! What every kind of input is read into, and what a scene file is written from.

#![expect(
    missing_docs,
    reason = "most fields are a scene file's keys, which the manual describes"
)]

use std::sync::{Arc, Mutex};

use shadewright_engines::{Compiled, Formula, Role};
use shadewright_frame::{Blend, Compare, Cull, DepthTest, Format, Mesh, Size, SurfaceId};
use shadewright_ir::Shader;
use shadewright_project::Place;
use shadewright_project::passes::Slider;
pub use shadewright_project::world::LightKind;
use shadewright_source::Span;

use crate::numbers::decode;
pub use crate::numbers::{Level, Part, Scope, Value};
pub use crate::picture::Picture;
use crate::solid::Solid;
use crate::{Guessed, Origin};

/// The picture's size when nothing else gives one.
pub(crate) const DEFAULT_SIZE: Size = Size::new(1280, 720);

/// A picture that passes draw to.
#[derive(Clone)]
pub struct Surface {
    pub name: String,
    pub size: Extent,
    pub format: Format,
}

impl Surface {
    /// Its size, unless that is the picture's.
    pub fn own_size(&self) -> Option<&Value> {
        match &self.size {
            Extent::Given(size) => Some(size),
            Extent::Screen | Extent::Picture => None,
        }
    }
}

/// How large a surface is.
#[derive(Clone)]
pub enum Extent {
    /// As the screen: oversampled, and drawn in regions.
    Screen,
    /// As the picture.
    Picture,
    /// Two numbers.
    Given(Value),
}

/// Draws onto the same surfaces.
#[derive(Clone)]
pub(crate) struct Pass {
    pub targets: Vec<SurfaceId>,
    /// Four numbers. `None` keeps the last frame.
    pub clear: Option<Value>,
    pub draws: Vec<Draw>,
}

/// Copies of one thing under one shader.
#[derive(Clone)]
pub struct Draw {
    pub material: Material,
    pub geometry: Geometry,
    /// Four numbers.
    pub tint: Value,
    pub count: Value,
    pub when: Value,
    pub blend: Blend,
    pub depth: Option<DepthTest>,
    pub cull: Cull,
    /// Whether a cover's own pixels count from its middle, as those of an engine's sprite do.
    pub is_centred: bool,
    /// Where a scene file describes it.
    pub span: Option<Span>,
}

impl Draw {
    /// One white copy, unblended. A solid is depth tested, and neither side is culled.
    pub(crate) fn new(material: Material, geometry: Geometry) -> Self {
        let depth = DepthTest {
            compare: Compare::LessEqual,
            write: true,
        };
        Self {
            material,
            depth: matches!(geometry, Geometry::Solid(_)).then_some(depth),
            geometry,
            tint: Value::from([1.0; 4]),
            count: Value::from([1.0]),
            when: Value::from([1.0]),
            blend: Blend::REPLACE,
            cull: Cull::None,
            is_centred: false,
            span: None,
        }
    }
}

/// A shader, and what is fed to it.
#[derive(Clone)]
pub struct Material {
    pub compiled: Arc<Compiled>,
    /// What is drawn with: the compiled shader, or its oversampling form.
    pub shader: Arc<Shader>,
    /// Written in order, over the engine's values and the initialisers.
    pub(crate) bindings: Vec<Binding>,
    /// One for each sampler. `None` reads what the engine gives an unbound sampler.
    pub textures: Vec<Option<Picture>>,
    /// One for each attribute.
    pub attributes: Vec<Feed>,
    /// The pictures and attributes that were made up.
    pub(crate) guessed: Vec<Guessed>,
    /// Where its game sets each uniform and sampler, by name. The later counts.
    pub(crate) places: Vec<(String, Place)>,
    /// How its game has uniforms edited.
    pub(crate) sliders: Vec<Slider>,
    /// All that its game says of it.
    pub(crate) game: Option<Arc<shadewright_project::Shader>>,
    /// The uniforms for which its game makes a hex colour linear.
    pub(crate) linear_colours: Vec<usize>,
}

impl Material {
    /// The uniforms that the user's text declares or uses.
    pub fn uniform_names(&self) -> impl Iterator<Item = &str> {
        let uniforms = self.shader.uniforms.iter();
        let seen = uniforms
            .filter(|uniform| uniform.used || !self.compiled.sources.is_hidden(uniform.span));
        seen.map(|uniform| uniform.name.as_str())
    }

    /// Whether either stage is the user's, and not the engine's own.
    pub(crate) fn is_users(&self) -> bool {
        self.compiled.stages.texts().any(|text| !text.is_hidden())
    }

    /// The places of the uniforms that the shader mentions.
    pub(crate) fn used_uniforms(&self) -> impl Iterator<Item = usize> {
        (0..self.shader.uniforms.len()).filter(|&at| self.shader.uniforms[at].used)
    }

    /// Those of the uniform at that index, the last to be written first.
    pub(crate) fn bindings_of(&self, uniform: usize) -> impl Iterator<Item = &Binding> {
        self.bindings
            .iter()
            .rev()
            .filter(move |it| it.uniform == uniform)
    }

    /// Where the value of the uniform at that index comes from.
    pub(crate) fn origin(&self, uniform: usize) -> Origin {
        match self.bindings_of(uniform).next() {
            Some(binding) => binding.origin,
            None if self.compiled.is_built_in(uniform) => Origin::Engine,
            None if self.shader.uniforms[uniform].initial.is_some() => Origin::Initialiser,
            None => Origin::Unset,
        }
    }

    /// Where its game sets a uniform or a sampler.
    pub(crate) fn place_of(&self, name: &str) -> Option<&Place> {
        let said = self.places.iter().rev().find(|it| it.0 == name);
        said.map(|it| &it.1)
    }

    /// What the uniform at that index holds, given the words of all.
    pub(crate) fn numbers(&self, uniform: usize, words: &[u32]) -> Vec<f64> {
        let uniform = &self.shader.uniforms[uniform];
        let own = words[uniform.words()].iter();
        own.map(|&it| decode(it, uniform.shape.component)).collect()
    }

    /// What each attribute is fed, unless that is a constant.
    pub fn roles(&self) -> impl Iterator<Item = Option<Role>> {
        self.attributes.iter().map(|feed| match feed {
            Feed::Role(role) => Some(*role),
            Feed::Constant(_) => None,
        })
    }

    /// What the attribute at that index is fed, if that is a constant.
    pub fn constant(&self, attribute: usize) -> Option<&[f32]> {
        match &self.attributes[attribute] {
            Feed::Constant(numbers) => Some(numbers),
            Feed::Role(_) => None,
        }
    }

    /// With only what the engine itself feeds.
    pub(crate) fn new(compiled: Arc<Compiled>) -> Self {
        let feed = |role: &Option<Role>| role.map_or(Feed::Constant(vec![0.0]), Feed::Role);
        Self {
            shader: compiled.shader.clone(),
            bindings: Vec::new(),
            guessed: Vec::new(),
            places: Vec::new(),
            sliders: Vec::new(),
            game: None,
            linear_colours: Vec::new(),
            textures: vec![None; compiled.shader.samplers.len()],
            attributes: compiled.roles.iter().map(feed).collect(),
            compiled,
        }
    }
}

/// Where an attribute's values come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Feed {
    Role(Role),
    Constant(Vec<f32>),
}

/// Numbers for a uniform. Any that do not fit in it are dropped.
#[derive(Clone)]
pub(crate) struct Binding {
    /// An index into the shader's uniforms.
    pub uniform: usize,
    /// The first element that is written, for an array.
    pub element: u32,
    pub source: Source,
    pub origin: Origin,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
}

/// Where a binding's numbers come from.
#[derive(Clone)]
pub(crate) enum Source {
    Value(Value),
    Formula(Formula),
}

/// What a draw draws.
#[derive(Clone)]
pub enum Geometry {
    /// A quad over the whole target, with UV from 0 to 1.
    Cover,
    Flat(Box<Flat>),
    Solid(Box<PlacedSolid>),
}

impl Geometry {
    /// The picture of a sprite or a tile layer.
    pub(crate) fn picture(&self) -> Option<&Picture> {
        let Self::Flat(flat) = self else { return None };
        match &flat.figure {
            Figure::Sprite { picture, .. } | Figure::Tiles { picture, .. } => Some(picture),
            Figure::Shape { .. } => None,
        }
    }
}

/// Something in a 2D world, whose y runs down.
#[derive(Clone)]
pub struct Flat {
    pub figure: Figure,
    /// Two numbers each, but one for the rotation.
    pub placement: Placement,
    /// Two numbers: a fraction of the figure's size that is added to the origin.
    pub anchor: Value,
    /// `None` is the target's own pixels.
    pub camera: Option<FlatCamera>,
}

/// The kinds of 2D things.
#[derive(Clone)]
pub enum Figure {
    Sprite {
        picture: Picture,
        region: Option<Value>,
        size: Option<Value>,
    },
    Tiles {
        picture: Picture,
        layer: Arc<TileLayer>,
    },
    /// Filled, or stroked with a pen of that width.
    Shape { path: Path, pen: Option<Value> },
}

/// A grid of tiles.
pub struct TileLayer {
    pub tile: Size,
    /// In tiles.
    pub extent: Size,
    /// The column, row and number of each tile that is not empty. As in Tiled, a number's top bits
    /// are its flips, of which the diagonal one is made first.
    pub tiles: Vec<[u32; 3]>,
}

impl TileLayer {
    pub(crate) const FLIP_X: u32 = 1 << 31;
    pub(crate) const FLIP_Y: u32 = 1 << 30;
    pub(crate) const FLIP_DIAGONAL: u32 = 1 << 29;
    pub(crate) const HEXAGONAL: u32 = 1 << 28;
    pub(crate) const INDEX: u32 = Self::HEXAGONAL - 1;

    /// Rows of numbers, with -1 where there is no tile.
    pub fn rows(&self) -> Vec<Vec<i64>> {
        let mut rows = vec![vec![-1; self.extent.width as usize]; self.extent.height as usize];
        for &[column, row, number] in &self.tiles {
            rows[row as usize][column as usize] = number.into();
        }
        rows
    }
}

/// The edge of a shape.
#[derive(Clone)]
pub enum Path {
    Rectangle(Value),
    Ellipse {
        radii: Value,
        segments: Option<Value>,
    },
    /// With `corners`, `points` is one point that is evaluated for each.
    Points {
        points: Value,
        corners: Option<Value>,
        closed: bool,
    },
}

impl Path {
    pub fn is_closed(&self) -> bool {
        !matches!(self, Self::Points { closed: false, .. })
    }
}

/// Where a thing is. Rotations are in degrees.
#[derive(Clone)]
pub struct Placement {
    pub position: Value,
    pub origin: Value,
    pub rotation: Value,
    pub scale: Value,
}

type TintedMesh = ([f32; 4], Arc<Mesh>);

/// A mesh in a 3D world, whose y runs up.
#[derive(Clone)]
pub struct PlacedSolid {
    /// What a scene file calls the mesh: a built-in one's name, or a file.
    pub name: String,
    pub(crate) solid: Arc<Solid>,
    /// Three numbers each.
    pub placement: Placement,
    pub camera: SolidCamera,
    /// The mesh as it was last laid out for the shader, with the tint that is in it.
    pub(crate) laid_out: Arc<Mutex<Option<TintedMesh>>>,
}

impl PlacedSolid {
    /// At the origin, under the default camera.
    pub(crate) fn new(solid: Arc<Solid>) -> Self {
        let zero = Value::from([0.0; 3]);
        Self {
            name: String::new(),
            solid,
            placement: Placement {
                position: zero.clone(),
                origin: zero.clone(),
                rotation: zero,
                scale: Value::from([1.0; 3]),
            },
            camera: SolidCamera::default(),
            laid_out: Arc::default(),
        }
    }
}

/// A view of a 2D world.
#[derive(Clone)]
pub struct FlatCamera {
    pub view: Option<Value>,
    pub fit: Fit,
    pub centre: Option<Value>,
    pub zoom: Value,
    pub rotation: Value,
}

/// How a view is fitted to a target of another shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Contain,
    Cover,
    Width,
    Height,
    Stretch,
}

/// A view of a 3D world.
#[derive(Clone)]
pub struct SolidCamera {
    pub eye: Value,
    pub target: Value,
    pub up: Value,
    /// Degrees from bottom to top.
    pub fov: Value,
    /// How much is seen, if there is no perspective.
    pub height: Option<Value>,
    pub near: Value,
    pub far: Value,
}

impl Default for SolidCamera {
    fn default() -> Self {
        Self {
            eye: Value::from([0.0, 0.0, 4.0]),
            target: Value::from([0.0; 3]),
            up: Value::from([0.0, 1.0, 0.0]),
            fov: Value::from([50.0]),
            height: None,
            near: Value::from([0.1]),
            far: Value::from([2000.0]),
        }
    }
}

/// A source of light.
#[derive(Clone)]
pub struct Light {
    pub kind: LightKind,
    /// Three numbers.
    pub colour: Value,
    pub intensity: Value,
    /// Three numbers. A directional light shines from here towards the origin.
    pub position: Value,
    pub range: Value,
    pub decay: Option<Value>,
}

impl Light {
    /// The key that holds the colour of each kind, and then the others. The first kind has one of
    /// those, the second has two, and the third has all.
    pub(crate) const KEYS: [&str; 7] = [
        "ambient",
        "directional",
        "point",
        "intensity",
        "position",
        "range",
        "decay",
    ];

    /// How many of [`Light::KEYS`] a kind can have.
    pub(crate) fn key_count(kind: LightKind) -> usize {
        [4, 5, 7][kind as usize]
    }

    /// Of intensity 1, with no limit to its range.
    pub(crate) fn new(kind: LightKind, colour: [f64; 3], position: [f64; 3]) -> Self {
        Self {
            kind,
            colour: colour.into(),
            intensity: [1.0].into(),
            position: position.into(),
            range: [0.0].into(),
            decay: None,
        }
    }

    /// Its keys in a scene file, besides the colour.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let values = [&self.intensity, &self.position, &self.range];
        let keys = Self::KEYS
            .into_iter()
            .take(Self::key_count(self.kind))
            .skip(3);
        keys.zip(values.into_iter().chain(&self.decay))
    }
}
