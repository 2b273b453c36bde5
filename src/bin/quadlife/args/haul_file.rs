//! The file that `search -o` names, which must never lose what it holds.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use quadlife::{Census, Error, OutputFile};

use super::engine::EngineOptions;
use super::rescue::{rescue, save_elsewhere};
use crate::report::failure::Failure;
use crate::report::terminal;

pub struct HaulFile<'a> {
    path: &'a Path,
    /// As it was before the work, or after our last save.
    seen: Option<Stamp>,
}

/// A file's length, and when it was written.
type Stamp = (u64, Option<SystemTime>);

impl<'a> HaulFile<'a> {
    /// Checks that it can be written.
    pub fn new(path: &'a Path) -> Result<Self, Failure> {
        OutputFile::new(path).check()?;
        Ok(HaulFile { path, seen: stamp(path) })
    }

    /// The haul that is there. Any other contents that saving would replace are an error.
    pub fn load(&self, engine: &EngineOptions) -> Result<Option<Census>, Failure> {
        let settings = engine.settings()?;
        self.seen.map(|_| Census::load(self.path, &settings)).transpose().map_err(|error| {
            if !matches!(error, Error::OutOfMemory { .. }) {
                terminal::note("-o adds to a whole haul, and replaces no other file");
            }
            engine.explain(error, self.path)
        })
    }

    /// The path, if a later search can add to what has been saved there.
    pub fn resumable(&self) -> Option<&Path> {
        self.seen.map(|_| self.path)
    }

    /// Saves, unless something else has written the file meanwhile.
    pub fn replace(&mut self, census: &Census) -> Result<(), Failure> {
        if stamp(self.path).is_some_and(|now| Some(now) != self.seen) {
            return Err(Failure::Changed { path: self.path.into(), place: None });
        }
        census.save(self.path)?;
        self.seen = stamp(self.path);
        Ok(())
    }
}

/// After a failure to save, keeps the census in a new file.
pub fn rescue_census(failure: Failure, census: &Census) -> Failure {
    let save = |path: &Path| census.save(path);
    match failure {
        Failure::Changed { path, .. } => {
            Failure::Changed { path, place: save_elsewhere("txt", save) }
        }
        other => rescue(other, "txt", save),
    }
}

/// `None` if writing there loses nothing: it is missing or empty, or a device or a descriptor.
fn stamp(path: &Path) -> Option<Stamp> {
    let found = fs::metadata(path).ok()?;
    (found.is_file() && found.len() > 0 && OutputFile::new(path).descriptor().is_none())
        .then(|| (found.len(), found.modified().ok()))
}
