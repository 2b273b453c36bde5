//! The oracle for any rule and grid: it looks up each cell's neighbours one at a time.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use proptest::prelude::*;

use crate::common::Cells;

/// Whether the centre lives, for each of NW N NE W C E SW S SE as bits from the highest.
#[derive(Clone)]
pub struct Table(pub Vec<bool>);

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.map())
    }
}

impl Table {
    /// Bit n of each is set if n neighbours among `counted` give a live cell.
    pub fn counting(births: u16, survivals: u16, counted: usize) -> Table {
        let half = |square: usize| if square & 16 == 0 { births } else { survivals };
        Table((0..512).map(|it| half(it) >> (it & counted).count_ones() & 1 == 1).collect())
    }

    pub fn life() -> Table {
        Table::counting(1 << 3, 1 << 2 | 1 << 3, 511 - 16)
    }

    pub fn map(&self) -> String {
        let byte = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| 2 * byte + u8::from(bit));
        format!("MAP{}", STANDARD_NO_PAD.encode(self.0.chunks(8).map(byte).collect::<Vec<_>>()))
    }

    /// The same for all rotations and reflections of a square.
    fn isotropic(&self) -> Table {
        let moved =
            |square: usize, to: [usize; 9]| (0..9).map(|at| (square >> at & 1) << to[at]).sum();
        let least = |square: usize| {
            let turns = std::iter::successors(Some(square), |&it| {
                Some(moved(it, [2, 5, 8, 1, 4, 7, 0, 3, 6]))
            });
            turns.take(4).flat_map(|it| [it, moved(it, [2, 1, 0, 5, 4, 3, 8, 7, 6])]).min().unwrap()
        };
        Table((0..512).map(|square| self.0[least(square)]).collect())
    }

    /// The next state of a cell as it is stored: whether it differs from the background.
    pub fn next(&self, square: usize, generation: u64) -> bool {
        let background = |generation: u64| self.0[0] && (self.0[511] || generation % 2 == 1);
        let square = if background(generation) { 511 - square } else { square };
        self.0[square] != background(generation + 1)
    }
}

pub fn table() -> impl Strategy<Value = Table> {
    let counting =
        |counted| (0..512u16, 0..512u16).prop_map(move |(b, s)| Table::counting(b, s, counted));
    let any = || prop::collection::vec(prop::bool::weighted(0.35), 512).prop_map(Table);
    let near_life = prop::collection::vec(1..512usize, 1..6).prop_map(|changes| {
        let mut table = Table::life();
        changes.into_iter().for_each(|square| table.0[square] ^= true);
        table
    });
    prop_oneof![
        3 => counting(511 - 16),
        1 => counting(0b010_101_010),
        1 => counting(0b110_101_011),
        2 => any().prop_map(|table| table.isotropic()),
        1 => any(),
        2 => near_life,
    ]
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Plane,
    Torus,
    TorusShiftedInX(i128),
    TorusShiftedInY(i128),
    KleinTwistedInX(bool),
    KleinTwistedInY(bool),
    Cross,
    Sphere,
}

/// A side of 0 is infinite.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub shape: Shape,
    pub width: i128,
    pub height: i128,
}

pub const UNBOUNDED: Grid = Grid { shape: Shape::Plane, width: 0, height: 0 };

pub fn grid(longest: i128) -> impl Strategy<Value = Grid> {
    let shape = prop_oneof![
        Just(Shape::Plane),
        Just(Shape::Torus),
        (-50..50i128).prop_map(Shape::TorusShiftedInX),
        (-50..50i128).prop_map(Shape::TorusShiftedInY),
        prop::bool::ANY.prop_map(Shape::KleinTwistedInX),
        prop::bool::ANY.prop_map(Shape::KleinTwistedInY),
        Just(Shape::Cross),
        Just(Shape::Sphere),
    ];
    let side = || prop_oneof![1..6i128, 1..=longest];
    (shape, side(), side(), 0..5).prop_map(|(shape, width, height, open)| match (shape, open) {
        (Shape::Plane | Shape::Torus, 0) => Grid { shape, width: 0, height },
        (Shape::Plane | Shape::Torus, 1) => Grid { shape, width, height: 0 },
        (Shape::Sphere, _) => Grid { shape, width, height: width },
        _ => Grid { shape, width, height },
    })
}

