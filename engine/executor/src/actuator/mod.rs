//! Spends permits. New speech suspends input, and "stop" revokes it.

mod brake;
mod guard;

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use sayso_desktop::{Desktop, Error};
use sayso_pipeline::{
    Blueprint, Context, Event, Frame, Hold, Input, Output, Payload, Port, Services, Signal, SignalKind, Stage, Turn,
};
use sayso_tools::action::{InputHandle, Refusal};
use sayso_tools::call::{Proposal, Status, VoidTurns};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::InputHalf;
use crate::gate::Permit;
use brake::{Brake, BrakeState, PermitGuard};

const PERMIT: Input<Permit> = Input::new("permit");
const PERFORMED: Output<Performed> = Output::new("performed");

/// How long after an addressed turn has ended its meaning may stay open. Suspended work is then dropped, not resumed.
const UNDERSTANDING_LIMIT: Duration = Duration::from_secs(15);

/// An action that has had its one try.
pub struct Performed {
    pub proposal: Arc<Proposal>,
    pub approved: bool,
    /// Some input may have been sent.
    pub acted: bool,
    pub result: Result<(), Refusal>,
}

impl Payload for Performed {
    const KIND: &'static str = "performed action";
}

/// Sends input to the desktop, on the gate's permit alone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ActuatorSettings {}

impl Blueprint for ActuatorSettings {
    const KIND: &'static str = "actuator";
    type Stage = Actuator;

    fn ports(&self) -> Vec<Port> {
        vec![PERMIT.port(), PERFORMED.port().must_be_read()]
    }

    fn build(&self, services: &Arc<Services>) -> Result<Actuator> {
        Ok(Actuator {
            desktop: services.get::<InputHalf>()?.0,
            world: World::shared(services)?,
            speaking: HashMap::new(),
            waiting: VecDeque::new(),
            running: None,
            void: VoidTurns::default(),
        })
    }
}

struct Actuation {
    turn: Turn,
    proposal: Arc<Proposal>,
    approved: bool,
}

struct Running {
    turn: Turn,
    brake: Arc<Brake>,
    /// Real, not still: simulated time must move for the speech that suspends the action ever to end.
    _hold: Hold,
}

impl Drop for Running {
    /// Input must not outlive the stage that could halt it.
    fn drop(&mut self) {
        self.brake.set(BrakeState::Revoked);
    }
}

pub struct Actuator {
    desktop: Arc<dyn Desktop>,
    world: Arc<World>,
    /// The turns that suspend input, each with when it ended.
    speaking: HashMap<Turn, Option<Duration>>,
    waiting: VecDeque<Actuation>,
    running: Option<Running>,
    void: VoidTurns,
}

pub enum ActuationProgress {
    FirstInput(Turn, String),
    Finished(Turn, Performed),
}

impl Actuator {
    /// Only speech that came after the request holds its action back.
    fn is_suspended(&self, turn: Turn) -> bool {
        self.speaking.keys().any(|speech| speech.number > turn.number)
    }

    fn advance(&mut self, cx: &mut Context<Self>) {
        cx.wake_at(
            self.speaking
                .values()
                .flatten()
                .min()
                .map(|ended| *ended + UNDERSTANDING_LIMIT),
        );
        if let Some(running) = &self.running {
            running.brake.set(if self.is_suspended(running.turn) {
                BrakeState::Suspended
            } else {
                BrakeState::Off
            });
        } else if self.waiting.front().is_some_and(|job| !self.is_suspended(job.turn))
            && let Some(job) = self.waiting.pop_front()
        {
            self.begin(job, cx);
        }
    }

