//! Reading and writing rule strings.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::file::RuleFile;
use super::grid::Grid;
use super::marks::Marks;
use super::numbered::HexOrder;
use super::table::{NEIGHBOURS, RuleTable, Square};
use super::value::{Family, Rule, usual_neighbours};
use super::von_neumann::VonNeumann;
use super::{counts, larger, names, numbered};

/// A rule string that is malformed or not supported. Its message quotes the rule and says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot run the rule {rule:?}: {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

impl RuleError {
    pub(crate) fn new(rule: &str, cause: String) -> RuleError {
        RuleError { rule: rule.trim().chars().take(120).collect(), cause }
    }

    /// Whether the rule is no faulty spelling, but may be the name of a file.
    pub(crate) fn is_unknown_name(&self) -> bool {
        self.cause == UNKNOWN
    }
}

const UNKNOWN: &str = "it is an unknown name; give a rule such as B3/S23, or load its rule file";

impl Rule {
    /// Splits a rule string into its name and its grid.
    pub(crate) fn split_grid(text: &str) -> Result<(&str, Option<Grid>), RuleError> {
        let Some((name, suffix)) = text.split_once(':') else { return Ok((text.trim(), None)) };
        Ok((name.trim(), Grid::parse(suffix.trim()).map_err(|cause| RuleError::new(text, cause))?))
    }

    /// The spelling of Catagolue and lifelib, such as `b3s23`, or the usual one if they have none.
    pub fn catagolue_name(&self) -> String {
        let (prefix, suffix) = match self.family {
            Family::TwoStates => (String::new(), ""),
            Family::Marked(marks, _) => (String::new(), marks.suffix()),
            Family::Generations { states } => (format!("g{states}"), ""),
            _ => return self.to_string(),
        };
        match self.counts().filter(|_| self.grid.is_none()) {
            Some(base) => prefix + &base.to_ascii_lowercase().replace('/', "") + suffix,
            None => self.to_string(),
        }
    }

    /// The spelling for a file. Golly reads an isotropic hexagonal rule only as a MAP.
    pub(crate) fn for_file(&self) -> String {
        self.spell(self.counts().filter(|it| !counts::has_hexagonal_letters(it)))
    }

    /// The B/S spelling of the table, if it has one.
    fn counts(&self) -> Option<String> {
        let neighbours = if let Family::Marked(_, it) = self.family { Some(it) } else { None };
        counts::write(&self.table, neighbours)
    }

    /// The whole rule, from its B/S spelling if it is to have one.
    fn spell(&self, counts: Option<String>) -> String {
        let map = |neighbours| numbered::write_map(&self.table, neighbours);
        let wolfram = || numbered::write_wolfram(&self.table);
        let name = match &self.family {
            Family::TwoStates => counts.or_else(wolfram).unwrap_or_else(|| map(NEIGHBOURS)),
            &Family::Marked(marks, neighbours) => {
                let base = counts
                    .or_else(|| wolfram().filter(|_| neighbours == usual_neighbours(&self.table)));
                let base = base.unwrap_or_else(|| map(neighbours));
                format!("{}{}", if base == "B3/S23" { "Life" } else { &base }, marks.suffix())
            }
            Family::Generations { states } => {
                match counts.as_ref().and_then(|it| it[1..].split_once("/S")) {
                    Some((births, rest)) => {
                        let survivals = rest.trim_end_matches(['V', 'H']);
                        format!("{survivals}/{births}/{states}{}", &rest[survivals.len()..])
                    }
                    None => format!("{}/{states}", map(NEIGHBOURS)),
                }
            }
            Family::VonNeumann(rule) => rule.name().into(),
            Family::File(file) => file.name.clone(),
        };
        name + &self.grid.map(|grid| format!(":{grid}")).unwrap_or_default()
    }
}

/// Reads a rule without its grid.
fn parse(name: &str) -> Result<Rule, String> {
    static WIREWORLD: LazyLock<Rule> = LazyLock::new(|| {
        let file = RuleFile::parse(
            "WireWorld",
            include_str!("WireWorld.rule"),
            &mut super::Allowance::unlimited(),
        )
        .expect("a sound rule");
        Rule::of_file(RuleFile { text: None, ..file })
    });
    if let Some(rule) = VonNeumann::named(name) {
        return Ok(Rule { family: Family::VonNeumann(rule), ..Rule::unbounded(RuleTable::NEVER) });
    } else if names::is_name(name, "wire world") {
        return Ok(WIREWORLD.clone());
    }
    let (name, marks) = without_marks(name);
    let order = if marks.is_some() { HexOrder::Reading } else { HexOrder::HashLife };
    let Base { table, states, neighbours } = parse_base(name, order)?;
    let family = match (marks, states) {
        (Some(marks), 2) => {
            Family::Marked(marks, neighbours.unwrap_or_else(|| usual_neighbours(&table)))
        }
        (Some(marks), _) => return Err(format!("{} needs a rule with two states", marks.suffix())),
        (None, 2) => Family::TwoStates,
        (None, 3..=256) if table.get(0) => return Err("a Generations rule cannot have B0".into()),
        (None, 3..=256) => Family::Generations { states: states as usize },
        _ => return Err(format!("a Generations rule has from 2 to 256 states, not {states}")),
    };
    Ok(Rule { table, family, grid: None })
}

