//! RLE: the input as the lines above a header, as the rest of a header, and as a body.

#![no_main]

use quadlife_fuzz::{check_file, check_history};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_file("#C\n", &[input, b"\nx = 3, y = 1\n3o!"].concat());
    check_file("x = 1", input);
    check_file("x = 0, y = 0, rule = LifeSuper\n", input);
    check_history("x = 0, y = 0, rule = LifeSuper\n", input);
    check_file("x = 0, y = 0\n", input);
});
