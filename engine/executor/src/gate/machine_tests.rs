use sayso_pipeline::Expectation;

use super::*;

const TERMS: Terms = Terms {
    open_for: ms(15_000),
    expires_after: ms(60_000),
    is_aloud: true,
};
const REPLY: ReplyId = ReplyId(7);
const APPROVED: Option<QuestionStep> = Some(QuestionStep::End(QuestionEnding::Approved));
const AGAIN: Option<QuestionStep> = Some(QuestionStep::Ask(AskingKind::Again));

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn desk(number: u64) -> Turn {
    Turn {
        number,
        source: Source::Desk,
    }
}

fn said(began: u64) -> Heard {
    Heard {
        is_final: true,
        began: ms(began),
        ended: ms(began + 400),
        ..Heard::default()
    }
}

fn delivered(reply: ReplyId, whole: bool) -> Signal {
    Signal::Delivered {
        turn: desk(5),
        reply,
        played: ms(300),
        whole,
    }
}

/// Asked for turn 5 at 1 s.
fn playing(source: Source, terms: Terms) -> Question {
    let mut question = Question::new(Turn { number: 5, source }, terms, ms(1000));
    question.asked(REPLY, ms(1000));
    question
}

/// Heard to its end at 3 s.
fn put() -> Question {
    let mut question = playing(Source::Desk, TERMS);
    assert_eq!(question.signal(&delivered(REPLY, true), ms(3000)), None);
    question
}

fn reply(question: &mut Question, heard: Heard, reply: Reply) -> Option<QuestionStep> {
    question.hear(
        Turn {
            number: 6,
            source: question.turn.source,
        },
        &heard,
        reply,
        false,
    )
}

#[test]
fn consent_approves_from_the_end_of_the_question() {
    assert_eq!(reply(&mut put(), said(3000), Reply::Consent), APPROVED);
    assert_eq!(reply(&mut put(), said(2999), Reply::Consent), AGAIN);
}

#[test]
fn only_a_final_later_turn_from_the_same_source_is_a_reply() {
    for kind in [Reply::Consent, Reply::Refusal] {
        assert_eq!(
            reply(
                &mut put(),
                Heard {
                    is_final: false,
                    ..said(4000)
                },
                kind
            ),
            None
        );
        for turn in [
            desk(5),
            desk(4),
            Turn {
                number: 6,
                source: Source::Console,
            },
        ] {
            assert_eq!(put().hear(turn, &said(4000), kind, false), None);
        }
    }
}

#[test]
fn unsound_words_decide_nothing() {
    for heard in [
        Heard {
            doubtful: true,
            ..said(4000)
        },
        Heard {
            broken: true,
            ..said(4000)
        },
    ] {
        let mut question = put();
        for kind in [Reply::Refusal, Reply::Vague, Reply::Doubt] {
            assert_eq!(reply(&mut question, heard.clone(), kind), None);
        }
        assert_eq!(
            reply(&mut question, heard.clone(), Reply::Consent),
            Some(QuestionStep::Ask(AskingKind::Clearly))
        );
        assert_eq!(reply(&mut question, heard, Reply::Consent), None);
    }
}

#[test]
fn vague_agreement_gets_one_re_ask_and_a_real_yes_still_approves() {
    let mut question = put();
    assert_eq!(
        reply(&mut question, said(4000), Reply::Vague),
        Some(QuestionStep::Ask(AskingKind::Clearly))
    );
    assert_eq!(reply(&mut question, said(5000), Reply::Vague), None);
    assert_eq!(
        reply(&mut question, said(6000), Reply::Doubt),
        Some(QuestionStep::Reassure)
    );
    assert_eq!(reply(&mut question, said(7000), Reply::NotAReply), None);
    assert_eq!(reply(&mut question, said(8000), Reply::Consent), APPROVED);
}

#[test]
fn a_no_counts_even_over_the_question() {
    let step = reply(&mut playing(Source::Desk, TERMS), said(1500), Reply::Refusal);
    assert_eq!(step, Some(QuestionStep::End(QuestionEnding::Declined)));
}

#[test]
fn a_yes_over_the_question_has_it_put_again_but_its_echo_does_not() {
    let echo = Heard {
        doubtful: true,
        ..said(1500)
    };
    for (heard, kind, is_owed) in [
        (said(1500), Reply::Consent, true),
        (echo, Reply::Consent, false),
        (said(1500), Reply::Vague, false),
    ] {
        let mut question = playing(Source::Desk, TERMS);
        assert_eq!(reply(&mut question, heard, kind), None);
        question.signal(&delivered(REPLY, true), ms(3000));
        assert_eq!(question.tick(ms(4000)) == AGAIN, is_owed);
    }
}

