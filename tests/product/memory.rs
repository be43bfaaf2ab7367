//! Memory through the binary. Shell commands serve as the actions, since they need no desktop.

use std::process::Command;

use serde_json::{Value, json};

use crate::stand_ins::chat::ChatStandIn;
use crate::stand_ins::script::say;
use crate::support::{Finished, Home, checkout, wait_until};

fn select(home: &Home, query: &str) -> Vec<String> {
    let answer = home.run(&["memory", "query", "--format", "csv", query]).expect_code(0);
    answer.stdout.lines().skip(1).map(str::to_owned).collect()
}

fn export(home: &Home) -> String {
    home.run(&["memory", "export"]).expect_code(0).stdout
}

fn last_said(home: &Home, turns: &[&str]) -> String {
    home.typed(turns).expect_code(0).texts("said").pop().unwrap()
}

fn is_on_disk(home: &Home, text: &str) -> bool {
    Command::new("grep")
        .args(["-rqiaF", "--devices=skip", text])
        .arg(home.path())
        .status()
        .unwrap()
        .success()
}

#[test]
fn what_one_process_does_a_second_explains_and_a_third_forgets() {
    let home = Home::new();
    home.typed(&[
        "run command touch deploy-one",
        "yes",
        "run command touch deploy-quokka",
        "no",
    ]);
    let stored =
        "SELECT ?outcome ?yes { ?o s:about/s:name 'deploy' ; s:outcome ?outcome ; s:approved ?yes } ORDER BY ?yes";
    assert_eq!(select(&home, stored), ["denied,false", "done,true"]);

    let questions = [
        "why did you do that?",
        "what are my patterns around deploys?",
        "what did you do",
        "why did you do that",
    ];
    let said = home.typed(&questions).texts("said");
    assert!(
        said[0].contains("you said no") && said[0].contains("touch deploy-quokka") && said[3] == said[0],
        "{said:?}"
    );
    assert!(
        said[1].starts_with("deploy: 2 actions, 1 approved and 1 denied."),
        "{said:?}"
    );
    assert!(
        said[2].ends_with("Last: run shell, denied. Before that: run shell."),
        "{said:?}"
    );

    let asked = home.typed(&["forget that", "no"]).texts("asked");
    assert!(
        asked[0].contains("1 observation, 1 trait and 1 audit log line"),
        "{asked:?}"
    );
    assert!(is_on_disk(&home, "quokka"));
    assert_eq!(last_said(&home, &["forget that", "yes"]), "It's forgotten.");
    assert!(!is_on_disk(&home, "quokka"));
    assert_eq!(select(&home, stored), ["done,true"]);
}

#[test]
fn a_name_is_forgotten_only_after_a_yes() {
    let home = Home::new();
    home.run(&["memory", "seed"]).expect_code(0);
    let theirs = "SELECT (COUNT(*) AS ?n) { ?o a s:Observation ; s:involves/s:name 'Priya Raman' }";
    let count = select(&home, theirs).remove(0);
    let asked = home.typed(&["forget everything about priya"]).texts("asked").remove(0);
    assert!(
        asked.contains(&format!("about Priya Raman? That erases {count} observations")),
        "{asked}"
    );
    assert!(
        home.run(&["memory", "forget", "Priya"])
            .expect_code(1)
            .stderr
            .contains("--yes")
    );
    home.typed(&["--dry-run", "forget everything about priya", "yes"]);
    assert_eq!(select(&home, theirs), [count]);

    assert_eq!(
        last_said(&home, &["Forget everything about Priya.", "yes"]),
        "It's forgotten."
    );
    assert!(!is_on_disk(&home, "priya") && !export(&home).contains("Raman"));
    home.run(&["memory", "forget", "--seeded", "--yes"]).expect_code(0);
    assert_eq!(export(&home), "");
}

#[test]
fn the_commands_work_beside_a_running_sayso_and_after_it_is_killed() {
    let home = Home::new();
    let mut running = home.start(&["do", "--json", "--output", "none", "-"]);
    running.type_line("what time is it");
    wait_until("the observation", || {
        home.path().join("memory/socket").exists().then_some(())
    });
    home.run(&["memory", "seed", "--observations", "30"]).expect_code(0);
    home.write("more.ttl", "<urn:a> <urn:p> 'from a file' .");
    home.run(&["memory", "import", "more.ttl"]).expect_code(0);
    home.typed(&["what time is it"]).expect_code(0);
    assert!(export(&home).contains("from a file"));
    assert!(home.run(&["doctor"]).stdout.contains("format version 1"));

    let mut second = home.start(&["do", "--json", "--output", "none", "-"]);
    second.type_line("why did you do that");
    assert!(
        second.wait_for("said")["text"]
            .as_str()
            .unwrap()
            .contains("you said: what time is it")
    );
    drop(running);
    second.type_line("what time is it");
    second.wait_for("said");
    second.stop();
    assert_eq!(select(&home, "SELECT (COUNT(*) AS ?n) { ?o a s:Observation }"), ["33"]);
}

