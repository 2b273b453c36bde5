//! The coarse clock that stamps a node when its result is reused, for the collector to go by.

use super::nodes::{NODE_BYTES, Store};

/// It ticks about 64 times while the store fills once over.
#[derive(Default)]
pub(crate) struct ReuseEpoch {
    /// 0 until it is started.
    now: u8,
    /// The count of nodes computed at which it next ticks.
    next_tick: u64,
    /// Whether the cap has ever been near, and whether a collection may come even so.
    is_crowded: bool,
    expects_collection: bool,
}

impl ReuseEpoch {
    /// What to stamp nodes with, if anything.
    pub fn stamp(&self) -> Option<u8> {
        (self.is_crowded || self.expects_collection).then_some(self.now)
    }

    pub fn expect_collection(&mut self, expects: bool) {
        self.expects_collection = expects;
        self.now = self.now.max(expects.into());
    }

    pub fn update(&mut self, store: &mut Store, nodes_computed: u64) {
        if nodes_computed < self.next_tick {
            return;
        }
        self.next_tick = nodes_computed + (store.memory_bytes() / NODE_BYTES / 64) as u64 + 1;
        if self.now == u8::MAX {
            const AGEING: u8 = 64;
            let stamps = store.levels.iter_mut().flat_map(|table| table.stamps.iter_mut());
            stamps.for_each(|stamp| *stamp = stamp.saturating_sub(AGEING));
            self.now -= AGEING;
        }
        // Stamping takes time, which a run that stays far from the cap need not spend.
        self.is_crowded |= store.memory_bytes() > store.cap() / 8;
        if self.stamp().is_some() {
            self.now += 1;
        }
    }
}
