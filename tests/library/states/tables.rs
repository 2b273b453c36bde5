//! Random rule tables, against a stepper that reads each table directly.

use std::collections::HashMap;

use quadlife::{Error, Loader};

use super::*;
use crate::common::seeded;

/// Each neighbourhood's places in the 3x3 square, and its symmetries besides `none` and `permute`.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    ),
    ("hexagonal", &[1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[3, 5], &["reflect"]),
];

/// A state, or the number of a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    State(u8),
    Variable(usize),
}

#[derive(Debug)]
struct Table {
    states: u8,
    kind: usize,
    symmetry: &'static str,
    /// They are named from `a`.
    variables: Vec<Vec<u8>>,
    transitions: Vec<Vec<Entry>>,
}

impl Table {
    fn random(kind: usize, symmetry: &'static str, states: u8, count: usize, seed: u64) -> Table {
        let mut state = seed;
        let mut below = |limit: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % limit
        };
        let mut variable = |at: usize| {
            let mut values = Vec::from_iter(0..states);
            (1..values.len()).for_each(|at| values.swap(at, below(at + 1)));
            values.truncate(usize::from(states) - at % 2 * below(states.into()));
            values
        };
        let (variables, cells) =
            (Vec::from_iter((0..20).map(&mut variable)), NEIGHBOURHOODS[kind].1.len() + 1);
        let mut transition = |_| {
            // The first two variables are often bound, and the others never are.
            let mut entries = Vec::from_iter((0..cells).map(|at| match below(8) {
                0 | 1 => Entry::State(below(states.into()) as u8),
                2 => Entry::Variable(below(2)),
                3 if symmetry != "permute" => Entry::Variable(3 + 2 * at),
                _ => Entry::Variable(2 + 2 * at),
            }));
            entries[below(cells)] = Entry::State(1 + below(usize::from(states) - 1) as u8);
            let output = entries[below(cells)];
            entries.push(if matches!(output, Entry::Variable(0 | 1)) {
                output
            } else {
                Entry::State(below(states.into()) as u8)
            });
            entries
        };
        Table {
            states,
            kind,
            symmetry,
            variables,
            transitions: (0..count).map(&mut transition).collect(),
        }
    }

    fn text(&self) -> String {
        let name = |at: usize| char::from(b'a' + at as u8).to_string();
        let Table { states, symmetry, .. } = self;
        let mut text = format!(
            "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{}\nsymmetries:{symmetry}\n",
            NEIGHBOURHOODS[self.kind].0
        );
        for (at, values) in self.variables.iter().enumerate() {
            text += &format!(
                "var {}={{{}}}\n",
                name(at),
                Vec::from_iter(values.iter().map(u8::to_string)).join(",")
            );
        }
        for entries in &self.transitions {
            let word = |entry: &Entry| match *entry {
                Entry::State(state) => state.to_string(),
                Entry::Variable(at) => name(at),
            };
            text += &(Vec::from_iter(entries.iter().map(word)).join(",") + "\n");
        }
        text
    }

    fn next(&self, square: [u8; 9]) -> u8 {
        let ring = Vec::from_iter(NEIGHBOURHOODS[self.kind].1.iter().map(|&at| square[at]));
        for entries in &self.transitions {
            let choices =
                |at: usize| match entries.iter().filter(|it| **it == Entry::Variable(at)).count() {
                    0 | 1 => vec![None],
                    _ => self.variables[at].iter().copied().map(Some).collect(),
                };
            for bound in
                choices(1).into_iter().flat_map(|b| choices(0).into_iter().map(move |a| [a, b]))
            {
                let values = |entry: &Entry| match *entry {
                    Entry::State(state) => vec![state],
                    Entry::Variable(at) => bound
                        .get(at)
                        .copied()
                        .flatten()
                        .map_or(self.variables[at].clone(), |it| vec![it]),
                };
                let sets = Vec::from_iter(entries.iter().map(values));
                if sets[0].contains(&square[4]) && self.matches(&sets[1..=ring.len()], &ring) {
                    return sets[ring.len() + 1][0];
                }
            }
        }
        square[4]
    }

    fn matches(&self, sets: &[Vec<u8>], ring: &[u8]) -> bool {
        let n = ring.len();
        if self.symmetry == "permute" {
            // Each group of the sets needs as many cells that some of them allow.
            let cells =
                Vec::from_iter(sets.iter().map(|set| {
                    (0..n).map(|at| u32::from(set.contains(&ring[at])) << at).sum::<u32>()
                }));
            let allowed = |group: u32| {
                (0..n).filter(|at| group >> at & 1 == 1).fold(0, |all, at| all | cells[at])
            };
            return (0..1 << n).all(|group: u32| allowed(group).count_ones() >= group.count_ones());
        }
        let turns = self
            .symmetry
            .trim_start_matches("rotate")
            .trim_end_matches("reflect")
            .parse()
            .unwrap_or(1);
        let mirrored =
            Vec::from_iter((0..n).map(|at| ring[if n == 2 { 1 - at } else { (n - at) % n }]));
        let rings = [ring, &mirrored];
        let fits =
            |ring: &[u8], shift: usize| (0..n).all(|at| sets[at].contains(&ring[(at + shift) % n]));
        let rings = &rings[..1 + usize::from(self.symmetry.contains("reflect"))];
        rings.iter().any(|ring| (0..turns).any(|turn| fits(ring, turn * n / turns)))
    }

    fn check(&self, grid: Grid, cells: &States, steps: &[u64]) {
        let file = format!("x = 0, y = 0, rule = Random{}\n!\n{}", grid.suffix(), self.text());
        let rule = file
            .parse::<Pattern>()
            .unwrap_or_else(|error| panic!("{error} in {file}"))
            .rule()
            .clone();
        let cells = cells.iter().map(|(&cell, state)| (cell, state % self.states)).collect();
        let mut known = HashMap::new();
        assert_follows(&rule, grid, &cells, steps, |square, _| {
            *known.entry(square).or_insert_with(|| self.next(square))
        });
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn each_neighbourhood_and_symmetry_matches_the_table(seed: u64, cells in soup(0..60u8), grid in any_grid()) {
        for (kind, (.., own)) in NEIGHBOURHOODS.into_iter().enumerate() {
            for (at, symmetry) in own.iter().chain(&["none", "permute"]).enumerate() {
                let states = 2 + (seed as usize % 4 + at) as u8 % 4;
                Table::random(kind, symmetry, states, 12, seed ^ at as u64).check(grid, &cells, &[1, 6]);
            }
        }
    }

    #[test]
    fn tables_of_many_states_match_too(seed: u64, cells in soup(0..=255u8)) {
        // The second is too irregular for a decision diagram.
        Table::random(0, "rotate4", 255, 6, seed).check(model::UNBOUNDED, &cells, &[1, 3]);
        Table::random(1, "rotate8reflect", 9, 40, seed).check(model::UNBOUNDED, &cells, &[1, 3]);
    }
}

