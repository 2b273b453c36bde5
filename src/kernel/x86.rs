//! The kernel's vector in AVX2 and AVX-512 registers.
//!
//! The vector types are private to this file, and only `run_avx2` and `run_avx512` use them. Those
//! may be called only on a processor with the instructions, which makes each intrinsic here sound.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;

use super::assembler::{AVX2, AVX512, Code};
use super::logic::{Formula, Row};
use super::program::{Program, UsesLogic};
use super::vector::{Cells, Half, Total, Vector, Words};

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub(super) fn run_avx2(program: &Program, odd: bool, job: impl UsesLogic) {
    match program.assemble(&program.code.0, odd) {
        Some([first, second]) => job.run::<Avx2, 2>([Avx2Code(first), Avx2Code(second)]),
        None => program.run::<Avx2, 2>(odd, job),
    }
}

#[target_feature(enable = "avx512f,avx512bw,bmi1,popcnt")]
pub(super) fn run_avx512(program: &Program, odd: bool, job: impl UsesLogic) {
    match program.assemble(&program.code.1, odd) {
        Some([first, second]) => job.run::<Avx512, 4>([Avx512Code(first), Avx512Code(second)]),
        None => program.run::<Avx512, 4>(odd, job),
    }
}

#[target_feature(enable = "popcnt")]
pub(super) fn with_popcnt<T>(count: impl FnOnce() -> T) -> T {
    count()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

#[derive(Clone, Copy)]
struct Avx512(__m512i);

operators!(Avx2, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi32);
operators!(Avx512, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_set1_epi32);

impl Cells for Avx2 {
    methods! {
        fn west(self) -> Self = Self(_mm256_add_epi64(self.0, self.0));
        fn east(self) -> Self = Self(_mm256_srli_epi64::<1>(self.0));
        fn eight_east(self) -> Self = Self(_mm256_srli_epi64::<8>(self.0));
        fn eight_above(self) -> Self = Self(_mm256_bslli_epi128::<4>(self.0));
        fn eight_below(self) -> Self = Self(_mm256_bsrli_epi128::<4>(self.0));
    }
}

impl Avx512 {
    /// Any function of three bits: the output is bit 4a + 2b + c of `TABLE`.
    #[inline(always)]
    fn logic<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: the processor has the instructions; see the top of this file.
        Self(unsafe { _mm512_ternarylogic_epi32::<TABLE>(a.0, b.0, c.0) })
    }
}

impl Cells for Avx512 {
    methods! {
        fn west(self) -> Self = Self(_mm512_add_epi64(self.0, self.0));
        fn east(self) -> Self = Self(_mm512_srli_epi64::<1>(self.0));
        fn eight_east(self) -> Self = Self(_mm512_srli_epi64::<8>(self.0));
        fn eight_above(self) -> Self = Self(_mm512_bslli_epi128::<4>(self.0));
        fn eight_below(self) -> Self = Self(_mm512_bsrli_epi128::<4>(self.0));
    }

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        const ODD: i32 = 0x96;
        const MAJORITY: i32 = 0xe8;
        [Self::logic::<ODD>(a, b, c), Self::logic::<MAJORITY>(a, b, c)]
    }

    /// Three steps, found by exhaustive search.
    #[inline(always)]
    fn life(self, Total { one, two, other_two, four }: Total<Self>) -> Self {
        const EXACTLY_ONE: i32 = 0x16;
        const NONE_OR_LAST_AND_ONE_OTHER: i32 = 0x29;
        const EITHER_AND_LAST: i32 = 0xa8;
        let single = Self::logic::<EXACTLY_ONE>(one, two, four);
        let three_or_four = Self::logic::<NONE_OR_LAST_AND_ONE_OTHER>(other_two, four, single);
        Self::logic::<EITHER_AND_LAST>(one, self, three_or_four)
    }
}

impl Vector<2> for Avx2 {
    methods! {
        fn from_lanes(lanes: [&Half; 2]) -> Self = Self(_mm256_set_m128i(cast(*lanes[1]), cast(*lanes[0])));
        fn to_lanes(self) -> [Half; 2] = std::mem::transmute::<__m256i, [Half; 2]>(self.0);
        fn zip(self, other: Self) -> [Self; 2] =
            [Self(_mm256_unpacklo_epi16(self.0, other.0)), Self(_mm256_unpackhi_epi16(self.0, other.0))];
    }
}

