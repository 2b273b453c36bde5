//! Shades for pixels that each hold many cells. As in a picture, they follow the logarithm of the density, stretched over the
//! range that is in view.

/// A pixel with no live cell has shade 0, and the others have from 1 to this.
pub const DENSEST: u8 = 32;

/// The shades span at least this many doublings, so that an even field does not show as noise.
const LEAST_SPAN: f32 = 3.0;

/// One pixel in this many, at each end of the range, is let off the scale.
const OUTLIERS: usize = 100;

/// The colours of a picture's dark theme: the background, and the ends and the middle of the scale.
pub const BACKGROUND: [u8; 3] = [0x0d, 0x11, 0x17];
const SCALE: [[u8; 3]; 3] = [[0x2c, 0x62, 0xb8], [0x3f, 0xc4, 0xc8], [0xfa, 0xf6, 0xd2]];

pub fn of(densities: &[f32]) -> Vec<u8> {
    let mut lit = Vec::from_iter(densities.iter().copied().filter(|&it| it > 0.0));
    let Some(last) = lit.len().checked_sub(1) else { return vec![0; densities.len()] };
    let [sparsest, densest] = [last / OUTLIERS, last - last / OUTLIERS]
        .map(|rank| lit.select_nth_unstable_by(rank, f32::total_cmp).1.log2());
    let per_doubling = f32::from(DENSEST - 1) / (densest - sparsest).max(LEAST_SPAN);
    let shade = |density: f32| {
        DENSEST - (((densest - density.log2()) * per_doubling) as u8).min(DENSEST - 1)
    };
    densities.iter().map(|&it| if it > 0.0 { shade(it) } else { 0 }).collect()
}

/// The colour of each shade.
pub fn colours() -> Vec<[u8; 3]> {
    let colour = |shade: u8| {
        let along = 2.0 * f32::from(shade - 1) / f32::from(DENSEST - 1);
        let leg = usize::from(along > 1.0);
        let [from, to] = [SCALE[leg], SCALE[leg + 1]].map(|it| it.map(f32::from));
        [0, 1, 2].map(|at| (from[at] + (to[at] - from[at]) * (along - leg as f32)) as u8)
    };
    [BACKGROUND].into_iter().chain((1..=DENSEST).map(colour)).collect()
}