const HEAD: &str = "@RULE Bad\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";

fn load_rule(text: &str) -> Result<Rule, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Bad.rule"), text).unwrap();
    Loader::new().rules(folder.path()).find_rule("Bad")
}

#[test]
fn a_mistake_in_a_rule_file_is_named_with_its_line() {
    let tree = "@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n";
    let wide = HEAD.replace(":3", ":256")
        + &format!(
            "var a={{{}}}\nvar b={{a}}\nvar c={{a}}\n",
            Vec::from_iter((1..256).map(|it| it.to_string())).join(",")
        );
    for (text, line, cause) in [
        (format!("{HEAD}0,1,0,0,0"), 6, "6 entries"),
        (format!("{HEAD}\n# a remark\n0,1,0,0,0,3"), 8, "state 3"),
        (format!("{HEAD}0,x,0,0,0,1"), 6, "neither"),
        (format!("{HEAD}var a={{0,1}}\n1,0,0,0,0,a"), 7, "not among the inputs"),
        (format!("{HEAD}var a={{0,1}}\n0,a,0,0,0,1"), 7, "empty space"),
        (format!("{HEAD}100002\nn_states:4"), 7, "must come first"),
        (format!("{wide}a,a,b,b,c,c"), 9, "limit"),
        (HEAD.replace("none", "rotate8"), 5, "no symmetry"),
        (HEAD.replace("vonNeumann", "Margolus"), 4, "Margolus"),
        (HEAD.replace(":3", ":257"), 3, "256"),
        ("@RULE Bad\n@COLORS\n1 0 0 0".into(), 1, "no @TABLE"),
        (format!("{tree}1 0 2"), 6, "state 2"),
        (format!("{tree}1 0 1\n3 0 0"), 7, "level 2"),
        (format!("{tree}1 0 1\n2 0 0"), 7, "num_nodes"),
        (format!("{tree}1 1 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3"), 10, "empty space"),
    ] {
        let message = load_rule(&text).unwrap_err().to_string();
        assert!(
            message.contains(&format!("Bad.rule: line {line}: ")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_rule_file_is_read_however_it_was_saved() {
    let clean = format!("{HEAD}0,1,0,0,0,2\n@COLORS\n2 1 2 3 blue\n");
    let expected = load_rule(&clean).unwrap();
    assert_eq!(expected.colours(), [[48; 3], [255, 0, 0], [1, 2, 3]]);
    let bare = clean[clean.find("n_states").unwrap()..clean.find("@COLORS").unwrap()].to_owned();
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(',', " "),
        clean.replace(',', ""),
        bare,
    ] {
        assert_eq!(load_rule(&text).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn a_rule_with_any_kind_of_space_is_carried_by_what_is_saved() {
    for space in ["\u{b}", "\u{c}", "\u{85}", "\u{a0}", "\u{2028}"] {
        let table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n";
        let rule = table.replace('\n', &format!("\n{space}"));
        let text = format!("x = 1, y = 1, rule = Mine\nB!\n@RULE Mine\n{space}{rule}");
        let pattern: quadlife::Pattern = text.parse().unwrap();
        for format in [quadlife::Format::Rle, quadlife::Format::Macrocell] {
            let mut saved = Vec::new();
            pattern.write(&mut saved, format).unwrap();
            let again: quadlife::Pattern = String::from_utf8(saved).unwrap().parse().unwrap();
            assert_eq!(again, pattern, "{space:?}");
        }
    }
}
