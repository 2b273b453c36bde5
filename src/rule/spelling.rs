//! Rule strings. Every notation comes down to a [`RuleTable`], and perhaps a [`Grid`].

use std::fmt;
use std::str::FromStr;

use super::grid::Grid;
use super::numbered::HexOrder;
use super::table::RuleTable;
use super::{counts, names, numbered};

const MANY_STATES: &str = "and only rules with two states are supported";

/// How cells live and die, and the shape of the grid that they do it on.
///
/// It can be any rule with two states on the 3x3 neighbourhood: B/S in any spelling, with `V`, `H`,
/// Hensel letters or hexagonal ones, MAP, Wolfram or a common name. A suffix such as `:T30,20`
/// bounds the grid, and `History` before that adds LifeHistory's states. Two spellings of one rule are equal, and display alike. Under a B0 rule,
/// "alive" means unlike the background.
///
/// ```
/// use quadlife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("HighLife:t8".parse::<Rule>()?.to_string(), "B36/S23:T8,8");
/// assert!("WireWorld".parse::<Rule>().is_err());
/// # Ok::<(), quadlife::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    table: RuleTable,
    grid: Option<Grid>,
    has_history: bool,
}

/// A rule string that is malformed or not supported. Its message quotes the rule and says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot run the rule {rule:?}: {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

/// The states that a file may use under its rule. With more than two, the odd ones are alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    /// 0 to 6.
    History,
    /// 0 to 25.
    Super,
}

impl Rule {
    /// The width and the height of the grid, where they are finite. A side of n cells starts at
    /// -(n/2), with the half rounded down.
    ///
    /// ```
    /// assert_eq!("Life:T0,68".parse::<quadlife::Rule>()?.grid_size(), (None, Some(68)));
    /// # Ok::<(), quadlife::RuleError>(())
    /// ```
    pub fn grid_size(&self) -> (Option<u32>, Option<u32>) {
        let sides = self.grid.map_or([0; 2], |grid| [grid.width, grid.height]);
        sides.map(|side| (side != 0).then_some(side)).into()
    }

    pub(crate) fn life_on(grid: Grid) -> Rule {
        Rule { grid: Some(grid), ..Rule::default() }
    }

    pub(super) fn unbounded(table: RuleTable) -> Rule {
        Rule { table, grid: None, has_history: false }
    }

    /// The same rule on an unbounded grid.
    #[must_use]
    pub fn without_grid(&self) -> Rule {
        Rule { grid: None, ..*self }
    }

    /// How many states a cell can have, counting 0.
    pub fn states(&self) -> usize {
        if self.has_history { 7 } else { 2 }
    }

    /// The same rule with LifeHistory's states.
    #[must_use]
    pub fn with_history(&self) -> Rule {
        Rule { has_history: true, ..*self }
    }

    /// The rule that the live cells follow.
    #[must_use]
    pub fn without_history(&self) -> Rule {
        Rule { has_history: false, ..*self }
    }

    /// Whether it has LifeHistory's states.
    pub fn has_history(&self) -> bool {
        self.has_history
    }

