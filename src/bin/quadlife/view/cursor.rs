//! The cursor, and the rectangle that it selects.

use quadlife::{BigInt, BigUint, Rect};
use ratatui::layout::Position;

use super::camera::Camera;

/// The cursor keeps its place on the screen, and a selection keeps its cells.
#[derive(Default)]
pub struct Cursor {
    /// Until it is moved, it is in the middle.
    place: Option<Position>,
    selection: Option<Selection>,
}

enum Selection {
    /// From these cells to wherever the cursor is.
    Open(Rect),
    Ended(Rect),
}

impl Cursor {
    pub fn place(&self, camera: &Camera) -> Position {
        let Position { x, y } = self.place.unwrap_or_else(|| camera.middle());
        let [right, bottom] =
            [camera.size.width, camera.size.height].map(|it| it.saturating_sub(1));
        Position::new(x.min(right), y.min(bottom))
    }

    /// The cells under it.
    pub fn area(&self, camera: &Camera) -> Rect {
        camera.area_at(self.place(camera))
    }

    pub fn move_to(&mut self, place: Position) {
        self.place = Some(place);
    }

    pub fn move_to_middle(&mut self) {
        self.place = None;
    }

    pub fn move_by(&mut self, [across, down]: [i32; 2], camera: &Camera) {
        let (Position { x, y }, [width, height]) =
            (self.place(camera), camera.scale.characters_in_pixel());
        let moved =
            |at: u16, count: i32, side: u32| at.saturating_add_signed((count * side as i32) as i16);
        self.move_to(Position::new(moved(x, across, width), moved(y, down, height)));
    }

    pub fn selection(&self, camera: &Camera) -> Option<Rect> {
        Some(match self.selection.as_ref()? {
            Selection::Open(corner) => spanning(corner, &self.area(camera)),
            Selection::Ended(area) => area.clone(),
        })
    }

    pub fn is_selecting(&self) -> bool {
        matches!(self.selection, Some(Selection::Open(_)))
    }

    pub fn start_selection(&mut self, camera: &Camera) {
        self.selection = Some(Selection::Open(self.area(camera)));
    }

    /// Stops the selection from following the cursor, and returns it.
    pub fn end_selection(&mut self, camera: &Camera) -> Option<Rect> {
        let area = self.selection(camera);
        self.selection = area.clone().map(Selection::Ended);
        area
    }

    pub fn select(&mut self, area: Rect) {
        self.selection = Some(Selection::Ended(area));
    }

    pub fn select_nothing(&mut self) {
        self.selection = None;
    }
}

/// The smallest rectangle that holds both.
fn spanning(a: &Rect, b: &Rect) -> Rect {
    let (x, y) = ((&a.x).min(&b.x), (&a.y).min(&b.y));
    let end = |start: &BigInt, length: &BigUint| start + BigInt::from(length.clone());
    let width = end(&a.x, &a.width).max(end(&b.x, &b.width)) - x;
    let height = end(&a.y, &a.height).max(end(&b.y, &b.height)) - y;
    Rect::new(x.clone(), y.clone(), width.into_parts().1, height.into_parts().1)
}
