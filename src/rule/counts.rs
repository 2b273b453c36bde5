//! The B/S notation: counts of live neighbours, which letters may narrow to some arrangements.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::table::{CENTRE, NEIGHBOURS, RuleTable, Square};
use super::{hensel, hexagonal};

pub(super) const VON_NEUMANN: Square = 0b010_101_010;
pub(super) const HEXAGONAL: Square = 0b110_101_011;

/// Whether lower-case text is made of this notation's symbols, and so is not a name.
pub(super) fn resembles(text: &str) -> bool {
    // Hexagonal letters follow a count. Without one they spell a name, such as HPP.
    if text.contains(['o', 'm', 'p']) && !text.contains(|it: char| it.is_ascii_digit()) {
        return false;
    }
    let is_symbol =
        |symbol: char| symbol.is_ascii_digit() || "bs/_-vhaceijknqrtwyzomp".contains(symbol);
    let start = text.strip_prefix(['b', 's']).unwrap_or(text);
    text.chars().all(is_symbol)
        && !text.is_empty()
        && start.chars().next().is_none_or(|next| next.is_ascii_digit() || "bs/_vh".contains(next))
}

/// Reads lower-case text such as `b36/s23`, `23/36` or `b2-a/s12`. Returns the neighbours too.
pub(super) fn parse(text: &str) -> Result<(RuleTable, Square), String> {
    let (text, counted) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(text), _) => (text, VON_NEUMANN),
        (_, Some(text)) => (text, HEXAGONAL),
        _ => (text, NEIGHBOURS),
    };
    let [births, survivals] = halves(text)?;
    let [births, survivals] = [terms(births, counted)?, terms(survivals, counted)?];
    let table = RuleTable::from_fn(|square| {
        let terms = if square & CENTRE == 0 { &births } else { &survivals };
        let neighbours = square & counted;
        let term = &terms[neighbours.count_ones() as usize];
        term.as_ref().is_some_and(|term| term.covers(|| letter(neighbours, counted)))
    });
    Ok((table, counted))
}

/// The births and the survivals, without their `b` and `s`.
fn halves(text: &str) -> Result<[&str; 2], String> {
    let second_letter = text.rfind(['b', 's']).filter(|&at| at > 0);
    let (first, second) = match (text.split_once(['/', '_']), second_letter) {
        (Some(halves), _) => halves,
        (None, Some(at)) => text.split_at(at),
        (None, None) if text.starts_with(['b', 's']) => (text, ""),
        (None, None) => return Err("it needs a B, an S or a slash, as in B3/S23".into()),
    };
    // With no letters, survival comes first.
    let births_first = first.starts_with('b') || second.starts_with('s');
    let (births, survivals) = if births_first { (first, second) } else { (second, first) };
    Ok([
        births.strip_prefix('b').unwrap_or(births),
        survivals.strip_prefix('s').unwrap_or(survivals),
    ])
}

/// The letter for an arrangement of the counted neighbours, if their count has letters.
fn letter(neighbours: Square, counted: Square) -> Option<char> {
    match counted {
        NEIGHBOURS => hensel::letter(neighbours),
        HEXAGONAL => hexagonal::letter(neighbours),
        _ => None,
    }
}

/// Every arrangement of this many of the counted neighbours.
fn arrangements(count: u32, counted: Square) -> impl Iterator<Item = Square> {
    (0..512).filter(move |it: &Square| it & !counted == 0 && it.count_ones() == count)
}

/// What one half of a rule says about one count. As in Golly, a count may be written several times:
/// the first decides the arrangements that are never named, and a letter's last mention holds.
struct Term {
    covers_unnamed: bool,
    named: BTreeMap<char, bool>,
}

impl Term {
    fn covers(&self, letter: impl FnOnce() -> Option<char>) -> bool {
        let letter = if self.named.is_empty() { None } else { letter() };
        *letter.and_then(|it| self.named.get(&it)).unwrap_or(&self.covers_unnamed)
    }
}

