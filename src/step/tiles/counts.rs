//! Counting the cells of tiles, at a cost that follows those that have changed.

use crate::kernel::Tile;
use crate::store::{Array, CapacityError, Store};

/// The populations of plane 0 in one phase. Only the cells on the grid count, and not those of its margin.
pub(super) struct Counts {
    /// For each tile, the number of the mask of its cells that are on the grid.
    pub shown: Array<u8>,
    pub each: Array<u16>,
    pub total: u64,
    /// A bit for each tile that may have changed since it was counted.
    pub spoilt: Array<u64>,
}

impl Counts {
    pub fn new(store: &Store) -> Counts {
        Counts { shown: store.array(), each: store.array(), total: 0, spoilt: store.array() }
    }

    pub fn push(&mut self, shown: u8) -> Result<(), CapacityError> {
        self.shown.push(shown)?;
        self.each.push(0)?;
        self.spoilt.pad_to(self.each.len().div_ceil(64), 0)?;
        self.spoil(self.each.len() - 1);
        Ok(())
    }

    pub fn spoil(&mut self, number: usize) {
        self.spoilt[number / 64] |= 1 << (number % 64);
    }

    #[inline(always)]
    pub fn update(&mut self, cells: &[Tile], planes: usize, masks: &[Tile]) {
        let (mut total, each, shown) = (self.total, &mut *self.each, &*self.shown);
        for (group, spoilt) in self.spoilt.iter_mut().enumerate() {
            let mut left = std::mem::take(spoilt);
            while left != 0 {
                let number = 64 * group + left.trailing_zeros() as usize;
                left &= left - 1;
                let count = match shown[number] {
                    0 => cells[number * planes].population(),
                    mask => (&cells[number * planes] & &masks[usize::from(mask)]).population(),
                };
                total += u64::from(count);
                total -= u64::from(std::mem::replace(&mut each[number], count as u16));
            }
        }
        self.total = total;
    }
}
