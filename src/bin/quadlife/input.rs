//! The options that say how a pattern is loaded and which engine settings it gets.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Kernel, Loader, Rule, Settings, Universe};

use crate::failure::Failure;
use crate::terminal;

/// One pattern file, and how to load it.
#[derive(Args)]
pub struct Input {
    /// The pattern: RLE or macrocell, plain or gzipped; `-` is standard input
    file: PathBuf,

    #[command(flatten)]
    engine: Engine,
}

impl Input {
    /// Loads the pattern and prints its warnings.
    pub fn load(&self) -> Result<Universe, Failure> {
        self.engine.load(&self.file)
    }
}

/// The options that apply to every pattern a command loads.
#[derive(Args)]
struct Engine {
    /// Use this rule instead of the file's
    #[arg(long, display_order = 100)]
    rule: Option<Rule>,

    /// Instruction set: avx512, avx2 or portable [default: the fastest this CPU has]
    #[arg(long, env = "QUADLIFE_KERNEL", hide_env_values = true, display_order = 101)]
    kernel: Option<Kernel>,
}

impl Engine {
    fn load(&self, file: &Path) -> Result<Universe, Failure> {
        let mut loader = Loader::new().settings(self.settings()?);
        if let Some(rule) = &self.rule {
            loader = loader.rule(rule.clone());
        }
        let loaded = if is_standard_stream(file) {
            loader.read(io::stdin().lock()).map_err(Failure::Stdin)?
        } else {
            loader.load(file)?
        };
        terminal::warn(&loaded.warnings);
        Ok(loaded.universe)
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::new();
        if let Some(kernel) = self.kernel {
            settings = settings
                .kernel(kernel)
                .map_err(|error| Failure::Usage(format!("--kernel: {error}")))?;
        }
        Ok(settings)
    }
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}
