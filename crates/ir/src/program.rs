//! One stage's code, and what it means.

use shadewright_glsl::tree::Precision;
use shadewright_math::{Function, Kind, Primitive};
use shadewright_source::Span;

/// The code of one stage, as run for one vertex or fragment.
///
/// Every value is defined once, and is visible from there to the end of its [`Block`], nested
/// blocks included. A value leaves a block only through the block's [`Exit`].
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Indexed by [`Value`]. Entries that `body` does not mention are dead.
    pub instructions: Vec<Instruction>,
    /// Indexed by [`ArrayId`].
    pub arrays: Vec<Array>,
    /// Runs of constant words, indexed by [`TableId`].
    pub tables: Vec<Vec<u32>>,
    /// Ends by yielding one value for each of `outputs`.
    pub body: Block,
    /// What the stage writes. An output that is not listed is 0, or has its usual value.
    pub outputs: Vec<Output>,
}

/// One 32-bit word: an index into [`Program::instructions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

/// Names a [`Node::Scope`] or a [`Node::Loop`]. No two that are nested share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// An index into [`Program::arrays`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(pub u32);

/// An index into [`Program::tables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(pub u32);

/// Words that belong to one invocation and can be indexed at run time. They start at 0.
#[derive(Clone, Copy, Debug)]
pub struct Array {
    /// The number of words; at least 1.
    pub len: u32,
}

/// How a value is made.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The operation.
    pub op: Op,
    /// The kind of its result.
    pub kind: Kind,
    /// The precision that the source gave it.
    pub precision: Precision,
    /// Where the source spelled it.
    pub span: Span,
}

/// An operation with one result and no side effect.
///
/// All but `Derivative` and a `Load` from an array depend on their operands alone, and may be
/// moved anywhere that those are visible. Operands past an operation's arity repeat the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// These bits.
    Constant(u32),
    /// Zero, because the shader read a variable that it had not written.
    Unwritten,
    /// That word of the draw's uniforms.
    Uniform(u32),
    /// Something that the pipeline hands to the stage.
    Input(Input),
    /// One exact operation.
    Primitive(Primitive, [Value; 3]),
    /// A built-in function.
    Function(Function, [Value; 3]),
    /// The change in a float towards higher `gl_FragCoord`, within this fragment's row or column
    /// of its 2x2 quad. It is 0 when the neighbour is not running this instruction too.
    Derivative(Axis, Value),
    /// The word at an index, which is read as unsigned and clamped to the last word.
    /// Memory holds a boolean as the integer 0 or 1, so the result is never a boolean.
    Load(Memory, Value),
    /// A size of a texture's mipmap level, as an integer.
    TextureSize {
        /// An index into the draw's textures.
        texture: u32,
        /// 0 for width, 1 for height, 2 for depth or layers.
        axis: u8,
        /// The level, an integer.
        level: Value,
    },
    /// Given by the node that lists this value among its `results` or `carried`.
    Bound,
}

/// A direction on the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along a row.
    X,
    /// Along a column.
    Y,
}

/// What a [`Op::Load`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// A run of the draw's uniform words.
    Uniforms {
        /// The word that index 0 reads.
        start: u32,
        /// The number of words; at least 1.
        len: u32,
    },
    /// Constant words.
    Table(TableId),
    /// The invocation's own words.
    Array(ArrayId),
}

/// A word that the pipeline hands to a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A component of a vertex attribute, always a float: lowering converts it for `int` inputs.
    Attribute {
        /// An index into [`Shader::attributes`](crate::Shader::attributes).
        index: u32,
        /// 0 to 3, or up to 15 for a matrix, column by column.
        component: u8,
    },
    /// `gl_VertexID`, an integer.
    VertexId,
    /// `gl_InstanceID`, an integer.
    InstanceId,
    /// An index into [`Shader::varyings`](crate::Shader::varyings); a float, or an integer if flat.
    Varying(u32),
    /// A component of `gl_FragCoord`.
    FragCoord(u8),
    /// `gl_FrontFacing`, a boolean.
    FrontFacing,
    /// A component of `gl_PointCoord`.
    PointCoord(u8),
}

/// A word that a stage hands to the pipeline: a float, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// A component of `gl_Position`.
    Position(u8),
    /// `gl_PointSize`; usually 1.
    PointSize,
    /// An index into [`Shader::varyings`](crate::Shader::varyings); may be an integer if flat.
    Varying(u32),
    /// A channel of a colour output. Lowering converts integer outputs to floats.
    Colour {
        /// Which of the pass's targets it goes to.
        target: u8,
        /// 0 to 3.
        channel: u8,
    },
    /// `gl_FragDepth`; usually `gl_FragCoord.z`.
    Depth,
}

