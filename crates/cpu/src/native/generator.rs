//! Writes a kernel's function: a loop over groups of columns, around the widened steps.

use iced_x86::{Code, MemoryOperand, Register};
use shadewright_math::Primitive;

use super::assembler::{Assembler, CodeLabel, Section};
use super::joins::JoinPoint;
use super::layout::{BATCH, LITERALS, Layout, SCRATCH_SLOTS, at};
use super::registers::Registers;
use super::widen::{Value, Wide, widen};
use super::{Isa, Status, Target};
use crate::kernel::{Kernel, Label, Liveness, Operation, Side, Step};

// With those in `layout`, the arguments in System V's order. RAX and RDX are scratch.
const LITERALS_ARGUMENT: Register = Register::RDX;
const GROUPS_LEFT: Register = Register::RCX;
const BUDGET: Register = Register::R8;
const CANCEL_FLAG: Register = Register::R9;
const STEPS_LEFT: Register = Register::R11;

pub struct Generator<'a> {
    pub target: Target,
    pub isa: Isa,
    pub wide: &'a Wide,
    pub liveness: Liveness,
    pub asm: Assembler,
    pub layout: Layout,
    pub registers: Registers,
    /// By label.
    pub junctions: Vec<Vec<JoinPoint>>,
    /// The index of the step that is being written.
    pub position: u32,
    first_output: usize,
    over_budget: CodeLabel,
    cancelled: CodeLabel,
}

/// `None` if an offset or a jump would not fit in 32 bits.
pub fn generate(kernel: &Kernel, target: Target) -> Option<(Vec<u8>, Layout)> {
    let wide = widen(kernel, target);
    let layout = Layout::new(kernel, &wide, target.isa);
    i32::try_from(
        layout.frame_offset()
            + (wide.values.len() + SCRATCH_SLOTS.len()) * target.isa.vector_bytes(),
    )
    .ok()?;
    let mut asm = Assembler::new();
    let mut generator = Generator {
        target,
        isa: target.isa,
        wide: &wide,
        liveness: Liveness::new(&wide.steps, wide.values.len(), Value::index),
        over_budget: asm.mark(),
        cancelled: asm.mark(),
        asm,
        layout,
        registers: Registers::new(wide.values.len()),
        junctions: vec![Vec::new(); kernel.label_count as usize],
        position: 0,
        first_output: kernel.inputs.len(),
    };
    generator.function();
    let code = generator.asm.finish()?;

    Some((code, generator.layout))
}