    fn begin(
        &mut self,
        Actuation {
            turn,
            proposal,
            approved,
        }: Actuation,
        cx: &mut Context<Self>,
    ) {
        let (desktop, world, mailbox) = (Arc::clone(&self.desktop), Arc::clone(&self.world), cx.mailbox());
        let brake = Arc::new(Brake::new());
        self.running = Some(Running {
            turn,
            brake: Arc::clone(&brake),
            _hold: cx.hold_in_real_time(),
        });
        cx.signal(Signal::Acting(true));
        let work = move || {
            let on_first_input =
                &|| _ = mailbox.send_blocking(ActuationProgress::FirstInput(turn, proposal.call.tool.clone()));
            let may_resume = &|has_acted| match has_acted {
                true => guard::may_resume(&proposal, &world),
                false => guard::check(&proposal, approved, &world).is_ok(),
            };
            let guard = PermitGuard {
                brake: &brake,
                on_first_input,
                may_resume,
                acted: OnceLock::new(),
            };
            let hands = InputHandle {
                desktop: &*desktop,
                world: &world,
                approved,
                guard: &guard,
            };
            let result = guard::check(&proposal, approved, &world).and_then(|()| proposal.action.perform(&hands));
            let acted = guard.acted.get().is_some();
            if acted {
                world.outdate();
            }
            mailbox.send_blocking(ActuationProgress::Finished(
                turn,
                Performed {
                    proposal,
                    approved,
                    acted,
                    result,
                },
            ));
        };
        cx.spawn_service(async {
            if let Err(Ok(panic)) = tokio::task::spawn_blocking(work)
                .await
                .map_err(|error| error.try_into_panic())
            {
                std::panic::resume_unwind(panic);
            }
        });
    }

    fn revoke(&mut self, is_revoked: impl Fn(Turn) -> bool, why: &Refusal, cx: &mut Context<Self>) {
        self.running
            .iter()
            .filter(|running| is_revoked(running.turn))
            .for_each(|it| it.brake.set(BrakeState::Revoked));
        let (revoked, kept) = self
            .waiting
            .drain(..)
            .partition::<VecDeque<_>, _>(|job| is_revoked(job.turn));
        self.waiting = kept;
        for Actuation {
            turn,
            proposal,
            approved,
        } in revoked
        {
            cx.send(
                &PERFORMED,
                turn,
                Performed {
                    proposal,
                    approved,
                    acted: false,
                    result: Err(why.clone()),
                },
            );
        }
    }
}

impl Stage for Actuator {
    type Message = ActuationProgress;
    const SENDS: &[SignalKind] = &[SignalKind::Acting];
    const HEARS: &[SignalKind] = &[
        SignalKind::Addressed,
        SignalKind::Dismissed,
        SignalKind::Resume,
        SignalKind::SpeechEnded,
        SignalKind::SpeechStarted,
        SignalKind::Withdraw,
    ];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(permit) = PERMIT.read(frame)
            && let Some(proposal) = permit.spend()
        {
            let (turn, approved) = (frame.turn, permit.is_approved());
            if self.void.covers(turn, proposal.call.id) {
                let result = Err(Error::Halted.into());
                cx.send(
                    &PERFORMED,
                    turn,
                    Performed {
                        proposal,
                        approved,
                        acted: false,
                        result,
                    },
                );
            } else {
                self.waiting.push_back(Actuation {
                    turn,
                    proposal,
                    approved,
                });
            }
            self.advance(cx);
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        self.void.note(signal);
        match signal {
            Signal::SpeechStarted(turn) | Signal::Addressed(turn) => _ = self.speaking.entry(*turn).or_default(),
            Signal::SpeechEnded(turn) => _ = self.speaking.entry(*turn).and_modify(|ended| *ended = Some(cx.now())),
            Signal::Dismissed(turn) | Signal::Resume(turn) => _ = self.speaking.remove(turn),
            Signal::Withdraw(withdrawn) => self.revoke(|turn| turn == *withdrawn, &Error::Halted.into(), cx),
            Signal::Stop(_) | Signal::NewScene => {
                self.speaking.clear();
                self.revoke(|_| true, &Error::Halted.into(), cx);
            }
            _ => return Ok(()),
        }
        self.advance(cx);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let now = cx.now();
        let overdue = self
            .speaking
            .extract_if(|_, ended| ended.is_some_and(|ended| ended + UNDERSTANDING_LIMIT <= now));
        let latest = overdue.map(|(turn, _)| turn.number).max().unwrap_or_default();
        let why = Refusal {
            status: Status::Interrupted,
            ..Refusal::new("verifier.abandoned", json!({}))
        };
        self.revoke(|turn| turn.number < latest, &why, cx);
        self.advance(cx);
        Ok(())
    }

    fn message(&mut self, progress: ActuationProgress, cx: &mut Context<Self>) -> Result<()> {
        match progress {
            ActuationProgress::FirstInput(turn, tool) => cx.emit(turn, Event::Acted { tool }),
            ActuationProgress::Finished(turn, performed) => {
                cx.send(&PERFORMED, turn, performed);
                cx.signal(Signal::Acting(false));
                self.running = None;
                self.advance(cx);
            }
        }
        Ok(())
    }
}
