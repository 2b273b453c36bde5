//! A soup from its seed, as apgsearch makes it and where lifelib puts it.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::analysis::Cell;
use crate::{Engine, Error, Pattern};

/// One of Catagolue's twenty shapes of soup, such as `C1` or `D2_+1`.
///
/// ```
/// let soup = quadlife::Engine::default().soup("k_test0", "D2_+1".parse()?);
/// assert_eq!(soup.population(), 256u64.into());
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(&'static str);

const NAMES: [&str; 20] = [
    "C1", "8x32", "4x64", "2x128", "1x256", "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1",
    "D2_+2", "D2_x", "D4_+1", "D4_+2", "D4_+4", "D4_x1", "D4_x4", "D8_1", "D8_4",
];

/// The side of the square that a seed's bits fill.
const SIDE: i64 = 16;

impl Symmetry {
    /// All twenty.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        NAMES.into_iter().map(Symmetry)
    }

    /// Puts the cells of a seed's soup in a list, in place of what was there. Each is there once.
    pub(super) fn fill(self, seed: &str, cells: &mut Vec<Cell>) {
        let name = self.0;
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
        Symmetry(NAMES[0])
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

/// Reads a name in either case.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Symmetry, Error> {
        Symmetry::all().find(|it| it.0.eq_ignore_ascii_case(name)).ok_or_else(|| Error::Setting {
            cause: format!("there is no symmetry {name:?}; choose one of {}", NAMES.join(", ")),
        })
    }
}
