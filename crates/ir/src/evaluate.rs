//! Runs a program one word at a time.

use shadewright_source::Span;

use crate::{Block, Exit, Input, Label, Memory, Node, Op, Program, Value};

/// Runs programs for one invocation, reusing its memory from run to run.
///
/// It is meant for expressions of uniforms, and draws no pictures: derivatives are 0, and so is
/// everything read from a texture.
#[derive(Clone, Debug)]
pub struct Evaluator {
    max_steps: u32,
    steps_left: u32,
    discarded: bool,
    values: Vec<u32>,
    arrays: Vec<Vec<u32>>,
    /// What the last exit handed on.
    passed: Vec<u32>,
}

/// The loops of one run took more steps than they were allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopLimit {
    /// The loop that was running.
    pub span: Span,
}

/// What one run reads.
struct Job<'a> {
    program: &'a Program,
    uniforms: &'a [u32],
    inputs: &'a dyn Fn(Input) -> u32,
}

impl Job<'_> {
    fn uniform(&self, word: u32) -> u32 {
        self.uniforms.get(word as usize).copied().unwrap_or(0)
    }
}

impl Evaluator {
    /// An evaluator that lets all the loops of one run take `max_steps` steps.
    pub fn new(max_steps: u32) -> Self {
        Self {
            max_steps,
            steps_left: 0,
            discarded: false,
            values: Vec::new(),
            arrays: Vec::new(),
            passed: Vec::new(),
        }
    }

    /// One word for each of [`Program::outputs`]. Inputs and missing uniforms are 0.
    pub fn run(&mut self, program: &Program, uniforms: &[u32]) -> Result<&[u32], LoopLimit> {
        self.run_with_inputs(program, uniforms, &|_| 0)
    }

    /// As [`run`](Self::run), with the bits of each input.
    pub fn run_with_inputs(
        &mut self,
        program: &Program,
        uniforms: &[u32],
        inputs: &dyn Fn(Input) -> u32,
    ) -> Result<&[u32], LoopLimit> {
        (self.steps_left, self.discarded) = (self.max_steps, false);
        if self.values.len() < program.instructions.len() {
            self.values.resize(program.instructions.len(), 0);
        }
        if self.arrays.len() < program.arrays.len() {
            self.arrays.resize_with(program.arrays.len(), Vec::new);
        }
        for (words, array) in self.arrays.iter_mut().zip(&program.arrays) {
            words.clear();
            words.resize(array.len as usize, 0);
        }
        self.block(
            &Job {
                program,
                uniforms,
                inputs,
            },
            &program.body,
        )?;
        Ok(&self.passed)
    }

    /// Whether the last run reached a `discard`.
    pub fn discarded(&self) -> bool {
        self.discarded
    }

    /// Returns the label that the block left for, or `None` if it yielded.
    fn block(&mut self, job: &Job<'_>, block: &Block) -> Result<Option<Label>, LoopLimit> {
        for node in &block.nodes {
            if let Node::Define(value) = *node {
                self.values[value.index()] = self.compute(job, value);
            } else if let Some(label) = self.node(job, node)? {
                return Ok(Some(label));
            }
        }
        self.pass(block.exit.values());
        Ok(match block.exit {
            Exit::Leave(label, _) => Some(label),
            Exit::Yield(_) | Exit::Unreachable => None,
        })
    }

    fn node(&mut self, job: &Job<'_>, node: &Node) -> Result<Option<Label>, LoopLimit> {
        let (left, own) = match node {
            Node::Define(_) | Node::Report { .. } => return Ok(None),
            &Node::Store {
                array,
                index,
                value,
            } => {
                let words = &mut self.arrays[array.0 as usize];
                let index = (self.values[index.index()] as usize).min(words.len() - 1);
                words[index] = self.values[value.index()];
                return Ok(None);
            }
            Node::Sample(sample) => {
                sample
                    .results
                    .iter()
                    .for_each(|result| self.values[result.index()] = 0);
                return Ok(None);
            }
            Node::Discard(_) => {
                self.discarded = true;
                return Ok(None);
            }
            Node::If(branch) => {
                let holds = self.values[branch.condition.index()] != 0;
                let arm = if holds {
                    &branch.then
                } else {
                    &branch.otherwise
                };
                (self.block(job, arm)?, None)
            }
            Node::Scope(scope) => (self.block(job, &scope.body)?, Some(scope.label)),
            Node::Loop(repeat) => {
                let steps = job.program.steps_per_round(repeat);
                self.pass(&repeat.initial);
                loop {
                    self.receive(&repeat.carried);
                    if let Some(label) = self.block(job, &repeat.body)? {
                        break (Some(label), Some(repeat.label));
                    }
                    let left = self.steps_left.checked_sub(steps);
                    self.steps_left = left.ok_or(LoopLimit { span: repeat.span })?;
                }
            }
        };
        if left.is_some() && left != own {
            return Ok(left);
        }
        self.receive(node.results());
        Ok(None)
    }

    fn pass(&mut self, values: &[Value]) {
        self.passed.clear();
        self.passed
            .extend(values.iter().map(|value| self.values[value.index()]));
    }

    fn receive(&mut self, values: &[Value]) {
        for (value, &bits) in values.iter().zip(&self.passed) {
            self.values[value.index()] = bits;
        }
    }

    fn compute(&self, job: &Job<'_>, value: Value) -> u32 {
        let bits = |value: Value| self.values[value.index()];
        match job.program.instruction(value).op {
            Op::Constant(bits) => bits,
            Op::Uniform(word) => job.uniform(word),
            Op::Input(input) => (job.inputs)(input),
            Op::Primitive(primitive, operands) => primitive.evaluate(operands.map(bits)),
            Op::Function(function, operands) => function.evaluate(operands.map(bits)),
            Op::Load(Memory::Uniforms { start, len }, index) => {
                job.uniform(start + bits(index).min(len - 1))
            }
            Op::Load(Memory::Table(table), index) => {
                clamped(&job.program.tables[table.0 as usize], bits(index))
            }
            Op::Load(Memory::Array(array), index) => {
                clamped(&self.arrays[array.0 as usize], bits(index))
            }
            Op::Unwritten | Op::Derivative(..) | Op::TextureSize { .. } | Op::Bound => 0,
        }
    }
}

fn clamped(words: &[u32], index: u32) -> u32 {
    words[(index as usize).min(words.len() - 1)]
}
