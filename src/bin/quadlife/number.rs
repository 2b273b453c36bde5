//! Whole numbers as people write them: `1,000,000`, `1_000_000`, `2.5e9`, `2^40`.
//!
//! All arithmetic is exact, and the size of a power is checked before it is computed.

use std::f64::consts::LOG2_10;

use num_traits::{ToPrimitive, Zero};
use quadlife::{BigUint, MAX_DIGITS};

/// Why some text is not an acceptable number.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("expected a whole number such as 1000, 1,000,000, 2.5e9 or 2^40")]
    Malformed,
    #[error("it cannot be negative")]
    Negative,
    #[error("it is not a whole number")]
    Fractional,
    #[error("it must be at least 1")]
    Zero,
    #[error("it has more than {MAX_DIGITS} digits, the limit for a number")]
    TooLong,
}

/// Parses a number from 0 up. Powers group from the right, so `2^2^3` is 256.
pub fn whole(text: &str) -> Result<BigUint, NumberError> {
    if text.trim().starts_with('-') {
        return Err(NumberError::Negative);
    }
    text.rsplit('^')
        .try_fold(BigUint::from(1u8), |exponent, base| power(&scientific(base.trim())?, &exponent))
}

/// Parses a number from 1 up.
pub fn positive(text: &str) -> Result<BigUint, NumberError> {
    Some(whole(text)?).filter(|number| !number.is_zero()).ok_or(NumberError::Zero)
}

/// Writes an integer with commas between its groups of three digits.
pub fn grouped(number: &impl ToString) -> String {
    let text = number.to_string();
    let mut shown = String::new();
    for (index, character) in text.char_indices() {
        if (text.len() - index).is_multiple_of(3) && !matches!(shown.as_str(), "" | "-") {
            shown.push(',');
        }
        shown.push(character);
    }
    shown
}

/// Writes `1 thread` or `2 threads`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(&count))
}

/// Writes a number in a few columns: in full below a billion, and then as `1.234e15`.
pub fn compact(number: &BigUint) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=9 => grouped(&digits),
        length => format!("{}.{}e{}", &digits[..1], &digits[1..4], length - 1),
    }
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
            assert_eq!(whole(text), Ok(value.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn doubtful_text_is_refused() {
        for text in [
            "", "ten", "1,5", "2,5e9", "1.000", "1__0", "_1", "1e", "e5", "1e-3", "2^", "^2",
            "2^-1", "1 000", "0x10", "١٢",
        ] {
            assert_eq!(whole(text), Err(NumberError::Malformed), "{text}");
        }
        assert_eq!(whole("-5"), Err(NumberError::Negative));
        assert_eq!(whole("1.25e1"), Err(NumberError::Fractional));
        assert_eq!(positive("0e3"), Err(NumberError::Zero));
    }

    #[test]
    fn the_limit_on_digits_is_exact() {
        assert!(whole(&format!("9.9e{}", MAX_DIGITS - 1)).is_ok());
        for text in [
            "9^9^9",
            "2^2^2^2^2^2",
            "1e999999999999",
            &format!("1e{MAX_DIGITS}"),
            &format!("10e{}", MAX_DIGITS - 1),
            &"1".repeat(MAX_DIGITS + 1),
        ] {
            assert_eq!(whole(text), Err(NumberError::TooLong));
        }
    }

    #[test]
    fn long_numbers_are_cut_and_never_rounded_up() {
        let shown =
            ["999999999", "1e9", "9.9999e20", "2^16384"].map(|n| compact(&whole(n).unwrap()));
        assert_eq!(shown, ["999,999,999", "1.000e9", "9.999e20", "1.189e4932"]);
    }

    #[test]
    fn digits_are_grouped_after_the_sign() {
        let shown = [0, 999, 1000, -240, -123_456, 1_234_567].map(|number| grouped(&number));
        assert_eq!(shown, ["0", "999", "1,000", "-240", "-123,456", "1,234,567"]);
    }
}
