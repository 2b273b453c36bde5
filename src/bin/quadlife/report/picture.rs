//! The summary of the generation drawn, with the facts of its picture.

use quadlife::{BigUint, Drawing, Summary};
use serde::Serialize;

use super::numbers::{compact, counted};
use super::rows::Report;
use super::text::grouped;

#[derive(Serialize)]
pub struct PictureReport {
    #[serde(flatten)]
    pub summary: Summary,
    /// `None` after a stop.
    pub picture: Option<Drawing>,
}

impl Report for PictureReport {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = self.summary.rows();
        let Some(facts) = &self.picture else { return rows };
        let scale = match facts.zoom {
            0 => format!("{} to a cell", counted(facts.cell_size.into(), "pixel")),
            zoom => format!("each {} cells wide", compact(&(BigUint::from(1u8) << zoom))),
        };
        let [width, height] = [&facts.width, &facts.height].map(grouped);
        rows.push(("Picture", format!("{width} by {height} pixels, {scale}")));
        if facts.step != BigUint::ZERO {
            let frames = counted(facts.frames.into(), "frame");
            rows.push(("Animation", format!("{frames}, in steps of {}", grouped(&facts.step))));
        }
        rows
    }
}
