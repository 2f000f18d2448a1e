//! The instructions for each primitive.

use std::convert;

use iced_x86::{Code, Code::*, Register};
use shadewright_math::Primitive;

use super::Isa;
use super::assembler::Operand;
use super::generator::Generator;
use super::registers::Class;
use super::widen::Value;

/// The instruction of a primitive that has two vector operands and a vector result.
pub fn binary_code(isa: Isa, primitive: Primitive) -> Code {
    use Primitive::*;
    let (avx512, avx2) = match primitive {
        Add => (
            EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er,
            VEX_Vaddps_ymm_ymm_ymmm256,
        ),
        Sub => (
            EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er,
            VEX_Vsubps_ymm_ymm_ymmm256,
        ),
        Mul => (
            EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er,
            VEX_Vmulps_ymm_ymm_ymmm256,
        ),
        Div => (
            EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er,
            VEX_Vdivps_ymm_ymm_ymmm256,
        ),
        Lesser => (
            EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae,
            VEX_Vminps_ymm_ymm_ymmm256,
        ),
        Greater => (
            EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae,
            VEX_Vmaxps_ymm_ymm_ymmm256,
        ),
        IntAdd => (
            EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpaddd_ymm_ymm_ymmm256,
        ),
        IntSub => (
            EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpsubd_ymm_ymm_ymmm256,
        ),
        IntMul => (
            EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpmulld_ymm_ymm_ymmm256,
        ),
        IntMin => (
            EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpminsd_ymm_ymm_ymmm256,
        ),
        IntMax => (
            EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpmaxsd_ymm_ymm_ymmm256,
        ),
        UintMin => (
            EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpminud_ymm_ymm_ymmm256,
        ),
        UintMax => (
            EVEX_Vpmaxud_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpmaxud_ymm_ymm_ymmm256,
        ),
        BitAnd | And => (
            EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpand_ymm_ymm_ymmm256,
        ),
        BitOr | Or => (EVEX_Vpord_zmm_k1z_zmm_zmmm512b32, VEX_Vpor_ymm_ymm_ymmm256),
        BitXor | Xor => (
            EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpxor_ymm_ymm_ymmm256,
        ),
        ShiftLeft => (
            EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpsllvd_ymm_ymm_ymmm256,
        ),
        IntShiftRight => (
            EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpsravd_ymm_ymm_ymmm256,
        ),
        UintShiftRight => (
            EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32,
            VEX_Vpsrlvd_ymm_ymm_ymmm256,
        ),
        _ => unreachable!("{primitive:?} has no instruction of this form"),
    };
    isa.pick(avx512, avx2)
}

/// The instruction that shifts by a constant.
pub fn shift_code(isa: Isa, primitive: Primitive) -> Code {
    match primitive {
        Primitive::ShiftLeft => {
            isa.pick(EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8, VEX_Vpslld_ymm_ymm_imm8)
        }
        Primitive::IntShiftRight => {
            isa.pick(EVEX_Vpsrad_zmm_k1z_zmmm512b32_imm8, VEX_Vpsrad_ymm_ymm_imm8)
        }
        _ => isa.pick(EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8, VEX_Vpsrld_ymm_ymm_imm8),
    }
}

/// The forms 132, 213 and 231, whose digits give the operands of `a * b + c`.
fn fused_codes(isa: Isa, primitive: Primitive) -> [Code; 3] {
    match primitive {
        Primitive::MulAdd => isa.pick(
            [
                EVEX_Vfmadd132ps_zmm_k1z_zmm_zmmm512b32_er,
                EVEX_Vfmadd213ps_zmm_k1z_zmm_zmmm512b32_er,
                EVEX_Vfmadd231ps_zmm_k1z_zmm_zmmm512b32_er,
            ],
            [
                VEX_Vfmadd132ps_ymm_ymm_ymmm256,
                VEX_Vfmadd213ps_ymm_ymm_ymmm256,
                VEX_Vfmadd231ps_ymm_ymm_ymmm256,
            ],
        ),
        Primitive::MulSub => isa.pick(
            [
                EVEX_Vfmsub132ps_zmm_k1z_zmm_zmmm512b32_er,
                EVEX_Vfmsub213ps_zmm_k1z_zmm_zmmm512b32_er,
                EVEX_Vfmsub231ps_zmm_k1z_zmm_zmmm512b32_er,
            ],
            [
                VEX_Vfmsub132ps_ymm_ymm_ymmm256,
                VEX_Vfmsub213ps_ymm_ymm_ymmm256,
                VEX_Vfmsub231ps_ymm_ymm_ymmm256,
            ],
        ),
        _ => isa.pick(
            [
                EVEX_Vfnmadd132ps_zmm_k1z_zmm_zmmm512b32_er,
                EVEX_Vfnmadd213ps_zmm_k1z_zmm_zmmm512b32_er,
                EVEX_Vfnmadd231ps_zmm_k1z_zmm_zmmm512b32_er,
            ],
            [
                VEX_Vfnmadd132ps_ymm_ymm_ymmm256,
                VEX_Vfnmadd213ps_ymm_ymm_ymmm256,
                VEX_Vfnmadd231ps_ymm_ymm_ymmm256,
            ],
        ),
    }
}

