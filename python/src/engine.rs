//! Starting an engine, with nothing in it or with a pattern that is read.

use std::cell::RefCell;
use std::num::NonZeroU64;
use std::path::PathBuf;

use pyo3::prelude::*;
use quadlife::{Engine, Error, Loaded, Loader, Settings, Warning};

use crate::call;
use crate::errors::exception;
use crate::value::Value;

/// The library's `Rule`. Two rule files with one name are equal only if they define the same rule.
#[pyclass(frozen, eq, hash, module = "quadlife._core")]
#[derive(PartialEq, Hash)]
pub struct Rule(pub quadlife::Rule);

#[pymethods]
impl Rule {
    /// lifelib's spelling.
    fn __str__(&self) -> String {
        self.0.catagolue_name()
    }

    fn states(&self) -> usize {
        self.0.states()
    }

    fn without_grid(&self) -> Rule {
        Rule(self.0.without_grid())
    }

    fn without_history(&self) -> Rule {
        Rule(self.0.without_history())
    }
}

pub fn messages(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}

/// How new engines use the machine, and where they put what they read.
#[pyclass(frozen, module = "quadlife._core")]
pub struct Options {
    pub settings: Settings,
    like_lifelib: bool,
    rule_folders: Vec<PathBuf>,
}

impl Options {
    fn loader(&self, chosen: Option<&Rule>) -> Loader {
        let loader = Loader::new().settings(self.settings.clone()).like_lifelib(self.like_lifelib);

        let loader = self.rule_folders.iter().fold(loader, Loader::rules);
        chosen.map(|it| it.0.clone()).into_iter().fold(loader, Loader::rule)
    }
}

fn unpack(Loaded { universe, warnings, .. }: Loaded) -> (Value, Vec<String>) {
    (Value::new(&universe), messages(&warnings))
}

#[pymethods]
impl Options {
    #[new]
    fn new(
        memory: Option<usize>,
        threads: usize,
        like_lifelib: bool,
        rule_folders: Vec<PathBuf>,
    ) -> Options {
        let settings =
            memory.into_iter().fold(Settings::new().threads(threads), Settings::memory_cap);
        Options { settings, like_lifelib, rule_folders }
    }

    /// The rule for a spelling, a name or the path of a rule file.
    fn rule(&self, text: &str) -> PyResult<Rule> {
        self.loader(None).find_rule(text).map(Rule).map_err(exception)
    }

    fn empty(&self, py: Python<'_>, rule: &Rule) -> PyResult<Value> {
        let (rule, settings) = (rule.0.clone(), self.settings.clone());
        call::ask(py, || Value::new(&Engine::with_settings(rule, settings).empty()))
    }

    fn parse(
        &self,
        py: Python<'_>,
        text: &[u8],
        rule: Option<&Rule>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = self.loader(rule);
        call::run(py, |_| loader.read(text).map(unpack))
    }

    fn load(
        &self,
        py: Python<'_>,
        path: PathBuf,
        rule: Option<&Rule>,
        number: Option<NonZeroU64>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = number.into_iter().fold(self.loader(rule), Loader::pattern);
        call::run_long(py, None, |call| {
            let loader = loader.clone().settings(self.settings.clone().control(call.interrupt()));
            call::unshared(|| loader.load_object(&path).map(unpack))
        })
    }

    /// Builds a parts list, which may name files in `folder` and in those of `include`.
    fn compose(
        &self,
        py: Python<'_>,
        list: &[u8],
        folder: PathBuf,
        include: Vec<PathBuf>,
        rule: Option<&Rule>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = include.into_iter().fold(self.loader(rule), Loader::include);
        call::run_long(py, None, |call| {
            let loader = loader.clone().settings(self.settings.clone().control(call.interrupt()));
            let (universe, made) = call::unshared(|| loader.compose(list, &folder, |_| ()))?;
            Ok((Value::new(&universe), made.warnings))
        })
    }

    fn load_each(&self, path: PathBuf, rule: Option<&Rule>) -> PyResult<Patterns> {
        let patterns = self.loader(rule).load_each(path).map_err(exception)?;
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
        Ok(next.map(unpack))
    }
}
