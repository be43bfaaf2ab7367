//! A guess destroys nothing, and other people's talk does nothing. `tests/scenarios/guesses.yaml` has the finer points.

mod no_order_to_edit;
#[cfg(target_os = "linux")]
mod real_apps;

use crate::support::Home;

#[test]
fn no_event_or_history_shows_a_card_number_or_a_key() {
    let home = Home::new();
    let turns = [
        "type 4111 1111 1111 1111",
        "type sk-proj-abcdefghijklmnopqrstuvwx",
        "click 3782 822463 10005",
    ];
    let json = home.typed(&[&["--dry-run"], &turns[..]].concat());
    let plain = home.run(&[&["do", "--dry-run", "--output", "none"], &turns[..]].concat());
    assert_eq!(
        json.texts("heard"),
        ["type [hidden]", "type [hidden]", "click [hidden]"]
    );
    for secret in ["4111", "abcdefgh", "822463"] {
        assert!(!format!("{json:?} {plain:?}").contains(secret), "{json:?} {plain:?}");
    }
}
