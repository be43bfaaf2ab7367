//! Sound in and out of the real program: files, `sayso say`, `sayso models`, and cpal on a private PulseAudio.

use std::path::Path;

use sayso_audio::resample::to_rate;
use sayso_audio::sound_file;

use crate::support::{Home, VOICES, speech};

/// Nothing listens here.
const CLOSED_PORT: &str = "http://127.0.0.1:1";
const COMMAND: &str = "Harness, what time is it?";

fn loud_seconds(path: &Path) -> f32 {
    let audio = sound_file::read(path).unwrap_or_default();
    audio.samples.iter().filter(|sample| sample.abs() > 0.02).count() as f32 / audio.rate.max(1) as f32
}

fn offline_without_models() -> Home {
    let home = Home::new().with_env("HF_ENDPOINT", CLOSED_PORT);
    let models = home.path().join("models").display().to_string();
    home.with_env("SAYSO_MODELS", models)
}

#[test]
fn every_common_rate_is_understood_in_mono_and_stereo_and_a_bad_file_is_named() {
    let (home, clip) = (Home::new(), sound_file::read(&speech(COMMAND, VOICES[2])).unwrap());
    home.write("notes.wav", "not sound at all");
    let mut files = vec!["notes.wav".to_owned()];
    for (sample_rate, channels) in [8_000, 16_000, 44_100, 48_000]
        .into_iter()
        .flat_map(|rate| [(rate, 1), (rate, 2)])
    {
        let name = format!("{sample_rate}-{channels}.wav");
        let spec = hound::WavSpec {
            channels,
            sample_rate,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut writer = hound::WavWriter::create(home.path().join(&name), spec).unwrap();
        for sample in to_rate(&clip, sample_rate).samples {
            (0..channels).for_each(|_| writer.write_sample(sample).unwrap());
        }
        writer.finalize().unwrap();
        files.push(name);
    }
    let options = [
        "run",
        "--json",
        "--dry-run",
        "--mode",
        "awake",
        "--output",
        "none",
        "--input",
    ];
    let run = home
        .run(
            &options
                .into_iter()
                .chain(files.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
        .expect_code(1);
    let understood = run
        .events("heard")
        .into_iter()
        .filter(|it| it["text"].as_str().unwrap().contains("time is it"));
    assert_eq!(
        understood
            .map(|it| it["file"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>(),
        files[1..]
    );
    assert!(
        run.texts("error")[0].contains("notes.wav: it is neither WAV nor FLAC"),
        "{}",
        run.stdout
    );
}

#[test]
fn an_error_is_spoken_into_the_output_file() {
    let home = Home::new();
    let run = home
        .run(&["run", "--json", "--input", "gone.wav", "--output", "out.wav"])
        .expect_code(1);
    assert_eq!(run.texts("said"), run.texts("error"));
    assert!(loud_seconds(&home.path().join("out.wav")) > 1.0);
}

#[test]
fn say_refuses_what_it_cannot_do_with_the_cure() {
    let home = Home::new();
    for (args, code, message) in [
        (["Hello", "--voice", "jon"], 2, "ljspeech, john, cori"),
        (["Hello", "--speed", "NaN"], 2, "from 0.5 to 2.5"),
        (["?!", "--output", "a.wav"], 2, "nothing to say"),
        (
            ["Hello", "--output", "no/such/a.wav"],
            1,
            "folder that you can write to",
        ),
    ] {
        let run = home.run(&[&["say"], &args[..]].concat()).expect_code(code);
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn a_missing_model_is_named_with_its_cure() {
    let home = offline_without_models();
    assert_eq!(
        home.run(&["models", "--list"])
            .expect_code(0)
            .stdout
            .matches("missing")
            .count(),
        5
    );
    let run = home.run(&["models"]).expect_code(1);
    assert!(run.stderr.contains("moonshine-base is missing") && run.stderr.contains("Check the network"));
    assert!(
        home.run(&["models", "piper-jon"])
            .expect_code(2)
            .stderr
            .contains("did you mean `piper-john`")
    );
}

#[test]
fn typed_turns_need_no_model() {
    let run = offline_without_models()
        .run(&["do", "--json", "what time is it"])
        .expect_code(0);
    assert_eq!(
        (run.texts("said").len(), run.stderr.matches("I can't speak").count()),
        (1, 1),
        "{run:?}"
    );
}

#[cfg(target_os = "linux")]
mod devices {
    use std::process::Stdio;

    use super::*;
    use crate::support::{PrivateDesktop, wait_until};

    #[test]
    fn a_named_device_that_is_not_there_is_reported() {
        let home = Home::new();
        let run = home
            .run(&["run", "--json", "--output", "none", "--set", "capture.device=Nowhere"])
            .expect_code(1);
        assert!(
            run.events("ready").is_empty() && run.texts("error")[0].contains("none is called Nowhere"),
            "{run:?}"
        );
        let run = home.run(&[
            "do",
            "--json",
            "--set",
            "playback.device=Nowhere",
            "what time is it",
            "what time is it",
        ]);
        let run = run.expect_code(0);
        assert_eq!(
            (
                run.texts("said").len(),
                run.stderr.matches("can't open a speaker").count()
            ),
            (2, 1),
            "{run:?}"
        );
    }

    #[test]
    fn real_devices_carry_a_command_and_its_reply_also_after_being_unplugged() {
        let (clip, desktop) = (speech(COMMAND, VOICES[2]), PrivateDesktop::start());
        let home = Home::on(&desktop);
        let mut sayso = home.start(&["run", "--json", "--mode", "awake"]);
        sayso.wait_for("ready");

        // With no source left, the server ends the stream.
        for module in ["module-remap-source", "module-null-sink"] {
            desktop.output("pactl", &["unload-module", module]);
        }
        assert!(
            sayso.wait_for("error")["text"]
                .as_str()
                .unwrap()
                .starts_with("I can't hear")
        );
        for command in [
            "load-module module-null-sink sink_name=mic_in rate=16000 channels=1 norewinds=1",
            "load-module module-null-sink sink_name=speaker rate=44100 norewinds=1",
            "set-default-sink speaker",
            "set-default-source mic_in.monitor",
        ] {
            desktop.output("pactl", &command.split(' ').collect::<Vec<_>>());
        }
        while sayso.wait_for("said")["text"] != "The microphone is back." {}

        desktop.speak(&clip);
        assert!(sayso.wait_for("heard")["text"].as_str().unwrap().contains("time is it"));
        sayso.wait_for("verified");
    }

    #[test]
    fn speech_reaches_the_real_speaker() {
        let desktop = PrivateDesktop::start();
        let home = Home::on(&desktop);
        for args in [&["say", "Good morning to you."][..], &["do", "what time is it"]] {
            let recording = home.path().join(format!("{}.wav", args[0]));
            let options = [
                "-d",
                "speaker.monitor",
                "--latency-msec=50",
                "--file-format=wav",
                recording.to_str().unwrap(),
            ];
            let mut recorder = desktop
                .command("parec", &options)
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            wait_until("the recorder", || {
                recording.metadata().ok().filter(|about| about.len() > 1000)
            });
            home.run(args).expect_code(0);
            desktop.output("kill", &[&recorder.id().to_string()]);
            recorder.wait().unwrap();
            assert!(loud_seconds(&recording) > 0.25, "{args:?}");
        }
    }
}
