//! History and Super files.

use super::*;

#[test]
fn odd_states_live_and_the_impossible_ones_are_refused() {
    for (rule, last) in [("B36/S23History", 6), ("B36/S23Super", 25)] {
        for state in 1..=26u8 {
            let prefix = if state > 24 { "p" } else { "" };
            let symbol = format!("{prefix}{}", char::from(b'A' + (state - 1) % 24));
            for text in [
                format!("x = 1, y = 1, rule = {rule}\n{symbol}!"),
                format!("[M2]\n#R {rule}\n1 0 {state} 0 0"),
            ] {
                if state > last {
                    let cause = refusal(&text).1;
                    assert!(cause.starts_with(&format!("state {state} ")), "{cause}");
                    continue;
                }
                let Loaded { universe, warnings, .. } = read(&text);
                assert_eq!(universe.rule().to_string(), rule);
                assert_eq!(universe.is_alive(0, 0), state % 2 == 1, "{text}");
                assert_eq!((universe.state(0, 0), warnings), (state, vec![]));
            }
        }
    }
}

#[test]
fn a_chosen_rule_leaves_the_states_their_meaning() {
    let loader = Loader::new().rule("B2/S".parse().unwrap());
    let loaded = loader.read(&b"x = 4, y = 1, rule = LifeHistory\n2BAC!"[..]).unwrap();
    assert_eq!(bounds(&loaded.universe), "2,0,2,1");
}
