//! The stage around every planner. It owns the ports and the [`TurnTracker`], so a planner knows no signal.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::{ReplyId, Request, Say, Tone};
use sayso_pipeline::{
    Context, Event, Frame, Input, Output, Port, Readiness, Record, Services, Signal, SignalKind, Stage, Turn,
};
use sayso_tools::call::{Call, Outcome};

use crate::turns::{Outgoing, TurnNotice, TurnTracker};

const REQUEST: Input<Request> = Input::new("request");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const CALL: Output<Call> = Output::new("call");
const SAY: Output<Say> = Output::new("say");
pub(crate) const UNSETTLED: Output<Request> = Output::new("unsettled");

/// The ports of a planner on this machine.
pub fn ports() -> Vec<Port> {
    vec![
        REQUEST.port(),
        OUTCOME.port(),
        CALL.port().must_be_read(),
        SAY.port().must_be_read(),
    ]
}

/// The same for one that sends requests to a provider.
pub fn remote_ports() -> Vec<Port> {
    [REQUEST.port().leaves_machine()]
        .into_iter()
        .chain(ports().into_iter().skip(1))
        .collect()
}

/// Takes requests to calls, a step at a time. No method may block.
pub trait Planner: Send + Sized + 'static {
    /// What its background work sends back.
    type Message: Send + 'static;
    /// Whether it is given a request that a stop has overtaken.
    const TAKES_VOID_TURNS: bool = false;

    /// A request that is not final may be prepared, and never acted on.
    fn request(&mut self, turn: Turn, request: Arc<Request>, host: &mut Host<Self>);

    /// Of any stage's call.
    fn outcome(&mut self, turn: Turn, outcome: &Outcome, host: &mut Host<Self>);

    fn message(&mut self, message: Self::Message, host: &mut Host<Self>);

    fn notice(&mut self, notice: &TurnNotice, host: &mut Host<Self>);

    /// Goes as far as it can. Called after each of the above, and at its deadline.
    fn advance(&mut self, _host: &mut Host<Self>) {}

    fn deadline(&self) -> Option<Duration> {
        None
    }

    /// The run is ending. This may block.
    fn finish(&mut self) {}
}

/// What a planner can do.
pub struct Host<'step, 'run, P: Planner> {
    pub turns: &'step mut TurnTracker,
    cx: &'step mut Context<'run, Hosted<P>>,
}

impl<'run, P: Planner> Host<'_, 'run, P> {
    /// For time, events and background work. What the tracker has to send goes out first.
    pub fn graph(&mut self) -> &mut Context<'run, Hosted<P>> {
        for outgoing in self.turns.take_outgoing() {
            match outgoing {
                Outgoing::Signal(signal) => self.cx.signal(signal),
                Outgoing::Event(turn, event) => self.cx.emit(turn, event),
            }
        }
        self.cx
    }

    pub fn now(&self) -> Duration {
        self.cx.now()
    }

    pub fn call(&mut self, turn: Turn, call: Call) {
        self.turns.sent(turn, call.id);
        self.graph().send(&CALL, turn, call);
    }

    pub fn say(&mut self, turn: Turn, text: impl Into<String>) -> ReplyId {
        self.graph().say(&SAY, turn, text)
    }

    /// Says that the turn leads to nothing, and lets suspended work go on.
    pub fn decline(&mut self, turn: Turn, text: String) {
        let graph = self.graph();
        graph.emit(turn, Event::Unclear { why: text.clone() });
        let reply = graph.new_reply();
        graph.send(
            &SAY,
            turn,
            Say {
                reply,
                text,
                tone: Some(Tone::Refused),
            },
        );
        self.turns.resume(turn);
    }

    pub fn await_answer(&mut self, turn: Turn, labels: Option<Vec<String>>) {
        self.turns.await_answer(turn, labels, self.cx.now());
    }

    /// Tells endpointing how finished the words so far sound, and the voice what it will probably say.
    pub fn assess(&mut self, turn: Turn, request: &Request, readiness: Readiness, likely_reply: Option<String>) {
        let graph = self.graph();
        graph.signal(Signal::Assessed {
            turn,
            revision: request.revision,
            readiness,
        });
        likely_reply
            .into_iter()
            .for_each(|text| graph.signal(Signal::MaySay(text)));
    }
}

pub struct Hosted<P> {
    planner: P,
    pub(crate) turns: TurnTracker,
}

impl<P: Planner> Hosted<P> {
    pub fn new(planner: P, services: &Services) -> Result<Self, Problems> {
        Ok(Self {
            planner,
            turns: TurnTracker::new(services)?,
        })
    }

    fn step(&mut self, cx: &mut Context<Self>, input: impl FnOnce(&mut P, &mut Host<P>)) -> Result<()> {
        let mut host = Host {
            turns: &mut self.turns,
            cx,
        };
        input(&mut self.planner, &mut host);
        self.planner.advance(&mut host);
        let deadline = host.turns.deadline().into_iter().chain(self.planner.deadline()).min();
        host.graph().wake_at(deadline);
        Ok(())
    }

    fn tell(&mut self, notice: Option<TurnNotice>, cx: &mut Context<Self>) -> Result<()> {
        notice.map_or(Ok(()), |notice| {
            self.step(cx, |planner, host| planner.notice(&notice, host))
        })
    }
}

impl<P: Planner> Stage for Hosted<P> {
    type Message = P::Message;
    const SENDS: &[SignalKind] = &[
        SignalKind::Assessed,
        SignalKind::Expecting,
        SignalKind::MaySay,
        SignalKind::Resume,
        SignalKind::Settled,
        SignalKind::Withdraw,
    ];
    const HEARS: &[SignalKind] = &[
        SignalKind::Delivered,
        SignalKind::Expecting,
        SignalKind::Settled,
        SignalKind::SpeechStarted,
        SignalKind::Withdraw,
    ];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let turn = frame.turn;
        if let Some(request) = REQUEST
            .share(frame)
            .filter(|_| P::TAKES_VOID_TURNS || !self.turns.is_void(turn))
        {
            self.step(cx, |planner, host| planner.request(turn, request, host))?;
        } else if let Some(outcome) = OUTCOME.read(frame) {
            self.turns.ended(outcome.call.id);
            self.step(cx, |planner, host| planner.outcome(turn, outcome, host))?;
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        let notice = self.turns.note(signal);
        self.tell(notice, cx)
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        self.tell(TurnNotice::of_event(record), cx)
    }

    fn message(&mut self, message: P::Message, cx: &mut Context<Self>) -> Result<()> {
        self.step(cx, |planner, host| planner.message(message, host))
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let notice = self.turns.tick(cx.now());
        self.step(cx, |planner, host| {
            notice.iter().for_each(|notice| planner.notice(notice, host))
        })
    }

    fn stop(&mut self, _: &mut Context<Self>) -> Result<()> {
        self.planner.finish();
        Ok(())
    }
}
