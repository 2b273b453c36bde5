//! The scheduler on made-up costs, with no cells at all.

use super::*;
use crate::Method::{self, Boxes, Hash, Streams};

/// A made-up pattern.
#[derive(Clone, Copy, Debug)]
struct Costs {
    /// What hashing must spend before it gets anywhere, and then for each generation.
    learning: f64,
    pace: f64,
    /// The tiles at the start, those gained in each generation, and the share of them that is active.
    tiles: f64,
    growth: f64,
    active: f64,
    novelty: f64,
}

const MACHINE: Costs =
    Costs { learning: 0.0, pace: 0.01, tiles: 500.0, growth: 0.0, active: 1.0, novelty: 0.0 };

impl Costs {
    fn tiles_at(self, generation: f64) -> f64 {
        self.tiles + self.growth * generation
    }

    fn of_tiles(self, from: f64, generations: f64) -> f64 {
        (self.tiles_at(from + generations / 2.0) * self.active + PASS) * generations
    }

    /// The cost of the scheduler's choices, over that of the better method alone.
    fn loss(mut self, total: f64, steps: f64) -> f64 {
        let best = self.of_tiles(0.0, total).min(self.learning + self.pace * total);
        let mut scheduler = Scheduler::default();
        scheduler.tune(Tuning::SHIPPED);
        let (mut cost, mut now, mut has_tiles) = (0.0, 0.0, false);
        while now < total {
            let end = now + total / steps;
            scheduler.begin_step(end == total);
            while now < end {
                let outlook = |now| Outlook {
                    step: end - now,
                    later: total - end,
                    tile_cost: 1.0,
                    has_planes: false,
                };
                let all = self.tiles_at(now) as usize;
                if scheduler.most_tiles().is_some() != has_tiles {
                    has_tiles = !has_tiles;
                    cost += all as f64 * CONVERSION;
                    if has_tiles {
                        scheduler.made_tiles(all, outlook(now));
                    }
                }
                if has_tiles {
                    let generations = (scheduler.tile_slice() as f64).min(end - now);
                    scheduler.tiled(self.of_tiles(now, generations), generations);
                    (cost, now) = (cost + self.of_tiles(now, generations), now + generations);
                    if scheduler.is_due_on_tiles() {
                        scheduler.review_tiles(all, self.novelty, outlook(now));
                    }
                } else {
                    let pause = Tuning::SHIPPED.poll_work as f64 * WORK;
                    let learnt = self.learning.min(pause);
                    let generations = ((pause - learnt) / self.pace).ceil().min(end - now);
                    let spent = learnt + generations * self.pace;
                    self.learning -= learnt;
                    (cost, now) = (cost + spent, now + generations);
                    scheduler.hashed(spent, generations);
                    let count = |most| (all <= most).then_some(TileCount { all, distinct: all });
                    scheduler.review_hashing(0.0, outlook(now), count);
                }
            }
        }
        cost / best
    }
}

#[test]
fn machinery_costs_a_small_factor_more_however_long_hashing_takes_to_learn_it() {
    for learning in (0..24).map(|power| 1e7 * 1.5f64.powi(power)) {
        for (growth, steps) in [(0.0, 1.0), (0.0, 100.0), (0.002, 1.0), (0.002, 100.0)] {
            let costs = Costs { learning, growth, ..MACHINE };
            let loss = costs.loss(1e6, steps);
            assert!(loss < if growth == 0.0 { 2.4 } else { 4.0 }, "{loss} for {costs:?}");
        }
    }
}

#[test]
fn machinery_that_is_soon_learnt_costs_no_more_than_hashing() {
    assert!(Costs { learning: 1e8, ..MACHINE }.loss(1e9, 1.0) < 1.1);
}

#[test]
fn chaos_costs_little_more_than_tiles() {
    for (pace, steps) in [(2e3, 1.0), (1e5, 1.0), (2e3, 1e6), (1e5, 1e6)] {
        let loss = Costs { pace, novelty: 1.0, ..MACHINE }.loss(1e6, steps);
        assert!(loss < 1.1, "{loss} at {pace} in {steps} steps");
    }
}

