//! The result of `diff`.

use quadlife::{Diff, Rect};
use serde::Serialize;

use super::rows::Report;
use super::summary::describe_rect;
use super::text::grouped;

/// The counts are of the cells that the offset, if there is one, does not account for.
#[derive(Serialize)]
pub struct DiffReport {
    result: &'static str,
    offset: Option<Offset>,
    only_in_a: String,
    only_in_b: String,
    bounding_box: Option<Rect>,
}

#[derive(Serialize)]
struct Offset {
    x: String,
    y: String,
}

impl DiffReport {
    pub fn of(diff: Diff) -> Self {
        let alike = |result, x, y| Self {
            result,
            offset: Some(Offset { x, y }),
            only_in_a: "0".into(),
            only_in_b: "0".into(),
            bounding_box: None,
        };
        match diff {
            Diff::Same => alike("same", "0".into(), "0".into()),
            Diff::Moved { dx, dy, .. } => alike("moved", dx.to_string(), dy.to_string()),
            Diff::Different { only_in_a, only_in_b, bounding_box, .. } => Self {
                result: "different",
                offset: None,
                only_in_a: only_in_a.to_string(),
                only_in_b: only_in_b.to_string(),
                bounding_box: Some(bounding_box),
            },
        }
    }
}

impl Report for DiffReport {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Result", self.result.into())];
        if let Some(Offset { x, y }) = self.offset.as_ref().filter(|it| it.x != "0" || it.y != "0")
        {
            rows.push(("Offset", format!("x = {}, y = {}", grouped(x), grouped(y))));
        }
        if let Some(bounds) = &self.bounding_box {
            rows.push(("Only in A", grouped(&self.only_in_a)));
            rows.push(("Only in B", grouped(&self.only_in_b)));
            rows.push(("Bounding box", describe_rect(bounds)));
        }
        rows
    }
}