fn without_marks(name: &str) -> (&str, Option<Marks>) {
    let is_whole_map = name.starts_with("MAP") && [6, 22, 86].contains(&(name.len() - 3));
    for marks in Marks::ALL {
        if let Some((base, end)) =
            name.split_at_checked(name.len().saturating_sub(marks.suffix().len()))
            && end.eq_ignore_ascii_case(marks.suffix())
            && !base.is_empty()
            && !is_whole_map
        {
            let unhyphenated = base.strip_suffix('-').filter(|it| names::spelling(it).is_some());
            return (unhyphenated.unwrap_or(base), Some(marks));
        }
    }
    (name, None)
}

/// A two-state rule, or a Generations rule on one.
struct Base {
    table: RuleTable,
    states: u32,
    /// The neighbourhood, if the spelling has one.
    neighbours: Option<Square>,
}

impl Base {
    fn of((table, neighbours): (RuleTable, Square), states: u32) -> Base {
        Base { table, states, neighbours: Some(neighbours) }
    }
}

fn parse_base(name: &str, order: HexOrder) -> Result<Base, String> {
    let lower: String = name.to_ascii_lowercase().split_whitespace().collect();
    let lower = names::spelling(&lower).unwrap_or(&lower);
    let starts_numbered = |letter| {
        lower
            .strip_prefix(letter)
            .is_some_and(|rest: &str| rest.starts_with(|it: char| it.is_ascii_digit()))
    };
    if name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
        parse_map(&name[3..], order)
    } else if lower.is_empty() {
        Err("it is empty".into())
    } else if starts_numbered('w') && lower[1..].bytes().all(|byte| byte.is_ascii_digit()) {
        numbered::parse_wolfram(&lower[1..]).map(|table| Base {
            table,
            states: 2,
            neighbours: None,
        })
    } else if larger::resembles(lower) {
        larger::parse(lower).map(|(table, states)| Base { table, states, neighbours: None })
    } else if lower.matches(['/', '_']).count() == 2 && counts::resembles(&lower.replace('g', ""))
        || starts_numbered('g') && lower.contains('b')
    {
        parse_generations(lower)
    } else if counts::resembles(lower) || starts_numbered('b') && lower.contains('/') {
        counts::parse(lower).map(|table| Base::of(table, 2))
    } else {
        Err(UNKNOWN.into())
    }
}

/// Reads what follows `MAP`. A slash may be part of the table, or come before a number of states.
fn parse_map(text: &str, order: HexOrder) -> Result<Base, String> {
    numbered::parse_map(text, order).map(|table| Base::of(table, 2)).or_else(|cause| {
        let with_states = text.rsplit_once('/').and_then(|(map, states)| {
            Some(Base::of(numbered::parse_map(map, HexOrder::Reading).ok()?, states.parse().ok()?))
        });
        with_states.ok_or(cause)
    })
}

/// Reads lower-case text such as `23/3/2`, `b2/s34/c2h` or `g2b3s23`. The number of states is in
/// the field that `c` or `g` marks, or else in the last.
fn parse_generations(text: &str) -> Result<Base, String> {
    let (text, neighbourhood) = text.split_at(text.trim_end_matches(['v', 'h']).len());
    let mut fields: Vec<&str> = text.split(['/', '_']).collect();
    if let Some(at) = fields[0].find('b').filter(|_| text.starts_with('g')) {
        let (states, rest) = fields[0].split_at(at);
        fields.splice(..1, [states, rest]);
    }
    let marked = fields.iter().position(|field| field.starts_with(['c', 'g']));
    let states = fields.remove(marked.unwrap_or(fields.len() - 1));
    let states = states.strip_prefix(['c', 'g']).unwrap_or(states).parse();
    let states =
        states.map_err(|_| "a Generations rule needs a number of states, as in 345/2/4")?;
    Ok(Base::of(counts::parse(&(fields.join("/") + neighbourhood))?, states))
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Rule, RuleError> {
        let name = text.split(':').next().unwrap_or(text).trim();
        let rule = parse(name).map_err(|cause| RuleError::new(text, cause))?;
        Ok(Rule { grid: Rule::split_grid(text)?.1, ..rule })
    }
}

/// In the first notation that can hold it: B/S, `V`, `H`, with letters, Wolfram or MAP.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(self.counts()))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
