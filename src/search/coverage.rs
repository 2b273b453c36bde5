//! Which soups a census covers.
//!
//! The soups of several roots are numbered as one sequence, in which each root starts after the one before has ended.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Error;

/// A range, with the copies that are made of it while more are added or a report is printed.
pub(super) const RANGE_BYTES: usize = 6 * size_of::<Range<u64>>();

/// A root is a line of a haul, and part of a command.
const LONGEST_ROOT: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Coverage {
    /// In order, each with the number of its soup 0. There is at least one.
    roots: Vec<(String, u64)>,
    /// In order, with gaps between them.
    ranges: Vec<Range<u64>>,
}

pub(super) fn refuse<T>(cause: String) -> Result<T, Error> {
    Err(Error::Setting { cause })
}

impl Coverage {
    /// These soups of one root.
    pub fn of(root: &str, soups: impl IntoIterator<Item = Range<u64>>) -> Result<Coverage, Error> {
        if !(1..=LONGEST_ROOT).contains(&root.len())
            || !root.bytes().all(|it| it.is_ascii_graphic())
        {
            return refuse(format!(
                "a root must be 1 to {LONGEST_ROOT} printable ASCII characters, with no space"
            ));
        }
        let mut all = Vec::from_iter(soups.into_iter().filter(|it| !it.is_empty()));
        all.sort_by_key(|range| range.start);
        let mut ranges = Vec::<Range<u64>>::new();
        for range in all {
            match ranges.last_mut() {
                Some(last) if range.start < last.end => {
                    return refuse(format!(
                        "soups {} to {} would be counted twice",
                        range.start,
                        last.end.min(range.end) - 1
                    ));
                }
                Some(last) if range.start == last.end => last.end = range.end,
                _ => ranges.push(range),
            }
        }
        Ok(Coverage { roots: vec![(root.into(), 0)], ranges })
    }

    /// These soups of any roots. With none, it has the root `otherwise`.
    pub fn of_all<'a>(
        soups: impl Iterator<Item = (&'a str, Range<u64>)>,
        otherwise: &str,
    ) -> Result<Coverage, Error> {
        let mut by_root = BTreeMap::<&str, Vec<Range<u64>>>::new();
        soups
            .filter(|it| !it.1.is_empty())
            .for_each(|(root, range)| by_root.entry(root).or_default().push(range));
        let mut each = by_root.into_iter().map(|(root, ranges)| Coverage::of(root, ranges));
        let mut all = each.next().unwrap_or_else(|| Coverage::of(otherwise, []))?;
        for next in each {
            let Coverage { mut roots, ranges } = next?;
            let [end, length] = [&all.ranges, &ranges].map(|it| it[it.len() - 1].end);
            if end.checked_add(length).is_none_or(|it| it == u64::MAX) {
                return refuse("the numbers of the soups of all the roots would pass 2^64".into());
            }
            all.roots.push((roots.remove(0).0, end + 1));
            all.ranges.extend(ranges.into_iter().map(|it| it.start + end + 1..it.end + end + 1));
        }
        Ok(all)
    }

    /// The soups of both, which must have none in common.
    pub fn and(&self, other: &Coverage) -> Result<Coverage, Error> {
        Coverage::of_all(self.by_root().chain(other.by_root()), self.first_root())
    }

    pub fn first_root(&self) -> &str {
        &self.roots[0].0
    }

    pub fn roots(&self) -> impl ExactSizeIterator<Item = &str> {
        self.roots.iter().map(|it| it.0.as_str())
    }

    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    pub fn by_root(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.ranges.iter().map(|range| {
            let (root, first) = self.locate(range.start);
            (root, first..first + (range.end - range.start))
        })
    }

    /// The root of a soup, and its number there.
    pub fn locate(&self, soup: u64) -> (&str, u64) {
        let (root, first) = &self.roots[self.roots.partition_point(|it| it.1 <= soup) - 1];
        (root, soup - first)
    }

    /// The reverse, if it has that root.
    pub fn number(&self, (root, soup): (&str, u64)) -> Option<u64> {
        self.roots[self.roots.binary_search_by(|it| it.0.as_str().cmp(root)).ok()?]
            .1
            .checked_add(soup)
    }

    /// Whether each soup of the other has the same number here.
    pub fn numbers_alike(&self, other: &Coverage) -> bool {
        self.roots.starts_with(&other.roots)
    }

    pub fn bytes(&self) -> usize {
        RANGE_BYTES * self.ranges.len()
            + self.roots[1..].iter().map(|it| 2 * (RANGE_BYTES + it.0.len())).sum::<usize>()
    }
}