    pub(crate) fn table(&self) -> &RuleTable {
        &self.table
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    /// For x and for y, whether the grid has an end that way.
    pub(crate) fn finite_sides(&self) -> [bool; 2] {
        <[_; 2]>::from(self.grid_size()).map(|side| side.is_some())
    }

    /// Whether the background flashes, so that a step depends on the generation's parity.
    pub(crate) fn alternates(&self) -> bool {
        self.table.get(0) && !self.table.get(511)
    }

    /// The spelling for a file. Golly reads an isotropic hexagonal rule only as a MAP.
    pub(crate) fn for_file(&self) -> String {
        self.spell(counts::write(&self.table).filter(|it| !counts::has_hexagonal_letters(it)))
    }

    /// The whole rule, from its B/S spelling if it is to have one.
    fn spell(&self, counts: Option<String>) -> String {
        let name = counts.or_else(|| numbered::write_wolfram(&self.table));
        let name = name.unwrap_or_else(|| numbered::write_map(&self.table));
        let name = match self.has_history {
            true if self.table == RuleTable::LIFE => "LifeHistory".into(),
            true => name + "History",
            false => name,
        };
        name + &self.grid.map(|grid| format!(":{grid}")).unwrap_or_default()
    }

    /// Reads a rule, and the states that its `History` or `Super` suffix allows.
    pub(crate) fn with_states(text: &str) -> Result<(Rule, States), RuleError> {
        let refuse = |cause| RuleError { rule: text.trim().chars().take(120).collect(), cause };
        let (name, suffix) =
            text.split_once(':').map_or((text, None), |(name, suffix)| (name, Some(suffix)));
        let (name, states) = without_marks(name.trim());
        let table = parse_table(name, states).map_err(refuse)?;
        let grid = suffix.map_or(Ok(None), |suffix| Grid::parse(suffix.trim())).map_err(refuse)?;
        Ok((Rule { table, grid, has_history: states != States::Two }, states))
    }
}

fn without_marks(name: &str) -> (&str, States) {
    let is_whole_map = name.starts_with("MAP") && [6, 22, 86].contains(&(name.len() - 3));
    for (suffix, states) in [("history", States::History), ("super", States::Super)] {
        if let Some((base, end)) = name.split_at_checked(name.len().saturating_sub(suffix.len()))
            && end.eq_ignore_ascii_case(suffix)
            && !base.is_empty()
            && !is_whole_map
        {
            let unhyphenated =
                base.strip_suffix('-').filter(|it| super::names::spelling(it).is_some());
            return (unhyphenated.unwrap_or(base), states);
        }
    }
    (name, States::Two)
}

fn parse_table(name: &str, states: States) -> Result<RuleTable, String> {
    let lower: String = name.to_ascii_lowercase().split_whitespace().collect();
    let lower = names::spelling(&lower).unwrap_or(&lower);
    let starts_numbered = |letter| {
        lower
            .strip_prefix(letter)
            .is_some_and(|rest: &str| rest.starts_with(|it: char| it.is_ascii_digit()))
    };
    if name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
        parse_map(&name[3..], states)
    } else if lower.is_empty() {
        Err("it is empty".into())
    } else if starts_numbered('w') && lower[1..].bytes().all(|byte| byte.is_ascii_digit()) {
        numbered::parse_wolfram(&lower[1..])
    } else if starts_numbered('r') && (lower.contains(',') || lower.contains('b'))
        || lower.split(',').filter(|field| field.parse::<u32>().is_ok()).count() == 5
    {
        Err("it is a Larger than Life rule, and only the 3x3 neighbourhood is supported".into())
    } else if lower.matches(['/', '_']).count() == 2 && counts::resembles(&lower.replace('g', ""))
        || starts_numbered('g') && lower.contains('b')
    {
        parse_generations(lower)
    } else if counts::resembles(lower) || starts_numbered('b') && lower.contains('/') {
        counts::parse(lower)
    } else if lower.ends_with("investigator") {
        Err(format!("it is a multistate Investigator rule, {MANY_STATES}"))
    } else {
        Err(format!(
            "it is an unknown name or a multistate rule table, {MANY_STATES}; give one as B3/S23"
        ))
    }
}

/// Reads what follows `MAP`. A slash may be part of the table, or come before a number of states.
fn parse_map(text: &str, states: States) -> Result<RuleTable, String> {
    let order = if states == States::Two { HexOrder::HashLife } else { HexOrder::Reading };
    numbered::parse_map(text, order).or_else(|cause| {
        let split = text.rsplit_once('/').filter(|(_, states)| states.parse::<u16>().is_ok());
        match split.map(|(map, states)| (numbered::parse_map(map, HexOrder::Reading), states)) {
            Some((Ok(table), states)) => expect_two_states(states).map(|()| table),
            _ => Err(cause),
        }
    })
}

/// Reads lower-case text such as `23/3/2`, `b2/s34/c2h` or `g2b3s23`. The number of states is in
/// the field that `c` or `g` marks, or else in the last.
fn parse_generations(text: &str) -> Result<RuleTable, String> {
    let (text, neighbourhood) = text.split_at(text.trim_end_matches(['v', 'h']).len());
    let mut fields: Vec<&str> = text.split(['/', '_']).collect();
    if let Some(at) = fields[0].find('b').filter(|_| text.starts_with('g')) {
        let (states, rest) = fields[0].split_at(at);
        fields.splice(..1, [states, rest]);
    }
    let marked = fields.iter().position(|field| field.starts_with(['c', 'g']));
    let states = fields.remove(marked.unwrap_or(fields.len() - 1));
    expect_two_states(states.strip_prefix(['c', 'g']).unwrap_or(states))?;
    counts::parse(&(fields.join("/") + neighbourhood))
}

/// Refuses a Generations rule unless this, its number of states, is 2.
fn expect_two_states(states: &str) -> Result<(), String> {
    match states.parse::<u32>() {
        Ok(2) => Ok(()),
        Ok(states @ 3..) => {
            Err(format!("it is a Generations rule with {states} states, {MANY_STATES}"))
        }
        _ => Err(format!("it is a Generations rule, {MANY_STATES}")),
    }
}

/// Life, B3/S23, on an unbounded grid.
impl Default for Rule {
    fn default() -> Rule {
        Rule::unbounded(RuleTable::LIFE)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Rule, RuleError> {
        Rule::with_states(text).map(|(rule, _)| rule)
    }
}

impl Rule {
    /// The spelling of Catagolue and lifelib, such as `b3s23`, or the usual one if they have none.
    pub fn catagolue_name(&self) -> String {
        let base = self.without_history().to_string();
        if !base.starts_with('B') || self.grid().is_some() {
            return self.to_string();
        }
        base.to_ascii_lowercase().replace('/', "") + if self.has_history { "History" } else { "" }
    }
}

/// In the first notation that can hold it: B/S, `V`, `H`, with letters, Wolfram or MAP.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(counts::write(&self.table)))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
