//! Every way a command can fail, with its message and exit code.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use quadlife::Error;

use super::terminal;
use crate::process::memory_cap::Cap;

const FILE_TROUBLE: u8 = 1;
const WRONG_USAGE: u8 = 2;
/// The codes of diff(1) and grep(1).
const NOT_SAME: u8 = 1;
const NO_VERDICT: u8 = 2;
pub const OUT_OF_TIME: u8 = 3;
pub const OUT_OF_MEMORY: u8 = 4;
const FALSE_PERIOD: u8 = 5;
const NOT_MET: u8 = 6;
/// 128 + SIGPIPE, which is what a shell reports for other tools.
const CLOSED_PIPE: u8 = 141;

/// Why a command did not do all that it was asked.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The command line did not parse.
    #[error(transparent)]
    Arguments(clap::Error),
    /// The command line parsed, but asks for something impossible.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Library(#[from] Error),
    /// Loading failed, and the library had no file to name.
    #[error("standard input: {0}")]
    Stdin(#[source] Error),
    /// A file that is not a pattern could not be opened.
    #[error("{}: cannot read: {source}", path.display())]
    Open { path: PathBuf, source: io::Error },
    /// The argument names no file, and is not a usable apgcode or RLE text either.
    #[error("there is no such file, and {0}")]
    Apgcode(String),
    /// The cap was reached while loading.
    #[error("{file}: {}", cap.complaint(what))]
    DoesNotFit { file: String, what: &'static str, cap: Cap },
    /// The work ended early, with its results printed and saved.
    #[error("stopped at {place}: {cause}")]
    Stopped { place: String, cause: String, code: u8 },
    #[error("the pattern is not back after {0} generations")]
    FalsePeriod(String),
    /// `--until` reached its bound, with the results printed and saved.
    #[error("the condition was not met by generation {generation}")]
    NotMet { generation: String },
    #[error("cannot print the result: {0}")]
    Print(#[source] io::Error),
    /// The result did not fit the format asked for, and was kept in another.
    #[error("{cause}; wrote macrocell to {place} instead")]
    Diverted { cause: Error, place: String },
    /// The result could not be written where it was asked for, and was kept elsewhere.
    #[error("{cause}; the result is in {} instead", place.display())]
    Rescued { cause: Error, place: PathBuf },
    /// Another process has written the output file, and the result may have been kept elsewhere.
    #[error("{} has changed meanwhile, and is left as it is{}", path.display(), kept_in(place))]
    Changed { path: PathBuf, place: Option<PathBuf> },
    /// `diff` has printed its verdict, and it is not "same".
    #[error("the patterns differ")]
    NotSame,
    #[error("there is no copy")]
    NoCopy,
    /// Any trouble in `diff` or `find`, where exit code 1 has another meaning.
    #[error(transparent)]
    NoVerdict(Box<Failure>),
}

fn kept_in(place: &Option<PathBuf>) -> String {
    place.iter().map(|it| format!("; the result is in {} instead", it.display())).collect()
}

impl Failure {
    /// Tells the user, unless they merely stopped reading, and returns the exit code.
    pub fn report(&self) -> ExitCode {
        match self {
            Self::Arguments(error) => error.to_string().lines().for_each(terminal::note),
            Self::NotSame | Self::NoCopy => {}
            _ if self.is_closed_pipe() => {}
            Self::Stopped { .. } | Self::FalsePeriod(_) | Self::NotMet { .. } => {
                terminal::note(&self.to_string())
            }
            _ => terminal::note(&format!("error: {self}")),
        }
        ExitCode::from(self.exit_code())
    }

    /// The first failure of two jobs. If both failed, the user is told of the second now.
    pub fn first_of(first: Result<(), Self>, second: Result<(), Self>) -> Result<(), Self> {
        if let (Err(_), Err(second)) = (&first, &second) {
            second.report();
        }
        first.and(second)
    }

    fn exit_code(&self) -> u8 {
        match self {
            _ if self.is_closed_pipe() => CLOSED_PIPE,
            Self::NotSame | Self::NoCopy => NOT_SAME,
            Self::NoVerdict(_) => NO_VERDICT,
            Self::Arguments(_) | Self::Usage(_) => WRONG_USAGE,
            Self::FalsePeriod(_) => FALSE_PERIOD,
            Self::NotMet { .. } => NOT_MET,
            Self::Stopped { code, .. } => *code,
            Self::DoesNotFit { .. } => OUT_OF_MEMORY,
            Self::Library(_)
            | Self::Stdin(_)
            | Self::Open { .. }
            | Self::Apgcode(_)
            | Self::Print(_)
            | Self::Diverted { .. }
            | Self::Changed { .. }
            | Self::Rescued { .. } => FILE_TROUBLE,
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        match self {
            Self::Print(source) | Self::Library(Error::Write { source, .. }) => {
                source.kind() == io::ErrorKind::BrokenPipe
            }
            _ => false,
        }
    }
}
