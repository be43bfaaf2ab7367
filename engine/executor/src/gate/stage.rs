//! The gate as a stage. Every proposal leaves it exactly once, as a permit or as a refusal.

use std::collections::VecDeque;
use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_language::mask::{MASK, mask_json};
use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::{Heard, Say};
use sayso_pipeline::{
    Blueprint, Context, Event, Expectation, Frame, Input, Output, OutputChoice, Port, Record, Services, Signal,
    SignalKind, Stage, Turn,
};
use sayso_risk::Risks;
use sayso_shell::Policy;
use sayso_tools::action::{Effect, Refusal};
use sayso_tools::call::{Call, Proposal, Refused, Status, VoidTurns};
use sayso_tools::tool::{ParameterKind, Risk};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Permit;
use super::audit::Audit;
use super::consent::{Consent, Reply};
use super::judge::{GateRuling, Judge, Said, focus_of};
use super::machine::{AskingKind, Question, QuestionEnding, QuestionStep, RecentReplies, Terms};
use super::pending::PendingNotice;

const PROPOSAL: Input<Proposal> = Input::new("proposal");
const HEARD: Input<Heard> = Input::new("heard");
const PERMIT: Output<Permit> = Output::new("permit");
const REFUSED: Output<Refused> = Output::new("refused");
const SAY: Output<Say> = Output::new("say");

/// How many turns' words are kept, for telling what the person asked for themselves.
const TURNS_KEPT: usize = 4;

/// Lets harmless actions through, and asks the person about the others.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GateSettings {
    /// For how many seconds after a question the reply needs no wake phrase.
    open_seconds: u16,
    /// After how many seconds a question lapses.
    expiry_seconds: NonZeroU16,
}

impl Default for GateSettings {
    fn default() -> Self {
        Self {
            open_seconds: 15,
            expiry_seconds: const { NonZeroU16::new(60).expect("it is not zero") },
        }
    }
}

impl Blueprint for GateSettings {
    const KIND: &'static str = "gate";
    type Stage = Gate;

    fn ports(&self) -> Vec<Port> {
        let outputs = [PERMIT.port(), REFUSED.port(), SAY.port()].map(Port::must_be_read);
        [PROPOSAL.port(), HEARD.port()].into_iter().chain(outputs).collect()
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(Consent::shared(services));
        problems.keep(Risks::shared(services));
        problems.keep(Policy::shared(services));
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Gate> {
        let notice = PendingNotice::shared(services);
        notice.post(None);
        Ok(Gate {
            terms: Terms {
                open_for: Duration::from_secs(self.open_seconds.into()),
                expires_after: Duration::from_secs(self.expiry_seconds.get().into()),
                is_aloud: services.session.output != OutputChoice::None,
            },
            judge: Arc::new(Judge::new(services)?),
            consent: Consent::shared(services)?,
            audit: (!services.session.dry_run).then(|| Audit::shared(services)),
            audit_is_failing: false,
            services: Arc::clone(services),
            notice,
            open: None,
            declined: None,
            own_voice: RecentReplies::default(),
            said: VecDeque::new(),
            void: VoidTurns::default(),
        })
    }
}

struct OpenQuestion {
    question: Question,
    proposal: Arc<Proposal>,
    text: String,
    rule: String,
}

pub struct Gate {
    terms: Terms,
    judge: Arc<Judge>,
    consent: Arc<Consent>,
    /// `None` in a dry run.
    audit: Option<Arc<Audit>>,
    audit_is_failing: bool,
    services: Arc<Services>,
    notice: PendingNotice,
    open: Option<OpenQuestion>,
    /// The question that a no has just ended, with until when a yes reopens it.
    declined: Option<(OpenQuestion, Duration)>,
    own_voice: RecentReplies,
    said: VecDeque<(Turn, Said)>,
    void: VoidTurns,
}

pub enum GateMessage {
    Judged(Turn, Arc<Proposal>, GateRuling),
    Logged(std::io::Result<()>),
}

impl Gate {
    fn said_in(&self, turn: Turn) -> Said {
        self.said
            .iter()
            .rfind(|(said_in, _)| *said_in == turn)
            .map(|(_, said)| said.clone())
            .unwrap_or_default()
    }