#[test]
fn a_setting_is_noted_when_it_is_changed_and_not_at_each_start() {
    let (home, noted) = (
        Home::new(),
        "SELECT ?name ?at { ?p a s:Preference ; s:name ?name ; s:at ?at }",
    );
    home.typed(&["speak faster"]).expect_code(0);
    let first = select(&home, noted);
    assert!(first.len() == 1 && first[0].starts_with("speed,"), "{first:?}");
    home.typed(&["what time is it"]).expect_code(0);
    assert_eq!(select(&home, noted), first);
}

#[test]
fn a_dry_run_and_a_query_make_no_store() {
    let home = Home::new();
    home.typed(&[
        "--dry-run",
        "what time is it",
        "run command touch x",
        "no",
        "draft a reply saying yes",
    ]);
    assert_eq!(
        home.run(&["memory", "query", "ASK { ?s ?p ?o }"]).expect_code(0).stdout,
        "false\n"
    );
    assert!(!home.path().join("memory").exists());
}

#[test]
fn a_store_from_a_newer_release_is_reported_once_and_sayso_still_obeys() {
    let home = Home::new();
    home.write("memory/store.json", r#"{"version":2}"#);
    let run = home.typed(&["run command touch one", "yes", "run command touch two", "yes"]);
    assert!(home.path().join("two").exists());
    let errors = run.texts("error");
    assert!(
        errors.len() == 1 && errors[0].contains("upgrade Sayso") && run.texts("said").contains(&errors[0]),
        "{errors:?}"
    );
    assert!(home.run(&["doctor"]).stdout.contains("FAIL  memory"));
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_or_a_malformed_import_is_named_and_changes_nothing() {
    let home = Home::new();
    home.run(&["memory", "seed"]).expect_code(0);
    let before = export(&home);
    home.write("all.nq", &before);
    for verb in ["seed --observations 3000", "import all.nq", "forget Priya --yes"] {
        let mut limited = Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" memory {verb}");
        limited
            .args(["-c", &script, env!("CARGO_BIN_EXE_sayso")])
            .env("SAYSO_HOME", home.path())
            .current_dir(home.path());
        assert!(
            Finished::of(&mut limited)
                .expect_code(1)
                .stderr
                .contains("disk has room")
        );
    }
    home.write("cut.nq", "<urn:a> <urn:p> <urn:b> .\n<urn:a> <urn:p> \"cut");
    let refusal = home.run(&["memory", "import", "cut.nq"]).expect_code(2).stderr;
    assert!(refusal.contains("cut.nq") && refusal.contains("line 2"), "{refusal}");
    assert_eq!(export(&home), before);
}

#[test]
fn a_configured_model_drafts_and_its_unfounded_traits_are_discarded() {
    let home = Home::new();
    home.typed(&["what time is it"]).expect_code(0);
    let seen = select(&home, "SELECT ?o { ?o a s:Observation }");
    let traits = json!({ "traits": [
        { "statement": "the time is asked for often", "evidence": seen },
        { "statement": "mornings are disliked", "evidence": ["urn:sayso:observation:invented"] },
    ]});
    let draft = json!({ "text": "Seven suits me.", "guesses": ["suits me"] });
    let model = ChatStandIn::start([say(&traits.to_string()), say(&draft.to_string())]);
    let home = model.serve(home);
    assert!(last_said(&home, &["draft a reply saying seven works"]).ends_with("no guesses: seven works."));
    assert!(model.requests().is_empty(), "a key alone must send nothing");

    let set = ["--set", "writer.model=gpt-5.4-mini", "--set", "memory.propose_every=1"];
    let mut running = home.start(&[&["do", "--json", "--output", "none", "-"], &set[..]].concat());
    running.type_line("what time is it");
    running.wait_for("said");
    let proposed =
        || Some(select(&home, "SELECT ?name { ?t s:kind 'proposed' ; s:name ?name }")).filter(|it| !it.is_empty());
    assert_eq!(
        wait_until("the model's traits", proposed),
        ["the time is asked for often"]
    );
    running.type_line("draft a reply to Ann saying seven works");
    assert_eq!(
        running.wait_for("said")["text"],
        "The draft, with 1 guess: Seven suits me."
    );
    model.assert_faithful();
}

#[test]
fn every_query_in_the_manual_finds_something_in_the_demo_data() {
    let (home, manual) = (
        Home::new(),
        std::fs::read_to_string(checkout().join("docs/memory.md")).unwrap(),
    );
    home.run(&["memory", "seed"]).expect_code(0);
    let queries: Vec<_> = manual
        .split("```sparql\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(queries.len() >= 5);
    for query in queries.into_iter().filter(|query| !query.contains("UNDEF")) {
        home.write("query.rq", query);
        let answer = home
            .run(&["memory", "query", "query.rq", "--format", "json"])
            .expect_code(0)
            .stdout;
        assert!(
            serde_json::from_str::<Value>(&answer).unwrap()["results"]["bindings"][0].is_object(),
            "{query}"
        );
    }
}
