//! Branches, scopes and loops, whose results are the slots written inside them.

use rustc_hash::FxHashMap;
use shadewright_source::Span;

use super::slots::Changes;
use super::{Builder, LaneSet, Slot};
use crate::{Block, Exit, If, Label, Loop, Node, Op, Scope, Value};

/// A block that is being written.
pub(super) struct Construct {
    label: Label,
    first_node: usize,
    outer_ending: Option<Exit>,
    outer_lane_set: LaneSet,
    /// The slots at each way out to the code after it, in the order of the text.
    edges: Vec<Changes>,
    /// Whether some lanes leave it for a construct further out.
    loses_lanes: bool,
}

/// A finished arm of an `If`.
pub(crate) struct Arm {
    block: Block,
    edge: Option<Changes>,
}

/// A loop that is being written.
pub(crate) struct OpenLoop {
    pub label: Label,
    slots: Vec<Slot>,
    carried: Vec<Value>,
    initial: Vec<Value>,
}

/// The results of a construct, and what each of its edges hands on.
struct Merged {
    results: Vec<Value>,
    handed: std::vec::IntoIter<Vec<Value>>,
    is_reached: bool,
}

impl Builder {
    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Opens either arm of an `If`.
    pub fn begin_arm(&mut self) {
        self.begin_scope();
        self.lane_set = self.next_serial();
    }

    pub fn end_arm(&mut self) -> Arm {
        self.fall_out();
        let (block, mut edges) = self.close();
        Arm {
            block,
            edge: edges.pop(),
        }
    }

    pub fn end_if(&mut self, condition: Value, then: Arm, otherwise: Arm) {
        let edges: Vec<_> = then.edge.into_iter().chain(otherwise.edge).collect();
        let mut merged = self.merge(&edges);
        let mut arms = [then.block, otherwise.block];
        for arm in &mut arms {
            merged.give_yield(arm);
        }
        let does_nothing = |arm: &Block| {
            arm.nodes.is_empty() && matches!(&arm.exit, Exit::Yield(values) if values.is_empty())
        };
        if !arms.iter().all(does_nothing) {
            let [then, otherwise] = arms;
            let results = merged.results;
            self.push_construct(
                Node::If(Box::new(If {
                    condition,
                    then,
                    otherwise,
                    results,
                })),
                merged.is_reached,
            );
        }
    }

    /// Leaves a scope or loop if the condition holds.
    pub fn leave_if(&mut self, condition: Value, label: Label) {
        match self.bits(condition) {
            Some(0) => {}
            Some(_) => self.leave(label),
            None => {
                self.begin_arm();
                self.leave(label);
                let then = self.end_arm();
                self.end_if(condition, then, Arm::empty());
            }
        }
    }

    pub fn begin_scope(&mut self) -> Label {
        let label = Label(self.next_serial());
        let unreachable = (!self.is_reachable()).then_some(Exit::Unreachable);
        self.slots.checkpoint();
        self.open.push(Construct {
            label,
            first_node: self.nodes.len(),
            outer_ending: std::mem::replace(&mut self.ending, unreachable),
            outer_lane_set: self.lane_set,
            edges: Vec::new(),
            loses_lanes: false,
        });
        label
    }

    /// A scope that nothing leaves early makes no node: its code joins the block around it.
    pub fn end_scope(&mut self) {
        let label = self.innermost().label;
        if matches!(self.ending, Some(Exit::Leave(left, _)) if left == label) {
            self.ending = None;
        } else {
            self.fall_out();
        }
        if self.innermost().edges.len() == usize::from(self.is_reachable()) {
            let ending = self.ending.take();
            for (slot, value) in self.pop().into_iter().flatten() {
                self.slots.set(slot, value);
            }
            self.ending = self.ending.take().or(ending);
            return;
        }
        let (mut body, edges) = self.close();
        let mut merged = self.merge(&edges);
        self.work += merged.give_leaves(&mut body, label);
        merged.give_yield(&mut body);
        let results = merged.results;
        self.push_construct(
            Node::Scope(Box::new(Scope {
                label,
                body,
                results,
            })),
            merged.is_reached,
        );
    }

    /// Opens a loop. Of the slots there are now, its body may write only these.
    pub fn begin_loop(&mut self, slots: Vec<Slot>) -> OpenLoop {
        let initial: Vec<_> = slots.iter().map(|&slot| self.slots.get(slot)).collect();
        let carried: Vec<_> = initial
            .iter()
            .map(|&value| self.new_value(Op::Bound, self.kind(value)))
            .collect();
        let label = self.begin_scope();
        self.lane_set = self.next_serial();
        self.set_visible(&carried, true);
        for (&slot, &value) in slots.iter().zip(&carried) {
            self.slots.set(slot, value);
        }
        OpenLoop {
            label,
            slots,
            carried,
            initial,
        }
    }

