//! The cases file: a header, then a pattern, a number of generations and the population
//! expected on each line. The patterns themselves are files in one folder.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use num_bigint::BigUint;

use crate::Result;

const HEADER: &str = "file\tgenerations\tpopulation";

/// A pattern, how far to run it, and the right answer.
pub struct Case {
    pub name: String,
    pub path: PathBuf,
    pub generations: BigUint,
    pub population: BigUint,
}

/// Reads the cases whose names contain `only`. Finding none is an error, and so is one whose
/// file is not in the folder `patterns`.
pub fn read(path: &Path, patterns: &Path, only: &str) -> Result<Vec<Case>> {
    let shown = path.display();
    let text = fs::read_to_string(path).map_err(|error| format!("{shown}: {error}"))?;
    let mut lines = text.lines().zip(1..);
    if lines.next() != Some((HEADER, 1)) {
        return Err(format!("{shown}:1: expected the header {HEADER:?}").into());
    }
    let mut cases = lines
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, number)| {
            Case::parse(line, patterns).map_err(|error| format!("{shown}:{number}: {error}").into())
        })
        .collect::<Result<Vec<_>>>()?;
    cases.retain(|case| case.name.contains(only));
    if cases.is_empty() {
        return Err(format!("{shown}: no case to run").into());
    }
    if let Some(Case { path, .. }) = cases.iter().find(|case| !case.path.is_file()) {
        let hint = "name the folder that holds the patterns with --patterns DIR";
        return Err(format!("{shown}: there is no file {path:?}; {hint}").into());
    }
    Ok(cases)
}

impl Case {
    fn parse(line: &str, patterns: &Path) -> Result<Self> {
        let [name, generations, population] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err("expected three fields with tabs between them".into());
        };
        let path = path::absolute(patterns.join(name))?;
        Ok(Self {
            name: name.to_owned(),
            path,
            generations: generations.parse()?,
            population: population.parse()?,
        })
    }

    pub fn is_rle(&self) -> bool {
        self.name.trim_end_matches(".gz").ends_with(".rle")
    }

    /// The exponent, if the number of generations is a power of two.
    pub fn generations_log2(&self) -> Option<u64> {
        let zeros = self.generations.trailing_zeros();
        zeros.filter(|_| self.generations.count_ones() == 1)
    }

    /// The pattern without compression: the file itself, or a copy streamed into `scratch`.
    pub fn unpacked(&self, scratch: &Path) -> io::Result<PathBuf> {
        let (Some(stem), true) = (self.path.file_stem(), self.name.ends_with(".gz")) else {
            return Ok(self.path.clone());
        };
        let copy = scratch.join(stem);
        let mut packed = MultiGzDecoder::new(File::open(&self.path)?);
        io::copy(&mut packed, &mut File::create(&copy)?)?;
        Ok(copy)
    }
}
