//! Starting, whatever state the user's files are in.

mod copies;
mod files;
mod state;
mod unattended;

#[cfg(target_os = "linux")]
mod second_run;
