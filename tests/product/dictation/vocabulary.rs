//! Words that only sound like marks, and a vocabulary file as other programs save it.

use super::speaker::dictate_recordings;
use crate::support::{Home, PrivateDesktop, VOICES, checkout, speech};

/// The rules as `sayso init` once wrote them.
pub fn old_rules() -> String {
    let rules = std::fs::read_to_string(checkout().join("tools/rules/dictation.yaml")).unwrap();
    assert!(rules.contains("say: [comma]"));
    rules.replace("say: [comma]", "say: [comma, comer, commer, kama, kamma, komma]")
}

/// Dictates each line on a line of its own, checks the document, and returns what Sayso said after "Dictating."
#[track_caller]
fn dictate(desktop: &PrivateDesktop, home: &Home, phrases: &[&str], wanted: &str) -> Vec<String> {
    let run = home.typed(&[&["start dictation", "new line"], phrases].concat());
    let shown = desktop.texts("mousepad");
    assert!(
        shown.iter().any(|text| text.ends_with(&format!("\n{wanted}"))),
        "{shown:?}\n{}",
        run.stdout
    );
    run.texts("said").split_off(1)
}

#[test]
fn words_stay_words_and_a_named_mark_is_written_once() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("mousepad", &[], "Mousepad");
    home.write("tools/rules/dictation.yaml", old_rules());
    let phrases = ["she is a late comer to the party comma", "we read about Kama in class"];
    dictate(
        &desktop,
        &home,
        &phrases,
        "She is a late comer to the party, we read about Kama in class",
    );
    dictate(&desktop, &home, &["Are you coming? Question mark."], "Are you coming?");
}

#[test]
fn spoken_words_that_sound_like_a_comma_stay_words() {
    let desktop = PrivateDesktop::start();
    desktop.open("mousepad", &[], "Mousepad");
    let lines = [
        ("She is a late comer to the party.", VOICES[1]),
        ("We read about Kama in class.", VOICES[0]),
    ];
    dictate_recordings(&Home::on(&desktop), &lines.map(|(line, voice)| speech(line, voice)), 20);
    let shown = desktop.texts("mousepad").concat();
    assert!(
        shown.contains("comer to the party") && shown.contains("ma in class"),
        "{shown}"
    );
}

#[test]
fn a_line_that_cannot_be_used_is_told_of_once_and_is_never_lost() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("mousepad", &[], "Mousepad");
    for bad in [
        &b"Ren\xe9e = renay"[..],
        b"\x1b[31mRenee\x1b[0m = renay",
        b"Renee\0 = renay",
    ] {
        let file = home.write("vocabulary.txt", [b"Siobhan = shiv on\n", bad, b"\n"].concat());
        let phrases = ["hello renay", "and shiv on", "add Quixley to my vocabulary"];
        let said = dictate(&desktop, &home, &phrases, "Hello renay and Siobhan");
        assert!(
            said.len() == 2 && said[0].starts_with("I skip line 2 of vocabulary.txt."),
            "{said:?}"
        );
        assert_eq!(
            std::fs::read(file).unwrap(),
            [b"Siobhan = shiv on\n", bad, b"\nQuixley\n"].concat()
        );
    }
    home.write("vocabulary.txt", "# Mine\rSiobhan = shiv on\rOxigraph = oxy graph\r");
    assert_eq!(
        dictate(
            &desktop,
            &home,
            &["ask shiv on about oxy graph"],
            "Ask Siobhan about Oxigraph"
        ),
        [""; 0]
    );
}

#[test]
fn a_vocabulary_that_cannot_be_saved_stays_as_it_was_and_the_cause_is_said() {
    let home = Home::new();
    let terms = "Siobhan = shiv on\n".repeat(100_000);
    let file = home.write("mine/vocabulary.txt", &terms);
    std::os::unix::fs::symlink(&file, home.path().join("vocabulary.txt")).unwrap();
    // A limit on the size of files fails a write as a full disk does, and needs no privileges.
    let sayso = home.command(&["do", "--json", "--output", "none", "add Quixley to my vocabulary"]);
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 2000; exec \"$@\"", "sh"])
        .arg(sayso.get_program());
    for (name, value) in sayso.get_envs() {
        match value {
            Some(value) => limited.env(name, value),
            None => limited.env_remove(name),
        };
    }
    let run = crate::support::Finished::of(limited.args(sayso.get_args()).current_dir(home.path()));
    assert!(
        run.texts("error")
            .contains(&"I can't save your vocabulary: File too large. It is as it was.".to_owned()),
        "{}",
        run.stdout
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), terms);
    assert_eq!(home.path().join("mine").read_dir().unwrap().count(), 1);
    assert!(!home.path().join("vocabulary.new").exists());
}