impl Vector<4> for Avx512 {
    methods! {
        fn from_lanes(lanes: [&Half; 4]) -> Self = Self(_mm512_inserti64x4::<1>(
            _mm512_castsi256_si512(_mm256_set_m128i(cast(*lanes[1]), cast(*lanes[0]))),
            _mm256_set_m128i(cast(*lanes[3]), cast(*lanes[2])),
        ));
        fn to_lanes(self) -> [Half; 4] = std::mem::transmute::<__m512i, [Half; 4]>(self.0);
        fn zip(self, other: Self) -> [Self; 2] =
            [Self(_mm512_unpacklo_epi16(self.0, other.0)), Self(_mm512_unpackhi_epi16(self.0, other.0))];
    }
}

impl Words for Avx2 {
    const WORDS: usize = 8;

    methods! {
        fn splat(word: u32) -> Self = Self(_mm256_set1_epi32(word as i32));
        fn read(words: &[u32]) -> Self = Self(_mm256_loadu_si256(words[..8].as_ptr().cast()));
        fn write(self, words: &mut [u32]) -> () = _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), self.0);
        fn then_first_of(self, next: Self) -> Self =
            Self(_mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x21>(self.0, next.0), self.0));
        fn after_last_of(self, previous: Self) -> Self =
            Self(_mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x21>(previous.0, self.0)));
        fn words_right(self, by: u32) -> Self = Self(_mm256_srlv_epi32(self.0, _mm256_set1_epi32(by as i32)));
        fn words_left(self, by: u32) -> Self = Self(_mm256_sllv_epi32(self.0, _mm256_set1_epi32(by as i32)));
        fn words_meeting(self, mask: u32) -> u32 = {
            let shared = _mm256_and_si256(self.0, _mm256_set1_epi32(mask as i32));
            let is_zero = _mm256_cmpeq_epi32(shared, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(is_zero)) as u32 ^ 0xff
        };
        fn bits_of(bytes: &[u8; 64]) -> u64 = {
            let [low, high]: [__m256i; 2] = cast(*bytes);
            let low = _mm256_movemask_epi8(_mm256_slli_epi16::<7>(low)) as u32;
            u64::from(low) | u64::from(_mm256_movemask_epi8(_mm256_slli_epi16::<7>(high)) as u32) << 32
        };
    }
}

impl Words for Avx512 {
    const WORDS: usize = 16;

    methods! {
        fn splat(word: u32) -> Self = Self(_mm512_set1_epi32(word as i32));
        fn read(words: &[u32]) -> Self = Self(_mm512_loadu_si512(words[..16].as_ptr().cast()));
        fn write(self, words: &mut [u32]) -> () = _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), self.0);
        fn then_first_of(self, next: Self) -> Self = Self(_mm512_alignr_epi32::<1>(next.0, self.0));
        fn after_last_of(self, previous: Self) -> Self = Self(_mm512_alignr_epi32::<15>(self.0, previous.0));
        fn words_right(self, by: u32) -> Self = Self(_mm512_srlv_epi32(self.0, _mm512_set1_epi32(by as i32)));
        fn words_left(self, by: u32) -> Self = Self(_mm512_sllv_epi32(self.0, _mm512_set1_epi32(by as i32)));
        fn east_by(self, by: u32, east: Self) -> Self = {
            const FIRST_CHOOSES: i32 = 0xca;
            let low_bits = Self(_mm512_set1_epi32(((1u32 << by) - 1) as i32));
            let both = Self::logic::<FIRST_CHOOSES>(low_bits, east, self);
            Self(_mm512_rorv_epi32(both.0, _mm512_set1_epi32(by as i32)))
        };
        fn words_meeting(self, mask: u32) -> u32 = _mm512_test_epi32_mask(self.0, _mm512_set1_epi32(mask as i32)).into();
        fn bits_of(bytes: &[u8; 64]) -> u64 =
            _mm512_test_epi8_mask(_mm512_loadu_si512(bytes.as_ptr().cast()), _mm512_set1_epi8(1));
    }
}

