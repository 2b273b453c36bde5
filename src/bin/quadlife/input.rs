//! The options that say how a pattern is loaded and which engine settings it gets.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use quadlife::{Error, Kernel, Loader, Rule, Settings, Universe};

use crate::failure::Failure;
use crate::memory::Cap;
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

    /// The settings that the pattern is loaded with.
    pub fn settings(&self) -> Result<Settings, Failure> {
        self.engine.settings()
    }
}

/// The options that apply to every pattern a command loads.
#[derive(Args)]
struct Engine {
    /// Use this rule instead of the file's
    #[arg(long, display_order = 100)]
    rule: Option<Rule>,

    /// Keep the whole process within SIZE, such as 512M or 8G [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", display_order = 101, allow_hyphen_values = true)]
    memory: Option<Cap>,

    /// Use at most N threads; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", display_order = 102, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Instruction set: avx512, avx2 or portable [default: the fastest this CPU has]
    #[arg(long, env = "QUADLIFE_KERNEL", hide_env_values = true, display_order = 103)]
    kernel: Option<Kernel>,
}

impl Engine {
    fn load(&self, file: &Path) -> Result<Universe, Failure> {
        let mut loader = Loader::new().settings(self.settings()?);
        if let Some(rule) = &self.rule {
            loader = loader.rule(rule.clone());
        }
        let loaded = if is_standard_stream(file) {
            loader.read(io::stdin().lock())
        } else {
            loader.load(file)
        };
        let loaded = loaded.map_err(|error| self.explain(error, file))?;
        terminal::warn(&loaded.warnings);
        Ok(loaded.universe)
    }

    fn explain(&self, error: Error, file: &Path) -> Failure {
        let piped = is_standard_stream(file);
        match error {
            Error::OutOfMemory { .. } => Failure::DoesNotFit {
                file: if piped { "standard input".into() } else { file.display().to_string() },
                cap: self.memory.unwrap_or_else(|| Cap::of(&Universe::new())),
            },
            _ if piped => Failure::Stdin(error),
            _ => error.into(),
        }
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::new().threads(self.threads.map_or(0, usize::from));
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

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}
