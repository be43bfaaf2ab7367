//! The main job, end to end: speech into the virtual microphone, a real app that obeys, and a reply on the speaker.

use std::process::Stdio;

use crate::support::{Home, Page, PrivateDesktop, Running, VOICES, speech, wait_until};

struct Listening<'a> {
    desktop: &'a PrivateDesktop,
    sayso: Running,
    voice: &'a str,
    _home: Home,
}

impl<'a> Listening<'a> {
    fn start(desktop: &'a PrivateDesktop, voice: &'a str) -> Self {
        let home = Home::on(desktop);
        let mut sayso = home.start(&["run", "--json"]);
        sayso.wait_for("ready");
        Self {
            desktop,
            sayso,
            voice,
            _home: home,
        }
    }

    /// Speaks a command once, and returns the reply to it.
    fn say(&mut self, command: &str) -> String {
        self.desktop.speak(&speech(&format!("Harness, {command}."), self.voice));
        let taken = self.sayso.wait_for_any(&["proposed", "unclear", "ignored"]);
        assert_eq!(taken["event"], "proposed", "{command}: {:#?}", self.sayso.seen);
        self.sayso.wait_for("said")["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn expect_text(&self, app: &str, expected: &str) {
        let texts = self.desktop.texts(app);
        assert!(
            texts.iter().any(|text| text.to_lowercase() == expected),
            "{texts:?} after {:#?}",
            self.sayso.seen
        );
    }
}

#[test]
fn a_sentence_reaches_a_real_editor_and_the_reply_reaches_the_speaker() {
    let desktop = PrivateDesktop::start();
    let mut listening = Listening::start(&desktop, VOICES[2]);
    assert_eq!(listening.say("open Mousepad"), "Mousepad is open.");
    listening.say("type the meeting is on Friday");
    listening.expect_text("mousepad", "the meeting is on friday");

    let recording = desktop.home().join("speaker.raw");
    let mut recorder = desktop.command(
        "parec",
        &[
            "-d",
            "speaker.monitor",
            "--format=s16le",
            "--rate=16000",
            "--channels=1",
        ],
    );
    let mut recorder = recorder
        .stdout(std::fs::File::create(&recording).unwrap())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert!(
        listening
            .say("read the screen")
            .to_lowercase()
            .contains("the meeting is on friday")
    );
    wait_until("a second of sound on the speaker", || {
        let samples = std::fs::read(&recording).unwrap();
        let is_loud = |frame: &&[u8]| {
            frame
                .as_chunks()
                .0
                .iter()
                .any(|pair| i16::from_le_bytes(*pair).unsigned_abs() > 1000)
        };
        (samples.chunks(320).filter(is_loud).count() >= 100).then_some(())
    });
    recorder.kill().unwrap();
    recorder.wait().unwrap();

    listening.say("undo that");
    listening.expect_text("mousepad", "");
}

#[test]
fn a_sum_is_worked_in_a_real_calculator() {
    let desktop = PrivateDesktop::start();
    desktop.open("galculator", &[], "galculator");
    let mut listening = Listening::start(&desktop, VOICES[1]);
    listening.say("calculate twelve plus thirty");
    listening.expect_text("galculator", "42");

    listening.say("click seven and then press times");
    listening.say("please press nine, then equals");
    // A breath at the comma makes two turns of it.
    wait_until("the answer", || {
        desktop.texts("galculator").contains(&"63".to_owned()).then_some(())
    });
}

#[test]
fn a_form_is_filled_in_chromium() {
    let page = Page::serve(
        "<title>Order</title><form action=/done>
         <p><label>City <input name=city></label>
         <p><label>Size <select name=size><option>Small<option>Medium<option>Large</select></label>
         <p><label><input type=checkbox name=gift> Gift wrap</label>
         <p><button>Continue</button></form>",
    );
    let desktop = PrivateDesktop::start();
    desktop.browse(&page.url, "Order");
    let mut listening = Listening::start(&desktop, VOICES[2]);
    listening.say("set the city to London");
    listening.say("set the size to large");
    listening.say("click gift wrap");
    if listening.say("click continue").ends_with('?') {
        unreachable!("an everyday button was asked about: {:#?}", listening.sayso.seen);
    }
    let sent = wait_until("the form", || {
        page.requests().into_iter().find(|path| path.starts_with("/done"))
    });
    assert_eq!(
        sent.to_lowercase(),
        "/done?city=london&size=large&gift=on",
        "{:#?}",
        listening.sayso.seen
    );
}
