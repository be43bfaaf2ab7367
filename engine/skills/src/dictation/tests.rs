use std::sync::Arc;

use sayso_desktop::simulated::Simulated;
use sayso_language::dictation::{ComposeOptions, Style, Surroundings, TextSurface, Vocabulary};
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::{Library, Node};
use sayso_pipeline::frames::{Acoustics, Request};
use sayso_pipeline::{Assembly, Event, Expectation, Rig, Services, Session, Signal, Source, Turn};

use super::state::{DictationRules, FILE};

const TOOLS: [&str; 6] = ["assistant", "dictation", "editing", "hotkeys", "keys", "screen"];
const APPS: &str = "[{ name: Notes, open: true, controls: [{ role: text_field, focused: true, multiline: true }] },
    { name: Other, open: true, controls: [{ role: text_field, focused: true, multiline: true }] }]";
const GRAPH: &str = "{ include: [parts/hands.yaml], stages: { dictation: { dictation: {} } },
    flow: [dictation.call -> dispatcher.call, verifier.outcome -> dictation.outcome] }";

/// Without the tools whose primitives are in later crates.
fn library() -> Library {
    let all = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let mut others = all.list_yaml("tools");
    others.retain(|name| !name.contains("policy") && TOOLS.iter().all(|it| *name != format!("tools/{it}.yaml")));
    let names = all
        .shipped_names()
        .filter(|name| others.iter().all(|other| other != name));
    Library::new(names.map(|name| (name.to_owned(), all.shipped(name).unwrap().text.into_bytes().into())))
}

fn style() -> Style {
    library().yaml(FILE).unwrap().read::<DictationRules>().unwrap().style
}

/// `field` has a `|` at the caret, or one on each side of the selection.
fn written(style: &Style, field: &str, said: &str, surface: TextSurface, is_heard: bool) -> String {
    let (before, rest) = field.split_once('|').unwrap();
    let (replaced, after) = rest.split_once('|').unwrap_or(("", rest));
    let around = Surroundings {
        before,
        replaced,
        after,
        surface,
        follows_guess: false,
    };
    let fitted = style.compose(
        said,
        &Vocabulary::default(),
        around,
        ComposeOptions {
            is_heard,
            ..ComposeOptions::default()
        },
    );
    format!("{}{}{after}", &before[..before.len() - fitted.erases], fitted.text)
}

#[track_caller]
fn expect(surface: TextSurface, is_heard: bool, cases: &[(&str, &str, &str)]) {
    let style = style();
    let got = cases
        .iter()
        .map(|(field, said, wanted)| (written(&style, field, said, surface, is_heard), wanted));
    let wrong: Vec<_> = got.filter(|(got, wanted)| got != *wanted).collect();
    assert!(wrong.is_empty(), "got, and wanted: {wrong:#?}");
}

#[test]
fn spoken_marks_replace_the_recognisers_own() {
    expect(
        TextSurface::Prose,
        true,
        &[
            ("|", "Hello, comma, World. Period.", "Hello, world."),
            (
                "|",
                "Are you in? Question mark. New line, yes, exclamation mark.",
                "Are you in?\nYes!",
            ),
            ("|", "It rained. We left. New paragraph.", "It rained. We left.\n\n"),
            ("|", "Milk, new line, eggs.", "Milk\nEggs."),
            (
                "|",
                "She said, open quote, go, close quote, and left, full stop.",
                "She said \"go\" and left.",
            ),
            (
                "|",
                "Write to ada at sign example dot com, period.",
                "Write to ada@example.com.",
            ),
            ("|", "It was a period of calm.", "It was a period of calm."),
            ("|", "Type the word literally comma here.", "Type the word comma here."),
            ("|", "It was literally freezing.", "It was literally freezing."),
            ("|", "Literally, new line.", "New line."),
            ("|", "Um, we met at 3 p.m.", "We met at 3 p.m."),
            ("|", "Um.", ""),
            ("|", "Dear Al, \"comma new line\". So-comma go.", "Dear Al,\nSo, go"),
        ],
    );
}

