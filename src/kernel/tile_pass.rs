//! The kernel for tiles: one generation of those that may change.
//!
//! Each tile has two phases, which take turns to hold the present. The second lies one cell further
//! right and down, so a tile needs only three neighbours, and only two lines of each:
//!
//! ```text
//!     to the shifted phase        back to the aligned phase
//!
//!        tile | beside               diagonal | upright
//!     --------+---------             ---------+--------
//!     upright | diagonal               beside | tile
//! ```
//!
//! A pass overwrites the generation before last. Where nothing differs from that, the next pass has
//! nothing to do, so still lifes and blinkers cost nothing. The stagger and this test are those of
//! Tomas Rokicki's QuickLife.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::logic::Logic;
use super::program::{Program, UsesLogic};
use super::tile_rows::rows;
use super::vector::{Vector, Words, row_sum};
use super::{Phase, Tile, tile_states};
use crate::rule::{Encoding, MOST_STATE_PLANES, Transition};

/// What one phase of a tile is computed from.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Links {
    /// The numbers of the tiles beside it, upright from it and diagonal to it. They are also the
    /// ones that read this phase. Tile 0 is always empty, and stands in for any that is missing.
    pub neighbours: [u32; 3],
    /// The number of the mask of the cells that may live, or 0 for all of them.
    pub mask: u32,
}

/// What all the threads of a pass share.
pub(crate) struct TilePass<'a> {
    pub program: &'a Program,
    /// For more than two states. Each tile is then this many planes, one after another.
    pub transition: Option<(&'a Transition, Encoding)>,
    pub planes: usize,
    /// Whether the present generation is an odd one of a rule that alternates.
    pub odd: bool,
    /// The phase to compute, and its links.
    pub to: Phase,
    pub links: &'a [Links],
    pub masks: &'a [Tile],
    pub present: &'a [Tile],
    /// Set to 1 for the tiles that the next pass must compute. Nothing reads it during this one,
    /// so `Relaxed` is enough.
    pub due_next: &'a [AtomicU8],
}

/// One thread's part of a pass.
pub(crate) struct TileRange<'a> {
    /// The number of its first tile.
    first: usize,
    tiles: &'a mut [Tile],
    /// 1 for each tile to compute. The pass clears it.
    due: &'a mut [[u8; 64]],
    /// The pass sets a bit for each tile that it computes.
    computed: &'a mut [u64],
    /// How many tiles it has computed.
    pub updates: u64,
    /// Tiles that changed next to a missing neighbour, and which neighbour that is.
    pub missing: Vec<[u32; 2]>,
}

impl<'a> TileRange<'a> {
    pub fn new(
        first: usize,
        tiles: &'a mut [Tile],
        due: &'a mut [[u8; 64]],
        computed: &'a mut [u64],
    ) -> Self {
        TileRange { first, tiles, due, computed, updates: 0, missing: Vec::new() }
    }

    /// Cuts it into up to `count` ranges for `work`, and adds up what they found.
    pub fn in_parts(&mut self, count: usize, planes: usize, work: impl FnOnce(&mut [TileRange])) {
        let groups = self.due.len().div_ceil(count);
        let flags = self.due.chunks_mut(groups).zip(self.computed.chunks_mut(groups));
        let firsts = (self.first..).step_by(64 * groups);
        let mut parts: Vec<_> = (firsts
            .zip(self.tiles.chunks_mut(64 * groups * planes))
            .zip(flags))
        .map(|((first, tiles), (due, computed))| TileRange::new(first, tiles, due, computed))
        .collect();
        work(&mut parts);
        for part in parts {
            self.updates += part.updates;
            self.missing.extend(part.missing);
        }
    }
}

/// A pass whose tiles have one plane, or else several.
pub(super) struct TileJob<'a, 'b, const MANY: bool>(
    pub &'a TilePass<'a>,
    pub &'a mut TileRange<'b>,
);

impl<const MANY: bool> UsesLogic for TileJob<'_, '_, MANY> {
    #[inline(always)]
    fn run<V: Vector<N>, const N: usize>(self, logic: impl Logic<V>) {
        match self.0.to {
            Phase::Shifted => run::<V, true, MANY>(self.0, self.1, logic),
            Phase::Aligned => run::<V, false, MANY>(self.0, self.1, logic),
        }
    }
}

/// A bit for each pair of rows that has changed anywhere, and for each that has where others read it.
#[derive(Default)]
struct Changes {
    anywhere: u32,
    at_edge: u32,
}

