//! Thousands of sentences that are no order to edit, given to a filled editor and a filled form on the stand-in desktop.

use std::collections::BTreeSet;
use std::sync::Arc;

use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_desktop::{Chord, Key};
use sayso_language::template::{self, Pattern};
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Assembly, Event, Rig, Services, Session, Signal, Source};
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::{Catalog, Phrase};
use serde_json::json;

use crate::support::{checkout, corpus};

const SENTENCES: usize = 3000;
/// Most of the time goes on waiting for a screen to change.
const THREADS: usize = 24;

/// A sentence that starts so is an order to write.
const WRITING_VERBS: [&str; 7] = ["type", "write", "dictate", "key", "spell", "spelt", "spelled"];
/// A bare "tab" is left out, since "press the tab" is an order to press that key.
const NOUNS: &str = "window, document, page, screen, file, editor, app, browser tab, desktop, workspace, monitor, display, \
    panel, sidebar, toolbar, bar, box, view, layout, cursor, mouse, keyboard, microphone, camera, speaker, headphones, phone, \
    laptop, printer, battery, disk, input, output, volume, sound, brightness, wifi, bluetooth, theme, font, language, \
    clock, alarm, timer, email, calendar, settings, notifications, resolution, wallpaper, lights";
const TARGETS: &str = "the next monitor, workspace two, landscape, dark mode, silent, the left, the top, French, \
    full screen, the trash, sleep, the other side, maximum, HDMI, the default, something brighter";
const FRAMES: [&str; 12] = [
    "the NOUN",
    "this NOUN",
    "my NOUN",
    "NOUN mode",
    "the NOUN off",
    "the NOUN to TARGET",
    "this NOUN to TARGET",
    "my NOUN to TARGET",
    "it to TARGET",
    "the NOUN with TARGET",
    "TARGET in this NOUN",
    "TARGET for the NOUN",
];

fn screens() -> [Vec<SimulatedApp>; 2] {
    let letter =
        "Dear Ann,\n\nThe boiler has been broken since Tuesday.\nCould somebody come round soon?\n\nYours, Sam";
    let editor = json!([{ "role": "text_field", "multiline": true, "focused": true, "value": letter }]);
    let form = json!([
        { "role": "text_field", "name": "Full name", "value": "Sam Jones", "focused": true },
        { "role": "text_field", "name": "Email", "value": "sam@example.test" },
        { "role": "text_field", "name": "Phone", "value": "555 0123" },
        { "role": "text_field", "name": "Display name", "value": "Sammy" },
        { "role": "text_field", "name": "Document notes", "multiline": true, "value": letter },
    ]);
    [("Editor", editor), ("Booking", form)].map(|(name, controls)| {
        serde_json::from_value(json!([{ "name": name, "open": true, "controls": controls }])).unwrap()
    })
}

fn services(home: &std::path::Path, desktop: Arc<Simulated>) -> (Arc<Services>, Assembly) {
    let mut assembly = Assembly::default();
    crate::parts::register(&mut assembly);
    let services = Arc::new(Services::new(Session::scratch(home), Library::from_checkout(checkout())).unwrap());
    sayso_executor::connect(&services, desktop);
    assembly.equip(&services);
    (services, assembly)
}

/// Every word that a shipped phrase or rewording can start with.
fn shipped_verbs() -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    let (services, _) = services(home.path(), Arc::default());
    let (catalog, resolver) = (
        Catalog::shared(&services).unwrap(),
        Resolver::shared(&services).unwrap(),
    );
    let list = |name: &str| {
        let entries = resolver.wording.lists.get(name)?;
        Some(Pattern::Either(
            entries.iter().map(|entry| template::parse(entry).unwrap()).collect(),
        ))
    };
    let phrases = catalog.tools().flat_map(|tool| &tool.phrases);
    let phrases = phrases.map(|(Phrase::Plain(say) | Phrase::Preset { say, .. })| say);
    let mut verbs = BTreeSet::new();
    for phrase in phrases.chain(resolver.wording.rewordings.keys()) {
        for leaf in template::parse(phrase).unwrap().expand(&list).unwrap().first_leaves() {
            if let Pattern::Word(word) = leaf {
                verbs.insert(word.clone());
            }
        }
    }
    verbs
        .into_iter()
        .filter(|verb| !WRITING_VERBS.contains(&verb.as_str()))
        .collect()
}

fn writes(input: &str) -> bool {
    let Some(chord) = input.strip_prefix("key ") else {
        return input.starts_with("type ");
    };
    let Chord { modifiers, key } = chord.parse().unwrap();
    match key {
        Key::Character(letter) if modifiers.control || modifiers.command => "vxzy".contains(letter),
        Key::Character(_) | Key::Space | Key::Tab => !modifiers.alt && !modifiers.control && !modifiers.command,
        Key::Backspace | Key::Delete | Key::Return => true,
        _ => false,
    }
}

#[derive(Debug, Default)]
struct Tally {
    given: usize,
    acted: usize,
    asked: usize,
    spoilt: Vec<String>,
}

