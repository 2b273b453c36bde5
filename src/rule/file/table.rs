//! A `@TABLE` section: variables, and transitions that stand for all their values and symmetric images.

use std::collections::BTreeMap;
use std::rc::Rc;

use ahash::AHashMap;

use super::lines::{Fault, Line, on_line, quoted, restless, state_count};
use super::transitions::{Set, Transitions};
use crate::rule::Allowance;
use crate::rule::diagram::{MIDDLE, Place};
use crate::rule::lookup::Lookup;

/// Each neighbourhood's cells in the order that a transition lists them, and its own symmetries.
const NEIGHBOURHOODS: [(&str, &[Place], &[&str]); 4] = [
    ("vonNeumann", &[MIDDLE, 1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[MIDDLE, 1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    ),
    (
        "hexagonal",
        &[MIDDLE, 1, 5, 8, 7, 3, 0],
        &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    ),
    ("oneDimensional", &[MIDDLE, 3, 5], &["reflect"]),
];

/// What a variable and its set take in their maps.
const VARIABLE_BYTES: usize = 384;

/// The number of states, and the rule. The section opens on line `start`.
pub(super) fn parse<'t>(
    lines: impl Iterator<Item = Line<'t>>,
    start: u64,
    allowance: &'t mut Allowance,
) -> Result<(usize, Lookup), Fault> {
    let (mut lines, mut heading, mut last) = (lines.peekable(), Heading::default(), start);
    while let Some((number, line)) = lines.next_if(|it| it.1.contains(':')) {
        heading.read(line).map_err(on_line(number))?;
        last = number;
    }
    let mut table = heading.table(allowance).map_err(on_line(last))?;
    for (number, line) in lines {
        table.read(line).map_err(on_line(number))?;
    }
    Ok((table.states, table.transitions.lookup().map_err(on_line(start))?))
}

#[derive(Default)]
struct Heading<'t> {
    states: Option<usize>,
    neighbourhood: Option<usize>,
    symmetries: Option<&'t str>,
}

impl<'t> Heading<'t> {
    fn read(&mut self, line: &'t str) -> Result<(), String> {
        let (key, value) = line.split_once(':').unwrap_or_default();
        match (key.trim(), value.trim()) {
            ("n_states", count) => self.states = Some(state_count(count)?),
            ("symmetries", name) => self.symmetries = Some(name),
            ("neighborhood", name) => {
                let known = NEIGHBOURHOODS.iter().position(|it| it.0.eq_ignore_ascii_case(name));
                self.neighbourhood = Some(known.ok_or_else(|| {
                    format!(
                        "{} is not vonNeumann, Moore, hexagonal or oneDimensional",
                        quoted(name)
                    )
                })?);
            }
            _ => {
                return Err(format!("{} is not n_states, neighborhood or symmetries", quoted(key)));
            }
        }
        match (self.neighbourhood.map(|at| NEIGHBOURHOODS[at]), self.symmetries) {
            (Some((name, _, own)), Some(it))
                if !own.contains(&it) && !["none", "permute"].contains(&it) =>
            {
                Err(format!(
                    "{name} has no symmetry {}; it has none, permute, {}",
                    quoted(it),
                    own.join(", ")
                ))
            }
            _ => Ok(()),
        }
    }

    fn table(self, allowance: &'t mut Allowance) -> Result<Table<'t>, String> {
        let Heading { states: Some(states), neighbourhood: Some(at), symmetries: Some(symmetries) } =
            self
        else {
            return Err("a table starts with n_states, neighborhood and symmetries".into());
        };
        let order = NEIGHBOURHOODS[at].1;
        let images = (symmetries != "permute").then(|| images(order.len() - 1, symmetries));
        let transitions = Transitions::new(states, order, allowance);
        let (variables, is_quiet) = Default::default();
        Ok(Table { states, cells: order.len(), images, variables, transitions, is_quiet })
    }
}

/// For each image under a symmetry, the neighbour that comes to each place on the ring.
fn images(ring: usize, symmetry: &str) -> Vec<Vec<usize>> {
    let turns = symmetry.chars().find_map(|it| it.to_digit(10)).unwrap_or(1) as usize;
    // North is the first neighbour and stays, unless there are only west and east.
    let mirror = |at: usize| if ring == 2 { 1 - at } else { (ring - at) % ring };
    let flips = if symmetry.contains("reflect") { &[false, true][..] } else { &[false] };
    let image = |flips: bool, turn: usize| {
        (0..ring)
            .map(|at| (if flips { mirror(at) } else { at } + turn * ring / turns) % ring)
            .collect()
    };
    flips.iter().flat_map(|&flips| (0..turns).map(move |turn| image(flips, turn))).collect()
}

/// The states of an entry, in the order in which they were declared, and their set.
type Values = (Rc<[u8]>, Set);

struct Table<'t> {
    states: usize,
    /// How many cells a transition reads.
    cells: usize,
    /// `None` for every order of the neighbours.
    images: Option<Vec<Vec<usize>>>,
    variables: AHashMap<&'t str, Values>,
    transitions: Transitions<'t>,
    /// Set once a transition has matched empty space.
    is_quiet: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| it.is_whitespace() || ",={}".contains(it)).filter(|it| !it.is_empty())
}

