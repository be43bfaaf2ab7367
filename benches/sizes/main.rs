//! Times each command, kind of tool and page on small and on large inputs, and each refusal past a limit.
//!
//!     cargo bench --bench sizes [-- PART...]
#![allow(deprecated, reason = "it starts a private desktop, and is run only on Linux")]

mod commands;
mod dictation;
#[path = "../inputs/mod.rs"]
mod inputs;
mod limits;
mod store;
#[path = "../../tests/product/support/mod.rs"]
mod support;
mod trial;
mod windows;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use trial::Trial;

#[derive(Clone, Copy)]
struct Size {
    controls: usize,
    apps: usize,
    tools: usize,
    /// Of ten words, or four seconds, each.
    phrases: usize,
    observations: usize,
}

const SMALL: Size = Size {
    controls: 100,
    apps: 5,
    tools: 3,
    phrases: 15,
    observations: 2000,
};
const LARGE: Size = Size {
    controls: 10_000,
    apps: 500,
    tools: 300,
    phrases: 150,
    observations: 200_000,
};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Part {
    Commands,
    Tools,
    Page,
    Table,
    Gtk,
    Dictation,
    Speech,
    Store,
    Limits,
}

#[derive(Parser)]
struct Args {
    /// [default: all]
    #[arg(value_enum)]
    parts: Vec<Part>,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_sayso"))]
    binary: PathBuf,
    /// `cargo bench` passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    for part in if args.parts.is_empty() {
        Part::value_variants()
    } else {
        &args.parts
    } {
        let measure = |size| {
            let desktop = support::PrivateDesktop::start();
            let mut trial = Trial::new(size, &desktop, &args.binary);
            match part {
                Part::Commands => commands::commands(&mut trial),
                Part::Tools => commands::tools(&mut trial),
                Part::Page => windows::page(&mut trial),
                Part::Table => windows::table(&mut trial),
                Part::Gtk => windows::gtk(&mut trial),
                Part::Dictation => dictation::typed(&mut trial),
                Part::Speech => dictation::spoken(&mut trial),
                Part::Store => store::measure(&mut trial),
                Part::Limits => limits::measure(&mut trial),
            }
            trial.rows
        };
        if matches!(part, Part::Limits) {
            println!("\n| Past a limit | ms, and the answer |\n|---|---|");
            measure(SMALL)
                .iter()
                .for_each(|(name, figure)| println!("| {name} | {figure} |"));
        } else {
            println!("\n| {part:?}, in ms | Small | Large |\n|---|---|---|");
            let rows = measure(SMALL).into_iter().zip(measure(LARGE));
            rows.for_each(|((name, small), (_, large))| println!("| {name} | {small} | {large} |"));
        }
    }
}
