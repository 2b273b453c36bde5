//! The pattern that a command works on.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Error, Loaded, Loader, Pattern, Rule, Universe, Warning};
use same_file::Handle;

use super::engine::EngineOptions;
use super::output::Destination;
use super::paths::{is_standard_stream, name_of};
use crate::report::failure::Failure;
use crate::report::terminal;

/// One pattern file, and how to load it.
#[derive(Args)]
pub struct Input {
    /// The pattern: a file in any format, a name such as glider, an apgcode or RLE text; `-` is
    /// standard input
    pub file: PathBuf,
    /// Read the Nth pattern of a file that has several, from 1
    #[arg(long, value_name = "N", display_order = 99)]
    pattern: Option<NonZeroU64>,

    #[command(flatten)]
    pub engine: EngineOptions,
}

impl Input {
    /// Loads the pattern and prints its warnings.
    pub fn load(&self) -> Result<Universe, Failure> {
        self.load_for(None)
    }

    /// Loads the pattern for work that is about its live cells. Its trail and marks are dropped, unless they are
    /// to be counted for `json`. It also returns the whole rule.
    pub fn load_live_cells(&self, json: bool) -> Result<(Universe, Rule), Failure> {
        self.live_cells_of(self.engine.load_with(&self.loader()?, &self.file)?, json)
    }

    /// Likewise for each pattern of the file in turn, for JSON.
    pub fn each_live_cells(
        &self,
    ) -> Result<impl Iterator<Item = Result<(Universe, Rule), Failure>>, Failure> {
        let patterns = self.engine.load_each(&self.loader()?, &self.file)?;
        Ok(patterns.map(|it| self.live_cells_of(it.map_err(|error| self.explain(error))?, true)))
    }

    fn live_cells_of(&self, loaded: Loaded, json: bool) -> Result<(Universe, Rule), Failure> {
        let Loaded { mut universe, mut warnings, .. } = loaded;
        let rule = universe.rule().clone();
        if !json {
            *universe = universe.without_inert_states().map_err(|error| self.explain(error))?;
        }
        warnings.retain(|it| !is_about_marks(it));
        terminal::warn(&warnings);
        Ok((universe, rule))
    }

    fn loader(&self) -> Result<Loader, Failure> {
        let loader = self.engine.loader(self.engine.settings()?, &self.file)?;
        Ok(self.pattern.into_iter().fold(loader, Loader::pattern))
    }

    /// Loads a pattern that will be saved. If part of the file was left out, it may not be replaced.
    pub fn load_for(&self, destination: Option<&Destination>) -> Result<Universe, Failure> {
        Ok(self.load_with_warnings(destination)?.universe)
    }

    /// Like [`Input::load_for`], but also returns the warnings that it printed.
    pub fn load_with_warnings(&self, destination: Option<&Destination>) -> Result<Loaded, Failure> {
        let loaded = self.engine.load_with(&self.loader()?, &self.file)?;
        terminal::warn(&loaded.warnings);
        if let Some(destination) = destination
            && (self.pattern.is_some() || destination.would_lose(&loaded.warnings))
        {
            self.protect_from(destination)?;
        }
        Ok(loaded)
    }

    /// Loads an object to look for in the pattern or put in it, under its rule but with no grid.
    pub fn load_object(&self, object: &Path, beside: &Universe) -> Result<Pattern, Failure> {
        if is_standard_stream(object) && is_standard_stream(&self.file) {
            return Err(Failure::Usage("only one pattern can be standard input".into()));
        }
        let loader = self
            .engine
            .plain_loader(self.engine.settings_beside(beside)?)
            .rule(beside.rule().without_grid())
            .history(true);
        let Loaded { mut universe, warnings, file_rule, .. } =
            self.engine.load_with(&loader, object)?;
        let is_chosen_plain = self.engine.has_rule() && !beside.rule().has_history();
        universe.keep_history(file_rule.is_some_and(|it| it.has_history()) && !is_chosen_plain);
        terminal::warn(&Vec::from_iter(
            warnings.iter().map(|it| format!("{}: {it}", name_of(object))),
        ));
        Ok(universe.into())
    }

    /// Refuses a destination that is the pattern's own file, for a result that lacks part of it.
    pub fn protect_from(&self, destination: &Destination) -> Result<(), Failure> {
        match destination.paths().iter().find(|path| self.is_at(path)) {
            Some(path) => Err(Failure::Usage(format!(
                "{} is the input, and overwriting it would destroy what was left out; \
                 save under another name",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// The failure for an error in working on the loaded pattern.
    pub fn explain(&self, error: Error) -> Failure {
        self.engine.explain(error, &self.file)
    }

    /// Whether `path` leads to the pattern's file, by any name or link.
    pub fn is_at(&self, path: &Path) -> bool {
        // Opening a named pipe would wait for a writer.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let input =
            if is_standard_stream(&self.file) { Handle::stdin().ok() } else { open(&self.file) };
        input.is_some() && input == open(path)
    }

    /// The last part of the pattern's path, or the first line of the text that stood in for a
    /// path. Standard input has no name.
    pub fn file_name(&self) -> Option<String> {
        if is_standard_stream(&self.file) {
            None
        } else if self.file.exists() {
            Some(self.file.file_name()?.to_string_lossy().into_owned())
        } else {
            self.file.to_str()?.lines().next().map(String::from)
        }
    }
}

/// Whether a warning does not matter if only the live cells are looked at.
pub fn is_about_marks(warning: &Warning) -> bool {
    matches!(warning, Warning::MarksDropped { .. } | Warning::MarksOutsideGrid { .. })
}
