//! Catagolue's codes for notable soups.

use crate::Analysis;

/// Under Life a soup is logged if it lives this long, takes this long to die, or leaves this many cells.
const FIRST_METHUSELAH: u64 = 25_000;
pub(super) const FIRST_MESSLESS: u64 = 500;
const FIRST_MEGASIZED: u64 = 3000;

/// What is remarkable about a Life soup that has died or settled.
pub(super) fn remarks(analysis: &Analysis) -> impl Iterator<Item = String> {
    let small =
        |number: &Option<_>| number.as_ref().map_or(0, |it| u64::try_from(it).unwrap_or(u64::MAX));
    let (lifespan, cells) = (small(&analysis.lifespan), small(&analysis.final_population));
    let remarks = [
        (lifespan >= FIRST_METHUSELAH).then(|| format!("methuselah_{}k", lifespan / 1000)),
        (cells == 0 && lifespan >= FIRST_MESSLESS).then(|| format!("messless_{}h", lifespan / 100)),
        (cells >= FIRST_MEGASIZED).then(|| format!("megasized_{}h", cells / 100)),
    ];
    remarks.into_iter().flatten()
}
