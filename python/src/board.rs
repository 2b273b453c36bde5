//! The library's `GameOfLife`.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;
use quadlife::GameOfLife;

use crate::call::{run, should_stop};
use crate::errors::{cancelled, exception};

/// A board cannot be cancelled, so it advances in parts that take about this long.
const PART: Duration = Duration::from_millis(20);

#[pyclass(frozen, module = "quadlife._core")]
pub struct Board(Mutex<GameOfLife>);

impl Board {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        act: impl Fn(&mut GameOfLife) -> T + Sync,
    ) -> PyResult<T> {
        run(py, || Ok(act(&mut self.0.lock())))
    }
}

#[pymethods]
impl Board {
    #[new]
    fn new(rows: usize, columns: usize) -> PyResult<Board> {
        Ok(Board(GameOfLife::try_with_size(rows, columns).map_err(exception)?.into()))
    }

    fn set(&self, py: Python<'_>, row: usize, column: usize, alive: bool) -> PyResult<bool> {
        self.with(py, |it| if alive { it.set_alive(row, column) } else { it.set_dead(row, column) })
    }

    fn is_alive(&self, py: Python<'_>, row: usize, column: usize) -> PyResult<bool> {
        self.with(py, |it| it.is_alive(row, column))
    }

    fn population(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |it| it.population())
    }

    fn generation(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |it| it.generation())
    }

    fn live_cells(&self, py: Python<'_>) -> PyResult<Vec<(usize, usize)>> {
        self.with(py, |it| it.live_cells().collect())
    }

    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, GameOfLife::clear)
    }

    fn advance(&self, py: Python<'_>, mut generations: u64) -> PyResult<()> {
        let mut part = 1u64;
        run(py, || {
            while generations > 0 {
                if should_stop() {
                    return Err(cancelled());
                }
                let (started, amount) = (Instant::now(), part.min(generations));
                self.0.lock().advance(amount);
                generations -= amount;
                part = if started.elapsed() < PART {
                    part.saturating_mul(2)
                } else {
                    part.div_ceil(2)
                };
            }
            Ok(())
        })
    }
}
