//! Writes a kernel, doing each piece of arithmetic once and as early as its operands allow.

use rustc_hash::FxHashMap;
use shadewright_ir::ArrayId;
use shadewright_math::{FALSE, Kind, Machine, Primitive, TRUE};

use super::{
    Buffer, Feed, Kernel, Label, Operation, Origin, Product, Rate, Reg, Register, Side, Step, tidy,
};

/// Whether the builder may leave an operation whole. It spells out the others as primitives.
pub type Expansion = fn(Operation) -> bool;

/// Stands for the result in a step that has not been given one yet.
const PENDING: Reg = Reg(u32::MAX);

/// A stretch of code that is entered only at its start. What is computed in it can be reused
/// while it is open.
#[derive(Clone, Copy)]
struct Region(usize);

/// The code outside all loops, or in one loop that is being written.
struct Level {
    steps: Vec<Step>,
    /// The open regions, each with the label that ends it.
    regions: Vec<(Region, Option<Label>)>,
}

/// Where a register was defined.
#[derive(Clone, Copy)]
struct Site {
    level: usize,
    region: Region,
    /// The primitive that made it, and that one's first two operands.
    definition: Option<(Primitive, Reg, Reg)>,
}

pub struct Builder {
    pub kernel: Kernel,
    keeps_whole: Expansion,
    levels: Vec<Level>,
    region_is_open: Vec<bool>,
    sites: Vec<Site>,
    fixed: FxHashMap<(Origin, bool), Reg>,
    computed: FxHashMap<Step, Reg>,
}

