//! Advancing from a cold start: great leaps, chaos, single steps and bounded boards.

mod common;

use std::hint::black_box;

use criterion::{BatchSize, Criterion};
use num_traits::ToPrimitive;
use quadlife::{BigUint, GameOfLife, Universe};

fn pattern(name: &str) -> Universe {
    Universe::load(format!("{}/patterns/{name}.rle", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Times `work` on clones of `start`, which have no memoised results.
fn cold<T: Clone>(criterion: &mut Criterion, name: &str, start: &T, work: impl Fn(&mut T)) {
    criterion.bench_function(name, |bencher| {
        bencher.iter_batched_ref(|| start.clone(), &work, BatchSize::PerIteration);
    });
}

fn leaps(criterion: &mut Criterion) {
    let ten_to = |exponent| BigUint::from(10u8).pow(exponent);
    for (name, start, generations) in [
        ("leap/acorn 5206", pattern("acorn"), 5206u32.into()),
        ("leap/gosper-gun 10^100", pattern("gosper-gun"), ten_to(100)),
        ("leap/glider 10^1000", pattern("glider"), ten_to(1000)),
        ("leap/soup 256x256 1024", common::soup(256), 1024u32.into()),
    ] {
        cold(criterion, name, &start, |universe| universe.advance_big(&generations).unwrap());
    }
}

fn single_steps(criterion: &mut Criterion) {
    cold(criterion, "step and count/acorn 1000", &pattern("acorn"), |universe| {
        for _ in 0..1000 {
            universe.step().unwrap();
            black_box(universe.population().to_u64());
        }
    });
}

/// What a program without this crate would do.
fn naive_step(cells: &[Vec<bool>]) -> Vec<Vec<bool>> {
    let side = cells.len() as isize;
    let mut next = vec![vec![false; cells.len()]; cells.len()];
    for row in 0..side {
        for column in 0..side {
            let mut neighbours = 0;
            for (dy, dx) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
                let (y, x) = (row + dy, column + dx);
                if (0..side).contains(&y) && (0..side).contains(&x) {
                    neighbours += u8::from(cells[y as usize][x as usize]);
                }
            }
            let (row, column) = (row as usize, column as usize);
            next[row][column] = neighbours == 3 || neighbours == 2 && cells[row][column];
        }
    }
    next
}

fn boards(criterion: &mut Criterion) {
    const STEPS: usize = 100;
    for side in [10, 1000] {
        let (mut board, mut cells) = (GameOfLife::new(side), vec![vec![false; side]; side]);
        for (x, y) in common::soup(side as i64).live_cells() {
            board.set_alive(y as usize, x as usize);
            cells[y as usize][x as usize] = true;
        }
        cold(criterion, &format!("board/{side}x{side} {STEPS} steps"), &board, |board| {
            (0..STEPS).for_each(|_| board.step());
        });
        cold(criterion, &format!("board/{side}x{side} {STEPS} naive steps"), &cells, |cells| {
            (0..STEPS).for_each(|_| *cells = naive_step(cells));
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    leaps(&mut criterion);
    single_steps(&mut criterion);
    boards(&mut criterion);
    criterion.final_summary();
}
