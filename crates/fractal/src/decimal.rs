//! Exact decimal numbers, so that a location keeps every digit that it was given.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::str::FromStr;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::error::{Error, Result, quote};
use crate::wide::Wide;

/// The most digits, and the largest exponent, that are read.
const MAX_DIGITS: usize = 100_000;

/// A decimal number of any length. Sums and products are exact.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Decimal {
    /// Has no trailing zero, so that equal numbers have equal fields.
    digits: IBig,
    exponent: i32,
}

fn power_of_ten(exponent: i32) -> IBig {
    IBig::from(10).pow(exponent.max(0) as usize)
}

impl Decimal {
    /// `digits` times ten to the `exponent`.
    pub(crate) fn new(digits: impl Into<IBig>, mut exponent: i32) -> Self {
        let mut digits = digits.into();
        if digits.is_zero() {
            return Self::default();
        }
        while &digits % 10i8 == 0 {
            digits /= 10;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    /// The shortest decimal that rounds to this float, or 0 if it is not finite.
    pub(crate) fn from_f64(value: f64) -> Self {
        format!("{value:e}").parse().unwrap_or_default()
    }

    /// The nearest float, near enough; 0 or infinite beyond a float's range.
    pub fn to_f64(&self) -> f64 {
        let short = self.rounded(19);
        let text = format!("{}e{}", short.digits, short.exponent);
        text.parse().expect("digits and an exponent are a float")
    }

    /// The logarithm to base 10 of its size.
    pub fn log10(&self) -> f64 {
        let order = self.order();
        f64::from(order) + libm::log10(self.shifted(-order).to_f64().abs())
    }

    /// Ten to this power, to 15 digits.
    pub(crate) fn exp10(power: f64) -> Self {
        let whole = power.floor();
        Self::from_f64(libm::pow(10.0, power - whole))
            .rounded(15)
            .shifted(whole as i32)
    }

    fn shifted(&self, places: i32) -> Self {
        Self::new(self.digits.clone(), self.exponent + places)
    }

    fn length(&self) -> i32 {
        match self.digits.is_zero() {
            true => 1,
            false => self.digits.ilog(&UBig::from(10u8)) as i32 + 1,
        }
    }

    /// The place of the first digit: 0 for units, -1 for tenths.
    pub(crate) fn order(&self) -> i32 {
        self.exponent + self.length() - 1
    }

    /// With at most that many significant digits.
    pub fn rounded(&self, significant: u32) -> Self {
        let spare = self.length() - significant as i32;
        if spare <= 0 {
            return self.clone();
        }
        let unit = power_of_ten(spare);
        let half = &unit / 2 * self.digits.signum();
        Self::new((&self.digits + half) / unit, self.exponent + spare)
    }

    /// The quotient to 20 significant digits. The divisor is not 0.
    pub(crate) fn over(&self, divisor: &Self) -> Self {
        let (dividend, divisor) = (self.rounded(30), divisor.rounded(30));
        let places = 60;
        let quotient = dividend.digits * power_of_ten(places) / divisor.digits;
        Self::new(quotient, dividend.exponent - divisor.exponent - places).rounded(20)
    }

    /// As a whole number of units of two to the minus `bits`.
    pub(crate) fn to_fixed(&self, bits: usize) -> IBig {
        ((&self.digits * power_of_ten(self.exponent)) << bits) / power_of_ten(-self.exponent)
    }

    pub(crate) fn to_wide(&self) -> Wide {
        let bits = power_of_ten(-self.exponent).bit_len() + 64;
        Wide::from_fixed(&self.to_fixed(bits), &IBig::ZERO, bits)
    }

    /// Both numbers' digits in the same unit, and that unit's exponent.
    fn aligned(&self, other: &Self) -> (IBig, IBig, i32) {
        let exponent = self.exponent.min(other.exponent);
        let digits = |number: &Self| &number.digits * power_of_ten(number.exponent - exponent);
        (digits(self), digits(other), exponent)
    }
}

impl From<u32> for Decimal {
    fn from(value: u32) -> Self {
        Self::new(value, 0)
    }
}

impl Add for &Decimal {
    type Output = Decimal;

    fn add(self, other: Self) -> Decimal {
        let (a, b, exponent) = self.aligned(other);
        Decimal::new(a + b, exponent)
    }
}

impl Sub for &Decimal {
    type Output = Decimal;

    fn sub(self, other: Self) -> Decimal {
        let (a, b, exponent) = self.aligned(other);
        Decimal::new(a - b, exponent)
    }
}

impl Mul for &Decimal {
    type Output = Decimal;

    fn mul(self, other: Self) -> Decimal {
        Decimal::new(&self.digits * &other.digits, self.exponent + other.exponent)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b, _) = self.aligned(other);
        a.cmp(&b)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Decimal {
    type Err = Error;

    /// Reads `-0.75` or `1.5e-300`, which may be broken over lines and have a typeset minus sign.
    fn from_str(original: &str) -> Result<Self> {
        let malformed = || {
            let hint = match original.contains(',') {
                true => "use a decimal point, and no commas",
                false => "expected digits such as -0.75 or 1.5e-300",
            };
            Error::input(format!("{} is not a number: {hint}", quote(original)))
        };
        let too_long = || {
            Error::input(format!(
                "{} is past the limit of {MAX_DIGITS} digits on either side of the point",
                quote(original)
            ))
        };
        let text: String = original.lines().map(str::trim).collect();
        let text = text.replace('\u{2212}', "-");
        let (significand, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let unsigned = significand.strip_prefix(['-', '+']).unwrap_or(significand);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        if !is_digits(&digits) || !is_digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent))
        {
            return Err(malformed());
        }
        let exponent: i32 = exponent.parse().map_err(|_| too_long())?;
        let from_first = digits.trim_start_matches('0');
        let significant = from_first.trim_end_matches('0');
        if significant.is_empty() {
            return Ok(Self::default());
        }
        let above = i64::from(exponent) - fraction.len() as i64 + from_first.len() as i64;
        let last = above - significant.len() as i64;
        if above.max(-last) > MAX_DIGITS as i64 {
            return Err(too_long());
        }
        let magnitude: IBig = significant.parse().map_err(|_| malformed())?;
        let is_negative = significand.starts_with('-');
        let digits = if is_negative { -magnitude } else { magnitude };
        Ok(Self::new(digits, last as i32))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.digits.sign() == Sign::Negative {
            f.write_str("-")?;
        }
        let digits = (&self.digits).unsigned_abs().to_string();
        let order = self.exponent + digits.len() as i32 - 1;
        let zeros = |count: i32| "0".repeat(count as usize);
        match order {
            -4..0 => write!(f, "0.{}{digits}", zeros(-order - 1)),
            0..12 if self.exponent >= 0 => write!(f, "{digits}{}", zeros(self.exponent)),
            0..12 => {
                let (whole, fraction) = digits.split_at(order as usize + 1);
                write!(f, "{whole}.{fraction}")
            }
            _ if digits.len() == 1 => write!(f, "{digits}e{order}"),
            _ => write!(f, "{}.{}e{order}", &digits[..1], &digits[1..]),
        }
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Decimal {
        text.parse().unwrap()
    }

    #[test]
    fn every_spelling_of_a_number_is_shown_one_way() {
        for (typed, shown) in [
            ("-0.750", "-0.75"),
            ("+.5", "0.5"),
            ("5.", "5"),
            ("1200", "1200"),
            ("1.00e050", "1e50"),
            ("4.0E+533", "4e533"),
            ("\u{2212}0.00012", "-0.00012"),
            (" 0.000012\r\n  34 ", "1.234e-5"),
            ("-0e5", "0"),
            ("123.456e1", "1234.56"),
        ] {
            assert_eq!(number(typed).to_string(), shown);
            assert_eq!(number(typed), number(shown));
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in [
            "",
            ".",
            "-",
            "e5",
            "1e",
            "1e1.5",
            "1.2.3",
            "--1",
            "1 2",
            "0,5",
            "nan",
            "inf",
            "0x10",
            "1_0",
            "１",
            "1e99999999999",
            "1e-100001",
            "1e-2147483648",
        ] {
            assert!(text.parse::<Decimal>().is_err(), "{text}");
        }
    }

    #[test]
    fn arithmetic_loses_nothing() {
        let (large, tiny) = (number("-1.25"), number("3e-500"));
        assert_eq!(&(&large + &tiny) - &large, tiny);
        assert_eq!(&large * &tiny, number("-3.75e-500"));
        assert_eq!(tiny.over(&large), number("-2.4e-500"));
        assert_eq!(number("-0.9996").rounded(3), number("-1"));
        assert!(large < tiny);
    }
}
