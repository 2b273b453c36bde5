//! Random streams of spaceships that pass, graze or hit each other.

use proptest::prelude::*;
use quadlife::{Orientation, Pattern};

use super::Cells;

/// The glider, and the light, middle and heavy spaceships.
const SHIPS: [&str; 4] = ["xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"];

/// A block, a beehive, an eater, a blinker, and a pentadecathlon, which reflects gliders.
const SCENERY: [&str; 5] = ["xs4_33", "xs6_696", "xs7_178c", "xp2_7", "xp15_4r4z4r4"];

fn cells_of(pattern: &Pattern) -> impl Iterator<Item = (i128, i128)> + use<> {
    pattern.live_cells().map(|(x, y)| (x.into(), y.into()))
}

/// Ships of one kind that head for the origin, with these numbers of generations between them.
fn stream(ship: &Pattern, gaps: &[u64], lane: i64) -> Pattern {
    let [now, next] = [ship, &ship.advance(4).unwrap()].map(|it| it.bounding_box().unwrap());
    let [dx, dy] = [next.x - now.x, next.y - now.y].map(|it| i64::try_from(it).unwrap());
    let aside = if dx == 0 { (lane, 0) } else { (0, lane) };
    let (mut stream, mut delay) = (ship.engine().empty(), 40);
    for gap in gaps {
        delay += gap;
        let laps = delay.div_ceil(4) as i64;
        let phase = ship.advance(4 * laps as u64 - delay).unwrap();
        stream |= phase.translate(aside.0 - dx * laps, aside.1 - dy * laps).unwrap();
    }
    stream
}

/// Streams on opposite headings, on any of the four axes, with lanes from colliding to clear.
pub fn opposed_streams(most_ships: usize) -> impl Strategy<Value = Cells> {
    let gaps = move || prop::collection::vec(36..90u64, 1..=most_ships);
    let others =
        prop::collection::vec((gaps(), prop_oneof![-18..18i64, -70..70i64], 1..4usize), 1..3);
    let scenery =
        prop::collection::vec((0..SCENERY.len(), 0..8usize, -50..50i64, -50..50i64), 0..4);
    (0..6usize, 0..8usize, gaps(), others, scenery, -300..300i64, -300..300i64).prop_map(
        |(kind, turn, gaps, others, scenery, x, y)| {
            let kind = kind.saturating_sub(2);
            let ship: Pattern = SHIPS[kind].parse().unwrap();
            let mut all = stream(&ship, &gaps, 0);
            for (gaps, lane, other_kind) in others {
                let other =
                    if kind == 0 { ship.clone() } else { SHIPS[other_kind].parse().unwrap() };
                let heading = |it: &Pattern| {
                    let [now, next] =
                        [it, &it.advance(4).unwrap()].map(|it| it.bounding_box().unwrap());
                    [next.x - now.x, next.y - now.y]
                };
                let turned = Orientation::ALL.map(|it| other.orient(it).unwrap());
                let oncoming = turned.iter().find(|it| heading(it) == heading(&ship).map(|it| -it));
                all |= stream(oncoming.unwrap(), &gaps, lane);
            }
            for (kind, turn, x, y) in scenery {
                let object: Pattern = SCENERY[kind].parse().unwrap();
                all |= object.orient(Orientation::ALL[turn]).unwrap().translate(x, y).unwrap();
            }
            cells_of(&all.orient(Orientation::ALL[turn]).unwrap().translate(x, y).unwrap())
                .collect()
        },
    )
}

/// Two long, irregular streams of gliders that pass each other 40 lanes apart.
pub fn passing_gliders(ships: u64) -> Pattern {
    let glider: Pattern = SHIPS[0].parse().unwrap();
    let gaps = |seed: u64| {
        Vec::from_iter((0..ships).map(|at| 60 + (at * at * seed + at * 7) % 1009 % 131))
    };
    stream(&glider, &gaps(31), 0)
        | stream(&glider.orient(Orientation::Rotate180).unwrap(), &gaps(57), 40)
}
