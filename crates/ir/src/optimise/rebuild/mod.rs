//! Writes a program out again, simpler: one round of the optimiser.
//!
//! Results of branches, scopes and loops go through the builder's slots, which drop those that
//! turn out not to differ.

mod memory;

use rustc_hash::FxHashMap;
use shadewright_math::Primitive;
use shadewright_source::Span;

use super::unroll::Budget;
use super::{cost, simplify};
use crate::build::{Arm, Builder, Slot};
use crate::{ArrayId, Block, Exit, If, Label, Loop, Memory, Node, Op, Program, Scope, Value};

/// Both arms of a branch are computed and then selected when they cost no more than this.
const SPECULATION: u32 = 14;
/// Early exits become nested branches only while those stay this shallow.
const NESTED_EXIT_DEPTH: usize = 24;

pub(super) struct Rebuilt {
    pub program: Program,
    /// Whether a branch, loop or array changed, so that another round may find more.
    pub changed_shape: bool,
}

/// `size` is about how many nodes the program has.
pub(super) fn rebuild(old: &Program, size: usize, span: Span, budget: &mut Budget) -> Rebuilt {
    let mut rebuilder = Rebuilder {
        old,
        budget,
        b: Builder::new(span, usize::MAX),
        new: vec![None; old.instructions.len()],
        targets: Vec::new(),
        memories: Vec::new(),
        words: FxHashMap::default(),
        tables: old
            .tables
            .iter()
            .cloned()
            .map(|words| (words, None))
            .collect(),
        may_nest: old.body.nesting() + NESTED_EXIT_DEPTH <= crate::MAX_NESTING,
        changed_shape: false,
    };
    rebuilder.b.reserve(size);
    rebuilder.place_arrays();
    rebuilder.nodes(&old.body.nodes);
    let outputs = old
        .outputs
        .iter()
        .copied()
        .zip(rebuilder.values(old.body.exit.values()))
        .collect();
    Rebuilt {
        program: rebuilder.b.finish(outputs),
        changed_shape: rebuilder.changed_shape,
    }
}

struct Rebuilder<'a> {
    old: &'a Program,
    budget: &'a mut Budget,
    b: Builder,
    /// By old value: the one that stands for it now.
    new: Vec<Option<Value>>,
    targets: Vec<Target>,
    /// By old array: what serves the loads that `words` does not. A table's id is an index into `tables`.
    memories: Vec<Option<Memory>>,
    words: FxHashMap<(ArrayId, u32), Slot>,
    /// The words of each table, and what it is in the new program once something reads it there.
    tables: Vec<(Vec<u32>, Option<Memory>)>,
    may_nest: bool,
    changed_shape: bool,
}

/// An enclosing scope or loop.
#[derive(Clone, Copy)]
struct Target {
    old: Label,
    new: Label,
    results: Slot,
}

