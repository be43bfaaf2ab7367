use std::sync::{Arc, Mutex};

use sayso_memory::{ProposedTrait, TurnContext};
use sayso_tools::call::Status;
use sayso_tools::recall::{Recall, Writer};
use serde_json::{Value, json};

use crate::scratch::{Scratch, outcome, reply_to};

const ANN: &str = "Ann Lee <ann@example.com>";

fn confidence(scratch: &Scratch, name: &str) -> Option<f64> {
    let rows = scratch.select(&format!("SELECT ?c {{ ?trait s:name '{name}' ; s:confidence ?c }}"));
    rows.first().map(|row| row.parse().unwrap())
}

fn learn_cheers(scratch: &Scratch) {
    for reply in [
        "Hi Ann, fine by me. Cheers",
        "hi that works cheers",
        "Hi, will do.\nCheers,\nSam",
    ] {
        scratch.send(ANN, reply);
    }
}

#[test]
fn a_draft_follows_a_habit_cites_its_evidence_and_gives_it_up_when_contradicted() {
    let scratch = Scratch::new();
    let plain = scratch.mind.draft(ANN, "Dinner", "seven works");
    assert_eq!((plain.text.as_str(), plain.guesses), ("seven works", 0));
    assert_eq!(
        scratch.mind.explain(None).unwrap().text,
        "I wrote the reply as you dictated it, and guessed nothing."
    );

    learn_cheers(&scratch);
    let mut evidence = scratch.select("SELECT ?o { ?o s:signOff 'Cheers' } ORDER BY ?o");
    scratch.mind.observe(
        &outcome("open_app", Status::Done, json!({ "person": ANN })),
        &TurnContext::default(),
    );
    let draft = scratch.mind.draft("Ann Lee", "Dinner", "seven works");
    assert_eq!((draft.text.as_str(), draft.guesses), ("Hi Ann, seven works. Cheers", 2));
    assert_eq!(
        scratch.mind.draft(ANN, "", "Hello, no. Thanks").text,
        "Hello, no. Thanks"
    );

    scratch.send(ANN, &scratch.mind.draft(ANN, "Dinner", "seven works").text);
    let mut why = scratch.mind.explain(None).unwrap();
    assert!(
        why.text
            .contains("replies to Ann Lee end with Cheers. Lately I saw that 3 times, with Ann Lee"),
        "{}",
        why.text
    );
    why.observations.sort();
    why.observations.dedup();
    evidence.sort();
    assert_eq!(why.observations, evidence);

    let mut last = confidence(&scratch, "replies end with Cheers").unwrap();
    assert_eq!(last, 0.73, "its own guess must not count as evidence");
    for _ in 0..3 {
        scratch.send(ANN, "No. Kind regards");
        let now = confidence(&scratch, "replies end with Cheers").unwrap();
        assert!(now < std::mem::replace(&mut last, now));
    }
    assert_eq!(scratch.mind.draft(ANN, "", "seven works").text, "seven works");
    (0..17).for_each(|_| scratch.send(ANN, "No. Kind regards"));
    assert_eq!(confidence(&scratch, "replies end with Cheers"), None);
    assert_eq!(
        scratch.mind.draft(ANN, "", "seven works!").text,
        "seven works! Kind regards"
    );
    assert_eq!(
        scratch.select("SELECT ?t { ?d s:because ?t FILTER NOT EXISTS { ?t s:evidencedBy [] } }"),
        [""; 0]
    );
}

#[test]
fn saying_no_to_a_draft_counts_against_its_guesses() {
    let scratch = Scratch::new();
    learn_cheers(&scratch);
    let facts = json!({ "person": ANN, "reply": scratch.mind.draft(ANN, "", "seven works").text });
    scratch.mind.observe(
        &outcome("send", Status::Denied, facts),
        &TurnContext {
            is_declined: true,
            ..TurnContext::default()
        },
    );
    assert_eq!(scratch.mind.draft(ANN, "", "seven works").text, "seven works");
}

#[test]
fn old_evidence_counts_for_less() {
    let scratch = Scratch::new();
    for (person, days_ago) in [("New", 0), ("Old", 120)] {
        scratch
            .memory
            .write((0..3).map(|_| reply_to(person, "Cheers", days_ago)).collect())
            .unwrap();
    }
    assert_eq!(
        ["New", "Old"].map(|it| confidence(&scratch, &format!("{it} gets answered"))),
        [Some(0.73), Some(0.4)]
    );
}

