//! The built-in functions that take no sampler, with their signatures.

use crate::profile::Since;

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident = $name:literal: $($since:expr => $patterns:expr),+;)*) => {
        /// A built-in function that takes no sampler.
        ///
        /// Arguments are those of one of GLSL's overloads, so some may be scalars beside vectors.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs, reason = "the GLSL functions of the same names")]
        pub enum Builtin {
            $($(#[$doc])* $variant,)*
        }

        pub(crate) const SIGNATURES: &[(&str, Builtin, Since, &[&str])] =
            &[$($(($name, Builtin::$variant, $since, $patterns),)+)*];
    };
}

const ALWAYS: Since = Since::ALWAYS;
const MODERN: Since = Since::MODERN;
const BITS: Since = Since::both(300, 330);

// In a pattern, N is each size from 1 to 4, and C and R are each from 2 to 4.
const ONE: &[&str] = &["vecN(vecN)"];
const TWO: &[&str] = &["vecN(vecN, vecN)"];
const THREE: &[&str] = &["vecN(vecN, vecN, vecN)"];
const WITH_SCALAR: &[&str] = &["vecN(vecN, vecN)", "vecC(vecC, float)"];
const INTEGERS: &[&str] = &[
    "ivecN(ivecN, ivecN)",
    "ivecC(ivecC, int)",
    "uvecN(uvecN, uvecN)",
    "uvecC(uvecC, uint)",
];
const ORDER: &[&str] = &[
    "bvecC(vecC, vecC)",
    "bvecC(ivecC, ivecC)",
    "bvecC(uvecC, uvecC)",
];
const EQUALITY: &[&str] = &[
    "bvecC(vecC, vecC)",
    "bvecC(ivecC, ivecC)",
    "bvecC(uvecC, uvecC)",
    "bvecC(bvecC, bvecC)",
];

builtins! {
    Radians = "radians": ALWAYS => ONE;
    Degrees = "degrees": ALWAYS => ONE;
    Sin = "sin": ALWAYS => ONE;
    Cos = "cos": ALWAYS => ONE;
    Tan = "tan": ALWAYS => ONE;
    Asin = "asin": ALWAYS => ONE;
    Acos = "acos": ALWAYS => ONE;
    Atan = "atan": ALWAYS => ONE;
    /// `atan(y, x)`.
    Atan2 = "atan": ALWAYS => TWO;
    Sinh = "sinh": MODERN => ONE;
    Cosh = "cosh": MODERN => ONE;
    Tanh = "tanh": MODERN => ONE;
    Asinh = "asinh": MODERN => ONE;
    Acosh = "acosh": MODERN => ONE;
    Atanh = "atanh": MODERN => ONE;
    Pow = "pow": ALWAYS => TWO;
    Exp = "exp": ALWAYS => ONE;
    Log = "log": ALWAYS => ONE;
    Exp2 = "exp2": ALWAYS => ONE;
    Log2 = "log2": ALWAYS => ONE;
    Sqrt = "sqrt": ALWAYS => ONE;
    InverseSqrt = "inversesqrt": ALWAYS => ONE;
    Abs = "abs": ALWAYS => ONE, MODERN => &["ivecN(ivecN)"];
    Sign = "sign": ALWAYS => ONE, MODERN => &["ivecN(ivecN)"];
    Floor = "floor": ALWAYS => ONE;
    Trunc = "trunc": MODERN => ONE;
    Round = "round": MODERN => ONE;
    RoundEven = "roundEven": MODERN => ONE;
    Ceil = "ceil": ALWAYS => ONE;
    Fract = "fract": ALWAYS => ONE;
    Mod = "mod": ALWAYS => WITH_SCALAR;
    /// Its second argument is a place to store into, as the target of an assignment is.
    Modf = "modf": MODERN => TWO;
    Min = "min": ALWAYS => WITH_SCALAR, MODERN => INTEGERS;
    Max = "max": ALWAYS => WITH_SCALAR, MODERN => INTEGERS;
    Clamp = "clamp":
        ALWAYS => &["vecN(vecN, vecN, vecN)", "vecC(vecC, float, float)"],
        MODERN => &["ivecN(ivecN, ivecN, ivecN)", "ivecC(ivecC, int, int)"],
        MODERN => &["uvecN(uvecN, uvecN, uvecN)", "uvecC(uvecC, uint, uint)"];
    /// Its third argument may be boolean.
    Mix = "mix":
        ALWAYS => &["vecN(vecN, vecN, vecN)", "vecC(vecC, vecC, float)"],
        MODERN => &["vecN(vecN, vecN, bvecN)"];
    Step = "step": ALWAYS => &["vecN(vecN, vecN)", "vecC(float, vecC)"];
    SmoothStep = "smoothstep": ALWAYS => &["vecN(vecN, vecN, vecN)", "vecC(float, float, vecC)"];
    IsNan = "isnan": MODERN => &["bvecN(vecN)"];
    IsInf = "isinf": MODERN => &["bvecN(vecN)"];
    Fma = "fma": Since::both(320, 400) => THREE;
    FloatBitsToInt = "floatBitsToInt": BITS => &["ivecN(vecN)"];
    FloatBitsToUint = "floatBitsToUint": BITS => &["uvecN(vecN)"];
    IntBitsToFloat = "intBitsToFloat": BITS => &["vecN(ivecN)"];
    UintBitsToFloat = "uintBitsToFloat": BITS => &["vecN(uvecN)"];
    PackSnorm2x16 = "packSnorm2x16": Since::both(300, 420) => &["uint(vec2)"];
    UnpackSnorm2x16 = "unpackSnorm2x16": Since::both(300, 420) => &["vec2(uint)"];
    PackUnorm2x16 = "packUnorm2x16": Since::both(300, 400) => &["uint(vec2)"];
    UnpackUnorm2x16 = "unpackUnorm2x16": Since::both(300, 400) => &["vec2(uint)"];
    PackHalf2x16 = "packHalf2x16": Since::both(300, 420) => &["uint(vec2)"];
    UnpackHalf2x16 = "unpackHalf2x16": Since::both(300, 420) => &["vec2(uint)"];
    Length = "length": ALWAYS => &["float(vecN)"];
    Distance = "distance": ALWAYS => &["float(vecN, vecN)"];
    Dot = "dot": ALWAYS => &["float(vecN, vecN)"];
    Cross = "cross": ALWAYS => &["vec3(vec3, vec3)"];
    Normalize = "normalize": ALWAYS => ONE;
    FaceForward = "faceforward": ALWAYS => THREE;
    Reflect = "reflect": ALWAYS => TWO;
    Refract = "refract": ALWAYS => &["vecN(vecN, vecN, float)"];
    MatrixCompMult = "matrixCompMult": ALWAYS => &["matCxR(matCxR, matCxR)"];
    OuterProduct = "outerProduct": Since::both(300, 120) => &["matCxR(vecR, vecC)"];
    Transpose = "transpose": Since::both(300, 120) => &["matRxC(matCxR)"];
    Determinant = "determinant": Since::both(300, 150) => &["float(matC)"];
    Inverse = "inverse": Since::both(300, 140) => &["matC(matC)"];
    LessThan = "lessThan": ALWAYS => ORDER;
    LessThanEqual = "lessThanEqual": ALWAYS => ORDER;
    GreaterThan = "greaterThan": ALWAYS => ORDER;
    GreaterThanEqual = "greaterThanEqual": ALWAYS => ORDER;
    Equal = "equal": ALWAYS => EQUALITY;
    NotEqual = "notEqual": ALWAYS => EQUALITY;
    Any = "any": ALWAYS => &["bool(bvecC)"];
    All = "all": ALWAYS => &["bool(bvecC)"];
    Not = "not": ALWAYS => &["bvecC(bvecC)"];
    DFdx = "dFdx": Since::both(300, 110) => ONE;
    DFdy = "dFdy": Since::both(300, 110) => ONE;
    Fwidth = "fwidth": Since::both(300, 110) => ONE;
}
