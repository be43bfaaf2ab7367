use std::sync::Mutex;

use sayso_desktop::simulated::Simulated;
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::{Expectation, Rig, Session};

use super::*;

/// Stands where the status strip does, and keeps the live words that it is shown.
#[derive(Clone, Default, Deserialize, JsonSchema)]
struct Strip {
    #[serde(skip)]
    shown: Arc<Mutex<Vec<String>>>,
}

impl Blueprint for Strip {
    const KIND: &'static str = "strip";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        Vec::new()
    }

    fn build(&self, services: &Arc<Services>) -> Result<Self> {
        services.get()
    }
}

impl Stage for Strip {
    type Message = ();

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        if let Event::Hearing { text } = &record.event {
            self.shown.lock().unwrap().push(text.clone());
        }
        Ok(())
    }
}

fn services(controls: serde_json::Value) -> Arc<Services> {
    let services = Arc::new(Services::new(Session::scratch(""), library()).unwrap());
    let app = serde_json::from_value(json!({ "name": "Mail", "open": true, "controls": controls })).unwrap();
    sayso_executor::connect(&services, Arc::new(Simulated::new(vec![app])));
    services
}

async fn start(controls: serde_json::Value) -> (Rig, Strip) {
    start_with(services(controls)).await
}

async fn start_with(services: Arc<Services>) -> (Rig, Strip) {
    let strip = Strip::default();
    services.provide(strip.clone());
    let mut assembly = Assembly::default();
    register(assembly.stage::<Strip>());
    let fragment = "stages: { wake: { wake: {} }, strip: { strip: {} } }\nflow: []";
    let graph = compile_fragment(fragment, &assembly.stages, &services).unwrap();
    (Rig::start(graph, services).await.unwrap(), strip)
}

#[tokio::test]
async fn sound_is_released_only_for_a_request_and_from_its_start() {
    let (mut rig, _) = start(json!([])).await;
    let tenth = |value| Audio {
        rate: 100,
        samples: vec![value; 10],
    };
    for (number, words, is_released) in [
        (1, "secrets", false),
        (2, "!open mail", true),
        (3, "!go to sleep", false),
    ] {
        let turn = Turn { number, ..DESK };
        (0..20).for_each(|_| rig.send("wake.audio", DESK, tenth(0.0)));
        rig.settle().await;
        rig.signal(Signal::SpeechStarted(turn));
        rig.send("wake.audio", DESK, tenth(1.0));
        rig.send("wake.heard", turn, partial(words, 1));
        rig.send("wake.audio", DESK, tenth(2.0));
        rig.send("wake.heard", turn, heard(words));
        rig.send("wake.audio", DESK, tenth(3.0));
        rig.settle().await;
        let sent = rig.take::<Audio>("wake.audio");
        assert!(sent.iter().all(|(stamp, _)| *stamp == turn));
        let samples: Vec<f32> = sent
            .iter()
            .flat_map(|(_, audio)| audio.samples.iter().step_by(10).copied())
            .collect();
        assert_eq!(
            samples,
            if is_released {
                vec![0.0, 0.0, 0.0, 1.0, 2.0]
            } else {
                Vec::new()
            }
        );
    }
    let said = rig.take::<Say>("wake.say");
    assert_eq!(
        (said[0].1.text.as_str(), said[0].1.tone),
        ("Asleep until you say Harness, wake up.", None)
    );
    assert!(!format!("{:?}", rig.take_records()).contains("secrets"));
}

#[tokio::test]
async fn live_words_are_shown_only_if_they_are_addressed_and_cannot_be_a_password() {
    let cases: [(bool, &str, &[&str]); 4] = [
        (false, "!type hello", &["type hello"]),
        (false, "type hello", &[]),
        (false, "!type my password tiger", &[MASK]),
        (true, "!type tiger", &[MASK]),
    ];
    for (secure, words, shown) in cases {
        let (mut rig, strip) = start(json!([{ "name": "Key", "secure": secure }])).await;
        rig.send("wake.heard", Turn { number: 1, ..DESK }, partial(words, 1));
        rig.settle().await;
        assert_eq!(*strip.shown.lock().unwrap(), shown);
    }
}

#[tokio::test]
async fn dictated_turns_have_their_own_way_out_and_release_no_sound() {
    let (mut rig, _) = start(json!([])).await;
    rig.signal(Signal::expecting(DESK, sayso_pipeline::Expectation::Dictation));
    for (number, words, is_dictated) in [(1, "we had to stop", true), (2, "!open mail", false)] {
        rig.signal(Signal::SpeechStarted(Turn { number, ..DESK }));
        rig.send(
            "wake.audio",
            DESK,
            Audio {
                rate: 100,
                samples: vec![0.5; 10],
            },
        );
        rig.send("wake.heard", Turn { number, ..DESK }, heard(words));
        rig.settle().await;
        assert_eq!(rig.take::<Request>("wake.dictation").len(), usize::from(is_dictated));
        assert_eq!(rig.take::<Request>("wake.request").is_empty(), is_dictated);
        assert_eq!(rig.take::<Audio>("wake.audio").is_empty(), is_dictated);
    }
}

#[tokio::test]
async fn a_new_scene_releases_no_sound_of_the_last() {
    let ((mut rig, _), turn) = (start(json!([])).await, Turn { number: 1, ..DESK });
    rig.send(
        "wake.audio",
        DESK,
        Audio {
            rate: 100,
            samples: vec![0.5; 10],
        },
    );
    rig.settle().await;
    rig.signal(Signal::NewScene);
    rig.signal(Signal::SpeechStarted(turn));
    rig.send("wake.heard", turn, heard("!open mail"));
    rig.settle().await;
    assert_eq!(
        (
            rig.take::<Request>("wake.request").len(),
            rig.take::<Audio>("wake.audio").len()
        ),
        (1, 0)
    );
}

#[tokio::test]
async fn time_dismisses_other_talk_and_a_call_makes_sayso_stoppable() {
    let ((mut rig, _), turn) = (start(json!([])).await, Turn { number: 2, ..DESK });
    rig.emit(
        Turn { number: 1, ..DESK },
        Event::Proposed {
            tool: "open_app".to_owned(),
            args: json!({}),
        },
    );
    rig.signal(Signal::SpeechStarted(turn));
    rig.advance(Duration::from_secs(1)).await;
    assert!(matches!(rig.take_signals()[..], [Signal::Dismissed(_)]));
    rig.send("wake.heard", turn, heard("stop"));
    rig.settle().await;
    assert!(matches!(rig.take_signals()[..], [Signal::Stop(_), ..]));
}

#[tokio::test]
async fn an_answer_to_a_workflow_goes_to_it_alone() {
    let (services, turn) = (services(json!([])), Turn { number: 1, ..DESK });
    let (mut rig, _) = start_with(services).await;
    rig.signal(Signal::Expecting {
        turn: DESK,
        what: Expectation::WorkflowAnswer,
        grammar: None,
    });
    rig.send("wake.heard", turn, heard("!Tuesday works"));
    rig.settle().await;
    assert_eq!(
        (
            rig.take::<Request>("wake.claimed").len(),
            rig.take::<Request>("wake.request").len()
        ),
        (1, 0)
    );
}

#[test]
fn talk_keys_that_could_never_be_pressed_are_refused() {
    let check = |chord: &str| {
        WakeSettings {
            chord: chord.to_owned(),
            ..Default::default()
        }
        .check(&services(json!([])))
    };
    assert_eq!(
        ["control+alt", "", "banana"].map(|chord| check(chord).is_ok()),
        [true, false, false]
    );
}
