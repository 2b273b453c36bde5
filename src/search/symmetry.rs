//! A soup from its seed, as apgsearch makes it and where lifelib puts it.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::objects::Cell;
use crate::{Engine, Error, Orientation, Pattern, Rule};

/// One of Catagolue's shapes of soup, such as `C1` or `D2_+1`. Each `i` in front doubles the side of every cell.
///
/// ```
/// let soup = quadlife::Engine::default().soup("k_test0", "D2_+1".parse()?);
/// assert_eq!(soup.population(), 256u64.into());
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    name: &'static str,
    inflations: usize,
}

const NAMES: [&str; 23] = [
    "C1",
    "8x32",
    "4x64",
    "2x128",
    "1x256",
    "C2_1",
    "C2_2",
    "C2_4",
    "C4_1",
    "C4_4",
    "D2_+1",
    "D2_+2",
    "D2_x",
    "D4_+1",
    "D4_+2",
    "D4_+4",
    "D4_x1",
    "D4_x4",
    "D8_1",
    "D8_4",
    "D2_+1_gO1s0",
    "D2_+1_gO1s1",
    "D2_+1_gO1s2",
];

const MOST_INFLATIONS: usize = 3;

/// The side of the square that a seed's bits fill.
const SIDE: i64 = 16;

impl Symmetry {
    /// Stands for patterns that were given, in place of soups. Catagolue calls that `stdin`.
    pub const GIVEN: Symmetry = Symmetry { name: "stdin", inflations: 0 };

