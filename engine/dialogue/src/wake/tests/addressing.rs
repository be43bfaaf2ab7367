//! Which speech is for Sayso, in each mode.

use super::*;

#[test]
fn only_the_wake_phrase_or_typing_addresses_it() {
    let mut scene = Scene::new(Mode::HandsFree);
    for words in [
        "open mail",
        "stop",
        "go to sleep",
        "wake up",
        "stop listening",
        "yes",
        "",
    ] {
        assert_eq!(scene.say(words), IGNORED, "{words}");
    }
    assert_eq!(scene.say("!open mail"), WOKEN);
    scene.begin();
    assert_eq!(
        scene.hear(Heard {
            typed: true,
            ..heard("open mail")
        }),
        TAKEN
    );
}

#[test]
fn each_revision_is_passed_on_once_while_the_person_speaks() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.begin();
    assert_eq!(scene.hear(partial("!open", 1)), "woke addressed hearing draft");
    assert_eq!(scene.hear(partial("!open", 1)), "");
    assert_eq!(scene.wait(2000), "");
    assert_eq!(scene.hear(partial("!open mail", 2)), "hearing draft");
    assert_eq!(scene.hear(heard("!open mail")), "request");
}

#[test]
fn other_talk_is_dismissed_within_a_second_but_not_on_its_first_syllable() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.begin();
    assert_eq!(scene.hear(partial("st", 1)), "");
    assert_eq!(
        (scene.wait(800), scene.wait(150)),
        (String::new(), "dismissed".to_owned())
    );
    assert_eq!(scene.hear(heard("stocks fell today")), "ignored");
}

#[test]
fn the_wake_phrase_alone_sounds_the_tone_and_invites_one_utterance() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.begin();
    scene.hear(partial("!", 1));
    assert_eq!(
        (scene.wait(400), scene.wait(200)),
        (String::new(), "tone:Wake".to_owned())
    );
    assert_eq!(scene.hear(heard("!")), "resume");
    scene.wait(4000);
    assert_eq!(
        scene.say("!"),
        "addressed resume",
        "a cough leaves the invitation as it is"
    );
    assert_eq!(scene.say("open mail"), TAKEN);
    assert_eq!(scene.say("open mail"), IGNORED);
    scene.say("!");
    scene.wait(5000);
    assert_eq!(scene.say("open mail"), IGNORED);
}

#[test]
fn the_follow_up_window_is_opened_only_by_a_whole_reply_and_is_short() {
    let follow_up = |words, between: fn(&mut Scene)| {
        let mut scene = Scene::new(Mode::HandsFree);
        scene.say("!open mail");
        between(&mut scene);
        scene.say(words)
    };
    assert_eq!(follow_up("scroll down", |scene| scene.reply(true)), TAKEN);
    assert_eq!(follow_up("scroll down~", |scene| scene.reply(true)), IGNORED);
    assert_eq!(follow_up("scroll down", |_| {}), IGNORED);
    assert_eq!(follow_up("scroll down", |scene| scene.reply(false)), IGNORED);
    assert_eq!(
        follow_up("scroll down", |scene| _ = (scene.reply(true), scene.wait(4000))),
        IGNORED
    );
    assert_eq!(
        follow_up("scroll down", |scene| _ =
            (scene.reply(true), scene.signal(Signal::NewScene))),
        IGNORED
    );
    assert_eq!(
        follow_up("scroll down", |scene| _ = (scene.reply(true), scene.expect(Consent))),
        IGNORED
    );
    assert_eq!(
        follow_up("scroll down", |scene| _ = (scene.say("hello"), scene.reply(true))),
        IGNORED
    );
}

#[test]
fn the_rest_of_a_sentence_needs_no_wake_phrase_after_its_turn_closed_early() {
    for (pause, expected) in [(300, TAKEN), (700, IGNORED)] {
        let mut scene = Scene::new(Mode::HandsFree);
        scene.begin();
        scene.now += Duration::from_millis(110);
        scene.machine.heard(scene.turn, &heard("!press six"), scene.now);
        scene.wait(pause);
        assert_eq!(scene.say("then plus"), expected);
        scene.machine.proposed(scene.turn, scene.now);
        scene.wait(pause);
        assert_eq!(scene.say("then one"), expected);
    }
}

