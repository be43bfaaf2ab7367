use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use sayso_memory::{MemoryEntry, Observation};

use crate::scratch::{Scratch, action};

const COUNT: &str = "SELECT (COUNT(*) AS ?n) { ?o a s:Observation }";

/// The test runs itself as the writer that it kills.
#[test]
fn killed_fifty_times_while_writing_it_keeps_every_reported_write() {
    const FOLDER: &str = "SAYSO_TEST_WRITE_UNTIL_KILLED";
    if let Some(folder) = std::env::var_os(FOLDER) {
        let writer = Scratch::at(folder.as_ref());
        loop {
            let entry = MemoryEntry::now(Observation {
                app: Some("Notes".into()),
                ..action("open_app")
            });
            let number = writer.memory.write(vec![entry.clone()]).unwrap();
            println!("\nwrote {}.", entry.id);
            match number % 200 {
                199 => writer.memory.seed(1).unwrap(),
                number if number % 5 == 0 => writer.memory.digest().unwrap(),
                _ => {}
            }
        }
    }
    let (scratch, mut reported) = (Scratch::new(), BTreeSet::new());
    for _ in 0..50 {
        let mut writer = Command::new(std::env::current_exe().unwrap());
        writer
            .args(["killed_fifty_times", "--nocapture"])
            .env(FOLDER, scratch.path())
            .stdout(Stdio::piped());
        let mut writer = writer.spawn().unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let mut ids = lines.filter_map(|line| Some(line.strip_prefix("wrote ")?.strip_suffix('.')?.to_owned()));
        let (wanted, before) = (fastrand::usize(1..30), reported.len());
        reported.extend(ids.by_ref().take(wanted));
        assert_eq!(reported.len(), before + wanted, "the writer could not use the store");
        std::thread::sleep(std::time::Duration::from_micros(fastrand::u64(..3_000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        reported.extend(ids);
    }
    let stored = scratch.select("SELECT ?o { ?o s:tool 'open_app' ; s:at ?at ; s:app <urn:sayso:app:notes> }");
    let ids: BTreeSet<_> = stored
        .iter()
        .map(|node| node.rsplit(':').next().unwrap().to_owned())
        .collect();
    assert!(reported.is_subset(&ids));
    assert_eq!(
        scratch.mind.analyze(None).unwrap().history.unwrap().degree as usize,
        stored.len()
    );
}

#[test]
fn users_of_one_folder_share_the_store_and_take_over_from_each_other() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("longer than any socket address ".repeat(5));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let user = Scratch::at(&folder);
                for round in 0..20 {
                    user.memory.write(vec![MemoryEntry::now(action("open_app"))]).unwrap();
                    user.select(COUNT);
                    if round % 7 == 0 {
                        user.memory.close();
                    }
                }
            });
        }
    });
    let (holder, other) = (Scratch::at(&folder), Scratch::at(&folder));
    assert_eq!(holder.select(COUNT), ["60"]);
    let entry = MemoryEntry::now(action("twice"));
    assert_eq!(
        [other.memory.write(vec![entry.clone()]), other.memory.write(vec![entry])],
        [Ok(61), Ok(61)]
    );
    assert_eq!(other.export(), holder.export());
    for name in ["", "socket", "store.json", "graph-1"] {
        assert_eq!(
            holder
                .memory
                .folder()
                .join(name)
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o077,
            0,
            "{name}"
        );
    }
}

#[test]
fn a_store_of_this_format_opens_and_a_newer_or_unmarked_one_is_refused_untouched() {
    let scratch = Scratch::new();
    scratch
        .memory
        .write(vec![MemoryEntry::now(action("open_app"))])
        .unwrap();
    scratch.memory.close();
    let manifest = scratch.memory.folder().join("store.json");
    let written = std::fs::read_to_string(&manifest).unwrap();
    assert_eq!(written, "{\"version\":1,\"generation\":1}\n");

    let refusal = || {
        scratch
            .memory
            .write(vec![MemoryEntry::now(action("other"))])
            .unwrap_err()
            .to_string()
    };
    std::fs::write(&manifest, r#"{"version":2,"generation":7}"#).unwrap();
    assert!(refusal().contains("format version 2") && refusal().contains("upgrade Sayso"));
    std::fs::remove_file(&manifest).unwrap();
    assert!(refusal().contains("missing or damaged"));
    std::fs::write(&manifest, written).unwrap();
    assert_eq!(scratch.select(COUNT), ["1"]);
}
