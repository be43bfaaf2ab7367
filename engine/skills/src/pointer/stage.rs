//! The `marks` stage: numbers the candidates of a tie, listens while marks are up, and takes them down.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_interpreters::templates::Decider;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{
    Blueprint, Context, ContextGrammar, Event, Expectation, Frame, Input, Port, Record, Services, Signal, SignalKind,
    Stage, Turn,
};
use sayso_tools::action::{Choice, PrimitiveKind};
use sayso_tools::call::Outcome;
use sayso_tools::conditions::Condition;
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;

use super::marks::{Marks, Numbers, is_unmoved};
use super::state::{MarkPhase, MarkState};

const OUTCOME: Input<Outcome> = Input::new("outcome");

const LOOKS_EVERY: Duration = Duration::from_secs(1);
/// How many numbered controls are looked at, to tell whether the window has scrolled or changed.
const WITNESSES: usize = 5;

/// Looks after the numbers and the grid.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MarksSettings {
    /// Seconds after each step for which the next needs no wake phrase.
    #[schemars(range(min = 0, max = 3600))]
    listen_for: u32,
    /// Seconds after which unused marks are taken down.
    #[schemars(range(min = 1, max = 3600))]
    stay_for: u32,
}

impl Default for MarksSettings {
    fn default() -> Self {
        Self {
            listen_for: 30,
            stay_for: 120,
        }
    }
}

impl Blueprint for MarksSettings {
    const KIND: &'static str = "marks";
    type Stage = MarksStage;

    fn ports(&self) -> Vec<Port> {
        vec![OUTCOME.port()]
    }

    fn build(&self, services: &Arc<Services>) -> Result<MarksStage> {
        Ok(MarksStage {
            grammar: Arc::new(MarkGrammar(Decider::new(services)?)),
            board: MarkState::shared(services),
            world: World::shared(services)?,
            listen_for: Duration::from_secs(self.listen_for.into()),
            stay_for: Duration::from_secs(self.stay_for.into()),
            used: Duration::ZERO,
            listening: None,
            tie: None,
            is_looking: false,
        })
    }
}

/// A mark, a click on one, or an order about the marks themselves.
struct MarkGrammar(Decider);

impl fmt::Debug for MarkGrammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("marks")
    }
}

impl ContextGrammar for MarkGrammar {
    fn accepts(&self, request: &Request) -> bool {
        self.0.is_only(request, |step| {
            step.tool.only_while.is_some() || step.tool.kind == PrimitiveKind::ManagesMarks
        })
    }
}

pub struct MarksStage {
    grammar: Arc<dyn ContextGrammar>,
    board: Arc<MarkState>,
    world: Arc<World>,
    listen_for: Duration,
    stay_for: Duration,
    /// When the last call ended.
    used: Duration,
    listening: Option<Turn>,
    /// The turn whose question the numbers belong to.
    tie: Option<Turn>,
    is_looking: bool,
}

pub enum Looked {
    TieNumbered(Turn),
    /// With the marks, if what they mark has moved.
    AtMarks(Option<Arc<Marks>>),
}

fn number_tie(choices: &[Choice], board: &MarkState, world: &World) -> Option<bool> {
    let numbers = Numbers::of_tie(&world.screen().ok()?, choices)?;
    Some(board.put_up(Arc::new(Marks::Numbers(numbers)), world.sight().screen_bounds().ok()?))
}

/// A quick look, for taking marks down. A click looks at its own control in any case.
fn have_moved(marks: &Marks, world: &World) -> bool {
    let is_elsewhere = world
        .sight()
        .front_window()
        .is_ok_and(|front| !marks.belong_to(front.as_ref()));
    let Marks::Numbers(Numbers { controls, .. }) = marks else {
        return is_elsewhere;
    };
    let witnesses = controls.iter().rev().step_by(controls.len().div_ceil(WITNESSES).max(1));
    let moved = witnesses.filter(|was| !world.sight().control(was.id).is_ok_and(|now| is_unmoved(was, &now)));
    // One control may be a clock or an animation.
    is_elsewhere || moved.count() > 1
}