#[test]
fn the_end_of_another_reply_does_not_deliver_the_question() {
    let mut question = playing(Source::Desk, TERMS);
    question.signal(&delivered(ReplyId(6), true), ms(2000));
    assert_eq!(reply(&mut question, said(2500), Reply::Consent), None);
}

#[test]
fn a_question_that_was_cut_off_is_put_again_once_its_room_is_quiet() {
    let (mut question, elsewhere) = (
        playing(Source::Desk, TERMS),
        Turn {
            number: 7,
            source: Source::Phone(1),
        },
    );
    question.signal(&Signal::SpeechStarted(desk(6)), ms(1900));
    question.signal(&Signal::SpeechStarted(elsewhere), ms(1900));
    question.signal(&delivered(REPLY, false), ms(2000));
    assert_eq!(question.tick(ms(5000)), None);
    question.signal(&Signal::SpeechEnded(desk(6)), ms(5000));
    question.signal(&Signal::SpeechEnded(elsewhere), ms(5500));
    assert_eq!(reply(&mut question, said(4000), Reply::Consent), None);
    assert_eq!(
        (question.deadline(), question.tick(ms(5999)), question.tick(ms(6000))),
        (ms(6000), None, AGAIN)
    );
    question.asked(ReplyId(8), ms(6000));
    question.signal(&delivered(ReplyId(8), true), ms(8000));
    assert_eq!(reply(&mut question, said(8100), Reply::Consent), APPROVED);
}

#[test]
fn it_is_put_only_so_many_times() {
    let mut question = playing(Source::Desk, TERMS);
    for asking in 1..=4 {
        question.signal(&delivered(REPLY, false), ms(asking * 2000));
        let expected = if asking < 4 {
            AGAIN
        } else {
            Some(QuestionStep::End(QuestionEnding::Expired))
        };
        assert_eq!(question.tick(ms(asking * 2000 + 1000)), expected);
        question.asked(REPLY, ms(asking * 2000 + 1000));
    }
}

#[test]
fn a_late_reply_needs_the_wake_phrase_unless_it_is_typed() {
    assert_eq!(reply(&mut put(), said(18_000), Reply::Consent), APPROVED);
    assert_eq!(
        reply(
            &mut put(),
            Heard {
                typed: true,
                ..said(30_000)
            },
            Reply::Consent
        ),
        APPROVED
    );
    let mut question = put();
    assert_eq!(reply(&mut question, said(18_001), Reply::Vague), None);
    assert_eq!(
        reply(
            &mut question,
            Heard {
                doubtful: true,
                ..said(18_001)
            },
            Reply::Consent
        ),
        None
    );
    assert_eq!(
        reply(&mut question, said(18_001), Reply::Consent),
        Some(QuestionStep::Remind)
    );
    for _ in 0..2 {
        assert_eq!(reply(&mut question, said(25_000), Reply::Consent), None);
    }
    assert_eq!(
        reply(
            &mut question,
            Heard {
                woke: true,
                ..said(30_000)
            },
            Reply::Consent
        ),
        APPROVED
    );
}

#[test]
fn silence_lets_it_expire() {
    let mut question = put();
    assert_eq!((question.deadline(), question.tick(ms(62_999))), (ms(63_000), None));
    assert_eq!(
        question.tick(ms(63_000)),
        Some(QuestionStep::End(QuestionEnding::Expired))
    );
}

#[test]
fn a_question_that_is_read_or_silent_is_delivered_when_asked() {
    let silent = Terms {
        is_aloud: false,
        ..TERMS
    };
    for (source, terms) in [
        (Source::Desk, silent),
        (Source::Keyboard, TERMS),
        (Source::Console, TERMS),
    ] {
        assert_eq!(reply(&mut playing(source, terms), said(1000), Reply::Consent), APPROVED);
        assert_eq!(reply(&mut playing(source, terms), said(999), Reply::Consent), AGAIN);
    }
}

