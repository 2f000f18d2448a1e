//! Reads from buffers. Neighbouring pixels mostly read neighbouring words, and two whole vectors
//! and a permutation are then several times quicker than a gather.

use iced_x86::Register::{EAX, K0, RAX, RDX, XMM0, YMM0};
use iced_x86::{Code, Code::*, Instruction, MemoryOperand, Register};
use shadewright_math::Primitive::{BitOr, BitXor, IntAdd, IntSub, ShiftLeft, UintMin};

use super::Isa;
use super::arithmetic::{binary_code, shift_code};
use super::assembler::{CodeLabel, Operand, Section};
use super::generator::Generator;
use super::layout::{BufferFields, SCRATCH_SLOTS, shifted};
use super::registers::Class;
use super::widen::Value;

/// The words of the buffer whose address is in RDX, from an index or a vector of them.
fn words_at(index: Register) -> MemoryOperand {
    MemoryOperand::with_base_index_scale(RDX, index, 4)
}

fn low_lanes(vector: Register) -> Register {
    let first = if vector >= Register::ZMM0 {
        Register::ZMM0
    } else {
        Register::YMM0
    };
    XMM0 + (vector as u32 - first as u32)
}

impl Generator<'_> {
    /// Puts a value's first lane in EAX, or `limit` if that is less.
    pub fn clamped_first_lane(
        &mut self,
        value: Value,
        limit: impl std::convert::Into<Operand> + Copy,
    ) {
        match self.operand(value) {
            Operand::Register(vector) => self.asm.unary(
                self.isa.pick(EVEX_Vmovd_rm32_xmm, VEX_Vmovd_rm32_xmm),
                EAX,
                low_lanes(vector),
            ),
            Operand::Memory(home) => self.asm.unary(
                Mov_r32_rm32,
                EAX,
                MemoryOperand {
                    is_broadcast: false,
                    ..home
                },
            ),
        }
        self.asm.unary(Cmp_r32_rm32, EAX, limit);
        self.asm.unary(Cmova_r32_rm32, EAX, limit);
    }

    pub fn load<const N: usize>(&mut self, dst: [Value; N], buffer: u32, indices: [Value; N]) {
        let buffer = self.layout.buffer(buffer);
        self.asm.unary(Mov_r64_rm64, RDX, buffer.address);
        if let ([dst], [index]) = (&dst[..], &indices[..])
            && self.wide.values[index.index()].is_uniform
        {
            self.clamped_first_lane(*index, buffer.last);
            let dst = self.result(*dst);
            return self.broadcast(dst, words_at(RAX));
        }

        let first = indices[0];
        let indices = indices.map(|index| self.register(index));
        let dst = dst.map(|dst| self.distinct_result(dst));
        let spare = [
            self.temporary(Class::Vector),
            self.temporary(self.isa.pick(Class::Mask, Class::Vector)),
        ];
        let scattered = self.asm.mark();
        self.clamped_first_lane(first, buffer.last_window);
        self.spread_first_lane(spare[0]);
        self.measure(dst, indices, spare[0], spare[0], 2 * self.isa.lanes());
        self.asm.jump(Jne_rel32_64, scattered);
        self.permute_window(dst, words_at(RAX), spare);
        let done = self.asm.mark_here();

        self.asm.section = Section::Cold;
        self.asm.place(scattered, self.asm.here());
        if let (&[left, right], &[first, second]) = (&dst[..], &indices[..]) {
            let apart = self.asm.mark();
            self.gather_pairs([left, right], buffer, [first, second], spare, apart);
            self.asm.jump(Jmp_rel32_64, done);
            self.asm.place(apart, self.asm.here());
        }
        for (dst, index) in dst.into_iter().zip(indices) {
            self.gather_clamped(dst, buffer, index, spare);
        }
        self.asm.jump(Jmp_rel32_64, done);
        self.asm.section = Section::Hot;
    }

    /// Puts EAX in every lane.
    fn spread_first_lane(&mut self, dst: Register) {
        match self.isa {
            Isa::Avx512 => self.asm.unary(EVEX_Vpbroadcastd_zmm_k1z_r32, dst, EAX),
            Isa::Avx2 => {
                self.asm.unary(VEX_Vmovd_xmm_rm32, low_lanes(dst), EAX);
                self.asm
                    .unary(VEX_Vpbroadcastd_ymm_xmmm32, dst, low_lanes(dst));
            }
        }
    }

    /// Counts indices from `start`, and sets the zero flag if all are less than `reach` past it.
    fn measure<const N: usize>(
        &mut self,
        offsets: [Register; N],
        indices: [Register; N],
        start: Register,
        spare: Register,
        reach: usize,
    ) {
        for (offset, index) in offsets.into_iter().zip(indices) {
            self.asm
                .binary(binary_code(self.isa, IntSub), offset, index, start);
        }
        let mut all = offsets[0];
        for &offset in &offsets[1..] {
            self.asm
                .binary(binary_code(self.isa, BitOr), spare, all, offset);
            all = spare;
        }
        let beyond = self.layout.literal(!(reach as u32 - 1));
        match self.isa {
            Isa::Avx512 => {
                self.asm
                    .binary(EVEX_Vptestmd_kr_k1_zmm_zmmm512b32, K0, all, beyond);
                self.asm.unary(VEX_Kortestw_kr_kr, K0, K0);
            }
            Isa::Avx2 => self.asm.unary(VEX_Vptest_ymm_ymmm256, all, beyond),
        }
    }

    /// Reads each lane's two words as one, which takes half as long, if they are side by side.
    fn gather_pairs(
        &mut self,
        dst: [Register; 2],
        buffer: BufferFields,
        indices: [Register; 2],
        spare: [Register; 2],
        apart: CodeLabel,
    ) {
        let (isa, [starts, mask], [left, right]) = (self.isa, spare, dst);
        let [saved, window, _] = SCRATCH_SLOTS.map(|slot| self.layout.spill_slot(slot));
        self.broadcast(starts, buffer.last);
        self.asm.binary(
            binary_code(isa, IntSub),
            starts,
            starts,
            self.layout.literal(1),
        );
        self.asm
            .binary(binary_code(isa, UintMin), starts, starts, indices[0]);
        self.measure(dst, indices, starts, left, 2);
        self.asm.jump(Jne_rel32_64, apart);

        self.save(saved, starts);
        let half = isa.pick(
            YMM0 + (low_lanes(starts) as u32 - XMM0 as u32),
            low_lanes(starts),
        );
        let code = isa.pick(EVEX_Vpgatherdq_zmm_k1_vm32y, VEX_Vpgatherdq_ymm_vm32x_ymm);
        self.gather_with(code, left, words_at(half), mask);
        self.save(window, left);
        self.asm.unary(
            isa.pick(EVEX_Vmovups_ymm_k1z_ymmm256, VEX_Vmovups_xmm_xmmm128),
            half,
            shifted(saved, isa.vector_bytes() / 2),
        );
        self.gather_with(code, left, words_at(half), mask);
        self.save(shifted(window, isa.vector_bytes()), left);

        // Each lane's pair now lies at twice its number.
        self.move_into(starts, self.layout.lane_numbers());
        self.asm
            .binary(binary_code(isa, IntAdd), starts, starts, starts);
        self.asm
            .binary(binary_code(isa, IntAdd), right, right, starts);
        self.asm
            .binary(binary_code(isa, IntAdd), left, indices[0], starts);
        self.asm.binary(binary_code(isa, IntSub), left, left, saved);
        self.permute_window(dst, window, spare);
    }

    /// Turns offsets into the words that two vectors in memory have there.
    fn permute_window<const N: usize>(
        &mut self,
        offsets: [Register; N],
        low: MemoryOperand,
        [first, second]: [Register; 2],
    ) {
        let high = shifted(low, self.isa.vector_bytes());
        if self.isa == Isa::Avx512 {
            self.move_into(first, low);
        }
        for offset in offsets {
            match self.isa {
                Isa::Avx512 => {
                    self.asm
                        .binary(EVEX_Vpermi2d_zmm_k1z_zmm_zmmm512b32, offset, first, high)
                }
                Isa::Avx2 => {
                    self.asm
                        .binary(VEX_Vpermd_ymm_ymm_ymmm256, first, offset, low);
                    self.asm
                        .binary(VEX_Vpermd_ymm_ymm_ymmm256, second, offset, high);
                    // The bit that tells the halves apart becomes the sign.
                    self.asm
                        .unary_with(shift_code(self.isa, ShiftLeft), offset, offset, 28);
                    self.blend(offset, offset, second, first);
                }
            }
        }
    }

    fn gather_clamped(
        &mut self,
        dst: Register,
        buffer: BufferFields,
        index: Register,
        [clamped, mask]: [Register; 2],
    ) {
        self.broadcast(clamped, buffer.last);
        self.asm
            .binary(binary_code(self.isa, UintMin), clamped, clamped, index);
        self.gather(dst, words_at(clamped), mask);
    }

    /// `words` has a vector of indices that are in range. The mask is overwritten.
    pub fn gather(&mut self, dst: Register, words: MemoryOperand, mask: Register) {
        self.gather_with(
            self.isa
                .pick(EVEX_Vpgatherdd_zmm_k1_vm32z, VEX_Vpgatherdd_ymm_vm32y_ymm),
            dst,
            words,
            mask,
        );
    }

    fn gather_with(&mut self, code: Code, dst: Register, words: MemoryOperand, mask: Register) {
        // A gather merges into its result, and would wait for whatever was there.
        self.asm
            .binary(binary_code(self.isa, BitXor), dst, dst, dst);
        match self.isa {
            Isa::Avx512 => {
                self.asm.binary(VEX_Kxnorw_kr_kr_kr, mask, K0, K0);
                self.asm.masked(mask).unary(code, dst, words);
            }
            Isa::Avx2 => {
                self.asm
                    .binary(VEX_Vpcmpeqd_ymm_ymm_ymmm256, mask, mask, mask);
                self.asm.emit(Instruction::with3(code, dst, words, mask));
            }
        }
    }
}
