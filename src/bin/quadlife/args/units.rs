//! Sizes and times as people write them: `512M`, `1.5GiB`, `90s`, `2h`.

use std::time::Duration;

use fundu::TimeUnit::{Day, Hour, MilliSecond, Minute, Second};
use fundu::{CustomDurationParser, CustomTimeUnit, SaturatingInto};

/// Parses a number of bytes. Every unit is a power of 1024, however it is spelt.
pub fn size(text: &str) -> Result<u64, &'static str> {
    // No size needs more, and a longer one could overflow as it is rounded.
    const LONGEST: usize = 21;
    let parse = |text| parse_size::Config::new().with_binary().parse_size(text).ok();
    Some(text)
        .filter(|it| it.len() <= LONGEST)
        .and_then(parse)
        .ok_or("expected a size such as 512M, 8G or 1.5GiB")
}

/// Parses a length of time. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let units: [(_, &[_]); 5] = [
        (MilliSecond, &["ms"]),
        (Second, &["s"]),
        (Minute, &["m", "min"]),
        (Hour, &["h"]),
        (Day, &["d"]),
    ];
    let units = units.map(|(unit, names)| CustomTimeUnit::with_default(unit, names));
    let parser =
        CustomDurationParser::builder().time_units(&units).allow_time_unit_delimiter().build();
    let parsed = parser.parse(&text.trim().to_ascii_lowercase());
    parsed.map(SaturatingInto::saturating_into).or(Err("expected a time such as 90s, 15m or 2h"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_in_powers_of_1024() {
        for text in ["1.5G", "1.5GiB", "1.5 gb", "1536M", "1572864k", "1610612736"] {
            assert_eq!(size(text), Ok(3 << 29), "{text}");
        }
    }

    #[test]
    fn sizes_past_the_largest_are_refused() {
        for text in [
            "18446744073709551615.5",
            "18446744073709551616",
            "16E",
            "15.999999999999999999999E",
            "1e30",
        ] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_take_any_unit() {
        for text in ["5400", "5400s", "90m", "1.5h", "0.0625d", "5400000ms"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        assert_eq!(duration(&"9".repeat(400)), Ok(Duration::MAX));
    }

    #[test]
    fn doubtful_text_is_refused() {
        for text in ["", "m", "-1m", "1,5m", "1.2.3m", "nan", "1h30m", "5x"] {
            assert!(size(text).is_err() && duration(text).is_err(), "{text}");
        }
    }
}
