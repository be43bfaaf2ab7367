//! One file a command.

mod bench;
mod check;
mod costs;
mod doctor;
mod enrol;
mod graph;
mod init;
mod memory;
mod models;
mod pair;
mod phone;
mod phrases;
mod policy;
mod run;
mod say;
mod schema;
mod selftest;
mod selftest_live;
mod service;
mod test;

use anyhow::Result;
use clap::Subcommand;
use sayso_pipeline::Ending;

pub use self::selftest::SelfTest;
use crate::program::Program;

#[derive(Subcommand)]
pub enum Command {
    /// Listen and act
    Run(run::RunArgs),
    /// Act on typed turns, one an argument
    Do(run::DoArgs),
    /// Validate a pipeline with its tools and prompts; needs no device, key or network
    Check(check::Args),
    /// Draw a pipeline's stage graph
    Graph(graph::Args),
    /// Print the JSON Schemas of the files that you can edit
    Schema(schema::Args),
    /// Write the data folders out for editing
    Init(init::Args),
    /// Run YAML scenarios on simulated time and a stand-in desktop
    Test(test::Args),
    /// Time a pipeline from speech to action, on real apps
    Bench(bench::Args),
    /// Print the page of what to say
    Phrases,
    /// Say how a shell command would be treated, without running it
    Policy(policy::Args),
    /// Query, export, import, seed or forget what Sayso remembers
    Memory(memory::Args),
    /// Pair a phone, or list and revoke paired ones
    Pair(pair::Args),
    /// Act as a paired phone, with files for its microphone and camera
    Phone(phone::Args),
    /// Check permissions, devices, models, keys and the pipeline
    Doctor(doctor::Args),
    /// Try the desktop back end on real apps, or the providers on their live services
    Selftest(selftest::Args),
    /// Start Sayso at login, and restart it after a crash
    Service(service::Args),
    /// Tune the wake phrase to your voice
    Enrol(enrol::Args),
    /// Download and list the on-device models
    Models(models::Args),
    /// Speak a text with the on-device voice
    Say(say::Args),
    /// Show or reset what the providers have cost
    Costs(costs::Args),
}

impl Command {
    pub fn is_unattended(&self) -> bool {
        matches!(self, Self::Run(args) if args.wait_for_microphone)
    }

    pub fn run(self, program: &Program) -> Result<Ending> {
        init::refresh_schemas(program);
        match self {
            Self::Run(args) => run::listen(args, program),
            Self::Do(args) => run::typed(args, program),
            Self::Check(args) => check::run(args, program),
            Self::Graph(args) => graph::run(args, program),
            Self::Schema(args) => schema::run(args, program),
            Self::Init(args) => init::run(args, program),
            Self::Test(args) => test::run(args, program),
            Self::Bench(args) => bench::run(args, program),
            Self::Phrases => phrases::run(program),
            Self::Policy(args) => policy::run(args, program),
            Self::Memory(args) => memory::run(args, program),
            Self::Pair(args) => pair::run(args, program),
            Self::Phone(args) => phone::run(args, program),
            Self::Doctor(args) => doctor::run(args, program),
            Self::Selftest(args) => selftest::run(args, program),
            Self::Service(args) => service::run(args, program),
            Self::Enrol(args) => enrol::run(args, program),
            Self::Models(args) => models::run(args, program),
            Self::Say(args) => say::run(args, program),
            Self::Costs(args) => costs::run(args, program),
        }
    }
}
