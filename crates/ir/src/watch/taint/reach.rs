//! Which values can ever be unwritten or depend on a hazard, so that the rest need no shadow.

use rustc_hash::FxHashMap;
use shadewright_math::Kind;

use crate::watch::{HazardMark, Watch};
use crate::{ArrayId, Block, Exit, Instruction, Label, Memory, Node, Op, Program, Value};

/// It may be a copy of something that was never written.
const UNWRITTEN: u8 = 1;
/// It may depend on a hazard.
const TAINTED: u8 = 2;

pub(super) struct Reachability {
    /// By value, and then by array.
    flags: Vec<u8>,
    first_array: usize,
}

impl Reachability {
    pub fn of(program: &Program, marks: &FxHashMap<Value, HazardMark>, watch: Watch) -> Self {
        let first_array = program.instructions.len();
        let mut flags = vec![0; first_array];
        let fresh = u8::from(matches!(watch, Watch::Undefined { .. })) * UNWRITTEN;
        flags.resize(first_array + program.arrays.len(), fresh);
        let mut search = Search {
            program,
            marks,
            watch,
            found: Self { flags, first_array },
            targets: Vec::new(),
            has_grown: true,
        };
        while std::mem::take(&mut search.has_grown) {
            search.block(&program.body, &[]);
        }
        search.found
    }

    pub fn has_shadow(&self, value: Value) -> bool {
        self.flags[value.index()] != 0
    }

    pub fn may_be_unwritten(&self, value: Value) -> bool {
        self.flags[value.index()] & UNWRITTEN != 0
    }

    pub fn array_has_shadow(&self, array: ArrayId) -> bool {
        self.flags[self.first_array + array.0 as usize] != 0
    }
}

/// Whether the watch's hazard can start at an instruction that lowering has not marked.
pub(super) fn is_origin(watch: Watch, instruction: &Instruction) -> bool {
    use shadewright_math::Primitive::{Add, Div, Mul, MulAdd, MulSub, NegMulAdd, Sqrt, Sub};
    match (watch, instruction.op) {
        _ if instruction.kind != Kind::Float => false,
        (Watch::NonFinite, Op::Constant(bits)) => !f32::from_bits(bits).is_finite(),
        (Watch::NonFinite, Op::Function(..)) => true,
        (Watch::NonFinite, Op::Primitive(primitive, _)) => {
            [Add, Sub, Mul, Div, MulAdd, MulSub, NegMulAdd, Sqrt].contains(&primitive)
        }
        _ => false,
    }
}

struct Search<'a> {
    program: &'a Program,
    marks: &'a FxHashMap<Value, HazardMark>,
    watch: Watch,
    found: Reachability,
    targets: Vec<(Label, &'a [Value])>,
    has_grown: bool,
}

impl<'a> Search<'a> {
    fn raise(&mut self, item: usize, flags: u8) {
        self.has_grown |= flags & !self.found.flags[item] != 0;
        self.found.flags[item] |= flags;
    }

    fn union(&self, values: impl IntoIterator<Item = Value>) -> u8 {
        let flags = values.into_iter();
        flags.fold(0, |all, value| all | self.found.flags[value.index()])
    }

    fn hand(&mut self, values: &[Value], receivers: &[Value]) {
        for (&value, receiver) in values.iter().zip(receivers) {
            self.raise(receiver.index(), self.union([value]));
        }
    }

    fn block(&mut self, block: &'a Block, receivers: &[Value]) {
        block.nodes.iter().for_each(|node| self.node(node));
        let receivers = match block.exit {
            Exit::Leave(label, _) => {
                let target = self.targets.iter().rfind(|target| target.0 == label);
                target.expect("labels enclose their leaves").1
            }
            _ => receivers,
        };
        self.hand(block.exit.values(), receivers);
    }

    fn node(&mut self, node: &'a Node) {
        match node {
            Node::Define(value) => self.raise(value.index(), self.of_instruction(*value)),
            &Node::Store {
                array,
                index,
                value,
            } => {
                let item = self.found.first_array + array.0 as usize;
                self.raise(item, self.union([index, value]));
            }
            Node::Sample(sample) if self.watch != Watch::NonFinite => {
                let flags = self.union(sample.operands());
                for result in sample.results {
                    self.raise(result.index(), flags);
                }
            }
            Node::Sample(_) | Node::Discard(_) | Node::Report { .. } => {}
            Node::If(branch) => node
                .blocks()
                .for_each(|arm| self.block(arm, &branch.results)),
            Node::Scope(scope) => {
                self.targets.push((scope.label, &scope.results));
                self.block(&scope.body, &scope.results);
                self.targets.pop();
            }
            Node::Loop(repeat) => {
                self.hand(&repeat.initial, &repeat.carried);
                self.targets.push((repeat.label, &repeat.results));
                self.block(&repeat.body, &repeat.carried);
                self.targets.pop();
            }
        }
    }

    fn of_instruction(&self, value: Value) -> u8 {
        let instruction = self.program.instruction(value);
        let inherited = self.union(instruction.op.operands().iter().copied());
        match (instruction.op, self.marks.get(&value)) {
            (_, Some(HazardMark { fault: None, .. })) if inherited & UNWRITTEN == 0 => inherited,
            (_, Some(HazardMark { fault: None, .. })) => TAINTED,
            (_, Some(_)) => inherited | TAINTED,
            _ if self.watch == Watch::NonFinite && instruction.kind != Kind::Float => 0,
            (Op::Unwritten, _) if matches!(self.watch, Watch::Undefined { .. }) => UNWRITTEN,
            (Op::Load(Memory::Array(array), _), _) => {
                inherited | self.found.flags[self.found.first_array + array.0 as usize]
            }
            _ if is_origin(self.watch, instruction) => inherited | TAINTED,
            _ => inherited,
        }
    }
}
