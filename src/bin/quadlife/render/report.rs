//! The summary of the generation drawn, with the facts of its picture.

use quadlife::{BigUint, Drawing};
use serde::Serialize;

use crate::number::{compact, counted, grouped};
use crate::summary::{BoundingBox, Report, Summary};

#[derive(Serialize)]
pub struct Rendered {
    #[serde(flatten)]
    summary: Summary,
    /// `None` after a stop.
    picture: Option<Facts>,
}

#[derive(Serialize)]
struct Facts {
    width: u32,
    height: u32,
    area: BoundingBox,
    cell_size: u32,
    zoom: u32,
    frames: u32,
    step: String,
}

impl Rendered {
    pub fn new(summary: Summary, drawing: Option<Drawing>) -> Self {
        let picture = drawing.map(
            |Drawing { width, height, area, cell_size, zoom, frames, step, .. }| Facts {
                width,
                height,
                area: area.into(),
                cell_size,
                zoom,
                frames,
                step: step.to_string(),
            },
        );
        Self { summary, picture }
    }
}

impl Report for Rendered {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = self.summary.rows();
        let Some(facts) = &self.picture else { return rows };
        let scale = match facts.zoom {
            0 => format!("{} to a cell", counted(facts.cell_size.into(), "pixel")),
            zoom => format!("each {} cells wide", compact(&(BigUint::from(1u8) << zoom))),
        };
        let [width, height] = [&facts.width, &facts.height].map(grouped);
        rows.push(("Picture", format!("{width} by {height} pixels, {scale}")));
        if facts.step != "0" {
            let frames = counted(facts.frames.into(), "frame");
            rows.push(("Animation", format!("{frames}, in steps of {}", grouped(&facts.step))));
        }
        rows
    }
}
