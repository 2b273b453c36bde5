//! Comparisons with Golly's `bgolly`. They are ignored unless asked for, and then fail without it:
//! `cargo test --test golly -- --ignored`.

mod bgolly;
mod collection;
mod history;
#[allow(dead_code)]
#[path = "../common/history.rs"]
mod oracle;
mod quadtree;
mod soups;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use quadlife::Universe;

type Cells = BTreeSet<(i64, i64)>;

#[track_caller]
fn assert_cells(universe: &Universe, expected: &Cells) {
    let ours: Cells = universe.live_cells().collect();
    assert!(
        ours == *expected && universe.population() == expected.len().into(),
        "generation {}: {} cells against Golly's {}; only ours has {:?}, only Golly's has {:?}",
        universe.generation(),
        universe.population(),
        expected.len(),
        ours.difference(expected).next(),
        expected.difference(&ours).next(),
    );
}

/// Checks every case, on all cores, and then fails with the names of those that panicked.
fn check_all<T: Sync>(cases: &[T], name: impl Fn(&T) -> String + Sync, check: impl Fn(&T) + Sync) {
    let next = AtomicUsize::new(0);
    let work = || -> Vec<String> {
        std::iter::from_fn(|| cases.get(next.fetch_add(1, Ordering::Relaxed)))
            .filter(|case| catch_unwind(AssertUnwindSafe(|| check(case))).is_err())
            .map(&name)
            .inspect(|name| eprintln!("that was {name}"))
            .collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let failed: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failed.is_empty(), "{} of {} failed: {failed:#?}", failed.len(), cases.len());
}
