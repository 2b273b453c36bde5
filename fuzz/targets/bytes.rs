//! Any bytes: recognition, gzip and encodings. Packing or encoding a file must not change it.

#![no_main]

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use quadlife_fuzz::check_file;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let plain = check_file("", input);

    if !input.starts_with(&[0x1f, 0x8b]) {
        let (first, second) = input.split_at(input.len() / 2);
        let members = [gzip(first), gzip(second)].concat();
        assert!(check_file("", &members) == plain, "gzip changed the pattern");
    }

    if let (Some(_), Ok(text)) = (&plain, str::from_utf8(input)) {
        let units =
            "\u{feff}".encode_utf16().chain(text.trim_start_matches('\u{feff}').encode_utf16());
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide: Vec<u8> = units.clone().flat_map(order).collect();
            assert!(check_file("", &wide) == plain, "UTF-16 changed the pattern");
        }
    }
});

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
