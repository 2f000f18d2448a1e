//! JavaScript, for a scene's expressions. Every step rounds as a float does.

use std::fmt::Display;

use shadewright_frame::DEFAULT_MAX_STEPS;
use shadewright_ir::{Axis, Input, Program, Sample, TableId};
use shadewright_math::{Function, Kind, Primitive};

use crate::writer::{Name, Syntax, Writer, list};

const HELPERS: &str = "\
const bits = new Uint32Array(1), floats = new Float32Array(bits.buffer), round = Math.fround;
const toBits = (a) => { floats[0] = a; return bits[0]; };
const fromBits = (a) => { bits[0] = a; return floats[0]; };
const roundEven = (a) => Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a);
";

/// The body of a function that returns a function for each program. That takes the uniforms' words
/// and gives the outputs, or nothing if a loop does not end.
pub fn javascript<'a>(programs: impl IntoIterator<Item = &'a Program>) -> String {
    let mut text = format!("{HELPERS}return [\n");
    for program in programs {
        let mut writer = Writer::new(JavaScript, program, &mut text);
        writer.open("(words) =>");
        writer.line(format!(
            "let steps_left = {DEFAULT_MAX_STEPS}, overrun = 0;"
        ));
        for (index, table) in program.tables.iter().enumerate() {
            writer.line(format!("const table{index} = [{}];", list(table)));
        }
        let outputs = list(writer.body().iter().map(|&value| Name::from(value)));
        writer.line(format!("return overrun ? undefined : [{outputs}];"));
        writer.close();
        writer.line(",");
    }
    text + "];"
}

/// An expression has no pixel and no textures, so whatever would read those is 0.
struct JavaScript;

impl Syntax for JavaScript {
    const FOREVER: &'static str = "for (;;)";

    fn constant(name: Name, _: Kind, expression: impl Display) -> String {
        format!("const {name} = {expression};")
    }

    fn variable(name: impl Display, _: Kind, expression: impl Display) -> String {
        format!("let {name} = {expression};")
    }

    fn array(name: &str, len: u32) -> String {
        format!("const {name} = new Uint32Array({len});")
    }

    fn literal(_: &mut Writer<'_, Self>, kind: Kind, bits: u32) -> String {
        match kind {
            Kind::Bool => (bits != 0).to_string(),
            Kind::Int => bits.to_string(),
            Kind::Float if f32::from_bits(bits).is_finite() => {
                format!("{:e}", f64::from(f32::from_bits(bits)))
            }
            Kind::Float => Self::from_word(kind, bits),
        }
    }

    fn from_word(kind: Kind, word: impl Display) -> String {
        match kind {
            Kind::Bool => format!("{word} > 0"),
            Kind::Int => format!("{word} >>> 0"),
            Kind::Float => format!("fromBits({word})"),
        }
    }

    fn to_word(kind: Kind, value: Name) -> String {
        match kind {
            Kind::Bool | Kind::Int => format!("+{value}"),
            Kind::Float => format!("toBits({value})"),
        }
    }

    fn at_most(index: Name, last: u32) -> String {
        format!("Math.min({index}, {last})")
    }

    fn uniform(word: u32) -> String {
        format!("words[{word}]")
    }

    fn uniform_at(word: Name) -> String {
        format!("words[{word}]")
    }

    fn table(_: &mut Writer<'_, Self>, table: TableId, index: Name) -> String {
        format!("table{}[{index}]", table.0)
    }

    fn primitive(primitive: Primitive, [a, b, c]: [Name; 3]) -> String {
        use Primitive::*;
        match primitive {
            Add => format!("round({a} + {b})"),
            Sub => format!("round({a} - {b})"),
            Mul => format!("round({a} * {b})"),
            Div => format!("round({a} / {b})"),
            // The product of two floats is exact in a double.
            MulAdd => format!("round({a} * {b} + {c})"),
            MulSub => format!("round({a} * {b} - {c})"),
            NegMulAdd => format!("round({c} - {a} * {b})"),
            Neg => format!("-{a}"),
            Abs => format!("Math.abs({a})"),
            Sqrt => format!("round(Math.sqrt({a}))"),
            Floor => format!("Math.floor({a})"),
            Ceil => format!("Math.ceil({a})"),
            Trunc => format!("Math.trunc({a})"),
            RoundEven => format!("roundEven({a})"),
            Lesser | UintMin => format!("{a} < {b} ? {a} : {b}"),
            Greater | UintMax => format!("{a} > {b} ? {a} : {b}"),
            Less => format!("{a} < {b}"),
            LessEqual => format!("{a} <= {b}"),
            Equal | IntEqual => format!("{a} === {b}"),
            NotEqual | Xor => format!("{a} !== {b}"),
            IntAdd => format!("({a} + {b}) >>> 0"),
            IntSub => format!("({a} - {b}) >>> 0"),
            IntMul => format!("Math.imul({a}, {b}) >>> 0"),
            IntMin => format!("Math.min({a} | 0, {b} | 0) >>> 0"),
            IntMax => format!("Math.max({a} | 0, {b} | 0) >>> 0"),
            BitAnd => format!("({a} & {b}) >>> 0"),
            BitOr => format!("({a} | {b}) >>> 0"),
            BitXor => format!("({a} ^ {b}) >>> 0"),
            ShiftLeft => format!("({a} << {b}) >>> 0"),
            IntShiftRight => format!("({a} >> {b}) >>> 0"),
            UintShiftRight => format!("{a} >>> {b}"),
            IntLess => format!("({a} | 0) < ({b} | 0)"),
            IntToFloat => format!("round({a} | 0)"),
            FloatToInt => format!("Math.abs({a}) < 2147483648 ? {a} >>> 0 : 2147483648"),
            ToBits => format!("toBits({a})"),
            FromBits => format!("fromBits({a})"),
            And => format!("{a} && {b}"),
            AndNot => format!("{a} && !{b}"),
            Or => format!("{a} || {b}"),
            Not => format!("!{a}"),
            Select => format!("{a} ? {b} : {c}"),
        }
    }

    /// A browser's own would put a sprite elsewhere than the CPU does.
    fn function(_: Function, _: [Name; 3]) -> Option<String> {
        None
    }

    fn derivative(_: Axis, _: Name) -> String {
        "0".into()
    }

    fn input(&self, _: Input, kind: Kind) -> String {
        Self::from_word(kind, 0)
    }

    fn texture_size(&self, _: u32, _: u8, _: Name) -> String {
        "0".into()
    }

    fn sample(writer: &mut Writer<'_, Self>, sample: &Sample) {
        for &result in &sample.results {
            writer.line(Self::constant(result.into(), Kind::Float, 0));
        }
    }
}