    fn hear(&mut self, turn: Turn, heard: &Heard, cx: &mut Context<Self>) {
        if heard.is_final {
            self.said.push_back((
                turn,
                Said {
                    text: heard.text.clone(),
                    is_unaddressed: !heard.woke && !heard.typed,
                },
            ));
            self.said.drain(..self.said.len().saturating_sub(TURNS_KEPT));
        }
        let reply = self.consent.classify_heard(heard);
        let may_be_echo = self.terms.is_aloud && !heard.typed && self.own_voice.overlaps(turn.source, heard);
        let Some(open) = &mut self.open else {
            return self.reconsider(turn, heard, reply, may_be_echo, cx);
        };
        if heard.is_final && reply != Reply::NotAReply {
            cx.signal(Signal::Resume(turn));
        }
        let step = open.question.hear(turn, heard, reply, may_be_echo);
        self.take(step, cx);
    }

    fn reconsider(&mut self, turn: Turn, heard: &Heard, reply: Reply, may_be_echo: bool, cx: &mut Context<Self>) {
        let step = self
            .declined
            .as_ref()
            .and_then(|(it, _)| it.question.hear_after_no(turn, heard, reply, may_be_echo));
        let Some((step, open)) = step.and_then(|step| Some((step, self.drop_declined(cx)?))) else {
            return;
        };
        if matches!(step, QuestionStep::Ask(_) | QuestionStep::End(QuestionEnding::Approved)) {
            // The first call has had its outcome, so this is another, which the verifier reports.
            let call = Call::new(&open.proposal.call.tool, open.proposal.call.args.clone());
            let call = Call {
                doubted: open.proposal.call.doubted,
                ..call
            };
            cx.signal(Signal::Resume(turn));
            self.put(
                OpenQuestion {
                    proposal: Arc::new(Proposal {
                        call,
                        ..Proposal::clone(&open.proposal)
                    }),
                    ..open
                },
                step,
                cx,
            );
        }
    }

    fn drop_declined(&mut self, cx: &mut Context<Self>) -> Option<OpenQuestion> {
        let (open, _) = self.declined.take()?;
        cx.signal(Signal::Reconsidering {
            source: open.question.turn.source,
            open: false,
        });
        Some(open)
    }

    fn put(&mut self, open: OpenQuestion, step: QuestionStep, cx: &mut Context<Self>) {
        self.notice.post(Some(open.text.clone()));
        cx.signal(Signal::expecting(open.question.turn, Expectation::Consent));
        self.open = Some(open);
        self.take(Some(step), cx);
    }

    fn judged(&mut self, turn: Turn, proposal: Arc<Proposal>, ruling: GateRuling, cx: &mut Context<Self>) {
        self.drop_declined(cx);
        if self.void.covers(turn, proposal.call.id) {
            return self.deny(turn, &proposal, "stopped", Status::Interrupted, None, cx);
        }
        let only_reads = proposal.tool.risk == Risk::Read && ruling == GateRuling::Allow;
        if let Some(open) = &self.open {
            let is_newer = turn.number > open.question.turn.number;
            // A model that reacts to "uh huh" is not making a new request.
            let is_aside = self.judge.risks.about_the_question.contains(&proposal.tool.name)
                || self.consent.classify(&self.said_in(turn).text) != Reply::NotAReply;
            if is_newer && !(only_reads && is_aside) {
                self.take(Some(QuestionStep::End(QuestionEnding::Superseded)), cx);
            } else if !only_reads {
                return self.deny(
                    turn,
                    &proposal,
                    "busy",
                    Status::Denied,
                    Some(Refusal::new("gate.busy", json!({}))),
                    cx,
                );
            }
        }
        match ruling {
            GateRuling::Allow => self.allow(turn, proposal, None, cx),
            GateRuling::Refuse(why) => {
                cx.fall_short();
                let rule = why.prompt.rsplit('.').next().unwrap_or_default().to_owned();
                self.deny(turn, &proposal, &rule, Status::Denied, Some(why), cx);
            }
            GateRuling::Ask { question: text, rule } => {
                let question = Question::new(turn, self.terms, cx.now());
                self.put(
                    OpenQuestion {
                        question,
                        proposal,
                        text,
                        rule,
                    },
                    QuestionStep::Ask(AskingKind::First),
                    cx,
                );
            }
        }
    }

