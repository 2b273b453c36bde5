//! The counts of what some soups leave.

use std::ops::Range;

use ahash::AHashMap;

use super::{Symmetry, codes};
use crate::rule::RuleTable;
use crate::{Error, Rule};

/// How many soups are noted for each code.
const SAMPLES: usize = 10;

/// A root is a line of a haul, and part of a command.
const LONGEST_ROOT: usize = 256;

/// What the soups of one root leave, under one rule and symmetry.
///
/// It depends only on those and on which soups it covers, however the work was divided.
///
/// ```
/// use quadlife::{Census, Rule, Settings, Symmetry};
///
/// let mut census = Census::new(Rule::default(), Symmetry::default(), "k_small")?;
/// census.search(0..300, &Settings::new(), |_, _| {})?;
/// assert_eq!(census.objects(), 7152);
/// assert_eq!(census.tallies()[0].name, Some("block"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    rule: Rule,
    symmetry: Symmetry,
    root: String,
    /// In order, with gaps between them.
    ranges: Vec<Range<u64>>,
    tallies: AHashMap<String, Tally>,
}

/// One kind of object in a [`Census`], or one kind of notable soup.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Catagolue's code for it.
    pub apgcode: String,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// The ten lowest numbers of the soups that have it.
    pub soups: Vec<u64>,
}

fn refuse<T>(cause: String) -> Result<T, Error> {
    Err(Error::Setting { cause })
}

impl Census {
    /// A census of no soups yet.
    ///
    /// # Errors
    /// [`Error::Setting`] if the rule has a bounded grid, or unless the root is 1 to 256 printable
    /// ASCII characters with no space.
    pub fn new(rule: Rule, symmetry: Symmetry, root: &str) -> Result<Census, Error> {
        if rule.grid().is_some() {
            return refuse(format!(
                "soups are searched on an unbounded grid, but the rule is {rule}"
            ));
        } else if !(1..=LONGEST_ROOT).contains(&root.len())
            || !root.bytes().all(|it| it.is_ascii_graphic())
        {
            return refuse(format!(
                "a root must be 1 to {LONGEST_ROOT} printable ASCII characters, with no space"
            ));
        }
        Ok(Census {
            rule,
            symmetry,
            root: root.into(),
            ranges: Vec::new(),
            tallies: AHashMap::new(),
        })
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The shape of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The start of every seed. A soup's number follows it.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The numbers of the soups that it covers, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    /// How many soups it covers.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// The sum of all the counts.
    pub fn objects(&self) -> u64 {
        self.tallies.values().map(|tally| tally.count).sum()
    }

    /// The tally for one code.
    pub fn tally(&self, apgcode: &str) -> Option<&Tally> {
        self.tallies.get(apgcode)
    }

    /// Every tally, the commonest first.
    pub fn tallies(&self) -> Vec<&Tally> {
        let mut tallies: Vec<_> = self.tallies.values().collect();
        tallies.sort_by_key(|&tally| (std::cmp::Reverse(tally.count), &tally.apgcode));
        tallies
    }

    /// Adds a census of other soups.
    ///
    /// # Errors
    /// [`Error::Setting`] if the two differ in rule, symmetry or root, or share a soup. Nothing has
    /// changed then.
    pub fn merge(&mut self, other: &Census) -> Result<(), Error> {
        if self.rule != other.rule {
            return refuse(format!("the rules differ: {} and {}", self.rule, other.rule));
        } else if self.symmetry != other.symmetry {
            return refuse(format!(
                "the symmetries differ: {} and {}",
                self.symmetry, other.symmetry
            ));
        } else if self.root != other.root {
            return refuse(format!("the roots differ: {} and {}", self.root, other.root));
        } else if self.objects().checked_add(other.objects()).is_none() {
            return refuse("the counts would pass 2^64".into());
        }
        self.ranges = self.ranges_with(&other.ranges)?;
        other.tallies.values().for_each(|it| self.add(&it.apgcode, it.count, &it.soups));
        Ok(())
    }

    /// The same rule, symmetry and root, with no soups.
    pub(super) fn blank(&self) -> Census {
        let (rule, root) = (self.rule.clone(), self.root.clone());
        Census { rule, symmetry: self.symmetry, root, ranges: Vec::new(), tallies: AHashMap::new() }
    }

    /// The ranges with some more, which must not overlap them or each other.
    pub(super) fn ranges_with(&self, more: &[Range<u64>]) -> Result<Vec<Range<u64>>, Error> {
        let mut all: Vec<_> =
            self.ranges.iter().chain(more).filter(|it| !it.is_empty()).cloned().collect();
        all.sort_by_key(|range| range.start);
        let mut joined = Vec::<Range<u64>>::new();
        for range in all {
            match joined.last_mut() {
                Some(last) if range.start < last.end => {
                    return refuse(format!(
                        "soups {} to {} would be counted twice",
                        range.start,
                        last.end.min(range.end) - 1
                    ));
                }
                Some(last) if range.start == last.end => last.end = range.end,
                _ => joined.push(range),
            }
        }
        Ok(joined)
    }

    pub(super) fn cover(&mut self, ranges: &[Range<u64>]) -> Result<(), Error> {
        self.ranges_with(ranges).map(|ranges| self.ranges = ranges)
    }

    pub(super) fn add(&mut self, apgcode: &str, count: u64, soups: &[u64]) {
        let tally = match self.tallies.get_mut(apgcode) {
            Some(tally) => tally,
            None => {
                let name = codes::name(apgcode).filter(|_| *self.rule.table() == RuleTable::LIFE);
                let tally = Tally { apgcode: apgcode.into(), name, count: 0, soups: Vec::new() };
                self.tallies.entry(apgcode.into()).or_insert(tally)
            }
        };
        tally.count += count;
        for &soup in soups {
            if tally.soups.get(SAMPLES - 1).is_none_or(|&last| soup < last)
                && let Err(at) = tally.soups.binary_search(&soup)
            {
                tally.soups.insert(at, soup);
                tally.soups.truncate(SAMPLES);
            }
        }
    }
}
