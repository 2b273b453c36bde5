//! Which cells go to which pixels.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::framing::{Framing, Size};
use crate::{Error, Rect, Rule, Viewport};

/// With no size given, the longer side is near the first of these. Scales come in whole steps, so
/// it may reach the second.
const USUAL_SIDE: u32 = 1000;
const GENEROUS_SIDE: u32 = 1400;

const SHORTEST_SIDE: u32 = 8;
const LONGEST_SIDE: u32 = u16::MAX as u32;
const MOST_PIXELS: u64 = 1 << 28;

/// The margin is this fraction of the pattern's longer side, and at least `LEAST_MARGIN` cells.
const MARGIN_DIVISOR: u32 = 25;
const LEAST_MARGIN: u32 = 2;

/// A tiny pattern gets about this many cells of view, and a thin one no more than this aspect.
const FEWEST_CELLS: u32 = 14;
const LONGEST_ASPECT: u32 = 4;

/// A bounded grid is shown whole if it is this small, or at most this many times the pattern.
const SMALL_GRID: u32 = 1024;
const GRID_TO_PATTERN: u32 = 8;

/// A rectangle of cells, as its columns and its rows.
pub(super) type Extent = [Range<BigInt>; 2];

pub(super) fn extent_of(rect: &Rect) -> Extent {
    [rect.x.clone()..rect.right() + 1, rect.y.clone()..rect.bottom() + 1]
}

fn rect_of([x, y]: &Extent) -> Rect {
    let [width, height] = [x, y].map(|range| length(range).into_parts().1);
    Rect { x: x.start.clone(), y: y.start.clone(), width, height }
}

fn length(range: &Range<BigInt>) -> BigInt {
    &range.end - &range.start
}

pub(super) fn longer_side([x, y]: &Extent) -> BigInt {
    length(x).max(length(y))
}

pub(super) fn widened(range: &Range<BigInt>, by: &BigInt) -> Range<BigInt> {
    &range.start - by..&range.end + by
}

/// A square of 2^`zoom` cells is drawn `pixels` wide. Where cells share a pixel, that is 1.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub zoom: u32,
    pub pixels: u32,
}

impl Scale {
    /// The pixels of these columns (axis 0) or rows (axis 1), in a picture of the whole plane.
    /// The nodes of the tree, and so the pixels of a [`Viewport`], begin at column 0 and row 1.
    fn span(self, axis: usize, cells: &Range<BigInt>) -> Range<BigInt> {
        let square = |cell: &BigInt| (cell - axis) >> self.zoom;
        square(&cells.start) * self.pixels..(square(&(&cells.end - 1)) + 1) * self.pixels
    }
}

/// A window onto the picture of the whole plane.
#[derive(Clone)]
pub(super) struct Layout {
    pub scale: Scale,
    pub size: [u32; 2],
    /// The pixels that are on the grid and in the region.
    pub inside: [Range<usize>; 2],
    corner: [BigInt; 2],
}

impl Layout {
    /// Lays out a picture for a pattern that stays within `bounds`.
    pub fn new(framing: &Framing, bounds: Option<Extent>, rule: &Rule) -> Result<Layout, Error> {
        check_options(framing)?;
        let grid = rule.grid().map_or([None, None], |grid| grid.ranges());
        let grid = grid.map(|side| side.map(|it| BigInt::from(*it.start())..(it.end() + 1).into()));
        let region = framing.region.as_ref().map(extent_of);
        let view = region.clone().unwrap_or_else(|| framed(framing, subject(bounds, &grid)));
        let scale = scale_for(framing, &view);
        let spans = [0, 1].map(|axis| scale.span(axis, &view[axis]));
        let size =
            size_for(framing, spans.each_ref().map(|it| length(it) + spare(framing, scale)))?;
        let corner =
            [0, 1].map(|axis| &spans[axis].start - (size[axis] - length(&spans[axis])) / 2);
        let inside = [0, 1].map(|axis| {
            let limits = grid[axis].iter().chain(region.as_ref().map(|region| &region[axis]));
            limits.fold(0..size[axis] as usize, |inside, cells| {
                let span = scale.span(axis, cells);
                let [start, end] = [span.start, span.end].map(|at| {
                    let at: BigInt = at - &corner[axis];
                    at.clamp(inside.start.into(), inside.end.into()).to_usize().unwrap_or(0)
                });
                start..end
            })
        });
        Ok(Layout { scale, size, inside, corner })
    }

    pub fn pixel_count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The window moved by `cells` divided by `divisor`, to the pixel.
    pub fn moved(&self, cells: &[BigInt; 2], divisor: u32) -> Layout {
        let Scale { zoom, pixels } = self.scale;
        let shift = |axis: usize| (&cells[axis] * pixels).div_floor(&divisor.into()) >> zoom;
        Layout { corner: [0, 1].map(|axis| &self.corner[axis] + shift(axis)), ..self.clone() }
    }

