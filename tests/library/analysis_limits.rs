//! `analyze` under a memory cap, and when it is cancelled.

use crate::common::crowds;

use quadlife::{Analysis, BigUint, CancelHandle, Kind, Settings, StopReason, Universe};

/// What `--memory 32M` leaves for a universe.
const CAP: usize = 22 << 20;

fn within(cap: usize, mut universe: Universe) -> Analysis {
    universe.set_settings(Settings::new().memory_cap(cap));
    universe.analyze()
}

fn census(analysis: &Analysis) -> Vec<(u64, &str)> {
    analysis.census.iter().flatten().map(|it| (it.count, &it.apgcode[..])).collect()
}

#[test]
fn crowds_are_counted_within_the_cap() {
    let fleets = within(CAP, crowds::fleets(2500));
    assert_eq!(fleets.to_string(), "stabilizes at generation 0 with 50000 cells");
    assert_eq!(census(&fleets), [(10_000, "xq4_153")]);

    let rows = within(CAP, crowds::gliders_and_blocks(5000));
    assert_eq!(rows.to_string(), "stabilizes at generation 0 with 45000 cells");
    assert_eq!(census(&rows), [(5000, "xq4_153"), (5000, "xs4_33")]);

    let barge = within(CAP, crowds::barge(30_000));
    assert_eq!((barge.kind, census(&barge)), (Kind::StillLife, vec![(1, "ov_s60000")]));
}

#[test]
fn a_census_that_does_not_fit_is_left_out() {
    let barge = within(2 << 20, crowds::barge(30_000));
    assert_eq!((barge.kind, barge.proved), (Kind::StillLife, true));
    assert_eq!((barge.census, barge.interruption), (None, None));
}

#[test]
fn no_cap_changes_a_lifespan() {
    let collision = || {
        let mut universe = crowds::fleets(40);
        "b2o$2o$bo!".parse::<Universe>().unwrap().live_cells().for_each(|(x, y)| {
            universe.set_alive(x, y + 2000);
        });
        universe
    };
    let limit = BigUint::from(5000u32);
    let mut lifespans = Vec::new();
    for cap in [128 << 10, 256 << 10, 384 << 10, 512 << 10, 1 << 20, CAP] {
        let mut universe = collision();
        universe.set_settings(Settings::new().memory_cap(cap));
        lifespans.extend(universe.analyze_within(&limit).lifespan);
    }
    lifespans.dedup();
    assert_eq!(lifespans, [1103u32.into()]);
}

#[test]
fn a_cancelled_check_keeps_the_period() {
    let period = BigUint::from(10u8).pow(300) + 7u8;
    let (handle, mut block) = (CancelHandle::new(), "2o$2o!".parse::<Universe>().unwrap());
    let goal = period.clone();
    block.set_settings(Settings::new().cancel_with(handle.clone()).on_progress(move |progress| {
        if progress.generation() == goal {
            handle.cancel();
        }
    }));
    let analysis = block.check_period(&period).unwrap().unwrap();
    assert_eq!(analysis.interruption, Some(StopReason::Cancelled));
    assert_eq!((analysis.proved, analysis.period), (false, Some(period)));
}

#[test]
fn cells_do_not_touch_through_an_ignored_neighbour() {
    for (rule, cells, objects) in [
        ("B/S0V", "o$bo!", 2),
        ("B/S01V", "2o!", 1),
        ("B/S01H", "bo$o!", 2),
        ("B/S01H", "o$bo!", 1),
        ("B/S01", "bo$o!", 1),
    ] {
        let universe: Universe = format!("x = 2, y = 2, rule = {rule}\n{cells}").parse().unwrap();
        let counted: u64 = census(&universe.analyze()).iter().map(|it| it.0).sum();
        assert_eq!(counted, objects, "{cells} under {rule}");
    }
}

#[test]
fn a_methuselah_is_never_said_to_grow_wherever_it_is_stopped() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    for name in ["acorn", "rabbits"] {
        for stop in [1100u32, 2100, 4200, 8300, 16_400] {
            let (handle, reports) = (quadlife::CancelHandle::new(), AtomicU32::new(0));
            let settings = Settings::new().cancel_with(handle.clone()).on_progress(move |it| {
                if it.generation() >= stop.into() && reports.fetch_add(1, Relaxed) == 2 {
                    handle.cancel();
                }
            });
            let mut universe = crate::common::pattern(name);
            universe.set_settings(settings);
            assert_ne!(universe.analyze().kind, Kind::Grows, "{name} at {stop}");
        }
    }
}
