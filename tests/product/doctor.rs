//! `sayso doctor`. On a Mac it would open the real microphone and prompt for permissions, so these run on Linux.
#![cfg(target_os = "linux")]

use crate::support::{Finished, Home, PrivateDesktop};

/// The findings with this mark and subject, each with the lines that continue it.
fn findings(report: &Finished, mark: &str, subject: &str) -> String {
    let joined = report.stdout.replace("\n ", " ");
    joined
        .lines()
        .filter(|line| line.split_whitespace().take(2).eq([mark, subject]))
        .collect()
}

#[track_caller]
fn assert_finds(report: &Finished, mark: &str, subject: &str, words: &str) {
    assert!(
        findings(report, mark, subject).contains(words),
        "no {mark} {subject} with {words:?}:\n{}",
        report.stdout
    );
}

#[test]
fn on_a_bare_machine_each_failure_has_its_cure() {
    let home = Home::new().with_env("SAYSO_MODELS", "no models");
    home.write(
        "config.yaml",
        "set: { tts.voice: john, capture.device: Glasses, playback.device: Glasses }\n",
    );
    let report = home.run(&["doctor"]).expect_code(1);
    assert_finds(&report, "ok", "pipeline", "local compiles");
    assert_finds(&report, "ok", "keys", "needs none");
    assert_finds(&report, "FAIL", "models", "`sayso models moonshine-base`");
    assert_finds(&report, "FAIL", "models", "john");
    assert_finds(&report, "FAIL", "display", "DISPLAY");
    assert_finds(&report, "FAIL", "microphone", "cannot use Glasses");
    assert_finds(&report, "FAIL", "speaker", "playback.device");
    assert!(report.stdout.ends_with("5 things need fixing.\n"), "{}", report.stdout);
}

#[test]
fn a_broken_pipeline_does_not_hide_the_other_checks() {
    let report = Home::new().run(&["doctor", "locl"]).expect_code(1);
    assert_finds(&report, "FAIL", "pipeline", "local");
    assert_finds(&report, "FAIL", "display", "DISPLAY");
}

#[test]
fn keys_are_those_of_the_chosen_pipeline_and_are_never_shown() {
    let home = Home::new();
    let report = home.run(&["doctor", "deepgram-jev"]).expect_code(1);
    assert_finds(&report, "FAIL", "keys", "DEEPGRAM_API_KEY");
    // The tests point TypeSafe at a server on this machine, which may do without a key.
    assert!(
        !report.stdout.contains("OPENAI") && !report.stdout.contains("TYPESAFE_API_KEY"),
        "{}",
        report.stdout
    );

    home.write(".env", "DEEPGRAM_API_KEY=keep-me-secret\n");
    let report = home.run(&["doctor", "deepgram-jev"]);
    assert_finds(&report, "ok", "keys", "Deepgram");
    assert!(!format!("{report:?}").contains("keep-me-secret"));
}

#[test]
fn on_a_working_desktop_only_a_silent_microphone_fails() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    home.run(&["models"]).expect_code(0);
    desktop.open("mousepad", &[], "Mousepad");
    let report = home.run(&["doctor"]).expect_code(1);
    assert_finds(&report, "FAIL", "microphone", "only silence");
    assert!(report.stdout.ends_with("1 thing needs fixing.\n"), "{}", report.stdout);

    let mut noise = desktop
        .command("paplay", &["-d", "mic_in", "--raw", "/dev/urandom"])
        .spawn()
        .unwrap();
    let report = home.run(&["doctor"]);
    noise.kill().and_then(|()| noise.wait()).unwrap();
    let report = report.expect_code(0);
    assert_finds(&report, "ok", "accessibility", "Mousepad");
    assert_finds(&report, "ok", "speaker", "takes sound");
    assert!(
        !report.stdout.contains("PulseAudio"),
        "a bridge is offered as a device:\n{}",
        report.stdout
    );
    println!("{}", report.stdout);
}
