//! Larger than Life's spellings, at range 1: `R1,C0,M0,S2..3,B3..3,NM`, `R1,C2,S2-3,B3,6` and `1,3,3,3,4`.

use super::counts::{HEXAGONAL, VON_NEUMANN};
use super::table::{CENTRE, NEIGHBOURS, RuleTable};

/// Whether lower-case text is meant as such a rule.
pub(super) fn resembles(text: &str) -> bool {
    let has_range = text.strip_prefix('r').is_some_and(|it| it.starts_with(char::is_numeric));
    has_range && (text.contains(',') || text.contains('b'))
        || text.split(',').filter(|field| field.parse::<u32>().is_ok()).count() == 5
}

/// The base rule of lower-case text, and its number of states.
pub(super) fn parse(text: &str) -> Result<(RuleTable, u32), String> {
    let text = match text.split(',').collect::<Vec<_>>()[..] {
        [range, b, last_b, s, last_s] if !text.starts_with('r') => {
            format!("r{range},m1,b{b}..{last_b},s{s}..{last_s}")
        }
        _ => text.into(),
    };
    let range: String = text.chars().skip(1).take_while(char::is_ascii_digit).collect();
    if range != "1" {
        return Err(format!(
            "it is a Larger than Life rule of range {range}, and only range 1 is supported"
        ));
    }
    let (mut states, mut cells, mut middle) = (2, NEIGHBOURS, 0);
    // The counts for birth and for survival, and the list that a bare number adds to.
    let (mut counts, mut list) = ([None::<u32>; 2], None);
    for field in text.split(',').skip(1) {
        let malformed = || format!("{field:?} is not a part of a Larger than Life rule");
        let (key, value) =
            field.split_at(usize::from(field.starts_with(|it: char| it.is_ascii_alphabetic())));
        list = ["b", "s"].iter().position(|it| *it == key).or(list.filter(|_| key.is_empty()));
        match (key, value, list) {
            (_, "", Some(list)) => counts[list] = counts[list].or(Some(0)),
            (_, _, Some(list)) => {
                let (least, most) =
                    value.split_once("..").or(value.split_once('-')).unwrap_or((value, value));
                let count = |text: &str| text.parse::<u32>().ok().filter(|&it| it <= 9);
                let limits = count(least).zip(count(most)).filter(|(least, most)| least <= most);
                let (least, most) = limits.ok_or_else(malformed)?;
                *counts[list].get_or_insert(0) |= (2 << most) - (1 << least);
            }
            ("c", ..) => states = value.parse::<u32>().map_err(|_| malformed())?.max(2),
            ("m", "0" | "1", _) => middle = if value == "1" { CENTRE } else { 0 },
            ("n", "m" | "c" | "*" | "#", _) => cells = NEIGHBOURS,
            ("n", "n" | "+" | "2" | "b", _) => cells = VON_NEUMANN,
            ("n", "h" | "a", _) => cells = HEXAGONAL,
            ("n", "x" | "d", _) => cells = NEIGHBOURS - VON_NEUMANN,
            _ => return Err(malformed()),
        }
    }
    let [Some(births), Some(survivals)] = counts else {
        return Err("a Larger than Life rule needs an S and a B".into());
    };
    let most = (cells | middle).count_ones();
    if (births | survivals) >> most > 1 {
        return Err(format!("it has a count above {most}, which is the most that there can be"));
    }
    let lives = |square: usize| {
        let counts = if square & CENTRE == 0 { births } else { survivals };
        counts >> (square & (cells | middle)).count_ones() & 1 == 1
    };
    Ok((RuleTable::from_fn(lives), states))
}
