//! What is the same in every language: names, lines, and the walk over a program's values.

use std::fmt::{Display, Formatter};

use shadewright_ir::{
    ArrayId, Axis, Dimension, Input, Memory, Op, Program, Sample, Shader, TableId, Value,
};
use shadewright_math::{Function, Kind, Machine, Primitive};

use crate::control::Construct;
use crate::{Reflection, Stage, Variant};

/// One of the program's values, or a step towards one.
#[derive(Clone, Copy, PartialEq)]
pub struct Name(u32);

impl From<Value> for Name {
    fn from(value: Value) -> Self {
        Self(value.0)
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> std::fmt::Result {
        write!(f, "v{}", self.0)
    }
}

/// A language's spellings.
pub trait Syntax: Sized {
    /// The head of a loop that only a `break` ends.
    const FOREVER: &str;

    /// Declares something that is never assigned again.
    fn constant(name: Name, kind: Kind, expression: impl Display) -> String;
    fn variable(name: impl Display, kind: Kind, expression: impl Display) -> String;
    /// Declares words that start at 0.
    fn array(name: &str, len: u32) -> String;
    fn literal(writer: &mut Writer<'_, Self>, kind: Kind, bits: u32) -> String;
    /// A word's bits as a value of that kind.
    fn from_word(kind: Kind, word: impl Display) -> String;
    fn to_word(kind: Kind, value: Name) -> String;
    fn at_most(index: Name, last: u32) -> String;
    fn uniform(word: u32) -> String;
    /// The uniform word at an index that is computed.
    fn uniform_at(word: Name) -> String;
    fn table(writer: &mut Writer<'_, Self>, table: TableId, index: Name) -> String;
    fn primitive(primitive: Primitive, operands: [Name; 3]) -> String;
    /// `None` leaves a function to its definition.
    fn function(function: Function, operands: [Name; 3]) -> Option<String>;
    fn derivative(axis: Axis, of: Name) -> String;
    fn input(&self, input: Input, kind: Kind) -> String;
    fn texture_size(&self, texture: u32, axis: u8, level: Name) -> String;
    /// Declares a sample's results.
    fn sample(writer: &mut Writer<'_, Self>, sample: &Sample);
}

/// What a shading language needs to know of the stage that is written.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub shader: &'a Shader,
    pub reflection: &'a Reflection,
    pub variant: &'a Variant,
    pub stage: Stage,
}

impl<'a> Context<'a> {
    pub fn writer<S: Syntax>(self, syntax: S, text: &'a mut String) -> Writer<'a, S> {
        let own = self.reflection.stage(self.stage);
        Writer {
            needs_neighbours: own.needs_neighbours(&self.variant.filters),
            counts_steps: self.variant.counts_steps[self.stage as usize],
            ..Writer::new(syntax, self.stage.of(self.shader), text)
        }
    }

    pub fn dimension(self, texture: u32) -> Dimension {
        self.shader.samplers[texture as usize].dimension
    }

    /// Where a table starts among the block's words.
    pub fn table_start(self, table: TableId) -> u32 {
        self.reflection.stage(self.stage).table_starts[table.0 as usize]
    }
}

/// Writes one program.
pub struct Writer<'a, S> {
    pub syntax: S,
    pub program: &'a Program,
    /// Whether a fragment's values matter to the others of its quad.
    pub needs_neighbours: bool,
    /// If so, `steps_left` and `overrun` are declared before the body.
    pub counts_steps: bool,
    /// How many have been started.
    pub loops: u32,
    pub enclosing: Vec<Construct<'a>>,
    text: &'a mut String,
    depth: usize,
    /// Of each name.
    kinds: Vec<Kind>,
}

impl<'a, S: Syntax> Writer<'a, S> {
    pub fn new(syntax: S, program: &'a Program, text: &'a mut String) -> Self {
        Self {
            syntax,
            program,
            needs_neighbours: true,
            counts_steps: true,
            loops: 0,
            enclosing: Vec::new(),
            text,
            depth: 0,
            kinds: program.instructions.iter().map(|it| it.kind).collect(),
        }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("  ", self.depth));
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    pub fn open(&mut self, head: impl Display) {
        self.line(format!("{head} {{"));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// For a scalar of that kind, or a vector of such.
    pub fn fresh_name(&mut self, kind: Kind) -> Name {
        self.kinds.push(kind);
        Name(self.kinds.len() as u32 - 1)
    }

    pub fn bind(&mut self, kind: Kind, expression: impl Display) -> Name {
        let name = self.fresh_name(kind);
        self.line(S::constant(name, kind, expression));
        name
    }

    pub fn kind(&self, name: impl Into<Name>) -> Kind {
        self.kinds[name.into().0 as usize]
    }

    pub fn define(&mut self, value: Value) {
        let kind = self.kind(value);
        let expression = match self.program.instruction(value).op {
            Op::Constant(bits) => S::literal(self, kind, bits),
            Op::Unwritten => S::literal(self, kind, 0),
            Op::Uniform(word) => S::from_word(kind, S::uniform(word)),
            Op::Input(input) => self.syntax.input(input, kind),
            Op::Primitive(operation, operands) => S::primitive(operation, operands.map(Name::from)),
            Op::Function(function, operands) => {
                let operands = operands.map(Name::from);
                S::function(function, operands)
                    .unwrap_or_else(|| function.run(self, operands).to_string())
            }
            Op::Derivative(axis, of) => S::derivative(axis, of.into()),
            Op::Load(memory, index) => S::from_word(kind, self.load(memory, index.into())),
            Op::TextureSize {
                texture,
                axis,
                level,
            } => self.syntax.texture_size(texture, axis, level.into()),
            Op::Bound => unreachable!("{value:?} is defined by the node that binds it"),
        };
        self.line(S::constant(value.into(), kind, expression));
    }

    fn load(&mut self, memory: Memory, index: Name) -> String {
        let (table, len) = match memory {
            Memory::Array(array) => return self.array_word(array, index),
            Memory::Uniforms { start, len } => {
                let index = self.bind(Kind::Int, S::at_most(index, len - 1));
                return self.uniform_from(start, index);
            }
            Memory::Table(table) => (table, self.program.tables[table.0 as usize].len() as u32),
        };
        let index = self.bind(Kind::Int, S::at_most(index, len - 1));
        S::table(self, table, index)
    }

    pub fn uniform_from(&mut self, start: u32, index: Name) -> String {
        let start = self.constant(Kind::Int, start);
        S::uniform_at(self.apply(Primitive::IntAdd, [start, index, index]))
    }

    pub fn array_word(&self, array: ArrayId, index: Name) -> String {
        let last = self.program.arrays[array.0 as usize].len - 1;
        format!("array{}[{}]", array.0, S::at_most(index, last))
    }
}

/// Writes out the functions that are left to their one definition.
impl<S: Syntax> Machine for Writer<'_, S> {
    type Value = Name;

    fn constant(&mut self, kind: Kind, bits: u32) -> Name {
        let literal = S::literal(self, kind, bits);
        self.bind(kind, literal)
    }

    fn apply(&mut self, operation: Primitive, operands: [Name; 3]) -> Name {
        let kind = operation.result().unwrap_or(self.kind(operands[1]));
        self.bind(kind, S::primitive(operation, operands))
    }
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}
