//! Writes a [`Program`] from top to bottom, for lowering and the optimiser alike.
//!
//! The builder folds constants, finds operations that it has already made, and turns writes to
//! mutable [slots](Slots) into the results of the branches and loops around them.

mod facts;
mod flow;
mod slots;

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::Precision;
use shadewright_math::{FALSE, Function, Kind, Primitive, TRUE};
use shadewright_source::Span;

use crate::{
    Array, ArrayId, Block, Exit, Instruction, Memory, Node, Op, Output, Program, Sample, TableId,
    Value,
};
use facts::Fact;
pub(crate) use flow::Arm;
use flow::Construct;
pub(crate) use slots::{Slot, Slots};

/// Names the lanes that run a stretch of code together, on which derivatives depend.
type LaneSet = u32;

/// All that the results of a texture read depend on.
#[derive(PartialEq, Eq, Hash)]
struct SampleKey {
    texture: u32,
    level: std::mem::Discriminant<crate::Level>,
    operands: Vec<Value>,
    offset: [i32; 3],
    lane_set: Option<LaneSet>,
}

pub(crate) struct Builder {
    /// Given to each new instruction.
    pub span: Span,
    /// Given to each new instruction.
    pub precision: Precision,
    pub slots: Slots,
    /// Steps taken that made no instruction. Past `max_work`, merging stops and the program is void.
    pub work: usize,
    max_work: usize,
    program: Program,
    /// Constants, uniforms and inputs, which go before everything else.
    sources: Vec<Node>,
    /// The nodes of all the open blocks, outermost first.
    nodes: Vec<Node>,
    /// How the innermost open block has ended, if it has. Whatever follows is dropped.
    ending: Option<Exit>,
    open: Vec<Construct>,
    lane_set: LaneSet,
    /// The last label or lane set given out.
    serial: u32,
    /// By value: whether the next node may use it.
    visible: Vec<bool>,
    /// By value.
    facts: Vec<Fact>,
    operations: FxHashMap<(Op, Kind), Value>,
    samples: FxHashMap<SampleKey, [Value; 4]>,
    tables: FxHashMap<Vec<u32>, TableId>,
}

impl Builder {
    pub fn new(span: Span, max_work: usize) -> Self {
        Self {
            span,
            precision: Precision::High,
            slots: Slots::default(),
            work: 0,
            max_work,
            program: Program::default(),
            sources: Vec::new(),
            nodes: Vec::new(),
            ending: None,
            open: Vec::new(),
            lane_set: 0,
            serial: 0,
            visible: Vec::new(),
            facts: Vec::new(),
            operations: FxHashMap::default(),
            samples: FxHashMap::default(),
            tables: FxHashMap::default(),
        }
    }

