//! How the time of an analysis grows with the number of objects.

#[path = "../tests/common/crowds.rs"]
mod crowds;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use quadlife::Universe;

fn scaling(criterion: &mut Criterion, name: &str, pattern: fn(i64) -> Universe) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10);
    for length in [250, 2500, 25_000] {
        group.throughput(Throughput::Elements(length as u64));
        group.bench_function(BenchmarkId::from_parameter(length), |bencher| {
            bencher.iter_batched_ref(
                || pattern(length),
                |it| it.analyze(),
                BatchSize::PerIteration,
            );
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    scaling(&mut criterion, "fleets", crowds::fleets);
    scaling(&mut criterion, "gliders and blocks", crowds::gliders_and_blocks);
    scaling(&mut criterion, "barge", crowds::barge);
    criterion.final_summary();
}
