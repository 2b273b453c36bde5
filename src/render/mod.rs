//! Pictures of patterns.
//!
//! [`layout`] decides which cells go to which pixels, and [`paint`] samples the tree there, with
//! the shades of [`shading`]. An animation first finds its [`motion`].

mod animation;
mod chart;
mod encode;
mod framing;
mod gun;
mod layout;
mod memory;
mod motion;
mod paint;
mod palette;
mod picture;
mod shading;
mod text;
mod theme;

pub use animation::Animation;
pub use chart::Chart;
pub use picture::{Drawing, Picture};
pub use theme::Theme;
