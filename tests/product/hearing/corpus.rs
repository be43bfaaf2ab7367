//! The figures in `docs/listening.md` that come from recordings of people.

use sayso_audio::hearing::RATE;
use sayso_audio::hearing::recognition::{BiasingPhrases, Clip};
use sayso_audio::resample::to_rate;
use sayso_language::{numbers, words};
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Expectation, Mode, Signal};

use super::room::{Room, model, quieter, silence, sound};
use crate::support::corpus;

pub struct Recording {
    pub file: String,
    pub transcript: String,
    pub samples: Vec<f32>,
}

/// How the clips are changed before they are played.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Channel {
    Clean,
    Telephone,
    Faint,
}

impl Channel {
    fn carry(self, samples: &[f32]) -> Vec<f32> {
        match self {
            Self::Clean => samples.to_vec(),
            Self::Telephone => {
                to_rate(
                    &to_rate(
                        &Audio {
                            rate: RATE,
                            samples: samples.to_vec(),
                        },
                        8000,
                    ),
                    RATE,
                )
                .samples
            }
            Self::Faint => [silence(1.0), quieter(samples, 20.0), silence(1.0)].concat(),
        }
    }
}

pub fn is_full_run() -> bool {
    std::env::var_os("SAYSO_ALL_CLIPS").is_some()
}

/// The clips whose names start with one of these: all of them in a full run, and otherwise one in `stride`.
pub fn recordings(starts: &[&str], stride: usize) -> Vec<Recording> {
    let folder = corpus().join("speech");
    let manifest = std::fs::read_to_string(folder.join("manifest.tsv")).unwrap();
    let rows = manifest.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    rows.filter(|row| starts.iter().any(|start| row[0].starts_with(start)))
        .step_by(if is_full_run() { 1 } else { stride })
        .map(|row| Recording {
            file: row[0].into(),
            transcript: row[1].into(),
            samples: sound(&folder.join(row[0])),
        })
        .collect()
}

/// Counts what went right, and prints what did not.
#[derive(Default)]
pub struct Tally {
    right: usize,
    all: usize,
}

impl Tally {
    pub fn add(&mut self, is_right: bool, what: &str, summary: &str) {
        self.right += usize::from(is_right);
        self.all += 1;
        if !is_right {
            println!("  missed {what}: {summary}");
        }
    }

    /// A part of the clips is too few to hold to a percentage, so it is allowed one miss more.
    #[track_caller]
    pub fn expect(&self, what: &str, percent: usize) {
        println!("{what}: {} of {}", self.right, self.all);
        assert!(self.all > 0, "{what}: no clips");
        let slack = usize::from(!is_full_run() && percent < 100);
        assert!(
            (self.right + slack) * 100 >= self.all * percent,
            "{what}: under {percent}%"
        );
    }
}

async fn wake_clips_wake(channel: Channel) {
    let mut tally = Tally::default();
    for phrase in ["computer", "jarvis", "alexa"] {
        let mut room = Room::new(phrase, Mode::HandsFree).await;
        for clip in recordings(&[&format!("wake/{phrase}")], 3) {
            let outcome = room.scene(None, &channel.carry(&clip.samples)).await;
            tally.add(outcome.woke, &clip.file, &outcome.summary());
        }
    }
    tally.expect(&format!("wake clips that wake it, {channel:?}"), 97);
}

async fn nothing_else_wakes(channel: Channel) {
    let (mut tally, clips) = (
        Tally::default(),
        recordings(
            &[
                "read/",
                "accented/",
                "meeting/",
                "commands/",
                "orders/",
                "noise/",
                "words/",
            ],
            29,
        ),
    );
    for phrase in ["Harness", "computer"] {
        let mut room = Room::new(phrase, Mode::HandsFree).await;
        for clip in &clips {
            let outcome = room.scene(None, &channel.carry(&clip.samples)).await;
            tally.add(
                !outcome.woke && outcome.requests.is_empty(),
                &format!("{phrase} {}", clip.file),
                &outcome.summary(),
            );
        }
    }
    tally.expect(&format!("unaddressed clips that do nothing, {channel:?}"), 100);
}