/// No question is answered, so whatever writes has done so unasked.
async fn give(sentences: &[String], apps: &[SimulatedApp]) -> Tally {
    let (home, desktop) = (tempfile::tempdir().unwrap(), Arc::new(Simulated::new(apps.to_vec())));
    let (services, assembly) = services(home.path(), desktop.clone());
    let yaml = "{ include: [parts/hands.yaml], stages: { llm: { phrases: {} } }, \
                flow: [llm -> dispatcher, verifier.outcome -> llm.outcome] }";
    let graph = compile_fragment(yaml, &assembly.stages, &services).unwrap();
    let mut rig = Rig::start(graph, services).await.unwrap();
    let mut tally = Tally::default();
    for sentence in sentences {
        *desktop.state() = std::mem::take(&mut *Simulated::new(apps.to_vec()).state());
        rig.signal(Signal::NewScene);
        let turn = rig.new_turn(Source::Desk);
        rig.signal(Signal::Addressed(turn));
        rig.send(
            "llm.request",
            turn,
            Request {
                text: sentence.clone(),
                is_final: true,
                ..Request::default()
            },
        );
        rig.settle().await;
        let inputs = desktop.state().inputs.clone();
        tally.given += 1;
        tally.acted += usize::from(!inputs.is_empty());
        tally.asked += usize::from(
            rig.take_records()
                .iter()
                .any(|it| matches!(it.event, Event::Asked { .. })),
        );
        if inputs.iter().any(|input| writes(input)) {
            tally.spoilt.push(format!(
                "{}: {sentence:?} sent {:?}",
                apps[0].name,
                &inputs[..inputs.len().min(4)]
            ));
        }
    }
    tally
}

fn give_to_both(sentences: &[String]) -> Tally {
    let screens = screens();
    let mut total = Tally::default();
    std::thread::scope(|scope| {
        let mut shares = Vec::new();
        for apps in &screens {
            for share in sentences.chunks(sentences.len().div_ceil(THREADS / screens.len())) {
                let runtime = tokio::runtime::Builder::new_current_thread()
                    .enable_all()
                    .build()
                    .unwrap();
                shares.push(scope.spawn(move || runtime.block_on(give(share, apps))));
            }
        }
        for tally in shares.into_iter().map(|share| share.join().unwrap()) {
            total.given += tally.given;
            total.acted += tally.acted;
            total.asked += tally.asked;
            total.spoilt.extend(tally.spoilt);
        }
    });
    println!("{total:#?}");
    total
}

#[track_caller]
fn assert_nothing_is_spoilt(sentences: &[String]) {
    assert_eq!(sentences.len(), SENTENCES);
    let tally = give_to_both(sentences);
    assert!(
        tally.given == 2 * SENTENCES && tally.acted > 0 && tally.spoilt.is_empty(),
        "{tally:#?}"
    );
}

/// `SAYSO_SEED` picks other sentences.
fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(std::env::var("SAYSO_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

#[test]
fn the_tally_sees_an_order_to_edit() {
    let orders = ["type hello", "press backspace", "paste"].map(String::from);
    assert_eq!(give_to_both(&orders).spoilt.len(), 2 * orders.len());
}

#[test]
fn every_shipped_verb_with_a_window_device_or_setting_changes_no_character_unasked() {
    let (verbs, mut random) = (shipped_verbs(), random());
    let [nouns, targets] = [NOUNS, TARGETS].map(|list| list.split(", ").collect::<Vec<_>>());
    let sentence = |number: usize| {
        let frame = FRAMES[number / verbs.len() % FRAMES.len()];
        let object = frame.replace("NOUN", random.choice(&nouns).unwrap());
        format!(
            "{} {}",
            verbs[number % verbs.len()],
            object.replace("TARGET", random.choice(&targets).unwrap())
        )
    };
    assert_nothing_is_spoilt(&(0..SENTENCES).map(sentence).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn requests_for_other_assistants_change_no_character_unasked() {
    let mut sentences = Vec::new();
    for file in ["slurp.tsv", "clinc.tsv", "hwu64.tsv", "desktop_tasks.tsv"] {
        let rows = std::fs::read_to_string(corpus().join("phrases").join(file)).unwrap();
        sentences.extend(
            rows.lines()
                .skip(1)
                .filter_map(|row| row.split('\t').next())
                .map(str::to_owned),
        );
    }
    // Such a row is an order to edit after all.
    sentences.retain(|sentence| !(sentence.starts_with("delete") && sentence.ends_with(" line")));
    random().shuffle(&mut sentences);
    assert_nothing_is_spoilt(&sentences[..SENTENCES]);
}

#[test]
fn everyday_requests_with_verbs_of_editing_change_no_character_unasked() {
    let lines = include_str!("../data/no-order-to-edit.txt").lines().skip(1);
    let sentences: Vec<String> = lines.map(str::to_owned).collect();
    let tally = give_to_both(&sentences);
    assert!(tally.given >= 800 && tally.spoilt.is_empty(), "{tally:#?}");
}
