//! Runs a kernel one step at a time, each step over up to 256 lanes.

mod arithmetic;
mod memory;
mod run;

use shadewright_math::Primitive;

use crate::batch::LANES;
use crate::kernel::{Kernel, Liveness, Operation, Origin, Rate, Reg, Step};
use crate::lanes::{CHUNK, Chunk};
use arithmetic::Arithmetic;
pub use arithmetic::keeps_whole;

/// A batch narrows until a kernel's registers and arrays fit in this many bytes.
const MEMORY_BUDGET: usize = 1 << 20;

/// The most chunks in one row of a register.
const MAX_WIDTH: usize = LANES / CHUNK;

/// How much of a batch a register has words of its own for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Chunk = 0,
    Row = 1,
    Both = 2,
}

impl Extent {
    const ALL: [Self; 3] = [Self::Chunk, Self::Row, Self::Both];

    fn of(rate: Rate) -> Self {
        match rate {
            Rate::Draw | Rate::Batch => Self::Chunk,
            Rate::Column => Self::Row,
            Rate::Lane => Self::Both,
        }
    }

    #[inline(always)]
    fn chunks(self, width: usize) -> usize {
        (self as usize * width).max(1)
    }
}

/// Where a register lives.
#[derive(Clone, Copy, Debug)]
struct Place {
    first_chunk: u32,
    extent: Extent,
}

impl Place {
    /// The first chunk of a row, in a strip of the full width.
    fn row(self, row: u32) -> u32 {
        self.first_chunk
            + if self.extent == Extent::Both {
                row * MAX_WIDTH as u32
            } else {
                0
            }
    }
}

enum Instruction {
    Arithmetic(Arithmetic),
    Other(Step<Place>),
}

impl Instruction {
    fn new(step: Step<Place>) -> Self {
        let (operation, dst, operands) = match step {
            Step::Apply {
                dst,
                operation,
                operands,
            } => (operation, dst, operands),
            Step::Copy { dst, src } => (Operation::Primitive(Primitive::ToBits), dst, [src; 3]),
            Step::CopyIf { dst, mask, src } => (
                Operation::Primitive(Primitive::Select),
                dst,
                [mask, src, dst],
            ),
            _ => return Self::Other(step),
        };
        Self::Arithmetic(Arithmetic::new(operation, dst, operands))
    }
}

/// A kernel with its registers placed in memory.
pub struct Program {
    steps: Vec<Instruction>,
    /// The position of each label in `steps`.
    labels: Vec<usize>,
    setup: Vec<(Place, Reg)>,
    /// Each with the slot of the batch that it is read from.
    inputs: Vec<(Place, usize)>,
    /// The slot of the batch that each output goes to.
    output_slots: Vec<usize>,
    /// Counted in words of one lane, with the total last.
    array_starts: Vec<usize>,
    register_chunks: usize,
    /// The most chunks of a row that are run at once.
    width: usize,
}

impl Program {
    /// `slots` has a slot of the batch for each of the kernel's inputs, and then for its outputs.
    pub fn new(kernel: &Kernel, slots: &[usize], max_lanes: usize) -> Self {
        let (numbers, counts) = number_registers(kernel);
        let array_starts = kernel.array_starts();
        let array_words = array_starts[kernel.arrays.len()];
        let first_chunks = |width: usize| {
            let mut end = 0;
            let starts = Extent::ALL.map(|extent| {
                let start = end;
                end += counts[extent as usize] * extent.chunks(width);
                start
            });
            (starts, end)
        };
        let mut width = max_lanes / CHUNK;
        while width > 1
            && (first_chunks(width).1 + array_words * 2 * width) * size_of::<Chunk>()
                > MEMORY_BUDGET
        {
            width /= 2;
        }
        let (starts, register_chunks) = first_chunks(width);
        let place = |reg: Reg| {
            let extent = Extent::of(kernel.register(reg).rate);
            let first_chunk =
                starts[extent as usize] + numbers[reg.index()].unwrap_or(0) * extent.chunks(width);
            Place {
                first_chunk: first_chunk as u32,
                extent,
            }
        };

        let mut labels = vec![0; kernel.label_count as usize];
        for (position, step) in kernel.steps.iter().enumerate() {
            if let Step::Label(label) | Step::Loop(label) = step {
                labels[label.0 as usize] = position + 1;
            }
        }
        let used = || {
            (0..numbers.len() as u32)
                .map(Reg)
                .filter(|reg| numbers[reg.index()].is_some())
        };
        let input = |reg| match kernel.register(reg).origin {
            Origin::Input(slot) => Some((place(reg), slots[slot as usize])),
            _ => None,
        };
        Self {
            steps: kernel
                .steps
                .iter()
                .map(|step| Instruction::new(step.map(place)))
                .collect(),
            labels,
            setup: used()
                .filter(|&reg| kernel.register(reg).rate == Rate::Draw)
                .map(|reg| (place(reg), reg))
                .collect(),
            inputs: used().filter_map(input).collect(),
            output_slots: slots[kernel.inputs.len()..].to_vec(),
            array_starts,
            register_chunks,
            width,
        }
    }
}

/// Numbers the registers of each extent, reusing a number once its register is dead, so that the
/// working set stays in the first cache. Also counts the numbers of each extent.
fn number_registers(kernel: &Kernel) -> (Vec<Option<usize>>, [usize; 3]) {
    let count = kernel.registers.len();
    let liveness = Liveness::new(&kernel.steps, count, Reg::index);
    let extent = |reg: usize| Extent::of(kernel.registers[reg].rate) as usize;
    let mut numbers = vec![None; count];
    let mut counts = [0; 3];
    let mut free: [Vec<usize>; 3] = Default::default();
    let mut take = |reg: usize, free: &mut [Vec<usize>; 3]| {
        free[extent(reg)].pop().unwrap_or_else(|| {
            counts[extent(reg)] += 1;
            counts[extent(reg)] - 1
        })
    };

    let mut deaths = Vec::new();
    for (reg, register) in kernel.registers.iter().enumerate() {
        if liveness.mentions(reg).is_empty() {
            continue;
        }
        if !matches!(register.origin, Origin::Step | Origin::Cell) {
            numbers[reg] = Some(take(reg, &mut free));
        }
        if register.rate != Rate::Draw {
            deaths.push((liveness.end(reg), reg));
        }
    }
    deaths.sort_unstable();
    let mut deaths = deaths.into_iter().peekable();
    for (position, step) in (0..).zip(&kernel.steps) {
        for reg in step.writes() {
            numbers[reg.index()].get_or_insert_with(|| take(reg.index(), &mut free));
        }
        while let Some((_, reg)) = deaths.next_if(|&(end, _)| end == position) {
            free[extent(reg)].extend(numbers[reg]);
        }
    }
    (numbers, counts)
}
