//! The copies that `sayso init` wrote before it stamped them. The archive holds that folder, less its schemas.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use sayso_pipeline::data::Library;

use crate::support::{Finished, Home, checkout};

/// Its shipped text has changed since.
const CHANGED: &str = "prompts/engine.yaml";

fn old_home() -> Home {
    let (home, archive) = (Home::new(), checkout().join("tests/product/data/unstamped-init.tar.gz"));
    Finished::of(Command::new("tar").arg("-xzf").arg(archive).current_dir(home.path())).expect_code(0);
    assert_eq!(files(home.path()).len(), 108);
    home
}

/// Each data file's text, without the lines that `init` puts first.
fn files(folder: &Path) -> BTreeMap<String, String> {
    let library = Library::from_checkout(folder);
    let is_heading = |line: &&str| line.starts_with("# yaml-language-server:") || line.starts_with("# sayso-copy");
    let body = |name| {
        library
            .shipped(name)
            .unwrap()
            .text
            .split_inclusive('\n')
            .skip_while(is_heading)
            .collect()
    };
    library
        .shipped_names()
        .map(|name| (name.to_owned(), body(name)))
        .collect()
}

fn append(home: &Home, name: &str, line: &str) {
    home.write(name, std::fs::read_to_string(home.path().join(name)).unwrap() + line);
}

#[test]
fn unedited_copies_follow_the_release_and_can_then_be_edited() {
    let (home, shipped) = (old_home(), files(checkout()));
    assert_ne!(files(home.path())[CHANGED], shipped[CHANGED]);
    assert_eq!(home.run(&["check"]).expect_code(0).stderr, "");
    files(home.path())
        .iter()
        .for_each(|(name, text)| assert_eq!(Some(text), shipped.get(name), "{name}"));

    append(&home, CHANGED, "# Mine.\n");
    assert_eq!(home.run(&["check"]).expect_code(0).stderr, "");
    assert!(files(home.path())[CHANGED].ends_with("# Mine.\n"));
}

#[test]
fn edited_copies_still_load_and_each_that_hides_a_newer_file_is_named() {
    let (home, shipped) = (old_home(), files(checkout()));
    let old = files(home.path());
    old.keys().for_each(|name| append(&home, name, "# Mine.\n"));
    let (edited, stderr) = (files(home.path()), home.run(&["check"]).expect_code(0).stderr);
    assert!(
        stderr.contains(CHANGED) && stderr.contains("sayso init NEW_FOLDER"),
        "{stderr}"
    );
    for (name, text) in &old {
        let is_behind = shipped.get(name).is_some_and(|newest| newest != text);
        assert_eq!(
            stderr.contains(&format!("/{name}: you have edited this copy")),
            is_behind,
            "{name}: {stderr}"
        );
    }
    assert_eq!(files(home.path()), edited);
    if cfg!(target_os = "linux") {
        assert!(
            home.run(&["doctor"])
                .stdout
                .contains(&format!("{CHANGED}: you have edited this copy"))
        );
    }
}

#[test]
fn a_copy_that_is_read_only_is_not_rewritten_and_holds_nothing_back() {
    let (home, name) = (old_home(), "prompts/providers.yaml");
    let before = files(home.path());
    std::fs::set_permissions(home.path().join(name), PermissionsExt::from_mode(0o444)).unwrap();
    let stderr = home
        .run(&["do", "--pipeline", "realtime", "--output", "none", "hello"])
        .expect_code(2)
        .stderr;
    let new_words = "the .env file in my config folder";
    assert!(
        stderr.contains(new_words) && !before[name].contains(new_words),
        "{stderr}"
    );
    assert_eq!(files(home.path())[name], before[name]);
}
