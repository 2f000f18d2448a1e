//! The model's draws, each with what its shader is given gathered by name.

use std::ops::Deref;
use std::sync::Arc;

use shadewright_engines::{Compiled, Condition, Engine, Term};
use shadewright_frame::{Blend, Image, Pixels, SurfaceId, TextureSource};
use shadewright_glsl::tree::{Scalar, Shape};
use shadewright_source::{Code, Diagnostic, Error, Span};

use crate::build::Builder;
use crate::error::{fault, placed};
use crate::formula::FormulaWriter;
use crate::model::{Draw, Geometry, Material, Source, Surface};
use crate::numbers::{Part, Value, tree_shape};
use crate::picture::Picture;
use crate::{Moment, Origin, Scene};

/// A scene, as whatever writes it in another form needs it.
#[derive(Clone)]
pub struct BoundScene<'a> {
    scene: &'a Scene,
    /// One for each surface, in the order that they are drawn.
    pub passes: Vec<BoundPass<'a>>,
    /// Where the pointer is until it is moved, if that is not the middle.
    pub mouse: Option<Vec<Part>>,
}

/// All the draws onto one surface.
#[derive(Clone)]
pub struct BoundPass<'a> {
    /// Which surface.
    pub id: SurfaceId,
    /// Its name, size and format.
    pub surface: &'a Surface,
    /// `None` keeps the last frame.
    pub clear: Option<&'a Value>,
    /// In order.
    pub draws: Vec<BoundDraw<'a>>,
}

/// A draw, and its shader's inputs. Its pictures are whole: none is on a page.
#[derive(Clone)]
pub struct BoundDraw<'a> {
    draw: &'a Draw,
    /// The lines of the comment above it.
    pub comment: Vec<String>,
    /// Whose rules it follows.
    pub engine: Engine,
    /// `None` is the engine's own.
    pub shader: Option<&'a Arc<Compiled>>,
    /// The uniforms that the shader reads, those that the engine sets too.
    pub settings: Vec<Setting>,
    /// The picture that is drawn; `None` is white.
    pub picture: Option<Picture>,
    /// What the other samplers read, and the main one if it is not flat.
    pub textures: Vec<(String, Picture)>,
    /// Each uniform that is told where a sampler's picture lies, with that sampler.
    pub places: Vec<(String, String)>,
    /// How it is blended.
    pub blend: Blend,
    /// Four numbers.
    pub tint: Vec<Part>,
}

/// What a uniform is set to.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// As `--set` calls it.
    pub name: String,
    /// The type of one element.
    pub shape: Shape,
    /// How many elements there are, for an array.
    pub length: Option<u32>,
    /// Its numbers; an array's may stop early.
    pub formula: Vec<Part>,
    /// Its numbers for the first copy at the start.
    pub numbers: Vec<f64>,
    /// Where they came from.
    pub origin: Origin,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
    /// What its formula takes for granted, where a scene has no name for something.
    pub assumption: Option<&'static str>,
}

impl Setting {
    /// Floats that a scene gives a uniform.
    pub fn new(name: String, formula: Vec<Part>) -> Self {
        Self {
            name,
            shape: Shape::vector(Scalar::Float, 1),
            length: None,
            formula,
            numbers: Vec::new(),
            origin: Origin::Scene,
            range: None,
            assumption: None,
        }
    }
}

impl Deref for BoundScene<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.scene
    }
}

impl Deref for BoundDraw<'_> {
    type Target = Draw;

    fn deref(&self) -> &Draw {
        self.draw
    }
}

impl BoundDraw<'_> {
    /// The sampler whose picture's place a uniform is told, if it is told one.
    pub fn placed_by(&self, uniform: &str) -> Option<&str> {
        self.places
            .iter()
            .find(|it| it.0 == uniform)
            .map(|it| it.1.as_str())
    }

    /// Whether it is a mesh under the scene's own lit shader, which is the same for every engine.
    pub fn is_lit(&self) -> bool {
        self.shader.is_none() && matches!(self.geometry, Geometry::Solid(_))
    }
}

