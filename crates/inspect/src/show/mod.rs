//! One value of a shader, or its cost, drawn over a whole surface.

mod colouring;
mod edit;
mod expression;
mod place;

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{
    Blend, Draw, Equation, Factor, Format, Image, Pixels, Size, Surface, SurfaceId,
};
use shadewright_glsl::tree::Shape;
use shadewright_ir::watch::Watch;
use shadewright_scene::{DrawOrigin, Scene};
use shadewright_source::{Code, Error, Location};

use crate::probe::{PassRunner, Probe, refusal, watch};

/// The most pixels of a map, each of which takes 32 bytes while it is made.
const MOST_PIXELS: usize = 1 << 24;

const UNCHANGED: Blend = Blend::all(Equation::add(Factor::Zero, Factor::One));
const SUM: Blend = Blend::all(Equation::add(Factor::One, Factor::One));

/// What is drawn in place of the colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// A scalar or a vector in a fragment stage, as it stands after a line.
    Value {
        /// `None` is what the line itself assigns, returns or tests.
        expression: Option<String>,
        /// The end of the file's path. `None` is the last shader drawn in which it makes sense.
        file: Option<String>,
        /// From 1.
        line: u32,
    },
    /// A scalar or a vector that a fragment stage has in its text, as it is computed there. A
    /// variable that is declared or written there has its new value.
    Expression {
        /// Where its text starts.
        start: Location,
        /// How many bytes that takes.
        length: usize,
    },
    /// About how many operations each pixel of the screen takes, over all its draws.
    Cost,
}

impl std::str::FromStr for Show {
    type Err = String;

    /// Reads `cost`, `EXPR@LINE` or `EXPR@FILE:LINE`, in which `EXPR` may be left out.
    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("cost") {
            return Ok(Self::Cost);
        }
        let wrong = || "expected EXPR@LINE, such as uv.x@12; EXPR@FILE:LINE; or cost".to_owned();
        let (expression, place) = text.split_once('@').ok_or_else(wrong)?;
        let (file, line) = place.rsplit_once(':').unwrap_or(("", place));
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let line = line.trim().parse().ok().filter(|&line| line > 0);
        Ok(Self::Value {
            expression: given(expression),
            file: given(file),
            line: line.ok_or_else(wrong)?,
        })
    }
}

/// A value over a whole surface.
#[derive(Clone, Debug)]
pub struct ValueMap {
    /// Opaque bytes.
    pub image: Image,
    /// How to read them.
    pub legend: Legend,
}

/// What the colours of a map stand for.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Legend {
    /// What is shown: an expression, or `cost`.
    pub expression: String,
    /// The expression's file and line.
    pub place: Option<(String, u32)>,
    /// The surface that it is drawn over.
    pub surface: String,
    /// The numbers that the two ends of the scale stand for; `None` if no pixel has a number.
    pub range: Option<[f32; 2]>,
    /// The least and greatest number of each component, a fourth included.
    pub components: Vec<Option<[f32; 2]>>,
    /// How many pixels have a NaN.
    pub nan: u64,
    /// How many of the others have an infinity.
    pub infinite: u64,
    /// How many never got to the line.
    pub unreached: u64,
}

impl Legend {
    /// The colour of a NaN: magenta.
    pub const NAN: [u8; 4] = [255, 0, 255, 255];
    /// The colour of an infinity: cyan.
    pub const INFINITE: [u8; 4] = [0, 255, 255, 255];
    /// The colour of a pixel that never got to the line: dark blue.
    pub const UNREACHED: [u8; 4] = [16, 32, 96, 255];
}

/// A value in one of a scene's shaders.
struct Shown {
    old: Arc<Compiled>,
    /// The same, with a statement added if the value needs one.
    new: Arc<Compiled>,
    watch: Watch,
    expression: String,
    shape: Shape,
    place: (String, u32),
}

