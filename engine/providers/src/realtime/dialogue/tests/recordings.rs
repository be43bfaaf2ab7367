//! Replays traffic recorded from the real service, where `SAYSO_CORPUS` has it.

use super::*;

/// The server's frames go in as they are. Wherever the recorded client began a turn, Sayso is given one.
fn replay(frames: &[Value]) -> Bench {
    let (mut bench, mut turns, mut answered) = (Bench::opening(), 0, 0);
    for (frame, next) in frames.iter().zip(frames.iter().skip(1).chain([&Value::Null])) {
        let data = &frame["data"];
        if frame["direction"] == "received" {
            if data["type"] == "input_audio_buffer.speech_started" {
                turns += 1;
                bench.speaks(turns, "on-device words", true);
            }
            bench.step(|dialogue| dialogue.receive(data, 0));
        } else if data["item"]["role"] == "user" && next["data"]["type"] == "response.create" {
            turns += 1;
            bench.types(turns, data["item"]["content"][0]["text"].as_str().unwrap());
        }
        if let Some(call) = bench.calls().get(answered) {
            bench.outcome(call, Status::Done);
            answered += 1;
        }
    }
    bench
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn every_recording_gives_its_transcripts_calls_and_answers() {
    let corpus = sayso_pipeline::corpus();
    let files = std::fs::read_dir(corpus.join("provider-traffic"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|it| it == "jsonl"))
        .collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let frames: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let of = |kind: &'static str| {
            frames
                .iter()
                .map(|it| &it["data"])
                .filter(move |it| it["type"].as_str().unwrap().ends_with(kind))
        };
        let texts = |kind, at: &str| {
            of(kind)
                .filter_map(|it| Some(it.pointer(at)?.as_str()?.trim().to_owned()))
                .collect::<Vec<_>>()
        };
        let bench = replay(&frames);
        // Messages before the last one are the history of an earlier connection.
        let typed = texts("item.create", "/item/content/0/text").pop().into_iter().collect();
        let heard = [texts("transcription.completed", "/transcript"), typed].concat();
        assert_eq!(bench.heard(), heard, "{file:?}");
        let said = [
            texts("output_audio_transcript.done", "/transcript"),
            texts("output_text.done", "/text"),
        ]
        .concat();
        assert_eq!(bench.said(), said, "{file:?}");
        let recorded: Vec<Value> = texts("arguments.done", "/arguments")
            .iter()
            .map(|it| serde_json::from_str(it).unwrap())
            .collect();
        assert_eq!(
            bench.calls().iter().map(|call| json!(call.args)).collect::<Vec<_>>(),
            recorded,
            "{file:?}"
        );
        let pieces = bench.pick(|order| matches!(order, RealtimeEffect::Play { last: false, .. }).then_some(()));
        assert_eq!(pieces.len(), of("output_audio.delta").count(), "{file:?}");
        assert_eq!(
            bench.sent("response.create").len(),
            of("response.created").count(),
            "{file:?}"
        );
        let tokens = |order: &RealtimeEffect| match order {
            RealtimeEffect::Bill(usage) => Some(
                usage
                    .units
                    .iter()
                    .filter(|(unit, _)| unit.ends_with("tokens"))
                    .map(|(_, it)| it)
                    .sum::<f64>(),
            ),
            _ => None,
        };
        let total: f64 = of("response.done")
            .map(|it| it["response"]["usage"]["total_tokens"].as_f64().unwrap())
            .sum();
        assert_eq!(bench.pick(tokens).iter().sum::<f64>(), total, "{file:?}");
        assert!(
            bench.errors().is_empty() && bench.sent("response.cancel").is_empty() && !bench.dialogue.is_busy(),
            "{file:?}"
        );
    }
}
