//! The sections of a rule file, each of which opens with a line such as `@TABLE`.

use std::hash::{Hash, Hasher};

use super::lines::{Fault, on_line};
use super::{table, tree};
use crate::rule::Allowance;
use crate::rule::colours::{self, Colour};
use crate::rule::lookup::Lookup;

/// Two are equal if they have the same name and definition.
pub(crate) struct RuleFile {
    pub name: String,
    pub states: usize,
    pub lookup: Lookup,
    pub colours: Vec<Colour>,
    /// What a saved pattern must carry along, unless the rule will be found without that.
    pub text: Option<String>,
}

impl RuleFile {
    /// The most text that a rule may have.
    pub const MOST_BYTES: usize = 32 << 20;

    /// What each byte of its text takes while it is read, in its copies.
    const TEXT_FACTOR: usize = 4;

    /// Preparing it may take this part of the memory cap.
    pub const PART_OF_CAP: usize = 2;

    /// The least text that is refused under a cap. There is no need to read more.
    pub fn too_much_text(cap: usize) -> usize {
        RuleFile::MOST_BYTES.min(cap / RuleFile::PART_OF_CAP / RuleFile::TEXT_FACTOR) + 1
    }

    /// The memory that it keeps.
    pub fn bytes(&self) -> usize {
        self.lookup.bytes() + self.text.as_ref().map_or(0, String::len)
    }

    /// The name in a line such as `@RULE WireWorld`.
    pub fn name_in(line: &str) -> Option<&str> {
        line.strip_prefix("@RULE")
            .filter(|it| it.starts_with(char::is_whitespace))?
            .split_whitespace()
            .next()
    }

    /// Reads a rule, whose text may also be a bare table or tree, as in the files of old versions of Golly.
    pub fn parse(name: &str, text: &str, allowance: &mut Allowance) -> Result<RuleFile, Fault> {
        allowance.take(text.len() * RuleFile::TEXT_FACTOR).map_err(on_line(1))?;
        // The words of a line are listed.
        let longest = text.split(['\n', '\r']).map(str::len).max().unwrap_or(0);
        allowance.take(longest * size_of::<&str>()).map_err(on_line(1))?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // A file that carries this text cannot hold every kind of space.
        let text = text.replace(|it: char| it.is_whitespace() && !matches!(it, '\n' | '\t'), " ");
        let lines = || (1..).zip(text.lines().map(str::trim));
        let opening = |names: &[&str]| {
            lines().find(|(_, line)| {
                line.split_whitespace().next().is_some_and(|it| names.contains(&it))
            })
        };
        let below =
            |start: u64| lines().skip(start as usize).take_while(|it| !it.1.starts_with('@'));
        let is_bare = !lines().any(|it| it.1.starts_with('@'));
        let (start, heading) = match opening(&["@TABLE", "@TREE"]) {
            Some(line) => line,
            None if !is_bare => {
                return Err(on_line(1)("the rule has no @TABLE and no @TREE".into()));
            }
            None if lines().any(|it| it.1.starts_with("num_nodes")) => (0, "@TREE"),
            None => (0, "@TABLE"),
        };
        let uncommented =
            below(start).map(|(at, it)| (at, it.split('#').next().unwrap_or(it).trim()));
        let content = uncommented.filter(|it| !it.1.is_empty());
        let (states, lookup) = match heading.starts_with("@TREE") {
            true => tree::parse(content, start.max(1), allowance)?,
            false => table::parse(content, start.max(1), allowance)?,
        };
        let mut colours = colours::default(states);
        if let Some((start, _)) = opening(&["@COLORS"]) {
            below(start).for_each(|(_, line)| set_colours(&mut colours, line));
        }
        let head = match lines().find(|it| !it.1.is_empty()).and_then(|it| RuleFile::name_in(it.1))
        {
            Some(own) if own == name => String::new(),
            _ if is_bare => format!("@RULE {name}\n{heading}\n"),
            _ => format!("@RULE {name}\n"),
        };
        let text = Some(format!("{head}{}\n", text.trim()));
        Ok(RuleFile { name: name.into(), states, lookup, colours, text })
    }
}

/// Obeys a line with a state and its colour, or with the two ends of a gradient.
fn set_colours(colours: &mut [Colour], line: &str) {
    let numbers =
        line.split([' ', '\t', ',']).filter(|it| !it.is_empty()).map_while(|it| it.parse().ok());
    match numbers.take(6).collect::<Vec<u8>>()[..] {
        [a, b, c, d, e, f] => colours::blend(&mut colours[1..], [a, b, c], [d, e, f]),
        [state, red, green, blue, ..] if usize::from(state) < colours.len() => {
            colours[usize::from(state)] = [red, green, blue];
        }
        _ => {}
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &RuleFile) -> bool {
        (&self.name, self.states, &self.lookup) == (&other.name, other.states, &other.lookup)
    }
}

impl Eq for RuleFile {}

impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
