//! Reading and writing each format in memory, on a dense pattern and a sparse one.

mod common;

use std::io;

use criterion::{Criterion, Throughput};
use quadlife::{Format, Loader, Universe};

/// A gun with a diagonal stream of ten thousand gliders.
fn glider_stream() -> Universe {
    let mut gun: Universe = include_str!("../patterns/gosper-gun.rle").parse().unwrap();
    gun.advance(300_000).unwrap();
    gun
}

fn formats(criterion: &mut Criterion) {
    for (shape, universe) in [("soup", common::soup(1024)), ("stream", glider_stream())] {
        for (extension, format) in [("rle", Format::Rle), ("mc", Format::Macrocell)] {
            let mut file = Vec::new();
            universe.write(&mut file, format).unwrap();
            let mut group = criterion.benchmark_group(format!("{shape}.{extension}"));
            group.throughput(Throughput::Bytes(file.len() as u64));
            group.bench_function("read", |bencher| {
                bencher.iter(|| Loader::new().read(&file[..]).unwrap());
            });
            group.bench_function("write", |bencher| {
                bencher.iter(|| universe.write(io::sink(), format).unwrap());
            });
            group.finish();
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    formats(&mut criterion);
    criterion.final_summary();
}
