//! The thread that owns the universe. It answers the screen between orders, and during an advance
//! from the progress callback, with the last generation that was completed.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quadlife::{BigUint, Pattern, Progress, Universe};

use super::events::{Event, Notice};
use super::mailbox::{Frame, Mailbox, Order, Sight};
use super::naming::{Label, Namer};
use super::pixels::Pixels;
use super::undo::{ChangeError, UndoableUniverse};
use super::{nearest, save};
use crate::report::numbers::compact;

/// The least time between frames that a long advance posts unasked.
const PREVIEW_INTERVAL: Duration = Duration::from_millis(100);

/// Such frames also wait this many times as long as the last took, to leave the time to stepping.
const PREVIEW_COST_FACTOR: u32 = 10;

pub fn spawn(mut universe: Universe, mailbox: Arc<Mailbox>) -> io::Result<JoinHandle<()>> {
    let listener = Arc::clone(&mailbox);
    let namer = Namer::spawn(universe.rule(), move || listener.tell(Event::Named))?;
    let reporter =
        Arc::new(Reporter { mailbox: Arc::clone(&mailbox), namer, last: Mutex::default() });
    let watcher = Arc::clone(&reporter);
    let settings = universe.engine().settings().cancel_with(mailbox.cancel_handle());
    universe.set_settings(settings.on_progress(move |progress| watcher.during_advance(progress)));
    thread::Builder::new().spawn(move || {
        let _notifier = EndNotifier(&mailbox);
        work(UndoableUniverse::new(universe), &mailbox, &reporter);
    })
}

/// Tells the screen that the worker has ended, even by a panic.
struct EndNotifier<'a>(&'a Mailbox);

impl Drop for EndNotifier<'_> {
    fn drop(&mut self) {
        self.0.tell(Event::WorkerEnded);
    }
}

fn work(mut undoable: UndoableUniverse, mailbox: &Mailbox, reporter: &Reporter) {
    loop {
        let order = mailbox.next_order();
        reporter.postpone_preview(PREVIEW_INTERVAL);
        let outcome = match order {
            Order::Step(generations) => undoable.step(&generations),
            Order::GoTo(generation) => undoable.go_to(&generation),
            Order::Toggle(x, y, state) => undoable.toggle(x, y, state),
            Order::Copy(area) => undoable.copy(&area).map(|count| {
                let cells = if count == 1u8.into() { "cell" } else { "cells" };
                let news = format!("copied {} live {cells}; p pastes", compact(&count));
                mailbox.tell(Event::Notice(Notice::news(news)));
            }),
            Order::Paste(corner) => undoable.paste(&corner),
            Order::Erase(area) => undoable.erase(&area),
            Order::Back => undoable.back(),
            Order::Reset => undoable.reset(),
            Order::Save(destination) => {
                mailbox.tell(Event::Saved(save::write(&destination, undoable.universe())));
                Ok(())
            }
            Order::Answer => Ok(()),
            Order::Quit => return,
        };
        if matches!(outcome, Err(ChangeError::OutOfMemory(_) | ChangeError::Engine(_))) {
            mailbox.stop();
        }
        mailbox.finish_order();
        reporter.between_orders(undoable.universe());
        if let Err(trouble) = outcome {
            mailbox.tell(Event::Notice(Notice::trouble(trouble)));
        }
    }
}

/// Makes frames, and answers the screen's questions.
struct Reporter {
    mailbox: Arc<Mailbox>,
    namer: Namer,
    last: Mutex<LastCount>,
}

#[derive(Default)]
struct LastCount {
    generation: BigUint,
    population: Option<BigUint>,
    next_preview: Option<Instant>,
}

impl Reporter {
    fn between_orders(&self, universe: &Pattern) {
        let questions = self.mailbox.take_questions();
        let cursor = self.mailbox.sight().and_then(|sight| sight.cursor);
        self.post_counted(universe, cursor.and_then(|area| self.namer.label(universe, area)));
        if questions.bounds {
            self.mailbox.tell(Event::Bounds(universe.extent()));
        }
    }

    fn during_advance(&self, progress: Progress<'_>) {
        let questions = self.mailbox.take_questions();
        if let Some(universe) = progress.checkpoint()
            && self.last.lock().next_preview.is_none_or(|due| due <= Instant::now())
        {
            let started = Instant::now();
            self.post_counted(universe, None);
            self.postpone_preview(PREVIEW_INTERVAL.max(started.elapsed() * PREVIEW_COST_FACTOR));
        } else if questions.pixels {
            self.post(&progress, None);
        }
        if questions.bounds {
            self.mailbox.tell(Event::Bounds(progress.extent()));
        }
    }

    fn post_counted(&self, universe: &Pattern, label: Option<Label>) {
        let generation = universe.generation();
        {
            let mut last = self.last.lock();
            last.generation.clone_from(&generation);
            last.population = Some(universe.population());
        }
        self.post(universe, label);
    }

    fn post(&self, pattern: &Pattern, label: Option<Label>) {
        let generation = pattern.generation();
        let Some(Sight { view, zoomed_from, .. }) = self.mailbox.sight() else { return };
        let last = self.last.lock();
        let population = last.population.clone().filter(|_| last.generation == generation);
        let pixels = Pixels::of(pattern, view.clone());
        let lost_from = zoomed_from.filter(|_| pixels.is_blank());
        let live_cell =
            lost_from.and_then(|from| nearest::live_cell(&from, &view, |it| pattern.occupancy(it)));
        self.mailbox.post(Frame { pixels, generation, population, live_cell, label });
    }

    fn postpone_preview(&self, wait: Duration) {
        self.last.lock().next_preview = Some(Instant::now() + wait);
    }
}
