//! Sharing a search between threads. Batches of soups are added up in order, so that the census
//! always covers a whole range.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::Census;
use super::examine::Examiner;
use crate::{Engine, Error, Settings};

/// Batches grow to this size, which takes some milliseconds. The first are small, so that a rule
/// whose soups are slow shows that early.
const LARGEST_BATCH: u64 = 128;
const SOUPS_FOR_EACH_IN_A_BATCH: u64 = 16;

/// A thread is started only if it gets this much of the cap.
const LEAST_BYTES: usize = 12 << 20;

/// The number of a batch's first soup, what was found in as many as were finished, and how it ended.
type Batch = (u64, Census, Result<(), Error>);

/// What the threads share. The atomics guard no other data, so `Relaxed` is enough.
struct Job {
    blank: Census,
    soups: Range<u64>,
    next: AtomicU64,
    is_over: AtomicBool,
    settings: Settings,
}

impl Census {
    /// Adds the soups with these numbers. It uses the threads, the memory cap, the kernel and the
    /// cancel handle of the settings.
    ///
    /// Every few milliseconds it calls `report` with the census so far, and with that of the soups
    /// which have just been added. It always covers the range up to some soup.
    ///
    /// # Errors
    /// [`Error::Setting`] if it already covers one of the soups. After [`Error::Cancelled`] or
    /// [`Error::OutOfMemory`], it has the soups that were finished.
    pub fn search(
        &mut self,
        soups: Range<u64>,
        settings: &Settings,
        mut report: impl FnMut(&Census, &Census),
    ) -> Result<(), Error> {
        self.ranges_with(std::slice::from_ref(&soups))?;
        let cap = settings.options.cap();
        let threads = settings.options.threads.min(cap / LEAST_BYTES).max(1);
        let mut settings = Settings { options: settings.options.clone(), watcher: None };
        settings = settings.memory_cap((cap / threads).saturating_sub(Examiner::BYTES));
        settings.options.threads = 1;
        let job = Job {
            blank: self.blank(),
            next: soups.start.into(),
            is_over: false.into(),
            soups,
            settings,
        };
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel::<Batch>(threads);
            let start = |_| {
                let (job, sender) = (&job, sender.clone());
                thread::Builder::new().spawn_scoped(scope, move || job.work(&sender)).ok()
            };
            if (0..threads).filter_map(start).count() == 0 {
                return Err(Error::OutOfMemory {});
            }
            drop(sender);
            let (mut waiting, mut next) = (BTreeMap::new(), job.soups.start);
            for (first, found, outcome) in batches {
                waiting.insert(first, (found, outcome));
                while let Some((found, outcome)) = waiting.remove(&next) {
                    self.merge(&found)?;
                    next += found.soups();
                    report(self, &found);
                    outcome?;
                }
            }
            Ok(())
        })
    }
}

impl Job {
    /// Works until the soups run out, one fails, or nobody takes the batches any more.
    fn work(&self, batches: &SyncSender<Batch>) {
        let engine = Engine::with_settings(self.blank.rule().clone(), self.settings.clone());
        let (mut examiner, mut seed, mut cells) =
            (Examiner::new(&engine), String::new(), Vec::new());
        while let Some(batch) = self.take_batch() {
            let (mut found, mut end) = (self.blank.clone(), batch.start);
            let outcome = batch.clone().try_for_each(|number| {
                engine.check_cancelled()?;
                seed.clear();
                write!(seed, "{}{number}", found.root()).expect("a string takes any text");
                found.symmetry().fill(&seed, &mut cells);
                examiner.examine(&cells, |code, count| found.add(code, count, &[number]))?;
                end += 1;
                Ok(())
            });
            found
                .cover(std::slice::from_ref(&(batch.start..end)))
                .expect("a blank census has no soups");
            self.is_over.fetch_or(outcome.is_err(), Relaxed);
            if batches.send((batch.start, found, outcome)).is_err() {
                return;
            }
        }
    }

    fn take_batch(&self) -> Option<Range<u64>> {
        let end_after = |first: u64| {
            let size =
                ((first - self.soups.start) / SOUPS_FOR_EACH_IN_A_BATCH).clamp(1, LARGEST_BATCH);
            first.saturating_add(size).min(self.soups.end)
        };
        let is_open = |first: u64| first < self.soups.end && !self.is_over.load(Relaxed);
        let first = self
            .next
            .fetch_update(Relaxed, Relaxed, |first| is_open(first).then(|| end_after(first)))
            .ok()?;
        Some(first..end_after(first))
    }
}
