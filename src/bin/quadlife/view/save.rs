//! Where the viewer may save, and what it says of a save.

use std::env;
use std::path::PathBuf;

use quadlife::{Pattern, Saver};

use super::events::Notice;
use crate::args::input::Input;
use crate::args::output::{Destination, Output};
use crate::report::failure::Failure;
use crate::report::numbers::compact;

pub struct Saving<'a> {
    input: &'a Input,
    default: Option<Destination>,
}

impl<'a> Saving<'a> {
    pub fn new(input: &'a Input, output: &Output) -> Result<Self, Failure> {
        let default = output.destination()?;
        if default.as_ref().is_some_and(Destination::is_stdout) {
            let clash = "the viewer and `-o -` both need standard output; give -o a file name";
            return Err(Failure::Usage(clash.into()));
        }
        Ok(Self { input, default })
    }

    /// The destination that `-o` gave.
    pub fn default(&self) -> Option<&Destination> {
        self.default.as_ref()
    }

    /// Checks a name that was typed. It may not be the input: only `-o` is checked against what
    /// loading left out.
    pub fn named(&self, name: &str) -> Result<Destination, Failure> {
        let path = match (name.strip_prefix("~/"), env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(name),
        };
        let saver = Saver::new(&path)?;
        saver.check()?;
        let destination = Destination::File { path, saver };
        self.input.protect_from(&destination).map_err(|_| {
            Failure::Usage(format!(
                "{name} is the input; use another name, or start with -o {name}"
            ))
        })?;
        Ok(destination)
    }
}

pub fn write(destination: &Destination, pattern: &Pattern) -> Result<Notice, Failure> {
    let warnings = destination.save_quietly(pattern)?;
    let mut text = format!("saved generation {}", compact(&pattern.generation()));
    if let Destination::File { path, .. } = destination {
        text += &format!(" to {}", path.display());
    }
    for warning in &warnings {
        text += &format!("; warning: {warning}");
    }
    Ok(Notice { text, is_trouble: !warnings.is_empty() })
}
