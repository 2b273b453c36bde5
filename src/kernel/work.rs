//! A batch of squares for a kernel, and the code that every instruction set runs on it.

use super::logic::Logic;
use super::program::{Program, UsesLogic};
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

/// The work, and where its leaves go.
impl UsesLogic for (Work<'_>, &mut [Leaf]) {
    #[inline(always)]
    fn run<V: Vector<N>, const N: usize>(self, logic: impl Logic<V>) {
        let (Work { blocks, width, generations, .. }, centres) = self;
        let generations = generations as usize;
        match width {
            Width::Narrow | Width::Whole => {
                narrow::run::<V, N>(blocks, generations, width == Width::Whole, logic, centres);
            }
            Width::Wide => wide::run::<V, N>(blocks, generations, logic, centres),
        }
    }
}