#[test]
fn a_follow_up_earns_another_only_by_leading_to_a_call() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.say("!open mail");
    scene.reply(true);
    assert_eq!(scene.say("scroll down"), TAKEN);
    scene.machine.proposed(scene.turn, scene.now);
    scene.reply(true);
    assert_eq!(scene.say("in other news"), TAKEN);
    scene.reply(true);
    assert_eq!(scene.say("the weather"), IGNORED);
}

#[test]
fn stop_needs_no_wake_phrase_while_sayso_acts_talks_or_waits() {
    let states: [fn(&mut Scene); 4] = [
        |it| _ = it.signal(Signal::Acting(true)),
        Scene::start_reply,
        |it| it.expect(Consent),
        |it| it.expect(Answer),
    ];
    for (enter, words) in states
        .iter()
        .flat_map(|it| ["Stop.", "no, stop, stop~", "Never mind"].map(|words| (it, words)))
    {
        let mut scene = Scene::new(Mode::PushToTalk);
        enter(&mut scene);
        assert!(scene.say(words).ends_with("heard stop hush resume"), "{words}");
    }
}

#[test]
fn stop_also_works_between_the_steps_of_a_task() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.say("!open mail and then the calendar");
    scene.wait(15_000);
    scene.machine.proposed(scene.turn, scene.now);
    scene.wait(15_000);
    assert_eq!(
        [scene.say("stop"), scene.say("stop")],
        ["heard stop hush resume", IGNORED]
    );
    scene.say("!open mail");
    scene.wait(20_000);
    assert_eq!(scene.say("stop"), IGNORED);
}

#[test]
fn stop_is_picked_out_of_other_talk_only_as_a_clause_of_its_own() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.signal(Signal::Acting(true));
    scene.begin();
    scene.wait(1000);
    assert_eq!(scene.hear(partial("at the bus stop we met~", 1)), "");
    assert_eq!(scene.hear(partial("we met. Stop! And then~", 2)), "heard stop hush");
    assert_eq!(scene.hear(heard("and then we left~")), "");
    assert_eq!(scene.say("!type wait. Stop. Go"), WOKEN);
}

#[test]
fn work_stays_suspended_between_hearing_stop_and_the_end_of_its_turn() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.signal(Signal::Acting(true));
    scene.begin();
    assert_eq!(
        (scene.hear(partial("stop", 1)), scene.wait(2000)),
        (String::new(), String::new())
    );
}

#[test]
fn an_addressed_turn_hushes_a_reply_but_the_reply_does_not_hush_itself() {
    let mut scene = Scene::new(Mode::Awake);
    scene.start_reply();
    assert_eq!(scene.say("opened mail~"), IGNORED);
    assert_eq!(scene.say("Let's stop."), "heard stop hush resume");
    assert_eq!(scene.say("scroll down"), "hush addressed request");
}

#[test]
fn a_reply_is_left_to_the_gate_even_if_the_gate_has_settled_it_first() {
    let mut scene = Scene::new(Mode::Awake);
    scene.expect(Consent);
    assert_eq!(scene.say("scroll down"), TAKEN);
    assert_eq!(scene.say("yes~"), IGNORED);
    scene.begin();
    assert_eq!(scene.hear(partial("yes", 1)), "");
    scene.signal(Signal::Settled {
        turn: DESK,
        what: Consent,
    });
    assert_eq!(scene.hear(heard("yes")), "addressed heard resume");
    assert_eq!(scene.say("yes"), TAKEN);
}

#[test]
fn dictation_and_answers_need_no_wake_phrase_and_lose_no_words() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.expect(Dictation);
    for words in [
        "I think I need to cancel",
        "cancel",
        "go to sleep",
        "stop dictation",
        "mumble~",
    ] {
        assert_eq!(scene.say(words), TAKEN, "{words}");
    }
    let asked_in = scene.turn;
    scene.expect(Answer);
    assert!(scene.say("cancel").contains("stop"), "an answer is not dictated text");
    scene.signal(Signal::Settled {
        turn: asked_in,
        what: Answer,
    });
    scene.signal(Signal::Settled {
        turn: DESK,
        what: Dictation,
    });
    assert_eq!(scene.say("hello"), IGNORED);
    scene.expect(Answer);
    assert_eq!(scene.say("the second"), TAKEN);
    scene.turn.source = Source::Phone(1);
    assert_eq!(scene.say("the second"), IGNORED);
}

