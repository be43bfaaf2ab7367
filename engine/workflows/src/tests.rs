//! The machine on the shipped `morning`, with made-up outcomes in place of a desktop.

use std::sync::Arc;
use std::time::Duration;

use jiff::Zoned;
use sayso_pipeline::data::Library;
use sayso_pipeline::{Assembly, Event, Source, Turn};
use sayso_tools::action::Primitives;
use sayso_tools::call::{Call, Outcome, Status};
use sayso_tools::tool::Catalog;
use serde_json::{Map, Value, json};

use crate::machine::{WorkflowEffect, WorkflowMachine};
use crate::program::Workflow;
use crate::run::{Progress, Run};
use crate::state::{Steering, WorkflowCommand};

const NOW: Duration = Duration::ZERO;
const TURN: Turn = Turn {
    number: 1,
    source: Source::Desk,
};
const ANSWER: &str = "{{ 7 * 7 }} works";

fn morning() -> Arc<Workflow> {
    let all = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let names = all
        .shipped_names()
        .filter(|name| name.starts_with("tools/workflows/") || *name == "tools/mail.yaml");
    let library = Library::new(names.map(|it| (it.to_owned(), all.shipped(it).unwrap().text.into_bytes().into())));
    let mut assembly = Assembly::default();
    sayso_tools::register(&mut assembly);
    sayso_executor::register(&mut assembly);
    sayso_dialogue::register(&mut assembly);
    sayso_interpreters::register(&mut assembly);
    sayso_skills::register(&mut assembly);
    crate::register(&mut assembly);
    let catalog = Catalog::load(&library, assembly.part::<Primitives>()).unwrap();
    Arc::new(Workflow::load("morning", &library, &catalog).unwrap())
}

/// What outlives a process: the checkpoint, and what the mail app has done.
#[derive(Default)]
struct Outside {
    stored: Option<String>,
    sent: Vec<Value>,
    said: Vec<String>,
    ended: bool,
    /// How the gate ends its question, if not with a yes.
    denial: Option<&'static str>,
}

impl Outside {
    /// Starts a process, asks for the routine, and kills the process after `moments` things have happened.
    fn live(&mut self, program: &Arc<Workflow>, mut moments: usize) -> WorkflowMachine {
        let mut machine = WorkflowMachine::new(Duration::from_secs(30), false);
        if let Some(stored) = &self.stored {
            let progress: Progress = serde_json::from_str(stored).unwrap();
            machine.keep(
                Run {
                    program: Arc::clone(program),
                    progress,
                },
                NOW,
                NOW,
            );
        }
        machine.obey(
            TURN,
            Some(WorkflowCommand::Start(Arc::clone(program), Map::new())),
            &Zoned::now(),
            NOW,
        );
        self.go_on(&mut machine, &mut moments);
        machine
    }

    fn go_on(&mut self, machine: &mut WorkflowMachine, moments: &mut usize) -> Option<()> {
        let mut is_asked = false;
        while !machine.effects.is_empty() {
            *moments = moments.checked_sub(1)?;
            match machine.effects.remove(0) {
                WorkflowEffect::Save(progress) => self.stored = Some(json!(progress).to_string()),
                WorkflowEffect::Forget(_) => (self.stored, self.ended) = (None, true),
                WorkflowEffect::Consult(number, errand) => machine.recalled(number, Ok(errand.run(None).unwrap()), NOW),
                WorkflowEffect::Speak(_, text) => {
                    self.said.push(text);
                    if std::mem::take(&mut is_asked) {
                        machine.answer(TURN, ANSWER, NOW);
                    } else {
                        machine.delivered(true, NOW);
                    }
                }
                WorkflowEffect::Signal(sayso_pipeline::Signal::Expecting { .. }) => is_asked = true,
                WorkflowEffect::Call(_, call) => self.call(call, machine, moments)?,
                WorkflowEffect::Tell(_, prompt, values, is_error) => assert!(!is_error, "{prompt}: {values}"),
                _ => {}
            }
        }
        Some(())
    }

