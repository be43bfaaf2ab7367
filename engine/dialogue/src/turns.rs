//! The turn protocol: what every stage that decides owes the rest of the graph. It does no I/O, and takes time as an input.
//!
//! An addressed turn suspends input until it is understood. It is announced once. Calls of a request that is replaced
//! are withdrawn before input resumes. A question opens the microphone for its answers only, and lapses.

use std::sync::Arc;
use std::time::Duration;

use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::ReplyId;
use sayso_pipeline::{Event, Expectation, Record, Services, Signal, Turn, Verdict};
use sayso_tools::call::{CallId, VoidTurns};

use crate::choice::ChoiceGrammar;
use crate::lexicon::Lexicon;

/// In seconds, how long a question can be answered unless a stage's settings say otherwise.
pub const ANSWER_WITHIN: u32 = 30;

/// What the tracker has for the graph.
#[derive(Debug)]
pub enum Outgoing {
    Signal(Signal),
    Event(Turn, Event),
}

/// What a planner is told of the rest of the graph.
#[derive(Clone, Debug, PartialEq)]
pub enum TurnNotice {
    SpeechStarted(Turn),
    /// The person said to stop.
    Stopped(Turn),
    /// Another stage has restarted, so outcomes may be lost for good.
    Restarted,
    /// Another input file begins.
    NewScene,
    GateAsks(Turn),
    GateSettled(Turn),
    QuestionLapsed,
    ReplyCutOff(ReplyId),
    /// A call reached the dispatcher, from this stage or another.
    Proposed {
        turn: Turn,
        tool: String,
    },
    Verified {
        turn: Turn,
        verdict: Verdict,
    },
    ModeChanged {
        turn: Turn,
        mode: String,
    },
}

impl TurnNotice {
    /// Whether all work in hand is void.
    pub fn ends_work(&self) -> bool {
        matches!(self, Self::Stopped(_) | Self::Restarted | Self::NewScene)
    }

    pub fn of_event(Record { event, turn, .. }: &Record) -> Option<Self> {
        match event {
            Event::Proposed { tool, .. } => Some(Self::Proposed {
                turn: *turn,
                tool: tool.clone(),
            }),
            Event::Verified { outcome, .. } => Some(Self::Verified {
                turn: *turn,
                verdict: *outcome,
            }),
            Event::Mode { mode } => Some(Self::ModeChanged {
                turn: *turn,
                mode: mode.clone(),
            }),
            _ => None,
        }
    }
}

pub struct TurnTracker {
    pub lexicon: Arc<Lexicon>,
    pub answer_within: Duration,
    void: VoidTurns,
    gate_is_asking: bool,
    another_is_asking: bool,
    /// This stage's own, with when it lapses.
    question: Option<(Turn, Duration)>,
    /// This stage's calls that have no outcome yet.
    calls: Vec<(CallId, Turn)>,
    outgoing: Vec<Outgoing>,
}

impl TurnTracker {
    pub fn new(services: &Services) -> Result<Self, Problems> {
        Ok(Self {
            lexicon: Lexicon::shared(services)?,
            answer_within: Duration::from_secs(ANSWER_WITHIN.into()),
            void: VoidTurns::default(),
            gate_is_asking: false,
            another_is_asking: false,
            question: None,
            calls: Vec::new(),
            outgoing: Vec::new(),
        })
    }

    pub fn take_outgoing(&mut self) -> Vec<Outgoing> {
        std::mem::take(&mut self.outgoing)
    }

    fn signal(&mut self, signal: Signal) {
        self.outgoing.push(Outgoing::Signal(signal));
    }