    /// Makes room for about this many instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.program.instructions.reserve(instructions);
        self.operations.reserve(instructions);
    }

    pub fn finish(mut self, outputs: Vec<(Output, Value)>) -> Program {
        let (outputs, values) = outputs.into_iter().unzip();
        self.sources.append(&mut self.nodes);
        let body = Block {
            nodes: self.sources,
            exit: Exit::Yield(values),
        };
        Program {
            body,
            outputs,
            ..self.program
        }
    }

    pub fn instruction_count(&self) -> usize {
        self.program.instructions.len()
    }

    pub fn is_overworked(&self) -> bool {
        self.work > self.max_work
    }

    pub fn op(&self, value: Value) -> Op {
        self.program.instruction(value).op
    }

    pub fn kind(&self, value: Value) -> Kind {
        self.program.instruction(value).kind
    }

    /// A value's bits, if they are always the same.
    pub fn bits(&self, value: Value) -> Option<u32> {
        self.op(value).constant()
    }

    /// The operands of a value, if that primitive made it.
    pub fn operands_of(&self, primitive: Primitive, value: Value) -> Option<[Value; 3]> {
        match self.op(value) {
            Op::Primitive(made_by, operands) if made_by == primitive => Some(operands),
            _ => None,
        }
    }

    pub fn constant(&mut self, kind: Kind, bits: u32) -> Value {
        self.define(Op::Constant(bits), kind)
    }

    pub fn float(&mut self, value: f32) -> Value {
        self.constant(Kind::Float, value.to_bits())
    }

    pub fn int(&mut self, value: u32) -> Value {
        self.constant(Kind::Int, value)
    }

    pub fn boolean(&mut self, holds: bool) -> Value {
        self.constant(Kind::Bool, if holds { TRUE } else { FALSE })
    }

    pub fn unwritten(&mut self, kind: Kind) -> Value {
        self.define(Op::Unwritten, kind)
    }

    pub fn unary(&mut self, primitive: Primitive, a: Value) -> Value {
        self.primitive(primitive, [a; 3])
    }

    pub fn binary(&mut self, primitive: Primitive, a: Value, b: Value) -> Value {
        self.primitive(primitive, [a, b, a])
    }

    pub fn with_int(&mut self, primitive: Primitive, a: Value, b: u32) -> Value {
        let b = self.int(b);
        self.binary(primitive, a, b)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.primitive(Primitive::Select, [condition, then, otherwise])
    }

    pub fn primitive(&mut self, primitive: Primitive, operands: [Value; 3]) -> Value {
        let operands = self.in_order(primitive, operands);
        let [a, b, c] = operands;
        let kind = primitive.result().unwrap_or_else(|| self.kind(b));
        if primitive == Primitive::Select && (b == c || self.bits(a).is_some()) {
            return if self.bits(a) == Some(FALSE) { c } else { b };
        }
        match self.all_bits(operands) {
            Some(bits) => self.constant(kind, primitive.evaluate(bits)),
            None => self.define(Op::Primitive(primitive, operands), kind),
        }
    }

    /// The one spelling of a primitive's operands: those that commute are sorted, a constant last.
    pub fn in_order(&self, primitive: Primitive, mut operands: [Value; 3]) -> [Value; 3] {
        let rank = |value: Value| (self.bits(value).is_some(), value);
        if primitive.commutes() && rank(operands[0]) > rank(operands[1]) {
            operands.swap(0, 1);
        }
        padded(operands, primitive.arity())
    }

    pub fn function(&mut self, function: Function, operands: [Value; 3]) -> Value {
        let operands = padded(operands, function.arity());
        match self.all_bits(operands) {
            Some(bits) => self.constant(function.result(), function.evaluate(bits)),
            None => self.define(Op::Function(function, operands), function.result()),
        }
    }

    fn all_bits(&self, [a, b, c]: [Value; 3]) -> Option<[u32; 3]> {
        Some([self.bits(a)?, self.bits(b)?, self.bits(c)?])
    }

    /// The value of an operation just as it is given.
    pub fn define(&mut self, op: Op, kind: Kind) -> Value {
        let is_repeatable = op.is_repeatable();
        if is_repeatable
            && let Some(&value) = self.operations.get(&(op, kind))
            && self.visible[value.index()]
        {
            return value;
        }
        let value = self.new_value(op, kind);
        if is_repeatable {
            self.operations.insert((op, kind), value);
        }
        if op.operands().is_empty() {
            self.visible[value.index()] = true;
            self.sources.push(Node::Define(value));
        } else {
            self.push(Node::Define(value));
        }
        value
    }

    /// A value that equals another, and that nothing else is ever found to be.
    pub fn copy(&mut self, value: Value) -> Value {
        let op = Op::Primitive(Primitive::Select, [self.boolean(true), value, value]);
        let copy = self.new_value(op, self.kind(value));
        self.push(Node::Define(copy));
        copy
    }

    /// Reads a texture, and gives the results in place of those that `sample` names.
    pub fn sample(&mut self, mut sample: Sample) -> [Value; 4] {
        let key = SampleKey {
            texture: sample.texture,
            level: std::mem::discriminant(&sample.level),
            operands: sample.operands().collect(),
            offset: sample.offset,
            lane_set: matches!(sample.level, crate::Level::Implicit(_)).then_some(self.lane_set),
        };
        if let Some(&results) = self.samples.get(&key)
            && self.visible[results[0].index()]
        {
            return results;
        }
        let results = std::array::from_fn(|_| self.new_value(Op::Bound, Kind::Float));
        sample.results = results;
        self.samples.insert(key, results);
        self.push(Node::Sample(Box::new(sample)));
        results
    }

    pub fn add_array(&mut self, array: Array) -> ArrayId {
        self.program.arrays.push(array);
        ArrayId(self.program.arrays.len() as u32 - 1)
    }

    pub fn table(&mut self, words: Vec<u32>) -> Memory {
        let tables = &mut self.program.tables;
        Memory::Table(*self.tables.entry(words).or_insert_with_key(|words| {
            tables.push(words.clone());
            TableId(tables.len() as u32 - 1)
        }))
    }

    /// Adds a node to the innermost open block, unless that has ended.
    pub fn push(&mut self, node: Node) {
        if self.is_reachable() {
            self.set_visible(node.results(), true);
            self.nodes.push(node);
        }
    }

    /// Whether control can get to the next node.
    pub fn is_reachable(&self) -> bool {
        self.ending.is_none()
    }

    fn new_value(&mut self, op: Op, kind: Kind) -> Value {
        let (precision, span) = (self.precision, self.span);
        self.program.instructions.push(Instruction {
            op,
            kind,
            precision,
            span,
        });
        self.facts.push(self.deduce(op, kind));
        self.visible.push(false);
        Value(self.visible.len() as u32 - 1)
    }

    fn set_visible(&mut self, values: &[Value], visible: bool) {
        for value in values {
            self.visible[value.index()] = visible;
        }
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }
}

fn padded(operands: [Value; 3], arity: usize) -> [Value; 3] {
    std::array::from_fn(|index| operands[if index < arity { index } else { 0 }])
}