    fn take(&mut self, step: Option<QuestionStep>, cx: &mut Context<Self>) {
        let Some(open) = &mut self.open else { return };
        let (turn, prompts) = (open.question.turn, &self.services.prompts);
        match step {
            None => {}
            Some(QuestionStep::Ask(how)) => {
                let text = prompts.render("gate.ask", json!({ "question": open.text, "how": how }));
                cx.emit(
                    turn,
                    Event::Asked {
                        tool: open.proposal.call.tool.clone(),
                        text: text.clone(),
                    },
                );
                open.question.asked(cx.say(&SAY, turn, text), cx.now());
            }
            Some(QuestionStep::Reassure) => _ = cx.say(&SAY, turn, prompts.render("gate.waiting", json!({}))),
            Some(QuestionStep::Remind) => {
                cx.say(
                    &SAY,
                    turn,
                    prompts.render("gate.late", json!({ "wake": self.services.session.wake_phrase })),
                );
            }
            Some(QuestionStep::End(ending)) => self.end(ending, cx),
        }
        let deadline = self.open.as_ref().map(|open| open.question.deadline());
        cx.wake_at(deadline.or(self.declined.as_ref().map(|(_, until)| *until)));
    }

    fn end(&mut self, ending: QuestionEnding, cx: &mut Context<Self>) {
        let Some(mut open) = self.open.take() else { return };
        let turn = open.question.turn;
        self.notice.post(None);
        cx.signal(Signal::Settled {
            turn,
            what: Expectation::Consent,
        });
        let name = format!("{ending:?}").to_lowercase();
        let (status, is_told) = match ending {
            QuestionEnding::Approved => return self.allow(turn, open.proposal, Some(&open.rule), cx),
            QuestionEnding::Declined | QuestionEnding::Expired => (Status::Denied, true),
            QuestionEnding::Unanswered => (Status::Denied, false),
            QuestionEnding::Stopped | QuestionEnding::Superseded => (Status::Interrupted, false),
        };
        if matches!(ending, QuestionEnding::Expired | QuestionEnding::Unanswered) {
            cx.fall_short();
        }
        let why = is_told.then(|| Refusal::new(format!("gate.{name}"), json!({})));
        self.deny(turn, &open.proposal, &name, status, why, cx);
        if ending == QuestionEnding::Declined {
            cx.signal(Signal::Reconsidering {
                source: turn.source,
                open: true,
            });
            let until = open.question.declined(cx.now());
            self.declined = Some((open, until));
        }
    }

    /// `asked_about` names the rule that the person said yes to.
    fn allow(&mut self, turn: Turn, proposal: Arc<Proposal>, asked_about: Option<&str>, cx: &mut Context<Self>) {
        let call = proposal.call.clone();
        cx.emit(
            turn,
            Event::Allowed {
                tool: call.tool.clone(),
                args: call.args.clone().into(),
            },
        );
        self.log(
            turn,
            &proposal,
            if asked_about.is_some() { "approved" } else { "allowed" },
            asked_about,
            cx,
        );
        if self.services.session.dry_run {
            cx.send(
                &REFUSED,
                turn,
                Refused {
                    call,
                    status: Status::Rehearsed,
                    why: None,
                },
            );
        } else {
            cx.send(&PERMIT, turn, Permit::mint(proposal, asked_about.is_some()));
        }
    }

    fn deny(
        &mut self,
        turn: Turn,
        proposal: &Proposal,
        rule: &str,
        status: Status,
        why: Option<Refusal>,
        cx: &mut Context<Self>,
    ) {
        let call = proposal.call.clone();
        cx.emit(
            turn,
            Event::Denied {
                tool: call.tool.clone(),
                args: call.args.clone().into(),
                why: rule.to_owned(),
            },
        );
        self.log(turn, proposal, "denied", Some(rule), cx);
        cx.send(&REFUSED, turn, Refused { call, status, why });
    }

