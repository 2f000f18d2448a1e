//! What a variable holds: the assignments that may have set it, of which some make it a clock.

use shadewright_engines::{Operation, Term};

use super::evaluate::{Evaluator, Facts};
use super::scripts::Mention;
use super::tree::{Assignment, Expr, Node, Routine, Script};
use super::value::{Assumed, Fact, Val};
use crate::Number;

/// The most assignments to one name that are looked at in a script.
pub(super) const MOST_ASSIGNMENTS: usize = 256;
/// What a parameter for the length of a frame is called.
const DELTAS: [&str; 5] = ["dt", "delta", "deltaTime", "delta_time", "deltatime"];
/// How the names of the functions and events that run in each frame begin or end.
const EACH_FRAME: [&str; 4] = ["update", "draw", "step", "render"];
/// Those that move their first argument towards their second.
const EASINGS: [&str; 5] = ["lerp", "approach", "damp", "toward", "merge_col"];

/// An assignment of some script.
#[derive(Clone, Copy)]
pub(super) struct Write<'a> {
    pub target: Node<'a>,
    pub value: Node<'a>,
    block: usize,
}

/// An assignment that adds to what is there.
struct Step<'a> {
    amount: Node<'a>,
    is_down: bool,
    /// What the sum then goes through: `%`, `min` or `max`, with its other operand.
    limit: Option<(Operation, Node<'a>)>,
}

impl<'a> Write<'a> {
    pub fn of(script: &'a Script, assignment: &Assignment) -> Self {
        Self {
            target: script.node(assignment.target),
            value: script.node(assignment.value),
            block: assignment.block,
        }
    }

    pub fn all(script: &'a Script, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let own = script.assigned(name).iter().take(MOST_ASSIGNMENTS);
        own.map(move |it| Self::of(script, it))
    }

    fn function(self) -> usize {
        self.target.script.blocks[self.block].function
    }

    /// Whether it takes from what is there, as only something that is set elsewhere is taken from.
    pub fn is_decay(self) -> bool {
        self.step().is_some_and(|it| it.is_down)
    }

    /// Whether it always sets a number that is spelled out.
    pub fn is_start(self) -> bool {
        matches!(self.value.expr(), Expr::Number(_))
            && !self.is_conditional()
            && super::fields::is_self(self.target.base())
    }

    fn is_conditional(self) -> bool {
        let script = self.target.script;
        (script.around(self.block)).any(|it| script.blocks[it].condition.is_some())
    }

    /// Whether its value is made from what was there, by an operator or a call or two.
    pub fn reads_itself(self) -> bool {
        let is_own = |it: &Node<'a>| it.is_same_path(self.target);
        let has_own = |it: &Node<'a>| is_own(it) || it.arguments().iter().any(is_own);
        self.value.arguments().iter().any(has_own)
    }

    fn step(self) -> Option<Step<'a>> {
        let is_own = |it: Node<'a>| it.is_same_path(self.target);
        let sum = |node: Node<'a>| match (node.expr(), &node.arguments()[..]) {
            (Expr::Apply(sign @ ("+" | "-"), _), &[own, amount]) if is_own(own) => {
                Some((amount, *sign == "-"))
            }
            (Expr::Apply("+", _), &[amount, own]) if is_own(own) => Some((amount, false)),
            // As in `t = (t or 0) + dt`.
            (Expr::Apply("+", _), &[own, amount]) => match own.expr() {
                &Expr::Or(own, _) if is_own(node.with(own)) => Some((amount, false)),
                _ => None,
            },
            _ => None,
        };
        let step = |(amount, is_down), limit| Step {
            amount,
            is_down,
            limit,
        };
        if let Some(sum) = sum(self.value) {
            return Some(step(sum, None));
        }
        let operands = self.value.arguments();
        let (at, sum) = (operands.iter().enumerate()).find_map(|(at, it)| Some((at, sum(*it)?)))?;
        let (operation, other) = match (self.value.expr(), self.value.called()) {
            (Expr::Apply("%" | "fmod", _), _) | (_, "fmod") => (Operation::Mod, 1),
            (_, "min") => (Operation::Min, usize::from(at == 0)),
            (_, "max") => (Operation::Max, usize::from(at == 0)),
            (_, "clamp") if sum.1 => (Operation::Max, 1),
            (_, "clamp") => (Operation::Min, 2),
            _ => return None,
        };
        Some(step(sum, Some((operation, *operands.get(other)?))))
    }

    /// Where it settles, if it eases towards something.
    fn goal(self) -> Option<Node<'a>> {
        let name = self.value.called().to_lowercase();
        let arguments = self.value.arguments();
        let own = arguments
            .iter()
            .position(|it| it.is_same_path(self.target))?;
        let goal = arguments.get(own + 1).copied();
        goal.filter(|_| EASINGS.iter().any(|it| name.contains(it)))
    }
}

