//! What the screen and the worker share. The lock is never held during work or drawing.

use std::collections::VecDeque;
use std::mem;
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use quadlife::{BigUint, CancelHandle, Orientation, Rect, Viewport};

use super::camera::Cell;
use super::events::Event;
use super::naming::Label;
use super::pixels::Pixels;
use super::speed::Speed;
use crate::args::output::Destination;

/// Work for the worker.
pub enum Order {
    Step(BigUint),
    GoTo(BigUint),
    /// Puts a cell in a state, or takes it out of that.
    Toggle(i64, i64, u8),
    Copy(Rect),
    /// With its top left corner here.
    Paste(Cell),
    /// The text of a pattern, likewise.
    PasteText(String, Cell),
    Erase(Rect),
    /// Turns the cells of an area, and puts them in another.
    Turn(Rect, Orientation, Rect),
    Back,
    Reset,
    Save(Destination),
    /// Nothing but to answer the screen's questions.
    Answer,
    Quit,
}

impl Order {
    fn is_edit(&self) -> bool {
        matches!(
            self,
            Order::Toggle(..)
                | Order::Paste(_)
                | Order::PasteText(..)
                | Order::Erase(_)
                | Order::Turn(..)
        )
    }
}

/// The universe at one generation, as far as the screen needs it.
pub struct Frame {
    pub pixels: Pixels,
    pub generation: BigUint,
    /// Missing in the middle of a step, when there may be no room to count.
    pub population: Option<BigUint>,
    /// Where to look instead, if a zoom has lost sight of the live cells.
    pub live_cell: Option<Cell>,
    pub label: Option<Label>,
}

/// What frames are to show.
#[derive(Clone, PartialEq)]
pub struct Sight {
    pub view: Viewport,
    /// Whether it is for an image, which has more pixels.
    pub wants_detail: bool,
    /// The view before a zoom by keys, until a frame has shown where that landed.
    pub zoomed_from: Option<Viewport>,
    /// The cells to name.
    pub cursor: Option<Rect>,
}

/// What the worker is up to.
pub struct Activity {
    pub is_playing: bool,
    pub is_saving: bool,
    pub is_idle: bool,
    pub has_unsaved_edits: bool,
    pub speed: Speed,
    /// How long the present order has taken.
    pub busy_for: Duration,
}

impl Activity {
    /// Whether the present order has taken long enough for a person to notice.
    pub fn is_slow(&self) -> bool {
        self.busy_for >= Duration::from_millis(200)
    }
}

/// What the screen wants to be told.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Questions {
    pub pixels: bool,
    pub bounds: bool,
}

#[derive(Default)]
struct State {
    orders: VecDeque<Order>,
    playing: bool,
    saving: bool,
    /// As it will be once the orders are done, as far as can be told.
    has_unsaved_edits: bool,
    speed: Speed,
    busy_since: Option<Instant>,
    last_played: Option<Instant>,
    sight: Option<Sight>,
    questions: Questions,
    /// Only the latest is kept, so a slow terminal skips frames.
    frame: Option<Frame>,
}

pub struct Mailbox {
    state: Mutex<State>,
    changed: Condvar,
    /// Set and reset only under the lock, so that it stops the order it was meant for.
    cancel: CancelHandle,
    events: Sender<Event>,
}

impl Mailbox {
    pub fn new(events: Sender<Event>) -> Self {
        Self {
            state: Mutex::default(),
            changed: Condvar::new(),
            cancel: CancelHandle::new(),
            events,
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_one();
    }
}

/// The screen's side.
impl Mailbox {
    /// Steps wait their turn. Any other order cuts short the advances before it, and all but an
    /// edit pause the play.
    pub fn give(&self, order: Order) {
        self.change(|state| {
            if state.playing || !matches!(order, Order::Step(_)) {
                self.interrupt(state);
            }
            state.playing &= order.is_edit();
            state.has_unsaved_edits =
                order.is_edit() || state.has_unsaved_edits && !matches!(order, Order::Save(_));
            state.orders.push_back(order);
        });
    }

    pub fn play(&self) {
        self.change(|state| state.playing = true);
    }

    /// Pauses, and cancels any advance.
    pub fn stop(&self) {
        self.change(|state| {
            state.playing = false;
            self.interrupt(state);
        });
    }

    /// In play this takes effect at once, so that a step which proves too long can be left.
    pub fn double_speed(&self, times: i32) {
        self.change(|state| {
            state.speed = state.speed.doubled(times);
            if state.playing {
                self.cancel.cancel();
            }
        });
    }

    fn interrupt(&self, state: &mut State) {
        state.orders.retain(|order| !matches!(order, Order::Step(_) | Order::GoTo(_)));
        self.cancel.cancel();
    }

    /// Has frames show `sight` from now on, and says whether that is a change.
    pub fn look_at(&self, sight: Sight) -> bool {
        let is_new = self.lock().sight.as_ref() != Some(&sight);
        if is_new {
            self.change(|state| (state.sight, state.questions.pixels) = (Some(sight), true));
        }
        is_new
    }

    pub fn ask_for_bounds(&self) {
        self.change(|state| state.questions.bounds = true);
    }

    pub fn take_frame(&self) -> Option<Frame> {
        self.lock().frame.take()
    }

    pub fn activity(&self) -> Activity {
        let state = self.lock();
        Activity {
            is_playing: state.playing,
            is_saving: state.saving,
            has_unsaved_edits: state.has_unsaved_edits,
            is_idle: !state.playing && state.busy_since.is_none() && state.orders.is_empty(),
            speed: state.speed,
            busy_for: state.busy_since.map_or(Duration::ZERO, |since| since.elapsed()),
        }
    }
}

/// The worker's side.
impl Mailbox {
    pub fn cancel_handle(&self) -> CancelHandle {
        self.cancel.clone()
    }

    /// Sleeps until there is an order, a step to play or a question.
    pub fn next_order(&self) -> Order {
        let mut state = self.lock();
        let order = loop {
            let since_played = state.last_played.map_or(Duration::MAX, |at| at.elapsed());
            let rest = state.speed.interval().saturating_sub(since_played);
            if let Some(order) = state.orders.pop_front() {
                break order;
            } else if state.playing && rest.is_zero() {
                state.last_played = Some(Instant::now());
                break Order::Step(state.speed.step());
            } else if state.questions != Questions::default() {
                return Order::Answer;
            } else if state.playing {
                let woken = self.changed.wait_timeout(state, rest);
                state = woken.unwrap_or_else(PoisonError::into_inner).0;
            } else {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        };
        self.cancel.reset();
        state.saving = matches!(order, Order::Save(_));
        state.busy_since = Some(Instant::now());
        order
    }

    pub fn finish_order(&self, has_unsaved_edits: bool) {
        let mut state = self.lock();
        if state.orders.is_empty() {
            state.has_unsaved_edits = has_unsaved_edits;
        }
        (state.busy_since, state.saving) = (None, false);
    }

    pub fn take_questions(&self) -> Questions {
        mem::take(&mut self.lock().questions)
    }

    pub fn sight(&self) -> Option<Sight> {
        self.lock().sight.clone()
    }

    pub fn post(&self, frame: Frame) {
        if self.lock().frame.replace(frame).is_none() {
            self.tell(Event::Frame);
        }
    }

    pub fn tell(&self, event: Event) {
        // This fails only once the screen has stopped listening.
        let _ = self.events.send(event);
    }
}
