//! Apgcodes: the input as all that follows the `x`, and as a body.

#![no_main]

use quadlife_fuzz::check_file;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_file("x", input);
    check_file("xp2_", input);
});
