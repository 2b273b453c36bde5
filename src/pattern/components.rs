//! Streaming a pattern's cells, or its clusters of cells, wherever they lie.

use std::iter;

use either::Either;
use num_bigint::BigInt;

use super::Pattern;
use super::shapes::halves;
use crate::tree::{Builder, Clusters, Run};
use crate::{Error, Rect};

/// Runs are measured in 64 bits, so a larger pattern is taken a part at a time.
const LONGEST_SIDE: u64 = 1 << 62;

/// Listing holds a few whole rows, so a pattern with more cells and columns than this is cut up too.
const WIDEST: u32 = 1 << 16;

/// How many lines are tried in search of an empty strip between two parts, if the cut is needed and
/// if it only saves memory.
const CUTS: u32 = 1000;
const OPTIONAL_CUTS: u32 = 32;

/// How many runs go by between looks at the cancel handle.
const RUNS_PER_LOOK: u32 = 1 << 12;

/// Some cells, measured from a corner.
pub(crate) struct Cluster {
    pub corner: [BigInt; 2],
    /// In reading order. They reach the top and the left side.
    pub runs: Vec<Run>,
}

impl Cluster {
    /// The width and the height.
    pub fn size(&self) -> [i64; 2] {
        let ends = self.runs.iter().map(|run| [run.x + run.length, run.y + 1]);
        ends.fold([0; 2], |[width, height], [x, y]| [width.max(x as i64), height.max(y as i64)])
    }

    fn new(origin: &Rect, mut runs: Vec<Run>) -> Cluster {
        let (left, top) = (runs.iter().map(|run| run.x).min().unwrap_or(0), runs[0].y);
        runs.iter_mut().for_each(|run| (run.x, run.y) = (run.x - left, run.y - top));
        Cluster { corner: [&origin.x + left, &origin.y + top], runs }
    }
}

/// The items of each iterator in turn, up to and including the first error.
pub(crate) fn flatten<T, I: Iterator<Item = Result<T, Error>>>(
    lists: impl Iterator<Item = Result<I, Error>>,
) -> impl Iterator<Item = Result<T, Error>> {
    let items = lists.flat_map(|list| {
        list.map_or_else(|error| Either::Left(iter::once(Err(error))), Either::Right)
    });
    let mut items = Some(items);
    iter::from_fn(move || {
        let item = items.as_mut()?.next();
        items.take_if(|_| matches!(item, Some(Err(_))));
        item
    })
}

impl Pattern {
    /// The groups of cells that touch, even diagonally, in the order of their lowest rows. They are
    /// found lazily, and only those that reach one row are held at a time. A pattern with over 2^16
    /// cells and columns is taken in upright bands.
    ///
    /// ```
    /// let bi_block: quadlife::Pattern = "2ob2o$2ob2o!".parse()?;
    /// let blocks = bi_block.components().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(blocks[1], blocks[0].translate(3, 0)?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// The list ends with [`Error::Cancelled`], [`Error::OutOfMemory`], or [`Error::TooLarge`] if a
    /// pattern over 2^62 cells across has no gap near its middle.
    pub fn components(&self) -> impl Iterator<Item = Result<Pattern, Error>> + use<> {
        let pattern = self.clone();
        flatten(self.clusters(1).map(move |cluster| {
            Ok(iter::once(pattern.with_own_states(pattern.with_cluster(&cluster?)?)))
        }))
    }

    pub(crate) fn with_cluster(
        &self,
        Cluster { corner: [x, y], runs }: &Cluster,
    ) -> Result<Pattern, Error> {
        let build = |store: &mut _, _| {
            let mut builder = Builder::new(store, x, y);
            runs.iter().try_for_each(|run| builder.add_run(run.x, run.y, run.length))?;
            builder.finish()
        };
        Ok(self.with_cells(self.work_with(self, build, |core, cells| core.commit(cells))?))
    }

