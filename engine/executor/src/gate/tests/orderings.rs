//! Random orderings of speech, proposals, timeouts and interruptions, against an independent account of what the
//! person has really agreed to.

use std::collections::HashMap;
use std::time::Duration;

use sayso_pipeline::frames::{Heard, ReplyId, Say};
use sayso_pipeline::{Event, Expectation, Signal, Source, Turn};
use sayso_tools::call::{CallId, Outcome};
use serde_json::json;

use super::desk::{Desk, FORM, call};

const SEEDS: u64 = 4;
const STEPS: usize = 1000;

/// The question as the person knows it.
struct Known {
    turn: Turn,
    control: &'static str,
    reply: ReplyId,
    delivered: Option<Duration>,
}

struct Play {
    desk: Desk,
    random: fastrand::Rng,
    question: Option<Known>,
    /// The last question, if a no ended it.
    refused: Option<Known>,
    speech: Vec<(Turn, Duration)>,
    /// Yeses that no press has used yet, by control.
    agreed: HashMap<&'static str, usize>,
    outcomes: HashMap<CallId, usize>,
    permits: usize,
    /// No turn before this may act.
    stopped: u64,
    pressed: usize,
}

impl Play {
    fn source(&mut self) -> Source {
        if self.random.u8(..8) == 0 {
            Source::Phone(1)
        } else {
            Source::Desk
        }
    }

    fn propose(&mut self) {
        let source = self.source();
        let fresh = self.desk.turn(source);
        // Sometimes it is a model's late call for an earlier turn that has ended.
        let turn = Turn {
            number: fresh.number - self.random.u64(..fresh.number.min(3)),
            source,
        };
        let turn = if self.speech.iter().any(|(spoken, _)| spoken.number == turn.number) {
            fresh
        } else {
            turn
        };
        let call = match self.random.choice(["Send", "Delete", "Bold", ""]).unwrap() {
            "" => call("confirm_pending_action", json!({ "confirmed": true })),
            control => call("press_control", json!({ "control": control })),
        };
        self.outcomes.insert(call.id, 0);
        self.desk.rig.send("dispatcher.call", turn, call);
    }

    fn begin_speech(&mut self) {
        let source = self.source();
        let turn = self.desk.turn(source);
        self.speech.push((turn, self.desk.rig.now()));
        self.desk.rig.signal(Signal::SpeechStarted(turn));
    }

    fn end_speech(&mut self) -> Option<Turn> {
        let (turn, began) = self.speech.pop()?;
        let text = self
            .random
            .choice(["yes", "yes", "yes", "no", "uh huh", "yes but wait", "nice day"])
            .unwrap();
        let [doubtful, broken, woke, partial] = [(); 4].map(|()| self.random.u8(..8) == 0);
        let is_answered = |known: &mut Known| {
            let is_in_time = |at: Duration| began >= at && (woke || began <= at + Duration::from_secs(15));
            text == "yes"
                && !(doubtful || broken || partial)
                && turn.source == known.turn.source
                && known.delivered.is_some_and(is_in_time)
        };
        if let Some(known) = self
            .question
            .as_mut()
            .and_then(|known| is_answered(known).then_some(known))
        {
            *self.agreed.entry(known.control).or_default() += 1;
        }
        let takes_back = |known: &&Known| {
            text == "yes" && woke && !(doubtful || broken || partial) && turn.source == known.turn.source
        };
        if let Some(known) = self
            .refused
            .as_ref()
            .filter(takes_back)
            .filter(|known| known.delivered.is_some())
        {
            *self.agreed.entry(known.control).or_default() += 1;
        }
        let (text, ended) = (text.to_owned(), self.desk.rig.now());
        let heard = Heard {
            text,
            is_final: !partial,
            began,
            ended,
            woke,
            doubtful,
            broken,
            ..Heard::default()
        };
        self.desk.rig.signal(Signal::SpeechEnded(turn));
        self.desk.rig.send("gate.heard", turn, heard);
        Some(turn)
    }

    fn deliver(&mut self) {
        let Some(known) = self.question.as_mut().filter(|known| known.delivered.is_none()) else {
            return;
        };
        let whole = self.random.u8(..5) > 0;
        known.delivered = whole.then(|| self.desk.rig.now());
        self.desk.rig.signal(Signal::Delivered {
            turn: known.turn,
            reply: known.reply,
            played: Duration::ZERO,
            whole,
        });
    }

    fn stop(&mut self) {
        let turn = self.desk.turn(Source::Desk);
        self.stopped = turn.number;
        (self.question, self.refused) = (None, None);
        self.speech.clear();
        self.agreed.clear();
        self.desk.rig.signal(Signal::Stop(turn));
    }