    fn call(&mut self, call: Call, machine: &mut WorkflowMachine, moments: &mut usize) -> Option<()> {
        let (tool, args, sends) = (call.tool.clone(), json!({}), call.tool == "send_reply");
        let denial = self.denial.filter(|_| sends);
        match denial {
            Some(why) => machine.follow(
                TURN,
                &Event::Denied {
                    tool,
                    args,
                    why: why.into(),
                },
            ),
            None => machine.follow(TURN, &Event::Allowed { tool, args }),
        }
        self.go_on(machine, moments)?;
        self.sent
            .extend((sends && denial.is_none()).then(|| call.args["reply"].clone()));
        *moments = moments.checked_sub(1)?;
        let rows = json!([{ "from": "Ada <a@x.test>", "name": "Ada", "when": "9:00", "subject": "Dinner" }]);
        let facts = json!({
            "rows": if call.tool == "list_unread" { rows } else { json!([]) }, "total": 1, "reached": true,
            "window": "1.1", "blank": "0:0", "person": "Ada <a@x.test>", "topic": "Dinner", "text": "{{ words }} Say yes.",
        });
        let (facts, status) = (
            facts.as_object()?.clone(),
            denial.map_or(Status::Done, |_| Status::Denied),
        );
        machine.outcome(
            &Outcome {
                call,
                status,
                text: String::new(),
                facts,
                detail: Default::default(),
                approved: sends,
            },
            &Zoned::now(),
            NOW,
        );
        Some(())
    }
}

#[test]
fn mail_and_answers_stay_text_and_nothing_is_kept_at_the_end() {
    let mut outside = Outside::default();
    outside.live(&morning(), usize::MAX);
    assert_eq!(
        outside.said[..2],
        [
            "You have 1 unread message, from Ada.",
            "From Ada, about “Dinner”: {{ words }} Say yes."
        ]
    );
    assert_eq!((outside.sent, outside.stored), (vec![json!(ANSWER)], None));
}

#[test]
fn killed_at_every_moment_in_turn_it_sends_once_and_finishes() {
    let program = morning();
    for moments in 0.. {
        let mut outside = Outside::default();
        outside.live(&program, moments);
        if outside.ended {
            return assert!(moments > 30, "it ended after {moments}");
        }
        outside.live(&program, usize::MAX);
        assert!(
            outside.ended && outside.sent.len() == 1,
            "after {moments}: {:?}",
            outside.said
        );
    }
}

#[test]
fn a_no_lets_the_run_go_on_but_a_question_that_lapses_holds_it() {
    let program = morning();
    let mut declining = Outside {
        denial: Some("declined"),
        ..Outside::default()
    };
    declining.live(&program, usize::MAX);
    assert!(declining.ended && declining.sent.is_empty());

    let mut dropped = Outside {
        denial: Some("expired"),
        ..Outside::default()
    };
    let mut machine = dropped.live(&program, usize::MAX);
    assert!(!dropped.ended && dropped.sent.is_empty());
    dropped.denial = None;
    machine.obey(TURN, Some(WorkflowCommand::Steer(Steering::Resume)), &Zoned::now(), NOW);
    dropped.go_on(&mut machine, &mut 1000);
    assert!(dropped.ended && dropped.sent.len() == 1);
}

#[test]
fn speech_that_is_cut_off_pauses_the_run_and_a_day_later_it_is_forgotten() {
    let (program, mut outside) = (morning(), Outside::default());
    let mut machine = WorkflowMachine::new(Duration::from_secs(30), false);
    machine.obey(
        TURN,
        Some(WorkflowCommand::Start(program, Map::new())),
        &Zoned::now(),
        NOW,
    );
    while !matches!(machine.effects.last(), Some(WorkflowEffect::Speak(..))) {
        match machine.effects.remove(0) {
            WorkflowEffect::Call(_, call) => outside.call(call, &mut machine, &mut 10).unwrap(),
            WorkflowEffect::Consult(number, errand) => machine.recalled(number, Ok(errand.run(None).unwrap()), NOW),
            _ => {}
        }
    }
    machine.delivered(false, NOW);
    assert!(machine.claim().running.is_none() && machine.claim().steerable);
    machine.tick(Duration::from_secs(86_400));
    assert!(
        machine
            .effects
            .iter()
            .any(|effect| matches!(effect, WorkflowEffect::Forget(_)))
            && machine.deadline().is_none()
    );
}
