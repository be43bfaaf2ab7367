//! `sayso policy`: what would happen to a shell command, and why. It runs nothing.

use std::io::{BufRead, Write};

use anyhow::Result;
use sayso_pipeline::Ending;
use sayso_shell::{Decision, Policy};

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// The command line, best in quotes; `-` reads one from each line of standard input.
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let policy = Policy::shared(&*program.services(program.session())?)?;
    if !sayso_shell::has_sandbox() {
        log::warn!("this computer has no sandbox that Sayso can use, so even an allowed command waits for a yes");
    }
    let mut out = std::io::stdout().lock();
    let printed = if args.command == ["-"] {
        std::io::stdin().lock().split(b'\n').try_for_each(|line| {
            // Editors on Windows start a file with a byte order mark, and end its lines with a carriage return.
            let line = String::from_utf8_lossy(&line?).into_owned();
            writeln!(
                out,
                "{}",
                explain(&policy, line.trim_start_matches('\u{feff}').trim_end_matches('\r'))
            )
        })
    } else {
        writeln!(out, "{}", explain(&policy, &args.command.join(" ")))
    };
    match printed {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Ending::AllWentWell),
    }
}

/// The decision, a tab, and each rule behind it with the part of the line that it fits.
fn explain(policy: &Policy, line: &str) -> String {
    let ruling = policy.judge(line);
    let reasons = ruling.findings.iter().map(|finding| {
        let would = finding.would.iter().filter(|_| ruling.decision != Decision::Allow);
        let would: String = would.map(|would| format!(" (would {would})")).collect();
        format!(
            "{}: {}{would}",
            finding.rule,
            finding.part.replace(char::is_control, " ")
        )
    });
    format!("{}\t{}", ruling.decision, reasons.collect::<Vec<_>>().join("; "))
}
