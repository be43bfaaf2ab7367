//! The stage by itself: the test plays the hands, and answers each call with an outcome.

use std::time::Duration;

use sayso_language::mask::MASK;
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::frames::{Request, Say};
use sayso_pipeline::{Event, Expectation, Readiness, Rig, Signal, Source, Turn};
use sayso_tools::action::Choice;
use sayso_tools::call::{Ambiguity, Call, Detail, Narration, Outcome, Status};

use super::meaning::Favouring;
use super::{Scene, show, spoken};

const GRAPH: &str = "stages: { llm: { phrases: {} } }";

struct Talk {
    scene: Scene,
    rig: Rig,
    turn: Turn,
}

impl Talk {
    async fn start(front: &str) -> Self {
        Self::within(Scene::new(front)).await
    }

    async fn within(scene: Scene) -> Self {
        let graph = compile_fragment(GRAPH, &scene.assembly.stages, &scene.services).unwrap();
        Self {
            rig: Rig::start(graph, scene.services.clone()).await.unwrap(),
            scene,
            turn: Turn::outside(Source::Desk),
        }
    }

    async fn send(&mut self, request: Request) {
        self.rig.send("llm.request", self.turn, request);
        self.rig.settle().await;
    }

    async fn say(&mut self, text: &str) {
        self.turn.number += 1;
        self.send(spoken(text)).await;
    }

    fn call(&mut self) -> Option<(Turn, Call)> {
        let mut calls = self.rig.take::<Call>("llm.call");
        assert!(calls.len() <= 1, "calls go one at a time");
        calls.pop().map(|(turn, call)| (turn, Call::clone(&call)))
    }

    async fn end(&mut self, (turn, call): (Turn, Call), status: Status, detail: Detail) {
        self.rig.send(
            "llm.outcome",
            turn,
            Outcome {
                call,
                status,
                text: String::new(),
                facts: Default::default(),
                detail,
                approved: false,
            },
        );
        self.rig.settle().await;
    }

    /// Ends every call so, and lists them. One whose success would be spoken ends in `!`.
    async fn finish(&mut self, status: Status) -> Vec<String> {
        let mut calls = Vec::new();
        while let Some((turn, call)) = self.call() {
            calls.push(
                show(&call.tool, &call.args)
                    + if call.narration == Narration::Everything {
                        "!"
                    } else {
                        ""
                    },
            );
            self.end((turn, call), status, Detail::default()).await;
        }
        calls
    }

    async fn tie(&mut self) {
        self.say("click help and then click submit").await;
        let choices = [("Help button", "Help #25"), ("Help link", "Help #24")];
        let choices = choices
            .map(|(label, value)| Choice {
                label: label.into(),
                value: value.into(),
            })
            .to_vec();
        let ambiguity = Ambiguity {
            given: "help".into(),
            choices,
            parameter: Some("control".into()),
        };
        let call = self.call().unwrap();
        self.end(call, Status::Tie, Detail::Ambiguous(Box::new(ambiguity)))
            .await;
    }

    fn events(&mut self) -> Vec<Event> {
        self.rig.take_records().into_iter().map(|record| record.event).collect()
    }

    fn has_signalled(&mut self, is_it: impl Fn(&Signal) -> bool) -> bool {
        self.rig.take_signals().iter().any(is_it)
    }
}

#[tokio::test]
async fn an_unfinished_turn_is_prepared_and_never_acted_on() {
    let mut talk = Talk::start("Galculator").await;
    talk.send(Request {
        is_final: false,
        revision: 3,
        ..spoken("click equals")
    })
    .await;
    let signals = talk.rig.take_signals();
    assert!(matches!(
        &signals[..],
        [
            Signal::Assessed {
                revision: 3,
                readiness: Readiness::Complete,
                ..
            },
            Signal::MaySay(_)
        ]
    ));
    assert!(talk.call().is_none() && !talk.events().iter().any(|event| matches!(event, Event::Heard { .. })));

    // With the button gone, only the preparation can still name it.
    talk.scene.desktop.state().screens.clear();
    talk.send(Request {
        revision: 3,
        ..spoken("click equals")
    })
    .await;
    assert_eq!(talk.finish(Status::Done).await, ["press_control =!"]);
}

