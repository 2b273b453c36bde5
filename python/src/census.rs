//! The library's `Census`.

use std::cmp::Ordering;
use std::path::PathBuf;
use std::ptr;

use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::call::{Progress, run, run_long};
use crate::engine::{Options, Rule};
use crate::errors::exception;
use crate::value::Value;

/// An apgcode, a name, a count and some soups.
type Tally = (String, Option<&'static str>, u64, Vec<u64>);

#[pyclass(frozen, module = "quadlife._core")]
pub struct Census(Mutex<quadlife::Census>);

impl Census {
    /// Locks this and another in a fixed order. Only a census that is both is copied.
    fn with<T>(
        &self,
        other: &Census,
        work: impl FnOnce(&mut quadlife::Census, &quadlife::Census) -> T,
    ) -> T {
        match ptr::from_ref(self).cmp(&ptr::from_ref(other)) {
            Ordering::Less => work(&mut self.0.lock(), &other.0.lock()),
            Ordering::Greater => {
                let other = other.0.lock();
                work(&mut self.0.lock(), &other)
            }
            Ordering::Equal => {
                let other = other.0.lock().clone();
                work(&mut self.0.lock(), &other)
            }
        }
    }
}

#[pymethods]
impl Census {
    #[new]
    fn new(rule: &Rule, symmetry: &str, root: &str) -> PyResult<Census> {
        let census =
            quadlife::Census::new(rule.0.clone(), symmetry.parse().map_err(exception)?, root);
        Ok(Census(census.map_err(exception)?.into()))
    }

    #[staticmethod]
    fn read(py: Python<'_>, haul: &[u8], options: &Options) -> PyResult<Census> {
        run(py, |_| Ok(Census(quadlife::Census::read(haul, &options.settings)?.into())))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, options: &Options) -> PyResult<Census> {
        run(py, |_| Ok(Census(quadlife::Census::load(&path, &options.settings)?.into())))
    }

    fn write(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        run(py, |_| {
            let mut haul = Vec::new();
            self.0.lock().write(&mut haul).map(|()| haul)
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, |_| self.0.lock().save(&path))
    }

    /// The rule, the symmetry and the root.
    fn subject(&self) -> (String, String, String) {
        let census = self.0.lock();
        (census.rule().catagolue_name(), census.symmetry().to_string(), census.root().into())
    }

    fn locate(&self, soup: u64) -> (String, u64) {
        let census = self.0.lock();
        let (root, number) = census.locate(soup);
        (root.into(), number)
    }

    fn add(
        &self,
        py: Python<'_>,
        number: u64,
        patterns: Vec<PyRef<'_, Value>>,
        options: &Options,
    ) -> PyResult<()> {
        let patterns = Vec::from_iter(patterns.iter().map(|it| it.0.clone()));
        run_long(py, None, |call| {
            let settings = options.settings.clone().control(call.control.clone());
            self.0.lock().add_patterns(
                number,
                patterns.iter().cloned().map(Ok),
                &settings,
                |_, _| {},
            )
        })
    }

    fn ranges(&self) -> Vec<(u64, u64)> {
        self.0.lock().ranges().iter().map(|range| (range.start, range.end)).collect()
    }

    fn gaps(&self, first: u64, end: u64) -> Vec<(u64, u64)> {
        self.0.lock().gaps(first..end).iter().map(|gap| (gap.start, gap.end)).collect()
    }

    fn objects(&self) -> u64 {
        self.0.lock().objects()
    }

    fn tallies(&self) -> Vec<Tally> {
        self.0.lock().iter().map(|it| (it.apgcode, it.name, it.count, it.soups)).collect()
    }

    fn equals(&self, other: &Census) -> bool {
        self.with(other, |census, other| census == other)
    }

    fn merge(&self, other: &Census) -> PyResult<()> {
        self.with(other, quadlife::Census::merge).map_err(exception)
    }

    fn search(
        &self,
        py: Python<'_>,
        mut next: u64,
        end: u64,
        options: &Options,
        progress: Progress,
    ) -> PyResult<()> {
        run_long(py, progress, |call| {
            let settings = options.settings.clone().control(call.control.clone());
            let lock = || self.0.lock();
            quadlife::Census::search_shared(lock, next..end, &settings, |_, found| {
                next += found.soups();
                call.report(next.into());
            })
        })
    }
}
