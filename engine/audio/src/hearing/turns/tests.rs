use sayso_pipeline::Readiness;
use sayso_pipeline::frames::ReplyId;

use super::*;

const NEAR: f32 = -20.0;
const FAR: f32 = -40.0;
const DESK: Turn = Turn::outside(Source::Desk);

#[derive(Default)]
struct Log {
    begun: Vec<Turn>,
    to_read: Vec<(Turn, Ticket, Clip)>,
    reports: Vec<(Turn, Heard)>,
}

impl Effects for Log {
    fn begin(&mut self, source: Source) -> Turn {
        self.begun.push(Turn {
            number: self.begun.len() as u64 + 1,
            source,
        });
        self.begun[self.begun.len() - 1]
    }

    fn read(&mut self, turn: Turn, ticket: Ticket, clip: Clip) {
        self.to_read.push((turn, ticket, clip));
    }

    fn report(&mut self, turn: Turn, heard: Heard) {
        self.reports.push((turn, heard));
    }
}

/// The machine, with stand-ins for the recogniser and for the stages that answer its reports.
struct Scene {
    turns: Turns,
    manner: EndpointingOptions,
    log: Log,
    now: Duration,
    /// What the recogniser makes of any clip. A leading `!` is the wake phrase.
    words: &'static str,
    readiness: Option<Readiness>,
    is_recogniser_stuck: bool,
    clips: Vec<Clip>,
}

impl Scene {
    fn new(words: &'static str, readiness: Option<Readiness>) -> Self {
        let manner = EndpointingOptions {
            waits: Waits::default(),
            patience: 1.0,
            wake_words: vec!["harness".into()],
            dangling_words: vec!["to".into()],
            harmless_words: vec!["no".into()],
            is_acting: false,
            is_live: false,
        };
        let (turns, log, now, clips) = Default::default();
        Self {
            turns,
            manner,
            log,
            now,
            words,
            readiness,
            is_recogniser_stuck: false,
            clips,
        }
    }

    fn call(&mut self, call: impl FnOnce(&mut Turns, &mut Moment)) {
        call(
            &mut self.turns,
            &mut Moment {
                now: self.now,
                manner: &self.manner,
                effects: &mut self.log,
            },
        );
        while let Some((turn, ticket, clip)) = self.log.to_read.pop_if(|_| !self.is_recogniser_stuck) {
            self.clips.push(clip);
            let (text, woke) = (
                self.words.trim_start_matches('!').to_owned(),
                self.words.starts_with('!'),
            );
            let at = &mut Moment {
                now: self.now,
                manner: &self.manner,
                effects: &mut self.log,
            };
            self.turns.accept(
                turn,
                ticket,
                Recognition {
                    text,
                    woke,
                    ..Recognition::default()
                },
                at,
            );
            let heard = self.last();
            self.signal(if heard.woke {
                Signal::Addressed(turn)
            } else {
                Signal::Dismissed(turn)
            });
            if let Some(readiness) = self.readiness {
                self.signal(Signal::Assessed {
                    turn,
                    revision: heard.revision,
                    readiness,
                });
            }
        }
    }

    fn signal(&mut self, signal: Signal) {
        self.call(|turns, at| turns.signal(&signal, at));
    }

    fn sound(&mut self, milliseconds: usize, level: f32) -> &mut Self {
        let is_voice = level > -70.0;
        for _ in 0..milliseconds.div_ceil(FRAME_MS) {
            self.now += Duration::from_millis(FRAME_MS as u64);
            let samples = [if is_voice { 0.1 } else { 0.0 }; FRAME];
            self.call(|turns, at| {
                turns.frame(
                    &samples,
                    VoiceActivity {
                        is_voice,
                        level,
                        floor: -70.0,
                    },
                    at,
                )
            });
        }
        self
    }

    fn speak(&mut self, milliseconds: usize) -> &mut Self {
        self.sound(milliseconds, NEAR)
    }

    fn pause(&mut self, milliseconds: usize) -> &mut Self {
        self.sound(milliseconds, -70.0)
    }

    fn say(&mut self, words: &'static str) -> Heard {
        self.words = words;
        self.speak(400).pause_until_closed();
        self.last()
    }

    fn pause_until_closed(&mut self) -> usize {
        (1..1000)
            .find(|_| self.pause(FRAME_MS).turns.current.is_none())
            .unwrap()
            * FRAME_MS
    }

