//! Checks each call and ties it to exact targets, one call at a time, since each changes the screen for the next.

#[cfg(test)]
mod tests;
mod unverified;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use sayso_language::mask::{self, MASK};
use sayso_pipeline::data::Problems;
use sayso_pipeline::{
    Blueprint, Context, Event, Expectation, Frame, Input, Output, Port, Services, Signal, SignalKind, Stage, Turn,
};
use sayso_tools::action::{Effect, Planning, Primitives, Refusal, add_facts};
use sayso_tools::call::{Call, CallId, Detail, Outcome, Proposal, Refused, Status, VoidTurns};
use sayso_tools::tool::{Catalog, ParameterKind, Risk, Tool, fill, for_platform};
use sayso_tools::world::{World, may_be_secret};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use unverified::Unverified;

const CALL: Input<Call> = Input::new("call");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const PROPOSAL: Output<Proposal> = Output::new("proposal");
const REFUSED: Output<Refused> = Output::new("refused");

/// Calls that may wait their turn. One more is refused.
const WAITING_LIMIT: usize = 64;

/// Checks calls against the tools in `tools/`, and finds their targets on the screen.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DispatcherSettings {}

impl Blueprint for DispatcherSettings {
    const KIND: &'static str = "dispatcher";
    type Stage = Dispatcher;

    fn ports(&self) -> Vec<Port> {
        vec![
            CALL.port(),
            OUTCOME.port(),
            PROPOSAL.port().must_be_read(),
            REFUSED.port().must_be_read(),
        ]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        Catalog::shared(services).map(drop)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Dispatcher> {
        let planner = ActionPlanner {
            catalog: Catalog::shared(services)?,
            primitives: services.get()?,
            world: World::shared(services)?,
            services: Arc::clone(services),
        };
        Ok(Dispatcher {
            planner: Arc::new(planner),
            waiting: VecDeque::new(),
            open: Vec::new(),
            gate_is_asking: false,
            void: VoidTurns::default(),
            unfinished: HashSet::new(),
            unverified: None,
        })
    }
}

type PlannedCall = Result<Box<Proposal>, Box<(Call, Refusal)>>;

struct ActionPlanner {
    catalog: Arc<Catalog>,
    primitives: Arc<Primitives>,
    world: Arc<World>,
    services: Arc<Services>,
}

impl ActionPlanner {
    fn plan(&self, turn: Turn, mut call: Call) -> PlannedCall {
        let Some(tool) = self.catalog.get(&call.tool).cloned() else {
            let refusal = Refusal::new("dispatcher.unknown_tool", json!({ "tool": call.tool }));
            return Err(Box::new((call, refusal)));
        };
        let bad = |cause: String| Refusal::new("dispatcher.bad_arguments", json!({ "cause": cause }));
        let planned = tool.complete(&call.args).map_err(bad).and_then(|args| {
            call.args = args;
            let (primitive, templates) = tool
                .does
                .first()
                .expect("the catalog admits only tools with one primitive");
            let args = fill(&for_platform(templates), &call.args.clone().into()).map_err(bad)?;
            self.primitives.plan(
                primitive,
                &args,
                &Planning {
                    world: &self.world,
                    services: &self.services,
                    turn,
                },
            )
        });
        match planned {
            Ok(action) => {
                let effects = action.effects();
                let types = effects.iter().any(|effect| matches!(effect, Effect::Type { .. }));
                if effects.iter().any(types_a_secret)
                    || (types && any_text(&call, |text| !mask::secrets_in(text).is_empty()))
                {
                    mask_text(&mut call, &tool);
                }
                let mut facts = call.args.clone();
                add_facts(&mut facts, action.facts());
                Ok(Box::new(Proposal {
                    call,
                    tool,
                    action: action.into(),
                    effects,
                    facts,
                }))
            }
            Err(mut refusal) => {
                if let Detail::Ambiguous(ambiguity) = &mut refusal.detail {
                    ambiguity.locate(&tool, &call.args);
                }
                // With no target to go by, the text may have been meant for any password field in sight.
                let has_text = tool.parameters.values().any(|it| it.kind == ParameterKind::Text);
                let is_near_secret = || self.world.screen().is_ok_and(|screen| may_be_secret(&screen));
                if has_text && (any_text(&call, mask::announces_secret) || is_near_secret()) {
                    mask_text(&mut call, &tool);
                }
                Err(Box::new((call, refusal)))
            }
        }
    }
}

fn types_a_secret(effect: &Effect) -> bool {
    let Effect::Type { screen, field, .. } = effect else {
        return false;
    };
    screen.at_password_prompt || field.as_ref().or(screen.focused()).is_some_and(|field| field.secure)
}

fn any_text(call: &Call, is: fn(&str) -> bool) -> bool {
    call.args.values().filter_map(Value::as_str).any(is)
}

fn mask_text(call: &mut Call, tool: &Tool) {
    let is_text = |name: &str| {
        tool.parameters
            .get(name)
            .is_none_or(|it| it.kind == ParameterKind::Text)
    };
    call.args
        .iter_mut()
        .filter(|(name, _)| is_text(name))
        .for_each(|(_, value)| *value = MASK.into());
}

/// A call that has left the queue and has no outcome yet.
struct OpenCall {
    id: CallId,
    turn: Turn,
    withdrawn: bool,
    /// Once it is planned.
    effects: Vec<Effect>,
}

pub struct Dispatcher {
    planner: Arc<ActionPlanner>,
    waiting: VecDeque<(Turn, Call)>,
    open: Vec<OpenCall>,
    gate_is_asking: bool,
    void: VoidTurns,
    /// Turns that are still being spoken. Their calls wait, whatever the stage that decides thinks.
    unfinished: HashSet<Turn>,
    unverified: Option<Unverified>,
}

pub enum DispatcherMessage {
    Planned(Turn, PlannedCall),
    ScreenRead,
}

impl Dispatcher {
    fn advance(&mut self, cx: &mut Context<Self>) {
        // While the gate waits, a model may still look at the screen, and a newer request ends the question.
        let only_reads = |call: &Call| {
            self.planner
                .catalog
                .get(&call.tool)
                .is_none_or(|tool| tool.risk == Risk::Read)
        };
        let next = match self.open.len() {
            0 => Some(0),
            1 if self.gate_is_asking => self
                .waiting
                .iter()
                .position(|(turn, call)| only_reads(call) || turn.number > self.open[0].turn.number),
            _ => None,
        };
        let next = next.filter(|index| {
            self.waiting
                .get(*index)
                .is_some_and(|(turn, _)| !self.unfinished.contains(turn))
        });
        if let Some((turn, call)) = next.and_then(|index| self.waiting.remove(index)) {
            self.open.push(OpenCall {
                id: call.id,
                turn,
                withdrawn: false,
                effects: Vec::new(),
            });
            let planner = Arc::clone(&self.planner);
            cx.spawn_blocking(move || DispatcherMessage::Planned(turn, planner.plan(turn, call)));
        }
    }

