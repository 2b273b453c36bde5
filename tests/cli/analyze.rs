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
        "heat": 4.0, "mod": "2", "min_population": "5", "max_population": "5",
        "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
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
fn an_oscillator_has_its_figures_in_both_forms() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("analyze xp2_318c --period 6");
    assert_eq!([&found["volatility"], &found["strict_volatility"]], [0.25; 2]);
    let printed = sandbox.run("analyze xp2_318c").success().stdout;
    let rows = "Cells         6 to 8\nMod           2\nHeat          2.00\n\
                Volatility    0.25, strict 0.25\nMinimum rule  B3";
    assert!(printed.contains(rows), "{printed}");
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

#[test]
fn a_small_figure_is_not_rounded_to_nothing() {
    let blocks = "2o2b".repeat(300);
    let ash = format!("{blocks}${blocks}4$3o!");
    let report = crate::Sandbox::new().pipe(ash, "analyze -").success().stdout;
    assert!(report.contains("0.0033, strict 0.0033"), "{report}");
}

#[test]
fn an_object_has_a_census_anywhere_on_a_joined_grid() {
    let sandbox = Sandbox::new();
    for (object, x, grids) in [
        ("glider", 0, ["T20,20", "T20,0", "T20+3,20", "K20*,20"]),
        ("loaf", 8, ["T20,20", "K20*,20", "C20,20", "S20"]),
    ] {
        for grid in grids {
            let list = format!("object,x,y\n{object},{x},2\n");
            sandbox.pipe(list, &format!("compose - --rule B3/S23:{grid} -o one.rle")).success();
            assert_eq!(sandbox.json("analyze one.rle")["census"][0]["name"], object, "{grid}");
        }
    }
}
