//! Lists of parts, both as they are and behind a header.

#![no_main]

use std::io::Read;

use quadlife::{CancelHandle, Settings, Universe};
use quadlife_fuzz::assert_one_line;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // With no slash, and no gzip to hide one, a list can name no file outside its missing folder.
    if input.contains(&b'/') || input.starts_with(b"\x1f\x8b") {
        return;
    }
    for header in ["", "object,x,y,orientation,phase\n"] {
        // A large phase may rightly take any time, so advances are cut short.
        let cancel = CancelHandle::new();
        let settings = Settings::new().memory_cap(16 << 20).cancel_with(cancel.clone());
        let mut universe = Universe::with_settings(settings.on_progress(move |progress| {
            if progress.generation().bits() > 8 {
                cancel.cancel();
            }
        }));
        let mut count = 0;
        match universe.compose(header.as_bytes().chain(input), "missing", |parts| count = parts) {
            Ok(composition) => {
                assert_eq!(composition.parts, count);
                assert!(composition.warnings.len() <= 11);
                composition.warnings.iter().for_each(assert_one_line);
            }
            Err(error) => {
                assert_one_line(&error);
                assert!(universe.pattern().is_empty());
            }
        }
    }
});