    fn drop_waiting(&mut self, is_dropped: impl Fn(Turn) -> bool, cx: &mut Context<Self>) {
        let (dropped, kept) = self
            .waiting
            .drain(..)
            .partition::<VecDeque<_>, _>(|(turn, _)| is_dropped(*turn));
        self.waiting = kept;
        for (turn, call) in dropped {
            cx.send(
                &REFUSED,
                turn,
                Refused {
                    call,
                    status: Status::Interrupted,
                    why: None,
                },
            );
        }
    }

    fn withdraw(&mut self, is_withdrawn: impl Fn(Turn) -> bool, cx: &mut Context<Self>) {
        self.open
            .iter_mut()
            .for_each(|open| open.withdrawn |= is_withdrawn(open.turn));
        self.drop_waiting(is_withdrawn, cx);
    }
}

impl Stage for Dispatcher {
    type Message = DispatcherMessage;
    const SENDS: &[SignalKind] = &[SignalKind::Resume];
    const HEARS: &[SignalKind] = &[
        SignalKind::Addressed,
        SignalKind::Expecting,
        SignalKind::Settled,
        SignalKind::SpeechEnded,
        SignalKind::SpeechStarted,
        SignalKind::Withdraw,
    ];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(call) = CALL.read(frame).cloned() {
            cx.signal(Signal::Resume(frame.turn));
            if self.void.covers(frame.turn, call.id) {
                cx.send(
                    &REFUSED,
                    frame.turn,
                    Refused {
                        call,
                        status: Status::Interrupted,
                        why: None,
                    },
                );
            } else if self.waiting.len() < WAITING_LIMIT {
                self.waiting.push_back((frame.turn, call));
            } else {
                let why = Some(Refusal::new("dispatcher.too_many", json!({ "limit": WAITING_LIMIT })));
                cx.send(
                    &REFUSED,
                    frame.turn,
                    Refused {
                        call,
                        status: Status::Refused,
                        why,
                    },
                );
            }
        } else if let Some(outcome) = OUTCOME.read(frame)
            && let Some(index) = self.open.iter().position(|open| open.id == outcome.call.id)
        {
            let OpenCall { turn, effects, .. } = self.open.remove(index);
            Unverified::note(&mut self.unverified, turn, effects, outcome);
            if !outcome.status.lets_work_go_on() {
                // The later steps of a request count on the earlier ones.
                self.drop_waiting(|turn| turn == frame.turn, cx);
            }
        }
        self.advance(cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        self.void.note(signal);
        match signal {
            // Whatever follows new speech must not be planned against a reading from before it.
            Signal::SpeechStarted(turn) => {
                self.planner.world.outdate();
                // A source speaks one turn at a time, so nothing is left behind by one that never ended.
                self.unfinished.retain(|earlier| earlier.source != turn.source);
                self.unfinished.insert(*turn);
            }
            Signal::SpeechEnded(turn) => _ = self.unfinished.remove(turn),
            Signal::Addressed(_) => {
                let world = Arc::clone(&self.planner.world);
                world.outdate();
                cx.spawn_blocking(move || {
                    // A failure is reported by the call that needs the reading.
                    let _ = (world.apps(), world.screen());
                    DispatcherMessage::ScreenRead
                });
            }
            // The scheduler's own stop follows a restart, which may have lost an open call for good.
            Signal::Stop(turn) if turn.number == 0 => {
                self.withdraw(|_| true, cx);
                self.open.clear();
                self.gate_is_asking = false;
            }
            Signal::Stop(_) | Signal::NewScene => self.withdraw(|_| true, cx),
            Signal::Withdraw(withdrawn) => self.withdraw(|turn| turn == *withdrawn, cx),
            Signal::Expecting {
                what: Expectation::Consent,
                ..
            } => self.gate_is_asking = true,
            Signal::Settled {
                what: Expectation::Consent,
                ..
            } => self.gate_is_asking = false,
            _ => return Ok(()),
        }
        self.advance(cx);
        Ok(())
    }

