//! Shaders that tell what they do: the same lowering, with reports or other outputs added.
//!
//! A back end runs them as it runs any shader, so what they tell is what a picture is made from.

mod edit;
mod errors;
mod map;
mod taint;

use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Builtin, ExprId, FunctionId, StmtId, TypeId, VariableId};
use shadewright_math::{Kind, Primitive, TRUE};
use shadewright_source::Span;

use crate::{Node, Op, Output, Program, Shader, Value};
use edit::Editor;
pub use errors::{
    with_allowed_errors, with_coarse_corners, with_finite_look_ups, with_lasting_nans,
};
pub(crate) use map::{MapWord, draw_map};
pub(crate) use taint::follow;

/// What is to be found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    /// The fragment stage reports each [`Site`] that it passes: its index, then its words.
    Steps,
    /// Colour 0 is the last value of that expression statement, and the red of colour 1 says
    /// whether it ran.
    Value(StmtId),
    /// The same for a scalar or a vector within a statement. What is written to is taken afterwards.
    Expression(ExprId),
    /// The red of colour 0 is about how many primitives the fragment took.
    Cost,
    /// Both stages report what GLSL leaves undefined, as [`HazardHit`]s.
    Undefined {
        /// The texture whose reads must stay within [`DrawFacts::bounds`].
        page: Option<u32>,
        /// A bit for each of the first 32 textures that has mipmaps.
        mipmapped: u32,
    },
    /// Both stages report where a NaN or an infinity starts, as [`HazardHit`]s.
    NonFinite,
    /// Uniforms say which [`Rounding`]s to 16 bits are made, in both stages. After the shader's own
    /// comes a float for each: 1 makes it, 0 does not, and a fraction makes that share of a float's error.
    Roundings {
        /// Whether a uniform may also be [`Rounding::REPORT`].
        reports: bool,
    },
}

impl Watch {
    pub(crate) fn is_map(self) -> bool {
        matches!(self, Self::Value(_) | Self::Expression(_) | Self::Cost)
    }

    pub(crate) fn finds_hazards(self) -> bool {
        matches!(self, Self::Undefined { .. } | Self::NonFinite)
    }

    pub(crate) fn covers_vertices(self) -> bool {
        !self.is_map() && self != Self::Steps
    }
}

/// The text whose precision a number is held in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An expression: its value, and the steps within a built-in function.
    Expression(ExprId),
    /// One operator of a chain.
    Step(ExprId, usize),
    /// The operator of an assignment such as `+=`.
    Compound(ExprId),
    /// A variable's or a parameter's first value.
    Variable(VariableId),
}

/// A place where a phone cuts numbers to 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rounding {
    /// Whose tree the subject is in.
    pub stage: Stage,
    /// What is cut.
    pub subject: Subject,
    /// Whether the numbers are integers.
    pub is_integer: bool,
}

impl Rounding {
    /// Turns it off. For each finite number that it would change, it then reports its own index, and
    /// that number's size as a float.
    pub const REPORT: f32 = -0.0;
}

/// A shader whose vertex stage multiplies each float varying by `scale`, and adds `offset`.
pub fn with_varyings_moved(shader: &Shader, [scale, offset]: [f32; 2], span: Span) -> Shader {
    let (mut e, body) = Editor::open(shader.vertex.clone(), span);
    e.nodes = body.nodes;
    let mut values = body.exit.values().to_vec();
    for (output, value) in shader.vertex.outputs.iter().zip(&mut values) {
        if matches!(output, Output::Varying(_)) && e.kind(*value) == Kind::Float {
            let scaled = e.with_float(Primitive::Mul, *value, scale);
            *value = e.with_float(Primitive::Add, scaled, offset);
        }
    }
    Shader {
        vertex: e.finish(values),
        ..shader.clone()
    }
}

/// A shader whose fragments each report one word, and do nothing else. `span` stands for their text.
pub fn only_reporting(shader: &Shader, span: Span) -> Shader {
    let (mut e, _) = Editor::open(Program::default(), span);
    let (when, word) = (e.source(Op::Constant(TRUE), Kind::Bool), e.int(0));
    e.nodes.push(Node::Report { when, word });
    Shader {
        fragment: e.finish(Vec::new()),
        ..shader.clone()
    }
}

/// A shader under a [`Watch`], with the keys to its reports.
#[derive(Clone, Debug, Default)]
pub struct Watched {
    /// It has the plain shader's inputs. One that reports hazards takes
    /// [`DrawFacts::words`] after its uniforms.
    pub shader: Shader,
    /// For [`Watch::Steps`].
    pub sites: Vec<Site>,
    /// What [`Site::scope`] points into.
    pub scopes: Vec<InScope>,
    /// What [`HazardHit::hazard`] points into.
    pub hazards: Vec<(Hazard, Span)>,
    /// For [`Watch::Roundings`]: the fragment stage's and then the vertex stage's, as they first run.
    pub roundings: Vec<Rounding>,
}

