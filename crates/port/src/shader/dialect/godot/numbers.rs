//! Numbers in the forms that reach the driver unchanged.

use shadewright_rewrite::{Draft, Edit, Token};

pub(super) fn settle(draft: &mut Draft, is_3: bool) {
    draft.respell(|_, tokens| {
        let edit = |token: &Token<'_>| {
            let new = whole(token.text, is_3).or_else(|| float(token.text))?;
            (new != token.text).then(|| Edit::replace(token.range(), new))
        };
        let numbers = tokens.iter().filter(|token| token.is_number());
        numbers.filter_map(edit).collect()
    });
}

/// Godot has no octal, and clamps an `int` that fills the sign's bit. Godot 3.2 also reads `7u` as
/// an `int`, and takes the `f` in `0xff` for a float's.
fn whole(number: &str, is_3: bool) -> Option<String> {
    let digits = number.trim_end_matches(['u', 'U']);
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let radix = if digits.starts_with('0') { 8 } else { 10 };
    let value = u32::from_str_radix(hex.unwrap_or(digits), hex.map_or(radix, |_| 16)).ok()?;
    let (suffix, is_large) = (&number[digits.len()..], value.cast_signed() < 0);
    Some(match (suffix.is_empty(), is_large) {
        (true, true) => format!("(-{} - 1)", !value),
        (false, true) if is_3 => format!("(uint({}) * uint(2) + uint({}))", value / 2, value % 2),
        (false, false) if is_3 => format!("uint({value})"),
        _ if hex.is_some() && !is_3 => number.into(),
        _ => format!("{value}{suffix}"),
    })
}

/// Godot hands the driver 14 decimal places, so a number that needs more is a quotient.
fn float(number: &str) -> Option<String> {
    let value: f32 = number.trim_end_matches(['f', 'F']).parse().ok()?;
    if value.is_normal() && format!("{value:.14}").parse() != Ok(value) {
        let spelled = format!("{value:e}");
        let (digits, power) = spelled.split_once("e-")?;
        let point = if digits.contains('.') { "" } else { ".0" };
        return Some(format!("({digits}{point} / 1e{power})"));
    }
    // After a point, a letter could be taken for a macro.
    let plain = number.to_ascii_lowercase();
    Some(plain.replace(".e", ".0e").replace(".f", ".0f"))
}
