//! Rule strings. A rule's written form reads back equal, alone and in a file.

#![no_main]

use quadlife::Rule;
use quadlife_fuzz::{assert_one_line, check_file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match String::from_utf8_lossy(input).parse::<Rule>() {
        Err(error) => assert_one_line(&error),
        Ok(rule) => {
            let written = rule.to_string();
            assert_eq!(written.parse().as_ref(), Ok(&rule));
            let file = format!("#CXRLE Pos=0,0\nx = 1, y = 1, rule = {written}\no!");
            let universe = check_file(&file, b"").expect("a file takes any rule");
            assert_eq!((universe.rule(), universe.population()), (&rule, 1u8.into()));
        }
    }
});
