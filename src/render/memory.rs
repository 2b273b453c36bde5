//! Pixels take their memory out of the engine's cap.

use super::layout::Layout;
use crate::pattern::Reservation;
use crate::{Control, Error, Pattern};

/// The memory that drawing needs.
#[derive(Clone, Copy)]
pub(super) struct PixelMemory(usize);

impl PixelMemory {
    /// Enough to hold `copies` of the frame, if the cap can spare that. The cells that a frame is
    /// painted from take the place of the encoder's copy, which is made later.
    pub fn claim(pattern: &Pattern, layout: &Layout, copies: u64) -> Result<PixelMemory, Error> {
        let bytes = layout.pixel_count() * copies;
        let most = pattern.stats().memory_cap_bytes / 4 * 3;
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

    /// Takes this much of the cap, until the result is dropped.
    pub fn reserve(self, pattern: &Pattern) -> Result<Reservation, Error> {
        let mut reservation = Reservation::beside(&pattern.with_control(Control::new()));
        reservation.take(self.0).map(|()| reservation)
    }
}
