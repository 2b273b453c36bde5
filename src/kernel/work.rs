//! A batch of squares for a kernel, and the code that every instruction set runs on it.

use super::interpreter::Interpreter;
use super::logic::{Life, Logic};
use super::program::{Program, Steps};
use super::vector::Vector;
use super::{Leaf, narrow, wide};

/// The size of the squares in a batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Width {
    /// Each block gives its central leaf, after 1 to 8 generations.
    Narrow,
    /// Each block gives all four of its leaves, which are wrong as far in from its rim as there are
    /// generations.
    Whole,
    /// Each four blocks are a square, and give its four central leaves after 1 to 16 generations.
    Wide,
}

#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub program: &'a Program,
    /// Each is 2 by 2 leaves, in reading order.
    pub blocks: &'a [[Leaf; 4]],
    pub width: Width,
    pub generations: u32,
}

impl Work<'_> {
    /// Everything from here down must be inlined into the callers that enable an instruction
    /// set, or each intrinsic becomes a call.
    #[inline(always)]
    pub(super) fn run<V: Vector<N>, const N: usize>(self, centres: &mut [Leaf]) {
        let zero = V::from_lanes([&[0; 8]; N]);
        match &self.program.steps {
            Steps::Life => self.run_with::<V, N>([Life; 2], centres),
            Steps::Polynomials(both) => {
                let [first, second] = self.program.in_turn(both);
                self.run_with::<V, N>([first.in_vectors(zero), second.in_vectors(zero)], centres);
            }
            Steps::Circuits(both) => {
                self.run_with::<V, N>(Interpreter::new(self.program.in_turn(both), zero), centres);
            }
        }
    }

    #[inline(always)]
    fn run_with<V: Vector<N>, const N: usize>(self, logic: impl Logic<V>, centres: &mut [Leaf]) {
        let generations = self.generations as usize;
        match self.width {
            Width::Narrow | Width::Whole => narrow::run::<V, N>(
                self.blocks,
                generations,
                self.width == Width::Whole,
                logic,
                centres,
            ),
            Width::Wide => wide::run::<V, N>(self.blocks, generations, logic, centres),
        }
    }
}
