//! The Linux back end on real apps, and `sayso selftest`.

mod apps;
mod seat;
mod troubles;
mod typing;

use crate::support::{Home, PrivateDesktop, wait_until};

fn open_windows(desktop: &PrivateDesktop) -> usize {
    desktop
        .output("xprop", &["-root", "_NET_CLIENT_LIST"])
        .matches("0x")
        .count()
}

#[test]
fn selftest_covers_the_whole_trait_and_closes_what_it_opened() {
    let desktop = PrivateDesktop::start();
    // The browser as it is installed, without the flags that other tests give it.
    std::fs::remove_file(desktop.home().join(".local/share/applications/chromium.desktop")).unwrap();
    let report = Home::on(&desktop).run(&["selftest"]).expect_code(0).stdout;
    assert!(report.contains(" 0 failed, 0 skipped"), "{report}");
    assert!(
        !desktop.home().join(".config/chromium/Default").exists(),
        "it used the person's browser profile"
    );
    let (_, contract) = include_str!("../../engine/desktop/src/lib.rs")
        .split_once("pub trait DesktopReader")
        .unwrap();
    let contract = contract.lines();
    let methods = contract.filter_map(|line| Some(line.strip_prefix("    fn ")?.split_once('(')?.0));
    for method in methods {
        let checks = report
            .lines()
            .filter_map(|line| Some(line.strip_prefix("  ok    ")?.split_once(':')?.0));
        assert!(
            checks.flat_map(|names| names.split(", ")).any(|name| name == method),
            "nothing checks {method}"
        );
    }
    wait_until("every window to close", || (open_windows(&desktop) == 0).then_some(()));
}

#[test]
fn selftest_leaves_the_persons_windows_alone() {
    let desktop = PrivateDesktop::start();
    std::fs::write(desktop.home().join("diary.txt"), "private words").unwrap();
    desktop.hide(&["chromium", "firefox-esr"]);
    desktop.open("galculator", &[], "galculator");
    desktop.open("mousepad", &["diary.txt"], "diary.txt");
    let report = Home::on(&desktop).run(&["selftest"]).expect_code(0).stdout;
    assert!(
        report.contains("FeatherPad comes to the front") && report.contains("skip  open_url"),
        "{report}"
    );
    assert!(!report.contains("diary"), "{report}");
    assert_eq!(desktop.texts("mousepad")[0], "private words");
    assert_eq!(open_windows(&desktop), 2);
}

#[test]
fn selftest_fails_with_the_cure_where_it_cannot_work() {
    let report = Home::new().run(&["selftest"]).expect_code(1).stdout;
    assert!(
        report.contains("FAIL") && report.contains("with DISPLAY set"),
        "{report}"
    );
    let report = Home::new()
        .with_env("XDG_SESSION_TYPE", "wayland")
        .run(&["selftest"])
        .expect_code(1)
        .stdout;
    assert!(report.contains("choose an X11 or Xorg session"), "{report}");
}
