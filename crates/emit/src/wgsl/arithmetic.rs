//! Operations that give one value.

use shadewright_math::{Function, Primitive};

use crate::writer::Name;

/// The functions that expressions call. WGSL's own division gives `a` for a zero divisor, and its
/// remainder of negative numbers differs between drivers.
pub const HELPERS: &str = "\
fn is_nan(a: f32) -> bool { return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u; }
fn or_ones(a: u32, divisor: u32) -> u32 { return select(a, 0xffffffffu, divisor == 0u); }
fn int_div(a: u32, b: u32) -> u32 { return or_ones(u32(i32(a) / i32(b)), b); }
fn int_rem(a: u32, b: u32) -> u32 { return or_ones(a - b * u32(i32(a) / i32(b)), b); }
fn uint_div(a: u32, b: u32) -> u32 { return or_ones(a / b, b); }
fn uint_rem(a: u32, b: u32) -> u32 { return or_ones(a % b, b); }
";

pub fn primitive(primitive: Primitive, [a, b, c]: [Name; 3]) -> String {
    use Primitive::*;
    match primitive {
        Add | IntAdd => format!("{a} + {b}"),
        Sub | IntSub => format!("{a} - {b}"),
        Mul | IntMul => format!("{a} * {b}"),
        Div => format!("{a} / {b}"),
        MulAdd => format!("fma({a}, {b}, {c})"),
        MulSub => format!("fma({a}, {b}, -{c})"),
        NegMulAdd => format!("fma(-{a}, {b}, {c})"),
        Neg => format!("-{a}"),
        Abs => format!("abs({a})"),
        Sqrt => format!("sqrt({a})"),
        Floor => format!("floor({a})"),
        Ceil => format!("ceil({a})"),
        Trunc => format!("trunc({a})"),
        RoundEven => format!("round({a})"),
        Lesser => format!("select({b}, {a}, ({a} < {b}))"),
        Greater => format!("select({b}, {a}, ({a} > {b}))"),
        Less => format!("{a} < {b}"),
        LessEqual => format!("{a} <= {b}"),
        // A compiler may assume that a float equals itself, and `!=` is false for a NaN on Vulkan.
        Equal if a == b => format!("!is_nan({a})"),
        NotEqual if a == b => format!("is_nan({a})"),
        Equal | IntEqual => format!("{a} == {b}"),
        NotEqual => format!("!({a} == {b})"),
        IntMin => format!("u32(min(i32({a}), i32({b})))"),
        IntMax => format!("u32(max(i32({a}), i32({b})))"),
        UintMin => format!("min({a}, {b})"),
        UintMax => format!("max({a}, {b})"),
        BitAnd | And => format!("{a} & {b}"),
        BitOr | Or => format!("{a} | {b}"),
        BitXor => format!("{a} ^ {b}"),
        ShiftLeft => format!("{a} << ({b} & 31u)"),
        IntShiftRight => format!("u32(i32({a}) >> ({b} & 31u))"),
        UintShiftRight => format!("{a} >> ({b} & 31u)"),
        IntLess => format!("i32({a}) < i32({b})"),
        IntToFloat => format!("f32(i32({a}))"),
        FloatToInt => format!("select(0x80000000u, u32(i32({a})), (abs({a}) < 2147483648f))"),
        ToBits => format!("bitcast<u32>({a})"),
        FromBits => format!("bitcast<f32>({a})"),
        AndNot => format!("{a} & !{b}"),
        Xor => format!("{a} != {b}"),
        Not => format!("!{a}"),
        Select => format!("select({c}, {b}, {a})"),
    }
}

/// `None` where drivers differ from each other, or have no instruction to gain by. The definitions
/// that round by adding and taking away a large number must not be used: drivers cancel the two.
pub fn built_in(function: Function, [a, b, c]: [Name; 3]) -> Option<String> {
    use Function::*;
    Some(match function {
        Sin => format!("sin({a})"),
        Cos => format!("cos({a})"),
        Tan => format!("tan({a})"),
        Exp => format!("exp({a})"),
        Exp2 => format!("exp2({a})"),
        Log => format!("log({a})"),
        Log2 => format!("log2({a})"),
        Pow => format!("select(pow({a}, {b}), 1f, {b} == 0f)"),
        InverseSqrt => format!("inverseSqrt({a})"),
        Fract => format!("fract({a})"),
        Min => format!("min({a}, {b})"),
        Max => format!("max({a}, {b})"),
        Clamp => format!("min(max({a}, {b}), {c})"),
        IntDiv => format!("int_div({a}, {b})"),
        IntRem => format!("int_rem({a}, {b})"),
        UintDiv => format!("uint_div({a}, {b})"),
        UintRem => format!("uint_rem({a}, {b})"),
        UintToFloat => format!("f32({a})"),
        PackHalf => format!("pack2x16float(vec2f({a}, 0f))"),
        UnpackHalf => format!("unpack2x16float({a}).x"),
        RoundToHalf => format!("unpack2x16float(pack2x16float(vec2f({a}, 0f))).x"),
        Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Sign | Mod
        | Mix | Step | SmoothStep | FloatToUint | CanonicalBits => return None,
    })
}
