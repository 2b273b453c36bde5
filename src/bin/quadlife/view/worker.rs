//! The thread that owns the universe. It answers the screen between orders, and during an advance
//! from the progress callback, with the last generation that was completed.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use quadlife::{BigUint, Progress, Universe, Viewport};

use super::events::{Event, Notice};
use super::link::{Frame, Link, Order};
use super::pixels::Pixels;
use super::save;
use super::timeline::{Timeline, Trouble};

/// The least time between frames that a long advance posts unasked.
const GLIMPSE_INTERVAL: Duration = Duration::from_millis(100);

/// Such frames also wait this many times as long as the last took, to leave the time to stepping.
const GLIMPSE_THRIFT: u32 = 10;

pub fn spawn(mut universe: Universe, link: Arc<Link>) -> io::Result<JoinHandle<()>> {
    let reporter = Arc::new(Reporter { link: Arc::clone(&link), last: Mutex::default() });
    let watcher = Arc::clone(&reporter);
    let settings = universe.settings().clone().cancel_with(link.cancel_handle());
    universe.set_settings(settings.on_progress(move |progress| watcher.during_advance(progress)));
    thread::Builder::new().spawn(move || {
        let _farewell = Farewell(&link);
        work(Timeline::new(universe), &link, &reporter);
    })
}

/// Tells the screen that the worker has ended, even by a panic.
struct Farewell<'a>(&'a Link);

impl Drop for Farewell<'_> {
    fn drop(&mut self) {
        self.0.tell(Event::WorkerEnded);
    }
}

fn work(mut timeline: Timeline, link: &Link, reporter: &Reporter) {
    loop {
        let order = link.next_order();
        reporter.postpone_glimpse(GLIMPSE_INTERVAL);
        let outcome = match order {
            Order::Step(generations) => timeline.step(&generations),
            Order::GoTo(generation) => timeline.go_to(&generation),
            Order::Toggle(x, y) => timeline.toggle(x, y),
            Order::Back => timeline.back(),
            Order::Reset => timeline.reset(),
            Order::Save(destination) => {
                link.tell(Event::Saved(save::write(&destination, timeline.universe())));
                Ok(())
            }
            Order::Answer => Ok(()),
            Order::Quit => return,
        };
        if matches!(outcome, Err(Trouble::OutOfMemory(_) | Trouble::Engine(_))) {
            link.stop();
        }
        link.finish_order();
        reporter.between_orders(timeline.universe());
        if let Err(trouble) = outcome {
            link.tell(Event::Notice(Notice::trouble(trouble)));
        }
    }
}

/// Makes frames, and answers the screen's questions.
struct Reporter {
    link: Arc<Link>,
    last: Mutex<LastCount>,
}

#[derive(Default)]
struct LastCount {
    generation: BigUint,
    population: Option<BigUint>,
    next_glimpse: Option<Instant>,
}

impl Reporter {
    fn between_orders(&self, universe: &Universe) {
        let questions = self.link.take_questions();
        self.post_counted(universe);
        if questions.bounds {
            self.link.tell(Event::Bounds(universe.bounding_box()));
        }
    }

    fn during_advance(&self, progress: Progress<'_>) {
        let questions = self.link.take_questions();
        if let Some(universe) = progress.checkpoint()
            && self.last().next_glimpse.is_none_or(|due| due <= Instant::now())
        {
            let started = Instant::now();
            self.post_counted(universe);
            self.postpone_glimpse(GLIMPSE_INTERVAL.max(started.elapsed() * GLIMPSE_THRIFT));
        } else if questions.pixels {
            self.post(progress.generation(), |view| progress.occupancy(view));
        }
        if questions.bounds {
            self.link.tell(Event::Bounds(progress.bounding_box()));
        }
    }

    fn post_counted(&self, universe: &Universe) {
        let generation = universe.generation();
        {
            let mut last = self.last();
            last.generation.clone_from(&generation);
            last.population = Some(universe.population());
        }
        self.post(&generation, |view| universe.occupancy(view));
    }

    fn post(&self, generation: &BigUint, occupancy: impl FnOnce(&Viewport) -> Vec<bool>) {
        let Some(view) = self.link.view() else { return };
        let last = self.last();
        let population = last.population.clone().filter(|_| last.generation == *generation);
        let pixels = Pixels::new(occupancy(&view), view);
        self.link.post(Frame { pixels, generation: generation.clone(), population });
    }

    fn postpone_glimpse(&self, wait: Duration) {
        self.last().next_glimpse = Some(Instant::now() + wait);
    }

    fn last(&self) -> MutexGuard<'_, LastCount> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
