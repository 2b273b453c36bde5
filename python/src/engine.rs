//! Starting an engine, with nothing in it or with a pattern that is read.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use pyo3::prelude::*;
use quadlife::{CancelHandle, Engine, Error, Loaded, Loader, Rule, Settings, Warning};

use crate::call;
use crate::errors::{cancelled, exception, unsupported};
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
    let message = |warning: &Warning| match warning {
        // The library's own message points to an option that the package does not have.
        Warning::MarksDropped { .. } => "only the live cells were kept, and not the marks".into(),
        _ => warning.to_string(),
    };
    warnings.iter().map(message).collect()
}

/// How new engines use the machine, and where they put what they read.
#[pyclass(frozen, module = "quadlife._core")]
pub struct Options {
    pub settings: Settings,
    like_lifelib: bool,
}

/// A stream that fails after Ctrl-C.
struct Interruptible(File, CancelHandle);

impl Read for Interruptible {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.1.is_cancelled() { Err(io::Error::other(cancelled())) } else { self.0.read(bytes) }
    }
}

impl Options {
    fn loader(&self, chosen: Option<&str>) -> PyResult<Loader> {
        let loader = Loader::new()
            .settings(call::watched(self.settings.clone()))
            .like_lifelib(self.like_lifelib);
        Ok(if let Some(text) = chosen { loader.rule(rule(text)?) } else { loader })
    }

    /// lifelib would keep LifeHistory's states, and count them as cells.
    fn checked(&self, (value, warnings): (Value, Vec<Warning>)) -> PyResult<(Value, Vec<String>)> {
        if self.like_lifelib && warnings.iter().any(|it| matches!(it, Warning::MarksDropped { .. }))
        {
            return Err(unsupported(
                "the pattern is multistate; quadlife.load reads just its live cells",
            ));
        }
        Ok((value, messages(&warnings)))
    }
}

fn unpack(Loaded { universe, warnings, .. }: Loaded) -> (Value, Vec<Warning>) {
    (Value(universe.into()), warnings)
}

#[pymethods]
impl Options {
    #[new]
    fn new(memory: Option<usize>, threads: usize, like_lifelib: bool) -> Options {
        let settings = Settings::new().threads(threads);
        Options { settings: memory.into_iter().fold(settings, Settings::memory_cap), like_lifelib }
    }

    fn empty(&self, py: Python<'_>, rule_text: &str) -> PyResult<Value> {
        let (rule, settings) = (rule(rule_text)?, call::watched(self.settings.clone()));
        call::run(py, || Ok(Value(Engine::with_settings(rule.clone(), settings.clone()).empty())))
    }

    fn parse(
        &self,
        py: Python<'_>,
        text: &[u8],
        rule: Option<&str>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = self.loader(rule)?;
        self.checked(call::run(py, || loader.read(text).map(unpack))?)
    }

    fn load(
        &self,
        py: Python<'_>,
        path: PathBuf,
        rule: Option<&str>,
    ) -> PyResult<(Value, Vec<String>)> {
        let loader = self.loader(rule)?;
        let read = || {
            let Some(file) = File::open(&path).ok().filter(|_| !path.is_dir()) else {
                return loader.load_object(&path).map(unpack);
            };
            loader.read(Interruptible(file, call::interrupt())).map(unpack).map_err(|mut error| {
                if let Error::Read { path: named, .. } | Error::Parse { path: named, .. } =
                    &mut error
                {
                    *named = Some(path.clone());
                }
                error
            })
        };
        self.checked(call::run_long(py, None, || call::unshared(read))?)
    }
}
