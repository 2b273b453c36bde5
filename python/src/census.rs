//! The library's `Census`.

use std::path::PathBuf;

use parking_lot::Mutex;
use pyo3::prelude::*;
use quadlife::Settings;

use crate::call::{Progress, handle_for_threads, report, run, run_long};
use crate::engine::{Options, rule};
use crate::errors::exception;

/// An apgcode, a name, a count and some soups.
type Tally = (String, Option<&'static str>, u64, Vec<u64>);

#[pyclass(frozen, module = "quadlife._core")]
pub struct Census(Mutex<quadlife::Census>);

impl Census {
    /// The lock is never held for long, so that a search can be looked at while it runs.
    fn copy(&self) -> quadlife::Census {
        self.0.lock().clone()
    }
}

#[pymethods]
impl Census {
    #[new]
    fn new(rule_text: &str, symmetry: &str, root: &str) -> PyResult<Census> {
        let census =
            quadlife::Census::new(rule(rule_text)?, symmetry.parse().map_err(exception)?, root);
        Ok(Census(census.map_err(exception)?.into()))
    }

    #[staticmethod]
    fn read(py: Python<'_>, haul: &[u8]) -> PyResult<Census> {
        run(py, || Ok(Census(quadlife::Census::read(haul, &Settings::new())?.into())))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Census> {
        run(py, || Ok(Census(quadlife::Census::load(&path, &Settings::new())?.into())))
    }

    fn write(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        run(py, || {
            let mut haul = Vec::new();
            self.copy().write(&mut haul).map(|()| haul)
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, || self.copy().save(&path))
    }

    /// The rule, the symmetry and the root.
    fn subject(&self) -> (String, String, String) {
        let census = self.0.lock();
        (census.rule().catagolue_name(), census.symmetry().to_string(), census.root().into())
    }

    fn ranges(&self) -> Vec<(u64, u64)> {
        self.0.lock().ranges().iter().map(|range| (range.start, range.end)).collect()
    }

    fn tallies(&self) -> Vec<Tally> {
        let tally =
            |it: &quadlife::Tally| (it.apgcode.clone(), it.name, it.count, it.soups.clone());
        self.0.lock().tallies().into_iter().map(tally).collect()
    }

    fn merge(&self, other: &Census) -> PyResult<()> {
        let other = other.copy();
        self.0.lock().merge(&other).map_err(exception)
    }

    fn search(
        &self,
        py: Python<'_>,
        mut next: u64,
        end: u64,
        options: &Options,
        progress: Progress,
    ) -> PyResult<()> {
        run_long(py, progress, || {
            let (settings, mut merged) =
                (options.settings.clone().cancel_with(handle_for_threads()), Ok(()));
            let searched = self.copy().search(next..end, &settings, |_, found| {
                if merged.is_ok() {
                    merged = self.0.lock().merge(found);
                }
                next += found.soups();
                report(&next.into());
            });
            merged.and(searched)
        })
    }
}
