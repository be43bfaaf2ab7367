use jiff::Timestamp;
use sayso_memory::{Subject, TurnContext};
use sayso_tools::call::Status;
use sayso_tools::recall::{MemoryNote, Recall};
use serde_json::json;

use crate::scratch::{Scratch, files_under, is_on_disk, outcome};

const WHO: &str = "Xiomára Quixwell <xq77@vyzk.example>";

fn ask(scratch: &Scratch, request: &str, tools: &[&str]) {
    let occasion = TurnContext {
        request: Some(request.into()),
        asked_at: Some(Timestamp::now()),
        is_declined: false,
    };
    for tool in tools {
        let line = json!({ "time": Timestamp::now(), "tool": tool, "args": { "target": request } });
        let log = std::fs::read_to_string(scratch.path().join("audit.jsonl")).unwrap_or_default();
        scratch.file("audit.jsonl", format!("{log}{line}\n"));
        std::thread::sleep(std::time::Duration::from_micros(2));
        scratch
            .mind
            .observe(&outcome(tool, Status::Done, json!({ "app": request })), &occasion);
    }
    scratch.mind.recent(1).unwrap();
}

#[test]
fn forgetting_a_person_leaves_no_byte_of_them_and_keeps_the_rest() {
    let scratch = Scratch::new();
    (0..3).for_each(|_| scratch.send(WHO, "The jwplogic is ready. Cheers"));
    scratch.send("Bo", "Fine. Cheers");
    scratch.mind.note(MemoryNote::Message {
        from: WHO.into(),
        subject: "Kumqzat".into(),
    });
    scratch.mind.note(MemoryNote::CalendarEntry {
        title: "Lunch with xiomara".into(),
        when: "noon".into(),
    });
    scratch.mind.rank(&[WHO.into()]);
    ask(&scratch, "mail xq77@vyzk.example", &["open_url"]);
    ask(&scratch, "open notes", &["open_app"]);
    std::fs::create_dir(scratch.path().join("runs")).unwrap();
    scratch.file(
        "runs/reply.json",
        json!({ "progress": { "variables": { "from": WHO, "text": "Kumqzat" } } }).to_string(),
    );
    scratch.file(
        "runs/jot.json",
        json!({ "progress": { "inputs": { "words": "buy blorvs" } } }).to_string(),
    );
    scratch.file(
        "console-history.json",
        json!({ "turns": [{ "text": "The jwplogic is ready" }] }).to_string(),
    );
    let traces = ["quixwell", "xiom", "vyzk", "jwplogic", "kumqzat"];
    assert!(traces.iter().all(|trace| is_on_disk(scratch.path(), trace)));

    // From another process, which has to ask the holder.
    let (other, subject) = (Scratch::at(scratch.path()), Subject::About("Xiomara".into()));
    let (survey, before) = (other.memory.survey(&subject).unwrap(), files_under(scratch.path()));
    assert_eq!(
        (survey.observations, survey.audit_lines, &survey.people[..]),
        (4, 1, &["Xiomára Quixwell".to_owned()][..])
    );
    assert_eq!(other.memory.forget(&subject).unwrap().traits, survey.traits);

    // Tables are compressed, so a search of the bytes alone could miss something.
    assert!(
        before
            .iter()
            .filter(|path| path.to_string_lossy().contains("graph-"))
            .all(|path| !path.exists())
    );
    let export = scratch.export().to_lowercase();
    for trace in traces {
        assert!(!is_on_disk(scratch.path(), trace) && !export.contains(trace), "{trace}");
    }
    assert_eq!(
        scratch.select("SELECT ?n { ?t s:name 'replies end with Cheers' ; s:support ?n }"),
        ["1"]
    );
    assert_eq!(
        scratch.select("SELECT ?tool { ?o s:tool ?tool } ORDER BY ?tool"),
        ["open_app", "send"]
    );
    assert!(is_on_disk(scratch.path(), "\"open notes\"") && other.memory.survey(&subject).unwrap().is_empty());
    assert!(is_on_disk(scratch.path(), "blorvs"));
    other.memory.forget(&Subject::Everything).unwrap();
    assert!(!is_on_disk(scratch.path(), "blorvs"));
}

#[test]
fn forgetting_that_takes_the_whole_last_request_and_no_earlier_one() {
    let scratch = Scratch::new();
    assert_eq!(scratch.memory.latest_request(), Ok(None));
    ask(&scratch, "open notes", &["open_app"]);
    let before = scratch.export();
    ask(&scratch, "open zebrawood", &["open_app", "press_control"]);
    let gone = scratch
        .memory
        .forget(&scratch.memory.latest_request().unwrap().unwrap())
        .unwrap();
    assert_eq!((gone.observations, gone.audit_lines), (2, 2));
    assert_eq!(scratch.export(), before);
    assert!(!is_on_disk(scratch.path(), "zebrawood"));
    assert!(
        scratch
            .mind
            .explain(None)
            .unwrap()
            .text
            .contains("you said: open notes.")
    );
}

#[test]
fn demo_data_goes_without_touching_the_persons_own() {
    let scratch = Scratch::new();
    scratch.send("Priya Raman", "Fine. Thanks");
    scratch.mind.recent(1).unwrap();
    let before = scratch.export();
    scratch.memory.seed(80).unwrap();
    assert_eq!(scratch.memory.forget(&Subject::Seeded).unwrap().observations, 80);
    assert_eq!(scratch.export(), before);
    assert!(scratch.memory.forget(&Subject::About(" * ".into())).is_err());
    scratch.memory.forget(&Subject::Everything).unwrap();
    assert_eq!(scratch.export(), "");
}

#[test]
fn a_large_store_is_counted_and_then_wholly_forgotten() {
    let scratch = Scratch::new();
    scratch.memory.seed(2500).unwrap();
    let (by_type, one_by_one) = [Subject::Everything, Subject::Seeded]
        .map(|it| scratch.memory.survey(&it).unwrap())
        .into();
    assert_eq!(
        (by_type.observations, by_type.traits, by_type.others),
        (2500, one_by_one.traits, one_by_one.others)
    );
    assert_eq!(scratch.memory.forget(&Subject::Everything).unwrap().observations, 2500);
    assert!(scratch.memory.survey(&Subject::Everything).unwrap().is_empty());
    assert!(!is_on_disk(scratch.path(), "Priya Raman"));
}
