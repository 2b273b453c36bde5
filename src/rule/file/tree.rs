//! A `@TREE` section, which lists the nodes of a decision diagram from the bottom up.

use super::lines::{Fault, Line, on_line, quoted, restless, state_count};
use crate::rule::Allowance;
use crate::rule::diagram::{Diagram, ENTRY_BYTES, Place};
use crate::rule::lookup::Lookup;

/// NW, NE, SW, SE, N, W, E, S and the centre. With four neighbours it is the last five.
const ORDER: [Place; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];

/// The number of states, and the rule. The section opens on line `start`.
pub(super) fn parse<'t>(
    lines: impl Iterator<Item = Line<'t>>,
    start: u64,
    allowance: &mut Allowance,
) -> Result<(usize, Lookup), Fault> {
    let (mut tree, mut last) = (NodeList::default(), start);
    for (number, line) in lines {
        let bytes = tree.states.map_or(0, |states| (states + 1) * ENTRY_BYTES);
        allowance.take(bytes).and_then(|()| tree.read(line)).map_err(on_line(number))?;
        last = number;
    }
    tree.finish().map_err(on_line(last))
}

#[derive(Default)]
struct NodeList {
    states: Option<usize>,
    neighbours: Option<usize>,
    count: Option<usize>,
    levels: Vec<usize>,
    entries: Vec<u32>,
}

impl NodeList {
    fn heading(&self) -> Result<(usize, usize, usize), String> {
        let all = || Some((self.states?, self.neighbours?, self.count?));
        all().ok_or_else(|| "a tree starts with num_states, num_neighbors and num_nodes".into())
    }

    fn read(&mut self, line: &str) -> Result<(), String> {
        let number = |text: &str| {
            text.trim()
                .parse::<usize>()
                .map_err(|_| format!("{} is not a whole number", quoted(text)))
        };
        match line
            .split_once('=')
            .filter(|_| self.levels.is_empty())
            .map(|(key, it)| (key.trim(), it.trim()))
        {
            Some(("num_states", text)) => self.states = Some(state_count(text)?),
            Some(("num_neighbors", text @ ("4" | "8"))) => self.neighbours = Some(number(text)?),
            Some(("num_neighbors", _)) => return Err("num_neighbors must be 4 or 8".into()),
            Some(("num_nodes", text)) => self.count = Some(number(text)?),
            _ => self.add(&line.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?)?,
        }
        Ok(())
    }

    fn add(&mut self, numbers: &[usize]) -> Result<(), String> {
        let ((states, ..), level) = (self.heading()?, numbers[0]);
        if numbers.len() != states + 1 || level == 0 {
            return Err(format!("a node is a level from 1 up, and then {states} entries"));
        }
        for &entry in &numbers[1..] {
            let entry = match level {
                1 if entry < states => entry,
                1 => return Err(format!("state {entry} is out of range for {states} states")),
                _ if self.levels.get(entry) == Some(&(level - 1)) => entry * states,
                _ => return Err(format!("{entry} is not an earlier node of level {}", level - 1)),
            };
            self.entries.push(entry as u32);
        }
        self.levels.push(level);
        Ok(())
    }

    fn finish(self) -> Result<(usize, Lookup), String> {
        let (states, neighbours, count) = self.heading()?;
        if self.levels.len() != count {
            return Err(format!("num_nodes is {count}, but the tree has {}", self.levels.len()));
        } else if self.levels.last() != Some(&(neighbours + 1)) {
            return Err(format!(
                "the last node is the root, and must have level {}",
                neighbours + 1
            ));
        }
        let (order, root) = (ORDER[8 - neighbours..].to_vec(), ((count - 1) * states) as u32);
        let diagram = Diagram { order, entries: self.entries, root };
        match diagram.next([0; 9]) {
            0 => Ok((states, Lookup::of(&diagram, states))),
            state => Err(restless(state)),
        }
    }
}
