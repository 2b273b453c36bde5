//! Questions that tiles can answer without becoming a tree.

use std::ops::Range;
use std::sync::MutexGuard;

use super::counts::Counts;
use super::edges::SIDE;
use super::field::{FIRST, Tiles};
use crate::Rect;
use crate::kernel::{Kernel, Phase, Tile};

impl Tiles {
    /// The counts, with those of the present phase up to date.
    fn counted(&self) -> MutexGuard<'_, [Counts; 2]> {
        let mut counts = self.counts.lock().expect("counting does not panic");
        let present = &mut counts[self.phase as usize];
        Kernel::counting(
            #[inline(always)]
            || present.update(&self.present().cells, self.layout.states, &self.edges.masks),
        );
        counts
    }

    pub fn population(&self) -> u64 {
        self.counted()[self.phase as usize].total
    }

    /// The part of a tile that is on the grid, given the cells of each tile in one phase.
    pub(super) fn on_grid<'a>(
        &self,
        counts: &[Counts; 2],
        phase: Phase,
        number: usize,
        cells: impl Fn(usize) -> &'a Tile,
    ) -> Tile {
        if self.shown_phase(phase) != phase {
            let [west, north, north_west] =
                self.halves[0].links[number].neighbours.map(|it| it as usize);
            let parts = [number, west, north, north_west].into_iter().enumerate();
            let parts = parts.map(|(quadrant, from)| cells(from).moved([1, 1], quadrant));
            return parts.fold(Tile::EMPTY, |all, part| &all | &part);
        }
        cells(number) & &self.edges.masks[usize::from(counts[phase as usize].shown[number])]
    }

    /// The same for the present cells of plane 0.
    fn shown(&self, counts: &[Counts; 2], number: usize) -> Tile {
        self.on_grid(counts, self.phase, number, |it| self.cells(it, 0))
    }

    /// Runs `read` with a way to get each tile's present cells on the grid, in one plane.
    pub(super) fn with_shown<T>(
        &self,
        plane: usize,
        read: impl FnOnce(&dyn Fn(usize) -> Tile) -> T,
    ) -> T {
        let counts = self.counts.lock().expect("counting does not panic");
        read(&|number| self.on_grid(&counts, self.phase, number, |it| self.cells(it, plane)))
    }

    pub fn is_alive(&self, cell: [i64; 2]) -> bool {
        let found = self.locate(cell).and_then(|(place, inset)| Some((self.find(place)?, inset)));
        found.is_some_and(|(number, [x, y])| {
            self.with_shown(0, |shown| shown(number).row(y) >> x & 1 == 1)
        })
    }

    /// Whether a cell is alive with x in one range and y in the other.
    pub fn has_live_in(&self, area: &[Range<i64>; 2]) -> bool {
        let counts = self.counts.lock().expect("counting does not panic");
        let has_live = |number: usize| {
            let corner = self.corner(self.places[number], self.shown_phase(self.phase));
            let inside = [0, 1].map(|axis| {
                area[axis].start.saturating_sub(corner[axis])
                    ..area[axis].end.saturating_sub(corner[axis])
            });
            inside.iter().all(|range| range.start < SIDE && range.end > 0)
                && !(&self.shown(&counts, number) & &Tile::rectangle(inside)).is_empty()
        };
        let corners = [area.each_ref().map(|it| it.start), area.each_ref().map(|it| it.end)];
        if let [Some(([left, top], _)), Some(([right, bottom], _))] = corners.map(|it| self.locate(it))
            // Looking a place up takes about as long as going past this many tiles.
            && 8 * u128::from(right.abs_diff(left) + 1) * u128::from(bottom.abs_diff(top) + 1) < self.len() as u128
        {
            let places =
                (top..=bottom).flat_map(|row| (left..=right).map(move |column| [column, row]));
            return places.filter_map(|place| self.find(place)).any(has_live);
        }
        (FIRST..self.places.len()).any(has_live)
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        let counts = self.counted();
        let each = &counts[self.phase as usize].each;
        let is_live = |&number: &usize| match self.shown_phase(self.phase) == self.phase {
            true => each[number] != 0,
            false => !self.shown(&counts, number).is_empty(),
        };
        let live = || (FIRST..each.len()).filter(is_live);
        let (mut first, mut last) = ([i32::MAX; 2], [i32::MIN; 2]);
        for [column, row] in live().map(|number| self.places[number]) {
            first = [first[0].min(column), first[1].min(row)];
            last = [last[0].max(column), last[1].max(row)];
        }
        let (mut least, mut greatest) = ([i64::MAX; 2], [i64::MIN; 2]);
        for number in live() {
            let place = self.places[number];
            if (0..2).any(|axis| place[axis] == first[axis] || place[axis] == last[axis]) {
                let corner = self.corner(place, self.shown_phase(self.phase));
                for (axis, lines) in self.shown(&counts, number).occupied().into_iter().enumerate()
                {
                    least[axis] = least[axis].min(corner[axis] + i64::from(lines.trailing_zeros()));
                    greatest[axis] = greatest[axis].max(corner[axis] + i64::from(lines.ilog2()));
                }
            }
        }
        let side = |axis: usize| greatest[axis].abs_diff(least[axis]) + 1;
        (least[0] <= greatest[0]).then(|| Rect::new(least[0], least[1], side(0), side(1)))
    }
}
