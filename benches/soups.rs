//! Soups a second on one core and on two, beside a stand-in for apgsearch.
//!
//! No package has apgsearch. Its rates are known as multiples of the time that `bgolly` takes over
//! a 50% soup of 2048 by 2048 cells: `cargo bench --bench soups -- soup2048.rle.gz`.

use std::process::Command;
use std::time::Instant;

use quadlife::{Census, Kernel, Settings};

const RUNS: usize = 3;
const SOUPS: u64 = 30_000;

/// A rule, a symmetry, and how many soups apgsearch 5.2 does with AVX-512 in the stand-in's time.
const SEARCHES: [(&str, &str, f64); 3] =
    [("B3/S23", "C1", 6400.0), ("B3/S23", "D2_+1", 6300.0), ("B3/S2-i34q", "C1", 350.0)];

/// The ratio of apgsearch's published rates without AVX-512 and with it.
const WITHOUT_AVX_512: f64 = 0.72;

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn searching(rule: &str, symmetry: &str, threads: usize) -> f64 {
    let mut census =
        Census::new(rule.parse().unwrap(), symmetry.parse().unwrap(), "k_bench").unwrap();
    seconds(|| census.search(0..SOUPS, &Settings::new().threads(threads), |_, _| {}).unwrap())
}

fn main() {
    let file = std::env::args().skip(1).find(|it| !it.starts_with("--")).expect("the soup's file");
    let mut bgolly = Command::new("bgolly");
    bgolly.args(["-a", "QuickLife", "-q", "-q", "-m", "1024", &file]);
    let share = if Kernel::available().contains(&Kernel::Avx512) { 1.0 } else { WITHOUT_AVX_512 };
    println!("| Rule | Symmetry | Soups a second | Beside the stand-in | Gain from two threads |");
    println!("| --- | --- | ---: | ---: | ---: |");
    for (rule, symmetry, theirs) in SEARCHES {
        let [mut stand_in, mut one, mut two] = [f64::INFINITY; 3];
        for _ in 0..RUNS {
            stand_in = stand_in.min(seconds(|| assert!(bgolly.output().unwrap().status.success())));
            one = one.min(searching(rule, symmetry, 1));
            two = two.min(searching(rule, symmetry, 2));
        }
        let rate = SOUPS as f64 / one;
        let (ratio, gain) = (rate * stand_in / (theirs * share), one / two);
        println!("| {rule} | {symmetry} | {rate:.0} | {ratio:.2}x | {gain:.2}x |");
    }
    let [life, high_life] = ["B3/S23", "B36/S23"]
        .map(|rule| (0..RUNS).map(|_| searching(rule, "C1", 1)).fold(f64::INFINITY, f64::min));
    let rate = SOUPS as f64 / high_life;
    println!("\nHighLife: {rate:.0} soups a second, {:.2} of Life's rate", life / high_life);
}
