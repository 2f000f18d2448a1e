//! Turns a stage's IR into a [`Kernel`].

mod control;
mod sampler;
mod texel;
mod uniformity;

use shadewright_frame::{Direction, Sampling};
use shadewright_ir::{Axis, Dimension, Input, Memory, Op, Output, Program, Value};
use shadewright_math::{Kind, Machine, Primitive};

use crate::kernel::{
    Buffer, Builder, Expansion, Feed, Kernel, Label, Operation, Origin, Parameter, Product, Rate,
    Reg, Side,
};
use control::{Enclosing, StepCounter};
use uniformity::Uniformity;

/// How a texture's channels lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TexelLayout {
    /// One word a texel.
    Bytes,
    /// Each row is a run of reds, then of greens, blues and alphas.
    Floats,
}

/// What a kernel knows of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureKind {
    pub dimension: Dimension,
    pub layout: TexelLayout,
    pub sampling: Sampling,
}

/// How a varying changes over one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variation {
    None,
    /// Never from one row of a polygon to the next.
    AlongRows,
    Any,
}

/// The form in which a target wants its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColourForm {
    /// Ready to store in an 8-bit surface.
    Packed,
    Channels,
}

/// Everything besides the program that a kernel depends on. None of it changes what a pixel gets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub textures: Vec<TextureKind>,
    /// Empty for a vertex stage.
    pub varyings: Vec<Variation>,
    /// Empty for a vertex stage.
    pub targets: Vec<ColourForm>,
    pub frag_coord_y: Direction,
}

/// How a kernel keeps to the limit on loop iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// By one count for the batch, which is cheap and never less than any lane's.
    Batch,
    /// By a count for each lane, reported as [`Product::Overrun`].
    Lanes,
}

pub fn translate(
    program: &Program,
    variant: &Variant,
    counting: Counting,
    keeps_whole: Expansion,
) -> Kernel {
    let uniformity = Uniformity::new(program, variant, counting == Counting::Lanes);
    let mut b = Builder::new(keeps_whole);
    b.kernel.arrays.clone_from(&program.arrays);
    let (active, nobody) = (b.boolean(true), b.boolean(false));
    let finish = (uniformity.discards && counting == Counting::Batch).then(|| {
        let nothing = b.int(0);
        b.output(Product::Kept, nothing);
        b.begin_region()
    });
    let mut translator = Translator {
        finish,
        discards: 0,
        discarded: uniformity.discards.then(|| b.cell(Rate::Lane, nobody)),
        counter: (counting == Counting::Lanes).then(|| StepCounter::new(&mut b)),
        regs: vec![active; program.instructions.len()],
        enclosing: Vec::new(),
        program,
        variant,
        uniformity,
        b,
        active,
    };
    let values = translator.body();
    translator.outputs(&values);
    if finish.is_some() {
        translator.b.end_region();
    }
    translator.b.finish()
}

struct Translator<'a> {
    program: &'a Program,
    variant: &'a Variant,
    uniformity: Uniformity,
    b: Builder,
    /// By value.
    regs: Vec<Reg>,
    /// The lanes that are running the code being translated.
    active: Reg,
    enclosing: Vec<Enclosing>,
    /// A cell of the lanes that have been discarded.
    discarded: Option<Reg>,
    /// How many `discard`s have been translated.
    discards: u32,
    /// Where a batch goes once all its lanes are discarded.
    finish: Option<Label>,
    counter: Option<StepCounter>,
}

