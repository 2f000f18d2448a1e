//! Checks that a program keeps the rules that back ends rely on.

use shadewright_math::{Function, Kind, Primitive};

use crate::{Block, Exit, Label, Level, MAX_NESTING, Memory, Node, Op, Program, Sample, Value};

type Validity = Result<(), String>;

impl Program {
    /// Says which rule of the IR the program breaks, if any. One from [`link`](crate::link) breaks none.
    pub fn validate(&self) -> Result<(), String> {
        let mut validator = Validator {
            program: self,
            states: vec![State::Undefined; self.instructions.len()],
            targets: Vec::new(),
            depth: 0,
        };
        let values = self.body.exit.values();
        require(
            self.body.yields() && values.len() == self.outputs.len(),
            "the body must yield each output",
        )?;
        validator.block(&self.body, values)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Undefined,
    Visible,
    Ended,
}

struct Validator<'a> {
    program: &'a Program,
    states: Vec<State>,
    /// The enclosing scopes and loops, with their results.
    targets: Vec<(Label, &'a [Value])>,
    depth: usize,
}

fn require(holds: bool, rule: &str) -> Validity {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

impl<'a> Validator<'a> {
    fn kind(&self, value: Value) -> Kind {
        self.program.instruction(value).kind
    }

    fn read(&self, value: Value, kind: Kind) -> Validity {
        if self.states.get(value.index()) != Some(&State::Visible) {
            return Err(format!("{value:?} is used where it is not visible"));
        }
        if self.kind(value) != kind {
            return Err(format!("{value:?} is used as {kind:?}"));
        }
        Ok(())
    }

    fn hand(&self, values: &[Value], receivers: &[Value]) -> Validity {
        require(
            values.len() == receivers.len(),
            "an exit must hand on one value for each result",
        )?;
        values
            .iter()
            .zip(receivers)
            .try_for_each(|(&value, &receiver)| self.read(value, self.kind(receiver)))
    }

    fn define(&mut self, values: &[Value], is_bound: bool) -> Validity {
        for value in values {
            require(
                self.states.get(value.index()) == Some(&State::Undefined),
                "a value must be defined once",
            )?;
            require(
                (self.program.instruction(*value).op == Op::Bound) == is_bound,
                "only results and carried values are bound",
            )?;
            self.states[value.index()] = State::Visible;
        }
        Ok(())
    }

    fn end(&mut self, values: &[Value]) {
        values
            .iter()
            .for_each(|value| self.states[value.index()] = State::Ended);
    }

    fn block(&mut self, block: &'a Block, receivers: &[Value]) -> Validity {
        require(self.depth <= MAX_NESTING, "blocks are nested too deep")?;
        for node in &block.nodes {
            self.node(node)?;
            self.define(node.results(), !matches!(node, Node::Define(_)))?;
        }
        match &block.exit {
            Exit::Yield(values) => self.hand(values, receivers)?,
            Exit::Leave(label, values) => {
                let target = self.targets.iter().rfind(|target| target.0 == *label);
                self.hand(values, target.ok_or("a label must enclose its leaves")?.1)?;
            }
            Exit::Unreachable => require(
                block
                    .nodes
                    .last()
                    .is_some_and(|last| last.blocks().count() > 0),
                "only a construct can leave a block",
            )?,
        }
        block.nodes.iter().for_each(|node| self.end(node.results()));
        Ok(())
    }

    fn inner(
        &mut self,
        block: &'a Block,
        receivers: &[Value],
        target: Option<(Label, &'a [Value])>,
    ) -> Validity {
        let outer = self.targets.len();
        self.targets.extend(target);
        self.depth += 1;
        self.block(block, receivers)?;
        self.depth -= 1;
        self.targets.truncate(outer);
        Ok(())
    }

    fn node(&mut self, node: &'a Node) -> Validity {
        match node {
            Node::Define(value) => self.instruction(*value),
            Node::Store {
                array,
                index,
                value,
            } => {
                self.access(Memory::Array(*array), *index, self.kind(*value))?;
                self.read(*value, self.kind(*value))
            }
            Node::Sample(sample) => self.sample(sample),
            Node::Discard(_) => Ok(()),
            Node::Report { when, word } => {
                self.read(*when, Kind::Bool)?;
                self.read(*word, self.kind(*word))
            }
            Node::If(branch) => {
                self.read(branch.condition, Kind::Bool)?;
                node.blocks()
                    .try_for_each(|arm| self.inner(arm, &branch.results, None))
            }
            Node::Scope(scope) => self.inner(
                &scope.body,
                &scope.results,
                Some((scope.label, &scope.results)),
            ),
            Node::Loop(repeat) => {
                self.hand(&repeat.initial, &repeat.carried)?;
                self.define(&repeat.carried, true)?;
                self.inner(
                    &repeat.body,
                    &repeat.carried,
                    Some((repeat.label, &repeat.results)),
                )?;
                self.end(&repeat.carried);
                Ok(())
            }
        }
    }

    fn instruction(&self, value: Value) -> Validity {
        let (op, kind) = (self.program.instruction(value).op, self.kind(value));
        let (operands, result) = match op {
            Op::Constant(_) | Op::Unwritten | Op::Uniform(_) | Op::Input(_) | Op::Bound => {
                return require(
                    self.depth == 0,
                    "constants, uniforms and inputs belong to the top block",
                );
            }
            Op::Load(memory, index) => return self.access(memory, index, kind),
            Op::Primitive(Primitive::Select, _) => ([Kind::Bool, kind, kind], kind),
            Op::Primitive(primitive, _) => (
                [primitive_operand(primitive); 3],
                primitive.result().unwrap_or(kind),
            ),
            Op::Function(function, _) => ([function_operand(function); 3], function.result()),
            Op::Derivative(..) => ([Kind::Float; 3], Kind::Float),
            Op::TextureSize { .. } => ([Kind::Int; 3], Kind::Int),
        };
        require(
            kind == result,
            "an instruction must have its operation's kind",
        )?;
        op.operands()
            .iter()
            .zip(operands)
            .try_for_each(|(&operand, kind)| self.read(operand, kind))
    }

    fn access(&self, memory: Memory, index: Value, kind: Kind) -> Validity {
        let len = match memory {
            Memory::Uniforms { len, .. } => len as usize,
            Memory::Table(table) => self
                .program
                .tables
                .get(table.0 as usize)
                .map_or(0, Vec::len),
            Memory::Array(array) => self
                .program
                .arrays
                .get(array.0 as usize)
                .map_or(0, |array| array.len as usize),
        };
        require(len > 0, "memory must exist and hold a word")?;
        require(kind != Kind::Bool, "memory holds no booleans")?;
        self.read(index, Kind::Int)
    }

    fn sample(&self, sample: &Sample) -> Validity {
        require(
            matches!(sample.coordinates.len(), 2 | 3),
            "a texture has two or three coordinates",
        )?;
        let kind = if matches!(sample.level, Level::Fetch(_)) {
            Kind::Int
        } else {
            Kind::Float
        };
        sample
            .operands()
            .try_for_each(|operand| self.read(operand, kind))
    }
}

fn primitive_operand(primitive: Primitive) -> Kind {
    use Primitive::*;
    match primitive {
        Less | LessEqual | Equal | NotEqual | FloatToInt | ToBits => Kind::Float,
        IntLess | IntEqual | IntToFloat | FromBits => Kind::Int,
        _ => primitive.result().unwrap_or(Kind::Bool),
    }
}

fn function_operand(function: Function) -> Kind {
    use Function::*;
    match function {
        IntDiv | IntRem | UintDiv | UintRem | UintToFloat | UnpackHalf => Kind::Int,
        _ => Kind::Float,
    }
}
