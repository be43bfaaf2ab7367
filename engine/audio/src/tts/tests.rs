//! The `tts` and `playback` stages together, with a stand-in voice.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sayso_pipeline::{Blueprint, Session, SignalKind};
use schemars::JsonSchema;
use serde::Deserialize;

use super::*;
use crate::testing::{Bench, session};
use crate::{samples_in, sound_file};

/// Each word is a clause, and lasts a second. A number sounds as that many hundredths, and any other word as a tenth.
#[derive(Default, Deserialize, JsonSchema)]
struct StandIn {
    #[serde(skip)]
    made: AtomicUsize,
}

impl Synthesiser for StandIn {
    fn clauses(&self, text: &str) -> Vec<String> {
        text.split_whitespace().map(str::to_owned).collect()
    }

    fn synthesise(&self, clause: String, speed: f32) -> BoxFuture<'static, Result<Audio>> {
        // The count shows in the sound, so that a test can tell a cached clause from a new one.
        let count = self.made.fetch_add(1, Relaxed) + 1;
        Box::pin(async move {
            anyhow::ensure!(clause != "broken", "it broke");
            let level = if clause == "count" {
                count as f32
            } else {
                clause.parse().unwrap_or(10.0)
            } / 100.0;
            Ok(Audio {
                rate: 22_050,
                samples: vec![level; samples_in(Duration::from_secs_f32(1.0 / speed), 22_050)],
            })
        })
    }
}

impl Blueprint for StandIn {
    const KIND: &'static str = "stand_in";
    type Stage = Tts;

    fn ports(&self) -> Vec<Port> {
        Tts::ports()
    }

    fn build(&self, services: &Arc<Services>) -> Result<Tts> {
        Tts::new(services, 1.0, true, || Ok(Some(Box::new(Self::default()))))
    }
}

/// Half a second into a reply that begins with "30", it says stop and answers, as the wake stage does.
#[derive(Default, Deserialize, JsonSchema)]
struct Heckler {}

const ANSWER: Output<Say> = Output::new("say");

impl Blueprint for Heckler {
    const KIND: &'static str = "heckler";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        vec![ANSWER.port()]
    }

    fn build(&self, _: &Arc<Services>) -> Result<Self> {
        Ok(Self {})
    }
}

impl Stage for Heckler {
    type Message = ();
    const SENDS: &[SignalKind] = &[SignalKind::Stop];
    const HEARS: &[SignalKind] = &[SignalKind::Speaking];

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        if matches!(signal, Signal::Speaking { text: Some(text), .. } if text.starts_with("30")) {
            cx.wake_at(cx.now() + Duration::from_millis(500));
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let turn = Turn {
            number: 9,
            source: Source::Desk,
        };
        cx.signal(Signal::Stop(turn));
        cx.say(&ANSWER, turn, "50");
        Ok(())
    }
}

struct Desk {
    bench: Bench,
    file: tempfile::NamedTempFile,
    replies: u64,
}

impl Desk {
    async fn start(output: Option<OutputChoice>) -> Self {
        let stages = "stages: { tts: { stand_in: {} }, playback: { playback: {} }, heckler: { heckler: {} } }\n\
                      flow: [heckler -> tts -> playback]";
        let file = tempfile::NamedTempFile::new().unwrap();
        let session = Session {
            output: output.unwrap_or(OutputChoice::File(file.path().into())),
            ..session()
        };
        let bench = Bench::start_with(stages, session, |all, _| _ = all.stage::<StandIn>().stage::<Heckler>()).await;
        Self {
            bench,
            file,
            replies: 100,
        }
    }

    fn say(&mut self, source: Source, text: &str) {
        self.replies += 1;
        let say = Say {
            reply: ReplyId(self.replies),
            text: text.to_owned(),
            tone: None,
        };
        self.bench.rig.send("tts.say", Turn { number: 1, source }, say);
    }

    fn adjust(&mut self, name: &str, value: Value) {
        self.bench.rig.signal(Signal::Adjust {
            turn: Turn::default(),
            name: name.to_owned(),
            value,
        });
    }

    /// Each run of one sound in the file, with its length in tenths of a second.
    async fn recorded(&mut self) -> Vec<(u32, u32)> {
        self.bench.settle().await;
        let samples = sound_file::read(self.file.path()).unwrap().samples;
        let runs = samples.chunk_by(|a, b| a == b);
        runs.map(|run| {
            (
                (run[0] * 100.0).round() as u32,
                (run.len() as f32 / 2205.0).round() as u32,
            )
        })
        .collect()
    }

