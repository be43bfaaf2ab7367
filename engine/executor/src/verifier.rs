//! Reads the app again after input, and reports only what it found. Nothing is ever sent twice.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_desktop::Window;
use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::{Say, Tone};
use sayso_pipeline::{
    Blueprint, Context, Event, Frame, Input, Output, Port, Services, Signal, SignalKind, Stage, Turn, Verdict,
};
use sayso_tools::action::{Effect, Finding, add_facts};
use sayso_tools::call::{Narration, Outcome, Refused, Status};
use sayso_tools::journal::{Journal, JournalEntry};
use sayso_tools::tool::ExpectedReading;
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::actuator::Performed;

const PERFORMED: Input<Performed> = Input::new("performed");
const REFUSED: Input<Refused> = Input::new("refused");
const OUTCOME: Output<Outcome> = Output::new("outcome");
const SAY: Output<Say> = Output::new("say");

/// How long an app has to show what a tool's `verify` expects.
const EXPECTED_WITHIN: Duration = Duration::from_secs(3);

/// Reads back what an action did, and says so.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VerifierSettings {
    /// Mark a verified action with a tone instead of words. Answers and failures are still spoken.
    brief: bool,
}

impl Blueprint for VerifierSettings {
    const KIND: &'static str = "verifier";
    type Stage = Verifier;

    fn ports(&self) -> Vec<Port> {
        vec![
            PERFORMED.port(),
            REFUSED.port(),
            OUTCOME.port(),
            SAY.port().must_be_read(),
        ]
    }

    fn build(&self, services: &Arc<Services>) -> Result<Verifier> {
        Ok(Verifier {
            world: World::shared(services)?,
            prompts: Arc::clone(&services.prompts),
            journal: Journal::shared(services),
            brief: self.brief,
        })
    }
}

pub struct Verifier {
    world: Arc<World>,
    prompts: Arc<Prompts>,
    journal: Arc<Journal>,
    brief: bool,
}

fn read_back(performed: &Performed, world: &World) -> Finding {
    let proposal = &performed.proposal;
    let finding = proposal.action.verify(world);
    let Some(expected @ (ExpectedReading::TitleHas(text) | ExpectedReading::ScreenHas(text))) = &proposal.tool.verify
    else {
        return finding;
    };
    let Ok(wanted) = text.render(&proposal.facts.clone().into()) else {
        return Finding {
            verdict: Verdict::Unknown,
            ..finding
        };
    };
    let has = |text: &str| text.to_lowercase().contains(&wanted.to_lowercase());
    let shows = || match expected {
        ExpectedReading::TitleHas(_) => has(&world.sight().front_window().ok()??.title).then_some(()),
        ExpectedReading::ScreenHas(_) => {
            let screen = world.fresh_screen().ok()?;
            let mut showing = screen.controls.iter().filter(|control| control.showing);
            showing
                .any(|control| has(&control.name) || control.value.as_deref().is_some_and(has))
                .then_some(())
        }
    };
    Finding {
        verdict: watch(EXPECTED_WITHIN, shows).map_or(Verdict::Failed, |()| Verdict::Done),
        ..finding
    }
}

impl Verifier {
    fn refused(&self, turn: Turn, refused: Refused, approved: bool, cx: &mut Context<Self>) {
        let Refused { call, status, why } = refused;
        let text = why.as_ref().map(|why| why.sentence(&self.prompts)).unwrap_or_default();
        let detail = why.as_ref().map(|why| why.detail.clone()).unwrap_or_default();
        let mut facts = Map::new();
        why.into_iter().for_each(|why| add_facts(&mut facts, why.values));
        match status {
            Status::Tie => cx.emit(
                turn,
                Event::Asked {
                    tool: call.tool.clone(),
                    text: text.clone(),
                },
            ),
            // The `error` event is spoken like any other, so it needs no reply of its own.
            Status::Refused => cx.fail(turn, text.clone()),
            _ => {}
        }
        if status != Status::Refused && !text.is_empty() {
            let (reply, tone) = (cx.new_reply(), (status == Status::Denied).then_some(Tone::Refused));
            cx.send(
                &SAY,
                turn,
                Say {
                    reply,
                    text: text.clone(),
                    tone,
                },
            );
        }
        cx.send(
            &OUTCOME,
            turn,
            Outcome {
                call,
                status,
                text,
                facts,
                detail,
                approved,
            },
        );
    }

