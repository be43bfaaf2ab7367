use sayso_pipeline::compile::{Drawing, Override, compile};

use crate::toys::{registry, services};

/// Compiles the first file, with paths in errors cut to the file's name.
fn compiled(files: &[(&str, &str)], set: &[&str]) -> Result<Drawing, String> {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(home.path().join(name), text).unwrap();
    }
    let overrides: Vec<_> = set
        .iter()
        .map(|option| Override::from_option(option).unwrap())
        .collect();
    let path = home.path().join(files[0].0);
    let graph = compile(
        path.to_str().unwrap(),
        &overrides,
        &registry(),
        &services(home.path()).unwrap(),
    );
    graph
        .map(|graph| graph.drawing())
        .map_err(|it| it.to_string().replace(&format!("{}/", home.path().display()), ""))
}

fn faults(yaml: &str) -> String {
    compiled(&[("p.yaml", yaml)], &[]).unwrap_err()
}

#[test]
fn every_fault_is_reported_at_once_with_its_line_and_a_cure() {
    let yaml = "\
include: [base.yaml]
stages:
  odd: { sund: {} }
  cloud: { sound: { takes: 24000 } }
  deaf: { sound: { takes: 16000, prompts: great } }
  slip: { sound: { pases: true, gives: fast } }
flow:
  - mic -> cloud
  - mic -> eer
  - mic.sound -> ear
";
    assert_eq!(
        faults(yaml),
        "\
p.yaml:3:10: unknown kind of stage `sund`
  help: did you mean `sound`?
p.yaml:5:11: the prompt file `prompts/great.yaml` is missing
  help: did you mean `greet`?
p.yaml:5:11: nothing feeds `deaf.audio`
  help: add a flow line such as `mic.audio -> deaf.audio`
p.yaml:6:20: unknown key `pases`
  help: did you mean `passes`?
p.yaml:6:40: expected a whole number, found \"fast\"
p.yaml:8:5: `mic.audio` gives 16 kHz audio, but `cloud.audio` takes 24 kHz audio
  help: put a stage `{ resample: { rate: 24000 } }` before it
p.yaml:9:5: unknown stage `eer`
  help: did you mean `ear`?
p.yaml:10:5: `mic` has no output `sound`
  help: choose from: audio"
    );
}

#[test]
fn a_rate_is_followed_through_stages_that_pass_audio_on() {
    let yaml = "include: [base]\nstages: { tap: { sound: { passes: true } }, far: { sound: { takes: 8000 } } }\nflow: [mic -> tap -> far]";
    assert!(faults(yaml).contains("`tap.audio` gives 16 kHz audio, but `far.audio` takes 8 kHz audio"));
}

#[test]
fn room_audio_reaches_a_provider_only_if_screened_or_allowed_outright() {
    let stages = "include: [base.yaml]\nstages: { tap: { sound: { passes: true } }, cloud: { sound: { takes: 16000, uploads: true } } }";
    let yaml = format!("{stages}\nflow: [mic -> tap -> cloud]");
    assert!(faults(&yaml).contains("would send everything said in the room"));
    assert!(compiled(&[("p.yaml", &yaml)], &["tap.screens=true"]).is_ok());
    assert!(compiled(&[("p.yaml", &format!("{yaml}\nstream_room_audio: true"))], &[]).is_ok());
    let second_way = format!("{stages}\nflow: [mic -> tap -> cloud, mic -> cloud]");
    assert!(compiled(&[("p.yaml", &second_way)], &["tap.screens=true"]).is_err());
}

#[test]
fn circles_are_refused() {
    let yaml = "include: [base]\nstages: { a: { sound: { passes: true } } }\nflow: [mic -> a, a -> a]";
    assert!(faults(yaml).contains("audio flows in a circle"));
    let files = [("a.yaml", "include: [b.yaml]"), ("b.yaml", "include: [./a.yaml]")];
    assert!(
        compiled(&files, &[])
            .unwrap_err()
            .starts_with("b.yaml:1:11: `./a.yaml` includes itself")
    );
}

#[test]
fn later_settings_win_over_included_ones_and_the_users_file_over_the_shipped() {
    let own = "include: [base.yaml]\nstages: { ear: { sound: { takes: 8000 } } }";
    assert!(compiled(&[("p.yaml", own)], &[]).is_err());
    assert!(compiled(&[("p.yaml", own)], &["mic.gives=8000"]).is_ok());
    assert!(
        compiled(&[("base.yaml", own)], &["mic.gives=8000"]).is_ok(),
        "a file may build on its shipped namesake"
    );
    let replaced = compiled(
        &[
            ("p.yaml", "include: [base.yaml]"),
            ("pipelines/base.yaml", "stages: { mine: sound }"),
        ],
        &[],
    );
    assert_eq!(
        replaced.unwrap().to_text(),
        "mine (sound)\n  hears audio_lost\n\nSent over the network:\n  nothing\n"
    );
}

#[test]
fn a_wrong_option_is_named() {
    let faults = compiled(&[("p.yaml", "include: [base.yaml]")], &["mik.gives=1", "ear.take=1"]).unwrap_err();
    assert!(
        faults.contains("--set mik.gives=1: unknown stage `mik`\n  help: did you mean `mic`?"),
        "{faults}"
    );
    assert!(
        faults.contains("--set ear.take=1: unknown key `take`\n  help: did you mean `takes`?"),
        "{faults}"
    );
    for malformed in ["ear", "ear=1", "ear.takes", ".takes=1"] {
        assert!(Override::from_option(malformed).is_err(), "{malformed}");
    }
}

#[test]
fn files_load_as_people_save_them() {
    let clean = "include:\n  - base.yaml\nstages:\n  far:\n    sound:\n      takes: 16000\nflow:\n  - mic -> far\n";
    let expected = compiled(&[("p.yaml", clean)], &[]).unwrap().to_text();
    let variants = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("---\n# mine\n{clean}\n\n"),
        clean.replace("16000", "\"16000\"").replace(" -> ", "→"),
    ];
    for variant in variants {
        assert_eq!(
            compiled(&[("p.yaml", &variant)], &[]).unwrap().to_text(),
            expected,
            "{variant:?}"
        );
    }
}

#[test]
fn a_broken_file_gets_one_fault_and_no_echoes() {
    assert!(faults("stages:\n  a: { sound: {\nflow: []").starts_with("p.yaml:"));
    assert!(faults("stages: { a: sound, a: sound }").contains("not valid YAML"));
    assert!(faults("").contains("the pipeline has no stages"));
    assert_eq!(faults("include: [bas.yaml]\nflow: [mic -> ear]").lines().count(), 2);
}

#[test]
fn no_flow_line_panics_the_compiler() {
    let pieces = [
        "mic", "ear", "relay", "->", "-", ">", ".", " ", "audio", "text", "→", "é", "\\0", "",
    ];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let line: String = (0..random.usize(0..7))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        let yaml = format!("include: [base.yaml]\nstages: {{ relay: relay }}\nflow: [\"relay->relay\", \"{line}\"]");
        match compiled(&[("p.yaml", &yaml)], &[]) {
            Ok(_) => accepted += 1,
            Err(faults) => assert!(faults.starts_with("p.yaml:3:"), "{line}: {faults}"),
        }
    }
    assert!(accepted < 50, "random text is hardly ever a flow");
}