impl Translator<'_> {
    fn reg(&self, value: Value) -> Reg {
        self.regs[value.0 as usize]
    }

    fn regs(&self, values: &[Value]) -> Vec<Reg> {
        values.iter().map(|&value| self.reg(value)).collect()
    }

    fn bind(&mut self, values: &[Value], regs: &[Reg]) {
        for (value, &reg) in values.iter().zip(regs) {
            self.regs[value.0 as usize] = reg;
        }
    }

    fn define(&mut self, value: Value) {
        let instruction = self.program.instruction(value);
        self.regs[value.0 as usize] = match instruction.op {
            Op::Constant(bits) => self.b.constant(instruction.kind, bits),
            Op::Unwritten => self.b.constant(instruction.kind, 0),
            Op::Uniform(word) => {
                let word = self.b.given(Origin::Uniform(word));
                match instruction.kind {
                    Kind::Bool => {
                        let is_false = self.b.with_int(Primitive::IntEqual, word, 0);
                        self.b.unary(Primitive::Not, is_false)
                    }
                    Kind::Int | Kind::Float => word,
                }
            }
            Op::Input(input) => self.input(input),
            Op::Primitive(primitive, operands) => self
                .b
                .apply(primitive, operands.map(|operand| self.reg(operand))),
            Op::Function(function, operands) => self.b.operate(
                Operation::Function(function),
                operands.map(|operand| self.reg(operand)),
            ),
            Op::Derivative(axis, operand) => self.derivative(axis, self.reg(operand)),
            Op::Load(Memory::Array(array), index) => self.b.load_array(array, self.reg(index)),
            Op::Load(memory, index) => self.b.load(Buffer::Memory(memory), self.reg(index)),
            Op::TextureSize {
                texture,
                axis,
                level,
            } => {
                let level = self.reg(level);
                self.texture(texture).extent(axis, Some(level))
            }
            Op::Bound => unreachable!("{value:?} is defined by the node that binds it"),
        };
    }

    fn input(&mut self, input: Input) -> Reg {
        let rate = match input {
            Input::Varying(index) => match self.variant.varyings[index as usize] {
                Variation::None => {
                    return self.b.given(Origin::Parameter(Parameter::Varying(index)));
                }
                Variation::AlongRows => Rate::Column,
                Variation::Any => Rate::Lane,
            },
            Input::FragCoord(0) | Input::FrontFacing => Rate::Column,
            _ => Rate::Lane,
        };
        let word = self.b.input(Feed::Input(input), rate);
        if input == Input::FrontFacing {
            self.b.word_to_mask(word)
        } else {
            word
        }
    }

    fn derivative(&mut self, axis: Axis, value: Reg) -> Reg {
        let zero = self.b.float(0.0);
        if self.b.rate(value) <= Rate::Batch {
            return zero;
        }
        let sides = match (axis, self.variant.frag_coord_y) {
            (Axis::X, _) => [Side::Right, Side::Left],
            (Axis::Y, Direction::Down) => [Side::Lower, Side::Upper],
            (Axis::Y, Direction::Up) => [Side::Upper, Side::Lower],
        };
        let [high, low] = sides.map(|side| self.b.pick(side, value));
        let change = self.b.binary(Primitive::Sub, high, low);
        let active = self.b.mask_to_word(self.active);
        let both = self.combine_sides(Primitive::BitAnd, sides, active);
        let both = self.b.word_to_mask(both);
        self.b.select(both, change, zero)
    }

    fn combine_sides(&mut self, primitive: Primitive, sides: [Side; 2], word: Reg) -> Reg {
        let [first, second] = sides.map(|side| self.b.pick(side, word));
        self.b.binary(primitive, first, second)
    }

    /// The lanes that end up on the target, so far as is known here.
    fn kept(&mut self) -> Reg {
        let covered = self.b.input(Feed::Covered, Rate::Lane);
        let covered = self.b.word_to_mask(covered);
        let Some(discarded) = self.discarded else {
            return covered;
        };
        let discarded = self.b.snapshot(discarded);
        self.b.binary(Primitive::AndNot, covered, discarded)
    }

    /// Those of the active lanes whose work can still be seen: a loop need not wait for the rest.
    fn useful(&mut self) -> Reg {
        let mut useful = self.kept();
        if self.uniformity.uses_derivatives {
            let word = self.b.mask_to_word(useful);
            let columns = self.combine_sides(Primitive::BitOr, [Side::Upper, Side::Lower], word);
            let quads = self.combine_sides(Primitive::BitOr, [Side::Left, Side::Right], columns);
            useful = self.b.word_to_mask(quads);
        }
        self.b.binary(Primitive::And, self.active, useful)
    }

    fn outputs(&mut self, values: &[Reg]) {
        let zero = self.b.float(0.0);
        let mut colours = vec![[zero; 4]; self.variant.targets.len()];
        for (&output, &value) in self.program.outputs.iter().zip(values) {
            match output {
                Output::Colour { target, channel } => {
                    if let Some(colour) = colours.get_mut(usize::from(target)) {
                        colour[usize::from(channel)] = value;
                    }
                }
                _ => self.b.output(Product::Output(output), value),
            }
        }
        for ((target, colour_form), colour) in (0..).zip(&self.variant.targets).zip(colours) {
            match colour_form {
                ColourForm::Packed => {
                    // Alpha goes first because it is so often a constant.
                    let mut word = self.b.int(Operation::UNPACKED);
                    for (byte, channel) in (0..4).zip(colour).rev() {
                        word = self
                            .b
                            .operate(Operation::PackByte(byte), [channel, word, channel]);
                    }
                    self.b.output(Product::Packed(target), word);
                }
                ColourForm::Channels => {
                    for (channel, value) in (0..).zip(colour) {
                        self.b
                            .output(Product::Output(Output::Colour { target, channel }), value);
                    }
                }
            }
        }
        if let Some(discarded) = self.discarded {
            let discarded = self.b.snapshot(discarded);
            let kept = self.b.unary(Primitive::Not, discarded);
            let kept = self.b.mask_to_word(kept);
            self.b.output(Product::Kept, kept);
        }
        if let Some(counter) = self.counter {
            self.b.output(Product::Overrun, counter.overrun);
        }
    }
}
