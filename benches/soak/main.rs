//! The soak run: one long-lived `sayso run`, spoken to for hours while things break around it.
//!
//!     cargo bench --bench soak -- day     # 8 hours of audio time and 2,000 commands
//!     cargo bench --bench soak -- live    # real time, with a microphone, a speaker and a phone
#![allow(deprecated, reason = "it starts a private desktop, and is run only on Linux")]

mod harness;
#[path = "../../tests/product/stand_ins/mod.rs"]
mod stand_ins;
#[path = "../../tests/product/support/mod.rs"]
mod support;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use harness::{Leg, Soak};

#[derive(Parser)]
struct Args {
    #[arg(value_enum, default_value = "day")]
    leg: Leg,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_sayso"))]
    binary: PathBuf,
    /// The least audio time, reached with quiet between commands [default: 8 for day, 0 for live]
    #[arg(long)]
    hours: Option<f64>,
    /// [default: 2000 for day, 200 for live]
    #[arg(long)]
    commands: Option<usize>,
    /// Errands between two faults [default: 8 for day, 1 for live]
    #[arg(long)]
    calm: Option<usize>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// `cargo bench` passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let (hours, commands, calm) = match args.leg {
        Leg::Day => (8.0, 2000, 8),
        Leg::Live => (0.0, 200, 1),
    };
    let soak = Soak {
        leg: args.leg,
        binary: args.binary,
        length: Duration::from_secs_f64(args.hours.unwrap_or(hours) * 3600.0),
        commands: args.commands.unwrap_or(commands),
        calm: args.calm.unwrap_or(calm),
        seed: args.seed,
    };
    let report = soak.run();
    println!("{report}");
    if report.is_steady() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
