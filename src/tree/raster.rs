//! A tree as pixels, each a square of 2^zoom cells that lines up with the nodes.
//!
//! The walk visits only the non-empty nodes that meet the window, down to the size of a pixel.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Rect;
use crate::store::{Id, LEAF_LEVEL, Leaf, Level, Reachable, Store, Tree};

/// A window of pixels onto the grid, for drawing it at any scale.
///
/// Each pixel is a square of 2^`zoom` cells. Those squares tile the grid from a fixed place, so
/// that a picture does not shimmer as the window moves.
///
/// ```
/// use quadlife::{Rect, Universe, Viewport};
///
/// let glider: Universe = "bo$2bo$3o!".parse()?;
/// let view = Viewport::new(0, 1, 1, 2, 1);
/// assert_eq!(view.area(), Rect::new(0, 1, 4u8, 2u8));
/// assert_eq!(glider.density(&view), [0.5, 0.5]);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Viewport {
    /// The top-left pixel, counted from that at the corner of the root's south-east child.
    first: [BigInt; 2],
    zoom: u32,
    size: [u32; 2],
}

impl Viewport {
    /// `width` by `height` pixels, the first of which holds the cell at `x`, `y`.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        zoom: u32,
        width: u32,
        height: u32,
    ) -> Viewport {
        Viewport { first: [x.into() >> zoom, (y.into() - 1) >> zoom], zoom, size: [width, height] }
    }

    /// The fewest pixels that cover `area`, at the closest zoom that needs no more than `width` by
    /// `height` of them. A side below 2 counts as 2, since any area may straddle two pixels.
    pub fn covering(area: &Rect, width: u32, height: u32) -> Viewport {
        let most = [width.max(2), height.max(2)];
        let too_long =
            |side: &BigUint, most: u32| side.bits().saturating_sub(u64::from(most.ilog2()) + 2);
        let closest = too_long(&area.width, most[0]).max(too_long(&area.height, most[1])) as u32;
        let fitting = (closest..).find_map(|zoom| {
            let view = Viewport::new(area.x.clone(), area.y.clone(), zoom, 0, 0);
            let last = Viewport::new(area.right(), area.bottom(), zoom, 0, 0).first;
            let [width, height] = [0, 1].map(|axis| {
                (&last[axis] - &view.first[axis] + 1u8).to_u32().filter(|&side| side <= most[axis])
            });
            Some(Viewport { size: [width?, height?], ..view })
        });
        fitting.expect("two pixels a side cover anything")
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// A pixel is 2 to this power cells wide.
    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    /// The cells that the pixels cover.
    pub fn area(&self) -> Rect {
        let [x, y] = self.first.each_ref().map(|at| at << self.zoom);
        let [width, height] = self.size.map(|side| BigUint::from(side) << self.zoom);
        Rect { x, y: y + 1, width, height }
    }

    fn pixels<T: Clone>(&self, blank: T) -> Vec<T> {
        vec![blank; self.size[0] as usize * self.size[1] as usize]
    }
}

/// Some live cells within one pixel.
enum Share {
    Node(Level, Id),
    Cells(u32),
}

pub(crate) fn occupancy(store: &Store, tree: Tree, view: &Viewport) -> Vec<bool> {
    let mut pixels = view.pixels(false);
    walk(store, tree, view, |at, _| pixels[at] = true);
    pixels
}

pub(crate) fn density(store: &Store, tree: Tree, view: &Viewport) -> Vec<f32> {
    let mut pixels = view.pixels(0f32);
    visit_densities(store, tree, view, |at, density| pixels[at] = density);
    pixels
}

/// Calls `visit` once with the position and the density of each pixel that has live cells.
pub(crate) fn visit_densities(
    store: &Store,
    tree: Tree,
    view: &Viewport,
    mut visit: impl FnMut(usize, f32),
) {
    let mut nodes = None;
    let quartered = |times: u32| 0.25f32.powi(times.min(200) as i32);
    walk(store, tree, view, |at, share| {
        let share = match share {
            Share::Cells(count) => count as f32 * quartered(view.zoom),
            Share::Node(level, id) => {
                let (reach, densities) = nodes.get_or_insert_with(|| {
                    let reach = Reachable::of(store, tree);
                    let of_leaf = |leaf: &Leaf| leaf.population() as f32 * quartered(LEAF_LEVEL);
                    let densities = reach
                        .fold(store, level, of_leaf, |_, it| it.into_iter().sum::<f32>() / 4.0);
                    (reach, densities)
                });
                densities[reach.rank(level, id) + 1] * quartered(view.zoom - level)
            }
        };
        visit(at, share.max(f32::MIN_POSITIVE));
    });
}