    fn log(&self, turn: Turn, proposal: &Proposal, verdict: &str, why: Option<&str>, cx: &mut Context<Self>) {
        let Some(audit) = self.audit.clone() else { return };
        // Typed text is left out altogether: not every field that takes a secret says so. So is what a workflow passes
        // between its steps, which is other people's mail, and could not all be found by their names to be forgotten.
        let is_private = proposal.tool.internal || proposal.effects.iter().any(|it| matches!(it, Effect::Type { .. }));
        let is_secret = proposal.effects.iter().filter_map(focus_of).any(|field| field.secure);
        let is_text = |name: &String| {
            proposal
                .tool
                .parameters
                .get(name)
                .is_some_and(|it| it.kind == ParameterKind::Text)
        };
        let args = proposal.call.args.iter().map(|(name, value)| {
            (
                name.clone(),
                if is_secret || (is_private && is_text(name)) {
                    MASK.into()
                } else {
                    mask_json(value)
                },
            )
        });
        audit.note(json!({
            "turn": turn.number,
            "source": turn.source,
            "verdict": verdict,
            "why": why,
            "tool": proposal.call.tool,
            "args": args.collect::<Value>(),
            "app": proposal.facts.get("app"),
        }));
        cx.spawn_blocking(move || GateMessage::Logged(audit.flush()));
    }
}

impl Stage for Gate {
    type Message = GateMessage;
    const SENDS: &[SignalKind] = &[
        SignalKind::Expecting,
        SignalKind::Reconsidering,
        SignalKind::Resume,
        SignalKind::Settled,
    ];
    const HEARS: &[SignalKind] = &[
        SignalKind::Delivered,
        SignalKind::Dismissed,
        SignalKind::Expecting,
        SignalKind::Speaking,
        SignalKind::SpeechEnded,
        SignalKind::SpeechStarted,
        SignalKind::Withdraw,
    ];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let turn = frame.turn;
        if let Some(heard) = HEARD.read(frame) {
            self.hear(turn, heard, cx);
        } else if let Some(proposal) = PROPOSAL.share(frame) {
            let (judge, said) = (Arc::clone(&self.judge), self.said_in(turn));
            cx.spawn_blocking(move || {
                let ruling = judge.judge(&proposal, &said);
                GateMessage::Judged(turn, proposal, ruling)
            });
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        self.void.note(signal);
        self.own_voice.note(signal, cx.now());
        match signal {
            Signal::Stop(_) | Signal::NewScene | Signal::Withdraw(_) | Signal::Expecting { .. } => {
                self.drop_declined(cx);
            }
            Signal::Dismissed(dismissed) => self.said.retain(|(turn, _)| turn != dismissed),
            _ => {}
        }
        let step = self
            .open
            .as_mut()
            .and_then(|open| open.question.signal(signal, cx.now()));
        self.take(step, cx);
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        // After anything else that Sayso says or does, a yes could be meant for that.
        let is_about = |text: &str, (open, _): &(OpenQuestion, _)| {
            text.ends_with(&open.text) || text == self.services.prompts.render("gate.declined", json!({}))
        };
        let moves_on = match &record.event {
            Event::Said { text } => !self.declined.iter().all(|declined| is_about(text, declined)),
            event => matches!(
                event,
                Event::Asked { .. } | Event::Error { .. } | Event::Proposed { .. }
            ),
        };
        if moves_on {
            self.drop_declined(cx);
        }
        // Another stage has asked something, or a newer request has failed, so a yes could be meant for that.
        if let (Event::Asked { .. } | Event::Error { .. }, Some(open)) = (&record.event, &self.open)
            && record.turn.number > open.question.turn.number
        {
            self.take(Some(QuestionStep::End(QuestionEnding::Superseded)), cx);
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.drop_declined(cx);
        let step = self.open.as_mut().and_then(|open| open.question.tick(cx.now()));
        self.take(step, cx);
        Ok(())
    }

    fn message(&mut self, work: GateMessage, cx: &mut Context<Self>) -> Result<()> {
        match work {
            GateMessage::Judged(turn, proposal, ruling) => self.judged(turn, proposal, ruling, cx),
            GateMessage::Logged(result) => {
                let was_failing = std::mem::replace(&mut self.audit_is_failing, result.is_err());
                if let (Err(error), false) = (result, was_failing) {
                    let values = json!({ "cause": error.to_string(), "folder": self.services.session.data_folder });
                    cx.fail(Turn::default(), self.services.prompts.render("gate.no_audit", values));
                }
            }
        }
        Ok(())
    }

    fn stop(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.end(QuestionEnding::Unanswered, cx);
        if let Some(Err(error)) = self.audit.as_ref().map(|audit| audit.flush()) {
            log::error!("the audit log could not be written: {error}");
        }
        Ok(())
    }
}
