//! Adds to a finished program.

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::Precision;
use shadewright_math::{Kind, Primitive};
use shadewright_source::Span;

use crate::{ArrayId, Block, Exit, If, Instruction, Memory, Node, Op, Program, Value};

/// A program whose body is being written out again.
pub(super) struct Editor {
    pub program: Program,
    /// The nodes of the block that is being written.
    pub nodes: Vec<Node>,
    /// New constants, uniforms and inputs, which go before everything else.
    sources: Vec<Node>,
    known: FxHashMap<(Op, Kind), Value>,
    span: Span,
}

impl Editor {
    /// Takes the body out of the program.
    pub fn open(mut program: Program, span: Span) -> (Self, Block) {
        let body = std::mem::take(&mut program.body);
        let editor = Self {
            program,
            nodes: Vec::new(),
            sources: Vec::new(),
            known: FxHashMap::default(),
            span,
        };
        (editor, body)
    }

    /// Makes the nodes that were written the body.
    pub fn finish(mut self, outputs: Vec<Value>) -> Program {
        self.sources.append(&mut self.nodes);
        let body = Block {
            nodes: self.sources,
            exit: Exit::Yield(outputs),
        };
        Program {
            body,
            ..self.program
        }
    }

    pub fn kind(&self, value: Value) -> Kind {
        self.program.instruction(value).kind
    }

    /// A value that no node defines yet.
    pub fn value(&mut self, op: Op, kind: Kind) -> Value {
        self.program.instructions.push(Instruction {
            op,
            kind,
            precision: Precision::High,
            span: self.span,
        });
        Value(self.program.instructions.len() as u32 - 1)
    }

    /// A constant, a uniform or an input other than a varying.
    pub fn source(&mut self, op: Op, kind: Kind) -> Value {
        if let Some(&value) = self.known.get(&(op, kind)) {
            return value;
        }
        let value = self.value(op, kind);
        self.sources.push(Node::Define(value));
        self.known.insert((op, kind), value);
        value
    }

    pub fn int(&mut self, bits: u32) -> Value {
        self.source(Op::Constant(bits), Kind::Int)
    }

    pub fn float(&mut self, number: f32) -> Value {
        self.source(Op::Constant(number.to_bits()), Kind::Float)
    }

    fn define(&mut self, op: Op, kind: Kind) -> Value {
        let value = self.value(op, kind);
        self.nodes.push(Node::Define(value));
        value
    }

    pub fn binary(&mut self, primitive: Primitive, a: Value, b: Value) -> Value {
        let kind = primitive.result().unwrap_or(self.kind(b));
        self.define(Op::Primitive(primitive, [a, b, a]), kind)
    }

    pub fn unary(&mut self, primitive: Primitive, a: Value) -> Value {
        self.binary(primitive, a, a)
    }

    pub fn with_int(&mut self, primitive: Primitive, a: Value, b: u32) -> Value {
        let b = self.int(b);
        self.binary(primitive, a, b)
    }

    pub fn with_float(&mut self, primitive: Primitive, a: Value, b: f32) -> Value {
        let b = self.float(b);
        self.binary(primitive, a, b)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let op = Op::Primitive(Primitive::Select, [condition, then, otherwise]);
        self.define(op, self.kind(then))
    }

    pub fn load(&mut self, array: ArrayId, index: Value, kind: Kind) -> Value {
        self.define(Op::Load(Memory::Array(array), index), kind)
    }

    pub fn store(&mut self, array: ArrayId, index: Value, value: Value) {
        self.nodes.push(Node::Store {
            array,
            index,
            value,
        });
    }

    /// The block of the nodes that `write` adds, and of the exit that it gives.
    pub fn block(&mut self, write: impl FnOnce(&mut Self) -> Exit) -> Block {
        let outer = std::mem::take(&mut self.nodes);
        let exit = write(self);
        let nodes = std::mem::replace(&mut self.nodes, outer);
        Block { nodes, exit }
    }

    /// Runs what `write` adds only if the condition holds.
    pub fn when(&mut self, condition: Value, write: impl FnOnce(&mut Self)) {
        let then = self.block(|this| {
            write(this);
            Exit::default()
        });
        self.nodes.push(Node::If(Box::new(If {
            condition,
            then,
            otherwise: Block::default(),
            results: Vec::new(),
        })));
    }
}
