//! Whole numbers as people write them: `1,000,000`, `1_000_000`, `2.5e9`, `2^40`.
//!
//! All arithmetic is exact, and the size of a power is checked before it is computed.

use std::f64::consts::LOG2_10;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::MAX_DIGITS;

/// Why [`parse_number`] refused some text. The message does not repeat the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// It is not written in any of the accepted ways.
    #[error("expected a whole number such as 1000, 1,000,000, 2.5e9 or 2^40")]
    Malformed,
    /// It starts with a minus sign.
    #[error("it cannot be negative")]
    Negative,
    /// It has a fractional part, as `1.25e1` does.
    #[error("it is not a whole number")]
    Fractional,
    /// Its value has more than [`MAX_DIGITS`] digits.
    #[error("it has more than {MAX_DIGITS} digits, the limit for a number")]
    TooLong,
}

/// Parses a whole number from 0 up, exactly: `1000`, `1,000`, `1_000`, `2.5e9` or `2^40`.
///
/// Powers group from the right, so `2^2^3` is 256.
///
/// ```
/// use quadlife::{BigUint, NumberError, parse_number};
///
/// assert_eq!(parse_number("2^40"), Ok(BigUint::from(1u64 << 40)));
/// assert_eq!(parse_number("2.5e9"), parse_number("2,500,000,000"));
/// assert_eq!(parse_number("9^9^9"), Err(NumberError::TooLong));
/// ```
///
/// # Errors
/// A [`NumberError`] that says what is wrong.
pub fn parse_number(text: &str) -> Result<BigUint, NumberError> {
    if text.trim().starts_with('-') {
        return Err(NumberError::Negative);
    }
    text.rsplit('^')
        .try_fold(BigUint::from(1u8), |exponent, base| power(&scientific(base.trim())?, &exponent))
}

/// Parses `1000` or `2.5e9`. A point needs an exponent, since `1.000` could mean 1 or 1000.
fn scientific(text: &str) -> Result<BigUint, NumberError> {
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return decimal(&digits(text)?);
    };
    let exponent = decimal(&digits(exponent.strip_prefix('+').unwrap_or(exponent))?)?;
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let fraction = digits(fraction)?;
    let fraction = fraction.trim_end_matches('0');
    let significand = decimal(&(digits(units)? + fraction))?;
    let places = BigUint::from(fraction.len());
    if significand.is_zero() {
        Ok(significand)
    } else if exponent < places {
        Err(NumberError::Fractional)
    } else {
        within_limit(significand * power(&BigUint::from(10u8), &(exponent - places))?)
    }
}

/// Drops the separators. Commas must mark thousands, so that `2,5e9` is not taken for `25e9`.
fn digits(text: &str) -> Result<String, NumberError> {
    let all_digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    if thousands && text.split([',', '_']).all(all_digits) {
        Ok(text.replace([',', '_'], ""))
    } else {
        Err(NumberError::Malformed)
    }
}

fn decimal(digits: &str) -> Result<BigUint, NumberError> {
    if digits.trim_start_matches('0').len() > MAX_DIGITS {
        return Err(NumberError::TooLong);
    }
    digits.parse().map_err(|_| NumberError::Malformed)
}

fn power(base: &BigUint, exponent: &BigUint) -> Result<BigUint, NumberError> {
    if base.bits() <= 1 && !exponent.is_zero() {
        return Ok(base.clone());
    }
    let exponent = exponent.to_u32().ok_or(NumberError::TooLong)?;
    let fewest_bits = base.bits().saturating_sub(1) * u64::from(exponent);
    if fewest_bits > limit_in_bits() + 1 {
        return Err(NumberError::TooLong);
    }
    within_limit(base.pow(exponent))
}

fn within_limit(number: BigUint) -> Result<BigUint, NumberError> {
    if number.bits() < limit_in_bits() || number < num_traits::pow(10u8.into(), MAX_DIGITS) {
        Ok(number)
    } else {
        Err(NumberError::TooLong)
    }
}

/// The base-2 logarithm of the first number that is too long, rounded down.
fn limit_in_bits() -> u64 {
    (MAX_DIGITS as f64 * LOG2_10) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        for (text, value) in [
            ("0", "0"),
            ("007", "7"),
            ("1_000_000", "1000000"),
            ("1,000,000", "1000000"),
            ("1e6", "1000000"),
            ("2.50E+1", "25"),
            ("0.001e3", "1"),
            ("9.007199254740993e15", "9007199254740993"),
            ("1e23", "100000000000000000000000"),
            ("2^64", "18446744073709551616"),
            ("2 ^ 2^3", "256"),
            ("7^0", "1"),
            ("1^1e30", "1"),
            ("0e999999999999", "0"),
        ] {
            assert_eq!(parse_number(text), Ok(value.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn doubtful_text_is_refused() {
        for text in [
            "", "ten", "1,5", "2,5e9", "1.000", "1__0", "_1", "1e", "e5", "1e-3", "2^", "^2",
            "2^-1", "1 000", "0x10", "١٢",
        ] {
            assert_eq!(parse_number(text), Err(NumberError::Malformed), "{text}");
        }
        assert_eq!(parse_number("-5"), Err(NumberError::Negative));
        assert_eq!(parse_number("1.25e1"), Err(NumberError::Fractional));
    }

    #[test]
    fn the_limit_on_digits_is_exact() {
        assert!(parse_number(&format!("9.9e{}", MAX_DIGITS - 1)).is_ok());
        for text in [
            "9^9^9",
            "2^2^2^2^2^2",
            "1e999999999999",
            &format!("1e{MAX_DIGITS}"),
            &format!("10e{}", MAX_DIGITS - 1),
            &"1".repeat(MAX_DIGITS + 1),
        ] {
            assert_eq!(parse_number(text), Err(NumberError::TooLong));
        }
    }
}
