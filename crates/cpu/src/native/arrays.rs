//! Each lane's own memory. An array is a run of vectors, one for each of its words.

use iced_x86::Register::{EAX, EDX, RAX};
use iced_x86::{Code::*, MemoryOperand, Register};
use shadewright_math::Primitive::{BitXor, IntAdd, ShiftLeft, UintMin};
use shadewright_math::TRUE;

use super::Isa;
use super::arithmetic::{binary_code, shift_code};
use super::generator::Generator;
use super::layout::{SCRATCH_SLOTS, shifted};
use super::registers::Class;
use super::widen::Value;

/// An array's first vector, and the index of its last.
type Array = (MemoryOperand, u32);

fn indexed(memory: MemoryOperand, index: Register, scale: u32) -> MemoryOperand {
    MemoryOperand {
        index,
        scale,
        ..memory
    }
}

impl Generator<'_> {
    pub fn zero_arrays(&mut self) {
        let (bytes, step) = (
            self.layout.array_bytes() as i32,
            self.isa.vector_bytes() as i32,
        );
        if bytes == 0 {
            return;
        }
        let zero = self.temporary(Class::Vector);
        self.asm
            .binary(binary_code(self.isa, BitXor), zero, zero, zero);
        self.asm.immediate(Mov_r32_imm32, EAX, bytes - step);
        let next = self.asm.mark_here();
        self.save(indexed(self.layout.arrays(), RAX, 1), zero);
        self.asm.immediate(Sub_rm32_imm32, EAX, step);
        self.asm.jump(Jae_rel32_64, next);
        self.unpin_all();
    }

    /// The vector at an index that every lane shares.
    fn shared_element(&mut self, (first, last): Array, index: Value) -> MemoryOperand {
        if let Some(index) = self.literal_of(index) {
            return shifted(first, index.min(last) as usize * self.isa.vector_bytes());
        }
        self.asm.immediate(Mov_r32_imm32, EDX, last as i32);
        self.clamped_first_lane(index, EDX);
        self.asm
            .immediate(Shl_rm32_imm8, EAX, self.isa.vector_bytes().ilog2() as i32);
        indexed(first, RAX, 1)
    }

    /// Each lane's word, for a gather or a scatter.
    fn own_elements(&mut self, (first, last): Array, index: Value) -> MemoryOperand {
        let (index, words) = (self.register(index), self.temporary(Class::Vector));
        self.asm.binary(
            binary_code(self.isa, UintMin),
            words,
            index,
            self.layout.literal(last),
        );
        self.asm.unary_with(
            shift_code(self.isa, ShiftLeft),
            words,
            words,
            self.isa.lanes().ilog2(),
        );
        self.asm.binary(
            binary_code(self.isa, IntAdd),
            words,
            words,
            self.layout.lane_numbers(),
        );
        indexed(first, words, 4)
    }

    pub fn load_array(&mut self, dst: Value, array: Array, index: Value) {
        if self.wide.values[index.index()].is_uniform {
            let element = self.shared_element(array, index);
            let dst = self.result(dst);
            return self.move_into(dst, element);
        }
        let elements = self.own_elements(array, index);
        let mask = self.temporary(self.isa.pick(Class::Mask, Class::Vector));
        let dst = self.result(dst);
        self.gather(dst, elements, mask);
    }

    pub fn store_array(&mut self, array: Array, index: Value, src: Value, mask: Value) {
        let src = self.register(src);
        if !self.wide.values[index.index()].is_uniform {
            let (mask, elements) = (self.register(mask), self.own_elements(array, index));
            return self.scatter(elements, src, mask);
        }
        if self.literal_of(mask) == Some(TRUE) {
            let element = self.shared_element(array, index);
            return self.save(element, src);
        }
        let (mask, merged) = (self.register(mask), self.temporary(Class::Vector));
        let element = self.shared_element(array, index);
        self.move_into(merged, element);
        self.blend(merged, mask, src, merged);
        self.save(element, merged);
    }

    fn scatter(&mut self, elements: MemoryOperand, src: Register, mask: Register) {
        let spare = self.temporary(self.isa.pick(Class::Mask, Class::Vector));
        if self.isa == Isa::Avx512 {
            self.move_into(spare, mask);
            return self
                .asm
                .masked(spare)
                .store(EVEX_Vpscatterdd_vm32z_k1_zmm, elements, src);
        }
        // AVX2 has no scatter. Lanes outside the mask write back what they had, one by one.
        let merged = self.temporary(Class::Vector);
        self.gather(merged, elements, spare);
        self.blend(merged, mask, src, merged);
        let [places, words, _] = SCRATCH_SLOTS.map(|slot| self.layout.spill_slot(slot));
        self.save(places, elements.index);
        self.save(words, merged);
        for offset in (0..self.isa.vector_bytes()).step_by(size_of::<u32>()) {
            self.asm.unary(Mov_r32_rm32, EAX, shifted(places, offset));
            self.asm.unary(Mov_r32_rm32, EDX, shifted(words, offset));
            self.asm.store(Mov_rm32_r32, indexed(elements, RAX, 4), EDX);
        }
    }
}
