//! Sharing a search between threads, within the memory cap.
//!
//! Batches of soups are added up in order, so that the census always covers a whole range. The search
//! goes in rounds. Each sets some memory aside for the census to grow into, deals the rest out to the
//! threads, and ends when the census and the batches that wait for their turn have filled their part.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::{DerefMut, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::census::{self, Census};
use super::coverage::refuse;
use super::examine::Examiner;
use super::thorough::NO_ROOM_FOR_SOUP;
use crate::{Error, Pattern, Settings, Symmetry};

/// Batches grow to this size, which takes some milliseconds. The first are small, so that a rule
/// whose soups are slow shows that early.
const LARGEST_BATCH: u64 = 128;
const SOUPS_FOR_EACH_IN_A_BATCH: u64 = 16;

/// A batch is handed over in parts, if its census passes this size.
const BATCH_BYTES: usize = 32 << 10;

/// What a batch takes besides the contents of its census.
const BLANK_BYTES: usize = 4 << 10;

/// A thread has a batch in hand, one on its way, and one more after the round has ended.
const BYTES_IN_FLIGHT: usize = 3 * (BATCH_BYTES + BLANK_BYTES);

const _: () = assert!(Examiner::LEAST_BYTES + BYTES_IN_FLIGHT <= census::WORKING_BYTES);

/// A further thread is started only if each gets this much of the cap.
const THREAD_BYTES: usize = 12 << 20;

/// In a round, the census may grow by this part of the memory that is free.
const PART_FOR_GROWTH: usize = 8;

/// The number of a batch's first soup, what was found in as many as were finished, and how it ended.
type Batch = (u64, Census, Result<(), Error>);

/// What the threads share. The atomics guard no other data, so `Relaxed` is enough.
struct Round {
    blank: Census,
    soups: Range<u64>,
    next: AtomicU64,
    is_over: AtomicBool,
    /// The size of the census at the start, and the part of the cap that is for it.
    held: usize,
    census_bytes: usize,
    threads: usize,
    /// For each thread.
    settings: Settings,
}

impl Census {
    /// Adds the soups with these numbers. It uses the threads, the kernel and the control of the
    /// settings. Their memory cap is for the census and the work together, and the census keeps it.
    ///
    /// Every few milliseconds it calls `report` with the census so far, and with that of the soups
    /// which have just been added. It always covers the range up to some soup.
    ///
    /// # Errors
    /// [`Error::Setting`] if the rule lacks the symmetry, or if it already covers one of the soups; [`Census::gaps`] gives the others.
    /// After [`Error::Cancelled`] or [`Error::OutOfMemory`], it has the soups that were finished.
    pub fn search(
        &mut self,
        soups: Range<u64>,
        settings: &Settings,
        report: impl FnMut(&Census, &Census),
    ) -> Result<(), Error> {
        let census = RefCell::new(self);
        let lock = || RefMut::map(census.borrow_mut(), |it| &mut **it);
        Census::search_shared(lock, soups, settings, report)
    }

