//! Pictures of patterns.

mod chart;
mod theme;

pub use chart::Chart;
pub use theme::Theme;
