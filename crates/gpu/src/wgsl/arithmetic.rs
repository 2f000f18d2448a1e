//! Operations that give one value.

use shadewright_ir::{Axis, Memory, Op, Value};
use shadewright_math::{Function, Kind, Machine, Primitive};

use super::{Name, Writer, from_word};

/// The functions that expressions call. WGSL's own division gives `a` for a zero divisor, and its
/// remainder of negative numbers differs between drivers.
pub(super) const HELPERS: &str = "\
fn is_nan(a: f32) -> bool { return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u; }
fn or_ones(a: u32, divisor: u32) -> u32 { return select(a, 0xffffffffu, divisor == 0u); }
fn int_div(a: u32, b: u32) -> u32 { return or_ones(u32(i32(a) / i32(b)), b); }
fn int_rem(a: u32, b: u32) -> u32 { return or_ones(a - b * u32(i32(a) / i32(b)), b); }
fn uint_div(a: u32, b: u32) -> u32 { return or_ones(a / b, b); }
fn uint_rem(a: u32, b: u32) -> u32 { return or_ones(a % b, b); }
";

impl Writer<'_> {
    pub(super) fn define(&mut self, value: Value) {
        let kind = self.kind(value);
        let expression = match self.program.instruction(value).op {
            Op::Constant(bits) => literal(kind, bits),
            Op::Unwritten => literal(kind, 0),
            Op::Uniform(word) => {
                from_word(kind, format_args!("draw.words[{}][{}]", word / 4, word % 4))
            }
            Op::Input(input) => self.input(input, kind),
            Op::Primitive(operation, operands) => primitive(operation, operands.map(Name::from)),
            Op::Function(function, operands) => {
                let operands = operands.map(Name::from);
                built_in(function, operands)
                    .unwrap_or_else(|| function.run(self, operands).to_string())
            }
            Op::Derivative(Axis::X, of) => format!("dpdxFine({})", Name::from(of)),
            Op::Derivative(Axis::Y, of) => format!("dpdyFine({}) * draw.y_sign", Name::from(of)),
            Op::Load(memory, index) => from_word(kind, self.load(memory, index.into())),
            Op::TextureSize {
                texture,
                axis,
                level,
            } => self.texture_size(texture, axis, level.into()),
            Op::Bound => unreachable!("{value:?} is defined by the node that binds it"),
        };
        self.line(format!("let {} = {expression};", Name::from(value)));
    }

    fn load(&mut self, memory: Memory, index: Name) -> String {
        let (start, len) = match memory {
            Memory::Array(array) => return self.array_word(array, index),
            Memory::Uniforms { start, len } => (start, len),
            Memory::Table(table) => (
                self.reflection.stage(self.stage).table_starts[table.0 as usize],
                self.program.tables[table.0 as usize].len() as u32,
            ),
        };
        let word = self.bind(format_args!("{start}u + min({index}, {}u)", len - 1));
        format!("draw.words[{word} >> 2u][{word} & 3u]")
    }

    pub(super) fn array_word(&self, array: shadewright_ir::ArrayId, index: Name) -> String {
        let last = self.program.arrays[array.0 as usize].len - 1;
        format!("array{}[min({index}, {last}u)]", array.0)
    }
}

/// Writes out the functions that are left to their one definition.
impl Machine for Writer<'_> {
    type Value = Name;

    fn constant(&mut self, kind: Kind, bits: u32) -> Name {
        self.bind(literal(kind, bits))
    }

    fn apply(&mut self, operation: Primitive, operands: [Name; 3]) -> Name {
        self.bind(primitive(operation, operands))
    }
}

/// Always bound by a `let`: WGSL refuses an expression of bare literals that overflows.
fn literal(kind: Kind, bits: u32) -> String {
    match kind {
        Kind::Bool => (bits != 0).to_string(),
        Kind::Int => format!("{bits}u"),
        Kind::Float if bits == 0 || f32::from_bits(bits).is_normal() => {
            format!("{:e}f", f32::from_bits(bits))
        }
        Kind::Float => format!("bitcast<f32>({bits:#x}u)"),
    }
}

fn primitive(primitive: Primitive, [a, b, c]: [Name; 3]) -> String {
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
fn built_in(function: Function, [a, b, c]: [Name; 3]) -> Option<String> {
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