impl Generator<'_> {
    fn function(&mut self) {
        self.asm
            .unary(Code::Mov_r64_rm64, LITERALS, LITERALS_ARGUMENT);
        let group = self.asm.mark_here();
        self.asm.unary(Code::Mov_r64_rm64, STEPS_LEFT, BUDGET);
        self.zero_arrays();
        self.steps();
        let group_bytes = self.layout.group_lanes() * size_of::<u32>();
        self.asm
            .immediate(Code::Add_rm64_imm32, BATCH, group_bytes as i32);
        self.asm.immediate(Code::Sub_rm64_imm8, GROUPS_LEFT, 1);
        self.asm.jump(Code::Jne_rel32_64, group);
        self.leave(Status::Done);

        self.asm.section = Section::Cold;
        for (mark, status) in [
            (self.over_budget, Status::OverBudget),
            (self.cancelled, Status::Cancelled),
        ] {
            self.asm.place(mark, self.asm.here());
            self.leave(status);
        }
    }

    fn leave(&mut self, status: Status) {
        self.asm
            .immediate(Code::Mov_r32_imm32, Register::EAX, status as i32);
        self.asm.bare(Code::VEX_Vzeroupper);
        self.asm.bare(Code::Retnq);
    }

    fn steps(&mut self) {
        // Values that a loop keeps alive die at a step that does not mention them.
        let mut dying_with_loops: Vec<Vec<Value>> = vec![Vec::new(); self.junctions.len()];
        let mut is_reachable = true;
        for (position, step) in (0..).zip(&self.wide.steps) {
            self.position = position;
            self.step(*step, is_reachable);
            self.unpin_all();
            let mut settle = |value: Value| {
                let end = self.liveness.end(value.index());
                if end == position {
                    return self.registers.release(value);
                }
                if let Step::Repeat(label, _) = self.wide.steps[end as usize] {
                    dying_with_loops[label.0 as usize].push(value);
                }
                self.note_next_use(value);
            };
            step.for_each_read(&mut settle);
            step.writes().iter().copied().for_each(settle);
            if let Step::Repeat(label, _) = step {
                dying_with_loops[label.0 as usize]
                    .drain(..)
                    .for_each(|value| self.registers.release(value));
            }
            match step {
                Step::Jump(_) | Step::Repeat(..) => is_reachable = false,
                Step::Label(_) => is_reachable = true,
                _ => {}
            }
            if matches!(step, Step::Label(_) | Step::Loop(_)) {
                self.registers
                    .state
                    .values()
                    .for_each(|(_, value)| self.note_next_use(value));
            }
        }
    }

    fn step(&mut self, step: Step<Value>, is_reachable: bool) {
        let instance = self.wide.instances[self.position as usize];
        match step {
            Step::Apply {
                dst,
                operation: Operation::Primitive(primitive),
                operands,
            } => self.primitive(primitive, dst, operands),
            Step::Apply {
                dst,
                operation: Operation::CompareWithin(comparison, outcome),
                operands: [a, b, mask],
            } => self.compare(comparison, dst, [a, b], Some((mask, outcome))),
            Step::Apply {
                dst,
                operation: Operation::ApplyWhere(primitive),
                operands,
            } => self.apply_where(primitive, dst, operands),
            Step::Apply { operation, .. } => unreachable!("the builder spells out {operation:?}"),
            Step::Copy { dst, src } => _ = self.result_from(dst, src),
            Step::CopyIf { dst, mask, src } => {
                self.primitive(Primitive::Select, dst, [mask, src, dst])
            }
            Step::Pick { dst, side, src } => self.pick(dst, side, src),
            Step::Load { dst, buffer, index } => self.load([dst], buffer, [index]),
            Step::LoadPair { dst, buffer, index } => self.load(dst, buffer, index),
            Step::LoadArray { dst, array, index } => {
                self.load_array(dst, self.layout.array(array, instance), index)
            }
            Step::StoreArray {
                array,
                index,
                src,
                mask,
            } => self.store_array(self.layout.array(array, instance), index, src, mask),
            Step::Output { slot, src } => {
                let src = self.register(src);
                self.save(
                    self.layout
                        .batch_slot(self.first_output + slot as usize, instance),
                    src,
                );
            }
            Step::Report { .. } => unreachable!("a program that reports is interpreted"),
            Step::Label(label) => self.label(label, is_reachable),
            Step::Jump(label) => self.jump_forward(Code::Jmp_rel32_64, label),
            Step::JumpIfNone { mask, label } => {
                let mask = self.register(mask);
                self.asm.unary(
                    self.isa
                        .pick(Code::VEX_Kortestw_kr_kr, Code::VEX_Vtestps_ymm_ymmm256),
                    mask,
                    mask,
                );
                self.jump_forward(Code::Je_rel32_64, label);
            }
            Step::Loop(label) => self.begin_loop(label),
            Step::Repeat(label, steps) => self.repeat(label, steps),
        }
    }

    fn pick(&mut self, dst: Value, side: Side, src: Value) {
        let code = match side {
            Side::Left => self.isa.pick(
                Code::EVEX_Vmovsldup_zmm_k1z_zmmm512,
                Code::VEX_Vmovsldup_ymm_ymmm256,
            ),
            Side::Right => self.isa.pick(
                Code::EVEX_Vmovshdup_zmm_k1z_zmmm512,
                Code::VEX_Vmovshdup_ymm_ymmm256,
            ),
            Side::Upper | Side::Lower => unreachable!("widening makes it a copy"),
        };
        let src = self.register(src);
        let dst = self.result(dst);
        self.asm.unary(code, dst, src);
    }

    fn repeat(&mut self, label: Label, steps: u32) {
        let start = self.end_loop(label);
        self.asm
            .immediate(Code::Sub_rm64_imm32, STEPS_LEFT, steps as i32);
        self.asm.jump(Code::Jb_rel32_64, self.over_budget);
        let flag: MemoryOperand = at(CANCEL_FLAG, 0);
        self.asm.immediate(Code::Cmp_rm8_imm8, flag, 0);
        self.asm.jump(Code::Je_rel32_64, start);
        self.asm.jump(Code::Jmp_rel32_64, self.cancelled);
    }
}