#[test]
fn modes_change_by_voice_and_there_is_always_a_spoken_way_back() {
    let mut scene = Scene::new(Mode::Awake);
    assert_eq!(
        scene.say("go to sleep"),
        "addressed heard mode:hands-free say:hands_free resume"
    );
    assert!(scene.say("!Go to sleep, please.").contains("mode:asleep"));
    assert_eq!([scene.say("!open mail"), scene.say("wake up")], [IGNORED; 2]);
    assert!(scene.say("!wake up").contains("mode:hands-free"));
    assert!(scene.say("!wake up").contains("mode:awake"));
    scene.expect(Dictation);
    assert!(scene.say("stop listening").contains("mode:asleep stop"));
    assert_eq!(scene.say("hello"), IGNORED);
    assert!(scene.say("!wake up").contains("mode:awake"));
    assert!(scene.say("!push to talk").contains("mode:push-to-talk"));
    assert!(scene.say("!wake up").contains("mode:hands-free"));
    assert_eq!(
        scene.signal(Signal::SetMode {
            source: Source::Phone(1),
            mode: Mode::Awake
        }),
        "mode:awake"
    );
}

#[test]
fn push_to_talk_heeds_the_keys_and_the_button_but_not_the_wake_phrase() {
    let mut scene = Scene::new(Mode::PushToTalk);
    assert_eq!(scene.say("!open mail"), IGNORED);
    scene.machine.tap(Source::Desk, scene.now);
    assert_eq!(scene.say("open mail"), "hush tone:Wake addressed request");
    scene.reply(true);
    assert_eq!(scene.say("open mail"), IGNORED);
    (0..2).for_each(|_| scene.machine.tap(Source::Desk, scene.now));
    assert!(scene.say("open mail").ends_with("tone:Refused dismissed ignored"));
    scene.begin();
    assert_eq!(
        scene.signal(Signal::Talk {
            source: Source::Desk,
            open: true
        }),
        "addressed"
    );
    scene.signal(Signal::Talk {
        source: Source::Desk,
        open: false,
    });
    assert_eq!(
        (scene.hear(heard("open mail")), scene.say("and")),
        ("request".to_owned(), IGNORED.to_owned())
    );
}

#[test]
fn a_held_button_invites_only_new_speech_from_its_own_source_and_not_for_ever() {
    let mut scene = Scene::new(Mode::PushToTalk);
    scene.begin();
    assert_eq!(
        scene.signal(Signal::Talk {
            source: Source::Phone(1),
            open: true
        }),
        ""
    );
    assert_eq!(
        scene.signal(Signal::Talk {
            source: Source::Desk,
            open: false
        }),
        ""
    );
    scene.wait(1000);
    assert_eq!(
        scene.signal(Signal::Talk {
            source: Source::Desk,
            open: true
        }),
        ""
    );
    assert_eq!(
        [scene.hear(heard("older talk")), scene.say("open mail")],
        ["ignored", TAKEN]
    );
    scene.wait(60_000);
    assert_eq!(scene.say("open mail"), IGNORED);
}

#[test]
fn a_reply_that_begins_during_a_turn_makes_its_doubtful_words_an_echo() {
    let mut scene = Scene::new(Mode::Awake);
    scene.begin();
    scene.start_reply();
    assert_eq!(scene.hear(heard("opened mail~")), IGNORED);
    scene.reply(true);
    assert_eq!(scene.say("open mail~"), TAKEN);
}

