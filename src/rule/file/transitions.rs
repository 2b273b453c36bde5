//! A table's transitions with nothing left implied, and the search for their decision diagram.

use ahash::AHashMap;

use crate::rule::Allowance;
use crate::rule::diagram::{Diagram, Place, Reader};
use crate::rule::lookup::{Lookup, Masks};

/// The number of a set of states. That of a single state is the state.
pub(super) type Set = u32;

/// The most transitions after expanding variables and symmetries, and the most of those for each state
/// if they have no diagram.
const MOST_TRANSITIONS: usize = 1 << 20;
const MOST_WITHOUT_DIAGRAM: usize = 1 << 25;

/// The search for a diagram gives up after this many steps, which take about a fifth of a second.
const MOST_WORK: usize = 40 << 20;
/// The steps that a lookup in a hash table is worth.
const LOOKUP_WORK: usize = 24;

/// What a tail takes, with its place in a map.
const TAIL_BYTES: usize = 64;

pub(super) struct Transitions<'a> {
    pub allowance: &'a mut Allowance,
    states: usize,
    order: &'static [Place],
    /// A bit for each state of each set.
    sets: Vec<[u64; 4]>,
    numbers: AHashMap<[u64; 4], Set>,
    /// The sets of each transition, one after another.
    inputs: Vec<Set>,
    outputs: Vec<u8>,
}

impl<'a> Transitions<'a> {
    pub fn new(states: usize, order: &'static [Place], allowance: &'a mut Allowance) -> Self {
        let (sets, numbers, inputs, outputs) = Default::default();
        let mut transitions =
            Transitions { allowance, states, order, sets, numbers, inputs, outputs };
        (0..states).for_each(|state| _ = transitions.set(&[state as u8]));
        transitions
    }

    pub fn set(&mut self, states: &[u8]) -> Set {
        let mut bits = [0; 4];
        states.iter().for_each(|state| bits[usize::from(state / 64)] |= 1 << (state % 64));
        *self.numbers.entry(bits).or_insert_with(|| {
            self.sets.push(bits);
            self.sets.len() as Set - 1
        })
    }

    pub fn has(&self, set: Set, state: u8) -> bool {
        has(&self.sets, set, state)
    }

    /// Adds a transition, which gives way to all earlier ones.
    pub fn add(&mut self, sets: &[Set], output: u8) -> Result<(), String> {
        if self.outputs.len() == MOST_TRANSITIONS {
            return Err(too_many(MOST_TRANSITIONS));
        }
        self.allowance.take(2 * (size_of_val(sets) + size_of::<u32>()))?;
        self.inputs.extend(sets);
        self.outputs.push(output);
        Ok(())
    }

    pub fn lookup(mut self) -> Result<Lookup, String> {
        // A cell that nothing matches stays as it is.
        let any = self.set(&Vec::from_iter((0..self.states).map(|state| state as u8)));
        for state in 0..self.states {
            self.inputs.push(state as Set);
            self.inputs.extend(self.order[1..].iter().map(|_| any));
            self.outputs.push(state as u8);
        }
        let (tails, start) = Tails::of(&mut self, any)?;
        let tails = Tails { sets: &self.sets, tails };
        match Diagram::of(&tails, start, self.order, self.states, MOST_WORK, self.allowance) {
            Some(diagram) => Ok(Lookup::of(&diagram, self.states)),
            None if self.outputs.len() * self.states <= MOST_WITHOUT_DIAGRAM => {
                self.allowance.take(self.inputs.len() * self.states / 8)?;
                Ok(Lookup::Masks(self.masks()))
            }
            None => Err(too_many(MOST_WITHOUT_DIAGRAM / self.states)),
        }
    }

    fn masks(mut self) -> Masks {
        self.outputs.truncate(self.outputs.len() - self.states);
        let (cells, states) = (self.order.len(), self.states);
        let mut words = vec![0; self.outputs.len().div_ceil(64) * cells * states];
        for (at, sets) in self.inputs.chunks(cells).take(self.outputs.len()).enumerate() {
            let words = words[at / 64 * cells * states..].chunks_mut(states);
            for (words, &set) in words.zip(sets) {
                for (state, word) in words.iter_mut().enumerate() {
                    *word |= u64::from(self.has(set, state as u8)) << (at % 64);
                }
            }
        }
        Masks { order: self.order.to_vec(), words, outputs: self.outputs, states }
    }
}

fn has(sets: &[[u64; 4]], set: Set, state: u8) -> bool {
    sets[set as usize][usize::from(state / 64)] >> (state % 64) & 1 == 1
}

fn too_many(limit: usize) -> String {
    format!("with its variables and symmetries, the table passes the limit of {limit} transitions")
}

/// What a transition asks of the cells that have not been read yet. Equal ones are stored once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tail {
    /// The set for the next cell, and the number of the tail after that.
    set: Set,
    rest: u32,
    output: u8,
    /// Whether it matches whatever those cells are.
    is_certain: bool,
}

struct Tails<'a> {
    sets: &'a [[u64; 4]],
    tails: Vec<Tail>,
}

impl Tails<'_> {
    /// All the tails, and the numbers of those that are whole transitions.
    fn of(transitions: &mut Transitions, any: Set) -> Result<(Vec<Tail>, Vec<u32>), String> {
        let ends = (0..transitions.states).map(|it| Tail {
            set: any,
            rest: 0,
            output: it as u8,
            is_certain: true,
        });
        let (mut tails, mut numbers) = (Vec::from_iter(ends), AHashMap::new());
        let mut whole = Vec::new();
        let all = transitions.inputs.chunks(transitions.order.len()).zip(&transitions.outputs);
        for (sets, &output) in all {
            let before = tails.len();
            whole.push(sets.iter().rfold(output.into(), |rest: u32, &set| {
                *numbers.entry([set, rest]).or_insert_with(|| {
                    let Tail { output, is_certain, .. } = tails[rest as usize];
                    tails.push(Tail { set, rest, output, is_certain: is_certain && set == any });
                    tails.len() as u32 - 1
                })
            }));
            transitions.allowance.take((tails.len() - before) * TAIL_BYTES)?;
        }
        Ok((tails, whole))
    }
}

impl Reader for Tails<'_> {
    /// The tails that may still match, in order of priority.
    type Memory = Vec<u32>;

    fn read(&self, known: &Vec<u32>, _: usize, state: u8) -> Vec<u32> {
        let tail = |number: u32| self.tails[number as usize];
        let mut rests = Vec::new();
        for Tail { set, rest, output, .. } in known.iter().map(|&it| tail(it)) {
            if has(self.sets, set, state) {
                if tail(rest).is_certain {
                    // It makes all later tails needless, and those just before it with the same outcome.
                    while rests.pop_if(|last| tail(*last).output == output).is_some() {}
                    rests.push(rest);
                    break;
                }
                rests.push(rest);
            }
        }
        // Among neighbours with the same outcome, the order does not matter.
        rests
            .chunk_by_mut(|&a, &b| tail(a).output == tail(b).output)
            .for_each(<[u32]>::sort_unstable);
        rests.dedup();
        rests
    }

    fn outcome(&self, known: &Vec<u32>) -> u8 {
        self.tails[known[0] as usize].output
    }

    fn cost(&self, known: &Vec<u32>) -> usize {
        known.len() + LOOKUP_WORK
    }
}
