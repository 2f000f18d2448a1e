//! The operations that a back end implements itself.

/// The bits of a true boolean.
pub const TRUE: u32 = u32::MAX;
/// The bits of a false boolean.
pub const FALSE: u32 = 0;

/// How a 32-bit word is read. Whether an integer is signed is up to the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// [`TRUE`] or [`FALSE`].
    Bool,
    /// An `int` or a `uint`.
    Int,
    /// An IEEE single, denormals included.
    Float,
}

/// An operation on `a`, `b` and `c` that has one right answer and never traps.
///
/// Floats round to nearest even, and integers wrap. Processors differ in the sign and payload of
/// the NaN that they make, so nothing built on primitives may let those bits reach a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// `a + b`.
    Add,
    /// `a - b`.
    Sub,
    /// `a * b`.
    Mul,
    /// `a / b`.
    Div,
    /// `a * b + c`, rounded once.
    MulAdd,
    /// `a * b - c`, rounded once.
    MulSub,
    /// `c - a * b`, rounded once.
    NegMulAdd,
    /// `-a`.
    Neg,
    /// `|a|`.
    Abs,
    /// The square root.
    Sqrt,
    /// Rounds down.
    Floor,
    /// Rounds up.
    Ceil,
    /// Rounds towards zero.
    Trunc,
    /// Rounds to the nearest whole number, ties to even.
    RoundEven,
    /// `a < b ? a : b`, so a NaN on either side gives `b`.
    Lesser,
    /// `a > b ? a : b`, so a NaN on either side gives `b`.
    Greater,
    /// `a < b` on floats.
    Less,
    /// `a <= b` on floats.
    LessEqual,
    /// `a == b` on floats.
    Equal,
    /// `a != b` on floats; true for a NaN.
    NotEqual,

    /// `a + b` on integers.
    IntAdd,
    /// `a - b` on integers.
    IntSub,
    /// The low 32 bits of `a * b`.
    IntMul,
    /// The signed minimum.
    IntMin,
    /// The signed maximum.
    IntMax,
    /// The unsigned minimum.
    UintMin,
    /// The unsigned maximum.
    UintMax,
    /// `a & b`.
    BitAnd,
    /// `a | b`.
    BitOr,
    /// `a ^ b`.
    BitXor,
    /// `a << (b & 31)`.
    ShiftLeft,
    /// `a >> (b & 31)`, copying the sign.
    IntShiftRight,
    /// `a >> (b & 31)`, bringing in zeros.
    UintShiftRight,
    /// Signed `a < b`.
    IntLess,
    /// `a == b` on integers.
    IntEqual,

    /// The float nearest to a signed integer.
    IntToFloat,
    /// Rounds towards zero; `i32::MIN` for a NaN and for what does not fit.
    FloatToInt,
    /// A float's bits as an integer.
    ToBits,
    /// The float that has an integer's bits.
    FromBits,

    /// `a && b`.
    And,
    /// `a && !b`.
    AndNot,
    /// `a || b`.
    Or,
    /// `a != b` on booleans.
    Xor,
    /// `!a`.
    Not,
    /// `a ? b : c`, for `b` and `c` of any one kind.
    Select,
}

impl Primitive {
    /// How many operands it reads.
    pub const fn arity(self) -> usize {
        use Primitive::*;
        match self {
            Neg | Abs | Sqrt | Floor | Ceil | Trunc | RoundEven | IntToFloat | FloatToInt
            | ToBits | FromBits | Not => 1,
            MulAdd | MulSub | NegMulAdd | Select => 3,
            _ => 2,
        }
    }

    /// The kind of its result; `None` for [`Select`](Self::Select), which keeps its choices' kind.
    pub const fn result(self) -> Option<Kind> {
        use Primitive::*;
        Some(match self {
            Add | Sub | Mul | Div | MulAdd | MulSub | NegMulAdd | Neg | Abs | Sqrt | Floor
            | Ceil | Trunc | RoundEven | Lesser | Greater | IntToFloat | FromBits => Kind::Float,
            IntAdd | IntSub | IntMul | IntMin | IntMax | UintMin | UintMax | BitAnd | BitOr
            | BitXor | ShiftLeft | IntShiftRight | UintShiftRight | FloatToInt | ToBits => {
                Kind::Int
            }
            Less | LessEqual | Equal | NotEqual | IntLess | IntEqual | And | AndNot | Or | Xor
            | Not => Kind::Bool,
            Select => return None,
        })
    }

    /// Whether `a` and `b` can change places.
    pub const fn commutes(self) -> bool {
        use Primitive::*;
        matches!(
            self,
            Add | Mul
                | MulAdd
                | MulSub
                | NegMulAdd
                | Equal
                | NotEqual
                | IntAdd
                | IntMul
                | IntMin
                | IntMax
                | UintMin
                | UintMax
                | BitAnd
                | BitOr
                | BitXor
                | IntEqual
                | And
                | Or
                | Xor
        )
    }

    /// The result for one set of operands: the definition that every back end is tested against.
    #[inline]
    pub fn evaluate(self, [a, b, c]: [u32; 3]) -> u32 {
        use Primitive::*;
        let [x, y, z] = [a, b, c].map(f32::from_bits);
        let (i, j) = (a as i32, b as i32);
        let truth = |holds: bool| if holds { TRUE } else { FALSE };
        let choose = |first: bool| if first { a } else { b };
        match self {
            Add => (x + y).to_bits(),
            Sub => (x - y).to_bits(),
            Mul => (x * y).to_bits(),
            Div => (x / y).to_bits(),
            // `f32::mul_add` is the C library's `fmaf`, and MinGW's is often off in its last bit.
            MulAdd => libm::fmaf(x, y, z).to_bits(),
            MulSub => libm::fmaf(x, y, -z).to_bits(),
            NegMulAdd => libm::fmaf(-x, y, z).to_bits(),
            Neg => (-x).to_bits(),
            Abs => x.abs().to_bits(),
            Sqrt => x.sqrt().to_bits(),
            Floor => x.floor().to_bits(),
            Ceil => x.ceil().to_bits(),
            Trunc => x.trunc().to_bits(),
            RoundEven => x.round_ties_even().to_bits(),
            Lesser => choose(x < y),
            Greater => choose(x > y),
            Less => truth(x < y),
            LessEqual => truth(x <= y),
            Equal => truth(x == y),
            NotEqual => truth(x != y),
            IntAdd => a.wrapping_add(b),
            IntSub => a.wrapping_sub(b),
            IntMul => a.wrapping_mul(b),
            IntMin => choose(i < j),
            IntMax => choose(i > j),
            UintMin => a.min(b),
            UintMax => a.max(b),
            BitAnd | And => a & b,
            BitOr | Or => a | b,
            BitXor | Xor => a ^ b,
            ShiftLeft => a.wrapping_shl(b),
            IntShiftRight => i.wrapping_shr(b) as u32,
            UintShiftRight => a.wrapping_shr(b),
            IntLess => truth(i < j),
            IntEqual => truth(a == b),
            IntToFloat => (i as f32).to_bits(),
            FloatToInt if x.abs() < 2_147_483_648.0 => x as i32 as u32,
            FloatToInt => i32::MIN as u32,
            ToBits | FromBits => a,
            AndNot => a & !b,
            Not => !a,
            Select => (a & b) | (!a & c),
        }
    }
}
