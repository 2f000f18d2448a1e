//! Register allocation, done as the code is written: when none is free, the value whose next use
//! is farthest off gives up its own.

use std::ops::Range;

use iced_x86::{Code, MemoryOperand, Register};

use super::Isa;
use super::assembler::Operand;
use super::generator::Generator;
use super::widen::{Value, ValueLocation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Vector,
    /// AVX-512 only. `k0` cannot be a predicate, so it is left as scratch.
    Mask,
}

/// A register: vectors are 0 to 31, and masks follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PhysReg(u8);

const FIRST_MASK: u8 = 32;
const PHYS_REGS: usize = FIRST_MASK as usize + 8;

fn is_mask(register: Register) -> bool {
    (Register::K0..=Register::K7).contains(&register)
}

impl PhysReg {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn class(self) -> Class {
        if self.0 < FIRST_MASK {
            Class::Vector
        } else {
            Class::Mask
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct PhysRegSet(u64);

impl PhysRegSet {
    pub fn has(self, phys: PhysReg) -> bool {
        self.0 >> phys.0 & 1 == 1
    }

    pub fn set(&mut self, phys: PhysReg, is_in: bool) {
        self.0 = self.0 & !(1 << phys.0) | u64::from(is_in) << phys.0;
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(mut self) -> impl Iterator<Item = PhysReg> {
        std::iter::from_fn(move || {
            let phys = (self.0 != 0).then(|| PhysReg(self.0.trailing_zeros() as u8));
            self.0 &= self.0.wrapping_sub(1);
            phys
        })
    }
}

/// What the registers hold at one place in the code.
#[derive(Clone)]
pub struct State {
    held: [Option<Value>; PHYS_REGS],
    occupied: PhysRegSet,
    /// Those whose value is newer than what is at its home.
    pub dirty: PhysRegSet,
}

impl State {
    pub fn values(&self) -> impl Iterator<Item = (PhysReg, Value)> + use<> {
        let held = self.held;
        self.occupied
            .iter()
            .filter_map(move |phys| Some((phys, held[phys.index()]?)))
    }

    pub fn phys_of(&self, value: Value) -> Option<PhysReg> {
        self.occupied
            .iter()
            .find(|phys| self.held[phys.index()] == Some(value))
    }
}

pub struct Registers {
    pub state: State,
    /// By value.
    assigned: Vec<Option<PhysReg>>,
    spill_slots: Vec<Option<u32>>,
    free_slots: Vec<u32>,
    /// Those that the present step uses.
    pinned: PhysRegSet,
    next_uses: [u32; PHYS_REGS],
    /// The positions of the loops around the present step.
    pub loops: Vec<Range<u32>>,
}

impl Registers {
    pub fn new(value_count: usize) -> Self {
        Self {
            state: State {
                held: [None; PHYS_REGS],
                occupied: PhysRegSet::default(),
                dirty: PhysRegSet::default(),
            },
            assigned: vec![None; value_count],
            spill_slots: vec![None; value_count],
            free_slots: Vec::new(),
            pinned: PhysRegSet::default(),
            next_uses: [0; PHYS_REGS],
            loops: Vec::new(),
        }
    }

    pub fn phys(&self, value: Value) -> Option<PhysReg> {
        self.assigned[value.index()]
    }

    pub fn assign(&mut self, value: Value, phys: PhysReg, is_dirty: bool) {
        self.vacate(value);
        self.assigned[value.index()] = Some(phys);
        self.state.held[phys.index()] = Some(value);
        self.state.occupied.set(phys, true);
        self.state.dirty.set(phys, is_dirty);
    }

    /// Forgets that a value is in a register, without saving it.
    pub fn vacate(&mut self, value: Value) {
        if let Some(phys) = self.assigned[value.index()].take() {
            self.state.held[phys.index()] = None;
            self.state.occupied.set(phys, false);
            self.state.dirty.set(phys, false);
        }
    }

    /// Frees all that a dead value had.
    pub fn release(&mut self, value: Value) {
        self.vacate(value);
        self.free_slots
            .extend(self.spill_slots[value.index()].take());
    }
}

impl Generator<'_> {
    pub fn class(&self, value: Value) -> Class {
        if self.isa == Isa::Avx512 && self.wide.values[value.index()].is_mask {
            Class::Mask
        } else {
            Class::Vector
        }
    }

    pub fn capacity(&self, class: Class) -> u32 {
        match class {
            Class::Vector => self.target.vectors,
            Class::Mask => self.target.masks,
        }
    }

    fn usable(&self, class: Class) -> PhysRegSet {
        let first = if class == Class::Mask {
            FIRST_MASK + 1
        } else {
            0
        };
        PhysRegSet(((1 << self.capacity(class)) - 1) << first)
    }

    pub fn name(&self, phys: PhysReg) -> Register {
        match phys.class() {
            Class::Vector => self.isa.pick(Register::ZMM0, Register::YMM0) + u32::from(phys.0),
            Class::Mask => Register::K0 + u32::from(phys.0 - FIRST_MASK),
        }
    }

    pub fn is_resident(&self, value: Value) -> bool {
        self.registers.phys(value).is_some()
    }

    /// Whether this step is the last that needs the value.
    pub fn is_dying(&self, value: Value) -> bool {
        self.liveness.end(value.index()) == self.position
    }

    pub fn literal_of(&self, value: Value) -> Option<u32> {
        match self.wide.values[value.index()].home {
            ValueLocation::Literal(bits) => Some(bits),
            _ => None,
        }
    }

    fn new_spill_slot(&mut self) -> u32 {
        self.layout.spill_slots += 1;
        self.layout.spill_slots - 1
    }

    pub fn home(&mut self, value: Value) -> MemoryOperand {
        match self.wide.values[value.index()].home {
            ValueLocation::Literal(bits) => self.layout.literal(bits),
            ValueLocation::Setup(index) => self.layout.setup_value(index),
            ValueLocation::Input(slot, instance) => self.layout.batch_slot(slot as usize, instance),
            ValueLocation::Spill => {
                let known = self.registers.spill_slots[value.index()]
                    .or_else(|| self.registers.free_slots.pop());
                let slot = known.unwrap_or_else(|| self.new_spill_slot());
                self.registers.spill_slots[value.index()] = Some(slot);
                self.layout.spill_slot(slot)
            }
        }
    }

    pub fn move_into(&mut self, dst: Register, src: impl Into<Operand>) {
        match src.into() {
            Operand::Register(src) if src == dst => {}
            Operand::Memory(src) if is_mask(dst) => self.asm.unary(
                Code::VEX_Kmovw_kr_km16,
                dst,
                MemoryOperand {
                    is_broadcast: false,
                    ..src
                },
            ),
            Operand::Memory(src) if src.is_broadcast => self.broadcast(dst, src),
            src if is_mask(dst) => self.asm.unary(Code::VEX_Kmovw_kr_km16, dst, src),
            src => self.asm.unary(
                self.isa.pick(
                    Code::EVEX_Vmovups_zmm_k1z_zmmm512,
                    Code::VEX_Vmovups_ymm_ymmm256,
                ),
                dst,
                src,
            ),
        }
    }

    pub fn broadcast(&mut self, dst: Register, word: MemoryOperand) {
        let code = self.isa.pick(
            Code::EVEX_Vbroadcastss_zmm_k1z_xmmm32,
            Code::VEX_Vbroadcastss_ymm_m32,
        );
        self.asm.unary(
            code,
            dst,
            MemoryOperand {
                is_broadcast: false,
                ..word
            },
        );
    }

    pub fn save(&mut self, dst: MemoryOperand, src: Register) {
        let vector = self.isa.pick(
            Code::EVEX_Vmovups_zmmm512_k1z_zmm,
            Code::VEX_Vmovups_ymmm256_ymm,
        );
        self.asm.store(
            if is_mask(src) {
                Code::VEX_Kmovw_m16_kr
            } else {
                vector
            },
            dst,
            src,
        );
    }

    /// Brings a value's home up to date.
    pub fn clean(&mut self, phys: PhysReg, value: Value) {
        if self.registers.state.dirty.has(phys) {
            let home = self.home(value);
            self.save(home, self.name(phys));
            self.registers.state.dirty.set(phys, false);
        }
    }

    pub fn evict(&mut self, phys: PhysReg, value: Value) {
        self.clean(phys, value);
        self.registers.vacate(value);
    }

    /// An empty register, which is pinned until the step ends.
    fn take(&mut self, class: Class) -> PhysReg {
        let Registers {
            state,
            pinned,
            next_uses,
            ..
        } = &self.registers;
        let candidates = self.usable(class).without(*pinned);
        // What need not be saved first is cheaper to give up.
        let merit = |&phys: &PhysReg| {
            u64::from(next_uses[phys.index()].saturating_sub(self.position))
                << if state.dirty.has(phys) { 0 } else { 2 }
        };
        let phys = candidates
            .without(state.occupied)
            .iter()
            .next()
            .or_else(|| candidates.iter().max_by_key(merit));
        let phys = phys.expect("no step needs more registers than the fewest allowed");
        if let Some(value) = state.held[phys.index()] {
            self.evict(phys, value);
        }
        self.registers.pinned.set(phys, true);
        phys
    }

    /// A register for this step's own use.
    pub fn temporary(&mut self, class: Class) -> Register {
        let phys = self.take(class);
        self.name(phys)
    }

    /// A value where it is.
    pub fn operand(&mut self, value: Value) -> Operand {
        match self.registers.phys(value) {
            Some(phys) => {
                self.registers.pinned.set(phys, true);
                self.name(phys).into()
            }
            None => self.home(value).into(),
        }
    }

    /// A value in a register.
    pub fn register(&mut self, value: Value) -> Register {
        match self.operand(value) {
            Operand::Register(register) => register,
            home => {
                let register = self.distinct_result(value);
                self.move_into(register, home);
                self.registers.state.dirty.set(
                    self.registers.phys(value).expect("it was just allocated"),
                    false,
                );
                register
            }
        }
    }

    /// A register for a result, which is not one of the step's operands.
    pub fn distinct_result(&mut self, value: Value) -> Register {
        let phys = self.take(self.class(value));
        self.registers.assign(value, phys, true);
        self.name(phys)
    }

    /// A register for the result of a step's last instruction, which may be one of its operands.
    pub fn result(&mut self, value: Value) -> Register {
        let mut phys = self.registers.phys(value);
        self.wide.steps[self.position as usize].for_each_read(|operand| {
            if phys.is_none() && self.is_dying(operand) && self.class(operand) == self.class(value)
            {
                phys = self.registers.phys(operand);
                self.registers.vacate(operand);
            }
        });
        let Some(phys) = phys else {
            return self.distinct_result(value);
        };
        self.registers.assign(value, phys, true);
        self.name(phys)
    }

    /// A register for a result, which starts out holding `initial`. Fetch the other operands first.
    pub fn result_from(&mut self, value: Value, initial: Value) -> Register {
        let source = self.operand(initial);
        let own = self
            .registers
            .phys(value)
            .filter(|&phys| initial == value || !self.registers.pinned.has(phys));
        let inherited = self
            .registers
            .phys(initial)
            .filter(|_| self.is_dying(initial));
        let phys = inherited
            .or(own)
            .unwrap_or_else(|| self.take(self.class(value)));
        if inherited.is_some() {
            self.registers.vacate(initial);
        }
        self.registers.assign(value, phys, true);
        self.move_into(self.name(phys), source);
        self.name(phys)
    }

    /// A measure of how long after this step a value is wanted, as a position.
    fn next_use(&self, value: Value) -> u32 {
        const AFTER_THE_LOOP: u32 = 1 << 30;
        let next = |from| {
            self.liveness
                .next_mention(value.index(), from)
                .unwrap_or(AFTER_THE_LOOP)
        };
        let following = next(self.position + 1);
        match self.registers.loops.last() {
            Some(around) if following >= around.end => match next(around.start) {
                first if first < around.end => around.end + first - around.start,
                _ => AFTER_THE_LOOP + following,
            },
            _ => following,
        }
    }

    pub fn note_next_use(&mut self, value: Value) {
        if let Some(phys) = self.registers.phys(value) {
            self.registers.next_uses[phys.index()] = self.next_use(value);
        }
    }

    pub fn unpin_all(&mut self) {
        self.registers.pinned = PhysRegSet::default();
    }
}