    async fn step(&mut self) {
        let (mut pause, mut ended) = (Duration::from_millis(1), None);
        // Most steps are the natural next one, or few questions would ever be answered.
        let natural = match &self.question {
            _ if !self.speech.is_empty() => 14,
            Some(Known { delivered: None, .. }) => 26,
            Some(_) => 6,
            None => 0,
        };
        match if self.random.bool() {
            natural
        } else {
            self.random.u8(..40)
        } {
            0..6 => self.propose(),
            6..14 => self.begin_speech(),
            14..26 => ended = self.end_speech(),
            26..35 => self.deliver(),
            35 => self.stop(),
            36 => self
                .question
                .take()
                .into_iter()
                .for_each(|known| self.desk.rig.signal(Signal::Withdraw(known.turn))),
            _ => pause = Duration::from_secs(self.random.choice([1, 2, 16, 70]).unwrap()),
        }
        // Some things land together, so that control overtakes the frames before it.
        match self.random.u8(..32) {
            0 => self.stop(),
            1 => self.begin_speech(),
            2 => self.propose(),
            _ => {}
        }
        // Last, so that it starts no action that the same step suspends: the rig could then never settle.
        ended
            .into_iter()
            .for_each(|turn| self.desk.rig.signal(Signal::Dismissed(turn)));
        tokio::time::timeout(Duration::from_secs(60), self.desk.rig.advance(pause))
            .await
            .expect("a stage is stuck");
        self.check();
    }

    fn check(&mut self) {
        let (mut questions, mut was_refused) = (Vec::new(), false);
        for record in self.desk.rig.take_records() {
            match record.event {
                Event::Asked { text, .. } => questions.push(text),
                Event::Allowed { tool, .. } if tool == "press_control" => self.permits += 1,
                Event::Denied { why, .. } => was_refused |= why == "declined",
                Event::Acted { .. } => {
                    assert!(record.turn.number >= self.stopped, "input after a stop");
                    let is_over = |(turn, _): &(Turn, _)| turn.number > record.turn.number;
                    assert!(!self.speech.iter().any(is_over), "input while someone speaks");
                }
                _ => {}
            }
        }
        for input in std::mem::take(&mut self.desk.desktop.state().inputs) {
            self.permits = self.permits.checked_sub(1).expect("input without a permit");
            if let Some(control @ ("Send" | "Delete")) = input.strip_prefix("press ") {
                let agreed = self
                    .agreed
                    .iter_mut()
                    .find(|(name, count)| **name == control && **count > 0);
                *agreed.expect("input without a yes").1 -= 1;
                self.pressed += 1;
            }
        }
        for (turn, say) in self
            .desk
            .rig
            .take::<Say>("gate.say")
            .iter()
            .filter(|(_, say)| questions.contains(&say.text))
        {
            let control = if say.text.contains("Send") { "Send" } else { "Delete" };
            self.question = Some(Known {
                turn: *turn,
                control,
                reply: say.reply,
                delivered: None,
            });
        }
        let is_open = self
            .desk
            .rig
            .take_signals()
            .into_iter()
            .rev()
            .find_map(|signal| match signal {
                Signal::Expecting {
                    what: Expectation::Consent,
                    ..
                } => Some(true),
                Signal::Settled {
                    what: Expectation::Consent,
                    ..
                } => Some(false),
                _ => None,
            });
        let closed = self.question.take_if(|_| is_open == Some(false));
        if is_open.is_some() {
            self.refused = closed.filter(|_| was_refused);
        }
        for (_, outcome) in self.desk.rig.take::<Outcome>("verifier.outcome") {
            *self.outcomes.entry(outcome.call.id).or_default() += 1;
        }
    }
}

#[tokio::test]
async fn no_ordering_sends_input_without_a_permit_or_loses_a_call() {
    let mut pressed = 0;
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut play = Play {
            desk: Desk::aloud(FORM).await,
            random: fastrand::Rng::with_seed(seed),
            question: None,
            refused: None,
            speech: Vec::new(),
            agreed: HashMap::new(),
            outcomes: HashMap::new(),
            permits: 0,
            stopped: 0,
            pressed: 0,
        };
        for _ in 0..STEPS {
            play.step().await;
        }
        play.stop();
        play.desk.rig.settle().await;
        play.check();
        assert!(
            play.outcomes.values().all(|count| *count == 1),
            "a call without exactly one outcome"
        );
        pressed += play.pressed;
    }
    println!("{pressed} approved presses");
    assert!(
        pressed >= 20,
        "too few orderings reach a yes for the test to mean anything"
    );
}
