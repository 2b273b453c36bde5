//! The thread that owns the universe. It answers the screen between orders, and during an advance
//! from the progress callback, with the last generation that was completed.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quadlife::{BigUint, Format, Pattern, Progress, Universe};

use super::events::{Event, Notice};
use super::mailbox::{Frame, Mailbox, Order, Sight};
use super::naming::{Label, Namer};
use super::pixels::Pixels;
use super::undo::{ChangeError, UndoableUniverse};
use super::{graphics, nearest, save};
use crate::report::numbers::compact;

/// The least time between frames that a long advance posts unasked.
const PREVIEW_INTERVAL: Duration = Duration::from_millis(100);

/// Such frames also wait this many times as long as the last took, to leave the time to stepping.
const PREVIEW_COST_FACTOR: u32 = 10;

/// Terminals take little more than this.
const MOST_CLIPBOARD_BYTES: usize = 512 << 10;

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
            Order::Copy(area) => undoable.copy(&area).map(|cells| offer(&cells, mailbox)),
            Order::PasteText(text, corner) => undoable.copy_text(&text).and_then(|rule| {
                undoable.paste(&corner)?;
                let news = rule.map_or(Notice::news("pasted; p pastes it again"), |it| {
                    Notice::trouble(format!("pasted, although its own rule is {it}"))
                });
                mailbox.tell(Event::Notice(news));
                Ok(())
            }),
            Order::Turn(from, orientation, to) => undoable
                .turn(&from, orientation, &to)
                .inspect_err(|_| mailbox.tell(Event::NotTurned(from))),
            Order::Paste(corner) => undoable.paste(&corner),
            Order::Erase(area) => undoable.erase(&area),
            Order::Back => undoable.back(),
            Order::Reset => undoable.reset(),
            Order::Save(destination) => {
                let saved = save::write(&destination, undoable.universe());
                if saved.is_ok() {
                    undoable.note_save();
                }
                mailbox.tell(Event::Saved(saved));
                Ok(())
            }
            Order::Answer => Ok(()),
            Order::Quit => return,
        };
        if matches!(outcome, Err(ChangeError::OutOfMemory(_) | ChangeError::Engine(_))) {
            mailbox.stop();
        }
        mailbox.finish_order(undoable.has_unsaved_edits());
        reporter.between_orders(undoable.universe());
        if let Err(trouble) = outcome {
            mailbox.tell(Event::Notice(Notice::trouble(trouble)));
        }
    }
}

/// Puts cells that have been copied on the clipboard too, unless they are too many.
fn offer(cells: &Pattern, mailbox: &Mailbox) {
    let (count, mut text) = (cells.population(), vec![0; MOST_CLIPBOARD_BYTES]);
    let mut unused = &mut text[..];
    let fits = cells.with_metadata(Default::default()).write(&mut unused, Format::Rle).is_ok();
    let length = MOST_CLIPBOARD_BYTES - unused.len();
    if fits {
        mailbox.tell(Event::Copied(String::from_utf8_lossy(&text[..length]).into()));
    }
    let (cells, place) = (
        if count == 1u8.into() { "cell" } else { "cells" },
        if fits { "as RLE" } else { "too many for the clipboard" },
    );
    mailbox.tell(Event::Notice(Notice::news(format!(
        "copied {} live {cells}, {place}; p pastes",
        compact(&count)
    ))));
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
        let Some(Sight { view, zoomed_from, wants_detail, .. }) = self.mailbox.sight() else {
            return;
        };
        let last = self.last.lock();
        let population = last.population.clone().filter(|_| last.generation == generation);
        let detailed = if wants_detail { graphics::in_detail(&view) } else { view.clone() };
        // A pattern that has been counted has room for its densities.
        let is_shaded = pattern.rule().states() == 2
            && (view.zoom() > 0 || wants_detail)
            && population.is_some();
        let pixels = if is_shaded {
            Pixels::shaded(pattern, detailed)
        } else {
            Pixels::of(pattern, detailed)
        };
        let lost_from = zoomed_from.filter(|_| pixels.is_blank());
        let live_cell =
            lost_from.and_then(|from| nearest::live_cell(&from, &view, |it| pattern.occupancy(it)));
        self.mailbox.post(Frame { pixels, generation, population, live_cell, label });
    }

    fn postpone_preview(&self, wait: Duration) {
        self.last.lock().next_preview = Some(Instant::now() + wait);
    }
}
