//! The free text of a spoken command is written as prose.

use crate::support::{Home, PrivateDesktop, VOICES, speech};

fn plain(text: &str) -> String {
    text.replace('7', "seven").trim_end_matches('.').to_owned()
}

#[test]
fn the_first_example_types_its_words() {
    for voice in &VOICES[..2] {
        let desktop = PrivateDesktop::start();
        let clip = speech("Harness, open the text editor and type see you at seven", voice);
        desktop.hide(&["featherpad", "vim"]);
        let run = Home::on(&desktop).run(&["run", "--json", "--output", "none", "--input", clip.to_str().unwrap()]);
        assert_eq!(
            plain(&desktop.texts("mousepad").concat()).to_lowercase(),
            "see you at seven",
            "{run:?}"
        );
    }
}

#[test]
fn words_are_not_written_as_letters_and_letters_stay() {
    let texts = [
        "see you at seven",
        "see you in the morning",
        "why are you so late",
        "plan b is vitamin c",
    ];
    let desktop = PrivateDesktop::start();
    desktop.open("mousepad", &[], "Mousepad");
    for voice in &VOICES[..2] {
        let clips = texts.map(|text| speech(&format!("Harness, type {text}"), voice));
        let mut args = vec!["run", "--json", "--dry-run", "--output", "none", "--input"];
        args.extend(clips.iter().map(|clip| clip.to_str().unwrap()));
        let proposed = Home::on(&desktop).run(&args).events("proposed");
        let typed = proposed
            .iter()
            .map(|it| plain(it["args"]["text"].as_str().unwrap().trim_end_matches('?')));
        assert_eq!(
            typed.map(|text| text.to_lowercase()).collect::<Vec<_>>(),
            texts,
            "{voice}"
        );
    }
}
