//! Removes whatever cannot reach an output.
//!
//! Loops stay even when nothing reads their results, since one that never ends is an error.

use crate::{ArrayId, Block, Exit, Label, Memory, Node, Op, Program, TableId, Value};

/// Gives the number of nodes that are left.
pub(super) fn sweep(program: &mut Program) -> usize {
    let mut graph = Graph {
        program,
        first_need: vec![NONE; program.instructions.len() + program.arrays.len()],
        needs: Vec::new(),
        roots: program
            .body
            .exit
            .values()
            .iter()
            .map(|value| value.index())
            .collect(),
        branches: Vec::new(),
        targets: Vec::new(),
    };
    graph.block(&program.body, &[], None);
    let (live, branches) = (graph.live(), graph.branches);

    let mut body = std::mem::take(&mut program.body);
    let mut sweeper = Sweeper {
        arrays: Renumbering::new(program.arrays.len()),
        tables: Renumbering::new(program.tables.len()),
        program,
        live,
        branches: branches.into_iter(),
        targets: Vec::new(),
        kept: 0,
    };
    sweeper.nodes(&mut body.nodes);
    let Sweeper {
        arrays,
        tables,
        kept,
        ..
    } = sweeper;
    program.body = body;
    program.arrays = arrays.kept.iter().map(|&old| program.arrays[old]).collect();
    program.tables = tables
        .kept
        .iter()
        .map(|&old| std::mem::take(&mut program.tables[old]))
        .collect();
    kept
}

/// A value, an array or an `If`, numbered in that order.
type Item = usize;

/// The end of a list of needs.
const NONE: u32 = u32::MAX;

/// What each item needs if it is live, besides an instruction's operands.
struct Graph<'a> {
    program: &'a Program,
    /// By item: the head of its list in `needs`.
    first_need: Vec<u32>,
    /// An item that is needed, and the next entry of the same list.
    needs: Vec<(u32, u32)>,
    roots: Vec<Item>,
    /// The item of each `If`, in the order of the text.
    branches: Vec<Item>,
    targets: Vec<(Label, &'a [Value])>,
}

fn array_item(program: &Program, array: ArrayId) -> Item {
    program.instructions.len() + array.0 as usize
}

impl<'a> Graph<'a> {
    fn need(&mut self, user: Item, used: Item) {
        let next = std::mem::replace(&mut self.first_need[user], self.needs.len() as u32);
        self.needs.push((used as u32, next));
    }

    fn hand(&mut self, receivers: &[Value], values: &[Value]) {
        receivers
            .iter()
            .zip(values)
            .for_each(|(receiver, value)| self.need(receiver.index(), value.index()));
    }

    /// `within` is the innermost `If` around the block.
    fn block(&mut self, block: &'a Block, receivers: &[Value], within: Option<Item>) {
        block.nodes.iter().for_each(|node| self.node(node, within));
        match &block.exit {
            Exit::Yield(values) => self.hand(receivers, values),
            Exit::Leave(label, values) => {
                self.hand(results_of(&self.targets, *label), values);
                self.roots.extend(within);
            }
            Exit::Unreachable => {}
        }
    }

    fn node(&mut self, node: &'a Node, within: Option<Item>) {
        match node {
            Node::Define(value) => {
                if let Op::Load(Memory::Array(array), _) = self.program.instruction(*value).op {
                    self.need(value.index(), array_item(self.program, array));
                }
            }
            Node::Store {
                array,
                index,
                value,
            } => {
                for used in [index.index(), value.index()].into_iter().chain(within) {
                    self.need(array_item(self.program, *array), used);
                }
            }
            Node::Sample(sample) => {
                for result in sample.results {
                    sample
                        .operands()
                        .for_each(|operand| self.need(result.index(), operand.index()));
                }
            }
            Node::Discard(_) => self.roots.extend(within),
            Node::Report { when, word } => {
                self.roots.extend(within);
                self.roots.extend([when.index(), word.index()]);
            }
            Node::If(branch) => {
                let item = self.first_need.len();
                self.first_need.push(NONE);
                self.branches.push(item);
                within
                    .into_iter()
                    .chain([branch.condition.index()])
                    .for_each(|used| self.need(item, used));
                branch
                    .results
                    .iter()
                    .for_each(|result| self.need(result.index(), item));
                node.blocks()
                    .for_each(|arm| self.block(arm, &branch.results, Some(item)));
            }
            Node::Scope(scope) => {
                self.targets.push((scope.label, &scope.results));
                self.block(&scope.body, &scope.results, within);
                self.targets.pop();
            }
            Node::Loop(repeat) => {
                self.roots.extend(within);
                self.hand(&repeat.carried, &repeat.initial);
                self.targets.push((repeat.label, &repeat.results));
                self.block(&repeat.body, &repeat.carried, within);
                self.targets.pop();
            }
        }
    }

