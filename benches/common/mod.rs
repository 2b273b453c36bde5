//! Inputs that the benchmarks share.

use quadlife::Universe;

/// A square with about half of its cells alive, the same on every run.
pub fn soup(side: i64) -> Universe {
    let mut universe = Universe::new();
    let mut state = 1970u64;
    for y in 0..side {
        for x in 0..side {
            // Knuth's MMIX generator, whose top bit is its best.
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            if state >> 63 == 1 {
                universe.set_alive(x, y);
            }
        }
    }
    universe
}