    fn last(&self) -> Heard {
        self.log.reports.last().unwrap().1.clone()
    }

    fn reply(&mut self, text: &str) {
        self.signal(Signal::Speaking {
            turn: DESK,
            reply: ReplyId(1),
            text: Some(text.to_owned()),
        });
    }

    fn deliver(&mut self) {
        self.signal(Signal::Delivered {
            turn: DESK,
            reply: ReplyId(1),
            played: Duration::from_secs(1),
            whole: true,
        });
    }
}

fn wait(words: &'static str, readiness: Option<Readiness>, expected: Option<Expectation>, patience: f32) -> usize {
    let mut scene = Scene::new(words, readiness);
    scene.manner.patience = patience;
    expected
        .into_iter()
        .for_each(|what| scene.signal(Signal::expecting(DESK, what)));
    scene.speak(600).pause_until_closed()
}

#[test]
fn a_turn_begins_within_three_frames_and_not_on_a_click() {
    let mut scene = Scene::new("", None);
    assert!(scene.speak(32).pause(100).log.begun.is_empty());
    assert_eq!(scene.speak(48).log.begun.len(), 1);
}

#[test]
fn only_a_complete_command_closes_early() {
    let wait = |words, readiness| wait(words, readiness, None, 1.0);
    assert!(wait("!scroll down", Some(Readiness::Complete)) < 130);
    for readiness in [Some(Readiness::Extensible), Some(Readiness::Unknown), None] {
        assert!((700..1000).contains(&wait("!type hello there", readiness)));
    }
    assert!(wait("!open the", Some(Readiness::Unfinished)) > 1700);
    assert!(wait("!oh pin", Some(Readiness::Unknown)) > 1700);
    assert!(wait("!send it to", None) > 1700);
    assert!(wait("!", None) > 1700);
}

#[test]
fn the_wait_for_consent_and_dictation_is_never_shortened() {
    for (words, what) in [
        ("yes", Expectation::Consent),
        ("!yes", Expectation::Consent),
        ("!a b", Expectation::Dictation),
    ] {
        assert!(wait(words, Some(Readiness::Complete), Some(what), 0.5) > 700);
    }
}

#[test]
fn patience_stretches_every_addressed_wait() {
    for readiness in [Readiness::Complete, Readiness::Extensible, Readiness::Unfinished] {
        let wait = |patience| wait("!open it", Some(readiness), None, patience);
        assert!(wait(2.0) + 2 * FRAME_MS >= 2 * wait(1.0));
    }
}

#[test]
fn speech_that_resumes_merges_and_unchanged_words_keep_their_revision() {
    let mut scene = Scene::new("!open", Some(Readiness::Unfinished));
    scene.speak(400).pause(1500);
    (scene.words, scene.readiness) = ("!open mail", Some(Readiness::Complete));
    scene.speak(400).pause_until_closed();
    let reports: Vec<_> = scene
        .log
        .reports
        .iter()
        .map(|(turn, it)| (turn.number, it.revision, it.is_final))
        .collect();
    assert_eq!(reports, [(1, 1, false), (1, 1, false), (1, 2, false), (1, 2, true)]);
    assert!(
        scene.clips.last().unwrap().samples.len() < crate::hearing::samples_in(1600),
        "the long pause is shortened"
    );
}

#[test]
fn an_assessment_of_older_words_closes_nothing() {
    let mut scene = Scene::new("!save", Some(Readiness::Extensible));
    scene.speak(400).pause(100);
    (scene.words, scene.readiness) = ("!save as", None);
    scene.speak(200).pause(100);
    scene.signal(Signal::Assessed {
        turn: scene.log.begun[0],
        revision: 1,
        readiness: Readiness::Complete,
    });
    assert!(scene.pause_until_closed() > 500);
}

#[test]
fn a_turn_waits_for_a_slow_recogniser() {
    let mut scene = Scene::new("!open the", Some(Readiness::Unfinished));
    scene.is_recogniser_stuck = true;
    assert!(scene.speak(400).pause(1000).log.reports.is_empty());
    scene.is_recogniser_stuck = false;
    assert!(scene.pause_until_closed() > 700);
}

