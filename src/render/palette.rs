//! The inks that a picture is painted in, and their colours in each theme.

use super::theme::Theme;
use crate::Rule;
use crate::rule::Marks;

/// A place in the palette.
pub(super) type Ink = u8;

pub(super) const DEAD: Ink = 0;
pub(super) const GRID: Ink = 1;
/// Beyond the edge of a bounded grid, or of the region asked for.
pub(super) const OUTSIDE: Ink = 2;
/// Around a pixel that would be lost on its own.
pub(super) const HALO: Ink = 3;
/// In an animation, the same as in the frame before.
pub(super) const UNCHANGED: Ink = 4;
/// The shades run from this one to [`ALIVE`].
pub(super) const SPARSEST: Ink = 5;
pub(super) const ALIVE: Ink = 31;
/// LifeHistory's states 2 to 6.
pub(super) const TRAIL: Ink = 32;
pub(super) const MARKED_ALIVE: Ink = 33;
pub(super) const MARKED_DEAD: Ink = 34;
pub(super) const NEVER_DIED: Ink = 35;
pub(super) const BOUNDARY: Ink = 36;

/// Whether a rule's states have its own colours, in place of the shades and those of history.
pub(super) fn has_own_colours(rule: &Rule) -> bool {
    rule.states() > 2 && rule.marks() != Some(Marks::History)
}

/// The ink for a state of such a rule. The last few of 256 states share one.
pub(super) fn ink_of(state: u8) -> Ink {
    if state == 0 { DEAD } else { state.saturating_add(SPARSEST - 1) }
}

/// Red, green and blue for each ink in turn. Those of history are there only if they may be used.
pub(super) fn colours(theme: Theme, rule: &Rule) -> Vec<u8> {
    if has_own_colours(rule) {
        let states = rule.colours();
        let [grid, outside] =
            [0.1, 0.25].map(|share| blend(states[0], states[0].map(|it| it ^ 0x80), share));
        let inks = [states[0], grid, outside, states[0], states[0]]
            .into_iter()
            .chain(states.into_iter().skip(1));
        return inks.take(256).flatten().collect();
    }
    let ([dead, grid, outside, halo], ramp) = match theme {
        Theme::Light => ([0xffffff, 0xe6eaf0, 0xc9cfd9, 0x3d6cc8], [0x62b0e0, 0x2f5cc0, 0x141c3a]),
        Theme::Dark => ([0x0d1117, 0x1d2430, 0x39414f, 0x45b4cc], [0x2c62b8, 0x3fc4c8, 0xfaf6d2]),
    };
    let shades = (SPARSEST..=ALIVE).map(|ink| {
        let along = 2.0 * f32::from(ink - SPARSEST) / f32::from(ALIVE - SPARSEST);
        let leg = usize::from(along > 1.0);
        blend(rgb(ramp[leg]), rgb(ramp[leg + 1]), along - leg as f32)
    });
    let history = match theme {
        Theme::Light => [0xcfe3f7, 0x9c1458, 0xf59c94, 0xe09a00, 0x707070],
        Theme::Dark => [0x1b2f66, 0x7ee69a, 0xc43440, 0xffb000, 0x909090],
    };
    let history = history.map(rgb).into_iter().filter(|_| rule.has_history());
    [dead, grid, outside, halo, dead]
        .map(rgb)
        .into_iter()
        .chain(shades)
        .chain(history)
        .flatten()
        .collect()
}

fn rgb(colour: u32) -> [u8; 3] {
    let [_, rgb @ ..] = colour.to_be_bytes();
    rgb
}

fn blend(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    [0, 1, 2]
        .map(|at| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share).round() as u8)
}
