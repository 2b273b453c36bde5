//! LifeHistory files that we save, run by Golly's own table for that rule.

use quadlife::Settings;

use crate::bgolly;
use crate::oracle::{self, states_of};

#[test]
#[ignore = "needs bgolly"]
fn golly_reads_our_states_and_advances_them_alike() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, rule) in (0..).zip(["LifeHistory", "LifeHistory", "LifeHistory:T40,36"]) {
        let start = oracle::soup(seed, 24, (-15, seed as i64 - 9));
        for name in ["ours.rle", "ours.mc"] {
            let mut ours = oracle::load(oracle::rle(&start, rule), Settings::new());
            let path = folder.path().join(name);
            ours.save(&path).unwrap();
            for generation in [0u32, 1, 2, 37, 300] {
                ours.advance_to(&generation.into()).unwrap();
                let saved =
                    bgolly::macrocell(&path, "RuleLoader", generation.into(), generation.into());
                let theirs = oracle::load(saved, Settings::new());
                let [ours, theirs] = [&ours, &theirs].map(|it| states_of(it.pattern()));
                assert!(generation > 0 || theirs == start, "{rule} in {name}");
                assert!(ours == theirs, "{rule} in {name}, generation {generation}");
            }
        }
    }
}