#[test]
fn stopping_or_moving_on_ends_it() {
    let expecting = |source| Signal::expecting(Turn { number: 9, source }, Expectation::Answer);
    let cases = [
        (Signal::Stop(desk(6)), Some(QuestionEnding::Stopped)),
        (Signal::Withdraw(desk(5)), Some(QuestionEnding::Stopped)),
        (Signal::Withdraw(desk(6)), None),
        (Signal::NewScene, Some(QuestionEnding::Unanswered)),
        (expecting(Source::Desk), Some(QuestionEnding::Superseded)),
        (expecting(Source::Console), None),
    ];
    for (signal, ending) in cases {
        assert_eq!(
            put().signal(&signal, ms(4000)),
            ending.map(QuestionStep::End),
            "{signal:?}"
        );
    }
}

#[test]
fn a_yes_heard_over_saysos_own_voice_does_not_approve() {
    assert_eq!(put().hear(desk(6), &said(4000), Reply::Consent, true), AGAIN);
}

#[test]
fn own_words_overlap_what_is_heard_in_their_room_and_tones_do_not() {
    let speaking = |source, text: Option<&str>| {
        let mut voice = RecentReplies::default();
        let signal = Signal::Speaking {
            turn: Turn { number: 1, source },
            reply: REPLY,
            text: text.map(str::to_owned),
        };
        voice.note(&signal, ms(1000));
        voice
    };
    let overlaps = |voice: &RecentReplies, began| voice.overlaps(Source::Desk, &said(began));
    let words = || speaking(Source::Desk, Some("yes"));
    assert!(overlaps(&words(), 601) && !overlaps(&words(), 600));
    assert!(overlaps(&speaking(Source::Console, Some("yes")), 1000));
    assert!(!overlaps(&speaking(Source::Phone(1), Some("yes")), 1000));
    assert!(overlaps(&speaking(Source::Desk, None), 1101) && !overlaps(&speaking(Source::Desk, Some("")), 1100));

    let ended = |mut voice: RecentReplies, played| {
        voice.note(
            &Signal::Delivered {
                turn: desk(1),
                reply: REPLY,
                played: ms(played),
                whole: true,
            },
            ms(2000),
        );
        voice
    };
    assert!(overlaps(&ended(words(), 300), 1999) && !overlaps(&ended(words(), 300), 2000));
    assert!(overlaps(&ended(speaking(Source::Desk, None), 501), 1999));
    assert!(!overlaps(&ended(speaking(Source::Desk, None), 500), 1999));

    let mut stopped = words();
    stopped.note(&Signal::Stop(desk(2)), ms(2000));
    assert!(overlaps(&stopped, 1999) && !overlaps(&stopped, 2000));
}

#[test]
fn after_a_no_only_an_addressed_yes_to_a_question_heard_whole_approves() {
    let after_no = |mut question: Question, turn, heard: Heard, kind, may_be_echo| {
        assert_eq!(question.declined(ms(5000)), ms(13_000));
        question.hear_after_no(turn, &heard, kind, may_be_echo)
    };
    let yes = |began| Heard {
        text: "yes".to_owned(),
        woke: true,
        ..said(began)
    };
    let stands = || Some(QuestionStep::End(QuestionEnding::Declined));
    let cases = [
        (yes(5000), false, APPROVED),
        (
            Heard {
                woke: false,
                typed: true,
                ..yes(5000)
            },
            false,
            APPROVED,
        ),
        (
            Heard {
                woke: false,
                ..yes(6000)
            },
            false,
            AGAIN,
        ),
        (yes(6000), true, AGAIN),
        (yes(4999), false, stands()),
        (
            Heard {
                broken: true,
                ..yes(6000)
            },
            false,
            stands(),
        ),
        (
            Heard {
                doubtful: true,
                ..yes(6000)
            },
            false,
            None,
        ),
        (
            Heard {
                is_final: false,
                ..yes(6000)
            },
            false,
            None,
        ),
        (said(6000), false, None),
    ];
    for (heard, may_be_echo, step) in cases {
        assert_eq!(
            after_no(put(), desk(7), heard.clone(), Reply::Consent, may_be_echo),
            step,
            "{heard:?}"
        );
    }
    assert_eq!(after_no(put(), desk(7), yes(6000), Reply::Vague, false), stands());
    assert_eq!(
        after_no(
            put(),
            Turn {
                number: 7,
                source: Source::Phone(1)
            },
            yes(6000),
            Reply::Consent,
            false
        ),
        None
    );
    assert_eq!(
        after_no(playing(Source::Desk, TERMS), desk(7), yes(6000), Reply::Consent, false),
        AGAIN
    );
}