    fn message(&mut self, work: DispatcherMessage, cx: &mut Context<Self>) -> Result<()> {
        let DispatcherMessage::Planned(turn, planned) = work else {
            return Ok(());
        };
        let call = planned
            .as_ref()
            .map_or_else(|refused| &refused.0, |proposal| &proposal.call)
            .clone();
        cx.emit(
            turn,
            Event::Proposed {
                tool: call.tool.clone(),
                args: Value::Object(call.args.clone()),
            },
        );
        let open = self.open.iter_mut().find(|open| open.id == call.id && !open.withdrawn);
        let is_wanted = open.is_some();
        let mut planned = planned.map_err(|refused| refused.1);
        // A workflow's own steps each check the window that they expect.
        if let (Some(open), Ok(proposal)) = (open, &planned)
            && !proposal.tool.internal
        {
            open.effects.clone_from(&proposal.effects);
            if let Some(why) = self
                .unverified
                .as_ref()
                .and_then(|earlier| earlier.bars(turn, &open.effects))
            {
                planned = Err(why);
            }
        }
        match planned {
            _ if !is_wanted => cx.send(
                &REFUSED,
                turn,
                Refused {
                    call,
                    status: Status::Interrupted,
                    why: None,
                },
            ),
            Ok(proposal) => cx.send(&PROPOSAL, turn, proposal),
            Err(why) => cx.send(
                &REFUSED,
                turn,
                Refused {
                    call,
                    status: why.status,
                    why: Some(why),
                },
            ),
        }
        Ok(())
    }
}
