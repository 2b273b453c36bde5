//! A haul that is read is written and read back equal.
#![no_main]

use quadlife::{Census, Settings};
use quadlife_fuzz::assert_one_line;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let settings = Settings::new().memory_cap(1 << 30);
    match Census::read(bytes, &settings) {
        Ok(census) => {
            let mut haul = Vec::new();
            census.write(&mut haul).unwrap();
            assert_eq!(Census::read(&haul[..], &settings).unwrap(), census);
            assert_eq!(census.clone().merge(&census).is_err(), census.soups() > 0);
        }
        Err(error) => assert_one_line(&error),
    }
});