#[test]
fn lost_sound_or_a_source_that_stops_breaks_the_turn() {
    let mut scene = Scene::new("!delete", None);
    scene.speak(400).signal(Signal::AudioLost(Source::Desk));
    assert!(scene.say("!delete").broken);
    assert!(!scene.pause(500).say("!delete").broken);
    scene.speak(400).now += STALL;
    scene.call(|turns, at| turns.tick(at));
    assert!(scene.last().broken && scene.last().is_final);
}

#[test]
fn the_talk_button_holds_a_turn_open_and_its_release_ends_it_whole() {
    let mut scene = Scene::new("!open mail", Some(Readiness::Complete));
    scene.signal(Signal::Talk {
        source: Source::Desk,
        open: true,
    });
    assert!(!scene.speak(400).pause(3000).speak(200).last().is_final);
    scene.signal(Signal::Talk {
        source: Source::Desk,
        open: false,
    });
    assert!(scene.last().is_final && !scene.last().broken);
}

#[test]
fn minutes_with_no_pause_are_read_in_pieces_that_leave_nothing_out() {
    let mut scene = Scene::new("!words", None);
    scene.speak(180_000).pause_until_closed();
    let pieces: Vec<_> = scene
        .clips
        .iter()
        .filter(|clip| clip.ending == ClipEnding::Pause)
        .collect();
    let speech: usize = pieces
        .iter()
        .map(|clip| clip.samples.iter().filter(|sample| **sample > 0.0).count())
        .sum();
    assert_eq!(speech, crate::hearing::samples_in(180_000));
    assert_eq!(
        (scene.log.begun.len(), scene.last().text.split(' ').count()),
        (1, pieces.len())
    );
}

#[test]
fn long_talk_for_others_is_read_again_only_while_it_could_hold_a_stop() {
    let mut scene = Scene::new("and then she said", None);
    assert!(scene.speak(60_000).clips.len() <= 2);
    scene.manner.is_acting = true;
    assert!(scene.speak(3000).clips.len() >= 6);
    assert!(scene.last().doubtful);
}

#[test]
fn a_nearer_voice_gets_a_turn_of_its_own_over_talk_that_never_pauses() {
    let mut scene = Scene::new("and then she said", Some(Readiness::Complete));
    scene.sound(5000, FAR).words = "!scroll down";
    scene.speak(800).sound(200, FAR);
    let (turn, heard) = scene.log.reports.last().unwrap();
    assert_eq!(
        (turn.number, heard.is_final, heard.woke, heard.doubtful),
        (2, true, true, false)
    );
}

#[test]
fn a_yes_amid_other_talk_or_far_fainter_than_the_owner_is_doubtful() {
    let mut scene = Scene::new("", None);
    scene.say("we should get some lunch");
    assert!(scene.say("yes").doubtful);
    assert!(!scene.pause(700).say("yes").doubtful);
    scene.say("!send it");
    scene.words = "yes";
    scene.sound(400, FAR).pause_until_closed();
    assert!(scene.last().doubtful);
    scene.pause(2000).words = "no";
    scene.sound(400, FAR).pause_until_closed();
    assert!(!scene.last().doubtful, "a no does no harm, however faint");
}

#[test]
fn its_own_words_are_taken_out_and_cannot_wake_it() {
    let mut scene = Scene::new("", None);
    scene.reply("Say yes to Harness");
    let heard = scene.say("Say yes. Stop to");
    assert_eq!((heard.text.as_str(), heard.doubtful), ("Stop", true));
    assert!(!scene.say("!").woke);
    scene.deliver();
    assert!(!scene.pause(100).say("yes").doubtful);
    scene.reply("Delete it? Say yes.");
    scene.deliver();
    assert!(scene.pause(100).say("yes").doubtful);
}

#[test]
fn a_nearer_voice_that_swells_over_fresh_talk_gets_a_turn_that_ends_with_it() {
    let mut scene = Scene::new("some talk goes on", None);
    scene.sound(400, -34.0);
    for level in [-31.0, -28.0, -25.0, -22.0] {
        scene.sound(32, level);
    }
    while scene.log.begun.len() < 2 && scene.now < Duration::from_secs(2) {
        scene.speak(FRAME_MS);
        scene.words = if scene.clips.is_empty() {
            scene.words
        } else {
            "!click save"
        };
    }
    scene.speak(600).sound(1400, -34.0);
    let request = scene.log.reports.iter().find(|(_, it)| it.is_final && it.woke).unwrap();
    assert!(request.1.began < Duration::from_millis(600), "{request:?}");
    assert_eq!(request.0, scene.log.begun[1]);
}
