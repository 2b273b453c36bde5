//! Shades for pixels that each hold many cells.
//!
//! The densities of a sparse giant are all close to nothing, yet differ a millionfold. So the
//! shades follow the logarithm of the density, stretched over the range that the picture has.

use super::palette::{ALIVE, DEAD, HALO, Ink, SPARSEST};
use crate::{Pattern, Viewport, tree};

/// The leading bits of a float are close to its logarithm. These keep 16 grades to a doubling.
const DROPPED_BITS: u32 = 19;
const GRADES: usize = 1 << (31 - DROPPED_BITS);

/// The shades span at least three doublings, so that an even field does not show as noise.
const LEAST_SPAN: usize = 3 * 16;

/// One pixel in this many, at each end of the range, is let off the scale.
const OUTLIERS: u64 = 100;

/// A pixel is lone if at most `LONE_COUNT` are lit within `LONE_REACH` of it. A small object can
/// straddle four.
const LONE_REACH: usize = 4;
const LONE_COUNT: usize = 4;

/// How far the dot that marks a lone pixel spreads.
const DOT_REACH: usize = 2;

pub(super) struct Shading {
    /// How many pixels have each grade of density, in the frames that set the scale.
    counts: Vec<u64>,
    has_dots: bool,
}

impl Shading {
    pub fn new(has_dots: bool) -> Shading {
        Shading { counts: vec![0; GRADES], has_dots }
    }

    /// Widens the scale to suit this view too.
    pub fn learn(&mut self, pattern: &Pattern, view: &Viewport) {
        visit_grades(pattern, view, |_, grade| self.counts[grade] += 1);
    }

    /// The ink for each pixel, row by row.
    pub fn inks(&self, pattern: &Pattern, view: &Viewport) -> Vec<Ink> {
        let (scale, width) = (self.scale(), view.width() as usize);
        let mut inks = vec![DEAD; width * view.height() as usize];
        visit_grades(pattern, view, |at, grade| inks[at] = scale[grade]);
        if self.has_dots {
            ring_lone_pixels(&mut inks, width);
        }
        inks
    }

    /// The ink for each grade.
    fn scale(&self) -> Vec<Ink> {
        let total: u64 = self.counts.iter().sum();
        let grade_of_rank = |rank: u64| {
            let mut seen = 0;
            let passes = |count: &u64| {
                seen += count;
                seen > rank
            };
            self.counts.iter().position(passes).unwrap_or(0)
        };
        let densest = grade_of_rank(total.saturating_sub(1 + total / OUTLIERS));
        let span = (densest - grade_of_rank(total / OUTLIERS)).max(LEAST_SPAN);
        let lighter =
            |grade| densest.saturating_sub(grade).min(span) * usize::from(ALIVE - SPARSEST);
        (0..GRADES).map(|grade| ALIVE - (lighter(grade) / span) as Ink).collect()
    }
}

/// The densities are never held, so that a picture takes the same memory at every zoom.
fn visit_grades(pattern: &Pattern, view: &Viewport, mut visit: impl FnMut(usize, usize)) {
    let visit = |at, density: f32| visit(at, (density.to_bits() >> DROPPED_BITS) as usize);
    pattern.query(|store, root| tree::visit_densities(store, root, view, visit));
}

/// Makes a dot of each pixel with little near it, such as a glider far from home.
fn ring_lone_pixels(inks: &mut [Ink], width: usize) {
    let height = inks.len() / width;
    let around = |at: usize, reach: usize| {
        let near = move |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
        near(at / width, height)
            .flat_map(move |y| near(at % width, width).map(move |x| y * width + x))
    };
    for at in 0..inks.len() {
        let is_lit = |at: &usize| inks[*at] >= SPARSEST;
        if is_lit(&at) && around(at, LONE_REACH).filter(is_lit).nth(LONE_COUNT).is_none() {
            inks[at] = ALIVE;
            for near in around(at, DOT_REACH) {
                inks[near] = inks[near].max(HALO);
            }
        }
    }
}