    pub fn end_loop(&mut self, open: OpenLoop, span: Span) {
        let OpenLoop {
            label,
            slots,
            carried,
            initial,
        } = open;
        let next = slots.iter().map(|&slot| self.slots.get(slot)).collect();
        self.ending.get_or_insert(Exit::Yield(next));
        self.set_visible(&carried, false);
        let (mut body, edges) = self.close();
        let mut merged = self.merge(&edges);
        self.work += merged.give_leaves(&mut body, label);
        let results = merged.results;
        // An endless loop is ended by the limit on iterations, so the code after it stays.
        self.push(Node::Loop(Box::new(Loop {
            label,
            carried,
            initial,
            body,
            results,
            span,
        })));
    }

    /// Ends the open block by leaving a scope or loop.
    pub fn leave(&mut self, label: Label) {
        if !self.is_reachable() {
            return;
        }
        let depth = self.open.iter().rposition(|open| open.label == label);
        let depth = depth.expect("labels enclose their leaves");
        self.add_edge(depth);
        self.open[depth + 1..]
            .iter_mut()
            .for_each(|crossed| crossed.loses_lanes = true);
        self.ending = Some(Exit::Leave(label, Vec::new()));
    }

    /// Ends the open block, which control is known never to get past.
    pub fn unreachable(&mut self) {
        self.ending.get_or_insert(Exit::Unreachable);
    }

    fn innermost(&self) -> &Construct {
        self.open.last().expect("a block is open")
    }

    fn fall_out(&mut self) {
        if self.is_reachable() {
            self.add_edge(self.depth() - 1);
        }
    }

    fn add_edge(&mut self, depth: usize) {
        let changes = self.slots.changes(depth);
        self.work += changes.len();
        self.open[depth].edges.push(changes);
    }

    /// Goes back to the enclosing block and its slots, and gives the edges.
    fn pop(&mut self) -> Vec<Changes> {
        let construct = self.open.pop().expect("a block is open");
        self.slots.roll_back();
        self.ending = construct.outer_ending;
        self.lane_set = if construct.loses_lanes {
            self.next_serial()
        } else {
            construct.outer_lane_set
        };
        construct.edges
    }

    fn close(&mut self) -> (Block, Vec<Changes>) {
        let nodes = self.nodes.split_off(self.innermost().first_node);
        for node in &nodes {
            self.set_visible(node.results(), false);
        }
        let exit = self.ending.take().unwrap_or_default();
        (Block { nodes, exit }, self.pop())
    }

    fn push_construct(&mut self, node: Node, is_passed: bool) {
        self.push(node);
        if !is_passed {
            self.unreachable();
        }
    }

    /// Gives each slot that an edge changed a result, unless all edges agree on a visible value.
    fn merge(&mut self, edges: &[Changes]) -> Merged {
        let mut slots: Vec<_> = edges.iter().flatten().map(|&(slot, _)| slot).collect();
        slots.sort_unstable();
        slots.dedup();
        self.work += slots.len() * edges.len();
        if self.is_overworked() {
            slots.clear();
        }
        let mut remaining: Vec<_> = edges.iter().map(|edge| edge.iter().peekable()).collect();
        let mut handed = vec![Vec::new(); edges.len()];
        let mut results = Vec::new();
        let mut known = FxHashMap::<Vec<Value>, Value>::default();
        for slot in slots {
            let before = self.slots.get(slot);
            let incoming: Vec<_> = remaining
                .iter_mut()
                .map(|edge| {
                    edge.next_if(|change| change.0 == slot)
                        .map_or(before, |change| change.1)
                })
                .collect();
            let first = incoming[0];
            let value =
                if self.visible[first.index()] && incoming.iter().all(|&other| other == first) {
                    first
                } else {
                    *known.entry(incoming).or_insert_with_key(|incoming| {
                        handed
                            .iter_mut()
                            .zip(incoming)
                            .for_each(|(values, &value)| values.push(value));
                        let result = self.new_value(Op::Bound, self.kind(first));
                        results.push(result);
                        result
                    })
                };
            self.slots.set(slot, value);
        }
        Merged {
            results,
            handed: handed.into_iter(),
            is_reached: !edges.is_empty(),
        }
    }
}

impl Arm {
    pub fn empty() -> Self {
        Self {
            block: Block::default(),
            edge: Some(Changes::new()),
        }
    }
}

impl Merged {
    fn next_edge(&mut self) -> Vec<Value> {
        self.handed.next().expect("each way out has an edge")
    }

    fn give_yield(&mut self, block: &mut Block) {
        if let Exit::Yield(values) = &mut block.exit {
            *values = self.next_edge();
        }
    }

    /// Fills in each `Leave` of that label, and tells how many nodes it looked at.
    fn give_leaves(&mut self, block: &mut Block, label: Label) -> usize {
        let inner = block.nodes.iter_mut().flat_map(Node::blocks_mut);
        let count: usize = inner.map(|inner| self.give_leaves(inner, label)).sum();
        if let Exit::Leave(left, values) = &mut block.exit
            && *left == label
        {
            *values = self.next_edge();
        }
        count + block.nodes.len()
    }
}