#[test]
fn trust_decides_between_acting_offering_and_asking() {
    let scratch = Scratch::with(|session| {
        let rules = session.config_folder.join("tools/rules");
        std::fs::create_dir_all(&rules).unwrap();
        let tiers = "{ bold: { act_from: 0.5 }, wary: { offer_from: 0.5 }, mute: {} }";
        let file = format!("tier: bold\ntrust: {{ ANN@example.com: wary, zoe ko: mute }}\ntiers: {tiers}");
        std::fs::write(rules.join("autonomy.yaml"), file).unwrap();
    });
    scratch.send("Bo", "Fine. Cheers");
    let [acted, offered, asked] = ["Bo", ANN, "Zoë Ko"].map(|to| scratch.mind.draft(to, "", "yes"));
    assert_eq!([acted.text, offered.text, asked.text], ["yes. Cheers", "yes", "yes"]);
    assert!(acted.remarks.is_empty() && offered.remarks[0].contains("Cheers") && asked.remarks[0].contains('?'));
}

#[test]
fn whoever_gets_answered_rises_and_the_reason_cites_those_replies() {
    let scratch = Scratch::new();
    scratch.memory.seed(100).unwrap();
    let inbox = ["Bo <bo@example.com>", "Priya Raman", "Ann Lee <other@example.org>", ANN].map(String::from);
    assert_eq!(scratch.mind.rank(&inbox), [0, 1, 2, 3]);
    assert!(
        scratch
            .mind
            .explain(Some("rank"))
            .unwrap()
            .text
            .contains("Bo because it was first in the list")
    );

    learn_cheers(&scratch);
    let replies = scratch.select("SELECT ?o { ?o s:reply [] }");
    assert_eq!(
        scratch.mind.rank(&inbox),
        [3, 0, 1, 2],
        "a borrowed name must earn nothing"
    );
    scratch.send(ANN, &scratch.mind.draft(ANN, "", "yes").text);
    (0..40).for_each(|_| {
        scratch
            .mind
            .observe(&outcome("scroll", Status::Done, json!({})), &TurnContext::default())
    });
    let why = scratch.mind.explain(Some("rank")).unwrap();
    assert!(
        why.text.starts_with("I started with Ann Lee") && why.text.contains("3 times"),
        "{}",
        why.text
    );
    assert!(why.observations.len() == 3 && replies.iter().all(|reply| why.observations.contains(reply)));
    assert_eq!(scratch.mind.rank(&[]), [0; 0]);
}

#[test]
fn a_trait_is_stored_only_with_evidence_that_exists() {
    let scratch = Scratch::new();
    scratch.memory.seed(10).unwrap();
    learn_cheers(&scratch);
    let real = scratch.select("SELECT ?o { ?o s:reply [] }");
    let seeded = scratch.select("SELECT ?o { ?o a s:Observation ; s:seeded true }");
    let partly = [real.clone(), vec!["urn:sayso:observation:made-up".to_owned()]].concat();
    let person = vec!["urn:sayso:person:ann%40example.com".to_owned()];
    let cases = [
        ("sound", real),
        ("bare", vec![]),
        ("partly", partly),
        ("seeded", seeded),
        ("person", person),
    ];
    let proposals = cases.map(|(statement, evidence)| ProposedTrait {
        statement: statement.to_owned(),
        evidence,
    });
    assert_eq!(scratch.memory.consider(proposals.into()), Ok(1));
    assert_eq!(
        scratch.select("SELECT ?name ?c { ?t s:kind 'proposed' ; s:name ?name ; s:confidence ?c }"),
        ["sound,0.5"]
    );
}

/// Stands in for a model.
struct Scripted(Mutex<Vec<Result<Value, String>>>, Mutex<Vec<Value>>);

impl Writer for Scripted {
    fn write(&self, _: &str, material: &Value, _: &Value) -> Result<Value, String> {
        self.1.lock().unwrap().push(material.clone());
        self.0.lock().unwrap().remove(0)
    }
}

#[test]
fn a_model_drafts_from_habits_and_past_replies_and_rules_stand_in_when_it_fails() {
    let scratch = Scratch::new();
    let good = json!({ "text": "Hi Ann,\nseven is good. Cheers", "guesses": ["Hi Ann", "is good", "Cheers"] });
    let answers = vec![
        Ok(good),
        Ok(json!({ "text": " ", "guesses": [] })),
        Ok(json!([1])),
        Err("It is down.".to_owned()),
    ];
    let model = Arc::new(Scripted(answers.into(), Mutex::default()));
    scratch.services.provide::<Arc<dyn Writer>>(model.clone());
    learn_cheers(&scratch);

    let draft = scratch.mind.draft(ANN, "Dinner", "seven works");
    assert_eq!(
        (draft.text.as_str(), draft.guesses),
        ("Hi Ann, seven is good. Cheers", 3)
    );
    let shown = model.1.lock().unwrap()[0].to_string();
    assert!(
        shown.contains("fine by me") && shown.contains("end with Cheers"),
        "{shown}"
    );
    for _ in 0..3 {
        let draft = scratch.mind.draft(ANN, "Dinner", "seven works");
        assert_eq!(draft.text, "Hi Ann, seven works. Cheers");
        assert!(draft.remarks[0].ends_with("I drafted it without the model."));
    }
    scratch.mind.draft(ANN, "", "the password is tiger");
    assert_eq!(model.1.lock().unwrap().len(), 4);
}
