//! Whatever a person gives as a pattern: a file, or else a name, an apgcode or RLE text.
//!
//! A file always wins, though a folder does not. Other text is read only if it plainly has one of those shapes, so that a
//! mistyped path is reported as a missing file.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use crate::format::Reading;
use crate::objects::{NAMES, OTHER_NAMES};
use crate::rule::is_name;
use crate::{Error, Loader};

macro_rules! embed {
    ($($stem:literal),* $(,)?) => {
        &[$(($stem, include_str!(concat!("../../patterns/", $stem, ".rle")))),*]
    };
}

/// The stem and the text of each file in `patterns/`.
const CLASSICS: &[(&str, &str)] = embed![
    "acorn",
    "blinker",
    "block",
    "block-layer",
    "copperhead",
    "diehard",
    "glider",
    "gosper-gun",
    "lwss",
    "max",
    "pentadecathlon",
    "pulsar",
    "r-pentomino",
    "rabbits",
    "simkin-gun",
    "switch-engine",
];

/// Other names, and what each stands for.
const ALIASES: &[(&str, &str)] = &[
    ("mwss", "middleweight spaceship"),
    ("hwss", "heavyweight spaceship"),
    ("eater", "eater 1"),
    ("fishhook", "eater 1"),
    ("pi", "pi-heptomino"),
    ("lumps of muck", "stairstep hexomino"),
    ("lom", "stairstep hexomino"),
    ("pd", "pentadecathlon"),
    ("figure 8", "figure eight"),
    ("galaxy", "Kok's galaxy"),
    ("octagon 2", "octagon II"),
];

impl Loader {
    /// What [`Loader::load_object`] finds, with a relative path starting from `folder`.
    pub(crate) fn load_object_in(&self, folder: &Path, object: &Path) -> Result<Reading, Error> {
        let path = &folder.join(object);
        let is_no_file = path.symlink_metadata().is_err() || path.is_dir();
        let Some(text) = object.to_str().filter(|_| is_no_file) else {
            return self.load_pattern(path);
        };
        self.read_object(text)
            .unwrap_or_else(|| self.load_pattern(path).map_err(|error| suggest_name(error, path)))
    }

    /// The same for text that is no file, if it is a name, an apgcode or RLE.
    pub(super) fn read_object(&self, text: &str) -> Option<Result<Reading, Error>> {
        let read = |text: &str| self.read_pattern(&mut text.as_bytes(), None);
        if let Some(file) = named(text) {
            Some(read(&file))
        } else if is_apgcode(text) {
            Some(read(text))
        } else {
            is_rle(text).then(|| {
                read(text).map_err(|mut error| {
                    if let Error::Parse { cause, .. } = &mut error {
                        *cause = format!("the text cannot be read as RLE: {cause}");
                    }
                    error
                })
            })
        }
    }
}

/// The text of a file that holds the pattern with this name.
pub(crate) fn named(name: &str) -> Option<Cow<'static, str>> {
    let full = ALIASES.iter().find(|(short, _)| is_name(name, short));
    let name = full.map_or(name, |(_, full)| full).replace(['\'', '’'], "");
    let is_wanted = |known: &str| is_name(&name, &known.replace('\'', ""));
    let classic = CLASSICS.iter().find(|(stem, file)| {
        is_wanted(stem) || file.lines().filter_map(|line| line.strip_prefix("#N ")).any(is_wanted)
    });
    classic.map(|(_, file)| Cow::from(*file)).or_else(|| {
        let (cells, name, finder) = NAMES.iter().chain(OTHER_NAMES).find(|it| is_wanted(it.1))?;
        let author = if finder.is_empty() { String::new() } else { format!("#O {finder}\n") };
        Some(format!("#N {name}\n{author}{cells}").into())
    })
}

/// Whether text has the shape of an apgcode, which a slash and a rule may follow.
fn is_apgcode(text: &str) -> bool {
    const NUMBERED: [&str; 4] = ["xs", "xp", "xq", "yl"];
    const PLAIN: [&str; 5] = ["zz", "ov", "methuselah", "messless", "megasized"];
    let (code, rule) = text.split_once('/').unwrap_or((text, ""));
    let Some((prefix, _)) = code.split_once('_') else { return false };
    let prefix = prefix.to_ascii_lowercase();
    let letters = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    let known = if letters == prefix { &PLAIN[..] } else { &NUMBERED[..] };
    let is_word = code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // No rule has a dot, and most files do.
    known.contains(&letters) && is_word && !rule.contains('.')
}

/// Whether text is meant as RLE, though it may have a mistake in it.
fn is_rle(text: &str) -> bool {
    let is_symbol = |c: char| matches!(c, '0'..='9' | 'b' | 'o' | '$' | ' ' | '.' | 'A'..='X');
    let is_cells = |body: &str| body.chars().all(is_symbol);
    match text.trim_end().strip_suffix('!') {
        Some(body) => body.contains(['$', '=', '\n']) || !body.is_empty() && is_cells(body),
        None => text.contains('$') && text.contains('o') && is_cells(text),
    }
}

/// Adds to the error for a missing `acorn.rle` that `acorn` needs no file.
fn suggest_name(mut error: Error, path: &Path) -> Error {
    if let Error::Read { source, .. } = &mut error
        && source.kind() == io::ErrorKind::NotFound
        && let Some(stem) = path.file_stem().and_then(|stem| stem.to_str())
        && named(stem).is_some()
    {
        let message = format!("{source}; for the built-in pattern, give just {stem:?}");
        *source = io::Error::new(source.kind(), message);
    }
    error
}

#[test]
fn each_name_gives_its_object() {
    for &(code, name, _) in NAMES {
        let universe = Loader::new().load_object(name).unwrap().universe;
        let analysis = universe.analyze();
        assert_eq!(analysis.apgcode.as_deref(), Some(code));
        assert_eq!(
            analysis.census,
            Some(vec![crate::CensusEntry { apgcode: code.into(), name: Some(name), count: 1 }])
        );
    }
}