impl Rebuilder<'_> {
    fn value(&self, old: Value) -> Value {
        self.new[old.index()].expect("values are defined before they are used")
    }

    fn values(&self, old: &[Value]) -> Vec<Value> {
        old.iter().map(|&value| self.value(value)).collect()
    }

    fn bind(&mut self, old: &[Value], new: impl IntoIterator<Item = Value>) {
        old.iter()
            .zip(new)
            .for_each(|(old, new)| self.new[old.index()] = Some(new));
    }

    /// Gives the results slots for `write` to fill, and binds them to what those then hold.
    fn with_results(&mut self, results: &[Value], write: impl FnOnce(&mut Self, Slot)) {
        let unwritten: Vec<_> = results
            .iter()
            .map(|&result| self.b.unwritten(self.old.instruction(result).kind))
            .collect();
        let first = self.b.slots.allocate(&unwritten);
        write(self, first);
        let values = self.b.slots.take(first);
        self.bind(results, values);
    }

    fn hand(&mut self, first: Slot, old: &[Value]) {
        for (slot, &value) in (first..).zip(old) {
            self.b.slots.set(slot, self.value(value));
        }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            if !self.b.is_reachable() {
                return;
            }
            self.node(node);
        }
    }

    /// Writes a block's code, and gives what it yields if it gets that far.
    fn block(&mut self, block: &Block) -> Option<Vec<Value>> {
        self.nodes(&block.nodes);
        self.exit(&block.exit)
    }

    fn exit(&mut self, exit: &Exit) -> Option<Vec<Value>> {
        match exit {
            _ if !self.b.is_reachable() => {}
            Exit::Yield(values) => return Some(self.values(values)),
            Exit::Leave(label, values) => {
                let target = *self
                    .targets
                    .iter()
                    .rfind(|target| target.old == *label)
                    .expect("labels enclose their leaves");
                self.hand(target.results, values);
                self.b.leave(target.new);
            }
            Exit::Unreachable => self.b.unreachable(),
        }
        None
    }

    /// Writes one arm of a branch as plain code, for the lanes that are running.
    fn inline(&mut self, branch: &If, holds: bool) {
        let yielded = self.block(branch.arm(holds));
        self.bind(&branch.results, yielded.into_iter().flatten());
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Define(value) => self.new[value.index()] = Some(self.define(*value)),
            Node::Store {
                array,
                index,
                value,
            } => self.store(*array, *index, self.value(*value)),
            Node::Sample(sample) => {
                self.imitate(sample.results[0]);
                let results = self.b.sample(sample.map(|operand| self.value(operand)));
                self.bind(&sample.results, results);
            }
            Node::Discard(span) => self.b.push(Node::Discard(*span)),
            Node::Report { when, word } => self.b.push(Node::Report {
                when: self.value(*when),
                word: self.value(*word),
            }),
            Node::If(branch) => self.branch(
                branch,
                cost::after_speculating(self.old, node, SPECULATION).is_some(),
            ),
            Node::Scope(scope) => self.scope(scope),
            Node::Loop(repeat) => self.repeat(repeat),
        }
    }

    /// Gives new instructions an old one's span and precision.
    fn imitate(&mut self, old: Value) {
        let instruction = self.old.instruction(old);
        (self.b.span, self.b.precision) = (instruction.span, instruction.precision);
    }

    fn define(&mut self, old: Value) -> Value {
        self.imitate(old);
        let (op, kind) = (self.old.instruction(old).op, self.old.instruction(old).kind);
        if let Op::Load(memory, index) = op {
            return self.load(memory, index, kind);
        }
        match op.map(|operand| self.value(operand)) {
            Op::Primitive(primitive, operands) => {
                simplify::primitive(&mut self.b, primitive, operands)
            }
            Op::Function(function, operands) => simplify::function(&mut self.b, function, operands),
            op => self.b.define(op, kind),
        }
    }

    fn arm(&mut self, write: impl FnOnce(&mut Self)) -> Arm {
        self.b.begin_arm();
        write(self);
        self.b.end_arm()
    }

    /// Writes an `If` whose first arm is for the lanes where the condition is `first`.
    fn fork(&mut self, condition: Value, first: bool, mut write: impl FnMut(&mut Self, bool)) {
        let condition = if first {
            condition
        } else {
            simplify::primitive(&mut self.b, Primitive::Not, [condition; 3])
        };
        let then = self.arm(|this| write(this, first));
        let otherwise = self.arm(|this| write(this, !first));
        self.b.end_if(condition, then, otherwise);
    }

    fn branch(&mut self, branch: &If, is_cheap: bool) {
        let condition = self.value(branch.condition);
        if let Some(bits) = self.b.bits(condition) {
            self.changed_shape = true;
            self.inline(branch, bits != 0);
        } else if is_cheap {
            self.changed_shape = true;
            let [then, otherwise] =
                [true, false].map(|holds| self.block(branch.arm(holds)).unwrap_or_default());
            for (&result, (then, otherwise)) in
                branch.results.iter().zip(then.into_iter().zip(otherwise))
            {
                self.imitate(result);
                self.new[result.index()] = Some(simplify::primitive(
                    &mut self.b,
                    Primitive::Select,
                    [condition, then, otherwise],
                ));
            }
        } else if !branch.then.yields() || !branch.otherwise.yields() {
            let leaving = !branch.then.yields();
            self.fork(condition, leaving, |this, holds| {
                if holds == leaving {
                    this.block(branch.arm(holds));
                }
            });
            self.inline(branch, !leaving);
        } else {
            self.with_results(&branch.results, |this, first| {
                this.fork(condition, true, |this, holds| {
                    for (slot, value) in
                        (first..).zip(this.block(branch.arm(holds)).unwrap_or_default())
                    {
                        this.b.slots.set(slot, value);
                    }
                });
            });
        }
    }

    /// Writes code that `Leave`s of that label end, with those results.
    fn target(&mut self, label: Label, results: &[Value], write: impl FnOnce(&mut Self, Target)) {
        self.with_results(results, |this, first| {
            let target = Target {
                old: label,
                new: this.b.begin_scope(),
                results: first,
            };
            this.targets.push(target);
            write(this, target);
            this.targets.pop();
            this.b.end_scope();
        });
    }

    fn scope(&mut self, scope: &Scope) {
        self.target(scope.label, &scope.results, |this, target| {
            this.tail(&scope.body.nodes, &scope.body.exit, target)
        });
    }

    /// Writes code after which a scope ends. There `if (c) return a; rest` is `if (c) a else rest`,
    /// and a scope that has no other exits disappears.
    fn tail(&mut self, nodes: &[Node], exit: &Exit, scope: Target) {
        for (index, node) in nodes.iter().enumerate() {
            if !self.b.is_reachable() {
                return;
            }
            match node {
                Node::If(branch) if self.can_nest(branch, scope.old) => {
                    self.changed_shape = true;
                    return self.fork(self.value(branch.condition), true, |this, holds| {
                        let arm = branch.arm(holds);
                        if arm.yields() {
                            this.inline(branch, holds);
                            this.tail(&nodes[index + 1..], exit, scope);
                        } else {
                            this.tail(&arm.nodes, &arm.exit, scope);
                        }
                    });
                }
                _ => self.node(node),
            }
        }
        let ends_scope = matches!(exit, Exit::Yield(_)) || leaves(exit, scope.old);
        if ends_scope && self.b.is_reachable() {
            self.hand(scope.results, exit.values());
        } else {
            self.exit(exit);
        }
    }

    fn can_nest(&self, branch: &If, scope: Label) -> bool {
        let ends_scope =
            |arm: &Block| leaves(&arm.exit, scope) || matches!(arm.exit, Exit::Unreachable);
        let has_room = self.may_nest && self.b.depth() < NESTED_EXIT_DEPTH;
        has_room
            && (ends_scope(&branch.then) || ends_scope(&branch.otherwise))
            && self.b.bits(self.value(branch.condition)).is_none()
    }

    fn repeat(&mut self, repeat: &Loop) {
        let mut values = self.values(&repeat.initial);
        let (b, new) = (&self.b, &self.new);
        if !self
            .budget
            .admits(self.old, repeat, |value| b.bits(new[value.index()]?))
        {
            return self.keep_loop(repeat, values);
        }
        self.changed_shape = true;
        self.target(repeat.label, &repeat.results, |this, _| {
            while this.b.is_reachable() {
                this.bind(&repeat.carried, values);
                values = this.block(&repeat.body).unwrap_or_default();
            }
        });
    }

    fn keep_loop(&mut self, repeat: &Loop, initial: Vec<Value>) {
        let next = repeat.body.exit.values();
        let changes = |&index: &usize| {
            repeat.body.yields()
                && next[index] != repeat.carried[index]
                && next[index] != repeat.initial[index]
        };
        let changing: Vec<_> = (0..initial.len()).filter(changes).collect();
        self.changed_shape |= changing.len() < initial.len();
        self.with_results(&repeat.results, |this, results| {
            let carried = this.b.slots.allocate(&initial);
            let slots = changing
                .iter()
                .map(|index| carried + index)
                .chain(this.stored_words(&repeat.body))
                .collect();
            let open = this.b.begin_loop(slots);
            let values: Vec<_> = (carried..)
                .take(initial.len())
                .map(|slot| this.b.slots.get(slot))
                .collect();
            this.bind(&repeat.carried, values);
            this.targets.push(Target {
                old: repeat.label,
                new: open.label,
                results,
            });
            if let Some(next) = this.block(&repeat.body) {
                changing
                    .iter()
                    .for_each(|&index| this.b.slots.set(carried + index, next[index]));
            }
            this.targets.pop();
            this.b.end_loop(open, repeat.span);
        });
    }
}

fn leaves(exit: &Exit, label: Label) -> bool {
    matches!(exit, Exit::Leave(left, _) if *left == label)
}
