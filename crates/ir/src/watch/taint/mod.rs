//! Follows undefined values to a stage's outputs, so that only those that matter are reported.
//!
//! Beside a value goes its *shadow*: an integer with a bit for each hazard that it depends on. A run
//! gives out the bits as it meets hazards, and reports each hazard once, when it gets its bit.

mod reach;
mod verdict;

use rustc_hash::FxHashMap;
use shadewright_glsl::Stage;
use shadewright_math::{Function, Kind, Primitive, TRUE};
use shadewright_source::Span;

use super::edit::Editor;
use super::{Hazard, HazardMark, Watch};
use crate::{Array, ArrayId, Block, Exit, If, Label, Memory, Node, Op, Program, Value};
use reach::{Reachability, is_origin};
pub(super) use verdict::read;

/// The bit of a shadow that says that the value is a copy of something unwritten.
const UNWRITTEN: u32 = 1 << 31;

/// The word of [`TaintTracker::memory`] with the shadows of every condition that was branched on.
const STEERED: u32 = 0;
/// The word that counts the bits given out.
const BITS_GIVEN: u32 = 1;
/// The word with the first hazard's bit, or 0 until it has one.
const FIRST_BIT: u32 = 2;

/// Adds the reports of a watch that finds hazards. `draw_facts` is the first word after the
/// shader's own uniforms.
pub(crate) fn follow(
    program: Program,
    marks: &FxHashMap<Value, HazardMark>,
    (watch, stage, span): (Watch, Stage, Span),
    draw_facts: u32,
    hazards: &mut Vec<(Hazard, Span)>,
) -> Program {
    let reach = Reachability::of(&program, marks, watch);
    let (values, arrays) = (program.instructions.len(), program.arrays.len() as u32);
    let (mut e, body) = Editor::open(program, span);
    let mut add_array = |like: Option<u32>| {
        let len = like.map_or(1, |array| e.program.arrays[array as usize].len);
        e.program.arrays.push(Array { len });
        ArrayId(e.program.arrays.len() as u32 - 1)
    };
    let memory = add_array(None);
    let arrays = (0..arrays)
        .map(|array| (reach.array_has_shadow(ArrayId(array))).then(|| add_array(Some(array))))
        .collect();
    let mut tracker = TaintTracker {
        shadows: vec![None; values],
        numbers: FxHashMap::default(),
        targets: Vec::new(),
        e,
        marks,
        watch,
        reach,
        arrays,
        memory,
        hazards,
    };
    body.nodes.into_iter().for_each(|node| tracker.node(node));
    tracker.report_verdict(body.exit.values(), stage, draw_facts);
    tracker.e.program.arrays[memory.0 as usize].len = FIRST_BIT + tracker.hazards.len() as u32;
    tracker.e.finish(body.exit.values().to_vec())
}

struct TaintTracker<'a> {
    e: Editor,
    marks: &'a FxHashMap<Value, HazardMark>,
    watch: Watch,
    reach: Reachability,
    /// By value. `None` is always 0.
    shadows: Vec<Option<Value>>,
    /// By array: the array of its shadows.
    arrays: Vec<Option<ArrayId>>,
    memory: ArrayId,
    hazards: &'a mut Vec<(Hazard, Span)>,
    numbers: FxHashMap<(Hazard, Span), usize>,
    /// The enclosing scopes and loops, with their own results.
    targets: Vec<(Label, Vec<Value>)>,
}