/// The assignments to a path above it, the latest first, then the function whose call decides its
/// value, and what tells the latest from any other.
fn above(node: Node<'_>) -> (Vec<Write<'_>>, Routine<'_>, usize) {
    let (script, name) = (node.script, node.name().map_or("", |it| it));
    let all = script.assigned(name);
    let above = &all[..all.partition_point(|it| it.after <= node.id)];
    let above = above.iter().rev().take(MOST_ASSIGNMENTS);
    let above = above.map(|it| Write::of(script, it));
    let above = Vec::from_iter(above.filter(|it| it.target.is_same_path(node)));
    let last = above.first().map_or(usize::MAX, |it| it.target.id);
    let routine = match *node.expr() {
        Expr::Local(local) => node.function(script.locals[local].1),
        _ => node.routine(),
    };
    (above, routine, last)
}

/// Takes a path to have that value.
pub(super) fn assume<'a>(node: Node<'a>, fact: &mut Fact<'a>) {
    let (_, routine, last) = above(node);
    Assumed::read(routine, node, last, fact);
}

impl<'a> Evaluator<'a> {
    /// A local, a global or a field.
    pub(super) fn variable(&mut self, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let (script, name) = (node.script, node.name().map_or("", |it| it));
        let (above, routine, last) = above(node);
        if let Some(fact) = assumed.value(routine, node, last) {
            return vec![fact];
        }
        let facts = (self.reaching(node, &above, assumed)).unwrap_or_else(|| match node.expr() {
            Expr::Local(_) => {
                let own = Write::all(script, name).filter(|it| it.target.is_same_path(node));
                self.written(&Vec::from_iter(own), assumed)
            }
            Expr::Global(_) => match self.language.name(self, name, node) {
                Some(val) => vec![Fact::new(val, assumed)],
                None => self.global(node, Mention::Assigned, assumed),
            },
            Expr::Name(_) => self.bare_name(node, assumed),
            _ => self.field(node, assumed),
        });
        let mut facts = super::value::trimmed(facts, assumed);
        if facts.len() > 1 {
            (facts.iter_mut()).for_each(|fact| Assumed::read(routine, node, last, fact));
        }
        facts
    }

