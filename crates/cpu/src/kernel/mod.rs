//! A stage as straight vector code, which the interpreter and the native code generator both run.
//!
//! A kernel works on a *batch*: two rows of lanes, in which lanes `2n` and `2n + 1` of both rows
//! make a quad. Arithmetic is unmasked. A branch that lanes disagree on has become masks, and what
//! is left of control flow are jumps that the whole batch takes. Texture filtering and the packing
//! of colours are spelled out too, so the two ways of running a kernel cannot differ on them.

mod builder;
mod liveness;
mod operation;
mod simplify;
mod tidy;

use std::borrow::Cow;

use shadewright_ir::{Array, ArrayId, Input, Memory, Output};
use shadewright_source::Span;

pub use builder::{Builder, Expansion};
pub use liveness::Liveness;
pub use operation::Operation;

/// Four bytes of a [`Buffer`], in the machine's order.
pub type Word = [u8; 4];

/// The fewest words that a buffer has, so that a vector's worth can be read around any index.
pub const WINDOW: usize = 32;

/// The most words that a buffer has: gathers read their indices as signed.
pub const MAX_BUFFER_WORDS: usize = i32::MAX as usize;

/// An index into [`Kernel::registers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub u32);

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How often a value changes, and so how often it has to be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rate {
    /// Known before the kernel starts.
    Draw,
    /// The same in every lane, as a loop's counter is.
    Batch,
    /// The same in both rows.
    Column,
    Lane,
}

/// Where a register's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// One step, ahead of every use.
    Step,
    /// Several steps. The first of them is ahead of the rest and of every use.
    Cell,
    /// The caller, in that slot of [`Kernel::inputs`].
    Input(u32),
    Constant(u32),
    /// That word of the draw's uniforms.
    Uniform(u32),
    Parameter(Parameter),
    /// An operation on earlier registers of [`Rate::Draw`].
    Setup(Operation, [Reg; 3]),
    /// A [`Step::Load`] at an index of [`Rate::Draw`].
    SetupLoad(u32, Reg),
}

/// A word that the back end supplies for each draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    /// The width, height or layer count of a texture's first level.
    TextureExtent {
        texture: u32,
        axis: u8,
    },
    /// The index of a texture's last mipmap level.
    LastLevel {
        texture: u32,
    },
    /// A varying that is the same at every vertex.
    Varying(u32),
    MaxSteps,
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub rate: Rate,
    /// Whether it holds booleans.
    pub is_mask: bool,
    pub origin: Origin,
}

/// Read-only words that a kernel indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    /// Uniforms or a table.
    Memory(Memory),
    Texels(u32),
    /// Where each mipmap level of a texture starts.
    LevelStarts(u32),
}

/// What the caller puts in an input slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feed {
    /// Booleans arrive as all ones or all zeros.
    Input(Input),
    /// All ones in the lanes whose results will be used.
    Covered,
}

/// What the caller finds in an output slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    Output(Output),
    /// A target's four channels as bytes.
    Packed(u8),
    /// All ones in the lanes that were not discarded.
    Kept,
    /// One more than the index of the loop in which a lane ran out of steps, or 0.
    Overrun,
}

/// Half of a quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
    Upper,
    Lower,
}

/// A place in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// One instruction. Indices are unsigned, and clamped to the last word of what they index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<R = Reg> {
    /// Operands past the operation's arity repeat the first.
    Apply {
        dst: R,
        operation: Operation,
        operands: [R; 3],
    },
    Copy {
        dst: R,
        src: R,
    },
    CopyIf {
        dst: R,
        mask: R,
        src: R,
    },
    /// Gives each lane the word that its row or column of the quad has on that side.
    Pick {
        dst: R,
        side: Side,
        src: R,
    },
    /// Reads one of [`Kernel::buffers`].
    Load {
        dst: R,
        buffer: u32,
        index: R,
    },
    /// Two loads whose indices are usually neighbours.
    LoadPair {
        dst: [R; 2],
        buffer: u32,
        index: [R; 2],
    },
    LoadArray {
        dst: R,
        array: ArrayId,
        index: R,
    },
    StoreArray {
        array: ArrayId,
        index: R,
        src: R,
        mask: R,
    },
    /// Writes that slot of [`Kernel::outputs`].
    Output {
        slot: u32,
        src: R,
    },
    /// Hands the word of each lane in the mask to the call's listener. Only the interpreter has it.
    Report {
        mask: R,
        src: R,
    },
    /// The target of earlier jumps.
    Label(Label),
    Jump(Label),
    /// Jumps forward when the mask is false in every lane.
    JumpIfNone {
        mask: R,
        label: Label,
    },
    /// The start of a loop.
    Loop(Label),
    /// Goes back to the start of the innermost loop, and spends so many steps of the batch's budget.
    Repeat(Label, u32),
}