/// A place in the inlined code at which a step is reported.
#[derive(Clone, Debug)]
pub struct Site {
    /// What happens there.
    pub kind: SiteKind,
    /// Its text or, inside an engine's function, that of the call.
    pub span: Span,
    /// How many calls and loops are around it.
    pub depth: u32,
    /// How many words follow its index. A very large value is cut short.
    pub words: u32,
    /// A bit for each of the first 32 words that is certainly not written yet.
    pub unwritten: u32,
    /// The last variable declared of those in scope, in [`Watched::scopes`].
    pub scope: Option<u32>,
}

/// A variable in scope, and the one declared before it.
#[derive(Clone, Copy, Debug)]
pub struct InScope {
    /// The variable.
    pub variable: VariableId,
    /// An index into [`Watched::scopes`].
    pub previous: Option<u32>,
}

/// What happens at a [`Site`], and which words come with it.
#[derive(Clone, Debug, PartialEq)]
pub enum SiteKind {
    /// A fragment starts: `gl_FragCoord.z`.
    Begin,
    /// A global has its first scalars.
    Given(VariableId),
    /// A variable comes into being with no value.
    Declare(VariableId),
    /// All or part of a variable is written: how many scalars come before the part, then its own.
    Set(VariableId, TypeId),
    /// A condition of `if` or `?:`.
    Branch,
    /// The selector of a `switch`.
    Switch(TypeId),
    /// A loop starts.
    Loop,
    /// A loop's body starts.
    Round,
    /// A loop's condition is false.
    LoopEnd,
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `discard`, after which the fragment reports nothing.
    Discard,
    /// A function starts.
    Call(FunctionId),
    /// `return`: the result's scalars.
    Return(TypeId),
    /// A texture is read: the coordinates, then red, green, blue and alpha.
    Sample {
        /// An index into the draw's textures.
        texture: u32,
        /// Whether the coordinates are integers.
        is_fetch: bool,
    },
    /// The fragment ends: a word for each of these.
    End(Vec<Output>),
}

/// Something that drivers disagree on, and the operands that a [`HazardHit`] of it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hazard {
    /// A function is given what it is not defined for: its arguments.
    Domain(Builtin),
    /// An integer is divided by 0: both integers.
    ZeroDivisor,
    /// `%` has a negative operand: both integers.
    NegativeRemainder,
    /// An index is out of range: it, and the number of elements.
    Index,
    /// A variable is read before it is written: which scalar of those read, and how many are.
    Unwritten,
    /// A varying is read that the vertex stage does not have.
    Unfed,
    /// A function ends without `return`.
    NoReturn,
    /// A derivative's neighbour has gone another way.
    Derivative,
    /// The same, for the derivatives that choose a mipmap level: the coordinates.
    Mipmap,
    /// A read is outside [`DrawFacts::bounds`]: the coordinates.
    OutsideBounds,
    /// Numbers give a NaN or an infinity: the result, then the operands.
    NonFinite,
}

/// What a search for hazards must know of a draw.
#[derive(Clone, Copy, Debug)]
pub struct DrawFacts {
    /// The least `u` and `v` that the page may be read at, and then the greatest.
    pub bounds: [f32; 4],
    /// Whether anything looks at the alpha that the fragment writes.
    pub alpha_counts: bool,
}

impl DrawFacts {
    pub(crate) const ALPHA_COUNTS: u32 = 4;
    pub(crate) const WORDS: u32 = 5;

    /// What follows the shader's own uniforms.
    pub fn words(self) -> impl Iterator<Item = u32> {
        let bounds = self.bounds.into_iter().map(f32::to_bits);
        bounds.chain([self.alpha_counts.into()])
    }
}

/// The first time that one run of a stage met a hazard.
#[derive(Clone, Copy, Debug)]
pub struct HazardHit<'a> {
    /// An index into [`Watched::hazards`].
    pub hazard: usize,
    /// See [`Hazard`].
    pub operands: &'a [u32],
}

/// Which run of a stage something was seen in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InvocationId {
    /// The vertex of that index.
    Vertex(u32),
    /// The fragment with that `gl_FragCoord.xy`.
    Fragment([f32; 2]),
}

/// What was wrong with the outputs of one run of a stage.
#[derive(Clone, Debug)]
pub struct Verdict<'a> {
    /// Which run it was.
    pub invocation: InvocationId,
    /// The hazards that its outputs, or its way through the code, depended on.
    pub hits: Vec<HazardHit<'a>>,
    /// A bit for each channel that was never written, four to a target; or for each of a position.
    pub unwritten: u32,
    /// Whether an output is a NaN.
    pub has_nan: bool,
    /// Whether an output is infinite.
    pub has_infinity: bool,
}

impl<'a> Verdict<'a> {
    /// Reads all that one run reported. `None` if nothing was wrong, or it was discarded.
    pub fn read(words: &'a [u32]) -> Option<Self> {
        taint::read(words)
    }
}

/// What lowering knows of a value that may be undefined.
#[derive(Clone, Debug)]
pub(crate) struct HazardMark {
    pub hazard: Hazard,
    pub span: Span,
    /// A boolean. `None` for whether the value is unwritten, which only [`follow`] can tell.
    pub fault: Option<Value>,
    pub operands: Vec<Value>,
}
