//! What a search says on standard error while it runs, and when it stops.

use std::ops::Range;
use std::path::Path;

use quadlife::{Census, Rule, Symmetry};

use super::terminal;

/// A still life or an oscillator is rare if it first turns up after this many soups.
const SOUPS_FOR_RARE: u64 = 10_000;

/// After this many soups, it is a warning if this many in ten have no census.
const SOUPS_FOR_WARNING: u64 = 4;
const TENTHS_UNSETTLED: u64 = 8;
const UNSETTLED: [&str; 2] = ["zz_EXPLOSIVE", "PATHOLOGICAL"];

#[derive(Default)]
pub struct Finds {
    has_warned: bool,
}

impl Finds {
    /// Names what is rare and new among the latest soups of a census.
    pub fn announce(&mut self, census: &Census, latest: &Census) {
        for tally in latest.iter() {
            let is_new = census.count(&tally.apgcode) == tally.count;
            if is_new && (census.soups() > SOUPS_FOR_RARE || !tally.apgcode.starts_with('x')) {
                let name = tally.name.map(|name| format!(", the {name}")).unwrap_or_default();
                let seed = format!("{}{}", census.root(), tally.soups[0]);
                let dashes = if seed.starts_with('-') { " --" } else { "" };
                let command = format!("quadlife soup{}{dashes} {}", options(census), quoted(&seed));
                terminal::note(&format!("found {}{name}: {command}", tally.apgcode));
            }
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
}

/// Prints the command that searches the soups which are left, and adds them to the haul.
pub fn say_how_to_go_on(census: &Census, left: Range<u64>, haul: Option<&Path>) {
    let (root, first, soups) = (quoted(census.root()), left.start, left.end - left.start);
    let output = haul.map(|haul| haul.display().to_string()).map_or(String::new(), |haul| {
        format!(" -o {}{}", if haul.starts_with('-') { "./" } else { "" }, quoted(&haul))
    });
    let options = options(census);
    terminal::note(&format!(
        "to go on: quadlife search --seed={root}{options} --first {first} --soups {soups}{output}"
    ));
}

/// The rule and the symmetry, unless they are the usual ones.
fn options(census: &Census) -> String {
    let rule = (*census.rule() != Rule::default()).then(|| format!(" --rule {}", census.rule()));
    let symmetry = (census.symmetry() != Symmetry::default())
        .then(|| format!(" --symmetry {}", census.symmetry()));
    rule.into_iter().chain(symmetry).collect()
}

/// Text as one word of a shell command.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "_-+./".contains(it));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
