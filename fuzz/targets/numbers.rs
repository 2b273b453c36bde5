//! The command line's numbers, sizes and durations.

#![no_main]

#[path = "../../src/bin/quadlife/args/number.rs"]
mod number;
#[allow(dead_code)]
#[path = "../../src/bin/quadlife/report/numbers.rs"]
mod numbers;
#[allow(dead_code)]
#[path = "../../src/render/text.rs"]
mod text;
#[path = "../../src/bin/quadlife/args/units.rs"]
mod units;

use quadlife::{BigUint, MAX_DIGITS, parse_number};
use quadlife_fuzz::assert_one_line;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    check_number(&text);
    check_size(&text);
    check_duration(&text);
});

fn check_number(text: &str) {
    let value = match parse_number(text) {
        Ok(value) => value,
        Err(error) => return assert_one_line(&error),
    };
    if let Ok(plain) = text.parse::<u128>() {
        assert_eq!(value, plain.into());
    }
    // Printing the longest numbers would take most of the fuzzer's time.
    if value.bits() < 4096 {
        assert_eq!(number::positive(text).is_ok(), value != BigUint::ZERO);
        assert_eq!(parse_number(&text::grouped(&value)).as_ref(), Ok(&value));
        assert!(parse_number(&numbers::compact(&value)).unwrap() <= value);
    } else if value.bits() > 3 * MAX_DIGITS as u64 {
        assert!(value.to_string().len() <= MAX_DIGITS);
    }
}

fn check_size(text: &str) {
    match units::size(text) {
        Err(error) => assert_one_line(&error),
        Ok(bytes) => assert_eq!(units::size(&format!("{bytes}B")), Ok(bytes)),
    }
    if let Ok(count) = text.parse::<u32>() {
        assert_eq!(units::size(&format!("{count}MiB")), Ok(u64::from(count) << 20));
    }
}

fn check_duration(text: &str) {
    match units::duration(text) {
        Err(error) => assert_one_line(&error),
        Ok(time) => {
            assert_one_line(&numbers::brief(time));
            let seconds = time.as_secs();
            assert_eq!(units::duration(&format!("{seconds}s")).unwrap().as_secs(), seconds);
        }
    }
}
