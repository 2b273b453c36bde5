//! The base case: takes small squares through a few generations in vector registers.
//!
//! Cells at the rim of a square go wrong, one more each generation, but the errors do not reach
//! its central half in the generations asked for. So shifts may bring in anything at the edges.
#![allow(unsafe_code)]

mod circuit;
mod interpreter;
mod logic;
mod narrow;
mod polynomial;
mod portable;
mod vector;
mod wide;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::str::FromStr;

use self::interpreter::Interpreter;
pub(super) use self::logic::Program;
use self::logic::{Life, Logic, Steps};
use self::vector::Vector;
use super::lookup::Lookup;
use super::{Leaf, Quad};
use crate::Error;

/// An instruction set for the innermost loop. The choice changes speed, never a result.
///
/// ```
/// use quadlife::Kernel;
///
/// assert!(Kernel::available().contains(&Kernel::Portable));
/// assert_eq!("avx2".parse::<Kernel>()?, Kernel::Avx2);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// x86-64 with AVX-512 F and BW.
    Avx512,
    /// x86-64 with AVX2.
    Avx2,
    /// Plain Rust, for any processor.
    Portable,
}

impl Kernel {
    const FASTEST_FIRST: [Kernel; 3] = [Kernel::Avx512, Kernel::Avx2, Kernel::Portable];

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        Kernel::FASTEST_FIRST.into_iter().filter(|kernel| kernel.is_available()).collect()
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => {
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => is_x86_feature_detected!("avx2"),
            other => other == Kernel::Portable,
        }
    }

    /// Writes the central leaf of each block of 2 by 2 leaves, after 1 to 8 generations.
    pub(super) fn run(
        self,
        program: &Program,
        leaves: &Lookup<Leaf>,
        blocks: &[Quad],
        generations: u32,
        centres: &mut [Leaf],
    ) {
        self.dispatch(Work { program, leaves, quads: blocks, wide: false, generations }, centres);
    }

    /// Writes the four central leaves of each square of four blocks, after 1 to 16 generations.
    pub(super) fn run_wide(
        self,
        program: &Program,
        leaves: &Lookup<Leaf>,
        blocks: &[Quad],
        generations: u32,
        centres: &mut [Leaf],
    ) {
        self.dispatch(Work { program, leaves, quads: blocks, wide: true, generations }, centres);
    }

    fn dispatch(self, work: Work, centres: &mut [Leaf]) {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard checks that the processor has the instructions.
            Kernel::Avx512 if self.is_available() => unsafe { x86::run_avx512(work, centres) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Kernel::Avx2 if self.is_available() => unsafe { x86::run_avx2(work, centres) },
            _ => work.run::<portable::Rows, 1>(centres),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kernel::Avx512 => "avx512",
            Kernel::Avx2 => "avx2",
            Kernel::Portable => "portable",
        })
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel, Error> {
        let named = |kernel: &Kernel| kernel.to_string().eq_ignore_ascii_case(name);
        Kernel::FASTEST_FIRST.into_iter().find(named).ok_or_else(|| Error::Setting {
            cause: format!("there is no kernel {name:?}; choose avx512, avx2 or portable"),
        })
    }
}

#[derive(Clone, Copy)]
struct Work<'a> {
    program: &'a Program,
    leaves: &'a Lookup<'a, Leaf>,
    quads: &'a [Quad],
    wide: bool,
    generations: u32,
}

impl Work<'_> {
    /// Everything from here down must be inlined into the callers that enable an instruction
    /// set, or each intrinsic becomes a call.
    #[inline(always)]
    fn run<V: Vector<N>, const N: usize>(self, centres: &mut [Leaf]) {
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
        if self.wide {
            wide::run::<V, N>(self, logic, centres);
        } else {
            narrow::run::<V, N>(self, logic, centres);
        }
    }
}