    /// The groups of cells that are linked by steps of at most `reach` each way.
    pub(crate) fn clusters(
        &self,
        reach: u64,
    ) -> impl Iterator<Item = Result<Cluster, Error>> + use<> {
        flatten(self.parts(reach).map(move |part| {
            let (part, bounds) = part?;
            let mut clusters = Clusters::new(reach, part.query(|store, _| store.charge(0))?);
            let mut runs = Some(part.runs_unless_cancelled(bounds.clone()));
            let mut next = move || loop {
                if let Some(runs) = clusters.next_finished() {
                    return Ok(Some(Cluster::new(&bounds, runs)));
                }
                match runs.as_mut().map(Iterator::next) {
                    Some(Some(run)) => clusters.add(run?)?,
                    Some(None) => {
                        runs = None;
                        clusters.close();
                    }
                    None => return Ok(None),
                }
            };
            Ok(iter::from_fn(move || next().transpose()))
        }))
    }

    /// Every live cell. They are in reading order unless the pattern is very wide or tall.
    pub(crate) fn cells_anywhere(
        &self,
    ) -> impl Iterator<Item = Result<[BigInt; 2], Error>> + use<> {
        flatten(self.parts(0).map(|part| {
            let (part, bounds) = part?;
            Ok(flatten(part.runs_unless_cancelled(bounds.clone()).map(move |run| {
                let Run { x, y, length } = run?;
                let (left, y) = (bounds.x.clone(), &bounds.y + y);
                Ok((x..x + length).map(move |x| Ok([&left + x, y.clone()])))
            })))
        }))
    }

    fn runs_unless_cancelled(
        &self,
        bounds: Rect,
    ) -> impl Iterator<Item = Result<Run, Error>> + use<> {
        let engine = self.engine.clone();
        (0..RUNS_PER_LOOK).cycle().zip(self.runs(bounds)).map(move |(at, run)| {
            if at == 0 {
                engine.check_cancelled()?;
            }
            Ok(run?)
        })
    }

    /// Parts that are small enough to list, with at least `gap` empty lines between any two.
    fn parts(&self, gap: u64) -> impl Iterator<Item = Result<(Pattern, Rect), Error>> + use<> {
        let mut waiting = vec![self.unbounded()];
        let mut next = move || {
            while let Some(part) = waiting.pop() {
                part.engine.check_cancelled()?;
                let Some(bounds) = part.bounding_box() else { continue };
                let Some(first) = part.first_part(&bounds, gap)? else {
                    return Ok(Some((part, bounds)));
                };
                waiting.extend([part.try_difference(&first)?, first]);
            }
            Ok(None)
        };
        iter::from_fn(move || next().transpose())
    }

    /// About half of the cells, if they are better listed in two parts.
    fn first_part(&self, bounds: &Rect, gap: u64) -> Result<Option<Pattern>, Error> {
        if let Some([first, _]) = halves(bounds, LONGEST_SIDE) {
            let cause =
                "a pattern over 2^62 cells across cannot be listed unless it has gaps".into();
            let first = self.start_before_gap(first, bounds.width >= bounds.height, gap, CUTS)?;
            first.ok_or(Error::TooLarge { cause }).map(Some)
        } else if bounds.width > WIDEST.into() && self.population() > WIDEST.into() {
            let left = Rect { width: &bounds.width / 2u8, ..bounds.clone() };
            self.start_before_gap(left, true, gap, OPTIONAL_CUTS)
        } else {
            Ok(None)
        }
    }

    /// The cells in a rectangle, once that has been shortened until `gap` empty lines follow them.
    fn start_before_gap(
        &self,
        mut rect: Rect,
        across: bool,
        gap: u64,
        tries: u32,
    ) -> Result<Option<Pattern>, Error> {
        for _ in 0..tries {
            let with_gap = self.crop(&rect)?;
            *(if across { &mut rect.width } else { &mut rect.height }) -= gap;
            if self.crop(&rect)?.same_cells(&with_gap) {
                return Ok(Some(with_gap));
            }
        }
        Ok(None)
    }
}
