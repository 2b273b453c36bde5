//! Apgcodes, Catagolue's names for objects, such as `xq4_153` for the glider.
//!
//! The body cuts the pattern into strips five rows high. `0` to `v` is a column of a strip, with
//! the top cell as its lowest bit; `w`, `x` and `y` with a digit are gaps; `z` starts a new strip.
//! A slash and a rule may follow, as in Catagolue's addresses.

use super::scatter::Scatter;
use super::shape::{WITHOUT_CELLS, split_apgcode};
use super::tail;
use crate::Error;
use crate::format::errors::parse_error;
use crate::format::header::Header;
use crate::format::text::{Source, quote, quote_first};
use crate::store::{Store, Tree};

const STRIP_HEIGHT: u64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The gap that `yz` stands for.
const LONGEST_GAP: u64 = 39;

/// Catagolue spells out no form whose bounding box, with a border of one cell, has a greater area.
const LARGEST_AREA: u64 = 40_000;

/// Nor does it give a longer body.
const LONGEST_BODY: usize = 1280;

/// The most cells that such a body can hold.
pub(crate) const MOST_CELLS: usize = LONGEST_BODY * STRIP_HEIGHT as usize;

/// Reads a file that holds an apgcode into `store`, with the body's top-left cell at 0,0.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
) -> Result<Tree, Error> {
    let text = loop {
        match source.peek_content()? {
            Some(line) if line.text.starts_with(b"#") => header.take_life_line(&line)?,
            Some(line) if line.is_cut => {
                return Err(line.error("the line is too long to be an apgcode"));
            }
            line => break line.map(|line| line.text.to_vec()).unwrap_or_default(),
        }
        source.skip_line()?;
    };
    let number = source.line_number();
    let mut parts = text.splitn(2, |&byte| byte == b'/');
    let (code, rule) = (parts.next().unwrap_or_default(), parts.next());
    if let Some(rule) = rule {
        header.state_rule(rule, number)?;
    }
    let refuse = |cause| parse_error(number, format!("the apgcode {} {cause}", quote(code)));
    let mut cells = Scatter::new(store);
    for [x, y, column] in decode(code).map_err(refuse)? {
        for row in (0..STRIP_HEIGHT).filter(|row| column >> row & 1 == 1) {
            cells.add(x.into(), (y + row).into())?;
        }
    }
    source.skip_line()?;
    if source.peek_line()?.is_some_and(|line| continues(&line.text)) {
        return Err(refuse("seems to run on in the next line; put it on one".into()));
    }
    tail::read(source, header, |_| false)?;
    Ok(cells.finish()?)
}

/// Whether the line below a code could be the rest of it.
fn continues(line: &[u8]) -> bool {
    !line.is_empty() && line.iter().all(|byte| DIGITS.contains(byte))
}

/// The columns of a code, each as the x and y of its top and its bits, or what is wrong with it.
fn decode(code: &[u8]) -> Result<impl Iterator<Item = [u64; 3]>, String> {
    let (letters, digits, body) = split_apgcode(code).ok_or("has no prefix")?;
    if let Some((_, what)) = WITHOUT_CELLS.iter().find(|(prefix, _)| *prefix == letters) {
        return Err(format!("names {what} and holds no cells; only xs, xp and xq codes do"));
    } else if body.contains('_') {
        return Err("is of a multistate object, and only two states are supported".into());
    } else if let Some(at) = body.find(|c: char| !c.is_ascii_alphanumeric()) {
        return Err(format!("cannot contain {}", quote_first(&body.as_bytes()[at..])));
    }
    let columns = || {
        let mut values = body.chars().filter_map(|c| c.to_digit(36)).map(u64::from);
        let (mut x, mut y) = (0, 0);
        std::iter::from_fn(move || {
            let value = values.next()?;
            let column = [x, y, if value < 32 { value } else { 0 }];
            match DIGITS[value as usize] {
                b'w' => x += 2,
                b'x' => x += 3,
                b'y' => match values.next() {
                    Some(more) => x += 4 + more,
                    None => return Some(None),
                },
                b'z' => (x, y) = (0, y + STRIP_HEIGHT),
                _ => x += 1,
            }
            Some(Some(column))
        })
    };
    let population: Option<u64> =
        columns().map(|column| Some(u64::from(column?[2].count_ones()))).sum();
    match population.filter(|_| !body.is_empty()) {
        None => Err("is cut short".into()),
        Some(count) if letters == "xs" && digits.parse() != Ok(count) => {
            Err(format!("has {count} live cells, which is not what its prefix says"))
        }
        Some(_) => Ok(columns().flatten()),
    }
}

/// The cells of a code that is known to be right.
pub(crate) fn cells(code: &str) -> impl Iterator<Item = [i64; 2]> {
    decode(code.as_bytes()).expect("a valid code").flat_map(|[x, y, column]| {
        (0..STRIP_HEIGHT)
            .filter(move |row| column >> row & 1 == 1)
            .map(move |row| [x as i64, (y + row) as i64])
    })
}

