//! The operators and functions that Lua and GML share.

use std::f64::consts::PI;

use shadewright_engines::{Operation, Term};

use super::value::{Text, Val};
use crate::Number;

/// Those that [`apply`] knows by name.
pub(crate) const FUNCTIONS: &str = "abs floor ceil round sqrt sin cos tan dsin dcos min max pow power \
    fmod frac sqr sign clamp lerp exp rad deg degtorad radtodeg real tonumber tostring string";

fn of(operation: Operation, operands: &[&Number]) -> Number {
    Number::of(operation, operands.iter().copied().cloned().collect())
}

pub(crate) fn times(number: &Number, factor: f64) -> Number {
    of(Operation::Multiply, &[number, &Number::Known(factor)])
}

pub(crate) fn over(number: &Number, divisor: &Number) -> Number {
    of(Operation::Divide, &[number, divisor])
}

/// `None` if it is none of them.
pub(crate) fn apply<'a>(name: &str, vals: &[Val<'a>]) -> Option<Val<'a>> {
    let (first, second) = (vals.first()?, vals.get(1).unwrap_or(&Val::Nil));
    let is_text = |it: &Val<'_>| matches!(it, Val::Text(_));
    match name {
        ".." => return Some(Val::Text(first.text().join(&second.text()))),
        "+" if is_text(first) || is_text(second) => return apply("..", vals),
        "tostring" | "string" if vals.len() == 1 => return Some(Val::Text(first.text())),
        "tostring" | "string" => return Some(Val::Text(Text::gap())),
        "tonumber" | "real" => {
            return Some(match (first, first.plain()) {
                (_, Some(text)) => text.trim().parse::<f64>().map_or(Val::Nil, Val::from),
                (Val::Number(_) | Val::Unknown | Val::Text(_), _) => first.number().into(),
                _ => Val::Nil,
            });
        }
        "==" | "~=" => return is_equal(first, second).map(|it| Val::Truth(it == (name == "=="))),
        _ => {}
    }
    if let Some(val) = first
        .known()
        .zip(second.known())
        .and_then(|it| of_known(name, it))
    {
        return Some(val);
    }
    let mut numbers = Vec::from_iter(vals.iter().map(Val::number));
    // Whatever an angle is, the clock takes a wave through the same values.
    if super::lists("sin cos dsin dcos", name) && first.is_unknown() {
        numbers[0] = times(
            &Number::Input(Term::Time),
            if name.starts_with('d') {
                180.0 / PI
            } else {
                1.0
            },
        );
    }
    let number = of_numbers(name, &numbers)?;
    // What is unknown may still be known to stay small.
    let is_small = |it: &Val<'_>| matches!(it, Val::Number(Number::Unknown | Number::Known(_)));
    match super::lists("% fmod frac min clamp sign", name) || vals.iter().all(is_small) {
        true => Some(Val::Number(number)),
        false => Some(number.into()),
    }
}

fn is_equal<'a>(a: &Val<'a>, b: &Val<'a>) -> Option<bool> {
    match (a, b) {
        (Val::Unknown, _) | (_, Val::Unknown) => None,
        (Val::Nil, _) | (_, Val::Nil) => Some(a == b),
        (Val::Text(_), Val::Text(_)) => Some(a.plain()? == b.plain()?),
        _ if a.is_scalar() && b.is_scalar() => Some(a.known()? == b.known()?),
        _ => None,
    }
}

fn of_known<'a>(name: &str, (a, b): (f64, f64)) -> Option<Val<'a>> {
    let (whole, bits) = (a as i64, b as i64);
    let of_bits = |bits: i64| Val::from(bits as f64);
    Some(match name {
        "<" => Val::Truth(a < b),
        "<=" => Val::Truth(a <= b),
        ">" => Val::Truth(a > b),
        ">=" => Val::Truth(a >= b),
        "&" => of_bits(whole & bits),
        "|" => of_bits(whole | bits),
        "~" => of_bits(whole ^ bits),
        "<<" => of_bits(whole.checked_shl(bits.try_into().ok()?)?),
        ">>" => of_bits(whole.checked_shr(bits.try_into().ok()?)?),

        _ => return None,
    })
}

/// With the sign of what is divided, as in GML.
fn remainder(number: &Number, divisor: &Number) -> Number {
    let part = |sign| {
        let size = of(Operation::Max, &[&times(number, sign), &Number::Known(0.0)]);
        of(Operation::Mod, &[&size, &of(Operation::Abs, &[divisor])])
    };
    of(Operation::Subtract, &[&part(1.0), &part(-1.0)])
}

fn of_numbers(name: &str, numbers: &[Number]) -> Option<Number> {
    use Operation::*;
    let known = Number::Known;
    let [a, b, c] = [0, 1, 2].map(|at| numbers.get(at).unwrap_or(&Number::Unknown));
    let fold = |operation| {
        numbers[1..]
            .iter()
            .fold(a.clone(), |a, b| of(operation, &[&a, b]))
    };
    Some(match name {
        "-" if numbers.len() == 1 => times(a, -1.0),
        "+" => fold(Add),
        "-" => fold(Subtract),
        "*" => fold(Multiply),
        "/" => fold(Divide),
        "//" => of(Floor, &[&fold(Divide)]),
        "%" => fold(Mod),
        "fmod" => remainder(a, b),
        "div" => over(&of(Subtract, &[a, &remainder(a, b)]), b),
        "^" | "pow" | "power" => fold(Pow),
        "min" => fold(Min),
        "max" => fold(Max),
        "abs" => of(Abs, &[a]),
        "floor" => of(Floor, &[a]),
        "ceil" => times(&of(Floor, &[&times(a, -1.0)]), -1.0),
        "round" => match a.known() {
            Some(number) => known(number.round_ties_even()),
            None => of(Floor, &[&of(Add, &[a, &known(0.5)])]),
        },
        "frac" => remainder(a, &known(1.0)),
        "sqrt" => of(Sqrt, &[a]),
        "sqr" => of(Multiply, &[a, a]),
        "exp" => of(Pow, &[&known(std::f64::consts::E), a]),
        "sign" => (a.known()).map_or(Number::Unknown, |it| {
            known(f64::from(it > 0.0) - f64::from(it < 0.0))
        }),
        "sin" => of(Sin, &[a]),
        "cos" => of(Cos, &[a]),
        "tan" => over(&of(Sin, &[a]), &of(Cos, &[a])),
        "dsin" => of(Sin, &[&times(a, PI / 180.0)]),
        "dcos" => of(Cos, &[&times(a, PI / 180.0)]),
        "rad" | "degtorad" => times(a, PI / 180.0),
        "deg" | "radtodeg" => times(a, 180.0 / PI),
        "clamp" => of(Min, &[&of(Max, &[a, b]), c]),
        "lerp" => of(Add, &[a, &of(Multiply, &[&of(Subtract, &[b, a]), c])]),
        _ => return None,
    })
}

/// What stands for a random number between two others. The middle would often be 0, and no effect.
pub(crate) fn random<'a>(low: &Val<'a>, high: &Val<'a>, is_whole: bool) -> Val<'a> {
    let parts = [&times(&low.number(), 0.25), &times(&high.number(), 0.75)];
    let number = of(Operation::Add, &parts);
    Val::Number(match is_whole {
        true => of(
            Operation::Floor,
            &[&of(Operation::Add, &[&number, &Number::Known(0.5)])],
        ),
        false => number,
    })
}
