//! `quadlife soup`: write the soup for one seed.

use std::path::Path;

use clap::Args;
use quadlife::{Engine, Metadata, Rule, Symmetry};

use crate::args::output::{Destination, Output};
use crate::report::failure::Failure;

const EXAMPLES: &str = "\
A search's seeds are its root followed by a soup's number.

Examples:
  quadlife soup k_test0                              Print it as RLE
  quadlife soup k_test0 --symmetry D8_1 | quadlife view -";

/// Write the soup that a search, or Catagolue, has for a seed
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Soup {
    /// Any text
    seed: String,

    /// The shape of the soup, such as C1, D2_+1 or 8x32
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Symmetry,

    /// Give the soup this rule
    #[arg(long, default_value_t)]
    rule: Rule,

    #[command(flatten)]
    output: Output,
}

impl Soup {
    pub fn execute(&self) -> Result<(), Failure> {
        if self.rule.grid_size() != (None, None) {
            return Err(Failure::Usage(
                "a soup is on an unbounded grid; give --rule with no grid".into(),
            ));
        }
        let destination = Destination::new(
            self.output.output.as_deref().unwrap_or(Path::new("-")),
            self.output.format,
        )?;
        let mut metadata = Metadata::default();
        metadata.name = Some(format!("Soup {} in {}", self.seed, self.symmetry));
        destination.save(
            &Engine::new(self.rule.clone()).soup(&self.seed, self.symmetry).with_metadata(metadata),
        )
    }
}
