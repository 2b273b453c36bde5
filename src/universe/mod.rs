//! [`Universe`]: a mutable pattern with an engine of its own, and [`GameOfLife`], an adapter on it.

mod edit;
mod envelope;
mod game_of_life;
mod grid;
mod lead;
mod progress;
mod settings;
mod snapshot;
#[cfg(test)]
mod stress;

pub use game_of_life::GameOfLife;
pub use grid::Universe;
pub(crate) use lead::Present;
pub use progress::Progress;
pub use settings::Settings;
pub use snapshot::Snapshot;
