//! Negative generations and phases, and delays.

use crate::{Sandbox, assert_same_state};

#[test]
fn a_synthesis_goes_back_and_runs_forward_to_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("now.rle", "#CXRLE Gen=100\nx = 7, y = 4\nbo$2bo2bo$3obo$4b3o!");
    for back in ["1", "40", "77"] {
        sandbox.run(&format!("run now.rle -g -{back} -o then.rle")).success();
        let again = sandbox.json(&format!("run then.rle -g {back}"));
        assert_same_state(&again, &sandbox.json("info now.rle"));
    }
    let far = sandbox.json("run glider -g -4e30");
    assert_eq!(far["bounding_box"]["x"], format!("-1{}", "0".repeat(30)));
}

#[test]
fn what_has_no_past_is_refused() {
    let sandbox = Sandbox::new();
    let refused = |command: &str, cause: &str| {
        let outcome = sandbox.run(command);
        assert!(outcome.stderr.contains(cause) && outcome.stdout.is_empty(), "{outcome:?}");
    };
    refused("run acorn -g -1", "not periodic");
    sandbox.write("hit.csv", "object,x,y\nblock,0,0\nglider,10,10\n");
    sandbox.run("compose hit.csv -o hit.rle").success();
    refused("run hit.rle -g -80", "would have met");
    refused("run glider -g -4 --every 1", "--every");
}

#[test]
fn a_delay_keeps_a_ship_on_its_lane_and_a_phase_keeps_its_corner() {
    let sandbox = Sandbox::new();
    let built = |row: &str| {
        sandbox.write("parts.csv", &format!("object,x,y,orientation,phase,delay\n{row}\n"));
        sandbox.run("compose parts.csv -o part.rle").success();
        |generations: u8| sandbox.json(&format!("run part.rle -g {generations}"))
    };
    let cells = |it: serde_json::Value| (it["digest"].clone(), it["bounding_box"].clone());
    let on_time = cells(built("glider,5,5,cw,3,")(0));
    assert_eq!(cells(built("glider,5,5,cw,3,37")(37)), on_time);
    assert_eq!(cells(built("glider,5,5,rcw,-1,0")(0)), on_time);
}

#[test]
fn a_misspelt_column_is_not_dropped_in_silence() {
    for header in ["object,x,y,dealy", "object,x,y,orientation,phase,Delays"] {
        let outcome = Sandbox::new().pipe(format!("{header}\nglider,0,0\n"), "compose - -o -");
        assert!(outcome.stderr.contains("there is none named delay"), "{outcome:?}");
    }
}