/// The term for each count from 0 to 8.
fn terms(mut text: &str, counted: Square) -> Result<[Option<Term>; 9], String> {
    let mut terms: [Option<Term>; 9] = Default::default();
    while let Some(symbol) = text.chars().next() {
        let Some(count) = symbol.to_digit(10) else {
            return Err(format!("{symbol:?} stands where a neighbour count should be"));
        };
        if count > counted.count_ones() {
            let most = counted.count_ones();
            return Err(format!(
                "{count} is not a neighbour count, as a cell has {most} neighbours"
            ));
        }
        let end = text[1..].find(|it: char| it.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let (letters, minus) = match text[1..end].strip_prefix('-') {
            Some("") => return Err(format!("the minus after {count} needs letters")),
            Some(letters) => (letters, true),
            None => (&text[1..end], false),
        };
        let is_known = |it| arrangements(count, counted).any(|at| letter(at, counted) == Some(it));
        if let Some(unknown) = letters.chars().find(|&it| !is_known(it)) {
            return Err(letter_refusal(unknown, count, counted));
        }
        let first = Term { covers_unnamed: minus || letters.is_empty(), named: BTreeMap::new() };
        let term = terms[count as usize].get_or_insert(first);
        term.named.extend(letters.chars().map(|it| (it, !minus)));
        text = &text[end..];
    }
    Ok(terms)
}

fn letter_refusal(letter: char, count: u32, counted: Square) -> String {
    match counted {
        VON_NEUMANN => "letters do not combine with V".into(),
        HEXAGONAL => format!(
            "{letter:?} is not a letter for {count} neighbours in a hexagonal rule, \
             where only 2, 3 and 4 take letters, and those are o, m and p"
        ),
        _ if "omp".contains(letter) => {
            format!("{letter:?} is a letter of hexagonal rules, which end in H")
        }
        _ => format!("{letter:?} is not a Hensel letter for {count} neighbours"),
    }
}

/// The table in this notation, if it can be written so, with these neighbours or with any. Letters are the last resort.
pub(super) fn write(table: &RuleTable, neighbours: Option<Square>) -> Option<String> {
    type Spelt = ((RuleTable, Option<Square>), Option<String>);
    thread_local! {
        /// Finding a spelling takes longer than writing a small pattern does.
        static LATEST: RefCell<Option<Spelt>> = const { RefCell::new(None) };
    }
    LATEST.with_borrow_mut(|latest| {
        latest.take_if(|it| it.0 != (*table, neighbours));
        latest.get_or_insert_with(|| ((*table, neighbours), simplest(table, neighbours))).1.clone()
    })
}

fn simplest(table: &RuleTable, neighbours: Option<Square>) -> Option<String> {
    let spellings = [("", NEIGHBOURS), ("V", VON_NEUMANN), ("H", HEXAGONAL)].into_iter();
    let spellings = spellings.filter(|it| neighbours.is_none_or(|wanted| it.1 == wanted));
    let spellings = spellings.filter_map(|(suffix, counted)| {
        let half = |centre| (0..=8).map(|count| term(table, centre, count, counted)).collect();
        let [births, survivals]: [String; 2] = [0, CENTRE].map(half);
        let text = format!("B{births}/S{survivals}{suffix}");
        (parse(&text.to_ascii_lowercase()) == Ok((*table, counted))).then_some(text)
    });
    spellings.min_by_key(|text| has_letters(text))
}

/// Whether a spelling from [`write()`] is that of an isotropic hexagonal rule.
pub(super) fn has_hexagonal_letters(text: &str) -> bool {
    text.ends_with('H') && has_letters(text)
}

fn has_letters(text: &str) -> bool {
    text.contains(|symbol: char| symbol.is_ascii_lowercase())
}

/// The shortest term for a count, with ties settled as Catagolue does. It is right only if the table treats alike all arrangements that
/// have the same letter.
fn term(table: &RuleTable, centre: Square, count: u32, counted: Square) -> String {
    let [present, absent]: [BTreeSet<_>; 2] = [true, false].map(|wanted| {
        let chosen = arrangements(count, counted).filter(|it| table.get(it | centre) == wanted);
        chosen.map(|it| letter(it, counted)).collect()
    });
    let spell = |letters: &BTreeSet<Option<char>>| String::from_iter(letters.iter().flatten());
    if present.is_empty() {
        String::new()
    } else if absent.is_empty() {
        count.to_string()
    } else if absent.len() + usize::from(counted != HEXAGONAL) < present.len() {
        format!("{count}-{}", spell(&absent))
    } else {
        format!("{count}{}", spell(&present))
    }
}
