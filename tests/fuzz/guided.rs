//! One target under libFuzzer. `scripts/fuzz` builds and runs it.
#![no_main]

#[path = "../../engine/cli/src/parts.rs"]
mod parts;
mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;

use targets::{TARGETS, Target};

/// The one that `FUZZ_TARGET` names, with its seeds written to the folder `FUZZ_SEEDS`. With none named, lists them.
static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let Some(target) = TARGETS.iter().find(|target| target.name == name) else {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        std::process::exit(if name.is_empty() { 0 } else { 2 });
    };
    let folder = PathBuf::from(std::env::var_os("FUZZ_SEEDS").expect("scripts/fuzz sets it"));
    for (number, seed) in (target.seeds)().iter().enumerate() {
        std::fs::write(folder.join(format!("seed-{number}")), seed).expect("the folder is there");
    }
    target
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |input: &[u8]| {
    (TARGET.check)(input);
});
