//! A circuit as operations of two operands, for vectors that have none of three.

use super::circuit::{Circuit, INPUTS};

#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// It ignores its operands.
    Ones,
    And,
    NotFirstAnd,
    Or,
    Xor,
}

/// The circuit's inputs are the first values, each step makes the next, and the last is the output.
pub(super) struct Listing {
    pub steps: Vec<(Operation, [usize; 2])>,
}

/// A shortest way to compute a function of three bits, which is named by its table.
#[derive(Clone, Copy)]
enum Recipe {
    Input(usize),
    Apply(Operation, [u8; 2]),
}

const INPUT_TABLES: [u8; 3] = [0xaa, 0xcc, 0xf0];

fn recipes() -> [Recipe; 256] {
    let mut found = [None; 256];
    (0..3).for_each(|at| found[usize::from(INPUT_TABLES[at])] = Some(Recipe::Input(at)));
    found[255] = Some(Recipe::Apply(Operation::Ones, [INPUT_TABLES[0]; 2]));
    let mut by_steps = vec![INPUT_TABLES.to_vec(), vec![255]];
    for steps in 1.. {
        by_steps.resize(by_steps.len().max(steps + 1), Vec::new());
        for first in 0..steps {
            let seconds = by_steps[steps - 1 - first].clone();
            for (a, b) in by_steps[first]
                .clone()
                .into_iter()
                .flat_map(|a| seconds.iter().map(move |&b| (a, b)))
            {
                use Operation::*;
                for (operation, table) in
                    [(And, a & b), (NotFirstAnd, !a & b), (Or, a | b), (Xor, a ^ b)]
                {
                    if found[usize::from(table)].is_none() {
                        found[usize::from(table)] = Some(Recipe::Apply(operation, [a, b]));
                        by_steps[steps].push(table);
                    }
                }
            }
        }
        if found.iter().all(Option::is_some) {
            break;
        }
    }
    found.map(|recipe| recipe.expect("every function has been found"))
}

impl Listing {
    pub fn of(circuit: &Circuit) -> Listing {
        let (recipes, mut listing) = (recipes(), Listing { steps: Vec::new() });
        let mut values = Vec::from_iter(0..INPUTS);
        for gate in &circuit.gates {
            values.push(listing.add(
                &recipes,
                gate.table,
                gate.inputs.map(|signal| values[signal]),
            ));
        }
        let output = values[values.len() - 1];
        if listing.steps.is_empty() || output != INPUTS + listing.steps.len() - 1 {
            listing.steps.push((Operation::Or, [output; 2]));
        }
        listing
    }

    fn add(&mut self, recipes: &[Recipe; 256], table: u8, inputs: [usize; 3]) -> usize {
        match recipes[usize::from(table)] {
            Recipe::Input(at) => inputs[at],
            Recipe::Apply(operation, operands) => {
                let operands = operands.map(|table| self.add(recipes, table, inputs));
                self.steps.push((operation, operands));
                INPUTS + self.steps.len() - 1
            }
        }
    }
}
