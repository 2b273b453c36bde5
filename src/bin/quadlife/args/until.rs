//! `--until`.

use std::path::PathBuf;

use quadlife::{Condition, Error, Universe};

use super::input::Input;
use crate::report::failure::Failure;

#[derive(Clone)]
pub enum Until {
    Condition(Condition),
    /// The object may be a file, which is read under the pattern's rule.
    Appears(PathBuf),
}

impl Until {
    pub fn parse(text: &str) -> Result<Until, Error> {
        match text
            .split_once('=')
            .filter(|(name, object)| name.trim() == "appears" && !object.is_empty())
        {
            Some((_, object)) => Ok(Until::Appears(object.trim().into())),
            None => text.parse().map(Until::Condition),
        }
    }

    pub fn condition(&self, input: &Input, pattern: &Universe) -> Result<Condition, Failure> {
        match self {
            Until::Condition(condition) => Ok(condition.clone()),
            Until::Appears(object) => {
                let object = input.load_object(object, pattern)?.without_history();
                // This refuses what cannot be looked for, before there is anything to save.
                pattern.engine().empty().find(&object)?;
                Ok(Condition::Appears(object))
            }
        }
    }
}