#[test]
fn tiles_that_keep_growing_give_way_to_hashing() {
    for (novelty, most) in [(0.0, 2.0), (1.0, 2.0 / SHARE_FOR_HASHING + 4.0)] {
        let costs = Costs { learning: 1e8, tiles: 3.0, growth: 1.0, novelty, ..MACHINE };
        let loss = costs.loss(1e6, 1.0);
        assert!(loss < most, "{loss} for {costs:?}");
    }
}

#[test]
fn idle_tiles_are_found_although_hashing_seems_to_do_well() {
    let costs = Costs { pace: 1000.0, tiles: 5000.0, active: 0.01, novelty: 1.0, ..MACHINE };
    assert!(costs.loss(1e7, 1.0) < 1.2);
}

/// What an interval adds to the counts, and its share of opposed ships.
type Interval = (fn(&mut Counts), f64);

/// The choice after each interval.
fn choices(intervals: &[Interval]) -> Vec<Method> {
    let (mut choice, mut counts) = (HashingChoice::default(), Counts::default());
    choice.tune(1000);
    let after = |&(add, share): &Interval| {
        counts.work += 1000;
        add(&mut counts);
        choice.review(counts, || share);
        choice.method()
    };
    intervals.iter().map(after).collect()
}

const WIDE: fn(&mut Counts) = |it| it.passes += 10;
const NARROW: fn(&mut Counts) = |it| it.passes += 500;

#[test]
fn streams_are_taken_while_ships_pass() {
    let passing: fn(&mut Counts) =
        |it| (it.pairs, it.passings) = (it.pairs + 900, it.passings + 300);
    let chosen =
        choices(&[(WIDE, 0.3), (NARROW, 0.8), (passing, 0.0), (|it| it.pairs += 900, 0.0)]);
    assert_eq!(chosen, [Hash, Streams, Streams, Hash]);
}

#[test]
fn boxes_are_taken_once_short_lists_have_made_up_for_long_ones() {
    let mut intervals = [(WIDE, 0.0); 6];
    intervals[4..].fill((NARROW, 0.0));
    assert_eq!(choices(&intervals)[3..], [Hash, Hash, Boxes]);
    assert_eq!(choices(&[(|it| (it.passes, it.leaps) = (500, 100), 0.0)]), [Hash]);
}

#[test]
fn boxes_are_left_for_wide_patterns_and_for_streams() {
    let after = |interval| choices(&[(NARROW, 0.0), interval])[1];
    assert_eq!(after((|it| it.boxes = 500, 0.1)), Boxes);
    assert_eq!(after((|it| it.boxes = 500, 0.8)), Hash);
    assert_eq!(after((|it| (it.boxes, it.leaf_boxes) = (500, 400), 0.0)), Hash);
    assert_eq!(after((|it| (it.boxes, it.table_hits) = (500, 2000), 0.0)), Hash);
    assert_eq!(after((|it| (it.boxes, it.leaps, it.converted) = (500, 9, 900), 0.0)), Hash);
}

#[test]
fn boxes_that_were_short_of_memory_are_not_taken_again() {
    let chosen = choices(&[(NARROW, 0.0), (|it| it.crowded = 1, 0.0), (NARROW, 0.0)]);
    assert_eq!(chosen, [Boxes, Hash, Hash]);
}

#[test]
fn each_change_waits_longer() {
    let (mut choice, after) =
        (HashingChoice::default(), |work| Counts { work, ..Counts::default() });
    choice.tune(100);
    assert!(!choice.is_due(after(99)) && choice.is_due(after(100)));
    choice.review(after(100), || 0.8);
    assert!(!choice.is_due(after(299)) && choice.is_due(after(300)));
}

#[test]
fn tiles_are_not_taken_back_again_until_hashing_has_something_to_save() {
    let (mut scheduler, outlook) = (
        Scheduler::default(),
        Outlook { step: 1e30, later: 0.0, tile_cost: 1.0, has_planes: false },
    );
    scheduler.tune(Tuning::SHIPPED);
    let mut turn = |hashed| {
        scheduler.hashed(1.0, hashed);
        scheduler.tiled(1.0, 32.0);
        scheduler.take_back(32.0, outlook)
    };
    assert_eq!([turn(0.0), turn(0.0), turn(64.0)], [true, false, true]);
}
