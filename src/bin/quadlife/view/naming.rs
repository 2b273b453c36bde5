//! Naming the object under the cursor. It has a thread and an engine of its own, so that it holds
//! up neither the screen nor a step.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};
use std::{io, thread};

use num_traits::ToPrimitive;
use quadlife::{BigUint, Engine, Object, Pattern, Rect, Rule, Settings, Viewport};

use super::edges::Edges;

/// The window that is looked at reaches this many cells from the cursor.
const RADIUS: u32 = 96;
const SIDE: u32 = 2 * RADIUS;

/// Nothing is named while the cursor covers more rows than this.
const TALLEST_CURSOR: u32 = 16;

/// Cells that are at most this far apart make a cluster.
const REACH: i64 = 2;

const MEMORY_CAP: usize = 8 << 20;

/// The name of what is in an area. It comes later, or never.
pub struct Label {
    pub area: Rect,
    pub name: Arc<OnceLock<String>>,
}

pub struct Namer(Sender<(Window, Arc<OnceLock<String>>)>);

impl Namer {
    /// Starts the thread, which calls `wake` whenever a label gets its name.
    pub fn spawn(rule: &Rule, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let (sender, requests) = mpsc::channel();
        let (namer, rule) = (Self(sender), rule.without_grid());
        thread::Builder::new().spawn(move || {
            let engine =
                Engine::with_settings(rule, Settings::new().memory_cap(MEMORY_CAP).threads(1));
            while let Ok(request) = requests.recv() {
                let (window, label) = requests.try_iter().last().unwrap_or(request);
                if window.name(&engine).is_some_and(|name| label.set(name).is_ok()) {
                    wake();
                }
            }
        })?;
        Ok(namer)
    }

    pub fn label(&self, pattern: &Pattern, area: Rect) -> Option<Label> {
        let (window, name) = (Window::around(pattern, &area)?, Arc::default());
        self.0.send((window, Arc::clone(&name))).ok()?;
        Some(Label { area, name })
    }
}

/// The cells round the cursor, counted from the window's corner.
struct Window {
    cells: BTreeSet<(i64, i64)>,
    /// The columns and rows that are on the grid.
    known: [Range<u32>; 2],
    /// The live cell under the cursor, or else one beside it.
    seed: (i64, i64),
    generation: BigUint,
}

impl Window {
    fn around(pattern: &Pattern, cursor: &Rect) -> Option<Self> {
        let height = cursor.height.to_u32().filter(|height| *height <= TALLEST_CURSOR)?;
        let width = cursor.width.to_u32()?;
        let view = Viewport::new(&cursor.x - RADIUS, &cursor.y - RADIUS, 0, SIDE, SIDE);
        let alive = (0..).zip(pattern.occupancy(&view)).filter(|(_, is_alive)| *is_alive);
        let cells: BTreeSet<(i64, i64)> =
            alive.map(|(at, _)| ((at % SIDE).into(), (at / SIDE).into())).collect();
        let gap = |at: i64, length: u32| {
            at.abs_diff(at.clamp(RADIUS.into(), (RADIUS + length - 1).into()))
        };
        let distance = |&(x, y): &(i64, i64)| gap(x, width) + gap(y, height);
        let seed = cells.iter().copied().min_by_key(distance).filter(|cell| distance(cell) <= 1)?;
        let known = Edges::of(pattern.rule()).within(&view);
        Some(Self { cells, known, seed, generation: pattern.generation() })
    }

    fn name(self, engine: &Engine) -> Option<String> {
        let (x, y) = self.seed;
        let empty = engine.empty().without_history().with_generation(self.generation.clone());
        let window = empty.with_states(self.cells.iter().map(|&(x, y)| (x, y, 1))).ok()?;
        let cells_of = |object: &Object| {
            let cells =
                object.code.parse::<Pattern>().ok().and_then(|it| empty.try_union(&it).ok());
            object.placement.apply(&cells?).ok().filter(|it| it.is_alive(x, y))
        };
        let periodic = window.objects().map_while(Result::ok).filter(|it| it.period.is_some());
        let may_hold_it = |it: &Object| it.placement.x <= x.into() && it.placement.y <= y.into();
        let (cells, object) =
            periodic.filter(may_hold_it).find_map(|it| Some((cells_of(&it)?, it)))?;
        // It might go on beyond the window, or across an edge of the grid.
        let [columns, rows] =
            self.known.map(|it| i64::from(it.start) + REACH..i64::from(it.end) - REACH);
        let is_clear = cells.live_cells().all(|(x, y)| columns.contains(&x) && rows.contains(&y));
        describe(&object).filter(|_| is_clear)
    }
}

/// What to call an object, if it is periodic.
fn describe(object: &Object) -> Option<String> {
    let kind = match (object.period?, object.displacement) {
        (1, None | Some((0, 0))) => "still life".into(),
        (period, None | Some((0, 0))) => format!("period {period} oscillator"),
        (period, _) => format!("period {period} spaceship"),
    };
    let apgcode = Some(object.code.as_str()).filter(|code| code.starts_with('x'));
    Some(match (object.name, apgcode) {
        (Some(name), _) => format!("{name} ({kind})"),
        (None, Some(code)) => format!("{kind} {code}"),
        (None, None) => kind,
    })
}

#[cfg(test)]
mod tests {
    use quadlife::Universe;

    use super::*;

    fn name_at(universe: &Universe, x: i64, y: i64) -> Option<String> {
        let engine = Engine::new(universe.rule().without_grid());
        Window::around(universe, &Rect::new(x, y, 1u8, 1u8))?.name(&engine)
    }

    #[test]
    fn a_cluster_that_the_window_or_the_grid_cuts_has_no_name() {
        let blocks = |count: i64| {
            let block = |at| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (3 * at + x, y));
            Universe::from_iter((0..count).flat_map(block))
        };
        assert_eq!(name_at(&blocks(5), 0, 0).unwrap(), "block (still life)");
        let barge = |at: i64| [(at + 1, at), (at, at + 1)];
        assert_eq!(name_at(&Universe::from_iter((0..200).flat_map(barge)), 1, 0), None);
        let mut on_a_torus = blocks(1);
        on_a_torus.set_rule("B3/S23:T4,20".parse().unwrap()).unwrap();
        assert_eq!(name_at(&on_a_torus, 0, 0), None);
    }
}
