//! Starting an engine, with nothing in it or with a pattern that is read.

use std::cell::RefCell;
use std::num::NonZeroU64;
use std::path::PathBuf;

use pyo3::prelude::*;
use quadlife::{Engine, Error, Loaded, Loader, Rule, Settings, Warning};

use crate::call;
use crate::errors::{exception, unsupported};
use crate::value::Value;

pub fn rule(text: &str) -> PyResult<Rule> {
    text.parse().map_err(exception)
}

/// lifelib's spelling of a rule.
#[pyfunction]
pub fn rule_name(text: &str) -> PyResult<String> {
    Ok(rule(text)?.catagolue_name())
}

pub fn messages(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}

/// How new engines use the machine, and where they put what they read.
#[pyclass(frozen, module = "quadlife._core")]
pub struct Options {
    pub settings: Settings,
    like_lifelib: bool,
}

impl Options {
    fn loader(&self, chosen: Option<&str>) -> PyResult<Loader> {
        let loader = Loader::new().settings(self.settings.clone()).like_lifelib(self.like_lifelib);
        let loader = if self.like_lifelib { loader.history(false) } else { loader };
        Ok(if let Some(text) = chosen { loader.rule(rule(text)?) } else { loader })
    }

    /// lifelib would keep LifeHistory's states, and count them as cells.
    fn checked(&self, (value, warnings): (Value, Vec<Warning>)) -> PyResult<(Value, Vec<String>)> {
        if self.like_lifelib && warnings.iter().any(|it| matches!(it, Warning::MarksDropped { .. }))
        {
            return Err(unsupported("the pattern is multistate; quadlife.load reads its states"));
        }
        Ok((value, messages(&warnings)))
    }
}

fn unpack(Loaded { universe, warnings, .. }: Loaded) -> (Value, Vec<Warning>) {
    (Value::new(&universe), warnings)
}

#[pymethods]
impl Options {
    #[new]
    fn new(memory: Option<usize>, threads: usize, like_lifelib: bool) -> Options {
        let settings = Settings::new().threads(threads);
        Options { settings: memory.into_iter().fold(settings, Settings::memory_cap), like_lifelib }
    }

    fn empty(&self, py: Python<'_>, rule_text: &str) -> PyResult<Value> {
        let (rule, settings) = (rule(rule_text)?, self.settings.clone());
        call::ask(py, || Value::new(&Engine::with_settings(rule, settings).empty()))
    }

    fn parse(
        &self,
        py: Python<'_>,
        text: &[u8],
        rule: Option<&str>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = self.loader(rule)?;
        self.checked(call::run(py, |_| loader.read(text).map(unpack))?)
    }

    fn load(
        &self,
        py: Python<'_>,
        path: PathBuf,
        rule: Option<&str>,
        number: Option<NonZeroU64>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = number.into_iter().fold(self.loader(rule)?, Loader::pattern);
        self.checked(call::run_long(py, None, |call| {
            let loader = loader.clone().settings(self.settings.clone().control(call.interrupt()));
            call::unshared(|| loader.load_object(&path).map(unpack))
        })?)
    }

    fn load_each(&self, path: PathBuf, rule: Option<&str>) -> PyResult<Patterns> {
        let patterns = self.loader(rule)?.load_each(path).map_err(exception)?;
        Ok(Patterns(RefCell::new(Box::new(patterns))))
    }
}

/// The patterns of a file that have not been read yet.
#[pyclass(frozen, unsendable, module = "quadlife._core")]
pub struct Patterns(RefCell<Box<dyn Iterator<Item = Result<Loaded, Error>>>>);

#[pymethods]
impl Patterns {
    fn read(&self) -> PyResult<Option<(Value, Vec<String>)>> {
        let next = self.0.borrow_mut().next().transpose().map_err(exception)?;
        Ok(next.map(unpack).map(|(value, warnings)| (value, messages(&warnings))))
    }
}
