//! Rule strings.

mod grid;

use std::fmt;
use std::str::FromStr;

pub(crate) use grid::{Grid, MAX_SIDE};

/// How cells live and die, and the shape of the grid that they do it on.
///
/// The rule is Life, B3/S23, in any of its spellings. The grid is unbounded, or a plane with a
/// dead edge such as `:P30,20`. Any other rule is refused.
///
/// ```
/// use quadlife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("life:p8".parse::<Rule>()?.to_string(), "B3/S23:P8,8");
/// assert!("WireWorld".parse::<Rule>().is_err());
/// # Ok::<(), quadlife::RuleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rule {
    grid: Option<Grid>,
}

/// A rule string that is malformed or not supported. Its message quotes the rule and says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot run the rule {rule:?}: {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

impl Rule {
    pub(crate) fn life_on(grid: Grid) -> Rule {
        Rule { grid: Some(grid) }
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Rule, RuleError> {
        let refuse = |cause| RuleError { rule: text.trim().chars().take(120).collect(), cause };
        let (name, suffix) =
            text.split_once(':').map_or((text, None), |(name, suffix)| (name, Some(suffix)));
        check_is_life(&name.trim().to_ascii_lowercase()).map_err(refuse)?;
        let grid = suffix.map_or(Ok(None), |suffix| Grid::parse(suffix.trim())).map_err(refuse)?;
        Ok(Rule { grid })
    }
}

fn check_is_life(name: &str) -> Result<(), String> {
    let unsupported = || Err("only Life (B3/S23) is supported".into());
    if ["life", "conway"].contains(&name) {
        return Ok(());
    }
    if name.matches('/').count() > 1 {
        return Err("it is a Generations rule, with more than two states".into());
    }
    // With no letters, survival comes first.
    let (mut births, mut survivals, mut in_births) = (0u16, 0u16, false);
    for symbol in name.chars() {
        match symbol {
            'b' | 's' => in_births = symbol == 'b',
            '/' => in_births = !in_births,
            '0'..='8' => {
                *(if in_births { &mut births } else { &mut survivals }) |=
                    1 << (symbol as u8 - b'0')
            }
            '9' => return Err("9 is not a neighbour count".into()),
            _ => return unsupported(),
        }
    }
    if (births, survivals) == (1 << 3, 1 << 2 | 1 << 3) { Ok(()) } else { unsupported() }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("B3/S23")?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}
