//! Groups runs of cells into clusters as they go by in reading order. Only the clusters that reach
//! the last few rows are held.

use std::collections::VecDeque;

use super::Run;
use crate::store::{CapacityError, Charge};

/// What a run takes, in vectors that may be half empty, with its place in a row and its cluster.
const RUN_BYTES: usize = 2 * (size_of::<Run>() + size_of::<Linked>() + size_of::<Cluster>());

/// A run of a recent row, and the cluster that it was first put in.
struct Linked {
    columns: std::ops::Range<u64>,
    cluster: usize,
}

#[derive(Default)]
struct Cluster {
    runs: Vec<Run>,
    /// The larger cluster that has taken its runs.
    merged_into: Option<usize>,
    /// How many recent runs and merged clusters lead to it.
    users: usize,
}

pub(crate) struct Clusters {
    /// Cells are linked if they are at most this far apart each way.
    reach: u64,
    /// The y of each recent row, its runs, and how many of those the present row has passed.
    rows: VecDeque<(u64, Vec<Linked>, usize)>,
    clusters: Vec<Cluster>,
    free: Vec<usize>,
    finished: VecDeque<Vec<Run>>,
    /// The runs held now, and the most that the charge covers.
    held: usize,
    charged: usize,
    charge: Charge,
}

impl Clusters {
    pub fn new(reach: u64, charge: Charge) -> Clusters {
        let (rows, finished) = Default::default();
        Clusters {
            reach,
            rows,
            clusters: Vec::new(),
            free: Vec::new(),
            finished,
            held: 0,
            charged: 0,
            charge,
        }
    }

    pub fn add(&mut self, run: Run) -> Result<(), CapacityError> {
        self.held += 1;
        if self.held > self.charged {
            self.charge.grow(RUN_BYTES)?;
            self.charged += 1;
        }
        if self.rows.back().is_none_or(|row| row.0 != run.y) {
            self.close_rows_before(run.y.saturating_sub(self.reach));
            self.rows.iter_mut().for_each(|row| row.2 = 0);
            self.rows.push_back((run.y, Vec::new(), 0));
        }
        let (near, mut ours) =
            (run.x.saturating_sub(self.reach)..run.x + run.length + self.reach, None);
        for row in 0..self.rows.len() {
            let (_, runs, passed) = &mut self.rows[row];
            *passed += runs[*passed..].iter().take_while(|it| it.columns.end <= near.start).count();
            let mut at = *passed;
            while let Some(linked) =
                self.rows[row].1.get(at).filter(|it| it.columns.start < near.end)
            {
                let theirs = self.root(linked.cluster);
                ours = Some(ours.map_or(theirs, |ours| self.merge(ours, theirs)));
                at += 1;
            }
        }
        let cluster = ours.or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.clusters.push(Cluster::default());
            self.clusters.len() - 1
        });
        self.clusters[cluster].runs.push(run);
        self.clusters[cluster].users += 1;
        let row = &mut self.rows.back_mut().expect("the present row").1;
        row.push(Linked { columns: run.x..run.x + run.length, cluster });
        Ok(())
    }

    /// Call after the last run.
    pub fn close(&mut self) {
        self.close_rows_before(u64::MAX);
    }

    /// A cluster that no later run can join, with its runs in reading order.
    pub fn next_finished(&mut self) -> Option<Vec<Run>> {
        let mut runs = self.finished.pop_front()?;
        self.held -= runs.len();
        runs.sort_unstable_by_key(|run| (run.y, run.x));
        Some(runs)
    }

    fn root(&self, mut cluster: usize) -> usize {
        while let Some(larger) = self.clusters[cluster].merged_into {
            cluster = larger;
        }
        cluster
    }

    /// The smaller goes into the larger, so that no chain is long.
    fn merge(&mut self, a: usize, b: usize) -> usize {
        let Ok([first, second]) = self.clusters.get_disjoint_mut([a, b]) else { return a };
        let (kept, larger, smaller) = if first.runs.len() >= second.runs.len() {
            (a, first, second)
        } else {
            (b, second, first)
        };
        larger.runs.extend(std::mem::take(&mut smaller.runs));
        larger.users += 1;
        smaller.merged_into = Some(kept);
        kept
    }

    fn close_rows_before(&mut self, y: u64) {
        while self.rows.front().is_some_and(|row| row.0 < y) {
            for linked in self.rows.pop_front().expect("a row").1 {
                let mut next = Some(linked.cluster);
                while let Some(at) = next.take() {
                    self.clusters[at].users -= 1;
                    if self.clusters[at].users == 0 {
                        let Cluster { runs, merged_into, .. } =
                            std::mem::take(&mut self.clusters[at]);
                        self.finished.extend(merged_into.is_none().then_some(runs));
                        self.free.push(at);
                        next = merged_into;
                    }
                }
            }
        }
    }
}