impl<R: Copy> Step<R> {
    /// The registers that it writes.
    pub fn writes(&self) -> &[R] {
        match self {
            Self::Apply { dst, .. }
            | Self::Copy { dst, .. }
            | Self::CopyIf { dst, .. }
            | Self::Pick { dst, .. }
            | Self::Load { dst, .. }
            | Self::LoadArray { dst, .. } => std::slice::from_ref(dst),
            Self::LoadPair { dst, .. } => dst,
            _ => &[],
        }
    }

    /// Calls `visit` with each register that it reads.
    pub fn for_each_read(&self, mut visit: impl FnMut(R)) {
        match *self {
            Self::Apply {
                operation,
                operands,
                ..
            } => {
                operands.into_iter().take(operation.arity()).for_each(visit);
            }
            Self::Copy { src, .. } | Self::Pick { src, .. } | Self::Output { src, .. } => {
                visit(src)
            }
            Self::CopyIf { dst, mask, src } => [dst, mask, src].into_iter().for_each(visit),
            Self::Load { index, .. } | Self::LoadArray { index, .. } => visit(index),
            Self::LoadPair { index, .. } => index.into_iter().for_each(visit),
            Self::StoreArray {
                index, src, mask, ..
            } => [index, src, mask].into_iter().for_each(visit),
            Self::Report { mask, src } => [mask, src].into_iter().for_each(visit),
            Self::JumpIfNone { mask, .. } => visit(mask),
            Self::Label(_) | Self::Jump(_) | Self::Loop(_) | Self::Repeat(..) => {}
        }
    }

    /// Whether control can arrive at it, or leave it, other than in a straight line.
    pub fn is_control(&self) -> bool {
        matches!(
            self,
            Self::Label(_)
                | Self::Jump(_)
                | Self::JumpIfNone { .. }
                | Self::Loop(_)
                | Self::Repeat(..)
        )
    }

    /// The same step on other registers.
    pub fn map<T>(self, mut f: impl FnMut(R) -> T) -> Step<T> {
        match self {
            Self::Apply {
                dst,
                operation,
                operands,
            } => Step::Apply {
                dst: f(dst),
                operation,
                operands: operands.map(f),
            },
            Self::Copy { dst, src } => Step::Copy {
                dst: f(dst),
                src: f(src),
            },
            Self::CopyIf { dst, mask, src } => Step::CopyIf {
                dst: f(dst),
                mask: f(mask),
                src: f(src),
            },
            Self::Pick { dst, side, src } => Step::Pick {
                dst: f(dst),
                side,
                src: f(src),
            },
            Self::Load { dst, buffer, index } => Step::Load {
                dst: f(dst),
                buffer,
                index: f(index),
            },
            Self::LoadPair { dst, buffer, index } => Step::LoadPair {
                dst: dst.map(&mut f),
                buffer,
                index: index.map(f),
            },
            Self::LoadArray { dst, array, index } => Step::LoadArray {
                dst: f(dst),
                array,
                index: f(index),
            },
            Self::StoreArray {
                array,
                index,
                src,
                mask,
            } => Step::StoreArray {
                array,
                index: f(index),
                src: f(src),
                mask: f(mask),
            },
            Self::Output { slot, src } => Step::Output { slot, src: f(src) },
            Self::Report { mask, src } => Step::Report {
                mask: f(mask),
                src: f(src),
            },
            Self::Label(label) => Step::Label(label),
            Self::Jump(label) => Step::Jump(label),
            Self::JumpIfNone { mask, label } => Step::JumpIfNone {
                mask: f(mask),
                label,
            },
            Self::Loop(label) => Step::Loop(label),
            Self::Repeat(label, steps) => Step::Repeat(label, steps),
        }
    }
}