/// The body for these cells as they are oriented, wherever they lie. Its length follows the sides
/// of their bounding box.
pub(crate) fn encode(cells: &[[i64; 2]]) -> String {
    let [left, top] = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
    let place = |[x, y]: &[i64; 2]| {
        (y.abs_diff(top) / STRIP_HEIGHT, x.abs_diff(left), y.abs_diff(top) % STRIP_HEIGHT)
    };
    let mut places = Vec::from_iter(cells.iter().map(place));
    places.sort_unstable_by_key(|&(strip, x, _)| u128::from(strip) << 64 | u128::from(x));
    let (mut body, mut strip, mut next) = (String::with_capacity(cells.len()), 0, 0);
    for cells in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let ((its_strip, x, _), column) =
            (cells[0], cells.iter().fold(0, |column, it| column | 1 << it.2));
        while strip < its_strip {
            body.push('z');
            (strip, next) = (strip + 1, 0);
        }
        push_gap(&mut body, x - next);
        body.push(DIGITS[column].into());
        next = x + 1;
    }
    if body.is_empty() { "0".into() } else { body }
}

fn push_gap(body: &mut String, mut gap: u64) {
    while gap > LONGEST_GAP {
        body.push_str("yz");
        gap -= LONGEST_GAP;
    }
    match gap {
        0..4 => body.push_str(["", "0", "w", "x"][gap as usize]),
        _ => body.extend(['y', DIGITS[gap as usize - 4].into()]),
    }
}

/// The body that names an object with these forms, which are its phases in each orientation: the
/// shortest, and of those the first in ASCII order. Forms that are too large are passed over. It is
/// `None` if that leaves none, or if the body is too long.
pub(crate) fn canonical(forms: impl IntoIterator<Item = Vec<[i64; 2]>>) -> Option<String> {
    let bodies = forms.into_iter().filter(|form| fits(form)).map(|form| encode(&form));
    bodies.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).filter(|it| it.len() <= LONGEST_BODY)
}

fn fits(cells: &[[i64; 2]]) -> bool {
    let [width, height] = [0, 1].map(|axis| {
        let places = cells.iter().map(|cell| cell[axis]);
        let ends = places.clone().min().zip(places.max());
        ends.map_or(0, |(least, greatest)| greatest.abs_diff(least).saturating_add(3))
    });
    width.saturating_mul(height) <= LARGEST_AREA
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Orientation, Universe};

    fn cells(universe: &Universe) -> Vec<[i64; 2]> {
        universe.live_cells().map(|(x, y)| [x, y]).collect()
    }

    #[test]
    fn published_codes_come_back_from_any_phase_and_orientation() {
        let codes = "xs0_0 xs4_33 xs6_696 xs7_2596 xs5_253 xs4_252 xs6_356 xs8_6996 xp2_7 xp2_7e \
                     xp2_318c xq4_153 xq4_6frc xq4_27dee6 xq4_27deee6 xp15_4r4z4r4 \
                     xp30_w33z8kqrqk8zzzx33 xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
        for code in codes.split_whitespace() {
            let (letters, digits, body) = split_apgcode(code.as_bytes()).unwrap();
            let mut universe: Universe = code.parse().unwrap();
            assert_eq!(encode(&cells(&universe)), body);
            let period = if letters == "xs" { 1 } else { digits.parse().unwrap() };
            for orientation in Orientation::ALL {
                universe.step().unwrap();
                let phases = (0..period).map(|_| {
                    universe.step().unwrap();
                    Vec::from_iter(cells(&universe).into_iter().map(|cell| orientation.apply(cell)))
                });
                let forms = phases.flat_map(|phase| {
                    Orientation::ALL.map(|it| phase.iter().map(|&cell| it.apply(cell)).collect())
                });
                assert_eq!(canonical(forms).as_deref(), Some(body));
            }
        }
    }

    #[test]
    fn forms_that_are_too_large_are_passed_over() {
        let pair = |x, y| vec![[0, 0], [x, y]];
        assert!(canonical([pair(197, 197)]).is_some());
        assert_eq!(canonical([pair(198, 197)]), None);
        let row = |length| Vec::from_iter((0..length).map(|x| [x, 0]));
        assert_eq!(canonical([pair(198, 197), row(1280)]), Some("1".repeat(1280)));
        assert_eq!(canonical([row(1281)]), None);
    }

    #[test]
    fn every_gap_is_encoded_and_read_back() {
        for gap in 0..130 {
            let pair = vec![[0, 0], [gap + 1, gap]];
            assert_eq!(cells(&format!("xs2_{}", encode(&pair)).parse().unwrap()), pair);
        }
        assert_eq!(encode(&[[0, 0], [40, 0]]), "1yz1");
        assert_eq!(encode(&[[0, 0], [41, 0]]), "1yz01");
    }
}
