//! Whole numbers of any size as short text.

use crate::BigUint;
use crate::render::text::grouped;

/// Numbers of up to this many digits are written in full.
pub const FULL_DIGITS: usize = 10;

/// `10¹⁰⁰`.
pub fn power_of_ten(exponent: usize) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let digits = exponent.to_string();
    "10".chars().chain(digits.bytes().map(|digit| RAISED[usize::from(digit - b'0')])).collect()
}

/// `2.5×10¹²` or `0.5×10¹²`, exactly, for a round number below 10^(`exponent` + 1).
pub fn scientific(number: &BigUint, exponent: usize) -> String {
    let digits = number.to_string();
    times_power(&("0".repeat(exponent + 1 - digits.len()) + &digits), exponent)
}

/// In full if that is short, and otherwise to four digits, with `≈` if that loses any.
pub fn brief(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= FULL_DIGITS + 3 {
        return grouped(number);
    }
    let (head, tail) = digits.split_at(4);
    let rounded = head.parse::<u32>().expect("four digits") + u32::from(tail >= "5");
    let rounded = rounded.to_string();
    let sign = if tail.bytes().all(|digit| digit == b'0') { "" } else { "≈" };
    let text = times_power(&rounded, tail.len() + rounded.len() - 1);
    sign.to_owned() + text.strip_prefix("1×").unwrap_or(&text)
}

fn times_power(digits: &str, exponent: usize) -> String {
    let power = power_of_ten(exponent);
    match digits.trim_end_matches('0').split_at_checked(1) {
        None => "0".into(),
        Some((units, "")) => format!("{units}×{power}"),
        Some((units, fraction)) => format!("{units}.{fraction}×{power}"),
    }
}

#[cfg(test)]
mod tests {
    use super::brief;

    #[test]
    fn brief_numbers_round_and_say_so() {
        for (number, text) in [
            ("0", "0"),
            ("1234567", "1,234,567"),
            ("100000000000000", "10¹⁴"),
            ("250000000000000", "2.5×10¹⁴"),
            ("166666666666702", "≈1.667×10¹⁴"),
            ("123449999999999", "≈1.234×10¹⁴"),
            ("999950000000000", "≈10¹⁵"),
        ] {
            assert_eq!(brief(&number.parse().unwrap()), text);
        }
    }
}