impl<'t> Table<'t> {
    fn read(&mut self, line: &'t str) -> Result<(), String> {
        let mut entries = Vec::from_iter(words(line));
        if line.contains(':') {
            return Err("n_states, neighborhood and symmetries must come first".into());
        } else if let ["var", name, values @ ..] = &entries[..] {
            return self.declare(name, values);
        } else if line.contains(['=', '{', '}']) {
            return Err("a set of states needs a line of its own, such as var a={0,1}".into());
        } else if self.states <= 10 && self.variables.is_empty() && !line.contains(',') {
            entries = line.matches(|it: char| !it.is_whitespace()).collect();
        }
        let Some(entries) = entries.get(..=self.cells) else {
            return Err(format!(
                "a transition has {} entries, not {}",
                self.cells + 1,
                entries.len()
            ));
        };
        self.expand(entries)
    }

    fn declare(&mut self, name: &'t str, entries: &[&str]) -> Result<(), String> {
        let (mut values, mut has) = (Vec::new(), [false; 256]);
        for entry in entries {
            let (states, _) = self.values(entry)?;
            values.extend(
                states.iter().filter(|&&it| !std::mem::replace(&mut has[usize::from(it)], true)),
            );
        }
        if values.is_empty() {
            return Err(format!("the variable {} has no states", quoted(name)));
        }
        self.transitions.allowance.take(VARIABLE_BYTES + values.len())?;
        let set = self.transitions.set(&values);
        self.variables.insert(name, (values.into(), set));
        Ok(())
    }

    fn values(&self, entry: &str) -> Result<Values, String> {
        match (self.variables.get(entry), entry.parse::<u64>()) {
            (Some(values), _) => Ok(values.clone()),
            (_, Ok(state)) if state < self.states as u64 => {
                Ok(([state as u8].into(), state as Set))
            }
            (_, Ok(state)) => {
                Err(format!("state {state} is out of range for {} states", self.states))
            }
            _ => Err(format!("{} is neither a state nor a variable", quoted(entry))),
        }
    }

    /// Adds a transition for each value of the variables that appear twice.
    fn expand(&mut self, entries: &[&str]) -> Result<(), String> {
        let values = entries.iter().map(|it| self.values(it)).collect::<Result<Vec<_>, _>>()?;
        let is_bound = |at: &usize| entries.iter().filter(|it| **it == entries[*at]).count() > 1;
        let bound = (0..entries.len()).filter(|&at| values[at].0.len() > 1).filter(is_bound);
        let bound: BTreeMap<&str, &[u8]> = bound.map(|at| (entries[at], &*values[at].0)).collect();
        if values[self.cells].0.len() > 1 && !bound.contains_key(entries[self.cells]) {
            let name = quoted(entries[self.cells]);
            return Err(format!(
                "the new state is the variable {name}, which is not among the inputs"
            ));
        }
        for mut case in 0..bound.values().fold(1, |all: u64, it| all * it.len() as u64) {
            let mut sets = Vec::from_iter(values.iter().map(|it| it.1));
            // The first name changes fastest.
            for (name, states) in &bound {
                let state = states[(case % states.len() as u64) as usize];
                case /= states.len() as u64;
                (0..sets.len())
                    .filter(|&at| entries[at] == *name)
                    .for_each(|at| sets[at] = state.into());
            }
            let output = sets.pop().expect("the new state") as u8;
            if !self.is_quiet && sets.iter().all(|&set| self.transitions.has(set, 0)) {
                self.is_quiet = if output == 0 { true } else { return Err(restless(output)) };
            }
            self.add_images(sets, output)?;
        }
        Ok(())
    }

    fn add_images(&mut self, mut sets: Vec<Set>, output: u8) -> Result<(), String> {
        let Some(images) = &self.images else {
            sets[1..].sort_unstable();
            self.transitions.add(&sets, output)?;
            while next_permutation(&mut sets[1..]) {
                self.transitions.add(&sets, output)?;
            }
            return Ok(());
        };
        let image = |from: &Vec<usize>| {
            [sets[0]].into_iter().chain(from.iter().map(|at| sets[at + 1])).collect()
        };
        let mut images: Vec<Vec<Set>> = images.iter().map(image).collect();
        images.sort_unstable();
        images.dedup();
        images.iter().try_for_each(|sets| self.transitions.add(sets, output))
    }
}

/// Puts the items in the next of their distinct orders, unless this is the last.
fn next_permutation(items: &mut [Set]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|&it| it > items[pivot]).expect("the next item");
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}
