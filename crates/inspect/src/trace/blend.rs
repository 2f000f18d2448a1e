//! A blend mode as a formula.

use shadewright_frame::{Blend, Equation, Factor, Operation};

pub(super) fn describe(blend: Blend) -> String {
    let [colour, alpha] = [blend.colour, blend.alpha].map(formula);
    match blend {
        Blend::REPLACE => "none".into(),
        _ if colour == alpha => colour,
        _ => format!("{colour}; for alpha, {alpha}"),
    }
}

fn formula(equation: Equation) -> String {
    let new = product("new", equation.source);
    let old = product("old", equation.destination);
    match equation.operation {
        Operation::Add => format!("{new} + {old}"),
        Operation::Subtract => format!("{new} - {old}"),
        Operation::ReverseSubtract => format!("{old} - {new}"),
        Operation::Min => "min(new, old)".into(),
        Operation::Max => "max(new, old)".into(),
    }
}

fn product(colour: &str, factor: Factor) -> String {
    let factor = match factor {
        Factor::Zero => return "0".into(),
        Factor::One => return colour.into(),
        Factor::SourceColour => "new",
        Factor::OneMinusSourceColour => "(1 - new)",
        Factor::SourceAlpha => "new.a",
        Factor::OneMinusSourceAlpha => "(1 - new.a)",
        Factor::DestinationColour => "old",
        Factor::OneMinusDestinationColour => "(1 - old)",
        Factor::DestinationAlpha => "old.a",
        Factor::OneMinusDestinationAlpha => "(1 - old.a)",
        Factor::SourceAlphaSaturate => "min(new.a, 1 - old.a)",
    };
    format!("{colour} * {factor}")
}
