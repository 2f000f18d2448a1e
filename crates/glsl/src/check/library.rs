//! The signatures of the built-in functions that take no sampler.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::lex::{Keyword, Word};
use crate::profile::Since;
use crate::tree::{Builtin, Shape, Type, TypeId};

pub(super) struct Overload {
    pub function: Builtin,
    pub since: Since,
    pub result: TypeId,
    pub parameters: Vec<TypeId>,
    /// As the table has it, for messages.
    pub pattern: &'static str,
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

#[rustfmt::skip]
const TABLE: &[(&str, Builtin, Since, &[&str])] = {
    use Builtin::*;
    &[
        ("radians", Radians, ALWAYS, ONE),
        ("degrees", Degrees, ALWAYS, ONE),
        ("sin", Sin, ALWAYS, ONE),
        ("cos", Cos, ALWAYS, ONE),
        ("tan", Tan, ALWAYS, ONE),
        ("asin", Asin, ALWAYS, ONE),
        ("acos", Acos, ALWAYS, ONE),
        ("atan", Atan, ALWAYS, ONE),
        ("atan", Atan2, ALWAYS, TWO),
        ("sinh", Sinh, MODERN, ONE),
        ("cosh", Cosh, MODERN, ONE),
        ("tanh", Tanh, MODERN, ONE),
        ("asinh", Asinh, MODERN, ONE),
        ("acosh", Acosh, MODERN, ONE),
        ("atanh", Atanh, MODERN, ONE),
        ("pow", Pow, ALWAYS, TWO),
        ("exp", Exp, ALWAYS, ONE),
        ("log", Log, ALWAYS, ONE),
        ("exp2", Exp2, ALWAYS, ONE),
        ("log2", Log2, ALWAYS, ONE),
        ("sqrt", Sqrt, ALWAYS, ONE),
        ("inversesqrt", InverseSqrt, ALWAYS, ONE),
        ("abs", Abs, ALWAYS, ONE),
        ("abs", Abs, MODERN, &["ivecN(ivecN)"]),
        ("sign", Sign, ALWAYS, ONE),
        ("sign", Sign, MODERN, &["ivecN(ivecN)"]),
        ("floor", Floor, ALWAYS, ONE),
        ("trunc", Trunc, MODERN, ONE),
        ("round", Round, MODERN, ONE),
        ("roundEven", RoundEven, MODERN, ONE),
        ("ceil", Ceil, ALWAYS, ONE),
        ("fract", Fract, ALWAYS, ONE),
        ("mod", Mod, ALWAYS, WITH_SCALAR),
        ("modf", Modf, MODERN, TWO),
        ("min", Min, ALWAYS, WITH_SCALAR),
        ("min", Min, MODERN, INTEGERS),
        ("max", Max, ALWAYS, WITH_SCALAR),
        ("max", Max, MODERN, INTEGERS),
        ("clamp", Clamp, ALWAYS, &["vecN(vecN, vecN, vecN)", "vecC(vecC, float, float)"]),
        ("clamp", Clamp, MODERN, &["ivecN(ivecN, ivecN, ivecN)", "ivecC(ivecC, int, int)"]),
        ("clamp", Clamp, MODERN, &["uvecN(uvecN, uvecN, uvecN)", "uvecC(uvecC, uint, uint)"]),
        ("mix", Mix, ALWAYS, &["vecN(vecN, vecN, vecN)", "vecC(vecC, vecC, float)"]),
        ("mix", Mix, MODERN, &["vecN(vecN, vecN, bvecN)"]),
        ("step", Step, ALWAYS, &["vecN(vecN, vecN)", "vecC(float, vecC)"]),
        ("smoothstep", SmoothStep, ALWAYS, &["vecN(vecN, vecN, vecN)", "vecC(float, float, vecC)"]),
        ("isnan", IsNan, MODERN, &["bvecN(vecN)"]),
        ("isinf", IsInf, MODERN, &["bvecN(vecN)"]),
        ("fma", Fma, Since::both(320, 400), THREE),
        ("floatBitsToInt", FloatBitsToInt, BITS, &["ivecN(vecN)"]),
        ("floatBitsToUint", FloatBitsToUint, BITS, &["uvecN(vecN)"]),
        ("intBitsToFloat", IntBitsToFloat, BITS, &["vecN(ivecN)"]),
        ("uintBitsToFloat", UintBitsToFloat, BITS, &["vecN(uvecN)"]),
        ("packSnorm2x16", PackSnorm2x16, Since::both(300, 420), &["uint(vec2)"]),
        ("unpackSnorm2x16", UnpackSnorm2x16, Since::both(300, 420), &["vec2(uint)"]),
        ("packUnorm2x16", PackUnorm2x16, Since::both(300, 400), &["uint(vec2)"]),
        ("unpackUnorm2x16", UnpackUnorm2x16, Since::both(300, 400), &["vec2(uint)"]),
        ("packHalf2x16", PackHalf2x16, Since::both(300, 420), &["uint(vec2)"]),
        ("unpackHalf2x16", UnpackHalf2x16, Since::both(300, 420), &["vec2(uint)"]),
        ("length", Length, ALWAYS, &["float(vecN)"]),
        ("distance", Distance, ALWAYS, &["float(vecN, vecN)"]),
        ("dot", Dot, ALWAYS, &["float(vecN, vecN)"]),
        ("cross", Cross, ALWAYS, &["vec3(vec3, vec3)"]),
        ("normalize", Normalize, ALWAYS, ONE),
        ("faceforward", FaceForward, ALWAYS, THREE),
        ("reflect", Reflect, ALWAYS, TWO),
        ("refract", Refract, ALWAYS, &["vecN(vecN, vecN, float)"]),
        ("matrixCompMult", MatrixCompMult, ALWAYS, &["matCxR(matCxR, matCxR)"]),
        ("outerProduct", OuterProduct, Since::both(300, 120), &["matCxR(vecR, vecC)"]),
        ("transpose", Transpose, Since::both(300, 120), &["matRxC(matCxR)"]),
        ("determinant", Determinant, Since::both(300, 150), &["float(matC)"]),
        ("inverse", Inverse, Since::both(300, 140), &["matC(matC)"]),
        ("lessThan", LessThan, ALWAYS, ORDER),
        ("lessThanEqual", LessThanEqual, ALWAYS, ORDER),
        ("greaterThan", GreaterThan, ALWAYS, ORDER),
        ("greaterThanEqual", GreaterThanEqual, ALWAYS, ORDER),
        ("equal", Equal, ALWAYS, EQUALITY),
        ("notEqual", NotEqual, ALWAYS, EQUALITY),
        ("any", Any, ALWAYS, &["bool(bvecC)"]),
        ("all", All, ALWAYS, &["bool(bvecC)"]),
        ("not", Not, ALWAYS, &["bvecC(bvecC)"]),
        ("dFdx", DFdx, Since::both(300, 110), ONE),
        ("dFdy", DFdy, Since::both(300, 110), ONE),
        ("fwidth", Fwidth, Since::both(300, 110), ONE),
    ]
};

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().map(|row| row.0)
}