#[test]
fn a_broken_turn_is_asked_for_again_only_if_it_was_addressed() {
    let mut scene = Scene::new(Mode::HandsFree);
    for (words, effects) in [
        ("delete the", IGNORED),
        ("!delete the", "woke addressed say:repeat resume"),
    ] {
        scene.begin();
        assert_eq!(
            scene.hear(Heard {
                broken: true,
                ..heard(words)
            }),
            effects
        );
    }
}

#[test]
fn a_listening_file_with_no_way_to_wake_or_an_ambiguous_phrase_is_refused() {
    let file = b"stop: [stop]\nsleep: [Stop!]\nmute: []\nwake: []".to_vec();
    let problems = Orders::load(&Library::new([("tools/rules/listening.yaml".to_owned(), file.into())]))
        .err()
        .unwrap();
    assert!(problems.to_string().contains("`Stop!` is in two lists") && problems.to_string().contains("`wake` has no"));
}

#[test]
fn a_request_after_a_no_goes_on_if_it_is_addressed() {
    let forwarded = |mode, expected: &[Expectation], words| {
        let mut scene = Scene::new(mode);
        expected.iter().for_each(|what| scene.expect(*what));
        scene.begin();
        scene.machine.heard(scene.turn, &heard(words), scene.now);
        let text = |effect| {
            if let WakeEffect::Request(_, request, _) = effect {
                Some(request.text)
            } else {
                None
            }
        };
        scene.machine.effects.into_iter().find_map(text).unwrap_or_default()
    };
    assert_eq!(forwarded(Mode::HandsFree, &[Consent], "!No, click save"), "click save");
    assert_eq!(forwarded(Mode::Awake, &[Consent], "No, click save"), "click save");
    assert_eq!(forwarded(Mode::Awake, &[], "No, click save"), "No, click save");
    assert_eq!(forwarded(Mode::Awake, &[Consent], "No, click save~"), "");
    assert_eq!(forwarded(Mode::HandsFree, &[Consent], "No, click save"), "");
    assert_eq!(forwarded(Mode::HandsFree, &[Dictation, Consent], "No, not to Ann"), "");
    assert_eq!(forwarded(Mode::HandsFree, &[Dictation, Consent], "No, Ann is away"), "");
}

#[test]
fn just_after_a_no_only_a_yes_is_left_to_the_gate() {
    let mut scene = Scene::new(Mode::Awake);
    scene.signal(Signal::Reconsidering {
        source: Source::Desk,
        open: true,
    });
    assert_eq!([scene.say("yes"), scene.say("okay")], ["addressed heard resume", TAKEN]);
    scene.signal(Signal::Reconsidering {
        source: Source::Desk,
        open: false,
    });
    assert_eq!(scene.say("yes"), TAKEN);
}

#[test]
fn a_pause_may_part_the_wake_phrase_from_wake_up() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.say("!go to sleep");
    assert_eq!(
        [scene.say("!"), scene.say("open mail"), scene.say("wake up")],
        [IGNORED; 3]
    );
    scene.say("!");
    scene.wait(6000);
    assert_eq!(scene.say("wake up"), IGNORED);
    scene.say("!");
    scene.wait(1500);
    assert!(scene.say("wake up").contains("mode:hands-free"));
}

#[test]
fn in_a_lesson_any_sound_is_a_take_but_an_order_or_sayso_itself() {
    let mut scene = Scene::new(Mode::HandsFree);
    scene.expect(Expectation::Take);
    for words in ["", "!", "yes", "open mail"] {
        scene.begin();
        scene.machine.heard(scene.turn, &heard(words), scene.now);
        let is_take = |effect: &WakeEffect| matches!(effect, WakeEffect::Request(.., Route::Lesson));
        assert!(scene.machine.effects.iter().any(is_take), "{words}");
        scene.effects();
    }
    assert_eq!(scene.say("yes~"), IGNORED);
    scene.machine.tap(Source::Desk, scene.now);
    scene.begin();
    scene.machine.heard(scene.turn, &heard("!close tab"), scene.now);
    assert!(matches!(
        scene.machine.effects.last(),
        Some(WakeEffect::Request(.., Route::Lesson))
    ));
    assert!(scene.say("cancel").contains("stop"));
    scene.start_reply();
    assert_eq!(scene.say("five"), IGNORED);
}
