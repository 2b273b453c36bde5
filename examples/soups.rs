//! Searches 1,000 seeded soups for the longest-lived, on all cores.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use quadlife::{BigUint, Error, Format, Rect, Universe};

const SOUPS: u64 = 1000;

fn main() -> Result<(), Error> {
    let next_seed = AtomicU64::new(0);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let found: Result<Vec<_>, Error> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(|| search(&next_seed))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    let mut lifespans = found?.concat();
    lifespans.sort_by(|a, b| b.cmp(a));

    println!("{} of {SOUPS} soups settled. The longest-lived:", lifespans.len());
    for (lifespan, seed) in lifespans.iter().take(5) {
        println!("seed {seed:3}: {lifespan} generations");
    }
    if let Some(&(_, seed)) = lifespans.first() {
        let mut winner = Universe::new();
        sow(&mut winner, seed)?;
        winner.write(std::io::stdout(), Format::Rle)?;
    }
    Ok(())
}

/// Takes seeds until there are none left, and returns each lifespan with its seed.
fn search(next_seed: &AtomicU64) -> Result<Vec<(BigUint, u64)>, Error> {
    // One universe for all of this thread's soups, so that each gains from those before it.
    let mut universe = Universe::new();
    let mut lifespans = Vec::new();
    while let seed @ ..SOUPS = next_seed.fetch_add(1, Ordering::Relaxed) {
        sow(&mut universe, seed)?;
        let analysis = universe.analyze();
        match analysis.lifespan {
            Some(lifespan) => lifespans.push((lifespan, seed)),
            None => println!("seed {seed:3}: {analysis}"),
        }
    }
    Ok(lifespans)
}

fn sow(universe: &mut Universe, seed: u64) -> Result<(), Error> {
    universe.clear();
    universe.fill_random(&Rect::new(0, 0, 16u32, 16u32), 0.5, seed)?;
    Ok(())
}