    /// The values of a global, a macro, an enum or a function.
    pub(super) fn global(
        &mut self,
        node: Node<'a>,
        mention: Mention,
        assumed: &Assumed<'a>,
    ) -> Facts<'a> {
        let name = node.name().map_or("", |it| it);
        let (scripts, _) = self.scripts_with(name, mention, node.script);
        let all = scripts.into_iter().flat_map(|it| Write::all(it, name));
        let own = Vec::from_iter(all.filter(|it| matches!(it.target.expr(), Expr::Global(_))));
        // Scripts that each keep a shader or a picture in one global take turns with it.
        let near = Vec::from_iter(
            own.iter()
                .filter(|it| it.target.is_in(node.script))
                .copied(),
        );
        let mut facts = self.written(&near, &Assumed::default());
        if near.len() < own.len() {
            facts.iter_mut().for_each(|it| it.is_exact = false);
            if !facts
                .iter()
                .any(|it| matches!(it.val, Val::Shader(_) | Val::Picture(_)))
            {
                facts = self.written(&own, &Assumed::default());
            }
        }
        (facts.iter_mut()).for_each(|it| it.assumed = assumed.clone());
        facts
    }

    /// The values from the assignments above it in its own function, if one of them always runs.
    fn reaching(
        &mut self,
        node: Node<'a>,
        above: &[Write<'a>],
        assumed: &Assumed<'a>,
    ) -> Option<Facts<'a>> {
        let own = above
            .iter()
            .filter(|it| it.function() == node.routine().index);
        let is_local = matches!(node.expr(), Expr::Local(_));
        let starts = |it: &&Write<'a>| {
            let is_default = matches!(it.value.expr(), Expr::Or(..) | Expr::Default(..));
            node.is_within(it.block) && !it.reads_itself() && (is_local || !is_default)
        };
        let start = own.clone().find(starts)?.target;
        let (mut all, mut count) = (Vec::new(), 0);
        for write in own {
            let (ways, is_sure) = self.ways_into(write.value, Some(node), assumed);
            let mut inner = node
                .script
                .around(write.block)
                .take_while(|&it| !start.is_within(it));
            let is_repeated = inner.any(|it| node.script.blocks[it].is_loop);
            count += usize::from(!ways.is_empty());
            for way in ways {
                match is_repeated && write.reads_itself() {
                    true => all.push(Fact::new(Val::Unknown, &way)),
                    false => all.extend(self.assigned(*write, write.value, &way)),
                }
            }
            if is_sure || node.is_within(write.block) {
                break;
            }
        }
        Some(chosen(all, count))
    }

    fn assigned(&mut self, write: Write<'a>, value: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let is_parameter = matches!(value.expr(), Expr::Parameter(..));
        if is_parameter
            && write
                .target
                .name()
                .is_some_and(|it| DELTAS.contains(&&**it))
        {
            return vec![Fact::new(Term::Delta.into(), assumed)];
        }
        // A script's own text is the same for every caller.
        let is_fixed = write.block == 0 && value.block() == 0 && !self.language.traits().has_events;
        let own = if is_fixed {
            &Assumed::default()
        } else {
            assumed
        };
        let mut facts = self.once(value, own, |this| this.values(value, own));
        for fact in facts.iter_mut().filter(|_| is_fixed) {
            fact.assumed = assumed.clone();
        }
        for fact in facts.iter_mut().filter(|_| !is_parameter) {
            fact.source = fact.source.or(Some(write.target));
        }
        facts
    }

    /// The values that these give a variable, whenever each may run.
    pub(super) fn written(&mut self, writes: &[Write<'a>], assumed: &Assumed<'a>) -> Facts<'a> {
        let (mut all, mut steps, mut count) = (Vec::new(), Vec::new(), 0);
        if writes.len() >= MOST_ASSIGNMENTS {
            return vec![Fact::new(Val::Unknown, assumed)];
        }
        for (at, &write) in writes.iter().enumerate() {
            // What a script's own text sets twice has only its last value for a function.
            let replaces = |later: &Write<'a>| {
                later.block == 0
                    && later.target.is_same_path(write.target)
                    && later.step().is_none()
            };
            let is_event = self.language.traits().has_events;
            if write.block == 0 && !is_event && writes[at + 1..].iter().any(replaces) {
                continue;
            }
            if let Some(step) = write.step() {
                steps.push((write, step));
                continue;
            }
            let ways = match write.target.expr() {
                Expr::Local(local) if write.target.script.locals[*local].1 == write.function() => {
                    // Whatever reads it is within the conditions that its declaration is.
                    self.ways_into(write.value, Some(writes[0].target), assumed)
                        .0
                }
                _ => vec![assumed.clone()],
            };
            count += usize::from(!ways.is_empty());
            for way in ways {
                let value = write.goal().unwrap_or(write.value);
                // One that is hard to follow, as from a saved game, must not hide a plain one.
                all.extend(match writes.len() {
                    1 => self.assigned(write, value, &way),
                    _ => self.sparing(|this| this.assigned(write, value, &way)),
                });
            }
        }
        let mut all = chosen(all, count);
        if !steps.is_empty() {
            self.add_steps(&mut all, &steps, assumed);
        }
        all
    }

    /// Whether its conditions are states that last, as not being paused is, and no key or hit.
    fn keeps_running(&mut self, write: Write<'a>, assumed: &Assumed<'a>) -> bool {
        let script = write.target.script;
        let blocks = script.around(write.block);
        let mut open = Vec::from_iter(blocks.filter_map(|it| script.blocks[it].condition));
        while let Some((condition, wanted)) = open.pop() {
            let node = script.node(condition);
            let is_false =
                |it: Node<'_>| matches!(it.expr(), Expr::Number(0.0) | Expr::Truth(false));
            match (node.expr(), &node.arguments()[..]) {
                (Expr::Apply("not", _), [inner]) => open.push((inner.id, !wanted)),
                (Expr::Apply("==", _), &[inner, other]) if is_false(other) => {
                    open.push((inner.id, !wanted))
                }
                _ if !wanted => {}
                (&Expr::And(first, second), _) => open.extend([(first, true), (second, true)]),
                _ => {
                    let read = |this: &mut Self| this.sparing(|this| this.values(node, assumed));
                    let facts = self.once(node, assumed, read);
                    if !facts.iter().any(|it| self.truth(&it.val) == Some(true)) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// A variable with one start that only moves one way in each frame follows the clock.
    fn add_steps(
        &mut self,
        all: &mut Facts<'a>,
        steps: &[(Write<'a>, Step<'a>)],
        assumed: &Assumed<'a>,
    ) {
        let starts = Vec::from_iter(all.iter().filter(|it| it.val != Val::Nil));
        let is_set_again = starts.iter().any(|it| it.val != starts[0].val);
        let start = starts
            .first()
            .map_or(Number::Known(0.0), |it| it.val.number());
        let resets = starts.len() > 1;
        all.iter_mut().for_each(|it| it.is_exact = false);
        let (write, step) = &steps[0];
        let value = |this: &mut Self, node| {
            let facts = this.once(write.target, assumed, |this| this.values(node, assumed));
            let best = facts.iter().rev().max_by_key(|it| it.val.interest());
            best.map_or(Number::Unknown, |it| it.val.number())
        };
        let of = |operation, a, b| Number::of(operation, vec![a, b]);
        let amount = value(self, step.amount);
        let (script, name) = (write.target.script, write.target.name());
        let limit = name.and_then(|it| script.limits.get(it)?.first());
        let limit = match (step.limit, limit) {
            (Some((operation, limit)), _) => Some((operation, value(self, limit))),
            (None, Some(&limit)) => {
                let wraps = resets || steps.iter().any(|it| it.1.is_down != step.is_down);
                let operation = match step.is_down {
                    true => Operation::Max,
                    false if wraps => Operation::Mod,
                    false => Operation::Min,
                };
                Some((operation, value(self, script.node(limit))))
            }
            (None, None) => None,
        };
        let name = script.functions[write.function()].name.to_lowercase();
        let is_each_frame = EACH_FRAME
            .iter()
            .any(|it| name.starts_with(it) || name.ends_with(it));
        let is_one_way = steps.iter().all(|it| it.1.is_down == step.is_down);
        let frames = Number::Known(self.language.traits().frame_rate);
        let moved = match () {
            _ if amount.follows(&Term::Delta) => amount.over_time(),
            _ if is_each_frame
                && (limit.is_some()
                    || !write.is_conditional()
                    || is_one_way && self.keeps_running(*write, assumed)) =>
            {
                of(
                    Operation::Multiply,
                    of(Operation::Multiply, amount, frames),
                    Number::Input(Term::Time),
                )
            }
            // A key or a hit moves it once.
            _ => amount,
        };
        let operation = [Operation::Add, Operation::Subtract][usize::from(step.is_down)];
        let floor = limit
            .as_ref()
            .and_then(|it| it.1.known())
            .filter(|_| step.is_down);
        let is_spent = floor
            .zip(start.known())
            .is_some_and(|(floor, start)| start <= floor);
        let moved = of(operation, start, moved);
        let val = match limit {
            _ if is_set_again || is_spent => return,
            // As of an angle that wraps at something unknown.
            Some((operation, limit)) => Val::Number(of(operation, moved, limit)),
            None => moved.into(),
        };
        all.push(Fact {
            source: Some(write.target),
            is_exact: false,
            ..Fact::new(val, assumed)
        });
        // The start is no value of its own beside a clock.
        if all
            .last()
            .is_some_and(|it| it.val.number().follows(&Term::Time))
        {
            all.drain(..all.len() - 1);
        }
    }
}

/// Values that differ, from several assignments, are each only a choice.
fn chosen(mut all: Facts<'_>, assignments: usize) -> Facts<'_> {
    let set = Vec::from_iter(all.iter().filter(|it| it.val != Val::Nil));
    if assignments > 1 && set.iter().any(|it| it.val != set[0].val) {
        all.iter_mut().for_each(|it| it.is_exact = false);
    }
    all
}
