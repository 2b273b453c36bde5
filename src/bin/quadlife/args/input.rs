//! The pattern that a command works on.

use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Error, Loaded, Loader, Pattern, Settings, Universe};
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
    file: PathBuf,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Input {
    /// Loads the pattern and prints its warnings.
    pub fn load(&self) -> Result<Universe, Failure> {
        self.load_for(None)
    }

    /// Loads the pattern for work that is only about its live cells.
    pub fn load_live_cells(&self) -> Result<Universe, Failure> {
        let mut universe = self.load()?;
        universe.keep_history(false);
        Ok(universe)
    }

    /// Loads a pattern that will be saved. If part of the file was left out, it may not be replaced.
    pub fn load_for(&self, destination: Option<&Destination>) -> Result<Universe, Failure> {
        Ok(self.load_with_warnings(destination)?.universe)
    }

    /// Like [`Input::load_for`], but also returns the warnings that it printed.
    pub fn load_with_warnings(&self, destination: Option<&Destination>) -> Result<Loaded, Failure> {
        let loaded = self.engine.load(&self.file, self.settings()?)?;
        terminal::warn(&loaded.warnings);
        if let Some(destination) = destination
            && loaded.warnings.iter().any(|warning| warning.is_partial_load())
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
        let loader = Loader::new()
            .settings(self.engine.settings_beside(beside)?)
            .rule(beside.rule().without_grid());
        let Loaded { universe, warnings, .. } = self.engine.load_with(&loader, object)?;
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

    /// The settings that the pattern is loaded with.
    pub fn settings(&self) -> Result<Settings, Failure> {
        self.engine.settings()
    }
}
