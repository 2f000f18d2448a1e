//! Branches, loops and the limit on iterations.
//!
//! WGSL and GLSL can only break out of the innermost loop. A scope is a loop that runs once, and leaving
//! from deeper sets a flag that each loop on the way out tests.

use shadewright_ir::{Block, Exit, Label, Loop, Node, Value};
use shadewright_math::Kind;

use crate::writer::{Name, Syntax, Writer};

/// A scope or a loop that is being written.
pub struct Construct<'a> {
    label: Label,
    results: &'a [Value],
    /// Holds while control is on its way out to this one.
    is_leaving: Name,
    /// The flags of the outer constructs that are left from within it.
    passing: Vec<Name>,
}

impl<'a, S: Syntax> Writer<'a, S> {
    /// Writes the whole program, and gives the values of its outputs.
    pub fn body(&mut self) -> &'a [Value] {
        for (index, array) in self.program.arrays.iter().enumerate() {
            self.line(S::array(&format!("array{index}"), array.len));
        }
        self.line(S::variable("is_discarded", Kind::Bool, false));
        let body = &self.program.body;
        body.nodes.iter().for_each(|node| self.node(node));
        body.exit.values()
    }

    fn node(&mut self, node: &'a Node) {
        match node {
            Node::Define(value) => self.define(*value),
            &Node::Store {
                array,
                index,
                value,
            } => {
                let word = self.array_word(array, index.into());
                let value = S::to_word(self.kind(value), value.into());
                self.line(format!("{word} = {value};"));
            }
            Node::Sample(sample) => S::sample(self, sample),
            Node::Discard(_) => self.discard(),
            Node::Report { .. } => {}
            Node::If(branch) => {
                let results = self.declare(&branch.results);
                self.open(format_args!("if ({})", Name::from(branch.condition)));
                self.block(&branch.then, &results);
                self.close();
                self.open("else");
                self.block(&branch.otherwise, &results);
                self.close();
            }
            Node::Scope(scope) => {
                let results = self.declare(&scope.results);
                self.enter(scope.label, &scope.results);
                self.block(&scope.body, &results);
                self.line("break;");
                self.close();
                self.pass_outwards();
            }
            Node::Loop(repeat) => self.repeat(repeat),
        }
    }

    /// `yields_to` are the variables that take what the block yields.
    fn block(&mut self, block: &'a Block, yields_to: &[Name]) {
        block.nodes.iter().for_each(|node| self.node(node));
        match &block.exit {
            Exit::Yield(values) => self.assign(yields_to.iter().copied(), values),
            Exit::Leave(label, values) => self.leave(*label, values),
            Exit::Unreachable => {}
        }
    }

    fn declare(&mut self, values: &[Value]) -> Vec<Name> {
        let declare = |&value: &Value| {
            let (name, kind) = (Name::from(value), self.kind(value));
            let zero = S::literal(self, kind, 0);
            self.line(S::variable(name, kind, zero));
            name
        };
        values.iter().map(declare).collect()
    }

    fn assign(&mut self, variables: impl Iterator<Item = Name>, values: &[Value]) {
        for (variable, &value) in variables.zip(values) {
            self.line(format!("{variable} = {};", Name::from(value)));
        }
    }

    fn enter(&mut self, label: Label, results: &'a [Value]) {
        let is_leaving = self.fresh_name(Kind::Bool);
        self.line(S::variable(is_leaving, Kind::Bool, false));
        self.open(S::FOREVER);
        self.enclosing.push(Construct {
            label,
            results,
            is_leaving,
            passing: Vec::new(),
        });
    }

    fn leave(&mut self, label: Label, values: &[Value]) {
        let position = self.enclosing.iter().rposition(|each| each.label == label);
        let position = position.expect("a valid program leaves only what encloses it");
        let (results, flag) = {
            let target = &self.enclosing[position];
            (target.results, target.is_leaving)
        };
        self.assign(results.iter().map(|&result| result.into()), values);
        if position + 1 < self.enclosing.len() {
            self.line(format!("{flag} = true;"));
        }
        for crossed in &mut self.enclosing[position + 1..] {
            if !crossed.passing.contains(&flag) {
                crossed.passing.push(flag);
            }
        }
        self.line("break;");
    }

    /// Ends the innermost construct, and goes on leaving if control is bound further out.
    fn pass_outwards(&mut self) {
        let ended = self.enclosing.pop();
        for flag in ended.into_iter().flat_map(|ended| ended.passing) {
            self.line(format!("if ({flag}) {{ break; }}"));
        }
    }

    fn repeat(&mut self, repeat: &'a Loop) {
        self.loops += 1;
        let number = self.loops;
        self.declare(&repeat.results);
        // The body reads copies, so that one carried value can become another.
        let mut next = Vec::new();
        for &initial in &repeat.initial {
            let kind = self.kind(initial);
            let variable = self.fresh_name(kind);
            self.line(S::variable(variable, kind, Name::from(initial)));
            next.push(variable);
        }
        self.enter(repeat.label, &repeat.results);
        for (&carried, variable) in repeat.carried.iter().zip(&next) {
            self.line(S::constant(carried.into(), self.kind(carried), variable));
        }
        self.block(&repeat.body, &next);
        match repeat.body.exit {
            Exit::Yield(_) if self.counts_steps => {
                let steps = self.program.steps_per_round(repeat);
                self.line(format!("steps_left -= {steps};"));
                self.line("if (steps_left < 0) { break; }");
            }
            Exit::Unreachable => self.line("break;"),
            _ => {}
        }
        self.close();
        if self.counts_steps {
            self.line(format!(
                "if ((steps_left < 0) && (overrun == 0) && !is_discarded) {{ overrun = {number}; }}"
            ));
        }
        self.pass_outwards();
    }

    /// Whether `discard` keeps a fragment running depends on the driver, so it waits until
    /// the end if neighbours need its values or it may have an overrun to report.
    fn discard(&mut self) {
        self.line("is_discarded = true;");
        match (self.needs_neighbours, self.counts_steps) {
            (true, _) => {}
            (false, true) => self.line("steps_left = 0;"),
            (false, false) => self.line("if (is_discarded) { discard; }"),
        }
    }
}
