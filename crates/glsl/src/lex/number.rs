//! The values of numeric literals.

use crate::tree::Scalar;

#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub scalar: Scalar,
    pub bits: u32,
    /// The length of a float's `f` or `lf`.
    pub float_suffix: usize,
    /// Whether it is a float with neither a point nor an exponent, such as `1f`.
    pub lacks_point: bool,
}

/// The error says what is wrong with it.
pub(crate) fn parse(text: &str) -> Result<Number, &'static str> {
    const MALFORMED: &str = "is not a number";
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    if hexadecimal.is_none() && text.contains(['.', 'e', 'E', 'f', 'F']) {
        let digits = ["lf", "LF", "f", "F"]
            .iter()
            .find_map(|suffix| text.strip_suffix(suffix))
            .unwrap_or(text);
        return Ok(Number {
            scalar: Scalar::Float,
            bits: digits.parse::<f32>().map_err(|_| MALFORMED)?.to_bits(),
            float_suffix: text.len() - digits.len(),
            lacks_point: !digits.contains(['.', 'e', 'E']),
        });
    }
    let body = hexadecimal.unwrap_or(text);
    let (digits, scalar) = body
        .strip_suffix(['u', 'U'])
        .map_or((body, Scalar::Int), |digits| (digits, Scalar::Uint));
    let radix = match hexadecimal {
        Some(_) => 16,
        None if digits.starts_with('0') => 8,
        None => 10,
    };
    let bits = u32::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => {
            "does not fit in 32 bits; add `.0` to make it a float"
        }
        _ if radix == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            "starts with 0, so it is octal and cannot hold an 8 or a 9"
        }
        _ => MALFORMED,
    })?;
    Ok(Number {
        scalar,
        bits,
        float_suffix: 0,
        lacks_point: false,
    })
}

/// A whole number as Godot reads it: never in octal, and of any size.
pub(crate) fn parse_decimal(text: &str) -> Option<(Scalar, u64)> {
    let digits = text.strip_suffix(['u', 'U']);
    let (digits, scalar) = digits.map_or((text, Scalar::Int), |it| (it, Scalar::Uint));
    let value = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok()?.into(),
        None if digits.bytes().all(|it| it.is_ascii_digit()) => digits.parse().unwrap_or(u64::MAX),
        None => return None,
    };
    Some((scalar, value))
}
