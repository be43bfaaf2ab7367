//! What can be said now. Each context has an owner's turn, and so a source, and a grammar; its owner keeps its deadline.
//!
//! | From the top | Opens the microphone | Words that do not fit |
//! |---|---|---|
//! | `Take` | yes | any sound is a take, but for an order or a request after the wake phrase |
//! | `WorkflowAnswer` | yes | go to the stage that decides |
//! | `Answer`, `Mark` | only to words that fit | are dictated if dictation is on, and else ignored |
//! | `Dictation` | yes | |
//! | Steering a workflow | no | go to the stage that decides |
//!
//! `Consent` is only noted here. The gate reads the person's own words itself.

use std::sync::Arc;

use sayso_pipeline::frames::Request;
use sayso_pipeline::{ContextGrammar, Expectation, Signal, Source, Turn};

pub type Grammars = Vec<Arc<dyn ContextGrammar>>;

/// Which stage a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Lesson,
    Workflows,
    Dictation,
    Decider,
}

struct OpenContext {
    turn: Turn,
    what: Expectation,
    grammar: Option<Arc<dyn ContextGrammar>>,
}

#[derive(Default)]
pub struct ContextStack {
    open: Vec<OpenContext>,
    steering: Option<Arc<dyn ContextGrammar>>,
}

impl ContextStack {
    pub fn note(&mut self, signal: &Signal) {
        match signal {
            Signal::Expecting { turn, what, grammar } => {
                self.open.push(OpenContext {
                    turn: *turn,
                    what: *what,
                    grammar: grammar.clone(),
                });
            }
            Signal::Settled { turn, what } => {
                // Several stages may each await an answer, and none ends another's wait.
                let is_its_own = |open: &OpenContext| *what != Expectation::Answer || open.turn == *turn;
                self.open
                    .retain(|open| !(open.what == *what && open.turn.source == turn.source && is_its_own(open)));
            }
            Signal::Steerable(grammar) => self.steering.clone_from(grammar),
            Signal::NewScene => self.open.clear(),
            // The scheduler's own stop follows a restart, and the stage that asked may have forgotten its question.
            Signal::Stop(Turn { number: 0, .. }) => self.open.retain(|open| open.what == Expectation::Dictation),
            _ => {}
        }
    }

    fn of(&self, source: Source) -> impl Iterator<Item = &OpenContext> {
        self.open.iter().filter(move |open| open.turn.source == source)
    }

    fn questions(&self, source: Source) -> impl Iterator<Item = &OpenContext> {
        self.of(source).filter(|open| {
            !matches!(
                open.what,
                Expectation::Consent | Expectation::Dictation | Expectation::Take
            )
        })
    }

    pub fn awaited_from(&self, source: Source) -> Awaited {
        let is_open = |what| self.of(source).any(|open| open.what == what);
        Awaited {
            consent: is_open(Expectation::Consent),
            answer: self.questions(source).next().is_some(),
            dictation: is_open(Expectation::Dictation),
            take: is_open(Expectation::Take),
        }
    }

    /// The grammars of the open questions, unless there is none or one of them lets any words in.
    pub fn closed_grammars(&self, source: Source) -> Option<Grammars> {
        let closed = |open: &OpenContext| {
            open.grammar
                .clone()
                .filter(|_| open.what != Expectation::WorkflowAnswer)
        };
        let grammars: Grammars = self.questions(source).map(closed).collect::<Option<_>>()?;
        (!grammars.is_empty()).then_some(grammars)
    }

    /// Whether these are the very words for which a sound is being taught.
    pub fn is_being_taught(&self, source: Source, request: &Request) -> bool {
        let lessons = self.of(source).filter(|open| open.what == Expectation::Take);
        lessons
            .flat_map(|open| &open.grammar)
            .any(|grammar| grammar.accepts(request))
    }

    /// `is_dictated`: the turn began in dictation, with no question above it.
    pub fn route(&self, source: Source, request: &Request, is_dictated: bool) -> Route {
        let answers = |open: &OpenContext| {
            open.what == Expectation::WorkflowAnswer && open.grammar.iter().all(|grammar| grammar.accepts(request))
        };
        if self.of(source).any(answers) {
            Route::Workflows
        } else if is_dictated {
            Route::Dictation
        } else if self.steering.iter().any(|grammar| grammar.accepts(request)) {
            Route::Workflows
        } else {
            Route::Decider
        }
    }
}

/// What Sayso waits for from one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Awaited {
    pub consent: bool,
    pub answer: bool,
    pub dictation: bool,
    pub take: bool,
}
