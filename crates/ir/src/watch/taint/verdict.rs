//! The words in which a stage reports its hazards: how they are written, and read back.

use shadewright_glsl::Stage;
use shadewright_math::{Kind, Primitive, TRUE};

use super::{STEERED, TaintTracker, UNWRITTEN};
use crate::watch::edit::Editor;
use crate::watch::{DrawFacts, HazardHit, InvocationId, Verdict};
use crate::{Input, Node, Op, Output, Value};

/// A hit starts with its hazard's index, above this many bits that count its operands.
const COUNT_BITS: u32 = 3;
const VERTEX_END: u32 = u32::MAX;
const FRAGMENT_END: u32 = u32::MAX - 1;
const HAS_NAN: u32 = 1;
const HAS_INFINITY: u32 = 2;

pub(super) fn report_sighting(e: &mut Editor, hazard: usize, operands: &[Value]) {
    let head = e.int((hazard as u32) << COUNT_BITS | operands.len() as u32);
    report(e, &[&[head], operands].concat());
}

fn report(e: &mut Editor, words: &[Value]) {
    let when = e.source(Op::Constant(TRUE), Kind::Bool);
    let reports = words.iter().map(|&word| Node::Report { when, word });
    e.nodes.extend(reports);
}

impl TaintTracker<'_> {
    /// Ends the stage by reporting what is wrong with its outputs, if anything is.
    pub(super) fn report_verdict(&mut self, values: &[Value], stage: Stage, draw_facts: u32) {
        let (zero, steered) = (self.e.int(0), self.e.int(STEERED));
        let mut wrong = [self.e.load(self.memory, steered, Kind::Int), zero, zero];
        for (output, &value) in self.e.program.outputs.clone().into_iter().zip(values) {
            let mut own = self.faults_of(output, value);
            if matches!(output, Output::Colour { channel: 3, .. }) {
                let word = Op::Uniform(draw_facts + DrawFacts::ALPHA_COUNTS);
                let counts = self.e.source(word, Kind::Int);
                own = own.map(|word| self.e.binary(Primitive::IntMul, word, counts));
            }
            wrong = [0, 1, 2].map(|at| self.e.binary(Primitive::BitOr, wrong[at], own[at]));
        }
        let e = &mut self.e;
        wrong[0] = e.with_int(Primitive::BitAnd, wrong[0], !UNWRITTEN);
        let any = (wrong.into_iter()).fold(zero, |any, word| e.binary(Primitive::BitOr, any, word));
        let is_fine = e.binary(Primitive::IntEqual, any, zero);
        let is_wrong = e.unary(Primitive::Not, is_fine);
        let invocation = match stage {
            Stage::Vertex => {
                let index = e.source(Op::Input(Input::VertexId), Kind::Int);
                [e.int(VERTEX_END), index, zero]
            }
            Stage::Fragment => {
                let [x, y] =
                    [0, 1].map(|axis| e.source(Op::Input(Input::FragCoord(axis)), Kind::Float));
                [e.int(FRAGMENT_END), x, y]
            }
        };
        e.when(is_wrong, |e| report(e, &[invocation, wrong].concat()));
    }

    /// An output's shadow, its bit if it is unwritten, and whether it is NaN or infinite.
    fn faults_of(&mut self, output: Output, value: Value) -> [Value; 3] {
        let (shadow, zero) = (self.shadow_or_zero(value), self.e.int(0));
        let e = &mut self.e;
        let bit = match output {
            Output::Colour { target, channel } => 1 << (4 * target + channel),
            Output::Position(axis) => 1 << axis,
            _ => 0,
        };
        let is_unwritten = e.with_int(Primitive::UintShiftRight, shadow, UNWRITTEN.ilog2());
        let unwritten = e.with_int(Primitive::IntMul, is_unwritten, bit);
        if e.kind(value) != Kind::Float {
            return [shadow, unwritten, zero];
        }
        let size = e.unary(Primitive::Abs, value);
        let is_nan = e.binary(Primitive::NotEqual, size, size);
        let is_infinite = e.with_float(Primitive::Equal, size, f32::INFINITY);
        let (nan, infinity) = (e.int(HAS_NAN), e.int(HAS_INFINITY));
        let infinity = e.select(is_infinite, infinity, zero);
        [shadow, unwritten, e.select(is_nan, nan, infinity)]
    }
}

pub(in crate::watch) fn read(mut words: &[u32]) -> Option<Verdict<'_>> {
    let mut hits = Vec::new();
    loop {
        if let [
            end @ (VERTEX_END | FRAGMENT_END),
            x,
            y,
            mut reached,
            unwritten,
            kinds,
        ] = *words
        {
            // Each hit was given the next bit.
            hits.retain(|_| {
                let has_reached = reached & 1 != 0;
                reached >>= 1;
                has_reached
            });
            return Some(Verdict {
                invocation: match end {
                    VERTEX_END => InvocationId::Vertex(x),
                    _ => InvocationId::Fragment([x, y].map(f32::from_bits)),
                },
                hits,
                unwritten,
                has_nan: kinds & HAS_NAN != 0,
                has_infinity: kinds & HAS_INFINITY != 0,
            });
        }
        let (head, rest) = words.split_first()?;
        let operands;
        (operands, words) = rest.split_at_checked((head % (1 << COUNT_BITS)) as usize)?;
        hits.push(HazardHit {
            hazard: (head >> COUNT_BITS) as usize,
            operands,
        });
    }
}
