//! The exact limits of each window, and turns that change while they are spoken.

use sayso_pipeline::Expectation::WorkflowAnswer;

use super::*;

const PHONE: Source = Source::Phone(1);

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn acting(mode: Mode) -> Scene {
    let mut scene = Scene::new(mode);
    scene.signal(Signal::Acting(true));
    scene
}

fn why_ignored(mut scene: Scene, words: &str) -> String {
    scene.begin();
    scene.machine.heard(scene.turn, &heard(words), scene.now);
    let why = |effect| {
        if let WakeEffect::Emit(_, Event::Ignored { why }) = effect {
            Some(why)
        } else {
            None
        }
    };
    scene.machine.effects.into_iter().find_map(why).unwrap_or_default()
}

fn asleep() -> Scene {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.say("!go to sleep");
    scene
}

#[test]
fn each_reason_for_ignoring_a_turn_is_given() {
    assert_eq!(why_ignored(Scene::new(Mode::Awake), ""), "no words");
    assert_eq!(why_ignored(Scene::new(Mode::HandsFree), "hello"), "no wake phrase");
    assert_eq!(
        why_ignored(Scene::new(Mode::PushToTalk), "hello"),
        "the talk keys were not pressed"
    );
    assert_eq!(why_ignored(asleep(), "hello"), "asleep");
}

#[test]
fn a_workflows_question_needs_no_wake_phrase_and_is_not_the_gates() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.expect(WorkflowAnswer);
    assert_eq!(scene.say("yes"), TAKEN);
}

#[test]
fn an_invitation_is_a_tap_of_the_talk_keys() {
    let mut scene = Scene::new(Mode::PushToTalk);
    assert_eq!(scene.signal(Signal::Invite(Source::Desk)), "hush tone:Wake");
    scene.wait(4999);
    scene.begin();
    assert_eq!(
        (scene.hear(partial("!", 1)), scene.wait(1000)),
        ("hearing".to_owned(), String::new())
    );
    assert_eq!(scene.hear(heard("!open mail")), "request");
}

#[test]
fn stop_works_if_sayso_acted_at_any_time_in_the_turn() {
    for (before, during) in [(false, true), (true, false)] {
        let mut scene = Scene::new(Mode::HandsFree);
        scene.signal(Signal::Acting(before));
        scene.begin();
        scene.signal(Signal::Acting(during));
        assert_eq!(scene.hear(heard("stop")), "heard stop hush resume");
    }
}

#[test]
fn a_reply_counts_only_in_its_own_room_and_only_until_its_own_end() {
    let mut scene = Scene::new(Mode::Awake);
    scene.begin();
    scene.signal(Signal::Speaking {
        turn: Turn::outside(PHONE),
        reply: ReplyId(1),
        text: Some("Done.".into()),
    });
    assert_eq!(scene.hear(heard("open mail~")), TAKEN);

    scene.begin();
    scene.hear(partial("open", 1));
    scene.start_reply();
    assert_eq!(
        scene.hear(heard("open mail~")),
        "request",
        "it was already taken as addressed"
    );
    scene.signal(Signal::Delivered {
        turn: scene.turn,
        reply: ReplyId(2),
        played: ms(0),
        whole: true,
    });
    assert_eq!(scene.say("open mail~"), IGNORED);
    scene.begin();
    assert_eq!(
        scene.hear(Heard {
            typed: true,
            ..heard("open mail")
        }),
        TAKEN,
        "typing does not hush it"
    );
}

#[test]
fn while_awake_only_talk_over_a_reply_is_dismissed_by_time() {
    let mut scene = Scene::new(Mode::Awake);
    scene.begin();
    assert_eq!(scene.wait(2000), "");
    scene.start_reply();
    scene.begin();
    assert_eq!([scene.wait(899), scene.wait(1)], ["", "dismissed"]);
}

#[test]
fn unfinished_talk_is_dismissed_once_it_is_long_or_has_lost_its_wake_phrase() {
    for (length, effects) in [(899, ""), (900, "dismissed")] {
        let mut scene = Scene::new(Mode::HandsFree);
        scene.begin();
        let talk = Heard {
            began: ms(5000),
            ended: ms(5000 + length),
            ..partial("stocks", 1)
        };
        scene.machine.heard(scene.turn, &talk, scene.now);
        assert_eq!(scene.effects(), effects);
    }
    let mut scene = Scene::new(Mode::HandsFree);
    scene.begin();
    scene.hear(partial("!", 1));
    assert_eq!(
        [scene.hear(partial("harnessing the", 2)), scene.wait(1000)],
        ["dismissed", ""]
    );
}

#[test]
fn the_tone_sounds_once_and_only_for_the_wake_phrase_alone() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.begin();
    scene.hear(partial("!", 1));
    assert_eq!([scene.wait(499), scene.wait(1)], ["", "tone:Wake"]);
    assert_eq!([scene.hear(partial("!", 1)), scene.wait(1000)], ["", ""]);
    scene.begin();
    scene.hear(Heard {
        typed: true,
        ..heard("!")
    });
    assert_eq!(
        scene.say("open mail"),
        IGNORED,
        "a typed wake phrase does not open the microphone"
    );
}

