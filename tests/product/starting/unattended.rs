//! The service's own command, with broken files and models.

use serde_json::Value;

use crate::support::{Home, models_folder};

const SERVICE: [&str; 3] = ["run", "--wait-for-microphone", "--json"];
const NO_PROVIDER: &str = "I use no provider";

/// The pipeline that ran, and all that was said.
fn start(home: &Home) -> (String, String) {
    let mut sayso = home.start(&[&SERVICE[..], &["--input", "phone", "--output", "none"]].concat());
    let pipeline = sayso.wait_for("ready")["pipeline"].as_str().unwrap().to_owned();
    let said: Vec<_> = sayso
        .stop()
        .into_iter()
        .filter(|event| event["event"] == "said")
        .collect();
    assert_eq!(said.len(), 1, "{said:?}");
    (pipeline, text(&said[0]).to_owned())
}

fn text(event: &Value) -> &str {
    event["text"].as_str().unwrap()
}

fn home_with(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    home.write("config.yaml", "pipeline: hybrid\n");
    files.iter().for_each(|(name, content)| _ = home.write(name, content));
    home
}

#[test]
fn broken_files_are_named_once_and_the_chosen_pipeline_runs_without_them() {
    let home = home_with(&[
        (
            "tools/workflows/mine.yaml",
            "description: Mine.\nsteps:\n  - call: no_such_tool\n",
        ),
        ("prompts/verifier.yaml", "done: \"{{ oops\"\n"),
        ("tools/rules/risks.yaml", ""),
    ]);
    let (pipeline, said) = start(&home);
    let names = "prompts/verifier.yaml and tools/rules/risks.yaml and tools/workflows/mine.yaml,";
    assert!(
        pipeline == "hybrid" && said.contains(names) && !said.contains(NO_PROVIDER),
        "{pipeline}: {said}"
    );
    home.run(&["check"]).expect_code(2);
    home.run(&["run", "--input", "phone"]).expect_code(2);
}

#[test]
fn a_fault_that_shows_in_a_good_file_is_traced_to_its_cause() {
    let voice = std::fs::read_to_string(crate::support::checkout().join("pipelines/parts/voice.yaml")).unwrap();
    let (pipeline, said) = start(&home_with(&[
        ("pipelines/parts/voice.yaml", &format!("{voice}# Mine.\n")),
        (
            "config.yaml",
            "pipeline: hybrid\nwake: \"7\"\nset: { tts: { speed: 9, tones: false } }\n",
        ),
    ]));
    assert!(
        pipeline == "hybrid" && said.starts_with("There is a fault in config.yaml,"),
        "{pipeline}: {said}"
    );
    assert!(said.ends_with("My wake phrase is Harness."), "{said}");
}

#[test]
fn no_provider_is_used_while_the_choice_of_server_is_in_doubt() {
    for (name, content, at_fault) in [
        (
            "pipelines/hybrid.yaml",
            "include: [parts/common.yaml\n",
            "pipelines/hybrid.yaml",
        ),
        (
            "config.yaml",
            "pipeline: hybrid\nset: { llm.base_ulr: \"http://127.0.0.1:1\", llm.model: x }\n",
            "config.yaml",
        ),
        (
            "config.yaml",
            "pipeline: hybrid\nwake: Computer\nset: { llm.model: [ }\n",
            "config.yaml",
        ),
        ("config.yaml", "pipeline: realtime\n", ".env"),
        (".env", "MINE_BASE_URL='http://127.0.0.1:1\n", ".env"),
    ] {
        let (pipeline, said) = start(&home_with(&[(name, content)]));
        assert!(
            pipeline == "local" && said.contains(&format!("in {at_fault},")),
            "{content}: {pipeline}: {said}"
        );
        assert!(said.contains(NO_PROVIDER) && !said.contains("wake phrase"), "{said}");
    }
}

/// A cache with one model cut short and these others whole, and no mirror to mend it from.
fn with_damaged_model(home: Home, damaged: &str, whole: &[&str]) -> Home {
    for entry in models_folder().join(damaged).read_dir().unwrap().flatten() {
        home.write(
            &format!("models/{damaged}/{}", entry.file_name().display()),
            "cut short",
        );
    }
    let cache = home.path().join("models");
    whole
        .iter()
        .for_each(|name| std::os::unix::fs::symlink(models_folder().join(name), cache.join(name)).unwrap());
    home.with_env("SAYSO_MODELS", cache.to_str().unwrap())
        .with_env("HF_ENDPOINT", "http://127.0.0.1:1")
}

