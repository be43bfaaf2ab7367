mod addressing;
mod edges;
mod stage;

use sayso_pipeline::Expectation::{self, Answer, Consent, Dictation};
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::ReplyId;

use super::*;

pub const DESK: Turn = Turn::outside(Source::Desk);

pub fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// A leading `!` is the wake phrase, and a trailing `~` marks doubtful words.
pub fn heard(words: &str) -> Heard {
    let (woke, doubtful) = (words.starts_with('!'), words.ends_with('~'));
    Heard {
        text: words.trim_matches(['!', '~']).to_owned(),
        woke,
        doubtful,
        is_final: true,
        ..Heard::default()
    }
}

pub fn partial(words: &str, revision: u32) -> Heard {
    Heard {
        is_final: false,
        revision,
        ..heard(words)
    }
}

/// The machine alone. Each call gives its effects as a line of names.
struct Scene {
    machine: WakeMachine,
    turn: Turn,
    now: Duration,
}

impl Scene {
    fn new(mode: Mode) -> Self {
        let consent = Arc::new(super::Consent::load(&library()).unwrap());
        let windows = Windows {
            follow_up: Duration::from_secs(4),
            invitation: Duration::from_secs(5),
        };
        let machine = WakeMachine::new(
            AddressClassifier {
                orders: Orders::load(&library()).unwrap(),
                consent,
            },
            windows,
            mode,
        );
        Self {
            machine,
            turn: DESK,
            now: Duration::ZERO,
        }
    }

    fn effects(&mut self) -> String {
        let first_word = |text: String| text.split(['(', ' ']).next().unwrap().to_lowercase();
        let name = |effect| match effect {
            WakeEffect::Signal(signal) => first_word(format!("{signal:?}")),
            WakeEffect::Emit(_, Event::Mode { mode }) => format!("mode:{mode}"),
            WakeEffect::Emit(_, event) => first_word(format!("{event:?}")),
            WakeEffect::Request(_, request, _) => if request.is_final { "request" } else { "draft" }.to_owned(),
            WakeEffect::Tone(_, tone) => format!("tone:{tone:?}"),
            WakeEffect::Say(_, prompt) => format!("say:{prompt}"),
        };
        self.machine.effects.drain(..).map(name).collect::<Vec<_>>().join(" ")
    }

    fn signal(&mut self, signal: Signal) -> String {
        self.machine.signal(&signal, self.now);
        self.effects()
    }

    fn expect(&mut self, what: Expectation) {
        self.signal(Signal::expecting(self.turn, what));
    }

    fn wait(&mut self, milliseconds: u64) -> String {
        self.now += Duration::from_millis(milliseconds);
        if self.machine.deadline().is_some_and(|deadline| deadline <= self.now) {
            self.machine.tick(self.now);
        }
        self.effects()
    }

    fn begin(&mut self) -> String {
        self.turn.number += 1;
        self.signal(Signal::SpeechStarted(self.turn))
    }

    fn hear(&mut self, heard: Heard) -> String {
        self.machine.heard(
            self.turn,
            &Heard {
                began: self.now,
                ended: self.now,
                ..heard
            },
            self.now,
        );
        self.effects()
    }

    fn say(&mut self, words: &str) -> String {
        format!("{} {}", self.begin(), self.hear(heard(words)))
            .trim()
            .to_owned()
    }

    fn start_reply(&mut self) {
        self.signal(Signal::Speaking {
            turn: self.turn,
            reply: ReplyId(1),
            text: Some("Done.".into()),
        });
    }

    fn reply(&mut self, whole: bool) {
        self.start_reply();
        self.signal(Signal::Delivered {
            turn: self.turn,
            reply: ReplyId(1),
            played: Duration::ZERO,
            whole,
        });
    }
}

const IGNORED: &str = "dismissed ignored";
const TAKEN: &str = "addressed request";
const WOKEN: &str = "woke addressed request";