#[test]
fn an_addressed_stop_is_taken_as_addressed_unless_sayso_is_busy() {
    let stop = |mut scene: Scene, heard| {
        scene.begin();
        scene.hear(heard)
    };
    let working = |mode| {
        let mut scene = Scene::new(mode);
        scene.machine.proposed(scene.turn, scene.now);
        scene
    };
    let typed = Heard {
        typed: true,
        ..heard("stop")
    };
    assert_eq!(
        stop(working(Mode::HandsFree), heard("!stop")),
        "woke addressed heard stop hush resume"
    );
    assert_eq!(
        stop(working(Mode::HandsFree), typed),
        "addressed heard stop hush resume"
    );
    assert_eq!(
        stop(Scene::new(Mode::Awake), heard("stop")),
        "addressed heard stop hush resume"
    );
    assert_eq!(
        stop(acting(Mode::HandsFree), heard("!stop")),
        "woke heard stop hush resume"
    );
}

#[test]
fn asleep_it_heeds_stop_only_while_it_acts() {
    let mut scene = asleep();
    scene.machine.proposed(scene.turn, scene.now);
    assert_eq!(scene.say("stop"), IGNORED);
    scene.signal(Signal::Acting(true));
    assert_eq!(scene.say("stop"), "heard stop hush resume");
}

#[test]
fn a_few_words_that_end_in_stop_count_only_over_a_reply_and_unaddressed() {
    assert_eq!(acting(Mode::Awake).say("bus stop"), TAKEN);
    let over_reply = |expected: &[Expectation], words| {
        let mut scene = Scene::new(Mode::Awake);
        expected.iter().for_each(|what| scene.expect(*what));
        scene.start_reply();
        scene.say(words).contains("stop")
    };
    assert!(over_reply(&[], "the bus stop") && !over_reply(&[], "at the bus stop") && !over_reply(&[], "the bus"));
    assert!(!over_reply(&[], "!click stop") && !over_reply(&[Dictation], "bus stop"));
}

#[test]
fn a_reply_to_the_gate_is_addressed_early_only_with_the_wake_phrase() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.expect(Consent);
    scene.begin();
    assert_eq!(scene.hear(partial("!yes", 1)), "woke addressed hearing");
    assert_eq!(scene.hear(heard("!yes~")), "heard resume");
}

#[test]
fn going_to_sleep_stops_only_what_is_waiting_for_an_answer() {
    assert!(!Scene::new(Mode::HandsFree).say("!go to sleep").contains("stop"));
    let mut scene = Scene::new(Mode::HandsFree);
    scene.expect(Answer);
    assert!(!scene.say("wake up").contains("stop"));
}

#[test]
fn only_the_last_requests_own_reply_or_call_opens_a_window() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.say("!open mail");
    scene.signal(Signal::Delivered {
        turn: DESK,
        reply: ReplyId(1),
        played: ms(0),
        whole: true,
    });
    scene.machine.proposed(DESK, scene.now);
    scene.machine.proposed(scene.turn, scene.now);
    assert_eq!(scene.say("scroll down"), IGNORED);

    scene.say("!open mail");
    scene.reply(true);
    scene.say("!scroll down");
    scene.reply(true);
    scene.wait(3999);
    assert_eq!(scene.say("in other news"), TAKEN);
    scene.machine.proposed(DESK, scene.now);
    assert_eq!(scene.say("the weather"), IGNORED);
}

#[test]
fn a_typed_request_or_an_unearned_one_has_no_same_breath() {
    let late = |scene: &mut Scene, heard: Heard| {
        scene.begin();
        scene.machine.heard(
            scene.turn,
            &Heard {
                ended: scene.now,
                ..heard
            },
            scene.now + ms(100),
        );
        scene.effects();
    };
    let mut scene = Scene::new(Mode::HandsFree);
    late(
        &mut scene,
        Heard {
            typed: true,
            ..heard("press six")
        },
    );
    assert_eq!(scene.say("then plus"), IGNORED);
    late(&mut scene, heard("!press six"));
    late(&mut scene, heard("in other news"));
    assert_eq!(scene.say("the weather"), IGNORED);
}

#[test]
fn the_tap_holds_no_more_than_its_limit_and_opens_only_for_its_own_turn() {
    let (mut tap, [own, other]) = (Tap::default(), [1, 2].map(|number| Turn { number, ..DESK }));
    let second = Arc::new(Audio {
        rate: 1,
        samples: vec![0.5],
    });
    tap.begin(own);
    (0..20).for_each(|_| assert_eq!(tap.pour(&second), None));
    assert!(tap.open(other).is_none());
    assert_eq!(tap.open(own).unwrap().samples.len(), 8);
    tap.end(other);
    assert_eq!(tap.pour(&second), Some(own));
    tap.shut(own);
    tap.shut(other);
    assert_eq!(tap.pour(&second), None);
    assert_eq!(tap.open(own).unwrap().samples.len(), 1);
    tap.end(own);
    assert!(tap.pour(&second).is_none() && tap.open(own).is_none());
}

#[test]
fn one_stage_does_not_end_anothers_wait() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.expect(Answer);
    scene.signal(Signal::Settled {
        turn: Turn { number: 7, ..DESK },
        what: Answer,
    });
    scene.signal(Signal::Settled {
        turn: DESK,
        what: Expectation::Mark,
    });
    assert_eq!(scene.say("the second"), TAKEN);
}
