//! Branches and loops: jumps where the lanes agree, and masks where they may not.

use shadewright_ir::{self as ir, Block, Exit, If, Loop, Node, Op, Scope, Value};
use shadewright_math::{Machine, Primitive};

use super::Translator;
use crate::kernel::{Builder, Label, Origin, Parameter, Rate, Reg, Step};

/// Code of about this many instructions is worth a test of whether any lane needs it.
const WORTH_SKIPPING: u32 = 14;

/// An `If`, `Scope` or `Loop` that is being translated.
pub struct Enclosing {
    /// Whether some of its lanes can be waiting while others run.
    diverges: bool,
    target: Option<Target>,
    /// The depths of the constructs, this one or outside it, that single lanes have left so far.
    left: Vec<usize>,
}

/// What a `Leave` needs.
struct Target {
    label: ir::Label,
    end: Label,
    results: Vec<Reg>,
    /// A cell of the lanes that have not left.
    remaining: Reg,
}

/// The cells that count each lane's steps.
#[derive(Clone, Copy)]
pub struct StepCounter {
    steps: Reg,
    /// A mask of the lanes that have run out.
    halted: Reg,
    pub overrun: Reg,
}

impl StepCounter {
    pub fn new(b: &mut Builder) -> Self {
        let (zero, nobody) = (b.int(0), b.boolean(false));
        Self {
            steps: b.cell(Rate::Lane, zero),
            halted: b.cell(Rate::Lane, nobody),
            overrun: b.cell(Rate::Lane, zero),
        }
    }
}