impl TaintTracker<'_> {
    fn shadow(&self, value: Value) -> Option<Value> {
        self.shadows[value.index()]
    }

    fn shadow_or_zero(&mut self, value: Value) -> Value {
        self.shadow(value).unwrap_or_else(|| self.e.int(0))
    }

    fn union(&mut self, shadows: impl IntoIterator<Item = Option<Value>>) -> Option<Value> {
        let mut shadows: Vec<_> = shadows.into_iter().flatten().collect();
        shadows.dedup();
        let shadows = shadows.into_iter();
        shadows.reduce(|all, shadow| self.e.binary(Primitive::BitOr, all, shadow))
    }

    fn union_of(&mut self, values: &[Value]) -> Option<Value> {
        let shadows: Vec<_> = values.iter().map(|&value| self.shadow(value)).collect();
        self.union(shadows)
    }

    /// Adds a shadow after the bound values for each that needs one, and gives the values alone.
    fn widen(&mut self, bound: &mut Vec<Value>) -> Vec<Value> {
        let own = bound.clone();
        for &value in own.iter().filter(|&&value| self.reach.has_shadow(value)) {
            let shadow = self.e.value(Op::Bound, Kind::Int);
            self.shadows[value.index()] = Some(shadow);
            bound.push(shadow);
        }
        own
    }

    /// Adds the shadows that the widened receivers take.
    fn hand(&mut self, values: &mut Vec<Value>, receivers: &[Value]) {
        for (index, &receiver) in receivers.iter().enumerate() {
            if self.reach.has_shadow(receiver) {
                values.push(self.shadow_or_zero(values[index]));
            }
        }
    }

    fn block(&mut self, block: &mut Block, receivers: &[Value]) {
        let outer = std::mem::take(&mut self.e.nodes);
        for node in std::mem::take(&mut block.nodes) {
            self.node(node);
        }
        block.nodes = std::mem::replace(&mut self.e.nodes, outer);
        match &mut block.exit {
            Exit::Yield(values) => self.hand(values, receivers),
            Exit::Leave(label, values) => {
                let target = self.targets.iter().rfind(|target| target.0 == *label);
                let results = target.expect("labels enclose their leaves").1.clone();
                self.hand(values, &results);
            }
            Exit::Unreachable => {}
        }
    }

    fn node(&mut self, mut node: Node) {
        match &mut node {
            &mut Node::Define(value) => {
                self.e.nodes.push(node);
                if self.reach.has_shadow(value) {
                    self.shadows[value.index()] = self.instruction(value);
                }
                return;
            }
            &mut Node::Store {
                array,
                index,
                value,
            } => {
                if let Some(shadows) = self.arrays[array.0 as usize] {
                    let shadow = self.union_of(&[index, value]);
                    let shadow = shadow.unwrap_or_else(|| self.e.int(0));
                    let kept = self.as_in_memory(shadow);
                    self.e.store(shadows, index, kept);
                }
            }
            Node::Sample(sample) if self.reach.has_shadow(sample.results[0]) => {
                let shadow = self.union_of(&Vec::from_iter(sample.operands()));
                for result in sample.results {
                    self.shadows[result.index()] = shadow;
                }
            }
            Node::Sample(_) | Node::Discard(_) | Node::Report { .. } => {}
            Node::If(branch) => {
                if let Some(shadow) = self.shadow(branch.condition) {
                    let index = self.e.int(STEERED);
                    let so_far = self.e.load(self.memory, index, Kind::Int);
                    let all = self.e.binary(Primitive::BitOr, so_far, shadow);
                    self.e.store(self.memory, index, all);
                }
                let results = self.widen(&mut branch.results);
                self.block(&mut branch.then, &results);
                self.block(&mut branch.otherwise, &results);
            }
            Node::Scope(scope) => {
                let results = self.widen(&mut scope.results);
                self.targets.push((scope.label, results.clone()));
                self.block(&mut scope.body, &results);
                self.targets.pop();
            }
            Node::Loop(repeat) => {
                let carried = self.widen(&mut repeat.carried);
                self.hand(&mut repeat.initial, &carried);
                let results = self.widen(&mut repeat.results);
                self.targets.push((repeat.label, results));
                self.block(&mut repeat.body, &carried);
                self.targets.pop();
            }
        }
        self.e.nodes.push(node);
    }

    /// To or from the form that arrays keep. They start at 0, which must mean unwritten.
    fn as_in_memory(&mut self, shadow: Value) -> Value {
        match self.watch {
            Watch::Undefined { .. } => self.e.with_int(Primitive::BitXor, shadow, UNWRITTEN),
            _ => shadow,
        }
    }

    fn instruction(&mut self, value: Value) -> Option<Value> {
        let instruction = *self.e.program.instruction(value);
        if let Some(mark) = self.marks.get(&value) {
            return self.marked(mark, instruction.op.operands()[1]);
        }
        let inherited = self.inherited(value, instruction.op);
        if self.watch != Watch::NonFinite {
            return inherited;
        }
        let is_finite = self.is_finite(value);
        let own = is_origin(self.watch, &instruction).then(|| {
            let operands = instruction.op.operands();
            let mut fault = self.e.unary(Primitive::Not, is_finite);
            for &operand in operands {
                let was_finite = self.is_finite(operand);
                fault = self.e.binary(Primitive::And, fault, was_finite);
            }
            let words = [&[value], operands].concat();
            self.sight((Hazard::NonFinite, instruction.span), fault, &words)
        });
        // An infinity that `min` or a division has dealt with is no longer to blame.
        let inherited = inherited.map(|shadow| self.unless(is_finite, shadow));
        self.union([inherited, own])
    }

    fn is_finite(&mut self, value: Value) -> Value {
        if self.e.kind(value) != Kind::Float {
            return self.e.source(Op::Constant(TRUE), Kind::Bool);
        }
        let size = self.e.unary(Primitive::Abs, value);
        self.e.with_float(Primitive::Less, size, f32::INFINITY)
    }

    fn unless(&mut self, condition: Value, shadow: Value) -> Value {
        let zero = self.e.int(0);
        self.e.select(condition, zero, shadow)
    }

    /// The shadows of the operands that the result depends on.
    fn inherited(&mut self, value: Value, op: Op) -> Option<Value> {
        use Primitive::{Mul, MulAdd, MulSub, NegMulAdd, Select};
        match op {
            Op::Unwritten => Some(self.e.int(UNWRITTEN)),
            Op::Load(Memory::Array(array), index) => {
                let kept = self.arrays[array.0 as usize].map(|shadows| {
                    let kept = self.e.load(shadows, index, Kind::Int);
                    self.as_in_memory(kept)
                });
                self.union([kept, self.shadow(index)])
            }
            Op::Primitive(Select, [condition, then, otherwise]) => {
                let [then, otherwise] = [then, otherwise].map(|arm| self.shadow_or_zero(arm));
                let chosen = self.e.select(condition, then, otherwise);
                self.union([Some(chosen), self.shadow(condition)])
            }
            _ if self.watch == Watch::NonFinite => self.union_of(op.operands()),
            Op::Primitive(product @ (Mul | MulAdd | MulSub | NegMulAdd), [a, b, c]) if a != b => {
                let addend = self.shadow(c).filter(|_| product != Mul);
                let factors = [(a, b), (b, a)].map(|(own, by)| self.weighted(own, by, 0.0, value));
                self.union(factors.into_iter().chain([addend]))
            }
            Op::Function(Function::Mix, [a, b, share]) => {
                let ends =
                    [(a, 1.0), (b, 0.0)].map(|(own, none)| self.weighted(own, share, none, value));
                self.union(ends.into_iter().chain([self.shadow(share)]))
            }
            _ => self.union_of(op.operands()),
        }
    }

    /// A value's shadow, unless a weight that can be trusted has masked it out of a result.
    fn weighted(&mut self, value: Value, weight: Value, none: f32, result: Value) -> Option<Value> {
        let shadow = self.shadow(value)?;
        let is_none = self.e.with_float(Primitive::Equal, weight, none);
        let is_number = self.e.binary(Primitive::Equal, result, result);
        let mut is_masked = self.e.binary(Primitive::And, is_none, is_number);
        if let Some(doubt) = self.shadow(weight) {
            let is_sure = self.e.with_int(Primitive::IntEqual, doubt, 0);
            is_masked = self.e.binary(Primitive::And, is_masked, is_sure);
        }
        Some(self.unless(is_masked, shadow))
    }

    /// The shadow of a marked copy of `original`.
    fn marked(&mut self, mark: &HazardMark, original: Value) -> Option<Value> {
        let mut inherited = self.shadow(original);
        let fault = match mark.fault {
            Some(fault) => fault,
            None if self.reach.may_be_unwritten(original) => {
                let shadow = inherited?;
                inherited = Some(self.e.with_int(Primitive::BitAnd, shadow, !UNWRITTEN));
                self.e.with_int(Primitive::IntLess, shadow, 0)
            }
            None => return inherited,
        };
        let own = self.sight((mark.hazard, mark.span), fault, &mark.operands);
        self.union([inherited, Some(own)])
    }

    /// The hazard's bit if `fault` holds, else 0.
    fn sight(&mut self, hazard: (Hazard, Span), fault: Value, operands: &[Value]) -> Value {
        let number = *self.numbers.entry(hazard).or_insert_with(|| {
            self.hazards.push(hazard);
            self.hazards.len() - 1
        });
        let (e, memory) = (&mut self.e, self.memory);
        let (own, counter) = (e.int(FIRST_BIT + number as u32), e.int(BITS_GIVEN));
        let then = e.block(|e| {
            let [bit, given] = [own, counter].map(|index| e.load(memory, index, Kind::Int));
            let is_new = e.with_int(Primitive::IntEqual, bit, 0);
            let has_room = e.with_int(Primitive::IntLess, given, UNWRITTEN.ilog2());
            let gets_bit = e.binary(Primitive::And, is_new, has_room);
            e.when(gets_bit, |e| {
                let one = e.int(1);
                let bit = e.binary(Primitive::ShiftLeft, one, given);
                e.store(memory, own, bit);
                let given = e.binary(Primitive::IntAdd, given, one);
                e.store(memory, counter, given);
                verdict::report_sighting(e, number, operands);
            });
            Exit::Yield(vec![e.load(memory, own, Kind::Int)])
        });
        let otherwise = e.block(|e| Exit::Yield(vec![e.int(0)]));
        let bit = e.value(Op::Bound, Kind::Int);
        e.nodes.push(Node::If(Box::new(If {
            condition: fault,
            then,
            otherwise,
            results: vec![bit],
        })));
        bit
    }
}
