//! The options that say how patterns are loaded, and which engine settings they get.

use std::path::{Path, PathBuf};
use std::{env, io};

use clap::{Args, value_parser};
use quadlife::{Error, Kernel, Loaded, Loader, Method, Rule, Settings, Universe};

use super::paths::{is_standard_stream, name_of};
use super::units;
use crate::process::memory_cap::Cap;
use crate::report::failure::Failure;

/// The options that apply to every pattern a command loads.
#[derive(Args)]
pub struct EngineOptions {
    /// Use this rule instead of the file's: a rule string, a name, or the path of a rule file
    #[arg(long, display_order = 100)]
    rule: Option<String>,

    /// Look for rule files in DIR too, as in the folders of QUADLIFE_RULES
    #[arg(long, value_name = "DIR", display_order = 100)]
    rules: Vec<PathBuf>,

    /// Keep LifeHistory's states, starting a history if the pattern has none
    #[arg(long, display_order = 100)]
    history: bool,

    /// Keep the whole process within SIZE, such as 512M or 8G [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", display_order = 101, allow_hyphen_values = true)]
    #[arg(value_parser = memory_cap)]
    memory: Option<Cap>,

    /// Use at most N threads; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", display_order = 102, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Instruction set: avx512, avx2, neon or portable [default: the fastest this CPU has]
    #[arg(long, env = kernel_variable(), hide_env_values = true, hide_short_help = true, display_order = 103)]
    kernel: Option<Kernel>,

    /// Force a way of stepping, for comparisons: auto, hash, boxes, streams or tiles; the result is the same
    #[arg(long, display_order = 104, hide_short_help = true, default_value_t)]
    method: Method,
}

impl EngineOptions {
    pub fn has_rule(&self) -> bool {
        self.rule.is_some()
    }

    /// The rule of `--rule`. Its text may be in this pattern's file, or beside that.
    pub fn rule(&self, file: Option<&Path>) -> Result<Option<Rule>, Failure> {
        let file = file.filter(|it| it.is_file());
        let beside = file.and_then(Path::parent).map(|it| Path::new(".").join(it));
        let places =
            file.map(PathBuf::from).into_iter().chain(beside).chain(self.rules.iter().cloned());
        let loader = places.fold(Loader::new().settings(self.settings()?), Loader::rules);
        let Some(text) = &self.rule else { return Ok(None) };
        loader.find_rule(text).map(Some).map_err(|error| match error {
            Error::Rule(_) => Failure::Usage(format!("--rule: {error}")),
            Error::OutOfMemory { .. } => self.explain(error, Path::new(text)),
            _ => error.into(),
        })
    }

    /// A loader with `--rule`, `--rules` and `--history`, for this file.
    pub fn loader(&self, settings: Settings, file: &Path) -> Result<Loader, Failure> {
        let loader =
            self.rule(Some(file))?.into_iter().fold(self.plain_loader(settings), Loader::rule);
        Ok(if self.history { loader.history(true) } else { loader })
    }

    /// A loader with `--rules` alone.
    pub fn plain_loader(&self, settings: Settings) -> Loader {
        self.rules.iter().fold(Loader::new().settings(settings), Loader::rules)
    }

    pub fn load(&self, file: &Path, settings: Settings) -> Result<Loaded, Failure> {
        self.load_with(&self.loader(settings, file)?, file)
    }

    pub fn load_with(&self, loader: &Loader, file: &Path) -> Result<Loaded, Failure> {
        let loaded = if is_standard_stream(file) {
            loader.read(io::stdin().lock())
        } else {
            match loader.load_object(file) {
                Err(Error::Parse { path: None, cause, .. }) => return Err(Failure::Apgcode(cause)),
                outcome => outcome,
            }
        };
        let loaded = loaded.map_err(|error| self.explain(error, file))?;
        if self.history {
            expect_history("--history", loaded.universe.rule())?;
        }
        Ok(loaded)
    }

    /// Each pattern of a file in turn.
    pub fn load_each(
        &self,
        loader: &Loader,
        file: &Path,
    ) -> Result<Box<dyn Iterator<Item = Result<Loaded, Error>>>, Failure> {
        Ok(if is_standard_stream(file) {
            Box::new(loader.read_each(io::stdin().lock()))
        } else if file.exists() && !file.is_dir() {
            Box::new(loader.load_each(file.to_owned())?)
        } else {
            Box::new([Ok(self.load_with(loader, file)?)].into_iter())
        })
    }

    pub fn explain(&self, error: Error, file: &Path) -> Failure {
        match error {
            Error::OutOfMemory { what, .. } => {
                Failure::DoesNotFit { file: name_of(file), what, cap: self.cap() }
            }
            _ if is_standard_stream(file) => Failure::Stdin(error),
            _ => error.into(),
        }
    }

    pub fn cap(&self) -> Cap {
        self.memory.unwrap_or_else(|| Cap::of(&Universe::new()))
    }

    /// The settings for a universe that shares the process's cap with one that is only read.
    pub fn settings_beside(&self, other: &Universe) -> Result<Settings, Failure> {
        self.settings_beside_all(&[other])
    }

    pub fn settings_beside_all(&self, others: &[&Universe]) -> Result<Settings, Failure> {
        let held: usize = others.iter().map(|other| other.stats().memory_bytes).sum();
        // Copying from the other takes working space too.
        self.settings_without(held + held / 4)
    }

    /// The settings for what is left of the cap when this many bytes are taken.
    pub fn settings_without(&self, bytes: usize) -> Result<Settings, Failure> {
        Ok(self.settings()?.memory_cap(self.cap().for_universe().saturating_sub(bytes)))
    }

    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut settings =
            Settings::new().method(self.method).threads(self.threads.map_or(0, usize::from));
        if let Some(cap) = self.memory {
            settings = settings.memory_cap(cap.for_universe());
        }
        if let Some(kernel) = self.kernel {
            settings = settings
                .kernel(kernel)
                .map_err(|error| Failure::Usage(format!("--kernel: {error}")))?;
        }
        Ok(settings)
    }
}

/// Refuses an option that needs a trail, under a rule that can have none.
pub fn expect_history(option: &str, rule: &Rule) -> Result<(), Failure> {
    let cause =
        || format!("{option} needs a rule with two states, and {rule} has {}", rule.states());
    if rule.with_history().has_history() { Ok(()) } else { Err(Failure::Usage(cause())) }
}

fn memory_cap(text: &str) -> Result<Cap, String> {
    let cap = |text: &str| Cap::new(units::size(text)?);
    cap(text).map_err(|cause| {
        // A small number with no unit was not meant as bytes.
        let is_bare = text.parse::<f64>().is_ok_and(|number| number < 1e6);
        let with_units = ["M", "G"].map(|unit| format!("{text}{unit}"));
        match with_units.iter().find(|size| is_bare && cap(size).is_ok()) {
            Some(size) => format!("{cause}, and a bare number is bytes; did you mean {size}?"),
            None => cause,
        }
    })
}

/// The variable that stands in for `--kernel`. An empty one counts as unset.
fn kernel_variable() -> Option<&'static str> {
    Some("QUADLIFE_KERNEL").filter(|name| env::var_os(name).is_none_or(|value| !value.is_empty()))
}