#[tokio::test]
async fn each_step_of_a_chain_meets_the_screen_as_it_is_by_then() {
    let mut talk = Talk::start("Mousepad").await;
    talk.say("open the calculator and click seven, then plus").await;
    let open = talk.call().unwrap();
    assert_eq!(open.1.narration, Narration::OnlyFailures);
    talk.say("equals").await;
    assert!(talk.call().is_none());
    talk.scene.desktop.state().screens = Scene::new("Galculator").desktop.state().screens.clone();
    talk.end(open, Status::Done, Detail::default()).await;
    assert_eq!(
        talk.finish(Status::Done).await,
        ["press_control 7", "press_control +!", "press_control =!"]
    );
}

#[tokio::test]
async fn a_failure_a_stop_or_a_no_ends_a_chain() {
    let mut talk = Talk::start("Galculator").await;
    talk.say("press one two three").await;
    assert_eq!(talk.finish(Status::Failed).await, ["press_control 1"]);

    talk.say("press one two three").await;
    talk.rig.signal(Signal::Stop(Turn { number: 3, ..talk.turn }));
    assert_eq!(talk.finish(Status::Done).await, ["press_control 1"]);

    talk.say("press one two three").await;
    talk.say("no, don't").await;
    assert!(talk.has_signalled(|signal| matches!(signal, Signal::Withdraw(turn) if turn.number == 3)));
    assert_eq!(talk.finish(Status::Done).await, ["press_control 1"]);
}

#[tokio::test]
async fn a_tie_takes_a_position_a_number_or_a_label_and_the_chain_goes_on() {
    let mut talk = Talk::start("Chromium Web Browser").await;
    for (answer, id) in [
        ("The second one.", 24),
        ("one", 25),
        ("Number to.", 24),
        ("first", 25),
        ("the link, please", 24),
        ("the last", 24),
        ("Harness, the second one.", 24),
        ("Hey Harnis, one.", 25),
    ] {
        talk.tie().await;
        assert!(talk.has_signalled(|signal| matches!(
            signal,
            Signal::Expecting {
                what: Expectation::Answer,
                ..
            }
        )));
        talk.say(answer).await;
        assert!(talk.has_signalled(|signal| matches!(
            signal,
            Signal::Settled {
                what: Expectation::Answer,
                ..
            }
        )));
        assert_eq!(
            talk.finish(Status::Done).await,
            [format!("press_control Help #{id}"), "press_control Submit!".into()],
            "{answer}"
        );
    }
}

#[tokio::test]
async fn a_question_gives_way_to_a_new_command_and_expires() {
    let mut talk = Talk::start("Chromium Web Browser").await;
    talk.tie().await;
    talk.say("click pricing").await;
    assert_eq!(talk.finish(Status::Done).await, ["press_control Pricing!"]);

    talk.tie().await;
    talk.rig.take_signals();
    talk.rig.advance(Duration::from_secs(31)).await;
    assert!(talk.has_signalled(|signal| matches!(signal, Signal::Settled { .. })));
    talk.say("the second one").await;
    assert!(talk.call().is_none());
}

#[tokio::test]
async fn again_repeats_the_last_command_of_this_scene() {
    let mut talk = Talk::start("Galculator").await;
    talk.say("click plus").await;
    talk.finish(Status::Done).await;
    talk.say("twice").await;
    assert_eq!(talk.finish(Status::Done).await, ["press_control +", "press_control +!"]);
    talk.rig.signal(Signal::SpeechStarted(Turn { number: 3, ..talk.turn }));
    talk.say("three times").await;
    assert_eq!(
        talk.finish(Status::Done).await.len(),
        2,
        "a count in the same breath includes the first press"
    );
    talk.rig.signal(Signal::NewScene);
    talk.say("again").await;
    assert!(talk.call().is_none());
}

#[tokio::test]
async fn the_rest_of_a_sentence_after_a_breath_does_nothing_twice() {
    for (rest, unsettled) in [("From the document menu.", 0), ("From the view menu.", 1)] {
        let mut talk = Talk::start("Mousepad").await;
        talk.say("Choose word wrap.").await;
        assert_eq!(talk.finish(Status::Done).await, ["press_control Word Wrap!"]);
        talk.rig.signal(Signal::SpeechStarted(Turn { number: 2, ..talk.turn }));
        talk.say(rest).await;
        assert!(talk.call().is_none());
        assert_eq!(talk.rig.take::<Request>("llm.unsettled").len(), unsettled);
    }
}

