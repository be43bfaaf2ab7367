//! A few moments of each leg of the soak run.

#[path = "../../benches/soak/harness/mod.rs"]
mod harness;

use std::time::Duration;

use harness::{Leg, Soak};

#[track_caller]
fn expect_steady(leg: Leg, commands: usize, calm: usize, kinds_of_fault: usize) {
    let binary = env!("CARGO_BIN_EXE_sayso").into();
    let report = Soak {
        leg,
        binary,
        length: Duration::ZERO,
        commands,
        calm,
        seed: 1,
    }
    .run();
    assert!(report.is_steady() && report.faults.len() >= kinds_of_fault, "{report}");
}

#[test]
fn errands_go_on_after_an_app_crashes_and_the_provider_drops() {
    expect_steady(Leg::Day, 13, 1, 2);
}

#[test]
fn errands_go_on_after_the_devices_and_the_phone_are_lost_too() {
    expect_steady(Leg::Live, 7, 0, 4);
}