/// Nodes that run in order, and where control goes after them.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The steps.
    pub nodes: Vec<Node>,
    /// Taken if control gets past the last node.
    pub exit: Exit,
}

/// How a block ends.
#[derive(Clone, Debug)]
pub enum Exit {
    /// Gives an `If` or a `Scope` its results, a `Loop` its next carried values, and the program
    /// its outputs.
    Yield(Vec<Value>),
    /// Ends the enclosing `Scope` or `Loop` of that label at once, with these as its results.
    Leave(Label, Vec<Value>),
    /// Never taken: every way through the block's last node leaves.
    Unreachable,
}

impl Default for Exit {
    fn default() -> Self {
        Self::Yield(Vec::new())
    }
}

/// One step of a block.
#[derive(Clone, Debug)]
pub enum Node {
    /// Computes a value. Constants, uniforms and inputs are defined this way too.
    Define(Value),
    /// Writes a float or an integer to an array. The index is clamped as a load's is.
    Store {
        /// The array.
        array: ArrayId,
        /// Which word.
        index: Value,
        /// What it becomes.
        value: Value,
    },
    /// Reads a texture.
    Sample(Box<Sample>),
    /// Makes the fragment a helper. It runs on, for its neighbours' derivatives, and writes nothing.
    Discard(Span),
    /// Hands a word to the back end's sink, unless this is a helper. Only
    /// [watched](crate::watch) shaders have it.
    Report {
        /// A boolean: whether to.
        when: Value,
        /// Of any kind.
        word: Value,
    },
    /// Runs one of two blocks.
    If(Box<If>),
    /// A block that can be left early: a function with a `return`, a loop body with a `continue`,
    /// a `switch`.
    Scope(Box<Scope>),
    /// Runs a block until something leaves it.
    Loop(Box<Loop>),
}

/// See [`Node::If`].
#[derive(Clone, Debug)]
pub struct If {
    /// A boolean.
    pub condition: Value,
    /// Runs when the condition holds.
    pub then: Block,
    /// Runs when it does not.
    pub otherwise: Block,
    /// What the block that ran yielded.
    pub results: Vec<Value>,
}

/// See [`Node::Scope`].
#[derive(Clone, Debug)]
pub struct Scope {
    /// What an [`Exit::Leave`] calls it.
    pub label: Label,
    /// Runs once.
    pub body: Block,
    /// What the body yielded or left with.
    pub results: Vec<Value>,
}

/// See [`Node::Loop`].
#[derive(Clone, Debug)]
pub struct Loop {
    /// What an [`Exit::Leave`] calls it.
    pub label: Label,
    /// Visible in the body: `initial` at first, then whatever the body last yielded.
    pub carried: Vec<Value>,
    /// One for each of `carried`.
    pub initial: Vec<Value>,
    /// Each time it yields counts [`Program::steps_per_round`] towards the limit on loops.
    pub body: Block,
    /// What the loop was left with.
    pub results: Vec<Value>,
    /// Its condition in the source, or else all of it: for the error when it does not end.
    pub span: Span,
}

/// A texture read. Lowering has already divided projective coordinates.
#[derive(Clone, Debug)]
pub struct Sample {
    /// An index into the draw's textures.
    pub texture: u32,
    /// Two floats for 2D and three for the other shapes; integers under [`Level::Fetch`].
    pub coordinates: Vec<Value>,
    /// Which mipmap level is read.
    pub level: Level,
    /// Whole texels added to the coordinates.
    pub offset: [i32; 3],
    /// For a shadow sampler: each texel's red becomes 1 if this is at most it, else 0, before filtering.
    pub reference: Option<Value>,
    /// Red, green, blue and alpha, as floats.
    pub results: [Value; 4],
    /// The call in the source.
    pub span: Span,
}

/// How a [`Sample`] chooses its mipmap level.
#[derive(Clone, Debug)]
pub enum Level {
    /// From the coordinates' derivatives, plus a bias. Like a derivative, it must stay in its branch.
    Implicit(Option<Value>),
    /// This float.
    Explicit(Value),
    /// From these derivatives of the coordinates along x and along y.
    Gradients([Vec<Value>; 2]),
    /// `texelFetch` from this integer level: unfiltered, and 0 outside the texture.
    Fetch(Value),
}

impl Program {
    /// How a value is made.
    pub fn instruction(&self, value: Value) -> &Instruction {
        &self.instructions[value.0 as usize]
    }
}