impl<'a> BoundScene<'a> {
    /// Every draw, in order.
    pub fn draws(&self) -> impl Iterator<Item = &BoundDraw<'a>> {
        self.passes.iter().flat_map(|pass| &pass.draws)
    }

    /// Where the pointer is until it is moved.
    pub fn resting_mouse(&self) -> Vec<Part> {
        let middle = || vec![Part::Glsl("size / 2".into(), 2)];
        self.mouse.clone().unwrap_or_else(middle)
    }
}

impl Scene {
    /// Gathers what each draw's shader is given.
    pub fn bound(&self) -> Result<BoundScene<'_>, Error> {
        let passes = self
            .bound_passes()
            .map_err(|error| placed(&self.sources, error))?;
        // An engine that tells shaders of the pointer starts it at 0, which is the bottom left.
        let starts_at_zero = |material: &Material| {
            let mut formulas = material
                .used_uniforms()
                .filter_map(|at| material.compiled.formula(at));
            formulas.any(|formula| {
                formula.has(|it| matches!(it, Term::If(Condition::PointerPlaced, pair) if pair[1] == Term::Number(0.0)))
            })
        };
        let corner = vec![Part::Number(0.0), Part::Glsl("size.y".into(), 1)];
        let corner = self.materials().any(starts_at_zero).then_some(corner);
        let mouse = self.mouse.as_ref().map(Value::parts).or(corner);
        Ok(BoundScene {
            scene: self,
            passes,
            mouse,
        })
    }

    fn bound_passes(&self) -> Result<Vec<BoundPass<'_>>, Diagnostic> {
        let mut builder = Builder::new(self, &Moment::default())?;
        let (mut all, mut drawn) = (Vec::<BoundPass<'_>>::new(), Vec::new());
        for pass in &self.passes {
            let [id] = pass.targets[..] else {
                let message = "a draw onto several surfaces at once cannot be ported";
                return Err(fault(Code::Unportable, message));
            };
            if self.original(id) != id {
                continue;
            }
            builder.begin_pass(pass)?;
            let draws = pass
                .draws
                .iter()
                .map(|draw| self.bound_draw(draw, &mut builder, &drawn));
            let draws = draws.collect::<Result<_, _>>()?;
            match all.last_mut().filter(|last| last.id == id) {
                Some(last) => last.draws.extend(draws),
                None => all.push(BoundPass {
                    id,
                    surface: self.surface(id),
                    clear: pass.clear.as_ref(),
                    draws,
                }),
            }
            drawn.push(id);
        }
        Ok(all)
    }

    /// The surface whose last frame this one keeps, or else itself.
    fn original(&self, id: SurfaceId) -> SurfaceId {
        let mut copies = self.last_frames.iter();
        copies.find(|(_, copy)| *copy == id).map_or(id, |it| it.0)
    }

    /// `drawn` are the surfaces that this frame has drawn on so far.
    fn bound_draw<'a>(
        &self,
        draw: &'a Draw,
        builder: &mut Builder<'_>,
        drawn: &[SurfaceId],
    ) -> Result<BoundDraw<'a>, Diagnostic> {
        let (material, compiled) = (&draw.material, &draw.material.compiled);
        let state = builder.first_state(draw)?;
        let whole = |picture: &Picture| match picture.surface() {
            Some(id) => Picture {
                source: TextureSource::Surface(self.original(id)),
                previous: picture.previous || !drawn.contains(&id),
                ..picture.clone()
            },
            None => picture.off_page(),
        };
        let read = |at: usize| match &material.textures[at] {
            Some(picture) => whole(picture),
            None => Picture::new(
                state.textures[at].source.clone(),
                "unbound",
                state.textures[at].sampling,
            ),
        };
        let samplers = &compiled.shader.samplers;
        let main = compiled.main_sampler;
        let others = (0..samplers.len()).filter(|&at| Some(at) != main);
        let named = others
            .chain(main.filter(|&at| samplers[at].dimension != shadewright_ir::Dimension::D2));
        let main = main.filter(|&at| samplers[at].used || material.textures[at].is_some());
        let picture = draw
            .geometry
            .picture()
            .map(whole)
            .or_else(|| main.map(read));
        let is_white = |picture: &Picture| {
            let first = picture.images().first().map(Image::pixels);
            let is_unbound = main.is_some_and(|at| material.textures[at].is_none());
            matches!(first, Some(Pixels::Bytes(all))
                if (all.len() == 1 || is_unbound) && all.iter().all(|it| *it == [255; 4]))
        };
        let is_users = material.is_users();
        let uniforms = material.used_uniforms().filter(|_| is_users);
        let writer = FormulaWriter {
            scene: self,
            material,
            now: &builder.situation,
            assumption: None,
        };
        let mut settings = Vec::from_iter(uniforms.map(|at| setting(writer, at, &state.uniforms)));
        let mut places = Vec::new();
        for (at, picture) in material.textures.iter().enumerate() {
            for name in picture.iter().flat_map(|it| &it.place_uniforms) {
                places.push((name.clone(), samplers[at].name.clone()));
                if let Some(own) = settings.iter_mut().find(|it| it.name == *name) {
                    own.numbers = read(at)
                        .place()
                        .into_iter()
                        .take(own.numbers.len())
                        .collect();
                    own.formula = own.numbers.iter().copied().map(Part::Number).collect();
                }
            }
        }
        // The scene's own lit shader has its tint as a uniform.
        let mut bindings = material.bindings.iter().filter(|_| !is_users);
        let lit_tint = bindings.find_map(|it| match &it.source {
            Source::Value(tint) if compiled.shader.uniforms[it.uniform].name == "tint" => {
                Some(tint)
            }
            _ => None,
        });
        Ok(BoundDraw {
            draw,
            comment: draw.span.map_or(Vec::new(), |span| self.comment(span)),
            engine: compiled.engine,
            shader: is_users.then_some(compiled),
            settings,
            places,
            blend: draw.blend,
            picture: picture.filter(|picture| !is_white(picture)),
            textures: (named.filter(|&at| samplers[at].used))
                .map(|at| (samplers[at].name.clone(), read(at)))
                .collect(),
            tint: lit_tint.unwrap_or(&draw.tint).parts(),
        })
    }

    /// The comment above the `[[draw]]` that a span is in.
    fn comment(&self, span: Span) -> Vec<String> {
        let text = &self.sources[span.file()].text()[..span.range().start];
        let above = text.rfind("[[draw]]").map_or("", |at| &text[..at]);
        let lines = above.lines().rev().map_while(|line| line.strip_prefix('#'));
        let mut lines: Vec<_> = lines.map(|line| line.trim().to_owned()).collect();
        lines.reverse();
        lines
    }
}

fn setting(mut writer: FormulaWriter<'_>, index: usize, words: &[u32]) -> Setting {
    let material = writer.material;
    let uniform = &material.shader.uniforms[index];
    let numbers = material.numbers(index, words);
    let last = material.bindings_of(index).next();
    let formula = match (
        last.map(|it| (&it.source, it.element)),
        material.compiled.formula(index),
    ) {
        (Some((Source::Value(value), 0)), _) if value.constant().is_none() => value.parts(),
        (Some((Source::Formula(formula), _)), _) | (None, Some(formula)) => {
            writer.parts(formula, &numbers)
        }
        _ => numbers.iter().copied().map(Part::Number).collect(),
    };
    Setting {
        name: uniform.name.clone(),
        shape: tree_shape(uniform.shape),
        length: uniform.array_len,
        formula,
        numbers,
        origin: material.origin(index),
        range: material
            .bindings_of(index)
            .find_map(|binding| binding.range),
        assumption: writer.assumption,
    }
}
