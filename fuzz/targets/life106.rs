//! Life 1.06.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    quadlife_fuzz::check_file("#Life 1.06\n", input);
});