impl MarksStage {
    fn stop_listening(&mut self, cx: &mut Context<Self>) {
        if let Some(turn) = self.listening.take() {
            cx.signal(Signal::Settled {
                turn,
                what: Expectation::Mark,
            });
        }
    }

    fn clear(&mut self, cx: &mut Context<Self>) {
        self.board.clear();
        self.tie = None;
        self.stop_listening(cx);
    }

    fn schedule(&self, cx: &mut Context<Self>) {
        cx.wake_at(match self.board.phase() {
            MarkPhase::Up | MarkPhase::Stale => Some(cx.now() + LOOKS_EVERY),
            MarkPhase::Used | MarkPhase::Down => self.board.marks().map(|_| self.used + self.stay_for),
        });
    }
}

impl Stage for MarksStage {
    type Message = Looked;
    const SENDS: &[SignalKind] = &[SignalKind::Expecting, SignalKind::Settled];
    const HEARS: &[SignalKind] = &[SignalKind::Addressed, SignalKind::Expecting, SignalKind::Settled];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let Some((turn, outcome)) = Some(frame.turn).zip(OUTCOME.read(frame)) else {
            return Ok(());
        };
        self.used = cx.now();
        if let Some(choices) = outcome.detail.ambiguity().map(|ambiguity| ambiguity.choices.clone()) {
            self.clear(cx);
            self.tie = Some(turn);
            let (board, world) = (Arc::clone(&self.board), Arc::clone(&self.world));
            cx.spawn_blocking(move || {
                number_tie(&choices, &board, &world);
                Looked::TieNumbered(turn)
            });
        } else if self.board.holds(Condition::Marks) && self.board.phase() == MarkPhase::Up {
            self.tie = None;
            if !self.listen_for.is_zero() && self.listening.replace(turn).is_none() {
                cx.signal(Signal::Expecting {
                    turn,
                    what: Expectation::Mark,
                    grammar: Some(Arc::clone(&self.grammar)),
                });
            }
        }
        self.schedule(cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Addressed(turn) => {
                self.board.note_request(*turn);
                if self.board.phase() == MarkPhase::Used {
                    self.board.take_down(MarkPhase::Down);
                }
            }
            Signal::Settled {
                turn,
                what: Expectation::Answer,
            } if self.tie == Some(*turn) => self.clear(cx),
            Signal::Stop(_)
            | Signal::NewScene
            | Signal::Expecting {
                what: Expectation::Dictation,
                ..
            } => {
                self.clear(cx);
            }
            _ => {}
        }
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        match record.event {
            Event::Proposed { .. } => {
                self.used = cx.now();
                self.stop_listening(cx);
            }
            Event::Acted { .. } if self.board.phase() != MarkPhase::Used => self.clear(cx),
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let unused_for = cx.now().saturating_sub(self.used);
        if unused_for >= self.stay_for {
            self.clear(cx);
        } else if unused_for >= self.listen_for {
            self.stop_listening(cx);
        }
        if let Some(marks) = self
            .board
            .marks()
            .filter(|_| self.board.phase() == MarkPhase::Up && !self.is_looking)
        {
            self.is_looking = true;
            let world = Arc::clone(&self.world);
            cx.spawn_blocking(move || Looked::AtMarks(have_moved(&marks, &world).then_some(marks)));
        }
        self.schedule(cx);
        Ok(())
    }

    fn message(&mut self, looked: Looked, cx: &mut Context<Self>) -> Result<()> {
        match looked {
            // The question was settled while they were being drawn.
            Looked::TieNumbered(turn) if self.tie != Some(turn) && !self.board.holds(Condition::Marks) => {
                self.board.clear();
            }
            Looked::TieNumbered(_) => {}
            Looked::AtMarks(moved) => {
                self.is_looking = false;
                let are_still_up = |moved: Arc<Marks>| self.board.marks().is_some_and(|it| Arc::ptr_eq(&it, &moved));
                if self.board.phase() == MarkPhase::Up && moved.is_some_and(are_still_up) {
                    self.board.take_down(MarkPhase::Stale);
                }
            }
        }
        self.schedule(cx);
        Ok(())
    }
}