#[test]
fn a_damaged_recogniser_gives_way_to_the_other() {
    let (_, said) = start(&with_damaged_model(Home::new(), "moonshine-base", &["moonshine-tiny"]));
    assert!(
        said.contains("moonshine-base is missing or damaged") && said.ends_with("using another."),
        "{said}"
    );
}

#[cfg(target_os = "linux")]
mod aloud {
    use std::process::Stdio;

    use super::*;
    use crate::support::{PrivateDesktop, Running, VOICES, speech, wait_until};

    /// Starts the service, and returns its notice once the speaker has played over a second of it and fallen silent.
    fn start_aloud(desktop: &PrivateDesktop, home: &Home) -> (Running, String) {
        let recording = home.path().join("speaker.raw");
        let options = [
            "-d",
            "speaker.monitor",
            "--latency-msec=50",
            "--rate=8000",
            "--channels=1",
            "--format=s16le",
        ];
        let mut recorder = desktop.command("parec", &options);
        let mut recorder = recorder
            .stdout(std::fs::File::create(&recording).unwrap())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut sayso = home.start(&SERVICE);
        let notice = text(&sayso.wait_for("said")).to_owned();
        wait_until("the notice to be spoken", || {
            let bytes = std::fs::read(&recording).unwrap();
            let is_loud = |sample: &[u8; 2]| i16::from_le_bytes(*sample).unsigned_abs() > 650;
            let loud: Vec<_> = bytes.as_chunks().0.iter().map(is_loud).collect();
            (loud.iter().filter(|it| **it).count() > 8000 && !loud[loud.len() - 8000..].contains(&true)).then_some(())
        });
        recorder.kill().and_then(|()| recorder.wait()).unwrap();
        (sayso, notice)
    }

    fn errors(sayso: Running) -> usize {
        sayso.stop().iter().filter(|event| event["event"] == "error").count()
    }

    #[test]
    fn faults_reach_the_speaker_and_good_files_and_settings_still_work() {
        let (clip, desktop) = (
            speech("Computer, ring the kitchen bell.", VOICES[2]),
            PrivateDesktop::start(),
        );
        let home = Home::on(&desktop);
        home.write(
            "config.yaml",
            "wake: Computer\nset:\n  tts.sped: 1.2\n  tts.speed: 1.5\n",
        );
        home.write("tools/mine.yaml", "tools:\n  wave: { phrases: [wave\n");
        let good = "{ description: Ring., phrases: [ring the kitchen bell], does: { adjust: { name: repeat } } }";
        home.write("tools/good.yaml", format!("tools:\n  ring: {good}\n"));
        let (mut sayso, notice) = start_aloud(&desktop, &home);
        assert_eq!(
            notice,
            "There is a fault in config.yaml and tools/mine.yaml, so I started without what is wrong."
        );
        desktop.speak(&clip);
        assert_eq!(sayso.wait_for("proposed")["tool"], "ring");
        assert_eq!(errors(sayso), 1);
    }

    #[test]
    fn damaged_models_are_said_once_in_the_systems_voice_and_one_that_is_mended_is_used() {
        let (clip, desktop) = (speech("Harness, what time is it?", VOICES[2]), PrivateDesktop::start());
        let home = with_damaged_model(Home::on(&desktop), "piper-ljspeech", &[]);
        let (mut sayso, notice) = start_aloud(&desktop, &home);
        assert!(notice.contains("piper-ljspeech is missing or damaged"), "{notice}");
        assert!(text(&sayso.wait_for("said")).contains("moonshine-base is missing or damaged"));

        let recogniser = home.path().join("models/moonshine-base");
        assert!(
            !recogniser
                .read_dir()
                .unwrap()
                .flatten()
                .any(|it| it.path().extension() == Some("part".as_ref()))
        );
        std::fs::rename(&recogniser, home.path().join("unused")).unwrap();
        std::os::unix::fs::symlink(models_folder().join("moonshine-base"), recogniser).unwrap();
        while sayso.wait_for("said")["text"] != "The listen stage is working now." {}
        desktop.speak(&clip);
        assert!(text(&sayso.wait_for("heard")).contains("time is it"));
        assert_eq!(errors(sayso), 3);
    }
}