impl Grid {
    pub fn suffix(&self) -> String {
        let (w, h) = (self.width, self.height);
        let one = |shifted| if shifted { "+1" } else { "" };
        match self.shape {
            Shape::Plane => format!(":P{w},{h}"),
            Shape::Torus => format!(":T{w},{h}"),
            Shape::TorusShiftedInX(shift) => format!(":T{w}{shift:+},{h}"),
            Shape::TorusShiftedInY(shift) => format!(":T{w},{h}{shift:+}"),
            Shape::KleinTwistedInX(shifted) => format!(":K{w}*{},{h}", one(shifted)),
            Shape::KleinTwistedInY(shifted) => format!(":K{w},{h}*{}", one(shifted)),
            Shape::Cross => format!(":C{w},{h}"),
            Shape::Sphere => format!(":S{w}"),
        }
    }

    pub fn contains(&self, (x, y): (i128, i128)) -> bool {
        let within = |at, side| side == 0 || (0..side).contains(&(at + side / 2));
        within(x, self.width) && within(y, self.height)
    }

    /// The cell that stands in for one that is on the grid or just outside it.
    pub fn stand_in(&self, cell: (i128, i128)) -> Option<(i128, i128)> {
        if self.contains(cell) {
            return Some(cell);
        }
        let (w, h) = (self.width, self.height);
        let (i, j) = (cell.0 + w / 2, cell.1 + h / 2);
        let beyond = |at: i128, side| if side == 0 { 0 } else { at.div_euclid(side) };
        let (across, down) = (beyond(i, w), beyond(j, h));
        let twist = |at, side, shifted| side - 1 - at - i128::from(shifted && side % 2 == 0);
        let (i, j) = match (self.shape, across, down) {
            (Shape::Plane, ..) => return None,
            (Shape::TorusShiftedInX(shift), ..) => (i + shift * down, j),
            (Shape::TorusShiftedInY(shift), ..) => (i, j + shift * across),
            (Shape::KleinTwistedInX(shifted), _, -1 | 1) => (twist(i, w, shifted), j),
            (Shape::KleinTwistedInY(shifted), -1 | 1, _) => (i, twist(j, h, shifted)),
            (Shape::Cross | Shape::Sphere, -1 | 1, -1 | 1) => (i - across, j - down),
            (Shape::Cross, 0, _) => (w - 1 - i, j),
            (Shape::Cross, _, 0) => (i, h - 1 - j),
            (Shape::Sphere, 0, _) => (j - down, i),
            (Shape::Sphere, _, 0) => (j, i - across),
            _ => (i, j),
        };
        let wrapped = |at: i128, side| if side == 0 { at } else { at.rem_euclid(side) - side / 2 };
        Some((wrapped(i, w), wrapped(j, h)))
    }
}

/// The cells after the step from `generation`.
pub fn step(table: &Table, grid: Grid, cells: &Cells, generation: u64) -> Cells {
    let range = |side: i128, at: fn(&(i128, i128)) -> i128| match side {
        0 => {
            cells.iter().map(at).min().unwrap_or(0) - 1..cells.iter().map(at).max().unwrap_or(0) + 2
        }
        _ => -(side / 2)..side - side / 2,
    };
    let (xs, ys) = (range(grid.width, |it| it.0), range(grid.height, |it| it.1));
    let is_alive = |cell| grid.stand_in(cell).is_some_and(|cell| cells.contains(&cell));
    let row = |y| (xs.start - 1..=xs.end).map(|x| usize::from(is_alive((x, y)))).collect();
    let rows: Vec<Vec<usize>> = (ys.start - 1..=ys.end).map(row).collect();
    let mut next = Vec::new();
    for (column, x) in xs.enumerate() {
        for (rows, y) in rows.windows(3).zip(ys.clone()) {
            let square = rows
                .iter()
                .flat_map(|row| &row[column..column + 3])
                .fold(0, |all, it| 2 * all + it);
            next.extend(table.next(square, generation).then_some((x, y)));
        }
    }
    next.into_iter().collect()
}
