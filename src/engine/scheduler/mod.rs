//! Chooses the next method and slice, from counts of work. It sees no cells and no clock.
//!
//! What tiles will cost can be told from their number. What hashing will cost cannot, because it
//! learns. So hashing goes first, and is charged for whatever it costs beyond what tiles would have.
//! That *loss* may reach a fixed share of the whole job. Then tiles take over, until the job has grown
//! enough to allow hashing another try, with all that it has learnt. However well hashing seems to do,
//! tiles get a small share too, since most of them may be idle. Either way the run loses no more than a
//! constant factor.
//!
//! Costs are in updates of one tile under Life.

mod hashing;
mod slicer;
#[cfg(test)]
mod tests;

use self::hashing::HashingChoice;
pub(super) use self::slicer::Slicer;
use crate::step::{Counts, Tiles};
use crate::tuning::Tuning;

/// One unit of the hashing methods' work, on average.
pub(super) const WORK: f64 = 16.0;
/// A leap, apart from its nodes, and one with edges to see to.
pub(super) const LEAP: f64 = 50.0;
pub(super) const LEAP_ON_GRID: f64 = 2000.0;
/// A node that is made between leaps, as in copying the edges of a grid.
pub(super) const EDIT: f64 = 10.0;
/// A generation of tiles, apart from the tiles.
pub(super) const PASS: f64 = 4.0;
/// Taking a tile from a tree, or to one.
pub(super) const CONVERSION: f64 = 12.0;

/// The fewest generations between reviews of tiles, which need two samples of them.
const SHORTEST_SLICE: f64 = 2.0 * Tiles::SAMPLE_INTERVAL as f64;

/// Tiles that keep coming back are machinery, which hashing may learn and then leap over. Its loss may
/// reach this share of what tiles would take for the job. At 1, neither outcome costs over twice the best.
const SHARE_FOR_MACHINERY: f64 = 0.8;
/// Tiles are machinery while less than this share of them is new. That takes some generations to show.
const NOVELTY_OF_MACHINERY: f64 = 0.6;
const GENERATIONS_TO_SHOW_NOVELTY: f64 = 1024.0;
/// Hashing has needed at least this for each distinct tile to learn machinery. A turn with less is wasted.
const LEAST_LEARNING: f64 = 3000.0;
const STILL_FOR_EACH_ACTIVE: f64 = 64.0;
/// A shorter step leaves hashing little to leap over.
const SHORTEST_LEAP: f64 = 64.0;

/// The share for the method that is expected to lose: hashing on chaos and short steps, and tiles while
/// hashing does well.
const SHARE_FOR_HASHING: f64 = 1.0 / 16.0;
const SHARE_FOR_TILES: f64 = 1.0 / 64.0;

/// In its first turn, hashing may lose what tiles would take for up to this many generations.
const FIRST_GENERATIONS: f64 = 512.0;

/// After tiles, hashing takes a slice for each bit to reach a round number, unless the step is longer.
const LONGEST_ALIGNED: f64 = (1u64 << 48) as f64;

/// A run may be stopped early, so only about ten seconds of it count.
const LONGEST_OUTLOOK: f64 = 6e8;

/// The cost of some hashing. Long lists hide the waits for memory, which the other methods cannot.
pub(super) fn cost_of(hashing: Counts) -> f64 {
    (13 * hashing.work + 16 * hashing.passes + 8 * hashing.boxes) as f64
}

/// Some work, and what it did.
#[derive(Clone, Copy, Default)]
struct Effort {
    cost: f64,
    generations: f64,
    /// The separate calls that it served.
    calls: f64,
}

/// What lies ahead.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The generations left in the present step, and those known to come after it.
    pub step: f64,
    pub later: f64,
    /// The cost of updating a tile, under the rule and on this processor.
    pub tile_cost: f64,
    /// Whether more than one plane is stepped, which makes each slice of hashing cost more.
    pub has_planes: bool,
}

/// How many tiles a pattern fills.
#[derive(Clone, Copy)]
pub(super) struct TileCount {
    pub all: usize,
    pub distinct: usize,
}

