//! Text, readiness, secrets and mishearings.

use std::sync::Arc;

use sayso_desktop::{Control, Role};
use sayso_language::template::WordGraph;
use sayso_pipeline::Readiness::{Complete, Extensible, Unfinished, Unknown};
use sayso_pipeline::frames::{Acoustics, Decoding, Request};

use super::{Scene, spoken};

#[test]
fn typed_text_stays_exact() {
    let scene = Scene::new("Mousepad");
    for text in [
        "Hello,  World.",
        "\"quoted\"",
        "(déjà vu) 😀 日本語",
        ":)",
        "$5 & {{ x }}",
        "um, like, please",
        "a\nb",
        "Hi. Press enter",
        ".hidden",
        "\"a and press enter\"",
    ] {
        let request = Request {
            typed: true,
            ..spoken(&format!("please type {text}"))
        };
        assert_eq!(scene.calls(&request), format!("type_text {text}"));
    }
    let request = Request {
        typed: true,
        ..spoken("run the command LS -l | wc.")
    };
    assert_eq!(scene.calls(&request), "run_shell LS -l | wc.");
}

#[test]
fn spoken_text_loses_only_what_nobody_said() {
    Scene::new("Mousepad").expect(&[
        ("Type See you at 5, Ada.", "type_text See you at 5, Ada"),
        ("Type it rained. We stayed in.", "type_text it rained. We stayed in."),
        ("Type, are you well?", "type_text are you well?"),
        ("Can you type thank you for me?", "type_text thank you"),
        ("type the the end", "type_text the the end"),
        ("type I told you three times", "type_text I told you three times"),
    ]);
}

#[test]
fn spoken_commands_and_addresses_are_written_out() {
    Scene::new("Mousepad").expect(&[
        ("Run the command LS dash L A.", "run_shell ls -la"),
        ("run the command git add dot", "run_shell git add ."),
        (
            "run the command cat notes dot txt pipe wc dash dash lines",
            "run_shell cat notes.txt | wc --lines",
        ),
        ("run the command ls slash tmp slash Work", "run_shell ls /tmp/Work"),
        (
            "go to localhost colon eight thousand slash next",
            "open_url localhost:8000/next",
        ),
        (
            "open http://127.0.0.1:81/A?b=1&c",
            "open_url http://127.0.0.1:81/A?b=1&c",
        ),
        ("open notes.txt", "nothing"),
    ]);
}

#[test]
fn a_count_or_again_repeats() {
    Scene::new("Galculator").expect(&[
        ("again", "again 1"),
        ("Do that again, please.", "again 1"),
        ("three times", "again 3"),
        ("do it two more times", "again 2"),
        ("click plus and again", "press_control +; again 1"),
        (
            "press one plus two times",
            "press_control 1; press_control +; press_control 2; press_control ×",
        ),
        ("do it", "nothing"),
        ("a thousand times", "nothing"),
    ]);
}

#[test]
fn a_request_is_complete_only_when_more_words_could_not_change_it() {
    let scenes = ["Mousepad", "Galculator", "Chromium Web Browser"].map(|front| (front, Scene::new(front).decider()));
    let cases = [
        ("Mousepad", "open the calculator", Complete),
        ("Mousepad", "select all", Complete),
        ("Mousepad", "press enter", Complete),
        ("Mousepad", "click word wrap", Complete),
        ("Mousepad", "what time is it", Complete),
        ("Mousepad", "click save as", Complete),
        ("Mousepad", "click save", Extensible),
        ("Mousepad", "save", Extensible),
        ("Mousepad", "type hello", Extensible),
        ("Mousepad", "open example dot com", Extensible),
        ("Mousepad", "open libre office", Extensible),
        ("Mousepad", "please open the text", Unfinished),
        ("Mousepad", "click word", Unfinished),
        ("Mousepad", "clickword wrap", Complete),
        ("Mousepad", "open the text editor", Complete),
        ("Mousepad", "Press Ctrl + Shift +", Extensible),
        ("Mousepad", "press the", Unfinished),
        ("Mousepad", "open the calculator and click plus", Extensible),
        ("Mousepad", "open the calculator and", Unfinished),
        ("Mousepad", "select all, um", Unfinished),
        ("Mousepad", "could you", Unfinished),
        ("Mousepad", "open the", Unfinished),
        ("Mousepad", "type", Unfinished),
        ("Mousepad", "press control", Unfinished),
        ("Mousepad", "open example dot", Unfinished),
        ("Mousepad", "lovely weather today", Unknown),
        ("Galculator", "click seven", Complete),
        ("Galculator", "click two", Complete),
        ("Galculator", "click equals", Complete),
        ("Galculator", "press two plus", Extensible),
        ("Galculator", "calculate two plus two", Extensible),
        ("Galculator", "press two plus two equals", Complete),
        ("Chromium Web Browser", "set the city to", Unfinished),
    ];
    let assess = |front, text| {
        scenes
            .iter()
            .find(|(name, _)| *name == front)
            .unwrap()
            .1
            .decide(&spoken(text))
            .readiness
    };
    let wrong: Vec<_> = cases
        .iter()
        .filter(|(front, text, readiness)| assess(*front, text) != *readiness)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Stands in for the recogniser: it finds `likely` a little less probable than the transcript, and the rest hopeless.
#[derive(Debug)]
pub struct Favouring {
    pub transcript: &'static str,
    pub likely: &'static [&'static str],
}

