use sayso_pipeline::frames::{ReplyId, Say, Speech};
use sayso_pipeline::{Session, Turn};

use super::*;
use crate::testing::{Bench, is_measuring, plain, session, transcript, voice};

const SENTENCES: [&str; 20] = [
    "Harness, open Mousepad.",
    "Delete 3 files in Downloads? Say yes or no.",
    "Harness, type good morning everyone.",
    "Harness, click seven.",
    "The calculator is open.",
    "I could not find that button.",
    "Scroll down to the bottom of the page.",
    "Send this message to Anna?",
    "Harness, what time is it?",
    "The volume is at 45.",
    "Switch to the web browser.",
    "The screen changed, so I stopped.",
    "Harness, press control S.",
    "Undo that.",
    "Which one do you mean, the first or the second?",
    "Your battery is very low.",
    "Harness, close the window.",
    "There are 12 new messages from your manager.",
    "Stop.",
    "Yes, go ahead.",
];

#[test]
fn every_voice_is_understood_by_the_recogniser() {
    let sentences = &SENTENCES[..if is_measuring() { SENTENCES.len() } else { 3 }];
    for name in VoiceName::ALL {
        let (voice, mut errors, mut words) = (voice(name), 0, 0);
        for sentence in sentences {
            let joined = |text: String| text.replace("mouse pad", "mousepad");
            let (wanted, heard) = (
                plain(sentence),
                joined(transcript(&voice.speak(sentence, 1.0).unwrap())),
            );
            let split = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
            errors += strsim::generic_levenshtein::<Vec<String>, Vec<String>, &String, &String>(
                &split(&wanted),
                &split(&heard),
            );
            words += split(&wanted).len();
            if wanted != heard {
                println!("{name:?}: `{wanted}` was heard as `{heard}`");
            }
        }
        println!("{name:?}: {errors} errors in {words} words");
        // The short run is mostly names and keys.
        assert!(errors * 100 <= words * if is_measuring() { 7 } else { 18 });
    }
}

#[test]
fn speed_shortens_speech_and_odd_text_does_no_harm() {
    let voice = voice(VoiceName::default());
    let seconds = |text: &str, speed| voice.speak(text, speed).unwrap().duration().as_secs_f32();
    assert!(seconds("The calculator is open.", 2.0) < 0.8 * seconds("The calculator is open.", 1.0));
    assert_eq!(seconds("…?! \u{202e}\0", 1.0), 0.0);
    assert!(seconds("北京 👍", 1.0) > 0.5);
    assert!(
        voice
            .speak(&"a".repeat(10_001), 1.0)
            .unwrap_err()
            .to_string()
            .contains("limit of 10000")
    );
}

#[tokio::test]
async fn with_no_output_no_model_is_needed() {
    let empty = tempfile::tempdir().unwrap();
    let session = Session {
        models_folder: empty.path().into(),
        ..session()
    };
    let mut bench = Bench::start("stages: { tts: { piper: {} } }", session).await;
    bench.rig.send(
        "tts.say",
        Turn::default(),
        Say {
            reply: ReplyId(1),
            text: "Done.".into(),
            tone: None,
        },
    );
    bench.settle().await;
    let wanted = Speech {
        reply: ReplyId(1),
        text: Some("Done.".into()),
        audio: Audio::default(),
        last: true,
    };
    assert_eq!(*bench.rig.take::<Speech>("tts.speech")[0].1, wanted);
    assert_eq!(empty.path().read_dir().unwrap().count(), 0);
}
