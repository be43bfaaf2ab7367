//! The `deepgram_speak` stage.

use sayso_pipeline::frames::{ReplyId, Say, Speech};
use sayso_pipeline::{OutputChoice, Signal, Source, Turn};
use serde_json::json;

use super::graph::{Graph, apps, settings};
use crate::stand_ins::deepgram_speak::{DeepgramSpeak, Fault, LEVEL, SAMPLES_PER_CHARACTER};

pub const MODELS: [&str; 2] = ["flux-haley-en", "aura-2-thalia-en"];
const TURN: Turn = Turn {
    number: 1,
    source: Source::Desk,
};

pub async fn start(deepgram: &DeepgramSpeak, model: &str, output: OutputChoice) -> Graph {
    deepgram.behaviour().needs_no_key = true;
    let stage = settings(deepgram.url(), json!({ "model": model, "timeout_ms": 2000 }));
    let yaml = json!({ "stages": { "tts": { "deepgram_speak": stage } } }).to_string();
    Graph::start(&yaml, apps(), |session| session.output = output).await
}

/// Each reply that came of it, with its sound.
pub async fn speak(graph: &mut Graph, text: &str) -> Vec<(String, Vec<f32>)> {
    graph.rig.send(
        "tts.say",
        TURN,
        Say {
            reply: ReplyId(1000),
            text: text.into(),
            tone: None,
        },
    );
    graph.settle().await;
    let mut replies: Vec<(String, Vec<f32>)> = Vec::new();
    for (_, piece) in graph.rig.take::<Speech>("tts.speech") {
        replies.extend(piece.text.clone().map(|text| (text, Vec::new())));
        replies.last_mut().unwrap().1.extend(&piece.audio.samples);
    }
    replies
}

fn is_the_stand_ins(samples: &[f32]) -> bool {
    !samples.is_empty() && samples.iter().all(|sample| *sample == f32::from(LEVEL) / 32768.0)
}

#[tokio::test]
async fn both_families_speak_every_sample_and_keep_within_the_flush_limit() {
    for model in MODELS {
        let deepgram = DeepgramSpeak::start();
        let mut graph = start(&deepgram, model, OutputChoice::Speaker).await;
        for letter in 'a'..='y' {
            let (_, samples) = speak(&mut graph, &format!("Reply {letter}")).await.remove(0);
            assert!(is_the_stand_ins(&samples));
            assert_eq!(
                samples.len(),
                deepgram.texts().last().unwrap().len() * SAMPLES_PER_CHARACTER
            );
        }
        assert_eq!((deepgram.behaviour().connections, graph.errors()), (2, vec![]));
    }
}

#[tokio::test]
async fn a_connection_that_was_dropped_meanwhile_is_replaced_without_a_word() {
    let deepgram = DeepgramSpeak::start();
    deepgram.behaviour().faults.push_back(Fault::DropAfterOneReply);
    let mut graph = start(&deepgram, MODELS[0], OutputChoice::Speaker).await;
    speak(&mut graph, "One").await;
    assert!(is_the_stand_ins(&speak(&mut graph, "Two").await[0].1) && graph.errors().is_empty());
}

#[tokio::test]
async fn when_deepgram_fails_the_reply_and_the_cause_are_spoken_on_this_machine() {
    for (faults, cause) in [
        (&[Fault::Status(401)][..], "refused my key"),
        (&[Fault::Silence; 2], "not answering"),
    ] {
        let deepgram = DeepgramSpeak::start();
        deepgram.behaviour().faults.extend(faults);
        let replies = speak(
            &mut start(&deepgram, MODELS[0], OutputChoice::Speaker).await,
            "Send it?",
        )
        .await;
        assert!(replies[0].0 == "Send it?" && replies[1].0.contains(cause));
        assert!(
            replies
                .iter()
                .all(|(_, sound)| sound.iter().any(|it| it.abs() > 0.05) && !is_the_stand_ins(sound))
        );
        assert_eq!(deepgram.behaviour().connections, faults.len());
    }
}

#[tokio::test]
async fn nothing_is_sent_when_silent_and_no_secret_ever() {
    let deepgram = DeepgramSpeak::start();
    let replies = speak(&mut start(&deepgram, MODELS[0], OutputChoice::None).await, "Done.").await;
    assert_eq!(
        (replies, deepgram.behaviour().connections),
        (vec![("Done.".to_owned(), vec![])], 0)
    );
    speak(
        &mut start(&deepgram, MODELS[0], OutputChoice::Speaker).await,
        "It says password: hunter2",
    )
    .await;
    assert!(deepgram.texts().concat().contains("password") && !deepgram.texts().concat().contains("hunter"));
}

#[tokio::test]
async fn sound_that_arrives_after_a_hush_is_dropped() {
    let deepgram = DeepgramSpeak::start();
    deepgram.behaviour().delay = std::time::Duration::from_millis(500);
    let mut graph = start(&deepgram, MODELS[0], OutputChoice::Speaker).await;
    let asked = async {
        while deepgram.texts().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        }
    };
    tokio::select! {
        biased;
        () = asked => graph.rig.signal(Signal::Hush(Source::Desk)),
        _ = speak(&mut graph, "Too late") => panic!("it was spoken before it was asked for"),
    }
    graph.settle().await;
    assert!(
        graph
            .rig
            .take::<Speech>("tts.speech")
            .iter()
            .all(|(_, piece)| piece.last && piece.audio.samples.is_empty())
    );
}
