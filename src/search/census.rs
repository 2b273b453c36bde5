//! The counts of what some soups leave.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::Symmetry;
use super::coverage::{Coverage, refuse};
use super::tallies::{self, Row, Tallies};
use crate::objects::name_of;
use crate::{Error, Rule, Settings};

/// What a census leaves of its cap for a search to work in, unless that is over half. Reading and
/// merging leave it too, so that any haul can be read and added to under the cap that it was made in.
pub(super) const WORKING_BYTES: usize = 8704 << 10;

/// What the soups of one root leave, under one rule and symmetry.
///
/// It depends only on those and on which soups it covers, however the work was divided and
/// whatever the memory cap.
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
#[derive(Clone)]
pub struct Census {
    rule: Rule,
    symmetry: Symmetry,
    pub(super) coverage: Coverage,
    tallies: Tallies,
    cap: usize,
    /// By id, the tallies that have been borrowed since the last change.
    lent: OnceLock<Box<[OnceLock<Box<Tally>>]>>,
}

/// One kind of object in a [`Census`], or one kind of notable soup.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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

/// The most that a census may take under a cap.
pub(super) fn room(cap: usize) -> usize {
    (cap - WORKING_BYTES.min(cap / 2)).min(tallies::MOST_BYTES)
}

impl Census {
    /// A census of no soups yet, with the default memory cap.
    ///
    /// # Errors
    /// [`Error::Setting`] if the rule has a bounded grid, or unless the root is 1 to 256 printable
    /// ASCII characters with no space.
    pub fn new(rule: Rule, symmetry: Symmetry, root: &str) -> Result<Census, Error> {
        rule.expect_two_states("a search of soups")?;
        if rule.grid().is_some() {
            return refuse(format!(
                "soups are searched on an unbounded grid, but the rule is {rule}"
            ));
        }
        Ok(Census {
            rule: rule.base(),
            symmetry,
            coverage: Coverage::of(root, [])?,
            tallies: Tallies::default(),
            cap: Settings::new().options.cap(),
            lent: OnceLock::new(),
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

    /// The start of every seed. A soup's number follows it. After a merge of several roots, it is the first.
    pub fn root(&self) -> &str {
        self.coverage.first_root()
    }

    /// Each root, in order. Only a merge gives more than one.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = &str> {
        self.coverage.roots()
    }

    /// The root of a soup, and the number that follows that in its seed. The soups of several roots are numbered
    /// as one sequence, and otherwise the number is the same.
    pub fn locate(&self, soup: u64) -> (&str, u64) {
        self.coverage.locate(soup)
    }

    /// The numbers of the soups that it covers, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        self.coverage.ranges()
    }

    /// The runs of these soups that it does not cover, in order.
    ///
    /// ```
    /// # use quadlife::{Census, Settings};
    /// # let mut census = Census::new(Default::default(), Default::default(), "k_small")?;
    /// census.search(10..20, &Settings::new(), |_, _| {})?;
    /// assert_eq!(census.gaps(0..30), [0..10, 20..30]);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn gaps(&self, soups: Range<u64>) -> Vec<Range<u64>> {
        let later = &self.ranges()[self.ranges().partition_point(|it| it.end <= soups.start)..];
        let covered = later.iter().take_while(|it| it.start < soups.end);
        let starts = [soups.start].into_iter().chain(covered.clone().map(|it| it.end));
        let ends = covered.map(|it| it.start).chain([soups.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    /// How many soups it covers.
    pub fn soups(&self) -> u64 {
        self.ranges().iter().map(|range| range.end - range.start).sum()
    }

    /// The sum of all the counts.
    pub fn objects(&self) -> u64 {
        self.tallies.sum() as u64
    }

    /// How many there are of one code.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.tallies.id(apgcode).map_or(0, |id| self.tallies.row(id).count)
    }

    /// The tally for one code.
    pub fn tally(&self, apgcode: &str) -> Option<&Tally> {
        self.tallies.id(apgcode).map(|id| self.lend(id))
    }

    /// Every tally, the commonest first. The list takes two or three times the memory of the census
    /// until that next changes, and is not counted against the cap.
    pub fn tallies(&self) -> Vec<&Tally> {
        self.tallies.commonest_first().map(|id| self.lend(id)).collect()
    }

    /// Like [`Census::tallies`], but makes one at a time, and so keeps within the cap.
    pub fn iter(&self) -> impl Iterator<Item = Tally> {
        self.tallies.commonest_first().map(|id| self.unpack(id))
    }

    fn unpack(&self, id: usize) -> Tally {
        let Row { code, count, soups } = self.tallies.row(id);
        let name = name_of(code, self.rule.table());
        Tally { apgcode: code.into(), name, count, soups: soups.into() }
    }

    fn lend(&self, id: usize) -> &Tally {
        let lent = self.lent.get_or_init(|| vec![OnceLock::new(); self.tallies.len()].into());
        lent[id].get_or_init(|| self.unpack(id).into())
    }

    /// The memory that it takes, with what it needs to be saved or listed by [`Census::iter`].
    pub fn memory_bytes(&self) -> usize {
        self.tallies.bytes() + self.coverage.bytes()
    }

    /// Sets the cap that [`Census::merge`] keeps to. Reading and searching set it from their settings.
    pub fn set_memory_cap(&mut self, bytes: usize) {
        self.cap = bytes;
    }

    /// Adds a census of other soups, of the same root or another.
    ///
    /// # Errors
    /// [`Error::Setting`] if the two differ in rule or symmetry, or share a soup.
    /// [`Error::OutOfMemory`] if this one's [cap](Census::set_memory_cap) has no room for the sum
    /// beside the other. Nothing has changed then.
    pub fn merge(&mut self, other: &Census) -> Result<(), Error> {
        if self.rule != other.rule {
            return refuse(format!("the rules differ: {} and {}", self.rule, other.rule));
        } else if self.symmetry != other.symmetry {
            return refuse(format!(
                "the symmetries differ: {} and {}",
                self.symmetry, other.symmetry
            ));
        } else if self.objects().checked_add(other.objects()).is_none() {
            return refuse("the counts would pass 2^64".into());
        }
        let coverage = self.coverage.and(&other.coverage)?;
        let bytes = self.tallies.bytes_with(&other.tallies) + coverage.bytes();
        if bytes > room(self.cap).min(self.cap.saturating_sub(other.memory_bytes())) {
            return Err(Error::OutOfMemory { what: "census" });
        }
        let number = |old: &Coverage, soup| coverage.number(old.locate(soup)).unwrap_or(soup);
        if !coverage.numbers_alike(&self.coverage) {
            self.lent.take();
            self.tallies.renumber(|soup| number(&self.coverage, soup));
        }
        let mut soups = Vec::new();
        for row in other.tallies.rows() {
            soups.clear();
            soups.extend(row.soups.iter().map(|&soup| number(&other.coverage, soup)));
            self.add(row.code, row.count, &soups);
        }
        self.coverage = coverage;
        Ok(())
    }

    /// The same rule, symmetry, root and cap, with no soups.
    pub fn blank(&self) -> Census {
        self.with(
            Coverage::of(self.root(), []).expect("a root that was accepted"),
            Tallies::default(),
        )
    }

    /// The same rule, symmetry and cap, with other contents.
    pub(super) fn with(&self, coverage: Coverage, tallies: Tallies) -> Census {
        Census { rule: self.rule.clone(), coverage, tallies, lent: OnceLock::new(), ..*self }
    }

    /// What it would cover with these soups too. It must have one root, and none of them yet.
    pub(super) fn coverage_with(&self, soups: Range<u64>) -> Result<Coverage, Error> {
        if self.roots().len() > 1 {
            return refuse("it has several roots, so it can only be merged".into());
        }
        Coverage::of(self.root(), self.ranges().iter().cloned().chain([soups]))
    }

    pub(super) fn add(&mut self, apgcode: &str, count: u64, soups: &[u64]) {
        self.lent.take();
        self.tallies.add(apgcode, count, soups);
    }
}

impl PartialEq for Census {
    fn eq(&self, other: &Census) -> bool {
        (&self.rule, self.symmetry, &self.coverage, &self.tallies)
            == (&other.rule, other.symmetry, &other.coverage, &other.tallies)
    }
}

impl Eq for Census {}

impl fmt::Debug for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Census")
            .field("rule", &self.rule)
            .field("symmetry", &self.symmetry)
            .field("roots", &Vec::from_iter(self.roots()))
            .field("ranges", &self.ranges())
            .field("tallies", &self.tallies)
            .finish_non_exhaustive()
    }
}
