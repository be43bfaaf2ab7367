use std::time::Duration;

use serde_json::{Value, json};

use super::transcription::{Transcription, TranscriptionEffect};
use crate::link::Fault;

const PATIENCE: Duration = Duration::from_secs(4);

/// Two seconds of speech on an open connection, and a clock.
struct Bench {
    transcription: Transcription,
    now: Duration,
}

impl Bench {
    fn new(retries: u32) -> Self {
        let mut bench = Self {
            transcription: Transcription::new(PATIENCE, retries),
            now: Duration::ZERO,
        };
        bench.transcription.push(&[1; 64_000]);
        assert_eq!(bench.advance(), [TranscriptionEffect::Connect]);
        bench.receive(json!({ "type": "Connected" }));
        bench
    }

    /// What it asks for, apart from sending audio.
    fn advance(&mut self) -> Vec<TranscriptionEffect> {
        self.transcription
            .advance(self.now)
            .into_iter()
            .filter(|it| !matches!(it, TranscriptionEffect::SendAudio(_)))
            .collect()
    }

    fn receive(&mut self, frame: Value) -> Vec<TranscriptionEffect> {
        self.transcription.receive(&frame, str::to_owned, self.now);
        self.advance()
    }

    fn turn(&mut self, event: &str, index: u64, end: f64, transcript: &str) -> Vec<TranscriptionEffect> {
        self.receive(json!({
            "type": "TurnInfo", "event": event, "turn_index": index, "audio_window_end": end, "transcript": transcript,
        }))
    }

    fn close(&mut self) -> Vec<TranscriptionEffect> {
        self.transcription.close(self.now);
        self.advance()
    }

    fn wait(&mut self) -> Vec<TranscriptionEffect> {
        self.now = self.transcription.deadline().unwrap();
        self.advance()
    }
}

fn paused(text: &str, is_over: bool) -> TranscriptionEffect {
    TranscriptionEffect::Paused {
        text: text.into(),
        is_over,
    }
}

fn finished(text: &str) -> TranscriptionEffect {
    TranscriptionEffect::Finished(Ok(text.into()))
}

#[test]
fn a_turn_starts_pauses_resumes_and_ends() {
    let mut bench = Bench::new(0);
    assert_eq!(
        bench.turn("StartOfTurn", 0, 0.2, "Open"),
        [TranscriptionEffect::Started]
    );
    assert_eq!(
        bench.turn("EagerEndOfTurn", 0, 0.8, "Open mail"),
        [paused("Open mail", false)]
    );
    assert_eq!(
        bench.turn("TurnResumed", 0, 1.0, "Open mail and"),
        [TranscriptionEffect::Resumed]
    );
    assert_eq!(
        bench.turn("EndOfTurn", 0, 1.9, "Open mail and reply."),
        [paused("Open mail and reply.", true)]
    );
    assert_eq!(bench.close(), []);
    assert_eq!(bench.turn("Update", 1, 2.5, ""), [finished("Open mail and reply.")]);
}

#[test]
fn stale_and_repeated_turns_are_dropped_and_the_others_joined() {
    let mut bench = Bench::new(0);
    assert_eq!(
        bench.turn("EndOfTurn", 0, 0.8, "Type one"),
        [TranscriptionEffect::Started, paused("Type one", false)]
    );
    assert_eq!(bench.turn("EndOfTurn", 0, 0.8, "Type one"), []);
    assert_eq!(bench.turn("EagerEndOfTurn", 0, 0.7, "Type"), []);
    assert_eq!(bench.receive(json!({ "type": "SomethingNew" })), []);
    bench.close();
    assert_eq!(
        bench.turn("EndOfTurn", 1, 2.4, "two").last(),
        Some(&finished("Type one two"))
    );
}

#[test]
fn the_end_is_forced_only_once_flux_has_heard_all_of_the_speech() {
    let mut bench = Bench::new(0);
    bench.close();
    assert_eq!(bench.turn("Update", 0, 1.0, "Type"), [TranscriptionEffect::Started]);
    assert_eq!(
        bench.turn("Update", 0, 2.3, "Type hello"),
        [TranscriptionEffect::SendForceEndTurn]
    );
    assert_eq!(
        bench.turn("EndOfTurn", 0, 2.6, "Type hello.").last(),
        Some(&finished("Type hello."))
    );
}

#[test]
fn silence_from_flux_sends_the_audio_again_and_then_gives_up() {
    let mut bench = Bench::new(1);
    bench.turn("EndOfTurn", 0, 0.5, "Delete");
    bench.close();
    assert_eq!(bench.wait(), [TranscriptionEffect::SendForceEndTurn]);
    assert_eq!(bench.wait(), [TranscriptionEffect::Lost(Some(Fault::Silent))]);
    assert_eq!(bench.wait(), [TranscriptionEffect::Connect]);
    bench.receive(json!({ "type": "Connected" }));
    assert!(bench.transcription.seconds_sent() > 2.5);
    assert_eq!(
        bench.turn("EndOfTurn", 0, 0.5, "Delete").last(),
        Some(&paused("Delete", false))
    );
    bench.wait();
    assert_eq!(bench.wait(), [TranscriptionEffect::Finished(Err(Fault::Silent))]);
}

#[test]
fn a_fault_of_the_clients_own_is_not_retried() {
    let error = json!({ "type": "Error", "code": "UNPARSABLE_CLIENT_MESSAGE", "description": "no" });
    assert_eq!(
        Bench::new(3).receive(error),
        [TranscriptionEffect::Finished(Err(Fault::Rejected {
            cause: "no".into()
        }))]
    );
}
