//! `--checkpoint-every`: rewriting the output while a run goes on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use quadlife::Pattern;

use super::envelope::Envelope;
use crate::args::output::Destination;
use crate::report::failure::Failure;
use crate::report::terminal;

/// A file to rewrite, and when.
pub struct Checkpoints {
    destination: Destination,
    pub envelope: Option<Arc<Envelope>>,
    interval: Duration,
    /// When the last attempt ended, so that slow saves cannot crowd out the run.
    last: Instant,
    /// Why the last attempt failed. The same warning is not given twice in a row.
    trouble: Option<String>,
}

impl Checkpoints {
    pub fn new(destination: Option<&Destination>, interval: Duration) -> Result<Self, Failure> {
        match destination.filter(|destination| !destination.appends()).cloned() {
            Some(destination) if !destination.format().is_lossless() => {
                Err(Failure::Usage(format!(
                    "--checkpoint-every needs .rle or .mc: a run cannot carry on from the {} format, \
                 which holds no generation",
                    destination.format()
                )))
            }
            Some(destination) => Ok(Self {
                destination,
                envelope: None,
                interval,
                last: Instant::now(),
                trouble: None,
            }),
            None => Err(Failure::Usage(
                "--checkpoint-every needs -o with a file name, and not an open descriptor".into(),
            )),
        }
    }

    pub fn is_due(&self) -> bool {
        self.last.elapsed() >= self.interval
    }

    fn try_to_save(&self, pattern: &Pattern) -> Result<(), Failure> {
        if let Some(envelope) = self.envelope.as_ref().filter(|it| !it.destination.appends()) {
            match envelope.destination.save_here(&envelope.of(pattern)) {
                Ok(_) | Err(Failure::Diverted { .. }) => {}
                Err(failure) => return Err(failure),
            }
        }
        self.destination.save_here(pattern)?;
        self.envelope.iter().for_each(|envelope| envelope.note_saved(pattern));
        Ok(())
    }

    /// Saves, or warns. Remarks about the format are left to the final save.
    pub fn save(&mut self, pattern: &Pattern) {
        let trouble = self.try_to_save(pattern).err().map(|error| error.to_string());
        if let Some(cause) = trouble.as_ref().filter(|_| trouble != self.trouble) {
            terminal::warn(&[format!("checkpoint failed, and the run goes on: {cause}")]);
        }
        self.trouble = trouble;
        self.last = Instant::now();
    }
}
