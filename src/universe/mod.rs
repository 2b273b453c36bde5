//! [`Universe`]: a pattern that changes in place, and [`GameOfLife`], an adapter on it. Nothing else in
//! the library needs them.

mod building;
mod edit;
mod envelope;
mod game_of_life;
mod loading;
#[cfg(test)]
mod stress;
mod value;

pub use game_of_life::GameOfLife;
pub use loading::Loaded;
pub use value::Universe;