/// One stage of one shader, specialised for how a draw samples and blends.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub registers: Vec<Register>,
    pub steps: Vec<Step>,
    /// The registers of [`Rate::Draw`] that matter, each after those that it is computed from.
    pub setup: Vec<Reg>,
    /// The rate of each is [`Rate::Lane`] or [`Rate::Column`]; the latter has only an upper row.
    pub inputs: Vec<(Feed, Rate)>,
    pub outputs: Vec<Product>,
    pub buffers: Vec<Buffer>,
    /// Each lane's own memory, zero when the kernel starts.
    pub arrays: Vec<Array>,
    pub label_count: u32,
    /// Where each loop is in the source.
    pub loops: Vec<Span>,
    /// Whether lanes can go separate ways for long, so that a batch is best a compact block.
    pub diverges: bool,
}

impl Kernel {
    pub fn register(&self, reg: Reg) -> &Register {
        &self.registers[reg.index()]
    }

    /// The width of the blocks in which pixels are best taken, if not in whole rows. Lanes that
    /// are near each other leave a loop together, but texels are quickest to load along a row.
    pub fn block_width(&self) -> Option<usize> {
        let reads_texels = self
            .buffers
            .iter()
            .any(|buffer| matches!(buffer, Buffer::Texels(_)));
        self.diverges.then_some(if reads_texels { 16 } else { 8 })
    }

    pub fn slot_count(&self) -> usize {
        self.inputs.len() + self.outputs.len()
    }

    /// The slot in which a product is left, counting the input slots first.
    pub fn slot_of(&self, product: Product) -> Option<usize> {
        let position = self.outputs.iter().position(|&output| output == product)?;
        Some(self.inputs.len() + position)
    }

    /// The first word of each array when they are laid end to end, and then their total length.
    pub fn array_starts(&self) -> Vec<usize> {
        let mut starts = vec![0];
        for array in &self.arrays {
            starts.push(starts[starts.len() - 1] + array.len as usize);
        }
        starts
    }

    /// The value of each register of [`Rate::Draw`], by index.
    pub fn evaluate_setup(
        &self,
        uniforms: &[u32],
        buffers: &[Cow<[Word]>],
        parameter: impl Fn(Parameter) -> u32,
    ) -> Vec<u32> {
        let mut values = vec![0; self.registers.len()];
        for &reg in &self.setup {
            values[reg.index()] = match self.register(reg).origin {
                Origin::Constant(bits) => bits,
                Origin::Uniform(word) => uniforms[word as usize],
                Origin::Parameter(which) => parameter(which),
                Origin::Setup(operation, operands) => {
                    operation.evaluate(operands.map(|operand| values[operand.index()]))
                }
                Origin::SetupLoad(buffer, index) => {
                    load(&buffers[buffer as usize], values[index.index()])
                }
                Origin::Step | Origin::Cell | Origin::Input(_) => {
                    unreachable!("{reg:?} changes within a draw")
                }
            };
        }
        values
    }
}

/// Makes a buffer of at least a [`WINDOW`], from which every load gives the same as from `words`.
pub fn padded(words: &[Word]) -> Cow<'_, [Word]> {
    let mut buffer = Cow::Borrowed(words);
    if words.len() < WINDOW {
        buffer
            .to_mut()
            .resize(WINDOW, words.last().copied().unwrap_or_default());
    }
    buffer
}

/// What [`Step::Load`] gives one lane.
#[inline(always)]
pub fn load(buffer: &[Word], index: u32) -> u32 {
    u32::from_ne_bytes(buffer[(index as usize).min(buffer.len() - 1)])
}
