//! MCell.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    quadlife_fuzz::check_file("#MCell 4.20\n", input);
});
