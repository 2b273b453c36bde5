//! A rule in the form that the kernels run.
//!
//! Life is a fixed formula. Any other rule is a circuit, which becomes machine code where the
//! processor is known and the system allows it. Elsewhere a rule that depends only on a cell and the
//! total of its square is a polynomial, and the rest are interpreted.

#[cfg(target_arch = "x86_64")]
use std::sync::OnceLock;

#[cfg(target_arch = "x86_64")]
use super::assembler::{AVX2, AVX512, Code};
use super::circuit::Circuit;
use super::interpreter::Interpreter;
use super::listing::Listing;
use super::logic::{Life, Logic};
use super::polynomial::Polynomial;
use super::vector::Vector;
use crate::rule::RuleTable;

/// Something to do with a rule's logic, on any instruction set.
///
/// Everything that it calls must be inlined into the callers that enable an instruction set, or
/// each intrinsic becomes a call.
pub(super) trait UsesLogic {
    fn run<V: Vector<N>, const N: usize>(self, logic: impl Logic<V>);
}

/// The steps of a rule, from the kernel's first generation on.
pub(crate) struct Program {
    rule: RuleTable,
    steps: Steps,
    /// For even generations and odd ones. Life needs none.
    circuits: Option<[Circuit; 2]>,
    pub(super) starts_odd: bool,
    /// The circuits for each instruction set, once it has been asked for.
    #[cfg(target_arch = "x86_64")]
    pub(super) code: (Assembled<AVX2>, Assembled<AVX512>),
}

#[cfg(target_arch = "x86_64")]
type Assembled<const SET: usize> = OnceLock<Option<[Code<SET>; 2]>>;

/// Pairs are for even generations and odd ones.
enum Steps {
    Life,
    Polynomials([Polynomial; 2]),
    Listings([Listing; 2]),
}

#[inline(always)]
fn in_turn<T>([even, odd]: &[T; 2], starts_odd: bool) -> [&T; 2] {
    if starts_odd { [odd, even] } else { [even, odd] }
}

impl Program {
    pub fn new(rule: &RuleTable) -> Program {
        let phases = rule.phases();
        let circuits = (phases != [RuleTable::LIFE; 2]).then(|| {
            let even = Circuit::of(&phases[0]);
            let odd = if phases[0] == phases[1] { even.clone() } else { Circuit::of(&phases[1]) };
            [even, odd]
        });
        let steps = match circuits.as_ref().map(|it| (it, phases.each_ref().map(Polynomial::of))) {
            None => Steps::Life,
            Some((_, [Some(even), Some(odd)])) => Steps::Polynomials([even, odd]),
            Some((circuits, _)) => Steps::Listings(circuits.each_ref().map(Listing::of)),
        };
        Program {
            rule: *rule,
            steps,
            circuits,
            starts_odd: false,
            #[cfg(target_arch = "x86_64")]
            code: Default::default(),
        }
    }

    pub fn runs(&self, rule: &RuleTable) -> bool {
        self.rule == *rule
    }

    /// Whether the first generation of a [`Work`](super::Work) is an odd one.
    pub fn start_odd(&mut self, odd: bool) {
        self.starts_odd = odd;
    }

    /// About how many times as long as Life's a generation takes.
    pub fn cost(&self) -> f64 {
        self.circuits.as_ref().map_or(1.0, |[even, _]| 1.1 + even.gates.len() as f64 / 32.0)
    }

    /// The circuits as machine code, in the order that the kernel takes them.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(super) fn assemble<'a, const SET: usize>(
        &self,
        code: &'a Assembled<SET>,
        odd: bool,
    ) -> Option<[&'a Code<SET>; 2]> {
        let [first, second] = self.circuits.as_ref()?;
        let assemble = || Some([Code::of(first)?, Code::of(second)?]);
        Some(in_turn(code.get_or_init(assemble).as_ref()?, odd))
    }

    /// Runs a job without machine code of the rule's own.
    #[inline(always)]
    pub(super) fn run<V: Vector<N>, const N: usize>(&self, odd: bool, job: impl UsesLogic) {
        let zero = V::splat(0);
        match &self.steps {
            Steps::Life => job.run::<V, N>([Life; 2]),
            Steps::Polynomials(both) => {
                let [first, second] = in_turn(both, odd);
                job.run::<V, N>([first.in_vectors(zero), second.in_vectors(zero)]);
            }
            Steps::Listings(both) => job.run::<V, N>(Interpreter::new(in_turn(both, odd), zero)),
        }
    }
}