impl Changes {
    /// Overwrites some even rows and the odd ones after them.
    #[inline(always)]
    fn write<V: Words, const SHIFTED: bool>(
        &mut self,
        tile: &mut Tile,
        at: usize,
        [mut even, mut odd]: [V; 2],
        mask: Option<&Tile>,
    ) {
        if let Some(Tile(mask)) = mask {
            (even, odd) = (even & V::read(&mask[0][at..]), odd & V::read(&mask[1][at..]));
        }
        let change = even ^ V::read(&tile.0[0][at..]) | odd ^ V::read(&tile.0[1][at..]);
        even.write(&mut tile.0[0][at..]);
        odd.write(&mut tile.0[1][at..]);
        self.anywhere |= change.words_meeting(u32::MAX) << at;
        self.at_edge |= change.words_meeting(Phase::BOTH[usize::from(SHIFTED)].edge().0) << at;
    }
}

#[inline(always)]
fn run<V: Words, const SHIFTED: bool, const MANY: bool>(
    pass: &TilePass,
    range: &mut TileRange,
    mut logic: impl Logic<V>,
) {
    let (present, planes) = (pass.present, if MANY { pass.planes } else { 1 });
    let count = present.len() / planes;
    let (links, due_next) = (&pass.links[..count], &pass.due_next[..count]);
    let edge_rows = 1 << Phase::BOTH[usize::from(SHIFTED)].edge().1;
    let (first, tiles, masks, mut updates) = (range.first, &mut *range.tiles, pass.masks, 0);
    let mut next = [Tile::EMPTY; MOST_STATE_PLANES];
    for (group, (due, computed)) in range.due.iter_mut().zip(&mut *range.computed).enumerate() {
        // Tile 0 is marked in place of missing ones, and must stay as it is. So must tile 1.
        let mut left = V::bits_of(due) & if first + group == 0 { !0b11 } else { !0 };
        if left == 0 {
            continue;
        }
        (*due, *computed) = ([0; 64], *computed | left);
        updates += u64::from(left.count_ones());
        while left != 0 {
            let in_range = 64 * group + left.trailing_zeros() as usize;
            left &= left - 1;
            let number = first + in_range;
            let Links { neighbours, mask } = links[number];
            let [beside, upright, diagonal] =
                [neighbours[0] as usize, neighbours[1] as usize, neighbours[2] as usize];
            let (mask, mut changes) =
                ((mask != 0).then(|| &masks[mask as usize]), Changes::default());
            if MANY && let Some((transition, encoding)) = pass.transition {
                let around =
                    [number, beside, upright, diagonal].map(|it| &present[it * planes..][..planes]);
                let next = &mut next[..planes];
                match transition {
                    &Transition::Fading { states } => {
                        tile_states::fade::<V, SHIFTED>(&mut logic, states, around, next);
                    }
                    Transition::Lookup(lookups) => {
                        tile_states::look_up::<V, SHIFTED>(
                            (lookups.at(pass.odd), encoding),
                            around,
                            next,
                        );
                    }
                }
                for (tile, Tile([even, odd])) in tiles[in_range * planes..].iter_mut().zip(&*next) {
                    for at in (0..Tile::SIDE / 2).step_by(V::WORDS) {
                        changes.write::<V, SHIFTED>(
                            tile,
                            at,
                            [V::read(&even[at..]), V::read(&odd[at..])],
                            mask,
                        );
                    }
                }
            } else if !MANY {
                let (near, tile) = ([&present[number], &present[beside]], &mut tiles[in_range]);
                let far = [&present[upright], &present[diagonal]];
                logic.groups(
                    Tile::SIDE / 2 / V::WORDS,
                    0,
                    #[inline(always)]
                    |group| {
                        let rows @ [a, b, c, d] = rows::<V, SHIFTED>(near, far, group * V::WORDS);
                        (rows, [row_sum(a), row_sum(b), row_sum(c), row_sum(d)])
                    },
                    #[inline(always)]
                    |group, rows| changes.write::<V, SHIFTED>(tile, group * V::WORDS, rows, mask),
                );
            }
            let Changes { anywhere: changed @ 1.., at_edge } = changes else { continue };
            // A neighbour that sees no change is replaced by the tile itself, which avoids branches.
            let beside = select_unpredictable(at_edge != 0, beside, number);
            let upright = select_unpredictable(changed & edge_rows != 0, upright, number);
            let diagonal = select_unpredictable(at_edge & edge_rows != 0, diagonal, number);
            for reader in [number, beside, upright, diagonal] {
                due_next[reader].store(1, Relaxed);
            }
            if beside.min(upright).min(diagonal) == 0 {
                note_missing(&mut range.missing, number, beside, upright, diagonal);
            }
        }
    }
    range.updates += updates;
}

#[cold]
#[inline(never)]
fn note_missing(
    missing: &mut Vec<[u32; 2]>,
    number: usize,
    beside: usize,
    upright: usize,
    diagonal: usize,
) {
    let sides = (0..).zip([beside, upright, diagonal]).filter(|&(_, reader)| reader == 0);
    missing.extend(sides.map(|(side, _)| [number as u32, side]));
}
