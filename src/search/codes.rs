//! Catagolue's codes for what is not a periodic object.

use crate::analysis::NAMES;
use crate::{Analysis, Kind};

/// Its codes for the two switch engines, whose numbers come from the rhythm of the population.
const BLOCK_LAYER: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const GLIDER_PRODUCER: &str = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";

pub(super) const EXPLOSIVE: &str = "zz_EXPLOSIVE";
pub(super) const PATHOLOGICAL: &str = "PATHOLOGICAL";

/// Under Life a soup is logged if it lives this long, takes this long to die, or leaves this many cells.
const FIRST_METHUSELAH: u64 = 25_000;
pub(super) const FIRST_MESSLESS: u64 = 500;
const FIRST_MEGASIZED: u64 = 3000;

/// The common name for any code under Life.
pub(super) fn name(code: &str) -> Option<&'static str> {
    match code {
        BLOCK_LAYER => Some("block-laying switch engine"),
        GLIDER_PRODUCER => Some("glider-producing switch engine"),
        _ => NAMES.iter().find(|(known, _)| *known == code).map(|(_, name)| *name),
    }
}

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

/// The code for a pattern that does not settle.
pub(super) fn of_growth(analysis: &Analysis, is_life: bool) -> String {
    let speed = analysis
        .displacement
        .as_ref()
        .map(|(x, y)| [x, y].map(|it| u64::try_from(it.magnitude()).ok()));
    let emits = |code: &str, count| {
        analysis.emits.iter().flatten().any(|it| it.apgcode == code && it.count == count)
    };
    let is = |period: u32, cells| {
        is_life && analysis.period == Some(period.into()) && speed == Some([Some(cells); 2])
    };
    match (&analysis.period, analysis.growth_exponent) {
        _ if analysis.fall.is_some() => "zz_REPLICATOR".into(),
        _ if analysis.kind != Kind::Grows => PATHOLOGICAL.into(),
        _ if is(288, 24) && emits("xs4_33", 8) => BLOCK_LAYER.into(),
        _ if is(384, 32) && emits("xq4_153", 1) => GLIDER_PRODUCER.into(),
        (Some(period), _) => format!("yl{period}"),
        (_, Some(exponent)) if exponent < 1.5 => "zz_LINEAR".into(),
        _ => "zz_QUADRATIC".into(),
    }
}
