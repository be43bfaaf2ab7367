//! What `docs/architecture.md` says of the design.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_desktop::simulated::Simulated;
use sayso_dialogue::interpreting::{Hypothesis, Intent, Interpreter, Interpreters, Snapshot, Step};
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Assembly, Event, Rig, Services, Session, Source};

use crate::support::{Home, checkout};

/// A whole interpreter: it takes one word for a request for the time.
struct Cuckoo;

impl Interpreter for Cuckoo {
    fn interpret(&self, request: &Request, snapshot: &Snapshot) -> Vec<Hypothesis> {
        let tool = snapshot.catalog.get("tell_time").filter(|_| request.text == "cuckoo");
        let steps = tool.map(|tool| vec![Step::new(tool, serde_json::Map::new())]);
        steps
            .map(|steps| Hypothesis::new(Intent::Steps(steps), 1.0))
            .into_iter()
            .collect()
    }
}

fn equipped(home: &Path) -> (Arc<Services>, Assembly) {
    let mut assembly = Assembly::default();
    crate::parts::register(&mut assembly);
    assembly.part::<Interpreters>().add("cuckoo", |_| Ok(Arc::new(Cuckoo)));
    let library = Library::from_checkout(checkout()).with_user_folder(home);
    let services = Arc::new(Services::new(Session::scratch(home), library).unwrap());
    assembly.equip(&services);
    sayso_executor::connect(&services, Arc::new(Simulated::default()));
    (services, assembly)
}

/// The tools that the words lead to, under these settings of the `phrases` stage.
async fn tools_run(settings: &str, words: &[&str]) -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    let (services, assembly) = equipped(home.path());
    let yaml = format!(
        "{{ include: [parts/hands.yaml], stages: {{ llm: {{ phrases: {settings} }} }}, \
            flow: [llm -> dispatcher, verifier.outcome -> llm.outcome] }}"
    );
    let graph = compile_fragment(&yaml, &assembly.stages, &services).unwrap();
    let mut rig = Rig::start(graph, services).await.unwrap();
    for text in words {
        let turn = rig.new_turn(Source::Desk);
        rig.send(
            "llm.request",
            turn,
            Request {
                text: text.to_string(),
                is_final: true,
                ..Request::default()
            },
        );
        rig.settle().await;
    }
    let tool = |event| {
        if let Event::Verified { tool, .. } = event {
            Some(tool)
        } else {
            None
        }
    };
    rig.take_records()
        .into_iter()
        .filter_map(|record| tool(record.event))
        .collect()
}

#[tokio::test]
async fn an_interpreter_is_added_by_one_line_of_yaml_and_works_beside_the_templates() {
    let words = ["cuckoo", "what is the date"];
    assert_eq!(tools_run("{}", &words).await, ["tell_date"]);
    assert_eq!(
        tools_run("{ interpreters: [templates, cuckoo] }", &words).await,
        ["tell_time", "tell_date"]
    );
}

fn sources(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    path.read_dir()
        .unwrap()
        .flat_map(|entry| sources(&entry.unwrap().path()))
        .collect()
}

/// Cargo keeps the crates free of cycles. The skills share a crate, so this does it for them.
#[test]
fn no_skill_names_another() {
    let folder = checkout().join("engine/skills/src");
    let skills: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(skills.len() > 5);
    for skill in skills.iter().filter(|path| !path.ends_with("lib.rs")) {
        let own = skill.file_stem().unwrap().to_str().unwrap();
        for file in sources(skill) {
            let text = std::fs::read_to_string(&file).unwrap();
            let named = text.split("crate::").skip(1);
            let others: Vec<_> = named
                .filter(|rest| !rest.starts_with(own) && !rest.starts_with("register"))
                .collect();
            assert!(others.is_empty(), "{} reaches outside its skill", file.display());
        }
    }
}

#[test]
fn the_graph_shows_signals_and_everything_that_is_sent_over_the_network() {
    let home = Home::new();
    let sent = |args: &[&str]| {
        let drawn = home.run(&[&["graph"], args].concat()).expect_code(0).stdout;
        assert!(
            drawn.contains("  sends acting\n") && drawn.contains("-> echo.reference"),
            "{drawn}"
        );
        drawn.split_once("Sent over the network:\n").unwrap().1.to_owned()
    };
    assert_eq!(
        sent(&["local"]),
        "  phone -> a paired phone: replies and events of its own turns\n"
    );
    assert!(sent(&["local", "--set", "writer.model=any"]).contains("writer -> 127.0.0.1: your dictated words"));
    assert!(sent(&["realtime"]).contains("llm -> 127.0.0.1: the audio that reaches it"));
    assert!(sent(&["hybrid", "--set", "llm.vision_model=any"]).contains("llm -> 127.0.0.1: a screenshot"));
    assert!(sent(&["deepgram-jev"]).contains("127.0.0.1: the audio that reaches it"));
}

#[test]
fn the_verbs_that_start_a_command_come_from_the_tools() {
    let home = Home::new();
    home.write(
        "tools/mine.yaml",
        "tools: { peek: { description: Look., phrases: [peek outside], does: { get_status: {} } } }",
    );
    let (services, _) = equipped(home.path());
    let verbs = &sayso_dialogue::lexicon::Lexicon::shared(&services).unwrap().verbs;
    let wanted = "peek open launch close quit switch click press tap select type dictate scroll read show set turn undo redo \
                  copy paste save search find start stop cancel go run zoom what what's";
    let missing: Vec<_> = wanted.split(' ').filter(|verb| !verbs.start(&[verb])).collect();
    assert_eq!(missing, [""; 0]);
    assert!(
        ["the", "my", "is", "do", "call", "remember", "right"]
            .iter()
            .all(|word| !verbs.start(&[word]))
    );
}