    /// By item: whether a root needs it.
    fn live(&mut self) -> Vec<bool> {
        let mut live = vec![false; self.first_need.len()];
        while let Some(item) = self.roots.pop() {
            if std::mem::replace(&mut live[item], true) {
                continue;
            }
            if let Some(instruction) = self.program.instructions.get(item) {
                self.roots.extend(
                    instruction
                        .op
                        .operands()
                        .iter()
                        .map(|operand| operand.index()),
                );
            }
            let mut entry = self.first_need[item];
            while let Some(&(used, next)) = self.needs.get(entry as usize) {
                self.roots.push(used as usize);
                entry = next;
            }
        }
        live
    }
}

fn results_of<T: Copy>(targets: &[(Label, T)], label: Label) -> T {
    targets
        .iter()
        .rfind(|target| target.0 == label)
        .expect("labels enclose their leaves")
        .1
}

/// New numbers for the arrays or tables that are still used.
struct Renumbering {
    new: Vec<Option<u32>>,
    kept: Vec<usize>,
}

impl Renumbering {
    fn new(count: usize) -> Self {
        Self {
            new: vec![None; count],
            kept: Vec::new(),
        }
    }

    fn renumber(&mut self, number: &mut u32) {
        let old = *number as usize;
        *number = *self.new[old].get_or_insert_with(|| {
            self.kept.push(old);
            self.kept.len() as u32 - 1
        });
    }
}

struct Sweeper<'a> {
    program: &'a mut Program,
    live: Vec<bool>,
    branches: std::vec::IntoIter<Item>,
    /// The enclosing scopes and loops, with the results that they had.
    targets: Vec<(Label, Vec<Value>)>,
    arrays: Renumbering,
    tables: Renumbering,
    kept: usize,
}

impl Sweeper<'_> {
    fn nodes(&mut self, nodes: &mut Vec<Node>) {
        nodes.retain_mut(|node| self.node(node));
        self.kept += nodes.len();
    }

    fn block(&mut self, block: &mut Block, receivers: &[Value]) {
        self.nodes(&mut block.nodes);
        match &mut block.exit {
            Exit::Yield(values) => self.trim(values, receivers),
            Exit::Leave(label, values) => {
                let target = self.targets.iter().rfind(|target| target.0 == *label);
                self.trim(values, &target.expect("labels enclose their leaves").1);
            }
            Exit::Unreachable => {}
        }
    }

    /// Keeps the values whose receivers are live.
    fn trim(&self, values: &mut Vec<Value>, receivers: &[Value]) {
        let mut receivers = receivers.iter();
        values.retain(|_| {
            receivers
                .next()
                .is_some_and(|receiver| self.live[receiver.index()])
        });
    }

    fn keep_live(&self, values: &mut Vec<Value>) {
        values.retain(|value| self.live[value.index()]);
    }

    /// Sweeps inside a node, and tells whether to keep it.
    fn node(&mut self, node: &mut Node) -> bool {
        match node {
            Node::Define(value) => {
                let is_live = self.live[value.index()];
                match &mut self.program.instructions[value.index()].op {
                    Op::Load(Memory::Array(ArrayId(number)), _) if is_live => {
                        self.arrays.renumber(number)
                    }
                    Op::Load(Memory::Table(TableId(number)), _) if is_live => {
                        self.tables.renumber(number)
                    }
                    _ => {}
                }
                is_live
            }
            Node::Store { array, .. } => {
                let is_live = self.live[array_item(self.program, *array)];
                if is_live {
                    self.arrays.renumber(&mut array.0);
                }
                is_live
            }
            Node::Sample(sample) => sample
                .results
                .iter()
                .any(|result| self.live[result.index()]),
            Node::Discard(_) | Node::Report { .. } => true,
            Node::If(branch) => {
                let item = self.branches.next().expect("each branch was numbered");
                self.block(&mut branch.then, &branch.results);
                self.block(&mut branch.otherwise, &branch.results);
                self.keep_live(&mut branch.results);
                self.live[item]
            }
            Node::Scope(scope) => {
                self.targets.push((scope.label, scope.results.clone()));
                self.block(&mut scope.body, &scope.results);
                self.targets.pop();
                self.keep_live(&mut scope.results);
                true
            }
            Node::Loop(repeat) => {
                self.targets.push((repeat.label, repeat.results.clone()));
                self.block(&mut repeat.body, &repeat.carried);
                self.targets.pop();
                self.trim(&mut repeat.initial, &repeat.carried);
                self.keep_live(&mut repeat.carried);
                self.keep_live(&mut repeat.results);
                true
            }
        }
    }
}
