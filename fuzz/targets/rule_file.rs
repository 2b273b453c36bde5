//! Rule files. One that is read can be run, and is carried whole by a saved pattern.

#![no_main]

use quadlife::{Format, Pattern};
use quadlife_fuzz::assert_one_line;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = format!(
        "x = 3, y = 2, rule = Fuzzed\n2A$.2A!\n@RULE Fuzzed\n{}",
        String::from_utf8_lossy(input)
    );
    match file.parse::<Pattern>() {
        Err(error) => assert_one_line(&error),
        Ok(pattern) => {
            let later = pattern.advance(5).expect("a small pattern");
            for format in [Format::Rle, Format::Macrocell] {
                let mut text = Vec::new();
                later.write(&mut text, format).expect("room for it");
                let back: Pattern =
                    String::from_utf8(text).expect("text").parse().expect("our own file");
                assert_eq!(back, later);
            }
        }
    }
});