#[test]
fn spaces_and_capitals_fit_the_text_around_the_caret() {
    expect(
        TextSurface::Prose,
        true,
        &[
            ("I went|", "To the", "I went to the"),
            ("I went|", "Home with the.", "I went home with the"),
            ("It is done.|", "now we rest.", "It is done. Now we rest."),
            ("A |dog", "Big.", "A big dog"),
            ("A| dog", "Big.", "A big dog"),
            ("Well |then", "Comma.", "Well, then"),
            ("(|)", "Really.", "(Really)"),
            ("Ask Dr.|", "John.", "Ask Dr. John."),
            ("So|", "I said.", "So I said."),
            ("I saw Bill, and|", "Bill waved.", "I saw Bill, and Bill waved."),
            ("We flew to|", "New York.", "We flew to New York."),
            ("We use|", "NASA data.", "We use NASA data."),
            ("|Cats| purr", "Lions.", "Lions purr"),
            ("Déjà vu:\n|", "encore", "Déjà vu:\nEncore"),
        ],
    );
    expect(
        TextSurface::Line,
        true,
        &[
            ("|", "Ada Lovelace.", "Ada Lovelace"),
            ("|", "notes dot text.", "notes.text"),
        ],
    );
    expect(TextSurface::Terminal, true, &[("$ |", "Git status.", "$ git status")]);
}

#[test]
fn typed_phrases_keep_their_own_punctuation() {
    expect(
        TextSurface::Prose,
        false,
        &[
            ("|", "hello comma world period", "Hello, world."),
            ("|", "Age of Wonders, déjà 12 @", "Age of Wonders, déjà 12 @"),
            (
                "So|",
                "Rose (my aunt) paid $3.50 - or 4%?",
                "So Rose (my aunt) paid $3.50 - or 4%?",
            ),
            ("So|", ":)", "So :)"),
            ("|", "Are you coming? Question mark.", "Are you coming?"),
            (
                "|",
                "Yes, comma, at 3 p.m. comma then. New line.",
                "Yes, at 3 p.m., then.\n",
            ),
            ("|", "fine period :)", "Fine. :)"),
        ],
    );
}

#[test]
fn numbers_from_ten_are_figures() {
    expect(
        TextSurface::Prose,
        true,
        &[
            ("|", "Two cats ate twenty-five fish.", "Two cats ate 25 fish."),
            (
                "|",
                "A few hundred came, or one hundred and five.",
                "A few hundred came, or 105.",
            ),
            ("|", "Call five five five oh one two.", "Call 555012."),
            (
                "|",
                "In nineteen eighty four, on the twenty first, at three thirty.",
                "In 1984, on the 21st, at 3:30.",
            ),
            ("|", "Pay five dollars, or two point five percent.", "Pay $5, or 2.5%."),
            ("|", "Room numeral four has 1,200 books.", "Room 4 has 1,200 books."),
            ("|", "It costs 1,200 dollars.", "It costs $1,200."),
        ],
    );
}

#[test]
fn spelling_takes_letters_the_nato_alphabet_and_digits() {
    let style = style();
    for (said, spelt) in [
        ("capital Alpha, delta, a.", "Ada"),
        ("C-A-T", "cat"),
        ("CAT", "cat"),
        ("see, eh, tea", "cat"),
        ("all caps x-ray seven 42", "X742"),
        ("double you, double oh, at, b dot c", "woo@b.c"),
        ("Juliette Charley", "jc"),
    ] {
        assert_eq!(style.spell(said).as_deref(), Ok(spelt));
    }
    assert_eq!(style.spell("a rhythm"), Err("rhythm".to_owned()));
}

#[test]
fn words_are_found_by_spelling_before_sound_and_nearest_the_caret() {
    let (style, text) = (style(), "Their cat, Zoë, had 25 mice. A cat is there; recieve it.");
    let find = |wanted, caret| style.find(wanted, text, &(caret..caret));
    assert_eq!([find("cat", 0), find("cat", text.len())], [Some(6..9), Some(32..35)]);
    let found = |wanted| find(wanted, text.len()).map(|span| &text[span]);
    let said = [
        "their",
        "they're",
        "zoe",
        "twenty five mice",
        "receive",
        "semicolon",
        "cap",
        "dog",
        "",
    ];
    let wanted = ["Their", "there", "Zoë", "25 mice", "recieve", ";", "", "", ""];
    assert_eq!(said.map(|it| found(it).unwrap_or_default()), wanted);
}

