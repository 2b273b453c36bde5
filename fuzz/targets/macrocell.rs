//! Macrocell, in both forms.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    quadlife_fuzz::check_file("[M2]\n", input);
    quadlife_fuzz::check_history("[M2]\n#R LifeSuper\n", input);
});
