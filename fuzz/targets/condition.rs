//! The conditions of `--until`, and so rectangles. A condition's written form reads back equal.

#![no_main]

use quadlife::Condition;
use quadlife_fuzz::assert_one_line;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match String::from_utf8_lossy(input).parse::<Condition>() {
        Err(error) => assert_one_line(&error),
        // An object is written as a file, which has its place and its rule.
        Ok(Condition::Appears(_)) => {}
        Ok(condition) => assert_eq!(condition.to_string().parse::<Condition>().unwrap(), condition),
    }
});
