//! Each kernel on a dense soup, where no block repeats and so every one reaches the kernel.
//!
//! The time includes storing the blocks, so the ratios are those that a user sees.

mod common;

use criterion::{BatchSize, Criterion, Throughput};
use quadlife::{Kernel, Settings};

const SIDE: i64 = 512;
/// The most that one call of the kernel covers.
const GENERATIONS: u64 = 8;

fn kernels(criterion: &mut Criterion) {
    let soup = common::soup(SIDE);
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements((SIDE * SIDE) as u64 * GENERATIONS));
    for kernel in Kernel::available() {
        // A clone has no memoised results, so each sample does all the work.
        let fresh = || {
            let mut universe = soup.clone();
            universe.set_settings(Settings::new().kernel(kernel).unwrap());
            universe
        };
        group.bench_function(kernel.to_string(), |bencher| {
            bencher.iter_batched_ref(
                fresh,
                |universe| universe.advance(GENERATIONS).unwrap(),
                BatchSize::PerIteration,
            );
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    kernels(&mut criterion);
    criterion.final_summary();
}
