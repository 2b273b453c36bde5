//! Choosing between hashing and tiles, from counts of work and never from the clock.
//!
//! What tiles would cost can be told from their number. What hashing would cost cannot, since it
//! learns. So the engine hashes until that has fallen behind, and then steps tiles. It hashes again
//! once the tiles stop being new, or have run for long, if there is enough to gain. Each time,
//! hashing may fall several times further behind. Costs are in updates of one tile under Life.

use crate::kernel::Tile;
use crate::step::{Tiles, count_tiles};
use crate::store::{Reachable, Store, Tree};

/// One unit of the hashing methods' work.
pub(super) const WORK: f64 = 16.0;
/// A leap, apart from its nodes, and one with edges to see to.
pub(super) const LEAP: f64 = 100.0;
pub(super) const LEAP_ON_GRID: f64 = 400.0;
/// A generation of tiles, apart from the tiles.
pub(super) const PASS: f64 = 4.0;
/// Taking a tile from a tree, or to one.
pub(super) const CONVERSION: f64 = 12.0;
/// Tiles are in chaos if this share of those that change are new. A young soup has over 0.9, and
/// machinery such as QGC1 or the Waterbear has 0.2 to 0.55 even before its first period is over.
const SHARE_NEW_IN_CHAOS: f64 = 0.6;

/// A pattern repeats itself if it has this many tiles for each distinct one. Hashing starts slowly
/// on such a pattern and wins in the end, so it may fall behind by this much for each tile.
const REPEATS: usize = 2;
const HEAD_START: f64 = 1000.0;

/// Separate calls may well ask for the same again, so hashing may fall behind by a millisecond.
const PATIENCE_WITH_CALLS: f64 = 5e4;

/// Hashing may fall this many times further behind at each try.
const PATIENCE_GROWTH: f64 = 4.0;
/// It may lose these parts of what tiles would need for the rest of a step, and of a whole run.
const SHARE_OF_STEP: f64 = 1.0 / 2.0;
const SHARE_OF_RUN: f64 = 1.0 / 16.0;
/// Tiles finish a step if that takes no more than this many times what they have done.
const WORTH_FINISHING: f64 = 4.0;
/// A run may be stopped early, so only about ten seconds of it count.
const LONGEST_OUTLOOK: f64 = 6e8;

/// Some work, and what it did.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub cost: f64,
    pub generations: f64,
    /// How many times the cells changed between tiles and a tree, or would have had to.
    pub conversions: f64,
}

/// The generations left in the present step, and those known to come after it.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub step: f64,
    pub later: f64,
}

#[derive(Default)]
pub(super) struct TileChoice {
    /// If tiles are preferred, for a pattern of up to how many.
    pub most_tiles: Option<usize>,
    /// The work since the last review, by whichever method is preferred.
    pub recent: Tally,
    /// The cost of the last review's work. The next waits for more, up to a limit.
    interval: f64,
    /// How much more hashing has cost than tiles would have.
    loss: f64,
    /// The loss at which tiles get another try, between slices and in the middle of one.
    patience: f64,
    patience_in_slice: f64,
    /// The cost of tiles since they became the preferred method.
    spent: f64,
    /// The share of the tiles that were idle when they were last stepped.
    idle_share: f64,
    /// The bits in the number of generations of the last step.
    step_bits: u64,
}

impl TileChoice {
    /// Call before each step. What held for steps of another size says little about this one, which
    /// may leap far, or go over ground that hashing would remember.
    pub fn begin_step(&mut self, bits: u64) {
        if std::mem::replace(&mut self.step_bits, bits) != bits && self.most_tiles.is_some() {
            self.prefer_hashing(self.patience + self.loss + self.spent + self.recent.cost);
        }
    }

    /// Whether there has been enough work for a review.
    pub fn is_due(&self, longest_interval: f64) -> bool {
        self.recent.cost >= (2.0 * self.interval).min(longest_interval)
    }

    /// Adds the finished work to the loss, and returns whether hashing is ahead.
    pub fn review_hashing(&mut self, store: &Store, cells: Tree, tile_cost: f64) -> bool {
        let recent = std::mem::take(&mut self.recent);
        (self.interval, self.patience_in_slice) = (recent.cost, self.patience);
        self.loss = self.weigh(recent, self.patience, store, cells, tile_cost);
        self.loss == 0.0
    }

