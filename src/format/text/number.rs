//! Decimal numbers in files. Only ASCII digits and a leading sign are taken.

use num_bigint::{BigInt, BigUint};

use super::words::quote;
use crate::MAX_DIGITS;

/// Splits the leading digits from `text`, and returns their value and the rest. A value that is
/// too large becomes `u64::MAX`, which no caller takes for valid.
#[inline]
pub fn leading(text: &[u8]) -> Option<(u64, &[u8])> {
    let (mut value, mut rest) = (0u64, text);
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        value = append_digit(value, *digit);
        rest = tail;
    }
    (rest.len() < text.len()).then_some((value, rest))
}

/// `value` with one more ASCII digit, or `u64::MAX` if that is too large.
#[inline]
pub fn append_digit(value: u64, digit: u8) -> u64 {
    value.saturating_mul(10).saturating_add(u64::from(digit - b'0'))
}

/// Reads a generation number, or says what is wrong with it.
pub fn generation(text: &[u8]) -> Result<BigUint, String> {
    let value = integer(text, "generation")?;
    BigUint::try_from(value).map_err(|_| format!("the generation {} is negative", quote(text)))
}

/// Reads an integer, or says what is wrong with it, calling it `what`.
pub fn integer(text: &[u8], what: &str) -> Result<BigInt, String> {
    let (negative, digits) = match text {
        [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
        digits => (false, digits),
    };
    if digits.len() > MAX_DIGITS {
        return Err(format!("the {what} is longer than the limit of {MAX_DIGITS} digits"));
    }
    Some(digits)
        .filter(|digits| digits.iter().all(u8::is_ascii_digit))
        .and_then(|digits| BigInt::parse_bytes(digits, 10))
        .map(|value| if negative { -value } else { value })
        .ok_or_else(|| format!("the {what} {} is not a whole number", quote(text)))
}
