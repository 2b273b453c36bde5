//! The B/S notation: counts of live neighbours, which Hensel's letters may narrow.

use super::hensel;
use super::table::{CENTRE, NEIGHBOURS, RuleTable, Square};
use crate::Orientation;

pub(super) const VON_NEUMANN: Square = 0b010_101_010;
pub(super) const HEXAGONAL: Square = 0b110_101_011;

/// Each suffix, and the neighbours that it counts.
const NEIGHBOURHOODS: [(&str, Square); 3] =
    [("", NEIGHBOURS), ("V", VON_NEUMANN), ("H", HEXAGONAL)];

/// Whether lower-case text is made of this notation's symbols, and so is not a name.
pub(super) fn resembles(text: &str) -> bool {
    let is_symbol =
        |symbol: char| symbol.is_ascii_digit() || "bs/_-vhaceijknqrtwyz".contains(symbol);
    let start = text.strip_prefix(['b', 's']).unwrap_or(text);
    text.chars().all(is_symbol)
        && !text.is_empty()
        && start.chars().next().is_none_or(|next| next.is_ascii_digit() || "bs/_vh".contains(next))
}

/// Reads lower-case text such as `b36/s23`, `23/36` or `b2-a/s12`.
pub(super) fn parse(text: &str) -> Result<RuleTable, String> {
    let (text, counted) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(text), _) => (text, VON_NEUMANN),
        (_, Some(text)) => (text, HEXAGONAL),
        _ => (text, NEIGHBOURS),
    };
    let [births, survivals] = halves(text)?;
    let [births, survivals] = [terms(births, counted)?, terms(survivals, counted)?];
    Ok(RuleTable::from_fn(|square| {
        let terms = if square & CENTRE == 0 { &births } else { &survivals };
        terms.iter().any(|term| term.covers(square & counted))
    }))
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

/// A digit and the letters after it.
struct Term<'a> {
    count: u32,
    letters: &'a str,
    /// Whether the letters are those left out, as they are when there are none.
    all_but: bool,
}

impl Term<'_> {
    fn covers(&self, neighbours: Square) -> bool {
        let listed = || hensel::letter(neighbours).is_some_and(|it| self.letters.contains(it));
        neighbours.count_ones() == self.count
            && (!self.letters.is_empty() && listed()) != self.all_but
    }
}

fn terms(mut text: &str, counted: Square) -> Result<Vec<Term<'_>>, String> {
    let mut terms = Vec::new();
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
        let is_known = |letter| hensel::arrangements(count).any(|(known, _)| known == letter);
        if let Some(unknown) = letters.chars().find(|&letter| !is_known(letter)) {
            return Err(format!("{unknown:?} is not a Hensel letter for {count} neighbours"));
        }
        if !letters.is_empty() && counted != NEIGHBOURS {
            return Err("Hensel letters do not combine with V or H".into());
        }
        terms.push(Term { count, letters, all_but: minus || letters.is_empty() });
        text = &text[end..];
    }
    Ok(terms)
}

/// The table in this notation, if it can be written so.
pub(super) fn write(table: &RuleTable) -> Option<String> {
    let totalistic = NEIGHBOURHOODS.into_iter().find_map(|(suffix, counted)| {
        let digits = |centre| {
            let squares = (0..512).filter(|&it| it & CENTRE == centre && table.get(it));
            let counts = squares.fold(0, |counts, it| counts | 1 << (it & counted).count_ones());
            ('0'..='8')
                .enumerate()
                .filter(|(count, _)| counts >> count & 1 == 1)
                .map(|it| it.1)
                .collect()
        };
        let [births, survivals]: [String; 2] = [0, CENTRE].map(digits);
        let text = format!("B{births}/S{survivals}{suffix}");
        (parse(&text.to_ascii_lowercase()).as_ref() == Ok(table)).then_some(text)
    });
    totalistic.or_else(|| {
        Orientation::ALL.into_iter().all(|orientation| table.is_symmetric(orientation)).then(|| {
            let half = |centre| (0..=8).map(|count| term(table, centre, count)).collect::<String>();
            format!("B{}/S{}", half(0), half(CENTRE))
        })
    })
}

fn term(table: &RuleTable, centre: Square, count: u32) -> String {
    let [present, absent]: [String; 2] = [true, false].map(|wanted| {
        let arrangements = hensel::arrangements(count);
        arrangements.filter(|&(_, it)| table.get(it | centre) == wanted).map(|it| it.0).collect()
    });
    match count {
        0 | 8 if table.get(centre | if count == 8 { NEIGHBOURS } else { 0 }) => count.to_string(),
        _ if present.is_empty() => String::new(),
        _ if absent.is_empty() => count.to_string(),
        _ if absent.len() + 1 < present.len() => format!("{count}-{absent}"),
        _ => format!("{count}{present}"),
    }
}