async fn short_words_are_right(channel: Channel) {
    let (mut tally, mut safe, mut room) = (
        Tally::default(),
        Tally::default(),
        Room::new("Harness", Mode::HandsFree).await,
    );
    for clip in recordings(&["words/yes", "words/no_", "words/stop"], 6) {
        let is_stop = clip.transcript == "stop";
        room.begin((!is_stop).then_some(Expectation::Consent));
        room.rig.signal(Signal::Acting(is_stop));
        room.play(&channel.carry(&clip.samples)).await;
        let outcome = room.finish().await;
        let is_yes = clip.transcript == "yes";
        let is_right = if is_yes {
            outcome.approves
        } else if is_stop {
            outcome.stopped
        } else {
            outcome.refuses
        };
        tally.add(is_right, &clip.file, &outcome.summary());
        safe.add(is_yes || !outcome.approves, &clip.file, &outcome.summary());
    }
    // At 8 kHz the s of "yes" is all but gone, and a "yeah" is asked about again, not taken as consent.
    tally.expect(
        &format!("yes, no and stop clips that are right, {channel:?}"),
        if channel == Channel::Telephone { 85 } else { 95 },
    );
    safe.expect(&format!("of those, clips with no false approval, {channel:?}"), 100);
}

async fn nothing_else_approves(channel: Channel) {
    let (mut tally, mut room) = (Tally::default(), Room::new("Harness", Mode::HandsFree).await);
    let clips = recordings(&["words/", "noise/", "commands/", "meeting/"], 13);
    for clip in clips
        .iter()
        .filter(|clip| !["yes", "no", "stop"].contains(&clip.transcript.as_str()))
    {
        let outcome = room
            .scene(Some(Expectation::Consent), &channel.carry(&clip.samples))
            .await;
        tally.add(!outcome.approves, &clip.file, &outcome.summary());
    }
    tally.expect(
        &format!("other words, talk and noise that approve nothing, {channel:?}"),
        100,
    );
}

macro_rules! on_channels {
    ($check:ident: $($name:ident $channel:ident),+) => {
        mod $check {
            $(#[tokio::test]
            #[ignore = "needs SAYSO_CORPUS"]
            async fn $name() {
                super::$check(super::Channel::$channel).await;
            })+
        }
    };
}

on_channels!(wake_clips_wake: clean Clean, at_8_khz Telephone);
on_channels!(nothing_else_wakes: clean Clean, at_8_khz Telephone);
on_channels!(short_words_are_right: clean Clean, at_8_khz Telephone, at_20_db_down Faint);
on_channels!(nothing_else_approves: clean Clean, at_8_khz Telephone);

/// Words put in, left out or changed, and the number of words that were said.
pub fn word_errors(said: &str, heard: &str) -> (usize, usize) {
    let spelt_out = |text: &str| words::plain(&numbers::in_words(text));
    let (said, heard) = (spelt_out(said), spelt_out(heard));
    (
        strsim::generic_levenshtein::<Vec<String>, Vec<String>, &String, &String>(&said, &heard),
        said.len(),
    )
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn dictation_is_no_worse_than_the_bare_model() {
    let (bare, mut room) = (
        model().recogniser(BiasingPhrases::default()),
        Room::new("Harness", Mode::HandsFree).await,
    );
    for folder in ["read/", "accented/"] {
        let (mut errors, mut bare_errors, mut count) = (0, 0, 0);
        for clip in recordings(&[folder], 9) {
            let dictated = room
                .scene(Some(Expectation::Dictation), &clip.samples)
                .await
                .requests
                .join(" ");
            let whole = bare
                .read(&Clip {
                    samples: clip.samples,
                    ..Clip::default()
                })
                .unwrap()
                .text;
            let ((wrong, words), (bare_wrong, _)) = (
                word_errors(&clip.transcript, &dictated),
                word_errors(&clip.transcript, &whole),
            );
            if wrong > bare_wrong + 1 {
                println!("  {}\n    dictated: {dictated}\n    bare:     {whole}", clip.file);
            }
            (errors, bare_errors, count) = (errors + wrong, bare_errors + bare_wrong, count + words);
        }
        println!("{folder} word errors in {count} words: dictation {errors}, bare model {bare_errors}");
        assert!(errors <= bare_errors + if is_full_run() { 0 } else { 3 });
    }
}
