//! From words to a decision, on a small desktop and on one with 300 more tools, 500 apps and 10,000 controls.

mod inputs;

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_interpreters::templates::Decider;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Assembly, Services, Session};

fn decider(tools: usize, apps: usize, controls: usize) -> Decider {
    let shipped = Library::from_checkout(env!("CARGO_MANIFEST_DIR"));
    let own = inputs::tool_file(tools);
    // Other tools may need primitives from outside the agent.
    let is_kept = |name: &&str| {
        name.matches('/').count() > 1
            || !name.starts_with("tools/")
            || ["apps", "controls", "hotkeys", "keys", "screen", "text"]
                .iter()
                .any(|file| *name == format!("tools/{file}.yaml"))
    };
    let files = shipped
        .shipped_names()
        .filter(is_kept)
        .map(|name| (name.to_owned(), shipped.shipped(name).unwrap().text));
    let library = Library::new(
        files
            .chain([("tools/own.yaml".into(), own)])
            .map(|(name, text)| (name, text.into_bytes().into())),
    );

    let buttons = inputs::names().take(controls - 1).chain(["Settings".into()]).collect();
    let front = SimulatedApp {
        name: "Safari".into(),
        open: true,
        buttons,
        ..SimulatedApp::default()
    };
    let others = inputs::app_names(apps - 1).map(|name| SimulatedApp {
        name,
        ..SimulatedApp::default()
    });
    let (services, mut assembly) = (
        Services::new(Session::scratch(std::env::temp_dir()), library).unwrap(),
        Assembly::default(),
    );
    sayso_tools::register(&mut assembly);
    sayso_executor::register(&mut assembly);
    sayso_dialogue::register(&mut assembly);
    sayso_interpreters::register(&mut assembly);
    sayso_skills::register(&mut assembly);
    sayso_workflows::register(&mut assembly);
    assembly.equip(&services);
    sayso_executor::connect(
        &services,
        Arc::new(Simulated::new([front].into_iter().chain(others).collect())),
    );
    Decider::new(&services).unwrap()
}

fn decide(criterion: &mut Criterion) {
    for (size, decider) in [("small", decider(1, 50, 100)), ("large", decider(300, 500, 10_000))] {
        for (kind, text, is_understood) in [
            ("a fixed phrase", "could you select all please", true),
            ("an app", "open safari", true),
            ("a control", "click the settings button", true),
            ("a synonym", "click preferences", true),
            ("a chain", "type salt and pepper and then click settings", true),
            ("a misheard verb", "quick settings", true),
            ("no command", "remind me to water the plants tomorrow", false),
        ] {
            let request = Request {
                text: text.into(),
                is_final: true,
                ..Request::default()
            };
            assert_eq!(decider.decide(&request).meaning.is_ok(), is_understood, "{text}");
            criterion.bench_function(&format!("decide {kind}, {size}"), |bencher| {
                bencher.iter(|| decider.decide(black_box(&request)))
            });
        }
    }
}

criterion_group!(benches, decide);
criterion_main!(benches);
