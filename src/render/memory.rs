//! Pixels take their memory out of the universe's cap.

use super::layout::Layout;
use crate::{Error, Universe};

/// The memory that drawing needs.
#[derive(Clone, Copy)]
pub(super) struct PixelMemory(usize);

impl PixelMemory {
    /// Enough to hold `copies` of the frame, if the cap can spare that. The cells that a frame is
    /// painted from take the place of the encoder's copy, which is made later.
    pub fn claim(universe: &Universe, layout: &Layout, copies: u64) -> Result<PixelMemory, Error> {
        let bytes = layout.pixel_count() * copies;
        let most = universe.stats().memory_cap_bytes / 4 * 3;
        usize::try_from(bytes).ok().filter(|&bytes| bytes <= most).map(PixelMemory).ok_or_else(
            || {
                let [width, height] = layout.size;
                let cause = format!(
                    "a picture of {width} by {height} pixels is too large for the memory cap: \
                 it needs {} MiB, and may have {} MiB",
                    bytes.div_ceil(1 << 20),
                    most >> 20
                );
                Error::TooLarge { cause }
            },
        )
    }

    /// Runs `draw` with the universe's cap lowered by this much.
    pub fn reserve_during<T>(
        self,
        universe: &mut Universe,
        draw: impl FnOnce(&mut Universe) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let settings = universe.settings().clone();
        let left = universe.stats().memory_cap_bytes.saturating_sub(self.0);
        universe.set_settings(settings.clone().memory_cap(left));
        let fits = universe.stats().memory_bytes <= left
            && universe.pattern().query(|store, _| store.check_room_for_queries()).is_ok();
        let outcome = if fits { draw(universe) } else { Err(Error::NO_ROOM) };
        universe.set_settings(settings);
        outcome
    }
}
