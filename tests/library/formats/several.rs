//! Files that hold several patterns.

use std::num::NonZeroU64;

use quadlife::{Error, Format, Loader, Universe, Warning};

use super::{parse, read};

const PATTERNS: [&str; 6] = [
    "#N One\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o! a glider\n",
    "Found another\n#CXRLE Pos=5,6 Gen=7\n#N Two\nx = 2, y = 2, rule = B36/S23\n2o$2o!\n",
    "\n[M2]\n#R B2/S\n#N Three\n**$\n4 0 0 0 1\n",
    "xp2_7/b36s23\n",
    "x = 3, y = 1, rule = LifeHistory\nABD!\n",
    "#Life 1.06\n4 5\n",
];

#[track_caller]
fn assert_same(a: &Universe, b: &Universe) {
    let words = |it: &Universe| (it.metadata().name.clone(), it.metadata().comments.clone());
    assert_eq!((a, a.rule(), a.generation(), words(a)), (b, b.rule(), b.generation(), words(b)));
}

#[test]
fn each_pattern_is_read_as_if_it_were_alone() {
    let all = PATTERNS.concat();
    let each: Vec<_> = Loader::new().read_each(all.as_bytes()).map(Result::unwrap).collect();
    assert_eq!(each.len(), PATTERNS.len());
    let nth = |number| Loader::new().pattern(NonZeroU64::new(number).unwrap()).read(all.as_bytes());
    for ((number, text), loaded) in (1..).zip(PATTERNS).zip(each) {
        assert_same(&loaded.universe, &parse(text));
        assert_same(&nth(number).unwrap().universe, &parse(text));
    }
    assert!(nth(7).unwrap_err().to_string().contains("no pattern 7; the file has 6"));
}

#[test]
fn rle_keeps_the_later_patterns_however_long_and_other_formats_say_that_they_do_not() {
    for copies in [1, 20_000] {
        let later = PATTERNS[1..].concat().repeat(copies);
        let mut universe = read(PATTERNS[0].to_owned() + &later).universe;
        universe.advance(4).unwrap();
        let mut file = Vec::new();
        assert_eq!(universe.write(&mut file, Format::Rle).unwrap(), []);
        assert!(file.ends_with(format!("!\n{later}").as_bytes()));
        let warnings = universe.write(std::io::sink(), Format::Macrocell).unwrap();
        assert!(matches!(warnings[..], [Warning::LaterPatternsNotSaved { .. }]));
    }
}

#[test]
fn one_pattern_never_replaces_a_file_of_several() {
    let folder = tempfile::tempdir().unwrap();
    let (path, all) = (folder.path().join("all.mc"), PATTERNS.concat());
    std::fs::write(&path, &all).unwrap();
    for loader in [Loader::new(), Loader::new().pattern(NonZeroU64::new(6).unwrap())] {
        let saved = loader.load(&path).unwrap().universe.save(&path);
        assert!(matches!(saved, Err(Error::Setting { .. })));
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap(), all);
}