#[tokio::test]
async fn an_eager_tool_does_not_wait_for_a_longer_phrase_which_can_still_follow() {
    let tools = "tools:
  nudge: { description: N., eager: true, phrases: ['nudge [{way}] [slightly]'], does: { get_status: {} },
           parameters: { way: { type: choice, default: up, choices: { up: [], down: [] } } } }
  shove: { description: S., phrases: ['nudge [down] all the way'], does: { get_status: {} } }";
    let scene = Scene::with_files("Mousepad", &[("tools/own.yaml", tools)]);
    let readiness = |text| scene.decider().decide(&spoken(text)).readiness;
    assert_eq!(
        [readiness("nudge"), readiness("nudge down")],
        [Readiness::Extensible, Readiness::Complete]
    );

    let mut talk = Talk::within(scene).await;
    for (rest, calls) in [("slightly", &[][..]), ("all the way", &["shove!"])] {
        talk.say("nudge down").await;
        talk.finish(Status::Done).await;
        talk.rig.signal(Signal::SpeechStarted(Turn {
            number: talk.turn.number + 1,
            ..talk.turn
        }));
        talk.say(rest).await;
        assert_eq!(talk.finish(Status::Done).await, calls);
    }
}

#[tokio::test]
async fn words_near_a_password_field_are_neither_shown_nor_repeated() {
    let mut talk = Talk::start("Login").await;
    for (text, heard) in [
        ("click OK", "click OK"),
        ("swordfish", MASK),
        ("type swordfish", MASK),
        ("again", "again"),
    ] {
        talk.say(text).await;
        assert!(talk.events().contains(&Event::Heard { text: heard.into() }), "{text}");
        assert_eq!(
            talk.finish(Status::Done).await.len(),
            usize::from(text.contains(' ')),
            "{text}"
        );
    }
}

#[tokio::test]
async fn what_the_phrases_cannot_settle_is_passed_on_and_nothing_else() {
    let mut talk = Talk::start("Mousepad").await;
    talk.send(Request {
        is_final: false,
        ..spoken("make this sound friendlier")
    })
    .await;
    talk.say("select all").await;
    talk.finish(Status::Done).await;
    talk.say("make this sound friendlier").await;
    let passed = talk.rig.take::<Request>("llm.unsettled");
    assert!(matches!(&passed[..], [(_, request)] if request.announced && request.is_final));
    assert!(talk.rig.take::<Say>("llm.say").is_empty());
}

#[tokio::test]
async fn words_in_the_same_breath_are_a_new_command_only_after_and_or_with_a_verb() {
    for (front, start, rest, calls) in [
        ("Mousepad", "Press the tab.", "A key.", &[][..]),
        ("Mousepad", "Press tab.", "Control s.", &[]),
        (
            "Mousepad",
            "Press tab.",
            "Then backspace.",
            &["press_hotkey backspace!"],
        ),
        ("Mousepad", "Press tab.", "Press tab.", &["press_hotkey tab!"]),
        ("Galculator", "Click seven.", "Plus.", &["press_control +!"]),
    ] {
        let mut talk = Talk::start(front).await;
        talk.say(start).await;
        assert_eq!(talk.finish(Status::Done).await.len(), 1);
        talk.rig.signal(Signal::SpeechStarted(Turn { number: 2, ..talk.turn }));
        talk.say(rest).await;
        assert_eq!(talk.finish(Status::Done).await, calls, "{start} {rest}");
    }
}

#[tokio::test]
async fn a_sound_that_fits_two_commands_is_asked_about() {
    for (answer, calls) in [
        ("nine", &["press_control 9!"][..]),
        ("the first one", &["press_control 5!"]),
        ("neither", &[]),
        ("yes", &[]),
        ("one", &["press_control 1!"]),
    ] {
        let mut talk = Talk::start("Galculator").await;
        let acoustics = Favouring {
            transcript: "Click fine.",
            likely: &["click five", "click nine"],
        };
        talk.turn.number += 1;
        talk.send(Request {
            woke: true,
            acoustics: Some(std::sync::Arc::new(acoustics)),
            ..spoken("Click fine.")
        })
        .await;
        assert!(talk.call().is_none());
        let asked = talk.rig.take::<sayso_pipeline::frames::Say>("llm.say");
        assert_eq!(asked[0].1.text, "Five, or nine?");
        talk.say(answer).await;
        assert_eq!(talk.finish(Status::Done).await, calls, "{answer}");
    }
}
