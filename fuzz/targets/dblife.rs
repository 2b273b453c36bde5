//! David Bell's dblife.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    quadlife_fuzz::check_file("!\n1k@!\n", input);
});
