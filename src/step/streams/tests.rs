//! The test of independence, on single nodes. A wrong one seldom shows in a whole run.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::StreamDescent;
use super::lanes::{Interval, Margins, are_apart, join};
use crate::step::context::Context;
use crate::step::descent::Descent;
use crate::step::hash::HashDescent;
use crate::store::{Id, Level, ResultKind, Store, Tree, level_index};
use crate::tree::{self, Operation};
use crate::{Kernel, Orientation, Pattern, Rect};

type Cells = Vec<(i64, i64)>;

/// Every phase and orientation of the glider and the three standard spaceships, and some blocks.
fn shapes() -> Vec<Cells> {
    let mut shapes = Vec::new();
    for code in ["xq4_153", "xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6", "xs4_33"] {
        let ship: Pattern = code.parse().unwrap();
        for (phase, orientation) in (0..4).flat_map(|phase| Orientation::ALL.map(|it| (phase, it)))
        {
            let shape = ship.advance(phase).unwrap().orient(orientation).unwrap();
            shapes.push(shape.live_cells().collect());
        }
    }
    shapes
}

struct Bench {
    store: Store,
    context: Context,
    hash: HashDescent,
    streams: StreamDescent,
}

impl Bench {
    /// The node of this level around the origin, with those of the cells that lie in it.
    fn node(&mut self, level: Level, mut cells: Cells) -> Tree {
        let (store, (x, y)) = (&mut self.store, tree::corner(level));
        let all = tree::scatter(store, Tree::EMPTY, &mut cells).unwrap();
        let inside =
            tree::crop(store, all, &Rect::new(x, y, 1u32 << level, 1u32 << level)).unwrap();
        tree::trim(store, inside).and_then(|it| tree::pad(store, it, level)).unwrap()
    }

    /// Whether the pair's full result, united, is that of its union.
    fn agrees(&mut self, halves: [Tree; 2]) -> bool {
        let Bench { store, context, hash, streams } = self;
        let Tree { level, id } = tree::combine(store, Operation::UNION, halves).unwrap();
        if id.is_empty() {
            return true;
        }
        streams.begin(store, context, level, ResultKind::Full, halves.map(|it| it.id)).unwrap();
        let result = streams.run(store, context, hash, u64::MAX).unwrap().unwrap();
        streams.abandon(store);
        let united =
            tree::combine(store, Operation::UNION, result.map(|id| Tree { level: level - 1, id }));
        hash.ask(store, context, level, ResultKind::Full, &[id]).unwrap();
        hash.resume(store, context, u64::MAX).unwrap();
        let expected: Id = store.levels[level_index(level)].result(ResultKind::Full, id);
        united.unwrap().id == expected
    }
}

/// Scatters two to five ships and blocks over a node, and deals them to the halves at random.
/// Returns how many such cases went wrong, and how often two live halves were advanced apart.
fn random_splits(margins: Margins, cases: u32) -> (usize, u64) {
    let context = Context::new(Kernel::available()[0]);
    let mut bench = Bench {
        store: Store::new(),
        context,
        hash: HashDescent::default(),
        streams: StreamDescent::default(),
    };
    bench.streams.margins = margins;
    bench.context.sizes.set(&mut bench.store, &1u8.into(), false);
    let (shapes, mut random) = (shapes(), TestRng::from_seed(RngAlgorithm::XorShift, &[7; 16]));
    let wrong = (0..cases).filter(|case| {
        let (level, mut halves) = (5 + case % 2, [Cells::new(), Cells::new()]);
        // Some straddle the rim. In half of the cases they crowd together, so as to graze.
        let reach = if random.random() { (1 << (level - 1)) + 3 } else { 10 };
        for _ in 0..[2, 2, 2, 3, 4, 5][random.random_range(0..6)] {
            let [x, y] = [(); 2].map(|()| random.random_range(-reach..=reach));
            let shape = &shapes[random.random_range(0..shapes.len())];
            halves[random.random_range(0..2)]
                .extend(shape.iter().map(|cell| (cell.0 + x, cell.1 + y)));
        }
        let halves = halves.map(|cells| bench.node(level, cells));
        !bench.agrees(halves)
    });
    (wrong.count(), bench.streams.counts()[1])
}

#[test]
fn any_split_gives_the_ordinary_result() {
    let (wrong, passings) = random_splits(Margins::default(), 100_000);
    assert_eq!(wrong, 0);
    assert!(passings > 10_000, "{passings}");
}

#[test]
fn narrow_margins_are_caught() {
    assert!(random_splits(Margins { diagonal: 4, orthogonal: 2 }, 100_000).0 > 0);
}

#[test]
fn joining_lanes_loses_nothing_until_there_are_too_many() {
    let mut random = TestRng::from_seed(RngAlgorithm::XorShift, &[9; 16]);
    for count in (1..300).step_by(7) {
        let lanes: Vec<i32> =
            (0..count).map(|_| random.random_range(-40 * count..40 * count)).collect();
        let mut joined: Vec<Interval> = lanes.iter().map(|&lane| [lane; 2]).collect();
        join(&mut joined, 11);
        assert!(joined.len() <= 64);
        for other in (-41 * count..41 * count).step_by(3) {
            let is_clear = lanes.iter().all(|lane| (lane - other).abs() >= 11);
            let is_apart = are_apart(&joined, &[[other; 2]], 11);
            assert!(is_apart == is_clear || is_clear && count > 64);
        }
    }
}