impl Acoustics for Favouring {
    fn calibration(&self) -> &sayso_pipeline::frames::Calibration {
        &sayso_audio::hearing::recognition::moonshine::CALIBRATION
    }

    fn score(&self, texts: &[String]) -> Vec<f32> {
        let is_likely = |text: &str| {
            self.likely
                .iter()
                .any(|likely| text.to_lowercase().trim_end_matches('.').ends_with(likely))
        };
        let score = |text: &String| match is_likely(text) {
            _ if text == self.transcript => -1.0,
            true => -3.0,
            false => -25.0,
        };
        texts.iter().map(score).collect()
    }

    /// The likely words may follow the transcript's own up to a "then".
    fn decode(&self, graph: &WordGraph, _: f32) -> Decoding {
        let start = self
            .transcript
            .rfind("then ")
            .map_or("", |at| &self.transcript[..at + "then ".len()]);
        let in_graph = |likely| graph.speller().after(&format!("{start}{likely}"), true)?.wording();
        Decoding {
            transcript: -1.0,
            wordings: self
                .likely
                .iter()
                .filter_map(in_graph)
                .map(|text| (text, -3.0))
                .collect(),
        }
    }
}

#[test]
fn the_audio_settles_a_transcript_that_is_far_off() {
    let scene = Scene::new("Galculator");
    let heard = |text, likely| {
        scene.calls(&Request {
            acoustics: Some(Arc::new(Favouring {
                transcript: text,
                likely,
            })),
            ..spoken(text)
        })
    };
    assert_eq!(scene.said("Click heaven."), "nothing");
    assert_eq!(heard("Click heaven.", &["click seven"]), "press_control 7");
    assert_eq!(heard("Click heaven.", &[]), "nothing");
    assert_eq!(heard("Click fine.", &["click five"]), "press_control 5");
    assert_eq!(heard("Click fine.", &["click five", "click nine"]), "nothing");
    assert_eq!(
        heard("Tight hello there.", &["type hello there"]),
        "type_text hello there"
    );
    assert_eq!(
        heard("Click plus and then lick heaven.", &["click seven"]),
        "press_control +; press_control 7"
    );
    assert_eq!(
        heard("Press right, parentheses.", &["press right parenthesis"]),
        "press_control )"
    );
    assert_eq!(heard("Tab escape.", &["tap escape"]), "press_hotkey escape");
    assert_eq!(heard("Tab, escape.", &[]), "press_hotkey tab; press_hotkey escape");
    assert_eq!(
        heard("Press right, equals.", &[]),
        "press_hotkey right; press_control ="
    );
    assert_eq!(heard("And click plus.", &["don't click plus"]), "nothing");
    assert_eq!(heard("And click plus.", &[]), "press_control +");
    assert_eq!(heard("Don't click heaven.", &["click seven"]), "nothing");
}

#[test]
fn the_audio_settles_a_garbled_verb_name_or_letter() {
    let scene = Scene::new("Mousepad");
    let heard = |text, likely| {
        scene.calls(&Request {
            acoustics: Some(Arc::new(Favouring {
                transcript: text,
                likely,
            })),
            ..spoken(text)
        })
    };
    for (text, likely, call) in [
        (
            "A want to press enter.",
            &["i want to press enter"],
            "press_hotkey return",
        ),
        ("Take good night.", &["type good night"], "type_text good night"),
        ("Click \"clothes tap.", &["click close tab"], "press_control Close Tab"),
        (
            "Click or two some indent.",
            &["click auto indent"],
            "press_control Auto Indent",
        ),
    ] {
        assert_eq!(heard(text, likely), call);
    }
    assert_eq!(heard("Take good night.", &[]), "nothing");
    assert_eq!(heard("He went to press enter.", &[]), "nothing");
    assert_eq!(heard("Click or two some indent.", &[]), "nothing");
    assert_eq!(heard("Type how R you.", &["how are you"]), "type_text how are you");
    assert_eq!(heard("Type plan B works.", &[]), "type_text plan B works");
    assert_eq!(scene.said("It page up."), "press_hotkey pageup");
}

#[test]
fn a_name_that_is_not_there_presses_nothing_that_shares_a_word_with_it() {
    Scene::new("Mousepad").expect(&[("click page numbers", "nothing"), ("click auto save", "nothing")]);
}

#[test]
fn a_word_is_never_mended_into_its_opposite() {
    let scene = Scene::new("Safari");
    let name = "Increase Indent".into();
    let button = Control {
        role: Role::Button,
        name,
        showing: true,
        pressable: true,
        ..Control::default()
    };
    scene.desktop.state().screens[0].controls = vec![button];
    let text = "Click decrease indent.";
    let acoustics = Arc::new(Favouring {
        transcript: text,
        likely: &["click increase indent"],
    });
    assert_eq!(
        scene.calls(&Request {
            acoustics: Some(acoustics),
            ..spoken(text)
        }),
        "nothing"
    );
}

