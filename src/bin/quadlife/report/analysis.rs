//! The result of `analyze`.

use quadlife::{Analysis, CensusEntry, Figures, Summary};
use serde::Serialize;

use super::rows::Report;
use super::text::grouped;

#[derive(Serialize)]
pub struct AnalysisReport {
    #[serde(flatten)]
    pub analysis: Analysis,
    /// Whether the pattern is back after the period that was claimed, if that has been checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period_holds: Option<bool>,
    #[serde(flatten)]
    pub summary: Summary,
}

impl Report for AnalysisReport {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let Analysis { searched_to, apgcode, census, emits, figures, .. } = &self.analysis;
        let verdict = match self.period_holds {
            Some(false) => format!(
                "the period is false: the pattern is not back after {searched_to} generations"
            ),
            _ => self.analysis.to_string(),
        };
        let stop = self.summary.stopped.map(|reason| format!("; stopped early: {reason}"));
        let mut rows = vec![("Verdict", verdict + &stop.unwrap_or_default())];
        rows.extend(apgcode.clone().map(|code| ("Apgcode", code)));
        rows.extend(tally_rows("Census", census.as_deref().unwrap_or_default()));
        rows.extend(tally_rows("Each period", emits.as_deref().unwrap_or_default()));
        rows.extend(figures.iter().flat_map(figure_rows));
        rows.extend(self.summary.rows());
        rows
    }
}

fn figure_rows(figures: &Figures) -> impl Iterator<Item = (&'static str, String)> {
    let [least, greatest] = [&figures.min_population, &figures.max_population].map(grouped);
    let populations = if least == greatest { least } else { format!("{least} to {greatest}") };
    let volatilities = figures.volatility.zip(figures.strict_volatility);
    let rows = [
        ("Cells", Some(populations)),
        ("Mod", figures.modulus.as_ref().map(grouped)),
        ("Heat", figures.heat.is_finite().then(|| rounded(figures.heat))),
        (
            "Volatility",
            volatilities
                .map(|(all, strict)| format!("{}, strict {}", rounded(all), rounded(strict))),
        ),
        ("Minimum rule", figures.min_rule.as_ref().map(ToString::to_string)),
        ("Maximum rule", figures.max_rule.as_ref().map(ToString::to_string)),
    ];
    rows.into_iter().filter_map(|(label, value)| Some((label, value?)))
}

/// With two decimals, or as many as show that it is not 0 or 1, and one more.
fn rounded(figure: f64) -> String {
    let gap = figure.min((1.0 - figure).abs());
    let decimals = if 0.0 < gap && gap < 0.01 { 1 - gap.log10().floor() as i32 } else { 2 };
    format!("{figure:.*}", decimals as usize)
}

fn tally_rows(
    label: &'static str,
    tallies: &[CensusEntry],
) -> impl Iterator<Item = (&'static str, String)> {
    let digits = tallies.first().map_or(0, |most| grouped(&most.count).len());
    tallies.iter().enumerate().map(move |(at, CensusEntry { apgcode, name, count, .. })| {
        let object = name.map_or(apgcode.clone(), |name| format!("{name} ({apgcode})"));
        (if at == 0 { label } else { "" }, format!("{:>digits$} {object}", grouped(count)))
    })
}
