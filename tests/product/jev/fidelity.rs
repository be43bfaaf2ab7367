//! Both sides' frames against the vendors' own SDK models, and the client against recorded traffic.

use std::time::Duration;

use sayso_pipeline::OutputChoice;
use sayso_providers::link::{self, Address, Vendor};
use sayso_providers::system_one::{ChoiceAnswer, Client, ModelCall, RetryNotice};
use serde_json::{Value, json};

use super::graph::{Graph, apps};
use super::{turns, voice};
use crate::stand_ins::assert_valid;
use crate::stand_ins::deepgram_speak::DeepgramSpeak;
use crate::stand_ins::system_one::{Fault, SystemOne};
use crate::support::corpus;

#[tokio::test]
async fn every_frame_fits_its_sdk_model() {
    let kind = |family: &str, frame: &Value| (format!("{family}.{}", frame["type"].as_str().unwrap()), frame.clone());
    let flux = turns::flux(&[crate::stand_ins::flux::Fault::NeverSure]);
    let mut graph = turns::start(&flux, apps()).await;
    turns::utter(&mut graph, &[0.5, 0.4, 0.5]).await;
    turns::utter(&mut graph, &[0.5, 1.0]).await;
    let mut frames: Vec<_> = flux
        .behaviour()
        .frames
        .iter()
        .map(|frame| kind("listen", frame))
        .collect();

    let deepgram = DeepgramSpeak::start();
    for model in voice::MODELS {
        voice::speak(
            &mut voice::start(&deepgram, model, OutputChoice::Speaker).await,
            "Done.",
        )
        .await;
    }
    frames.extend(
        deepgram
            .behaviour()
            .frames
            .iter()
            .map(|(version, frame)| kind(version, frame)),
    );

    let jev = SystemOne::start();
    jev.picks("type hi", "type_text", json!({ "text": "hi" }));
    jev.picks("style it", "press_control", json!({ "control": ["Bold", "Italic"] }));
    let mut graph = Graph::planner(&jev, json!({}), apps()).await;
    graph.say("type hi and style it").await;
    graph.say("something else").await;
    frames.extend(
        jev.behaviour()
            .requests
            .iter()
            .map(|request| ("request".to_owned(), request.clone())),
    );
    frames.extend(
        jev.behaviour()
            .replies
            .iter()
            .map(|(_, reply)| ("reply".to_owned(), reply.clone())),
    );

    for expected in [
        "listen.ForceEndTurn",
        "listen.CloseStream",
        "v1.Flushed",
        "v2.SpeechMetadata",
        "request",
    ] {
        assert!(
            frames.iter().any(|(kind, _)| kind == expected),
            "no {expected} was exchanged"
        );
    }
    assert_valid(
        "deepgram_jev",
        frames.iter().map(|(kind, frame)| (kind.as_str(), frame.clone())),
    );
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn the_client_replays_the_recorded_traffic() {
    let corpus = corpus();
    let ranked = [("ask", 0.74), ("reject", 0.14), ("run", 0.12)].map(|(id, share)| (id.to_owned(), share));
    let expectations = [
        (
            "choice-noul",
            Ok(vec![ChoiceAnswer::Noul(0.65), ChoiceAnswer::Choice(ranked.into())]),
        ),
        ("score", Ok(vec![ChoiceAnswer::Score(0.16)])),
        (
            "401",
            Err(link::Fault::BadKey {
                variable: "TYPESAFE_API_KEY".into(),
            }),
        ),
    ];
    for (name, expected) in expectations {
        let file = std::fs::read(corpus.join(format!("provider-traffic/systemone-{name}.json"))).unwrap();
        let (recording, jev): (Value, _) = (serde_json::from_slice(&file).unwrap(), SystemOne::start());
        let reply = Fault::Reply(
            recording["status"].as_u64().unwrap() as u16,
            recording["response"].clone(),
        );
        jev.behaviour().faults.push_back(reply);
        let ModelCall {
            model,
            state,
            questions,
        } = serde_json::from_value(recording["request"].clone()).unwrap();
        let endpoint = Address::of(Vendor::TypeSafe)
            .with(Some(&jev.url()), None)
            .endpoint_with_optional_key()
            .unwrap();
        let client = Client {
            endpoint,
            model,
            patience: Duration::from_secs(30),
            retries: 2,
            costs: None,
        };
        let answers = client.ask(state, questions, &RetryNotice::new(|_| {})).await;
        assert_eq!(
            answers.map(|answers| answers.into_values().collect::<Vec<_>>()),
            expected
        );
        assert_eq!(jev.behaviour().requests, [recording["request"].clone()]);
    }
}
