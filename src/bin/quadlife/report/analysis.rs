//! The result of `analyze`.

use quadlife::{Analysis, BigUint, CensusEntry, Summary};
use serde::Serialize;

use super::rows::Report;
use super::text::grouped;

#[derive(Serialize)]
pub struct AnalysisReport {
    #[serde(flatten)]
    pub findings: Findings,
    #[serde(flatten)]
    pub summary: Summary,
}

#[derive(Default, Serialize)]
pub struct Findings {
    #[serde(skip)]
    sentence: String,
    #[serde(skip)]
    pub reach: BigUint,
    kind: &'static str,
    proved: bool,
    searched_to: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period_holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<Displacement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_population: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_per_period: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_exponent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Vec<Tally>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fall: Option<Fall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Vec<Tally>>,
    #[serde(flatten)]
    figures: Option<Figures>,
}

#[derive(Serialize)]
struct Figures {
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<f64>,
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    modulus: Option<String>,
    min_population: String,
    max_population: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strict_volatility: Option<f64>,
}

#[derive(Serialize)]
struct Displacement {
    x: String,
    y: String,
}

#[derive(Serialize)]
struct Fall {
    from: String,
    to: String,
    generation: String,
}

#[derive(Serialize)]
struct Tally {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
}

impl Findings {
    pub fn none(reach: &BigUint) -> Findings {
        let (sentence, searched_to) = ("unknown".into(), reach.to_string());
        Findings {
            sentence,
            reach: reach.clone(),
            kind: "unknown",
            searched_to,
            ..Findings::default()
        }
    }

    /// For a pattern that is not back after the period claimed for it.
    pub fn false_period(period: &BigUint) -> Findings {
        let sentence =
            format!("the period is false: the pattern is not back after {period} generations");
        Findings { sentence, period_holds: Some(false), ..Findings::none(period) }
    }

    pub fn of(analysis: Analysis) -> Findings {
        let text = |number: Option<BigUint>| number.map(|number| number.to_string());
        let tally = |CensusEntry { apgcode, name, count, .. }| Tally { apgcode, name, count };
        let tallies = |entries: Vec<CensusEntry>| entries.into_iter().map(tally).collect();
        Findings {
            sentence: analysis.to_string(),
            kind: analysis.kind.name(),
            proved: analysis.proved,
            searched_to: analysis.searched_to.to_string(),
            reach: analysis.searched_to,
            period: text(analysis.period),
            displacement: analysis
                .displacement
                .map(|(x, y)| Displacement { x: x.to_string(), y: y.to_string() }),
            lifespan: text(analysis.lifespan),
            final_population: text(analysis.final_population),
            growth_per_period: text(analysis.growth_per_period),
            growth_exponent: analysis.growth_exponent,
            apgcode: analysis.apgcode,
            census: analysis.census.map(tallies),
            emits: analysis.emits.map(tallies),
            fall: analysis.fall.map(|fall| Fall {
                from: fall.from.to_string(),
                to: fall.to.to_string(),
                generation: fall.generation.to_string(),
            }),
            figures: analysis.figures.map(|figures| Figures {
                heat: Some(figures.heat).filter(|heat| heat.is_finite()),
                modulus: text(figures.modulus),
                min_population: figures.min_population.to_string(),
                max_population: figures.max_population.to_string(),
                min_rule: figures.min_rule.map(|rule| rule.to_string()),
                max_rule: figures.max_rule.map(|rule| rule.to_string()),
                volatility: figures.volatility,
                strict_volatility: figures.strict_volatility,
            }),
            period_holds: None,
        }
    }
}

impl Report for AnalysisReport {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let Findings { sentence, apgcode, census, emits, figures, .. } = &self.findings;
        let stop = self.summary.stopped.map(|reason| format!("; stopped early: {reason}"));
        let mut rows = vec![("Verdict", sentence.clone() + &stop.unwrap_or_default())];
        rows.extend(apgcode.clone().map(|code| ("Apgcode", code)));
        rows.extend(tally_rows("Census", census.as_deref().unwrap_or_default()));
        rows.extend(tally_rows("Each period", emits.as_deref().unwrap_or_default()));
        rows.extend(figures.iter().flat_map(Figures::rows));
        rows.extend(self.summary.rows());
        rows
    }
}

impl Figures {
    fn rows(&self) -> impl Iterator<Item = (&'static str, String)> {
        let [least, greatest] = [&self.min_population, &self.max_population].map(grouped);
        let populations = if least == greatest { least } else { format!("{least} to {greatest}") };
        let volatilities = self.volatility.zip(self.strict_volatility);
        let rows = [
            ("Cells", Some(populations)),
            ("Mod", self.modulus.as_ref().map(grouped)),
            ("Heat", self.heat.map(|heat| format!("{heat:.2}"))),
            (
                "Volatility",
                volatilities.map(|(all, strict)| format!("{all:.2}, strict {strict:.2}")),
            ),
            ("Minimum rule", self.min_rule.clone()),
            ("Maximum rule", self.max_rule.clone()),
        ];
        rows.into_iter().filter_map(|(label, value)| Some((label, value?)))
    }
}

fn tally_rows(
    label: &'static str,
    tallies: &[Tally],
) -> impl Iterator<Item = (&'static str, String)> {
    let digits = tallies.first().map_or(0, |most| grouped(&most.count).len());
    tallies.iter().enumerate().map(move |(at, Tally { apgcode, name, count })| {
        let object = name.map_or(apgcode.clone(), |name| format!("{name} ({apgcode})"));
        (if at == 0 { label } else { "" }, format!("{:>digits$} {object}", grouped(count)))
    })
}
