use std::sync::Arc;

use jiff::Timestamp;
use sayso_memory::TurnContext;
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::{Event, Rig, Source};
use sayso_tools::call::Status;
use sayso_tools::recall::{self, MemoryNote, Recall};
use serde_json::json;

use crate::scratch::{Scratch, files_under, is_on_disk, outcome};

async fn rig(scratch: &Scratch) -> Rig {
    let graph = compile_fragment(
        "stages: { memory: { memory: {} } }",
        &scratch.assembly.stages,
        &scratch.services,
    );
    assert!(recall::memory(&scratch.services).is_some());
    Rig::start(graph.unwrap(), Arc::clone(&scratch.services)).await.unwrap()
}

/// Returns the text of each error.
async fn run(scratch: &Scratch, statuses: &[Status]) -> Vec<String> {
    let mut rig = rig(scratch).await;
    for status in statuses {
        let turn = rig.new_turn(Source::Keyboard);
        rig.send(
            "memory.outcome",
            turn,
            outcome("open_app", *status, json!({ "app": "Notes" })),
        );
        rig.settle().await;
    }
    let errors = rig.stop().1.into_iter();
    errors
        .filter_map(|record| {
            if let Event::Error { text } = record.event {
                Some(text)
            } else {
                None
            }
        })
        .collect()
}

#[tokio::test]
async fn what_was_verified_or_denied_is_on_disk_when_the_run_ends() {
    use Status::*;
    let scratch = Scratch::new();
    assert_eq!(
        run(&scratch, &[Done, Tie, Failed, Refused, Unknown, Rehearsed, Denied]).await,
        [""; 0]
    );
    let stored =
        Scratch::at(scratch.path()).select("SELECT ?outcome { ?o s:outcome ?outcome ; s:at ?at } ORDER BY ?at");
    assert_eq!(stored, ["done", "failed", "unknown", "denied"]);
}

#[tokio::test]
async fn a_dry_run_writes_no_file() {
    let scratch = Scratch::with(|session| session.dry_run = true);
    scratch.mind.rank(&["Ann".to_owned()]);
    assert_eq!(run(&scratch, &[Status::Denied, Status::Done]).await, [""; 0]);
    assert!(scratch.memory.seed(1).is_err() && files_under(scratch.path()).is_empty());
}

#[tokio::test]
async fn a_store_that_cannot_be_opened_is_reported_once_and_ranking_and_drafting_go_on() {
    let scratch = Scratch::new();
    scratch.file("memory", "in the way");
    let errors = run(&scratch, &[Status::Done; 3]).await;
    assert!(
        errors.len() == 1 && errors[0].starts_with("I can't use my memory"),
        "{errors:?}"
    );
    assert_eq!(scratch.mind.rank(&["Ann".to_owned(), "Bo".to_owned()]), [0, 1]);
    assert_eq!(scratch.mind.draft("Ann", "", "yes").text, "yes");

    std::fs::remove_file(scratch.path().join("memory")).unwrap();
    assert_eq!(
        scratch.mind.recent(9).unwrap().len(),
        3,
        "what waited is written once the store opens"
    );
}

#[test]
fn secrets_and_text_to_be_typed_are_not_kept() {
    let scratch = Scratch::new();
    for (said, facts) in [
        ("Open Notes and type xq7wombat", json!({})),
        ("log in with xq7wombat", json!({})),
        ("press xq7wombat", json!({ "secret": true, "reply": "xq7wombat" })),
        (
            "send it",
            json!({ "reply": "my password is xq7wombat", "topic": "token=xq7wombat", "person": "[hidden]" }),
        ),
        (
            "read it",
            json!({ "text": "xq7wombat", "title": "xq7wombat", "command": "echo xq7wombat" }),
        ),
    ] {
        let occasion = TurnContext {
            request: Some(said.to_owned()),
            ..TurnContext::default()
        };
        scratch.mind.observe(&outcome("any", Status::Done, facts), &occasion);
    }
    assert_eq!(
        scratch.select("SELECT ?r { ?o s:request ?r } ORDER BY ?r"),
        ["Open Notes and type …", "read it", "send it"]
    );
    assert!(is_on_disk(scratch.path(), "read it"));
    assert!(!is_on_disk(scratch.path(), "wombat") && !is_on_disk(scratch.path(), "[hidden]"));
}

#[test]
fn a_thing_noted_twice_is_kept_once() {
    let (scratch, started) = (Scratch::new(), Timestamp::now());
    for (round, value) in ["paused", "stopped", "done"].into_iter().enumerate() {
        scratch.mind.note(MemoryNote::Message {
            from: "Ann <a@example.com>".into(),
            subject: "Hi".into(),
        });
        scratch.mind.note(MemoryNote::Person {
            person: "A. <A@example.com>".into(),
        });
        scratch.mind.note(MemoryNote::CalendarEntry {
            title: "Standup".into(),
            when: "9:30".into(),
        });
        scratch.mind.note(MemoryNote::Preference {
            name: "speed".into(),
            value: value.into(),
        });
        scratch.mind.note(MemoryNote::WorkflowRun {
            workflow: "morning".into(),
            started,
            outcome: value.into(),
        });
        scratch.mind.recent(round).unwrap();
    }
    let nodes =
        scratch.select("SELECT ?name ?v { ?x s:name ?name OPTIONAL { ?x s:value|s:outcome ?v } } ORDER BY ?name");
    assert_eq!(nodes, ["Ann,", "Hi,", "Standup,", "morning,done", "speed,done"]);
}