impl Builder {
    pub fn new(keeps_whole: Expansion) -> Self {
        Self {
            kernel: Kernel::default(),
            keeps_whole,
            levels: vec![Level {
                steps: Vec::new(),
                regions: vec![(Region(0), None)],
            }],
            region_is_open: vec![true],
            sites: Vec::new(),
            fixed: FxHashMap::default(),
            computed: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Kernel {
        self.kernel.steps = self.levels.swap_remove(0).steps;
        tidy::tidy(&mut self.kernel);
        self.kernel
    }

    pub fn rate(&self, reg: Reg) -> Rate {
        self.kernel.register(reg).rate
    }

    pub fn is_mask(&self, reg: Reg) -> bool {
        self.kernel.register(reg).is_mask
    }

    pub fn as_constant(&self, reg: Reg) -> Option<u32> {
        match self.kernel.register(reg).origin {
            Origin::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    fn allocate(&mut self, register: Register, level: usize) -> Reg {
        let region = match register.origin {
            Origin::Step | Origin::Cell => {
                self.levels[level]
                    .regions
                    .last()
                    .expect("a level has a region")
                    .0
            }
            _ => Region(0),
        };
        self.kernel.registers.push(register);
        self.sites.push(Site {
            level,
            region,
            definition: None,
        });
        Reg(self.sites.len() as u32 - 1)
    }

    fn fixed(&mut self, origin: Origin, rate: Rate, is_mask: bool) -> Reg {
        if let Some(&reg) = self.fixed.get(&(origin, is_mask)) {
            return reg;
        }
        let reg = self.allocate(
            Register {
                rate,
                is_mask,
                origin,
            },
            0,
        );
        self.fixed.insert((origin, is_mask), reg);
        reg
    }

    /// A word that is the same for the whole draw.
    pub fn given(&mut self, origin: Origin) -> Reg {
        self.fixed(origin, Rate::Draw, false)
    }

    pub fn int(&mut self, value: u32) -> Reg {
        self.given(Origin::Constant(value))
    }

    pub fn float(&mut self, value: f32) -> Reg {
        self.int(value.to_bits())
    }

    pub fn boolean(&mut self, value: bool) -> Reg {
        self.constant(Kind::Bool, if value { TRUE } else { FALSE })
    }

    pub fn input(&mut self, feed: Feed, rate: Rate) -> Reg {
        let slot = position_or_push(&mut self.kernel.inputs, (feed, rate));
        self.fixed(Origin::Input(slot), rate, false)
    }

    pub fn output(&mut self, product: Product, src: Reg) {
        let slot = position_or_push(&mut self.kernel.outputs, product);
        self.push(Step::Output { slot, src });
    }

    /// Emits a step that has no effect but its results, in the outermost loop that it can be in.
    /// Returns the first of its consecutive results.
    fn pure(&mut self, pending: Step, rate: Rate, is_mask: bool) -> Reg {
        if let Some(&reg) = self.computed.get(&pending)
            && self.region_is_open[self.sites[reg.index()].region.0]
        {
            return reg;
        }
        let mut level = 0;
        pending.for_each_read(|reg| level = level.max(self.sites[reg.index()].level));
        let first = Reg(self.sites.len() as u32);
        let register = Register {
            rate,
            is_mask,
            origin: Origin::Step,
        };
        let step = pending.map(|reg| {
            if reg == PENDING {
                self.allocate(register, level)
            } else {
                reg
            }
        });
        self.levels[level].steps.push(step);
        self.computed.insert(pending, first);
        first
    }

    /// Emits a step just here.
    pub fn push(&mut self, step: Step) {
        self.innermost().steps.push(step);
    }

    fn innermost(&mut self) -> &mut Level {
        self.levels
            .last_mut()
            .expect("the outermost level is never closed")
    }

    fn here(&mut self, rate: Rate, is_mask: bool, origin: Origin) -> Reg {
        self.allocate(
            Register {
                rate,
                is_mask,
                origin,
            },
            self.levels.len() - 1,
        )
    }

    pub fn operate(&mut self, operation: Operation, mut operands: [Reg; 3]) -> Reg {
        let arity = operation.arity();
        if let Operation::Primitive(primitive) = operation {
            if primitive.commutes()
                && self.operand_order(operands[0]) < self.operand_order(operands[1])
            {
                operands.swap(0, 1);
            }
            if let Some(simpler) = self.simplify(primitive, operands) {
                return simpler;
            }
        }
        let first = operands[0];
        operands[arity..].fill(first);
        let is_mask = operation.gives_mask();
        if let [Some(a), Some(b), Some(c)] = operands.map(|reg| self.as_constant(reg)) {
            return self.fixed(
                Origin::Constant(operation.evaluate([a, b, c])),
                Rate::Draw,
                is_mask,
            );
        }
        let rate = operands
            .map(|reg| self.rate(reg))
            .into_iter()
            .fold(Rate::Draw, Rate::max);
        if rate == Rate::Draw {
            return self.fixed(Origin::Setup(operation, operands), rate, is_mask);
        }
        if !matches!(operation, Operation::Primitive(_)) && !(self.keeps_whole)(operation) {
            return operation.run(self, operands);
        }
        let result = self.pure(
            Step::Apply {
                dst: PENDING,
                operation,
                operands,
            },
            rate,
            is_mask,
        );
        if let Operation::Primitive(primitive) = operation {
            self.sites[result.index()].definition = Some((primitive, first, operands[1]));
        }
        result
    }

    pub(super) fn definition(&self, reg: Reg) -> Option<(Primitive, Reg, Reg)> {
        self.sites[reg.index()].definition
    }

    /// Whether an operation can take over the work of `part` without doing it more often.
    pub(super) fn can_absorb(&self, operation: Operation, part: Reg, other: Reg) -> bool {
        (self.keeps_whole)(operation)
            && self.rate(part) >= self.rate(other)
            && self.sites[part.index()].level >= self.sites[other.index()].level
    }

    /// Constants sort last, where an instruction can read them from memory.
    fn operand_order(&self, reg: Reg) -> (bool, Rate, Reg) {
        (self.as_constant(reg).is_none(), self.rate(reg), reg)
    }

    pub fn unary(&mut self, primitive: Primitive, a: Reg) -> Reg {
        self.apply(primitive, [a; 3])
    }

    pub fn binary(&mut self, primitive: Primitive, a: Reg, b: Reg) -> Reg {
        self.apply(primitive, [a, b, a])
    }

    pub fn with_int(&mut self, primitive: Primitive, a: Reg, b: u32) -> Reg {
        let b = self.int(b);
        self.binary(primitive, a, b)
    }

    pub fn with_float(&mut self, primitive: Primitive, a: Reg, b: f32) -> Reg {
        self.with_int(primitive, a, b.to_bits())
    }

    pub fn mul_add(&mut self, a: Reg, b: Reg, c: Reg) -> Reg {
        self.apply(Primitive::MulAdd, [a, b, c])
    }

    pub fn select(&mut self, mask: Reg, chosen: Reg, otherwise: Reg) -> Reg {
        self.apply(Primitive::Select, [mask, chosen, otherwise])
    }

    /// A mask as a word of all ones or all zeros.
    pub fn mask_to_word(&mut self, mask: Reg) -> Reg {
        let (ones, zeros) = (self.int(TRUE), self.int(FALSE));
        self.select(mask, ones, zeros)
    }

    pub fn word_to_mask(&mut self, word: Reg) -> Reg {
        self.with_int(Primitive::IntEqual, word, TRUE)
    }

    pub fn pick(&mut self, side: Side, src: Reg) -> Reg {
        let rate = match (side, self.rate(src)) {
            (_, Rate::Draw | Rate::Batch) | (Side::Upper | Side::Lower, Rate::Column) => {
                return src;
            }
            (Side::Upper | Side::Lower, Rate::Lane) => Rate::Column,
            (Side::Left | Side::Right, rate) => rate,
        };
        self.pure(
            Step::Pick {
                dst: PENDING,
                side,
                src,
            },
            rate,
            false,
        )
    }

    pub fn load(&mut self, buffer: Buffer, index: Reg) -> Reg {
        let buffer = position_or_push(&mut self.kernel.buffers, buffer);
        match self.rate(index) {
            Rate::Draw => self.given(Origin::SetupLoad(buffer, index)),
            rate => self.pure(
                Step::Load {
                    dst: PENDING,
                    buffer,
                    index,
                },
                rate,
                false,
            ),
        }
    }

    pub fn load_pair(&mut self, buffer: Buffer, index: [Reg; 2]) -> [Reg; 2] {
        let rate = self.rate(index[0]);
        if rate <= Rate::Batch || rate != self.rate(index[1]) {
            return index.map(|index| self.load(buffer, index));
        }
        let buffer = position_or_push(&mut self.kernel.buffers, buffer);
        let first = self.pure(
            Step::LoadPair {
                dst: [PENDING; 2],
                buffer,
                index,
            },
            rate,
            false,
        );
        [first, Reg(first.0 + 1)]
    }

    pub fn load_array(&mut self, array: ArrayId, index: Reg) -> Reg {
        let dst = self.here(Rate::Lane, false, Origin::Step);
        self.push(Step::LoadArray { dst, array, index });
        dst
    }

    /// A register that can be written again. Arithmetic may read it only once it has stopped
    /// changing, for this time round the loop at least; until then, use [`Self::snapshot`].
    pub fn cell(&mut self, rate: Rate, initial: Reg) -> Reg {
        let dst = self.here(rate, self.is_mask(initial), Origin::Cell);
        self.copy(dst, initial);
        dst
    }

    /// What a cell holds now.
    pub fn snapshot(&mut self, cell: Reg) -> Reg {
        let dst = self.here(self.rate(cell), self.is_mask(cell), Origin::Step);
        self.copy(dst, cell);
        dst
    }

    pub fn copy(&mut self, dst: Reg, src: Reg) {
        assert!(
            self.rate(src) <= self.rate(dst),
            "a cell cannot hold what varies more than it does"
        );
        if dst != src {
            self.push(Step::Copy { dst, src });
        }
    }

    pub fn copy_if(&mut self, dst: Reg, mask: Reg, src: Reg) {
        match self.as_constant(mask) {
            Some(FALSE) => {}
            Some(_) => self.copy(dst, src),
            None if self.is_mask(dst) => {
                let old = self.snapshot(dst);
                let new = self.select(mask, src, old);
                self.copy(dst, new);
            }
            None => self.push(Step::CopyIf { dst, mask, src }),
        }
    }

    /// `cell = cell op operand`.
    pub fn update(&mut self, cell: Reg, primitive: Primitive, operand: Reg) {
        self.push(Step::Apply {
            dst: cell,
            operation: Operation::Primitive(primitive),
            operands: [cell, operand, cell],
        });
    }

    pub fn label(&mut self) -> Label {
        self.kernel.label_count += 1;
        Label(self.kernel.label_count - 1)
    }

    fn new_region(&mut self) -> Region {
        self.region_is_open.push(true);
        Region(self.region_is_open.len() - 1)
    }

    /// Starts code that may be jumped out of, to the label that [`Self::end_region`] places.
    pub fn begin_region(&mut self) -> Label {
        let (region, end) = (self.new_region(), self.label());
        self.innermost().regions.push((region, Some(end)));
        end
    }

    pub fn end_region(&mut self) {
        let (region, end) = self.innermost().regions.pop().expect("a region is open");
        self.region_is_open[region.0] = false;
        if let Some(end) = end {
            self.push(Step::Label(end));
        }
    }

    pub fn jump_if_none(&mut self, mask: Reg, label: Label) {
        match self.as_constant(mask) {
            Some(TRUE) => {}
            _ => self.push(Step::JumpIfNone { mask, label }),
        }
    }

    /// Starts a loop, in each round of which those cells change.
    pub fn begin_loop(&mut self, carried: &[Reg]) -> Label {
        let (region, start) = (self.new_region(), self.label());
        for cell in carried {
            self.sites[cell.index()].level = self.levels.len();
        }
        self.levels.push(Level {
            steps: vec![Step::Loop(start)],
            regions: vec![(region, None)],
        });
        start
    }

    pub fn end_loop(&mut self, start: Label, steps: u32) {
        self.end_region();
        let body = self.levels.pop().expect("a loop is open").steps;
        self.innermost().steps.extend(body);
        self.push(Step::Repeat(start, steps));
    }
}

impl Machine for Builder {
    type Value = Reg;

    fn constant(&mut self, kind: Kind, bits: u32) -> Reg {
        self.fixed(Origin::Constant(bits), Rate::Draw, kind == Kind::Bool)
    }

    #[inline(never)]
    fn apply(&mut self, primitive: Primitive, operands: [Reg; 3]) -> Reg {
        self.operate(Operation::Primitive(primitive), operands)
    }
}

fn position_or_push<T: PartialEq>(items: &mut Vec<T>, item: T) -> u32 {
    let position = items
        .iter()
        .position(|other| *other == item)
        .unwrap_or_else(|| {
            items.push(item);
            items.len() - 1
        });
    position as u32
}