/// How tiles behaved when they last ran.
#[derive(Clone, Copy)]
struct TileHabits {
    /// The share of them that is updated in a generation. The edges of a grid can take it above 1.
    active_share: f64,
    /// How often a call has them converted.
    conversions: f64,
    /// The share of those that change which have never been seen before.
    novelty: f64,
}

impl Default for TileHabits {
    fn default() -> TileHabits {
        TileHabits { active_share: 1.0, conversions: 1.0, novelty: 1.0 }
    }
}

impl TileHabits {
    /// What one tile would cost in place of some hashing.
    fn cost(self, of: Effort, outlook: Outlook) -> f64 {
        of.generations * self.active_share * outlook.tile_cost
            + of.calls * self.conversions * CONVERSION
    }
}

#[derive(Default)]
pub(super) struct Scheduler {
    pub among_hashing: HashingChoice,
    /// Less than this is not worth a review, or a change of method. It is about a millisecond.
    least_cost: f64,
    slice_work: u64,
    /// If tiles are preferred, for a pattern of up to how many.
    most_tiles: Option<usize>,
    /// The work since the last review, and the part of it that went on converting tiles.
    recent: Effort,
    converting: f64,
    /// Hashing's latest turn, and that of tiles.
    hashing: Effort,
    tiles: Effort,
    /// The generations of the present step that hashing has finished, and that tiles have.
    hashed_of_step: f64,
    tiled_of_step: f64,
    /// Set until hashing finishes a slice. Taking tiles back time after time would leave nothing to save.
    has_taken_back: bool,
    /// How far past the present hashing has got, in slices that it has not finished.
    unfinished: f64,
    /// How much more hashing has cost than tiles would have, and how much tiles have cost.
    loss: f64,
    spent: f64,
    habits: TileHabits,
    /// The share of the tiles that were distinct, when they were last counted.
    distinct_share: f64,
    /// A turn of hashing must cost this much before tiles are tried for no other reason. Turns grow,
    /// so that one is at last long enough to find a cycle on a bounded grid.
    tried_after: f64,
}

impl Scheduler {
    pub fn tune(&mut self, tuning: Tuning) {
        self.among_hashing.tune(tuning.choice_work);
        (self.least_cost, self.slice_work) =
            (tuning.poll_work as f64 * WORK / 8.0, tuning.slice_work);
    }

    /// If tiles are preferred, for a pattern of up to how many.
    pub fn most_tiles(&self) -> Option<usize> {
        self.most_tiles
    }

    /// Call before each step. It `is_call` unless the caller has said that more will follow.
    pub fn begin_step(&mut self, is_call: bool) {
        self.recent.calls += f64::from(u8::from(is_call));
        (self.unfinished, self.hashed_of_step, self.tiled_of_step) = (0.0, 0.0, 0.0);
    }

    /// The generations of the present step that hashing should make up to a round number.
    pub fn generations_to_align(&self, outlook: Outlook) -> u64 {
        let done = self.hashed_of_step + self.tiled_of_step;
        if outlook.step > LONGEST_ALIGNED { 0 } else { done as u64 }
    }

    pub fn hashed(&mut self, cost: f64, generations: f64) {
        self.hashed_of_step += generations;
        self.has_taken_back &= generations == 0.0;
        self.stepped(cost, generations);
    }

    pub fn tiled(&mut self, cost: f64, generations: f64) {
        self.tiled_of_step += generations;
        self.stepped(cost, generations);
    }

    fn stepped(&mut self, cost: f64, generations: f64) {
        self.recent.cost += cost;
        self.recent.generations += generations;
        self.unfinished -= generations;
    }

    pub fn converted(&mut self, tiles: usize) {
        if self.most_tiles.is_some() {
            self.recent.cost += tiles as f64 * CONVERSION;
            self.converting += tiles as f64 * CONVERSION;
        }
    }