#[test]
fn no_phrase_panics_wherever_it_lands() {
    let (style, mut random) = (style(), fastrand::Rng::with_seed(9));
    let parts = [
        "comma",
        "new line",
        "literally",
        "É",
        "twenty",
        "one",
        "um",
        ".",
        ", ",
        " ",
        " ",
        "\n",
        "😀",
        "\"",
        "İ",
        "dot",
    ];
    for _ in 0..2000 {
        let mut text = || {
            (0..random.usize(..6))
                .map(|_| parts[random.usize(..parts.len())])
                .collect::<String>()
        };
        let (field, said) = (format!("{}|{}|{}", text(), text(), text()), text());
        let after = field.rsplit('|').next().unwrap();
        assert!(written(&style, &field, &said, TextSurface::Prose, true).ends_with(after));
        assert!(
            style
                .find(&said, &field, &(0..0))
                .is_none_or(|span| field.get(span).is_some())
        );
        assert!(style.spell(&said).map_or(true, |letters| !letters.is_empty()));
    }
}

/// A recording that bears out only these words.
#[derive(Debug)]
struct SoundsLike(&'static str);
impl Acoustics for SoundsLike {
    fn calibration(&self) -> &sayso_pipeline::frames::Calibration {
        &sayso_audio::hearing::recognition::moonshine::CALIBRATION
    }

    fn score(&self, texts: &[String]) -> Vec<f32> {
        texts
            .iter()
            .map(|text| if text == self.0 { -1.0 } else { -20.0 })
            .collect()
    }

    fn decode(&self, _: &sayso_language::template::WordGraph, _: f32) -> sayso_pipeline::frames::Decoding {
        Default::default()
    }
}

struct Desk {
    rig: Rig,
    desktop: Arc<Simulated>,
    _home: tempfile::TempDir,
}

impl Desk {
    async fn dictating() -> Self {
        let (home, mut assembly) = (tempfile::tempdir().unwrap(), Assembly::default());
        let desktop = Arc::new(Simulated::new(
            Node::parse(APPS, &"apps".into()).unwrap().read().unwrap(),
        ));
        sayso_tools::register(&mut assembly);
        sayso_executor::register(&mut assembly);
        sayso_dialogue::register(&mut assembly);
        sayso_interpreters::register(&mut assembly);
        crate::register(&mut assembly);
        sayso_workflows::register(&mut assembly);
        let services = Arc::new(Services::new(Session::scratch(home.path()), library()).unwrap());
        sayso_executor::connect(&services, desktop.clone());
        assembly.equip(&services);
        let graph =
            compile_fragment(GRAPH, &assembly.stages, &services).unwrap_or_else(|problems| panic!("{problems}"));
        let mut desk = Self {
            rig: Rig::start(graph, services).await.unwrap(),
            desktop,
            _home: home,
        };
        desk.call("start_dictation").await;
        desk
    }

    fn hear(&mut self, turn: Turn, text: &str) {
        self.rig.send(
            "dictation.request",
            turn,
            Request {
                text: text.to_owned(),
                is_final: true,
                ..Request::default()
            },
        );
    }

    async fn say(&mut self, phrases: &[&str]) {
        for text in phrases {
            let turn = self.rig.new_turn(Source::Desk);
            self.hear(turn, text);
        }
        self.rig.settle().await;
    }

    async fn begin_speaking(&mut self) -> Turn {
        let turn = self.rig.new_turn(Source::Desk);
        self.rig.signal(Signal::SpeechStarted(turn));
        self.rig.settle().await;
        turn
    }

    async fn call(&mut self, tool: &str) {
        let turn = self.rig.new_turn(Source::Desk);
        self.rig.send(
            "dispatcher.call",
            turn,
            sayso_tools::call::Call::new(tool, serde_json::Map::new()),
        );
        self.rig.settle().await;
    }

    fn front_text(&self) -> String {
        self.desktop.state().screens[0].controls[0]
            .value
            .clone()
            .unwrap_or_default()
    }
}

#[tokio::test]
async fn phrases_and_commands_that_pile_up_keep_their_order() {
    let mut desk = Desk::dictating().await;
    desk.say(&[
        "Red fish.",
        "Blue fish.",
        "Replace blue with old.",
        "Bad.",
        "Harness, scratch that.",
        "End.",
        "Stop dictation.",
        "Bye.",
    ])
    .await;
    assert_eq!(desk.front_text(), "Red fish. Old fish. End.");
}

#[tokio::test]
async fn words_are_kept_when_another_window_comes_up_while_they_are_said() {
    let mut desk = Desk::dictating().await;
    let turn = desk.begin_speaking().await;
    desk.desktop.state().screens.swap(0, 1);
    desk.rig.signal(Signal::SpeechEnded(turn));
    desk.hear(turn, "For my notes.");
    desk.rig.settle().await;
    assert_eq!(desk.desktop.state().inputs, [""; 0]);
    desk.desktop.state().screens.swap(0, 1);
    desk.say(&["Type what you kept."]).await;
    assert_eq!(desk.front_text(), "For my notes.");
}

#[tokio::test]
async fn a_lock_screen_ends_dictation_and_what_is_said_there_is_neither_typed_nor_kept() {
    let mut desk = Desk::dictating().await;
    desk.desktop.state().locked = true;
    desk.say(&["My last words."]).await;
    assert_eq!(desk.desktop.state().inputs, [""; 0]);
    assert!(desk.rig.take_signals().iter().any(|it| matches!(
        it,
        Signal::Settled {
            what: Expectation::Dictation,
            ..
        }
    )));
    assert!(
        !desk
            .rig
            .take_records()
            .iter()
            .any(|it| matches!(&it.event, Event::Heard { text } if text.contains("last")))
    );
    desk.desktop.state().locked = false;
    desk.call("type_kept_text").await;
    assert_eq!(desk.front_text(), "");
}

#[tokio::test]
async fn a_stop_types_nothing_more_and_loses_nothing() {
    let mut desk = Desk::dictating().await;
    let (first, second) = (desk.rig.new_turn(Source::Desk), desk.rig.new_turn(Source::Desk));
    let stop = desk.rig.new_turn(Source::Desk);
    desk.hear(first, "First.");
    desk.hear(second, "Second.");
    desk.rig.signal(Signal::Stop(stop));
    desk.rig.settle().await;
    assert_eq!(desk.front_text(), "");
    desk.call("type_kept_text").await;
    assert_eq!(desk.front_text(), "First. Second.");
}

#[tokio::test]
async fn the_recording_ranks_the_alternatives() {
    let mut desk = Desk::dictating().await;
    let (turn, text) = (desk.rig.new_turn(Source::Desk), "I see their ship.".to_owned());
    let acoustics = Some(Arc::new(SoundsLike("I see their sheep.")) as _);
    desk.rig.send(
        "dictation.request",
        turn,
        Request {
            text,
            is_final: true,
            acoustics,
            ..Request::default()
        },
    );
    desk.say(&["Correct that.", "One."]).await;
    assert_eq!(desk.front_text(), "I see their sheep.");
    let is_offer =
        |event: &Event| matches!(event, Event::Asked { text, .. } if text.contains("1: sheep, S H E E P, for ship."));
    assert!(desk.rig.take_records().iter().any(|record| is_offer(&record.event)));
}

#[test]
fn a_misheard_mark_or_command_needs_the_recording_to_bear_it_out() {
    let rules: DictationRules = library().yaml(FILE).unwrap().read().unwrap();
    let heard = |text: &str, really| Request {
        text: text.to_owned(),
        acoustics: Some(Arc::new(SoundsLike(really))),
        ..Request::default()
    };
    let english = library().yaml(super::english::FILE).unwrap().read().unwrap();
    let corrected = |text, really| rules.with_marks_rescored(&heard(text, really), &english);
    assert_eq!(corrected("If so calmer go.", "If so, comma, go."), "If so comma go.");
    assert_eq!(corrected("He is calmer now.", "He is calmer now."), "He is calmer now.");
    assert_eq!(corrected("A late comer.", "A late comma."), "A late comer.");
    assert_eq!(
        rules
            .misheard_command(&heard("Collect that.", "correct that"))
            .as_deref(),
        Some("correct that")
    );
    assert_eq!(rules.misheard_command(&heard("Collect that.", "Collect that.")), None);
}
