//! Bounded grids: the part of a rule string after the colon.

use std::fmt;
use std::ops::RangeInclusive;

/// The longest side of a bounded grid, which is Golly's limit too.
pub(crate) const MAX_SIDE: u32 = 2_000_000_000;

/// A bounded grid. On a plane or a plain torus a side of 0 is infinite, but not both are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub width: u32,
    pub height: u32,
    pub(super) shape: Shape,
}

/// How the edges join. Pairs are for the top and bottom edges, then for the left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Plane,
    /// At most one shift is not 0.
    Torus {
        shifts: [i64; 2],
    },
    /// One pair is twisted, and only that may have a shift, of 1.
    Klein {
        twists: [bool; 2],
        shifts: [i64; 2],
    },
    Cross,
    Sphere,
}

/// One side as it is written, such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u32,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Side, String> {
        let (text, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (text, shift) = (text.trim(), if shift.is_empty() { "0" } else { shift.trim() });
        let length = text.strip_suffix('*').unwrap_or(text).parse().ok();
        let length = length
            .filter(|&length| length <= MAX_SIDE)
            .ok_or_else(|| format!("a side of the grid must be a whole number up to {MAX_SIDE}"))?;
        let shift = shift.parse().map_err(|_| "the grid's shift must be a whole number")?;
        Ok(Side { length, twisted: text.ends_with('*'), shift })
    }

    /// The shift without its whole laps of the side.
    fn net_shift(self) -> i64 {
        self.shift.checked_rem(self.length.into()).unwrap_or(self.shift)
    }
}

impl Grid {
    pub fn plane(width: u32, height: u32) -> Grid {
        Grid { width, height, shape: Shape::Plane }
    }

    /// Reads a suffix such as `T30+5,20`. Two infinite sides are no grid at all.
    pub(super) fn parse(suffix: &str) -> Result<Option<Grid>, String> {
        let letter = suffix.chars().next().unwrap_or(' ').to_ascii_uppercase();
        if !"PTKCS".contains(letter) {
            return Err("a bounded grid starts with P, T, K, C or S, as in :T30,20".into());
        }
        let sides = match suffix[1..].split_once(',') {
            Some((width, height)) => [Side::parse(width)?, Side::parse(height)?],
            None => Side::parse(&suffix[1..])
                .map(|side| [side, Side { twisted: false, shift: 0, ..side }])?,
        };
        let [width, height] = sides.map(|side| side.length);
        let (twists, shifts) = (sides.map(|side| side.twisted), sides.map(Side::net_shift));
        let is_finite = width != 0 && height != 0;
        let is_shifted = sides.iter().any(|side| side.shift != 0);
        let shape = match letter {
            'P' | 'T' | 'C' | 'S' if twists != [false; 2] => Err("only a Klein bottle takes a *"),
            'P' | 'C' | 'S' if is_shifted => Err("only a torus or a Klein bottle takes a shift"),
            'P' => Ok(Shape::Plane),
            'T' if shifts == [0; 2] => Ok(Shape::Torus { shifts }),
            _ if !is_finite => {
                Err("only a plane or a torus with no shift can have an infinite side")
            }
            'T' if !shifts.contains(&0) => Err("only one side of a torus can be shifted"),
            'T' => Ok(Shape::Torus { shifts }),
            'K' => klein(sides),
            'C' => Ok(Shape::Cross),
            _ if width == height => Ok(Shape::Sphere),
            _ => Err("a sphere must be square"),
        }?;
        Ok((width != 0 || height != 0).then_some(Grid { width, height, shape }))
    }

    /// The range of x and the range of y, where they are finite.
    pub fn ranges(&self) -> [Option<RangeInclusive<i64>>; 2] {
        [self.width, self.height]
            .map(i64::from)
            .map(|side| (side != 0).then(|| -(side / 2)..=side - 1 - side / 2))
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        self.ranges()
            .into_iter()
            .zip([x, y])
            .all(|(range, at)| range.is_none_or(|range| range.contains(&at)))
    }

    pub fn is_unshifted_torus(&self) -> bool {
        self.shape == Shape::Torus { shifts: [0; 2] }
    }

    /// Whether the edges are dead, rather than joined.
    pub fn is_plane(&self) -> bool {
        self.shape == Shape::Plane
    }
}

fn klein(sides: [Side; 2]) -> Result<Shape, &'static str> {
    if sides[0].twisted && sides[1].twisted {
        return Err("a Klein bottle has one *; a cross-surface (:C) twists both sides");
    }
    let twists = [sides[0].twisted, !sides[0].twisted];
    if sides[usize::from(twists[0])].shift != 0 {
        return Err("a Klein bottle can be shifted only on its twisted side");
    }
    let shifts = sides.map(|side| i64::from(side.net_shift() != 0 && side.length % 2 == 0));
    Ok(Shape::Klein { twists, shifts })
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, twists, shifts) = match self.shape {
            Shape::Plane => ('P', [false; 2], [0; 2]),
            Shape::Torus { shifts } => ('T', [false; 2], shifts),
            Shape::Klein { twists, shifts } => ('K', twists, shifts),
            Shape::Cross => ('C', [false; 2], [0; 2]),
            Shape::Sphere => return write!(f, "S{}", self.width),
        };
        for (at, (before, length)) in
            [(letter, self.width), (',', self.height)].into_iter().enumerate()
        {
            write!(f, "{before}{length}{}", if twists[at] { "*" } else { "" })?;
            if shifts[at] != 0 {
                write!(f, "{:+}", shifts[at])?;
            }
        }
        Ok(())
    }
}