    /// Like [`Census::search`], for a census that other threads look at meanwhile. It holds what
    /// `lock` returns only to add some soups and report them.
    ///
    /// # Errors
    /// As for [`Census::search`].
    pub fn search_shared<Guard: DerefMut<Target = Census>>(
        lock: impl Fn() -> Guard,
        soups: Range<u64>,
        settings: &Settings,
        mut report: impl FnMut(&Census, &Census),
    ) -> Result<(), Error> {
        let blank = lock().blank();
        blank.symmetry().check(blank.rule())?;
        lock().coverage_with(soups.clone())?;
        lock().set_memory_cap(settings.options.cap());
        let mut run = |next: &mut u64, end: u64| {
            let round = Round::new(&lock(), *next..end, settings);
            round.run(|found| {
                let mut census = lock();
                census.merge(found)?;
                *next += found.soups();
                report(&census, found);
                Ok(census.memory_bytes())
            })
        };
        let mut next = soups.start;
        while next < soups.end {
            match run(&mut next, soups.end) {
                // By itself the next soup has all the memory that is free, and adds the least.
                Err(Error::OutOfMemory { .. }) => {
                    let end = next + 1;
                    run(&mut next, end)?;
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Like [`Census::search`], for patterns in place of soups. They are numbered from `first`, and any whose number it
    /// covers is passed over. It uses one thread.
    ///
    /// # Errors
    /// Those of the list and of [`Census::search`], and [`Error::Setting`] unless the symmetry is [`Symmetry::GIVEN`] and
    /// each pattern has the census's rule.
    pub fn add_patterns(
        &mut self,
        first: u64,
        patterns: impl IntoIterator<Item = Result<Pattern, Error>>,
        settings: &Settings,
        mut report: impl FnMut(&Census, &Census),
    ) -> Result<(), Error> {
        if self.symmetry() != Symmetry::GIVEN {
            return refuse(format!(
                "patterns cannot be added to a census of {} soups",
                self.symmetry()
            ));
        }
        self.set_memory_cap(settings.options.cap());
        let mut at_work = None;
        for (number, pattern) in (first..u64::MAX).zip(patterns) {
            let pattern = pattern?.with_control(settings.control.unwatched());
            if pattern.rule().base() != *self.rule() || pattern.rule().is_multistate() {
                return refuse(format!(
                    "pattern {} has the rule {}, and the census has {}",
                    number - first + 1,
                    pattern.rule(),
                    self.rule()
                ));
            } else if pattern.without_inert_states()?.rule().has_history() {
                return refuse(format!(
                    "pattern {} has states of {} that act on its live cells; to leave those out, give the rule {}",
                    number - first + 1,
                    pattern.rule(),
                    self.rule()
                ));
            } else if self.roots().len() == 1 && self.gaps(number..number + 1).is_empty() {
                continue;
            }
            self.coverage_with(number..number + 1)?;
            at_work.take_if(|(_, census_bytes)| self.memory_bytes() > *census_bytes);
            let (examiner, _) = at_work.get_or_insert_with(|| {
                let round = Round::new(self, 0..1, settings);
                (Examiner::new(self.rule(), &round.settings), round.census_bytes)
            });
            let mut found = self.blank();
            examiner.examine_pattern(&pattern, |code, count| found.add(code, count, &[number]))?;
            found.coverage = found.coverage_with(number..number + 1)?;
            self.merge(&found)?;
            report(self, &found);
        }
        Ok(())
    }
}

impl Round {
    fn new(census: &Census, soups: Range<u64>, settings: &Settings) -> Round {
        let (cap, held) = (settings.options.cap(), census.memory_bytes());
        let growth = cap.saturating_sub(held) / PART_FOR_GROWTH;
        let census_bytes = (held + growth).min(census::room(cap)).max(held);
        let free = cap.saturating_sub(census_bytes);
        let useful = usize::try_from(soups.end - soups.start).unwrap_or(usize::MAX);
        let threads = settings.options.threads.min(free / THREAD_BYTES).clamp(1, useful);
        let mut settings = settings
            .clone()
            .control(settings.control.unwatched())
            .memory_cap((free / threads).saturating_sub(BYTES_IN_FLIGHT));
        settings.options.threads = 1;
        let (blank, next, is_over) = (census.blank(), soups.start.into(), false.into());
        Round { blank, soups, next, is_over, held, census_bytes, threads, settings }
    }

    /// Hands the batches in order to `add`, which returns the size of the census.
    fn run(&self, mut add: impl FnMut(&Census) -> Result<usize, Error>) -> Result<(), Error> {
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel::<Batch>(self.threads);
            let start = |_| {
                let sender = sender.clone();
                thread::Builder::new().spawn_scoped(scope, move || self.work(&sender)).ok()
            };
            if (0..self.threads).filter_map(start).count() == 0 {
                return Err(NO_ROOM_FOR_SOUP);
            }
            drop(sender);
            let (mut waiting, mut next) = (BTreeMap::new(), self.soups.start);
            let (mut waiting_bytes, mut held) = (0, self.held);
            for (first, found, outcome) in batches {
                waiting_bytes += BLANK_BYTES + found.memory_bytes();
                waiting.insert(first, (found, outcome));
                while let Some((found, outcome)) = waiting.remove(&next) {
                    waiting_bytes -= BLANK_BYTES + found.memory_bytes();
                    next += found.soups();
                    held = add(&found)?;
                    outcome?;
                }
                if held + waiting_bytes > self.census_bytes {
                    self.is_over.store(true, Relaxed);
                }
            }
            Ok(())
        })
    }

    /// Works until the soups run out, the round is over, or nobody takes the batches any more.
    fn work(&self, batches: &SyncSender<Batch>) {
        let mut examiner = Examiner::new(self.blank.rule(), &self.settings);
        let (mut seed, mut cells) = (String::new(), Vec::new());
        let mut examine = |number: u64, found: &mut Census| {
            seed.clear();
            write!(seed, "{}{number}", found.root()).expect("a string takes any text");
            found.symmetry().fill(&seed, &mut cells);
            examiner.examine(&cells, |code, count| found.add(code, count, &[number]))
        };
        let mut left = 0..0;
        while let Some(batch) = self.take_batch(left) {
            let (mut found, mut end, mut outcome) = (self.blank.clone(), batch.start, Ok(()));
            while end < batch.end && outcome.is_ok() && found.memory_bytes() < BATCH_BYTES {
                outcome = examine(end, &mut found).map(|()| end += 1);
            }
            found.coverage =
                found.coverage_with(batch.start..end).expect("a blank census has no soups");
            self.is_over.fetch_or(outcome.is_err(), Relaxed);
            if batches.send((batch.start, found, outcome)).is_err() {
                return;
            }
            left = end..batch.end;
        }
    }

    /// What is left of a thread's last batch, or else a new one.
    fn take_batch(&self, left: Range<u64>) -> Option<Range<u64>> {
        if self.is_over.load(Relaxed) {
            return None;
        } else if !left.is_empty() {
            return Some(left);
        }
        let end_after = |first: u64| {
            let size =
                ((first - self.soups.start) / SOUPS_FOR_EACH_IN_A_BATCH).clamp(1, LARGEST_BATCH);
            first.saturating_add(size).min(self.soups.end)
        };
        let take = |first: u64| (first < self.soups.end).then(|| end_after(first));
        let first = self.next.fetch_update(Relaxed, Relaxed, take).ok()?;
        Some(first..end_after(first))
    }
}