impl Probe<'_> {
    /// Draws a value in place of the colour, on the surface that its shader is last drawn to.
    pub fn show(&mut self, show: &Show) -> Result<ValueMap, Error> {
        match show {
            Show::Cost => self.show_cost(),
            Show::Value {
                expression,
                file,
                line,
            } => {
                let (expression, file) = (expression.as_deref(), file.as_deref());
                self.show_value(edit::first_that_fits(self.scene, expression, file, *line)?)
            }
            Show::Expression { start, length } => {
                self.show_value(expression::find(self.scene, start, *length)?)
            }
        }
    }

    fn show_value(&mut self, shown: Shown) -> Result<ValueMap, Error> {
        let shader = Arc::new(watch(&shown.new, shown.watch)?.shader);
        let scene = self.scene.with_shader(&shown.old, &shown.new);
        let mut runner = PassRunner::new(self, &scene, (0, 0))?;
        let is_shown = |origin: &DrawOrigin| Arc::ptr_eq(&origin.compiled, &shown.new);
        let mut passes = runner.passes.iter().zip(&runner.origins);
        let last = passes.rfind(|(_, origins)| origins.iter().any(|origin| is_shown(origin)));
        let surface = last.and_then(|(pass, _)| pass.targets.iter().copied().min_by_key(|id| id.0));
        let surface = surface.unwrap_or(Scene::SCREEN);
        let (size, layers) = draw_map(&mut runner, surface, 2, |draw, origin| {
            // Other draws stay for their depth.
            draw.blend = UNCHANGED;
            if is_shown(origin) {
                (draw.shader, draw.blend) = (shader.clone(), Blend::REPLACE);
            }
            Ok(())
        })?;
        let (pixels, legend) = colouring::values(&layers[0], &layers[1], shown.shape);
        Ok(ValueMap {
            image: Image::new(size, Pixels::Bytes(pixels)),
            legend: Legend {
                expression: shown.expression,
                place: Some(shown.place),
                surface: name_of(&scene, surface),
                ..legend
            },
        })
    }

    fn show_cost(&mut self) -> Result<ValueMap, Error> {
        let scene = self.scene;
        let mut runner = PassRunner::new(self, scene, (0, 0))?;
        let mut made = std::collections::HashMap::new();
        let (size, layers) = draw_map(&mut runner, Scene::SCREEN, 1, |draw, origin| {
            let key = Arc::as_ptr(&origin.compiled);
            let shader = match made.get(&key) {
                Some(shader) => Arc::clone(shader),
                None => Arc::new(watch(&origin.compiled, Watch::Cost)?.shader),
            };
            made.insert(key, shader.clone());
            (draw.shader, draw.blend) = (shader, SUM);
            Ok(())
        })?;
        let (pixels, legend) = colouring::costs(&layers[0]);
        Ok(ValueMap {
            image: Image::new(size, Pixels::Bytes(pixels)),
            legend: Legend {
                expression: "cost".into(),
                surface: name_of(scene, Scene::SCREEN),
                ..legend
            },
        })
    }
}

fn name_of(scene: &Scene, surface: SurfaceId) -> String {
    let name = scene.surface_names().nth(surface.0 as usize);
    name.unwrap_or_default().into()
}

type Layer = Vec<[f32; 4]>;

/// Makes the draws onto a surface, each as `change` leaves it, onto so many layers of floats.
fn draw_map(
    runner: &mut PassRunner,
    surface: SurfaceId,
    layers: usize,
    mut change: impl FnMut(&mut Draw, &DrawOrigin) -> Result<(), Error>,
) -> Result<(Size, Vec<Layer>), Error> {
    let size = runner.surface(surface).size;
    if size.area() > MOST_PIXELS {
        let Size { width, height } = size;
        let message =
            format!("a map of {width}x{height} is past the limit of {MOST_PIXELS} pixels");
        return Err(refusal(Code::Limit, message));
    }
    let spare = Surface {
        size,
        format: Format::Rgba32Float,
        region: None,
    };
    let spares = vec![spare; layers];
    let mut clear = Some([0.0; 4]);
    let last = (runner.passes.iter()).rposition(|pass| pass.targets.contains(&surface));
    for pass in 0..last.map_or(0, |last| last + 1) {
        if runner.passes[pass].targets.contains(&surface) {
            let mut draws = runner.draws(pass);
            for (draw, origin) in draws.iter_mut().zip(&runner.origins[pass]) {
                change(draw, origin)?;
            }
            let drawn = runner.try_out(&spares, clear.take(), draws, None);
            drawn.map_err(|error| runner.explain(pass, error))?;
        }
        if Some(pass) != last {
            runner.play(pass)?;
        }
    }

    let read = (0..layers).map(
        |layer| match runner.read_spare(layer).map(Image::into_pixels) {
            Ok(Pixels::Float(pixels)) if clear.is_none() => pixels,
            _ => vec![[0.0; 4]; size.area()],
        },
    );
    Ok((size, read.collect()))
}
