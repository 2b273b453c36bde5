//! What an operation on a glider costs in a new engine, and beside ten million other nodes.

use std::hint::black_box;
use std::time::Instant;

use quadlife::{Engine, Error, Format, Pattern, Rect};

const CALLS: u32 = 20_000;
const ROUNDS: usize = 7;

/// Noise this wide has 7.8 million distinct leaves, and a third as many nodes above them.
const NOISE_SIDE: u32 = 44_800;

type Operation = fn(&Pattern, &Pattern);

const OPERATIONS: [(&str, Operation); 7] = [
    ("digest", |glider, _| _ = black_box(glider.digest())),
    ("population", |glider, _| _ = black_box(glider.population())),
    ("bounding box", |glider, _| _ = black_box(glider.bounding_box())),
    ("shift", |glider, _| _ = black_box(glider.translate(37, -5))),
    ("union", |glider, other| _ = black_box(glider | other)),
    ("RLE", |glider, _| _ = black_box(glider.write(Vec::new(), Format::Rle))),
    ("advance", |glider, _| _ = black_box(glider.advance(30))),
];

fn main() -> Result<(), Error> {
    let engines = [Engine::default(), Engine::default()];
    let area = Rect::new(0, 0, NOISE_SIDE, NOISE_SIDE);
    let _noise = engines[1].empty().fill_random(&area, 0.5, 1)?;
    let mut gliders = Vec::new();
    for engine in &engines {
        let glider = engine.parse("bo$2bo$3o!")?;
        gliders.push((glider.translate(20, 9)?, glider));
    }

    println!(
        "| Operation | New engine, ns | Full engine, ns | Ratio |\n| --- | ---: | ---: | ---: |"
    );
    for (name, operation) in OPERATIONS {
        let mut best = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            for (best, (other, glider)) in best.iter_mut().zip(&gliders) {
                let started = Instant::now();
                (0..CALLS).for_each(|_| operation(glider, other));
                *best = best.min(started.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS));
            }
        }
        let [new, full] = best;
        println!("| {name} | {new:.0} | {full:.0} | {:.2}x |", full / new);
    }
    Ok(())
}
