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
        let Loaded { universe, warnings, .. } = self.engine.load(&self.file, self.settings()?)?;
        terminal::warn(&warnings);
        if let Some(destination) = destination
            && warnings.iter().any(|warning| warning.is_partial_load())
        {
            self.protect_from(destination)?;
        }
        Ok(universe)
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

    /// The last part of the pattern's path, unless it comes from standard input.
    pub fn file_name(&self) -> Option<String> {
        let name = self.file.file_name().filter(|_| !is_standard_stream(&self.file))?;
        Some(name.to_string_lossy().into_owned())
    }

    /// The settings that the pattern is loaded with.
    pub fn settings(&self) -> Result<Settings, Failure> {
        self.engine.settings()
    }
}

/// The options that apply to every pattern a command loads.
#[derive(Args)]
pub struct Engine {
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
    pub fn load(&self, file: &Path, settings: Settings) -> Result<Loaded, Failure> {
        let mut loader = Loader::new().settings(settings);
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

    pub fn explain(&self, error: Error, file: &Path) -> Failure {
        match error {
            Error::OutOfMemory { .. } => {
                Failure::DoesNotFit { file: name_of(file), cap: self.cap() }
            }
            _ if is_standard_stream(file) => Failure::Stdin(error),
            _ => error.into(),
        }
    }

    fn cap(&self) -> Cap {
        self.memory.unwrap_or_else(|| Cap::of(&Universe::new()))
    }

    /// The settings for a universe that shares the process's cap with one that is only read.
    pub fn settings_beside(&self, other: &Universe) -> Result<Settings, Failure> {
        let held = other.stats().memory_bytes;
        // Copying from the other takes working space too.
        let left = self.cap().for_universe().saturating_sub(held + held / 4);
        Ok(self.settings()?.memory_cap(left))
    }

    pub fn settings(&self) -> Result<Settings, Failure> {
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

/// What messages call a pattern's source.
pub fn name_of(file: &Path) -> String {
    if is_standard_stream(file) { "standard input".into() } else { file.display().to_string() }
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}
