//! The `sayso` program: registers the stages and runs one command.

#[macro_use]
mod output;

mod allocator;
mod commands;
mod config;
mod copies;
mod folders;
mod listener;
mod parts;
mod platform;
mod program;
mod report;
mod scenario;
mod shipped;
mod unattended;

use std::io::{IsTerminal, Write};

use clap::Parser;
use sayso_pipeline::Ending;
use sayso_pipeline::data::{Problem, Problems};

use commands::Command;
use folders::Folders;
use program::Program;

/// Runs a whole desktop by voice.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 all went well, 1 something failed or was not understood, 2 bad usage or configuration."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() {
    allocator::tune();
    let command = if is_opened_from_finder() {
        Cli::parse_from(["sayso", "run", "--wait-for-microphone"])
    } else {
        Cli::parse()
    }
    .command;
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("SAYSO_LOG", "error,sayso=warn")).init();
    // Before any other thread exists, since it changes the environment.
    let folders = Folders::find_and_load_keys();
    let run = move || {
        let (folders, key_faults) = folders?;
        Program::load(folders, key_faults, command.is_unattended())?.run(command)
    };
    exit(crate::platform::host(move || {
        exit(match run() {
            Ok(Ending::AllWentWell) => u8::from(output::is_lost()),
            Ok(Ending::FellShort) => 1,
            Err(error) => complain(&error),
        })
    }))
}

/// A worker may still be inside the store's C++, whose globals an ordinary exit would destroy under it.
fn exit(code: u8) -> ! {
    let _ = std::io::stdout().flush();
    #[expect(unsafe_code, reason = "the standard library's exit runs the destructors of globals")]
    // SAFETY: it takes a plain number, and every stage has been stopped.
    unsafe {
        libc::_exit(code.into())
    }
}

/// `Sayso.app` gets no arguments when it is opened, and should listen. Nobody would see its errors.
fn is_opened_from_finder() -> bool {
    let is_in_bundle = std::env::current_exe().is_ok_and(|path| path.ends_with("Contents/MacOS/sayso"));
    is_in_bundle && std::env::args_os().len() == 1 && !std::io::stdin().is_terminal()
}

fn complain(error: &anyhow::Error) -> u8 {
    let one = || error.downcast_ref::<Problem>().map(std::slice::from_ref);
    if let Some(problems) = error
        .downcast_ref::<Problems>()
        .map(|problems| &problems.0[..])
        .or_else(one)
    {
        problems
            .iter()
            .for_each(|problem| output::remark(format!("error: {problem}")));
        return 2;
    }
    // A reader such as `head` has seen enough.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    {
        return 0;
    }
    output::remark(format!("error: {error:#}"));
    1
}