impl Translator<'_> {
    /// Translates the whole program, and gives the values of its outputs.
    pub(super) fn body(&mut self) -> Vec<Reg> {
        self.nodes(&self.program.body.nodes, None);
        match &self.program.body.exit {
            Exit::Yield(values) => self.regs(values),
            Exit::Leave(..) | Exit::Unreachable => Vec::new(),
        }
    }

    /// Jumps to `end` when enough is left to do and no lane to do it for.
    fn nodes(&mut self, nodes: &[Node], end: Option<Label>) {
        for (index, node) in nodes.iter().enumerate() {
            let before = self.active;
            let discards = self.discards;
            self.node(node);
            if self.discards != discards && self.is_worth_skipping(&nodes[index + 1..]) {
                self.finish_if_all_discarded();
            }
            if let Some(end) = end
                && self.active != before
                && self.is_worth_skipping(&nodes[index + 1..])
            {
                self.b.jump_if_none(self.active, end);
            }
        }
    }

    /// Gives what the block yields, if it does.
    fn block(&mut self, block: &Block, end: Option<Label>) -> Option<Vec<Reg>> {
        self.nodes(&block.nodes, end);
        match &block.exit {
            Exit::Yield(values) => return Some(self.regs(values)),
            Exit::Leave(label, values) => self.leave(*label, values),
            Exit::Unreachable => {}
        }
        None
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Define(value) => self.define(*value),
            Node::Store {
                array,
                index,
                value,
            } => {
                let (index, src) = (self.reg(*index), self.reg(*value));
                self.b.push(Step::StoreArray {
                    array: *array,
                    index,
                    src,
                    mask: self.active,
                });
            }
            Node::Sample(sample) => self.sample(sample),
            Node::Discard(_) => {
                let discarded = self.discarded.expect("the analysis saw this discard");
                self.b.update(discarded, Primitive::Or, self.active);
                self.discards += 1;
            }
            Node::Report { when, word } => {
                let (kept, mut src) = (self.kept(), self.reg(*word));
                let running = self.b.binary(Primitive::And, self.active, kept);
                let mask = self.b.binary(Primitive::And, running, self.reg(*when));
                if self.b.is_mask(src) {
                    src = self.b.mask_to_word(src);
                }
                self.b.push(Step::Report { mask, src });
            }
            Node::If(branch) if self.is_plain_exit(branch) => self.plain_exit(branch),
            Node::If(branch) => self.within(self.uniformity.varies(branch.condition), |this| {
                this.branch(branch)
            }),
            Node::Scope(scope) => self.within(self.uniformity.diverges(&scope.body), |this| {
                this.scope(scope)
            }),
            Node::Loop(repeat) => self.within(self.uniformity.diverges(&repeat.body), |this| {
                this.repeat(repeat)
            }),
        }
    }

    fn finish_if_all_discarded(&mut self) {
        if let (Some(discarded), Some(finish)) = (self.discarded, self.finish) {
            let discarded = self.b.snapshot(discarded);
            let kept = self.b.unary(Primitive::Not, discarded);
            self.b.jump_if_none(kept, finish);
        }
    }

    /// Whether this is no more than `if (c) break;`, for some lanes, right in what it leaves.
    fn is_plain_exit(&self, branch: &If) -> bool {
        let target = self
            .enclosing
            .last()
            .and_then(|around| around.target.as_ref());
        matches!((&branch.then.exit, target), (Exit::Leave(label, _), Some(target)) if *label == target.label)
            && matches!(&branch.otherwise.exit, Exit::Yield(values) if values.is_empty())
            && branch.then.nodes.is_empty()
            && branch.otherwise.nodes.is_empty()
            && self.uniformity.varies(branch.condition)
    }

    /// Every active lane takes the results, since those that stay are given others later.
    fn plain_exit(&mut self, branch: &If) {
        let depth = self.enclosing.len() - 1;
        let (Exit::Leave(_, values), Some(Target { remaining, .. })) =
            (&branch.then.exit, &self.enclosing[depth].target)
        else {
            unreachable!("it is a plain exit")
        };
        let remaining = *remaining;
        self.give_results(depth, &self.regs(values));
        let staying = self
            .b
            .binary(Primitive::AndNot, self.active, self.reg(branch.condition));
        self.b.copy(remaining, staying);
        self.active = self.b.snapshot(remaining);
    }

    /// Translates a construct, after which the lanes that went in are active unless they left further.
    fn within(&mut self, diverges: bool, translate: impl FnOnce(&mut Self)) {
        let entered = self.active;
        self.enclosing.push(Enclosing {
            diverges,
            target: None,
            left: Vec::new(),
        });
        translate(self);
        self.active = entered;
        let left = self.enclosing.pop().expect("it was pushed above").left;
        for depth in left {
            if let Some(Enclosing {
                target: Some(target),
                ..
            }) = self.enclosing.get(depth)
            {
                let remaining = self.b.snapshot(target.remaining);
                self.active = self.b.binary(Primitive::And, self.active, remaining);
            }
        }
    }

    fn innermost(&mut self) -> &mut Enclosing {
        self.enclosing
            .last_mut()
            .expect("this is within a construct")
    }

    fn leave(&mut self, label: ir::Label, values: &[Value]) {
        let is_target = |enclosing: &Enclosing| {
            enclosing
                .target
                .as_ref()
                .is_some_and(|target| target.label == label)
        };
        let depth = self
            .enclosing
            .iter()
            .rposition(is_target)
            .expect("labels enclose their leaves");
        let values = self.regs(values);
        self.give_results(depth, &values);
        let &Target { end, remaining, .. } = self.enclosing[depth]
            .target
            .as_ref()
            .expect("it was found by its target");
        if self.enclosing[depth + 1..]
            .iter()
            .any(|crossed| crossed.diverges)
        {
            self.b.update(remaining, Primitive::AndNot, self.active);
            for crossed in self.enclosing[depth + 1..]
                .iter_mut()
                .filter(|crossed| !crossed.left.contains(&depth))
            {
                crossed.left.push(depth);
            }
        } else {
            self.b.push(Step::Jump(end));
        }
    }

    fn give_results(&mut self, depth: usize, values: &[Reg]) {
        let Enclosing {
            diverges, target, ..
        } = &self.enclosing[depth];
        let mask = if *diverges {
            self.active
        } else {
            self.b.boolean(true)
        };
        for (&cell, &value) in target.iter().flat_map(|target| &target.results).zip(values) {
            self.b.copy_if(cell, mask, value);
        }
    }

    fn cell_for(&mut self, value: Value, initial: Option<Reg>) -> Reg {
        let rate = if self.uniformity.varies(value) {
            Rate::Lane
        } else {
            Rate::Batch
        };
        let initial =
            initial.unwrap_or_else(|| self.b.constant(self.program.instruction(value).kind, 0));
        let cell = self.b.cell(rate, initial);
        self.bind(&[value], &[cell]);
        cell
    }

    fn cells_for(&mut self, values: &[Value], initial: Option<&[Reg]>) -> Vec<Reg> {
        (0..values.len())
            .map(|index| self.cell_for(values[index], initial.map(|initial| initial[index])))
            .collect()
    }

    fn branch(&mut self, branch: &If) {
        let condition = self.reg(branch.condition);
        let opposite = self.b.unary(Primitive::Not, condition);
        let mut arms = [(condition, &branch.then), (opposite, &branch.otherwise)];
        let entered = self.active;
        let diverges = self.innermost().diverges;
        let is_guarded = |this: &Self, block: &Block| match (diverges, &block.exit) {
            (true, _) => this.is_worth_skipping(&block.nodes),
            (false, Exit::Yield(_)) => !block.nodes.is_empty(),
            (false, _) => true,
        };
        if is_guarded(self, arms[0].1) {
            arms.swap(0, 1);
        }

        // What the first arm yields needs no mask, since the second arm's lanes overwrite it.
        let mut yielded: Option<Vec<Reg>> = None;
        let mut cells: Option<Vec<Reg>> = None;
        for (condition, block) in arms {
            self.active = if diverges {
                self.b.binary(Primitive::And, entered, condition)
            } else {
                entered
            };
            if is_guarded(self, block) {
                let is_first = yielded.is_none() && cells.is_none();
                let cells = cells.get_or_insert_with(|| {
                    self.cells_for(&branch.results, yielded.take().as_deref())
                });
                let end = self.b.begin_region();
                self.b
                    .jump_if_none(if diverges { self.active } else { condition }, end);
                let mask = if diverges && !is_first {
                    self.active
                } else {
                    self.b.boolean(true)
                };
                let values = self.block(block, Some(end));
                for (&cell, value) in cells.iter().zip(values.into_iter().flatten()) {
                    self.b.copy_if(cell, mask, value);
                }
                self.b.end_region();
            } else if let Some(values) = self.block(block, None) {
                yielded = Some(match yielded {
                    Some(others) => values
                        .into_iter()
                        .zip(others)
                        .map(|(own, other)| self.b.select(condition, own, other))
                        .collect(),
                    None => values,
                });
            }
        }
        match (yielded, cells) {
            (Some(values), _) => self.bind(&branch.results, &values),
            (None, None) => drop(self.cells_for(&branch.results, None)),
            (None, Some(_)) => {}
        }
    }

    /// Opens the region of a scope or a loop.
    fn begin_target(&mut self, label: ir::Label, results: &[Value]) -> (Label, Reg) {
        let results = self.cells_for(results, None);
        let remaining = self.b.cell(Rate::Lane, self.active);
        let end = self.b.begin_region();
        self.innermost().target = Some(Target {
            label,
            end,
            results,
            remaining,
        });
        (end, remaining)
    }

    fn scope(&mut self, scope: &Scope) {
        let (end, _) = self.begin_target(scope.label, &scope.results);
        if let Some(values) = self.block(&scope.body, Some(end)) {
            self.give_results(self.enclosing.len() - 1, &values);
        }
        self.b.end_region();
    }

    fn repeat(&mut self, repeat: &Loop) {
        let entered = self.active;
        self.active = self.loop_lanes();
        let (end, remaining) = self.begin_target(repeat.label, &repeat.results);
        self.b.jump_if_none(self.active, end);
        let carried = self.cells_for(&repeat.carried, Some(&self.regs(&repeat.initial)));
        let diverges = self.innermost().diverges;
        let loses_lanes = self.uniformity.loses_lanes(&repeat.body);
        self.b.kernel.diverges |= diverges;

        let steps = self.program.steps_per_round(repeat);
        let start = self.b.begin_loop(&carried);
        self.active = if diverges || loses_lanes {
            self.b.snapshot(remaining)
        } else {
            entered
        };
        match self.block(&repeat.body, Some(end)) {
            Some(next) => {
                self.carry(&carried, next);
                self.count_steps(repeat, steps);
                if loses_lanes || self.counter.is_some() {
                    let lanes = self.loop_lanes();
                    self.b.copy(remaining, lanes);
                }
                if diverges || loses_lanes {
                    self.b.jump_if_none(remaining, end);
                }
            }
            None => self.b.push(Step::Jump(end)),
        }
        self.b.end_loop(start, steps);
        self.b.end_region();
    }

    /// The active lanes that have a reason, and the steps, to go round a loop.
    fn loop_lanes(&mut self) -> Reg {
        let useful = self.useful();
        let Some(counter) = self.counter else {
            return useful;
        };
        let halted = self.b.snapshot(counter.halted);
        self.b.binary(Primitive::AndNot, useful, halted)
    }

    /// Sets all the cells at once: one's next value may be another's present one.
    fn carry(&mut self, cells: &[Reg], mut next: Vec<Reg>) {
        for (&cell, value) in cells.iter().zip(&mut next) {
            // The cells were made in order, so those that are written earlier sort lower.
            if *value < cell && cells.binary_search(value).is_ok() {
                *value = self.b.snapshot(*value);
            }
        }
        cells
            .iter()
            .zip(next)
            .for_each(|(&cell, value)| self.b.copy(cell, value));
    }

    fn count_steps(&mut self, repeat: &Loop, steps: u32) {
        let Some(counter) = self.counter else { return };
        self.b.kernel.loops.push(repeat.span);
        let number = self.b.int(self.b.kernel.loops.len() as u32);
        let limit = self.b.given(Origin::Parameter(Parameter::MaxSteps));
        let taken = self.b.snapshot(counter.steps);
        let left = self.b.binary(Primitive::IntSub, limit, taken);
        // Flipping the sign bits compares them as unsigned.
        let left = self.b.with_int(Primitive::IntAdd, left, 1 << 31);
        let is_spent = self.b.with_int(Primitive::IntLess, left, steps ^ 1 << 31);
        let runs_out = self.b.binary(Primitive::And, self.active, is_spent);
        let more = self.b.with_int(Primitive::IntAdd, taken, steps);
        self.b.copy_if(counter.steps, self.active, more);
        self.b.update(counter.halted, Primitive::Or, runs_out);
        let kept = self.kept();
        let is_error = self.b.binary(Primitive::And, runs_out, kept);
        self.b.copy_if(counter.overrun, is_error, number);
    }

    fn is_worth_skipping(&self, nodes: &[Node]) -> bool {
        self.spend(nodes, WORTH_SKIPPING).is_none()
    }

    /// What is left of a budget of instructions after these nodes, if anything.
    fn spend(&self, nodes: &[Node], budget: u32) -> Option<u32> {
        nodes.iter().try_fold(budget, |budget, node| match node {
            Node::Define(value) => budget.checked_sub(match self.program.instruction(*value).op {
                Op::Function(..) | Op::Derivative(..) | Op::Load(..) => 5,
                Op::Primitive(..) => 1,
                _ => 0,
            }),
            Node::Store { .. } | Node::Discard(_) => budget.checked_sub(2),
            Node::Sample(_) | Node::Loop(_) | Node::Report { .. } => None,
            Node::If(branch) => {
                let budget = self.spend(&branch.then.nodes, budget.checked_sub(2)?)?;
                self.spend(&branch.otherwise.nodes, budget)
            }
            Node::Scope(scope) => self.spend(&scope.body.nodes, budget.checked_sub(1)?),
        })
    }
}
