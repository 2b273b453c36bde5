//! The library's findings as dictionaries, from which the package makes its records.

use pyo3::prelude::*;
use quadlife::{Analysis, CensusEntry, Placement, Rule};

use crate::integers::{Int, int};

/// An apgcode, a name and a count.
type Entry = (String, Option<&'static str>, u64);

#[derive(IntoPyObject)]
pub struct Findings {
    verdict: String,
    kind: &'static str,
    proved: bool,
    searched_to: Int,
    period: Option<Int>,
    displacement: Option<(Int, Int)>,
    lifespan: Option<Int>,
    final_population: Option<Int>,
    growth_per_period: Option<Int>,
    growth_exponent: Option<f64>,
    emits: Option<Vec<Entry>>,
    apgcode: Option<String>,
    census: Option<Vec<Entry>>,
    figures: Option<Figures>,
}

#[derive(IntoPyObject)]
struct Figures {
    heat: f64,
    modulus: Option<Int>,
    min_population: Int,
    max_population: Int,
    min_rule: Option<String>,
    max_rule: Option<String>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
}

impl From<Analysis> for Findings {
    fn from(it: Analysis) -> Findings {
        let entries = |all: Vec<CensusEntry>| {
            all.into_iter().map(|it| (it.apgcode, it.name, it.count)).collect()
        };
        Findings {
            verdict: it.to_string(),
            kind: it.kind.name(),
            proved: it.proved,
            searched_to: int(it.searched_to),
            period: it.period.map(int),
            displacement: it.displacement.map(|(x, y)| (int(x), int(y))),
            lifespan: it.lifespan.map(int),
            final_population: it.final_population.map(int),
            growth_per_period: it.growth_per_period.map(int),
            growth_exponent: it.growth_exponent,
            emits: it.emits.map(entries),
            apgcode: it.apgcode,
            census: it.census.map(entries),
            figures: it.figures.map(|it| Figures {
                heat: it.heat,
                modulus: it.modulus.map(int),
                min_population: int(it.min_population),
                max_population: int(it.max_population),
                min_rule: it.min_rule.as_ref().map(Rule::to_string),
                max_rule: it.max_rule.as_ref().map(Rule::to_string),
                volatility: it.volatility,
                strict_volatility: it.strict_volatility,
            }),
        }
    }
}

/// x, y, an orientation and a phase.
pub type Place = (Int, Int, String, u64);

pub fn place(it: Placement) -> Place {
    (int(it.x), int(it.y), it.orientation.to_string(), it.phase)
}

/// A code, a place, a name, a period and a displacement.
pub type Object = (String, Place, Option<&'static str>, Option<u64>, Option<(i64, i64)>);

pub fn object(it: quadlife::Object) -> Object {
    (it.code, place(it.placement), it.name, it.period, it.displacement)
}