    /// Call when tiles have been made of a tree. What happened to far larger jobs says little about this one.
    pub fn made_tiles(&mut self, count: usize, outlook: Outlook) {
        self.converted(count);
        let each = 2.0 * CONVERSION + (outlook.step + outlook.later) * outlook.tile_cost;
        let kept = (64.0 * (count as f64 * each + self.least_cost)
            / (self.spent + self.loss).max(1.0))
        .min(1.0);
        if self.tiles.generations > 0.0 {
            (self.spent, self.loss) = (self.spent * kept, self.loss * kept);
        }
    }

    pub fn prefer_hashing(&mut self) {
        (self.most_tiles, self.recent, self.hashing) = Default::default();
    }

    /// The loss that hashing is allowed, if tiles cost this much for each generation.
    fn allowance(&self, rate: f64, outlook: Outlook) -> f64 {
        let later = (rate * outlook.later).min(LONGEST_OUTLOOK);
        let ahead = rate * outlook.step + later;
        let can_leap = outlook.step.max(self.hashed_of_step) >= SHORTEST_LEAP;
        if can_leap && self.habits.novelty < NOVELTY_OF_MACHINERY {
            SHARE_FOR_MACHINERY * (self.spent + ahead)
        } else {
            // Chaos soon settles, so the present rate says little about the far future.
            // Before tiles have run, those that are alike are the only sign of machinery.
            let known = self.spent.max(rate * FIRST_GENERATIONS * (1.0 - self.distinct_share));
            let ahead = ahead.min(LONGEST_OUTLOOK).min(known / SHARE_FOR_HASHING);
            SHARE_FOR_HASHING * (self.spent + ahead)
        }
    }

    /// Weighs the recent hashing, whose present slice has got through about `unfinished` generations.
    /// `count` counts the pattern's tiles, unless there are more than it is given.
    pub fn review_hashing(
        &mut self,
        unfinished: f64,
        outlook: Outlook,
        count: impl FnOnce(usize) -> Option<TileCount>,
    ) {
        self.unfinished = self.unfinished.max(unfinished.min(outlook.step));
        if self.most_tiles.is_some()
            || self.recent.cost < self.least_cost.max(self.hashing.cost / 8.0)
        {
            return;
        }
        let recent = std::mem::take(&mut self.recent);
        self.hashing.add(recent);
        let ahead = Effort { generations: self.unfinished, ..Effort::default() };
        let [each, each_ahead] = [recent, ahead].map(|it| self.habits.cost(it, outlook));
        let charged = (self.loss + recent.cost - recent.generations * PASS).max(0.0);

        // Counting stops where tiles could not take over, so it takes little of the time.
        let most_if_behind = charged / (each + each_ahead + 2.0 * CONVERSION);
        let pace = self.hashing.cost / (self.hashing.generations + self.unfinished).max(1.0);
        let trial = CONVERSION + SHORTEST_SLICE * outlook.tile_cost;
        let for_trial = SHARE_FOR_TILES * (self.hashing.cost - self.tried_after);
        let most_for_trial = ((for_trial - self.least_cost / 8.0) / trial).min(pace * 32.0);
        let most = most_if_behind.max(most_for_trial);
        let count = count(most as usize);
        let tiles = count.map_or(most, |it| it.all as f64);
        let before = std::mem::replace(&mut self.loss, (charged - tiles * each).max(0.0));
        let Some(TileCount { all, distinct }) = count else { return };

        self.distinct_share = distinct as f64 / tiles.max(1.0);
        let rate = tiles * self.habits.active_share * outlook.tile_cost + PASS;
        // Hashing starts slowly on a pattern that repeats itself in space, and wins in the end.
        let head_start = 2.0 * CONVERSION * tiles * tiles / distinct.max(1) as f64;
        let is_behind = self.loss > before
            && self.loss - tiles * each_ahead
                > self.least_cost + head_start.max(self.allowance(rate, outlook));
        // Tiles would have to take the unfinished generations again.
        let is_worth_it = pace * (outlook.step - self.unfinished) >= rate * outlook.step
            || self.unfinished < outlook.step / 8.0;
        if is_behind && is_worth_it
            || tiles <= most_for_trial && self.unfinished <= outlook.step / 2.0
        {
            self.hashing.generations += self.unfinished;
            self.tried_after = if is_behind { 0.0 } else { 2.0 * self.hashing.cost };
            (self.most_tiles, self.tiles, self.converting) =
                (Some(4 * all + 64), Effort::default(), 0.0);
        }
    }

