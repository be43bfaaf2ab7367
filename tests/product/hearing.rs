//! Hearing, on real and synthetic speech. The long checks take a part of their clips unless `SAYSO_ALL_CLIPS` is set.

mod corpus;
mod enrol;
mod faults;
mod lessons;
#[cfg(target_os = "linux")]
mod muting;
mod room;
mod voices;