    /// How many pixels of the first column and of the first row of cells are cut off.
    pub fn inset(&self) -> [u32; 2] {
        self.corner
            .each_ref()
            .map(|at| at.mod_floor(&self.scale.pixels.into()).to_u32().unwrap_or(0))
    }

    /// The squares of cells that show, even in part.
    pub fn viewport(&self) -> Viewport {
        let (Scale { zoom, pixels }, inset) = (self.scale, self.inset());
        let [x, y] = self.corner.each_ref().map(|at| at.div_floor(&pixels.into()) << zoom);
        let [width, height] = [0, 1].map(|axis| (inset[axis] + self.size[axis]).div_ceil(pixels));
        Viewport::new(x, y + 1, zoom, width, height)
    }
}

fn check_options(framing: &Framing) -> Result<(), Error> {
    let cause = if framing.size.limits().is_some_and(|it| it[0].min(it[1]) < SHORTEST_SIDE) {
        format!("a picture's size must be at least {SHORTEST_SIDE} pixels each way")
    } else if framing.cell_size.is_some_and(|it| !(1..=LONGEST_SIDE).contains(&it)) {
        format!("a cell's size must be from 1 to {LONGEST_SIDE} pixels")
    } else if framing.region.as_ref().is_some_and(|it| it.width.bits().min(it.height.bits()) == 0) {
        "a picture's region must hold at least one cell".into()
    } else {
        return Ok(());
    };
    Err(Error::Setting { cause })
}

/// What the picture is of: the pattern, or the whole of a grid that would not dwarf it.
fn subject(bounds: Option<Extent>, grid: &[Option<Range<BigInt>>; 2]) -> Extent {
    let largest =
        bounds.as_ref().map(|it| (longer_side(it) * GRID_TO_PATTERN).max(SMALL_GRID.into()));
    let bounds = bounds.unwrap_or_else(|| extent_of(&Rect::new(0, 0, 1u8, 1u8)));
    let is_shown = |side: &Range<BigInt>| largest.as_ref().is_none_or(|most| length(side) <= *most);
    [0, 1].map(|axis| grid[axis].clone().filter(is_shown).unwrap_or_else(|| bounds[axis].clone()))
}

/// Adds a margin, and if the shape is ours to choose, fills out a tiny or thin subject.
fn framed(framing: &Framing, subject: Extent) -> Extent {
    let margin = (longer_side(&subject) / MARGIN_DIVISOR).max(LEAST_MARGIN.into());
    let view = subject.map(|side| widened(&side, &margin));
    let least = match (framing.cell_size, framing.size) {
        (Some(_), _) => return view,
        (None, Size::Exact(_)) => FEWEST_CELLS.into(),
        (None, _) => (longer_side(&view) / LONGEST_ASPECT).max(FEWEST_CELLS.into()),
    };
    view.map(|side| widened(&side, &((&least - length(&side)) / 2u8).max(BigInt::ZERO)))
}

/// The closest scale at which `view` fits.
fn scale_for(framing: &Framing, view: &Extent) -> Scale {
    let pixels_to_fit = |limits: [u32; 2]| {
        let [x, y] = [0, 1].map(|axis| (limits[axis] / length(&view[axis])).to_u32().unwrap_or(0));
        x.min(y)
    };
    let limits = framing.size.limits().unwrap_or([GENEROUS_SIDE; 2]);
    let pixels = framing.cell_size.unwrap_or_else(|| match framing.size {
        Size::Usual => pixels_to_fit([USUAL_SIDE; 2]).max(pixels_to_fit(limits).min(2)),
        _ => pixels_to_fit(limits),
    });
    if pixels > 0 {
        return Scale { zoom: 0, pixels };
    }
    let [width, height] = limits.map(|it| it - spare(framing, Scale { zoom: 1, pixels: 1 }));
    Scale { zoom: Viewport::covering(&rect_of(view), width, height).zoom(), pixels: 1 }
}

/// Pixels added so that the margin survives rounding, however few pixels there are.
fn spare(framing: &Framing, scale: Scale) -> u32 {
    if scale.zoom > 0 && framing.region.is_none() { 2 } else { 0 }
}

fn size_for(framing: &Framing, needed: [BigInt; 2]) -> Result<[u32; 2], Error> {
    let sides = match framing.size {
        Size::Usual => needed,
        Size::Within(most) => needed.map(|side| side.min(most.into())),
        Size::Exact(size) => size.map(BigInt::from),
    };
    match sides.each_ref().map(|side| side.to_u32().filter(|&side| side <= LONGEST_SIDE)) {
        [Some(x), Some(y)] if u64::from(x) * u64::from(y) <= MOST_PIXELS => Ok([x, y]),
        _ => {
            let [x, y] = sides.map(|side| match side.to_u64() {
                Some(side) => side.to_string(),
                None => format!("about 2^{}", side.bits() - 1),
            });
            let cause = format!(
                "a picture of {x} by {y} pixels is too large: the most is {LONGEST_SIDE} a side \
                 and {} million in all",
                MOST_PIXELS / 1_000_000
            );
            Err(Error::TooLarge { cause })
        }
    }
}
