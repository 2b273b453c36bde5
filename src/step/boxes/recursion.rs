//! A box is eight boxes of the level below, each of which hands its faces on to the next.
//!
//! The recursion goes in short bursts. When one ends, the boxes under way are put on a stack, from which
//! the next takes them up. So the call stack stays small however deep the tree, no table grows during a
//! burst, and between two of them anything may be collected.

use bytemuck::{Pod, Zeroable};

use super::leaf::Leaves;
use super::tables::{Faces, Tables, VOID};
use crate::store::{Array, Id, Level, Quad};

/// The parts of a box in the order that they are computed, as the bits time, row and column. They fall
/// into waves of 1, 3, 3 and 1 that do not depend on each other.
const ORDER: [usize; 8] = [0b000, 0b001, 0b010, 0b100, 0b011, 0b101, 0b110, 0b111];

/// After each of those, the parts whose faces have all come, and can be fetched.
const READY: [&[usize]; 8] =
    [&[0b001, 0b010, 0b100], &[], &[0b011], &[0b101, 0b110], &[], &[], &[0b111], &[]];

/// A box under way.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    /// The quarters of each face, as far as the parts have taken them.
    pub quarters: [Quad; 3],
    pub key: Faces,
    pub level: Level,
    /// How many of its parts are done.
    done: u32,
}

/// Which quarter of each face a part takes and replaces.
#[inline(always)]
fn places(part: usize) -> [usize; 3] {
    let (time, row, column) = (part >> 2, part >> 1 & 1, part & 1);
    [2 * row + column, 2 * time + row, 2 * time + column]
}

impl Frame {
    #[inline(always)]
    pub fn new(tables: &Tables, level: Level, key: Faces) -> Frame {
        let quarters = |face: usize| tables.quarters[key[face].index()];
        Frame { quarters: [quarters(0), quarters(1), quarters(2)], key, level, done: 0 }
    }

    #[inline(always)]
    fn faces(&self, part: usize) -> Faces {
        let [cells, west, north] = places(part);
        [self.quarters[0][cells], self.quarters[1][west], self.quarters[2][north]]
    }

    /// Takes what came out of the part at this place in the order.
    #[inline(always)]
    fn receive(&mut self, at: usize, faces: Faces) {
        let [cells, west, north] = places(ORDER[at]);
        [self.quarters[0][cells], self.quarters[1][west], self.quarters[2][north]] = faces;
    }

    /// Whether all of its square has been through half of a whole box's generations.
    pub fn is_past_half(&self) -> bool {
        self.done > 4 && self.quarters[2][3] != VOID
    }
}

pub(super) struct Burst<'a> {
    pub tables: &'a mut Tables,
    pub rule: Leaves<'a>,
    /// The level of those.
    pub lowest: Level,
    /// The boxes under way, each a part of the one before.
    pub stack: &'a mut Array<Frame>,
    /// How many more boxes may be begun or taken up. The tables and the stack have room for them.
    pub boxes_left: usize,
    /// How many of the lowest level have been computed.
    pub leaves: u64,
    /// The level and the cells of the box that the burst ended before.
    pub next: Option<(Level, Id)>,
}

impl Burst<'_> {
    /// Returns what comes out of the first box on the stack, unless the burst ends first.
    pub fn run(&mut self) -> Option<Faces> {
        while self.boxes_left > 0 {
            self.boxes_left -= 1;
            let frame = self.stack.pop().expect("a box under way");
            let depth = self.stack.len();
            let Some(result) = self.finish(frame) else {
                self.stack[depth..].reverse();
                break;
            };
            let Some(whole) = self.stack.last_mut() else { return Some(result) };
            whole.receive(whole.done as usize, result);
            whole.done += 1;
        }
        None
    }

    #[inline(never)]
    fn compute(&mut self, level: Level, cells: Id, west: Id, north: Id) -> Option<Faces> {
        let key = [cells, west, north];
        if north == VOID {
            return Some(key);
        } else if self.boxes_left == 0 {
            self.next = Some((level, cells));
            return None;
        }
        self.boxes_left -= 1;
        if level > self.lowest {
            return self.finish(Frame::new(self.tables, level, key));
        }
        let result = self.rule.run(self.tables, key);
        self.leaves += 1;
        self.tables.remember(key, result, 0);
        Some(result)
    }

    #[inline(always)]
    fn finish(&mut self, mut frame: Frame) -> Option<Faces> {
        frame.quarters.as_flattened().iter().for_each(|&id| self.tables.prefetch_record(id));
        if self.parts(&mut frame).is_none() {
            self.stack.push_reserved(frame);
            return None;
        }
        let [cells, west, north] = frame.quarters;
        self.tables.prefetch_face(cells);
        self.tables.prefetch_face(west);
        self.tables.prefetch_face(north);
        let result = [self.tables.face(cells), self.tables.face(west), self.tables.face(north)];
        self.tables.remember(frame.key, result, 0);
        Some(result)
    }

    /// Each part has code of its own, so that its places are constants.
    #[inline(always)]
    fn parts(&mut self, frame: &mut Frame) -> Option<()> {
        self.part::<0>(frame)?;
        self.part::<1>(frame)?;
        self.part::<2>(frame)?;
        self.part::<3>(frame)?;
        self.part::<4>(frame)?;
        self.part::<5>(frame)?;
        self.part::<6>(frame)?;
        self.part::<7>(frame)
    }

    #[inline(always)]
    fn part<const AT: usize>(&mut self, frame: &mut Frame) -> Option<()> {
        if frame.done as usize > AT {
            return Some(());
        }
        frame.done = AT as u32;
        let key @ [cells, west, north] = frame.faces(ORDER[AT]);
        let result = match self.tables.result(key) {
            Some(result) => result,
            None => self.compute(frame.level - 1, cells, west, north)?,
        };
        frame.receive(AT, result);
        result.into_iter().for_each(|id| self.tables.prefetch_record(id));
        for &part in READY[AT] {
            self.tables.prefetch_quarters(frame.faces(part));
        }
        Some(())
    }
}
