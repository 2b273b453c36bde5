//! The options that say how a pattern is loaded and which engine settings it gets.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use quadlife::{Error, Kernel, Loaded, Loader, Rule, Settings, Universe};
use same_file::Handle;

use crate::failure::Failure;
use crate::memory::Cap;
use crate::output::Destination;
use crate::terminal;

/// One pattern file, and how to load it.
#[derive(Args)]
pub struct Input {
    /// The pattern: a file in any format, plain or gzipped, or an apgcode; `-` is standard input
    file: PathBuf,

    #[command(flatten)]
    engine: Engine,
}

impl Input {
    /// Loads the pattern and prints its warnings.
    pub fn load(&self) -> Result<Universe, Failure> {
        self.load_for(None)
    }

    /// Loads a pattern that will be saved. If part of the file was left out, it may not be replaced.
    pub fn load_for(&self, destination: Option<&Destination>) -> Result<Universe, Failure> {
        let Loaded { universe, warnings, .. } = self.engine.load(&self.file)?;
        terminal::warn(&warnings);
        let mut paths = destination.into_iter().flat_map(Destination::paths);
        if warnings.iter().any(|warning| warning.is_partial_load())
            && let Some(path) = paths.find(|path| self.is_at(path))
        {
            return Err(Failure::Usage(format!(
                "{} is the input, and overwriting it would destroy what was left out; \
                 save under another name",
                path.display()
            )));
        }
        Ok(universe)
    }

    /// Whether `path` leads to the pattern's file, by any name or link.
    fn is_at(&self, path: &Path) -> bool {
        // Opening a named pipe would wait for a writer.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let input =
            if is_standard_stream(&self.file) { Handle::stdin().ok() } else { open(&self.file) };
        input.is_some() && input == open(path)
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
    fn load(&self, file: &Path) -> Result<Loaded, Failure> {
        let mut loader = Loader::new().settings(self.settings()?);
        if let Some(rule) = &self.rule {
            loader = loader.rule(rule.clone());
        }
        let loaded = if is_standard_stream(file) {
            loader.read(io::stdin().lock())
        } else if let Some(code) = as_apgcode(file) {
            match loader.read(code.as_bytes()) {
                Err(Error::Parse { cause, .. }) => return Err(Failure::Apgcode(cause)),
                outcome => outcome,
            }
        } else {
            loader.load(file)
        };
        loaded.map_err(|error| self.explain(error, file))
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

/// The argument as text, if it has the shape of an apgcode and no file has that name.
fn as_apgcode(file: &Path) -> Option<&str> {
    const NUMBERED: [&str; 4] = ["xs", "xp", "xq", "yl"];
    const PLAIN: [&str; 5] = ["zz", "ov", "methuselah", "messless", "megasized"];
    let text = file.to_str()?;
    let prefix = text.split_once('_')?.0.to_ascii_lowercase();
    let letters = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    let known = if letters == prefix { &PLAIN[..] } else { &NUMBERED[..] };
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (known.contains(&letters) && is_word && file.symlink_metadata().is_err()).then_some(text)
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}