    /// Weighs a slice under way, with the work before it.
    pub fn review_unfinished(&mut self, slice: Tally, store: &Store, cells: Tree, tile_cost: f64) {
        let all = Tally {
            cost: self.recent.cost + slice.cost,
            generations: self.recent.generations + slice.generations,
            conversions: self.recent.conversions + slice.conversions,
        };
        if self.loss + all.cost <= self.patience_in_slice {
            return;
        }
        let loss = self.weigh(all, self.patience_in_slice, store, cells, tile_cost);
        if self.most_tiles.is_some() {
            (self.loss, self.recent) = (loss, Tally::default());
        }
    }

    /// The loss after some hashing. If that is too great, tiles are preferred from now on.
    fn weigh(
        &mut self,
        work: Tally,
        patience: f64,
        store: &Store,
        cells: Tree,
        tile_cost: f64,
    ) -> f64 {
        let each =
            work.generations * tile_cost * (1.0 - self.idle_share) + work.conversions * CONVERSION;
        let cost = self.loss + work.cost - work.generations * PASS;
        // Counting stops where hashing is known to be ahead, so it takes little of the time.
        let most = ((cost / each.max(CONVERSION)) as usize).min(Tiles::most_in(store) / 2);
        let Some(tiles) = count_tiles(store, cells, most) else { return 0.0 };
        let loss = cost - tiles as f64 * each;
        let is_varied = || {
            let level = cells.level.min(Tile::SIDE.ilog2());
            tiles <= REPEATS * Reachable::of(store, cells).count(level)
        };
        let patience = patience.max(if work.conversions < 2.0 { 0.0 } else { PATIENCE_WITH_CALLS });
        let head_start = tiles as f64 * HEAD_START;
        if loss > patience && (loss > head_start || is_varied()) {
            (self.most_tiles, self.spent, self.interval) = (Some(4 * tiles + 64), 0.0, 0.0);
        } else if loss > patience {
            (self.patience, self.patience_in_slice) = (head_start, head_start);
        }
        loss
    }

    /// Whether tiles have done enough for a review, which needs two samples of them.
    pub fn is_due_on_tiles(&self, least_cost: f64) -> bool {
        self.recent.cost >= least_cost.max(self.spent / 8.0)
            && self.recent.generations >= 2.0 * Tiles::SAMPLE_INTERVAL as f64
    }

    /// Weighs the recent work of some tiles, and may prefer hashing from now on.
    pub fn review_tiles(&mut self, tiles: &mut Tiles, outlook: Outlook, tile_cost: f64) {
        let (recent, count) = (std::mem::take(&mut self.recent), tiles.len());
        let rate = recent.cost / recent.generations.max(1.0);
        self.spent += recent.cost;
        self.idle_share = 1.0 - (rate / tile_cost / count.max(1) as f64).min(1.0);
        // Tiles that are made afresh for each call look new, whatever hashing may have learnt.
        let is_chaotic = tiles.take_novelty() > SHARE_NEW_IN_CHAOS && recent.conversions < 2.0;
        let step = (rate * outlook.step - WORTH_FINISHING * self.spent).max(0.0);
        let run = (rate * outlook.later).min(LONGEST_OUTLOOK) + self.spent;
        let allowed = step * SHARE_OF_STEP + run * SHARE_OF_RUN;
        let patience = PATIENCE_GROWTH * (self.loss + count as f64 * CONVERSION);
        if is_chaotic || allowed < patience {
            self.most_tiles = Some(4 * count + 64);
        } else {
            self.prefer_hashing(patience);
            // Until a slice ends, the cells are those that were just found not to be in chaos.
            self.patience_in_slice = allowed;
        }
    }

    /// Whether the tiles have done so little that hashing does better to carry on from where it
    /// stopped, where its remembered results apply, than from where they have got to.
    pub fn was_only_a_trial(&self) -> bool {
        self.spent < self.patience
    }

    /// The tiles do not fit.
    pub fn give_up_tiles(&mut self) {
        self.prefer_hashing(PATIENCE_GROWTH * (self.loss + self.spent + self.recent.cost));
    }

    pub fn prefer_hashing(&mut self, patience: f64) {
        (self.most_tiles, self.recent) = (None, Tally::default());
        (self.loss, self.patience, self.patience_in_slice) = (0.0, patience, patience);
    }
}
