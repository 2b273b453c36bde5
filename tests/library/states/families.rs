//! Generations, History, Super and Investigator, on any base rule and grid.

use super::*;
use crate::common::seeded;
use crate::rules::model::Table;

/// Each neighbourhood's letter, and its neighbours as bits from the north-west down.
const NEIGHBOURHOODS: [(&str, usize); 3] =
    [("", 0b111_101_111), ("V", 0b010_101_010), ("H", 0b110_101_011)];

/// A base rule, its spelling and its neighbours.
fn base() -> impl Strategy<Value = (Table, String, usize)> {
    let counting = (0..3usize, 0..512u16, 0..512u16).prop_map(|(kind, births, survivals)| {
        let (letter, neighbours) = NEIGHBOURHOODS[kind];
        let digits = |counts: u16| {
            String::from_iter(
                (0..=neighbours.count_ones())
                    .filter(|it| counts >> it & 1 == 1)
                    .map(|it| it.to_string()),
            )
        };
        (
            Table::counting(births, survivals, neighbours),
            format!("B{}/S{}{letter}", digits(births), digits(survivals)),
            neighbours,
        )
    });
    let life = (Table::life(), "Life".to_owned(), NEIGHBOURHOODS[0].1);
    prop_oneof![
        Just(life),
        counting,
        model::table().prop_map(|it| (it.clone(), it.map(), NEIGHBOURHOODS[0].1))
    ]
}

fn bits(square: [u8; 9], is_alive: impl Fn(u8) -> bool) -> usize {
    square.into_iter().fold(0, |all, state| 2 * all + usize::from(is_alive(state)))
}

fn neighbours(square: [u8; 9], mask: usize) -> Vec<u8> {
    (0..9).filter(|at| mask >> (8 - at) & 1 == 1).map(|at| square[at]).collect()
}

fn next_in_super(cell: u8, around: &[u8], lives: bool) -> u8 {
    let beside = |state: u8| around.contains(&state);
    let parents =
        Vec::from_iter(BTreeSet::from_iter(around.iter().copied().filter(|it| it % 2 == 1)));
    if cell == 6 {
        6
    } else if beside(6) && (cell == 7 || cell == 8 || cell >= 13) {
        0
    } else if cell % 2 == 1 {
        match cell {
            _ if lives && !beside(6) => cell,
            1 => 2,
            3 | 5 => 4,
            7 | 9 | 11 => cell + 1,
            _ => 0,
        }
    } else if lives {
        match (cell, &parents[..]) {
            (4, _) => 3,
            (8, _) => 7,
            (_, &[state @ 9..=25] | &[3, state @ 13..=25] | &[7, state @ (9 | 11)]) => state,
            (_, [_, ..]) if parents.iter().all(|&it| it == 7 || it >= 13) => 13,
            _ => 1,
        }
    } else {
        match cell {
            14 => 0,
            16 if !parents.is_empty() || beside(14) => 14,
            24 if !parents.is_empty() || beside(14) || beside(18) => 18,
            18 if beside(22) => 22,
            22 if beside(20) => 20,
            20 if beside(18) => 18,
            _ => cell,
        }
    }
}

fn next_in_investigator(square: [u8; 9], mask: usize, lives: impl Fn(usize) -> bool) -> u8 {
    let (cell, around) = (square[4], neighbours(square, mask));
    let beside = |states: &[u8]| around.iter().any(|it| states.contains(it));
    let counts = |it: u8| [1, 2, 4, 6, 8, 10, 12, 15, 16, 17 + cell, 19 + cell].contains(&it);
    match cell {
        6 | 10 | 12 | 19 => cell + 1,
        7 | 11 | 13 | 20 => cell - 1,
        2.. => cell,
        1 if beside(&[2, 3, 6, 7, 14, 16]) => 0,
        0 if beside(&[8, 9, 12, 13, 14]) => 1,
        0 if beside(&[15, 16]) && !beside(&[1]) => 0,
        _ => lives(bits(square, counts) & (mask | 16)).into(),
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn generations_follows_its_definition(
        mut table in model::table(),
        (states, cells) in prop_oneof![3..6u8, 3..=255u8, Just(255)].prop_flat_map(|last| (Just(last), soup(prop_oneof![Just(1), 1..=last]))),
        grid in any_grid(),
        steps in steps(),
    ) {
        table.0[0] = false;
        let rule = format!("{}/{}{}", table.map(), u32::from(states) + 1, grid.suffix()).parse().unwrap();
        assert_follows(&rule, grid, &cells, &steps, |square, _| match square[4] {
            0 | 1 if table.0[bits(square, |it| it == 1)] => 1,
            cell if cell == 0 || cell == states => 0,
            cell => cell + 1,
        });
    }

    #[test]
    fn history_and_super_follow_their_definitions(
        (table, name, mask) in base(),
        (suffix, cells) in prop_oneof![Just(("History", 2u8)), Just(("History", 5)), Just(("History", 6)), Just(("Super", 5)), Just(("Super", 25))]
            .prop_flat_map(|(suffix, last)| (Just(suffix), soup(1..=last))),
        grid in any_grid(),
        steps in steps(),
    ) {
        let rule = format!("{name}{suffix}{}", grid.suffix()).parse().unwrap();
        assert_follows(&rule, grid, &cells, &steps, |square, generation| {
            next_in_super(square[4], &neighbours(square, mask), table.next(bits(square, |it| it % 2 == 1), generation))
        });
    }

    #[test]
    fn investigator_follows_its_definition(
        (table, name, mask) in base(),
        cells in soup(prop_oneof![3 => Just(1), 1 => 2..=20u8]),
        grid in any_grid(),
        steps in steps(),
    ) {
        let rule = format!("{name}Investigator{}", grid.suffix()).parse().unwrap();
        assert_follows(&rule, grid, &cells, &steps, |square, generation| {
            next_in_investigator(square, mask, |live| table.next(live, generation))
        });
    }
}
