//! Counts and times in few columns.

use std::time::Duration;

use quadlife::BigUint;

use super::text::grouped;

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

/// Writes a time in its two largest units, as `42s`, `3m05s` or `2d07h`.
pub fn brief(time: Duration) -> String {
    match time.as_secs() {
        s @ ..60 => format!("{s}s"),
        s @ ..3600 => format!("{}m{:02}s", s / 60, s % 60),
        s @ ..86_400 => format!("{}h{:02}m", s / 3600, s / 60 % 60),
        s => format!("{}d{:02}h", s / 86_400, s / 3600 % 24),
    }
}

#[cfg(test)]
mod tests {
    use quadlife::parse_number;

    use super::*;

    #[test]
    fn long_numbers_are_cut_and_never_rounded_up() {
        let shown = ["999999999", "1e9", "9.9999e20", "2^16384"]
            .map(|n| compact(&parse_number(n).unwrap()));
        assert_eq!(shown, ["999,999,999", "1.000e9", "9.999e20", "1.189e4932"]);
    }

    #[test]
    fn times_are_shown_in_two_units() {
        let shown = [59, 185, 3660, 198_000].map(|s| brief(Duration::from_secs(s)));
        assert_eq!(shown, ["59s", "3m05s", "1h01m", "2d07h"]);
    }
}
