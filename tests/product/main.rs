//! Drives the `sayso` binary as its users do. Tests that need real apps run in a private Linux desktop.

mod architecture;
mod audio;
mod chat;
mod commands;
mod console;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod dictation;
mod doctor;
mod fuzz;
mod guesses;
mod hearing;
#[cfg(target_os = "linux")]
mod hitting;
#[cfg(target_os = "linux")]
mod jev;
#[cfg(target_os = "linux")]
mod large_windows;
mod memory;
mod phrases;
#[cfg(target_os = "linux")]
mod pipelines;
mod promises;
#[cfg(target_os = "linux")]
mod prose;
mod questions;
#[cfg(target_os = "linux")]
mod reach;
mod realtime;
mod safety;
mod service;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(target_os = "linux")]
mod spoken;
mod stand_ins;
mod starting;
mod support;
#[cfg(target_os = "linux")]
mod workflows;

#[path = "../../engine/cli/src/parts.rs"]
mod parts;
