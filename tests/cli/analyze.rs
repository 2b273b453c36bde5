//! `quadlife analyze`.

use serde_json::{Value, json};

use crate::{Sandbox, json, noise};

#[test]
fn the_json_has_the_findings_and_describes_the_input() {
    let sandbox = Sandbox::new();
    let mut found = sandbox.json("analyze glider.rle");
    let info = sandbox.json("info glider.rle");
    for key in ["rule", "generation", "population", "bounding_box", "digest", "stopped"] {
        assert_eq!(found.as_object_mut().unwrap().remove(key).as_ref(), Some(&info[key]));
    }
    assert!(found["searched_to"].take().is_string() && found["stats"].take().is_object());
    let expected = json!({
        "kind": "spaceship", "proved": true, "period": "4", "displacement": {"x": "1", "y": "1"},
        "apgcode": "xq4_153", "census": [{"apgcode": "xq4_153", "name": "glider", "count": 1}],
        "searched_to": null, "stats": null,
    });
    assert_eq!(found, expected);
}

#[test]
fn people_get_a_sentence() {
    let printed = Sandbox::new().run("analyze gosper-gun.rle").success().stdout;
    assert!(
        printed.contains("period 30, 5 cells a period") && printed.contains("not proved"),
        "{printed}"
    );
}

#[test]
fn a_false_period_has_its_own_exit_code() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("analyze glider.rle --period 2^70")["period"], "4");
    sandbox.run("analyze glider.rle --period 6").failure(5, &["not back after 6"]);
    sandbox.run("analyze glider.rle --period 0").failure(2, &["--period"]);
}

#[test]
fn limits_give_unknown() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(256));
    let short = sandbox.json("analyze noise.rle --max-generations 50");
    assert_eq!((&short["kind"], &short["searched_to"]), (&json!("unknown"), &json!("50")));
    assert_eq!(short["stopped"], Value::Null);
    let stopped =
        sandbox.run("analyze noise.rle --time-limit 0s --json").failure(3, &["time limit"]);
    let stopped = json(&stopped.stdout);
    assert_eq!((&stopped["kind"], &stopped["stopped"]), (&json!("unknown"), &json!("time_limit")));
}
