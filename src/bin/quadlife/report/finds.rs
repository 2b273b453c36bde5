//! What a search says on standard error while it runs, and when it stops.

use std::path::Path;

use quadlife::{Census, Rule, Symmetry, Tally};

use super::terminal;

/// A still life of this many cells is rare, unless the soups are symmetric.
const CELLS_FOR_RARE: u64 = 30;

/// Life's ships and oscillators that would be rare if soups did not leave so many.
const COMMON: [&str; 6] = [
    "glider",
    "lightweight spaceship",
    "middleweight spaceship",
    "heavyweight spaceship",
    "pulsar",
    "pentadecathlon",
];

/// After this many soups, it is a warning if this many in ten have no census.
const SOUPS_FOR_WARNING: u64 = 4;
const TENTHS_UNSETTLED: u64 = 8;
const UNSETTLED: [&str; 2] = ["zz_EXPLOSIVE", "PATHOLOGICAL"];

/// Everything is rare but common still lifes, oscillators of period 2, and what Life is known for.
fn is_rare(tally: &Tally, symmetry: Symmetry) -> bool {
    match tally.apgcode.split('_').next().unwrap_or_default() {
        "xp2" => false,
        prefix if prefix.starts_with("xs") => {
            let is_symmetric = symmetry.to_string().contains('_');
            !is_symmetric && prefix[2..].parse().is_ok_and(|cells: u64| cells >= CELLS_FOR_RARE)
        }
        _ => tally.name.is_none_or(|name| !COMMON.contains(&name)),
    }
}

pub struct Finds<'a> {
    /// Where the patterns come from, if they are not soups, and the number of the first.
    file: Option<&'a Path>,
    first: u64,
    has_warned: bool,
}

impl<'a> Finds<'a> {
    pub fn new(file: Option<&'a Path>, first: u64) -> Self {
        Finds { file, first, has_warned: false }
    }

    /// Names what is rare and new among the latest soups of a census.
    pub fn announce(&mut self, census: &Census, latest: &Census) {
        for tally in latest
            .iter()
            .filter(|it| census.count(&it.apgcode) == it.count && is_rare(it, census.symmetry()))
        {
            let name = tally.name.map(|name| format!(", the {name}")).unwrap_or_default();
            let seed = format!("{}{}", census.root(), tally.soups[0]);
            let dashes = if seed.starts_with('-') { " --" } else { "" };
            let source = match self.file {
                Some(_) => format!("pattern {}", tally.soups[0] - self.first + 1),
                None => format!("quadlife soup{}{dashes} {}", options(census), quoted(&seed)),
            };
            terminal::note(&format!("found {}{name}: {source}", tally.apgcode));
        }
        let unsettled: u64 = UNSETTLED.iter().map(|code| census.count(code)).sum();
        if !self.has_warned
            && census.soups() >= SOUPS_FOR_WARNING
            && 10 * unsettled >= TENTHS_UNSETTLED * census.soups()
        {
            self.has_warned = true;
            terminal::warn(&[format!(
                "{unsettled} of the first {} soups explode or never settle, so this search will be slow and find little",
                census.soups()
            )]);
        }
    }

    /// Prints the command that goes on from the `next` soup, for as many as are `left`, and adds them to the haul.
    pub fn say_how_to_go_on(
        &self,
        census: &Census,
        next: u64,
        left: Option<u64>,
        haul: Option<&Path>,
    ) {
        let output = haul.map_or(String::new(), |haul| format!(" -o {}", path_word(haul)));
        let rest = match (self.file, left) {
            (Some(file), _) => format!("--first {} {}", self.first, path_word(file)),
            (None, Some(left)) => format!("--first {next} --soups {left}"),
            (None, None) => format!("--first {next} --time-limit 1h"),
        };
        terminal::note(&format!(
            "to go on: quadlife search --seed={}{} {rest}{output}",
            quoted(census.root()),
            options(census)
        ));
    }
}

fn path_word(path: &Path) -> String {
    let path = path.display().to_string();
    format!("{}{}", if path.starts_with('-') && path != "-" { "./" } else { "" }, quoted(&path))
}

/// The rule and the symmetry, unless they are the usual ones.
fn options(census: &Census) -> String {
    let rule = (*census.rule() != Rule::default()).then(|| format!(" --rule {}", census.rule()));
    let symmetry = (![Symmetry::default(), Symmetry::GIVEN].contains(&census.symmetry()))
        .then(|| format!(" --symmetry {}", census.symmetry()));
    rule.into_iter().chain(symmetry).collect()
}

/// Text as one word of a shell command.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "_-+./".contains(it));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