    /// Tenths of a second played, and whether that was all.
    fn delivered(&self) -> Vec<(u32, bool)> {
        let delivery = |signal: &Signal| match signal {
            Signal::Delivered { played, whole, .. } => Some(((played.as_secs_f32() * 10.0).round() as u32, *whole)),
            _ => None,
        };
        self.bench.signals.iter().filter_map(delivery).collect()
    }
}

#[tokio::test]
async fn replies_play_in_order_and_the_console_waits_for_none() {
    let mut desk = Desk::start(None).await;
    desk.say(Source::Desk, "11 12");
    desk.say(Source::Keyboard, "13");
    desk.say(Source::Console, "14");
    assert_eq!(desk.recorded().await, [(11, 10), (12, 10), (13, 10)]);
    assert_eq!(desk.bench.texts("said"), ["14", "11 12", "13"]);
    assert_eq!(desk.delivered(), [(0, true), (20, true), (10, true)]);
}

#[tokio::test]
async fn a_stop_cuts_everything_before_it_and_nothing_after() {
    let mut desk = Desk::start(None).await;
    desk.say(Source::Desk, &"30 ".repeat(100));
    desk.say(Source::Desk, "40");
    assert_eq!(desk.recorded().await, [(30, 5), (50, 10)]);
    assert_eq!(desk.delivered(), [(5, false), (0, false), (10, true)]);
    assert_eq!(desk.bench.texts("said").len(), 2);
}

#[tokio::test]
async fn a_sentence_that_a_stop_overtook_is_dropped() {
    let mut desk = Desk::start(None).await;
    desk.bench.rig.send(
        "tts.say",
        Turn::default(),
        Say {
            reply: ReplyId(0),
            text: "11".into(),
            tone: None,
        },
    );
    desk.bench.rig.signal(Signal::Stop(Turn {
        number: 1,
        source: Source::Desk,
    }));
    assert_eq!((desk.recorded().await, desk.delivered()), (vec![], vec![(0, false)]));
}

#[tokio::test]
async fn with_no_output_a_reply_is_delivered_at_once() {
    let mut desk = Desk::start(Some(OutputChoice::None)).await;
    desk.say(Source::Desk, "11 12");
    desk.bench.settle().await;
    assert_eq!(
        (desk.delivered(), desk.bench.rig.now()),
        (vec![(0, true)], Duration::ZERO)
    );
    assert_eq!(desk.bench.texts("said"), ["11 12"]);
}

#[tokio::test]
async fn a_long_reply_is_made_as_it_is_heard_and_loses_nothing() {
    let mut desk = Desk::start(None).await;
    desk.say(Source::Desk, &"11 ".repeat(20));
    assert_eq!(
        (desk.recorded().await, desk.delivered()),
        (vec![(11, 200)], vec![(200, true)])
    );
}

#[tokio::test]
async fn a_prepared_clause_is_made_once_until_the_speed_changes() {
    let mut desk = Desk::start(None).await;
    desk.bench.rig.signal(Signal::MaySay("count".into()));
    assert_eq!(desk.recorded().await, []);
    desk.say(Source::Desk, "11 count");
    desk.bench.settle().await;
    desk.adjust("speed", json!(2));
    desk.adjust("repeat", Value::Null);
    assert_eq!(desk.recorded().await, [(11, 10), (1, 10), (11, 5), (4, 5)]);
    assert_eq!(desk.bench.texts("said"), ["11 count"; 2]);
}

#[tokio::test]
async fn a_failing_voice_still_shows_its_replies_and_the_error_is_spoken_once() {
    let mut desk = Desk::start(None).await;
    desk.say(Source::Desk, "broken");
    desk.say(Source::Desk, "broken");
    assert!(!desk.recorded().await.is_empty());
    let error = "I can't speak, so replies are only shown. it broke";
    assert_eq!(desk.bench.texts("error"), [error]);
    assert_eq!(desk.bench.texts("said"), ["broken", "broken", error]);
}

#[tokio::test]
async fn a_tone_is_played_but_not_said() {
    let mut desk = Desk::start(None).await;
    desk.bench.rig.send(
        "tts.say",
        Turn::default(),
        Say {
            reply: ReplyId(1),
            text: "".into(),
            tone: Some(Tone::Wake),
        },
    );
    assert!(desk.recorded().await.len() > 100);
    assert_eq!((desk.delivered(), desk.bench.texts("said")), (vec![(1, true)], vec![]));
}
