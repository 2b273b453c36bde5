//! The common names of rules.

const NAMES: [(&str, &str); 42] = [
    ("2 x 2", "b36/s125"),
    ("3 4 life", "b34/s34"),
    ("amoeba", "b357/s1358"),
    ("anneal", "b4678/s35678"),
    ("anti life", "b0123478/s01234678"),
    ("assimilation", "b345/s4567"),
    ("brian's brain", "/2/3"),
    ("brians brain", "/2/3"),
    ("coagulations", "b378/s235678"),
    ("conway", "b3/s23"),
    ("conway--", "b3/s2-ei3"),
    ("conway's life", "b3/s23"),
    ("coral", "b3/s45678"),
    ("day & night", "b3678/s34678"),
    ("day and night", "b3678/s34678"),
    ("diamoeba", "b35678/s5678"),
    ("dot life", "b3/s023"),
    ("dry life", "b37/s23"),
    ("eight life", "b3/s238"),
    ("flock", "b3/s12"),
    ("gnarl", "b1/s1"),
    ("high life", "b36/s23"),
    ("honey life", "b38/s238"),
    ("just friends", "b2-a/s12"),
    ("leap life", "b2n3/s23-q"),
    ("life", "b3/s23"),
    ("life without death", "b3/s012345678"),
    ("live free or die", "b2/s0"),
    ("long life", "b345/s5"),
    ("maze", "b3/s12345"),
    ("mazectric", "b3/s1234"),
    ("morley", "b368/s245"),
    ("move", "b368/s245"),
    ("pedestrian life", "b38/s23"),
    ("persian rug", "b234/s"),
    ("pseudo life", "b357/s238"),
    ("replicator", "b1357/s1357"),
    ("seeds", "b2/s"),
    ("serviettes", "b234/s"),
    ("stains", "b3678/s235678"),
    ("t life", "b3/s2-i34q"),
    ("walled cities", "b45678/s2345"),
];

/// The B/S spelling for a name.
pub(super) fn spelling(name: &str) -> Option<&'static str> {
    // Most text is no name, and differs from each at once.
    let first = name.trim_start().bytes().next()?.to_ascii_lowercase();
    NAMES
        .iter()
        .find(|(known, _)| known.as_bytes()[0] == first && is_name(name, known))
        .map(|(_, spelling)| *spelling)
}

/// Whether `typed` is a known name. Case and spaces do not matter, and neither does a hyphen
/// between two of its words.
pub(crate) fn is_name(typed: &str, known: &str) -> bool {
    let typed: String = typed.split_whitespace().collect();
    let words = known.split(if known.ends_with('-') { &[' '][..] } else { &[' ', '-'] });
    let rest = words.enumerate().try_fold(typed.as_str(), |rest, (at, word)| {
        let rest = rest.strip_prefix('-').filter(|_| at > 0).unwrap_or(rest);
        let (start, rest) = rest.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    });
    rest == Some("")
}
