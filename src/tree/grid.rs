//! Trees on a bounded grid: cutting them to it, wrapping them round it, and tiling with copies.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Operation, Rect, bounding_box, combine, crop, orient, translate, trim, without};
use crate::Orientation;
use crate::rule::{Area, CopiedPart, Grid};
use crate::store::{CapacityError, Store, Tree};

/// The part of a tree that lies in an area.
pub(crate) fn within(store: &mut Store, cells: Tree, area: &Area) -> Result<Tree, CapacityError> {
    let [(x, width), (y, height)] = area.clone().map(|range| match range {
        Some(range) => (
            BigInt::from(*range.start()),
            BigUint::try_from(range.end() - range.start() + 1).unwrap_or_default(),
        ),
        None => (BigInt::from(-1) << cells.level, BigUint::from(2u8) << cells.level),
    });
    crop(store, cells, &Rect { x, y, width, height })
}

/// An area of the unbounded grid that is tiled with copies of these cells.
pub(crate) fn tiled(
    store: &mut Store,
    cells: Tree,
    grid: Grid,
    area: &Area,
) -> Result<Tree, CapacityError> {
    let mut whole = Tree::EMPTY;
    for CopiedPart { source, orientation, offset } in grid.tiles(area) {
        let part = within(store, cells, &source)?;
        if !part.id.is_empty() {
            let part = orient(store, part, orientation, &offset.map(BigInt::from))?;
            whole = combine(store, Operation::UNION, [whole, part])?;
        }
    }
    trim(store, whole)
}

/// Turns and moves cells, which may lie anywhere. Those that are then beyond a joined edge come
/// back in at the edge that it joins. Those beyond the edge of a plane stay there.
pub(crate) fn moved_on(
    store: &mut Store,
    cells: Tree,
    grid: Grid,
    orientation: Orientation,
    offset: &[BigInt; 2],
) -> Result<Tree, CapacityError> {
    let mut cells = orient(store, cells, orientation, &grid.shortened(offset.clone()))?;
    for (axis, period) in grid.periods() {
        cells = folded(store, cells, axis, period)?;
    }
    let Some(bounds) = bounding_box(store, cells).filter(|_| !grid.is_plane()) else {
        return Ok(cells);
    };
    let ends = [[bounds.x.clone(), bounds.right()], [bounds.y.clone(), bounds.bottom()]];
    let area = [0, 1].map(|axis| {
        let [first, last] = ends[axis].each_ref().map(BigInt::to_i64);
        grid.ranges()[axis].as_ref().and_then(|_| Some(first?..=last?))
    });
    let mut whole = Tree::EMPTY;
    for CopiedPart { source, orientation, offset } in grid.tiles(&area) {
        let back = orientation.inverse();
        let part = orient(store, cells, back, &back.apply(offset.map(|at| BigInt::from(-at))))?;
        let part = within(store, part, &source)?;
        whole = combine(store, Operation::UNION, [whole, part])?;
    }
    Ok(whole)
}

/// Moves cells by whole periods, until they lie within a few periods of the origin along an axis.
/// Each round lays the far half over the near one.
fn folded(
    store: &mut Store,
    mut cells: Tree,
    axis: usize,
    period: [i64; 2],
) -> Result<Tree, CapacityError> {
    let back = |laps: &BigInt| period.map(|length| -laps * length);
    while let Some(mut near) = bounding_box(store, cells) {
        let (start, length) = match axis {
            0 => (&near.x, &mut near.width),
            _ => (&near.y, &mut near.height),
        };
        let (laps, spanned) =
            (start / period[axis], length.div_floor(&(period[axis] as u64).into()));
        if laps != BigInt::ZERO {
            cells = translate(store, cells, &back(&laps))?;
        } else if spanned > 1u8.into() {
            let laps = spanned / 2u8;
            *length = &laps * period[axis] as u64;
            let far = without(store, cells, &near)?;
            let halves = [crop(store, cells, &near)?, translate(store, far, &back(&laps.into()))?];
            cells = combine(store, Operation::UNION, halves)?;
        } else {
            break;
        }
    }
    Ok(cells)
}