#[test]
fn a_kind_of_app_after_an_article_is_the_one_that_is_open() {
    let scene = Scene::new("Galculator");
    let named = sayso_desktop::App {
        id: "other".into(),
        name: "Calculator".into(),
        ..Default::default()
    };
    let world = sayso_tools::world::World::shared(&scene.services).unwrap();
    let apps = [&world.apps().unwrap()[..], &[named]].concat();
    let resolver = sayso_tools::resolve::Resolver::shared(&scene.services).unwrap();
    let found = |text| resolver.app(text, &apps, world.sight()).found.unwrap().name.clone();
    assert_eq!(
        [found("the calculator"), found("calculator")],
        ["Galculator", "Calculator"]
    );
}

#[test]
fn random_requests_never_panic() {
    let words = "open click type and then no um the 7 times é 😀 , . \" into set to save three again please press control + : in dot first";
    let (words, mut random): (Vec<_>, _) = (words.split(' ').collect(), fastrand::Rng::with_seed(5));
    let (scenes, mut acted) = (["Galculator", "Chromium Web Browser"].map(Scene::new), 0);
    for scene in scenes.iter().cycle().take(600) {
        let word = |_| {
            format!(
                "{}{}",
                words[random.usize(..words.len())],
                if random.u8(..8) == 0 { "" } else { " " }
            )
        };
        let text: String = (0..acted % 7).map(word).collect();
        acted += 1 + usize::from(
            scene.calls(&Request {
                typed: acted % 2 == 0,
                ..spoken(&text)
            }) != "nothing",
        );
    }
    assert!(acted > 620);
}

#[test]
fn long_requests_are_typed_whole_or_refused() {
    let (scene, text) = (
        Scene::new("Mousepad"),
        "we went in and type it then ".repeat(3000) + "stopped",
    );
    assert_eq!(scene.said(&format!("type {text}")), format!("type_text {text}"));
    assert_eq!(scene.said(&format!("type {text} {text}")), "nothing");
    assert_eq!(
        scene.said(&("press tab and ".repeat(30) + "copy")).split(';').count(),
        31
    );
}

/// A recording that the recogniser makes little of, whatever the words.
#[derive(Debug)]
struct Mumble(f32);

impl Acoustics for Mumble {
    fn calibration(&self) -> &sayso_pipeline::frames::Calibration {
        &sayso_audio::hearing::recognition::moonshine::CALIBRATION
    }

    fn score(&self, texts: &[String]) -> Vec<f32> {
        texts
            .iter()
            .map(|text| {
                if text.ends_with("seven.") || text.ends_with("heaven.") {
                    self.0
                } else {
                    -25.0
                }
            })
            .collect()
    }

    fn decode(&self, _: &WordGraph, _: f32) -> Decoding {
        Decoding {
            transcript: self.0,
            wordings: vec![("click seven".into(), self.0)],
        }
    }
}

#[test]
fn a_command_that_only_keeps_up_with_a_poor_transcript_is_not_taken() {
    let scene = Scene::new("Galculator");
    let heard = |score| {
        scene.calls(&Request {
            acoustics: Some(Arc::new(Mumble(score))),
            ..spoken("Click heaven.")
        })
    };
    assert_eq!([heard(-6.0), heard(-9.0)], ["press_control 7", "nothing"]);
}

#[test]
fn a_rewording_stands_for_another_request() {
    Scene::new("Galculator").expect(&[
        (
            "Please multiply six by seven.",
            "press_control AC; press_control 6; press_control ×; press_control 7; press_control =",
        ),
        (
            "take 2 away from 9",
            "press_control AC; press_control 9; press_control −; press_control 2; press_control =",
        ),
        ("don't multiply six by seven", "nothing"),
        ("add milk to the list", "nothing"),
    ]);
    Scene::new("Mousepad").expect(&[
        (
            "look for salt and {text} in this document",
            "find_text; type_text salt and {text}",
        ),
        ("multiply six by seven", "nothing"),
    ]);
}

#[test]
fn a_control_that_is_not_there_may_be_a_hotkey_or_in_a_menu_that_is_built_on_opening() {
    Scene::new("Chromium Web Browser").expect(&[("click zoom in", "zoom_in"), ("click paste", "nothing")]);
    Scene::new("Thunar File Manager").expect(&[
        ("click icon view", "press_control View"),
        ("choose reload in the view menu", "press_control View"),
        ("open my notes file", "nothing"),
        ("press the home key", "press_hotkey home"),
        ("press the home button", "press_control Home"),
    ]);
    Scene::new("Mousepad").expect(&[
        ("click icon view", "nothing"),
        ("click the first tab", "nothing"),
        ("choose word wrap from the view menu", "nothing"),
    ]);
}