/// Calls `visit` with the position of each pixel that has live cells. The nodes that it passes
/// are all of one level.
fn walk(store: &Store, tree: Tree, view: &Viewport, mut visit: impl FnMut(usize, Share)) {
    let Viewport { first, zoom, size } = view;
    let (zoom, [width, height]) = (*zoom, size.map(i64::from));
    let mut put = |[x, y]: [i64; 2], share| {
        if (0..width).contains(&x) && (0..height).contains(&y) {
            visit((y * width + x) as usize, share);
        }
    };
    // A node's place is counted from the one of its size, or the pixel, that holds the first pixel.
    let top = (tree.level - 1).max(LEAF_LEVEL);
    let [Some(left), Some(up)] = first.each_ref().map(|at| {
        (at >> top.saturating_sub(zoom)).to_i64().filter(|it| it.unsigned_abs() < 1 << 40)
    }) else {
        return;
    };
    let places = [[-1, -1], [0, -1], [-1, 0], [0, 0]].map(|[x, y]| [x - left, y - up]);
    // Where the first pixel lies within a leaf.
    let leaf_pixels = Leaf::SIDE.checked_shr(zoom).unwrap_or(0).max(1);
    let inset =
        first.each_ref().map(|at| (at & BigInt::from(leaf_pixels - 1)).to_i64().unwrap_or(0));
    let put_leaf = |place: [i64; 2], leaf: Leaf, put: &mut dyn FnMut([i64; 2], Share)| {
        let cells = Leaf::SIDE / leaf_pixels;
        for (y, rows) in
            (0..).zip(leaf.0.chunks(cells)).filter(|(_, rows)| rows.iter().any(|&it| it != 0))
        {
            for x in 0..leaf_pixels {
                let count = rows
                    .iter()
                    .map(|row| (row >> (x * cells) << (Leaf::SIDE - cells)).count_ones())
                    .sum();
                let within = [x as i64, y];
                if count > 0 {
                    put(
                        [0, 1].map(|axis| {
                            place[axis] * leaf_pixels as i64 + within[axis] - inset[axis]
                        }),
                        Share::Cells(count),
                    );
                }
            }
        }
    };
    if tree.level == LEAF_LEVEL {
        for (quadrant, place) in places.into_iter().enumerate() {
            let (whole, mut group) = (store.leaf(tree.id), [&Leaf::EMPTY; 4]);
            group[3 - quadrant] = &whole;
            put_leaf(place, Leaf::centre(group), &mut put);
        }
        return;
    }
    let children = store.children(tree.level, tree.id).into_iter();
    let mut stack: Vec<_> = children.zip(places).map(|(id, place)| (top, id, place)).collect();
    let halves: Vec<_> = (0..top.saturating_sub(zoom))
        .map(|bit| first.each_ref().map(|at| i64::from(at.bit(bit.into()))))
        .collect();
    while let Some((level, id, place)) = stack.pop() {
        let last = [width, height].map(|side| (side >> level.saturating_sub(zoom).min(63)) + 1);
        if id.is_empty() || (0..2).any(|axis| !(0..=last[axis]).contains(&place[axis])) {
            continue;
        }
        if level == LEAF_LEVEL {
            put_leaf(place, store.leaf(id), &mut put);
        } else if level <= zoom {
            put(place, Share::Node(level, id));
        } else {
            let [x, y] =
                [0, 1].map(|axis| 2 * place[axis] - halves[(level - 1 - zoom) as usize][axis]);
            let quadrants = store.children(level, id).into_iter().zip(0..);
            stack.extend(quadrants.map(|(id, at)| (level - 1, id, [x + at % 2, y + at / 2])));
        }
    }
}