    /// The generations between reviews of tiles. It is a power of two.
    pub fn tile_slice(&self) -> u64 {
        ((self.tiles.generations / 16.0).max(SHORTEST_SLICE) as u64).next_power_of_two()
    }

    pub fn is_due_on_tiles(&self) -> bool {
        self.recent.generations >= SHORTEST_SLICE.max(self.tiles.generations / 16.0)
            && self.recent.cost >= self.least_cost / 8.0
    }

    /// Weighs the recent work of this many tiles, of which a share `novelty` were new.
    pub fn review_tiles(&mut self, count: usize, novelty: f64, outlook: Outlook) {
        let (recent, converting) =
            (std::mem::take(&mut self.recent), std::mem::take(&mut self.converting));
        let (tiles, rate) = (count.max(1) as f64, (recent.cost - converting) / recent.generations);
        self.tiles.add(recent);
        self.spent += recent.cost;
        // Tiles that have just been made have seen nothing yet.
        let is_early = self.tiles.generations < GENERATIONS_TO_SHOW_NOVELTY;
        let novelty = if is_early { novelty.min(self.habits.novelty) } else { novelty };
        self.habits = TileHabits {
            active_share: ((rate - PASS) / outlook.tile_cost / tiles).max(0.0),
            conversions: (converting / CONVERSION / tiles / recent.calls.max(1.0)).min(2.0),
            novelty,
        };
        self.most_tiles = Some(4 * count + 64);

        let was_quicker = self.hashing.cost
            < tiles * self.habits.cost(self.hashing, outlook) + self.hashing.generations * PASS;
        let loss = self.loss - rate * self.unfinished.max(0.0);
        // Hashing that fell behind waits until it can have as much again. A trial only interrupted it.
        let wanted = if self.tried_after > 0.0 {
            loss
        } else {
            // A pattern may have grown since the count, and what it has left behind is soon learnt.
            let share_to_learn =
                self.distinct_share.min(self.habits.active_share * STILL_FOR_EACH_ACTIVE);
            (2.0 * loss).max(LEAST_LEARNING * tiles * share_to_learn)
        };
        let is_allowed =
            self.allowance(rate, outlook) > wanted + 2.0 * tiles * CONVERSION + self.least_cost;
        if was_quicker || is_allowed {
            self.prefer_hashing();
        }
    }

    /// Takes back some generations of tiles, if hashing had got further before them or they were only
    /// a trial, or the first moment of a step that is too long to align. Returns whether it did.
    pub fn take_back(&mut self, generations: f64, outlook: Outlook) -> bool {
        let was_trial = self.tiles.cost < SHARE_FOR_TILES * self.tried_after
            || outlook.step > LONGEST_ALIGNED && self.spent < 4.0 * self.least_cost;
        let does = (self.unfinished > 0.0 || was_trial)
            && generations <= self.tiled_of_step
            && !self.has_taken_back;
        if does {
            self.has_taken_back = true;
            self.unfinished += generations;
            self.tiled_of_step -= generations;
        }
        does
    }

    /// The other hashing method must first learn what this one knows. That pays only if the work ahead, at the
    /// rate so far, is at least twice the `work` behind or else several seconds' worth.
    pub fn has_far_to_go(&self, outlook: Outlook, work: u64) -> bool {
        let (done, enough) =
            (self.hashed_of_step + self.unfinished.max(2.0), 2 * work.min(self.slice_work));
        (self.hashed_of_step + outlook.step + outlook.later) * work as f64
            >= done * (work + enough) as f64
    }
}

impl Effort {
    fn add(&mut self, other: Effort) {
        self.cost += other.cost;
        self.generations += other.generations;
        self.calls += other.calls;
    }
}