/// A comparison's immediate, and the one that means the same with the operands exchanged.
fn predicates(primitive: Primitive) -> [u32; 2] {
    match primitive {
        Primitive::Less => [0x11, 0x1e],
        Primitive::LessEqual => [0x12, 0x1d],
        Primitive::NotEqual => [4, 4],
        Primitive::IntLess => [1, 6],
        _ => [0, 0],
    }
}

impl Generator<'_> {
    pub fn primitive(&mut self, primitive: Primitive, dst: Value, [a, b, c]: [Value; 3]) {
        use Primitive::*;
        let isa = self.isa;
        match (primitive, isa) {
            (MulAdd | MulSub | NegMulAdd, _) => {
                self.fused(fused_codes(isa, primitive), dst, [a, b, c])
            }
            (Sqrt, _) => self.unary(
                isa.pick(EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er, VEX_Vsqrtps_ymm_ymmm256),
                dst,
                a,
            ),
            (IntToFloat, _) => self.unary(
                isa.pick(
                    EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er,
                    VEX_Vcvtdq2ps_ymm_ymmm256,
                ),
                dst,
                a,
            ),
            (FloatToInt, _) => self.unary(
                isa.pick(
                    EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae,
                    VEX_Vcvttps2dq_ymm_ymmm256,
                ),
                dst,
                a,
            ),
            (RoundEven, _) => self.round(0, dst, a),
            (Floor, _) => self.round(1, dst, a),
            (Ceil, _) => self.round(2, dst, a),
            (Trunc, _) => self.round(3, dst, a),
            (ShiftLeft | IntShiftRight | UintShiftRight, _) => self.shift(primitive, dst, a, b),
            (Select, _) => self.select(dst, [a, b, c]),
            (Less | LessEqual | Equal | NotEqual, _) | (IntLess | IntEqual, Isa::Avx512) => {
                self.compare(primitive, dst, [a, b], None)
            }
            (IntLess, Isa::Avx2) => self.binary(VEX_Vpcmpgtd_ymm_ymm_ymmm256, dst, b, a),
            (IntEqual, Isa::Avx2) => self.binary(VEX_Vpcmpeqd_ymm_ymm_ymmm256, dst, a, b),
            (And, Isa::Avx512) => self.binary(VEX_Kandw_kr_kr_kr, dst, a, b),
            (Or, Isa::Avx512) => self.binary(VEX_Korw_kr_kr_kr, dst, a, b),
            (Xor, Isa::Avx512) => self.binary(VEX_Kxorw_kr_kr_kr, dst, a, b),
            (AndNot, _) => self.binary(
                isa.pick(VEX_Kandnw_kr_kr_kr, VEX_Vpandn_ymm_ymm_ymmm256),
                dst,
                b,
                a,
            ),
            (Not, _) => self.not(dst, a),
            _ if primitive.commutes() && self.is_better_exchanged(a, b) => {
                self.binary(binary_code(isa, primitive), dst, b, a)
            }
            _ => self.binary(binary_code(isa, primitive), dst, a, b),
        }
    }

    /// Only an instruction's second operand can be read from memory.
    fn is_better_exchanged(&self, a: Value, b: Value) -> bool {
        !self.is_resident(a) && self.is_resident(b)
    }

    /// The first in a register, and the second wherever it is, without one displacing the other.
    fn pair(&mut self, a: Value, b: Value) -> (Register, Operand) {
        self.operand(b);
        let a = self.register(a);
        (
            a,
            if self.class(b) == Class::Mask {
                self.register(b).into()
            } else {
                self.operand(b)
            },
        )
    }

    fn unary(&mut self, code: Code, dst: Value, a: Value) {
        let a = self.operand(a);
        let dst = self.result(dst);
        self.asm.unary(code, dst, a);
    }

    fn binary(&mut self, code: Code, dst: Value, a: Value, b: Value) {
        let (a, b) = self.pair(a, b);
        let dst = self.result(dst);
        self.asm.binary(code, dst, a, b);
    }

    fn round(&mut self, mode: u32, dst: Value, a: Value) {
        const QUIETLY: u32 = 8;
        let a = self.operand(a);
        let dst = self.result(dst);
        self.asm.unary_with(
            self.isa.pick(
                EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae,
                VEX_Vroundps_ymm_ymmm256_imm8,
            ),
            dst,
            a,
            mode | QUIETLY,
        );
    }

    /// `within` is an AVX-512 mask, and the outcome that is looked for in its lanes.
    pub fn compare(
        &mut self,
        comparison: Primitive,
        dst: Value,
        [a, b]: [Value; 2],
        within: Option<(Value, bool)>,
    ) {
        const OPPOSITE: u32 = 4;
        let code = match comparison {
            Primitive::IntLess | Primitive::IntEqual => EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8,
            _ => self.isa.pick(
                EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae,
                VEX_Vcmpps_ymm_ymm_ymmm256_imm8,
            ),
        };
        let is_exchanged = self.is_better_exchanged(a, b);
        let (a, b) = if is_exchanged {
            self.pair(b, a)
        } else {
            self.pair(a, b)
        };
        let (mask, outcome) = within.map_or((Register::None, true), |(mask, outcome)| {
            (self.register(mask), outcome)
        });
        let predicate =
            predicates(comparison)[usize::from(is_exchanged)] ^ if outcome { 0 } else { OPPOSITE };
        let dst = self.result(dst);
        self.asm
            .masked(mask)
            .binary_with(code, dst, a, b, predicate);
    }

    pub fn apply_where(
        &mut self,
        primitive: Primitive,
        dst: Value,
        [first, second, mask]: [Value; 3],
    ) {
        let ((a, b), mask) = (self.pair(first, second), self.register(mask));
        let dst = self.result_from(dst, first);
        self.asm
            .masked(mask)
            .binary(binary_code(self.isa, primitive), dst, a, b);
    }

    fn not(&mut self, dst: Value, a: Value) {
        let a = self.register(a);
        let dst = self.result(dst);
        match self.isa {
            Isa::Avx512 => self.asm.unary(VEX_Knotw_kr_kr, dst, a),
            Isa::Avx2 => self.asm.binary(
                VEX_Vpxor_ymm_ymm_ymmm256,
                dst,
                a,
                self.layout.literal(u32::MAX),
            ),
        }
    }

    fn shift(&mut self, primitive: Primitive, dst: Value, a: Value, count: Value) {
        let a = self.register(a);
        if let Some(count) = self.literal_of(count) {
            let dst = self.result(dst);
            return self
                .asm
                .unary_with(shift_code(self.isa, primitive), dst, a, count % u32::BITS);
        }
        let (count, wrapped) = (self.register(count), self.temporary(Class::Vector));
        self.asm.binary(
            binary_code(self.isa, Primitive::BitAnd),
            wrapped,
            count,
            self.layout.literal(u32::BITS - 1),
        );
        let dst = self.result(dst);
        self.asm
            .binary(binary_code(self.isa, primitive), dst, a, wrapped);
    }

    fn select(&mut self, dst: Value, [mask, chosen, otherwise]: [Value; 3]) {
        self.operand(mask);
        let (otherwise, chosen) = self.pair(otherwise, chosen);
        let mask = self.register(mask);
        let dst = self.result(dst);
        self.blend(dst, mask, chosen, otherwise);
    }

    pub fn blend(
        &mut self,
        dst: Register,
        mask: Register,
        chosen: impl convert::Into<Operand>,
        otherwise: Register,
    ) {
        match self.isa {
            Isa::Avx512 => self.asm.masked(mask).binary(
                EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32,
                dst,
                otherwise,
                chosen,
            ),
            Isa::Avx2 => self.asm.ternary(
                VEX_Vblendvps_ymm_ymm_ymmm256_ymm,
                dst,
                otherwise,
                chosen,
                mask,
            ),
        }
    }

    /// The instruction overwrites one of its operands, so that should be one that can be spared.
    fn fused(
        &mut self,
        [code_132, code_213, code_231]: [Code; 3],
        dst: Value,
        operands: [Value; 3],
    ) {
        let merit = |&at: &usize| match operands[at] {
            operand if operand == dst => 3,
            operand if !self.is_resident(operand) => 1,
            operand if self.is_dying(operand) => 2,
            _ => 0,
        };
        let overwritten = (0..3).max_by_key(merit).unwrap_or(2);
        let [a, b, c] = operands;
        let factor = if overwritten == 0 { b } else { a };
        let (code, second, third) = match overwritten {
            2 if self.is_better_exchanged(a, b) => (code_231, b, a),
            2 => (code_231, a, b),
            _ if self.is_better_exchanged(factor, c) => (code_132, c, factor),
            _ => (code_213, factor, c),
        };
        self.operand(operands[overwritten]);
        let (second, third) = self.pair(second, third);
        let dst = self.result_from(dst, operands[overwritten]);
        self.asm.binary(code, dst, second, third);
    }
}
