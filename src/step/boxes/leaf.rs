//! The boxes of the lowest level. To the recursion, the tables and the collector, their faces are just words.
//!
//! A face has the words of each plane in turn. A North face that lasts less than a whole box has one more,
//! with its generations.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use super::tables::{Faces, Tables};
use crate::kernel::{ByteBox, Kernel, Leaf, LeafBox, PlaneBoxes, Program, bytes};
use crate::rule::{Encoding, Lookups, Transition};
use crate::step::layout::{Layout, PlaneRule};
use crate::store::{Id, LEAF_LEVEL, Level};
use crate::tree::MOST_PLANES;

/// The words in the Cells, West and North of one box.
const BIT_WORDS: [usize; 3] = [4, 8, 9];
const BYTE_WORDS: [usize; 3] = [2, 4, 6];

/// Set beside the generations if the first is an odd one.
const ODD: u64 = 1 << 8;

#[derive(Clone, Copy)]
pub(super) struct Leaves<'a> {
    kernel: Kernel,
    program: &'a Program,
    layout: Layout,
    form: Form<'a>,
}

#[derive(Clone, Copy)]
enum Form<'a> {
    /// 16 cells square, with a box of bits for each plane. It suits two states and Generations.
    Bits { states: usize },
    /// 4 cells square, with one box of bytes for all the states and one for a sweep.
    Bytes(&'a Lookups, Encoding),
}

impl<'a> Leaves<'a> {
    pub fn new(kernel: Kernel, program: &'a Program, planes: &'a PlaneRule) -> Self {
        let form = match planes.transition() {
            None => Form::Bits { states: 2 },
            Some((&Transition::Fading { states }, _)) => Form::Bits { states },
            Some((Transition::Lookup(lookups), encoding)) => Form::Bytes(lookups, encoding),
        };
        Leaves { kernel, program, layout: planes.layout, form }
    }

    pub fn level(&self) -> Level {
        if let Form::Bits { .. } = self.form { LEAF_LEVEL } else { ByteBox::SIDE.ilog2() }
    }

    /// The words in a North face that lasts for a whole box.
    pub fn north_words(&self) -> usize {
        match self.form {
            Form::Bits { .. } => BIT_WORDS[2] * self.layout.planes(),
            Form::Bytes(..) => BYTE_WORDS[2] * (1 + self.layout.sweeps),
        }
    }

    /// About how many times as long as one of Life's a box takes.
    pub fn cost(&self) -> f64 {
        match self.form {
            Form::Bits { .. } => self.program.cost() + (self.layout.planes() - 1) as f64,
            Form::Bytes(lookups, _) => 2.0 + lookups.at(false).cost() as f64 / 3.0,
        }
    }

    #[inline(always)]
    pub fn run(&self, tables: &mut Tables, key: Faces) -> Faces {
        match (self.form, self.layout.planes()) {
            (Form::Bits { .. }, 1) => self.run_bits::<1>(tables, key, 1, 2),
            (Form::Bits { states }, 2) => self.run_bits::<2>(tables, key, 2, states),
            (Form::Bits { states }, count) => {
                self.run_bits::<MOST_PLANES>(tables, key, count, states)
            }
            (Form::Bytes(lookups, encoding), _) => match self.layout.sweeps {
                0 => run_bytes::<1>(tables, key, lookups, encoding),
                _ => run_bytes::<2>(tables, key, lookups, encoding),
            },
        }
    }

    #[inline(never)]
    fn run_bits<const MOST: usize>(
        &self,
        tables: &mut Tables,
        key: Faces,
        count: usize,
        states: usize,
    ) -> Faces {
        let count = if MOST < MOST_PLANES { MOST } else { count };
        let short = tables.words(key[2]).get(BIT_WORDS[2] * count).copied();
        let (generations, odd) = duration(short, Leaf::SIDE);
        let mut boxes = [LeafBox::zeroed(); MOST];
        for (plane, it) in boxes[..count].iter_mut().enumerate() {
            *it = LeafBox {
                cells: part(tables, key[0], plane),
                west: part(tables, key[1], plane),
                north: part(tables, key[2], plane),
                generations: generations as u32,
            };
        }
        match &mut boxes[..count] {
            [only] if MOST == 1 => self.kernel.run_box(self.program, odd, only),
            planes => {
                let boxes = PlaneBoxes { planes, states, state_planes: self.layout.states };
                self.kernel.run_boxes(self.program, odd, boxes);
            }
        }
        let (cells, west) = (
            boxes.map(|it| cast::<_, [u64; 4]>(it.cells)),
            boxes.map(|it| cast::<_, [u64; 8]>(it.west)),
        );
        let north = boxes.map(|it| cast::<_, [u64; 9]>(it.north));
        faces_of(
            tables,
            [cast_slice(&cells[..count]), cast_slice(&west[..count]), cast_slice(&north[..count])],
            short,
        )
    }

    /// The North face with no cells that lasts for some of a box's generations.
    pub fn lasting(&self, tables: &mut Tables, generations: u32, odd: bool) -> Id {
        short_north(
            tables,
            &vec![0; self.north_words()],
            u64::from(generations) | (ODD * u64::from(odd)),
        )
    }