/// Defines the formula that calls a circuit's machine code, given the names of the registers that
/// the code may use. The first thirteen hold its inputs.
macro_rules! called_code {
    ($code:ident, $vector:ident, $set:ident, $feature:literal, $first:tt, [$($input:tt $at:literal)*], [$($spare:tt)*]) => {
        struct $code<'a>(&'a Code<$set>);

        impl $code<'_> {
            #[inline]
            #[target_feature(enable = $feature)]
            fn call(&self, inputs: [$vector; 13]) -> $vector {
                let output;
                // SAFETY: the code is mapped for as long as it is borrowed. It touches only these
                // registers, the flags, and stack of its own, and then returns.
                unsafe {
                    asm!(
                        "call {code}",
                        code = in(reg) self.0.entry(),
                        inout($first) inputs[0].0 => output,
                        $(inout($input) inputs[$at].0 => _,)*
                        $(out($spare) _,)*
                        options(pure, readonly),
                    );
                }
                $vector(output)
            }
        }

        impl Formula<$vector> for $code<'_> {
            methods! {
                fn next(&self, square: [Row<$vector>; 3], total: Total<$vector>) -> $vector =
                    self.call(super::circuit::inputs(square, total));
            }
        }
    };
}

called_code!(
    Avx2Code, Avx2, AVX2, "avx2", "ymm0",
    ["ymm1" 1 "ymm2" 2 "ymm3" 3 "ymm4" 4 "ymm5" 5 "ymm6" 6 "ymm7" 7 "ymm8" 8 "ymm9" 9 "ymm10" 10
    "ymm11" 11 "ymm12" 12],
    ["ymm13" "ymm14" "ymm15"]
);
called_code!(
    Avx512Code, Avx512, AVX512, "avx512f", "zmm0",
    ["zmm1" 1 "zmm2" 2 "zmm3" 3 "zmm4" 4 "zmm5" 5 "zmm6" 6 "zmm7" 7 "zmm8" 8 "zmm9" 9 "zmm10" 10
    "zmm11" 11 "zmm12" 12],
    ["zmm13" "zmm14" "zmm15"]
);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Kernel;
    use crate::kernel::circuit::{Circuit, Gate, INPUTS};

    /// Gates that read any earlier signals. Long ones keep more alive than there are registers.
    fn circuit() -> impl Strategy<Value = Circuit> {
        prop::collection::vec(any::<([usize; 3], u8)>(), 1..90).prop_map(|gates| {
            let gate = |((inputs, table), signals): (([usize; 3], u8), usize)| Gate {
                inputs: inputs.map(|it| it % signals),
                table,
            };
            Circuit { gates: gates.into_iter().zip(INPUTS..).map(gate).collect() }
        })
    }

    fn evaluate(circuit: &Circuit, inputs: [u64; INPUTS]) -> u64 {
        let mut signals = inputs.to_vec();
        for Gate { inputs, table } in &circuit.gates {
            let case =
                |bit: u32| (0..3).map(|at| (signals[inputs[at]] >> bit & 1) << at).sum::<u64>();
            signals.push((0..64).map(|bit| u64::from(table >> case(bit) & 1) << bit).sum());
        }
        signals[signals.len() - 1]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn assembled_code_computes_its_circuit(circuit in circuit(), inputs: [[u64; 8]; INPUTS]) {
            let expected: [u64; 8] = std::array::from_fn(|word| evaluate(&circuit, inputs.map(|it| it[word])));
            let (narrow, wide) = (Code::of(&circuit).unwrap(), Code::of(&circuit).unwrap());
            if Kernel::Avx2.is_available() {
                let inputs = inputs.map(|it| Avx2(cast::<_, [__m256i; 2]>(it)[0]));
                // SAFETY: the processor has the instructions.
                let output = unsafe { Avx2Code(&narrow).call(inputs) };
                prop_assert_eq!(&cast::<_, [u64; 4]>(output.0)[..], &expected[..4]);
            }
            if Kernel::Avx512.is_available() {
                let inputs = inputs.map(|it| Avx512(cast(it)));
                // SAFETY: as above.
                let output = unsafe { Avx512Code(&wide).call(inputs) };
                prop_assert_eq!(cast::<_, [u64; 8]>(output.0), expected);
            }
        }
    }
}
