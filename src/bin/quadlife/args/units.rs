//! Sizes and times as people write them: `512M`, `1.5GiB`, `90s`, `2h`.

use std::time::Duration;

/// Parses a number of bytes. Every unit is a power of 1024, however it is spelt.
pub fn size(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 512M, 8G or 1.5GiB";
    let (number, unit) = split(text).ok_or(EXPECTED)?;
    let shift = match unit.as_str() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return Err(EXPECTED),
    };
    // The cast saturates, and a cap beyond any machine is as good as another.
    Ok((number * 2f64.powi(shift)) as u64)
}

/// Parses a length of time. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a time such as 90s, 15m or 2h";
    let (number, unit) = split(text).ok_or(EXPECTED)?;
    let seconds = match unit.as_str() {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        "d" => 86_400.0,
        _ => return Err(EXPECTED),
    };
    Ok(Duration::try_from_secs_f64(number * seconds).unwrap_or(Duration::MAX))
}

/// A plain decimal number, and the rest in lower case.
fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = text.strip_suffix(unit)?.parse().ok()?;
    Some((number, unit.trim_start().to_ascii_lowercase()))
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
    fn times_take_any_unit() {
        for text in ["5400", "5400s", "90m", "1.5h", "0.0625d", "5400000ms"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        assert_eq!(duration(&"9".repeat(400)), Ok(Duration::MAX));
    }

    #[test]
    fn doubtful_text_is_refused() {
        for text in ["", "m", "-1m", "1,5m", "1.2.3m", "1e3m", "inf", "nan", "1h30m", "5x"] {
            assert!(size(text).is_err() && duration(text).is_err(), "{text}");
        }
    }
}
