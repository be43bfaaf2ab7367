//! Workflows: their files, saved routines, and the morning routine in a real Thunderbird.

mod files;
mod morning;
pub mod thunderbird;
