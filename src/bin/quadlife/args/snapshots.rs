//! `--snapshots`: a file for each report of a run.

use std::path::{Path, PathBuf};

use quadlife::{BigUint, Pattern};

use super::input::Input;
use super::output::Destination;
use crate::report::failure::Failure;
use crate::report::terminal;

const GENERATION: &str = "{gen}";

/// Saves under names that differ in their generation.
pub struct Snapshots<'a> {
    template: &'a str,
    input: &'a Input,
    has_saved: bool,
}

impl<'a> Snapshots<'a> {
    /// Checks the template, and that its folder can be written.
    pub fn new(template: &'a str, input: &'a Input) -> Result<Self, Failure> {
        let holds_generation = |part: &Path| part.to_string_lossy().contains(GENERATION);
        let path = Path::new(template);
        if !holds_generation(path) || path.parent().is_some_and(holds_generation) {
            return Err(Failure::Usage(format!(
                "--snapshots needs {GENERATION} in the name of the file and not of its folder, \
                 as in 'a-{GENERATION}.mc.gz'"
            )));
        }
        let snapshots = Self { template, input, has_saved: false };
        Destination::by_extension("--snapshots", &snapshots.path(&BigUint::ZERO))?;
        Ok(snapshots)
    }

    /// Checks that the name for the last generation is not too long.
    pub fn check_name(&self, goal: &BigUint) -> Result<(), Failure> {
        Destination::by_extension("--snapshots", &self.path(goal)).map(drop)
    }

    /// Remarks about the format are made only once.
    pub fn save(&mut self, pattern: &Pattern) -> Result<(), Failure> {
        let path = self.path(&pattern.generation());
        let is_first = !std::mem::replace(&mut self.has_saved, true);
        // A run that carries on from a snapshot leaves it as it is.
        if is_first && self.input.is_at(&path) {
            return Ok(());
        }
        let warnings = Destination::new(&path, None)?.save_here(pattern)?;
        if is_first {
            terminal::warn(&warnings);
        }
        Ok(())
    }

    fn path(&self, generation: &BigUint) -> PathBuf {
        self.template.replace(GENERATION, &generation.to_string()).into()
    }
}

/// Warns if `-o` was given what looks like a template.
pub fn warn_of_template(output: &Path) {
    let name = output.to_string_lossy();
    if name.contains("%d") || name.contains(GENERATION) {
        terminal::warn(&[format!(
            "-o writes one file, named {name}; for a file at each report, use --snapshots '{}'",
            name.replace("%d", GENERATION)
        )]);
    }
}