    /// The face of 16 by 16 cells with these planes. It takes the room of [`Leaves::BOXES_FOR_A_FACE`].
    pub fn face_of(&self, tables: &mut Tables, planes: &[Leaf]) -> Id {
        let Form::Bytes(_, encoding) = self.form else {
            let words = planes.iter().flat_map(|&leaf| cast::<_, [u64; 4]>(leaf));
            let mut all = [0; BIT_WORDS[0] * MOST_PLANES];
            all.iter_mut().zip(words).for_each(|(place, word)| *place = word);
            return tables.leaf_of(&all[..BIT_WORDS[0] * planes.len()]);
        };
        let (states, sweep) = planes.split_at(self.layout.states);
        let quarters = from_fn(|quarter| {
            let quarters = from_fn(|part| {
                let ([x, y], mut words) = (corner_of(quarter, part), [0; 2 * BYTE_WORDS[0]]);
                for (at, eight) in cast_slice_mut::<_, [u8; 8]>(&mut words).iter_mut().enumerate() {
                    let bits = |Leaf(rows): &Leaf| {
                        let [upper, lower] = [0, 1].map(|row| rows[y + at % 2 * 2 + row] >> x & 15);
                        (upper | lower << 4) as u8
                    };
                    let planes = [states, sweep][at / 2].iter().map(bits).enumerate();
                    *eight = planes
                        .map(|(plane, bits)| bytes::in_plane(encoding, plane, bits))
                        .sum::<u64>()
                        .to_le_bytes();
                }
                tables.leaf_of(&words[..BYTE_WORDS[0] * (1 + sweep.len())])
            });
            tables.face(quarters)
        });
        tables.face(quarters)
    }

    pub const BOXES_FOR_A_FACE: usize = 7;

    /// One plane of a face of 16 by 16 cells.
    pub fn plane_of(&self, tables: &Tables, face: Id, plane: usize) -> Leaf {
        let Form::Bytes(_, encoding) = self.form else { return part(tables, face, plane) };
        let (layer, plane) = if plane < self.layout.states { (0, plane) } else { (1, 0) };
        let mut rows = [0; Leaf::SIDE];
        for (quarter, face) in tables.quarters[face.index()].into_iter().enumerate() {
            for (at, face) in
                tables.quarters[face.index()].into_iter().enumerate().filter(|it| !it.1.is_empty())
            {
                let ([x, y], cells) =
                    (corner_of(quarter, at), part::<[[u8; 8]; 2]>(tables, face, layer));
                for (pair, eight) in rows[y..].chunks_mut(2).zip(cells) {
                    let bits = u16::from(bytes::bits_of(encoding, eight, plane));
                    (pair[0], pair[1]) = (pair[0] | (bits & 15) << x, pair[1] | bits >> 4 << x);
                }
            }
        }
        Leaf(rows)
    }
}

/// Where a quarter of a quarter lies in a leaf.
fn corner_of(quarter: usize, part: usize) -> [usize; 2] {
    [quarter % 2 * 8 + part % 2 * 4, quarter / 2 * 8 + part / 2 * 4]
}

#[inline(never)]
fn run_bytes<const LAYERS: usize>(
    tables: &mut Tables,
    key: Faces,
    lookups: &Lookups,
    encoding: Encoding,
) -> Faces {
    let short = tables.words(key[2]).get(BYTE_WORDS[2] * LAYERS).copied();
    let (generations, odd) = duration(short, ByteBox::SIDE);
    let mut boxes: [ByteBox; LAYERS] = from_fn(|layer| ByteBox {
        cells: part(tables, key[0], layer),
        west: part(tables, key[1], layer),
        north: part(tables, key[2], layer),
    });
    ByteBox::run(&mut boxes, lookups, encoding, generations, odd);
    let (cells, west) = (
        boxes.map(|it| cast::<_, [u64; 2]>(it.cells)),
        boxes.map(|it| cast::<_, [u64; 4]>(it.west)),
    );
    let north = boxes.map(|it| cast::<_, [u64; 6]>(it.north));
    faces_of(tables, [cast_slice(&cells), cast_slice(&west), cast_slice(&north)], short)
}

/// A box's generations, and whether the first is odd.
#[inline(always)]
fn duration(short: Option<u64>, side: usize) -> (usize, bool) {
    short.map_or((side, false), |word| ((word % ODD) as usize, word >= ODD))
}

/// The words of a face for one of its boxes.
#[inline(always)]
pub(super) fn part<T: Pod>(tables: &Tables, face: Id, at: usize) -> T {
    let len = size_of::<T>() / size_of::<u64>();
    let words = tables.words(face).get(at * len..(at + 1) * len);
    words.map_or(T::zeroed(), |words| bytemuck::pod_read_unaligned(cast_slice(words)))
}

#[inline(always)]
fn faces_of(tables: &mut Tables, [cells, west, north]: [&[u64]; 3], short: Option<u64>) -> Faces {
    let hashes = [Tables::hash_leaf(cells), Tables::hash_leaf(west), Tables::hash_leaf(north)];
    hashes.into_iter().for_each(|hash| tables.prefetch_leaf(hash));
    let north = match short {
        Some(duration) => short_north(tables, north, duration),
        None => tables.leaf(north, hashes[2]),
    };
    [tables.leaf(cells, hashes[0]), tables.leaf(west, hashes[1]), north]
}

fn short_north(tables: &mut Tables, rows: &[u64], duration: u64) -> Id {
    let mut words = [0; BIT_WORDS[2] * MOST_PLANES + 1];
    words[..rows.len()].copy_from_slice(rows);
    words[rows.len()] = duration;
    tables.leaf_of(&words[..=rows.len()])
}
