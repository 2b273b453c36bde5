//! The instruction sets that the kernels are compiled for, and the choice between them.
#![allow(unsafe_code)]

use std::fmt;
use std::str::FromStr;

use super::program::{Program, UsesLogic};
use super::tile_pass::TileJob;
#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{Leaf, LeafBox, PlaneBoxes, TilePass, TileRange, Work, portable};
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
    /// 64-bit Arm, such as Apple Silicon, with NEON.
    Neon,
}

impl Kernel {
    /// The fastest first.
    const ALL: [Kernel; 4] = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable];

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        Kernel::ALL.into_iter().filter(|kernel| kernel.is_available()).collect()
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => {
                is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
                    && Kernel::Avx2.is_available()
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("popcnt")
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Kernel::Neon => true,
            other => other == Kernel::Portable,
        }
    }

    /// Writes the leaves that the work gives.
    pub(crate) fn run(self, work: Work, centres: &mut [Leaf]) {
        self.dispatch(work.program, work.program.starts_odd, (work, centres));
    }

    /// Takes the tiles of a range that are due through one generation.
    pub(crate) fn step_tiles(self, pass: &TilePass, range: &mut TileRange) {
        match pass.transition {
            None => self.dispatch(pass.program, pass.odd, TileJob::<false>(pass, range)),
            Some(_) => self.dispatch(pass.program, pass.odd, TileJob::<true>(pass, range)),
        }
    }

    /// Takes a box through its generations, of which the first may be an `odd` one.
    #[inline]
    pub(crate) fn run_box(self, program: &Program, odd: bool, faces: &mut LeafBox) {
        self.dispatch(program, odd, faces);
    }

    /// The same for several planes.
    pub(crate) fn run_boxes(self, program: &Program, odd: bool, boxes: PlaneBoxes) {
        self.dispatch(program, odd, boxes);
    }

    /// Runs something that counts bits, with an instruction for that if there is one.
    pub(crate) fn counting<T>(count: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has the instruction.
            return unsafe { x86::with_popcnt(count) };
        }
        count()
    }

    pub(super) fn dispatch(self, program: &Program, odd: bool, job: impl UsesLogic) {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard checks that the processor has the instructions.
            Kernel::Avx512 if self.is_available() => unsafe { x86::run_avx512(program, odd, job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Kernel::Avx2 if self.is_available() => unsafe { x86::run_avx2(program, odd, job) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Kernel::Neon => super::neon::run(program, odd, job),
            _ => portable::run(program, odd, job),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kernel::Avx512 => "avx512",
            Kernel::Avx2 => "avx2",
            Kernel::Neon => "neon",
            Kernel::Portable => "portable",
        })
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel, Error> {
        let named = |kernel: &Kernel| kernel.to_string().eq_ignore_ascii_case(name);
        Kernel::ALL.into_iter().find(named).ok_or_else(|| Error::Setting {
            cause: format!("there is no kernel {name:?}; choose avx512, avx2, neon or portable"),
        })
    }
}
