//! Operations that give one value.

use shadewright_math::{Function, Primitive};

use crate::writer::Name;

/// The functions that expressions call. GLSL leaves a zero divisor and a negative remainder undefined.
pub const HELPERS: &str = "\
bool is_nan(float a) { return (floatBitsToUint(a) & 0x7fffffffu) > 0x7f800000u; }
uint uint_div(uint a, uint b) { return b == 0u ? 0xffffffffu : a / max(b, 1u); }
uint uint_rem(uint a, uint b) { return b == 0u ? 0xffffffffu : a % max(b, 1u); }
uint negated(uint a, uint sign) { return int(sign) < 0 ? 0u - a : a; }
uint int_div(uint a, uint b) { return b == 0u ? 0xffffffffu : negated(uint_div(negated(a, a), negated(b, b)), a ^ b); }
uint int_rem(uint a, uint b) { return b == 0u ? 0xffffffffu : a - b * int_div(a, b); }
";

pub fn primitive(primitive: Primitive, [a, b, c]: [Name; 3]) -> String {
    use Primitive::*;
    match primitive {
        Add | IntAdd => format!("{a} + {b}"),
        Sub | IntSub => format!("{a} - {b}"),
        Mul | IntMul => format!("{a} * {b}"),
        Div => format!("{a} / {b}"),
        MulAdd => format!("{a} * {b} + {c}"),
        MulSub => format!("{a} * {b} - {c}"),
        NegMulAdd => format!("{c} - {a} * {b}"),
        Neg => format!("-{a}"),
        Abs => format!("abs({a})"),
        Sqrt => format!("sqrt({a})"),
        Floor => format!("floor({a})"),
        Ceil => format!("ceil({a})"),
        Trunc => format!("trunc({a})"),
        RoundEven => format!("roundEven({a})"),
        Lesser => format!("{a} < {b} ? {a} : {b}"),
        Greater => format!("{a} > {b} ? {a} : {b}"),
        Less => format!("{a} < {b}"),
        LessEqual => format!("{a} <= {b}"),
        // A compiler may assume that a float equals itself.
        Equal if a == b => format!("!is_nan({a})"),
        NotEqual if a == b => format!("is_nan({a})"),
        Equal | IntEqual => format!("{a} == {b}"),
        NotEqual => format!("!({a} == {b})"),
        IntMin => format!("uint(min(int({a}), int({b})))"),
        IntMax => format!("uint(max(int({a}), int({b})))"),
        UintMin => format!("min({a}, {b})"),
        UintMax => format!("max({a}, {b})"),
        BitAnd => format!("{a} & {b}"),
        BitOr => format!("{a} | {b}"),
        BitXor => format!("{a} ^ {b}"),
        ShiftLeft => format!("{a} << ({b} & 31u)"),
        IntShiftRight => format!("uint(int({a}) >> ({b} & 31u))"),
        UintShiftRight => format!("{a} >> ({b} & 31u)"),
        IntLess => format!("int({a}) < int({b})"),
        IntToFloat => format!("float(int({a}))"),
        FloatToInt => format!("abs({a}) < 2147483648.0 ? uint(int({a})) : 0x80000000u"),
        ToBits => format!("floatBitsToUint({a})"),
        FromBits => format!("uintBitsToFloat({a})"),
        And => format!("{a} && {b}"),
        AndNot => format!("{a} && !{b}"),
        Or => format!("{a} || {b}"),
        Xor => format!("{a} != {b}"),
        Not => format!("!{a}"),
        Select => format!("{a} ? {b} : {c}"),
    }
}

/// The same functions as WGSL leaves to the driver.
pub fn built_in(function: Function, operands @ [a, b, _]: [Name; 3]) -> Option<String> {
    use Function::*;
    Some(match function {
        Pow => format!("{b} == 0.0 ? 1.0 : pow({a}, {b})"),
        InverseSqrt => format!("inversesqrt({a})"),
        UintToFloat => format!("float({a})"),
        PackHalf => format!("packHalf2x16(vec2({a}, 0.0))"),
        UnpackHalf => format!("unpackHalf2x16({a}).x"),
        RoundToHalf => format!("unpackHalf2x16(packHalf2x16(vec2({a}, 0.0))).x"),
        // The others are spelled alike.
        _ => return crate::wgsl::built_in(function, operands),
    })
}
