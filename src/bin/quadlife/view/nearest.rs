//! Finding live cells for a zoom that would land on empty space.

use quadlife::{BigInt, Rect, Viewport};

use super::camera::Cell;
use super::pixels::clamp;

/// Each look is this many doublings closer than the last.
const LEVELS: u32 = 6;

/// A cell in a live pixel of the size that `to` has. It lies in `from`, near the middle of `to`.
pub fn live_cell(
    from: &Viewport,
    to: &Viewport,
    occupancy: impl Fn(&Viewport) -> Vec<bool>,
) -> Option<Cell> {
    let Rect { x, y, width, height } = to.area();
    let middle = [x + BigInt::from(width / 2u8), y + BigInt::from(height / 2u8)];
    let mut view = from.clone();
    loop {
        let (Rect { x, y, .. }, zoom) = (view.area(), view.zoom());
        let column = clamp((&middle[0] - &x) >> zoom, view.width());
        let row = clamp((&middle[1] - &y) >> zoom, view.height());
        let pixels = (0..view.height()).flat_map(|y| (0..view.width()).map(move |x| (x, y)));
        let live =
            pixels.zip(occupancy(&view)).filter_map(|(pixel, is_alive)| is_alive.then_some(pixel));
        let square = |a: u32, b: u32| u64::from(a.abs_diff(b)).pow(2);
        let (left, top) = live.min_by_key(|&(x, y)| square(x, column) + square(y, row))?;
        let (x, y) = (x + (BigInt::from(left) << zoom), y + (BigInt::from(top) << zoom));
        let levels = zoom.saturating_sub(to.zoom()).min(LEVELS);
        if levels == 0 {
            return Some([x, y]);
        }
        view = Viewport::new(x, y, zoom - levels, 1 << levels, 1 << levels);
    }
}