pub(super) fn overloads(name: &str) -> &'static [Overload] {
    static ALL: LazyLock<FxHashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for &(name, function, since, patterns) in TABLE {
            all.entry(name).or_default().extend(
                patterns
                    .iter()
                    .flat_map(|&pattern| expand(function, since, pattern)),
            );
        }
        all
    });
    ALL.get(name).map_or(&[], Vec::as_slice)
}

fn expand(
    function: Builtin,
    since: Since,
    pattern: &'static str,
) -> impl Iterator<Item = Overload> {
    let mut signatures = vec![pattern.to_owned()];
    for (letter, sizes) in [
        ('N', &["1", "2", "3", "4"][..]),
        ('C', &["2", "3", "4"]),
        ('R', &["2", "3", "4"]),
    ] {
        if pattern.contains(letter) {
            signatures = signatures
                .iter()
                .flat_map(|text| sizes.iter().map(|size| text.replace(letter, size)))
                .collect();
        }
    }
    signatures.into_iter().map(move |signature| {
        let mut types = signature
            .split(['(', ',', ' ', ')'])
            .filter(|word| !word.is_empty())
            .map(|word| shape_named(word).id());
        let result = types.next().expect("a pattern starts with its result");
        Overload {
            function,
            since,
            result,
            parameters: types.collect(),
            pattern,
        }
    })
}

/// For the names in this crate's own tables.
pub(super) fn shape_named(name: &str) -> Shape {
    let name = match name {
        "vec1" => "float",
        "ivec1" => "int",
        "uvec1" => "uint",
        "bvec1" => "bool",
        _ => name,
    };
    match Word::find(name).and_then(|word| word.keyword) {
        Some(Keyword::Type(Type::Numeric(shape))) => shape,
        _ => unreachable!("`{name}` is not a numeric type"),
    }
}
