//! The memory cap, and inputs at the edge of the limits.

use crate::{Sandbox, assert_same_state, json, noise, random_words};

/// A macrocell file of a square 2^`level` wide, tiled at random from `kinds` leaves of noise.
/// With few kinds it is small when loaded, and swells as neighbouring tiles mix.
pub fn mosaic(kinds: usize, level: u32) -> String {
    let mut random = random_words();
    let mut text = String::from("[M2]\n");
    for word in random.by_ref().take(kinds) {
        for bit in 0..64 {
            text.push(if word >> bit & 1 == 0 { '.' } else { '*' });
            text.extend((bit % 8 == 7).then_some('$'));
        }
        text.push('\n');
    }
    let mut below = 1..kinds + 1;
    for height in 4..=level {
        let count = 4usize.pow(level - height).min(kinds * 4usize.pow(height - 4));
        // Each node is used at least once.
        let mut unused = below.clone();
        for _ in 0..count {
            text += &height.to_string();
            for word in random.by_ref().take(4) {
                let any = below.start + (word >> 32) as usize % below.len();
                text += &format!(" {}", unused.next().unwrap_or(any));
            }
            text.push('\n');
        }
        below = below.end..below.end + count;
    }
    text
}

#[track_caller]
fn assert_within_32_mib(summary: &serde_json::Value) {
    if cfg!(target_os = "linux") {
        assert!(
            summary["stats"]["peak_memory_bytes"].as_u64().unwrap()
                <= crate::common::PEAK_UNDER_32M,
            "{summary}"
        );
    }
}

#[test]
fn the_whole_process_keeps_to_the_cap_and_no_cell_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(1400));
    let free = sandbox.json("run noise.rle -g 2000 --method hash");
    let on_tiles = sandbox.json("run noise.rle -g 2000 --method tiles --memory 32M -o out.mc.gz");
    assert_same_state(&on_tiles, &free);
    assert_within_32_mib(&on_tiles);
    let capped = sandbox.json("run noise.rle -g 2000 --method hash --memory 32M -o out.mc.gz");
    assert_same_state(&capped, &free);
    assert_within_32_mib(&capped);
    assert!(capped["stats"]["collections"].as_u64() > Some(0), "{capped}");

    if cfg!(target_os = "linux") {
        assert!(
            free["stats"]["peak_memory_bytes"].as_u64() > Some(crate::common::PEAK_UNDER_32M),
            "{free}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_cap_respects_a_limit_on_address_space() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(1400));
    let limited = sandbox
        .run_after("ulimit -v 40000", "run noise.rle -g 2000 --method hash --json")
        .success();
    let limited = json(&limited.stdout);
    assert_same_state(&limited, &sandbox.json("run noise.rle -g 2000"));
    assert!(limited["stats"]["collections"].as_u64() > Some(0), "{limited}");
}

#[cfg(target_os = "linux")]
#[test]
fn threads_take_no_room_from_the_cap() {
    let sandbox = Sandbox::new();
    let deep = sandbox.run("run glider.rle -g 2^16384 --memory 32M --threads 64 --json");
    assert_within_32_mib(&json(&deep.stdout));
    sandbox.write("noise.rle", &noise(1024));
    for limit in [150_000, 220_000, 290_000, 350_000] {
        let limit = format!("ulimit -v {limit}");
        sandbox.run_after(&limit, "run noise.rle -g 100 --threads 64").success();
    }
}

#[test]
fn a_pattern_that_outgrows_the_cap_is_saved_at_the_generation_reached() {
    let sandbox = Sandbox::new();
    sandbox.write("big.mc", &mosaic(256, 14));
    let stopped = sandbox.run("run big.mc -g 1000 --memory 32M -o out.mc --json");
    let stopped = stopped.failure(4, &["stopped at generation", "--memory 64M"]);
    let summary = json(&stopped.stdout);
    assert_eq!(summary["stopped"], "memory");
    assert_within_32_mib(&summary);
    assert_same_state(&sandbox.json("info out.mc"), &summary);
    let reached = summary["generation"].as_str().unwrap();
    assert_same_state(&sandbox.json(&format!("run big.mc -g {reached}")), &summary);
}

#[test]
fn a_load_that_hits_the_cap_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("big.mc", &mosaic(1 << 20, 14));
    sandbox.write("out.mc", "precious");
    for command in ["run big.mc -g 1 -o out.mc", "convert big.mc out.mc", "info big.mc"] {
        let outcome = sandbox.run(&format!("{command} --memory 32M"));
        assert_eq!(outcome.failure(4, &["big.mc", "--memory 64M"]).stdout, "");
    }
    assert_eq!(sandbox.read("out.mc"), "precious");
}

#[test]
fn over_ten_to_the_thirty_cells_are_counted_and_saved_under_the_smallest_cap() {
    let sandbox = Sandbox::new();
    sandbox.write("field.mc", &crate::common::field_of_blocks(52));
    let summary = sandbox.json("run field.mc -g 1e6 --memory 32M --time-limit 1m -o out.mc");
    assert_eq!(summary["population"], (1u128 << 100).to_string());
    assert_within_32_mib(&summary);
    sandbox.run("convert out.mc out.rle --memory 32M").failure(1, &["out.rle.mc.gz"]);
    assert_same_state(&sandbox.json("info out.rle.mc.gz --memory 32M"), &summary);
}

#[test]
fn two_to_the_16384_generations_fit_and_can_be_read_back() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("run glider.rle -g 2^16384 --memory 128M -o out.mc");
    assert_eq!(summary["population"], "5");
    assert_same_state(&sandbox.json("info out.mc --memory 128M"), &summary);
}