    pub fn note(&mut self, signal: &Signal) -> Option<TurnNotice> {
        self.void.note(signal);
        let notice = match *signal {
            Signal::SpeechStarted(turn) => TurnNotice::SpeechStarted(turn),
            Signal::Stop(Turn { number: 0, .. }) => {
                self.calls.clear();
                self.gate_is_asking = false;
                TurnNotice::Restarted
            }
            Signal::Stop(turn) => TurnNotice::Stopped(turn),
            Signal::NewScene => TurnNotice::NewScene,
            Signal::Expecting {
                turn,
                what: Expectation::Consent,
                ..
            } => {
                self.gate_is_asking = true;
                TurnNotice::GateAsks(turn)
            }
            Signal::Settled {
                turn,
                what: Expectation::Consent,
            } => {
                self.gate_is_asking = false;
                TurnNotice::GateSettled(turn)
            }
            Signal::Expecting {
                what: Expectation::Answer,
                ..
            }
            | Signal::Settled {
                what: Expectation::Answer,
                ..
            } => {
                self.another_is_asking = matches!(signal, Signal::Expecting { .. });
                return None;
            }
            Signal::Delivered {
                reply, whole: false, ..
            } => TurnNotice::ReplyCutOff(reply),
            _ => return None,
        };
        if notice.ends_work() {
            self.close_question();
            self.another_is_asking = false;
        }
        Some(notice)
    }

    /// Whether a stop came after the turn.
    pub fn is_void(&self, turn: Turn) -> bool {
        self.void.contains(turn)
    }

    pub fn gate_is_asking(&self) -> bool {
        self.gate_is_asking
    }

    pub fn another_is_asking(&self) -> bool {
        self.another_is_asking
    }

    /// Emits `heard`, unless an earlier stage has.
    pub fn announce(&mut self, turn: Turn, is_announced: bool, shown: String) {
        if !is_announced {
            self.outgoing.push(Outgoing::Event(turn, Event::Heard { text: shown }));
        }
    }

    /// The turn is understood, so work that it has not withdrawn goes on.
    pub fn resume(&mut self, turn: Turn) {
        self.signal(Signal::Resume(turn));
    }

    pub fn withdraw(&mut self, turn: Turn) {
        self.signal(Signal::Withdraw(turn));
    }

    /// The turn takes the place of all earlier work.
    pub fn take_over(&mut self, turn: Turn) {
        self.close_question();
        // What the person says while the gate asks may be a question about it, so that call is left to the gate.
        if !self.gate_is_asking {
            let mut earlier: Vec<Turn> = self.calls.iter().map(|(_, of)| *of).filter(|of| *of != turn).collect();
            earlier.dedup();
            earlier.into_iter().for_each(|earlier| self.withdraw(earlier));
        }
        self.resume(turn);
    }

    pub fn sent(&mut self, turn: Turn, call: CallId) {
        self.calls.push((call, turn));
    }

    pub fn ended(&mut self, call: CallId) {
        self.calls.retain(|(sent, _)| *sent != call);
    }

    /// An earlier request's call that the gate is asking about does not hold up the turn.
    pub fn awaits_outcomes(&self, turn: Option<Turn>) -> bool {
        self.calls
            .iter()
            .any(|(_, of)| !self.gate_is_asking || Some(*of) == turn)
    }

    /// Listens for one of `labels` or, with none, for any words. The question itself has been put already.
    pub fn await_answer(&mut self, turn: Turn, labels: Option<Vec<String>>, now: Duration) {
        let grammar = labels.map(|labels| ChoiceGrammar {
            lexicon: Arc::clone(&self.lexicon),
            labels,
            is_about_hearing: false,
        });
        self.await_choice(turn, grammar, now);
    }

    pub(crate) fn await_choice(&mut self, turn: Turn, grammar: Option<ChoiceGrammar>, now: Duration) {
        self.close_question();
        self.question = Some((turn, now + self.answer_within));
        let grammar = grammar.map(|grammar| Arc::new(grammar) as _);
        self.signal(Signal::Expecting {
            turn,
            what: Expectation::Answer,
            grammar,
        });
    }

    pub fn close_question(&mut self) {
        if let Some((turn, _)) = self.question.take() {
            self.signal(Signal::Settled {
                turn,
                what: Expectation::Answer,
            });
        }
    }

    pub fn set_dictating(&mut self, turn: Turn, is_dictating: bool) {
        let what = Expectation::Dictation;
        self.signal(if is_dictating {
            Signal::expecting(turn, what)
        } else {
            Signal::Settled { turn, what }
        });
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.question.map(|(_, deadline)| deadline)
    }

    pub fn tick(&mut self, now: Duration) -> Option<TurnNotice> {
        self.deadline().filter(|deadline| *deadline <= now)?;
        self.close_question();
        Some(TurnNotice::QuestionLapsed)
    }
}