    fn sentence(&self, performed: &Performed, verdict: Verdict, facts: &Map<String, Value>) -> String {
        let say = &performed.proposal.tool.say;
        let (own, general) = match (&performed.result, verdict) {
            (_, Verdict::Done) => (&say.done, "verifier.done"),
            (Err(why), _) => {
                return self
                    .prompts
                    .render("verifier.cut_short", json!({ "why": why.sentence(&self.prompts) }));
            }
            (_, Verdict::Failed) => (&say.failed, "verifier.failed"),
            (_, Verdict::Unknown) => (&say.unknown, "verifier.unknown"),
        };
        let rendered = own.as_ref().map(|template| template.render(&facts.clone().into()));
        let rendered = rendered.and_then(|text| text.inspect_err(|error| log::error!("{error}")).ok());
        rendered.map_or_else(
            || self.prompts.render(general, json!({})),
            |text| text.trim().to_owned(),
        )
    }
}

impl Stage for Verifier {
    type Message = (Turn, Arc<Performed>, Finding, Option<Window>);
    const HEARS: &[SignalKind] = &[SignalKind::Adjust];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let turn = frame.turn;
        if let Some(refused) = REFUSED.read(frame) {
            self.refused(turn, refused.clone(), false, cx);
        } else if let Some(performed) = PERFORMED.share(frame) {
            if let (Err(why), false) = (&performed.result, performed.acted) {
                let refused = Refused {
                    call: performed.proposal.call.clone(),
                    status: why.status,
                    why: Some(why.clone()),
                };
                self.refused(turn, refused, performed.approved, cx);
            } else {
                let world = Arc::clone(&self.world);
                cx.spawn_blocking(move || {
                    let finding = read_back(&performed, &world);
                    let left = performed
                        .acted
                        .then(|| world.sight().front_window().ok().flatten())
                        .flatten();
                    (turn, performed, finding, left)
                });
            }
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        if let Signal::Adjust {
            name,
            value: Value::Bool(brief),
            ..
        } = signal
            && name == "brief"
        {
            self.brief = *brief;
        }
        Ok(())
    }

    fn message(&mut self, (turn, performed, finding, left): Self::Message, cx: &mut Context<Self>) -> Result<()> {
        let (call, mut facts) = (performed.proposal.call.clone(), performed.proposal.facts.clone());
        add_facts(&mut facts, finding.facts);
        let text = self.sentence(&performed, finding.verdict, &facts);
        let status = match (&performed.result, finding.verdict) {
            (_, Verdict::Done) => Status::Done,
            (Err(why), _) if why.status == Status::Interrupted => Status::Interrupted,
            (_, Verdict::Failed) => Status::Failed,
            (_, Verdict::Unknown) => Status::Unknown,
        };
        cx.emit(
            turn,
            Event::Verified {
                tool: call.tool.clone(),
                outcome: finding.verdict,
            },
        );
        let proposal = &performed.proposal;
        let has_undo = finding.undo.is_some();
        if has_undo || (performed.acted && status != Status::Failed && proposal.action.is_a_deed()) {
            let (call, tool, facts, text) = (call.clone(), Arc::clone(&proposal.tool), facts.clone(), text.clone());
            self.journal.add(JournalEntry {
                call,
                tool,
                facts,
                text,
                left,
                undo: finding.undo,
            });
        }
        let is_an_answer = proposal
            .effects
            .iter()
            .all(|effect| matches!(effect, Effect::Read | Effect::Shell { .. } | Effect::File { .. }));
        let reply = cx.new_reply();
        match status {
            Status::Done | Status::Unknown if call.narration == Narration::OnlyFailures => {}
            Status::Done if text.is_empty() || (self.brief && !is_an_answer) => {
                cx.send(
                    &SAY,
                    turn,
                    Say {
                        reply,
                        text: String::new(),
                        tone: Some(Tone::Done),
                    },
                );
            }
            _ => cx.send(
                &SAY,
                turn,
                Say {
                    reply,
                    text: text.clone(),
                    tone: None,
                },
            ),
        }
        cx.send(
            &OUTCOME,
            turn,
            Outcome {
                call,
                status,
                text,
                facts,
                detail: finding.detail,
                approved: performed.approved,
            },
        );
        Ok(())
    }
}
