//! `.env`, pasted YAML, and output that cannot be written.

use crate::stand_ins::chat::ChatStandIn;
use crate::stand_ins::script::{OPENAI_KEY, say};
use crate::support::{Finished, Home};

#[test]
fn only_the_config_folders_keys_are_read_whatever_their_line_ends() {
    for line_end in ["\n", "\r"] {
        let (own, theirs, home) = (
            ChatStandIn::start([say("Soup.")]),
            ChatStandIn::start([say("Mine.")]),
            Home::new(),
        );
        home.write("config.yaml", "pipeline: hybrid\n");
        home.write(
            ".env",
            format!(
                "# Keys{line_end}OPENAI_API_KEY={OPENAI_KEY}{line_end}OPENAI_BASE_URL={}",
                own.url()
            ),
        );
        home.write("project/.env", format!("OPENAI_BASE_URL={}\n", theirs.url()));
        let mut command = home.command(&["do", "--json", "--output", "none", "ponder the meaning of lunch"]);
        let run = Finished::of(
            command
                .env_remove("OPENAI_BASE_URL")
                .current_dir(home.path().join("project")),
        );
        assert_eq!(
            (run.texts("said"), theirs.requests().len()),
            (vec!["Soup.".to_owned()], 0),
            "{run:?}"
        );
    }
}

#[test]
fn a_projects_dot_env_neither_moves_the_home_nor_stops_sayso() {
    let home = Home::new();
    home.write("project/prompts/verifier.yaml", "done: [\n");
    for content in [&b"SAYSO_HOME=.\n"[..], b"DB_NAME=caf\xe9\n"] {
        home.write("project/.env", content);
        let mut command = home.command(&["do", "--output", "none", "what time is it"]);
        command
            .env_remove("SAYSO_HOME")
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_DATA_HOME");
        Finished::of(
            command
                .env("HOME", home.path())
                .current_dir(home.path().join("project")),
        )
        .expect_code(0);
        assert!(!home.path().join("project/audit.jsonl").exists());
    }
}

#[test]
fn a_no_break_space_is_named_where_it_stands_and_is_left_alone_in_a_text() {
    let home = Home::new();
    for (text, place) in [
        ("pipeline:\u{a0}local\nmode: awake\n", "config.yaml:1:10:"),
        ("wake: Computer\rmode\u{a0}: awake\r", "config.yaml:2:5:"),
        ("set:\n\u{a0}\u{a0}tts.speed: 1.2\n", "config.yaml:2:1:"),
    ] {
        home.write("config.yaml", text);
        let stderr = home.run(&["check"]).expect_code(2).stderr;
        assert!(
            stderr.contains(&format!("{place} there is a no-break space")),
            "{stderr}"
        );
    }
    home.write("config.yaml", "");
    home.write("prompts/verifier.yaml", "done: \"Fini\u{a0}:\u{a0}oui.\"\n");
    home.run(&["check"]).expect_code(0);
}

#[test]
fn pasted_and_hand_typed_files_are_read_or_their_slip_is_named() {
    let home = Home::new();
    home.write("tools/fenced.yaml", "```yaml\ntools: {}\n```\n");
    home.write(
        "tools/MINE.YAML",
        "tools:\n  wave:\n    description:\n    does: { adjust: { name: repeat } }\n",
    );
    home.write(".env", "MINE_API_KEY=\nMINE_API_KEY=one\nMINE_API_KEY=two\n");
    let stderr = home.run(&["check"]).expect_code(2).stderr;
    for words in [
        "lines of backticks",
        "MINE.YAML:3:",
        "give it a value",
        ".env:3: MINE_API_KEY is set twice",
    ] {
        assert!(stderr.contains(words), "{words} is not in:\n{stderr}");
    }
    assert!(!stderr.contains(".env:2"), "{stderr}");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_lost_fails_the_command_and_never_panics() {
    let (home, full) = (Home::new(), || std::fs::File::create("/dev/full").unwrap());
    Finished::of(home.command(&["do", "--set", "tts.x=1", "hi"]).stderr(full())).expect_code(2);
    for args in [
        &["do", "--json", "--output", "none", "what time is it"][..],
        &["costs"],
        &["pair", "--list"],
    ] {
        let stderr = Finished::of(home.command(args).stdout(full())).expect_code(1).stderr;
        assert_eq!(stderr.matches("cannot write to standard output").count(), 1, "{stderr}");
    }
}