    /// All that are not inflated.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        NAMES.into_iter().map(|name| Symmetry { name, inflations: 0 })
    }

    /// If an empty row lies between the two halves, how far one of them is moved along it.
    fn skew(self) -> Option<i64> {
        self.name.strip_prefix("D2_+1_gO1s")?.parse().ok()
    }

    /// Checks that soups of this shape can be searched under a rule.
    ///
    /// # Errors
    /// [`Error::Setting`] if the rule would not keep the symmetry.
    pub fn check(self, rule: &Rule) -> Result<(), Error> {
        use Orientation::{AntiTranspose, FlipX, FlipY, Rotate180, RotateCw, Transpose};
        let needed: &[Orientation] = match self.name.get(..4).unwrap_or_default() {
            "C2_1" | "C2_2" | "C2_4" => &[Rotate180],
            "C4_1" | "C4_4" => &[RotateCw],
            "D2_+" => &[FlipY],
            "D2_x" => &[AntiTranspose],
            "D4_+" => &[FlipX, FlipY],
            "D4_x" => &[Transpose, AntiTranspose],
            "D8_1" | "D8_4" => &[FlipX, Transpose],
            _ => &[],
        };
        // Five cells hold both the three above a cell of the gutter and the three below it.
        let is_born =
            |skew: i64| (0..32).any(|row| rule.table().get((row & 7) << 6 | row >> skew & 7));
        let cause = if self == Symmetry::GIVEN {
            "stdin is for patterns that are given, and has no soups".into()
        } else if !needed.iter().all(|&it| rule.is_symmetric(it)) {
            format!("{rule} does not have the symmetry {self}")
        } else if self.skew().is_some_and(is_born) {
            format!(
                "{rule} does not have the symmetry {self}, because cells are born in the gutter"
            )
        } else {
            return Ok(());
        };
        Err(Error::Setting { cause })
    }

    /// Puts the cells of a seed's soup in a list, in place of what was there. Each is there once.
    pub(super) fn fill(self, seed: &str, cells: &mut Vec<Cell>) {
        let (name, skew) = (if self == Symmetry::GIVEN { "C1" } else { self.name }, self.skew());
        let width = name.split_once('x').and_then(|(_, width)| width.parse().ok());
        let width = width
            .filter(|_| name.starts_with(|first: char| first.is_ascii_digit()))
            .unwrap_or(SIDE);
        // Mirrors lie on a line of cells, or between two.
        let [a, b] = match name.as_bytes()[name.len() - 1] {
            b'2' => [1, 0],
            b'4' => [1, 1],
            _ => [0, 0],
        };
        let [across, down, half_turn]: [&dyn Fn(Cell) -> Cell; 3] =
            [&|[x, y]| [-a - x, y], &|[x, y]| [x, -b - y], &|[x, y]| [-a - x, -b - y]];
        let hash = Sha256::digest(seed);
        let words =
            hash.as_chunks().0.iter().map(|&bytes| u64::from_be_bytes(bytes).reverse_bits());
        let set = (0..)
            .step_by(64)
            .zip(words)
            .flat_map(|(first, word)| crate::kernel::bits(word).map(move |at| first + at as i64));
        cells.clear();
        for at in set {
            let (cell @ [x, y], transposed) =
                ([at & (width - 1), at >> width.ilog2()], [at >> width.ilog2(), at & (width - 1)]);
            let both = [cell, transposed];
            let (upper, lower) =
                (&both[..if x >= y { 2 } else { 0 }], &both[..if x <= y { 2 } else { 0 }]);
            let (square, transposed) = (&both[..1], &both[1..]);
            // What is kept and given a half turn, and what is mirrored each way.
            let (turned, mirrored): (&[Cell], &[Cell]) = match name {
                _ if width != SIDE || name == "C1" => {
                    cells.push(cell);
                    continue;
                }
                _ if skew.is_some() => {
                    cells.extend([cell, [x - skew.unwrap_or(0), -2 - y]]);
                    continue;
                }
                "D2_x" => {
                    cells.extend(upper);
                    continue;
                }
                "D2_+1" | "D2_+2" => {
                    cells.extend([cell, [x, -a - y]]);
                    continue;
                }
                "C2_2" if !seed.starts_with("l_") => (transposed, &[]),
                "C2_1" | "C2_2" | "C2_4" => (square, &[]),
                "C4_1" | "C4_4" => (square, transposed),
                "D4_x1" | "D4_x4" => (upper, lower),
                "D8_1" | "D8_4" => (upper, upper),
                _ => (square, square),
            };
            cells.extend(turned.iter().flat_map(|&cell| [cell, half_turn(cell)]));
            cells.extend(mirrored.iter().flat_map(|&cell| [across(cell), down(cell)]));
        }
        let shift = if matches!(name, "C1" | "D2_x") { SIDE / 2 } else { 0 };
        cells.iter_mut().for_each(|cell| *cell = [width - 1 + shift - cell[0], cell[1] + shift]);
        if width == SIDE && name != "C1" {
            cells.sort_unstable();
            cells.dedup();
        }
        for _ in 0..self.inflations {
            *cells = cells
                .iter()
                .flat_map(|[x, y]| (0..4).map(move |at| [2 * x + at % 2, 2 * y + at / 2]))
                .collect();
        }
    }
}

impl Engine {
    /// The soup that Catagolue has for a seed. A search's seeds are its root and then a number.
    pub fn soup(&self, seed: &str, symmetry: Symmetry) -> Pattern {
        let mut cells = Vec::new();
        symmetry.fill(seed, &mut cells);
        self.empty().with_all_alive(cells.into_iter().map(Into::into))
    }
}

/// `C1`, a square of 16 by 16 with no symmetry.
impl Default for Symmetry {
    fn default() -> Symmetry {
        Symmetry { name: NAMES[0], inflations: 0 }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&("i".repeat(self.inflations) + self.name))
    }
}

/// Reads a name in either case.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Symmetry, Error> {
        let plain = name.trim_start_matches(['i', 'I']);
        let inflations = Some(name.len() - plain.len()).filter(|&it| it <= MOST_INFLATIONS);
        let found = Symmetry::all().find(|it| it.name.eq_ignore_ascii_case(plain)).zip(inflations);
        let given = Some(Symmetry::GIVEN).filter(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|(it, inflations)| Symmetry { inflations, ..it }).or(given).ok_or_else(|| {
            Error::Setting {
                cause: format!(
                    "there is no symmetry {name:?}; choose one of {}, perhaps after i, ii or iii",
                    NAMES.join(", ")
                ),
            }
        })
    }
}
