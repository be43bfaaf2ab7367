use std::time::Duration;

use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::frames::{Audio, Typed};
use sayso_pipeline::{Ending, Event, Rig, Signal, Turn};

use crate::toys::{registry, services};

async fn rig() -> Rig {
    let services = services("/nonexistent".as_ref()).unwrap();
    let yaml = "stages: { relay: relay, sound: { sound: { passes: true } } }";
    Rig::start(compile_fragment(yaml, &registry(), &services).unwrap(), services)
        .await
        .unwrap()
}

fn send(rig: &mut Rig, texts: &[&str]) {
    texts
        .iter()
        .for_each(|text| rig.send("relay.text", Turn::default(), Typed { text: text.to_string() }));
}

fn relayed(rig: &mut Rig) -> Vec<String> {
    rig.take::<Typed>("relay.text")
        .iter()
        .map(|(_, typed)| typed.text.clone())
        .collect()
}

fn errors(rig: &mut Rig) -> Vec<String> {
    let text = |event| {
        if let Event::Error { text } = event {
            Some(text)
        } else {
            None
        }
    };
    rig.take_records()
        .into_iter()
        .filter_map(|record| text(record.event))
        .collect()
}

#[tokio::test]
async fn control_overtakes_data() {
    let mut rig = rig().await;
    send(&mut rig, &["first"]);
    rig.signal(Signal::Stop(Turn::default()));
    rig.settle().await;
    assert_eq!(relayed(&mut rig), ["first, after the stop"]);
}

#[tokio::test]
async fn simulated_time_skips_waits_and_stands_still_for_work() {
    let mut rig = rig().await;
    send(&mut rig, &["work", "wait an hour"]);
    rig.settle().await;
    assert_eq!(
        (relayed(&mut rig), rig.now()),
        (vec!["worked".to_owned()], Duration::ZERO)
    );
    rig.advance(Duration::from_secs(7200)).await;
    assert_eq!(relayed(&mut rig), ["3600 s"]);
    assert_eq!(rig.stop().0, Ending::AllWentWell);
}

#[tokio::test]
async fn a_full_queue_of_requests_refuses_the_newest_and_says_so_once() {
    let mut rig = rig().await;
    send(&mut rig, &["1", "2", "3", "4", "5"]);
    rig.settle().await;
    assert_eq!(relayed(&mut rig), ["1", "2", "3"]);
    assert_eq!(
        errors(&mut rig),
        ["The relay stage is too far behind, so I dropped a request. Please say it again."]
    );
}

#[tokio::test]
async fn a_full_queue_of_audio_keeps_the_newest_and_tells_the_receiver() {
    let mut rig = rig().await;
    (1..=4).for_each(|rate| {
        rig.send(
            "sound.audio",
            Turn::default(),
            Audio {
                rate,
                samples: Vec::new(),
            },
        )
    });
    rig.settle().await;
    assert_eq!(
        rig.take::<Audio>("sound.audio")
            .iter()
            .map(|(_, audio)| audio.rate)
            .collect::<Vec<_>>(),
        [3, 4]
    );
    assert_eq!(errors(&mut rig), ["lost"]);
}

#[tokio::test]
async fn a_stage_that_fails_in_any_way_is_reported_and_restarted() {
    let cheese = ["panic", "panic on a thread", "panic in a task"].map(|how| (how, "out of cheese"));
    for (how, cause) in cheese.into_iter().chain([("fail", "the disk is on fire")]) {
        let mut rig = rig().await;
        send(&mut rig, &[how]);
        rig.settle().await;
        assert_eq!(
            errors(&mut rig),
            [format!(
                "The relay stage failed, so I am restarting it. The cause: {cause}"
            )]
        );
        assert!(
            matches!(rig.take_signals()[..], [Signal::Stop(_)]),
            "the others must drop what was going on"
        );
        send(&mut rig, &["alive"]);
        rig.settle().await;
        assert_eq!(relayed(&mut rig), ["alive"]);
        assert_eq!(rig.stop().0, Ending::FellShort);
    }
}

#[tokio::test]
async fn frames_wait_for_a_stage_that_is_restarting() {
    let mut rig = rig().await;
    send(&mut rig, &["fail", "kept"]);
    rig.settle().await;
    assert_eq!(relayed(&mut rig), ["kept"]);
}

#[tokio::test]
async fn a_stage_that_keeps_failing_is_announced_three_times_and_still_retried() {
    let mut rig = rig().await;
    for _ in 0..6 {
        send(&mut rig, &["fail"]);
        rig.advance(Duration::from_secs(10)).await;
    }
    assert_eq!(errors(&mut rig).len(), 3);
    send(&mut rig, &["alive"]);
    rig.settle().await;
    assert_eq!(relayed(&mut rig), ["alive"]);
}
